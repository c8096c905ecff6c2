//! The arguments that give rules to `find`, `rewrite` and `run`.

use std::path::PathBuf;

use clap::ValueHint;
use sapwood_rewrite::{Constraint, Rewritten, Rule, RuleError, Rules};
use sapwood_source::Diagnostic;
use sapwood_syntax::{Decoded, Options, SyntaxError, Tree, Version};

use crate::console::{Console, Report};
use crate::outcome::{Outcome, Status, Stop};
use crate::source::Source;

/// Flatten this into the arguments of a command that takes rules.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct RuleArgs {
    /// Let $NAME be only a node of this class (Call) or a constant of this type (int); `|` joins choices
    #[arg(long = "where", value_name = "NAME:KIND")]
    constraints: Vec<Constraint>,

    /// Take only matches inside a match of PATTERN
    #[arg(long, value_name = "PATTERN")]
    inside: Vec<String>,

    /// Leave out matches inside a match of PATTERN
    #[arg(long, value_name = "PATTERN")]
    not_inside: Vec<String>,

    /// Take the rules from a TOML file
    #[arg(short, long = "rules", visible_alias = "rule", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub rule_files: Vec<PathBuf>,
}

impl RuleArgs {
    /// The rules `given` on the command line and those of the rule files, with the limits that the options set.
    pub fn read(&self, mut rules: Vec<Rule>, console: &mut Console) -> Outcome<Vec<Rule>> {
        for path in &self.rule_files {
            let file = Source::read(path)?;
            let text = String::from_utf8_lossy(&file.bytes);
            rules.extend(
                Rule::from_toml(&text).map_err(|error| refuse(RuleError { what: file.name, ..error }, console))?,
            );
        }
        for rule in &mut rules {
            rule.inside.extend_from_slice(&self.inside);
            rule.not_inside.extend_from_slice(&self.not_inside);
        }
        for constraint in &self.constraints {
            let is_known = rules.iter().any(|rule| rule.captures(&constraint.name));
            if rules.is_empty() {
                return Err(Stop::Trouble("--where needs a rule to limit".into()));
            }
            // A name that no rule has goes to all of them, and is then refused like any other fault of a rule.
            for rule in rules.iter_mut().filter(|rule| !is_known || rule.captures(&constraint.name)) {
                rule.constraints.push(constraint.clone());
            }
        }
        Ok(rules)
    }
}

/// Checks the rules, before any source is opened.
pub fn prepare(rules: &[Rule], console: &mut Console) -> Outcome<Rules> {
    Rules::new(rules).map_err(|error| refuse(RuleError { what: format!("<{}>", error.what), ..error }, console))
}

/// The tree of a file to search. Whichever version of Python it is for, it can be searched.
pub fn parse(file: &Decoded<'_>) -> Result<Tree, SyntaxError> {
    sapwood_syntax::parse(&file.text, Options { version: Version::NEWEST, ..Options::default() })
}

/// Draws each match that was skipped, with the reason.
pub fn report_skipped(name: &str, text: &str, rewritten: &Rewritten<'_>, report: &mut Report) {
    /// A rule that fits nowhere in a file need not say so a thousand times with the source line.
    const MOST_DRAWN: usize = 20;
    let (drawn, listed) = rewritten.skipped.split_at(rewritten.skipped.len().min(MOST_DRAWN));
    let warnings =
        drawn.iter().map(|skipped| Diagnostic::warning(format!("match skipped: {}", skipped.reason), skipped.span));
    report.diagnose(name, text, warnings);
    if !listed.is_empty() {
        let lines = sapwood_source::LineIndex::new(text);
        for skipped in listed {
            let line = lines.position(skipped.span.start).line;
            report.note(&crate::console::printable(&format!("{name}:{line}: match skipped: {}", skipped.reason)));
        }
    }
}

fn refuse(error: RuleError, console: &mut Console) -> Stop {
    console.raise(Status::Trouble);
    console.refuse(&error.what, &error.text, Diagnostic::error(error.message, error.span))
}

//! The arguments that give rules to `find`, `rewrite` and `run`.

use std::path::PathBuf;

use clap::ValueHint;
use sapwood_draw::printable;
use sapwood_rewrite::{Constraint, Rewritten, Rule, RuleError, Rules, SkipReason, Skipped};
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
            let text = str::from_utf8(&file.bytes)
                .map_err(|_| Stop::Trouble(format!("{} is not UTF-8: save it in that encoding", file.name)))?;
            rules.extend(
                Rule::from_toml(text).map_err(|error| refuse(RuleError { what: file.name, ..error }, console))?,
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

/// Tells of each match that was skipped, with the reason: the first few with their source lines.
pub fn report_skipped(name: &str, tree: &Tree, rewritten: &Rewritten<'_>, report: &mut Report) {
    const MOST_DRAWN: usize = 20;
    // Where the search gave up there may be many thousands, and nothing to say of each.
    let was_not_tried = |skipped: &Skipped<'_>| matches!(skipped.reason, SkipReason::TooManyFailures(_));
    let runs =
        rewritten.skipped.chunk_by(|a, b| a.reason == b.reason && (was_not_tried(a) || a.span.start == b.span.start));
    for (index, run) in runs.enumerate() {
        let (Skipped { span, reason, .. }, count) = (&run[0], run.len());
        let message =
            if count == 1 { format!("match skipped: {reason}") } else { format!("{count} matches skipped: {reason}") };
        if index < MOST_DRAWN && !was_not_tried(&run[0]) {
            report.diagnose(name, tree.source(), [Diagnostic::warning(message, *span)]);
        } else {
            report.note(&printable(&format!("{name}:{}: {message}", tree.location(*span).start.line)));
        }
    }
}

fn refuse(error: RuleError, console: &mut Console) -> Stop {
    console.raise(Status::Trouble);
    console.refuse(&error.what, &error.text, Diagnostic::error(error.message, error.span))
}

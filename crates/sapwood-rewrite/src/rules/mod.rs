//! Patterns with holes, what they match, and what they are replaced by.

mod apply;
mod compute;
mod constraint;
mod dollars;
mod file;
mod matcher;
mod part;
mod search;
mod shape;
mod substitute;

use sapwood_source::Span;
use sapwood_syntax::SyntaxError;

pub use apply::{Rewritten, SkipReason, Skipped};
pub use constraint::Constraint;
pub use search::Match;
use shape::{Pattern, Template};

/// A pattern and what goes with it, as it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    /// Python with `$X` for any one thing, `$_` for one that is not kept, and `$$$XS` for any number.
    pub pattern: String,
    /// Python with the pattern's names, and `$( ... )` for a constant computed from them. If empty, it deletes.
    pub replacement: Option<String>,
    /// What some of the names may stand for.
    pub constraints: Vec<Constraint>,
    /// A match must be inside a match of one of these patterns, if there are any.
    pub inside: Vec<String>,
    /// A match must not be inside a match of any of these.
    pub not_inside: Vec<String>,
    /// What to call the rule.
    pub id: Option<String>,
    /// What to say of a match.
    pub message: Option<String>,
}

/// Rules that are ready to use, on any number of trees and threads. Where several match one node, the first rewrites it.
#[derive(Debug)]
pub struct Rules {
    rules: Vec<Compiled>,
}

/// Why a rule cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{what}: {message}")]
pub struct RuleError {
    /// The part at fault, such as `pattern` or `replacement of rule 2`.
    pub what: String,
    /// What is wrong.
    pub message: String,
    /// The text of that part.
    pub text: String,
    /// Where in `text`, if there is one place.
    pub span: Option<Span>,
}

#[derive(Debug)]
struct Compiled {
    rule: Rule,
    pattern: Pattern,
    template: Option<Template>,
    inside: Vec<Pattern>,
    not_inside: Vec<Pattern>,
}

impl Rule {
    /// A rule that only finds.
    pub fn finding(pattern: &str) -> Self {
        Self { pattern: pattern.into(), ..Self::default() }
    }

    /// A rule that replaces.
    pub fn rewriting(pattern: &str, replacement: &str) -> Self {
        Self { replacement: Some(replacement.into()), ..Self::finding(pattern) }
    }

    /// Whether the pattern has `$name` or `$$$name`.
    pub fn captures(&self, name: &str) -> bool {
        Pattern::new(&self.pattern, &[]).is_ok_and(|pattern| pattern.variable(name).is_some())
    }
}

impl Rules {
    /// Checks and prepares rules.
    pub fn new(rules: &[Rule]) -> Result<Self, RuleError> {
        let compile = |(index, rule): (usize, &Rule)| {
            Compiled::new(rule).map_err(|error| match &rule.id {
                Some(id) => RuleError { what: format!("{} of rule {id}", error.what), ..error },
                None if rules.len() > 1 => RuleError { what: format!("{} of rule {}", error.what, index + 1), ..error },
                None => error,
            })
        };
        Ok(Self { rules: rules.iter().enumerate().map(compile).collect::<Result<_, _>>()? })
    }
}

impl Compiled {
    fn new(rule: &Rule) -> Result<Self, RuleError> {
        let named = |what: &'static str| move |error| RuleError { what: what.into(), ..error };
        let surroundings = |texts: &[String], what| {
            texts
                .iter()
                .map(|text| Pattern::new(text, &rule.constraints).map_err(named(what)))
                .collect::<Result<_, _>>()
        };
        let pattern = Pattern::new(&rule.pattern, &rule.constraints).map_err(named("pattern"))?;
        let (inside, not_inside): (Vec<_>, Vec<_>) =
            (surroundings(&rule.inside, "`inside`")?, surroundings(&rule.not_inside, "`not-inside`")?);
        let is_known = |name: &str| {
            [&pattern].into_iter().chain(&inside).chain(&not_inside).any(|pattern| pattern.variable(name).is_some())
        };
        if let Some(Constraint { name, .. }) = rule.constraints.iter().find(|constraint| !is_known(&constraint.name)) {
            let error = RuleError::new(&rule.pattern, format!("there is no ${name} to limit"), None);
            return Err(named("pattern")(error));
        }
        let template = rule.replacement.as_ref().map(|text| Template::new(text, &pattern)).transpose();
        Ok(Self { rule: rule.clone(), template: template.map_err(named("replacement"))?, pattern, inside, not_inside })
    }
}

impl RuleError {
    fn new(text: &str, message: impl Into<String>, span: Option<Span>) -> Self {
        Self { what: String::new(), message: message.into(), text: text.into(), span }
    }

    fn syntax(text: &str, error: &SyntaxError) -> Self {
        let span = error.to_diagnostic(text, &sapwood_source::LineIndex::new(text)).span;
        Self::new(text, &*error.message, span)
    }
}

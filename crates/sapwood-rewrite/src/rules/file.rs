//! Rules in TOML.

use std::collections::BTreeMap;

use sapwood_source::Span;
use serde::Deserialize;

use super::{Constraint, Rule, RuleError};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(alias = "rules")]
    rule: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Entry {
    #[serde(alias = "name")]
    id: Option<String>,
    pattern: String,
    #[serde(alias = "rewrite", alias = "fix")]
    replacement: Option<String>,
    message: Option<String>,
    #[serde(default)]
    r#where: BTreeMap<String, toml::Spanned<Texts>>,
    #[serde(default)]
    inside: Texts,
    #[serde(default, alias = "not_inside")]
    not_inside: Texts,
}

#[derive(Default, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Texts {
    #[default]
    None,
    One(String),
    Many(Vec<String>),
}

impl Texts {
    fn into_vec(self) -> Vec<String> {
        match self {
            Self::None => Vec::new(),
            Self::One(text) => vec![text],
            Self::Many(texts) => texts,
        }
    }
}

impl Rule {
    /// The `[[rule]]` tables of a rule file.
    pub fn from_toml(text: &str) -> Result<Vec<Self>, RuleError> {
        let text = text.trim_start_matches('\u{feff}');
        let error = |message: &str, range: Option<std::ops::Range<usize>>| {
            let span = range.map(|range| Span::new(range.start as u32, range.end as u32));
            RuleError { what: "rule file".into(), ..RuleError::new(text, message, span) }
        };
        let file: File = toml::from_str(text).map_err(|cause| match cause.message() {
            "missing field `rule`" | "invalid type: map, expected a sequence" => {
                error("each rule starts with the line `[[rule]]`", cause.span())
            }
            message => error(message, cause.span()),
        })?;
        let rule = |Entry { id, pattern, replacement, message, r#where, inside, not_inside }| {
            let constraints = r#where.into_iter().map(|(name, kinds): (String, toml::Spanned<Texts>)| {
                let range = kinds.span();
                let written = format!("{name}:{}", kinds.into_inner().into_vec().join("|"));
                written.parse::<Constraint>().map_err(|message| error(&message, Some(range)))
            });
            let constraints = constraints.collect::<Result<_, _>>()?;
            let (inside, not_inside) = (Texts::into_vec(inside), Texts::into_vec(not_inside));
            Ok(Self { pattern, replacement, constraints, inside, not_inside, id, message })
        };
        file.rule.into_iter().map(rule).collect()
    }
}

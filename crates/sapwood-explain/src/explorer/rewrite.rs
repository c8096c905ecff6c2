//! The view that tries a rewrite.

use sapwood_rewrite::{Rule, Rules, StrayComments, write_diff};
use sapwood_source::{Diagnostic, Lang};
use sapwood_syntax::{Mode, Tree};
use serde::Deserialize;

use super::model::{Mood, Pane, Reply, Source, Table};
use super::{items, python};
use crate::messages::explorer as say;

/// A source, and a rule to try on it.
#[derive(Debug, Deserialize)]
pub(super) struct Trial {
    source: String,
    pattern: String,
    replacement: String,
    /// Such as `N:int; X:Call`.
    constraints: String,
}

const MOST_MATCHES_LISTED: usize = 2000;

impl Trial {
    /// The matches, and the diff. The matches are shown even while the replacement is half typed.
    pub fn answer(&self, lang: Lang) -> Reply {
        let (mut source, tree) = python::read(&self.source, Mode::Exec);
        let refused = |why: String| Pane::default().note(Mood::Bad, why);
        let found = |tree| self.rules(None).map_or_else(refused, |rules| matches(&rules, tree, lang));
        let mut changed = |tree| {
            self.rules(Some(&self.replacement)).map_or_else(refused, |rules| diff(&rules, tree, &mut source, lang))
        };
        let panes = vec![tree.as_ref().map(found), tree.as_ref().map(&mut changed)];
        Reply { sources: vec![source], panes, ..Reply::default() }
    }

    fn rules(&self, replacement: Option<&str>) -> Result<Rules, String> {
        let constraints = items(&self.constraints).map(str::parse).collect::<Result<_, _>>()?;
        let rule = Rule { replacement: replacement.map(String::from), constraints, ..Rule::finding(&self.pattern) };
        Rules::new(&[rule]).map_err(|error| error.to_string())
    }
}

fn matches(rules: &Rules, tree: &Tree, lang: Lang) -> Pane {
    let (found, mut table) = (rules.find(tree), Table::bare(["faint right", "", "violet"]));
    for found in found.iter().take(MOST_MATCHES_LISTED) {
        let brief = |text: &str| sapwood_draw::shorten(text, 60).into_owned();
        let captures: Vec<_> = found.captures().map(|(name, text)| format!("${name} = {}", brief(text))).collect();
        let line = tree.location(found.span).start.line.to_string();
        table.row([&line, &brief(&tree.source()[found.span.range()]), &captures.join("   ")], Some(found.span));
    }
    Pane::from(table).note(Mood::Plain, say::matches(lang, found.len()))
}

/// A match that is left alone is a warning in `source`.
fn diff(rules: &Rules, tree: &Tree, source: &mut Source, lang: Lang) -> Pane {
    let rewritten = rules.rewrite(tree, StrayComments::Refuse);
    let skipped = rewritten.skipped.iter();
    source.report(skipped.map(|skipped| Diagnostic::warning(say::not_rewritten(lang, &skipped.reason), skipped.span)));
    let mut diff = Vec::new();
    write_diff(b"", tree.source().as_bytes(), rewritten.text().as_bytes(), &mut diff);

    let (mut table, mut old_line) = (Table::bare([""]), 0);
    // The first two lines name the file.
    for line in String::from_utf8_lossy(&diff).lines().skip(2) {
        if let Some(ranges) = line.strip_prefix("@@ -") {
            old_line = ranges.split(',').next().and_then(|start| start.parse().ok()).unwrap_or(0);
        }
        let (tone, is_old) = match line.chars().next() {
            Some('+') => ("added", false),
            Some('-') => ("removed", true),
            Some(' ') => ("", true),
            _ => ("faint", false),
        };
        table.row([line], tree.lines().line_span(old_line).filter(|_| is_old)).tone = tone;
        old_line += u32::from(is_old);
    }
    Pane::from(table).note(Mood::Plain, say::rewritten(lang, rewritten.applied))
}

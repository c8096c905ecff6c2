//! Reads printed text back, and compares it with the tree that it was printed from.
//!
//! Most of a file is statements that were copied. Where the bytes are the source's, on lines of their own and with the
//! same indentation, they can only parse as they did; so a `0` stands in for each, and just the rest is parsed again.
//! That each `0` is read as a statement, at its place in the tree, shows that nothing round it has swallowed it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use sapwood_source::Span;
use sapwood_syntax::tree::Node;

use super::print::{Copied, Printed};
use super::{Draft, PatchError, parse_module};
use crate::document::{Document, leading_blanks, overlapping};
use crate::fields::{Comparison, nodes_named};

/// Checks that the text parses to `statements`, and gives the comments of the source that it lacks.
pub(super) fn read_back(draft: &Draft<'_>, printed: &Printed, statements: &[Node]) -> Result<Vec<Span>, PatchError> {
    let (mut short, mut from) = (String::new(), 0);
    let (mut stand_ins, mut left_out) = (FxHashMap::default(), Vec::new());
    for copied in printed.copied.iter().filter(|copied| is_as_in_source(draft.source, &printed.text, copied)) {
        short.push_str(&printed.text[from..copied.at]);
        for &statement in &copied.statements {
            stand_ins.insert(Span::new(short.len() as u32, short.len() as u32 + 1), statement);
            short.push_str("0;");
        }
        from = copied.at + copied.span.len() as usize;
        left_out.push(copied.span);
    }
    short.push_str(&printed.text[from..]);
    let result = Document::new(Cow::Owned(parse_module(&short).map_err(PatchError::NotPython)?));

    let is_stand_in = |ours: Node, theirs: Node| {
        let Node::Stmt(id) = theirs else { return None };
        stand_ins.get(&result.tree[id].span).map(|&statement| statement == ours)
    };
    let comparison = Comparison { left: &draft.tree, right: &result.tree, minds_prefix: true, known: is_stand_in };
    let read = nodes_named(&result.tree, result.tree.root().into(), "body");
    if read.len() != statements.len() || !statements.iter().zip(read).all(|(&a, b)| comparison.same(a, b)) {
        return Err(PatchError::OtherTree);
    }
    left_out.sort_unstable();
    Ok(lost_comments(draft.source, &left_out, &result))
}

fn is_as_in_source(source: &Document<'_>, text: &str, copied: &Copied) -> bool {
    let line_start = source.line_start(copied.span.start);
    let indent = source.text(Span::new(line_start, copied.span.start));
    let Some((before, rest)) = text.split_at_checked(copied.at) else { return false };
    let (Some(before), Some(after)) = (before.strip_suffix(indent), rest.strip_prefix(source.text(copied.span))) else {
        return false;
    };
    // A backslash would make the line part of the one before.
    let ends_line =
        before.is_empty() || before.ends_with(['\n', '\r']) && !before.trim_end_matches(['\n', '\r']).ends_with('\\');
    let next = after[leading_blanks(after).len()..].bytes().next();
    ends_line && leading_blanks(indent) == indent && matches!(next, None | Some(b'\n' | b'\r' | b'#'))
}

/// The comments that `before` has more often than `after`, apart from those in the spans `left_out` of it.
fn lost_comments(before: &Document<'_>, left_out: &[Span], after: &Document<'_>) -> Vec<Span> {
    let mut counts = FxHashMap::<&str, usize>::default();
    for &comment in after.comments() {
        *counts.entry(after.text(comment)).or_default() += 1;
    }
    let is_lost = |comment: &Span| match counts.get_mut(before.text(*comment)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    before
        .comments()
        .iter()
        .copied()
        .filter(|&comment| overlapping(left_out, comment).is_empty())
        .filter(is_lost)
        .collect()
}

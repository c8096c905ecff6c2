//! The views that compare two snippets and read a literal.

use sapwood_draw::{self as draw, Tone};
use sapwood_source::{Lang, Span};
use sapwood_syntax::tree::ModKind;
use sapwood_syntax::{Comparison, LiteralError, Mode, Side, literal_text, literal_value};

use super::model::{Mood, Pane, Reply};
use super::python::read;
use super::tree_pane;
use crate::messages::explorer as say;
use crate::pictures::python_tree;

const MOST_DIFFERENCES: usize = 20;

/// The verdict, and both trees with their differences in red.
pub(super) fn compare(first: &str, second: &str, lang: Lang) -> Reply {
    let [(first_source, first), (second_source, second)] = [first, second].map(|text| read(text, Mode::Exec));
    let differences = first.as_ref().zip(second.as_ref()).map(|(first, second)| {
        Comparison::new(first, second).differences(first.root(), second.root(), MOST_DIFFERENCES)
    });
    let verdict = differences.as_ref().map(|differences| {
        if differences.is_empty() {
            return Pane::default().note(Mood::Good, say::same_tree(lang));
        }
        let has = |side: &Side| side.has.clone().unwrap_or_else(|| say::nothing(lang));
        differences.iter().fold(Pane::default().note(Mood::Bad, say::different_trees(lang)), |pane, difference| {
            pane.note(
                Mood::Plain,
                say::difference(lang, &difference.path, has(&difference.left), has(&difference.right)),
            )
        })
    });
    let (left, right): (Vec<_>, Vec<_>) = differences.iter().flatten().map(|it| (it.left.span, it.right.span)).unzip();
    let trees = [(first, left), (second, right)].map(|(tree, spans)| Some(flagged(python_tree(&tree?), &spans, lang)));
    Reply {
        sources: vec![first_source, second_source],
        panes: [verdict].into_iter().chain(trees).collect(),
        ..Reply::default()
    }
}

/// The value, and the tree with the node that is refused in red.
pub(super) fn literal(text: &str, lang: Lang) -> Reply {
    // `literal_eval` skips leading blanks. As blank lines they are skipped too, and every offset stays as it is.
    let expression = literal_text(text);
    let (mut source, tree) = read(&("\n".repeat(text.len() - expression.len()) + expression), Mode::Eval);
    let Some(tree) = tree else { return Reply { sources: vec![source], panes: vec![None, None], ..Reply::default() } };
    let ModKind::Expression { body } = tree[tree.root()].kind else { unreachable!("the mode decides the root") };
    let (value, refused) = match literal_value(&tree, body) {
        Ok(value) => {
            let value = value.as_ref();
            let pane = match value.repr() {
                Ok(repr) => Pane::default().note(Mood::Good, repr),
                Err(error) => Pane::default().note(Mood::Bad, error.to_string()),
            };
            (pane.note(Mood::Plain, say::literal_value(lang, value.type_name())), None)
        }
        Err(refusal) => {
            let (kind, span) = (tree.kind(refusal.node).name(), refusal.span);
            source.report([LiteralError::from(refusal).to_diagnostic(text)]);
            (
                Pane::default()
                    .note(Mood::Bad, say::literal_refused(lang, kind))
                    .note(Mood::Plain, say::literal_rule(lang)),
                Some(span),
            )
        }
    };
    let panes = vec![Some(value), Some(flagged(python_tree(&tree), refused.as_slice(), lang))];
    Reply { sources: vec![source], panes, ..Reply::default() }
}

/// Draws `tree` with the innermost node that has each of the `spans` in red, and in sight.
fn flagged(mut tree: draw::Tree, spans: &[Span], lang: Lang) -> Pane {
    let innermost = |&span: &Span| tree.nodes().rposition(|node| node.span == Some(span));
    let open: Vec<usize> = spans.iter().filter_map(innermost).collect();
    open.iter().for_each(|&number| tree.node_mut(number).tone = Tone::Rose);
    tree_pane(&tree, &open, &[], lang)
}

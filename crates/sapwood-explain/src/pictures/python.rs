//! Python's tree as boxes.

use sapwood_draw::{self as draw, Folding, Picture, Tone, shorten};
use sapwood_source::Lang;
use sapwood_syntax::tree::{Category, Context, Field, FieldInfo, Kind, Node, Shape, Tree};
use sapwood_value::ValueRef;

use crate::messages::pictures as say;

/// A larger tree is drawn with its deeper parts folded.
pub const MOST_DRAWN_NODES: usize = 5000;
const WIDEST_DETAIL: usize = 40;

/// One box for each node, numbered with parents first and fields in order.
///
/// Operators, contexts, names and constants are written in their node's box, and empty fields are left out.
pub fn python_tree(tree: &Tree) -> draw::Tree {
    numbered_python_tree(tree).0
}

/// [`python_tree`], and the node of each number. The box for an absent member of a list has none.
pub fn numbered_python_tree(tree: &Tree) -> (draw::Tree, Vec<Option<Node>>) {
    numbered_python_subtree(tree, tree.root().into())
}

/// [`numbered_python_tree`], from `top` down.
pub fn numbered_python_subtree(tree: &Tree, top: Node) -> (draw::Tree, Vec<Option<Node>>) {
    let (mut pending, mut nodes) = (Vec::new(), vec![Some(top)]);
    let mut picture = draw::Tree::new(describe(tree, top, draw::Tree::ROOT, &mut pending));
    while let Some((parent, label, child)) = pending.pop() {
        let number = picture.nodes().len();
        // The key of `**rest` in a dictionary.
        let absent = || draw::Node::new("None", Tone::Faint);
        picture.add(parent, label, child.map_or_else(absent, |child| describe(tree, child, number, &mut pending)));
        nodes.push(child);
    }
    (picture, nodes)
}

/// Draws a tree in the direction that suits it, with no more than about [`MOST_DRAWN_NODES`].
pub fn tree_svg(tree: &draw::Tree, lang: Lang) -> Picture {
    let tree = tree.folded(&Folding { budget: MOST_DRAWN_NODES, ..Folding::default() });
    tree.to_svg(tree.best_direction(), &say::syntax_tree(lang))
}

/// Children that have no box yet, last first: the parent's number, the field, and the child.
type Pending = Vec<(usize, &'static str, Option<Node>)>;

fn describe(tree: &Tree, node: Node, number: usize, pending: &mut Pending) -> draw::Node {
    let (mut details, first_child) = (Vec::new(), pending.len());
    let mut add = |info: &'static FieldInfo, field: Field<'_>| match field {
        Field::Node(Node::Context(Context::Load)) => {}
        Field::Node(context @ Node::Context(_)) => details.push(format!("({})", tree.kind(context).name())),
        Field::Node(Node::BoolOp(operator)) => details.push(operator.symbol().into()),
        Field::Node(Node::Operator(operator)) => details.push(operator.symbol().into()),
        Field::Node(Node::UnaryOp(operator)) => details.push(operator.symbol().into()),
        Field::Node(Node::CmpOp(operator)) => details.push(operator.symbol().into()),
        Field::Node(child) => pending.push((number, info.name, Some(child))),
        Field::Absent if info.shape == Shape::ListOfOptional => pending.push((number, info.name, None)),
        Field::Text(text) if info.name != "kind" => details.push(text.to_owned()),
        Field::Constant(value) => details.push(constant(value)),
        Field::Int(value) if value > 0 && info.name == "conversion" => {
            details.push(format!("!{}", value as u8 as char))
        }
        Field::Int(value) if value > 0 => details.push(format!("{}={value}", info.name)),
        _ => {}
    };
    tree.for_each_field(node, |info, field| match field {
        Field::List(items) => items.iter(tree).for_each(|item| add(info, item)),
        other => add(info, other),
    });
    pending[first_child..].reverse();

    let kind = tree.kind(node);
    let described = draw::Node::new(kind.name(), tone(kind)).with_span(tree.span(node));
    if details.is_empty() { described } else { described.with_line(shorten(&details.join(" "), WIDEST_DETAIL), None) }
}

fn constant(value: ValueRef<'_>) -> String {
    // An integer of thousands of digits has no `repr`.
    value.repr().unwrap_or_else(|_| "…".into())
}

fn tone(kind: Kind) -> Tone {
    match (kind, kind.category()) {
        (Kind::Name | Kind::Arg | Kind::Alias, _) => Tone::Green,
        (Kind::Constant, _) => Tone::Teal,
        (_, Category::Expr) => Tone::Blue,
        (_, Category::Stmt) => Tone::Violet,
        (_, Category::Pattern) => Tone::Rose,
        _ => Tone::Plain,
    }
}

#[cfg(test)]
mod tests {
    use sapwood_syntax::{Mode, parse};

    use super::*;

    fn picture(source: &str) -> draw::Tree {
        python_tree(&parse(source, Mode::Exec).unwrap())
    }

    #[test]
    fn an_outline() {
        let want = "\
Module
└─ body: Assign
   ├─ targets: Name x (Store)
   └─ value: Dict
      ├─ keys: None
      └─ values: Compare < not in
         ├─ left: Name a
         ├─ comparators: Constant 1
         └─ comparators: Constant 'b'
";
        assert_eq!(picture("x = {**(a < 1 not in u'b')}").to_text(false), want);
    }

    #[test]
    fn source_stays_text() {
        let svg = tree_svg(&picture("'</text><img onerror=x>'"), Lang::En).to_string();
        assert!(svg.contains("&lt;/text&gt;&lt;img onerror=x&gt;") && !svg.contains("<img"));
    }
}

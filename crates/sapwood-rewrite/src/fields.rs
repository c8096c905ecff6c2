//! What the fields of a node mean for its text, and when two nodes say the same.

use sapwood_source::grow_stack;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Category, Field, FieldInfo, FieldType, Kind, Node};

/// Whether a field follows from where the node stands or how it is spelled, so that nobody has to get it right.
pub(crate) fn is_derived(field: &FieldInfo) -> bool {
    matches!(field.name, "ctx" | "simple" | "str" | "type_comment" | "type_ignores")
}

/// Whether each member of a field has lines of its own: statements, clauses and decorators.
pub(crate) fn holds_lines(field: &FieldInfo) -> bool {
    matches!(field.of, FieldType::Node(Category::Stmt | Category::ExceptHandler | Category::MatchCase))
        || field.name == DECORATORS
}

pub(crate) const DECORATORS: &str = "decorator_list";

/// Whether nodes of this kind have a header and blocks.
pub(crate) fn is_compound(kind: Kind) -> bool {
    kind.fields().iter().any(holds_lines)
}

pub(crate) fn is_definition(kind: Kind) -> bool {
    matches!(kind, Kind::FunctionDef | Kind::AsyncFunctionDef | Kind::ClassDef)
}

/// Each field of `node` with its declaration.
pub(crate) fn fields(tree: &Tree, node: Node) -> impl Iterator<Item = (&'static FieldInfo, Field<'_>)> {
    tree.kind(node).fields().iter().zip(tree.fields(node))
}

/// The nodes that a field holds.
pub(crate) fn nodes_in<'t>(tree: &'t Tree, field: Field<'t>) -> Vec<Node> {
    let as_node = |field| if let Field::Node(node) = field { Some(node) } else { None };
    match field {
        Field::List(items) => items.iter(tree).filter_map(as_node).collect(),
        single => as_node(single).into_iter().collect(),
    }
}

/// The nodes in the field called `name`, if `node` has one.
pub(crate) fn nodes_named(tree: &Tree, node: Node, name: &str) -> Vec<Node> {
    fields(tree, node).find(|(info, _)| info.name == name).map_or_else(Vec::new, |(_, field)| nodes_in(tree, field))
}

/// Compares two fields, leaving it to `nodes` to compare children that have fields of their own.
pub(crate) fn same_field<'a, 'b>(
    (left_tree, left): (&'a Tree, Field<'a>),
    (right_tree, right): (&'b Tree, Field<'b>),
    nodes: &mut impl FnMut(Node, Node) -> bool,
) -> bool {
    match (left, right) {
        (Field::Absent, Field::Absent) => true,
        (Field::Node(left), Field::Node(right)) if left_tree.span(left).is_none() => left == right,
        (Field::Node(left), Field::Node(right)) => nodes(left, right),
        (Field::Text(left), Field::Text(right)) => left == right,
        (Field::Int(left), Field::Int(right)) => left == right,
        (Field::Constant(left), Field::Constant(right)) => left == right,
        (Field::List(left), Field::List(right)) => {
            let mut pairs = left.iter(left_tree).zip(right.iter(right_tree));
            left.len() == right.len() && pairs.all(|(a, b)| same_field((left_tree, a), (right_tree, b), nodes))
        }
        _ => false,
    }
}

/// Compares nodes of two trees, apart from their [derived](is_derived) fields.
pub(crate) struct Comparison<'a, F> {
    pub left: &'a Tree,
    pub right: &'a Tree,
    /// Whether `u'a'` differs from `'a'`.
    pub minds_prefix: bool,
    /// The answer for a pair of nodes, where it is known without looking inside them.
    pub known: F,
}

impl<F: Fn(Node, Node) -> Option<bool>> Comparison<'_, F> {
    pub fn same(&self, left: Node, right: Node) -> bool {
        (self.known)(left, right).unwrap_or_else(|| {
            self.left.kind(left) == self.right.kind(right)
                && fields(self.left, left).zip(self.right.fields(right)).all(|((info, a), b)| {
                    same_field((self.left, a), (self.right, b), &mut |a, b| grow_stack(|| self.same(a, b)))
                        || is_derived(info)
                        || info.name == "kind" && !self.minds_prefix
                })
        })
    }
}

/// Whether two nodes mean the same, however they are written.
pub(crate) fn same_code(left_tree: &Tree, left: Node, right_tree: &Tree, right: Node) -> bool {
    Comparison { left: left_tree, right: right_tree, minds_prefix: false, known: |_, _| None }.same(left, right)
}

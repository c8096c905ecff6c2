//! A node's fields as a pattern sees them.
//!
//! The tree splits some lists that are one in the text: arguments and keywords, keys and values, the seven fields of
//! the parameters. Here each is one list again, so that a `$$$` can run over it.

use sapwood_source::Span;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Arguments, ExprKind, Field, FieldInfo, Kind, Node};

use crate::fields::{is_derived, nodes_named, same_code, same_field};

/// A field, or a member of a list.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part<'t> {
    Field(Field<'t>),
    /// The one list of this node: see [`members`].
    Joined(Node),
    /// An entry of a dictionary, or a parameter with its default.
    Pair(Sign, Option<Node>, Option<Node>),
}

/// What a pair is, or what is written before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    /// `key: value`, or `**value` if there is no key.
    Entry,
    Parameter,
    Slash,
    Star,
    DoubleStar,
}

/// How a pattern treats one field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    AsItIs,
    /// It stands for the one list of its node.
    Joined,
    /// It is in that list, or makes no difference.
    Ignored,
}

pub(super) fn use_of(kind: Kind, field: &FieldInfo) -> Use {
    match (kind, field.name) {
        (Kind::Call, "args") | (Kind::ClassDef, "bases") | (Kind::Dict, "keys") => Use::Joined,
        (Kind::Arguments, "posonlyargs") => Use::Joined,
        (Kind::Arguments, _) | (Kind::Dict, _) | (_, "keywords" | "kind") => Use::Ignored,
        _ if is_derived(field) => Use::Ignored,
        _ => Use::AsItIs,
    }
}

impl<'t> Part<'t> {
    pub fn of(node: Option<Node>) -> Self {
        Self::Field(node.map_or(Field::Absent, Field::Node))
    }

    pub fn node(self) -> Option<Node> {
        if let Self::Field(Field::Node(node)) = self { Some(node) } else { None }
    }

    /// The identifier that this is, in any place.
    pub fn name(self, tree: &'t Tree) -> Option<&'t str> {
        match self {
            Self::Field(Field::Text(name)) => Some(name),
            Self::Field(Field::Node(Node::Expr(id))) if let ExprKind::Name { id, .. } = tree[id].kind => {
                Some(&tree[id])
            }
            Self::Field(Field::Node(Node::Alias(id))) if tree[id].asname.is_none() => Some(&tree[tree[id].name]),
            Self::Pair(Sign::Parameter, Some(Node::Arg(id)), _) => Some(&tree[tree[id].arg]),
            _ => None,
        }
    }

    /// The members of a list in the order of the text; or this alone; or nothing, if it is absent.
    pub fn members(self, tree: &'t Tree) -> Vec<Self> {
        match self {
            Self::Field(Field::Absent) => Vec::new(),
            Self::Field(Field::List(items)) => items.iter(tree).map(Self::Field).collect(),
            Self::Joined(node) => members(tree, node),
            one => vec![one],
        }
    }

    /// Whether two parts mean the same.
    pub fn is_same(self, other: Self, tree: &'t Tree) -> bool {
        match (self, other) {
            _ if let (Self::Field(Field::Text(name)), part) | (part, Self::Field(Field::Text(name))) =
                (self, other) =>
            {
                part.is_named(name, tree)
            }
            (Self::Field(a), Self::Field(b))
                if self.node().map(|a| tree.kind(a)) == other.node().map(|b| tree.kind(b)) =>
            {
                same_field((tree, a), (tree, b), &mut |a, b| same_code(tree, a, tree, b))
            }
            (Self::Pair(sign, a, b), Self::Pair(other_sign, c, d)) => {
                sign == other_sign && Self::of(a).is_same(Self::of(c), tree) && Self::of(b).is_same(Self::of(d), tree)
            }
            _ => self.name(tree).is_some_and(|name| other.name(tree) == Some(name)),
        }
    }

    /// `import a.b` names what the expression `a.b` does.
    fn is_named(self, dotted: &str, tree: &'t Tree) -> bool {
        match (self.node(), dotted.rsplit_once('.')) {
            (Some(Node::Expr(id)), Some((before, last))) => matches!(tree[id].kind,
                ExprKind::Attribute { value, attr, .. } if &tree[attr] == last && Self::of(Some(value.into())).is_named(before, tree)),
            _ => self.name(tree) == Some(dotted),
        }
    }

    /// Where the nodes of this part are.
    pub fn span(self, tree: &Tree) -> Option<Span> {
        match self {
            Self::Pair(_, first, second) => {
                [first, second].into_iter().filter_map(|node| tree.span(node?)).reduce(Span::cover)
            }
            _ => tree.span(self.node()?),
        }
    }
}

fn members(tree: &Tree, node: Node) -> Vec<Part<'_>> {
    let (first, second) = match node {
        Node::Arguments(id) => return parameters(tree, &tree[id]),
        Node::Expr(id) if let ExprKind::Dict { keys, values } = tree[id].kind => {
            let entries = tree[keys].iter().zip(&tree[values]);
            return entries
                .map(|(key, &value)| Part::Pair(Sign::Entry, key.map(Node::from), Some(value.into())))
                .collect();
        }
        Node::Expr(_) => ("args", "keywords"),
        _ => ("bases", "keywords"),
    };
    let mut nodes = [nodes_named(tree, node, first), nodes_named(tree, node, second)].concat();
    nodes.sort_by_key(|&node| tree.span(node));
    nodes.into_iter().map(|node| Part::of(Some(node))).collect()
}

fn parameters<'t>(tree: &'t Tree, all: &Arguments) -> Vec<Part<'t>> {
    let (positional_only, defaults) = (&tree[all.posonlyargs], &tree[all.defaults]);
    let required = positional_only.len() + tree[all.args].len() - defaults.len();
    let mut parts = Vec::new();
    for (index, &parameter) in positional_only.iter().chain(&tree[all.args]).enumerate() {
        let default = index.checked_sub(required).map(|index| defaults[index].into());
        parts.push(Part::Pair(Sign::Parameter, Some(parameter.into()), default));
        parts.extend((index + 1 == positional_only.len()).then_some(Part::Pair(Sign::Slash, None, None)));
    }
    if all.vararg.is_some() || !all.kwonlyargs.is_empty() {
        parts.push(Part::Pair(Sign::Star, all.vararg.map(Node::from), None));
    }
    for (&parameter, default) in tree[all.kwonlyargs].iter().zip(&tree[all.kw_defaults]) {
        parts.push(Part::Pair(Sign::Parameter, Some(parameter.into()), default.map(Node::from)));
    }
    parts.extend(all.kwarg.map(|kwarg| Part::Pair(Sign::DoubleStar, Some(kwarg.into()), None)));
    parts
}

//! The `repr` of a node, which CPython puts in messages.

use sapwood_value::ValueRef;

use crate::Version;
use crate::tree::{Field, Node, Tree};

/// `repr(node)`: three levels of the tree, with the first and last member of each list.
pub fn node_repr(tree: &Tree, node: impl Into<Node>) -> String {
    field_repr(tree, Field::Node(node.into()), 3)
}

/// The `repr` of a field, showing `levels` levels of nodes.
pub(crate) fn field_repr(tree: &Tree, field: Field<'_>, levels: usize) -> String {
    let value_repr = |value: ValueRef<'_>| value.repr().unwrap_or_else(|_| "...".into());
    match field {
        Field::Absent => "None".into(),
        Field::Text(text) => value_repr(ValueRef::Str(text.as_bytes())),
        Field::Int(number) => number.to_string(),
        Field::Constant(value) => value_repr(value),
        Field::Node(node) if levels == 0 => format!("{}(...)", tree.kind(node).name()),
        Field::Node(node) => {
            let kind = tree.kind(node);
            let fields = kind.fields().iter().zip(tree.fields(node)).filter(|(info, _)| info.since <= Version::DEFAULT);
            let fields: Vec<_> =
                fields.map(|(info, field)| format!("{}={}", info.name, field_repr(tree, field, levels - 1))).collect();
            format!("{}({})", kind.name(), fields.join(", "))
        }
        Field::List(items) => {
            let item = |index| field_repr(tree, items.get(tree, index), levels);
            match items.len() {
                0 => "[]".into(),
                1 => format!("[{}]", item(0)),
                2 => format!("[{}, {}]", item(0), item(1)),
                len => format!("[{}, ..., {}]", item(0), item(len - 1)),
            }
        }
    }
}

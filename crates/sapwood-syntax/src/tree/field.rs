//! The untyped view of a node's fields, for code that treats all nodes alike.

use sapwood_value::ValueRef;

use super::Tree;
use super::nodes::{Category, Items, Kind, Node};
use super::store::{Constant, Conversion, Id, List, ListItem, NodeType, Prefix, Text};
use crate::Version;

/// The value of a field, as Python would see it.
#[derive(Clone, Copy, Debug)]
pub enum Field<'t> {
    /// `None` in an optional field or list member.
    Absent,
    /// A child.
    Node(Node),
    /// An identifier or other text.
    Text(&'t str),
    /// A flag, level, conversion or line number.
    Int(i32),
    /// The value of a literal.
    Constant(ValueRef<'t>),
    /// A list.
    List(Items<'t>),
}

impl<'t> Items<'t> {
    /// Whether there are no members.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The members in order.
    #[inline]
    pub fn iter(self, tree: &'t Tree) -> impl DoubleEndedIterator<Item = Field<'t>> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.get(tree, index))
    }
}

/// The declaration of one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    /// The name in the `ast` module.
    pub name: &'static str,
    /// The type of the value, or of each member.
    pub of: FieldType,
    /// How many values there are.
    pub shape: Shape,
    /// The first version of Python whose nodes have this field. Later fields come last in a node.
    pub since: Version,
}

impl FieldInfo {
    pub(super) const fn new<T: FieldValue>(name: &'static str, since: u8) -> Self {
        let name = if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name };
        Self { name, of: T::TYPE, shape: T::SHAPE, since: Version::new(since) }
    }
}

/// What a field holds: one variant for each of [`Field`]'s that has a single value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum FieldType {
    Node(Category),
    Text,
    Int,
    Constant,
}

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Exactly one.
    One,
    /// One, or [`Field::Absent`].
    Optional,
    /// A list.
    List,
    /// A list whose members may be absent, as the key of `**rest` in a dictionary is.
    ListOfOptional,
}

/// A field given to [`Tree::build`] was missing or had the wrong type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("field '{}' of {} is missing or has the wrong type", field.name, kind.name())]
pub struct BuildError {
    /// The node that was being built.
    pub kind: Kind,
    /// The field at fault.
    pub field: &'static FieldInfo,
}

/// The fields given to [`Tree::build`], taken one by one.
pub(super) struct Given<'a, 'f> {
    kind: Kind,
    fields: &'a [Field<'f>],
    taken: usize,
}

impl<'a, 'f> Given<'a, 'f> {
    pub(super) fn new(kind: Kind, fields: &'a [Field<'f>]) -> Self {
        Self { kind, fields, taken: 0 }
    }

    pub(super) fn next<T: FieldValue>(&mut self, tree: &mut Tree) -> Result<T, BuildError> {
        let index = self.taken;
        self.taken += 1;
        let stored = self.fields.get(index).and_then(|&field| T::store(field, tree));
        stored.ok_or_else(|| BuildError { kind: self.kind, field: &self.kind.fields()[index] })
    }
}

/// A type that a node's field can have.
pub(super) trait FieldValue: Copy {
    const TYPE: FieldType;
    const SHAPE: Shape = Shape::One;

    fn read(self, tree: &Tree) -> Field<'_>;

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self>;

    #[inline(always)]
    fn children(self, _tree: &Tree, _visit: &mut impl FnMut(Node)) {}
}

impl<T: NodeType> FieldValue for Id<T> {
    const TYPE: FieldType = FieldType::Node(T::CATEGORY);

    #[inline(always)]
    fn read(self, _: &Tree) -> Field<'_> {
        Field::Node(self.into())
    }

    fn store(field: Field<'_>, _: &mut Tree) -> Option<Self> {
        if let Field::Node(node) = field { T::id(node) } else { None }
    }

    #[inline(always)]
    fn children(self, _: &Tree, visit: &mut impl FnMut(Node)) {
        visit(self.into());
    }
}

impl<T: FieldValue> FieldValue for Option<T> {
    const TYPE: FieldType = T::TYPE;
    const SHAPE: Shape = Shape::Optional;

    #[inline(always)]
    fn read(self, tree: &Tree) -> Field<'_> {
        self.map_or(Field::Absent, |value| value.read(tree))
    }

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self> {
        if let Field::Absent = field { Some(None) } else { T::store(field, tree).map(Some) }
    }

    #[inline(always)]
    fn children(self, tree: &Tree, visit: &mut impl FnMut(Node)) {
        if let Some(value) = self {
            value.children(tree, visit);
        }
    }
}

impl<T: FieldValue + ListItem + 'static> FieldValue for List<T> {
    const TYPE: FieldType = T::TYPE;
    const SHAPE: Shape = if let Shape::Optional = T::SHAPE { Shape::ListOfOptional } else { Shape::List };

    #[inline(always)]
    fn read(self, tree: &Tree) -> Field<'_> {
        Field::List(T::items(&tree[self]))
    }

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self> {
        let Field::List(Items::Fields(members)) = field else { return None };
        let start = T::pool(&tree.items).len();
        for &member in members {
            let member = T::store(member, tree)?;
            T::pool_mut(&mut tree.items).push(member);
        }
        Some(tree.close_list(start))
    }

    #[inline(always)]
    fn children(self, tree: &Tree, visit: &mut impl FnMut(Node)) {
        for member in &tree[self] {
            member.children(tree, visit);
        }
    }
}

impl FieldValue for Text {
    const TYPE: FieldType = FieldType::Text;

    #[inline(always)]
    fn read(self, tree: &Tree) -> Field<'_> {
        Field::Text(&tree[self])
    }

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self> {
        if let Field::Text(text) = field { Some(tree.add_text(text)) } else { None }
    }
}

impl FieldValue for Constant {
    const TYPE: FieldType = FieldType::Constant;

    #[inline(always)]
    fn read(self, tree: &Tree) -> Field<'_> {
        Field::Constant(tree.constant(self))
    }

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self> {
        if let Field::Constant(value) = field { Some(tree.add_constant(value)) } else { None }
    }
}

impl FieldValue for Id<Constant> {
    const TYPE: FieldType = FieldType::Constant;

    #[inline(always)]
    fn read(self, tree: &Tree) -> Field<'_> {
        tree[self].read(tree)
    }

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self> {
        Constant::store(field, tree).map(|constant| tree.add(constant))
    }
}

impl FieldValue for Prefix {
    const TYPE: FieldType = FieldType::Text;
    const SHAPE: Shape = Shape::Optional;

    #[inline(always)]
    fn read(self, _: &Tree) -> Field<'_> {
        if self == Self::U { Field::Text("u") } else { Field::Absent }
    }

    fn store(field: Field<'_>, _: &mut Tree) -> Option<Self> {
        match field {
            Field::Text("u") => Some(Self::U),
            Field::Text(_) | Field::Absent => Some(Self::None),
            _ => None,
        }
    }
}

impl FieldValue for i32 {
    const TYPE: FieldType = FieldType::Int;

    #[inline(always)]
    fn read(self, _: &Tree) -> Field<'_> {
        Field::Int(self)
    }

    fn store(field: Field<'_>, _: &mut Tree) -> Option<Self> {
        if let Field::Int(number) = field { Some(number) } else { None }
    }
}

impl FieldValue for bool {
    const TYPE: FieldType = FieldType::Int;

    #[inline(always)]
    fn read(self, _: &Tree) -> Field<'_> {
        Field::Int(self.into())
    }

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self> {
        i32::store(field, tree).map(|number| number != 0)
    }
}

impl FieldValue for Conversion {
    const TYPE: FieldType = FieldType::Int;

    #[inline(always)]
    fn read(self, _: &Tree) -> Field<'_> {
        Field::Int(self as i32)
    }

    fn store(field: Field<'_>, tree: &mut Tree) -> Option<Self> {
        let number = i32::store(field, tree)?;
        [Self::None, Self::Str, Self::Repr, Self::Ascii].into_iter().find(|&conversion| conversion as i32 == number)
    }
}

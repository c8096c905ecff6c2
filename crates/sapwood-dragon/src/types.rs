//! Types, with their widths and the offsets of their fields (sections 6.3.1 to 6.3.6).

use std::fmt::Write;
use std::ops::Index;

use rustc_hash::FxHashMap;
use sapwood_source::Span;

use crate::syntax::{Name, Names};
use crate::{Basic, Model};

/// The most bytes that a type or a block of variables may take, so that every offset is an `int`.
pub const MAX_WIDTH: u32 = i32::MAX as u32;
/// How deeply types may nest.
pub const MAX_TYPE_DEPTH: u32 = 100;
/// The width of a pointer, in either model.
pub const POINTER_WIDTH: u32 = 8;

/// Names a [`Type`]. Two ids are equal when the types are the same; each `record { }` is a type of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

impl TypeId {
    /// The type of no value.
    pub const VOID: Self = Self(Basic::ALL.len() as u32);
    /// `bool`
    pub const BOOL: Self = Self::of(Basic::Bool);
    /// `int`
    pub const INT: Self = Self::of(Basic::Int);

    /// The id of a basic type, which is the same in every table.
    pub const fn of(basic: Basic) -> Self {
        Self(basic as u32)
    }

    /// The basic type, if it is one.
    #[inline]
    pub fn basic(self) -> Option<Basic> {
        Basic::ALL.get(self.0 as usize).copied()
    }

    /// What the machine holds a single value of this type as: a pointer is a `long`.
    #[inline]
    pub fn held_as(self) -> Basic {
        self.basic().unwrap_or(Basic::Long)
    }
}

/// A type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `int`
    Basic(Basic),
    /// `void`
    Void,
    /// `int *`
    Pointer(TypeId),
    /// `int[1..10]`
    Array(Dimension, TypeId),
    /// A record, by its number. [`Types::fields`] gives its fields.
    Record(u32),
}

/// The indices of one dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dimension {
    /// The first index.
    pub lower: i32,
    /// How many there are.
    pub length: u32,
}

impl Dimension {
    /// The last index.
    pub fn upper(self) -> i64 {
        i64::from(self.lower) + i64::from(self.length) - 1
    }
}

/// One field of a record.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name.
    pub name: Name,
    /// Where it is declared.
    pub span: Span,
    /// Its type.
    pub ty: TypeId,
    /// The bytes before it in its record.
    pub offset: u32,
}

/// The types of one program.
#[derive(Clone, Debug)]
pub struct Types {
    model: Model,
    entries: Vec<Entry>,
    ids: FxHashMap<Type, TypeId>,
    records: Vec<Record>,
    field_numbers: FxHashMap<(TypeId, Name), usize>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    ty: Type,
    width: u32,
    align: u32,
    depth: u32,
}

#[derive(Clone, Debug)]
struct Record {
    name: Option<Name>,
    fields: Vec<Field>,
}

/// Hands out offsets, as the book's `offset` variable does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offsets {
    next: u32,
    align: u32,
}

impl Offsets {
    pub const START: Self = Self { next: 0, align: 1 };

    /// The offset of one more value of type `ty`, unless that would pass [`MAX_WIDTH`].
    pub fn take(&mut self, types: &Types, ty: TypeId) -> Option<u32> {
        let Entry { width, align, .. } = types.entry(ty);
        let offset = self.next.next_multiple_of(align);
        *self = Self { next: offset + width, align: self.align.max(align) };
        (self.next <= MAX_WIDTH && self.padded() <= MAX_WIDTH).then_some(offset)
    }

    /// Where the last value ends.
    pub fn end(self) -> u32 {
        self.next
    }

    fn padded(self) -> u32 {
        self.next.next_multiple_of(self.align)
    }
}

impl Types {
    /// The bytes that a value of the type takes. That is 0 only for `void`, and for a record inside its own braces.
    #[inline]
    pub fn width(&self, ty: TypeId) -> u32 {
        self.entry(ty).width
    }

    /// The fields of a record, in order. Other types have none.
    pub fn fields(&self, ty: TypeId) -> &[Field] {
        if let Type::Record(number) = self[ty] { &self.records[number as usize].fields } else { &[] }
    }

    /// The dimensions of an array from the first on, and the type of one cell. Other types have no dimensions.
    pub fn shape(&self, mut ty: TypeId) -> (Vec<Dimension>, TypeId) {
        let mut dimensions = Vec::new();
        while let Type::Array(dimension, element) = self[ty] {
            dimensions.push(dimension);
            ty = element;
        }
        (dimensions, ty)
    }

    /// The type of one cell of an array of any rank, or else the type itself.
    pub fn cell(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(_, element) = self[ty] {
            ty = element;
        }
        ty
    }

    /// Whether it is a basic type or a pointer.
    #[inline]
    pub fn is_scalar(&self, ty: TypeId) -> bool {
        ty.basic().is_some() || matches!(self[ty], Type::Pointer(_))
    }

    /// The type as a program writes it, with a record's fields left out: `int[2][1..3]`, `record Point*`.
    pub fn describe(&self, ty: TypeId, names: &Names) -> String {
        let (dimensions, cell) = self.shape(ty);
        let mut text = match self[cell] {
            Type::Basic(basic) => basic.name().to_owned(),
            Type::Pointer(target) => self.describe(target, names) + "*",
            Type::Record(number) => match self.records[number as usize].name {
                Some(name) => format!("record {}", &names[name]),
                None => "record".to_owned(),
            },
            Type::Void | Type::Array(..) => "void".to_owned(),
        };
        for dimension in dimensions {
            let _ = match dimension.lower {
                0 => write!(text, "[{}]", dimension.length),
                lower => write!(text, "[{lower}..{}]", dimension.upper()),
            };
        }
        text
    }

    pub(crate) fn new(model: Model) -> Self {
        let entry = |ty, width, align| Entry { ty, width, align, depth: 0 };
        let basics = Basic::ALL.map(|basic| entry(Type::Basic(basic), model.width(basic), model.align(basic)));
        let entries = basics.into_iter().chain([entry(Type::Void, 0, 1)]).collect();
        Self { model, entries, ids: FxHashMap::default(), records: Vec::new(), field_numbers: FxHashMap::default() }
    }

    /// How many types enclose the innermost part of this one.
    pub(crate) fn depth(&self, ty: TypeId) -> u32 {
        self.entry(ty).depth
    }

    pub(crate) fn pointer(&mut self, target: TypeId) -> TypeId {
        let (align, depth) = (self.model.align(Basic::Long), self.depth(target) + 1);
        self.add(Entry { ty: Type::Pointer(target), width: POINTER_WIDTH, align, depth })
    }

    /// None if it would pass [`MAX_WIDTH`].
    pub(crate) fn array(&mut self, dimension: Dimension, element: TypeId) -> Option<TypeId> {
        let Entry { width, align, depth, .. } = self.entry(element);
        let width = width.checked_mul(dimension.length).filter(|&width| width <= MAX_WIDTH)?;
        Some(self.add(Entry { ty: Type::Array(dimension, element), width, align, depth: depth + 1 }))
    }

    /// A record with no fields yet, which its own fields can already point to.
    pub(crate) fn open_record(&mut self, name: Option<Name>) -> TypeId {
        self.records.push(Record { name, fields: Vec::new() });
        self.add(Entry { ty: Type::Record(self.records.len() as u32 - 1), width: 0, align: 1, depth: 0 })
    }

    pub(crate) fn add_field(&mut self, record: TypeId, field: Field) {
        let Type::Record(number) = self[record] else { unreachable!("only a record is given fields") };
        let fields = &mut self.records[number as usize].fields;
        self.field_numbers.insert((record, field.name), fields.len());
        fields.push(field);
    }

    pub(crate) fn close_record(&mut self, record: TypeId, offsets: Offsets) {
        let depth = self.fields(record).iter().map(|field| self.depth(field.ty) + 1).max().unwrap_or(0);
        self.entries[record.0 as usize] =
            Entry { ty: self[record], width: offsets.padded(), align: offsets.align, depth };
    }

    pub(crate) fn field(&self, record: TypeId, name: Name) -> Option<Field> {
        self.field_numbers.get(&(record, name)).map(|&number| self.fields(record)[number])
    }

    #[inline]
    fn entry(&self, ty: TypeId) -> Entry {
        self.entries[ty.0 as usize]
    }

    fn add(&mut self, entry: Entry) -> TypeId {
        *self.ids.entry(entry.ty).or_insert_with(|| {
            self.entries.push(entry);
            TypeId(self.entries.len() as u32 - 1)
        })
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, ty: TypeId) -> &Type {
        &self.entries[ty.0 as usize].ty
    }
}

//! Reading values out of memory.

use std::fmt;

use serde::{Serialize, Serializer};

use super::op::Cell;
use crate::code::Program;
use crate::types::{Type, TypeId};
use crate::{Basic, Model, Order};

/// A single value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    /// A `bool`.
    Bool(bool),
    /// A `char`, which is signed.
    Char(i8),
    /// Another whole number, or a pointer.
    Whole(i64),
    /// A real of four bytes.
    Single(f32),
    /// A real of eight bytes.
    Real(f64),
}

/// A variable, or a part of one, as it lies in memory. It displays and serialises with arrays in index order.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    program: &'a Program,
    memory: &'a [u8],
    /// Its type.
    pub ty: TypeId,
    /// Where its first byte is: its address, less [`FIRST_ADDRESS`](super::FIRST_ADDRESS).
    pub position: usize,
    /// For a row of an array in column-major order, the bytes between its elements.
    stride: Option<usize>,
}

impl Scalar {
    pub(super) fn new(bits: u64, ty: Basic, model: Model) -> Self {
        match ty {
            Basic::Bool => Self::Bool(bits != 0),
            Basic::Char => Self::Char(bits as i8),
            _ if Cell::of(ty, model) == Cell::Single => Self::Single(f64::from_bits(bits) as f32),
            _ if ty.is_real() => Self::Real(f64::from_bits(bits)),
            _ => Self::Whole(bits as i64),
        }
    }
}

impl<'a> Stored<'a> {
    /// Its value, unless it is an array or a record.
    pub fn scalar(self) -> Option<Scalar> {
        let (ty, model) = (self.ty.held_as(), self.program.options.model);
        let bits =
            Cell::of(ty, model).load(self.memory, self.position).filter(|_| self.program.types.is_scalar(self.ty));
        bits.map(|bits| Scalar::new(bits, ty, model))
    }

    /// How many elements or fields it has.
    pub fn part_count(self) -> usize {
        match self.program.types[self.ty] {
            Type::Array(dimension, _) => dimension.length as usize,
            _ => self.program.types.fields(self.ty).len(),
        }
    }

    /// An element or a field, counted from 0.
    pub fn part(self, index: usize) -> Self {
        let types = &self.program.types;
        let Type::Array(dimension, element) = types[self.ty] else {
            let field = types.fields(self.ty)[index];
            return Self { ty: field.ty, position: self.position + field.offset as usize, stride: None, ..self };
        };
        let stride = match self.program.options.order {
            Order::Row => types.width(element) as usize,
            Order::Column => self.stride.unwrap_or_else(|| types.width(types.cell(element)) as usize),
        };
        Self {
            ty: element,
            position: self.position + index * stride,
            stride: Some(stride * dimension.length as usize),
            ..self
        }
    }

    /// The elements of an array, or the fields of a record.
    pub fn parts(self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.part_count()).map(move |index| self.part(index))
    }

    /// None unless all of it is in `memory`.
    pub(super) fn new(program: &'a Program, memory: &'a [u8], ty: TypeId, position: usize) -> Option<Self> {
        memory.get(position..)?.get(..program.types.width(ty) as usize)?;
        Some(Self { program, memory, ty, position, stride: None })
    }

    fn field_names(self) -> impl Iterator<Item = &'a str> {
        self.program.types.fields(self.ty).iter().map(|field| &self.program.names[field.name])
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Char(value @ 32..=126) => write!(f, "{value} ('{}')", (value as u8).escape_ascii()),
            Self::Char(value) => write!(f, "{value}"),
            Self::Whole(value) => write!(f, "{value}"),
            Self::Single(value) => write!(f, "{value:?}"),
            Self::Real(value) => write!(f, "{value:?}"),
        }
    }
}

impl fmt::Display for Stored<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(scalar) = self.scalar() {
            return scalar.fmt(f);
        }
        let [open, close] = if let Type::Array(..) = self.program.types[self.ty] { ["[", "]"] } else { ["{", "}"] };
        let mut names = self.field_names();
        for (index, part) in self.parts().enumerate() {
            f.write_str(if index == 0 { open } else { ", " })?;
            names.next().map_or(Ok(()), |name| write!(f, "{name}: "))?;
            part.fmt(f)?;
        }
        f.write_str(close)
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Char(value) => serializer.serialize_i8(value),
            Self::Whole(value) => serializer.serialize_i64(value),
            Self::Single(value) => Self::Real(value.into()).serialize(serializer),
            Self::Real(value) if value.is_finite() => serializer.serialize_f64(value),
            // JSON has no numbers for `inf`, `-inf` and `NaN`.
            Self::Real(_) => serializer.collect_str(self),
        }
    }
}

impl Serialize for Stored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.program.types[self.ty] {
            Type::Array(..) => serializer.collect_seq(self.parts()),
            Type::Record(_) => serializer.collect_map(self.field_names().zip(self.parts())),
            _ => self.scalar().serialize(serializer),
        }
    }
}

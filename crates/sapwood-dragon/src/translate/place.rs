//! What can be assigned to: variables, array elements (Fig. 6.22), fields, and what pointers point to.

use sapwood_source::{Diagnostic, Span};

use super::{EventKind, Translator, Value, refuse, refuse_with_help};
use crate::code::{Op, Operand, VariableId};
use crate::messages::{machine, translate as say};
use crate::syntax::{ExprId, ExprKind, Name, Operator};
use crate::types::{MAX_TYPE_DEPTH, Type, TypeId};
use crate::{Basic, Order, Refusable};

/// The book's `L.array`, `L.addr` and `L.type`.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub base: Base,
    /// The bytes from the base, unless the place is all of it.
    pub offset: Option<Operand>,
    pub ty: TypeId,
    /// The nearest name, for messages.
    pub name: Name,
    /// How many subscripts have been applied to this array.
    pub subscripts: u16,
    /// In column-major order, the stride of the next subscript.
    pub column_stride: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Base {
    Variable(VariableId),
    Pointer(Operand),
}

impl Translator<'_> {
    #[inline]
    pub fn whole(&self, variable: VariableId) -> Place {
        let (ty, name) = (self.out[variable].ty, self.out[variable].name);
        Place { base: Base::Variable(variable), offset: None, ty, name, subscripts: 0, column_stride: 0 }
    }

    #[inline]
    pub fn place(&mut self, id: ExprId) -> Refusable<Place> {
        let span = self.tree[id].span;
        match self.tree[id].kind {
            ExprKind::Name(name) => self.variable(name, span).map(|variable| self.whole(variable)),
            _ => self.nested(span, |this| this.part(id)),
        }
    }

    fn part(&mut self, id: ExprId) -> Refusable<Place> {
        let (start, span) = (self.here(), self.tree[id].span);
        let (place, rule) = match self.tree[id].kind {
            ExprKind::Index(array, index) => {
                let place = self.subscript(array, index, span)?;
                (place, if place.subscripts > 1 { "L → L₁ [ E ]" } else { "L → id [ E ]" })
            }
            ExprKind::Field(record, name) => (self.field(record, name, span)?, "L → L₁ . id"),
            ExprKind::Follow(pointer) => {
                let value = self.value(pointer)?;
                return self.target_of(value, pointer, span);
            }
            _ => return refuse(say::not_a_place(self.lang), span),
        };
        if let Some(offset) = place.offset {
            self.tell(span, start, || EventKind::Part { rule, ty: place.ty, offset });
        }
        Ok(place)
    }

    fn subscript(&mut self, array: ExprId, index: ExprId, span: Span) -> Refusable<Place> {
        if !self.is_place(array) {
            let pointer = self.value(array)?;
            return self.pointer_subscript(pointer, array, index, span);
        }
        let place = self.place(array)?;
        let index_span = self.tree[index].span;
        let (element, scaled) = match (self.out.types[place.ty], place.base) {
            (Type::Array(dimension, _), _) => {
                let mut position = self.index(index)?;
                let (element, stride) = self.element_of(place);
                let (name, number, array) = (place.name, element.subscripts as u8, place.ty);
                if let Some(index) = self.whole_constant(index)
                    && !(dimension.lower.into()..=dimension.upper()).contains(&index)
                {
                    self.warn(|this| {
                        let (name, lower, upper) = (&this.out.names[name], dimension.lower, dimension.upper());
                        Diagnostic::warning(
                            machine::out_of_bounds(this.lang, index, number, name, lower, upper),
                            index_span,
                        )
                    });
                }
                if dimension.lower != 0 {
                    let operator = if dimension.lower > 0 { Operator::Subtract } else { Operator::Add };
                    let lower = Operand::integer(dimension.lower.unsigned_abs());
                    position = self.address_arithmetic(position, operator, lower, index_span);
                }
                (element, self.compute(index_span, |to| Op::Scale { to, index: position, stride, array, name, number }))
            }
            (_, Base::Variable(variable)) if self.snippet => {
                let subscripts = place.subscripts + 1;
                if u32::from(subscripts) > MAX_TYPE_DEPTH {
                    return refuse(say::type_too_deep(self.lang, MAX_TYPE_DEPTH), span);
                }
                let (position, width) = (self.index(index)?, Operand::Width(variable, subscripts));
                (
                    Place { subscripts, ..place },
                    self.address_arithmetic(position, Operator::Multiply, width, index_span),
                )
            }
            (Type::Basic(_), _) if place.subscripts > 0 => {
                return refuse(
                    say::too_many_subscripts(self.lang, &self.out.names[place.name], place.subscripts),
                    span,
                );
            }
            (Type::Record(_), _) => return refuse(say::not_an_array(self.lang, self.out.describe(place.ty)), span),
            _ => {
                let pointer = self.load(place, self.tree[array].span)?;
                return self.pointer_subscript(pointer, array, index, span);
            }
        };
        Ok(self.advanced(element, scaled, span))
    }

    /// `p[i]`, which is `*(p + i)`.
    fn pointer_subscript(&mut self, pointer: Value, base: ExprId, index: ExprId, span: Span) -> Refusable<Place> {
        if !matches!(self.out.types[pointer.ty], Type::Pointer(_)) {
            return refuse(say::not_an_array(self.lang, self.out.describe(pointer.ty)), span);
        }
        let place = self.target_of(pointer, base, span)?;
        let (position, width) = (self.index(index)?, Operand::integer(self.out.types.width(place.ty)));
        let offset = self.address_arithmetic(position, Operator::Multiply, width, self.tree[index].span);
        Ok(Place { offset: Some(offset), ..place })
    }

    /// A subscript, as an `int` or a `long`.
    fn index(&mut self, id: ExprId) -> Refusable<Operand> {
        let value = self.value(id)?;
        self.whole_number(value, self.tree[id].span)
    }

    pub fn whole_number(&mut self, value: Value, span: Span) -> Refusable<Operand> {
        match value.ty.basic() {
            Some(Basic::Int | Basic::Long) => Ok(value.address),
            Some(Basic::Bool) if self.snippet => Ok(value.address),
            Some(basic) if basic.is_integer() => Ok(self.widen(value, Basic::Int, span)),
            _ => refuse(say::index_not_whole(self.lang, self.out.describe(value.ty)), span),
        }
    }

    fn field(&mut self, record: ExprId, name: Name, span: Span) -> Refusable<Place> {
        let place = self.place(record)?;
        let Some(field) = self.out.types.field(place.ty, name) else {
            let message = say::no_such_field(self.lang, self.out.describe(place.ty), &self.out.names[name]);
            return match self.out.types[place.ty] {
                Type::Pointer(_) => refuse_with_help(message, span, say::use_arrow(self.lang)),
                _ => refuse(message, span),
            };
        };
        let place = Place { ty: field.ty, name, subscripts: 0, ..place };
        Ok(self.advanced(place, Operand::integer(field.offset), span))
    }

    /// `place`, moved on by `bytes`. The constant offsets of fields are added up now.
    fn advanced(&mut self, place: Place, bytes: Operand, span: Span) -> Place {
        let offset = match (place.offset, place.offset.and_then(Operand::bits), bytes.bits()) {
            (None, ..) | (_, Some(0), _) => bytes,
            (Some(offset), _, Some(0)) => offset,
            (_, Some(before), Some(more)) => Operand::integer((before + more) as i64),
            (Some(offset), ..) => self.address_arithmetic(offset, Operator::Add, bytes, span),
        };
        Place { offset: Some(offset), ..place }
    }

    /// What `pointer`, the value of `id`, points to.
    fn target_of(&mut self, pointer: Value, id: ExprId, span: Span) -> Refusable<Place> {
        let ty = match self.out.types[pointer.ty] {
            Type::Pointer(target) => self.sized(target, span)?,
            Type::Basic(Basic::Int) if self.snippet => TypeId::INT,
            _ => return refuse(say::not_a_pointer(self.lang, self.out.describe(pointer.ty)), span),
        };
        let name = match self.tree[id].kind {
            ExprKind::Name(name) | ExprKind::Field(_, name) | ExprKind::Call(name, _) => name,
            _ => self.out.names.add("*"),
        };
        Ok(Place { base: Base::Pointer(pointer.address), offset: None, ty, name, subscripts: 0, column_stride: 0 })
    }

    pub fn is_place(&self, id: ExprId) -> bool {
        matches!(
            self.tree[id].kind,
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Field(..) | ExprKind::Follow(_)
        )
    }

    /// Addresses and offsets never wrap, so the machine can tell when they are wrong.
    pub fn address_arithmetic(&mut self, left: Operand, operator: Operator, right: Operand, span: Span) -> Operand {
        self.compute(span, |to| Op::Binary { to, ty: Basic::Long, left, operator, right })
    }

    /// The value in a place. That of an array is a pointer to its first element, as in C.
    #[inline]
    pub fn load(&mut self, place: Place, span: Span) -> Refusable<Value> {
        if !self.out.types.is_scalar(place.ty) {
            return self.first_element(place, span);
        }
        let ty = place.ty.held_as();
        let address = match (place.base, place.offset) {
            (Base::Variable(variable), None) => Operand::Variable(variable),
            (Base::Variable(base), Some(offset)) => self.compute(span, |to| Op::Load { to, ty, base, offset }),
            (Base::Pointer(_), _) => {
                let pointer = self.address_of(place, span)?;
                self.compute(span, |to| Op::Fetch { to, ty, pointer })
            }
        };
        Ok(Value { address, ty: place.ty })
    }

    fn first_element(&mut self, place: Place, span: Span) -> Refusable<Value> {
        let Type::Array(_, element) = self.out.types[place.ty] else {
            return refuse(say::record_as_value(self.lang), span);
        };
        if self.out.options.order == Order::Column && matches!(self.out.types[element], Type::Array(..)) {
            return refuse(say::scattered_row(self.lang), span);
        }
        Ok(Value { address: self.address_of(place, span)?, ty: self.out.types.pointer(element) })
    }

    /// Puts a scalar in its place.
    #[inline]
    pub fn store(&mut self, place: Place, value: Operand, span: Span) -> Refusable<()> {
        let ty = place.ty.held_as();
        let op = match (place.base, place.offset) {
            (Base::Variable(variable), None) => Op::Copy { to: Operand::Variable(variable), value },
            (Base::Variable(base), Some(offset)) => Op::Store { ty, base, offset, value },
            (Base::Pointer(_), _) => Op::Put { ty, pointer: self.address_of(place, span)?, value },
        };
        self.emit(op, span);
        Ok(())
    }

    pub fn address_of(&mut self, place: Place, span: Span) -> Refusable<Operand> {
        let is_row = place.subscripts > 0 && matches!(self.out.types[place.ty], Type::Array(..));
        if is_row && self.out.options.order == Order::Column {
            return refuse(say::scattered_row(self.lang), span);
        }
        let base = match place.base {
            Base::Variable(variable) => self.compute(span, |to| Op::AddressOf { to, variable }),
            Base::Pointer(pointer) => pointer,
        };
        Ok(match place.offset.filter(|offset| offset.bits() != Some(0)) {
            Some(offset) => self.address_arithmetic(base, Operator::Add, offset, span),
            None => base,
        })
    }

    /// The place of `id`, which must be an array or record of exactly the type `wanted`.
    pub fn aggregate(&mut self, id: ExprId, wanted: TypeId) -> Refusable<Place> {
        let found = match self.is_place(id) {
            true => match self.place(id)? {
                place if place.ty == wanted => return Ok(place),
                place => place.ty,
            },
            false => self.value(id)?.ty,
        };
        let [found, wanted] = [found, wanted].map(|ty| self.out.describe(ty));
        let (message, span) = (say::cannot_assign(self.lang, &found, &wanted), self.tree[id].span);
        if found == wanted {
            refuse_with_help(message, span, say::name_the_record(self.lang))
        } else {
            refuse(message, span)
        }
    }
}

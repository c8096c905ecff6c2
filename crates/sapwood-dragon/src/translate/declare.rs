//! Declarations: types, widths and offsets (section 6.3), and initialisers.

use sapwood_source::Span;

use super::place::Place;
use super::scope::Symbol;
use super::{EventKind, Translator, refuse, refuse_with_help};
use crate::code::{Op, Operand, Variable, VariableId};
use crate::messages::translate as say;
use crate::syntax::{Bounds, Declarator, ExprId, ExprKind, Name, TypeExprId, TypeExprKind};
use crate::types::{Dimension, Field, MAX_TYPE_DEPTH, MAX_WIDTH, Offsets, Type, TypeId};
use crate::{Order, Refusable};

impl Translator<'_> {
    /// D → T id ;
    pub fn declaration(&mut self, declarator: &Declarator) -> Refusable<()> {
        let ty = match (&self.tree[declarator.ty].kind, declarator.value.map(|value| &self.tree[value].kind)) {
            // `int a[] = {1, 2, 3}`
            (&TypeExprKind::Array(Bounds::Open, element), Some(ExprKind::List(members))) => {
                let element = self.sized_type(element)?;
                self.array_type(0, self.tree[*members].len() as i64 - 1, element, declarator.span)?
            }
            _ => self.sized_type(declarator.ty)?,
        };
        let variable = self.declare(declarator, ty, false)?;
        let Some(value) = declarator.value else { return Ok(()) };
        let (start, span) = (self.here(), declarator.span.cover(self.tree[value].span));
        // Memory starts as zeros, but a loop comes back to what it left.
        if self.nearest_loop().is_some() && !self.fills(value, ty) {
            self.emit(Op::Clear(variable), span);
        }
        self.initialise(self.whole(variable), value, span)?;
        let next = Default::default();
        self.tell(span, start, || EventKind::Statement { rule: "D → T id = E ;", next });
        Ok(())
    }

    /// Enters a variable in the symbol table of the current block.
    pub fn declare(&mut self, declarator: &Declarator, ty: TypeId, by_reference: bool) -> Refusable<VariableId> {
        let &Declarator { name, span, hidden, .. } = declarator;
        let variable = self.allocate(name, span, ty, by_reference)?;
        let outermost = !hidden && self.scopes.depth() == usize::from(self.function.is_some());
        self.out.variables[variable.0 as usize].outermost = outermost;
        if self.scopes.declare(name, Symbol::Variable(variable)) || hidden {
            return Ok(variable);
        }
        refuse(say::declared_twice(self.lang, &self.out.names[name]), span)
    }

    /// The variable that a name stands for. In a snippet, a new name is an int.
    #[inline]
    pub fn variable(&mut self, name: Name, span: Span) -> Refusable<VariableId> {
        match self.scopes.symbol(name) {
            Some(Symbol::Variable(variable)) => Ok(variable),
            Some(Symbol::Function(_)) => refuse(say::not_a_variable(self.lang, &self.out.names[name]), span),
            None if self.snippet => {
                let variable = self.allocate(name, span, TypeId::INT, false)?;
                self.scopes.declare_outermost(name, Symbol::Variable(variable));
                Ok(variable)
            }
            None => self.undeclared(name, span),
        }
    }

    pub fn undeclared<T>(&self, name: Name, span: Span) -> Refusable<T> {
        refuse_with_help(say::undeclared(self.lang, &self.out.names[name]), span, say::declare_all(self.lang))
    }

    fn allocate(&mut self, name: Name, span: Span, ty: TypeId, by_reference: bool) -> Refusable<VariableId> {
        let held = if by_reference { self.out.types.pointer(ty) } else { ty };
        let Some(offset) = self.offsets.take(&self.out.types, held) else { return self.too_wide(span) };
        let mut alias = name;
        while let count @ 2.. = self.scopes.count(name, self.function) {
            let spelling = format!("{}_{count}", &self.out.names[name]);
            if self.tree.names.find(&spelling).is_none() {
                alias = self.out.names.add(&spelling);
                break;
            }
        }
        let (width, function) = (self.out.types.width(held), self.function);
        let id = VariableId(self.out.variables.len() as u32);
        let variable = Variable { name, alias, span, ty, offset, width, function, by_reference, outermost: true };
        self.out.variables.push(variable);
        self.tell(span, self.here(), || EventKind::Declared(id));
        Ok(id)
    }

    /// A type that values can have: not `void`, nor a record inside itself.
    pub fn sized_type(&mut self, id: TypeExprId) -> Refusable<TypeId> {
        let ty = self.resolve(id)?;
        self.sized(ty, self.tree[id].span)
    }

    pub fn sized(&self, ty: TypeId, span: Span) -> Refusable<TypeId> {
        match self.out.types.width(ty) {
            0 if ty == TypeId::VOID => refuse(say::void_value(self.lang), span),
            0 => refuse(say::record_in_itself(self.lang, self.out.describe(ty)), span),
            _ => Ok(ty),
        }
    }

    /// T → B C, with the widths of Fig. 6.15.
    pub fn resolve(&mut self, id: TypeExprId) -> Refusable<TypeId> {
        let span = self.tree[id].span;
        let ty = self.nested(span, |this| match this.tree[id].kind {
            TypeExprKind::Basic(basic) => Ok(TypeId::of(basic)),
            TypeExprKind::Void => Ok(TypeId::VOID),
            TypeExprKind::Pointer(target) => this.resolve(target).map(|target| this.out.types.pointer(target)),
            TypeExprKind::Array(bounds, element) => {
                let (lower, upper) = match bounds {
                    Bounds::Length(length) => (0, this.required_constant(length)?.saturating_sub(1)),
                    Bounds::Range(lower, upper) => (this.required_constant(lower)?, this.required_constant(upper)?),
                    Bounds::Open => return refuse(say::no_length(this.lang), span),
                };
                let element = this.sized_type(element)?;
                this.array_type(lower, upper, element, span)
            }
            TypeExprKind::Named(name) => match this.scopes.record(name) {
                Some(ty) => Ok(ty),
                None => refuse(say::undeclared(this.lang, format_args!("record {}", &this.out.names[name])), span),
            },
            TypeExprKind::Record(name, ref fields) => match this.records.get(&id) {
                Some(&ty) => Ok(ty),
                None => this.record_type(name, fields, span).inspect(|&ty| _ = this.records.insert(id, ty)),
            },
        })?;
        if self.out.types.depth(ty) > MAX_TYPE_DEPTH {
            return refuse(say::type_too_deep(self.lang, MAX_TYPE_DEPTH), span);
        }
        Ok(ty)
    }

    fn array_type(&mut self, lower: i64, upper: i64, element: TypeId, span: Span) -> Refusable<TypeId> {
        if upper < lower {
            return refuse(say::empty_array(self.lang), span);
        }
        let Ok(length) = u32::try_from(upper.abs_diff(lower).saturating_add(1)) else { return self.too_wide(span) };
        let (Ok(lower), Ok(_)) = (i32::try_from(lower), i32::try_from(upper)) else {
            return refuse(say::bound_not_int(self.lang), span);
        };
        self.out.types.array(Dimension { lower, length }, element).map_or_else(|| self.too_wide(span), Ok)
    }

    /// T → record { D }, in which offsets start again from 0 (Fig. 6.18).
    fn record_type(&mut self, name: Option<Name>, fields: &[Declarator], span: Span) -> Refusable<TypeId> {
        let record = self.out.types.open_record(name);
        if let Some(name) = name.filter(|&name| !self.scopes.declare_record(name, record)) {
            return refuse(say::declared_twice(self.lang, format_args!("record {}", &self.out.names[name])), span);
        }
        if fields.is_empty() {
            return refuse(say::empty_record(self.lang), span);
        }
        let mut offsets = Offsets::START;
        for &Declarator { name, span, ty, .. } in fields {
            let ty = self.sized_type(ty)?;
            if self.out.types.field(record, name).is_some() {
                return refuse(say::field_twice(self.lang, &self.out.names[name]), span);
            }
            let Some(offset) = offsets.take(&self.out.types, ty) else { return self.too_wide(span) };
            let field = Field { name, span, ty, offset };
            self.out.types.add_field(record, field);
            self.tell(span, self.here(), || EventKind::Field(field));
        }
        self.out.types.close_record(record, offsets);
        Ok(record)
    }

    fn too_wide<T>(&self, span: Span) -> Refusable<T> {
        refuse(say::too_wide(self.lang, MAX_WIDTH), span)
    }

    /// Whether the initialiser `value` gives every part of a `ty` its value.
    fn fills(&self, value: ExprId, ty: TypeId) -> bool {
        let ExprKind::List(members) = self.tree[value].kind else { return true };
        let members = &self.tree[members];
        match self.out.types[ty] {
            Type::Array(dimension, element) => {
                members.len() == dimension.length as usize && members.iter().all(|&member| self.fills(member, element))
            }
            _ => {
                let fields = self.out.types.fields(ty);
                members.len() == fields.len() && members.iter().zip(fields).all(|(&m, field)| self.fills(m, field.ty))
            }
        }
    }

    /// Stores each member of `{ ... }` at an offset that is known now.
    fn initialise(&mut self, place: Place, value: ExprId, span: Span) -> Refusable<()> {
        let list_span = self.tree[value].span;
        let is_array = matches!(self.out.types[place.ty], Type::Array(..));
        let members = match self.tree[value].kind {
            ExprKind::List(members) => &self.tree[members],
            _ if is_array => return refuse(say::needs_braces(self.lang, self.out.describe(place.ty)), list_span),
            _ => return self.assign_to(place, value, span).map(drop),
        };
        let room = match self.out.types[place.ty] {
            Type::Array(dimension, _) => dimension.length as usize,
            Type::Record(_) => self.out.types.fields(place.ty).len(),
            _ => return refuse(say::stray_braces(self.lang), list_span),
        };
        if members.len() > room {
            let message = say::too_many_values(self.lang, members.len(), self.out.describe(place.ty), room);
            return refuse(message, list_span);
        }
        let before = place.offset.and_then(Operand::bits).unwrap_or(0) as u32;
        for (index, &member) in members.iter().enumerate() {
            let (part, offset) = match self.out.types[place.ty] {
                Type::Array(..) => {
                    let (part, stride) = self.element_of(place);
                    (part, index as u32 * stride)
                }
                _ => {
                    let field = self.out.types.fields(place.ty)[index];
                    (Place { ty: field.ty, subscripts: 0, ..place }, field.offset)
                }
            };
            let part = Place { offset: Some(Operand::integer(before + offset)), ..part };
            self.initialise(part, member, self.tree[member].span)?;
        }
        Ok(())
    }

    /// What one more subscript makes of an array's place, but for the offset, and the bytes between two such elements.
    #[inline]
    pub fn element_of(&self, place: Place) -> (Place, u32) {
        let types = &self.out.types;
        let Type::Array(dimension, element) = types[place.ty] else { unreachable!("only an array has elements") };
        let stride = match self.out.options.order {
            Order::Row => types.width(element),
            Order::Column if place.subscripts == 0 => types.width(types.cell(element)),
            Order::Column => place.column_stride,
        };
        let column_stride = stride * dimension.length;
        (Place { ty: element, subscripts: place.subscripts + 1, column_stride, ..place }, stride)
    }
}

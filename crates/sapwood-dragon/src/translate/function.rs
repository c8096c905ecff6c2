//! Functions, calls and returns (section 6.9).

use sapwood_source::Span;

use super::place::{Base, Place};
use super::scope::Symbol;
use super::{EventKind, Translator, Value, refuse};
use crate::Refusable;
use crate::code::{self, Answer, FunctionId, Op, Operand};
use crate::messages::translate as say;
use crate::syntax::{Bounds, ExprId, Function, Name, StmtKind, TypeExprKind};
use crate::types::{Offsets, Type, TypeId};

/// What is known of a function beyond its entry in the program.
#[derive(Clone, Copy, Default)]
pub(super) struct Signature<'a> {
    /// Its definition, or failing that its heading. A function that a snippet only calls has neither.
    source: Option<&'a Function>,
    /// Whether its types have been worked out, which waits for the records that they name.
    resolved: bool,
    called: bool,
}

impl<'a> Translator<'a> {
    /// Enters the name of every function, so that a call may come before the definition.
    pub fn announce_functions(&mut self) -> Refusable<()> {
        for &id in &self.tree.body {
            let StmtKind::Function(function) = &self.tree[id].kind else { continue };
            let name = function.heading.name;
            let id = self.function_named(name).unwrap_or_else(|| self.add_function(name));
            let source = &mut self.signatures[id.0 as usize].source;
            match source.is_some_and(|earlier| earlier.body.is_some()) {
                false => *source = Some(function),
                true if function.body.is_none() => {}
                true => return refuse(say::declared_twice(self.lang, &self.out.names[name]), function.heading.span),
            }
        }
        Ok(())
    }

    /// A definition or heading, where it stands. The body waits until the outermost block is done.
    pub fn function_statement(&mut self, function: &Function) -> Refusable<()> {
        let (name, span) = (function.heading.name, function.heading.span);
        let (Some(id), 0) = (self.function_named(name), self.scopes.depth()) else {
            return refuse(say::nested_function(self.lang), span);
        };
        let (returns, parameters) = self.function_type(function)?;
        if self.signatures[id.0 as usize].resolved {
            let known = &self.out[id];
            let agrees = (known.returns, &known.parameters) == (returns, &parameters);
            return if agrees { Ok(()) } else { refuse(say::headings_differ(self.lang, &self.out.names[name]), span) };
        }
        self.set_type(id, (returns, parameters));
        Ok(())
    }

    /// A function called `main` starts by itself, unless the program calls it or has an answer of its own.
    pub fn call_main(&mut self) -> Refusable<()> {
        let Some(id) = self.out.names.find("main").and_then(|name| self.function_named(name)) else { return Ok(()) };
        let Signature { source: Some(main), called: false, .. } = self.signatures[id.0 as usize] else { return Ok(()) };
        if self.out.answer.is_none() && main.body.is_some() {
            let result = self.call(main.heading.name, &[], true, main.heading.span)?;
            self.out.answer = result.map(|value| Answer::Value(value.address, value.ty));
            self.out.main = Some(id);
        }
        Ok(())
    }

    pub fn function_bodies(&mut self) -> Refusable<()> {
        let mut halted = false;
        for id in 0..self.signatures.len() {
            let Some(function @ Function { body: Some(body), heading, .. }) = self.signatures[id].source else {
                continue;
            };
            if !std::mem::replace(&mut halted, true) {
                self.emit(Op::Halt, heading.span);
            }
            let (start, first_variable) = (self.here(), self.out.variables.len());
            (self.function, self.offsets) = (Some(FunctionId(id as u32)), Offsets::START);
            self.tell(heading.span, start, || EventKind::Entered(FunctionId(id as u32)));
            self.scoped(|this| {
                for (parameter, ty) in function.parameters.iter().zip(this.out.functions[id].parameters.clone()) {
                    this.declare(parameter, ty, matches!(this.out.types[ty], Type::Array(..)))?;
                }
                this.closed_sequence(body)
            })?;
            if self.here() == start || self.is_reachable() {
                self.emit(Op::Return(None), heading.span);
            }
            let (code, variables) = (start..self.here(), first_variable..self.out.variables.len());
            let entry = &mut self.out.functions[id];
            (entry.code, entry.variables, entry.width) = (code, variables, self.offsets.end());
        }
        Ok(())
    }

    pub fn returns_a_value(&self, name: Name) -> bool {
        let source = self.function_named(name).and_then(|id| self.signatures[id.0 as usize].source);
        source.is_some_and(|function| !matches!(self.tree[function.heading.ty].kind, TypeExprKind::Void))
    }

    /// E → id ( A ). All arguments are worked out before the first `param`.
    pub fn call(&mut self, name: Name, arguments: &[ExprId], wanted: bool, span: Span) -> Refusable<Option<Value>> {
        let function = match self.scopes.symbol(name) {
            Some(Symbol::Function(function)) => function,
            Some(Symbol::Variable(_)) => return refuse(say::not_a_function(self.lang, &self.out.names[name]), span),
            None if self.snippet => self.add_function(name),
            None => return self.undeclared(name, span),
        };
        let Signature { source, resolved, .. } = self.signatures[function.0 as usize];
        self.signatures[function.0 as usize].called = true;
        if let (Some(source), false) = (source, resolved) {
            self.function_type(source).map(|ty| self.set_type(function, ty))?;
        }
        let count = self.out[function].parameters.len();
        if source.is_some() && count != arguments.len() {
            return refuse(say::argument_count(self.lang, &self.out.names[name], count, arguments.len()), span);
        }
        let mut values = Vec::with_capacity(arguments.len());
        for (index, &argument) in arguments.iter().enumerate() {
            values.push(match self.out[function].parameters.get(index) {
                Some(&ty) => self.argument(argument, ty)?,
                None => self.value(argument)?.address,
            });
        }
        for (value, &argument) in values.into_iter().zip(arguments) {
            self.emit(Op::Param(value), self.tree[argument].span);
        }
        let ty = self.out[function].returns;
        let to = (wanted && ty != TypeId::VOID).then(|| self.new_temp());
        self.emit(Op::Call { to, function, count: arguments.len() as u32 }, span);
        Ok(to.map(|to| Value { address: Operand::Temp(to), ty }))
    }

    /// An array is shared with the function, and a record is copied by it. Both are passed by their address.
    fn argument(&mut self, id: ExprId, ty: TypeId) -> Refusable<Operand> {
        if self.out.types.is_scalar(ty) {
            return self.value_as(id, ty);
        }
        match self.aggregate(id, ty)? {
            Place { base: Base::Variable(whole), offset: None, .. } => Ok(Operand::Variable(whole)),
            part => self.address_of(part, self.tree[id].span),
        }
    }

    pub fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Refusable<()> {
        let Some(function) = self.function else { return refuse(say::stray_return(self.lang), span) };
        let (name, returns) = (&self.out.names[self.out[function].name], self.out[function].returns);
        let value = match (value, returns) {
            (None, TypeId::VOID) => None,
            (Some(_), TypeId::VOID) => return refuse(say::returns_nothing(self.lang, name), span),
            (None, _) => return refuse(say::must_return(self.lang, name, self.out.describe(returns)), span),
            (Some(value), _) => Some(self.value_as(value, returns)?),
        };
        self.emit(Op::Return(value), span);
        Ok(())
    }

    fn function_named(&self, name: Name) -> Option<FunctionId> {
        if let Some(Symbol::Function(id)) = self.scopes.symbol(name) { Some(id) } else { None }
    }

    fn add_function(&mut self, name: Name) -> FunctionId {
        let id = FunctionId(self.out.functions.len() as u32);
        let (returns, parameters) = (TypeId::INT, Vec::new());
        self.out.functions.push(code::Function { name, returns, code: 0..0, variables: 0..0, parameters, width: 0 });
        self.signatures.push(Signature::default());
        self.scopes.declare_outermost(name, Symbol::Function(id));
        id
    }

    /// The types of the result and of the parameters.
    fn function_type(&mut self, function: &Function) -> Refusable<(TypeId, Vec<TypeId>)> {
        let returns = self.resolve(function.heading.ty)?;
        if returns != TypeId::VOID && !self.out.types.is_scalar(returns) {
            return refuse(say::returns_aggregate(self.lang), function.heading.span);
        }
        let parameters = function.parameters.iter().map(|parameter| match self.tree[parameter.ty].kind {
            // `int a[]` is `int *a`.
            TypeExprKind::Array(Bounds::Open, element) => self.sized_type(element).map(|ty| self.out.types.pointer(ty)),
            _ => self.sized_type(parameter.ty),
        });
        Ok((returns, parameters.collect::<Refusable<_>>()?))
    }

    fn set_type(&mut self, id: FunctionId, ty: (TypeId, Vec<TypeId>)) {
        let function = &mut self.out.functions[id.0 as usize];
        (function.returns, function.parameters) = ty;
        self.signatures[id.0 as usize].resolved = true;
    }
}

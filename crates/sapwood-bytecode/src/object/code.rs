//! Finished code objects.

use super::{Const, Name, Object, Pool};

/// A compiled source: its code object, with all that this refers to.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Every name, constant and nested code object.
    pub pool: Pool,
    /// The outermost code object, as [`Backend::finish`](crate::Backend::finish) returned it.
    pub root: Const,
}

impl Module {
    /// The outermost code object.
    pub fn code(&self) -> &Code {
        match self.pool.get(self.root) {
            Object::Code(code) => code,
            _ => unreachable!("the root of a module is a code object"),
        }
    }

    /// Every code object, each before those that it holds: the order in which `dis` shows them.
    pub fn codes(&self) -> impl Iterator<Item = (Const, &Code)> {
        let mut pending = vec![self.root];
        std::iter::from_fn(move || {
            loop {
                let id = pending.pop()?;
                if let Object::Code(code) = self.pool.get(id) {
                    pending.extend(self.pool.members(code.consts).iter().rev());
                    return Some((id, code));
                }
            }
        })
    }
}

/// The fields of a code object. All but the file name: that is given when the code is marshalled or shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// `co_name`
    pub name: Name,
    /// `co_qualname`
    pub qualname: Name,
    /// `co_firstlineno`
    pub first_line: i32,
    /// `co_flags`
    pub flags: u32,
    /// `co_argcount`, which includes the positional-only parameters.
    pub positional: u32,
    /// `co_posonlyargcount`
    pub positional_only: u32,
    /// `co_kwonlyargcount`
    pub keyword_only: u32,
    /// `co_stacksize`
    pub stack_size: u32,
    /// `co_code`, as bytes.
    pub bytecode: Const,
    /// `co_consts`, as a tuple.
    pub consts: Const,
    /// `co_names`, as a tuple.
    pub names: Const,
    /// The names of the local, cell and free variables, as a tuple.
    pub variables: Const,
    /// What kind each of those is, as bytes.
    pub variable_kinds: Const,
    /// `co_linetable`, as bytes.
    pub line_table: Const,
    /// `co_exceptiontable`, as bytes.
    pub exception_table: Const,
}

impl Code {
    /// What CPython compares. Code objects that agree in this are one constant, whatever their qualified names.
    pub(super) fn identity(&self) -> impl Eq + std::hash::Hash + use<> {
        let parameters = [self.positional, self.positional_only, self.keyword_only];
        let parts = [self.bytecode, self.consts, self.names, self.variables, self.line_table, self.exception_table];
        (self.name, self.first_line, self.flags, parameters, parts)
    }
}

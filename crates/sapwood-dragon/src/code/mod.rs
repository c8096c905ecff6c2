//! Three-address code, and the forms in which it can be shown.

mod blocks;
mod dag;
mod form;
mod instruction;
mod layout;
mod listing;
mod lists;
mod tables;

use std::ops::{Index, Range};

pub use blocks::{Block, Exit, FlowGraph};
pub use dag::{Dag, DagNode};
pub use form::{Form, MAX_DRAWN};
pub use instruction::{Bits, Instruction, Label, Op, Operand, Temp};
pub use layout::{Layout, MAX_LAYOUT_ENTRIES, Slot};
pub use listing::Line;
pub(crate) use lists::Hole;
pub use lists::{JumpList, NodeLists};
use rustc_hash::FxHashSet;
use sapwood_source::{Diagnostic, Span};
pub use tables::Row;

use crate::syntax::{Name, Names, Overflow};
use crate::translate::Options;
use crate::types::{TypeId, Types};

/// A translated program.
#[derive(Clone, Debug)]
pub struct Program {
    /// How it was translated.
    pub options: Options,
    /// The code of the outermost block, then that of each function.
    pub code: Vec<Instruction>,
    /// Every variable, in the order of translation.
    pub variables: Vec<Variable>,
    /// Every function.
    pub functions: Vec<Function>,
    /// The types of the variables.
    pub types: Types,
    /// The spellings of names.
    pub names: Names,
    /// The bytes that the variables outside functions take.
    pub width: u32,
    /// What the program gives, if it ends in a bare expression.
    pub answer: Option<Answer>,
    /// The lists of each condition and statement, children first, if jumps were backpatched.
    pub lists: Vec<NodeLists>,
    /// What was accepted but looks like a mistake.
    pub warnings: Vec<Diagnostic>,
    pub(crate) overflow: Overflow,
    pub(crate) may_be_whole: FxHashSet<Span>,
    /// The function that starts by itself.
    pub(crate) main: Option<FunctionId>,
    /// The instruction that each label stands before.
    pub(crate) labels: Vec<u32>,
    pub(crate) holes: Vec<Hole>,
    /// The highest number of a temporary.
    pub(crate) last_temp: u32,
}

/// How a program that ends in a bare expression gives its value.
#[derive(Clone, Copy, Debug)]
pub enum Answer {
    /// It is left in an address, with this type.
    Value(Operand, TypeId),
    /// Control leaves by [`Label::TRUE`] or [`Label::FALSE`].
    Jump,
}

/// Names a [`Variable`] in its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub u32);

/// Names a [`Function`] in its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// An entry of the symbol table.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Its name in the source.
    pub name: Name,
    /// Its name in the code: `x_2` for the second variable called `x`.
    pub alias: Name,
    /// Where it is declared, or first used in a snippet.
    pub span: Span,
    /// Its type.
    pub ty: TypeId,
    /// Its relative address.
    pub offset: u32,
    /// The bytes that it takes there.
    pub width: u32,
    /// The function in whose frame it lives.
    pub function: Option<FunctionId>,
    /// Whether it holds the address of an array, as a parameter does, and not the cells.
    pub by_reference: bool,
    /// Whether it is among the results: declared by the user, in the outermost block of the program or its function.
    pub outermost: bool,
}

/// A function.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name.
    pub name: Name,
    /// The type that it returns.
    pub returns: TypeId,
    /// Its instructions. There are none if it has no body.
    pub code: Range<usize>,
    /// Its variables, parameters first.
    pub variables: Range<usize>,
    /// The types of its parameters.
    pub parameters: Vec<TypeId>,
    /// The bytes that its variables take.
    pub width: u32,
}

impl Program {
    /// The index of the instruction that `label` stands before, which is one past the last for a label at the end.
    /// The two exits of a bare condition have none.
    #[inline]
    pub fn position(&self, label: Label) -> Option<usize> {
        self.labels.get(label.0 as usize).map(|&position| position as usize)
    }

    /// The variables of the outermost block of the program, or of a function.
    pub fn outermost(&self, function: Option<FunctionId>) -> impl Iterator<Item = VariableId> {
        let all = (0..self.variables.len() as u32).map(VariableId);
        all.filter(move |&id| self[id].outermost && self[id].function == function)
    }

    /// What the code calls a variable.
    #[inline]
    pub fn alias(&self, variable: VariableId) -> &str {
        &self.names[self[variable].alias]
    }

    /// A type as a program writes it.
    pub fn describe(&self, ty: TypeId) -> String {
        self.types.describe(ty, &self.names)
    }

    /// The functions that have a body, in the order of their code.
    pub(crate) fn bodies(&self) -> Vec<&Function> {
        let mut bodies: Vec<_> = self.functions.iter().filter(|function| !function.code.is_empty()).collect();
        bodies.sort_by_key(|function| function.code.start);
        bodies
    }
}

impl Index<VariableId> for Program {
    type Output = Variable;

    #[inline]
    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl Index<FunctionId> for Program {
    type Output = Function;

    #[inline]
    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}

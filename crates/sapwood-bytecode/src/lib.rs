//! Python trees to CPython's exact code objects.

mod assemble;
mod backend;
mod codegen;
mod compiler;
pub mod dis;
mod error;
mod flow;
pub mod ir;
mod marshal;
pub mod object;
mod prepare;
pub mod pyc;
mod scope;
mod validate;

pub use backend::{Backend, Fold, Observer, State};
pub use codegen::MAX_EXTRA_INSTRUCTIONS;
pub use compiler::{Compiler, Options};
pub use flow::{PASSES, Pass};
pub use marshal::{Marshaller, TooDeep};
pub use object::Module;
pub use prepare::{FUTURE_ANNOTATIONS, FUTURE_FLAGS, optimize_tree};
pub use scope::MAX_SCOPE_DEPTH;
pub use validate::validate;

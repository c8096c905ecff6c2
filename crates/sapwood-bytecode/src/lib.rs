//! Python trees to CPython's exact code objects.

mod assemble;
mod backend;
pub mod dis;
mod flow;
pub mod ir;
mod marshal;
pub mod object;
pub mod pyc;

pub use backend::{Backend, Fold, Observer, State};
pub use flow::{PASSES, Pass};
pub use marshal::{Marshaller, TooDeep};
pub use object::Module;

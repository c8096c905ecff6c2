//! Python trees to CPython's exact code objects.

mod backend;
pub mod ir;
pub mod object;

pub use backend::{Backend, Observer};
pub use object::Module;

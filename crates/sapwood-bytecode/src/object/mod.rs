//! What the compiler makes: names, constants and code objects, each held once in a [`Pool`].

mod code;
mod index;
mod pool;

pub use code::{Code, Module};
pub(crate) use index::Index;
pub use pool::{Const, Name, Object, Pool};

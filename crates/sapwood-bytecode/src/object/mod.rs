//! What the compiler makes: names, constants and code objects, each held once in a [`Pool`].

mod code;
mod pool;

pub use code::{Code, Module};
pub use pool::{Const, Name, Object, Pool};

//! The functions of `sapwood.ast`.
//!
//! One that returns an `Option` gives `None` for a call that only the host can answer exactly, such as the wording of
//! its own syntax errors. `python/sapwood/ast.py` then calls the standard function.

pub mod compare;
pub mod dump;
mod host_strings;
pub mod literal;
pub mod locations;
pub mod parse;
mod plain_data;
pub mod unparse;
pub mod visitor;
pub mod walk;

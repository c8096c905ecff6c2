//! Steps and pictures for Python and the Dragon language.

mod messages;
pub mod pictures;
pub mod steps;

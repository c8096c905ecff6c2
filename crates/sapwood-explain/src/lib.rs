//! Steps and pictures for Python and the Dragon language.

pub mod explorer;
mod messages;
pub mod pictures;
pub mod python;
pub mod steps;

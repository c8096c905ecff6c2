//! Steps and pictures for Python and the Dragon language.

pub mod bridge;
pub mod dragon;
pub mod explorer;
mod messages;
pub mod pictures;
pub mod python;
pub mod steps;

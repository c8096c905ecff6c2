//! The message catalogue, one page for each subject. See [`sapwood_source::messages`].

pub mod bridge;
pub mod dragon;
pub mod evaluation;
pub mod explorer;
pub mod flow;
pub mod pictures;
pub mod python;
pub mod steps;

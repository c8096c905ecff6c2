//! The message catalogue, one page for each subject. See [`sapwood_source::messages`].

pub mod address;
pub(crate) mod forms;
pub(crate) mod machine;
pub(crate) mod syntax;
pub(crate) mod translate;

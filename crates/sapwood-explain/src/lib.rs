//! Steps and pictures for Python and the Dragon language.

pub mod bridge;
pub mod dragon;
pub mod explorer;
mod flow_json;
mod messages;
pub mod pictures;
pub mod python;
pub mod steps;

pub use flow_json::FlowJson;

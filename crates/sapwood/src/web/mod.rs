//! The explorer's page: served from the binary, or written as one file.

mod assets;
mod server;

pub use assets::handout;
pub use server::{MAX_REQUEST, serve};

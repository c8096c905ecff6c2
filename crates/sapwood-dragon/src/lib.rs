//! Chapter 6 of the Dragon Book: layout, types, three-address code and a machine to run it.

pub mod address;
mod basic;
pub mod messages;
mod order;

pub use basic::{Basic, Model};
pub use order::Order;

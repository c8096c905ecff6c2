//! The values of literal tokens. Errors are CPython's messages.

mod escapes;
mod numbers;

pub(crate) use escapes::{append_text, decode_content, invalid_escape_message};
pub(crate) use numbers::number_value;

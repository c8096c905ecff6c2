//! Taking a [`Source`] as a program for the Dragon Book's translator.

use std::borrow::Cow;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sapwood_dragon::Jumps;

use crate::source::Source;

/// The language of a source.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Python,
    Dragon,
}

impl Source {
    /// The language that the file's name ends in, if it is one of ours.
    pub fn language(&self) -> Option<Language> {
        match self.path()?.extension()?.to_ascii_lowercase().to_str()? {
            "py" => Some(Language::Python),
            "dragon" | "t" => Some(Language::Dragon),
            _ => None,
        }
    }

    /// The text of a Dragon program. Bytes that are not UTF-8 do no harm in a comment; elsewhere the lexer names them.
    pub fn dragon_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

/// Parses `--jumps`.
pub fn jumps_parser() -> impl TypedValueParser<Value = Jumps> {
    let styles = [
        PossibleValue::new("fall").help("Control falls through where it can"),
        PossibleValue::new("plain").help("Each comparison has a jump for both outcomes"),
        PossibleValue::new("backpatch").help("Numbered from 100, with the true, false and next lists"),
    ];
    PossibleValuesParser::new(styles).map(|name| match &*name.to_ascii_lowercase() {
        "fall" => Jumps::Fall,
        "plain" => Jumps::Plain,
        _ => Jumps::Backpatch,
    })
}

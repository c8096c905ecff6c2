//! Text to a flat buffer of tokens.
//!
//! The text is read as bytes and ends in [`Padded`]'s zeros, so scans need no test for the end and can load 16 bytes at
//! a time. [`Lexer::token`] lexes any token, and knows CPython's messages. For the parser, the loop in `lean.rs` goes
//! ahead of it and takes the commonest tokens.

mod failure;
mod fstring;
mod layout;
mod lean;
mod listing;
mod name;
mod number;
mod punctuation;
mod scan;
mod string;

use sapwood_source::Span;

pub(crate) use failure::Failure;
use failure::Lexed;
use fstring::FString;
use layout::Indent;
pub use listing::write_tokens;
pub(crate) use scan::Padded;
pub(crate) use string::Quoting;

use crate::{Mode, Options, SyntaxError, Token, TokenKind, TypeComments, Warning};

/// The tokens of `source` as Python's `tokenize` module sees them: with comments and every line end, and tolerating
/// what only the parser minds, such as an unmatched bracket.
pub fn tokenize(source: &str) -> Tokens {
    match crate::refuse_if_too_long(source) {
        Ok(()) => lex(&Padded::new(source), Purpose::Listing, Options::default()),
        Err(error) => Tokens { failure: Some(Failure::of_whole_text(error)), ..Tokens::default() },
    }
}

/// The result of lexing.
#[derive(Clone, Debug, Default)]
pub struct Tokens {
    /// Ends with an `EndMarker`, or with an `Error` where lexing failed.
    pub list: Vec<Token>,
    pub(crate) failure: Option<Failure>,
    pub(crate) warnings: Vec<Warning>,
    /// For [`Purpose::Parsing`], which leaves them out of the list.
    pub(crate) type_comments: Vec<TypeComment>,
    /// The text after each `# type: ignore`.
    pub(crate) type_ignores: Vec<Span>,
}

impl Tokens {
    /// Why lexing stopped early, if it did.
    pub fn error(&self) -> Option<&SyntaxError> {
        self.failure.as_ref().map(|failure| &failure.error)
    }
}

/// A `# type:` comment that waits for the parser to claim it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeComment {
    /// The index of the token after it.
    pub before: usize,
    pub text: Span,
}

/// Who will read the tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The parser. A failure says only that the text is not Python.
    Parsing,
    /// The search for CPython's error message: tokens and failure are those that its parser gets.
    Diagnosing,
    /// A person: see [`tokenize`].
    Listing,
}

pub(crate) fn lex(source: &Padded, purpose: Purpose, options: Options) -> Tokens {
    let mut lexer = Lexer {
        text: source.text(),
        bytes: source.bytes(),
        purpose,
        mode: options.mode,
        type_comments: options.type_comments,
        out: Tokens { list: Vec::with_capacity(source.text().len() / 4 + 8), ..Tokens::default() },
        depth: 0,
        open_brackets: Vec::new(),
        indent: Indent::default(),
        outer_indents: Vec::new(),
        fstrings: Vec::new(),
    };
    let lexed = lexer.start_line(0).and_then(|at| match purpose {
        Purpose::Parsing => lexer.run_lean(at),
        Purpose::Diagnosing | Purpose::Listing => lexer.run(at),
    });
    // The loops only come back at the end of the text or at a failure, and both are a `Stop`.
    debug_assert!(lexed.is_err());
    lexer.out
}

struct Lexer<'a> {
    text: &'a str,
    /// The text and its padding.
    bytes: &'a [u8],
    purpose: Purpose,
    mode: Mode,
    type_comments: TypeComments,
    out: Tokens,
    /// How many brackets are open.
    depth: u32,
    /// The offsets of the open brackets that the lean loop did not take.
    open_brackets: Vec<usize>,
    indent: Indent,
    outer_indents: Vec<Indent>,
    /// The f- and t-strings that are open, outermost first.
    fstrings: Vec<FString>,
}

/// What a token's first byte says about it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letter,
    Punctuation,
    LineEnd,
    Quote,
    Digit,
    Hash,
    Blank,
    Backslash,
    Zero,
    Control,
}

static CLASSES: [Class; 256] = scan::byte_table!(|byte| match byte {
    b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => Class::Letter,
    b'0'..=b'9' => Class::Digit,
    b'\n' | b'\r' => Class::LineEnd,
    b'\'' | b'"' => Class::Quote,
    b'#' => Class::Hash,
    b' ' | b'\t' | b'\x0c' => Class::Blank,
    b'\\' => Class::Backslash,
    0 => Class::Zero,
    b'!'..=b'~' => Class::Punctuation,
    _ => Class::Control,
});

impl Lexer<'_> {
    fn run(&mut self, mut at: usize) -> Lexed {
        loop {
            at = self.token(at)?;
        }
    }

    /// Lexes what starts at `at`: a token, a comment or blank space.
    #[inline(always)]
    fn token(&mut self, at: usize) -> Lexed {
        match CLASSES[self.bytes[at] as usize] {
            Class::Letter => self.name(at),
            Class::Punctuation => self.punctuation(at),
            Class::LineEnd => self.end_line(at, at),
            Class::Quote => self.string(at, at),
            Class::Digit => self.number(at),
            Class::Hash => self.trailing_comment(at),
            Class::Blank => Ok(scan::skip_spaces(self.bytes, at + 1)),
            Class::Backslash => self.continue_line(at),
            Class::Zero => Err(self.end_text(at, at)),
            Class::Control => Err(self.invalid_character(at)),
        }
    }

    #[inline(always)]
    fn push(&mut self, kind: TokenKind, start: usize, end: usize) {
        self.push_marked(kind, false, start, end);
    }

    #[inline(always)]
    fn push_marked(&mut self, kind: TokenKind, plain: bool, start: usize, end: usize) {
        self.out.list.push(Token { kind, plain, span: span(start, end) });
    }

    #[inline(always)]
    fn is_listing(&self) -> bool {
        self.purpose == Purpose::Listing
    }
}

#[inline(always)]
fn span(start: usize, end: usize) -> Span {
    Span::new(start as u32, end as u32)
}

//! Text to tokens, one at a time.

use sapwood_source::{Diagnostic, Lang, Span};

use super::fold::Folded;
use super::{Literal, Name, Names, Operator, Relation};
use crate::messages::syntax as say;
use crate::{Basic, Refusable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Name(Name),
    Literal(Literal),
    Basic(Basic),
    Operator(Operator),
    Relation(Relation),
    /// `+=`
    Update(Operator),
    /// `++`
    Twice(Operator),
    /// One of `( ) [ ] { } ; , : ? . = ! &`.
    Mark(u8),
    Range,
    Arrow,
    And,
    Or,
    /// `not` or `¬`, which bind more loosely than `!`.
    Not,
    Void,
    Record,
    Define,
    If,
    Then,
    Else,
    While,
    Do,
    For,
    Switch,
    Case,
    Default,
    Break,
    Continue,
    Return,
    End,
}

/// The token for a reserved word.
pub(super) fn keyword(word: &str) -> Option<Token> {
    Some(match word {
        "true" => Token::Literal(Literal::Bool(true)),
        "false" => Token::Literal(Literal::Bool(false)),
        "and" => Token::And,
        "or" => Token::Or,
        "not" => Token::Not,
        "void" => Token::Void,
        "record" | "struct" => Token::Record,
        "define" => Token::Define,
        "if" => Token::If,
        "then" => Token::Then,
        "else" => Token::Else,
        "while" => Token::While,
        "do" => Token::Do,
        "for" => Token::For,
        "switch" => Token::Switch,
        "case" => Token::Case,
        "default" => Token::Default,
        "break" => Token::Break,
        "continue" => Token::Continue,
        "return" => Token::Return,
        _ => return Basic::from_name(word).map(Token::Basic),
    })
}

pub(super) struct Lexer<'a> {
    folded: &'a Folded<'a>,
    text: &'a str,
    at: usize,
    start: usize,
    lang: Lang,
    /// The token for each word met so far, so that a word costs one look-up whether or not it is reserved.
    words: Vec<Token>,
    /// The names of one letter met so far, which are most names in exercises and need no look-up.
    letters: [Option<Name>; 128],
}

impl<'a> Lexer<'a> {
    /// `first` is the only name that is known already.
    pub fn new(folded: &'a Folded<'a>, first: Name, lang: Lang) -> Self {
        Self {
            folded,
            text: folded.text(),
            at: 0,
            start: 0,
            lang,
            words: vec![Token::Name(first)],
            letters: [None; 128],
        }
    }

    #[inline(always)]
    pub fn next(&mut self, names: &mut Names) -> Refusable<Token> {
        loop {
            self.eat(b' ');
            self.start = self.at;
            let Some(&byte) = self.text.as_bytes().get(self.at) else { return Ok(Token::End) };
            self.at += 1;
            return Ok(match byte {
                b' ' | b'\t'..=b'\r' => {
                    self.skip(|byte| byte == b' ');
                    continue;
                }
                b'/' if self.eat(b'/') => {
                    self.skip(|byte| byte != b'\n' && byte != b'\r');
                    continue;
                }
                b'/' if self.eat(b'*') => {
                    let length = self.text[self.at..].find("*/");
                    self.at += length.ok_or_else(|| self.error(say::unclosed_comment(self.lang)))? + 2;
                    continue;
                }
                b'A'..=b'z'
                    if let (Some(name), false) = (self.letters[usize::from(byte)], continues_word(self.peek(0))) =>
                {
                    Token::Name(name)
                }
                0xC2 if self.eat(0xAC) => Token::Not,
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => self.word(names)?,
                b'0'..=b'9' => Token::Literal(self.short_number().map_or_else(|| self.number(), Ok)?),
                b'.' if self.peek(0).is_ascii_digit() => Token::Literal(self.number()?),
                b'.' if self.peek(0) == b'.' => {
                    self.skip(|byte| byte == b'.');
                    Token::Range
                }
                b'\'' => Token::Literal(Literal::Char(self.character()? as i8)),
                b'+' if self.eat(b'+') => Token::Twice(Operator::Add),
                b'-' if self.eat(b'-') => Token::Twice(Operator::Subtract),
                b'-' if self.eat(b'>') => Token::Arrow,
                b'+' => self.operator(Operator::Add),
                b'-' => self.operator(Operator::Subtract),
                b'*' => self.operator(Operator::Multiply),
                b'/' => self.operator(Operator::Divide),
                b'%' => self.operator(Operator::Remainder),
                b'<' if self.eat(b'>') => Token::Relation(Relation::NotEqual),
                b'<' => Token::Relation(if self.eat(b'=') { Relation::LessOrEqual } else { Relation::Less }),
                b'>' => Token::Relation(if self.eat(b'=') { Relation::GreaterOrEqual } else { Relation::Greater }),
                b'=' if self.eat(b'=') => Token::Relation(Relation::Equal),
                b'!' if self.eat(b'=') => Token::Relation(Relation::NotEqual),
                b':' if self.eat(b'=') => Token::Mark(b'='),
                b'&' if self.eat(b'&') => Token::And,
                b'|' if self.eat(b'|') => Token::Or,
                b'(' | b')' | b'[' | b']' | b'{' | b'}' | b';' | b',' | b':' | b'?' | b'.' | b'=' | b'!' | b'&' => {
                    Token::Mark(byte)
                }
                _ => return Err(self.stray(byte.into())),
            });
        }
    }

    /// Where the last token is in the folded text, to [`return_to`](Self::return_to).
    pub fn place(&self) -> usize {
        self.start
    }

    /// Makes the token at `place` the next one.
    pub fn return_to(&mut self, place: usize) {
        self.at = place;
    }

    /// Whether the last token is `=`, and not `:=`.
    pub fn is_equals_sign(&self) -> bool {
        &self.text[self.start..self.at] == "="
    }

    /// Where the last token is in the source.
    #[inline]
    pub fn span(&self) -> Span {
        self.folded.source_span(self.start, self.at)
    }

    #[inline]
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek(0) == byte;
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn skip(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.text.as_bytes()[self.at..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    #[inline]
    fn operator(&mut self, operator: Operator) -> Token {
        if self.eat(b'=') { Token::Update(operator) } else { Token::Operator(operator) }
    }

    #[inline]
    fn word(&mut self, names: &mut Names) -> Refusable<Token> {
        self.skip(continues_word);
        let word = &self.text[self.start..self.at];
        let name = names.add(word);
        if name.index() == self.words.len() {
            if let Some((at, stray)) = word.char_indices().find(|&(_, c)| !c.is_alphanumeric() && c != '_') {
                self.start += at;
                return Err(self.stray(stray));
            }
            if let &[letter] = word.as_bytes() {
                self.letters[usize::from(letter)] = Some(name);
            }
            self.words.push(keyword(word).unwrap_or(Token::Name(name)));
        }
        Ok(self.words[name.index()])
    }

    /// Most numbers are a few digits and nothing else.
    #[inline]
    fn short_number(&mut self) -> Option<Literal> {
        self.skip(|byte| byte.is_ascii_digit());
        let digits = &self.text.as_bytes()[self.start..self.at];
        let is_whole = digits.len() <= 18 && self.peek(0) != b'.' && !continues_word(self.peek(0));
        is_whole.then(|| Literal::Integer(digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))))
    }

    fn number(&mut self) -> Refusable<Literal> {
        self.at = self.start;
        let hexadecimal = self.peek(0) == b'0' && self.peek(1) | 0x20 == b'x';
        let mut real = false;
        if hexadecimal {
            self.at += 2;
            self.skip(|byte| byte.is_ascii_hexdigit());
        } else {
            self.skip(|byte| byte.is_ascii_digit());
            // The dots of `1..10` are no part of the number.
            if self.peek(1) != b'.' && self.eat(b'.') {
                real = true;
                self.skip(|byte| byte.is_ascii_digit());
            }
            let sign = usize::from(matches!(self.peek(1), b'+' | b'-'));
            if self.peek(0) | 0x20 == b'e' && self.peek(1 + sign).is_ascii_digit() {
                real = true;
                self.at += 1 + sign;
                self.skip(|byte| byte.is_ascii_digit());
            }
        }
        let (digits, end) = (&self.text[self.start..self.at], self.at);
        self.skip(continues_word);
        let whole = || if hexadecimal { i64::from_str_radix(&digits[2..], 16).ok() } else { digits.parse().ok() };
        let finite = || digits.parse().ok().filter(|value: &f64| value.is_finite());
        let literal = match &self.text[end..self.at] {
            _ if hexadecimal && digits.len() == 2 => return Err(self.error(say::bad_number(self.lang))),
            "" if real => finite().map(Literal::Real),
            "" => whole().map(Literal::Integer),
            "f" | "F" => finite().map(Literal::Float),
            "l" | "L" | "ll" | "LL" if !real => whole().map(Literal::Long),
            _ => return Err(self.error(say::bad_number(self.lang))),
        };
        literal.ok_or_else(|| self.error(say::number_too_large(self.lang)))
    }

    fn character(&mut self) -> Refusable<u8> {
        let rest = &self.text.as_bytes()[self.at..];
        let from = if rest.first() == Some(&b'\\') { 2 } else { 0 };
        let length = rest.iter().skip(from).position(|byte| matches!(byte, b'\'' | b'\n' | b'\r')).map(|at| at + from);
        let Some(length) = length.filter(|&length| rest[length] == b'\'') else {
            return Err(self.error(say::bad_character(self.lang)));
        };
        let inside = &self.text[self.at..self.at + length];
        self.at += length + 1;
        let value = match inside.as_bytes() {
            &[byte] | &[b'\\', byte @ (b'\\' | b'\'' | b'"' | b'?')] => Some(byte),
            [b'\\', b'x', ..] => u8::from_str_radix(&inside[2..], 16).ok(),
            [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inside[1..], 8).ok(),
            [b'\\', letter] => b"abtnvfr".iter().position(|known| known == letter).map(|at| 7 + at as u8),
            _ => None,
        };
        value.ok_or_else(|| self.error(say::bad_character(self.lang)))
    }

    #[cold]
    fn stray(&mut self, character: char) -> Box<Diagnostic> {
        self.at = self.start + character.len_utf8();
        self.error(match character {
            char::REPLACEMENT_CHARACTER => say::not_utf8(self.lang),
            '"' => say::no_strings(self.lang),
            '#' => say::no_preprocessor(self.lang),
            '|' | '^' | '~' => say::no_bit_operators(self.lang),
            _ => say::stray_character(self.lang, character.escape_debug()),
        })
    }

    #[cold]
    fn error(&self, message: String) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message, self.span()))
    }
}

#[inline]
fn continues_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

//! Literals: numbers, strings, and the fields of f- and t-strings.

use sapwood_source::Span;

use super::finding::Place;
use super::phrase::{Phrase, Shape};
use super::reader::{Memo, Reader};
use crate::constants::{decode_content, number_value};
use crate::lexer::Quoting;
use crate::{ErrorKind, Feature, TokenKind as T};

impl Reader<'_> {
    pub(super) fn number(&mut self) -> Option<usize> {
        let index = self.expect(T::Number)?;
        if self.tokens[index].plain {
            return Some(index);
        }
        if self.spelling(index).contains('_') {
            self.needs(Feature::NumberUnderscores, "Underscores in numeric literals are")?;
        }
        match number_value(self.spelling(index)) {
            Ok(_) => Some(index),
            Err(message) => self.report(Place::LineOf(index), message),
        }
    }

    /// Literals side by side. T-strings join only each other.
    pub(super) fn strings(&mut self) -> Option<Phrase> {
        let start = self.at;
        let are_templates = self.is(T::TStringStart);
        let (mut shape, mut has_bytes, mut has_text) = (Shape::Literal, false, false);
        let last = self.repeated(|r| {
            (r.is(T::TStringStart) == are_templates).then_some(())?;
            let (literal, quoting) = r.string()?;
            has_bytes |= quoting.bytes;
            has_text |= !quoting.bytes;
            shape = if literal.shape() == Shape::Literal { shape } else { literal.shape() };
            Some(literal)
        })?;
        self.hint(|r| {
            (r.is(T::TStringStart) != are_templates).then_some(())?;
            let (other, _) = r.string()?;
            r.report(last.through(other), "cannot mix t-string literals with string or bytes literals")
        });
        if has_bytes && has_text {
            return self.report(Place::Furthest, "cannot mix bytes and nonbytes literals");
        }
        Some(self.phrase(shape, start))
    }

    fn string(&mut self) -> Option<(Phrase, Quoting)> {
        self.require_next(&[T::String, T::FStringStart, T::TStringStart])?;
        let quoting = Quoting::of(self.spelling(self.at).as_bytes());
        let literal = match quoting {
            Quoting { template: true, .. } => self.remembered(Memo::Template, |r| r.fstring(quoting)),
            Quoting { formatted: true, .. } => self.fstring(quoting),
            _ => self.plain_string(quoting),
        };
        Some((literal?, quoting))
    }

    fn plain_string(&mut self, quoting: Quoting) -> Option<Phrase> {
        let start = self.expect(T::String)?;
        let span = self.tokens[start].span;
        let content = Span::new(span.start + quoting.opening_len() as u32, span.end - u32::from(quoting.quote_len));
        if let Err(message) = self.decode(content, quoting) {
            let is_about_token = quoting.bytes && !self.spelling(start).is_ascii();
            return self.report(if is_about_token { Place::token(start) } else { Place::Furthest }, message);
        }
        Some(self.phrase(Shape::Literal, start))
    }

    /// An f- or t-string.
    fn fstring(&mut self, quoting: Quoting) -> Option<Phrase> {
        let start = self.expect_any(&[T::FStringStart, T::TStringStart])?;
        let mut texts = Vec::new();
        while self.expect_any(&[T::FStringEnd, T::TStringEnd]).is_none() {
            match self.expect(text_kind(quoting)) {
                Some(text) => texts.push(self.tokens[text].span),
                None => self.field(quoting)?,
            }
        }
        // CPython decodes the text only once it has the whole literal.
        if let Err(message) = texts.into_iter().try_for_each(|text| self.decode(text, quoting)) {
            return self.report(Place::Furthest, message);
        }
        if quoting.template {
            self.needs(Feature::TemplateStrings, "t-strings are")?;
        }
        Some(self.phrase(if quoting.template { Shape::TString } else { Shape::FString }, start))
    }

    /// `{value=!r:specification}`
    fn field(&mut self, quoting: Quoting) -> Option<()> {
        const AFTER_VALUE: &[T] = &[T::Equal, T::Exclamation, T::Colon, T::RightBrace];
        self.expect(T::LeftBrace)?;
        if self.is_any(AFTER_VALUE) {
            let problem = format!("valid expression required before '{}'", self.peek().text());
            return self.field_slip(quoting, &problem);
        }
        if !self.matches(Self::value) {
            return self.field_slip(quoting, "expecting a valid expression after '{'");
        }
        if !self.is_any(AFTER_VALUE) {
            return self.field_slip(quoting, "expecting '=', or '!', or ':', or '}'");
        }
        if self.eat(T::Equal) && !self.is_any(&AFTER_VALUE[1..]) {
            return self.field_slip(quoting, "expecting '!', or ':', or '}'");
        }
        if self.eat(T::Exclamation) {
            self.conversion(quoting)?;
        }
        if self.eat(T::Colon) {
            let start = self.at;
            self.specification(quoting);
            if !self.is(T::RightBrace) {
                // CPython reads it again as an f-string's, so in a t-string it stops at the first text.
                self.hint_from(start, |r| {
                    r.specification(Quoting { template: false, formatted: true, ..quoting });
                    r.field_slip(quoting, "expecting '}', or format specs")
                });
            }
        } else if !self.is(T::RightBrace) {
            return self.field_slip(quoting, "expecting ':' or '}'");
        }
        self.expect(T::RightBrace).map(drop)
    }

    /// What follows the `!`.
    fn conversion(&mut self, quoting: Quoting) -> Option<()> {
        if self.is_any(&[T::Colon, T::RightBrace]) {
            return self.field_slip(quoting, "missing conversion character");
        }
        let Some(name) = self.name() else { return self.field_slip(quoting, "invalid conversion character") };
        let (kind, conversion) = (kind_name(quoting), self.identifier(name));
        if self.tokens[name - 1].span.end != self.tokens[name].span.start {
            let message = format!("{kind}: conversion type must come right after the exclamation mark");
            return self.report(Place::Tokens(name - 1, name), message);
        }
        if !matches!(&*conversion, "s" | "r" | "a") {
            let message = format!("{kind}: invalid conversion character '{conversion}': expected 's', 'r', or 'a'");
            return self.report(Place::token(name), message);
        }
        Some(())
    }

    /// What follows the `:`.
    fn specification(&mut self, quoting: Quoting) {
        self.repeated(|r| {
            let Some(text) = r.expect(text_kind(quoting)) else { return r.field(quoting) };
            // Here CPython lets the codec's own exception out.
            r.decode(r.tokens[text].span, quoting).map(Some).unwrap_or_else(|message| {
                let message = message.trim_start_matches("(unicode error) ").to_owned();
                r.report_as(ErrorKind::ValueError, Place::Nowhere, message)
            })
        });
    }

    /// Fails, and with hints on says that `problem` is at the next token.
    fn field_slip(&mut self, quoting: Quoting, problem: &str) -> Option<()> {
        self.hint(|r| r.report(Place::Next(r.at), format!("{}: {problem}", kind_name(quoting))));
        None
    }

    /// Checks the escapes of some content. They warn only with hints off.
    fn decode(&mut self, content: Span, quoting: Quoting) -> Result<(), String> {
        let warnings = if self.hinting { &mut Vec::new() } else { &mut self.warnings };
        decode_content(self.text, content, quoting, &mut Vec::new(), warnings)
    }
}

fn kind_name(quoting: Quoting) -> &'static str {
    if quoting.template { "t-string" } else { "f-string" }
}

fn text_kind(quoting: Quoting) -> T {
    if quoting.template { T::TStringMiddle } else { T::FStringMiddle }
}

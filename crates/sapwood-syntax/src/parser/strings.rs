//! String, bytes, f- and t-string literals, and their concatenation.

use sapwood_source::Span;

use super::{Failed, Parsed, Parser};
use crate::constants::{append_text, decode_content};
use crate::lexer::Quoting;
use crate::tree::{Constant, Conversion, Data, Expr, ExprId, ExprKind, Prefix, Run};
use crate::{Feature, Token, TokenKind as T};

/// Literal text that the text after it will join, unless a field comes first.
#[derive(Clone, Copy)]
struct Piece {
    content: Run,
    span: Span,
    prefix: Prefix,
}

impl Parser<'_> {
    /// (STRING | fstring)+ | tstring+
    #[inline]
    pub(super) fn strings(&mut self) -> Parsed<ExprId> {
        let token = self.token();
        let is_bare = self.source.as_bytes()[token.span.start as usize] < b'A';
        if !(token.plain && is_bare) || matches!(self.peek(), T::String | T::FStringStart | T::TStringStart) {
            return self.nested(Self::concatenation);
        }
        self.bump();
        let (_, content) = self.content_of(token);
        let kind = ExprKind::Constant { value: Constant::Str(Data(Run::in_source(content))), kind: Prefix::None };
        Ok(self.tree.add(Expr { span: token.span, kind }))
    }

    #[inline(always)]
    fn content_of(&self, Token { span, .. }: Token) -> (Quoting, Span) {
        let quoting = Quoting::of(&self.source.as_bytes()[span.range()]);
        (quoting, Span::new(span.start + quoting.opening_len() as u32, span.end - u32::from(quoting.quote_len)))
    }

    #[inline(never)]
    fn concatenation(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        let (first, _) = self.content_of(self.token());
        let (values, mut pending) = (self.open_list(), None);
        let mut has_fields = false;
        while matches!(self.kind, T::String | T::FStringStart | T::TStringStart) {
            let token = self.bump();
            let (quoting, content) = self.content_of(token);
            self.require((quoting.bytes, quoting.template) == (first.bytes, first.template))?;
            if token.kind == T::String {
                let content = self.decode(content, quoting, token.plain)?;
                let is_u = self.source.as_bytes()[token.span.start as usize] == b'u';
                let prefix = if is_u { Prefix::U } else { Prefix::None };
                self.join(&mut pending, Piece { content, span: token.span, prefix });
            } else {
                has_fields = true;
                self.text_and_fields(quoting, quoting.template, &mut pending)?;
                self.expect(if quoting.template { T::TStringEnd } else { T::FStringEnd })?;
            }
        }
        let kind = match pending {
            Some(Piece { content, prefix, .. }) if !has_fields => {
                let value = if first.bytes { Constant::Bytes(Data(content)) } else { Constant::Str(Data(content)) };
                ExprKind::Constant { value, kind: prefix }
            }
            _ => {
                self.require(!first.template || self.options.version.has(Feature::TemplateStrings))?;
                self.flush(&mut pending);
                let values = self.close_list(values);
                if first.template { ExprKind::TemplateStr { values } } else { ExprKind::JoinedStr { values } }
            }
        };
        Ok(self.expr(start, kind))
    }

    /// (MIDDLE | field)*, added to the open list. Gives the number of pieces of text.
    fn text_and_fields(&mut self, quoting: Quoting, interpolates: bool, pending: &mut Option<Piece>) -> Parsed<usize> {
        let mut pieces = 0;
        loop {
            match self.kind {
                T::FStringMiddle | T::TStringMiddle => {
                    let token = self.bump();
                    let content = self.decode(token.span, quoting, token.plain)?;
                    if !content.range().is_empty() {
                        // The second of two braces is in no token, but is part of the node.
                        let span = Span::new(token.span.start, self.start());
                        self.join(pending, Piece { content, span, prefix: Prefix::None });
                        pieces += 1;
                    }
                }
                T::LeftBrace => self.field(quoting, interpolates, pending)?,
                _ => return Ok(pieces),
            }
        }
    }

    /// '{' assigned_value \['='\] \['!' NAME\] \[':' format_spec\] '}'
    fn field(&mut self, quoting: Quoting, interpolates: bool, pending: &mut Option<Piece>) -> Parsed<()> {
        let opening = self.at;
        let start = self.bump().span.start;
        let value = self.assigned_value()?;
        let shows_itself = self.eat(T::Equal);
        let written = (shows_itself || interpolates).then(|| self.written_field(opening));
        if let Some(written) = &written
            && shows_itself
        {
            let piece = Piece {
                content: self.add_data(written),
                span: Span::new(start + 1, self.start()),
                prefix: Prefix::None,
            };
            self.join(pending, piece);
        }
        self.flush(pending);
        let mut conversion = self.after(T::Exclamation, Self::conversion)?.unwrap_or(Conversion::None);
        let format_spec = if self.at(T::Colon) { Some(self.format_spec(quoting)?) } else { None };
        if shows_itself && conversion == Conversion::None && format_spec.is_none() {
            conversion = Conversion::Repr;
        }
        self.expect(T::RightBrace)?;
        let kind = match written {
            Some(written) if interpolates => {
                let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '=' | '\x1c'..='\x1f');
                let content = self.add_data(written.trim_end_matches(is_padding));
                let str = self.tree.add(Constant::Str(Data(content)));
                ExprKind::Interpolation { value, str, conversion, format_spec }
            }
            _ => ExprKind::FormattedValue { value, conversion, format_spec },
        };
        let field = self.expr(start, kind);
        self.push(field);
        Ok(())
    }

    /// The code from the brace at token `opening` up to the next token, as `f"{x = }"` and t-strings keep it.
    fn written_field(&self, opening: usize) -> String {
        let mut end = self.start();
        if self.at(T::Colon) {
            // CPython mistakes the `!` in `f"{a != b = :>9}"` for that of a conversion.
            let mut depth = 0;
            for token in &self.tokens[opening + 1..self.at] {
                match token.kind {
                    T::LeftParen | T::LeftBracket | T::LeftBrace => depth += 1,
                    T::RightParen | T::RightBracket | T::RightBrace => depth -= 1,
                    T::NotEqual if depth == 0 => end = token.span.start,
                    _ => {}
                }
            }
        }
        let mut text = Vec::new();
        append_text(&self.source.as_bytes()[self.tokens[opening].span.end as usize..end as usize], &mut text);
        without_comments(String::from_utf8(text).expect("only line ends were changed"))
    }

    /// 's' | 'r' | 'a', right after the `!`
    fn conversion(&mut self) -> Parsed<Conversion> {
        self.require(self.end() == self.start())?;
        let name = self.identifier()?;
        match self.text(name) {
            "s" => Ok(Conversion::Str),
            "r" => Ok(Conversion::Repr),
            "a" => Ok(Conversion::Ascii),
            _ => Err(Failed),
        }
    }

    /// ':' (MIDDLE | field)*
    fn format_spec(&mut self, quoting: Quoting) -> Parsed<ExprId> {
        let start = self.bump().span.start;
        let (values, mut pending) = (self.open_list(), None);
        let pieces = self.text_and_fields(quoting, false, &mut pending)?;
        let kind = match pending {
            // `\N{...}` ends a piece, and CPython joins several pieces as it would join plain strings.
            Some(piece) if pieces > 1 && self.is_empty(values) => piece.kind(),
            _ => {
                self.flush(&mut pending);
                ExprKind::JoinedStr { values: self.close_list(values) }
            }
        };
        Ok(self.expr(start, kind))
    }

    fn decode(&mut self, content: Span, quoting: Quoting, plain: bool) -> Parsed<Run> {
        if plain && (!quoting.bytes || self.source[content.range()].is_ascii()) {
            return Ok(Run::in_source(content));
        }
        let data = &mut self.tree.added_data;
        let start = data.len();
        decode_content(self.source, content, quoting, data, &mut self.warnings).map_err(|_| Failed)?;
        Ok(Run::added(start, data.len()))
    }

    fn add_data(&mut self, text: &str) -> Run {
        let start = self.tree.added_data.len();
        self.tree.added_data.extend_from_slice(text.as_bytes());
        Run::added(start, self.tree.added_data.len())
    }

    fn join(&mut self, pending: &mut Option<Piece>, next: Piece) {
        let Some(piece) = pending else {
            *pending = Some(next);
            return;
        };
        let data = &mut self.tree.added_data;
        let (first, second) = (piece.content, next.content);
        // What already stands at the end of the buffer stays there, which keeps a long concatenation linear.
        let (start, missing): (_, &[Run]) = match (first.is_added(), second.is_added()) {
            (true, true) if first.range().end == second.range().start => (first.range().start, &[]),
            (true, false) if first.range().end == data.len() => (first.range().start, &[second]),
            _ => (data.len(), &[first, second]),
        };
        for run in missing {
            match run.is_added() {
                true => data.extend_from_within(run.range()),
                false => data.extend_from_slice(&self.source.as_bytes()[run.range()]),
            }
        }
        piece.content = Run::added(start, data.len());
        piece.span.end = next.span.end;
    }

    /// Adds the pending text to the open list, unless it is empty.
    fn flush(&mut self, pending: &mut Option<Piece>) {
        if let Some(piece) = pending.take().filter(|piece| !piece.content.range().is_empty()) {
            self.push_node(Expr { span: piece.span, kind: piece.kind() });
        }
    }
}

impl Piece {
    fn kind(self) -> ExprKind {
        ExprKind::Constant { value: Constant::Str(Data(self.content)), kind: self.prefix }
    }
}

/// Removes comments from a field's code. Like CPython, this pairs quotes one by one, and heeds backslashes only to
/// decide whether there is a comment at all.
fn without_comments(code: String) -> String {
    let strip = |heed_backslashes: bool| {
        let (mut quote, mut escaped, mut in_comment) = (None, false, false);
        let kept = code.chars().filter(|&letter| {
            match letter {
                _ if in_comment => in_comment = letter != '\n',
                _ if escaped => escaped = false,
                '\\' => escaped = heed_backslashes,
                '\'' | '"' if quote.is_none() => quote = Some(letter),
                _ if quote == Some(letter) => quote = None,
                '#' => in_comment = quote.is_none(),
                _ => {}
            }
            !in_comment
        });
        kept.collect::<String>()
    };
    if code.contains('#') && strip(true) != code { strip(false) } else { code }
}

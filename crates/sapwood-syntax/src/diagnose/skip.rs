//! Passing over statements that the lean parser has accepted.

use super::reader::Reader;
use crate::TokenKind as T;

impl Reader<'_> {
    /// From the start of a statement, goes to the first one in this block that could bear on the answer.
    pub(super) fn skip_accepted(&mut self) {
        let (mut depth, mut line_start) = (0, self.at);
        for index in self.at..self.accepted.saturating_sub(1) {
            match self.tokens[index].kind {
                T::Indent => depth += 1,
                T::Dedent if depth == 0 => return,
                T::Dedent => depth -= 1,
                T::Newline => {}
                _ if self.needs_reading(index) => return,
                _ => continue,
            }
            let is_decorator = self.tokens[std::mem::replace(&mut line_start, index + 1)].kind == T::At;
            let goes_on = matches!(self.tokens[index + 1].kind, T::Indent | T::Elif | T::Else | T::Except | T::Finally);
            if depth == 0 && !is_decorator && !goes_on {
                self.at = index + 1;
            }
        }
    }

    /// Whether a token of a valid statement can lead to a warning, or to a hint. After a real error further down,
    /// CPython does blame `print -1`, `match(x)` or `type A[T = int] = T`.
    fn needs_reading(&self, index: usize) -> bool {
        let token = self.tokens[index];
        match token.kind {
            T::String | T::FStringMiddle | T::TStringMiddle => !token.plain && !self.hinting,
            T::Name => match self.spelling(index) {
                "print" | "exec" => self.tokens[index + 1].kind != T::LeftParen,
                "match" | "type" | "lazy" => self.may_start_statement(index),
                "barry_as_FLUFL" => true,
                _ => !token.plain,
            },
            T::NotEqual => self.diamond_operator,
            _ => false,
        }
    }

    fn may_start_statement(&self, index: usize) -> bool {
        index == 0
            || matches!(self.tokens[index - 1].kind, T::Newline | T::Indent | T::Dedent | T::Semicolon | T::Colon)
    }
}

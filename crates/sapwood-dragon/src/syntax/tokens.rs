//! The tokens of a text, for those who show them.

use sapwood_source::{Lang, Span};

use super::Names;
use super::fold::Folded;
use super::lexer::{Lexer, Token};

/// What sort of thing a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Lexeme {
    Keyword,
    Name,
    Constant,
    Operator,
    Punctuation,
    Comment,
}

impl Lexeme {
    /// A word for it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Keyword => "keyword",
            Self::Name => "id",
            Self::Constant => "constant",
            Self::Operator => "operator",
            Self::Punctuation => "punctuation",
            Self::Comment => "comment",
        }
    }
}

/// The tokens and comments of `source`, up to its end or to the first thing that is neither.
pub fn tokens(source: &str) -> Vec<(Span, Lexeme)> {
    let (folded, mut names) = (Folded::new(source), Names::default());
    let mut lexer = Lexer::new(&folded, names.add("_"), Lang::default());
    let (mut tokens, mut end) = (Vec::new(), 0);
    while let Ok(token) = lexer.next(&mut names) {
        let span = lexer.span();
        // The lexer passes over comments with the spaces around them.
        let gap = source.get(end..span.start as usize).unwrap_or_default();
        if let Some(start) = gap.find(['/', '／']) {
            tokens.push((Span::new((end + start) as u32, (end + gap.trim_end().len()) as u32), Lexeme::Comment));
        }
        let lexeme = match token {
            Token::End => break,
            Token::Name(_) => Lexeme::Name,
            Token::Literal(_) => Lexeme::Constant,
            Token::Mark(b'(' | b')' | b'[' | b']' | b'{' | b'}' | b';' | b',') | Token::Range => Lexeme::Punctuation,
            _ if source[span.range()].starts_with(char::is_alphabetic) => Lexeme::Keyword,
            _ => Lexeme::Operator,
        };
        tokens.push((span, lexeme));
        end = span.end as usize;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_kept() {
        let source = "int x＝1； /* 注 */ // end\n";
        let got: Vec<_> = tokens(source)
            .iter()
            .map(|(span, lexeme)| format!("{} {}", lexeme.name(), &source[span.range()]))
            .collect();
        assert_eq!(
            got,
            ["keyword int", "id x", "operator ＝", "constant 1", "punctuation ；", "comment /* 注 */ // end"]
        );
    }
}

//! Turns the text of a pattern into Python that the parser takes.

use sapwood_syntax::{Token, TokenKind, tokenize};

use crate::document::leading_blanks;

/// Stands for a dollar sign. It is a letter, so `$X` becomes a name and `$(x)` a call, and every column stays.
pub(super) const MARK: &str = "ᐅ";

/// The name of the statements that a header alone, such as `if $C:`, leaves out.
pub(super) const BODY: &str = "ᐅᐅᐅᐅ";

/// A pattern as Python.
pub(super) struct Prepared {
    pub text: String,
    /// Whether it was decorators alone, which were given a definition.
    pub is_decorators: bool,
}

/// What has been seen directly inside one pair of brackets.
#[derive(Default)]
struct Bracket {
    is_round: bool,
    has_keyword: bool,
    has_entry: bool,
    /// The offsets in the output of the `$$$` that are whole members.
    runs: Vec<usize>,
}

/// `text` without the indentation of its first line, and without blank lines at its ends.
pub(super) fn dedent(text: &str) -> String {
    let lines = text.trim_end().lines().skip_while(|line| line.trim().is_empty());
    let indent = lines.clone().next().map_or("", leading_blanks);
    lines.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

pub(super) fn prepare(text: &str) -> Prepared {
    let is_dollar = |token: &Token| token.kind == TokenKind::Stray && &text[token.span.range()] == "$";
    let mut tokens = tokenize(text).list;
    tokens.retain(|token| !matches!(token.kind, TokenKind::Nl | TokenKind::Comment) && !token.span.is_empty());
    let kind_at = |index: usize| tokens.get(index).map(|token| token.kind);
    let (mut out, mut copied, mut brackets) = (String::new(), 0, vec![Bracket::default()]);
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let dollars = tokens[index..].iter().take_while(|token| is_dollar(token)).count();
        let mut next = index + dollars.max(1);
        next += usize::from(dollars > 0 && kind_at(next) == Some(TokenKind::Name));
        out.push_str(&text[copied..token.span.start as usize]);
        copied = tokens[next - 1].span.end as usize;
        let (start, piece) = (out.len(), &text[token.span.start as usize..copied]);
        out.push_str(&if dollars > 0 { piece.replace('$', MARK) } else { piece.into() });
        let starts_member = matches!(
            kind_at(index.wrapping_sub(1)),
            Some(TokenKind::Comma | TokenKind::LeftBrace | TokenKind::LeftParen)
        );
        let ends_member =
            matches!(kind_at(next), Some(TokenKind::Comma | TokenKind::RightBrace | TokenKind::RightParen));
        let depth = brackets.len() - 1;
        let bracket = &mut brackets[depth];
        match token.kind {
            // `f(a=1, $$$REST)` is Python only if the run looks like a keyword too.
            _ if dollars == 3 && starts_member && ends_member && bracket.is_round && bracket.has_keyword => {
                out.push_str("=_");
            }
            _ if dollars == 3 && starts_member && ends_member => bracket.runs.push(start),
            TokenKind::Equal => bracket.has_keyword = true,
            TokenKind::Colon => bracket.has_entry = true,
            TokenKind::DoubleStar if starts_member => (bracket.has_keyword, bracket.has_entry) = (true, true),
            TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => {
                brackets.push(Bracket { is_round: token.kind == TokenKind::LeftParen, ..Bracket::default() });
            }
            TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace if depth > 0 => {
                // `{$$$BEFORE, 'key': 1}`
                if token.kind == TokenKind::RightBrace && bracket.has_entry {
                    bracket.runs.iter().rev().for_each(|&run| out.insert_str(run, "**"));
                }
                brackets.pop();
            }
            _ => {}
        }
        index = next;
    }
    out.push_str(&text[copied..]);
    let has_definition = tokens.iter().any(|token| matches!(token.kind, TokenKind::Def | TokenKind::Class));
    let is_decorators = kind_at(0) == Some(TokenKind::At) && !has_definition;
    if is_decorators {
        out.push_str("\ndef _(): pass");
    } else if out.ends_with(':') && kind_at(tokens.len().wrapping_sub(1)) == Some(TokenKind::Colon) {
        out.extend([" ", BODY]);
    }
    Prepared { text: out, is_decorators }
}

//! One step for each token.

use sapwood_source::Lang;
use sapwood_syntax::{Token, TokenKind};

use super::excerpt;
use crate::messages::python as say;
use crate::steps::{Item, Phase, Script, View};

pub(super) fn tell(script: &mut Script, source: &str, tokens: &[Token]) {
    let lang = script.lang;
    let panel = script.add_panel(Phase::Tokens.title(lang), View::Chips, &[Phase::Tokens, Phase::Tree]);
    script.begin(Phase::Tokens);
    for token in tokens {
        if script.is_full() {
            script.skip(1, token.span);
            continue;
        }
        let (text, name) = (excerpt(&source[token.span.range()]), token.kind.name());
        let shown = match token.kind {
            TokenKind::Newline | TokenKind::Nl => "↵",
            TokenKind::Indent => "→",
            TokenKind::Dedent => "←",
            TokenKind::EndMarker => "∎",
            _ => &text,
        };
        script.push(panel, Item::new([shown, name], token.span));
        if shown == text {
            script.ask(say::which_token(lang, shown), name, ["NAME", "OP", "NUMBER", "STRING"]);
        } else {
            script.ask(say::which_token_next(lang), name, ["NEWLINE", "NL", "INDENT", "DEDENT"]);
        }
        script.step(sentence(lang, token.kind, &text), token.span);
    }
}

fn sentence(lang: Lang, kind: TokenKind, text: &str) -> String {
    use TokenKind::*;
    match kind {
        Name => say::name_token(lang, text),
        Number => say::number_token(lang, text),
        String => say::string_token(lang, text),
        FStringStart | TStringStart => say::template_start_token(lang, text),
        FStringMiddle | TStringMiddle => say::template_middle_token(lang, text),
        FStringEnd | TStringEnd => say::template_end_token(lang, text),
        Newline => say::newline_token(lang),
        Nl => say::nl_token(lang),
        Indent => say::indent_token(lang),
        Dedent => say::dedent_token(lang),
        Comment => say::comment_token(lang, text),
        EndMarker => say::end_token(lang),
        _ if kind.is_keyword() => say::keyword_token(lang, text),
        _ if text.len() > 1 => say::long_operator_token(lang, text),
        _ => say::operator_token(lang, text),
    }
}

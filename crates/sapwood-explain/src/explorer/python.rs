//! The panes that show Python's tokens and tree.

use std::collections::HashMap;

use sapwood_source::{Lang, LineIndex, Span};
use sapwood_syntax::tree::{Kind, Node, Stmt};
use sapwood_syntax::{
    DumpOptions, Mode, Stats, SyntaxError, TokenKind, Tree, Warning, parse, parse_with_warnings, tokenize, unparse,
};

use super::model::{Class, Mood, Pane, Source, Table};
use crate::messages::explorer as say;

/// Indentation grows with the square of the depth.
const DEEPEST_DUMP: usize = 100;

/// The colours and findings of `text`, and its tree if it has one.
pub(super) fn read(text: &str, mode: Mode) -> (Source, Option<Tree>) {
    let mut source = colours(text);
    let mut warnings = Vec::new();
    let tree = parse_with_warnings(text, mode, &mut warnings);
    let tree = report(&mut source, text, tree, &warnings);
    (source, tree)
}

pub(super) fn colours(text: &str) -> Source {
    Source::new(tokenize(text).list.iter().filter_map(|token| Some((token.span, class(token.kind)?))))
}

/// Shows the warnings and the error of a stage in the editor, and passes on its result.
pub(super) fn report<T>(
    source: &mut Source,
    text: &str,
    result: Result<T, SyntaxError>,
    warnings: &[Warning],
) -> Option<T> {
    let error = result.as_ref().err().map(|error| error.to_diagnostic(text, &LineIndex::new(text)));
    source.report(warnings.iter().map(Warning::to_diagnostic).chain(error));
    result.ok()
}

pub(super) fn tokens(text: &str, lang: Lang) -> Pane {
    let tokens = tokenize(text).list.into_iter().take_while(|token| token.kind != TokenKind::Error);
    super::token_table(text, tokens.map(|token| (token.span, token.kind.exact_name())), lang)
}

/// `ast.dump`, with each line linked to the node that starts on it.
pub(super) fn dump(tree: &Tree, lang: Lang) -> Pane {
    if tree.is_deeper_than(tree.root(), DEEPEST_DUMP) {
        return Pane::default().note(Mood::Plain, say::too_deep_to_dump(lang, DEEPEST_DUMP));
    }
    let options = DumpOptions { indent: Some("  "), ..DumpOptions::default() };
    let text = match sapwood_syntax::dump(tree, tree.root(), options) {
        Ok(dump) => dump.into_string(),
        Err(error) => return Pane::default().note(Mood::Bad, error.to_string()),
    };
    let mut nodes = tree.walk(tree.root()).peekable();
    let mut table = Table::bare([""]);
    for line in text.lines() {
        let content = line.trim_start();
        let head = content.split_once('(').map_or("", |(head, _)| head);
        let class = head.split_once('=').map_or(head, |(_, class)| class);
        let node = nodes.next_if(|&node| tree.kind(node).name() == class);
        if let Some(node) = node.filter(|_| !content.ends_with('(')) {
            // All that is under it is on this line too.
            tree.walk(node).skip(1).for_each(|_| _ = nodes.next());
        }
        table.row([line], node.and_then(|node| tree.span(node)));
    }
    table.into()
}

/// The source made again from the tree, with each statement's first line linked to the original.
pub(super) fn unparsed(tree: &Tree) -> Pane {
    let text = unparse(tree, tree.root());
    let mut spans = HashMap::new();
    // The new text has the same tree, so the two list their statements in the same order.
    if let Ok(again) = parse(&text, Mode::Exec) {
        for ((_, new), (_, old)) in again.all::<Stmt>().zip(tree.all::<Stmt>()) {
            spans.insert(again.location(new.span).start.line, old.span);
        }
    }
    let mut table = Table::bare(["faint right", ""]);
    for (line, number) in text.lines().zip(1_u32..) {
        table.row([&number.to_string(), line], spans.get(&number).copied());
    }
    table.into()
}

/// How many nodes there are of each kind. A row is linked to all of them.
pub(super) fn counts(tree: &Tree, lang: Lang) -> Pane {
    let mut spans: HashMap<Kind, Vec<Span>> = HashMap::new();
    for parent in tree.walk(tree.root()) {
        let Some(span) = tree.span(parent) else { continue };
        spans.entry(tree.kind(parent)).or_default().push(span);
        tree.for_each_child(parent, |child| {
            if matches!(
                child,
                Node::Context(_) | Node::BoolOp(_) | Node::Operator(_) | Node::UnaryOp(_) | Node::CmpOp(_)
            ) {
                spans.entry(tree.kind(child)).or_default().push(span);
            }
        });
    }
    let stats = Stats::of(tree);
    let kinds = stats.kinds();
    let most = kinds.iter().map(|&(_, count)| count).max().unwrap_or(1);
    let mut table = Table::new([(say::kind(lang), "blue"), (say::count(lang), "right"), (String::new(), "")]);
    for &(kind, count) in &kinds {
        let row = table.row([kind.name(), &count.to_string(), ""], spans.remove(&kind).unwrap_or_default());
        row.bar = Some(count as f32 / most as f32);
    }
    Pane::from(table).note(Mood::Plain, say::census(lang, stats.nodes(), kinds.len(), stats.lines))
}

fn class(kind: TokenKind) -> Option<Class> {
    use TokenKind::{Colon, Comma, Comment, Dot, FStringEnd, FStringMiddle, FStringStart, Name, Number, String};
    use TokenKind::{LeftBrace, LeftBracket, LeftParen, RightBrace, RightBracket, RightParen};
    use TokenKind::{TStringEnd, TStringMiddle, TStringStart};
    Some(match kind {
        Name => Class::Name,
        Number => Class::Number,
        String | FStringStart | FStringMiddle | FStringEnd | TStringStart | TStringMiddle | TStringEnd => Class::String,
        Comment => Class::Comment,
        LeftParen | RightParen | LeftBracket | RightBracket | LeftBrace | RightBrace | Comma | Colon | Dot => {
            Class::Plain
        }
        _ if kind.is_keyword() => Class::Keyword,
        _ if kind.is_operator() => Class::Operator,
        _ => return None,
    })
}

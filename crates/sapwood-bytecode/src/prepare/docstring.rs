//! Finding, cleaning and removing docstrings.

use std::borrow::Cow;

use sapwood_source::{Location, Position};
use sapwood_syntax::tree::{Body, Constant, Expr, ExprId, ExprKind, Mod, ModKind, Stmt, StmtKind};
use sapwood_syntax::{ErrorKind, Tree};
use sapwood_value::code_points;

use crate::error::{Result, unplaced};

/// The string that `body` starts with, if it does.
pub(crate) fn docstring(tree: &Tree, body: Body) -> Option<(ExprId, &[u8])> {
    let StmtKind::Expr { value } = tree[*tree[body].first()?].kind else { return None };
    let ExprKind::Constant { value: Constant::Str(text), .. } = tree[value].kind else { return None };
    Some((value, &tree[text]))
}

/// Puts in `clean` what `__doc__` holds for `text`: no tabs, and none of the indentation that all its lines share.
pub(crate) fn clean_docstring(text: &[u8], clean: &mut Vec<u8>) -> Result {
    const SURROGATE_LEAD: u8 = 0xED;
    let expanded;
    let mut text = text;
    if memchr::memchr2(b'\t', SURROGATE_LEAD, text).is_some() {
        expanded = expand_tabs(text);
        text = &expanded;
        refuse_surrogates(text)?;
    }
    let indent = |line: &[u8]| line.iter().take_while(|&&byte| byte == b' ').count();
    let line_starts = || memchr::memchr_iter(b'\n', text).map(|at| at + 1);
    let indent_of_text = |start: usize| {
        let indent = indent(&text[start..]);
        text.get(start + indent).is_some_and(|&byte| byte != b'\n').then_some(indent)
    };
    let margin = line_starts().filter_map(indent_of_text).min().unwrap_or(0);

    clean.clear();
    let mut from = indent(text);
    for start in line_starts() {
        clean.extend_from_slice(&text[from..start]);
        from = start + indent(&text[start..text.len().min(start + margin)]);
    }
    clean.extend_from_slice(&text[from..]);
    Ok(())
}

fn expand_tabs(text: &[u8]) -> Vec<u8> {
    let (mut expanded, mut column) = (Vec::with_capacity(text.len()), 0);
    for &byte in text {
        if byte == b'\t' {
            expanded.resize(expanded.len() + 8 - column % 8, b' ');
        } else {
            expanded.push(byte);
        }
        match byte {
            b'\t' | b'\n' | b'\r' => column = 0,
            0x80..0xC0 => {}
            _ => column += 1,
        }
    }
    expanded
}

/// CPython cleans a docstring as UTF-8, so one that holds `\udc80` does not compile.
fn refuse_surrogates(text: &[u8]) -> Result {
    let is_surrogate = |point: u32| char::from_u32(point).is_none();
    let mut rest = code_points(text).enumerate().skip_while(|&(_, point)| !is_surrogate(point));
    let Some((first, point)) = rest.next() else { return Ok(()) };
    let what = match rest.take_while(|&(_, point)| is_surrogate(point)).last() {
        Some((last, _)) => format!("characters in position {first}-{last}"),
        None => format!("character '\\u{point:04x}' in position {first}"),
    };
    Err(unplaced(ErrorKind::UnicodeEncodeError, format!("'utf-8' codec can't encode {what}: surrogates not allowed")))
}

pub(super) fn remove_all(original: &Tree, tree: &mut Cow<'_, Tree>) {
    let root = original.root();
    if let Mod { kind: ModKind::Module { body, type_ignores }, .. } = original[root]
        && let Some(body) = without_docstring(body, tree)
    {
        tree.to_mut()[root].kind = ModKind::Module { body, type_ignores };
    }
    for (id, &Stmt { mut kind, .. }) in original.all::<Stmt>() {
        if let StmtKind::FunctionDef { body, .. }
        | StmtKind::AsyncFunctionDef { body, .. }
        | StmtKind::ClassDef { body, .. } = &mut kind
            && let Some(shorter) = without_docstring(*body, tree)
        {
            *body = shorter;
            tree.to_mut()[id].kind = kind;
        }
    }
}

fn without_docstring(body: Body, tree: &mut Cow<'_, Tree>) -> Option<Body> {
    docstring(tree, body)?;
    let tree = tree.to_mut();
    let mut rest = tree[body][1..].to_vec();
    if rest.is_empty() {
        let start = tree.location(tree[tree[body][0]].span).start;
        let end = Position { column: start.column.wrapping_add("pass".len() as u32), ..start };
        let span = tree.add_location(Location { start, end });
        rest.push(tree.add(Stmt { span, kind: StmtKind::Pass }));
    }
    let body = tree.add_list(&rest);
    // A string that has moved to the front must not become the docstring, so it is made an f-string.
    if let Some((string, _)) = docstring(tree, body) {
        let (span, values) = (tree[rest[0]].span, tree.add_list(&[string]));
        let value = tree.add(Expr { span, kind: ExprKind::JoinedStr { values } });
        tree[rest[0]].kind = StmtKind::Expr { value };
    }
    Some(body)
}

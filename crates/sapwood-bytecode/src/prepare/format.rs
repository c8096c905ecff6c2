//! Turns `'%s and %5r' % (a, b)` into an f-string, which runs faster.

use std::fmt::Write;

use sapwood_source::{Location, Position};
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Constant, Conversion, Expr, ExprId, ExprKind, Kind, Prefix};
use sapwood_value::ValueRef;

pub(super) enum Part {
    Literal(Vec<u8>),
    Field { value: ExprId, conversion: Conversion, spec: String },
}

/// The parts of the f-string that means `left % right`, if there surely is one.
pub(super) fn parts(tree: &Tree, left: ExprId, right: ExprId) -> Option<Vec<Part>> {
    let ExprKind::Constant { value: Constant::Str(template), .. } = tree[left].kind else { return None };
    let ExprKind::Tuple { elts, .. } = tree[right].kind else { return None };
    let (mut rest, mut values) = (&tree[template], tree[elts].iter());
    let mut parts = Vec::new();
    loop {
        let literal = literal(&mut rest);
        if !literal.is_empty() {
            parts.push(Part::Literal(literal));
        }
        if rest.split_off_first().is_none() {
            return values.next().is_none().then_some(parts);
        }
        let value = *values.next().filter(|&&value| tree.kind(value) != Kind::Starred)?;
        let (spec, conversion) = directive(&mut rest)?;
        parts.push(Part::Field { value, conversion, spec });
    }
}

pub(super) fn joined_string(tree: &mut Tree, parts: &[Part]) -> ExprKind {
    // CPython gives the new constants -1 for every line and column.
    let nowhere = Position { line: u32::MAX, column: u32::MAX };
    let nowhere = tree.add_location(Location { start: nowhere, end: nowhere });
    let string = |tree: &mut Tree, text: &[u8]| {
        let value = tree.add_constant(ValueRef::Str(text));
        tree.add(Expr { span: nowhere, kind: ExprKind::Constant { value, kind: Prefix::None } })
    };
    let values: Vec<ExprId> = parts
        .iter()
        .map(|part| match *part {
            Part::Literal(ref text) => string(tree, text),
            Part::Field { value, conversion, ref spec } => {
                let format_spec = (!spec.is_empty()).then(|| string(tree, spec.as_bytes()));
                tree.add(Expr {
                    span: tree[value].span,
                    kind: ExprKind::FormattedValue { value, conversion, format_spec },
                })
            }
        })
        .collect();
    ExprKind::JoinedStr { values: tree.add_list(&values) }
}

/// Takes the text up to the next directive, reading `%%` as `%`.
fn literal(rest: &mut &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    loop {
        text.extend(take_while(rest, |byte| byte != b'%'));
        let Some(after) = rest.strip_prefix(b"%%") else { return text };
        text.push(b'%');
        *rest = after;
    }
}

/// Takes what follows a `%`, such as `-10.3s`, and gives the same as a format specification and a conversion.
fn directive(rest: &mut &[u8]) -> Option<(String, Conversion)> {
    let is_left_aligned = take_while(rest, |byte| b"-+ #0".contains(&byte)).contains(&b'-');
    let mut spec = String::new();
    if let width @ 1.. = small_number(rest)? {
        write!(spec, "{}{width}", if is_left_aligned { "" } else { ">" }).ok()?;
    }
    if let Some(after) = rest.strip_prefix(b".") {
        *rest = after;
        write!(spec, ".{}", small_number(rest)?).ok()?;
    }
    let letter = *rest.split_off_first()?;
    let conversion =
        [Conversion::Str, Conversion::Repr, Conversion::Ascii].into_iter().find(|&it| it as u8 == letter)?;
    Some((spec, conversion))
}

/// Takes up to two digits. None at all are 0.
fn small_number(rest: &mut &[u8]) -> Option<u8> {
    let digits = take_while(rest, |byte| byte.is_ascii_digit());
    (digits.len() <= 2).then(|| digits.iter().fold(0, |number, digit| number * 10 + (digit - b'0')))
}

fn take_while<'a>(rest: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|&&byte| wanted(byte)).count());
    taken
}

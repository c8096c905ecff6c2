//! Constants, docstrings, f-strings and t-strings.

use std::ops::Range;

use sapwood_source::grow_stack;
use sapwood_value::{ValueRef, code_points, push_code_point, write_str_repr};

use super::{Precedence, UnparseError, Writer};
use crate::tree::{Conversion, ExprId, ExprKind, Kind, ModKind, Prefix, Tree};
use crate::{Mode, Version, parse, unparse};

/// From this version on, the field of an f-string may hold any quote and backslashes.
const FREE_FIELDS: Version = Version::new(12);

/// One part of an f-string whose quote is not chosen yet.
#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Its text in the output, with everything but quotes escaped.
    text: Range<usize>,
    is_field: bool,
    quoting: Quoting,
}

/// Which quotes in a text get a backslash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quoting {
    None,
    /// The last character, which would run into a closing triple quote.
    Last,
    /// Each one of this kind.
    Every(u8),
}

/// The quotes that could still go round a string, best first.
#[derive(Clone, Copy)]
struct Quotes {
    quotes: [&'static str; 4],
    len: usize,
}

impl Quotes {
    const ALL: Self = Self { quotes: ["'", "\"", "\"\"\"", "'''"], len: 4 };
    const TRIPLE: Self = Self { quotes: ["\"\"\"", "'''", "", ""], len: 2 };

    fn best(self) -> &'static str {
        self.quotes[0]
    }

    /// Those that `keep` accepts, unless there are none.
    fn only(self, keep: impl Fn(&str) -> bool) -> Option<Self> {
        let mut kept = Self { len: 0, ..self };
        for quote in self.quotes[..self.len].iter().filter(|quote| keep(quote)) {
            kept.quotes[kept.len] = quote;
            kept.len += 1;
        }
        (kept.len > 0).then_some(kept)
    }

    /// Those that can go round `text` as it stands.
    fn around(self, text: &[u8]) -> Option<Self> {
        let has_line_break = self.quotes[..self.len].iter().any(|quote| quote.len() == 1) && text.contains(&b'\n');
        self.only(|quote| {
            let mut places = memchr::memchr_iter(quote.as_bytes()[0], text);
            !(has_line_break && quote.len() == 1 || places.any(|at| text[at..].starts_with(quote.as_bytes())))
        })
    }

    /// Narrows the choice for a piece of literal text. Fails if only a quote that is ruled out would do.
    fn fit(&mut self, text: &[u8]) -> Option<Quoting> {
        let Some(free) = self.around(text) else {
            let repr_uses_single = text.contains(&b'"') || !text.contains(&b'\'');
            let single = self.only(|quote| repr_uses_single && quote.starts_with('\''))?;
            *self = Self { len: 1, ..single };
            return Some(Quoting::Every(b'\''));
        };
        *self = free;
        let ends_alike = |quote: &str| text.last() == quote.as_bytes().first();
        self.quotes[..self.len].sort_by_key(|quote| ends_alike(quote));
        Some(if ends_alike(self.best()) { Quoting::Last } else { Quoting::None })
    }
}

/// Whether the text of a constant starts with a sign.
pub(super) fn starts_with_minus(value: ValueRef<'_>) -> bool {
    match value {
        ValueRef::Int(number) => number < 0,
        ValueRef::BigInt(number) => *number < 0.into(),
        ValueRef::Float(number) => number.is_sign_negative() && !number.is_nan(),
        ValueRef::Complex(real, imaginary) => real.to_bits() == 0 && starts_with_minus(ValueRef::Float(imaginary)),
        _ => false,
    }
}

impl Writer<'_> {
    #[inline]
    pub(super) fn constant(&mut self, value: ValueRef<'_>, prefix: Prefix) {
        let start = self.out.len();
        match value {
            ValueRef::Str(text) => {
                self.out.extend((prefix == Prefix::U).then_some(b'u'));
                if self.in_old_field { self.plainly(text, Quotes::ALL) } else { write_str_repr(text, &mut self.out) }
            }
            ValueRef::Ellipsis => self.put("..."),
            ValueRef::Tuple(members) => self.parenthesized_if(true, |this| {
                let mut is_first = true;
                for member in members {
                    this.comma(&mut is_first);
                    grow_stack(|| this.constant(member.as_ref(), Prefix::None));
                }
                this.out.extend((members.len() == 1).then_some(b','));
            }),
            _ => match (value.write_repr(&mut self.out), value) {
                // Too many digits for decimal, in which Python would also refuse to read it.
                (Err(_), ValueRef::BigInt(number)) => self.put(&format!("{number:#x}")),
                (_, ValueRef::Float(_) | ValueRef::Complex(..)) if self.out[start..].contains(&b'n') => {
                    let repr = String::from_utf8_lossy(&self.out.split_off(start)).into_owned();
                    self.put(&repr.replace("inf", "1e309").replace("nan", "(1e309-1e309)"));
                }
                _ => {}
            },
        }
    }

    pub(super) fn docstring(&mut self, text: &[u8]) {
        self.plainly(text, Quotes::TRIPLE);
    }

    /// A string with its line breaks and tabs as they are, in the quote that needs the fewest backslashes.
    fn plainly(&mut self, text: &[u8], mut quotes: Quotes) {
        let quoting = quotes.fit(text).unwrap_or(Quoting::Every(b'\''));
        let quote = quotes.best();
        self.put(quote);
        let start = self.out.len();
        escape(text, !matches!(quoting, Quoting::Every(_)), &mut self.out);
        if quoting != Quoting::None {
            let end = self.out.len();
            self.repeat_quoted(start..end, quoting);
            self.out.drain(start..end);
        }
        self.put(quote);
    }

    /// Writes a range of the output again, with backslashes before quotes.
    fn repeat_quoted(&mut self, text: Range<usize>, quoting: Quoting) {
        if quoting == Quoting::None {
            return self.out.extend_from_within(text);
        }
        for at in text.clone() {
            let byte = self.out[at];
            if quoting == Quoting::Every(byte) || quoting == Quoting::Last && at + 1 == text.end {
                self.out.push(b'\\');
            }
            self.out.push(byte);
        }
    }

    pub(super) fn joined_string(&mut self, prefix: &str, values: &[ExprId]) {
        // Only `u'a' f'{b}'` gives a part whose kind is `u`.
        let tree = self.tree;
        let is_marked = |&id: &ExprId| matches!(tree[id].kind, ExprKind::Constant { kind: Prefix::U, .. });
        if prefix != "f" || !values.iter().any(is_marked) {
            return self.one_joined_string(prefix, values);
        }
        for (index, run) in values.chunk_by(|a, b| !is_marked(a) && !is_marked(b)).enumerate() {
            self.put(if index > 0 { " " } else { "" });
            if is_marked(&run[0]) { self.bare_expr(run[0]) } else { self.one_joined_string(prefix, run) }
        }
        if values.iter().all(is_marked) {
            self.put(" f''");
        }
    }

    /// The quote depends on all the parts, so they are drafted at the end of the output and then moved into place.
    fn one_joined_string(&mut self, prefix: &str, values: &[ExprId]) {
        self.put(prefix);
        let (start, first) = (self.out.len(), self.parts.len());
        for &value in values {
            let part_start = self.out.len();
            self.string_part(value, false);
            let is_field = !matches!(self.tree[value].kind, ExprKind::Constant { .. });
            self.parts.push(Part { text: part_start..self.out.len(), is_field, quoting: Quoting::None });
        }
        let end = self.out.len();
        let quote = self.choose_quote(first);
        self.put(quote);
        for index in first..self.parts.len() {
            let Part { text, quoting, .. } = self.parts[index].clone();
            self.repeat_quoted(text, quoting);
        }
        self.put(quote);
        self.out.drain(start..end);
        self.parts.truncate(first);
    }

    fn choose_quote(&mut self, first: usize) -> &'static str {
        let parts = &mut self.parts[first..];
        let mut allowed = Quotes::ALL;
        if self.version < FREE_FIELDS {
            for part in parts.iter().filter(|part| part.is_field) {
                let free = allowed.around(&self.out[part.text.clone()]);
                self.error = self.error.or(free.is_none().then_some(UnparseError::OutOfQuotes));
                allowed = free.unwrap_or(allowed);
            }
        }
        let mut quotes = allowed;
        let all_fit = parts.iter_mut().all(|part| {
            let text = &self.out[part.text.clone()];
            if part.is_field {
                quotes = quotes.only(|quote| quote.len() == 3 || !text.contains(&b'\n')).unwrap_or(quotes);
                quotes = quotes.around(text).unwrap_or(quotes);
                return true;
            }
            quotes.fit(text).map(|quoting| part.quoting = quoting).is_some()
        });
        if all_fit {
            return quotes.best();
        }
        let quote = allowed.only(|quote| quote == "'''").unwrap_or(allowed).best();
        for part in parts.iter_mut().filter(|part| !part.is_field) {
            part.quoting = Quoting::Every(quote.as_bytes()[0]);
        }
        quote
    }

    fn string_part(&mut self, id: ExprId, in_spec: bool) {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::JoinedStr { values } => {
                grow_stack(|| tree[values].iter().for_each(|&value| self.string_part(value, in_spec)));
            }
            ExprKind::FormattedValue { .. } | ExprKind::Interpolation { .. } => grow_stack(|| self.field(id)),
            ExprKind::Constant { value, .. } if let ValueRef::Str(text) = tree.constant(value) => {
                if in_spec {
                    return escape_spec(text, &mut self.out);
                }
                for piece in text.split_inclusive(|byte| b"{}".contains(byte)) {
                    escape(piece, self.in_old_field, &mut self.out);
                    self.out.extend(piece.last().filter(|byte| b"{}".contains(byte)));
                }
            }
            _ => self.error = Some(UnparseError::NotAStringPart),
        }
    }

    /// Keeps a field's code, written from `start`, apart from the field's own brace, and adds its conversion.
    pub(super) fn end_field_code(&mut self, start: usize, conversion: Conversion) {
        if self.out.get(start) == Some(&b'{') {
            self.out.insert(start, b' ');
        }
        if conversion != Conversion::None {
            self.out.extend([b'!', conversion as u8]);
        }
    }

    /// `{value!conversion:spec}`
    pub(super) fn field(&mut self, id: ExprId) {
        let tree = self.tree;
        let (value, written, conversion, spec) = match tree[id].kind {
            ExprKind::FormattedValue { value, conversion, format_spec } => (value, None, conversion, format_spec),
            ExprKind::Interpolation { value, str, conversion, format_spec } => {
                (value, Some(tree.constant(tree[str])), conversion, format_spec)
            }
            _ => return,
        };
        self.put("{");
        let start = self.out.len();
        if let Some(ValueRef::Str(written)) = written {
            // The tree keeps the spelling of a t-string's field, so any other would be another tree.
            let written = String::from_utf8_lossy(written);
            let may_be_cut = spec.is_some() && conversion == Conversion::None;
            let whole = may_be_cut.then(|| completed(&written, tree, value)).flatten();
            self.put(whole.as_deref().unwrap_or(&written));
        } else {
            let was_in_old_field = std::mem::replace(&mut self.in_old_field, self.version < FREE_FIELDS);
            self.expr(value, Precedence::Or);
            if std::mem::replace(&mut self.in_old_field, was_in_old_field) && self.out[start..].contains(&b'\\') {
                self.error = Some(UnparseError::BackslashInField);
            }
        }
        self.end_field_code(start, conversion);
        if let Some(spec) = spec {
            self.put(":");
            self.string_part(spec, true);
        }
        self.put("}");
    }
}

/// CPython keeps only `a` as the spelling of the field in `t"{a != b:>9}"`. This puts back what it cut from `value`.
fn completed(written: &str, tree: &Tree, value: ExprId) -> Option<String> {
    /// Each try is a parse, and the cut is at the last `!=` that is outside brackets and strings.
    const MOST_TRIES: usize = 16;
    let holds = |kind| tree.walk(value).any(|node| tree.kind(node) == kind);
    // With t-strings inside, the tries would multiply at each level.
    if !holds(Kind::NotEq) || holds(Kind::Interpolation) {
        return None;
    }
    let wanted = unparse(tree, value);
    let spells_value = |code: &str| {
        parse(&format!("({code}\n)"), Mode::Eval).is_ok_and(
            |read| matches!(read[read.root()].kind, ModKind::Expression { body } if unparse(&read, body) == wanted),
        )
    };
    if spells_value(written) {
        return None;
    }
    let tails = wanted.rmatch_indices(" != ").take(MOST_TRIES);
    tails.map(|(at, _)| [written, &wanted[at..]].concat()).find(|code| spells_value(code))
}

/// Appends `text` with backslashes and what cannot be printed escaped, but not quotes.
fn escape(mut text: &[u8], keep_layout: bool, out: &mut Vec<u8>) {
    let is_plain =
        |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'\\') | keep_layout & ((byte == b'\n') | (byte == b'\t'));
    while !text.is_empty() {
        let chunks = text.as_chunks::<16>().0.iter();
        let mut plain =
            16 * chunks.take_while(|chunk| chunk.iter().fold(true, |all, &byte| all & is_plain(byte))).count();
        plain += text[plain..].iter().take_while(|&&byte| is_plain(byte)).count();
        let end = plain + text[plain..].iter().take_while(|&&byte| !is_plain(byte)).count();
        out.extend_from_slice(&text[..plain]);
        if end > plain {
            let opening_quote = out.len();
            write_str_repr(&text[plain..end], out);
            out.pop();
            out.remove(opening_quote);
        }
        text = &text[end..];
    }
}

/// In a format specification CPython leaves unprintable characters as they are; here only those that can be read back.
fn escape_spec(text: &[u8], out: &mut Vec<u8>) {
    for point in code_points(text) {
        match char::from_u32(point) {
            Some(sign @ ('\\' | '\'' | '"')) => out.extend([b'\\', sign as u8]),
            Some('\n') => out.extend(b"\\n"),
            Some('\r' | '\0' | '{' | '}') => out.extend(format!("\\x{point:02x}").bytes()),
            None => out.extend(format!("\\u{point:04x}").bytes()),
            Some(_) => push_code_point(out, point),
        }
    }
}

//! Lists with commas, whose members may have been added, removed or moved. Each member takes its comments along.

use std::ops::Range;

use sapwood_source::Span;
use sapwood_syntax::tree::Kind;

use super::Printer;
use super::inline::{Item, Parent};
use crate::document::{Document, has_line_break, leading_blanks};

/// One member of a model's list, with the text round it.
struct Member<'a, 'i> {
    items: &'a [Item<'i>],
    span: Span,
    /// Space, and comments on lines of their own.
    before: Span,
    /// What stands between the member and its comma, if it has one.
    before_comma: Option<Span>,
    /// The comment at the end of its line, with the space before that; or empty.
    comment: Span,
}

impl<'d> Printer<'_, 'd> {
    /// Writes `wanted` in the layout of `old` and says so, if both have a list.
    pub(super) fn comma_list(&mut self, parent: Parent<'d>, wanted: &[Item<'_>], old: &[Item<'_>]) -> bool {
        let kind = self.draft.tree.kind(parent.node);
        let Some(model) = parent.model else { return false };
        let (Some((mut new_list, new_is_bracketed)), Some((old_list, is_bracketed))) =
            (find_list(kind, wanted), find_list(model.kind(), old))
        else {
            return false;
        };
        if old_list.is_empty() || new_is_bracketed && !is_bracketed || new_list.is_empty() && !new_is_bracketed {
            return false;
        }
        let mut wanted = wanted.to_vec();
        // `from a import (b, c)` keeps the parentheses that it could do without.
        if is_bracketed && !new_is_bracketed {
            wanted.insert(new_list.end, Item::word(")", false));
            wanted.insert(new_list.start, Item::word("(", true));
            new_list = new_list.start + 1..new_list.end + 1;
        }
        self.items(parent, &wanted[..new_list.start], &old[..old_list.start]);
        let document = model.document;
        let start = old_list.start.checked_sub(1).map_or(old[0].span.start, |opener| old[opener].span.end);
        let end = old.get(old_list.end).map_or(old[old.len() - 1].span.end, |closer| closer.span.start);
        let new: Vec<_> =
            wanted[new_list.clone()].split(|item| item.word == ",").filter(|new| !new.is_empty()).collect();
        self.members(parent, document, &new, &old[old_list.clone()], Span::new(start, end));
        self.items(parent, &wanted[new_list.end..], &old[old_list.end..]);
        true
    }

    /// Writes all that is between the brackets. `inside` is that part of the model.
    fn members(
        &mut self,
        parent: Parent<'d>,
        document: &'d Document<'d>,
        new: &[&[Item<'_>]],
        old: &[Item<'_>],
        inside: Span,
    ) {
        let opening_comment = comment_after(document, inside.start, inside.end);
        let old = split_members(document, old, Span::new(opening_comment.end, inside.end));
        let last = &old[old.len() - 1];
        let closing = Span::new(last.comment.end, inside.end);
        let places = self.align(document, new, &old);
        let plain = |before: Span| without_comments(document, before);
        let own_line = old.iter().map(|member| plain(member.before)).find(|&gap| has_line_break(document.text(gap)));
        // A new member gets a line of its own if all the others have one.
        let usual = own_line.filter(|_| old[1..].iter().all(|member| has_line_break(document.text(member.before))));
        self.out.copy(document, opening_comment);
        let mut in_comment = !opening_comment.is_empty();
        for (index, (items, &place)) in new.iter().zip(&places).enumerate() {
            let member = place.map(|place| &old[place]);
            let gap = match member {
                Some(member) if document.has_comment(member.before) => Some(member.before),
                _ if index == 0 => Some(plain(old[0].before)),
                Some(member) if place != Some(0) => Some(member.before),
                _ => usual,
            };
            match gap
                .filter(|&gap| !in_comment || has_line_break(document.text(gap)))
                .or(own_line.filter(|_| in_comment))
            {
                Some(gap) => self.out.copy(document, gap),
                None if in_comment => self.break_line("    "),
                None => self.out.write(" "),
            }
            self.items(parent, items, member.map_or(&[], |member| member.items));
            let is_one_tuple = |count: usize, kind: Kind| count == 1 && kind == Kind::Tuple;
            let keeps_last_comma = last.before_comma.is_some()
                && (has_line_break(document.text(closing))
                    || new.len() == old.len()
                        && !parent.model.is_some_and(|model| is_one_tuple(old.len(), model.kind())));
            let before_comma = member.and_then(|member| member.before_comma).unwrap_or_default();
            self.out.copy(document, before_comma);
            if index + 1 < new.len() || keeps_last_comma || is_one_tuple(new.len(), self.draft.tree.kind(parent.node)) {
                self.out.write(",");
            }
            let comment = member.map_or(Span::default(), |member| member.comment);
            self.out.copy(document, comment);
            in_comment = !comment.is_empty();
        }
        if in_comment && !has_line_break(document.text(closing)) {
            self.break_line("");
        } else if in_comment || !new.is_empty() || document.has_comment(closing) {
            self.out.copy(document, closing);
        }
    }

    fn break_line(&mut self, extra_indent: &str) {
        let indent = [self.out.indent(), extra_indent].concat();
        self.out.line_break();
        self.out.write(&indent);
    }

    /// For each new member, the old one that it came from, or else the next that none came from.
    fn align(&self, document: &Document<'_>, new: &[&[Item<'_>]], old: &[Member<'_, '_>]) -> Vec<Option<usize>> {
        let mut is_taken = vec![false; old.len()];
        let origin = |items: &&[Item<'_>]| {
            let anchors = items.iter().filter_map(|item| self.anchor(item.child?, document));
            let mut places = anchors.filter_map(|anchor| {
                let place = old.partition_point(|member| member.span.end < anchor.end);
                old.get(place).is_some_and(|member| member.span.contains(anchor)).then_some(place)
            });
            places.find(|&place| !std::mem::replace(&mut is_taken[place], true))
        };
        let mut places: Vec<_> = new.iter().map(origin).collect();
        let mut next = 0;
        for place in &mut places {
            if place.is_none() && is_taken.get(next) == Some(&false) {
                (is_taken[next], *place) = (true, Some(next));
            }
            next = place.map_or(next, |place| place + 1);
        }
        places
    }
}

/// Which items are the list of a node, and whether brackets stand round them.
fn find_list(kind: Kind, items: &[Item<'_>]) -> Option<(Range<usize>, bool)> {
    let position = |word: &str| items.iter().position(|item| item.word == word);
    let in_parentheses = position("(").zip(position(")")).map(|(open, close)| (open + 1..close, true));
    let after =
        |keyword: &str, trailing: usize| Some((position(keyword)? + 1..items.len().checked_sub(trailing)?, false));
    match kind {
        Kind::List | Kind::Set | Kind::Dict | Kind::MatchMapping => Some((1..items.len() - 1, true)),
        Kind::MatchSequence if position("[").is_some() => Some((1..items.len() - 1, true)),
        Kind::Call | Kind::ClassDef | Kind::FunctionDef | Kind::AsyncFunctionDef | Kind::MatchClass => in_parentheses,
        Kind::Tuple | Kind::MatchSequence => in_parentheses.or(Some((0..items.len(), false))),
        Kind::Import | Kind::ImportFrom => in_parentheses.or_else(|| after("import", 0)),
        Kind::With | Kind::AsyncWith => in_parentheses.or_else(|| after("with", 1)),
        Kind::Delete => after("del", 0),
        Kind::Lambda => after("lambda", 2),
        _ => None,
    }
}

fn split_members<'a, 'i>(document: &Document<'_>, items: &'a [Item<'i>], inside: Span) -> Vec<Member<'a, 'i>> {
    let mut at = inside.start;
    let member = |with_comma: &'a [Item<'i>]| {
        let comma = with_comma.last().filter(|item| item.word == ",").map(|item| item.span);
        let items = &with_comma[..with_comma.len() - usize::from(comma.is_some())];
        let span = items[0].span.cover(items[items.len() - 1].span);
        let comment = comment_after(document, comma.unwrap_or(span).end, inside.end);
        let before = Span::new(std::mem::replace(&mut at, comment.end), span.start);
        Member { items, span, before, before_comma: comma.map(|comma| Span::new(span.end, comma.start)), comment }
    };
    items.split_inclusive(|item| item.word == ",").map(member).collect()
}

/// The comment that follows `at` on its line, if that is before `limit`.
fn comment_after(document: &Document<'_>, at: u32, limit: u32) -> Span {
    let rest = document.text(Span::new(at, limit));
    Span::new(at, if rest[leading_blanks(rest).len()..].starts_with('#') { document.line_end(at) } else { at })
}

/// The last line break of a gap, with the indentation after it; the whole gap if it has no comment or blank line.
fn without_comments(document: &Document<'_>, gap: Span) -> Span {
    let text = document.text(gap);
    let Some(last) = text.rfind(['\n', '\r']).filter(|_| !text.contains('\\') || text.contains('#')) else {
        return gap;
    };
    Span::new(gap.start + last as u32 - u32::from(text[..=last].ends_with("\r\n")), gap.end)
}

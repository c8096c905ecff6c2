//! Statements, clauses and decorators: things that have lines of their own, with comments above and after them.

use std::ops::Range;

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{Kind, Node};

use super::inline::Parent;
use super::output::shift;
use super::place::{Place, Slot};
use super::{Copied, Model, Printer};
use crate::document::Document;
use crate::fields::{DECORATORS, fields, holds_lines, is_compound, is_definition, nodes_in, nodes_named};

/// What the members of a list of lines are written as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Statement,
    /// Simple statements after the colon of their header.
    SameLine,
    Elif,
    Decorator,
}

/// The lines of a model that a list follows.
#[derive(Clone, Copy)]
pub(super) struct OldLines<'a, 'd> {
    document: &'d Document<'d>,
    nodes: &'a [Node],
    /// Where the comments above the first begin.
    start: u32,
}

/// One member of [`OldLines`], with the text round it.
struct Line<'d> {
    model: Model<'d>,
    /// Its place in the list, with those of the members that count as part of it.
    members: Range<usize>,
    span: Span,
    /// Whole lines of comments or nothing; `None` if other code comes first on its line.
    above: Option<Span>,
    /// The end of its last line; `None` if other code follows there.
    rest: Option<Span>,
    /// Whole lines of comments that are indented more, and so still belong to it.
    below: Span,
}

impl<'d> Printer<'_, 'd> {
    pub(super) fn module(&mut self, root: Node) {
        let document = self.draft.source;
        let old = nodes_named(&document.tree, document.tree.root().into(), "body");
        let start = old.first().map_or(document.len(), |&first| heading_end(document, document.extent(first).start));
        self.out.copy(document, Span::new(0, start));
        let new = nodes_named(&self.draft.tree, root, "body");
        let end = self.lines(&new, Some(OldLines { document, nodes: &old, start }), Role::Statement);
        self.strays_before(document.len());
        self.out.end_line();
        self.out.copy(document, Span::new(end, document.len()));
        if document.len() > 0 && !matches!(document.byte(document.len() - 1), b'\n' | b'\r') {
            let len = self.out.text().trim_end_matches(['\n', '\r']).len();
            self.out.edit().truncate(len);
        }
    }

    /// Writes `new` in the layout of `old`, and gives the offset at which the text of `old` ends.
    pub(super) fn lines(&mut self, new: &[Node], old: Option<OldLines<'_, 'd>>, role: Role) -> u32 {
        // Unchanged statements in a row are copied as one. The last stays apart, since it may share a line with the next.
        let same_length = old.filter(|old| self.draft.is_source(old.document) && old.nodes.len() == new.len());
        let is_unchanged =
            |index: usize| same_length.is_some_and(|old| new.get(index).is_some_and(|&node| node == old.nodes[index]));
        let is_absorbed =
            |index: usize| role == Role::Statement && index > 0 && (index - 1..index + 2).all(is_unchanged);
        let old_nodes = old.map_or(&[][..], |old| old.nodes);
        let (lines, end) = old.map_or((Vec::new(), 0), |old| measure(old, role, is_absorbed));
        let new = &(0..new.len()).filter(|&index| !is_absorbed(index)).map(|index| new[index]).collect::<Vec<_>>()[..];
        let places = self.line_places(new, &lines);
        let mut last_user = vec![None; lines.len()];
        for (index, place) in places.iter().enumerate() {
            last_user[place.clone()].fill(Some(index));
        }
        let (mut is_opened, mut passed) = (vec![false; lines.len()], 0);
        for (index, (&node, place)) in new.iter().zip(&places).enumerate() {
            for gone in (passed..place.start).filter(|&gone| last_user[gone].is_none() && role != Role::SameLine) {
                self.keep_comments_of(&lines[gone]);
            }
            passed = passed.max(place.end);
            let first = place.clone().next().filter(|&first| !std::mem::replace(&mut is_opened[first], true));
            let old = first.map(|first| &lines[first]);
            let is_simple = |node: Node| !is_compound(self.draft.tree.kind(node));
            let shares_line = old.is_some_and(|old| old.above.is_none())
                && index > 0
                && place.start > 0
                && lines[place.start.min(places[index - 1].start)..place.start].iter().all(|line| line.rest.is_none())
                && !places[index - 1].is_empty()
                && is_simple(node)
                && (is_simple(new[index - 1]) || lines[places[index - 1].start].members.len() > 1)
                && !self.out.is_at_line_start();
            if shares_line || role == Role::SameLine {
                self.join_line(index == 0, old);
            } else {
                self.open_line(node, index == 0, old, &lines[place.clone()]);
            }
            if let (Some(old), Role::Statement, Node::Stmt(_)) = (old, role, node)
                && old.model == self.draft.in_source(node)
            {
                let statements = old_nodes[old.members.clone()].to_vec();
                self.copied.push(Copied { statements, span: old.span, at: self.out.text().len() });
            }
            grow_stack(|| self.whole(node, old, role));
            let is_line_over = role != Role::SameLine || index + 1 == new.len();
            for done in place.clone().filter(|&done| last_user[done] == Some(index) && is_line_over) {
                let line = &lines[done];
                let has_comment = line.rest.is_some_and(|rest| line.model.document.has_comment(rest.cover(line.below)));
                if (done + 1 == place.end || has_comment) && (place.len() == 1 || !self.is_kept_elsewhere(line)) {
                    self.close_line(line);
                }
            }
        }
        for gone in (0..lines.len()).filter(|&gone| last_user[gone].is_none() || role == Role::SameLine) {
            match role {
                Role::SameLine => self.close_line(&lines[gone]),
                _ if gone >= passed => self.keep_comments_of(&lines[gone]),
                _ => {}
            }
        }
        end
    }

    /// For each new member, the old ones that it stands for, or else the next that none stands for.
    fn line_places(&self, new: &[Node], lines: &[Line<'d>]) -> Vec<Range<usize>> {
        let Some(document) = lines.first().map(|line| line.model.document) else { return vec![0..0; new.len()] };
        let mut is_taken = vec![false; lines.len()];
        let origin = |&node: &Node| {
            let anchor = self.anchor(node, document)?;
            let first = lines.partition_point(|line| line.span.end <= anchor.start);
            let end = lines.partition_point(|line| line.span.start < anchor.end);
            (first < end && lines[first].span.start <= anchor.start).then(|| is_taken[first..end].fill(true))?;
            Some(first..end)
        };
        let places: Vec<_> = new.iter().map(origin).collect();
        let mut next = 0;
        let settle = |place: Option<Range<usize>>| {
            let is_free = is_taken.get(next) == Some(&false) && !self.is_kept_elsewhere(&lines[next]);
            let place = place.unwrap_or(next..next + usize::from(is_free));
            is_taken[place.clone()].fill(true);
            next = place.end;
            place
        };
        places.into_iter().map(settle).collect()
    }

    fn is_kept_elsewhere(&self, line: &Line<'d>) -> bool {
        self.draft.is_source(line.model.document) && self.draft.is_reused(line.model.node)
    }

    /// The comments above and after a line stay when it goes.
    fn keep_comments_of(&mut self, line: &Line<'d>) {
        if self.is_kept_elsewhere(line) {
            return;
        }
        let document = line.model.document;
        if line.above.is_some() {
            self.out.end_line();
        }
        // The blank lines above a definition are there for its sake.
        if line.above.is_some_and(|above| document.has_comment(above) || !is_definition(line.model.kind())) {
            self.whole_lines(document, line.above, line.span.start);
        }
        self.strays_before(if self.draft.is_source(document) { line.span.end } else { 0 });
        self.close_line(line);
    }

    fn join_line(&mut self, is_first: bool, old: Option<&Line<'d>>) {
        self.out.write(if is_first { "" } else { ";" });
        let Some(Line { model, span, .. }) = old else { return self.out.write(" ") };
        let (document, after) = (model.document, model.document.previous_token_end(span.start));
        let before = if is_first { after - 1 } else { document.previous_token_end(after - 1) };
        // `a ; b`
        if !is_first && before < after - 1 {
            self.out.edit().pop();
            self.out.copy(document, Span::new(before, after));
        }
        self.out.copy(document, Span::new(after, span.start));
    }

    /// Writes what goes above `node`, and its indentation. It takes the place of `covered`, of which `old` is the first.
    fn open_line(&mut self, node: Node, is_first: bool, old: Option<&Line<'d>>, covered: &[Line<'d>]) {
        self.out.end_line();
        let home = self
            .draft
            .home(node)
            .filter(|&home| !matches!(node, Node::Expr(_)) && old.is_none_or(|old| old.model != home));
        if let Some(old) = old {
            self.whole_lines(old.model.document, old.above, old.span.start);
            for line in covered[1..].iter() {
                if !self.is_kept_elsewhere(line) {
                    let above = line.above.filter(|&above| line.model.document.has_comment(above));
                    self.whole_lines(line.model.document, above, line.span.start);
                }
            }
            if self.draft.is_source(old.model.document) {
                let keeps_blocks = self.model(node, Some(old.model)) == Some(old.model);
                let header_end = header_end(old.model).filter(|_| keeps_blocks);
                self.strays_before(header_end.unwrap_or(covered[covered.len() - 1].span.end));
            }
        }
        // A comment above a statement of a replacement is meant for the result.
        if let Some(own) = self.draft.model(node).filter(|&own| old.is_none_or(|old| old.model != own))
            && !self.draft.is_source(own.document)
            && let (Node::Stmt(_), start) = (own.node, own.extent().start)
        {
            let above = lines_above(own.document, start).filter(|&above| own.document.has_comment(above));
            self.whole_lines(own.document, above, start);
        }
        if let Some(home) = home {
            let start = home.extent().start;
            let wants = |&above: &Span| home.document.has_comment(above) || !is_first && old.is_none();
            self.whole_lines(home.document, lines_above(home.document, start).filter(wants), start);
        } else if old.is_none()
            && !is_first
            && self.draft.model(node).is_none()
            && is_definition(self.draft.tree.kind(node))
        {
            (0..if self.indent.is_empty() { 2 } else { 1 }).for_each(|_| self.out.line_break());
        }
        self.indentation(old.map(|old| (old.model.document, old.span.start)));
    }

    /// Writes the block's indentation, or the very bytes before `like` if they mean the same, as after a form feed.
    fn indentation(&mut self, like: Option<(&Document<'_>, u32)>) {
        let before = like.map(|(document, at)| document.text(Span::new(document.line_start(at), at)));
        self.out
            .write(before.filter(|before| before.trim_start_matches('\x0c') == self.indent).unwrap_or(&self.indent));
    }

    /// Copies lines of comments and blank lines that belong to the code at `owner`, from the first not yet written.
    fn whole_lines(&mut self, document: &'d Document<'d>, lines: Option<Span>, owner: u32) {
        let Some(mut lines) = lines.filter(|lines| !lines.is_empty()) else { return };
        if self.draft.is_source(document) {
            if !self.spent.insert(lines.end - 1) {
                return;
            }
            lines.start = self.out.last_written_comment(lines).map_or(lines.start, |last| document.next_line(last.end));
        }
        self.out.end_line();
        let outer = std::mem::replace(&mut self.out.shift, shift(document.indent(owner), &self.indent));
        self.out.copy(document, lines);
        self.out.shift = outer;
    }

    fn strays_before(&mut self, offset: u32) {
        while let [first, rest @ ..] = self.strays
            && first.start < offset
        {
            self.out.end_line();
            self.out.write(&self.indent);
            self.out.copy(self.draft.source, *first);
            self.out.line_break();
            self.strays = rest;
        }
    }

    fn close_line(&mut self, line: &Line<'d>) {
        let document = line.model.document;
        // The last statement in the block of a replacement has written the end of that line.
        if self.draft.is_source(document) || !is_compound(line.model.kind()) {
            self.rest_of_line(document, line.rest);
        }
        self.whole_lines(document, Some(line.below), line.span.start);
    }

    /// Ends the line as the model did, once. A comment that finds the line over gets one of its own.
    fn rest_of_line(&mut self, document: &Document<'_>, rest: Option<Span>) {
        let Some(mut rest) = rest.filter(|rest| !rest.is_empty()) else { return };
        let comment = document.comments()[document.comments_in(rest)].first().copied();
        let is_wanted =
            if self.draft.is_source(document) { self.spent.insert(rest.end - 1) } else { comment.is_some() };
        if !is_wanted {
            return;
        }
        if self.out.is_at_line_start() {
            let Some(comment) = comment else { return };
            self.out.write(&self.indent);
            rest.start = comment.start;
        }
        self.out.copy(document, rest);
        self.out.end_line();
    }

    /// Writes one member, from its first word to its last.
    fn whole(&mut self, node: Node, old: Option<&Line<'d>>, role: Role) {
        let old_model = old.map(|old| old.model);
        if role == Role::Decorator {
            let slot = old_model.map(|old| Slot { old, outer: old.document.grouped(old.extent()) });
            self.out.write("@");
            let outer_shift = old.zip(slot).map(|(line, slot)| {
                self.out.copy(slot.old.document, Span::new(line.span.start + 1, slot.outer.start));
                self.shift_here(slot.old, line.span)
            });
            self.child(node, Place::DECORATOR, slot);
            return outer_shift.into_iter().for_each(|shift| self.out.shift = shift);
        }
        if self.out.is_full() {
            return;
        }
        let model = self.model(node, old_model);
        let extent =
            |model: Model<'d>| old.filter(|old| old.model == model).map_or_else(|| model.extent(), |old| old.span);
        let span = model.map(|model| without_el(model, extent(model))).unwrap_or_default();
        let outer_shift = model.map(|model| self.shift_here(model, span));
        if role == Role::Elif {
            self.out.write("el");
            self.out.join();
        }
        if self.draft.is_original(node) {
            self.out.copy(self.draft.source, span);
        } else if is_compound(self.draft.tree.kind(node)) {
            self.compound(node, model);
        } else if model.is_none()
            && let Some(text) = self.new_docstring(node)
        {
            self.out.write(&text);
        } else {
            self.line(Parent { node, model, inner: None, children: 0 }, span, false);
        }
        outer_shift.into_iter().for_each(|shift| self.out.shift = shift);
        // A statement from another place brings the comments at its end.
        if let Some(own) = self.draft.model(node).filter(|&own| Some(own) != old_model && role != Role::SameLine) {
            let mut line = measure_one(own, own.extent(), None);
            line.rest = line.rest.filter(|&rest| own.document.has_comment(rest));
            if !self.draft.is_source(own.document) && model == Some(own) && is_compound(own.kind()) {
                line.below = Span::default();
            }
            self.close_line(&line);
        }
    }

    fn compound(&mut self, node: Node, model: Option<Model<'d>>) {
        let (tree, kind) = (&self.draft.tree, self.draft.tree.kind(node));
        let old_named = |name| model.map_or_else(Vec::new, |model| nodes_named(&model.document.tree, model.node, name));
        let start = model.and_then(|model| model.document.tree.span(model.node)).unwrap_or_default().start;
        self.decorators(&nodes_named(tree, node, DECORATORS), model, &old_named(DECORATORS), start);
        let header = model.map(|model| without_el(model, Span::new(start, header_end(model).unwrap_or(start))));
        self.line(Parent { node, model, inner: None, children: 0 }, header.unwrap_or_default(), false);
        // A comment on the header of a replacement is meant for the result.
        if let Some(own) = self.draft.model(node).filter(|&own| Some(own) != model) {
            self.rest_of_line(own.document, header_end(own).and_then(|end| own.document.rest_of_line(end)));
        }
        let was_in_try_star = std::mem::replace(&mut self.in_try_star, kind == Kind::TryStar);
        for (info, field) in fields(tree, node).filter(|(info, _)| holds_lines(info) && info.name != DECORATORS) {
            let (new, old) = (nodes_in(tree, field), old_named(info.name));
            let old = model.filter(|_| !old.is_empty()).map(|model| old_lines(model.document, &old));
            match info.name {
                "body" | "cases" => self.block(&new, old),
                "handlers" => drop(self.lines(&new, old, Role::Statement)),
                "orelse" => self.otherwise(kind, &new, old),
                _ => self.clause("finally", &new, old),
            }
        }
        self.in_try_star = was_in_try_star;
    }

    /// Writes the decorators in the place of the indentation before `def`, and then that indentation again.
    fn decorators(&mut self, new: &[Node], model: Option<Model<'d>>, old: &[Node], header: u32) {
        if new.is_empty() && old.is_empty() {
            return;
        }
        let len = self.out.text().trim_end_matches([' ', '\t', '\x0c']).len();
        self.out.edit().truncate(len);
        let old = model.filter(|_| !old.is_empty()).map(|model| OldLines {
            document: model.document,
            nodes: old,
            start: model.document.line_start(model.extent().start),
        });
        let end = self.lines(new, old, Role::Decorator);
        if let Some(OldLines { document, .. }) = old {
            self.whole_lines(document, Some(Span::new(end, document.line_start(header))), header);
        }
        self.out.end_line();
        self.indentation(None);
    }

    /// `else`, or `elif` unless the model spelled it out.
    fn otherwise(&mut self, parent: Kind, new: &[Node], old: Option<OldLines<'_, 'd>>) {
        let is_elif = |model: Model<'_>| without_el(model, model.extent()) != model.extent();
        let was_elif = old.is_some_and(|old| is_elif(Model { document: old.document, node: old.nodes[0] }));
        let is_spelled_out = old.is_some_and(|old| {
            !was_elif
                && (self.draft.is_source(old.document)
                    || !new.iter().any(|&node| self.draft.home(node).is_some_and(is_elif)))
        });
        match new {
            &[only] if parent == Kind::If && self.draft.tree.kind(only) == Kind::If && !is_spelled_out => {
                self.lines(new, old.filter(|_| was_elif), Role::Elif);
            }
            _ if was_elif => {
                if !new.is_empty() {
                    self.clause_header("else", None);
                }
                let inner = [&*self.indent, if new.is_empty() { "" } else { self.out.indent_unit() }].concat();
                self.indented(inner, new, old);
            }
            _ => self.clause("else", new, old),
        }
    }

    fn clause(&mut self, keyword: &str, new: &[Node], old: Option<OldLines<'_, 'd>>) {
        let header = old.map(|old| {
            let end = old.document.previous_token_end(old.document.extent(old.nodes[0]).start);
            (old.document, Span::new(old.document.previous_token_end(end - 1) - keyword.len() as u32, end))
        });
        if let Some((document, header)) = header {
            let from = document.rest_of_line(document.previous_token_end(header.start)).map_or(0, |rest| rest.end);
            let above = Span::new(from, document.line_start(header.start));
            self.whole_lines(
                document,
                Some(above).filter(|&above| !new.is_empty() || document.has_comment(above)),
                header.start,
            );
        }
        if !new.is_empty() {
            self.clause_header(keyword, header);
            self.block(new, old);
        } else if let Some((document, header)) = header.filter(|(document, _)| self.draft.is_source(document)) {
            self.out.end_line();
            self.rest_of_line(document, document.rest_of_line(header.end));
            self.lines(new, old, Role::Statement);
        }
    }

    fn clause_header(&mut self, keyword: &str, old: Option<(&Document<'_>, Span)>) {
        self.out.end_line();
        self.indentation(None);
        match old {
            Some((document, header)) => self.out.copy(document, header),
            None => self.out.write(&format!("{keyword}:")),
        }
    }

    /// Writes what follows the colon of a header.
    fn block(&mut self, new: &[Node], old: Option<OldLines<'_, 'd>>) {
        let mut step = None;
        if let Some(OldLines { document, nodes, .. }) = old {
            let first = document.extent(nodes[0]).start;
            let colon = document.previous_token_end(first);
            let is_source = self.draft.is_source(document);
            let fits = |&node: &Node| {
                let brings_comments =
                    |own: Model<'_>| !self.draft.is_source(own.document) && !own.document.comments().is_empty();
                let stays = if is_source {
                    !self.draft.model(node).is_some_and(brings_comments)
                } else {
                    self.draft.home(node).is_none()
                };
                stays && !is_compound(self.draft.tree.kind(node))
            };
            let rest = document.rest_of_line(colon);
            if rest.is_none() && new.len() <= nodes.len() && new.iter().all(fits) && !self.out.is_at_line_start() {
                self.lines(new, old, Role::SameLine);
                return;
            }
            self.rest_of_line(document, rest);
            let from = self.out.shift.as_ref().map_or(&*self.indent, |(from, _)| from);
            step = document
                .indent(first)
                .strip_prefix(from)
                .filter(|step| is_source && rest.is_some() && !step.is_empty());
        }
        let inner = [&*self.indent, step.unwrap_or_else(|| self.out.indent_unit())].concat();
        self.indented(inner, new, old);
    }

    fn indented(&mut self, indent: String, new: &[Node], old: Option<OldLines<'_, 'd>>) {
        let outer = std::mem::replace(&mut self.indent, indent);
        self.lines(new, old, Role::Statement);
        self.indent = outer;
    }
}

fn old_lines<'a, 'd>(document: &'d Document<'d>, nodes: &'a [Node]) -> OldLines<'a, 'd> {
    let before = document.previous_token_end(document.extent(nodes[0]).start);
    OldLines { document, nodes, start: document.rest_of_line(before).map_or(u32::MAX, |rest| rest.end) }
}

/// The text round each member, and the offset at which all of it ends.
/// A member that `is_absorbed` counts as part of the one before it.
fn measure<'d>(old: OldLines<'_, 'd>, role: Role, is_absorbed: impl Fn(usize) -> bool) -> (Vec<Line<'d>>, u32) {
    let OldLines { document, nodes, start } = old;
    let mut from = Some(start).filter(|&start| start != u32::MAX);
    let lines = (0..nodes.len()).filter(|&index| !is_absorbed(index)).map(|index| {
        let members = index..index + 1 + (index + 1..).take_while(|&next| is_absorbed(next)).count();
        let (node, last) = (nodes[index], nodes[members.end - 1]);
        let span = if role == Role::Decorator { document.decorator(node) } else { document.extent(node) };
        let span = span.cover(document.tree.span(last).unwrap_or(span));
        let above = from.map(|from| Span::new(from, document.line_start(span.start).max(from)));
        let line = Line { members, ..measure_one(Model { document, node }, span, above) };
        from = line.rest.map(|_| line.below.end);
        line
    });
    (lines.collect(), from.unwrap_or(start))
}

fn measure_one(model: Model<'_>, span: Span, above: Option<Span>) -> Line<'_> {
    let document = model.document;
    let rest = document.rest_of_line(span.end);
    let below =
        rest.map(|rest| Span::new(rest.end, document.deeper_comments_end(rest.end, document.indent(span.start).len())));
    Line { model, members: 0..0, span, above, rest, below: below.unwrap_or_default() }
}

/// The comments and blank lines above the statement at `start`, without those of the code before it.
fn lines_above(document: &Document<'_>, start: u32) -> Option<Span> {
    let from = match document.previous_token_end(start) {
        0 => heading_end(document, start),
        before if document.byte(before - 1) == b':' => document.rest_of_line(before)?.end,
        before => document.deeper_comments_end(document.rest_of_line(before)?.end, document.indent(start).len()),
    };
    Some(Span::new(from, document.line_start(start).max(from)))
}

/// The end of the lines that stay at the top of a file: `#!`, the coding declaration, and all before a blank line.
fn heading_end(document: &Document<'_>, first_statement: u32) -> u32 {
    let (mut at, mut end) = (0, 0);
    while at < document.line_start(first_statement) {
        let line = document.text(Span::new(at, document.next_line(at)));
        at += line.len() as u32;
        if line.trim().is_empty() || line.starts_with("#!") || line.contains("coding") {
            end = at;
        }
    }
    end
}

/// The offset after the colon of a header.
fn header_end(model: Model<'_>) -> Option<u32> {
    let tree = &*model.document.tree;
    let (_, block) = fields(tree, model.node).find(|(info, _)| holds_lines(info))?;
    let first = *nodes_in(tree, block).first()?;
    Some(model.document.previous_token_end(model.document.extent(first).start))
}

/// `span` from the `if` of an `elif`.
fn without_el(model: Model<'_>, span: Span) -> Span {
    let is_elif = model.kind() == Kind::If && model.document.byte(span.start) == b'e';
    Span::new(span.start + if is_elif { 2 } else { 0 }, span.end)
}

//! Writes the words and signs of one node, keeping those of its model that still fit and the space between them.

use sapwood_source::Span;
use sapwood_syntax::tree::{ExprKind, Kind, Node};
use sapwood_syntax::{Outline, Precedence, Tree, Unparser};

use super::place::{Place, Rank, Slot};
use super::{Model, Printer};
use crate::document::{Document, has_line_break, is_word_char};
use crate::fields::{fields, holds_lines, is_derived, nodes_in, same_field};

/// A word, a sign or a child in the line of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item<'a> {
    /// Empty for a child.
    pub word: &'a str,
    pub child: Option<Node>,
    /// In a model, where it is. A child's span takes in the parentheses that group it.
    pub span: Span,
    /// In an outline, whether a space comes first.
    pub is_spaced: bool,
    /// In an outline, how many children come before.
    pub index: usize,
}

/// The node whose line is being written.
#[derive(Clone, Copy)]
pub(super) struct Parent<'d> {
    pub node: Node,
    pub model: Option<Model<'d>>,
    /// The place of every child, where that depends on the node's own.
    pub inner: Option<Place>,
    pub children: usize,
}

impl<'a> Item<'a> {
    pub fn word(word: &'a str, is_spaced: bool) -> Self {
        Self { word, child: None, span: Span::default(), is_spaced, index: 0 }
    }
}

impl<'d> Printer<'_, 'd> {
    /// Writes a node that is part of a line, without the parentheses that its place may need.
    pub(super) fn inline(&mut self, node: Node, model: Option<Model<'d>>, place: Place, old: Option<Model<'d>>) {
        let (tree, kind) = (&self.draft.tree, self.draft.tree.kind(node));
        let holds_loose_star = matches!(node, Node::Expr(id)
            if matches!(tree[id].kind, ExprKind::Starred { value, .. } if Precedence::of(tree, value) < Precedence::BitOr));
        if self.draft.is_original(node) && !holds_loose_star {
            return self.out.copy(self.draft.source, self.draft.source.extent(node));
        }
        let has_brackets = matches!(kind, Kind::Tuple | Kind::GeneratorExp) && self.has_brackets(node, model, place);
        let inner = match kind {
            Kind::Constant | Kind::JoinedStr | Kind::TemplateStr => return self.literal(node, model, old),
            Kind::Starred => Some(place.after_star()),
            Kind::Tuple => Some(place.in_tuple(has_brackets)),
            _ => None,
        };
        let span = model.map(Model::extent).unwrap_or_default();
        self.line(Parent { node, model, inner, children: 0 }, span, has_brackets);
    }

    /// Writes a node, or its header if it has blocks. `span` is the same part of its model.
    pub(super) fn line(&mut self, mut parent: Parent<'d>, span: Span, has_brackets: bool) {
        if let Some(model) = parent.model
            && let Some(pairs) = self.pair_up(parent.node, model)
        {
            parent.children = pairs.len();
            return self.fill_in(parent, model, span, &pairs);
        }
        let mut outline = Unparser::new(&self.draft.tree).outline(parent.node);
        parent.children = outline.holes.len();
        if self.in_try_star && matches!(parent.node, Node::ExceptHandler(_)) {
            outline.text.insert("except".len(), '*');
            outline.holes.iter_mut().for_each(|(offset, _)| *offset += 1);
        }
        let mut wanted = outline_items(&outline);
        match self.draft.tree.kind(parent.node) {
            Kind::Tuple if has_brackets && parent.children > 0 => {
                wanted.insert(0, Item::word("(", false));
                wanted.push(Item::word(")", false));
            }
            Kind::GeneratorExp if !has_brackets => wanted = wanted[1..wanted.len() - 1].to_vec(),
            _ => {}
        }
        let old = parent.model.map_or_else(Vec::new, |model| model_items(model, span));
        if !self.comma_list(parent, &wanted, &old) {
            self.items(parent, &wanted, &old);
        }
    }

    /// The children of `node` with those of its model, in the order of the text, if nothing else differs.
    pub(super) fn pair_up(&self, node: Node, model: Model<'d>) -> Option<Vec<(Node, Node)>> {
        let (tree, old_tree) = (&self.draft.tree, &*model.document.tree);
        let mut pairs = Vec::new();
        if !pair_fields(tree, node, old_tree, model.node, &mut pairs) {
            return None;
        }
        pairs.sort_by_key(|&(_, old)| old_tree.span(old));
        // The members of a list that change places take their comments along.
        let is_moved = |&(new, old): &(Node, Node)| {
            new != old && self.is_from_elsewhere(new, model.document, model.document.extent(old))
        };
        let is_string = matches!(model.kind(), Kind::JoinedStr | Kind::TemplateStr);
        (is_string || !self.draft.is_source(model.document) || !pairs.iter().any(is_moved)).then_some(pairs)
    }

    /// Copies the model, with other text for the children that changed.
    fn fill_in(&mut self, parent: Parent<'d>, model: Model<'d>, span: Span, pairs: &[(Node, Node)]) {
        let mut at = span.start;
        let is_source = self.draft.is_source(model.document) && model.kind() != Kind::Starred;
        for (index, &(new, old)) in pairs.iter().enumerate().filter(|(_, (new, old))| !is_source || new != old) {
            let outer = outer_span(model.at(old), span);
            self.out.copy(model.document, Span::new(at, outer.start));
            self.place_child(parent, new, index, Some(Slot { old: model.at(old), outer }));
            at = outer.end;
        }
        self.out.copy(model.document, Span::new(at, span.end));
    }

    pub(super) fn place_child(&mut self, parent: Parent<'d>, child: Node, index: usize, slot: Option<Slot<'d>>) {
        let rank = Rank { index, count: parent.children };
        let place =
            parent.inner.unwrap_or_else(|| Place::of(&self.draft.tree, parent.node, child, rank, self.out.text()));
        self.child(child, place, slot);
    }

    /// Writes `wanted`. Items at either end that `old` also has keep the space and comments before them.
    pub(super) fn items(&mut self, parent: Parent<'d>, wanted: &[Item<'_>], old: &[Item<'_>]) {
        let document = parent.model.map_or(self.draft.source, |model| model.document);
        let agrees = |(new, old): &(&Item<'_>, &Item<'_>)| {
            new.word == old.word && new.child.is_none_or(|child| !self.is_from_elsewhere(child, document, old.span))
        };
        let prefix = wanted.iter().zip(old).take_while(agrees).count();
        let suffix = wanted[prefix..].iter().rev().zip(old[prefix..].iter().rev()).take_while(agrees).count();
        let is_parallel = wanted.len() == old.len()
            && wanted.iter().zip(old).all(|(new, old)| new.child.is_some() == old.child.is_some());
        let counterpart = |index: usize| match wanted.len() - index {
            _ if index < prefix || is_parallel => Some(index),
            from_end if from_end <= suffix => Some(old.len() - from_end),
            _ => None,
        };
        let is_alike = |index: usize| counterpart(index).is_some_and(|place| old[place].word == wanted[index].word);
        for (index, item) in wanted.iter().enumerate() {
            let place = counterpart(index);
            let gap =
                place.filter(|&place| place > 0).map(|place| Span::new(old[place - 1].span.end, old[place].span.start));
            match gap {
                _ if index == 0 => {}
                Some(gap) if is_alike(index - 1) && is_alike(index) || has_line_break(document.text(gap)) => {
                    self.out.copy(document, gap);
                }
                _ => self.out.write(if item.is_spaced { " " } else { "" }),
            }
            let slot = place
                .zip(parent.model)
                .and_then(|(place, model)| Some(Slot { old: model.at(old[place].child?), outer: old[place].span }));
            match item.child {
                Some(child) => self.place_child(parent, child, item.index, slot),
                None => self.out.write(item.word),
            }
        }
    }
}

/// Whether two nodes differ only in their children. Parameters and the parts of a string count as their owner's.
fn pair_fields(tree: &Tree, node: Node, old_tree: &Tree, old: Node, pairs: &mut Vec<(Node, Node)>) -> bool {
    let kind = tree.kind(node);
    kind == old_tree.kind(old)
        && fields(tree, node).zip(old_tree.fields(old)).all(|((info, new_field), old_field)| {
            let is_part = matches!(kind, Kind::JoinedStr | Kind::TemplateStr) || info.name == "format_spec";
            let mut pair = |new, old| {
                if is_part || matches!(new, Node::Arguments(_)) {
                    return pair_fields(tree, new, old_tree, old, pairs);
                }
                pairs.push((new, old));
                true
            };
            is_derived(info) || holds_lines(info) || same_field((tree, new_field), (old_tree, old_field), &mut pair)
        })
}

/// The text of a child with the parentheses that group it, if those are its parent's to give.
pub(super) fn outer_span(child: Model<'_>, parent: Span) -> Span {
    let inner = child.extent();
    let outer =
        if matches!(child.node, Node::Expr(_) | Node::Pattern(_)) { child.document.grouped(inner) } else { inner };
    Span::new(outer.start.max(parent.start), outer.end.min(parent.end))
}

fn outline_items(outline: &Outline) -> Vec<Item<'_>> {
    let (mut items, mut at) = (Vec::new(), 0);
    let holes = outline.holes.iter().map(|&(offset, child)| (offset, Some(child)));
    for (index, (end, child)) in holes.chain([(outline.text.len(), None)]).enumerate() {
        let mut gap = &outline.text[at..end];
        while let word = first_word(gap.trim_start_matches(' '))
            && !word.is_empty()
        {
            items.push(Item::word(word, gap.starts_with(' ')));
            gap = &gap.trim_start_matches(' ')[word.len()..];
        }
        items.extend(child.map(|_| Item { child, index, ..Item::word("", !gap.is_empty()) }));
        at = end;
    }
    items
}

fn model_items(model: Model<'_>, span: Span) -> Vec<Item<'_>> {
    let document: &Document<'_> = model.document;
    let mut children = Vec::new();
    line_children(&document.tree, model.node, &mut children);
    let mut children: Vec<_> =
        children.into_iter().map(|child| (outer_span(model.at(child), span), Some(child))).collect();
    children.sort_by_key(|&(outer, _)| outer);
    let (mut items, mut at) = (Vec::new(), span.start);
    for (outer, child) in children.into_iter().chain([(Span::at(span.end), None)]) {
        while let start = document.next_token(at)
            && start < outer.start
        {
            let word = first_word(document.text(Span::new(start, outer.start)));
            at = start + word.len() as u32;
            items.push(Item { span: Span::new(start, at), ..Item::word(word, false) });
        }
        items.extend(child.map(|_| Item { child, span: outer, ..Item::word("", false) }));
        at = outer.end;
    }
    items
}

/// The children that an outline has holes for.
fn line_children(tree: &Tree, node: Node, children: &mut Vec<Node>) {
    for (_, field) in fields(tree, node).filter(|(info, _)| !holds_lines(info)) {
        for child in nodes_in(tree, field).into_iter().filter(|&child| tree.span(child).is_some()) {
            if matches!(child, Node::Arguments(_)) {
                line_children(tree, child, children)
            } else {
                children.push(child)
            }
        }
    }
}

/// A name, an operator or one other character.
fn first_word(text: &str) -> &str {
    let is_operator = |character| "+-*/%@&|^~<>=!".contains(character);
    let len = match text.chars().next() {
        Some(first) if is_word_char(first) => text.find(|character| !is_word_char(character)),
        Some(first) if is_operator(first) => text.find(|character| !is_operator(character)),
        first => first.map(char::len_utf8),
    };
    &text[..len.unwrap_or(text.len())]
}

//! Makes a [`Draft`] of a tree that was built apart from the source, by finding which node of the source each one is.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use sapwood_source::{Position, Span, grow_stack};
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{BuildError, ExprKind, Field, FieldInfo, Kind, Node, Prefix};
use sapwood_value::ValueRef;

use super::draft::{Draft, History, NewField};
use crate::fields::{fields, is_derived, nodes_in, same_code, same_field};

/// How many members of a list are searched for the like of a node that has no location.
const LOOK_AHEAD: usize = 32;

/// Adds `changed` to the draft, and gives its root there.
pub(super) fn import(draft: &mut Draft<'_>, changed: &Tree) -> Result<Node, BuildError> {
    let source = &*draft.source.tree;
    let mut importer = Importer { draft, source, changed, by_span: OnceCell::new() };
    importer.node(changed.root().into(), Some(source.root().into()))
}

struct Importer<'a, 'd> {
    draft: &'a mut Draft<'d>,
    source: &'d Tree,
    changed: &'a Tree,
    /// The located nodes of the source. Several can have one span, as a statement and its expression do.
    by_span: OnceCell<FxHashMap<Span, Vec<Node>>>,
}

impl<'a> Importer<'a, '_> {
    /// `guess` is the node that stood in this place.
    fn node(&mut self, node: Node, guess: Option<Node>) -> Result<Node, BuildError> {
        let (source, changed) = (self.source, self.changed);
        if changed.span(node).is_none() {
            return Ok(node);
        }
        let kind = changed.kind(node);
        let guess = guess.filter(|&guess| source.kind(guess) == kind);
        let (span, located) = self.locate(node, guess);
        let before = located.or(guess);
        let mut old_fields = before.map(|before| source.fields(before));
        let (mut new, mut is_unchanged) = (Vec::with_capacity(kind.fields().len()), before.is_some());
        for (info, field) in fields(changed, node) {
            let old = old_fields.as_mut().and_then(Iterator::next);
            let field = self.field(kind, info, field, old)?;
            is_unchanged &= is_derived(info) || old.is_some_and(|old| self.is_identical(&field, old));
            new.push(field);
        }
        if let Some(before) = before.filter(|_| is_unchanged) {
            return Ok(before);
        }
        match new[..] {
            [NewField::One(Field::Text(name)), _] if kind == Kind::Name => return Ok(self.draft.add_name(name, span)),
            [NewField::One(Field::Constant(value)), NewField::One(prefix)]
                if !matches!((value, prefix), (ValueRef::Str(_), Field::Text(_))) =>
            {
                return self.draft.add_constant(value, span);
            }
            _ => {}
        }
        let model = before.filter(|&before| !kind.category().is_located() || self.keeps_a_child(&new, before));
        let span = model.and_then(|model| source.span(model)).unwrap_or(span);
        let model = model.map(|model| self.draft.in_source(model));
        self.draft.add(kind, span, new, History { model, differs_from: None })
    }

    /// The span of the source that a node's location names, if some node has it, and the node of the same kind there.
    fn locate(&self, node: Node, guess: Option<Node>) -> (Span, Option<Node>) {
        let (source, kind) = (self.source, self.changed.kind(node));
        let span = self.changed.span(node).filter(|span| kind.category().is_located() && !span.is_empty());
        let offset = |at: Position| source.lines().line_span(at.line)?.start.checked_add(at.column);
        let location = span.map(|span| self.changed.location(span));
        let Some(span) = location.and_then(|at| Some(Span::new(offset(at.start)?, offset(at.end)?))) else {
            return (Span::default(), None);
        };
        if guess.is_some_and(|guess| source.span(guess) == Some(span)) {
            return (span, guess);
        }
        let by_span = self.by_span.get_or_init(|| {
            let mut by_span = FxHashMap::<_, Vec<_>>::default();
            for node in source.walk(source.root()).filter(|&node| source.kind(node).category().is_located()) {
                by_span.entry(source.span(node).unwrap_or_default()).or_default().push(node);
            }
            by_span
        });
        let Some(nodes) = by_span.get(&span) else { return (Span::default(), None) };
        (span, nodes.iter().copied().find(|&node| source.kind(node) == kind))
    }

    /// A location alone proves little: `copy_location` and `fix_missing_locations` give it to wrappers and new children.
    fn keeps_a_child(&self, new: &[NewField<'_>], before: Node) -> bool {
        let span = self.source.span(before).unwrap_or_default();
        let mut members = new.iter().flat_map(|field| match field {
            NewField::One(field) => std::slice::from_ref(field),
            NewField::List(members) => members,
        });
        let is_inside = |home: Span| span.contains(home) && !home.is_empty();
        !self.draft.is_reused(before)
            && members.clone().all(|member| !matches!(*member, Field::Node(child) if child == before))
            && members.any(|member| {
                matches!(*member, Field::Node(child)
                    if self.draft.home(child).and_then(|home| self.source.span(home.node)).is_some_and(is_inside))
            })
    }

    fn is_identical(&self, new: &NewField<'_>, old: Field<'_>) -> bool {
        let one = |new, old| same_field((&self.draft.tree, new), (self.source, old), &mut |a, b| a == b);
        match (new, old) {
            (NewField::List(new), Field::List(old)) => {
                new.len() == old.len() && new.iter().zip(old.iter(self.source)).all(|(&new, old)| one(new, old))
            }
            (NewField::One(new), old) => one(*new, old),
            (NewField::List(_), _) => false,
        }
    }

    fn field(
        &mut self,
        kind: Kind,
        info: &FieldInfo,
        field: Field<'a>,
        old: Option<Field<'_>>,
    ) -> Result<NewField<'a>, BuildError> {
        Ok(match field {
            Field::List(_) if is_derived(info) => NewField::List(Vec::new()),
            Field::List(items) => {
                let old = old.map_or_else(Vec::new, |old| nodes_in(self.source, old));
                let members = self.list(items.iter(self.changed).collect(), &old)?;
                let is_string = matches!(kind, Kind::JoinedStr | Kind::TemplateStr);
                NewField::List(if is_string { self.join_text_parts(members) } else { members })
            }
            Field::Node(child) => {
                let guess = if let Some(Field::Node(old)) = old { Some(old) } else { None };
                NewField::One(Field::Node(grow_stack(|| self.node(child, guess))?))
            }
            Field::Absent if info.name == "level" => NewField::One(Field::Int(0)),
            scalar => NewField::One(scalar),
        })
    }

    /// Each member is guessed to be the next one of `old` that no other member is, or its like a little further on.
    fn list(&mut self, mut members: Vec<Field<'a>>, old: &[Node]) -> Result<Vec<Field<'a>>, BuildError> {
        let (source, changed) = (self.source, self.changed);
        let mut places = Vec::with_capacity(members.len());
        let mut is_taken = vec![false; old.len()];
        for node in members.iter().filter_map(|&member| if let Field::Node(node) = member { Some(node) } else { None })
        {
            let next = old.get(places.len()).copied().filter(|&next| source.kind(next) == changed.kind(node));
            let place = self.locate(node, next).1.and_then(|located| {
                let place = old.binary_search_by_key(&source.span(located), |&old| source.span(old)).ok()?;
                is_taken[place] = true;
                Some(place)
            });
            places.push(place);
        }
        let (mut next, is_same_length) = (0, places.len() == old.len());
        let nodes =
            members.iter_mut().filter_map(|member| if let Field::Node(node) = member { Some(node) } else { None });
        for (index, (node, place)) in nodes.zip(places).enumerate() {
            let mut free = (next..old.len()).take(LOOK_AHEAD).filter(|&place| !is_taken[place]);
            let like = || free.find(|&place| same_code(changed, *node, source, old[place]));
            let place = place.or_else(like).or((is_same_length && !is_taken[index]).then_some(index));
            next = place.map_or(next, |place| place + 1);
            *node = grow_stack(|| self.node(*node, place.map(|place| old[place])))?;
        }
        Ok(members)
    }

    /// The parser never gives an f-string two pieces of text side by side, or an empty one.
    fn join_text_parts(&mut self, parts: Vec<Field<'a>>) -> Vec<Field<'a>> {
        let text_of = |tree: &Tree, part: &Field<'_>| match *part {
            Field::Node(Node::Expr(id))
                if let ExprKind::Constant { value, .. } = tree[id].kind
                    && let ValueRef::Str(text) = tree.constant(value) =>
            {
                Some(text.to_vec())
            }
            _ => None,
        };
        let parts: Vec<_> = parts.into_iter().map(|part| (part, text_of(&self.draft.tree, &part))).collect();
        let mut joined = Vec::with_capacity(parts.len());
        for run in parts.chunk_by(|a, b| a.1.is_some() && b.1.is_some()) {
            let text: Vec<u8> = run.iter().flat_map(|(_, text)| text.iter().flatten().copied()).collect();
            match run {
                [(_, Some(_)), ..] if text.is_empty() => {}
                [(part, _)] => joined.push(*part),
                _ => {
                    let value = self.draft.tree.add_constant(ValueRef::Str(&text));
                    let kind = ExprKind::Constant { value, kind: Prefix::None };
                    joined.push(Field::Node(self.draft.add_expr(kind, Span::default())));
                }
            }
        }
        joined
    }
}

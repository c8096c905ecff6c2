//! Changes the tree: puts each match's replacement in its place, from the outside in.
//!
//! Only the source's nodes are searched, and only captures are looked into. So a match inside a capture is rewritten,
//! one inside the rest of a match is used up, and a replacement's own output is never seen.

use rustc_hash::{FxHashMap, FxHashSet};
use sapwood_source::grow_stack;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Category, Context, Field, FieldInfo, FieldType, Kind, Node, Shape as Arity, StmtKind};
use sapwood_value::Value;

use super::part::{Part, Sign, Use, use_of};
use super::shape::{Shape, Sort, Template, variable_name};
use super::{Match, SkipReason, compute};
use crate::fields::{fields, holds_lines, is_compound, nodes_in};
use crate::patch::{Draft, History, Model, NewField};

type Result<T> = std::result::Result<T, SkipReason>;

/// What became of a match.
#[derive(Clone, Debug)]
pub(super) enum Fate {
    /// It was inside another match, or its replacement is the same code.
    Unused,
    Applied,
    Skipped(SkipReason),
}

pub(super) struct Substitution<'s, 'd> {
    draft: &'s mut Draft<'d>,
    source: &'d Tree,
    matches: &'s [Match<'d>],
    /// The matches to apply, by position, and what became of each.
    chosen: &'s [usize],
    pub fates: Vec<Fate>,
    /// By first node: the place in `chosen` of the match of an expression, and of statements or decorators.
    by_node: FxHashMap<(Node, bool), usize>,
    /// What was made of a node and of a match, for a capture that is used twice.
    rebuilt: FxHashMap<Node, Node>,
    replaced: FxHashMap<Node, Vec<Node>>,
}

/// The match whose replacement is being built.
#[derive(Clone, Copy)]
struct Scene<'s, 'd> {
    found: &'s Match<'d>,
    template: &'d Template,
}

impl<'s, 'd> Substitution<'s, 'd> {
    pub fn new(draft: &'s mut Draft<'d>, matches: &'s [Match<'d>], chosen: &'s [usize]) -> Self {
        draft.restart();
        let key = |found: &Match<'_>| (found.hit.first, found.rule.pattern.sort != Sort::Expression);
        let by_node = chosen.iter().enumerate().rev().map(|(place, &index)| (key(&matches[index]), place)).collect();
        let (source, fates) = (&*draft.source.tree, vec![Fate::Unused; chosen.len()]);
        Self {
            draft,
            source,
            matches,
            chosen,
            fates,
            by_node,
            rebuilt: FxHashMap::default(),
            replaced: FxHashMap::default(),
        }
    }

    /// A node of the source, with the matches at and inside it replaced.
    pub fn node(&mut self, node: Node) -> Node {
        if let Some((place, scene)) = self.match_at(node, false)
            && let Some(new) = self.settle(place, &[node], |this| this.expression(scene, node).map(|new| vec![new]))
        {
            return new[0];
        }
        self.inside(node)
    }

    /// Statements or decorators of the source, with the matches at and inside them replaced.
    pub fn lines(&mut self, mut nodes: &[Node]) -> Vec<Node> {
        let mut new = Vec::with_capacity(nodes.len());
        while let [first, ..] = *nodes {
            let as_statement = || {
                let Node::Stmt(id) = first else { return None };
                let StmtKind::Expr { value } = self.source[id].kind else { return None };
                self.match_at(value.into(), false).filter(|(_, scene)| scene.template.sort == Sort::Statements)
            };
            // A capture can end in the middle of a run that matches.
            let found = self
                .match_at(first, true)
                .or_else(as_statement)
                .filter(|(_, scene)| scene.found.hit.count <= nodes.len());
            let count = found.map_or(1, |(_, scene)| scene.found.hit.count);
            let replaced = found.and_then(|(place, scene)| {
                self.settle(place, &nodes[..count], |this| this.replacement(scene, this.source.kind(first).category()))
            });
            nodes = &nodes[if replaced.is_some() { count } else { 1 }..];
            match replaced {
                Some(replaced) => new.extend(replaced),
                None => new.push(self.node(first)),
            }
        }
        new
    }

    fn match_at(&self, node: Node, is_line: bool) -> Option<(usize, Scene<'s, 'd>)> {
        let place = *self.by_node.get(&(node, is_line))?;
        let found = &self.matches[self.chosen[place]];
        let is_open = !matches!(self.fates[place], Fate::Skipped(_));
        Some((place, Scene { found, template: found.rule.template.as_ref().filter(|_| is_open)? }))
    }

    /// Notes what became of a match, and gives what is to stand in its place.
    fn settle(
        &mut self,
        place: usize,
        old: &[Node],
        replace: impl FnOnce(&mut Self) -> Result<Vec<Node>>,
    ) -> Option<Vec<Node>> {
        if let Some(known) = self.replaced.get(&old[0]) {
            return Some(known.clone());
        }
        let mut new = replace(self).map_err(|reason| self.fates[place] = Fate::Skipped(reason)).ok()?;
        if new.len() == old.len() && new.iter().zip(old).all(|(&new, &old)| self.draft.is_same_code(new, old)) {
            new.copy_from_slice(old);
        } else {
            self.fates[place] = Fate::Applied;
            if let ([new], [old]) = (&new[..], old) {
                self.draft.note_difference(*new, *old);
            }
        }
        self.draft.note_reused(&new);
        self.replaced.insert(old[0], new.clone());
        Some(new)
    }

    /// A node of the source, with the matches inside it replaced.
    fn inside(&mut self, node: Node) -> Node {
        if !self.has_match_in(node) {
            return node;
        }
        if let Some(&known) = self.rebuilt.get(&node) {
            return known;
        }
        let (source, mut is_changed) = (self.source, false);
        let mut new = Vec::new();
        for (info, field) in fields(source, node) {
            let mut child = |field: Field<'d>| {
                let Field::Node(old) = field else { return field };
                let new = grow_stack(|| self.node(old));
                is_changed |= new != old;
                Field::Node(new)
            };
            new.push(match field {
                Field::List(_) if holds_lines(info) => {
                    let old = nodes_in(source, field);
                    let lines = grow_stack(|| self.lines(&old));
                    is_changed |= lines != old;
                    NewField::List(lines.into_iter().map(Field::Node).collect())
                }
                Field::List(items) => NewField::List(items.iter(source).map(child).collect()),
                one => NewField::One(child(one)),
            });
        }
        let history = History { model: Some(self.draft.in_source(node)), differs_from: Some(node) };
        let (kind, span) = (source.kind(node), source.span(node).unwrap_or_default());
        let rebuilt = if is_changed { self.draft.add(kind, span, new, history).unwrap_or(node) } else { node };
        self.rebuilt.insert(node, rebuilt);
        rebuilt
    }

    fn has_match_in(&self, node: Node) -> bool {
        let span = match node {
            Node::Mod(_) => return true,
            Node::Stmt(_) => self.draft.source.extent(node),
            _ if let Some(span) = self.source.span(node) => span,
            _ => return false,
        };
        let start = |index: &usize| self.matches[*index].span.start;
        self.chosen
            .get(self.chosen.partition_point(|index| start(index) < span.start))
            .is_some_and(|index| start(index) < span.end)
    }

    fn expression(&mut self, scene: Scene<'s, 'd>, old: Node) -> Result<Node> {
        if scene.template.sort == Sort::Statements {
            return Err(SkipReason::NotAStatement);
        }
        let [new] = self.replacement(scene, Category::Expr)?[..] else { return Err(SkipReason::Misfit) };
        if self.draft.tree.kind(new) == Kind::Starred
            && self.source.kind(old) != Kind::Starred
            && self.draft.home(new).is_some()
        {
            return Err(SkipReason::Misfit);
        }
        self.in_context(new, context_of(self.source, old))
    }

    fn in_context(&mut self, node: Node, context: Context) -> Result<Node> {
        self.draft.with_context(node, context).ok_or(SkipReason::NotATarget)
    }

    fn replacement(&mut self, scene: Scene<'s, 'd>, category: Category) -> Result<Vec<Node>> {
        if scene
            .template
            .homeless_decorators
            .iter()
            .any(|&variable| !scene.found.hit.captures[variable].parts().is_empty())
        {
            return Err(SkipReason::Decorators);
        }
        let parts = self.members(scene, &scene.template.shapes, &mut None)?;
        let as_node =
            |part| Part::Field(self.convert(scene, part, FieldType::Node(category))?).node().ok_or(SkipReason::Misfit);
        parts.into_iter().map(as_node).collect()
    }

    /// What some shapes stand for. `owner` becomes the node of the source that a run among them was taken from.
    fn members(
        &mut self,
        scene: Scene<'s, 'd>,
        shapes: &'d [Shape],
        owner: &mut Option<Node>,
    ) -> Result<Vec<Part<'d>>> {
        let mut parts = Vec::with_capacity(shapes.len());
        for shape in shapes {
            let field = match shape {
                Shape::Hole(hole) | Shape::Run(hole) => {
                    let capture = &scene.found.hit.captures[hole.variable];
                    if matches!(shape, Shape::Run(_)) && !capture.parts().is_empty() {
                        owner.get_or_insert(capture.owner);
                    }
                    self.captured(scene, capture.parts(), &mut parts);
                    continue;
                }
                Shape::Pair(sign, pair) => {
                    let mut half = |shape, category| -> Result<_> {
                        let field = self.single(scene, shape, FieldType::Node(category), &mut None)?;
                        Ok(Part::Field(field).node())
                    };
                    let first = half(&pair[0], if *sign == Sign::Entry { Category::Expr } else { Category::Arg })?;
                    parts.push(Part::Pair(*sign, first, half(&pair[1], Category::Expr)?));
                    continue;
                }
                Shape::List(shapes) => return self.members(scene, shapes, owner),
                Shape::Node { kind, node, fields } => {
                    Field::Node(grow_stack(|| self.build(scene, *kind, *node, fields, owner))?)
                }
                Shape::Computed(id) => {
                    let value =
                        compute::evaluate(&scene.template.document.tree, *id, &|name| self.value_of(scene, name))?;
                    Field::Node(self.draft.add_constant(value.as_ref(), scene.found.span)?)
                }
                Shape::Symbol(symbol) => Field::Node(*symbol),
                Shape::Text(text) => Field::Text(text),
                Shape::Int(number) => Field::Int(*number),
                Shape::Constant(value) => Field::Constant(value.as_ref()),
                Shape::Absent | Shape::Ignored => Field::Absent,
            };
            parts.push(Part::Field(field));
        }
        Ok(parts)
    }

    /// Adds captured parts to `parts`, with the matches in them replaced.
    fn captured(&mut self, scene: Scene<'s, 'd>, captured: &[Part<'d>], parts: &mut Vec<Part<'d>>) {
        let first = scene.found.hit.first;
        if let Some(Node::Stmt(_)) = captured.first().and_then(|part| part.node()) {
            let nodes: Vec<_> = captured.iter().filter_map(|part| part.node()).collect();
            // The match's own first statement would match again.
            let own = usize::from(nodes[0] == first);
            let head = (own == 1).then(|| self.inside(first));
            return parts.extend(head.into_iter().chain(self.lines(&nodes[own..])).map(|node| Part::of(Some(node))));
        }
        let is_expression = scene.found.rule.pattern.sort == Sort::Expression;
        let mut rebuild =
            |node| grow_stack(|| if node == first && is_expression { self.inside(node) } else { self.node(node) });
        parts.extend(captured.iter().map(|&part| match part {
            Part::Field(Field::Node(node)) => Part::of(Some(rebuild(node))),
            Part::Pair(sign, a, b) => Part::Pair(sign, a.map(&mut rebuild), b.map(&mut rebuild)),
            other => other,
        }));
    }

    fn value_of(&self, scene: Scene<'s, 'd>, identifier: &str) -> Result<Value> {
        let variable = variable_name(identifier).and_then(|(name, _)| scene.found.rule.pattern.variable(name));
        match variable.and_then(|variable| scene.found.hit.captures[variable].parts().first()?.node()) {
            Some(Node::Expr(id)) => compute::evaluate(self.source, id, &|_| Err(SkipReason::NotConstant)),
            _ => Err(SkipReason::NotConstant),
        }
    }

    /// What a shape stands for in a field that holds at most one value.
    fn single(
        &mut self,
        scene: Scene<'s, 'd>,
        shape: &'d Shape,
        of: FieldType,
        owner: &mut Option<Node>,
    ) -> Result<Field<'d>> {
        match self.members(scene, std::slice::from_ref(shape), owner)?[..] {
            [] => Ok(Field::Absent),
            [Part::Field(Field::Node(node))]
                if shape.kind().is_none() && self.draft.tree.kind(node) == Kind::Starred =>
            {
                Err(SkipReason::Misfit)
            }
            [part] => self.convert(scene, part, of),
            _ => Err(SkipReason::Misfit),
        }
    }

    /// Makes a capture fit a field: a name can be an expression or a bare identifier, and an expression a statement.
    fn convert(&mut self, scene: Scene<'s, 'd>, part: Part<'d>, of: FieldType) -> Result<Field<'d>> {
        let span = scene.found.span;
        let found = part.node().map(|node| self.draft.tree.kind(node).category());
        let is_original = part.node().is_none_or(|node| self.draft.is_original(node));
        let name = if is_original { part.name(self.source) } else { None };
        let mut wrap = |kind, fields: &[Field<'d>]| -> Result<_> {
            let span = part.node().and_then(|node| self.draft.tree.span(node)).unwrap_or(span);
            let fields = fields.iter().copied().map(NewField::One).collect();
            Ok(Field::Node(self.draft.add(kind, span, fields, History::default())?))
        };
        match (of, part, name) {
            (_, Part::Field(field @ (Field::Absent | Field::Int(_) | Field::Constant(_))), _) => Ok(field),
            (FieldType::Node(category), Part::Field(field), _) if found == Some(category) => Ok(field),
            (FieldType::Text, _, Some(name)) => Ok(Field::Text(name)),
            (FieldType::Node(Category::Alias), _, Some(name)) => wrap(Kind::Alias, &[Field::Text(name), Field::Absent]),
            (FieldType::Node(Category::Stmt), Part::Field(field), _) if found == Some(Category::Expr) => {
                wrap(Kind::Expr, &[field])
            }
            (FieldType::Node(Category::WithItem), Part::Field(field), _) if found == Some(Category::Expr) => {
                wrap(Kind::WithItem, &[field, Field::Absent])
            }
            (FieldType::Node(Category::Expr), _, Some(name)) => Ok(Field::Node(self.draft.add_name(name, span))),
            (FieldType::Node(Category::Expr), Part::Field(Field::Node(Node::Stmt(id))), _)
                if let StmtKind::Expr { value } = self.draft.tree[id].kind =>
            {
                Ok(Field::Node(value.into()))
            }
            _ => Err(SkipReason::Misfit),
        }
    }

    /// Adds a node of the replacement, of which `node` is the text.
    fn build(
        &mut self,
        scene: Scene<'s, 'd>,
        kind: Kind,
        node: Node,
        shapes: &'d [Shape],
        outer_owner: &mut Option<Node>,
    ) -> Result<Node> {
        let document = &scene.template.document;
        // `{$$$BEFORE, $$$AFTER}` reads as a set, and is a dictionary if its members come from one.
        let is_of_entries = |shape: &Shape| matches!(shape, Shape::Run(hole) if self.source.kind(scene.found.hit.captures[hole.variable].owner) == Kind::Dict);
        if let (Kind::Set, [Shape::List(members)]) = (kind, shapes)
            && members.iter().all(is_of_entries)
        {
            let mut owner = None;
            let entries = self.members(scene, members, &mut owner)?;
            let new = self.split(scene, Kind::Dict, entries)?;
            let model = owner.filter(|&owner| !self.draft.is_reused(owner)).map(|owner| self.draft.in_source(owner));
            return Ok(self.draft.add(Kind::Dict, scene.found.span, new, History { model, differs_from: None })?);
        }
        let (mut new, mut owner) = (Vec::new(), None);
        let mut joined = Vec::new().into_iter();
        for ((info, written), shape) in fields(&document.tree, node).zip(shapes) {
            new.push(match use_of(kind, info) {
                Use::Joined => {
                    let parts = self.members(scene, std::slice::from_ref(shape), &mut owner)?;
                    joined = self.split(scene, kind, parts)?.into_iter();
                    joined.next().ok_or(SkipReason::Misfit)?
                }
                Use::Ignored => joined.next().unwrap_or(NewField::One(written)),
                Use::AsItIs => self.field(scene, info, written, shape, &mut owner)?,
            });
        }
        if kind == Kind::Arguments {
            *outer_owner = owner.map(|_| scene.found.hit.first);
        }
        // A list keeps the layout that its members had.
        let is_display = |kind| matches!(kind, Kind::Call | Kind::List | Kind::Set | Kind::Tuple);
        let owner = owner.filter(|&owner| {
            let found = self.source.kind(owner);
            let is_alike = found == kind && kind != Kind::Arguments || is_display(found) && is_display(kind);
            let is_bare = found == Kind::Tuple && !self.draft.source.has_brackets(owner);
            // `def f(): ...` stays on one line unless the replacement spreads it over several.
            let has_layout = !is_compound(kind)
                || self.draft.source.is_multiline(self.draft.source.extent(owner))
                || !document.is_multiline(document.tree.span(node).unwrap_or_default());
            is_alike && has_layout && !is_bare && !self.draft.is_reused(owner)
        });
        let model = owner.map_or(Model { document, node }, |owner| self.draft.in_source(owner));
        Ok(self.draft.add(kind, scene.found.span, new, History { model: Some(model), differs_from: None })?)
    }

    fn field(
        &mut self,
        scene: Scene<'s, 'd>,
        info: &FieldInfo,
        written: Field<'d>,
        shape: &'d Shape,
        owner: &mut Option<Node>,
    ) -> Result<NewField<'d>> {
        // The members of a list are all read or all assigned.
        let tree = &*scene.template.document.tree;
        let context = nodes_in(tree, written).first().map_or(Context::Load, |&first| context_of(tree, first));
        let mut values = match info.shape {
            Arity::One | Arity::Optional => vec![self.single(scene, shape, info.of, owner)?],
            Arity::List | Arity::ListOfOptional => {
                let parts = self.members(scene, std::slice::from_ref(shape), owner)?;
                parts.into_iter().map(|part| self.convert(scene, part, info.of)).collect::<Result<_>>()?
            }
        };
        for value in &mut values {
            if let Field::Node(node) = value {
                *node = self.in_context(*node, context)?;
            }
        }
        Ok(if matches!(info.shape, Arity::One | Arity::Optional) {
            NewField::One(values[0])
        } else {
            NewField::List(values)
        })
    }

    /// The fields that the one list of a call, class, dictionary or parameters is kept in.
    fn split(&mut self, scene: Scene<'s, 'd>, kind: Kind, parts: Vec<Part<'d>>) -> Result<Vec<NewField<'d>>> {
        if kind == Kind::Arguments {
            return self.split_parameters(scene, parts);
        }
        let (mut first, mut second, mut names) = (Vec::new(), Vec::new(), FxHashSet::default());
        for part in parts {
            match (kind, part) {
                (Kind::Dict, Part::Pair(Sign::Entry, key, Some(value))) => {
                    first.push(key.map_or(Field::Absent, Field::Node));
                    second.push(Field::Node(value));
                }
                (Kind::Dict, _) => return Err(SkipReason::Misfit),
                (_, Part::Field(field @ Field::Node(Node::Keyword(id)))) => {
                    if let Some(name) = self.draft.tree[id].arg {
                        check_unique(&mut names, &self.draft.tree[name])?;
                    }
                    second.push(field);
                }
                _ => {
                    let Field::Node(node) = self.convert(scene, part, FieldType::Node(Category::Expr))? else {
                        return Err(SkipReason::Misfit);
                    };
                    first.push(Field::Node(self.in_context(node, Context::Load)?));
                }
            }
        }
        Ok(vec![NewField::List(first), NewField::List(second)])
    }

    fn split_parameters(&mut self, scene: Scene<'s, 'd>, parts: Vec<Part<'d>>) -> Result<Vec<NewField<'d>>> {
        let [mut positional_only, mut positional, mut keyword_only, mut keyword_defaults, mut defaults] =
            [const { Vec::new() }; 5];
        let (mut star, mut double_star, mut names) = (None, Field::Absent, FxHashSet::default());
        let field = |node: Option<Node>| node.map_or(Field::Absent, Field::Node);
        for part in parts {
            let (sign, name, default) = match part {
                _ if !matches!(double_star, Field::Absent) => return Err(SkipReason::Misfit),
                Part::Pair(sign, name, default) => (sign, name, default),
                _ => {
                    let name = NewField::One(self.convert(scene, part, FieldType::Text)?);
                    let new = vec![name, NewField::One(Field::Absent), NewField::One(Field::Absent)];
                    (Sign::Parameter, Some(self.draft.add(Kind::Arg, scene.found.span, new, History::default())?), None)
                }
            };
            if let Some(Node::Arg(id)) = name {
                check_unique(&mut names, &self.draft.tree[self.draft.tree[id].arg])?;
            }
            match sign {
                Sign::Parameter if star.is_some() => {
                    keyword_only.push(field(name));
                    keyword_defaults.push(field(default));
                }
                Sign::Parameter if default.is_some() || defaults.is_empty() => {
                    positional.push(field(name));
                    defaults.extend(default.map(Field::Node));
                }
                Sign::Slash if star.is_none() && positional_only.is_empty() => {
                    positional_only = std::mem::take(&mut positional)
                }
                Sign::Star if star.is_none() => star = Some(field(name)),
                Sign::DoubleStar => double_star = field(name),
                _ => return Err(SkipReason::Misfit),
            }
        }
        use NewField::{List, One};
        let star = One(star.unwrap_or(Field::Absent));
        Ok(vec![
            List(positional_only),
            List(positional),
            star,
            List(keyword_only),
            List(keyword_defaults),
            One(double_star),
            List(defaults),
        ])
    }
}

fn check_unique(names: &mut FxHashSet<String>, name: &str) -> Result<()> {
    if names.insert(name.into()) { Ok(()) } else { Err(SkipReason::RepeatedName(name.into())) }
}

fn context_of(tree: &Tree, node: Node) -> Context {
    let context = |field| if let Field::Node(Node::Context(context)) = field { Some(context) } else { None };
    tree.fields(node).find_map(context).unwrap_or(Context::Load)
}

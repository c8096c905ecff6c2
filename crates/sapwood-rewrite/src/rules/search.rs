//! Finds every match in a tree.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::rc::Rc;

use sapwood_source::Span;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Category, ExceptHandler, Expr, ExprKind, Field, FieldType, Kind, MatchCase, Node, Stmt};

use super::dollars::MARK;
use super::matcher::{Capture, Matcher, Sequence, is_same_capture};
use super::part::{Part, Sign};
use super::shape::{Pattern, Shape, Sort};
use super::{Compiled, Rule, Rules};
use crate::document::Document;
use crate::fields::DECORATORS;

/// A place where a rule matches.
#[derive(Clone, Debug)]
pub struct Match<'a> {
    /// The text that matched.
    pub span: Span,
    pub(super) rule: &'a Compiled,
    pub(super) hit: Hit<'a>,
    document: Rc<Document<'a>>,
}

/// A place where a pattern fits.
#[derive(Clone, Debug)]
pub(super) struct Hit<'t> {
    pub span: Span,
    /// The expression, or the first of the statements or decorators.
    pub first: Node,
    pub count: usize,
    /// One for each variable of the pattern.
    pub captures: Vec<Capture<'t>>,
}

impl Rules {
    /// Every match in `tree`, which must be fresh from the parser: by position, and outer ones first.
    pub fn find<'a>(&'a self, tree: &'a Tree) -> Vec<Match<'a>> {
        self.search(tree, &Rc::new(Document::new(Cow::Borrowed(tree))), |_| true)
    }

    pub(super) fn search<'a>(
        &'a self,
        tree: &'a Tree,
        document: &Rc<Document<'a>>,
        is_wanted: impl Fn(&Compiled) -> bool,
    ) -> Vec<Match<'a>> {
        let mut matches = Vec::new();
        for rule in self.rules.iter().filter(|rule| is_wanted(rule)) {
            let mut hits = hits(&rule.pattern, tree, document);
            for (surroundings, is_wanted) in [(&rule.inside, true), (&rule.not_inside, false)] {
                if !surroundings.is_empty() && !hits.is_empty() {
                    let mut is_inside = vec![false; hits.len()];
                    for outer in surroundings {
                        mark_inside(&hits, &rule.pattern, outer, tree, document, &mut is_inside);
                    }
                    let mut is_inside = is_inside.into_iter();
                    hits.retain(|_| is_inside.next() == Some(is_wanted));
                }
            }
            matches.extend(hits.into_iter().map(|hit| Match { span: hit.span, rule, hit, document: document.clone() }));
        }
        matches.sort_by_key(|found| outer_first(found.span));
        matches
    }
}

impl<'a> Match<'a> {
    /// The rule that matched.
    pub fn rule(&self) -> &'a Rule {
        &self.rule.rule
    }

    /// The text that matched.
    pub fn text(&self) -> &str {
        self.document.text(self.span)
    }

    /// Each name of the pattern with its text. That of a `$$$` goes from its first member to its last.
    pub fn captures(&self) -> impl Iterator<Item = (&'a str, &str)> {
        let captures = self.rule.pattern.variables.iter().zip(&self.hit.captures);
        let named = captures.filter(|(variable, _)| !variable.name.is_empty() && !variable.name.starts_with(MARK));
        named.map(|(variable, capture)| (&*variable.name, self.text_of(capture)))
    }

    /// The rule's message, with the text of each capture in place of its `$NAME`.
    pub fn message(&self) -> Option<String> {
        let mut rest = self.rule().message.as_deref()?;
        let mut message = String::new();
        while let Some(dollar) = rest.find('$') {
            let name = rest[dollar..].trim_start_matches('$');
            let after =
                name.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '_');
            let capture = self.captures().find(|&(known, _)| known == &name[..name.len() - after.len()]);
            message
                .extend([&rest[..dollar], capture.map_or(&rest[dollar..rest.len() - after.len()], |(_, text)| text)]);
            rest = after;
        }
        Some(message + rest)
    }

    fn text_of(&self, capture: &Capture<'a>) -> &str {
        let document = &*self.document;
        let parts = capture.parts();
        let span_of = |part: &Part<'_>| match *part {
            // A name is a slice of the source, unless it was normalised.
            Part::Field(Field::Text(name)) => {
                let start = name.as_ptr().addr().wrapping_sub(document.tree.source().as_ptr().addr());
                (start < document.len() as usize).then(|| Span::new(start as u32, (start + name.len()) as u32))
            }
            Part::Field(Field::Node(node)) if parts.len() == 1 => Some(document.extent(node)),
            Part::Field(Field::Node(node)) => Some(document.grouped(document.extent(node))),
            Part::Pair(sign, first, second) => {
                let spans = [first, second].into_iter().flatten().map(|node| document.grouped(document.extent(node)));
                let span = spans.reduce(Span::cover)?;
                let stars =
                    if sign == Sign::Star { 1 } else { 2 * u32::from(sign == Sign::DoubleStar || first.is_none()) };
                Some(Span::new(
                    if stars > 0 { document.previous_token_end(span.start) - stars } else { span.start },
                    span.end,
                ))
            }
            _ => None,
        };
        match parts {
            [Part::Field(Field::Text(name))] => name,
            _ => parts.iter().filter_map(span_of).reduce(Span::cover).map_or("", |span| document.text(span)),
        }
    }
}

fn outer_first(span: Span) -> (u32, Reverse<u32>) {
    (span.start, Reverse(span.end))
}

/// Every place where `pattern` fits, by position. Runs of statements do not overlap.
fn hits<'t>(pattern: &Pattern, tree: &'t Tree, document: &Document<'_>) -> Vec<Hit<'t>> {
    let mut matcher = Matcher::new(pattern, tree);
    let wanted = pattern.shapes[0].kind();
    let mut hits = Vec::new();
    let mut try_node = |node: Node, span: Span| {
        hits.extend(matcher.fit(node).map(|captures| Hit { span, first: node, count: 1, captures }));
    };
    match (pattern.sort, &pattern.shapes[..]) {
        (Sort::Expression, _) => {
            let may_be_text = matches!(wanted, None | Some(Kind::Constant | Kind::JoinedStr));
            let is_text = if may_be_text { parts_of_strings(tree) } else { Vec::new() };
            for (id, expr) in tree.all::<Expr>().filter(|(_, expr)| wanted.is_none_or(|kind| kind == expr.kind.kind()))
            {
                if is_text.get(id.index()) != Some(&true) {
                    try_node(id.into(), expr.span);
                }
            }
        }
        (Sort::Statements, [_]) => {
            for (id, stmt) in tree.all::<Stmt>().filter(|(_, stmt)| wanted.is_none_or(|kind| kind == stmt.kind.kind()))
            {
                try_node(id.into(), stmt.span);
            }
        }
        _ => hits_in_lists(&mut matcher, pattern, tree, &mut hits),
    }
    if shows_decorators(pattern) {
        hits.iter_mut().for_each(|hit| hit.span = hit.span.cover(document.extent(hit.first)));
    }
    hits.sort_by_key(|hit| outer_first(hit.span));
    hits
}

/// Whether the text of a match starts at its decorators: not if the pattern says nothing of them.
fn shows_decorators(pattern: &Pattern) -> bool {
    let Shape::Node { fields, .. } = &pattern.shapes[0] else { return pattern.sort == Sort::Statements };
    let is_hidden = |shape: &Shape| {
        matches!(shape, Shape::List(shapes)
            if matches!(shapes[..], [Shape::Run(hole)] if pattern.undecorated.iter().any(|&(_, hidden)| hidden == hole.variable)))
    };
    pattern.sort == Sort::Statements && !fields.iter().any(is_hidden)
}

fn hits_in_lists<'t>(matcher: &mut Matcher<'_, 't>, pattern: &Pattern, tree: &'t Tree, hits: &mut Vec<Hit<'t>>) {
    let owners = tree.all::<Stmt>().map(|(id, _)| Node::from(id));
    let owners = owners.chain(tree.all::<ExceptHandler>().map(|(id, _)| id.into()));
    let owners = owners.chain(tree.all::<MatchCase>().map(|(id, _)| id.into())).chain([tree.root().into()]);
    let fewest = pattern.shapes.iter().filter(|shape| !matches!(shape, Shape::Run(_))).count();
    for owner in owners {
        tree.for_each_field(owner, |info, field| {
            let is_wanted = match pattern.sort {
                Sort::Decorators => info.name == DECORATORS,
                _ => info.of == FieldType::Node(Category::Stmt),
            };
            if !is_wanted || !matches!(field, Field::List(items) if items.len() >= fewest) {
                return;
            }
            let list = Sequence { members: Part::Field(field).members(tree).into(), owner, is_open: true };
            let mut start = 0;
            matcher.forget_failures();
            while start < list.members.len() {
                let found = matcher.fit_from(&list, start);
                let matched = &list.members[start..found.as_ref().map_or(start + 1, |&(_, end)| end)];
                start += matched.len();
                let span = || matched.iter().filter_map(|member| member.span(tree)).reduce(Span::cover);
                hits.extend(found.and_then(|(captures, _)| {
                    Some(Hit { span: span()?, first: matched[0].node()?, count: matched.len(), captures })
                }));
            }
        });
    }
}

/// For each expression, whether it is the text, a whole field or a format in an f-string. Those are not code.
fn parts_of_strings(tree: &Tree) -> Vec<bool> {
    let mut is_part = vec![false; tree.all::<Expr>().len()];
    for (_, expr) in tree.all::<Expr>() {
        match expr.kind {
            ExprKind::JoinedStr { values } | ExprKind::TemplateStr { values } => {
                tree[values].iter().for_each(|part| is_part[part.index()] = true);
            }
            ExprKind::FormattedValue { format_spec: Some(spec), .. }
            | ExprKind::Interpolation { format_spec: Some(spec), .. } => is_part[spec.index()] = true,
            _ => {}
        }
    }
    is_part
}

/// Marks the hits that are inside a match of `outer` which agrees with them on the names that both have.
fn mark_inside<'t>(
    inner_hits: &[Hit<'t>],
    inner: &Pattern,
    outer: &Pattern,
    tree: &'t Tree,
    document: &Document<'_>,
    is_inside: &mut [bool],
) {
    let names = inner.variables.iter().enumerate().filter(|(_, variable)| variable.name != MARK);
    let shared: Vec<_> = names.filter_map(|(index, variable)| Some((index, outer.variable(&variable.name)?))).collect();
    let outer_hits = hits(outer, tree, document);
    let (mut coming, mut open) = (outer_hits.iter().peekable(), Vec::<&Hit<'t>>::new());
    for (hit, is_inside) in inner_hits.iter().zip(is_inside) {
        open.extend(std::iter::from_fn(|| coming.next_if(|outer| outer.span.start <= hit.span.start)));
        while open.pop_if(|outer| outer.span.end <= hit.span.start).is_some() {}
        *is_inside |= open.iter().rev().any(|outer| {
            let agrees =
                |&(ours, theirs): &(usize, usize)| is_same_capture(&hit.captures[ours], &outer.captures[theirs], tree);
            let is_itself = outer.first == hit.first && outer.count == hit.count;
            outer.span.contains(hit.span) && !is_itself && shared.iter().all(agrees)
        });
    }
}

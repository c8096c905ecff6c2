//! Fits a pattern to a tree, by trying each length for each `$$$`.
//!
//! Every step is handed the rest of the match as a closure, so a choice anywhere can be taken back. What failed is
//! remembered, which keeps the time linear in the length of a list however many runs the pattern has.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sapwood_source::grow_stack;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Field, Kind, Node};

use super::part::{Part, Use, use_of};
use super::shape::{Hole, Pattern, Shape};

/// What a variable stands for.
#[derive(Clone, Debug)]
pub(super) struct Capture<'t> {
    members: Members<'t>,
    /// The node whose field or list it is in.
    pub owner: Node,
}

#[derive(Clone, Debug)]
enum Members<'t> {
    One(Part<'t>),
    Run(Rc<[Part<'t>]>, Range<usize>),
}

impl<'t> Capture<'t> {
    pub fn parts(&self) -> &[Part<'t>] {
        match &self.members {
            Members::One(part) => std::slice::from_ref(part),
            Members::Run(list, range) => &list[range.clone()],
        }
    }
}

/// A list being matched.
pub(super) struct Sequence<'t> {
    pub members: Rc<[Part<'t>]>,
    pub owner: Node,
    /// Whether members may be left over after the pattern, as in a block.
    pub is_open: bool,
}

pub(super) struct Matcher<'p, 't> {
    pattern: &'p Pattern,
    tree: &'t Tree,
    /// For each variable, what it stands for, with a number that no other binding has had.
    bindings: Vec<Option<(Capture<'t>, u64)>>,
    serial: u64,
    /// By the run's order, the list's owner, and the bindings that later holes still have to agree with.
    failures: FxHashMap<(usize, Node, Vec<u64>), Failures>,
}

/// What is known not to work for one run.
#[derive(Default)]
struct Failures {
    starts: FxHashSet<usize>,
    /// Ends after which the rest fails, wherever the run started.
    ends: Range<usize>,
}

type Rest<'r, 'p, 't> = &'r mut dyn FnMut(&mut Matcher<'p, 't>) -> bool;
/// The rest of the match, given where a sequence ended.
type RestFrom<'r, 'p, 't> = &'r mut dyn FnMut(&mut Matcher<'p, 't>, usize) -> bool;

impl<'p, 't> Matcher<'p, 't> {
    pub fn new(pattern: &'p Pattern, tree: &'t Tree) -> Self {
        Self { pattern, tree, bindings: vec![None; pattern.variables.len()], serial: 0, failures: FxHashMap::default() }
    }

    /// The captures, if the pattern's only shape fits `node`.
    pub fn fit(&mut self, node: Node) -> Option<Vec<Capture<'t>>> {
        let mut captures = None;
        self.forget_failures();
        self.part(&self.pattern.shapes[0], Part::of(Some(node)), node, &mut |this| {
            captures = Some(this.captures());
            true
        });
        captures
    }

    /// The captures and the end, if the pattern's shapes fit the members from `start` on.
    pub fn fit_from(&mut self, list: &Sequence<'t>, start: usize) -> Option<(Vec<Capture<'t>>, usize)> {
        let mut found = None;
        self.sequence(&self.pattern.shapes, list, start, &mut |this, end| {
            found = Some((this.captures(), end));
            true
        });
        found
    }

    pub fn forget_failures(&mut self) {
        if !self.failures.is_empty() {
            self.failures = FxHashMap::default();
        }
    }

    fn captures(&self) -> Vec<Capture<'t>> {
        self.bindings.iter().flatten().map(|(capture, _)| capture.clone()).collect()
    }

    fn part(&mut self, shape: &'p Shape, part: Part<'t>, owner: Node, rest: Rest<'_, 'p, 't>) -> bool {
        match (shape, part) {
            (Shape::Hole(_), Part::Field(Field::Absent)) => false,
            (Shape::Hole(hole), _) => self.bind(*hole, Capture { members: Members::One(part), owner }, rest),
            (Shape::Node { kind, fields, .. }, Part::Field(Field::Node(node))) => {
                self.tree.kind(node) == *kind
                    && self.could_fit(fields, node)
                    && grow_stack(|| self.fields(*kind, fields, node, 0, rest))
            }
            (Shape::Run(_) | Shape::List(_), _) => {
                let shapes = if let Shape::List(shapes) = shape { shapes } else { std::slice::from_ref(shape) };
                let list = Sequence { members: part.members(self.tree).into(), owner, is_open: false };
                self.sequence(shapes, &list, 0, &mut |this, _| rest(this))
            }
            (Shape::Pair(sign, shapes), Part::Pair(found, first, second)) => {
                let mut second = |this: &mut Self| this.part(&shapes[1], Part::of(second), owner, rest);
                *sign == found && self.part(&shapes[0], Part::of(first), owner, &mut second)
            }
            (_, Part::Field(field)) => {
                self.allows(shape, field) && !matches!(shape, Shape::Node { .. } | Shape::Pair(..)) && rest(self)
            }
            _ => false,
        }
    }

    /// A quick look at the fields of a node, which turns down nearly all that do not match.
    fn could_fit(&self, shapes: &[Shape], node: Node) -> bool {
        let (mut shapes, mut fits) = (shapes.iter(), true);
        self.tree.for_each_field(node, |_, field| {
            fits = shapes.next().is_some_and(|shape| fits && self.allows(shape, field));
        });
        fits
    }

    /// The whole answer for a shape without parts; for others, whether it is worth a closer look.
    #[inline]
    fn allows(&self, shape: &Shape, field: Field<'_>) -> bool {
        match (shape, field) {
            (Shape::Node { kind, fields, .. }, Field::Node(node)) => {
                self.tree.kind(node) == *kind
                    && (!matches!(kind, Kind::Name | Kind::Attribute) || self.could_fit(fields, node))
            }
            (Shape::Symbol(symbol), Field::Node(node)) => *symbol == node,
            (Shape::Text(text), Field::Text(found)) => **text == *found,
            (Shape::Int(number), Field::Int(found)) => *number == found,
            (Shape::Constant(value), Field::Constant(found)) => value.as_ref() == found,
            (Shape::Absent, Field::Absent) => true,
            _ => matches!(shape, Shape::Hole(_) | Shape::Run(_) | Shape::List(_) | Shape::Ignored),
        }
    }

    /// The fields from `first` on. Those without parts were seen by [`Self::could_fit`].
    fn fields(&mut self, kind: Kind, shapes: &'p [Shape], node: Node, first: usize, rest: Rest<'_, 'p, 't>) -> bool {
        let has_parts =
            |shape: &Shape| matches!(shape, Shape::Hole(_) | Shape::Run(_) | Shape::List(_) | Shape::Node { .. });
        let Some(index) = (first..shapes.len()).find(|&index| has_parts(&shapes[index])) else { return rest(self) };
        let part = match use_of(kind, &kind.fields()[index]) {
            Use::Joined => Part::Joined(node),
            _ => Part::Field(self.tree.fields(node).nth(index).unwrap_or(Field::Absent)),
        };
        // `else: $$$B` asks for an `else`.
        if matches!(kind.fields()[index].name, "orelse" | "finalbody")
            && let (Shape::List(written), Part::Field(Field::List(found))) = (&shapes[index], part)
            && written.is_empty() != found.is_empty()
        {
            return false;
        }
        self.part(&shapes[index], part, node, &mut |this| this.fields(kind, shapes, node, index + 1, rest))
    }

    fn sequence(&mut self, shapes: &'p [Shape], list: &Sequence<'t>, start: usize, rest: RestFrom<'_, 'p, 't>) -> bool {
        grow_stack(|| match shapes {
            [] => (list.is_open || start == list.members.len()) && rest(self, start),
            [Shape::Run(hole), later @ ..] => self.run(*hole, later, list, start, rest),
            [shape, later @ ..] => list.members.get(start).is_some_and(|&member| {
                self.part(shape, member, list.owner, &mut |this| this.sequence(later, list, start + 1, rest))
            }),
        })
    }

    /// A run takes as few members as will do; at the end of a pattern it takes all that are left.
    fn run(
        &mut self,
        hole: Hole,
        later: &'p [Shape],
        list: &Sequence<'t>,
        start: usize,
        rest: RestFrom<'_, 'p, 't>,
    ) -> bool {
        let needed = later.iter().filter(|shape| !matches!(shape, Shape::Run(_))).count();
        let Some(last_end) = list.members.len().checked_sub(needed).filter(|&end| end >= start) else { return false };
        let mut ending_at = |this: &mut Self, end: usize| {
            let capture = Capture { members: Members::Run(list.members.clone(), start..end), owner: list.owner };
            this.bind(hole, capture, &mut |this| this.sequence(later, list, end, rest))
        };
        if let Some((bound, _)) = &self.bindings[hole.variable] {
            let end = start + bound.parts().len();
            return end <= last_end && ending_at(self, end);
        }
        if later.is_empty() || needed == later.len() && !list.is_open {
            return ending_at(self, last_end);
        }
        let variables = &self.pattern.variables;
        let live = self.bindings.iter().zip(variables).filter(|(_, variable)| variable.last_use > hole.order);
        let key = (hole.order, list.owner, live.filter_map(|(binding, _)| Some(binding.as_ref()?.1)).collect());
        let mut failures = self.failures.remove(&key).unwrap_or_default();
        let variable = &variables[hole.variable];
        let mut is_found = false;
        if !failures.starts.contains(&start) {
            let is_allowed =
                |part: &&Part<'t>| variable.constraints.iter().all(|limit| limit.accepts(self.tree, **part));
            let last_end = match variable.constraints[..] {
                [] => last_end,
                _ => start + list.members[start..last_end].iter().take_while(is_allowed).count(),
            };
            let known = failures.ends.clone();
            let mut ends = (start..known.start.min(last_end + 1)).chain(known.end.max(start)..=last_end);
            is_found = ends.any(|end| ending_at(self, end));
            if !is_found {
                failures.starts.insert(start);
                if variable.last_use == hole.order {
                    let touches = !known.is_empty() && start <= known.end && known.start <= last_end + 1;
                    failures.ends =
                        if touches { start.min(known.start)..known.end.max(last_end + 1) } else { start..last_end + 1 };
                }
            }
        }
        self.failures.insert(key, failures);
        is_found
    }

    fn bind(&mut self, hole: Hole, capture: Capture<'t>, rest: Rest<'_, 'p, 't>) -> bool {
        let (tree, parts) = (self.tree, capture.parts());
        if let Some((bound, _)) = &self.bindings[hole.variable] {
            return is_same_capture(bound, &capture, tree) && rest(self);
        }
        let constraints = &self.pattern.variables[hole.variable].constraints;
        if !constraints.iter().all(|limit| parts.iter().all(|&part| limit.accepts(tree, part))) {
            return false;
        }
        self.serial += 1;
        self.bindings[hole.variable] = Some((capture, self.serial));
        let is_found = rest(self);
        self.bindings[hole.variable] = None;
        is_found
    }
}

pub(super) fn is_same_capture<'t>(a: &Capture<'t>, b: &Capture<'t>, tree: &'t Tree) -> bool {
    a.parts().len() == b.parts().len() && a.parts().iter().zip(b.parts()).all(|(a, &b)| a.is_same(b, tree))
}

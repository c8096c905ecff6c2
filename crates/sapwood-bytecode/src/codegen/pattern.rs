//! `match`.
//!
//! The code for a pattern consumes its subject from the stack, and jumps away if it does not match. Captured values
//! sink to the bottom of what the pattern has on the stack, and are stored only once all of it has matched.

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::ErrorKind;
use sapwood_syntax::tree::{CmpOp, Context, ExprId, ExprKind, Id, Kind, MatchCase, PatternId, PatternKind, Text};
use sapwood_value::{KeyIndex, ValueRef};

use super::Generator;
use crate::error::{Result, unplaced};
use crate::ir::operand::Binary;
use crate::ir::{Label, Loc, Op};
use crate::object::{Const, Name};

/// The state of one attempt to match: of a `case`, or of one alternative of `a | b`.
#[derive(Default)]
struct Attempt {
    /// The names for the captured values on the stack, topmost first.
    captures: Vec<Name>,
    /// How many values lie above the captured ones, not counting the current subject.
    pending: u32,
    /// Where to go on failure with no values to pop, with one, and so on.
    failures: Vec<Label>,
}

impl Attempt {
    fn depth(&self) -> u32 {
        self.pending + self.captures.len() as u32
    }
}

impl Generator<'_> {
    pub(super) fn match_statement(&mut self, subject: ExprId, cases: &[Id<MatchCase>]) -> Result {
        let tree = self.tree;
        self.expression(subject)?;
        let end = self.label();
        // A final `case _` needs no subject.
        let (tested, default) = match cases {
            [tested @ .., last] if !tested.is_empty() && self.is_wildcard(tree[*last].pattern) => (tested, Some(*last)),
            _ => (cases, None),
        };
        for (index, &case) in tested.iter().enumerate() {
            let MatchCase { pattern, guard, body, .. } = tree[case];
            let (loc, keeps_subject) = (self.loc(tree[pattern].span), index + 1 < tested.len());
            if keeps_subject {
                self.emit(Op::Copy, 1, loc);
            }
            let mut attempt = Attempt::default();
            self.pattern(pattern, guard.is_some() || index + 1 == cases.len(), &mut attempt)?;
            for name in attempt.captures.drain(..) {
                self.variable(name, Context::Store, loc);
            }
            if let Some(guard) = guard {
                let failure = self.failure(&mut attempt);
                self.jump_if(guard, false, failure)?;
            }
            if keeps_subject {
                self.op(Op::PopTop, Loc::NEXT);
            }
            self.block(body)?;
            self.jump(Op::Jump, end, Loc::NONE);
            self.after_failure(&attempt, loc);
        }
        if let Some(MatchCase { pattern, guard, body, .. }) = default.map(|case| tree[case]) {
            self.op(Op::Nop, self.loc(tree[pattern].span));
            guard.map_or(Ok(()), |guard| self.jump_if(guard, false, end))?;
            self.block(body)?;
        }
        self.bind(end);
        Ok(())
    }

    /// A pattern that matches anything is an error unless `may_always_match`, since no later one could be reached.
    fn pattern(&mut self, id: PatternId, may_always_match: bool, attempt: &mut Attempt) -> Result {
        let tree = self.tree;
        let (span, loc) = (tree[id].span, self.loc(tree[id].span));
        grow_stack(|| match tree[id].kind {
            PatternKind::MatchValue { value } => {
                if !matches!(tree.kind(value), Kind::Constant | Kind::Attribute) {
                    return self.fail(span, "patterns may only match literals and attribute lookups");
                }
                self.expression(value)?;
                self.compare(CmpOp::Eq, loc);
                self.op(Op::ToBool, loc);
                self.require(attempt, loc);
                Ok(())
            }
            PatternKind::MatchSingleton { value } => {
                let value = self.pool.value(tree.constant(value));
                self.load_const(value, loc);
                self.compare(CmpOp::Is, loc);
                self.require(attempt, loc);
                Ok(())
            }
            PatternKind::MatchAs { pattern: None, name } if !may_always_match => {
                let what = name.map_or("wildcard".to_owned(), |name| format!("name capture '{}'", &tree[name]));
                self.fail(span, format!("{what} makes remaining patterns unreachable"))
            }
            PatternKind::MatchAs { pattern: None, name } | PatternKind::MatchStar { name } => {
                self.capture(name, attempt, span)
            }
            PatternKind::MatchAs { pattern: Some(pattern), name } => {
                self.emit(Op::Copy, 1, loc);
                attempt.pending += 1;
                self.pattern(pattern, may_always_match, attempt)?;
                attempt.pending -= 1;
                self.capture(name, attempt, span)
            }
            PatternKind::MatchSequence { patterns } => self.sequence_pattern(&tree[patterns], attempt, span),
            PatternKind::MatchMapping { keys, patterns, rest } => {
                self.mapping_pattern(&tree[keys], &tree[patterns], rest, attempt, span)
            }
            PatternKind::MatchClass { cls, patterns, kwd_attrs, kwd_patterns } => {
                self.class_pattern(cls, &tree[patterns], (&tree[kwd_attrs], &tree[kwd_patterns]), attempt, loc)
            }
            PatternKind::MatchOr { patterns } => self.alternatives(&tree[patterns], may_always_match, attempt, span),
        })
    }

    fn sequence_pattern(&mut self, items: &[PatternId], attempt: &mut Attempt, span: Span) -> Result {
        let (tree, loc) = (self.tree, self.loc(span));
        let mut stars = (0..items.len()).filter(|&at| tree.kind(items[at]) == Kind::MatchStar);
        let star = stars.next();
        if stars.next().is_some() {
            return self.fail(span, "multiple starred names in sequence pattern");
        }
        attempt.pending += 1;
        self.op(Op::MatchSequence, loc);
        self.require(attempt, loc);
        match (star, items.len()) {
            (None, count) => self.require_length(CmpOp::Eq, count, attempt, loc),
            (Some(_), 1) => {}
            (Some(_), count) => self.require_length(CmpOp::GtE, count - 1, attempt, loc),
        }
        let ignores_spare_items = star.is_some_and(|at| self.is_wildcard(items[at]));
        if !ignores_spare_items && !items.iter().all(|&item| self.is_wildcard(item)) {
            attempt.pending -= 1;
            self.unpack(items.len(), star, "sequence pattern", span)?;
            return self.subpatterns(items, attempt);
        }
        // `[first, *_, last]` takes the items that it wants by index. The subject may not allow negative ones.
        for (at, &item) in items.iter().enumerate() {
            if self.is_wildcard(item) {
                continue;
            }
            self.emit(Op::Copy, 1, loc);
            if Some(at) < star {
                self.load_int(at as u32, loc);
            } else {
                self.op(Op::GetLen, loc);
                self.load_int((items.len() - at) as u32, loc);
                self.emit(Op::BinaryOp, Binary::Subtract as u32, loc);
            }
            self.emit(Op::BinaryOp, Binary::Subscript as u32, loc);
            self.pattern(item, true, attempt)?;
        }
        attempt.pending -= 1;
        self.op(Op::PopTop, loc);
        Ok(())
    }

    fn mapping_pattern(
        &mut self,
        keys: &[ExprId],
        values: &[PatternId],
        rest: Option<Text>,
        attempt: &mut Attempt,
        span: Span,
    ) -> Result {
        let (loc, count) = (self.loc(span), keys.len() as u32);
        attempt.pending += 1;
        self.op(Op::MatchMapping, loc);
        self.require(attempt, loc);
        if count > 0 {
            self.require_length(CmpOp::GtE, keys.len(), attempt, loc);
        } else if rest.is_none() {
            attempt.pending -= 1;
            self.op(Op::PopTop, loc);
            return Ok(());
        }
        self.mapping_keys(keys, span)?;
        self.emit_all(&[(Op::BuildTuple, count), (Op::MatchKeys, 0)], loc);
        attempt.pending += 1;
        self.require_tuple(count, attempt, loc);
        self.subpatterns(values, attempt)?;
        attempt.pending -= 2;
        if rest.is_none() {
            self.emit_all(&[(Op::PopTop, 0); 2], loc);
            return Ok(());
        }
        // rest = dict(subject); for key in keys: del rest[key]
        self.emit_all(&[(Op::BuildMap, 0), (Op::Swap, 3), (Op::DictUpdate, 2), (Op::UnpackSequence, count)], loc);
        for left in (1..=count).rev() {
            self.emit_all(&[(Op::Copy, left + 1), (Op::Swap, 2), (Op::DeleteSubscr, 0)], loc);
        }
        self.capture(rest, attempt, span)
    }

    fn mapping_keys(&mut self, keys: &[ExprId], span: Span) -> Result {
        let (mut index, mut seen) = (KeyIndex::default(), Vec::<ValueRef<'_>>::new());
        for &key in keys {
            match self.tree[key].kind {
                ExprKind::Constant { value, .. } => {
                    let value = self.tree.constant(value);
                    if index.find_or_add(value, |at| seen[at]).is_some() {
                        let shown = value.repr().map_err(|error| unplaced(ErrorKind::ValueError, error.message))?;
                        return self.fail(span, format!("mapping pattern checks duplicate key ({shown})"));
                    }
                    seen.push(value);
                }
                ExprKind::Attribute { .. } => {}
                _ => return self.fail(span, "mapping pattern keys may only match literals and attribute lookups"),
            }
            self.expression(key)?;
        }
        Ok(())
    }

    fn class_pattern(
        &mut self,
        class: ExprId,
        positional: &[PatternId],
        (names, named): (&[Text], &[PatternId]),
        attempt: &mut Attempt,
        loc: Loc,
    ) -> Result {
        if let Some(at) = self.first_repeat(names.iter().copied().map(Some)) {
            let message = format!("attribute name repeated in class pattern: {}", &self.tree[names[at]]);
            return self.fail(self.tree[named[at]].span, message);
        }
        self.expression(class)?;
        self.load_names(names.iter().copied(), loc);
        self.emit(Op::MatchClass, positional.len() as u32, loc);
        let count = (positional.len() + named.len()) as u32;
        self.require_tuple(count, attempt, loc);
        attempt.pending += count;
        for &pattern in positional.iter().chain(named) {
            attempt.pending -= 1;
            if self.is_wildcard(pattern) { self.op(Op::PopTop, loc) } else { self.pattern(pattern, true, attempt)? }
        }
        Ok(())
    }

    /// `a | b` tries each on a copy of the subject. All must capture the same names.
    fn alternatives(
        &mut self,
        patterns: &[PatternId],
        may_always_match: bool,
        outer: &mut Attempt,
        span: Span,
    ) -> Result {
        let (loc, matched) = (self.loc(span), self.label());
        let mut names: Option<Vec<Name>> = None;
        for (index, &pattern) in patterns.iter().enumerate() {
            let (loc, mut attempt) = (self.loc(self.tree[pattern].span), Attempt::default());
            self.emit(Op::Copy, 1, loc);
            self.pattern(pattern, may_always_match && index + 1 == patterns.len(), &mut attempt)?;
            let wanted = names.get_or_insert_with(|| attempt.captures.clone());
            if !self.reorder(&mut attempt.captures, wanted, loc)? {
                return self.fail(span, "alternative patterns bind different names");
            }
            self.jump(Op::Jump, matched, loc);
            self.after_failure(&attempt, loc);
        }
        self.op(Op::PopTop, loc);
        let failure = self.failure(outer);
        self.jump(Op::Jump, failure, loc);

        // The new captures sink past each other, the subject, and all that was there before.
        self.bind(matched);
        let names = names.unwrap_or_default();
        let depth = names.len() as u32 + outer.depth();
        for name in names {
            self.sink_capture(name, depth, outer, span)?;
        }
        self.op(Op::PopTop, loc);
        Ok(())
    }

    /// Puts the captured values in the order of `wanted`, from the bottom up. Says whether the names are the same.
    fn reorder(&mut self, captures: &mut [Name], wanted: &[Name], loc: Loc) -> Result<bool> {
        if captures.len() != wanted.len() {
            return Ok(false);
        }
        for (place, name) in wanted.iter().enumerate().rev() {
            let Some(found) = captures.iter().position(|other| other == name) else { return Ok(false) };
            if found != place {
                captures[..=place].rotate_left(found + 1);
                for _ in 0..=found {
                    self.check_size()?;
                    self.sink(place as u32, loc);
                }
            }
        }
        Ok(true)
    }

    /// Matches the values on the stack, the first on top.
    fn subpatterns(&mut self, patterns: &[PatternId], attempt: &mut Attempt) -> Result {
        attempt.pending += patterns.len() as u32;
        patterns.iter().try_for_each(|&pattern| {
            attempt.pending -= 1;
            self.pattern(pattern, true, attempt)
        })
    }

    fn capture(&mut self, name: Option<Text>, attempt: &mut Attempt, span: Span) -> Result {
        let Some(name) = name else {
            self.op(Op::PopTop, self.loc(span));
            return Ok(());
        };
        let name = self.identifier(name);
        self.sink_capture(name, attempt.depth(), attempt, span)
    }

    fn sink_capture(&mut self, name: Name, depth: u32, attempt: &mut Attempt, span: Span) -> Result {
        if attempt.captures.contains(&name) {
            return self.fail(span, format!("multiple assignments to name '{}' in pattern", self.pool.text(name)));
        }
        self.check_size()?;
        self.sink(depth, self.loc(span));
        attempt.captures.push(name);
        Ok(())
    }

    /// Pops a `bool`, and fails if it is false.
    fn require(&mut self, attempt: &mut Attempt, loc: Loc) {
        let failure = self.failure(attempt);
        self.jump(Op::PopJumpIfFalse, failure, loc);
    }

    fn require_length(&mut self, op: CmpOp, length: usize, attempt: &mut Attempt, loc: Loc) {
        self.op(Op::GetLen, loc);
        self.load_int(length as u32, loc);
        self.compare(op, loc);
        self.require(attempt, loc);
    }

    /// Fails if the top of the stack is `None`, and otherwise unpacks it.
    fn require_tuple(&mut self, length: u32, attempt: &mut Attempt, loc: Loc) {
        self.emit(Op::Copy, 1, loc);
        self.load_const(Const::NONE, loc);
        self.compare(CmpOp::IsNot, loc);
        attempt.pending += 1;
        self.require(attempt, loc);
        attempt.pending -= 1;
        self.emit(Op::UnpackSequence, length, loc);
    }

    /// Where to go to give up the attempt, with the stack as it is now.
    fn failure(&mut self, attempt: &mut Attempt) -> Label {
        let depth = attempt.depth() as usize;
        while attempt.failures.len() <= depth {
            attempt.failures.push(self.label());
        }
        attempt.failures[depth]
    }

    /// A run of `POP_TOP`s, which each failure enters as far from the end as it has values to pop.
    fn after_failure(&mut self, attempt: &Attempt, loc: Loc) {
        for (depth, &label) in attempt.failures.iter().enumerate().rev() {
            self.bind(label);
            if depth > 0 {
                self.op(Op::PopTop, loc);
            }
        }
    }

    /// `_` or `*_`
    fn is_wildcard(&self, id: PatternId) -> bool {
        matches!(self.tree[id].kind, PatternKind::MatchAs { name: None, .. } | PatternKind::MatchStar { name: None })
    }
}

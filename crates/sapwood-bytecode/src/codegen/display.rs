//! Lists, tuples, sets and dictionaries.
//!
//! A small one is made at once from its items on the stack. A big one, or one with a `*`, grows an item at a time.

use sapwood_source::Span;
use sapwood_syntax::tree::{Context, ExprId, Exprs};

use super::Generator;
use crate::error::Result;
use crate::ir::operand::Intrinsic1;
use crate::ir::{Loc, Op, STACK_USE_GUIDELINE};
use crate::object::Name;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Collection {
    List,
    Tuple,
    Set,
}

/// Items that the source does not show: those that a `class` statement gives to `__build_class__`.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    /// How many come first, and are on the stack already.
    pub pushed: usize,
    /// A variable that comes last.
    pub last: Option<Name>,
}

impl Extras {
    pub fn count(self) -> usize {
        self.pushed + usize::from(self.last.is_some())
    }
}

/// A dictionary that is put together from pieces: `{a: 1, **b, c: 2}` or the keywords of such a call.
pub(super) struct Pieces {
    /// What adds a piece to those before it.
    merge: Op,
    loc: Loc,
    is_started: bool,
}

impl Pieces {
    pub fn new(merge: Op, loc: Loc) -> Self {
        Self { merge, loc, is_started: false }
    }

    /// Takes in the new dictionary on top of the stack.
    pub fn add(&mut self, generator: &mut Generator<'_>) {
        if std::mem::replace(&mut self.is_started, true) {
            generator.emit(self.merge, 1, self.loc);
        }
    }

    /// Takes in `**mapping`, which must be copied even if it comes first.
    pub fn add_unpacked(&mut self, generator: &mut Generator<'_>, mapping: ExprId) -> Result {
        self.start(generator);
        generator.expression(mapping)?;
        self.add(generator);
        Ok(())
    }

    fn start(&mut self, generator: &mut Generator<'_>) {
        if !std::mem::replace(&mut self.is_started, true) {
            generator.emit(Op::BuildMap, 0, self.loc);
        }
    }
}

impl Generator<'_> {
    pub(super) fn display(&mut self, collection: Collection, items: Exprs, span: Span) -> Result {
        self.collection(collection, &self.tree[items], Extras::default(), self.loc(span))
    }

    pub(super) fn collection(&mut self, collection: Collection, items: &[ExprId], extras: Extras, loc: Loc) -> Result {
        let (build, add, extend) = match collection {
            Collection::List | Collection::Tuple => (Op::BuildList, Op::ListAppend, Op::ListExtend),
            Collection::Set => (Op::BuildSet, Op::SetAdd, Op::SetUpdate),
        };
        let count = items.len() + extras.count();
        let grows_from = if count > STACK_USE_GUIDELINE {
            Some(0)
        } else {
            items.iter().position(|&item| self.starred(item).is_some())
        };
        let (first, rest) = items.split_at(grows_from.unwrap_or(items.len()));
        first.iter().try_for_each(|&item| self.expression(item))?;
        if grows_from.is_none() {
            self.last_extra(extras, loc);
            self.emit(if collection == Collection::Tuple { Op::BuildTuple } else { build }, count as u32, loc);
            return Ok(());
        }
        self.emit(build, (extras.pushed + first.len()) as u32, loc);
        for &item in rest {
            let starred = self.starred(item);
            self.expression(starred.unwrap_or(item))?;
            self.emit(if starred.is_some() { extend } else { add }, 1, loc);
        }
        if extras.last.is_some() {
            self.last_extra(extras, loc);
            self.emit(add, 1, loc);
        }
        if collection == Collection::Tuple {
            self.emit(Op::CallIntrinsic1, Intrinsic1::ListToTuple as u32, loc);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn last_extra(&mut self, extras: Extras, loc: Loc) {
        if let Some(name) = extras.last {
            self.variable(name, Context::Load, loc);
        }
    }

    pub(super) fn dict(&mut self, keys: &[Option<ExprId>], values: &[ExprId], span: Span) -> Result {
        const LONGEST_PIECE: usize = STACK_USE_GUIDELINE / 2 + 2;
        let loc = self.loc(span);
        let mut pieces = Pieces::new(Op::DictUpdate, loc);
        let mut at = 0;
        while at < keys.len() {
            let count = keys[at..].iter().take(LONGEST_PIECE).take_while(|key| key.is_some()).count();
            if count == 0 {
                pieces.add_unpacked(self, values[at])?;
            } else {
                self.pairs(count, loc, loc, |this, index| {
                    keys[at + index].into_iter().chain([values[at + index]]).try_for_each(|id| this.expression(id))
                })?;
                pieces.add(self);
            }
            at += count.max(1);
        }
        pieces.start(self);
        Ok(())
    }

    /// Pushes a dictionary of `count` entries, whose keys and values `entry` pushes. A big one grows at `growing`.
    pub(super) fn pairs(
        &mut self,
        count: usize,
        loc: Loc,
        growing: Loc,
        entry: impl Fn(&mut Self, usize) -> Result,
    ) -> Result {
        let is_big = 2 * count > STACK_USE_GUIDELINE;
        if is_big {
            self.emit(Op::BuildMap, 0, growing);
        }
        for index in 0..count {
            entry(self, index)?;
            if is_big {
                self.emit(Op::MapAdd, 1, growing);
            }
        }
        if !is_big {
            self.emit(Op::BuildMap, count as u32, loc);
        }
        Ok(())
    }
}

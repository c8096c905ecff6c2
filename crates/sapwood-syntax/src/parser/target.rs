//! What is assigned or deleted. A target is parsed as an expression, and marked once it is known to be one.

use super::expression::Level;
use super::{Failed, Parsed, Parser};
use crate::TokenKind as T;
use crate::tree::{Context, ExprId, ExprKind};

impl Parser<'_> {
    /// 'for' star_targets 'in'
    pub(super) fn loop_target(&mut self) -> Parsed<ExprId> {
        self.expect(T::For)?;
        let target = self.one_or_tuple(Self::unmarked_target)?;
        self.make_target(target, Context::Store)?;
        self.expect(T::In).map(|_| target)
    }

    pub(super) fn target(&mut self, context: Context) -> Parsed<ExprId> {
        let target = self.unmarked_target()?;
        self.make_target(target, context).map(|()| target)
    }

    /// \['*'\] primary
    fn unmarked_target(&mut self) -> Parsed<ExprId> {
        if self.at(T::Star) { self.starred(Level::Await) } else { self.above(Level::Await) }
    }

    /// Marks the target of `+=` or of an annotation, which cannot be unpacked.
    pub(super) fn make_single_target(&mut self, target: ExprId) -> Parsed<()> {
        self.require(self.is_single_target(target))?;
        self.make_target(target, Context::Store)
    }

    fn is_single_target(&self, target: ExprId) -> bool {
        matches!(
            self.tree[target].kind,
            ExprKind::Name { .. } | ExprKind::Attribute { .. } | ExprKind::Subscript { .. }
        )
    }

    /// Whether `target`, which starts at `start`, is like `(a).b`. CPython takes the `(a)` for the whole target of an
    /// annotation and does not reconsider.
    pub(super) fn starts_with_grouped_target(&self, target: ExprId, start: u32) -> bool {
        let mut leftmost = target;
        while self.tree[leftmost].span.start == start {
            leftmost = match self.tree[leftmost].kind {
                ExprKind::Attribute { value, .. } | ExprKind::Subscript { value, .. } => value,
                ExprKind::Call { func, .. } => func,
                _ => return false,
            };
        }
        leftmost != target && self.is_single_target(leftmost)
    }

    #[inline]
    pub(super) fn make_target(&mut self, target: ExprId, context: Context) -> Parsed<()> {
        match &mut self.tree[target].kind {
            ExprKind::Name { ctx, .. } | ExprKind::Attribute { ctx, .. } | ExprKind::Subscript { ctx, .. } => {
                *ctx = context;
                Ok(())
            }
            _ => self.nested(|parser| parser.make_unpacking_target(target, context)),
        }
    }

    #[inline(never)]
    fn make_unpacking_target(&mut self, target: ExprId, context: Context) -> Parsed<()> {
        match self.tree[target].kind {
            ExprKind::Tuple { elts, ref mut ctx } | ExprKind::List { elts, ref mut ctx } => {
                *ctx = context;
                (0..self.tree[elts].len()).try_for_each(|index| self.make_target(self.tree[elts][index], context))
            }
            ExprKind::Starred { value, ref mut ctx } if context == Context::Store => {
                *ctx = context;
                self.make_target(value, context)
            }
            _ => Err(Failed),
        }
    }
}

//! Expressions: which method writes each, and operators, attributes, subscripts, `yield` and `await`.

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{Constant, Context, ExprId, ExprKind, Exprs, Kind, Operator, Text, UnaryOp};

use super::Generator;
use super::comprehension::Product;
use super::display::Collection;
use crate::error::Result;
use crate::ir::operand::{Binary, Intrinsic1, Resume};
use crate::ir::{Label, Loc, Op};
use crate::object::Const;
use crate::scope::{ScopeKind, Traits};

/// The argument of `GET_AWAITABLE`, which only changes its error message.
#[derive(Clone, Copy)]
pub(super) enum Awaited {
    Value,
    Enter,
    Exit,
}

impl Generator<'_> {
    /// Pushes the value of an expression, or for a target stores to it or deletes it.
    #[inline(always)]
    pub(super) fn expression(&mut self, id: ExprId) -> Result {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Name { ctx, .. } => self.name(id, ctx, expr.span),
            ExprKind::Constant { value, .. } => self.constant(value, expr.span),
            _ => return self.nested(id),
        }
        Ok(())
    }

    #[inline(never)]
    fn name(&mut self, id: ExprId, ctx: Context, span: Span) {
        self.variable(self.scopes.identifier(id), ctx, self.loc(span));
    }

    #[inline(never)]
    fn constant(&mut self, value: Constant, span: Span) {
        let value = self.pool.value(self.tree.constant(value));
        self.load_const(value, self.loc(span));
    }

    #[inline(never)]
    fn nested(&mut self, id: ExprId) -> Result {
        grow_stack(|| self.compound(id))
    }

    #[inline]
    pub(super) fn expressions(&mut self, list: Exprs) -> Result {
        self.tree[list].iter().try_for_each(|&id| self.expression(id))
    }

    /// The `x` of `*x`.
    #[inline]
    pub(super) fn starred(&self, id: ExprId) -> Option<ExprId> {
        if let ExprKind::Starred { value, .. } = self.tree[id].kind { Some(value) } else { None }
    }

    /// Moves the top of the stack under the `count` values below it.
    pub(super) fn sink(&mut self, count: u32, loc: Loc) {
        (2..=count + 1).rev().for_each(|depth| self.emit(Op::Swap, depth, loc));
    }

    fn compound(&mut self, id: ExprId) -> Result {
        let tree = self.tree;
        let span = tree[id].span;
        match tree[id].kind {
            ExprKind::Name { .. } | ExprKind::Constant { .. } => self.expression(id),
            ExprKind::Attribute { value, attr, ctx } => self.attribute(value, attr, ctx, span),
            ExprKind::Call { func, args, keywords } => self.call(func, args, keywords, span),
            ExprKind::Subscript { value, slice, ctx } => self.subscript(value, slice, ctx, span),
            ExprKind::Slice { lower, upper, step } => self.slice([lower, upper, step], span),
            ExprKind::BinOp { left, op, right } => {
                self.expression(left)?;
                self.then(right, &[(Op::BinaryOp, binary(op) as u32)], span)
            }
            ExprKind::UnaryOp { op, operand } => self.then(operand, unary(op), span),
            ExprKind::NamedExpr { target, value } => {
                self.then(value, &[(Op::Copy, 1)], span)?;
                self.expression(target)
            }
            ExprKind::BoolOp { op, values } => self.and_or(op, &tree[values], span),
            ExprKind::Compare { left, ops, comparators } => self.comparison(left, &tree[ops], &tree[comparators], span),
            ExprKind::IfExp { test, body, orelse } => self.either(test, body, orelse, Self::expression),
            ExprKind::Lambda { args, body } => self.lambda(id, args, body),
            ExprKind::List { elts, ctx: Context::Store } | ExprKind::Tuple { elts, ctx: Context::Store } => {
                self.unpack_into(elts, span)
            }
            ExprKind::List { elts, ctx: Context::Del } | ExprKind::Tuple { elts, ctx: Context::Del } => {
                self.expressions(elts)
            }
            ExprKind::List { elts, .. } => self.display(Collection::List, elts, span),
            ExprKind::Tuple { elts, .. } => self.display(Collection::Tuple, elts, span),
            ExprKind::Set { elts } => self.display(Collection::Set, elts, span),
            ExprKind::Dict { keys, values } => self.dict(&tree[keys], &tree[values], span),
            ExprKind::ListComp { elt, generators } => self.comprehension(id, Product::List(elt), generators),
            ExprKind::SetComp { elt, generators } => self.comprehension(id, Product::Set(elt), generators),
            ExprKind::GeneratorExp { elt, generators } => self.comprehension(id, Product::Generator(elt), generators),
            ExprKind::DictComp { key, value: Some(value), generators } => {
                self.comprehension(id, Product::Dict(key, value), generators)
            }
            ExprKind::DictComp { value: None, .. } => self.too_new(span, "unpacking in a comprehension"),
            ExprKind::JoinedStr { values } => self.joined_string(values, span),
            ExprKind::TemplateStr { values } => self.template_string(&tree[values], span),
            ExprKind::FormattedValue { value, conversion, format_spec } => {
                self.formatted_value(value, conversion, format_spec, span)
            }
            ExprKind::Interpolation { value, str, conversion, format_spec } => {
                self.interpolation(value, tree[str], conversion, format_spec, span)
            }
            ExprKind::Yield { value } => self.yield_expression(value, span),
            ExprKind::YieldFrom { value } => self.yield_from(value, span),
            ExprKind::Await { value } => {
                self.expression(value)?;
                self.await_top(Awaited::Value, self.loc(span));
                Ok(())
            }
            // Wherever a star is allowed, the parent has looked through it.
            ExprKind::Starred { ctx: Context::Store, .. } => {
                self.fail(span, "starred assignment target must be in a list or tuple")
            }
            ExprKind::Starred { .. } => self.fail(span, "can't use starred expression here"),
        }
    }

    /// Writes `operand` and then `instructions`, which belong to `span`.
    #[inline]
    pub(super) fn then(&mut self, operand: ExprId, instructions: &[(Op, u32)], span: Span) -> Result {
        self.expression(operand)?;
        self.emit_all(instructions, self.loc(span));
        Ok(())
    }

    fn attribute(&mut self, object: ExprId, attr: Text, ctx: Context, span: Span) -> Result {
        if ctx == Context::Load && self.super_attribute(object, attr, false, span)? {
            return Ok(());
        }
        if let (Context::Store, Some(class), ExprKind::Name { id, .. }) =
            (ctx, self.frame.class, self.tree[object].kind)
            && &self.tree[id] == "self"
        {
            let name = self.identifier(attr);
            self.outer[class].static_attributes.push(name);
        }
        self.expression(object)?;
        let (loc, index) = (self.loc(span), self.attribute_index(attr));
        let loc = self.starting_at_name(loc, loc, attr);
        match ctx {
            Context::Load => self.emit(Op::LoadAttr, index << 1, loc),
            Context::Store => self.emit(Op::StoreAttr, index, loc),
            Context::Del => self.emit(Op::DeleteAttr, index, loc),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn attribute_index(&mut self, attr: Text) -> u32 {
        let name = self.mangled(attr);
        self.frame.unit.names.add(name)
    }

    /// `loc`, but starting at the name after the dot if that is on a later line, as in a chain of method calls.
    #[inline]
    pub(super) fn starting_at_name(&self, mut loc: Loc, attribute: Loc, attr: Text) -> Loc {
        if loc.line != attribute.end_line {
            loc.line = attribute.end_line;
            loc.column = attribute.end_column.saturating_sub(self.tree[attr].chars().count() as i32);
            // Only a tree with made-up places needs the rest.
            if loc.column < 0 {
                (loc.column, loc.end_column) = (-1, -1);
            }
            loc.end_line = loc.end_line.max(loc.line);
            if loc.line == loc.end_line {
                loc.end_column = loc.end_column.max(loc.column);
            }
        }
        loc
    }

    fn subscript(&mut self, container: ExprId, index: ExprId, ctx: Context, span: Span) -> Result {
        if ctx == Context::Load {
            self.lint_subscript(container, index);
        }
        self.expression(container)?;
        if ctx == Context::Del {
            return self.then(index, &[(Op::DeleteSubscr, 0)], span);
        }
        let (op, arg) = match (ctx, self.index_or_bounds(index)?) {
            (Context::Load, true) => (Op::BinarySlice, 0),
            (Context::Load, false) => (Op::BinaryOp, Binary::Subscript as u32),
            (_, true) => (Op::StoreSlice, 0),
            (_, false) => (Op::StoreSubscr, 0),
        };
        self.emit(op, arg, self.loc(span));
        Ok(())
    }

    /// Pushes what is between brackets. For `a[i:j]` that is the two bounds, with no slice made, and this says so.
    pub(super) fn index_or_bounds(&mut self, index: ExprId) -> Result<bool> {
        match self.tree[index].kind {
            ExprKind::Slice { lower, upper, step: None } if !self.are_constant(&[lower, upper]) => {
                self.bounds([lower, upper], self.tree[index].span).map(|()| true)
            }
            _ => self.expression(index).map(|()| false),
        }
    }

    fn slice(&mut self, parts @ [lower, upper, step]: [Option<ExprId>; 3], span: Span) -> Result {
        if self.are_constant(&parts) {
            let parts = parts.map(|part| match part.map(|part| self.tree[part].kind) {
                Some(ExprKind::Constant { value, .. }) => self.pool.value(self.tree.constant(value)),
                _ => Const::NONE,
            });
            let slice = self.pool.slice(parts);
            self.load_const(slice, self.loc(span));
            return Ok(());
        }
        self.bounds([lower, upper], span)?;
        step.map_or(Ok(()), |step| self.expression(step))?;
        self.emit(Op::BuildSlice, 2 + u32::from(step.is_some()), self.loc(span));
        Ok(())
    }

    fn bounds(&mut self, bounds: [Option<ExprId>; 2], span: Span) -> Result {
        bounds.into_iter().try_for_each(|bound| self.value_or_none(bound, span))
    }

    fn value_or_none(&mut self, value: Option<ExprId>, span: Span) -> Result {
        match value {
            Some(value) => self.expression(value)?,
            None => self.load_const(Const::NONE, self.loc(span)),
        }
        Ok(())
    }

    fn are_constant(&self, parts: &[Option<ExprId>]) -> bool {
        parts.iter().flatten().all(|&part| self.tree.kind(part) == Kind::Constant)
    }

    fn yield_expression(&mut self, value: Option<ExprId>, span: Span) -> Result {
        if !self.frame.kind.is_function_like() {
            return self.fail(span, "'yield' outside function");
        }
        self.value_or_none(value, span)?;
        self.yield_top(self.loc(span));
        Ok(())
    }

    pub(super) fn yield_top(&mut self, loc: Loc) {
        if self.frame.traits.contains(Traits::COROUTINE) {
            self.emit(Op::CallIntrinsic1, Intrinsic1::AsyncGenWrap as u32, loc);
        }
        self.emit_all(&[(Op::YieldValue, 0), (Op::Resume, Resume::AfterYield as u32)], loc);
    }

    fn yield_from(&mut self, value: ExprId, span: Span) -> Result {
        if !self.frame.kind.is_function_like() {
            return self.fail(span, "'yield from' outside function");
        }
        if self.frame.kind == ScopeKind::Function && self.frame.traits.contains(Traits::COROUTINE) {
            return self.fail(span, "'yield from' inside async function");
        }
        self.then(value, &[(Op::GetYieldFromIter, 0)], span)?;
        self.delegate(false, self.loc(span));
        Ok(())
    }

    pub(super) fn await_top(&mut self, what: Awaited, loc: Loc) {
        self.emit(Op::GetAwaitable, what as u32, loc);
        self.delegate(true, loc);
    }

    /// Passes values to and from the iterator on the stack until it returns. Gives the label of the loop's `SEND`.
    pub(super) fn delegate(&mut self, is_await: bool, loc: Loc) -> Label {
        let [send, thrown, done] = self.labels();
        self.load_const(Const::NONE, loc);
        self.bind(send);
        self.jump(Op::Send, done, loc);
        // The yield can raise only through `throw()` or `close()`, which may also end the iterator.
        self.jump(Op::SetupFinally, thrown, loc);
        self.emit(Op::YieldValue, 1, loc);
        self.op(Op::PopBlock, Loc::NONE);
        self.emit(Op::Resume, if is_await { Resume::AfterAwait } else { Resume::AfterYieldFrom } as u32, loc);
        self.jump(Op::JumpNoInterrupt, send, loc);
        self.bind(thrown);
        self.op(Op::CleanupThrow, loc);
        self.bind(done);
        self.op(Op::EndSend, loc);
        send
    }
}

pub(super) fn binary(op: Operator) -> Binary {
    match op {
        Operator::Add => Binary::Add,
        Operator::Sub => Binary::Subtract,
        Operator::Mult => Binary::Multiply,
        Operator::MatMult => Binary::MatrixMultiply,
        Operator::Div => Binary::TrueDivide,
        Operator::Mod => Binary::Remainder,
        Operator::Pow => Binary::Power,
        Operator::LShift => Binary::LeftShift,
        Operator::RShift => Binary::RightShift,
        Operator::BitOr => Binary::Or,
        Operator::BitXor => Binary::Xor,
        Operator::BitAnd => Binary::And,
        Operator::FloorDiv => Binary::FloorDivide,
    }
}

fn unary(op: UnaryOp) -> &'static [(Op, u32)] {
    match op {
        UnaryOp::Invert => &[(Op::UnaryInvert, 0)],
        UnaryOp::Not => &[(Op::ToBool, 0), (Op::UnaryNot, 0)],
        UnaryOp::UAdd => &[(Op::CallIntrinsic1, Intrinsic1::UnaryPositive as u32)],
        UnaryOp::USub => &[(Op::UnaryNegative, 0)],
    }
}

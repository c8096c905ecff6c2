//! Expressions, and the arguments, parameters and comprehensions inside them.

use sapwood_source::grow_stack;
use sapwood_value::ValueRef;

use super::{Precedence, Style, Writer};
use crate::tree::{Arg, Arguments, Comprehension, ExprId, ExprKind, Exprs, Id, Keyword, List, UnaryOp};

impl Writer<'_> {
    /// An expression in a place that asks for `place`.
    #[inline(always)]
    pub(super) fn expr(&mut self, id: ExprId, place: Precedence) {
        match self.tree[id].kind {
            _ if self.leaves_hole(id) => {}
            ExprKind::Name { id, .. } => self.name(id),
            _ => self.nested_expr(id, place),
        }
    }

    fn nested_expr(&mut self, id: ExprId, place: Precedence) {
        if self.style == Style::Annotation {
            return self.annotation_expr(id, place);
        }
        self.parenthesized_if(Precedence::of(self.tree, id) < place, |this| grow_stack(|| this.bare_expr(id)));
    }

    /// An expression in the commonest kind of place.
    pub(super) fn test(&mut self, id: ExprId) {
        self.expr(id, Precedence::Test);
    }

    /// Writes `before` and the expression, if there is one.
    #[inline(always)]
    pub(super) fn optional(&mut self, before: &str, id: Option<ExprId>) {
        if let Some(id) = id {
            self.put(before);
            self.test(id);
        }
    }

    pub(super) fn bare_expr(&mut self, id: ExprId) {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::Name { id, .. } => self.name(id),
            ExprKind::Constant { value, kind } => self.constant(tree.constant(value), kind),
            ExprKind::Attribute { value, attr, .. } => {
                self.expr(value, Precedence::Atom);
                // `1 .real`, since `1.` would be a float.
                if let ExprKind::Constant { value, .. } = tree[value].kind
                    && matches!(tree.constant(value), ValueRef::Int(0..) | ValueRef::BigInt(_) | ValueRef::Bool(_))
                    && self.holes.is_none()
                {
                    self.put(" ");
                }
                self.put(".");
                self.name(attr);
            }
            ExprKind::Call { func, args, keywords } => {
                self.expr(func, Precedence::Atom);
                self.arguments(args, keywords);
            }
            ExprKind::Subscript { value, slice, .. } => {
                self.expr(value, Precedence::Atom);
                self.put("[");
                let is_tuple = matches!(tree[slice].kind, ExprKind::Tuple { .. });
                self.expr(slice, if is_tuple { Precedence::Tuple } else { Precedence::Test });
                self.put("]");
            }
            ExprKind::BinOp { left, op, right } => {
                let (left_place, right_place) = op.operands();
                self.expr(left, left_place);
                self.spaced(op.symbol());
                self.expr(right, right_place);
            }
            ExprKind::BoolOp { op, values } => {
                // CPython asks more of each operand than of the one before: `a or b or (c and d)`.
                let mut place = op.precedence();
                for (index, &value) in tree[values].iter().enumerate() {
                    if index > 0 {
                        self.spaced(op.symbol());
                    }
                    place = place.tighter();
                    self.expr(value, place);
                }
            }
            ExprKind::UnaryOp { op, operand } => {
                self.put(if op == UnaryOp::Not { "not " } else { op.symbol() });
                self.expr(operand, op.precedence());
            }
            ExprKind::Compare { left, ops, comparators } => {
                self.expr(left, Precedence::BitOr);
                for (op, &right) in tree[ops].iter().zip(&tree[comparators]) {
                    self.spaced(if self.diamond_operator && op.symbol() == "!=" { "<>" } else { op.symbol() });
                    self.expr(right, Precedence::BitOr);
                }
            }
            ExprKind::NamedExpr { target, value } => {
                self.expr(target, Precedence::Atom);
                self.put(" := ");
                self.expr(value, Precedence::Atom);
            }
            ExprKind::Lambda { args, body } => {
                self.put(if has_parameters(&tree[args]) { "lambda " } else { "lambda" });
                self.parameters(args);
                self.put(": ");
                self.test(body);
            }
            ExprKind::IfExp { test, body, orelse } => {
                self.expr(body, Precedence::Or);
                self.put(" if ");
                self.expr(test, Precedence::Or);
                self.put(" else ");
                self.test(orelse);
            }
            ExprKind::Tuple { elts, .. } if elts.is_empty() => self.put("()"),
            ExprKind::Tuple { elts, .. } => {
                self.commas(elts, Self::test);
                self.out.extend((tree[elts].len() == 1).then_some(b','));
            }
            ExprKind::List { elts, .. } => self.display("[", elts, "]"),
            ExprKind::Set { elts } if elts.is_empty() => self.put("{*()}"),
            ExprKind::Set { elts } => self.display("{", elts, "}"),
            ExprKind::Dict { keys, values } => {
                self.put("{");
                let mut is_first = true;
                for (&key, &value) in tree[keys].iter().zip(&tree[values]) {
                    self.comma(&mut is_first);
                    self.entry(key, value);
                }
                self.put("}");
            }
            ExprKind::ListComp { elt, generators } => self.generated("[", |this| this.test(elt), generators, "]"),
            ExprKind::SetComp { elt, generators } => self.generated("{", |this| this.test(elt), generators, "}"),
            ExprKind::GeneratorExp { elt, generators } => self.generated("(", |this| this.test(elt), generators, ")"),
            ExprKind::DictComp { key, value, generators } => {
                self.generated("{", |this| this.entry(value.map(|_| key), value.unwrap_or(key)), generators, "}");
            }
            ExprKind::Await { value } => self.prefixed("await ", value, Precedence::Atom),
            ExprKind::Yield { value: None } => self.put("yield"),
            ExprKind::Yield { value: Some(value) } => self.prefixed("yield ", value, Precedence::Atom),
            ExprKind::YieldFrom { value } => self.prefixed("yield from ", value, Precedence::Atom),
            ExprKind::Starred { value, .. } => self.prefixed("*", value, Precedence::BitOr),
            ExprKind::Slice { lower, upper, step } => {
                self.optional("", lower);
                self.put(":");
                self.optional("", upper);
                self.optional(":", step);
            }
            ExprKind::JoinedStr { values } => self.without_holes(|this| this.joined_string("f", &tree[values])),
            ExprKind::TemplateStr { values } => self.without_holes(|this| this.joined_string("t", &tree[values])),
            ExprKind::FormattedValue { .. } | ExprKind::Interpolation { .. } => {
                self.without_holes(|this| this.field(id))
            }
        }
    }

    fn without_holes(&mut self, write: impl FnOnce(&mut Self)) {
        let holes = self.holes.take();
        write(self);
        self.holes = holes;
    }

    #[inline(always)]
    pub(super) fn spaced(&mut self, operator: &str) {
        self.put(" ");
        self.put(operator);
        self.put(" ");
    }

    fn prefixed(&mut self, prefix: &str, value: ExprId, place: Precedence) {
        self.put(prefix);
        self.expr(value, place);
    }

    #[inline(always)]
    fn display(&mut self, open: &str, elts: Exprs, close: &str) {
        self.put(open);
        self.commas(elts, Self::test);
        self.put(close);
    }

    /// `key: value` or `**value`
    fn entry(&mut self, key: Option<ExprId>, value: ExprId) {
        let Some(key) = key else { return self.prefixed("**", value, Precedence::BitOr) };
        self.test(key);
        self.put(": ");
        self.test(value);
    }

    fn generated(&mut self, open: &str, head: impl FnOnce(&mut Self), clauses: List<Id<Comprehension>>, close: &str) {
        self.put(open);
        head(self);
        for &clause in &self.tree[clauses] {
            self.put(" ");
            self.child(clause, Self::comprehension);
        }
        self.put(close);
    }

    pub(super) fn comprehension(&mut self, id: Id<Comprehension>) {
        let Comprehension { target, iter, ifs, is_async, .. } = self.tree[id];
        self.prefixed(if is_async { "async for " } else { "for " }, target, Precedence::Tuple);
        self.prefixed(" in ", iter, Precedence::Or);
        for &condition in &self.tree[ifs] {
            self.prefixed(" if ", condition, Precedence::Or);
        }
    }

    /// The parentheses of a call or class.
    #[inline(always)]
    pub(super) fn arguments(&mut self, args: Exprs, keywords: List<Id<Keyword>>) {
        self.put("(");
        let mut is_first = true;
        for &arg in &self.tree[args] {
            self.comma(&mut is_first);
            self.expr(arg, Precedence::Test);
        }
        for &keyword in &self.tree[keywords] {
            self.comma(&mut is_first);
            self.child(keyword, Self::keyword);
        }
        self.put(")");
    }

    pub(super) fn keyword(&mut self, id: Id<Keyword>) {
        let Keyword { arg, value, .. } = self.tree[id];
        self.optional_name("", arg);
        if arg.is_some() {
            self.put("=")
        } else {
            self.put("**")
        }
        self.test(value);
    }

    pub(super) fn parameters(&mut self, id: Id<Arguments>) {
        let tree = self.tree;
        let Arguments { posonlyargs, args, vararg, kwonlyargs, kw_defaults, kwarg, defaults, .. } = tree[id];
        let (posonlyargs, args, defaults) = (&tree[posonlyargs], &tree[args], &tree[defaults]);
        let required = (posonlyargs.len() + args.len()).saturating_sub(defaults.len());
        let mut is_first = true;
        for (index, &parameter) in posonlyargs.iter().chain(args).enumerate() {
            self.comma(&mut is_first);
            self.child(parameter, Self::parameter);
            self.optional("=", index.checked_sub(required).map(|index| defaults[index]));
            if index + 1 == posonlyargs.len() {
                self.put(", /");
            }
        }
        if vararg.is_some() || !kwonlyargs.is_empty() {
            self.comma(&mut is_first);
            self.put("*");
            if let Some(vararg) = vararg {
                self.child(vararg, Self::parameter);
            }
        }
        for (index, &parameter) in tree[kwonlyargs].iter().enumerate() {
            self.put(", ");
            self.child(parameter, Self::parameter);
            self.optional("=", tree[kw_defaults].get(index).copied().flatten());
        }
        if let Some(kwarg) = kwarg {
            self.comma(&mut is_first);
            self.put("**");
            self.child(kwarg, Self::parameter);
        }
    }

    pub(super) fn parameter(&mut self, id: Id<Arg>) {
        self.name(self.tree[id].arg);
        self.optional(": ", self.tree[id].annotation);
    }
}

fn has_parameters(all: &Arguments) -> bool {
    [all.posonlyargs, all.args, all.kwonlyargs].iter().any(|list| !list.is_empty())
        || all.vararg.or(all.kwarg).is_some()
}

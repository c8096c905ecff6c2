//! Validation of expressions and parameters.

use sapwood_source::grow_stack;
use sapwood_syntax::ErrorKind;
use sapwood_syntax::tree::{Arg, Arguments, Comprehension, Context, ExprId, ExprKind, Exprs, Id, Keyword, Kind, List};
use sapwood_value::ValueRef;

use super::{Validator, identifier, invalid, require, require_type};
use crate::error::{Result, unplaced};

impl Validator<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Result {
        self.expression(id, Context::Load)
    }

    pub(super) fn values(&mut self, list: Exprs) -> Result {
        self.expressions(list, Context::Load)
    }

    pub(super) fn optional(&mut self, id: Option<ExprId>) -> Result {
        id.map_or(Ok(()), |id| self.value(id))
    }

    pub(super) fn expressions(&mut self, list: Exprs, wanted: Context) -> Result {
        self.tree[list].iter().try_for_each(|&id| self.expression(id, wanted))
    }

    pub(super) fn expression(&mut self, id: ExprId, wanted: Context) -> Result {
        self.node(self.tree[id].span, |this| {
            this.context(id, wanted)?;
            this.operands(id)
        })
    }

    pub(super) fn keywords(&mut self, keywords: List<Id<Keyword>>) -> Result {
        let tree = self.tree;
        tree[keywords].iter().try_for_each(|&keyword| self.value(tree[keyword].value))
    }

    pub(super) fn parameters(&mut self, id: Id<Arguments>) -> Result {
        let tree = self.tree;
        let all = &tree[id];
        self.named_parameters(all.posonlyargs)?;
        self.named_parameters(all.args)?;
        self.optional(all.vararg.and_then(|arg| tree[arg].annotation))?;
        self.named_parameters(all.kwonlyargs)?;
        self.optional(all.kwarg.and_then(|arg| tree[arg].annotation))?;
        let positional = tree[all.posonlyargs].len() + tree[all.args].len();
        require(tree[all.defaults].len() <= positional, "more positional defaults than args on arguments")?;
        require(
            tree[all.kw_defaults].len() == tree[all.kwonlyargs].len(),
            "length of kwonlyargs is not the same as kw_defaults on arguments",
        )?;
        self.values(all.defaults)?;
        tree[all.kw_defaults].iter().try_for_each(|&default| self.optional(default))
    }

    fn named_parameters(&mut self, list: List<Id<Arg>>) -> Result {
        let tree = self.tree;
        tree[list].iter().try_for_each(|&arg| {
            self.place(tree[arg].span)?;
            self.optional(tree[arg].annotation)
        })
    }

    fn context(&self, id: ExprId, wanted: Context) -> Result {
        let found = match self.tree[id].kind {
            ExprKind::Name { id, ctx } => identifier(&self.tree[id]).map(|()| ctx)?,
            ExprKind::Attribute { ctx, .. }
            | ExprKind::Subscript { ctx, .. }
            | ExprKind::Starred { ctx, .. }
            | ExprKind::List { ctx, .. }
            | ExprKind::Tuple { ctx, .. } => ctx,
            _ if wanted == Context::Load => wanted,
            _ => return invalid(format!("expression which can't be assigned to in {wanted:?} context")),
        };
        if found == wanted {
            Ok(())
        } else {
            invalid(format!("expression must have {wanted:?} context but has {found:?} instead"))
        }
    }

    fn operands(&mut self, id: ExprId) -> Result {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::BoolOp { values, .. } => {
                require(tree[values].len() >= 2, "BoolOp with less than 2 values")?;
                self.values(values)
            }
            ExprKind::NamedExpr { target, value } => {
                require_type(tree.kind(target) == Kind::Name, "NamedExpr target must be a Name")?;
                self.value(value)?;
                // CPython does not check this, and makes code that leaves a stray value on the stack.
                self.context(target, Context::Store)
            }
            ExprKind::BinOp { left, right, .. } => self.each([left, right]),
            ExprKind::UnaryOp { operand: value, .. }
            | ExprKind::Await { value }
            | ExprKind::YieldFrom { value }
            | ExprKind::Attribute { value, .. } => self.value(value),
            ExprKind::Lambda { args, body } => {
                self.parameters(args)?;
                self.value(body)
            }
            ExprKind::IfExp { test, body, orelse } => self.each([test, body, orelse]),
            ExprKind::Dict { keys, values } => {
                require(tree[keys].len() == tree[values].len(), "Dict doesn't have the same number of keys as values")?;
                self.each(tree[keys].iter().flatten().copied())?;
                self.values(values)
            }
            ExprKind::Set { elts: values } | ExprKind::JoinedStr { values } | ExprKind::TemplateStr { values } => {
                self.values(values)
            }
            ExprKind::ListComp { elt, generators }
            | ExprKind::SetComp { elt, generators }
            | ExprKind::GeneratorExp { elt, generators } => {
                self.generators(generators)?;
                self.value(elt)
            }
            ExprKind::DictComp { key, value, generators } => {
                self.generators(generators)?;
                self.value(key)?;
                self.optional(value)
            }
            ExprKind::Yield { value } => self.optional(value),
            ExprKind::Compare { left, ops, comparators } => {
                require(!comparators.is_empty(), "Compare with no comparators")?;
                let is_paired = tree[ops].len() == tree[comparators].len();
                require(is_paired, "Compare has a different number of comparators and operands")?;
                self.values(comparators)?;
                self.value(left)
            }
            ExprKind::Call { func, args, keywords } => {
                self.value(func)?;
                self.values(args)?;
                self.keywords(keywords)
            }
            ExprKind::FormattedValue { value, format_spec, .. } => {
                self.value(value)?;
                self.optional(format_spec)
            }
            ExprKind::Interpolation { value, str, format_spec, .. } => {
                self.value(value)?;
                self.optional(format_spec)?;
                immutable(tree.constant(tree[str]))
            }
            ExprKind::Constant { value, .. } => immutable(tree.constant(value)),
            ExprKind::Subscript { value, slice, .. } => self.each([slice, value]),
            ExprKind::Starred { value, ctx } => self.expression(value, ctx),
            ExprKind::Name { .. } => Ok(()),
            ExprKind::List { elts, ctx } | ExprKind::Tuple { elts, ctx } => self.expressions(elts, ctx),
            ExprKind::Slice { lower, upper, step } => self.each([lower, upper, step].into_iter().flatten()),
        }
    }

    fn each(&mut self, values: impl IntoIterator<Item = ExprId>) -> Result {
        values.into_iter().try_for_each(|id| self.value(id))
    }

    fn generators(&mut self, generators: List<Id<Comprehension>>) -> Result {
        let tree = self.tree;
        require(!generators.is_empty(), "comprehension with no generators")?;
        tree[generators].iter().try_for_each(|&generator| {
            self.expression(tree[generator].target, Context::Store)?;
            self.value(tree[generator].iter)?;
            self.values(tree[generator].ifs)
        })
    }
}

fn immutable(value: ValueRef<'_>) -> Result {
    match value {
        ValueRef::Tuple(items) | ValueRef::FrozenSet(items) => {
            grow_stack(|| items.iter().try_for_each(|item| immutable(item.as_ref())))
        }
        ValueRef::List(_) | ValueRef::Dict(_) | ValueRef::Set(_) | ValueRef::Slice(_) => {
            Err(unplaced(ErrorKind::TypeError, format!("got an invalid type in Constant: {}", value.type_name())))
        }
        _ => Ok(()),
    }
}

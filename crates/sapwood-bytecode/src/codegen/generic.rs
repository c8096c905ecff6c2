//! Type parameters and `type` statements.

use sapwood_syntax::tree::{Context, ExprId, Id, Kind, StmtId, TypeParam, TypeParamKind, TypeParams};

use super::Generator;
use crate::error::Result;
use crate::ir::operand::{FunctionAttribute, Intrinsic1, Intrinsic2};
use crate::ir::{Loc, Op};
use crate::object::{Const, Name};
use crate::scope::{Role, ScopeId};

impl Generator<'_> {
    /// Has `define` push a generic definition inside a function of its own, where the type parameters are variables,
    /// and calls that with the `passed` values on the stack.
    pub(super) fn in_generic_scope(
        &mut self,
        id: StmtId,
        name: Name,
        passed: u32,
        first_line: i32,
        define: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let loc = self.loc(self.tree[id].span);
        if passed == 2 {
            self.emit(Op::Swap, 2, loc);
        }
        let name = format!("<generic parameters of {}>", self.pool.text(name));
        let name = self.pool.name(&name);
        self.enter(self.scope_of(id, Role::TypeParameters), name, first_line);
        self.frame.unit.positional_or_keyword = passed;
        define(self)?;
        let code = self.leave();
        self.make_function(code, &[], loc)?;
        match passed {
            0 => self.emit_all(&[(Op::PushNull, 0), (Op::Call, 0)], loc),
            // The first argument stands where `self` would.
            _ => self.emit_all(&[(Op::Swap, passed + 1), (Op::Call, passed - 1)], loc),
        }
        Ok(())
    }

    /// Makes each type parameter and stores it, and pushes a tuple of them all.
    pub(super) fn type_parameters(&mut self, parameters: TypeParams) -> Result {
        let (tree, parameters) = (self.tree, &self.tree[parameters]);
        let mut needs_default = false;
        for &id in parameters {
            let (make, text, bound, default) = match tree[id].kind {
                TypeParamKind::TypeVar { name, bound, default_value } => {
                    (Intrinsic1::TypeVar, name, bound, default_value)
                }
                TypeParamKind::ParamSpec { name, default_value } => (Intrinsic1::ParamSpec, name, None, default_value),
                TypeParamKind::TypeVarTuple { name, default_value } => {
                    (Intrinsic1::TypeVarTuple, name, None, default_value)
                }
            };
            let (loc, name) = (self.loc(tree[id].span), self.identifier(text));
            self.load_const(name, loc);
            if let Some(bound) = bound {
                self.bound_or_default(id, Role::Bound, name, bound)?;
                let has_constraints = tree.kind(bound) == Kind::Tuple;
                let make =
                    if has_constraints { Intrinsic2::TypeVarWithConstraints } else { Intrinsic2::TypeVarWithBound };
                self.emit(Op::CallIntrinsic2, make as u32, loc);
            } else {
                self.emit(Op::CallIntrinsic1, make as u32, loc);
            }
            if let Some(default) = default {
                self.bound_or_default(id, Role::Default, name, default)?;
                self.emit(Op::CallIntrinsic2, Intrinsic2::SetTypeParamDefault as u32, loc);
                needs_default = true;
            } else if needs_default {
                let message = format!("non-default type parameter '{}' follows default type parameter", &tree[text]);
                return self.fail(tree[id].span, message);
            }
            self.emit(Op::Copy, 1, loc);
            self.variable(name, Context::Store, loc);
        }
        self.emit(Op::BuildTuple, parameters.len() as u32, self.loc(tree[parameters[0]].span));
        Ok(())
    }

    #[inline(never)]
    pub(super) fn type_alias(&mut self, id: StmtId, target: ExprId, parameters: TypeParams, value: ExprId) -> Result {
        let (loc, name) = (self.loc(self.tree[id].span), self.scopes.identifier(target));
        let define = |this: &mut Self| {
            this.load_const(name, loc);
            if parameters.is_empty() {
                this.load_const(Const::NONE, loc);
            } else {
                this.type_parameters(parameters)?;
            }
            this.lazy_value(this.scope_of(id, Role::Body), name, loc, |this| this.expression(value))?;
            this.emit_all(&[(Op::BuildTuple, 3), (Op::CallIntrinsic1, Intrinsic1::TypeAlias as u32)], loc);
            Ok(())
        };
        if parameters.is_empty() {
            define(self)?
        } else {
            self.in_generic_scope(id, name, 0, loc.line, define)?
        }
        self.variable(name, Context::Store, loc);
        Ok(())
    }

    fn bound_or_default(&mut self, parameter: Id<TypeParam>, role: Role, name: Name, value: ExprId) -> Result {
        let loc = self.loc(self.tree[value].span);
        self.lazy_value(self.scope_of(parameter, role), name, loc, |this| match this.tree.kind(parameter) {
            Kind::TypeVarTuple => this.type_expression(value, loc),
            _ => this.expression(value),
        })
    }

    /// Pushes a function that returns what `value` pushes. Like `__annotate__` it takes a format, 1 by default.
    fn lazy_value(&mut self, scope: ScopeId, name: Name, loc: Loc, value: impl FnOnce(&mut Self) -> Result) -> Result {
        let one = self.pool.int(1);
        let defaults = self.pool.tuple(&[one]);
        self.load_const(defaults, loc);
        self.enter_annotation_scope(scope, name, loc);
        value(self)?;
        self.op(Op::ReturnValue, loc);
        let code = self.leave_with_none();
        self.make_function(code, &[Some(FunctionAttribute::Defaults)], loc)
    }
}

//! `def` and `lambda`.

use sapwood_syntax::tree::{Arguments, Body, Context, ExprId, Exprs, Id, StmtId, StmtKind};

use super::Generator;
use super::block::Block;
use super::frame::Finished;
use crate::error::Result;
use crate::ir::operand::{FunctionAttribute, Intrinsic2, flags};
use crate::ir::{Loc, Op};
use crate::object::Name;
use crate::prepare::docstring;
use crate::scope::{Role, ScopeId, Traits};

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn function(&mut self, id: StmtId) -> Result {
        let (StmtKind::FunctionDef { name, args, body, decorator_list, returns, type_params, .. }
        | StmtKind::AsyncFunctionDef { name, args, body, decorator_list, returns, type_params, .. }) =
            self.tree[id].kind
        else {
            unreachable!("only definitions of functions come here")
        };
        let (loc, name) = (self.loc(self.tree[id].span), self.identifier(name));
        self.decorated(decorator_list, name, loc, |this, first_line| {
            let [defaults, keyword_defaults] = this.defaults(args, loc)?;
            let define = |this: &mut Self| -> Result {
                let annotate = this.annotate_function(id, args, returns, loc)?;
                let code = this.function_body(id, name, args, body, first_line)?;
                this.make_function(code, &[defaults, keyword_defaults, annotate], loc)
            };
            if type_params.is_empty() {
                return define(this);
            }
            // The defaults cannot see the type parameters: they were evaluated outside, and are passed in.
            let passed = u32::from(defaults.is_some()) + u32::from(keyword_defaults.is_some());
            this.in_generic_scope(id, name, passed, first_line, |this| {
                this.type_parameters(type_params)?;
                (0..passed).for_each(|slot| this.emit(Op::LoadFast, slot, loc));
                define(this)?;
                this.emit_all(&[(Op::Swap, 2), (Op::CallIntrinsic2, Intrinsic2::SetFunctionTypeParams as u32)], loc);
                Ok(())
            })
        })
    }

    #[inline(never)]
    pub(super) fn lambda(&mut self, id: ExprId, args: Id<Arguments>, body: ExprId) -> Result {
        let loc = self.loc(self.tree[id].span);
        let defaults = self.defaults(args, loc)?;
        let name = self.pool.name("<lambda>");
        self.enter_function(self.scope_of(id, Role::Body), name, args, loc.line);
        let code = if self.frame.traits.contains(Traits::GENERATOR) {
            self.expression(body)?;
            self.leave()
        } else {
            self.then(body, &[(Op::ReturnValue, 0)], self.tree[body].span)?;
            self.leave_with_none()
        };
        self.make_function(code, &defaults, loc)
    }

    /// Evaluates the decorators, has `define` push the function or class, applies them and stores the result.
    /// `define` is given the line on which the definition starts, decorators included.
    pub(super) fn decorated(
        &mut self,
        decorators: Exprs,
        name: Name,
        loc: Loc,
        define: impl FnOnce(&mut Self, i32) -> Result,
    ) -> Result {
        let tree = self.tree;
        self.expressions(decorators)?;
        let first_line = tree[decorators].first().map_or(loc.line, |&first| self.loc(tree[first].span).line);
        define(self, first_line)?;
        for &decorator in tree[decorators].iter().rev() {
            self.emit(Op::Call, 0, self.loc(tree[decorator].span));
        }
        self.variable(name, Context::Store, loc);
        Ok(())
    }

    /// Pushes a tuple of the positional defaults and a dictionary of the others, and says which of the two there are.
    fn defaults(&mut self, args: Id<Arguments>, loc: Loc) -> Result<[Option<FunctionAttribute>; 2]> {
        let tree = self.tree;
        let Arguments { defaults, kwonlyargs, kw_defaults, .. } = tree[args];
        if !defaults.is_empty() {
            self.expressions(defaults)?;
            self.emit(Op::BuildTuple, tree[defaults].len() as u32, loc);
        }
        let mut named = 0;
        for (&parameter, &default) in tree[kwonlyargs].iter().zip(&tree[kw_defaults]) {
            let Some(default) = default else { continue };
            let name = self.mangled(tree[parameter].arg);
            self.load_const(name, loc);
            self.expression(default)?;
            named += 1;
        }
        if named > 0 {
            self.emit(Op::BuildMap, named, loc);
        }
        Ok([
            (!defaults.is_empty()).then_some(FunctionAttribute::Defaults),
            (named > 0).then_some(FunctionAttribute::KwDefaults),
        ])
    }

    fn function_body(
        &mut self,
        id: StmtId,
        name: Name,
        args: Id<Arguments>,
        body: Body,
        first_line: i32,
    ) -> Result<Finished> {
        self.enter_function(self.scope_of(id, Role::Body), name, args, first_line);
        let mut statements = &self.tree[body];
        if let Some((_, text)) = docstring(self.tree, body) {
            let text = self.cleaned(text)?;
            self.frame.unit.consts.add(text);
            self.frame.unit.flags |= flags::HAS_DOCSTRING;
            statements = &statements[1..];
        }
        if self.frame.traits.intersects(Traits::GENERATOR | Traits::COROUTINE) {
            self.catch_stop_iteration();
            self.frame.blocks.push(Block::Counted);
        }
        self.statements(statements)?;
        Ok(self.leave_with_none())
    }

    fn enter_function(&mut self, scope: ScopeId, name: Name, args: Id<Arguments>, first_line: i32) {
        self.enter(scope, name, first_line);
        let (tree, unit) = (self.tree, &mut self.frame.unit);
        let Arguments { posonlyargs, args, kwonlyargs, vararg, kwarg, .. } = tree[args];
        [unit.positional_only, unit.positional_or_keyword, unit.keyword_only] =
            [posonlyargs, args, kwonlyargs].map(|group| tree[group].len() as u32);
        unit.flags |= vararg.map_or(0, |_| flags::VARARGS) | kwarg.map_or(0, |_| flags::VARKEYWORDS);
    }
}

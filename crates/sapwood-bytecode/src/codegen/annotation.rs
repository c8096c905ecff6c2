//! Annotations. They are evaluated only on demand, by an `__annotate__` function that returns a dictionary of them.
//!
//! Under `from __future__ import annotations` each is kept as its text, and those of variables are stored at once.

use std::mem;

use sapwood_source::grow_stack;
use sapwood_syntax::tree::{Arguments, Context, ExprId, ExprKind, Id, StmtId, StmtKind};
use sapwood_syntax::write_annotation;

use super::Generator;
use crate::error::Result;
use crate::ir::operand::{Common, Comparison, FunctionAttribute};
use crate::ir::{Loc, Op};
use crate::object::Name;
use crate::scope::{Role, ScopeId, ScopeKind};

/// The last member of `annotationlib.Format` that generated code supports: `VALUE_WITH_FAKE_GLOBALS`.
const LAST_FORMAT: i32 = 2;

impl Generator<'_> {
    /// Pushes the `__annotate__` of a function, if it has any annotations, and says so.
    pub(super) fn annotate_function(
        &mut self,
        id: StmtId,
        args: Id<Arguments>,
        returns: Option<ExprId>,
        loc: Loc,
    ) -> Result<Option<FunctionAttribute>> {
        let Some(scope) = self.scopes.opened_by(self.frame.innermost, id, Role::Annotations) else { return Ok(None) };
        let (tree, all) = (self.tree, &self.tree[args]);
        self.annotate(scope, loc, |this| {
            let groups = [
                &tree[all.args],
                &tree[all.posonlyargs],
                all.vararg.as_slice(),
                &tree[all.kwonlyargs],
                all.kwarg.as_slice(),
            ];
            let parameters = groups.into_iter().flatten().map(|&arg| (&tree[tree[arg].arg], tree[arg].annotation));
            let mut count = 0;
            for (name, annotation) in parameters.chain([("return", returns)]) {
                let Some(annotation) = annotation else { continue };
                let name = this.pool.name(name);
                let name = this.scopes.mangle(scope, name, this.pool);
                this.load_const(name, loc);
                if this.context.annotations_are_text() {
                    this.annotation_text(annotation)?;
                } else {
                    this.type_expression(annotation, loc)?;
                }
                count += 1;
            }
            this.emit(Op::BuildMap, count, loc);
            Ok(())
        })?;
        Ok(Some(FunctionAttribute::Annotate))
    }

    pub(super) fn annotated_assign(
        &mut self,
        id: StmtId,
        target: ExprId,
        annotation: ExprId,
        value: Option<ExprId>,
        simple: bool,
    ) -> Result {
        if let Some(value) = value {
            self.expression(value)?;
            self.expression(target)?;
        }
        match self.tree[target].kind {
            ExprKind::Name { id: name, .. } if simple && !self.frame.kind.is_function_like() => {
                let loc = self.loc(self.tree[id].span);
                if !self.context.annotations_are_text() {
                    self.defer_annotation(id, loc);
                    return Ok(());
                }
                self.annotation_text(annotation)?;
                let (annotations, name) = (self.pool.name("__annotations__"), self.mangled(name));
                self.emit_name(Op::LoadName, annotations, loc);
                self.load_const(name, loc);
                self.op(Op::StoreSubscr, loc);
                Ok(())
            }
            // `a.b: int` assigns nothing, but still fails if there is no `a`.
            ExprKind::Attribute { value: object, .. } if value.is_none() => self.discard(object),
            ExprKind::Subscript { value: container, slice, .. } if value.is_none() => {
                self.discard(container)?;
                self.discard_index(slice)
            }
            ExprKind::Name { .. } | ExprKind::Attribute { .. } | ExprKind::Subscript { .. } => Ok(()),
            _ => self.impossible_target(target, "annotated"),
        }
    }

    /// Defines the `__annotate__` of a module or class whose body has just been written.
    pub(super) fn annotate_variables(&mut self, loc: Loc) -> Result {
        let (Some(scope), false) = (self.scopes[self.frame.scope].annotations, self.frame.annotated.is_empty()) else {
            return Ok(());
        };
        let (in_class, start) = (self.frame.kind == ScopeKind::Class, self.frame.unit.code.position());
        let annotated = mem::take(&mut self.frame.annotated);
        self.annotate(scope, loc, |this| {
            this.emit(Op::BuildMap, 0, loc);
            annotated.iter().try_for_each(|&(id, number)| this.variable_annotation(id, number, in_class, loc))
        })?;
        self.frame.annotated = annotated;
        self.implicit(if in_class { "__annotate_func__" } else { "__annotate__" }, Context::Store, loc);
        if !in_class {
            // Others can see a module that has only half run, so it defines the function first, after its `RESUME`.
            self.frame.unit.code.move_tail(start, 1);
        }
        Ok(())
    }

    /// Starts a function that begins `if format > 2: raise NotImplementedError`.
    pub(super) fn enter_annotation_scope(&mut self, scope: ScopeId, name: Name, loc: Loc) {
        self.enter(scope, name, loc.line);
        self.frame.unit.positional_only = 1;
        let supported = self.label();
        self.emit(Op::LoadFast, 0, loc);
        self.load_int(LAST_FORMAT, loc);
        self.emit(Op::CompareOp, Comparison::Gt.arg(), loc);
        self.jump(Op::PopJumpIfFalse, supported, loc);
        self.emit_all(&[(Op::LoadCommonConstant, Common::NotImplementedError as u32), (Op::RaiseVarargs, 1)], loc);
        self.bind(supported);
    }

    /// An expression that may be `*Ts`, which stands for the one item that `Ts` unpacks to.
    pub(super) fn type_expression(&mut self, id: ExprId, loc: Loc) -> Result {
        let Some(value) = self.starred(id) else { return self.expression(id) };
        self.expression(value)?;
        self.emit(Op::UnpackSequence, 1, loc);
        Ok(())
    }

    /// Pushes an `__annotate__` function, which returns what `dictionary` pushes.
    fn annotate(&mut self, scope: ScopeId, loc: Loc, dictionary: impl FnOnce(&mut Self) -> Result) -> Result {
        let name = self.pool.name("__annotate__");
        self.enter_annotation_scope(scope, name, loc);
        self.frame.unit.first_parameter_alias = Some(self.pool.name("format"));
        dictionary(self)?;
        self.op(Op::ReturnValue, loc);
        let code = self.leave_with_none();
        self.make_function(code, &[], loc)
    }

    /// Leaves an annotation for `__annotate__`. One that may be skipped adds its number to a set when it is reached.
    fn defer_annotation(&mut self, id: StmtId, loc: Loc) {
        let in_class = self.frame.kind == ScopeKind::Class;
        let number = (!in_class || self.frame.is_conditional).then_some(self.frame.conditional_annotations);
        self.frame.annotated.push((id, number));
        let Some(number) = number else { return };
        self.frame.conditional_annotations += 1;
        let reached = self.scopes.known.conditional_annotations;
        if in_class {
            self.emit_cell(Op::LoadDeref, reached, loc)
        } else {
            self.emit_name(Op::LoadName, reached, loc)
        }
        self.load_int(number, loc);
        self.emit_all(&[(Op::SetAdd, 1), (Op::PopTop, 0)], loc);
    }

    /// Inside `__annotate__`: adds one variable's annotation to the dictionary on the stack.
    fn variable_annotation(&mut self, id: StmtId, number: Option<u32>, in_class: bool, body_loc: Loc) -> Result {
        let StmtKind::AnnAssign { target, annotation, .. } = self.tree[id].kind else {
            unreachable!("only annotated assignments are deferred")
        };
        let (loc, skipped) = (self.loc(self.tree[id].span), self.label());
        if let Some(number) = number {
            self.load_int(number, loc);
            let reached = self.scopes.known.conditional_annotations;
            let load = if in_class {
                (Op::LoadDeref, self.free_index(reached))
            } else {
                (Op::LoadGlobal, self.frame.unit.names.add(reached) << 1)
            };
            self.emit_all(&[load, (Op::ContainsOp, 0)], loc);
            self.jump(Op::PopJumpIfFalse, skipped, loc);
        }
        self.expression(annotation)?;
        self.emit(Op::Copy, 2, loc);
        let name = self.scopes.mangle(self.frame.scope, self.scopes.identifier(target), self.pool);
        self.load_const(name, loc);
        self.op(Op::StoreSubscr, body_loc);
        self.bind(skipped);
        Ok(())
    }

    fn annotation_text(&mut self, annotation: ExprId) -> Result {
        self.buffers.text.clear();
        write_annotation(self.tree, annotation, &mut self.buffers.text)?;
        let text = self.pool.str(&self.buffers.text);
        self.load_const(text, self.loc(self.tree[annotation].span));
        Ok(())
    }

    fn discard(&mut self, id: ExprId) -> Result {
        self.then(id, &[(Op::PopTop, 0)], self.tree[id].span)
    }

    fn discard_index(&mut self, index: ExprId) -> Result {
        match self.tree[index].kind {
            ExprKind::Slice { lower, upper, step } => {
                [lower, upper, step].into_iter().flatten().try_for_each(|part| self.discard(part))
            }
            ExprKind::Tuple { elts, .. } => {
                grow_stack(|| self.tree[elts].iter().try_for_each(|&it| self.discard_index(it)))
            }
            _ => self.discard(index),
        }
    }
}

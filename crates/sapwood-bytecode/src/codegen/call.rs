//! Calls, with short cuts for methods, `super()`, and `any`, `all` or `tuple` of a generator expression.

use sapwood_source::Span;
use sapwood_syntax::tree::{CmpOp, Context, ExprId, ExprKind, Exprs, Id, Keyword, Kind, List, Text};

use super::Generator;
use super::display::{Collection, Extras, Pieces};
use crate::error::Result;
use crate::ir::operand::{Common, Intrinsic1};
use crate::ir::{Label, Loc, Op, STACK_USE_GUIDELINE};
use crate::object::Const;
use crate::scope::{Binding, Role, ScopeId, Traits, Usage};

impl Generator<'_> {
    pub(super) fn call(&mut self, callee: ExprId, args: Exprs, keywords: List<Id<Keyword>>, span: Span) -> Result {
        let tree = self.tree;
        let (args, keywords) = (&tree[args], &tree[keywords]);
        self.refuse_repeated_keyword(keywords)?;
        let callee_span = tree[callee].span;
        if let ExprKind::Attribute { value: object, attr, .. } = tree[callee].kind
            && args.len() + keywords.len() + usize::from(!keywords.is_empty()) < STACK_USE_GUIDELINE
            && !self.has_stars(args, keywords)
            && !self.is_imported(object)
        {
            // No bound method is made: the function and the object both go on the stack.
            let attribute = self.loc(callee_span);
            let name_loc = self.starting_at_name(attribute, attribute, attr);
            if !self.super_attribute(object, attr, true, callee_span)? {
                self.expression(object)?;
                let index = self.attribute_index(attr);
                self.emit(Op::LoadAttr, index << 1 | 1, name_loc);
            }
            let loc = self.starting_at_name(self.loc(span), attribute, attr);
            return self.plain_call(args, keywords, Extras::default(), name_loc, loc);
        }
        self.lint_callee(callee);
        self.expression(callee)?;
        let callee_loc = self.loc(callee_span);
        let end = match (args, keywords) {
            (&[only], []) if tree.kind(only) == Kind::GeneratorExp => self.inline_builtin(callee, only, callee_loc)?,
            _ => None,
        };
        self.op(Op::PushNull, callee_loc);
        self.call_with(args, keywords, Extras::default(), self.loc(span))?;
        if let Some(end) = end {
            self.bind(end);
        }
        Ok(())
    }

    /// Calls the function on the stack.
    pub(super) fn call_with(&mut self, args: &[ExprId], keywords: &[Id<Keyword>], extras: Extras, loc: Loc) -> Result {
        if args.len() + 2 * keywords.len() <= STACK_USE_GUIDELINE && !self.has_stars(args, keywords) {
            return self.plain_call(args, keywords, extras, loc, loc);
        }
        match *args {
            // f(*items)
            [only]
                if extras.count() == 0
                    && let Some(items) = self.starred(only) =>
            {
                self.expression(items)?
            }
            _ => self.collection(Collection::Tuple, args, extras, loc)?,
        }
        if keywords.is_empty() {
            self.op(Op::PushNull, loc);
        }
        let tree = self.tree;
        let mut pieces = Pieces::new(Op::DictMerge, loc);
        for run in keywords.chunk_by(|&a, &b| tree[a].arg.is_some() && tree[b].arg.is_some()) {
            if tree[run[0]].arg.is_none() {
                pieces.add_unpacked(self, tree[run[0]].value)?;
                continue;
            }
            self.pairs(run.len(), loc, Loc::NONE, |this, index| {
                let Keyword { arg, value, .. } = tree[run[index]];
                let name = this.identifier(arg.expect("a run holds only named arguments"));
                this.load_const(name, loc);
                this.expression(value)
            })?;
            pieces.add(self);
        }
        self.op(Op::CallFunctionEx, loc);
        Ok(())
    }

    pub(super) fn refuse_repeated_keyword(&mut self, keywords: &[Id<Keyword>]) -> Result {
        let tree = self.tree;
        if keywords.len() > 1
            && let Some(at) = self.first_repeat(keywords.iter().map(|&keyword| tree[keyword].arg))
            && let Keyword { arg: Some(name), span, .. } = tree[keywords[at]]
        {
            return self.fail(span, format!("keyword argument repeated: {}", &tree[name]));
        }
        Ok(())
    }

    /// A call with every argument on the stack, and last a tuple of the names of those that have one.
    #[inline]
    fn plain_call(
        &mut self,
        args: &[ExprId],
        keywords: &[Id<Keyword>],
        extras: Extras,
        names_loc: Loc,
        loc: Loc,
    ) -> Result {
        let tree = self.tree;
        args.iter().try_for_each(|&arg| self.expression(arg))?;
        self.last_extra(extras, loc);
        let count = (extras.count() + args.len() + keywords.len()) as u32;
        if keywords.is_empty() {
            self.emit(Op::Call, count, loc);
        } else {
            keywords.iter().try_for_each(|&keyword| self.expression(tree[keyword].value))?;
            self.load_names(keywords.iter().filter_map(|&keyword| tree[keyword].arg), names_loc);
            self.emit(Op::CallKw, count, loc);
        }
        Ok(())
    }

    #[inline]
    fn has_stars(&self, args: &[ExprId], keywords: &[Id<Keyword>]) -> bool {
        args.iter().any(|&arg| self.starred(arg).is_some())
            || keywords.iter().any(|&keyword| self.tree[keyword].arg.is_none())
    }

    /// Whether `object` is probably a module, so that `os.getcwd()` is no method call.
    fn is_imported(&self, object: ExprId) -> bool {
        self.tree.kind(object) == Kind::Name
            && self.scopes.usage(ScopeId::MODULE, self.scopes.identifier(object)).contains(Usage::IMPORTED)
    }

    /// Writes `super().attr` as one instruction that makes no `super` object, if `object` allows it, and says so.
    #[inline]
    pub(super) fn super_attribute(&mut self, object: ExprId, attr: Text, is_method: bool, span: Span) -> Result<bool> {
        let tree = self.tree;
        let ExprKind::Call { func, args, keywords } = tree[object].kind else { return Ok(false) };
        if tree.kind(func) != Kind::Name
            || self.scopes.identifier(func) != self.scopes.known.super_
            || !keywords.is_empty()
            || &tree[attr] == "__class__"
            || !self.is_builtin_super(&tree[args])
        {
            return Ok(false);
        }
        self.expression(func)?;
        if args.is_empty() {
            let call = self.loc(tree[object].span);
            self.variable(self.scopes.known.class, Context::Load, call);
            self.variable(self.frame.unit.locals[0], Context::Load, call);
        }
        self.expressions(args)?;
        let (loc, index) = (self.loc(span), self.attribute_index(attr));
        self.emit(Op::LoadSuperAttr, index << 2 | u32::from(!args.is_empty()) << 1 | u32::from(is_method), loc);
        self.op(Op::Nop, self.starting_at_name(loc, loc, attr));
        Ok(true)
    }

    /// Whether nothing in sight redefines `super`, and its two arguments are given or can be found.
    fn is_builtin_super(&self, args: &[ExprId]) -> bool {
        let (known, scope, unit) = (&self.scopes.known, self.frame.scope, &self.frame.unit);
        let has_arguments = match args {
            [] => {
                unit.positional_only + unit.positional_or_keyword > 0
                    && self.scopes.binding(scope, known.class) == Binding::Free
            }
            [_, _] => !self.has_stars(args, &[]),
            _ => false,
        };
        has_arguments
            && self.scopes.binding(scope, known.super_) == Binding::Global
            && self.scopes.find(ScopeId::MODULE, known.super_).is_none()
    }

    /// For `any(x for ...)`, writes a loop that runs in place of the call if the callee on the stack is the builtin.
    /// Returns the label that the loop ends at, which belongs after the ordinary call.
    fn inline_builtin(&mut self, callee: ExprId, generator: ExprId, loc: Loc) -> Result<Option<Label>> {
        let ExprKind::Name { id, .. } = self.tree[callee].kind else { return Ok(None) };
        // The truth that ends the search early.
        let (builtin, decisive) = match &self.tree[id] {
            "any" => (Common::Any, Some(true)),
            "all" => (Common::All, Some(false)),
            "tuple" => (Common::Tuple, None),
            _ => return Ok(None),
        };
        if self.scopes[self.scope_of(generator, Role::Body)].traits.contains(Traits::COROUTINE) {
            return Ok(None);
        }
        self.check_size()?;
        let [next, exhausted, ordinary, end] = self.labels();
        self.emit_all(&[(Op::Copy, 1), (Op::LoadCommonConstant, builtin as u32)], loc);
        self.compare(CmpOp::Is, loc);
        self.jump(Op::PopJumpIfFalse, ordinary, loc);
        self.op(Op::PopTop, loc);
        if decisive.is_none() {
            self.emit(Op::BuildList, 0, loc);
        }
        self.expression(generator)?;
        self.bind(next);
        self.jump(Op::ForIter, exhausted, loc);
        if let Some(decisive) = decisive {
            self.jump_on_top(!decisive, next, loc);
            self.op(Op::PopIter, Loc::NONE);
            self.load_const(Const::bool(decisive), loc);
            self.jump(Op::Jump, end, loc);
            self.end_for(exhausted);
            self.load_const(Const::bool(!decisive), loc);
        } else {
            self.emit(Op::ListAppend, 2, loc);
            self.jump(Op::Jump, next, loc);
            // Unreachable, but CPython's jump to the end counts when blocks are copied and merged.
            self.op(Op::PopIter, Loc::NONE);
            self.jump(Op::Jump, end, loc);
            self.end_for(exhausted);
            self.emit(Op::CallIntrinsic1, Intrinsic1::ListToTuple as u32, loc);
        }
        self.jump(Op::Jump, end, loc);
        self.bind(ordinary);
        Ok(Some(end))
    }
}

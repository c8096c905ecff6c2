//! The same walk, over expressions, parameters and patterns.

use std::mem;

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{
    Arg, Arguments, Comprehension, Context, ExprId, ExprKind, Exprs, Id, Keyword, Kind, List, PatternId, PatternKind,
    Text,
};

use super::collect::Collector;
use super::{Role, ScopeId, ScopeKind, Traits, Usage};
use crate::error::Result;

impl Collector<'_> {
    #[inline(always)]
    pub fn expression(&mut self, id: ExprId) -> Result {
        match self.tree[id].kind {
            ExprKind::Name { id: text, ctx } => self.name(id, text, ctx),
            ExprKind::Constant { .. } => Ok(()),
            _ => self.nested(id),
        }
    }

    #[inline(never)]
    fn nested(&mut self, id: ExprId) -> Result {
        grow_stack(|| self.compound(id))
    }

    #[inline]
    pub fn expressions(&mut self, list: Exprs) -> Result {
        self.tree[list].iter().try_for_each(|&id| self.expression(id))
    }

    pub fn optional(&mut self, id: Option<ExprId>) -> Result {
        id.map_or(Ok(()), |id| self.expression(id))
    }

    pub fn pair(&mut self, first: ExprId, second: ExprId) -> Result {
        self.expression(first)?;
        self.expression(second)
    }

    pub fn keywords(&mut self, keywords: List<Id<Keyword>>) -> Result {
        let tree = self.tree;
        for &keyword in &tree[keywords] {
            if let Some(name) = tree[keyword].arg {
                self.assignable(&tree[name], tree[keyword].span)?;
            }
        }
        tree[keywords].iter().try_for_each(|&keyword| self.expression(tree[keyword].value))
    }

    pub fn defaults(&mut self, args: Id<Arguments>) -> Result {
        let tree = self.tree;
        self.expressions(tree[args].defaults)?;
        tree[tree[args].kw_defaults].iter().try_for_each(|&default| self.optional(default))
    }

    /// Binds the parameters, in the order of their slots.
    pub fn parameters(&mut self, args: Id<Arguments>) -> Result {
        let tree = self.tree;
        let all = &tree[args];
        for group in [
            &tree[all.posonlyargs],
            &tree[all.args],
            &tree[all.kwonlyargs],
            all.vararg.as_slice(),
            all.kwarg.as_slice(),
        ] {
            for &parameter in group {
                let Arg { arg, span, .. } = tree[parameter];
                self.assignable(&tree[arg], span)?;
                let name = self.scopes.recent.intern(tree, arg, self.pool);
                let symbol = self.mention(name, Usage::empty(), span)?;
                if self.scopes[symbol].usage.contains(Usage::PARAMETER) {
                    return self.fail(span, format!("duplicate argument '{}' in function definition", &tree[arg]));
                }
                self.scopes[symbol].usage |= Usage::PARAMETER;
            }
        }
        Ok(())
    }

    /// The name, if any, that a pattern or an `except` clause binds.
    pub fn capture(&mut self, name: Option<Text>, span: Span) -> Result {
        name.map_or(Ok(()), |name| self.bind(&self.tree[name], Usage::ASSIGNED, span))
    }

    pub fn pattern(&mut self, id: PatternId) -> Result {
        let tree = self.tree;
        let span = tree[id].span;
        match tree[id].kind {
            PatternKind::MatchValue { value } => self.expression(value),
            PatternKind::MatchSingleton { .. } => Ok(()),
            PatternKind::MatchSequence { patterns } | PatternKind::MatchOr { patterns } => {
                self.patterns(&tree[patterns])
            }
            PatternKind::MatchMapping { keys, patterns, rest } => {
                self.expressions(keys)?;
                self.patterns(&tree[patterns])?;
                self.capture(rest, span)
            }
            PatternKind::MatchClass { cls, patterns, kwd_attrs, kwd_patterns } => {
                self.expression(cls)?;
                self.patterns(&tree[patterns])?;
                for (&attribute, &pattern) in tree[kwd_attrs].iter().zip(&tree[kwd_patterns]) {
                    self.assignable(&tree[attribute], tree[pattern].span)?;
                }
                self.patterns(&tree[kwd_patterns])
            }
            PatternKind::MatchStar { name } => self.capture(name, span),
            PatternKind::MatchAs { pattern, name } => {
                self.patterns(pattern.as_slice())?;
                self.capture(name, span)
            }
        }
    }

    fn patterns(&mut self, patterns: &[PatternId]) -> Result {
        grow_stack(|| patterns.iter().try_for_each(|&id| self.pattern(id)))
    }

    #[inline(never)]
    fn name(&mut self, id: ExprId, text: Text, ctx: Context) -> Result {
        if self.at.unevaluated {
            return Ok(());
        }
        let span = self.tree[id].span;
        let name = self.scopes.recent.intern(self.tree, text, self.pool);
        self.scopes.identifiers[id.index()] = name;
        if name == self.scopes.known.debug {
            self.refuse_change_to_debug(ctx, span)?;
        }
        self.mention(name, if ctx == Context::Load { Usage::READ } else { Usage::ASSIGNED }, span)?;
        // `super()` finds its class in the `__class__` cell.
        if name == self.scopes.known.super_ && ctx == Context::Load && self.scope().kind.is_function_like() {
            self.mention(self.scopes.known.class, Usage::READ, span)?;
        }
        Ok(())
    }

    #[cold]
    fn refuse_change_to_debug(&self, ctx: Context, span: Span) -> Result {
        match ctx {
            Context::Load => Ok(()),
            Context::Store => self.assignable("__debug__", span),
            Context::Del => self.fail(span, "cannot delete __debug__"),
        }
    }

    #[inline(always)]
    fn compound(&mut self, id: ExprId) -> Result {
        let tree = self.tree;
        let span = tree[id].span;
        match tree[id].kind {
            ExprKind::Attribute { value, attr, ctx } => {
                if ctx != Context::Load && &tree[attr] == "__debug__" {
                    self.refuse_change_to_debug(ctx, span)?;
                }
                self.expression(value)
            }
            ExprKind::Call { func, args, keywords } => {
                self.expression(func)?;
                self.expressions(args)?;
                if keywords.is_empty() { Ok(()) } else { self.keywords(keywords) }
            }
            ExprKind::BoolOp { values, .. }
            | ExprKind::JoinedStr { values }
            | ExprKind::TemplateStr { values }
            | ExprKind::Set { elts: values }
            | ExprKind::List { elts: values, .. }
            | ExprKind::Tuple { elts: values, .. } => self.expressions(values),
            ExprKind::BinOp { left, right, .. } | ExprKind::Subscript { value: left, slice: right, .. } => {
                self.pair(left, right)
            }
            ExprKind::UnaryOp { operand: value, .. } | ExprKind::Starred { value, .. } => self.expression(value),
            ExprKind::IfExp { test, body, orelse } => {
                self.expression(test)?;
                self.pair(body, orelse)
            }
            ExprKind::Dict { keys, values } => {
                tree[keys].iter().try_for_each(|&key| self.optional(key))?;
                self.expressions(values)
            }
            ExprKind::Compare { left, comparators, .. } => {
                self.expression(left)?;
                self.expressions(comparators)
            }
            ExprKind::FormattedValue { value, format_spec, .. }
            | ExprKind::Interpolation { value, format_spec, .. } => {
                self.expression(value)?;
                self.optional(format_spec)
            }
            ExprKind::Slice { lower, upper, step } => {
                [lower, upper, step].into_iter().try_for_each(|part| self.optional(part))
            }
            ExprKind::Lambda { args, body } => self.lambda(id, args, body),
            ExprKind::ListComp { elt, generators } => {
                self.comprehension(id, "list comprehension", generators, elt, None)
            }
            ExprKind::SetComp { elt, generators } => self.comprehension(id, "set comprehension", generators, elt, None),
            ExprKind::DictComp { key, value, generators } => {
                self.comprehension(id, "dict comprehension", generators, key, value)
            }
            ExprKind::GeneratorExp { elt, generators } => {
                self.comprehension(id, "generator expression", generators, elt, None)
            }
            ExprKind::NamedExpr { target, value } => self.named_expression(target, value, span),
            ExprKind::Yield { value } => self.yield_expression(value, span),
            ExprKind::YieldFrom { value } => self.yield_expression(Some(value), span),
            ExprKind::Await { value } => self.await_expression(value, span),
            ExprKind::Name { .. } | ExprKind::Constant { .. } => self.expression(id),
        }
    }

    #[inline(never)]
    fn lambda(&mut self, id: ExprId, args: Id<Arguments>, body: ExprId) -> Result {
        self.defaults(args)?;
        self.in_scope(ScopeKind::Function, (id, Role::Body), |this| {
            this.parameters(args)?;
            this.expression(body)
        })
    }

    /// Refuses `what` in annotations and the like, where it would act on a function that the program does not show.
    fn allow(&self, what: &str, span: Span) -> Result {
        self.at.restricted.map_or(Ok(()), |place| self.fail(span, format!("{what} cannot be used within {place}")))
    }

    #[inline(never)]
    fn yield_expression(&mut self, value: Option<ExprId>, span: Span) -> Result {
        self.allow("yield expression", span)?;
        self.optional(value)?;
        self.scope().traits |= Traits::GENERATOR;
        self.at.comprehension.map_or(Ok(()), |what| self.fail(span, format!("'yield' inside {what}")))
    }

    #[inline(never)]
    fn await_expression(&mut self, value: ExprId, span: Span) -> Result {
        self.allow("await expression", span)?;
        if !self.can_await() {
            let place = if self.scope().kind.is_function_like() { "async function" } else { "function" };
            return self.fail(span, format!("'await' outside {place}"));
        }
        self.expression(value)?;
        self.scope().traits |= Traits::COROUTINE;
        Ok(())
    }

    /// A comprehension always can: it becomes asynchronous, and the question passes to the scope around it.
    fn can_await(&mut self) -> bool {
        self.scope().traits.contains(Traits::COROUTINE)
            || self.at.comprehension.is_some()
            || self.may_await_at_top_level()
    }

    #[inline(never)]
    fn comprehension(
        &mut self,
        id: ExprId,
        what: &'static str,
        generators: List<Id<Comprehension>>,
        element: ExprId,
        dict_value: Option<ExprId>,
    ) -> Result {
        let tree = self.tree;
        let is_generator = tree.kind(id) == Kind::GeneratorExp;
        let mut awaits = false;
        // The outermost iterable is evaluated outside, and its iterator is passed in.
        self.iterable(tree[tree[generators][0]].iter)?;
        self.in_scope(ScopeKind::Comprehension, (id, Role::Body), |this| {
            this.at.comprehension = Some(what);
            this.note(this.at.scope, this.scopes.known.iterator, Usage::PARAMETER);
            for (index, &generator) in tree[generators].iter().enumerate() {
                let Comprehension { target, iter, ifs, is_async, .. } = tree[generator];
                this.at.in_target = true;
                this.expression(target)?;
                this.at.in_target = false;
                if index > 0 {
                    this.iterable(iter)?;
                }
                this.expressions(ifs)?;
                if is_async {
                    this.scope().traits |= Traits::COROUTINE;
                }
            }
            this.optional(dict_value)?;
            this.expression(element)?;
            this.scope().traits.set(Traits::GENERATOR, is_generator);
            awaits = !is_generator && this.scope().traits.contains(Traits::COROUTINE);
            Ok(())
        })?;
        if awaits {
            if !self.can_await() {
                return self.fail(tree[id].span, "asynchronous comprehension outside of an asynchronous function");
            }
            self.scope().traits |= Traits::COROUTINE;
        }
        Ok(())
    }

    fn iterable(&mut self, iterable: ExprId) -> Result {
        let before = mem::replace(&mut self.at.in_iterable, true);
        self.expression(iterable)?;
        self.at.in_iterable = before;
        Ok(())
    }

    #[inline(never)]
    fn named_expression(&mut self, target: ExprId, value: ExprId, span: Span) -> Result {
        self.allow("named expression", span)?;
        if self.at.in_iterable {
            return self.fail(span, "assignment expression cannot be used in a comprehension iterable expression");
        }
        let tree = self.tree;
        if let (Some(_), ExprKind::Name { id, .. }) = (self.at.comprehension, tree[target].kind) {
            self.bind_outside_comprehension(&tree[id], tree[target].span)?;
        }
        self.pair(value, target)
    }

    /// `[y := f(x) for x in xs]` binds `y` in the function or module around the comprehension.
    fn bind_outside_comprehension(&mut self, text: &str, span: Span) -> Result {
        let name = self.pool.name(text);
        let mut owner = self.at.scope;
        let place = loop {
            let kind = self.scopes[owner].kind;
            match kind {
                ScopeKind::Comprehension
                    if self.usage_in(owner, name).contains(Usage::LOOP_TARGET | Usage::ASSIGNED) =>
                {
                    let message =
                        format!("assignment expression cannot rebind comprehension iteration variable '{text}'");
                    return self.fail(span, message);
                }
                ScopeKind::Comprehension | ScopeKind::Annotations => owner = self.scopes[owner].parent,
                ScopeKind::Module | ScopeKind::Function => {
                    let is_global = owner == ScopeId::MODULE || self.usage_in(owner, name).contains(Usage::GLOBAL);
                    self.declare(name, if is_global { Usage::GLOBAL } else { Usage::NONLOCAL }, span)?;
                    if owner != ScopeId::MODULE {
                        let mangled = self.scopes.mangle(self.at.scope, name, self.pool);
                        self.note(owner, mangled, Usage::ASSIGNED);
                    }
                    return Ok(());
                }
                ScopeKind::Class => break "in a class body",
                ScopeKind::TypeParameters => break "within the definition of a generic",
                ScopeKind::TypeAlias => break "in a type alias",
                ScopeKind::TypeVariable => break "in a TypeVar bound",
            }
        };
        self.fail(span, format!("assignment expression within a comprehension cannot be used {place}"))
    }
}

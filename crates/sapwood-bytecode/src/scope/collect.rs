//! The walk over statements that opens scopes and notes what each does with each name.

use std::mem;

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{
    Alias, Arguments, Body, Expr, ExprId, ExprKind, Id, Kind, List, ModKind, Node, StmtId, StmtKind, Text,
    TypeParamKind, TypeParams,
};

use super::{
    GENERIC_BASE, MAX_SCOPE_DEPTH, Role, Scope, ScopeId, ScopeKind, Scopes, SymbolId, TYPE_PARAMS, Traits, Usage,
    private_name,
};
use crate::error::{Result, syntax_error, too_deep};
use crate::object::{Name, Pool};
use crate::prepare::Context;

pub(super) fn collect(scopes: &mut Scopes, tree: &Tree, context: &Context, pool: &mut Pool) -> Result {
    scopes.identifiers.resize(tree.all::<Expr>().len(), Name::default());
    scopes.scopes.push(Scope::default());
    let mut collector = Collector { tree, context, pool, scopes, at: Place::default() };
    match tree[tree.root()].kind {
        ModKind::Module { body, .. } | ModKind::Interactive { body } => collector.statements(body)?,
        ModKind::Expression { body } => collector.expression(body)?,
        ModKind::FunctionType { .. } => {}
    }
    collector.close_annotations(ScopeId::MODULE);
    Ok(())
}

pub(super) struct Collector<'a> {
    pub tree: &'a Tree,
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub scopes: &'a mut Scopes,
    pub at: Place,
}

/// Where the walk is.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub scope: ScopeId,
    depth: usize,
    /// What to call this scope when refusing `yield`, `await` or `:=` in it. `None` if it allows them.
    pub restricted: Option<&'static str>,
    /// What to call this scope if it is a comprehension.
    pub comprehension: Option<&'static str>,
    /// Anywhere in the iterable of a comprehension, however deep.
    pub in_iterable: bool,
    /// Between the `for` and the `in` of this comprehension.
    pub in_target: bool,
    /// In an annotation that will never be evaluated.
    pub unevaluated: bool,
    /// In a statement that may be skipped.
    conditional: bool,
}

impl Collector<'_> {
    pub fn scope(&mut self) -> &mut Scope {
        &mut self.scopes[self.at.scope]
    }

    pub fn fail<T>(&self, span: Span, message: impl Into<String>) -> Result<T> {
        Err(syntax_error(self.tree, span, message))
    }

    /// Runs `visit` in a new scope, the one that `node` opens in `role`.
    pub fn in_scope(
        &mut self,
        kind: ScopeKind,
        (node, role): (impl Into<Node>, Role),
        visit: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let scope = self.add_scope(kind)?;
        self.scopes.opened_by.insert((self.at.scope, node.into(), role), scope);
        self.within(scope, visit)?;
        self.close_annotations(scope);
        self.scopes.close(scope);
        Ok(())
    }

    fn add_scope(&mut self, kind: ScopeKind) -> Result<ScopeId> {
        if self.at.depth >= MAX_SCOPE_DEPTH {
            return Err(too_deep());
        }
        let (parent, id) = (*self.scope(), ScopeId(self.scopes.scopes.len() as u32));
        let in_class = parent.kind == ScopeKind::Class;
        let is_function = matches!(kind, ScopeKind::Function | ScopeKind::Comprehension);
        let is_for_types = !is_function && kind != ScopeKind::Class;
        let mut traits = parent.traits & Traits::NESTED;
        traits.set(Traits::METHOD, in_class && is_function);
        traits.set(Traits::SEES_CLASS, is_for_types && (in_class || parent.traits.contains(Traits::SEES_CLASS)));
        traits.set(Traits::TEXT_ONLY, kind == ScopeKind::Annotations && self.context.annotations_are_text());
        if parent.kind.is_function_like() {
            traits |= Traits::NESTED;
        }
        let Scope { class_name, mangles_only, .. } = parent;
        let scope = Scope { kind, traits, parent: self.at.scope, class_name, mangles_only, ..Scope::default() };
        self.scopes.scopes.push(scope);
        if traits.contains(Traits::TEXT_ONLY) {
            // No name in it will be looked up, so resolution never comes to it.
        } else if let Some(last) = self.scope().last_child.replace(id) {
            self.scopes[last].next_sibling = Some(id);
        } else {
            self.scope().first_child = Some(id);
        }
        if traits.contains(Traits::SEES_CLASS) {
            self.note(id, self.scopes.known.class_dict, Usage::READ);
        }
        if is_for_types && kind != ScopeKind::TypeParameters {
            self.note(id, self.scopes.known.format, Usage::PARAMETER);
        }
        Ok(id)
    }

    fn within(&mut self, scope: ScopeId, visit: impl FnOnce(&mut Self) -> Result) -> Result {
        let restricted = match self.scopes[scope].kind {
            ScopeKind::Annotations => Some("an annotation"),
            ScopeKind::TypeParameters => Some("the definition of a generic"),
            ScopeKind::TypeAlias => Some("a type alias"),
            _ => None,
        };
        let unevaluated = self.scopes[scope].traits.contains(Traits::TEXT_ONLY);
        let (depth, in_iterable) = (self.at.depth + 1, self.at.in_iterable);
        let inner = Place { scope, depth, restricted, in_iterable, unevaluated, ..Place::default() };
        let outer = mem::replace(&mut self.at, inner);
        visit(self)?;
        self.at = outer;
        Ok(())
    }

    fn close_annotations(&mut self, scope: ScopeId) {
        if let Some(annotations) = self.scopes[scope].annotations {
            self.scopes.close(annotations);
        }
    }

    /// Records a use of a name that is already mangled, with no checks.
    #[inline(always)]
    pub fn note(&mut self, scope: ScopeId, name: Name, usage: Usage) -> SymbolId {
        let id = self.scopes.find_or_add(scope, name);
        self.scopes[id].usage |= usage;
        id
    }

    /// Records a use of `name`, as written, in the current scope.
    #[inline(always)]
    pub fn mention(&mut self, name: Name, usage: Usage, span: Span) -> Result<SymbolId> {
        let mangled = self.scopes.mangle(self.at.scope, name, self.pool);
        let id = self.note(self.at.scope, mangled, usage);
        if self.at.in_target {
            self.note_loop_target(id, name, span)?;
        }
        Ok(id)
    }

    #[cold]
    fn note_loop_target(&mut self, id: SymbolId, name: Name, span: Span) -> Result {
        // [(j := 0) for i in a for j in b], where the condition of the first loop holds the `:=`
        if self.scopes[id].usage.intersects(Usage::GLOBAL | Usage::NONLOCAL) {
            let name = self.pool.text(name);
            let message = format!("comprehension inner loop cannot rebind assignment expression target '{name}'");
            return self.fail(span, message);
        }
        self.scopes[id].usage |= Usage::LOOP_TARGET;
        Ok(())
    }

    /// Records that the current scope gives `name` a value.
    pub fn bind(&mut self, name: &str, usage: Usage, span: Span) -> Result {
        self.assignable(name, span)?;
        let name = self.pool.name(name);
        self.mention(name, usage, span).map(drop)
    }

    pub fn assignable(&self, name: &str, span: Span) -> Result {
        if name == "__debug__" { self.fail(span, "cannot assign to __debug__") } else { Ok(()) }
    }

    /// Records `global name` or `nonlocal name`.
    pub fn declare(&mut self, name: Name, usage: Usage, span: Span) -> Result {
        let id = self.mention(name, usage, span)?;
        self.scopes.declarations.push((id, span));
        if usage == Usage::GLOBAL {
            self.note(ScopeId::MODULE, self.scopes[id].name, usage);
        }
        Ok(())
    }

    /// What the open `scope` does with `name`, as it is written in that scope.
    pub fn usage_in(&mut self, scope: ScopeId, name: Name) -> Usage {
        let mangled = self.scopes.mangle(scope, name, self.pool);
        self.scopes.usage(scope, mangled)
    }

    pub fn may_await_at_top_level(&self) -> bool {
        self.context.allow_top_level_await && self.at.scope == ScopeId::MODULE
    }

    fn statements(&mut self, body: Body) -> Result {
        grow_stack(|| self.tree[body].iter().try_for_each(|&id| self.statement(id)))
    }

    fn conditionally(&mut self, visit: impl FnOnce(&mut Self) -> Result) -> Result {
        let before = mem::replace(&mut self.at.conditional, true);
        visit(self)?;
        self.at.conditional = before;
        Ok(())
    }

    fn branches(&mut self, body: Body, orelse: Body) -> Result {
        self.conditionally(|this| {
            this.statements(body)?;
            this.statements(orelse)
        })
    }

    fn statement(&mut self, id: StmtId) -> Result {
        let tree = self.tree;
        let span = tree[id].span;
        match tree[id].kind {
            StmtKind::FunctionDef { name, args, body, decorator_list, returns, type_params, .. }
            | StmtKind::AsyncFunctionDef { name, args, body, decorator_list, returns, type_params, .. } => {
                self.bind(&tree[name], Usage::ASSIGNED, span)?;
                self.defaults(args)?;
                self.expressions(decorator_list)?;
                self.generic(id, type_params, |this| this.function(id, args, returns, body))
            }
            StmtKind::ClassDef { name, bases, keywords, body, decorator_list, type_params } => {
                self.bind(&tree[name], Usage::ASSIGNED, span)?;
                self.expressions(decorator_list)?;
                self.generic(id, type_params, |this| {
                    this.expressions(bases)?;
                    this.keywords(keywords)?;
                    this.class(id, name, !type_params.is_empty(), body)
                })
            }
            StmtKind::TypeAlias { name, type_params, value } => {
                self.expression(name)?;
                self.generic(id, type_params, |this| {
                    this.in_scope(ScopeKind::TypeAlias, (id, Role::Body), |this| this.expression(value))
                })
            }
            StmtKind::Return { value } => self.optional(value),
            StmtKind::Delete { targets } => self.expressions(targets),
            StmtKind::Assign { targets, value, .. } => {
                self.expressions(targets)?;
                self.expression(value)
            }
            StmtKind::AugAssign { target, value, .. } => self.pair(target, value),
            StmtKind::AnnAssign { target, annotation, value, simple } => {
                self.annotated_target(target, simple, value.is_some(), span)?;
                self.variable_annotation(annotation)?;
                self.optional(value)
            }
            StmtKind::For { target, iter, body, orelse, .. }
            | StmtKind::AsyncFor { target, iter, body, orelse, .. } => {
                if tree.kind(id) == Kind::AsyncFor {
                    self.needs_coroutine("'async for' outside async function", span)?;
                }
                self.pair(target, iter)?;
                self.branches(body, orelse)
            }
            StmtKind::While { test, body, orelse } | StmtKind::If { test, body, orelse } => {
                self.expression(test)?;
                self.branches(body, orelse)
            }
            StmtKind::With { items, body, .. } | StmtKind::AsyncWith { items, body, .. } => {
                if tree.kind(id) == Kind::AsyncWith {
                    self.needs_coroutine("'async with' outside async function", span)?;
                }
                for &item in &tree[items] {
                    self.expression(tree[item].context_expr)?;
                    self.optional(tree[item].optional_vars)?;
                }
                self.branches(body, Body::EMPTY)
            }
            StmtKind::Match { subject, cases } => {
                self.expression(subject)?;
                tree[cases].iter().try_for_each(|&case| {
                    self.pattern(tree[case].pattern)?;
                    self.optional(tree[case].guard)?;
                    self.branches(tree[case].body, Body::EMPTY)
                })
            }
            StmtKind::Raise { exc, cause } => {
                self.optional(exc)?;
                self.optional(cause)
            }
            StmtKind::Try { body, handlers, orelse, finalbody }
            | StmtKind::TryStar { body, handlers, orelse, finalbody } => self.conditionally(|this| {
                this.statements(body)?;
                for &handler in &tree[handlers] {
                    let handler = &tree[handler];
                    this.optional(handler.r#type)?;
                    this.capture(handler.name, handler.span)?;
                    this.statements(handler.body)?;
                }
                this.branches(orelse, finalbody)
            }),
            StmtKind::Assert { test, msg } => {
                self.expression(test)?;
                self.optional(msg)
            }
            StmtKind::Import { names, .. } => self.imports(names),
            StmtKind::ImportFrom { names, .. } => {
                self.imports(names)?;
                self.context.check_place_of_import(tree, id)
            }
            StmtKind::Global { names } => self.declaration(names, Usage::GLOBAL, span),
            StmtKind::Nonlocal { names } => self.declaration(names, Usage::NONLOCAL, span),
            StmtKind::Expr { value } => self.expression(value),
            StmtKind::Pass | StmtKind::Break | StmtKind::Continue => Ok(()),
        }
    }

    fn needs_coroutine(&mut self, message: &str, span: Span) -> Result {
        if self.may_await_at_top_level() {
            self.scope().traits |= Traits::COROUTINE;
        }
        if self.scope().traits.contains(Traits::COROUTINE) { Ok(()) } else { self.fail(span, message) }
    }

    fn imports(&mut self, aliases: List<Id<Alias>>) -> Result {
        let tree = self.tree;
        tree[aliases].iter().try_for_each(|&alias| {
            let Alias { name, asname, span } = tree[alias];
            match &tree[asname.unwrap_or(name)] {
                "*" if self.at.scope == ScopeId::MODULE => Ok(()),
                "*" => self.fail(span, "import * only allowed at module level"),
                dotted => self.bind(dotted.split_once('.').map_or(dotted, |(first, _)| first), Usage::IMPORTED, span),
            }
        })
    }

    fn declaration(&mut self, names: List<Text>, usage: Usage, span: Span) -> Result {
        let tree = self.tree;
        let keyword = if usage == Usage::GLOBAL { "global" } else { "nonlocal" };
        for &text in &tree[names] {
            let (text, name) = (&tree[text], self.pool.name(&tree[text]));
            let message = match self.usage_in(self.at.scope, name) {
                so_far if so_far.contains(Usage::PARAMETER) => format!("name '{text}' is parameter and {keyword}"),
                so_far if so_far.contains(Usage::READ) => {
                    format!("name '{text}' is used prior to {keyword} declaration")
                }
                so_far if so_far.contains(Usage::ANNOTATED) => format!("annotated name '{text}' can't be {keyword}"),
                so_far if so_far.contains(Usage::ASSIGNED) => {
                    format!("name '{text}' is assigned to before {keyword} declaration")
                }
                _ => {
                    self.declare(name, usage, span)?;
                    continue;
                }
            };
            return self.fail(span, message);
        }
        Ok(())
    }

    fn annotated_target(&mut self, target: ExprId, simple: bool, has_value: bool, span: Span) -> Result {
        let tree = self.tree;
        if let ExprKind::Name { id, .. } = tree[target].kind {
            if simple {
                let name = self.pool.name(&tree[id]);
                let so_far = self.usage_in(self.at.scope, name);
                if so_far.intersects(Usage::GLOBAL | Usage::NONLOCAL) && self.at.scope != ScopeId::MODULE {
                    let keyword = if so_far.contains(Usage::GLOBAL) { "global" } else { "nonlocal" };
                    return self.fail(span, format!("annotated name '{}' can't be {keyword}", &tree[id]));
                }
                self.mention(name, Usage::ANNOTATED, span)?;
            } else if !has_value {
                // (x): int
                return Ok(());
            }
        }
        self.expression(target)
    }

    /// All the annotated assignments of a scope share one scope for their annotations, which stays open with it.
    fn variable_annotation(&mut self, annotation: ExprId) -> Result {
        let Scope { kind, annotations, .. } = *self.scope();
        // Any statement of a module may be skipped, since others can see a module that has only half run.
        if kind == ScopeKind::Module || (kind == ScopeKind::Class && self.at.conditional) {
            self.scope().traits |= Traits::CONDITIONAL_ANNOTATIONS;
            self.note(self.at.scope, self.scopes.known.conditional_annotations, Usage::READ);
        }
        if kind == ScopeKind::Class && !self.context.annotations_are_text() {
            self.scope().traits |= Traits::CLASS_DICT_CELL;
        }
        let scope = match annotations {
            Some(scope) => scope,
            None => self.add_scope(ScopeKind::Annotations)?,
        };
        self.scope().annotations = Some(scope);
        self.within(scope, |this| {
            this.at.unevaluated |= kind == ScopeKind::Function;
            this.expression(annotation)
        })
    }

    fn function(&mut self, id: StmtId, args: Id<Arguments>, returns: Option<ExprId>, body: Body) -> Result {
        let tree = self.tree;
        let all = &tree[args];
        let positional = tree[all.posonlyargs].iter().chain(&tree[all.args]);
        let parameters = positional.chain(&all.vararg).chain(&all.kwarg).chain(&tree[all.kwonlyargs]);
        let mut annotations = parameters.filter_map(|&arg| tree[arg].annotation).chain(returns).peekable();
        if annotations.peek().is_some() {
            self.in_scope(ScopeKind::Annotations, (id, Role::Annotations), |this| {
                annotations.try_for_each(|annotation| this.expression(annotation))
            })?;
        } else if self.scope().kind == ScopeKind::Class || self.scope().traits.contains(Traits::SEES_CLASS) {
            // Even a scope that is never compiled asks its class for `__classdict__`.
            let scope = self.add_scope(ScopeKind::Annotations)?;
            self.scopes.close(scope);
        }
        self.in_scope(ScopeKind::Function, (id, Role::Body), |this| {
            this.scope().traits.set(Traits::COROUTINE, tree.kind(id) == Kind::AsyncFunctionDef);
            this.parameters(args)?;
            this.statements(body)
        })
    }

    fn class(&mut self, id: StmtId, name: Text, is_generic: bool, body: Body) -> Result {
        self.in_scope(ScopeKind::Class, (id, Role::Body), |this| {
            this.scope().class_name = Some(this.pool.name(&this.tree[name]));
            this.scope().mangles_only = None;
            if is_generic {
                this.implicit("__type_params__", Usage::ASSIGNED);
                this.implicit(TYPE_PARAMS, Usage::READ);
            }
            this.statements(body)
        })
    }

    /// Records a name that the compiler itself will use in the current scope.
    fn implicit(&mut self, name: &str, usage: Usage) {
        let name = self.pool.name(name);
        self.note(self.at.scope, name, usage);
    }

    /// Runs `visit` in the scope of the type parameters of a definition, if it has any.
    fn generic(&mut self, id: StmtId, type_params: TypeParams, visit: impl FnOnce(&mut Self) -> Result) -> Result {
        if type_params.is_empty() {
            return visit(self);
        }
        let tree = self.tree;
        self.in_scope(ScopeKind::TypeParameters, (id, Role::TypeParameters), |this| {
            match tree[id].kind {
                StmtKind::ClassDef { name, .. } => {
                    this.implicit(TYPE_PARAMS, Usage::ASSIGNED);
                    this.implicit(GENERIC_BASE, Usage::ASSIGNED);
                    this.scope().class_name = Some(this.pool.name(&tree[name]));
                    this.scope().mangles_only = Some(this.at.scope);
                }
                // Defaults are evaluated outside and passed in.
                StmtKind::FunctionDef { args, .. } | StmtKind::AsyncFunctionDef { args, .. } => {
                    this.implicit(".defaults", Usage::PARAMETER);
                    if tree[tree[args].kw_defaults].iter().any(Option::is_some) {
                        this.implicit(".kwdefaults", Usage::PARAMETER);
                    }
                }
                _ => {}
            }
            this.type_parameters(type_params)?;
            visit(this)
        })
    }

    fn type_parameters(&mut self, type_params: TypeParams) -> Result {
        let tree = self.tree;
        for &id in &tree[type_params] {
            let (text, bound, default, default_is) = match tree[id].kind {
                TypeParamKind::TypeVar { name, bound, default_value } => {
                    (name, bound, default_value, "a TypeVar default")
                }
                TypeParamKind::ParamSpec { name, default_value } => (name, None, default_value, "a ParamSpec default"),
                TypeParamKind::TypeVarTuple { name, default_value } => {
                    (name, None, default_value, "a TypeVarTuple default")
                }
            };
            self.type_parameter(&tree[text], tree[id].span)?;
            let has_constraints = bound.is_some_and(|bound| tree.kind(bound) == Kind::Tuple);
            let bound_is = if has_constraints { "a TypeVar constraint" } else { "a TypeVar bound" };
            for (value, role, what) in [(bound, Role::Bound, bound_is), (default, Role::Default, default_is)] {
                let Some(value) = value else { continue };
                self.in_scope(ScopeKind::TypeVariable, (id, role), |this| {
                    this.at.restricted = Some(what);
                    this.expression(value)
                })?;
            }
        }
        Ok(())
    }

    fn type_parameter(&mut self, text: &str, span: Span) -> Result {
        self.assignable(text, span)?;
        let name = self.pool.name(text);
        let mangled = self.scopes[self.at.scope].class_name.map_or(name, |class| private_name(class, name, self.pool));
        if self.scopes.usage(self.at.scope, mangled).contains(Usage::TYPE_PARAMETER) {
            return self.fail(span, format!("duplicate type parameter '{text}'"));
        }
        if name == self.scopes.known.class_dict {
            return self.fail(span, format!("reserved name '{text}' cannot be used for type parameter"));
        }
        let mut usage = Usage::TYPE_PARAMETER | Usage::ASSIGNED;
        usage.set(Usage::MANGLED, mangled != name);
        self.note(self.at.scope, mangled, usage);
        Ok(())
    }
}

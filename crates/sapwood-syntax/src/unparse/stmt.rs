//! Statements, clauses and blocks.

use sapwood_source::grow_stack;
use sapwood_value::ValueRef;

use super::{Precedence, UnparseError, Writer};
use crate::tree::{
    Alias, Body, ExceptHandler, ExprId, ExprKind, Exprs, Id, List, MatchCase, ModId, ModKind, Prefix, StmtId, StmtKind,
    Text, TypeParam, TypeParamKind, TypeParams, WithItem,
};

impl Writer<'_> {
    pub(super) fn root(&mut self, id: ModId) {
        match self.tree[id].kind {
            ModKind::Module { body, type_ignores } => {
                self.type_ignores = &self.tree[type_ignores];
                self.documented(body);
            }
            ModKind::Interactive { body } => {
                self.is_interactive = true;
                self.stmts(&self.tree[body]);
            }
            ModKind::Expression { body } => self.test(body),
            ModKind::FunctionType { argtypes, returns } => {
                self.put("(");
                self.commas(argtypes, Self::test);
                self.optional(") -> ", Some(returns));
            }
        }
    }

    pub(super) fn stmt(&mut self, id: StmtId) {
        let tree = self.tree;
        match tree[id].kind {
            StmtKind::FunctionDef { body, decorator_list, type_comment, .. }
            | StmtKind::AsyncFunctionDef { body, decorator_list, type_comment, .. } => {
                self.decorators(decorator_list);
                self.header(id);
                self.type_comment(id, type_comment);
                self.indented(|this| this.documented(body));
            }
            StmtKind::ClassDef { body, decorator_list, .. } => {
                self.decorators(decorator_list);
                self.header(id);
                self.indented(|this| this.documented(body));
            }
            StmtKind::For { body, orelse, type_comment, .. }
            | StmtKind::AsyncFor { body, orelse, type_comment, .. } => {
                self.header(id);
                self.type_comment(id, type_comment);
                self.block(body);
                self.clause("else:", orelse);
            }
            StmtKind::While { body, orelse, .. } => {
                self.header(id);
                self.block(body);
                self.clause("else:", orelse);
            }
            StmtKind::If { body, mut orelse, .. } => {
                self.header(id);
                self.block(body);
                while let [only] = tree[orelse]
                    && let StmtKind::If { body, orelse: rest, .. } = tree[only].kind
                {
                    self.new_line();
                    self.put("el");
                    self.stmt_line(only);
                    self.block(body);
                    orelse = rest;
                }
                self.clause("else:", orelse);
            }
            StmtKind::With { body, type_comment, .. } | StmtKind::AsyncWith { body, type_comment, .. } => {
                self.header(id);
                self.type_comment(id, type_comment);
                self.block(body);
            }
            StmtKind::Match { cases, .. } => {
                self.header(id);
                self.indented(|this| tree[cases].iter().for_each(|&case| this.case(case)));
            }
            kind @ (StmtKind::Try { body, handlers, orelse, finalbody }
            | StmtKind::TryStar { body, handlers, orelse, finalbody }) => {
                self.header(id);
                self.block(body);
                for &handler in &tree[handlers] {
                    self.handler(handler, matches!(kind, StmtKind::TryStar { .. }));
                }
                self.clause("else:", orelse);
                self.clause("finally:", finalbody);
            }
            kind => {
                if self.is_interactive && self.indent == 0 && !self.out.is_empty() {
                    self.put("; ");
                } else {
                    self.new_line();
                }
                self.stmt_line(id);
                if let StmtKind::Assign { type_comment, .. } = kind {
                    self.type_comment(id, type_comment);
                }
            }
        }
    }

    /// A simple statement, or the header of a compound one.
    pub(super) fn stmt_line(&mut self, id: StmtId) {
        let tree = self.tree;
        let kind = tree[id].kind;
        match kind {
            StmtKind::AsyncFunctionDef { .. } | StmtKind::AsyncFor { .. } | StmtKind::AsyncWith { .. } => {
                self.put("async ");
            }
            StmtKind::Import { is_lazy: true, .. } | StmtKind::ImportFrom { is_lazy: true, .. } => self.put("lazy "),
            _ => {}
        }
        match kind {
            StmtKind::Expr { value } => self.expr(value, Precedence::Yield),
            StmtKind::Assign { targets, value, .. } => {
                for &target in &tree[targets] {
                    self.expr(target, Precedence::Tuple);
                    self.put(" = ");
                }
                self.test(value);
            }
            StmtKind::AugAssign { target, op, value } => {
                self.test(target);
                self.put(" ");
                self.put(op.symbol());
                self.optional("= ", Some(value));
            }
            StmtKind::AnnAssign { target, annotation, value, simple } => {
                let is_name = matches!(tree[target].kind, ExprKind::Name { .. });
                self.parenthesized_if(is_name && !simple, |this| this.test(target));
                self.optional(": ", Some(annotation));
                self.optional(" = ", value);
            }
            StmtKind::TypeAlias { name, type_params, value } => {
                self.optional("type ", Some(name));
                self.type_params(type_params);
                self.optional(" = ", Some(value));
            }
            StmtKind::Return { value } => {
                self.put("return");
                self.optional(" ", value);
            }
            StmtKind::Raise { exc, cause } => {
                if exc.is_none() && cause.is_some() {
                    self.error = Some(UnparseError::CauseWithoutException);
                }
                self.put("raise");
                self.optional(" ", exc);
                self.optional(" from ", exc.and(cause));
            }
            StmtKind::Assert { test, msg } => {
                self.optional("assert ", Some(test));
                self.optional(", ", msg);
            }
            StmtKind::Delete { targets } => {
                self.put("del ");
                self.commas(targets, Self::test);
            }
            StmtKind::Import { names, .. } => self.imported("import ", names),
            StmtKind::ImportFrom { module, names, level, .. } => {
                self.put("from ");
                self.out.extend((0..level.unwrap_or(0)).map(|_| b'.'));
                self.optional_name("", module);
                self.imported(" import ", names);
                if level.unwrap_or(0) == 0 && module.is_some_and(|module| &tree[module] == "__future__") {
                    self.diamond_operator |= tree[names].iter().any(|&it| &tree[tree[it].name] == "barry_as_FLUFL");
                }
            }
            StmtKind::Global { names } | StmtKind::Nonlocal { names } => {
                self.put(if matches!(kind, StmtKind::Global { .. }) { "global " } else { "nonlocal " });
                self.commas(names, Self::name);
            }
            StmtKind::Pass => self.put("pass"),
            StmtKind::Break => self.put("break"),
            StmtKind::Continue => self.put("continue"),
            StmtKind::FunctionDef { name, args, returns, type_params, .. }
            | StmtKind::AsyncFunctionDef { name, args, returns, type_params, .. } => {
                self.optional_name("def ", Some(name));
                self.type_params(type_params);
                self.parenthesized_if(true, |this| this.parameters(args));
                self.optional(" -> ", returns);
                self.put(":");
            }
            StmtKind::ClassDef { name, bases, keywords, type_params, .. } => {
                self.optional_name("class ", Some(name));
                self.type_params(type_params);
                if !bases.is_empty() || !keywords.is_empty() {
                    self.arguments(bases, keywords);
                }
                self.put(":");
            }
            StmtKind::For { target, iter, .. } | StmtKind::AsyncFor { target, iter, .. } => {
                self.put("for ");
                self.expr(target, Precedence::Tuple);
                self.optional(" in ", Some(iter));
                self.put(":");
            }
            StmtKind::With { items, .. } | StmtKind::AsyncWith { items, .. } => {
                self.put("with ");
                let is_ambiguous = self.holes.is_none() && self.looks_like_several_items(&tree[items]);
                self.parenthesized_if(is_ambiguous, |this| {
                    this.commas(items, |this, id| this.child(id, Self::with_item))
                });
                self.put(":");
            }
            StmtKind::If { test, .. } => self.subject_header("if ", test),
            StmtKind::While { test, .. } => self.subject_header("while ", test),
            StmtKind::Match { subject, .. } => self.subject_header("match ", subject),
            StmtKind::Try { .. } | StmtKind::TryStar { .. } => self.put("try:"),
        }
    }

    fn subject_header(&mut self, keyword: &str, subject: ExprId) {
        self.put(keyword);
        self.test(subject);
        self.put(":");
    }

    /// `with (a, b):` has two items, though `with (a, *b):` can only have one.
    fn looks_like_several_items(&self, items: &[Id<WithItem>]) -> bool {
        let tree = self.tree;
        let &[only] = items else { return false };
        let ExprKind::Tuple { elts, .. } = tree[tree[only].context_expr].kind else { return false };
        let is_starred = |&member: &ExprId| matches!(tree[member].kind, ExprKind::Starred { .. });
        tree[only].optional_vars.is_none() && !elts.is_empty() && !tree[elts].iter().any(is_starred)
    }

    pub(super) fn with_item(&mut self, id: Id<WithItem>) {
        self.test(self.tree[id].context_expr);
        self.optional(" as ", self.tree[id].optional_vars);
    }

    fn imported(&mut self, keyword: &str, names: List<Id<Alias>>) {
        self.put(keyword);
        self.commas(names, |this, id| this.child(id, Self::alias));
    }

    pub(super) fn alias(&mut self, id: Id<Alias>) {
        self.name(self.tree[id].name);
        self.optional_name(" as ", self.tree[id].asname);
    }

    fn type_params(&mut self, params: TypeParams) {
        if !params.is_empty() {
            self.put("[");
            self.commas(params, |this, id| this.child(id, Self::type_param));
            self.put("]");
        }
    }

    pub(super) fn type_param(&mut self, id: Id<TypeParam>) {
        let (stars, name, bound, default) = match self.tree[id].kind {
            TypeParamKind::TypeVar { name, bound, default_value } => ("", name, bound, default_value),
            TypeParamKind::TypeVarTuple { name, default_value } => ("*", name, None, default_value),
            TypeParamKind::ParamSpec { name, default_value } => ("**", name, None, default_value),
        };
        self.optional_name(stars, Some(name));
        self.optional(": ", bound);
        self.optional(" = ", default);
    }

    pub(super) fn handler(&mut self, id: Id<ExceptHandler>, is_star: bool) {
        self.new_line();
        self.handler_line(id, is_star);
        self.block(self.tree[id].body);
    }

    pub(super) fn handler_line(&mut self, id: Id<ExceptHandler>, is_star: bool) {
        self.put(if is_star { "except*" } else { "except" });
        self.optional(" ", self.tree[id].r#type);
        self.optional_name(" as ", self.tree[id].name);
        self.put(":");
    }

    pub(super) fn case(&mut self, id: Id<MatchCase>) {
        self.new_line();
        self.case_line(id);
        self.block(self.tree[id].body);
    }

    pub(super) fn case_line(&mut self, id: Id<MatchCase>) {
        self.put("case ");
        self.pattern(self.tree[id].pattern);
        self.optional(" if ", self.tree[id].guard);
        self.put(":");
    }

    fn header(&mut self, id: StmtId) {
        self.new_line();
        self.stmt_line(id);
    }

    /// The blank line before a definition, and its decorators.
    fn decorators(&mut self, decorators: Exprs) {
        self.out.extend((!self.out.is_empty()).then_some(b'\n'));
        for &decorator in &self.tree[decorators] {
            self.new_line();
            self.optional("@", Some(decorator));
        }
    }

    #[inline]
    fn type_comment(&mut self, id: StmtId, comment: Option<Text>) {
        if comment.is_none() && self.type_ignores.is_empty() {
            return;
        }
        let tree = self.tree;
        let line = tree.location(tree[id].span).start.line as i32;
        let ignore = self.type_ignores.iter().rfind(|&&ignore| tree[ignore].lineno == line);
        if let Some(text) = ignore.map(|&ignore| tree[ignore].tag).or(comment) {
            self.put(if ignore.is_some() { " # type: ignore" } else { " # type: " });
            self.put(&tree[text]);
        }
    }

    fn clause(&mut self, header: &str, body: Body) {
        if !body.is_empty() {
            self.new_line();
            self.put(header);
            self.block(body);
        }
    }

    fn block(&mut self, body: Body) {
        self.indented(|this| this.stmts(&this.tree[body]));
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += 1;
        grow_stack(|| write(self));
        self.indent -= 1;
    }

    /// Statements of which the first may be a docstring.
    fn documented(&mut self, body: Body) {
        let tree = self.tree;
        if let [first, rest @ ..] = &tree[body]
            && let StmtKind::Expr { value } = tree[*first].kind
            && let ExprKind::Constant { value, kind } = tree[value].kind
            && let ValueRef::Str(text) = tree.constant(value)
        {
            self.new_line();
            self.out.extend((kind == Prefix::U).then_some(b'u'));
            self.docstring(text);
            self.stmts(rest);
        } else {
            self.stmts(&tree[body]);
        }
    }

    fn stmts(&mut self, stmts: &[StmtId]) {
        for &stmt in stmts {
            self.stmt(stmt);
        }
    }

    #[inline(always)]
    fn new_line(&mut self) {
        if !self.out.is_empty() {
            self.put("\n");
        }
        for _ in 0..self.indent {
            self.put("    ");
        }
    }
}

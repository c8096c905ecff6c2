//! Checks a tree that did not come straight from the parser.
//!
//! The types of the nodes rule out most nonsense. What is left is found here, in the order in which CPython finds it,
//! so that later stages can rely on what the grammar guarantees: a body is not empty, a target can be assigned to.

mod expr;
mod pattern;

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{Body, Context, ExprKind, Kind, List, ModKind, StmtId, StmtKind, TypeParamKind, TypeParams};
use sapwood_syntax::{ErrorKind, MAX_DEPTH, SyntaxError, Tree};

use crate::error::{Result, too_deep, unplaced};

/// Checks `tree` as `compile` checks an `ast` object, with the same `ValueError` or `TypeError`.
pub fn validate(tree: &Tree) -> Result<(), SyntaxError> {
    Validator { tree, depth: 1 }.module().map_err(|error| *error)
}

struct Validator<'t> {
    tree: &'t Tree,
    depth: usize,
}

impl Validator<'_> {
    fn module(&mut self) -> Result {
        match self.tree[self.tree.root()].kind {
            ModKind::Module { body, .. } | ModKind::Interactive { body } => self.statements(body),
            ModKind::Expression { body } => self.value(body),
            ModKind::FunctionType { argtypes, returns } => {
                self.values(argtypes)?;
                self.value(returns)
            }
        }
    }

    /// Checks the place of a node, then has `check` look inside it. A tree with a cycle ends here, as too deep.
    fn node(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result) -> Result {
        self.place(span)?;
        if self.depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        grow_stack(|| check(self))?;
        self.depth -= 1;
        Ok(())
    }

    fn place(&self, span: Span) -> Result {
        let location = self.tree.location(span);
        let (line, end_line) = (location.start.line as i32, location.end.line as i32);
        let (column, end_column) = (location.start.column as i32, location.end.column as i32);
        if line > end_line {
            invalid(format!("AST node line range ({line}, {end_line}) is not valid"))
        } else if (line < 0 && line != end_line) || (column < 0 && column != end_column) {
            invalid(format!(
                "AST node column range ({column}, {end_column}) for line range ({line}, {end_line}) is not valid"
            ))
        } else if line == end_line && column > end_column {
            invalid(format!("line {line}, column {column}-{end_column} is not a valid range"))
        } else {
            Ok(())
        }
    }

    fn statements(&mut self, body: Body) -> Result {
        let tree = self.tree;
        tree[body].iter().try_for_each(|&id| self.node(tree[id].span, |this| this.statement(id)))
    }

    fn body(&mut self, body: Body, owner: Kind) -> Result {
        not_empty(body, "body", owner)?;
        self.statements(body)
    }

    fn statement(&mut self, id: StmtId) -> Result {
        let tree = self.tree;
        let owner = tree.kind(id);
        match tree[id].kind {
            StmtKind::FunctionDef { args, body, decorator_list, returns, type_params, .. }
            | StmtKind::AsyncFunctionDef { args, body, decorator_list, returns, type_params, .. } => {
                self.body(body, owner)?;
                self.type_params(type_params)?;
                self.parameters(args)?;
                self.values(decorator_list)?;
                self.optional(returns)
            }
            StmtKind::ClassDef { bases, keywords, body, decorator_list, type_params, .. } => {
                self.body(body, owner)?;
                self.type_params(type_params)?;
                self.values(bases)?;
                self.keywords(keywords)?;
                self.values(decorator_list)
            }
            StmtKind::Return { value } => self.optional(value),
            StmtKind::Delete { targets } => {
                not_empty(targets, "targets", owner)?;
                self.expressions(targets, Context::Del)
            }
            StmtKind::Assign { targets, value, .. } => {
                not_empty(targets, "targets", owner)?;
                self.expressions(targets, Context::Store)?;
                self.value(value)
            }
            StmtKind::AugAssign { target, value, .. } => {
                self.expression(target, Context::Store)?;
                self.value(value)
            }
            StmtKind::AnnAssign { target, annotation, value, simple } => {
                require_type(!simple || tree.kind(target) == Kind::Name, "AnnAssign with simple non-Name target")?;
                self.expression(target, Context::Store)?;
                self.optional(value)?;
                self.value(annotation)
            }
            StmtKind::TypeAlias { name, type_params, value } => {
                require_type(matches!(tree[name].kind, ExprKind::Name { .. }), "TypeAlias with non-Name name")?;
                self.expression(name, Context::Store)?;
                self.type_params(type_params)?;
                self.value(value)
            }
            StmtKind::For { target, iter, body, orelse, .. }
            | StmtKind::AsyncFor { target, iter, body, orelse, .. } => {
                self.expression(target, Context::Store)?;
                self.value(iter)?;
                self.body(body, owner)?;
                self.statements(orelse)
            }
            StmtKind::While { test, body, orelse } | StmtKind::If { test, body, orelse } => {
                self.value(test)?;
                self.body(body, owner)?;
                self.statements(orelse)
            }
            StmtKind::With { items, body, .. } | StmtKind::AsyncWith { items, body, .. } => {
                not_empty(items, "items", owner)?;
                for &item in &tree[items] {
                    self.value(tree[item].context_expr)?;
                    if let Some(target) = tree[item].optional_vars {
                        self.expression(target, Context::Store)?;
                    }
                }
                self.body(body, owner)
            }
            StmtKind::Match { subject, cases } => {
                self.value(subject)?;
                not_empty(cases, "cases", owner)?;
                tree[cases].iter().try_for_each(|&case| {
                    self.pattern(tree[case].pattern, false)?;
                    self.optional(tree[case].guard)?;
                    self.body(tree[case].body, Kind::MatchCase)
                })
            }
            StmtKind::Raise { exc, cause } => {
                require(exc.is_some() || cause.is_none(), "Raise with cause but no exception")?;
                self.optional(exc)?;
                self.optional(cause)
            }
            StmtKind::Try { body, handlers, orelse, finalbody }
            | StmtKind::TryStar { body, handlers, orelse, finalbody } => {
                self.body(body, owner)?;
                if handlers.is_empty() && finalbody.is_empty() {
                    return invalid(format!("{} has neither except handlers nor finalbody", owner.name()));
                }
                if handlers.is_empty() && !orelse.is_empty() {
                    return invalid(format!("{} has orelse but no except handlers", owner.name()));
                }
                for &handler in &tree[handlers] {
                    if owner == Kind::Try {
                        self.place(tree[handler].span)?;
                    } else {
                        // CPython finds this only later, as a fault in the depth of the stack.
                        require(tree[handler].r#type.is_some(), "ExceptHandler of TryStar has no type")?;
                    }
                    self.optional(tree[handler].r#type)?;
                    self.body(tree[handler].body, Kind::ExceptHandler)?;
                }
                self.statements(finalbody)?;
                self.statements(orelse)
            }
            StmtKind::Assert { test, msg } => {
                self.value(test)?;
                self.optional(msg)
            }
            StmtKind::Import { names, .. } => not_empty(names, "names", owner),
            StmtKind::ImportFrom { names, level, .. } => {
                require(level.unwrap_or(0) >= 0, "Negative ImportFrom level")?;
                not_empty(names, "names", owner)
            }
            StmtKind::Global { names } | StmtKind::Nonlocal { names } => not_empty(names, "names", owner),
            StmtKind::Expr { value } => self.value(value),
            StmtKind::Pass | StmtKind::Break | StmtKind::Continue => Ok(()),
        }
    }

    fn type_params(&mut self, type_params: TypeParams) -> Result {
        let tree = self.tree;
        tree[type_params].iter().try_for_each(|&id| {
            self.place(tree[id].span)?;
            let (name, bound, default) = match tree[id].kind {
                TypeParamKind::TypeVar { name, bound, default_value } => (name, bound, default_value),
                TypeParamKind::ParamSpec { name, default_value }
                | TypeParamKind::TypeVarTuple { name, default_value } => (name, None, default_value),
            };
            identifier(&tree[name])?;
            self.optional(bound)?;
            self.optional(default)
        })
    }
}

fn identifier(name: &str) -> Result {
    match name {
        "None" | "True" | "False" => invalid(format!("identifier field can't represent '{name}' constant")),
        _ => Ok(()),
    }
}

fn not_empty<T>(list: List<T>, field: &str, owner: Kind) -> Result {
    if list.is_empty() { invalid(format!("empty {field} on {}", owner.name())) } else { Ok(()) }
}

fn require(holds: bool, message: &str) -> Result {
    if holds { Ok(()) } else { invalid(message) }
}

fn require_type(holds: bool, message: &str) -> Result {
    if holds { Ok(()) } else { Err(unplaced(ErrorKind::TypeError, message)) }
}

fn invalid(message: impl Into<String>) -> Result {
    Err(unplaced(ErrorKind::ValueError, message))
}

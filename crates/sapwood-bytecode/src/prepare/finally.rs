//! The warning for `return`, `break` or `continue` that leaves a `finally` block, and so swallows any exception.

use sapwood_source::grow_stack;
use sapwood_syntax::tree::{Body, ModKind, Stmt, StmtId, StmtKind};
use sapwood_syntax::{Tree, Warning};

pub(crate) fn warn_of_exits_from_finally(tree: &Tree, warnings: &mut Vec<Warning>) {
    let has_finally = tree.all::<Stmt>().any(|(_, stmt)| {
        matches!(stmt.kind, StmtKind::Try { finalbody, .. } | StmtKind::TryStar { finalbody, .. } if !finalbody.is_empty())
    });
    if let (true, ModKind::Module { body, .. } | ModKind::Interactive { body }) = (has_finally, tree[tree.root()].kind)
    {
        Search { tree, warnings }.block(body, false);
    }
}

struct Search<'a> {
    tree: &'a Tree,
    warnings: &'a mut Vec<Warning>,
}

impl Search<'_> {
    /// `in_finally` holds if a `finally` is nearer than any loop or function.
    fn block(&mut self, body: Body, in_finally: bool) {
        grow_stack(|| self.tree[body].iter().for_each(|&id| self.statement(id, in_finally)));
    }

    fn statement(&mut self, id: StmtId, in_finally: bool) {
        let tree = self.tree;
        let mut warn = |keyword| {
            self.warnings.push(Warning { message: format!("'{keyword}' in a 'finally' block"), span: tree[id].span });
        };
        match tree[id].kind {
            StmtKind::Return { .. } if in_finally => warn("return"),
            StmtKind::Break if in_finally => warn("break"),
            StmtKind::Continue if in_finally => warn("continue"),
            StmtKind::FunctionDef { body, .. } | StmtKind::AsyncFunctionDef { body, .. } => self.block(body, false),
            StmtKind::For { body, orelse, .. }
            | StmtKind::AsyncFor { body, orelse, .. }
            | StmtKind::While { body, orelse, .. } => {
                self.block(body, false);
                self.block(orelse, in_finally);
            }
            StmtKind::Try { body, handlers, orelse, finalbody }
            | StmtKind::TryStar { body, handlers, orelse, finalbody } => {
                self.block(body, in_finally);
                tree[handlers].iter().for_each(|&handler| self.block(tree[handler].body, in_finally));
                self.block(orelse, in_finally);
                self.block(finalbody, true);
            }
            StmtKind::If { body, orelse, .. } => {
                self.block(body, in_finally);
                self.block(orelse, in_finally);
            }
            StmtKind::ClassDef { body, .. } | StmtKind::With { body, .. } | StmtKind::AsyncWith { body, .. } => {
                self.block(body, in_finally);
            }
            StmtKind::Match { cases, .. } => {
                tree[cases].iter().for_each(|&case| self.block(tree[case].body, in_finally))
            }
            _ => {}
        }
    }
}

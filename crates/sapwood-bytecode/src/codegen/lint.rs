//! The `SyntaxWarning`s for code that compiles but cannot mean what it seems to.

use sapwood_source::Span;
use sapwood_syntax::Warning;
use sapwood_syntax::tree::{CmpOp, Constant, ExprId, ExprKind, Kind};
use sapwood_value::ValueRef;

use super::Generator;

impl Generator<'_> {
    /// `assert (x, "message")`
    pub(super) fn lint_assertion(&mut self, test: ExprId, span: Span) {
        let is_full_tuple = match self.tree[test].kind {
            ExprKind::Tuple { elts, .. } => !elts.is_empty(),
            ExprKind::Constant { value, .. } => matches!(self.tree.constant(value), ValueRef::Tuple([_, ..])),
            _ => false,
        };
        if is_full_tuple {
            self.warn(span, "assertion is always true, perhaps remove parentheses?".to_owned());
        }
    }

    /// `x is 1`
    #[inline]
    pub(super) fn lint_identity(&mut self, mut left: ExprId, ops: &[CmpOp], rights: &[ExprId], span: Span) {
        for (&op, &right) in ops.iter().zip(rights) {
            if matches!(op, CmpOp::Is | CmpOp::IsNot)
                && let Some(kind) = self.literal_type(left).or_else(|| self.literal_type(right))
            {
                let (written, meant) = if op == CmpOp::Is { ("is", "==") } else { ("is not", "!=") };
                return self.warn(span, format!("\"{written}\" with '{kind}' literal. Did you mean \"{meant}\"?"));
            }
            left = right;
        }
    }

    /// `[(1, 2) (3, 4)]`
    #[inline]
    pub(super) fn lint_callee(&mut self, callee: ExprId) {
        if let Some(kind) = self.evident_type(callee).filter(|&kind| kind != "function") {
            self.warn_of_comma(callee, &format!("'{kind}' object is not callable"));
        }
    }

    /// `[[1, 2] [3, 4]]`
    #[inline]
    pub(super) fn lint_subscript(&mut self, container: ExprId, index: ExprId) {
        match self.evident_type(container) {
            None | Some("dict") => {}
            Some(kind @ ("str" | "bytes" | "tuple" | "list")) => {
                if let Some(index) = self.evident_type(index).filter(|index| !matches!(*index, "int" | "bool")) {
                    self.warn_of_comma(container, &format!("{kind} indices must be integers or slices, not {index}"));
                }
            }
            Some(kind) => self.warn_of_comma(container, &format!("'{kind}' object is not subscriptable")),
        }
    }

    /// The type of a literal that is not the only object with its value.
    fn literal_type(&self, id: ExprId) -> Option<&'static str> {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::Constant { value: Constant::None | Constant::Bool(_) | Constant::Ellipsis, .. } => None,
            ExprKind::Constant { .. } => self.evident_type(id),
            ExprKind::Tuple { elts, .. } => {
                tree[elts].iter().all(|&item| tree.kind(item) == Kind::Constant).then_some("tuple")
            }
            _ => None,
        }
    }

    /// The type of an expression, where its form alone shows it.
    #[inline]
    fn evident_type(&self, id: ExprId) -> Option<&'static str> {
        Some(match self.tree[id].kind {
            ExprKind::Constant { value, .. } => self.tree.constant(value).type_name(),
            ExprKind::Tuple { .. } => "tuple",
            ExprKind::List { .. } | ExprKind::ListComp { .. } => "list",
            ExprKind::Dict { .. } | ExprKind::DictComp { .. } => "dict",
            ExprKind::Set { .. } | ExprKind::SetComp { .. } => "set",
            ExprKind::GeneratorExp { .. } => "generator",
            ExprKind::Lambda { .. } => "function",
            ExprKind::JoinedStr { .. } | ExprKind::FormattedValue { .. } => "str",
            ExprKind::TemplateStr { .. } | ExprKind::Interpolation { .. } => "string.templatelib.Template",
            _ => return None,
        })
    }

    #[cold]
    fn warn_of_comma(&mut self, id: ExprId, problem: &str) {
        self.warn(self.tree[id].span, format!("{problem}; perhaps you missed a comma?"));
    }

    #[cold]
    fn warn(&mut self, span: Span, message: String) {
        if self.muted == 0 {
            self.warnings.push(Warning { message, span });
        }
    }
}

//! How tightly each form binds.

use crate::tree::{BoolOp, Constant, ExprId, ExprKind, Operator, PatternId, PatternKind, Tree, UnaryOp};

/// How tightly an expression holds together, loosest first. It needs parentheses in a place that asks for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "named for the rules of the grammar")]
pub enum Precedence {
    NamedExpr,
    Tuple,
    Yield,
    /// `lambda` and `a if b else c`: what the grammar calls an expression.
    Test,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Term,
    Factor,
    Power,
    Await,
    Atom,
}

impl Precedence {
    /// The precedence of an expression. A negative constant, as folding makes, counts as the sign before it.
    #[inline]
    pub fn of(tree: &Tree, id: ExprId) -> Self {
        match tree[id].kind {
            ExprKind::NamedExpr { .. } => Self::NamedExpr,
            ExprKind::Tuple { elts, .. } if !elts.is_empty() => Self::Tuple,
            ExprKind::Yield { .. } | ExprKind::YieldFrom { .. } => Self::Yield,
            ExprKind::Lambda { .. } | ExprKind::IfExp { .. } => Self::Test,
            ExprKind::BoolOp { op, .. } => op.precedence(),
            ExprKind::UnaryOp { op, .. } => op.precedence(),
            ExprKind::Compare { .. } => Self::Comparison,
            ExprKind::BinOp { op, .. } => op.precedence(),
            ExprKind::Await { .. } => Self::Await,
            // The parser asks too, before the tree has the source that strings point into.
            ExprKind::Constant { value: Constant::Str(_) | Constant::Bytes(_), .. } => Self::Atom,
            ExprKind::Constant { value, .. } if super::strings::starts_with_minus(tree.constant(value)) => Self::Factor,
            _ => Self::Atom,
        }
    }

    /// The precedence of a pattern: `a as b` counts as [`Test`](Self::Test) and `a | b` as [`BitOr`](Self::BitOr).
    pub fn of_pattern(tree: &Tree, id: PatternId) -> Self {
        match tree[id].kind {
            PatternKind::MatchAs { pattern: Some(_), name: Some(_) } => Self::Test,
            PatternKind::MatchOr { .. } => Self::BitOr,
            _ => Self::Atom,
        }
    }

    /// The next level up.
    #[inline]
    pub const fn tighter(self) -> Self {
        use Precedence::*;
        const NEXT: [Precedence; Atom as usize + 1] = [
            Tuple, Yield, Test, Or, And, Not, Comparison, BitOr, BitXor, BitAnd, Shift, Sum, Term, Factor, Power,
            Await, Atom, Atom,
        ];
        NEXT[self as usize]
    }
}

impl BoolOp {
    /// The operator as it is written.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::And => "and",
            Self::Or => "or",
        }
    }

    /// How tightly it binds.
    pub const fn precedence(self) -> Precedence {
        match self {
            Self::And => Precedence::And,
            Self::Or => Precedence::Or,
        }
    }
}

impl UnaryOp {
    /// How tightly it binds.
    pub const fn precedence(self) -> Precedence {
        if matches!(self, Self::Not) { Precedence::Not } else { Precedence::Factor }
    }
}

impl Operator {
    /// How tightly it binds.
    pub const fn precedence(self) -> Precedence {
        match self {
            Self::Add | Self::Sub => Precedence::Sum,
            Self::Mult | Self::MatMult | Self::Div | Self::Mod | Self::FloorDiv => Precedence::Term,
            Self::Pow => Precedence::Power,
            Self::LShift | Self::RShift => Precedence::Shift,
            Self::BitOr => Precedence::BitOr,
            Self::BitXor => Precedence::BitXor,
            Self::BitAnd => Precedence::BitAnd,
        }
    }

    /// What it asks of its left and right operands. Only `**` groups from the right.
    pub const fn operands(self) -> (Precedence, Precedence) {
        let own = self.precedence();
        if matches!(self, Self::Pow) { (own.tighter(), own) } else { (own, own.tighter()) }
    }
}

//! Validation of what follows `case`.

use sapwood_syntax::tree::{Constant, ExprId, ExprKind, Kind, List, Operator, PatternId, PatternKind, Text, UnaryOp};
use sapwood_value::ValueRef;

use super::{Validator, identifier, require};
use crate::error::Result;

impl Validator<'_> {
    pub(super) fn pattern(&mut self, id: PatternId, in_sequence: bool) -> Result {
        self.node(self.tree[id].span, |this| this.pattern_parts(id, in_sequence))
    }

    fn patterns(&mut self, list: List<PatternId>, in_sequence: bool) -> Result {
        self.tree[list].iter().try_for_each(|&id| self.pattern(id, in_sequence))
    }

    fn pattern_parts(&mut self, id: PatternId, in_sequence: bool) -> Result {
        let tree = self.tree;
        match tree[id].kind {
            PatternKind::MatchValue { value } => self.matched_value(value),
            PatternKind::MatchSingleton { value } => {
                require(is_singleton(value), "MatchSingleton can only contain True, False and None")
            }
            PatternKind::MatchSequence { patterns } => self.patterns(patterns, true),
            PatternKind::MatchMapping { keys, patterns, rest } => {
                let is_paired = tree[keys].len() == tree[patterns].len();
                require(is_paired, "MatchMapping doesn't have the same number of keys as patterns")?;
                self.capture(rest)?;
                for &key in &tree[keys] {
                    if !matches!(tree[key].kind, ExprKind::Constant { value, .. } if is_singleton(value)) {
                        self.matched_value(key)?;
                    }
                }
                self.patterns(patterns, false)
            }
            PatternKind::MatchClass { cls, patterns, kwd_attrs, kwd_patterns } => {
                let is_paired = tree[kwd_attrs].len() == tree[kwd_patterns].len();
                require(is_paired, "MatchClass doesn't have the same number of keyword attributes as patterns")?;
                self.value(cls)?;
                let mut first = cls;
                while let ExprKind::Attribute { value, .. } = tree[first].kind {
                    first = value;
                }
                let is_dotted_name = tree.kind(first) == Kind::Name;
                require(is_dotted_name, "MatchClass cls field can only contain Name or Attribute nodes.")?;
                tree[kwd_attrs].iter().try_for_each(|&name| identifier(&tree[name]))?;
                self.patterns(patterns, false)?;
                self.patterns(kwd_patterns, false)
            }
            PatternKind::MatchStar { name } => {
                require(in_sequence, "can't use MatchStar here")?;
                self.capture(name)
            }
            PatternKind::MatchAs { pattern, name } => {
                self.capture(name)?;
                let Some(pattern) = pattern else { return Ok(()) };
                require(name.is_some(), "MatchAs must specify a target name if a pattern is given")?;
                self.pattern(pattern, false)
            }
            PatternKind::MatchOr { patterns } => {
                require(tree[patterns].len() >= 2, "MatchOr requires at least 2 patterns")?;
                self.patterns(patterns, false)
            }
        }
    }

    fn capture(&self, name: Option<Text>) -> Result {
        let Some(name) = name else { return Ok(()) };
        require(&self.tree[name] != "_", "can't capture name '_' in patterns")?;
        identifier(&self.tree[name])
    }

    fn matched_value(&mut self, id: ExprId) -> Result {
        self.value(id)?;
        let is_allowed = match self.tree[id].kind {
            ExprKind::Constant { value, .. } => {
                let is_text = matches!(value, Constant::Str(_) | Constant::Bytes(_));
                return require(
                    is_text || self.number(id).is_some(),
                    "unexpected constant inside of a literal pattern",
                );
            }
            // Code generation refuses the two kinds of string, with a `SyntaxError`.
            ExprKind::Attribute { .. } | ExprKind::JoinedStr { .. } | ExprKind::TemplateStr { .. } => true,
            // case -1 + 2j:
            ExprKind::BinOp { left, op: Operator::Add | Operator::Sub, right } => {
                self.signed_number(left) == Some(Number::Real) && self.number(right) == Some(Number::Imaginary)
            }
            _ => self.signed_number(id).is_some(),
        };
        require(is_allowed, "patterns may only match literals and attribute lookups")
    }

    fn signed_number(&self, id: ExprId) -> Option<Number> {
        match self.tree[id].kind {
            ExprKind::UnaryOp { op: UnaryOp::USub, operand } => self.number(operand),
            _ => self.number(id),
        }
    }

    fn number(&self, id: ExprId) -> Option<Number> {
        let ExprKind::Constant { value, .. } = self.tree[id].kind else { return None };
        match self.tree.constant(value) {
            ValueRef::Int(_) | ValueRef::BigInt(_) | ValueRef::Float(_) => Some(Number::Real),
            ValueRef::Complex(..) => Some(Number::Imaginary),
            _ => None,
        }
    }
}

#[derive(PartialEq)]
enum Number {
    Real,
    Imaginary,
}

fn is_singleton(value: Constant) -> bool {
    matches!(value, Constant::None | Constant::Bool(_))
}

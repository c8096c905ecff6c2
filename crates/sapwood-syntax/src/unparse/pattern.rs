//! The patterns of `match`.

use sapwood_source::grow_stack;

use super::{Precedence, Writer};
use crate::tree::{PatternId, PatternKind, Prefix, Text};

impl Writer<'_> {
    pub(super) fn pattern(&mut self, id: PatternId) {
        self.pattern_in(id, Precedence::Test);
    }

    fn pattern_in(&mut self, id: PatternId, place: Precedence) {
        if !self.leaves_hole(id) {
            let is_looser = Precedence::of_pattern(self.tree, id) < place;
            self.parenthesized_if(is_looser, |this| grow_stack(|| this.bare_pattern(id)));
        }
    }

    pub(super) fn bare_pattern(&mut self, id: PatternId) {
        let tree = self.tree;
        let mut is_first = true;
        match tree[id].kind {
            PatternKind::MatchValue { value } => self.test(value),
            PatternKind::MatchSingleton { value } => self.constant(tree.constant(value), Prefix::None),
            PatternKind::MatchSequence { patterns } => {
                self.put("[");
                self.commas(patterns, Self::pattern);
                self.put("]");
            }
            PatternKind::MatchMapping { keys, patterns, rest } => {
                self.put("{");
                for (&key, &pattern) in tree[keys].iter().zip(&tree[patterns]) {
                    self.comma(&mut is_first);
                    self.test(key);
                    self.put(": ");
                    self.pattern(pattern);
                }
                self.optional_name(if is_first { "**" } else { ", **" }, rest);
                self.put("}");
            }
            PatternKind::MatchClass { cls, patterns, kwd_attrs, kwd_patterns } => {
                self.expr(cls, Precedence::Atom);
                self.put("(");
                self.commas(patterns, Self::pattern);
                is_first = patterns.is_empty();
                for (&attribute, &pattern) in tree[kwd_attrs].iter().zip(&tree[kwd_patterns]) {
                    self.comma(&mut is_first);
                    self.name(attribute);
                    self.put("=");
                    self.pattern(pattern);
                }
                self.put(")");
            }
            PatternKind::MatchStar { name } => {
                self.put("*");
                self.capture(name);
            }
            PatternKind::MatchAs { pattern, name } => {
                if let (Some(pattern), Some(_)) = (pattern, name) {
                    self.pattern_in(pattern, Precedence::BitOr);
                    self.put(" as ");
                }
                self.capture(name);
            }
            PatternKind::MatchOr { patterns } => {
                for (index, &pattern) in tree[patterns].iter().enumerate() {
                    self.put(if index > 0 { " | " } else { "" });
                    self.pattern_in(pattern, Precedence::BitXor);
                }
            }
        }
    }

    fn capture(&mut self, name: Option<Text>) {
        match name {
            Some(name) => self.name(name),
            None => self.put("_"),
        }
    }
}

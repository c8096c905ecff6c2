//! The tree growing: each node after its children, with the reason for its shape and for what it leaves out.

use rustc_hash::FxHashMap;
use sapwood_source::{Lang, Span};
use sapwood_syntax::tree::{Context, ExprId, ExprKind, Field, Kind, Node, Operator, StmtKind};
use sapwood_syntax::{Precedence, Token, TokenKind, Tree};

use super::Subject;
use crate::messages::python as say;
use crate::steps::{Item, Phase, Script};

pub(super) fn tell(script: &mut Script, subject: &Subject<'_>, tokens: &[Token]) {
    let (tree, lang) = (subject.tree, script.lang);
    let significant =
        tokens.iter().filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Nl | TokenKind::Dedent));
    let growth = Growth { subject, tree, lang, tokens: significant.copied().collect() };
    let mut comments = tokens.iter().filter(|token| token.kind == TokenKind::Comment).peekable();
    let numbers: FxHashMap<Node, usize> =
        subject.nodes.iter().zip(0..).filter_map(|(&node, at)| Some((node?, at))).collect();
    let order = finishing_order(tree);

    script.begin(Phase::Tree);
    for (index, &(node, parent)) in order.iter().enumerate() {
        let span = growth.span(node);
        while let Some(comment) = comments.next_if(|comment| comment.span.start < span.end || parent.is_none()) {
            script.step(say::comment_dropped(lang, subject.excerpt(comment.span)), comment.span);
        }
        script.set(subject.panel, numbers[&node], Item::default());
        // The box for the key of `**rest` comes with the node before it.
        for absent in (numbers[&node] + 1..subject.nodes.len()).take_while(|&next| subject.nodes[next].is_none()) {
            script.set(subject.panel, absent, Item::default());
        }
        if script.is_full() {
            script.skip(1, span);
            continue;
        }
        let later = order[index + 1..].iter().take(3).map(|&(node, _)| growth.label(node));
        script.ask(say::which_node(lang), growth.label(node), later);
        script.step(growth.sentence(node), span);
        if let Some(parent) = parent
            && let Some(grouped) = growth.parentheses(node, parent)
        {
            script.point_at(subject.panel, numbers[&node]);
            script.step(growth.about_parentheses(node, parent), grouped);
        }
    }
}

/// Each node with its parent, in the order that reading from left to right completes them.
fn finishing_order(tree: &Tree) -> Vec<(Node, Option<Node>)> {
    let (mut order, mut pending) = (Vec::new(), vec![(Node::from(tree.root()), None)]);
    while let Some((node, parent)) = pending.pop() {
        order.push((node, parent));
        let first = pending.len();
        tree.for_each_child(node, |child| pending.extend(tree.span(child).map(|_| (child, Some(node)))));
        pending[first..].sort_by_key(|&(child, _)| tree.span(child));
    }
    order.reverse();
    order
}

struct Growth<'a> {
    subject: &'a Subject<'a>,
    tree: &'a Tree,
    lang: Lang,
    /// Without those that may stand between a parenthesis and what it holds, or share a place with another.
    tokens: Vec<Token>,
}

impl Growth<'_> {
    fn span(&self, node: Node) -> Span {
        self.tree.span(node).unwrap_or_default()
    }

    fn text(&self, node: impl Into<Node>) -> String {
        self.subject.excerpt(self.span(node.into()))
    }

    fn label(&self, node: Node) -> String {
        format!("{}  {}", self.tree.kind(node).name(), self.text(node))
    }

    fn sentence(&self, node: Node) -> String {
        let (tree, lang, text, kind) = (self.tree, self.lang, self.text(node), self.tree.kind(node).name());
        let particular = match node {
            Node::Mod(_) => Some(say::module_built(lang)),
            Node::Expr(id) => self.about_expression(id),
            Node::Stmt(id) => match tree[id].kind {
                StmtKind::Expr { .. } => Some(say::statement_built(lang, &text)),
                StmtKind::If { .. } if text.starts_with("elif") => Some(say::elif_built(lang)),
                _ => None,
            },
            _ => None,
        };
        particular.unwrap_or_else(|| {
            let mut fields = Vec::new();
            tree.for_each_field(node, |info, field| {
                let is_box = |field| matches!(field, Field::Node(child) if tree.span(child).is_some());
                if is_box(field) || matches!(field, Field::List(items) if items.iter(tree).any(is_box)) {
                    fields.push(format!("`{}`", info.name));
                }
            });
            match (fields.is_empty(), text.is_empty()) {
                (true, true) => say::empty_built(lang, kind),
                (true, false) => say::leaf_built(lang, text, kind),
                (false, _) => say::node_built(lang, text, kind, fields.join(&say::comma(lang))),
            }
        })
    }

    fn about_expression(&self, id: ExprId) -> Option<String> {
        let (tree, lang, text) = (self.tree, self.lang, self.text(id));
        Some(match tree[id].kind {
            ExprKind::Name { ctx: Context::Load, .. } => say::name_built(lang, text),
            ExprKind::Name { ctx, .. } => say::target_built(lang, text, ctx.kind().name()),
            ExprKind::Constant { value, .. } => {
                let span = tree[id].span;
                let is_joined = self
                    .tokens
                    .get(self.token_at(span.start) + 1)
                    .is_some_and(|next| next.kind == TokenKind::String && span.contains(next.span));
                if is_joined {
                    say::strings_joined(lang, text)
                } else {
                    say::constant_built(lang, text, tree.constant(value).type_name())
                }
            }
            ExprKind::Compare { ops, .. } if tree[ops].len() > 1 => say::chain_built(lang, text, "Compare"),
            ExprKind::BoolOp { values, .. } if tree[values].len() > 2 => say::chain_built(lang, text, "BoolOp"),
            _ => return self.about_operator(id),
        })
    }

    /// Why one operator is below another, where no parentheses decided it.
    fn about_operator(&self, id: ExprId) -> Option<String> {
        let (tree, lang, outer) = (self.tree, self.lang, self.operator(id)?);
        let mut operands = Vec::new();
        tree.for_each_child(id, |child| {
            operands.extend(if let Node::Expr(child) = child { Some(child) } else { None })
        });
        let reason = operands.iter().rev().find_map(|&operand| {
            let inner = self.operator(operand).filter(|_| self.parentheses(operand.into(), id.into()).is_none())?;
            let (below, above, text) = (Precedence::of(tree, operand), Precedence::of(tree, id), self.text(operand));
            match tree[id].kind {
                _ if below > above => Some(say::binds_tighter(lang, inner, outer, text)),
                ExprKind::BinOp { op: Operator::Pow, .. } if below == above => Some(say::groups_right(lang, text)),
                ExprKind::BinOp { .. } if below == above => Some(say::groups_left(lang, inner, outer, text)),
                _ => None,
            }
        });
        Some(reason.unwrap_or_else(|| say::operator_built(lang, outer, tree.kind(id).name(), self.text(id))))
    }

    fn about_parentheses(&self, node: Node, parent: Node) -> String {
        let (tree, lang, text) = (self.tree, self.lang, self.text(node));
        let (Node::Expr(id), Node::Expr(parent)) = (node, parent) else { return say::parentheses_dropped(lang, text) };
        let (Some(inner), Some(outer)) = (self.operator(id), self.operator(parent)) else {
            return say::parentheses_dropped(lang, text);
        };
        let own = Precedence::of(tree, parent);
        let wanted = match tree[parent].kind {
            ExprKind::BinOp { left, op, .. } if left == id => op.operands().0,
            // 2 ** -1
            ExprKind::BinOp { op: Operator::Pow, .. } => Precedence::Factor,
            ExprKind::UnaryOp { .. } => own,
            ExprKind::IfExp { orelse, .. } if orelse == id => own,
            _ => own.tighter(),
        };
        if Precedence::of(tree, id) < wanted {
            say::parentheses_needed(lang, inner, outer)
        } else {
            say::parentheses_needless(lang, text)
        }
    }

    fn operator(&self, id: ExprId) -> Option<&'static str> {
        Some(match self.tree[id].kind {
            ExprKind::BinOp { op, .. } => op.symbol(),
            ExprKind::UnaryOp { op, .. } => op.symbol(),
            ExprKind::BoolOp { op, .. } => op.symbol(),
            ExprKind::Compare { ops, .. } => self.tree[ops][0].symbol(),
            ExprKind::IfExp { .. } => "if … else",
            _ => return None,
        })
    }

    /// The span of `node` with the parentheses that only group it, if there are any.
    fn parentheses(&self, node: Node, parent: Node) -> Option<Span> {
        let parent_kind = self.tree.kind(parent);
        if !matches!(node, Node::Expr(_) | Node::Pattern(_)) || parent_kind == Kind::MatchValue {
            return None;
        }
        let span = self.span(node);
        let (before, after) = (&self.tokens[..self.token_at(span.start)], &self.tokens[self.token_at(span.end)..]);
        let pairs = before.iter().rev().zip(after.iter().zip(&after[after.len().min(1)..]));
        let groups = pairs.take_while(|(open, (close, next))| {
            // f(x)    class C(Base):
            let is_the_parents = match parent_kind {
                Kind::Call | Kind::MatchClass => close.span.end == self.span(parent).end,
                Kind::ClassDef => next.kind == TokenKind::Colon,
                _ => false,
            };
            open.kind == TokenKind::LeftParen && close.kind == TokenKind::RightParen && !is_the_parents
        });
        groups.last().map(|(open, (close, _))| open.span.cover(close.span))
    }

    /// The index of the first token that starts at `offset` or later.
    fn token_at(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.span.start < offset)
    }
}

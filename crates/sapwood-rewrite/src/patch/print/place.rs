//! Puts a child in its place, with parentheses where the grammar needs them and nowhere else.

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{Context, ExprId, ExprKind, Kind, Node, Operator, PatternKind, StmtKind};
use sapwood_syntax::{Precedence, TokenKind, Tree, tokenize};
use sapwood_value::ValueRef;

use super::output::{Shift, shift};
use super::{Model, Printer};
use crate::document::has_line_break;

/// What the grammar takes at one place without parentheses.
#[derive(Clone, Copy)]
pub(super) struct Place {
    precedence: Precedence,
    allows: u8,
}

const TUPLE: u8 = 1;
const YIELD: u8 = 2;
const WALRUS: u8 = 4;
const GENERATOR: u8 = 8;
/// `*a or b`, which a call and a subscript take.
const LOOSE_STAR: u8 = 16;
/// No bracket is open, so a line break would end the statement.
const OUTERMOST: u8 = 32;
/// Before `.name`, where `1` would become a float.
const BEFORE_DOT: u8 = 64;
/// In the field of an f-string, where a colon starts the format.
const FIELD: u8 = 128;

/// Where a child is among those of its parent's line.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    pub index: usize,
    pub count: usize,
}

/// The text whose place a child takes.
#[derive(Clone, Copy)]
pub(super) struct Slot<'d> {
    pub old: Model<'d>,
    /// With the parentheses that group it.
    pub outer: Span,
}

impl Place {
    pub const DECORATOR: Self = Self { precedence: Precedence::Test, allows: WALRUS | OUTERMOST };

    /// The place of a child of `parent`. `before` is the text so far.
    pub fn of(tree: &Tree, parent: Node, child: Node, Rank { index, count }: Rank, before: &str) -> Self {
        use Precedence::{Atom, BitOr, BitXor, Factor, Or, Test};
        let (is_first, is_last) = (index == 0, index + 1 == count);
        let (precedence, allows) = match parent {
            Node::Expr(id) => match tree[id].kind {
                ExprKind::BoolOp { op, .. } => (op.precedence().tighter(), 0),
                ExprKind::BinOp { op, .. } if is_first => (op.operands().0, 0),
                // `2 ** -x`
                ExprKind::BinOp { op: Operator::Pow, .. } => (Factor, 0),
                ExprKind::BinOp { op, .. } => (op.operands().1, 0),
                ExprKind::UnaryOp { op, .. } => (op.precedence(), 0),
                ExprKind::IfExp { .. } if !is_last => (Or, 0),
                ExprKind::Compare { .. } => (BitOr, 0),
                ExprKind::Dict { .. } | ExprKind::DictComp { .. } if before.trim_end().ends_with("**") => (BitOr, 0),
                ExprKind::Await { .. } => (Atom, 0),
                ExprKind::Attribute { .. } => (Atom, BEFORE_DOT),
                ExprKind::Call { .. } | ExprKind::Subscript { .. } if is_first => (Atom, 0),
                ExprKind::Call { .. } => (Test, WALRUS | LOOSE_STAR | if count == 2 { GENERATOR } else { 0 }),
                ExprKind::Subscript { .. } => (Test, WALRUS | LOOSE_STAR | TUPLE),
                ExprKind::List { .. } | ExprKind::Set { .. } => (Test, WALRUS),
                ExprKind::ListComp { .. } | ExprKind::SetComp { .. } | ExprKind::GeneratorExp { .. } => (Test, WALRUS),
                ExprKind::Yield { .. } => (Test, TUPLE),
                ExprKind::JoinedStr { .. } | ExprKind::TemplateStr { .. } => (Test, TUPLE | YIELD | FIELD),
                _ => (Test, 0),
            },
            Node::Stmt(id) => match tree[id].kind {
                StmtKind::ClassDef { .. } => (Test, WALRUS | LOOSE_STAR),
                StmtKind::FunctionDef { returns, .. } | StmtKind::AsyncFunctionDef { returns, .. } => {
                    (Test, if is_last && returns.is_some() { OUTERMOST } else { 0 })
                }
                StmtKind::AnnAssign { .. } if index < 2 => (Test, OUTERMOST),
                StmtKind::Expr { .. }
                | StmtKind::Assign { .. }
                | StmtKind::AugAssign { .. }
                | StmtKind::AnnAssign { .. } => (Test, OUTERMOST | TUPLE | YIELD),
                StmtKind::Return { .. } | StmtKind::For { .. } | StmtKind::AsyncFor { .. } => (Test, OUTERMOST | TUPLE),
                StmtKind::If { .. } | StmtKind::While { .. } => (Test, OUTERMOST | WALRUS),
                StmtKind::Match { .. } => (Test, OUTERMOST | WALRUS | TUPLE),
                _ => (Test, OUTERMOST),
            },
            Node::Pattern(id) => match tree[id].kind {
                PatternKind::MatchAs { .. } => (BitOr, 0),
                PatternKind::MatchOr { .. } => (BitXor, 0),
                _ => (Test, 0),
            },
            Node::Comprehension(_) if is_first => (Test, TUPLE),
            Node::Comprehension(_) => (Or, 0),
            Node::MatchCase(_) => (Test, OUTERMOST | if matches!(child, Node::Pattern(_)) { TUPLE } else { WALRUS }),
            Node::ExceptHandler(_) | Node::WithItem(_) => (Test, OUTERMOST),
            _ => (Test, 0),
        };
        Self { precedence, allows }
    }

    /// The place of a member of a tuple that stands here: `(a := 1, b)` needs the brackets, or those of a subscript.
    pub fn in_tuple(self, has_brackets: bool) -> Self {
        let is_subscript = self.has(TUPLE) && self.has(LOOSE_STAR);
        let allows = if has_brackets { WALRUS } else { u8::from(is_subscript) * (WALRUS | LOOSE_STAR) };
        Self { precedence: Precedence::Test, allows }
    }

    /// The place after the `*` of a starred expression that stands here.
    pub fn after_star(self) -> Self {
        Self { precedence: if self.has(LOOSE_STAR) { Precedence::Test } else { Precedence::BitOr }, allows: 0 }
    }

    fn has(self, flag: u8) -> bool {
        self.allows & flag != 0
    }
}

impl<'d> Printer<'_, 'd> {
    /// Writes a child that is part of a line.
    pub(super) fn child(&mut self, node: Node, place: Place, slot: Option<Slot<'d>>) {
        if self.out.is_full() {
            return;
        }
        let old = slot.map(|slot| slot.old);
        let model = self.model(node, old);
        let kept = slot.filter(|slot| {
            slot.outer != slot.old.extent() && !self.is_from_elsewhere(node, slot.old.document, slot.outer)
        });
        if let Some(Slot { old, outer, .. }) = kept {
            self.spent.extend(self.draft.is_source(old.document).then_some(outer.start));
            self.out.copy(old.document, Span::new(outer.start, old.extent().start));
        }
        let moved = model.filter(|&model| Some(model) != old);
        let carried = moved.and_then(|model| self.parentheses_to_carry(model, kept.is_some()));
        let outer_shift = moved.map(|model| self.shift_here(model, carried.unwrap_or_else(|| model.extent())));
        if let Some((model, outer)) = moved.zip(carried) {
            self.out.copy(model.document, Span::new(outer.start, model.extent().start));
        }
        let is_grouped = kept.is_some() || carried.is_some();
        let adds = !is_grouped && self.needs_parentheses(node, model, place);
        self.out.write(if adds { "(" } else { "" });
        let start = self.out.text().len();
        grow_stack(|| self.inline(node, model, place, old));
        if adds {
            self.out.write(")");
        } else if !is_grouped && place.has(OUTERMOST) {
            self.enclose_line_breaks(node, start, old);
        } else if place.has(FIELD) && self.out.text().get(start.saturating_sub(1)..=start) == Some("{{") {
            self.out.edit().insert(start, ' ');
        }
        if let Some((model, outer)) = moved.zip(carried) {
            self.out.copy(model.document, Span::new(model.extent().end, outer.end));
        }
        if let Some(shift) = outer_shift {
            self.out.shift = shift;
        }
        if let Some(Slot { old, outer, .. }) = kept {
            self.out.copy(old.document, Span::new(old.extent().end, outer.end));
        }
    }

    /// Lines up the later lines of `span` with the line being written, and gives the shift that held before.
    pub(super) fn shift_here(&mut self, model: Model<'d>, span: Span) -> Shift<'d> {
        let document = model.document;
        let new = document.is_multiline(span).then(|| shift(document.indent(span.start), self.out.indent()));
        std::mem::replace(&mut self.out.shift, new.flatten())
    }

    /// Parentheses that let an expression of the source run over several lines are part of its layout.
    fn parentheses_to_carry(&self, model: Model<'d>, is_grouped: bool) -> Option<Span> {
        let (document, inner) = (model.document, model.extent());
        if !self.draft.is_source(document) || !matches!(model.node, Node::Expr(_) | Node::Pattern(_)) {
            return None;
        }
        let outer = document.grouped(inner);
        let gaps = [Span::new(outer.start, inner.start), Span::new(inner.end, outer.end)];
        let matters = |gap: Span| if is_grouped { document.has_comment(gap) } else { document.is_multiline(gap) };
        (gaps.into_iter().any(matters) && !self.spent.contains(&outer.start)).then_some(outer)
    }

    /// Whether a tuple, generator or sequence pattern is written with brackets of its own.
    pub(super) fn has_brackets(&self, node: Node, model: Option<Model<'d>>, place: Place) -> bool {
        let kind = self.draft.tree.kind(node);
        match (model, node) {
            (_, Node::Expr(id)) if kind == Kind::Tuple && Precedence::of(&self.draft.tree, id) == Precedence::Atom => {
                true
            }
            (Some(model), _) => model.kind() != kind || model.document.has_brackets(model.node),
            (None, Node::Expr(id)) if let ExprKind::Tuple { ctx, .. } = self.draft.tree[id].kind => {
                !(place.has(TUPLE) && (place.has(LOOSE_STAR) || ctx == Context::Store))
            }
            (None, _) => kind != Kind::GeneratorExp,
        }
    }

    fn needs_parentheses(&self, node: Node, model: Option<Model<'d>>, place: Place) -> bool {
        let tree = &self.draft.tree;
        let id = match (tree.kind(node), node) {
            (Kind::Tuple | Kind::MatchSequence, _) => {
                return !place.has(TUPLE) && !self.has_brackets(node, model, place);
            }
            (Kind::GeneratorExp, _) => return !place.has(GENERATOR) && !self.has_brackets(node, model, place),
            (_, Node::Pattern(id)) => return Precedence::of_pattern(tree, id) < place.precedence,
            (_, Node::Expr(id)) => id,
            _ => return false,
        };
        match (Precedence::of(tree, id), tree[id].kind) {
            (Precedence::NamedExpr, _) => !place.has(WALRUS),
            (Precedence::Yield, _) => !place.has(YIELD),
            (Precedence::Test, _) if place.has(FIELD) => ends_in_lambda(tree, id),
            (_, ExprKind::Constant { value, .. }) if place.has(BEFORE_DOT) => {
                matches!(tree.constant(value), ValueRef::Int(_) | ValueRef::BigInt(_))
            }
            (precedence, _) => precedence < place.precedence,
        }
    }

    /// Text that came from inside brackets may have line breaks that only they allowed.
    fn enclose_line_breaks(&mut self, node: Node, start: usize, old: Option<Model<'d>>) {
        let is_broken = |text: &str| {
            has_line_break(text)
                && tokenize(text).list.iter().any(|token| token.kind == TokenKind::Newline && !token.span.is_empty())
        };
        if matches!(node, Node::Expr(_) | Node::Pattern(_))
            && is_broken(&self.out.text()[start..])
            && !old.is_some_and(|old| is_broken(old.document.text(old.extent())))
        {
            self.out.edit().insert(start, '(');
            self.out.write(")");
        }
    }
}

fn ends_in_lambda(tree: &Tree, mut id: ExprId) -> bool {
    while let ExprKind::IfExp { orelse, .. } = tree[id].kind {
        id = orelse;
    }
    matches!(tree[id].kind, ExprKind::Lambda { .. })
}

//! The tree of a Dragon program as boxes.

use rustc_hash::FxHashSet;
use sapwood_dragon::excerpt;
use sapwood_dragon::syntax::{
    Bounds, Case, Declarator, ExprId, ExprKind, StmtId, StmtKind, Tree, TypeExprId, TypeExprKind,
};
use sapwood_draw::{self as draw, Node, Tone, shorten};
use sapwood_source::Span;

const WIDEST_TEXT: usize = 28;

/// One box for each node of `tree`, which was parsed from `source`. Operators label inner nodes, as in the book.
pub fn dragon_tree(tree: &Tree, source: &str) -> draw::Tree {
    let mut picture = draw::Tree::new(Node::new("program", Tone::Plain));
    let mut pending: Vec<_> = tree.body.iter().rev().map(|&stmt| (draw::Tree::ROOT, "", Part::Stmt(stmt))).collect();
    let (describer, mut drawn_types) = (Describer { tree, source }, FxHashSet::default());
    while let Some((parent, label, part)) = pending.pop() {
        let (node, children) = match part {
            // In `int[9][9] a, b` the names share one type, which is unfolded only once.
            Part::Type(id) if !drawn_types.insert(id) => {
                (Node::new(describer.text(tree[id].span), Tone::Plain).with_span(tree[id].span), Vec::new())
            }
            _ => describer.part(part),
        };
        let number = picture.add(parent, label, node);
        pending.extend(children.into_iter().rev().map(|(label, child)| (number, label, child)));
    }
    picture
}

#[derive(Clone, Copy)]
enum Part<'t> {
    Stmt(StmtId),
    Expr(ExprId),
    Type(TypeExprId),
    Declarator(&'t Declarator),
    Case(&'t Case),
}

/// Each with the label of its edge.
type Children<'t> = Vec<(&'static str, Part<'t>)>;

#[derive(Clone, Copy)]
struct Describer<'t> {
    tree: &'t Tree,
    source: &'t str,
}

impl<'t> Describer<'t> {
    fn part(self, part: Part<'t>) -> (Node, Children<'t>) {
        match part {
            Part::Stmt(id) => self.stmt(id),
            Part::Expr(id) => self.expr(id),
            Part::Type(id) => self.type_expr(id),
            Part::Declarator(declarator) => {
                let value = declarator.value.map(|value| ("value", Part::Expr(value)));
                let children = [("type", Part::Type(declarator.ty))].into_iter().chain(value).collect();
                (Node::new(&self.tree.names[declarator.name], Tone::Green).with_span(declarator.span), children)
            }
            Part::Case(case) => {
                let value = case.value.map(|value| ("value", Part::Expr(value)));
                let node = Node::new(if value.is_some() { "case" } else { "default" }, Tone::Violet);
                (node.with_span(case.span), value.into_iter().chain(stmts(&case.body)).collect())
            }
        }
    }

    fn stmt(self, id: StmtId) -> (Node, Children<'t>) {
        let expr = |label, id: &ExprId| Some((label, Part::Expr(*id)));
        let stmt = |label, id: &StmtId| Some((label, Part::Stmt(*id)));
        let some = |parts: &[Option<(&'static str, Part<'t>)>]| parts.iter().flatten().copied().collect();
        let (title, children): (&str, Children<'t>) = match &self.tree[id].kind {
            StmtKind::Expr(value) => return self.expr(*value),
            StmtKind::DeclareRecord(record) => return self.type_expr(*record),
            StmtKind::Empty => (";", Vec::new()),
            StmtKind::Declare(declarators) => ("declare", declared("", declarators).collect()),
            StmtKind::Function(function) => {
                let heading = [("", Part::Declarator(&function.heading))].into_iter();
                let body = stmts(function.body.as_deref().unwrap_or_default());
                ("function", heading.chain(declared("param", &function.parameters)).chain(body).collect())
            }
            StmtKind::Block(body) => ("{ }", stmts(body).collect()),
            StmtKind::If { test, then, otherwise } => {
                ("if", some(&[expr("test", test), stmt("then", then), otherwise.and_then(|it| stmt("else", &it))]))
            }
            StmtKind::While { test, body } => ("while", some(&[expr("test", test), stmt("body", body)])),
            StmtKind::Do { body, test } => ("do", some(&[stmt("body", body), expr("test", test)])),
            StmtKind::For { start, test, step, body } => {
                let (test, step) = (test.and_then(|it| expr("test", &it)), step.and_then(|it| expr("step", &it)));
                ("for", some(&[stmt("start", start), test, step, stmt("body", body)]))
            }
            StmtKind::Switch { value, cases } => (
                "switch",
                expr("value", value).into_iter().chain(cases.iter().map(|case| ("", Part::Case(case)))).collect(),
            ),
            StmtKind::Break => ("break", Vec::new()),
            StmtKind::Continue => ("continue", Vec::new()),
            StmtKind::Return(value) => ("return", some(&[value.and_then(|it| expr("", &it))])),
        };
        (Node::new(title, Tone::Violet).with_span(self.tree[id].span), children)
    }

    fn expr(self, id: ExprId) -> (Node, Children<'t>) {
        let span = self.tree[id].span;
        let leaf = |text: &str, tone| (Node::new(text, tone).with_span(span), Vec::new());
        let (title, operands): (String, &[ExprId]) = match self.tree[id].kind {
            ExprKind::Literal(_) | ExprKind::Again(_) => return leaf(&self.text(span), Tone::Teal),
            ExprKind::Name(name) => return leaf(&self.tree.names[name], Tone::Green),
            ExprKind::Cast(ty, value) => {
                return (
                    Node::new("cast", Tone::Blue).with_span(span),
                    vec![("type", Part::Type(ty)), ("", Part::Expr(value))],
                );
            }
            ExprKind::Keep(value) => return self.expr(value),
            ExprKind::Negate(value) => ("minus".into(), &[value]),
            ExprKind::Binary(left, operator, right) => (operator.symbol().into(), &[left, right]),
            ExprKind::Compare(left, relation, right) => (relation.symbol().into(), &[left, right]),
            ExprKind::Not(value) => ("!".into(), &[value]),
            ExprKind::And(left, right) => ("&&".into(), &[left, right]),
            ExprKind::Or(left, right) => ("||".into(), &[left, right]),
            ExprKind::Choose(test, yes, no) => ("? :".into(), &[test, yes, no]),
            ExprKind::Assign(target, value) => ("=".into(), &[target, value]),
            ExprKind::Update(target, operator, value) => (format!("{}=", operator.symbol()), &[target, value]),
            ExprKind::PostUpdate(target, operator, _) => (operator.symbol().repeat(2), &[target]),
            ExprKind::Index(array, index) => ("[ ]".into(), &[array, index]),
            ExprKind::Field(record, name) => (format!(".{}", &self.tree.names[name]), &[record]),
            ExprKind::Follow(pointer) => ("*".into(), &[pointer]),
            ExprKind::AddressOf(value) => ("&".into(), &[value]),
            ExprKind::Call(name, arguments) => (format!("{}( )", &self.tree.names[name]), &self.tree[arguments]),
            ExprKind::Sequence(first, second) => (",".into(), &[first, second]),
            ExprKind::List(members) => ("{ }".into(), &self.tree[members]),
        };
        (
            Node::new(title, Tone::Blue).with_span(span),
            operands.iter().map(|&operand| ("", Part::Expr(operand))).collect(),
        )
    }

    /// A type expression, as in section 6.3.1.
    fn type_expr(self, id: TypeExprId) -> (Node, Children<'t>) {
        let bound = |id: ExprId| self.text(self.tree[id].span);
        let (title, children) = match &self.tree[id].kind {
            TypeExprKind::Basic(basic) => (basic.name().into(), Vec::new()),
            TypeExprKind::Void => ("void".into(), Vec::new()),
            TypeExprKind::Pointer(target) => ("pointer".into(), vec![("", Part::Type(*target))]),
            TypeExprKind::Array(bounds, element) => {
                let bounds = match *bounds {
                    Bounds::Length(length) => bound(length),
                    Bounds::Range(lower, upper) => format!("{}..{}", bound(lower), bound(upper)),
                    Bounds::Open => String::new(),
                };
                (format!("array[{bounds}]"), vec![("", Part::Type(*element))])
            }
            TypeExprKind::Record(name, fields) => (
                name.map_or("record".into(), |name| format!("record {}", &self.tree.names[name])),
                declared("", fields).collect(),
            ),
            TypeExprKind::Named(_) => (self.text(self.tree[id].span), Vec::new()),
        };
        (Node::new(title, Tone::Plain).with_span(self.tree[id].span), children)
    }

    fn text(self, span: Span) -> String {
        shorten(&excerpt(self.source, span), WIDEST_TEXT).into()
    }
}

fn stmts<'t>(body: &[StmtId]) -> impl Iterator<Item = (&'static str, Part<'t>)> {
    body.iter().map(|&stmt| ("", Part::Stmt(stmt)))
}

fn declared<'t>(label: &'static str, all: &'t [Declarator]) -> impl Iterator<Item = (&'static str, Part<'t>)> {
    all.iter().map(move |declarator| (label, Part::Declarator(declarator)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline() {
        let source = "record { int[2] v; } p, q; while (!p.v[0]) q = p;";
        let want = "\
program
├─ declare
│  ├─ p
│  │  └─ type: record
│  │     └─ v
│  │        └─ type: array[2]
│  │           └─ int
│  └─ q
│     └─ type: record { int[2] v; }
└─ while
   ├─ test: !
   │  └─ [ ]
   │     ├─ .v
   │     │  └─ p
   │     └─ 0
   └─ body: =
      ├─ q
      └─ p
";
        let tree = sapwood_dragon::syntax::parse(source, Default::default()).unwrap();
        assert_eq!(dragon_tree(&tree, source).to_text(false), want);
    }
}

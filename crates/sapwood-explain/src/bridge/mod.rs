//! Numeric Python through the Dragon Book's translator.
//!
//! Python's tree becomes a Dragon tree that means what the Python means: `/` is true division, `//` and `%` round
//! down, `range` is worked out once, and a negative index counts from the end. The machine stops rather than let a
//! whole number wrap. Whatever cannot keep its meaning is refused by name.
//!
//! ```
//! use sapwood_syntax::{Mode, parse};
//!
//! let python = parse("s: short\nx: float = s / 2", Mode::Exec).unwrap();
//! let program = sapwood_explain::bridge::translate(&python, Default::default())?;
//! assert_eq!(program.listing(), "t1 = (float) s\nt2 = (float) 2\nt3 = t1 / t2\nx = t3\n");
//! # Ok::<(), sapwood_source::Diagnostic>(())
//! ```

mod compare;
mod expression;
mod lists;
mod signs;
mod statement;
mod wholes;

pub use compare::{Comparison, Listed, compare};
use rustc_hash::{FxHashMap, FxHashSet};
use sapwood_dragon::code::Program;
use sapwood_dragon::syntax::{self as dragon, Overflow};
use sapwood_dragon::{Basic, Options};
use sapwood_source::{Diagnostic, Lang, Span};
use sapwood_syntax::tree::{self as python, ExprKind, ModKind, StmtKind};

use crate::messages::bridge as say;

/// The three-address code of a Python module.
pub fn translate(tree: &python::Tree, options: Options) -> Result<Program, Diagnostic> {
    sapwood_dragon::translate(&lower(tree, options)?, options, None)
}

/// The Dragon tree for a Python module. Its spans point into the Python source.
pub fn lower(tree: &python::Tree, options: Options) -> Result<dragon::Tree, Diagnostic> {
    let mut out = dragon::Tree::default();
    out.overflow = Overflow::Stop;
    let spelt = tree.all::<python::Expr>().filter_map(|(id, _)| name_of(tree, id));
    let assigned = tree.all::<python::Expr>().filter_map(|(_, expr)| match expr.kind {
        ExprKind::Name { id, ctx: python::Context::Store } => Some(&tree[id]),
        _ => None,
    });
    let mut bridge = Bridge {
        python: tree,
        out,
        lang: options.lang,
        real: options.model.wide_real(),
        variables: FxHashMap::default(),
        spelt: spelt.collect(),
        assigned: assigned.collect(),
        loops: 0,
        negative: signs::may_be_negative(tree),
        annotated: is_annotated(tree),
    };
    for &id in body(tree) {
        let statement = bridge.statement(id, true)?;
        bridge.out.body.push(statement);
    }
    let whole = bridge.variables.iter().filter(|(_, shape)| !shape.cell.is_real()).map(|(&name, _)| name);
    bridge.out.may_be_whole = wholes::operations(tree, whole);
    Ok(bridge.out)
}

/// Whether some variable has an annotation, which is the sign that a module is meant for the bridge.
pub fn is_annotated(tree: &python::Tree) -> bool {
    tree.all::<python::Stmt>().any(|(_, statement)| matches!(statement.kind, StmtKind::AnnAssign { .. }))
}

/// The scalar variables of an annotated module that the bridge takes, which have no value at its start.
/// One that hides a built-in function, as in `max = max(1, 2)`, does have one.
pub fn unbound_names(tree: &python::Tree) -> FxHashSet<String> {
    let Some(Ok(program)) = is_annotated(tree).then(|| translate(tree, Options::default())) else {
        return FxHashSet::default();
    };
    let called: FxHashSet<_> = tree.all::<python::Expr>().filter_map(|(id, _)| Some(call_of(tree, id)?.0)).collect();
    let scalars = program.outermost(None).filter(|&id| program.types.is_scalar(program[id].ty));
    scalars.map(|id| &program.names[program[id].name]).filter(|name| !called.contains(name)).map(String::from).collect()
}

type Lowered<T> = Result<T, Diagnostic>;

struct Bridge<'t> {
    python: &'t python::Tree,
    out: dragon::Tree,
    lang: Lang,
    /// The type that holds Python's `float`.
    real: Basic,
    variables: FxHashMap<&'t str, Shape>,
    /// Every name in the source, so that those made here can differ.
    spelt: FxHashSet<&'t str>,
    /// Every name that some statement assigns.
    assigned: FxHashSet<&'t str>,
    /// How many loops are around the code being lowered.
    loops: u32,
    /// The variables that may hold a negative number.
    negative: FxHashSet<&'t str>,
    /// If not, a name that is read before it is assigned is an int.
    annotated: bool,
}

/// The type of a variable.
#[derive(Clone, PartialEq)]
struct Shape {
    cell: Basic,
    /// The length of each dimension. A scalar has none.
    lengths: Vec<i64>,
}

/// A Dragon expression, and the type of its value.
#[derive(Clone, Copy)]
struct Typed {
    id: dragon::ExprId,
    ty: Basic,
}

impl<'t> Bridge<'t> {
    /// Python's variables belong to the whole module, so each is declared ahead of the outermost statement that it is in.
    fn declare(&mut self, name: &'t str, span: Span, shape: Shape, value: Option<dragon::ExprId>) {
        let declarator = dragon::Declarator { value, ..self.declarator(name, span, &shape) };
        let declaration = self.out.add_stmt(dragon::StmtKind::Declare([declarator].into()), span);
        self.out.body.push(declaration);
        self.variables.insert(name, shape);
    }

    fn declarator(&mut self, name: &str, span: Span, shape: &Shape) -> dragon::Declarator {
        let mut ty = self.out.add_type(dragon::TypeExprKind::Basic(shape.cell), span);
        for &length in shape.lengths.iter().rev() {
            let length = dragon::Bounds::Length(self.integer(length, span).id);
            ty = self.out.add_type(dragon::TypeExprKind::Array(length, ty), span);
        }
        dragon::Declarator { name: self.out.names.add(name), span, ty, value: None, hidden: false }
    }

    /// As [`call_of`], unless a variable may hide the function. In a loop, one that is assigned further down may.
    fn builtin_call(&self, id: python::ExprId) -> Option<(&'t str, &'t [python::ExprId])> {
        let is_hidden = |name| self.variables.contains_key(name) || (self.loops > 0 && self.assigned.contains(name));
        call_of(self.python, id).filter(|&(name, _)| !is_hidden(name))
    }

    fn add(&mut self, kind: dragon::ExprKind, ty: Basic, span: Span) -> Typed {
        Typed { id: self.out.add_expr(kind, span), ty }
    }

    fn integer(&mut self, value: i64, span: Span) -> Typed {
        let ty = if Basic::Int.holds(value) { Basic::Int } else { Basic::Long };
        self.add(dragon::ExprKind::Literal(dragon::Literal::Integer(value)), ty, span)
    }

    fn span(&self, value: Typed) -> Span {
        self.out[value.id].span
    }

    fn unsupported<T>(&self, what: impl std::fmt::Display, span: Span) -> Lowered<T> {
        Err(Diagnostic::error(say::unsupported(self.lang, what), span).with_help(say::supported(self.lang)))
    }
}

impl Shape {
    fn scalar(cell: Basic) -> Self {
        Self { cell, lengths: Vec::new() }
    }
}

fn body(tree: &python::Tree) -> &[python::StmtId] {
    match tree[tree.root()].kind {
        ModKind::Module { body, .. } | ModKind::Interactive { body } => &tree[body],
        ModKind::Expression { .. } | ModKind::FunctionType { .. } => &[],
    }
}

fn name_of(tree: &python::Tree, id: python::ExprId) -> Option<&str> {
    if let ExprKind::Name { id, .. } = tree[id].kind { Some(&tree[id]) } else { None }
}

/// The name and arguments of a call such as `range(1, n)`.
fn call_of(tree: &python::Tree, id: python::ExprId) -> Option<(&str, &[python::ExprId])> {
    match tree[id].kind {
        ExprKind::Call { func, args, keywords } if keywords.is_empty() => Some((name_of(tree, func)?, &tree[args])),
        _ => None,
    }
}

/// The value of `3` or `-3`.
fn integer_of(tree: &python::Tree, id: python::ExprId) -> Option<i64> {
    let plain = |id: python::ExprId| match tree[id].kind {
        ExprKind::Constant { value: python::Constant::Int(value), .. } => Some(value.get()),
        _ => None,
    };
    match tree[id].kind {
        ExprKind::UnaryOp { op: python::UnaryOp::USub, operand } => plain(operand)?.checked_neg(),
        _ => plain(id),
    }
}

/// `a` and `[i, j]`, for `a[i][j]`.
fn subscripts_of(tree: &python::Tree, mut id: python::ExprId) -> (python::ExprId, Vec<python::ExprId>) {
    let mut subscripts = Vec::new();
    while let ExprKind::Subscript { value, slice, .. } = tree[id].kind {
        subscripts.push(slice);
        id = value;
    }
    subscripts.reverse();
    (id, subscripts)
}

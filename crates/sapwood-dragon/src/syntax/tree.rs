//! The syntax tree. The parser builds one from text; a front end for another language can build one with the same calls.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use sapwood_source::Span;

use crate::Basic;

/// A program, in flat buffers. Index it with an id to get the node.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The statements of the outermost block.
    pub body: Vec<StmtId>,
    /// What happens to a whole number that outgrows its type.
    pub overflow: Overflow,
    /// The operations that the source's own language may do on whole numbers. Done on reals, they stop rather than round.
    pub may_be_whole: FxHashSet<Span>,
    /// The spelling of each [`Name`].
    pub names: Names,
    exprs: Vec<Expr>,
    stmts: Vec<Stmt>,
    types: Vec<TypeExpr>,
    members: Vec<ExprId>,
}

/// What happens to a whole number that outgrows its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    /// It wraps around at the width of the type.
    #[default]
    Wrap,
    /// Temporaries hold 64 bits, and the machine stops rather than lose a digit.
    Stop,
}

macro_rules! pools {
    ($($id:ident names $node:ident($kind:ident) in $pool:ident, added by $add:ident;)*) => {$(
        #[doc = concat!("Names a node of kind [`", stringify!($kind), "`] in its tree.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $id(u32);

        #[doc = concat!("A node of kind [`", stringify!($kind), "`], with its place.")]
        #[derive(Clone, Debug)]
        pub struct $node {
            /// What it is.
            pub kind: $kind,
            /// Where it is written.
            pub span: Span,
        }

        impl Index<$id> for Tree {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$pool[id.0 as usize]
            }
        }

        impl Tree {
            /// Adds a node.
            #[inline]
            pub fn $add(&mut self, kind: $kind, span: Span) -> $id {
                self.$pool.push($node { kind, span });
                $id(self.$pool.len() as u32 - 1)
            }
        }
    )*};
}

pools! {
    ExprId names Expr(ExprKind) in exprs, added by add_expr;
    StmtId names Stmt(StmtKind) in stmts, added by add_stmt;
    TypeExprId names TypeExpr(TypeExprKind) in types, added by add_type;
}

/// Names a list of expressions in its tree.
#[derive(Clone, Copy, Debug)]
pub struct ExprList(Span);

impl Index<ExprList> for Tree {
    type Output = [ExprId];

    fn index(&self, list: ExprList) -> &[ExprId] {
        &self.members[list.0.range()]
    }
}

impl Tree {
    /// Adds a list.
    pub fn add_list(&mut self, members: &[ExprId]) -> ExprList {
        let start = self.members.len() as u32;
        self.members.extend_from_slice(members);
        ExprList(Span::new(start, self.members.len() as u32))
    }

    /// Whether nothing is declared, so that names need no declaration.
    pub fn is_snippet(&self) -> bool {
        let declares = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Declare(_) | StmtKind::Function(_));
        !self.stmts.iter().any(declares)
    }

    /// The constant that `id` is, if it is a literal or a negated number.
    pub fn signed_literal(&self, id: ExprId) -> Option<Literal> {
        let operand = match self[id].kind {
            ExprKind::Literal(literal) => return Some(literal),
            ExprKind::Negate(operand) => operand,
            _ => return None,
        };
        match self[operand].kind {
            ExprKind::Literal(Literal::Integer(value)) => value.checked_neg().map(Literal::Integer),
            ExprKind::Literal(Literal::Long(value)) => value.checked_neg().map(Literal::Long),
            ExprKind::Literal(Literal::Real(value)) => Some(Literal::Real(-value)),
            ExprKind::Literal(Literal::Float(value)) => Some(Literal::Float(-value)),
            _ => None,
        }
    }

    /// An empty tree with room for that of a typical source of this length. Growing a long buffer would touch its
    /// memory twice, and fresh memory is what a long program spends most of its time on.
    pub(crate) fn for_source(length: usize) -> Self {
        Self { exprs: Vec::with_capacity(length / 3), stmts: Vec::with_capacity(length / 12), ..Self::default() }
    }

    pub(crate) fn expr_count(&self) -> usize {
        self.exprs.len()
    }
}

/// An expression.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// A constant, as written.
    Literal(Literal),
    /// `x`
    Name(Name),
    /// `-x`
    Negate(ExprId),
    /// `x + y`
    Binary(ExprId, Operator, ExprId),
    /// `x < y`
    Compare(ExprId, Relation, ExprId),
    /// `!x`
    Not(ExprId),
    /// `x && y`
    And(ExprId, ExprId),
    /// `x || y`
    Or(ExprId, ExprId),
    /// `test ? x : y`
    Choose(ExprId, ExprId, ExprId),
    /// `x = y`
    Assign(ExprId, ExprId),
    /// `x += y`, and `++x`, which is `x += 1`.
    Update(ExprId, Operator, ExprId),
    /// `x++` or `x--`: an [`Update`](Self::Update) whose value is the one from before.
    PostUpdate(ExprId, Operator, ExprId),
    /// `a[i]`. Both `a[i][j]` and `a[i, j]` are two of these.
    Index(ExprId, ExprId),
    /// `r.x`. `p->x` is `(*p).x`.
    Field(ExprId, Name),
    /// `*p`
    Follow(ExprId),
    /// `&x`
    AddressOf(ExprId),
    /// `(int) x`
    Cast(TypeExprId, ExprId),
    /// `f(x, y)`
    Call(Name, ExprList),
    /// `x, y`
    Sequence(ExprId, ExprId),
    /// `{x, y}`, as an initialiser.
    List(ExprList),
    /// The value of an expression, kept for [`Again`](Self::Again). It has no syntax.
    Keep(ExprId),
    /// The value that an earlier [`Keep`](Self::Keep) of this expression had. It has no syntax.
    Again(ExprId),
}

/// A constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    /// `true`
    Bool(bool),
    /// `'A'`
    Char(i8),
    /// `1`: an `int`, or a `long` if it needs to be.
    Integer(i64),
    /// `1L`
    Long(i64),
    /// `1.5`: a `float` if that has 8 bytes, and otherwise a `double`.
    Real(f64),
    /// `1.5f`
    Float(f64),
}

impl Literal {
    /// Its value, if its type is one of whole numbers.
    pub fn whole(self) -> Option<i64> {
        match self {
            Self::Char(value) => Some(value.into()),
            Self::Integer(value) | Self::Long(value) => Some(value),
            Self::Bool(_) | Self::Real(_) | Self::Float(_) => None,
        }
    }
}

/// An arithmetic operator. The last three have no syntax: they are for other front ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`, which rounds whole numbers towards zero.
    Divide,
    /// `%`, which has the sign of its left side.
    Remainder,
    /// Division that widens whole numbers to reals first.
    RealDivide,
    /// Division that rounds down.
    FloorDivide,
    /// What [`FloorDivide`](Self::FloorDivide) leaves, which has the sign of its right side.
    Modulo,
}

impl Operator {
    /// How three-address code writes it.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide | Self::RealDivide => "/",
            Self::Remainder => "%",
            Self::FloorDivide => "//",
            Self::Modulo => "mod",
        }
    }
}

/// A comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Relation {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Relation {
    /// How it is written.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
        }
    }
}

/// A statement or a declaration.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum StmtKind {
    /// `;`
    Empty,
    /// `x = 1;`
    Expr(ExprId),
    /// `int x, y = 1;`
    Declare(Box<[Declarator]>),
    /// `record Point { int x; int y; };`
    DeclareRecord(TypeExprId),
    /// `int f(int n) { ... }`
    Function(Box<Function>),
    /// `{ ... }`
    Block(Box<[StmtId]>),
    /// `if (test) then else otherwise`
    If { test: ExprId, then: StmtId, otherwise: Option<StmtId> },
    /// `while (test) body`
    While { test: ExprId, body: StmtId },
    /// `do body while (test);`
    Do { body: StmtId, test: ExprId },
    /// `for (start; test; step) body`
    For { start: StmtId, test: Option<ExprId>, step: Option<ExprId>, body: StmtId },
    /// `switch (value) { ... }`
    Switch { value: ExprId, cases: Box<[Case]> },
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `return x;`
    Return(Option<ExprId>),
}

/// One variable, field or parameter.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    /// Its name.
    pub name: Name,
    /// Where the name is written.
    pub span: Span,
    /// Its whole type.
    pub ty: TypeExprId,
    /// Its initialiser.
    pub value: Option<ExprId>,
    /// Whether a front end made it for its own use, so that it is no part of the results.
    pub hidden: bool,
}

/// A function, or only its heading.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, and the type that it returns.
    pub heading: Declarator,
    /// Its parameters.
    pub parameters: Box<[Declarator]>,
    /// Its statements.
    pub body: Option<Box<[StmtId]>>,
}

/// One `case` or the `default` of a `switch`.
#[derive(Clone, Debug)]
pub struct Case {
    /// The constant, or none for `default`.
    pub value: Option<ExprId>,
    /// From the keyword to the colon.
    pub span: Span,
    /// The statements up to the next case.
    pub body: Box<[StmtId]>,
}

/// A type, as written.
#[derive(Clone, Debug)]
pub enum TypeExprKind {
    /// `int`
    Basic(Basic),
    /// `void`
    Void,
    /// `int *`
    Pointer(TypeExprId),
    /// `int[10]`
    Array(Bounds, TypeExprId),
    /// `record Point { ... }`, where the name is optional.
    Record(Option<Name>, Box<[Declarator]>),
    /// `record Point`
    Named(Name),
}

/// The indices of one dimension.
#[derive(Clone, Copy, Debug)]
pub enum Bounds {
    /// `[10]`, counted from 0.
    Length(ExprId),
    /// `[1..10]`
    Range(ExprId, ExprId),
    /// `[]`
    Open,
}

/// An identifier. Equal spellings give equal names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    /// Names are numbered from 0 as they are first met.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The spellings of names.
#[derive(Clone, Debug, Default)]
pub struct Names {
    spellings: Vec<Box<str>>,
    by_spelling: FxHashMap<Box<str>, Name>,
}

impl Names {
    /// The name with this spelling, which is added if it is new.
    #[inline]
    pub fn add(&mut self, spelling: &str) -> Name {
        self.find(spelling).unwrap_or_else(|| {
            let name = Name(self.spellings.len() as u32);
            self.spellings.push(spelling.into());
            self.by_spelling.insert(spelling.into(), name);
            name
        })
    }

    /// The name with this spelling, if there is one.
    #[inline]
    pub fn find(&self, spelling: &str) -> Option<Name> {
        self.by_spelling.get(spelling).copied()
    }

    pub(crate) fn spellings(&self) -> &[Box<str>] {
        &self.spellings
    }
}

impl Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.spellings[name.index()]
    }
}

#[cfg(test)]
mod tests {
    /// The speed of translation follows from these.
    #[test]
    fn nodes_are_small() {
        assert_eq!([size_of::<super::Expr>(), size_of::<super::Stmt>()], [24, 40]);
    }
}

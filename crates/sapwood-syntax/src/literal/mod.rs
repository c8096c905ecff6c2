//! `ast.literal_eval`: the value of a literal, in time and memory proportional to its text. Nothing is run.

mod plain;

use sapwood_source::{Diagnostic, LineIndex, Span, grow_stack};
use sapwood_value::{DictBuilder, SetBuilder, Value, ValueRef, binary, unary};

use crate::tree::{ExprId, ExprKind, Exprs, ModKind, Operator, Tree, UnaryOp};
use crate::{Mode, SyntaxError, node_repr, parse};

/// The most containers inside one another. Only a tree that was built by hand can have more than 200.
const MAX_NESTING: usize = 1000;

/// Why a text is not a literal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LiteralError {
    /// It is not a Python expression.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// It is an expression, but not one that is allowed.
    #[error(transparent)]
    Refused(#[from] Box<Refusal>),
}

/// The node at which [`literal_value`] stops.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{exception}: {message}")]
pub struct Refusal {
    /// The node: one that is no literal, a key that is unhashable, or what follows `**`.
    pub node: ExprId,
    /// Where it is.
    pub span: Span,
    /// The class of CPython's exception.
    pub exception: &'static str,
    /// CPython's message.
    pub message: String,
}

impl LiteralError {
    /// The error in a form that can be drawn. `text` is what [`literal_text`] gave.
    pub fn to_diagnostic(&self, text: &str) -> Diagnostic {
        match self {
            Self::Syntax(error) => error.to_diagnostic(text, &LineIndex::new(text)),
            Self::Refused(refusal) => {
                Diagnostic { kind: Some(refusal.exception), ..Diagnostic::error(&*refusal.message, refusal.span) }
            }
        }
    }
}

/// `ast.literal_eval(text)`. The members of a set keep their order in the text.
///
/// ```
/// use sapwood_syntax::literal_eval;
///
/// assert_eq!(literal_eval("{'a': [1, -2.50]}")?.as_ref().repr()?, "{'a': [1, -2.5]}");
/// assert!(literal_eval("__import__('os')").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn literal_eval(text: &str) -> Result<Value, LiteralError> {
    let text = literal_text(text);
    plain::read(text).map_or_else(|| parsed_literal(text), Ok)
}

fn parsed_literal(text: &str) -> Result<Value, LiteralError> {
    let tree = parse(text, Mode::Eval)?;
    let ModKind::Expression { body } = tree[tree.root()].kind else { unreachable!("the mode decides the root") };
    Ok(literal_value(&tree, body)?)
}

/// The part of `text` that [`literal_eval`] reads, and that the places in its errors refer to: all but leading blanks.
pub fn literal_text(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

/// `ast.literal_eval(node)`
pub fn literal_value(tree: &Tree, node: ExprId) -> Result<Value, Box<Refusal>> {
    Literal { tree }.value(node, 0)
}

type Refusable<T> = Result<T, Box<Refusal>>;

#[derive(Clone, Copy)]
struct Literal<'t> {
    tree: &'t Tree,
}

impl<'t> Literal<'t> {
    #[inline]
    fn value(self, id: ExprId, depth: usize) -> Refusable<Value> {
        match self.tree[id].kind {
            ExprKind::Constant { value, .. } => Ok(self.tree.constant(value).to_value()),
            _ if depth >= MAX_NESTING => {
                Err(self.refuse(id, "RecursionError", "maximum recursion depth exceeded".into()))
            }
            _ => grow_stack(|| self.compound(id, depth + 1)),
        }
    }

    fn compound(self, id: ExprId, depth: usize) -> Refusable<Value> {
        let tree = self.tree;
        Ok(match tree[id].kind {
            ExprKind::Tuple { elts, .. } => Value::Tuple(self.values(elts, depth)?),
            ExprKind::List { elts, .. } => Value::List(self.values(elts, depth)?),
            ExprKind::Set { elts } => {
                let mut set = SetBuilder::default();
                for &member in &tree[elts] {
                    set.insert(self.value(member, depth)?).map_err(|error| self.failed(member, error))?;
                }
                Value::Set(set.finish())
            }
            ExprKind::Dict { keys, values } if tree[keys].len() == tree[values].len() => {
                let mut dict = DictBuilder::with_capacity(tree[keys].len());
                for (&key, &value) in tree[keys].iter().zip(&tree[values]) {
                    // {**value}
                    let key =
                        key.ok_or_else(|| self.refuse(value, "ValueError", "malformed node or string: None".into()))?;
                    dict.insert(self.value(key, depth)?, self.value(value, depth)?)
                        .map_err(|error| self.failed(key, error))?;
                }
                Value::Dict(dict.finish())
            }
            // set()
            ExprKind::Call { func, args, keywords }
                if args.is_empty()
                    && keywords.is_empty()
                    && matches!(tree[func].kind, ExprKind::Name { id, .. } if &tree[id] == "set") =>
            {
                Value::Set(Vec::new())
            }
            // -1 + 2j
            ExprKind::BinOp { left, op: op @ (Operator::Add | Operator::Sub), right } => {
                match (self.signed_number(left)?, self.number(right)?) {
                    (real, imaginary @ ValueRef::Complex(..)) if !matches!(real, Value::Complex(..)) => {
                        binary(op.into(), real.as_ref(), imaginary).map_err(|error| self.failed(id, error))?
                    }
                    _ => return Err(self.malformed(id)),
                }
            }
            _ => self.signed_number(id)?,
        })
    }

    fn values(self, list: Exprs, depth: usize) -> Refusable<Vec<Value>> {
        let mut values = Vec::with_capacity(self.tree[list].len());
        for &item in &self.tree[list] {
            values.push(self.value(item, depth)?);
        }
        Ok(values)
    }

    fn signed_number(self, id: ExprId) -> Refusable<Value> {
        match self.tree[id].kind {
            ExprKind::UnaryOp { op: op @ (UnaryOp::UAdd | UnaryOp::USub), operand } => {
                unary(op.into(), self.number(operand)?).map_err(|error| self.failed(id, error))
            }
            _ => self.number(id).map(ValueRef::to_value),
        }
    }

    fn number(self, id: ExprId) -> Refusable<ValueRef<'t>> {
        if let ExprKind::Constant { value, .. } = self.tree[id].kind
            && let number @ (ValueRef::Int(_) | ValueRef::BigInt(_) | ValueRef::Float(_) | ValueRef::Complex(..)) =
                self.tree.constant(value)
        {
            return Ok(number);
        }
        Err(self.malformed(id))
    }

    #[cold]
    fn malformed(self, id: ExprId) -> Box<Refusal> {
        let place = match self.tree.location(self.tree[id].span).start.line {
            0 => String::new(),
            line => format!(" on line {line}"),
        };
        self.refuse(id, "ValueError", format!("malformed node or string{place}: {}", node_repr(self.tree, id)))
    }

    #[cold]
    fn failed(self, id: ExprId, error: sapwood_value::Error) -> Box<Refusal> {
        self.refuse(id, error.kind.exception().unwrap_or("MemoryError"), error.message.into_owned())
    }

    #[cold]
    fn refuse(self, node: ExprId, exception: &'static str, message: String) -> Box<Refusal> {
        Box::new(Refusal { node, span: self.tree[node].span, exception, message })
    }
}

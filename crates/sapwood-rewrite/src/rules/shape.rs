//! Patterns and replacements as trees with holes.

use std::borrow::Cow;

use sapwood_source::Span;
use sapwood_syntax::tree::{Expr, ExprId, ExprKind, Field, Kind, Node, PatternKind, StmtKind, TypeParamKind};
use sapwood_syntax::{ErrorKind, SyntaxError, Tree, line_and_column};
use sapwood_value::{Value, ValueRef};

use super::dollars::{BODY, MARK, dedent, prepare};
use super::part::{Part, Sign, Use, use_of};
use super::{Constraint, RuleError, compute};
use crate::document::Document;
use crate::fields::{DECORATORS, fields, is_compound, is_definition, nodes_named};
use crate::patch::parse_module;

/// The most levels of nodes in a pattern or replacement.
const MAX_DEPTH: usize = 200;

#[derive(Debug)]
pub(super) enum Shape {
    /// `$X`
    Hole(Hole),
    /// `$$$XS`
    Run(Hole),
    /// `$( ... )`, with the expression inside.
    Computed(ExprId),
    /// One shape for each field of `node`, which is in the pattern's own tree.
    Node {
        kind: Kind,
        node: Node,
        fields: Vec<Shape>,
    },
    List(Vec<Shape>),
    Pair(Sign, Box<[Shape; 2]>),
    Symbol(Node),
    Text(Box<str>),
    Int(i32),
    Constant(Value),
    Absent,
    Ignored,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hole {
    pub variable: usize,
    /// How many holes come before, in the order of matching.
    pub order: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    /// Empty if nobody can refer to it.
    pub name: String,
    pub is_run: bool,
    pub constraints: Vec<Constraint>,
    /// The [`Hole::order`] of its last hole.
    pub last_use: usize,
}

/// What a pattern or replacement is as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Expression,
    Statements,
    Decorators,
}

#[derive(Debug)]
pub(super) struct Pattern {
    pub sort: Sort,
    pub shapes: Vec<Shape>,
    pub variables: Vec<Variable>,
    /// For each definition without decorators: its name as written, and the variable that takes those it is found with.
    pub undecorated: Vec<(String, usize)>,
    pub is_risky: bool,
}

#[derive(Debug)]
pub(super) struct Template {
    pub sort: Sort,
    pub shapes: Vec<Shape>,
    pub document: Document<'static>,
    /// The variables with decorators that the replacement has no definition for.
    pub homeless_decorators: Vec<usize>,
    /// Whether the result could parse and yet not compile.
    pub is_risky: bool,
}

impl Pattern {
    pub fn new(text: &str, constraints: &[Constraint]) -> Result<Self, RuleError> {
        let text = &dedent(text);
        let (document, is_decorators) = read(text)?;
        let mut builder = Builder::new(text, &document, None);
        let (mut sort, mut shapes) = builder.root(is_decorators, true)?;
        let Builder { mut variables, undecorated, .. } = builder;
        if shapes.iter().all(|shape| matches!(shape, Shape::Run(_))) {
            return Err(RuleError::new(text, "there is nothing to look for", None));
        }
        for variable in &mut variables {
            variable.constraints = constraints.iter().filter(|limit| limit.name == variable.name).cloned().collect();
        }
        if let [Shape::Hole(hole)] = shapes[..]
            && variables[hole.variable].constraints.iter().any(Constraint::wants_statements)
        {
            (sort, shapes) = (Sort::Statements, vec![Shape::Hole(hole)]);
        }
        Ok(Self { sort, shapes, variables, undecorated, is_risky: is_risky(&document.tree) && !is_decorators })
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name == name && !name.is_empty())
    }
}

impl Template {
    pub fn new(text: &str, pattern: &Pattern) -> Result<Self, RuleError> {
        let text = &dedent(text);
        let (document, is_decorators) = read(text)?;
        let mut builder = Builder::new(text, &document, Some(pattern));
        let has_comments = document
            .comments()
            .iter()
            .any(|&comment| !document.tree.all::<Expr>().any(|(_, expr)| expr.span.contains(comment)));
        let (sort, shapes) = builder.root(is_decorators, pattern.sort != Sort::Statements && !has_comments)?;
        let fits = match pattern.sort {
            Sort::Decorators => sort != Sort::Statements || shapes.is_empty(),
            Sort::Expression | Sort::Statements => sort != Sort::Decorators,
        };
        if !fits {
            return Err(RuleError::new(text, "decorators can only replace, and be replaced by, decorators", None));
        }
        if shapes.is_empty() && has_comments {
            return Err(RuleError::new(text, "a comment needs a statement to go with, such as `pass`", None));
        }
        let homeless_decorators =
            builder.undecorated.iter().map(|&(_, variable)| variable).filter(|_| !shapes.is_empty());
        let homeless_decorators = homeless_decorators.collect();
        let is_risky = pattern.is_risky || is_risky(&document.tree) && !is_decorators;
        Ok(Self { sort, shapes, document, homeless_decorators, is_risky })
    }
}

fn read(text: &str) -> Result<(Document<'static>, bool), RuleError> {
    let prepared = prepare(text);
    let mut tree = parse_module(&prepared.text);
    if let Err(error) = &mut tree {
        error.message = match text.split([' ', ':', '*']).next() {
            Some("except" | "finally") => "a clause needs its statement: start with the line `try: $$$BODY`".into(),
            Some("elif" | "else") => "a clause needs its statement: start with the line `if $TEST: $$$BODY`".into(),
            _ => error.message.replace(MARK, "$"),
        };
    }
    let tree = tree.map_err(|error| RuleError::syntax(text, &error))?;
    if tree.is_deeper_than(tree.root(), MAX_DEPTH) {
        return Err(RuleError::new(text, format!("it is nested more than {MAX_DEPTH} deep"), None));
    }
    Ok((Document::new(Cow::Owned(tree)), prepared.is_decorators))
}

/// Whether a tree has something that is legal only in some places, or that makes such a place.
fn is_risky(tree: &Tree) -> bool {
    use Kind::*;
    tree.walk(tree.root()).map(|node| tree.kind(node)).any(|kind| {
        kind != Module && is_compound(kind)
            || matches!(kind, Lambda | Comprehension | Yield | YieldFrom | Await | NamedExpr | Starred)
            || matches!(kind, Return | Break | Continue | Global | Nonlocal | ImportFrom | AnnAssign)
    })
}

/// The name of the variable that an identifier stands for, and whether it is a run.
pub(super) fn variable_name(identifier: &str) -> Option<(&str, bool)> {
    let name = identifier.strip_prefix(MARK)?;
    Some(name.strip_prefix(MARK).and_then(|name| name.strip_prefix(MARK)).map_or((name, false), |name| (name, true)))
}

struct Builder<'a> {
    text: &'a str,
    document: &'a Document<'a>,
    tree: &'a Tree,
    /// For a replacement, the pattern whose variables it may use.
    pattern: Option<&'a Pattern>,
    variables: Vec<Variable>,
    /// For a replacement, those of the pattern that no definition has taken yet.
    undecorated: Vec<(String, usize)>,
    holes: usize,
    /// The node being read, for errors.
    at: Span,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, document: &'a Document<'a>, pattern: Option<&'a Pattern>) -> Self {
        let (variables, undecorated) =
            pattern.map(|pattern| (pattern.variables.clone(), pattern.undecorated.clone())).unwrap_or_default();
        Self { text, document, tree: &document.tree, pattern, variables, undecorated, holes: 0, at: Span::default() }
    }

    fn root(&mut self, is_decorators: bool, may_be_expression: bool) -> Result<(Sort, Vec<Shape>), RuleError> {
        let statements = nodes_named(self.tree, self.tree.root().into(), "body");
        let (sort, nodes) = match statements[..] {
            [definition] if is_decorators => (Sort::Decorators, nodes_named(self.tree, definition, DECORATORS)),
            [Node::Stmt(id)] if may_be_expression && let StmtKind::Expr { value } = self.tree[id].kind => {
                (Sort::Expression, vec![value.into()])
            }
            _ => (Sort::Statements, statements),
        };
        Ok((sort, nodes.into_iter().map(|node| self.shape(Part::of(Some(node)))).collect::<Result<_, _>>()?))
    }

    fn shape(&mut self, part: Part<'a>) -> Result<Shape, RuleError> {
        self.at = part.span(self.tree).unwrap_or(self.at);
        if let Some(identifier) = self.placeholder(part) {
            return self.hole(identifier);
        }
        Ok(match part {
            Part::Field(Field::Absent) => Shape::Absent,
            Part::Field(Field::Int(number)) => Shape::Int(number),
            Part::Field(Field::Constant(value)) => Shape::Constant(value.to_value()),
            Part::Field(Field::Text(text)) if text.contains(MARK) => return Err(self.misplaced_dollar()),
            Part::Field(Field::Text(text)) => Shape::Text(text.into()),
            Part::Field(Field::Node(node)) if self.tree.span(node).is_none() => Shape::Symbol(node),
            Part::Field(Field::Node(node)) => self.node(node)?,
            Part::Pair(sign, first, second) => {
                Shape::Pair(sign, Box::new([self.shape(Part::of(first))?, self.shape(Part::of(second))?]))
            }
            Part::Field(Field::List(_)) | Part::Joined(_) => Shape::List(
                part.members(self.tree).into_iter().map(|member| self.shape(member)).collect::<Result<_, _>>()?,
            ),
        })
    }

    fn node(&mut self, node: Node) -> Result<Shape, RuleError> {
        let (tree, kind) = (self.tree, self.tree.kind(node));
        if let Node::Expr(id) = node {
            match tree[id].kind {
                ExprKind::Call { func, args, keywords } if Part::of(Some(func.into())).name(tree) == Some(MARK) => {
                    let (Some(pattern), &[inside], true) = (self.pattern, &tree[args], keywords.is_empty()) else {
                        return Err(self.error("`$( ... )` takes one expression, and only in a replacement"));
                    };
                    return match compute::check(tree, inside, pattern) {
                        Ok(()) => Ok(Shape::Computed(inside)),
                        Err((at, message)) => Err(self.error_at(at, &message)),
                    };
                }
                ExprKind::Constant { value, .. }
                    if let ValueRef::Str(text) = tree.constant(value)
                        && !self.text.contains(MARK)
                        && memchr::memmem::find(text, MARK.as_bytes()).is_some() =>
                {
                    return Err(self.error("a field with `=` repeats its own text, so it cannot have a `$` name"));
                }
                _ => {}
            }
        }
        let mut shapes = Vec::new();
        for (info, field) in fields(tree, node) {
            let mut shape = match use_of(kind, info) {
                Use::AsItIs => self.shape(Part::Field(field))?,
                Use::Joined => self.shape(Part::Joined(node))?,
                Use::Ignored => Shape::Ignored,
            };
            if let Shape::List(decorators) = &mut shape
                && info.name == DECORATORS
            {
                self.carry_decorators(node, decorators);
            }
            shapes.push(shape);
        }
        Ok(Shape::Node { kind, node, fields: shapes })
    }

    /// A definition without decorators matches one with any, and hands them to its like in the replacement.
    fn carry_decorators(&mut self, definition: Node, decorators: &mut Vec<Shape>) {
        let name =
            self.tree.fields(definition).find_map(|field| Part::Field(field).name(self.tree)).unwrap_or_default();
        let variable = if self.pattern.is_some() {
            let definitions = self.tree.walk(self.tree.root()).filter(|&node| is_definition(self.tree.kind(node)));
            let is_only = definitions.count() == 1 && self.undecorated.len() == 1;
            let place = self.undecorated.iter().position(|(known, _)| is_only || known == name);
            place.map(|place| self.undecorated.remove(place).1)
        } else {
            decorators
                .is_empty()
                .then(|| self.add_variable("", true))
                .inspect(|&new| self.undecorated.push((name.into(), new)))
        };
        decorators.splice(..0, variable.map(|variable| Shape::Run(self.use_variable(variable))));
    }

    /// The identifier that a part is nothing but, if that is a variable. Only a run stands for a whole parameter,
    /// import or other member: in those, `$X` is the name.
    fn placeholder(&self, part: Part<'a>) -> Option<&'a str> {
        let tree = self.tree;
        let inner = |id: ExprId| self.placeholder(Part::of(Some(id.into())));
        let (identifier, must_be_run) = match (part, part.node()) {
            (_, Some(Node::Stmt(id))) if let StmtKind::Expr { value } = tree[id].kind => (inner(value), false),
            (_, Some(Node::Pattern(id))) if let PatternKind::MatchAs { pattern: None, name } = tree[id].kind => {
                (name.map(|name| &tree[name]), false)
            }
            (_, Some(Node::Keyword(id))) => {
                (tree[id].arg.map_or_else(|| inner(tree[id].value), |name| Some(&tree[name])), true)
            }
            (_, Some(Node::WithItem(id))) if tree[id].optional_vars.is_none() => (inner(tree[id].context_expr), true),
            (_, Some(Node::TypeParam(id))) if let TypeParamKind::TypeVar { name, .. } = tree[id].kind => {
                (Some(&tree[name]), true)
            }
            (Part::Pair(Sign::Entry, None, value), _) => (Part::of(value).name(tree), true),
            (Part::Pair(..), _) | (_, Some(Node::Alias(_))) => (part.name(tree), true),
            _ => (part.name(tree), false),
        };
        identifier.filter(|identifier| variable_name(identifier).is_some_and(|(_, is_run)| is_run || !must_be_run))
    }

    fn hole(&mut self, identifier: &str) -> Result<Shape, RuleError> {
        let (name, is_run) = variable_name(identifier).unwrap_or_default();
        if identifier != BODY && (name.contains(MARK) || name.contains('.') || name.is_empty() && !is_run) {
            return Err(self.misplaced_dollar());
        }
        let written = identifier.replace(MARK, "$");
        let kept_name = if name.starts_with('_') { "" } else { name };
        let variable = match self.variables.iter().position(|known| known.name == kept_name && !kept_name.is_empty()) {
            Some(known) if self.variables[known].is_run == is_run => known,
            Some(_) => {
                let other = if is_run { "$" } else { "$$$" };
                return Err(self.error(&format!("{written} is {other}{name} elsewhere")));
            }
            None if self.pattern.is_none() => self.add_variable(kept_name, is_run),
            None if identifier == BODY => return Err(self.error("expected an indented block")),
            None if kept_name.is_empty() => return Err(self.error(&format!("{written} keeps nothing: give it a name"))),
            None => return Err(self.error(&format!("{written} is not in the pattern"))),
        };
        let hole = self.use_variable(variable);
        Ok(if is_run { Shape::Run(hole) } else { Shape::Hole(hole) })
    }

    fn add_variable(&mut self, name: &str, is_run: bool) -> usize {
        self.variables.push(Variable { name: name.into(), is_run, constraints: Vec::new(), last_use: 0 });
        self.variables.len() - 1
    }

    fn use_variable(&mut self, variable: usize) -> Hole {
        self.holes += 1;
        self.variables[variable].last_use = self.holes;
        Hole { variable, order: self.holes }
    }

    fn misplaced_dollar(&self) -> RuleError {
        self.error("expected $NAME, $_ or $$$NAME, standing for a whole name")
    }

    fn error(&self, message: &str) -> RuleError {
        self.error_at(self.at, message)
    }

    /// The text that was parsed has the lines and columns of the one that was written.
    fn error_at(&self, at: Span, message: &str) -> RuleError {
        let [(line, column), (end_line, end_column)] =
            [at.start, at.end].map(|offset| line_and_column(self.document.tree.source(), self.tree.lines(), offset));
        let unplaced = SyntaxError::unplaced(ErrorKind::SyntaxError, message);
        let (end_line, end_column) = (Some(end_line), Some(end_column));
        RuleError::syntax(self.text, &SyntaxError { line, column, end_line, end_column, ..unplaced })
    }
}

impl Shape {
    /// The kind of node that this must be, if it says.
    pub fn kind(&self) -> Option<Kind> {
        if let Self::Node { kind, .. } = self { Some(*kind) } else { None }
    }
}

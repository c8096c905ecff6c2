//! From the host's objects, as a user may have built or changed them, to a `Tree`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use sapwood_source::{Location, Position, Span, grow_stack};
use sapwood_syntax::tree::{
    BuildError, Category, Context, Expr, ExprId, ExprKind, Field, FieldInfo, FieldType, Items, Kind, List, Node,
    Pattern, PatternKind, Prefix, Shape, Stmt, StmtKind, Tree,
};
use sapwood_value::ValueRef;

use super::POSITIONS;
use super::value::read_value;
use crate::host::Host;
use crate::object::{Class, Depth, Member, NodeObject};
use crate::raw;

/// What to do with `lineno` and the other positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Positions {
    /// Leave them out, which is quicker.
    Skip,
    /// Keep them. A node without any gets line 0.
    Optional,
    /// Keep them, and refuse a node without a start, as `compile` does.
    Required,
}

/// Why objects could not be read as a tree.
pub enum ReadError {
    /// They do not follow Python's grammar, for this reason.
    Unfit(String),
    /// Reading them raised this.
    Raised(PyErr),
}

impl From<PyErr> for ReadError {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

impl From<ReadError> for PyErr {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Unfit(reason) => PyTypeError::new_err(reason),
            ReadError::Raised(error) => error,
        }
    }
}

/// The tree that `root` stands for, and its top node. Missing lists are empty, and a missing context is `Load`.
pub fn read_tree(root: &Bound<'_, PyAny>, positions: Positions) -> Result<(Tree, Node), ReadError> {
    grow_stack(|| read_all(root, positions))
}

fn read_all(root: &Bound<'_, PyAny>, positions: Positions) -> Result<(Tree, Node), ReadError> {
    let host = Host::get(root.py())?;
    if !host.is_node(root) {
        return Err(ReadError::Unfit(format!("expected a node, got {}", root.get_type().name()?)));
    }
    let mut reader = Reader {
        host,
        positions,
        tree: Tree::default(),
        members: Vec::new(),
        arguments: Vec::new(),
        postponed: Vec::new(),
    };
    let top = reader.node(root.clone(), Depth::default(), 0).map_err(|error| *error)?;
    while let Some((object, depth, stand_in)) = reader.postponed.pop() {
        let node = reader.node(object, depth, 0).map_err(|error| *error)?;
        match (stand_in, node) {
            (Node::Expr(stand_in), Node::Expr(node)) => reader.tree[stand_in] = reader.tree[node],
            (Node::Stmt(stand_in), Node::Stmt(node)) => reader.tree[stand_in] = reader.tree[node],
            (Node::Pattern(stand_in), Node::Pattern(node)) => reader.tree[stand_in] = reader.tree[node],
            _ => return Err(ReadError::Unfit("the tree was changed while it was being read".into())),
        }
    }
    Ok((reader.tree, top))
}

/// How far reading recurses before it leaves a stand-in, to be replaced later. This bounds the stack that it needs.
const MOST_NESTED_CALLS: usize = 20;
const MOST_FIELDS: usize = 7;

/// The error is boxed so that a result fits in registers.
type Read<T> = Result<T, Box<ReadError>>;

impl From<PyErr> for Box<ReadError> {
    fn from(error: PyErr) -> Self {
        Self::new(error.into())
    }
}

struct Reader<'py> {
    host: &'static Host,
    positions: Positions,
    tree: Tree,
    /// The members of the lists of all nodes that are being read.
    members: Vec<Field<'static>>,
    /// The same, for the calls that are built directly.
    arguments: Vec<ExprId>,
    /// Objects that have not been read yet, with their stand-ins.
    postponed: Vec<(Bound<'py, PyAny>, Depth, Node)>,
}

impl<'py> Reader<'py> {
    /// `Load` is a third of all nodes, and has nothing to read.
    #[inline(always)]
    fn node(&mut self, object: Bound<'py, PyAny>, above: Depth, calls: usize) -> Read<Node> {
        let node = NodeObject::new(self.host, object)?;
        match node.class.kind {
            Some(Kind::Load) => Ok(Context::Load.into()),
            Some(kind @ (Kind::Name | Kind::Constant | Kind::Attribute | Kind::Call)) if calls < MOST_NESTED_CALLS => {
                self.common_expression(&node, kind, above, calls)
            }
            Some(kind) if calls < MOST_NESTED_CALLS => self.fields(&node, kind, above, calls),
            Some(kind) => self.postpone(&node, kind, above, calls),
            None => Err(Box::new(ReadError::Unfit(format!("{} is no node of Python's", node.class.name)))),
        }
    }

    /// Three in four of the other nodes are of these kinds, and are built directly when their fields are as a parser
    /// leaves them. That is settled before any child is read, so that no child is read twice.
    fn common_expression(&mut self, node: &NodeObject<'py>, kind: Kind, above: Depth, calls: usize) -> Read<Node> {
        let (infos, depth) = (kind.fields(), above.enter(&node.object)?);
        let field = |index: usize| infos.get(index).map_or(Ok(None), |info| node.field(index, info));
        let (Some(first), Some(second), third) = (field(0)?, field(1)?, field(2)?) else {
            return self.fields(node, kind, above, calls);
        };
        let built = match (kind, &third) {
            (Kind::Name, _) if let Some((id, ctx)) = plain_text(&first).zip(self.context(&second)?) => {
                ExprKind::Name { id: self.tree.add_text(id), ctx }
            }
            (Kind::Constant, _) if second.is_none() => {
                let value = match plain_text(&first) {
                    Some(text) => self.tree.add_constant(ValueRef::Str(text.as_bytes())),
                    None => {
                        self.tree.add_constant(read_value(&first, 0)?.ok_or_else(|| unfit(kind, &infos[0]))?.as_ref())
                    }
                };
                ExprKind::Constant { value, kind: Prefix::None }
            }
            (Kind::Attribute, Some(ctx)) if let Some((attr, ctx)) = plain_text(&second).zip(self.context(ctx)?) => {
                ExprKind::Attribute {
                    value: self.child(first, kind, 0, depth, calls)?,
                    attr: self.tree.add_text(attr),
                    ctx,
                }
            }
            (Kind::Call, Some(keywords))
                if let Some(args) = raw::as_list(&second)
                    && raw::as_list(keywords).is_some_and(|keywords| keywords.is_empty()) =>
            {
                let (func, start) = (self.child(first, kind, 0, depth, calls)?, self.arguments.len());
                for argument in members_of(args) {
                    let argument = self.child(argument, kind, 1, depth, calls)?;
                    self.arguments.push(argument);
                }
                let args = self.tree.add_list(&self.arguments[start..]);
                self.arguments.truncate(start);
                ExprKind::Call { func, args, keywords: List::EMPTY }
            }
            _ => return self.fields(node, kind, above, calls),
        };
        let span = self.span(node, kind)?;
        Ok(self.tree.add(Expr { span, kind: built }).into())
    }

    /// The expression `object`, which is in the field at `index` of a `parent`.
    #[inline(always)]
    fn child(
        &mut self,
        object: Bound<'py, PyAny>,
        parent: Kind,
        index: usize,
        above: Depth,
        calls: usize,
    ) -> Read<ExprId> {
        match self.host.is_node(&object).then(|| self.node(object, above, calls + 1)).transpose()? {
            Some(Node::Expr(child)) => Ok(child),
            _ => Err(unfit(parent, &parent.fields()[index])),
        }
    }

    #[inline(always)]
    fn context(&self, object: &Bound<'py, PyAny>) -> PyResult<Option<Context>> {
        let class = if self.host.is_node(object) { Class::of(self.host, object)? } else { None };
        Ok(match class.and_then(|class| class.kind) {
            Some(Kind::Load) => Some(Context::Load),
            Some(Kind::Store) => Some(Context::Store),
            _ => None,
        })
    }

    #[inline(always)]
    fn span(&mut self, node: &NodeObject<'py>, kind: Kind) -> Read<Span> {
        let is_placed = self.positions != Positions::Skip && kind.category().is_located();
        Ok(if is_placed { self.tree.add_location(node.location(self.positions)?) } else { Span::default() })
    }

    #[cold]
    fn postpone(&mut self, node: &NodeObject<'py>, kind: Kind, above: Depth, calls: usize) -> Read<Node> {
        let span = Span::default();
        let stand_in = match kind.category() {
            Category::Expr => self.tree.add(Expr { span, kind: ExprKind::Set { elts: List::EMPTY } }).into(),
            Category::Stmt => self.tree.add(Stmt { span, kind: StmtKind::Pass }).into(),
            Category::Pattern => self.tree.add(Pattern { span, kind: PatternKind::MatchStar { name: None } }).into(),
            // In a tree that follows the grammar, the others lead to one of those at once.
            _ if calls < MOST_NESTED_CALLS + 4 => return self.fields(node, kind, above, calls),
            _ => return Err(Box::new(ReadError::Unfit(format!("{} is out of place", kind.name())))),
        };
        self.postponed.push((node.object.clone(), above, stand_in));
        Ok(stand_in)
    }

    fn fields(&mut self, node: &NodeObject<'py>, kind: Kind, above: Depth, calls: usize) -> Read<Node> {
        let (infos, depth) = (kind.fields(), above.enter(&node.object)?);
        raw::fetch_fields(&node.object, infos.len());
        let mut values = [const { None }; MOST_FIELDS];
        for (index, info) in infos.iter().enumerate() {
            values[index] = node.field(index, info)?;
        }
        let first_member = self.members.len();
        let mut list_ends = [0; MOST_FIELDS];
        // No node has two constants, or two lists of names.
        let (mut constant, mut names) = (None, None);
        let mut fields = [Field::Absent; MOST_FIELDS];
        for (index, (info, value)) in infos.iter().zip(&values).enumerate() {
            let unfit = || unfit(kind, info);
            match (value, info.of) {
                (Some(value), FieldType::Text) if is_list(info) => {
                    names = Some((index, value.extract::<Vec<String>>().map_err(|_| unfit())?));
                }
                (Some(value), _) if is_list(info) => {
                    let list = raw::as_list(value).ok_or_else(unfit)?;
                    for member in members_of(list) {
                        let member = if self.host.is_node(&member) {
                            Field::Node(self.node(member, depth, calls + 1)?)
                        } else {
                            member.is_none().then_some(Field::Absent).ok_or_else(unfit)?
                        };
                        self.members.push(member);
                    }
                }
                (Some(value), FieldType::Constant) => match plain_text(value) {
                    Some(text) => fields[index] = Field::Constant(ValueRef::Str(text.as_bytes())),
                    None => constant = Some((index, read_value(value, 0)?.ok_or_else(unfit)?)),
                },
                (Some(value), FieldType::Node(_)) if self.host.is_node(value) => {
                    fields[index] = Field::Node(self.node(value.clone(), depth, calls + 1)?);
                }
                (Some(value), of) if !value.is_none() => {
                    fields[index] = match of {
                        FieldType::Text => Field::Text(plain_text(value).ok_or_else(unfit)?),
                        FieldType::Int => Field::Int(value.extract().map_err(|_| unfit())?),
                        _ => return Err(unfit()),
                    };
                }
                (None, FieldType::Node(Category::Context)) => fields[index] = Field::Node(Context::Load.into()),
                // `is_lazy`, which trees made for older versions do not have.
                (_, FieldType::Int) if info.since.minor > 0 => fields[index] = Field::Int(0),
                _ => {}
            }
            list_ends[index] = self.members.len();
        }

        let span = self.span(node, kind)?;
        let mut start = first_member;
        for (index, _) in infos.iter().enumerate().filter(|(_, info)| is_list(info)) {
            fields[index] = Field::List(Items::Fields(&self.members[start..list_ends[index]]));
            start = list_ends[index];
        }
        let texts: Vec<_>;
        if let Some((index, names)) = &names {
            texts = names.iter().map(|name| Field::Text(name)).collect();
            fields[*index] = Field::List(Items::Fields(&texts));
        }
        if let Some((index, value)) = &constant {
            fields[*index] = Field::Constant(value.as_ref());
        }
        let built = self.tree.build(kind, span, &fields).map_err(|error| unfit(kind, error.field));
        self.members.truncate(first_member);
        built
    }
}

#[inline(always)]
fn members_of<'py>(list: &Bound<'py, PyList>) -> impl Iterator<Item = Bound<'py, PyAny>> {
    (0..).inspect(|&index| raw::fetch_members(list, index)).map_while(|index| raw::member_at(list, index))
}

fn is_list(field: &FieldInfo) -> bool {
    matches!(field.shape, Shape::List | Shape::ListOfOptional)
}

/// The text of a `str` without surrogates.
#[inline(always)]
fn plain_text<'a>(value: &'a Bound<'_, PyAny>) -> Option<&'a str> {
    value.cast_exact::<PyString>().ok()?.to_str().ok()
}

#[cold]
fn unfit(kind: Kind, field: &'static FieldInfo) -> Box<ReadError> {
    Box::new(ReadError::Unfit(BuildError { kind, field }.to_string()))
}

impl<'py> NodeObject<'py> {
    /// The field that the grammar has at `index`.
    #[inline(always)]
    fn field(&self, index: usize, info: &FieldInfo) -> PyResult<Option<Bound<'py, PyAny>>> {
        match self.class.fields.get(index) {
            Some(member) if self.class.follows_grammar => self.get(member),
            None if self.class.follows_grammar => Ok(None),
            member => self.named(member, info.name),
        }
    }

    fn location(&self, positions: Positions) -> Read<Location> {
        let mut numbers = [None; 4];
        for (index, name) in POSITIONS.into_iter().enumerate() {
            let value = self.named(self.class.attributes.get(index), name)?.filter(|value| !value.is_none());
            numbers[index] = value.as_ref().and_then(|value| u32::try_from(value.extract::<i32>().ok()?).ok());
            if positions == Positions::Required && numbers[index].is_none() && (index < 2 || value.is_some()) {
                return Err(Box::new(ReadError::Unfit(format!("{} has no valid {name}", self.class.name))));
            }
        }
        let start = Position { line: numbers[0].unwrap_or(0), column: numbers[1].unwrap_or(0) };
        let end = Position { line: numbers[2].unwrap_or(start.line), column: numbers[3].unwrap_or(start.column) };
        Ok(Location { start, end })
    }

    /// The attribute called `name`, which is probably `member`.
    fn named(&self, member: Option<&Member>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        member
            .filter(|member| member.text == name)
            .map_or_else(|| self.object.getattr_opt(name), |member| self.get(member))
    }
}

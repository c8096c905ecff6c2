//! A changed tree that remembers where its nodes came from.

use rustc_hash::{FxHashMap, FxHashSet};
use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{
    BuildError, Category, Context, Expr, ExprId, ExprKind, Field, FieldType, Items, Kind, Node, Prefix, Stmt, StmtKind,
    UnaryOp,
};
use sapwood_syntax::{Tree, unparse};
use sapwood_value::ValueRef;

use crate::document::Document;
use crate::fields::{Comparison, fields};

/// A copy of the source's tree to which changed nodes are added. A node that did not change keeps its id, so it is
/// its own text; a new one has a [`History`].
pub(crate) struct Draft<'d> {
    pub source: &'d Document<'d>,
    pub tree: Tree,
    histories: FxHashMap<Node, History<'d>>,
    /// The nodes of the source that a new node holds or is modelled on.
    reused: FxHashSet<Node>,
}

/// Where a new node came from.
#[derive(Clone, Copy, Default)]
pub(crate) struct History<'d> {
    /// The text to follow, as far as it still fits.
    pub model: Option<Model<'d>>,
    /// A node of the source from which this one is known to differ. Given at its making, that is its own earlier self.
    pub differs_from: Option<Node>,
}

/// A node with text: of the source, or of a replacement.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model<'d> {
    pub document: &'d Document<'d>,
    pub node: Node,
}

/// A field of a node that is about to be added.
#[derive(Clone, Debug)]
pub(crate) enum NewField<'f> {
    One(Field<'f>),
    List(Vec<Field<'f>>),
}

impl Model<'_> {
    pub fn kind(self) -> Kind {
        self.document.tree.kind(self.node)
    }

    pub fn extent(self) -> Span {
        self.document.extent(self.node)
    }

    /// Another node of the same document.
    pub fn at(self, node: Node) -> Self {
        Self { node, ..self }
    }
}

impl PartialEq for Model<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.document, other.document) && self.node == other.node
    }
}

impl<'d> Draft<'d> {
    pub fn new(source: &'d Document<'d>) -> Self {
        Self { source, tree: Tree::clone(&source.tree), histories: FxHashMap::default(), reused: FxHashSet::default() }
    }

    /// Forgets the nodes added so far, which must not be used again.
    pub fn restart(&mut self) {
        self.histories.clear();
        self.reused.clear();
    }

    pub fn is_source(&self, document: &Document<'_>) -> bool {
        std::ptr::addr_eq(document, self.source)
    }

    pub fn is_original(&self, node: Node) -> bool {
        !self.histories.contains_key(&node)
    }

    pub fn is_reused(&self, original: Node) -> bool {
        self.reused.contains(&original)
    }

    pub fn in_source(&self, node: Node) -> Model<'d> {
        Model { document: self.source, node }
    }

    pub fn model(&self, node: Node) -> Option<Model<'d>> {
        self.histories.get(&node).map_or(Some(self.in_source(node)), |history| history.model)
    }

    /// The node of the source that `node` is, or is modelled on.
    pub fn home(&self, node: Node) -> Option<Model<'d>> {
        self.model(node).filter(|model| self.is_source(model.document))
    }

    /// Whether `node` means the same as a node of the source.
    pub fn is_same_code(&self, node: Node, original: Node) -> bool {
        let known = |node, original| match self.histories.get(&node) {
            None => (node == original).then_some(true),
            Some(history) => (history.differs_from == Some(original)).then_some(false),
        };
        Comparison { left: &self.tree, right: &self.source.tree, minds_prefix: false, known }.same(node, original)
    }

    /// Notes that some nodes are in the changed tree, in case they are the source's and have moved.
    pub fn note_reused(&mut self, nodes: &[Node]) {
        self.reused.extend(nodes.iter().filter(|node| !self.histories.contains_key(node)));
    }

    /// Notes that a comparison was made, so that those of its parents need not make it again.
    pub fn note_difference(&mut self, node: Node, original: Node) {
        self.histories.entry(node).and_modify(|history| history.differs_from = Some(original));
    }

    /// Adds a node whose `span` says which text of the source it stands for, or is empty.
    ///
    /// An empty block gets a `pass`, and an `and` or `or` with one operand is that operand.
    pub fn add(
        &mut self,
        kind: Kind,
        span: Span,
        mut new: Vec<NewField<'_>>,
        history: History<'d>,
    ) -> Result<Node, BuildError> {
        let is_empty = |field: &NewField<'_>| matches!(field, NewField::List(members) if members.is_empty());
        let lacks_handlers = matches!(kind, Kind::Try | Kind::TryStar) && is_empty(&new[1]);
        for (info, field) in kind.fields().iter().zip(&mut new) {
            let is_required = info.name == "body" && kind != Kind::Module || info.name == "finalbody" && lacks_handlers;
            if is_required && info.of == FieldType::Node(Category::Stmt) && is_empty(field) {
                let pass = self.tree.add(Stmt { span: Span::at(span.start), kind: StmtKind::Pass }).into();
                *field = NewField::List(vec![Field::Node(self.remember(pass, History::default()))]);
            }
        }
        if let (Kind::BoolOp, [_, NewField::List(values)]) = (kind, &new[..])
            && let [Field::Node(only)] = values[..]
        {
            return Ok(only);
        }
        let given = new.iter().map(|field| match field {
            NewField::One(field) => *field,
            NewField::List(members) => Field::List(Items::Fields(members)),
        });
        let node = self.tree.build(kind, span, &given.collect::<Vec<_>>())?;
        if let Node::Expr(id) = node
            && let ExprKind::Interpolation { value, str, .. } = self.tree[id].kind
            && !self.is_original(value.into())
        {
            let spelling = unparse(&self.tree, value);
            self.tree[str] = self.tree.add_constant(ValueRef::Str(spelling.as_bytes()));
        }
        Ok(self.remember(node, history))
    }

    pub fn add_expr(&mut self, kind: ExprKind, span: Span) -> Node {
        let node = self.tree.add(Expr { span, kind }).into();
        self.remember(node, History::default())
    }

    /// The expression that a constant is written as: `-1` is a sign and a number, and `(1, 2)` is a tuple of two.
    pub fn add_constant(&mut self, value: ValueRef<'_>, span: Span) -> Result<Node, BuildError> {
        let negated = sapwood_value::unary(sapwood_value::UnaryOp::USub, value).ok();
        let is_negative = match value {
            ValueRef::Int(number) => number < 0,
            ValueRef::BigInt(number) => *number < 0.into(),
            ValueRef::Float(number) => number.is_sign_negative(),
            _ => false,
        };
        let (kind, new) = match (value, negated) {
            (_, Some(magnitude)) if is_negative => {
                let operand = Field::Node(self.add_constant(magnitude.as_ref(), span)?);
                (Kind::UnaryOp, vec![NewField::One(Field::Node(UnaryOp::USub.into())), NewField::One(operand)])
            }
            (ValueRef::Tuple(members) | ValueRef::List(members), _) => {
                let members = members.iter().map(|member| grow_stack(|| self.add_constant(member.as_ref(), span)));
                let members = members.map(|member| member.map(Field::Node)).collect::<Result<_, _>>()?;
                let kind = if matches!(value, ValueRef::Tuple(_)) { Kind::Tuple } else { Kind::List };
                (kind, vec![NewField::List(members), NewField::One(Field::Node(Context::Load.into()))])
            }
            _ => {
                let value = self.tree.add_constant(value);
                return Ok(self.add_expr(ExprKind::Constant { value, kind: Prefix::None }, span));
            }
        };
        self.add(kind, span, new, History::default())
    }

    /// The expression that a name is written as: `os.path` is an attribute, and `None` is a constant.
    pub fn add_name(&mut self, dotted: &str, span: Span) -> Node {
        let mut words = dotted.split('.');
        let mut kind = match words.next().unwrap_or_default() {
            word @ ("None" | "True" | "False") => {
                let value = if word == "None" { ValueRef::None } else { ValueRef::Bool(word == "True") };
                ExprKind::Constant { value: self.tree.add_constant(value), kind: Prefix::None }
            }
            word => ExprKind::Name { id: self.tree.add_text(word), ctx: Context::Load },
        };
        for word in words {
            let Node::Expr(value) = self.add_expr(kind, span) else { unreachable!("an expression was added") };
            kind = ExprKind::Attribute { value, attr: self.tree.add_text(word), ctx: Context::Load };
        }
        self.add_expr(kind, span)
    }

    /// `node` as a value that is read, assigned or deleted; `None` if it cannot be.
    pub fn with_context(&mut self, node: Node, context: Context) -> Option<Node> {
        let Node::Expr(id) = node else { return Some(node) };
        let Expr { span, mut kind } = self.tree[id];
        let is_context = |(_, field)| matches!(field, Field::Node(Node::Context(own)) if own == context);
        if fields(&self.tree, node).any(is_context) {
            return Some(node);
        }
        let member = |draft: &mut Self, member: ExprId| match grow_stack(|| draft.with_context(member.into(), context))?
        {
            Node::Expr(id) => Some(id),
            _ => None,
        };
        match &mut kind {
            ExprKind::Name { ctx, .. } | ExprKind::Attribute { ctx, .. } | ExprKind::Subscript { ctx, .. } => {
                *ctx = context;
            }
            ExprKind::Starred { value, ctx } => (*value, *ctx) = (member(self, *value)?, context),
            ExprKind::List { elts, ctx } | ExprKind::Tuple { elts, ctx } => {
                let members = self.tree[*elts].to_vec();
                let members = members.into_iter().map(|id| member(self, id)).collect::<Option<Vec<_>>>()?;
                (*elts, *ctx) = (self.tree.add_list(&members), context);
            }
            _ => return (context == Context::Load).then_some(node),
        }
        let history = History { model: self.model(node), differs_from: None };
        let changed = self.tree.add(Expr { span, kind }).into();
        Some(self.remember(changed, history))
    }

    fn remember(&mut self, node: Node, history: History<'d>) -> Node {
        let model = history.model.filter(|model| self.is_source(model.document));
        self.reused.extend(model.map(|model| model.node));
        // A node that only passes on its own children, as most do, has moved none of them.
        if history.differs_from.is_none() {
            self.tree.for_each_child(node, |child| {
                if !self.histories.contains_key(&child) {
                    self.reused.insert(child);
                }
            });
        }
        self.histories.insert(node, history);
        node
    }
}

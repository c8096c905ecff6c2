//! Trees as text: `ast.dump`, JSON, and the short `repr` of a node.

mod json;
mod repr;
mod text;
mod writer;

use sapwood_source::{Location, grow_stack};
use sapwood_value::write_str_repr;

pub use json::dump_json;
pub(crate) use repr::field_repr;
pub use repr::node_repr;
pub use text::{Dump, DumpError, MAX_DUMP_INDENTATION};
pub use writer::{DumpOptions, DumpWriter, OpenList, OpenNode};

use crate::tree::{Context, Field, FieldInfo, Items, Node, Tree};

/// `ast.dump` of `node`.
///
/// ```
/// use sapwood_syntax::{DumpOptions, Mode, dump, parse};
///
/// let tree = parse("-1", Mode::Eval)?;
/// let text = dump(&tree, tree.root(), DumpOptions::default())?.into_string();
/// assert_eq!(text, "Expression(body=UnaryOp(op=USub(), operand=Constant(value=1)))");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn dump(tree: &Tree, node: impl Into<Node>, options: DumpOptions<'_>) -> Result<Dump, DumpError> {
    let node = node.into();
    let mut dumper = Dumper { tree, writer: DumpWriter::new(options), options, error: None };
    let source_len = tree.span(node).map_or(0, |span| span.len() as usize);
    dumper.writer.text().reserve(source_len * if options.include_attributes { 12 } else { 4 });
    dumper.node(node);
    dumper.error.map_or_else(|| dumper.writer.finish(), |error| Err(error.into()))
}

/// Calls `visit` with each position attribute of `node`, if its class has them.
#[inline(always)]
fn for_each_attribute(tree: &Tree, node: impl Into<Node> + Copy, mut visit: impl FnMut(&str, i32)) {
    if let Some(span) = tree.span(node).filter(|_| tree.kind(node).category().is_located()) {
        let Location { start, end } = tree.location(span);
        visit("lineno", start.line as i32);
        visit("col_offset", start.column as i32);
        visit("end_lineno", end.line as i32);
        visit("end_col_offset", end.column as i32);
    }
}

#[inline]
fn write_number(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

struct Dumper<'t> {
    tree: &'t Tree,
    writer: DumpWriter<'t>,
    options: DumpOptions<'t>,
    error: Option<sapwood_value::Error>,
}

impl<'t> Dumper<'t> {
    /// Generic, so that the commonest types of node each get a copy that need not ask which type it has.
    #[inline(never)]
    fn node(&mut self, node: impl Into<Node> + Copy) {
        grow_stack(|| {
            let mut open = self.writer.open_kind(self.tree.kind(node));
            // Inlined at each field of each class, the name and the type are constants and most of `field` falls away.
            self.tree.for_each_field(
                node,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |info, field| self.field(&mut open, info, field),
            );
            if self.options.include_attributes {
                self.attributes(&mut open, node);
            }
            self.writer.close_node(open);
        });
    }

    #[inline(never)]
    fn attributes(&mut self, open: &mut OpenNode, node: impl Into<Node> + Copy) {
        for_each_attribute(
            self.tree,
            node,
            #[inline(always)]
            |name, number| {
                self.writer.attribute(open, name);
                write_number(number, self.writer.text());
            },
        );
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(&mut self, open: &mut OpenNode, info: &FieldInfo, field: Field<'t>) {
        match field {
            _ if info.since > self.options.version => {}
            Field::Absent => self.writer.absent_field(open),
            Field::List(items) if items.is_empty() => self.writer.empty_list_field(open, info.name),
            Field::Node(Node::Context(Context::Load)) => self.writer.load_field(open, info.name),
            _ => {
                self.writer.field(open, info.name);
                self.value(field);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, field: Field<'t>) {
        match field {
            Field::Absent => self.writer.text().extend_from_slice(b"None"),
            Field::Node(Node::Expr(id)) => self.node(id),
            Field::Node(node) => self.node(node),
            Field::Text(text) => write_str_repr(text.as_bytes(), self.writer.text()),
            Field::Int(number) => write_number(number, self.writer.text()),
            Field::Constant(value) => {
                if let Err(error) = value.write_repr(self.writer.text()) {
                    self.error = Some(error);
                }
            }
            Field::List(Items::Exprs(ids)) => self.list(ids.iter().copied(), Self::node),
            Field::List(Items::Stmts(ids)) => self.list(ids.iter().copied(), Self::node),
            Field::List(items) => self.other_list(items),
        }
    }

    #[inline(never)]
    fn other_list(&mut self, items: Items<'t>) {
        self.list(items.iter(self.tree), Self::value);
    }

    #[inline(never)]
    fn list<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(&mut Self, T)) {
        let mut open = self.writer.open_list();
        for item in items {
            self.writer.item(&mut open);
            write(self, item);
        }
        self.writer.close_list(open);
    }
}

//! A tree as Python source, in the words of `ast.unparse`.
//!
//! Where CPython's text would not parse back to the same tree, or CPython raises, the text here does parse back.

mod annotation;
mod expr;
mod pattern;
mod precedence;
mod stmt;
mod strings;

pub use annotation::write_annotation;
pub use precedence::Precedence;

use crate::tree::{Id, List, ListItem, Node, Text, Tree, TypeIgnore};
use crate::{SyntaxError, TokenKind, Version};

/// The source of `node`, as `ast.unparse` writes it.
///
/// A part that cannot be written, which only a tree built by hand can have, is left out: [`Unparser::text`] reports it.
pub fn unparse(tree: &Tree, node: impl Into<Node>) -> String {
    Unparser::new(tree).write(node.into(), None).into_text()
}

/// Writes the nodes of one tree, with settings.
#[derive(Clone, Copy, Debug)]
pub struct Unparser<'t> {
    /// The tree that the nodes belong to.
    pub tree: &'t Tree,
    /// The Python that must be able to read the text. Before 3.12, f-strings allow less in their fields.
    pub version: Version,
}

/// A tree that no source could have given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum UnparseError {
    #[error("Node can't use cause without an exception.")]
    CauseWithoutException,
    #[error("Unexpected node inside JoinedStr")]
    NotAStringPart,
    #[error("Unable to avoid backslash in f-string expression part")]
    BackslashInField,
    #[error("Unable to find a quote that the f-string's expressions do not use")]
    OutOfQuotes,
}

/// The words and signs of one node, with a hole for each child: see [`Unparser::outline`].
#[derive(Clone, Debug)]
pub struct Outline {
    /// The text, without the children.
    pub text: String,
    /// Each child with the offset in `text` at which it belongs, in order.
    pub holes: Vec<(usize, Node)>,
}

impl<'t> Unparser<'t> {
    /// An unparser for the default version of Python.
    pub fn new(tree: &'t Tree) -> Self {
        Self { tree, version: Version::DEFAULT }
    }

    /// The source of `node`.
    pub fn text(self, node: impl Into<Node>) -> Result<String, UnparseError> {
        let writer = self.write(node.into(), None);
        writer.error.map_or_else(|| Ok(writer.into_text()), Err)
    }

    /// The text of `node` alone, for a printer that has its own text for the children.
    ///
    /// No parentheses are put round the node or its holes. A statement or clause with a block is only its header, up to
    /// the colon and without decorators. Parameters are holes of their function, and a string is written whole.
    pub fn outline(self, node: impl Into<Node>) -> Outline {
        let mut writer = self.write(node.into(), Some(Vec::new()));
        Outline { holes: writer.holes.take().unwrap_or_default(), text: writer.into_text() }
    }

    /// A `str` in triple quotes, with its line breaks as they are.
    pub fn docstring(self, text: &[u8]) -> String {
        let mut writer = self.writer(Style::Source, Vec::new());
        writer.docstring(text);
        writer.into_text()
    }

    fn write(self, node: Node, holes: Option<Vec<(usize, Node)>>) -> Writer<'t> {
        let is_whole_file = matches!(node, Node::Mod(_));
        let out = Vec::with_capacity(if is_whole_file { self.tree.source().len() } else { 0 } + 64);
        let mut writer = Writer { holes, ..self.writer(Style::Source, out) };
        if writer.holes.is_some() {
            writer.own_text(node)
        } else {
            writer.node(node)
        }
        writer
    }

    fn writer(self, style: Style, out: Vec<u8>) -> Writer<'t> {
        Writer {
            tree: self.tree,
            style,
            version: self.version,
            out,
            indent: 0,
            is_interactive: false,
            in_old_field: false,
            diamond_operator: false,
            type_ignores: &[],
            parts: Vec::new(),
            holes: None,
            error: None,
            refusal: None,
        }
    }
}

/// Which of CPython's two printers to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// `ast.unparse`
    Source,
    /// The compiler's, for annotations.
    Annotation,
}

struct Writer<'t> {
    tree: &'t Tree,
    style: Style,
    version: Version,
    out: Vec<u8>,
    indent: usize,
    /// Simple statements at the top level share a line.
    is_interactive: bool,
    /// Inside the braces of an f-string for Python 3.11, where a backslash is not allowed.
    in_old_field: bool,
    /// After `from __future__ import barry_as_FLUFL`, where only `<>` parses.
    diamond_operator: bool,
    type_ignores: &'t [Id<TypeIgnore>],
    /// The parts of the f-strings being written, innermost last.
    parts: Vec<strings::Part>,
    /// Present while writing an outline.
    holes: Option<Vec<(usize, Node)>>,
    error: Option<UnparseError>,
    /// Why an annotation has no text.
    refusal: Option<Box<SyntaxError>>,
}

impl<'t> Writer<'t> {
    fn into_text(self) -> String {
        String::from_utf8(self.out).expect("surrogates are written as escapes")
    }

    /// A node of any type that stands alone.
    fn node(&mut self, node: Node) {
        match node {
            Node::Mod(id) => self.root(id),
            Node::Stmt(id) => self.stmt(id),
            Node::Expr(id) => self.expr(id, Precedence::Test),
            Node::ExceptHandler(id) => self.handler(id, false),
            Node::MatchCase(id) => self.case(id),
            Node::Comprehension(_) => {
                self.put(" ");
                self.own_text(node);
            }
            _ => self.own_text(node),
        }
    }

    /// A node without the parentheses, line break or blocks that go round it.
    fn own_text(&mut self, node: Node) {
        match node {
            Node::Stmt(id) => self.stmt_line(id),
            Node::Expr(id) => self.bare_expr(id),
            Node::Pattern(id) => self.bare_pattern(id),
            Node::TypeParam(id) => self.type_param(id),
            Node::Comprehension(id) => self.comprehension(id),
            Node::ExceptHandler(id) => self.handler_line(id, false),
            Node::Arguments(id) => self.parameters(id),
            Node::Arg(id) => self.parameter(id),
            Node::Keyword(id) => self.keyword(id),
            Node::Alias(id) => self.alias(id),
            Node::WithItem(id) => self.with_item(id),
            Node::MatchCase(id) => self.case_line(id),
            Node::Mod(_) | Node::TypeIgnore(_) => {}
            Node::Context(_) | Node::BoolOp(_) | Node::Operator(_) | Node::UnaryOp(_) | Node::CmpOp(_) => {}
        }
    }

    /// In an outline, leaves a hole for `node` and says so.
    #[inline(always)]
    fn leaves_hole(&mut self, node: impl Into<Node>) -> bool {
        let Some(holes) = &mut self.holes else { return false };
        holes.push((self.out.len(), node.into()));
        true
    }

    /// A child that never needs parentheses.
    #[inline(always)]
    fn child<T>(&mut self, id: Id<T>, write: impl FnOnce(&mut Self, Id<T>))
    where
        Id<T>: Into<Node>,
    {
        if !self.leaves_hole(id) {
            write(self, id);
        }
    }

    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    fn name(&mut self, name: Text) {
        if name.source_span().is_some() { self.put(&self.tree[name]) } else { self.added_name(&self.tree[name]) }
    }

    /// `ｉｆ` is a name, and the tree holds it as `if`: a full-width letter keeps it from becoming the keyword.
    fn added_name(&mut self, name: &str) {
        const TO_FULL_WIDTH: u32 = 'ａ' as u32 - 'a' as u32;
        if TokenKind::keyword(name).is_none() && name.bytes().all(|byte| byte != b'.') {
            return self.put(name);
        }
        for (index, word) in name.split('.').enumerate() {
            self.out.extend((index > 0).then_some(b'.'));
            let is_keyword = TokenKind::keyword(word).is_some() && word.starts_with(char::is_lowercase);
            if is_keyword && self.style == Style::Source {
                let wide = char::from_u32(u32::from(word.as_bytes()[0]) + TO_FULL_WIDTH).unwrap_or_default();
                self.put(wide.encode_utf8(&mut [0; 4]));
                self.put(&word[1..]);
            } else {
                self.put(word);
            }
        }
    }

    /// Writes `before` and the name, if there is one.
    fn optional_name(&mut self, before: &str, name: Option<Text>) {
        if let Some(name) = name {
            self.put(before);
            self.name(name);
        }
    }

    #[inline(always)]
    fn parenthesized_if(&mut self, condition: bool, write: impl FnOnce(&mut Self)) {
        if condition {
            self.put("(");
        }
        write(self);
        if condition {
            self.put(")");
        }
    }

    /// Writes a comma, except before the first member of a list.
    #[inline(always)]
    fn comma(&mut self, is_first: &mut bool) {
        if !std::mem::take(is_first) {
            self.put(", ");
        }
    }

    #[inline(always)]
    fn commas<T: ListItem + 't>(&mut self, list: List<T>, mut write: impl FnMut(&mut Self, T)) {
        let mut is_first = true;
        for &member in &self.tree[list] {
            self.comma(&mut is_first);
            write(self, member);
        }
    }
}

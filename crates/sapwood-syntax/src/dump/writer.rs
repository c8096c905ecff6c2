//! The formatting rules of `ast.dump`, apart from any one way to hold a tree.

use super::text::{Break, Dump, DumpError};
use crate::Version;
use crate::tree::Kind;

/// The arguments of `ast.dump`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DumpOptions<'a> {
    /// Whether to name the fields that their place would identify.
    pub annotate_fields: bool,
    /// Whether to show `lineno` and the other three positions.
    pub include_attributes: bool,
    /// One level of indentation, or `None` for a single line.
    pub indent: Option<&'a str>,
    /// Whether to show empty lists, as Python always did before 3.13, and `ctx=Load()`, as it did before 3.15.
    pub show_empty: bool,
    /// The version of Python whose fields and format to follow.
    pub version: Version,
}

impl Default for DumpOptions<'_> {
    fn default() -> Self {
        Self {
            annotate_fields: true,
            include_attributes: false,
            indent: None,
            show_empty: false,
            version: Version::DEFAULT,
        }
    }
}

/// Formats a tree that the caller walks, such as one of Python objects. [`dump`](crate::dump) walks a
/// [`Tree`](crate::Tree).
///
/// ```
/// use sapwood_syntax::{DumpOptions, DumpWriter};
///
/// let mut writer = DumpWriter::new(DumpOptions::default());
/// let mut node = writer.open_node("Constant");
/// writer.field(&mut node, "value");
/// writer.text().push(b'1');
/// writer.absent_field(&mut node);
/// writer.close_node(node);
/// assert_eq!(writer.finish()?.into_string(), "Constant(value=1)");
/// # Ok::<(), sapwood_syntax::DumpError>(())
/// ```
#[derive(Debug)]
pub struct DumpWriter<'a> {
    text: Vec<u8>,
    breaks: Vec<Break>,
    indent: Option<&'a str>,
    annotate_fields: bool,
    hides_empty_lists: bool,
    hides_load: bool,
    level: usize,
    /// The fields, attributes and list items written so far, at any depth. Counted only when indenting.
    written: usize,
}

/// A node between [`DumpWriter::open_node`] and [`DumpWriter::close_node`].
#[derive(Debug)]
pub struct OpenNode {
    list: OpenList,
    written_before: usize,
    /// Once a field is left out, the places of the rest no longer identify them.
    names_fields: bool,
    /// Hidden empty lists that must be shown after all if an unnamed field follows.
    held_back: usize,
}

/// A list between [`DumpWriter::open_list`] and [`DumpWriter::close_list`].
#[derive(Debug)]
pub struct OpenList {
    len: usize,
}

impl<'a> DumpWriter<'a> {
    /// A writer with no text yet.
    pub fn new(options: DumpOptions<'a>) -> Self {
        Self {
            text: Vec::new(),
            breaks: Vec::new(),
            indent: options.indent,
            annotate_fields: options.annotate_fields,
            hides_empty_lists: !options.show_empty && options.version >= Version::new(13),
            hides_load: !options.show_empty && options.version >= Version::new(15),
            level: 0,
            written: 0,
        }
    }

    /// Where to append the `repr` of a value that is neither a node nor a list.
    #[inline(always)]
    pub fn text(&mut self) -> &mut Vec<u8> {
        &mut self.text
    }

    /// Starts a node of the class called `class`.
    #[inline(always)]
    pub fn open_node(&mut self, class: &str) -> OpenNode {
        self.text.extend_from_slice(class.as_bytes());
        self.open_fields()
    }

    /// The same as [`Self::open_node`] with the name of `kind`.
    #[inline(always)]
    pub(super) fn open_kind(&mut self, kind: Kind) -> OpenNode {
        // Storing a fixed length and cutting it back spares a call of `memcpy`.
        let ((name, len), start) = (&PADDED_NAMES[kind as usize], self.text.len());
        self.text.extend_from_slice(name);
        self.text.truncate(start + len);
        self.open_fields()
    }

    /// Starts a field, whose value comes next.
    #[inline(always)]
    pub fn field(&mut self, node: &mut OpenNode, name: &str) {
        if node.names_fields { self.attribute(node, name) } else { self.unnamed_field(node) }
    }

    /// Passes over a field that the node lacks, or an optional one that is `None`.
    #[inline(always)]
    pub fn absent_field(&mut self, node: &mut OpenNode) {
        node.names_fields = true;
    }

    /// A whole field that is declared as a list and is empty.
    #[inline(always)]
    pub fn empty_list_field(&mut self, node: &mut OpenNode, name: &str) {
        if self.hides_empty_lists { node.held_back += 1 } else { self.whole_field(node, name, "[]") }
    }

    /// A whole field that is declared as a context and holds `Load()`. In every class it is the last field.
    #[inline(always)]
    pub fn load_field(&mut self, node: &mut OpenNode, name: &str) {
        if !self.hides_load {
            self.field(node, name);
            self.text.extend_from_slice(b"Load()");
        }
    }

    /// Starts an attribute such as `lineno`, whose value comes next.
    #[inline(always)]
    pub fn attribute(&mut self, node: &mut OpenNode, name: &str) {
        self.item(&mut node.list);
        self.text.extend_from_slice(name.as_bytes());
        self.text.push(b'=');
    }

    /// Ends a node.
    #[inline(always)]
    pub fn close_node(&mut self, node: OpenNode) {
        // A node stays on one line if it has at most three parts and they have none of their own.
        if node.list.len <= 3 && self.written - node.written_before == node.list.len {
            self.breaks.truncate(self.breaks.len() - node.list.len);
        }
        self.close(b')');
    }

    /// Starts a list.
    #[inline(always)]
    pub fn open_list(&mut self) -> OpenList {
        self.open(b'[')
    }

    /// Starts an item, whose value comes next.
    #[inline(always)]
    pub fn item(&mut self, list: &mut OpenList) {
        if self.indent.is_some() {
            self.break_line(usize::from(list.len > 0));
        }
        if list.len > 0 {
            self.text.extend_from_slice(b", ");
        }
        list.len += 1;
    }

    /// Ends a list.
    #[inline(always)]
    pub fn close_list(&mut self, _: OpenList) {
        self.close(b']');
    }

    /// The dump of all that was written.
    pub fn finish(self) -> Result<Dump, DumpError> {
        Dump::new(self.text, self.breaks, self.indent.unwrap_or_default())
    }

    #[inline(always)]
    fn open_fields(&mut self) -> OpenNode {
        OpenNode {
            list: self.open(b'('),
            written_before: self.written,
            names_fields: self.annotate_fields,
            held_back: 0,
        }
    }

    #[inline(always)]
    fn open(&mut self, bracket: u8) -> OpenList {
        self.text.push(bracket);
        self.level += 1;
        OpenList { len: 0 }
    }

    #[inline(always)]
    fn close(&mut self, bracket: u8) {
        self.text.push(bracket);
        self.level -= 1;
    }

    #[inline(never)]
    fn break_line(&mut self, ahead: usize) {
        self.breaks.push(Break { at: self.text.len() + ahead, level: self.level });
        self.written += 1;
    }

    #[inline(never)]
    fn whole_field(&mut self, node: &mut OpenNode, name: &str, value: &str) {
        self.field(node, name);
        self.text.extend_from_slice(value.as_bytes());
    }

    #[inline(never)]
    fn unnamed_field(&mut self, node: &mut OpenNode) {
        for _ in 0..std::mem::take(&mut node.held_back) {
            self.item(&mut node.list);
            self.text.extend_from_slice(b"[]");
        }
        self.item(&mut node.list);
    }
}

/// The name of each kind, padded to the longest, with its length.
static PADDED_NAMES: [([u8; 16], usize); Kind::ALL.len()] = {
    let (mut names, mut index) = ([([0; 16], 0); Kind::ALL.len()], 0);
    while index < names.len() {
        let name = Kind::ALL[index].name().as_bytes();
        names[index].0.split_at_mut(name.len()).0.copy_from_slice(name);
        names[index].1 = name.len();
        index += 1;
    }
    names
};

//! `dump`, in the host's format. It works on the objects themselves, since a field may hold anything.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString};
use sapwood_syntax::tree::Kind;

use crate::convert::{make_str, utf8_of};
use crate::host::Host;
use crate::object::{Depth, Member, NodeObject};
use crate::raw;

/// `ast.dump`
#[pyfunction]
#[pyo3(signature = (node, annotate_fields, include_attributes, indent, show_empty, /))]
pub fn dump<'py>(
    node: Bound<'py, PyAny>,
    annotate_fields: &Bound<'py, PyAny>,
    include_attributes: &Bound<'py, PyAny>,
    indent: Option<&Bound<'py, PyAny>>,
    show_empty: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyString>> {
    let (py, host) = (node.py(), Host::get(node.py())?);
    if !host.is_node(&node) {
        return Err(PyTypeError::new_err(format!("expected AST, got {}", node.get_type().name()?.repr()?)));
    }
    let indent = indent.map(|indent| match indent.cast::<PyString>() {
        Ok(text) => Ok(utf8_of(text)?.into_owned()),
        Err(_) => PyResult::Ok(utf8_of(PyString::new(py, " ").mul(indent)?.cast()?)?.into_owned()),
    });
    let mut dumper = Dumper {
        host,
        annotate_fields: annotate_fields.is_truthy()?,
        include_attributes: include_attributes.is_truthy()?,
        show_empty: show_empty.is_truthy()? || !host.since(13),
        indent: indent.transpose()?,
        out: Vec::with_capacity(512),
    };
    dumper.all(node)?;
    make_str(py, &dumper.out)
}

/// With an indent, a node stays on one line if it has no more arguments than this and all are simple.
const MOST_ON_ONE_LINE: usize = 3;

struct Dumper {
    host: &'static Host,
    annotate_fields: bool,
    include_attributes: bool,
    show_empty: bool,
    indent: Option<Vec<u8>>,
    out: Vec<u8>,
}

/// A node or list whose opening bracket has been written.
struct Frame<'py> {
    of: Container<'py>,
    depth: Depth,
    /// The index of the next member.
    next: usize,
    /// How many have been written.
    written: usize,
    all_simple: bool,
    /// Where the line breaks before the first few begin.
    breaks: [usize; MOST_ON_ONE_LINE],
    /// Whether fields are named from here on.
    names: bool,
    /// Empty fields without names are held back until something follows them. This is the first such one.
    held: Option<usize>,
}

enum Container<'py> {
    Node(NodeObject<'py>),
    List(Bound<'py, PyList>),
}

impl Dumper {
    fn all(&mut self, root: Bound<'_, PyAny>) -> PyResult<()> {
        let Some(mut frame) = self.start(root, Depth::default())? else { return Ok(()) };
        let mut open = Vec::with_capacity(16);
        loop {
            let level = open.len() + 1;
            if let Some(value) = self.next_member(&mut frame, level)? {
                if let Some(inner) = self.start(value, frame.depth)? {
                    open.push(std::mem::replace(&mut frame, inner));
                }
                continue;
            }
            self.finish(&frame, level);
            let Some(parent) = open.pop() else { return Ok(()) };
            let is_simple = frame.written == 0;
            frame = parent;
            frame.all_simple &= is_simple;
        }
    }

    /// Writes `value` if it has no members, or else its start.
    #[inline(always)]
    fn start<'py>(&mut self, value: Bound<'py, PyAny>, depth: Depth) -> PyResult<Option<Frame<'py>>> {
        let (of, depth) = if self.host.is_node(&value) {
            let node = NodeObject::new(self.host, value)?;
            self.put_name(&node.class.name);
            if node.class.fields.is_empty() && node.class.attributes.is_empty() {
                self.out.extend_from_slice(b"()");
                return Ok(None);
            }
            self.out.push(b'(');
            if !matches!(node.class.kind, Some(Kind::Name | Kind::Constant | Kind::Attribute)) {
                raw::fetch_fields(&node.object, node.class.fields.len());
            }
            let depth = depth.enter(&node.object)?;
            (Container::Node(node), depth)
        } else if let Some(list) = raw::as_list(&value) {
            self.out.push(b'[');
            (Container::List(list.clone()), depth.enter_list(list)?)
        } else {
            return self.repr(&value).map(|()| None);
        };
        let (names, breaks) = (self.annotate_fields, [0; MOST_ON_ONE_LINE]);
        Ok(Some(Frame { of, depth, next: 0, written: 0, all_simple: true, breaks, names, held: None }))
    }

    /// Writes what goes before the next member that is shown, and gives its value.
    #[inline(always)]
    fn next_member<'py>(&mut self, frame: &mut Frame<'py>, level: usize) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Frame { of, next, written, breaks, names, held, .. } = frame;
        let mut separate = |dumper: &mut Self| dumper.separate(written, breaks, level);
        let node = match of {
            Container::Node(node) => &*node,
            Container::List(list) if *next < list.len() => {
                separate(self);
                raw::fetch_members(list, *next);
                *next += 1;
                return Ok(raw::member_at(list, *next - 1));
            }
            Container::List(_) => return Ok(None),
        };
        let (fields, attributes) = (&node.class.fields, &node.class.attributes);
        loop {
            let index = *next;
            *next += 1;
            let member = match fields.get(index) {
                Some(field) => field,
                None if self.include_attributes && index - fields.len() < attributes.len() => {
                    *names = true;
                    &attributes[index - fields.len()]
                }
                None => return Ok(None),
            };
            let Some(value) = node.get(member)?.filter(|value| !(member.is_optional && value.is_none())) else {
                *names = true;
                continue;
            };
            if !self.show_empty && self.is_empty(member, &value)? {
                held.get_or_insert(index);
                continue;
            }
            if !*names && let Some(first) = held.take() {
                for field in &fields[first..index] {
                    separate(self);
                    self.out.extend_from_slice(if field.is_list { b"[]" } else { b"Load()" });
                }
            }
            separate(self);
            if *names {
                self.put_name(&member.text);
                self.out.push(b'=');
            }
            return Ok(Some(value));
        }
    }

    /// Names are too short to be worth a call of `memcpy`, and the commonest have one of these lengths.
    #[inline(always)]
    fn put_name(&mut self, name: &str) {
        match *name.as_bytes() {
            [a, b] => self.out.extend_from_slice(&[a, b]),
            [a, b, c] => self.out.extend_from_slice(&[a, b, c]),
            [a, b, c, d] => self.out.extend_from_slice(&[a, b, c, d]),
            [a, b, c, d, e] => self.out.extend_from_slice(&[a, b, c, d, e]),
            ref longer => self.out.extend_from_slice(longer),
        }
    }

    #[inline(always)]
    fn is_empty(&self, field: &Member, value: &Bound<'_, PyAny>) -> PyResult<bool> {
        match self.host.class(value.py(), Kind::Load) {
            Some(load) if field.is_context && self.host.since(15) => value.is_instance(load),
            _ => Ok(field.is_list && raw::as_list(value).is_some_and(|list| list.is_empty())),
        }
    }

    #[inline(always)]
    fn separate(&mut self, written: &mut usize, breaks: &mut [usize], level: usize) {
        match &self.indent {
            None if *written == 0 => {}
            None => self.out.extend_from_slice(b", "),
            Some(indent) => {
                self.out.extend((*written > 0).then_some(b','));
                if let Some(start) = breaks.get_mut(*written) {
                    *start = self.out.len();
                }
                self.out.push(b'\n');
                (0..level).for_each(|_| self.out.extend_from_slice(indent));
            }
        }
        *written += 1;
    }

    /// Whether a node fits on one line is known only at its end, so its line breaks are taken out again.
    #[inline(always)]
    fn finish(&mut self, frame: &Frame<'_>, level: usize) {
        let is_node = matches!(frame.of, Container::Node(_));
        if let Some(indent) = &self.indent
            && is_node
            && frame.all_simple
            && let Some(breaks) = frame.breaks.get(..frame.written)
        {
            for (index, &start) in breaks.iter().enumerate().rev() {
                self.out[start] = b' ';
                self.out.drain(start + usize::from(index > 0)..start + 1 + indent.len() * level);
            }
        }
        self.out.push(if is_node { b')' } else { b']' });
    }

    #[inline(always)]
    fn repr(&mut self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        // Which other characters are printable depends on the host's version of Unicode.
        if let Ok(text) = value.cast_exact::<PyString>()
            && let Ok(text) = text.to_str()
            && text.is_ascii()
        {
            sapwood_value::write_str_repr(text.as_bytes(), &mut self.out);
        } else if value.is_exact_instance_of::<PyInt>()
            && let Ok(number) = value.extract::<i64>()
        {
            self.out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        } else {
            self.out.extend_from_slice(&utf8_of(&value.repr()?)?);
        }
        Ok(())
    }
}

//! A tree as JSON.

use sapwood_source::grow_stack;
use sapwood_value::{Error, ValueRef, write_json_str};

use super::text::{Break, Dump, DumpError};
use super::{DumpOptions, for_each_attribute, write_number};
use crate::tree::{Field, Node, Tree};

/// `node` as JSON: an object with its class as `"_type"`, then every field, and the positions if `options` ask.
///
/// A constant that JSON lacks is an object too: `{"_type": "bytes", "repr": "b'a'"}`.
pub fn dump_json(tree: &Tree, node: impl Into<Node>, options: DumpOptions<'_>) -> Result<Dump, DumpError> {
    let mut json = Json { tree, options, text: Vec::new(), breaks: Vec::new(), level: 0 };
    json.node(node.into())?;
    Dump::new(json.text, json.breaks, options.indent.unwrap_or_default())
}

struct Json<'t> {
    tree: &'t Tree,
    options: DumpOptions<'t>,
    text: Vec<u8>,
    breaks: Vec<Break>,
    level: usize,
}

impl<'t> Json<'t> {
    fn node(&mut self, node: Node) -> Result<(), Error> {
        let (kind, version) = (self.tree.kind(node), self.options.version);
        self.open_object(kind.name());
        for (info, field) in kind.fields().iter().zip(self.tree.fields(node)).filter(|(info, _)| info.since <= version)
        {
            self.key(info.name);
            grow_stack(|| self.value(field))?;
        }
        if self.options.include_attributes {
            for_each_attribute(self.tree, node, |name, number| {
                self.key(name);
                write_number(number, &mut self.text);
            });
        }
        self.close(b'}');
        Ok(())
    }

    fn value(&mut self, field: Field<'t>) -> Result<(), Error> {
        match field {
            Field::Absent => self.text.extend_from_slice(b"null"),
            Field::Node(node) => self.node(node)?,
            Field::Text(text) => write_json_str(text.as_bytes(), &mut self.text),
            Field::Int(number) => write_number(number, &mut self.text),
            Field::Constant(value) => self.constant(value)?,
            Field::List(items) if items.is_empty() => self.text.extend_from_slice(b"[]"),
            Field::List(items) => {
                self.open(b'[');
                for (index, item) in items.iter(self.tree).enumerate() {
                    if index > 0 {
                        self.comma();
                    }
                    self.value(item)?;
                }
                self.close(b']');
            }
        }
        Ok(())
    }

    fn constant(&mut self, value: ValueRef<'_>) -> Result<(), Error> {
        use ValueRef::*;
        if matches!(value, None | Bool(_) | Int(_) | BigInt(_) | Float(_) | Str(_)) && !value.has_nan() {
            return value.write_json(&mut self.text);
        }
        self.open_object(value.type_name());
        self.key("repr");
        write_json_str(value.repr()?.as_bytes(), &mut self.text);
        self.close(b'}');
        Ok(())
    }

    fn open_object(&mut self, class: &str) {
        self.open(b'{');
        self.text.extend_from_slice(b"\"_type\": ");
        write_json_str(class.as_bytes(), &mut self.text);
    }

    fn key(&mut self, name: &str) {
        self.comma();
        write_json_str(name.as_bytes(), &mut self.text);
        self.text.extend_from_slice(b": ");
    }

    fn open(&mut self, bracket: u8) {
        self.text.push(bracket);
        self.level += 1;
        self.break_line();
    }

    fn comma(&mut self) {
        self.text.push(b',');
        self.break_line();
        self.text.push(b' ');
    }

    fn close(&mut self, bracket: u8) {
        self.level -= 1;
        self.break_line();
        self.text.push(bracket);
    }

    fn break_line(&mut self) {
        if self.options.indent.is_some() {
            self.breaks.push(Break { at: self.text.len(), level: self.level });
        }
    }
}

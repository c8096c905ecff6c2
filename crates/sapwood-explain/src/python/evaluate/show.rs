//! The `repr` of an object, which may be huge, hold formulas, or hold itself.

use sapwood_draw::shorten;
use sapwood_source::grow_stack;
use sapwood_syntax::Precedence;
use sapwood_value::{MAX_SIZE, MAX_STR_DIGITS, Value, ValueRef};

use super::heap::{Heap, Iteration, MAX_NESTING, Object, Ref};

const WIDEST_VALUE: usize = 60;

impl Heap {
    /// The start of the `repr`.
    pub(super) fn show(&self, object: Ref) -> String {
        shorten(&self.write(object, 4 * WIDEST_VALUE).0, WIDEST_VALUE).into_owned()
    }

    /// The whole `repr`, if it is a value through and through and not too long.
    pub(super) fn repr(&self, object: Ref) -> Option<String> {
        let (text, is_exact) = self.write(object, 4 * MAX_SIZE);
        is_exact.then_some(text)
    }

    /// The object as part of a formula, in a place that asks for `wanted`.
    pub(super) fn operand(&self, object: Ref, wanted: Precedence) -> String {
        let text = self.show(object);
        let own = match self.get(object) {
            Object::Formula(_, precedence) => *precedence,
            _ if text.starts_with('-') => Precedence::Factor,
            _ => Precedence::Atom,
        };
        if own < wanted { format!("({text})") } else { text }
    }

    fn write(&self, object: Ref, limit: usize) -> (String, bool) {
        let mut writer = Writer { heap: self, text: String::new(), limit, path: Vec::new(), is_exact: true };
        writer.object(object);
        (writer.text, writer.is_exact)
    }
}

struct Writer<'h> {
    heap: &'h Heap,
    text: String,
    /// Roughly how many bytes to write.
    limit: usize,
    /// The objects that are being written.
    path: Vec<Ref>,
    is_exact: bool,
}

impl Writer<'_> {
    fn object(&mut self, object: Ref) {
        match self.heap.get(object) {
            Object::Value(shell) if self.path.contains(&object) => self.text.push_str(match shell {
                Value::Dict(_) => "{...}",
                Value::Tuple(_) => "(...)",
                _ => "[...]",
            }),
            Object::Value(_) if self.path.len() >= MAX_NESTING => self.inexact("…"),
            Object::Value(shell) => {
                self.path.push(object);
                grow_stack(|| self.value(shell, true));
                self.path.pop();
            }
            Object::Formula(text, _) | Object::Opaque(text) => self.inexact(text),
            Object::Iterator(Iteration::Range { next, stop, step: 1 }) => {
                self.inexact(&format!("<range({next}, {stop})>"))
            }
            Object::Iterator(Iteration::Range { next, stop, step }) => {
                self.inexact(&format!("<range({next}, {stop}, {step})>"))
            }
            Object::Iterator(_) => self.inexact("<iterator>"),
        }
    }

    fn value(&mut self, value: &Value, is_shell: bool) {
        let member = |writer: &mut Self, member: &Value| match is_shell {
            true => writer.object(Ref::of_member(member)),
            false => grow_stack(|| writer.value(member, false)),
        };
        let whole = |writer: &mut Self, member: &Value| grow_stack(|| writer.value(member, false));
        match value {
            Value::Tuple(members) => self.each("(", members, if members.len() == 1 { ",)" } else { ")" }, member),
            Value::List(members) => self.each("[", members, "]", member),
            Value::Set(members) if !members.is_empty() => self.each("{", members, "}", whole),
            Value::FrozenSet(members) if !members.is_empty() => self.each("frozenset({", members, "})", whole),
            Value::Slice(parts) => self.each("slice(", &parts[..], ")", whole),
            Value::Dict(items) => self.each("{", items, "}", |writer, (key, item)| {
                whole(writer, key);
                writer.text.push_str(": ");
                member(writer, item);
            }),
            Value::Str(text) if text.len() > self.limit => self.start_of(ValueRef::Str(&text[..self.limit])),
            Value::Bytes(bytes) if bytes.len() > self.limit => self.start_of(ValueRef::Bytes(&bytes[..self.limit])),
            // Its digits would take long to find, and most would be cut off.
            Value::BigInt(number) if number.bits() > 16 * self.limit as u64 => {
                self.inexact(&format!("<int of {} bits>", number.bits()));
            }
            _ => match value.as_ref().repr() {
                Ok(text) => self.text.push_str(&text),
                Err(_) => self.inexact(&format!("<int of over {MAX_STR_DIGITS} digits>")),
            },
        }
    }

    fn each<T>(&mut self, open: &str, items: &[T], close: &str, write: impl Fn(&mut Self, &T)) {
        self.text.push_str(open);
        for (index, item) in items.iter().enumerate() {
            if self.text.len() > self.limit {
                return self.inexact("…");
            }
            if index > 0 {
                self.text.push_str(", ");
            }
            write(self, item);
        }
        self.text.push_str(close);
    }

    fn start_of(&mut self, start: ValueRef<'_>) {
        self.inexact(&start.repr().unwrap_or_default());
    }

    fn inexact(&mut self, text: &str) {
        self.text.push_str(text);
        self.is_exact = false;
    }
}

//! Writes a code object in the format of Python's `marshal` module.
//!
//! An object that occurs again is written as a reference to its first occurrence, which must then carry a flag. CPython
//! sets that flag by reference counts, so its bytes vary. We set it exactly where it is needed.

use std::fmt;

use sapwood_source::grow_stack;
use sapwood_value::BigInt;

use crate::object::{Code, Const, Module, Object, Pool};

/// How deeply the reader lets objects nest.
const MAX_DEPTH: u32 = 2000;
/// Set in an object's type byte if a later reference names it. References count only such objects.
const REFERENCED: u8 = 0x80;

/// Writes code objects, in buffers that it keeps from one to the next.
#[derive(Debug, Default)]
pub struct Marshaller {
    /// For each object of the pool and then the file name: one more than its index in `starts`, or 0.
    seen: Vec<u32>,
    /// Where each object that could be referred to starts.
    starts: Vec<usize>,
    /// Where each reference's number goes, and the index in `starts` of what it names.
    references: Vec<(usize, u32)>,
}

/// Functions or constants are nested more deeply than CPython could read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooDeep;

impl fmt::Display for TooDeep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("object too deeply nested to marshal")
    }
}

impl std::error::Error for TooDeep {}

impl Module {
    /// What `marshal.loads` turns into this module's code object. See [`Marshaller::write`].
    pub fn marshal(&self, filename: &[u8]) -> Result<Vec<u8>, TooDeep> {
        let mut out = Vec::new();
        Marshaller::default().write(self, filename, &mut out).map(|()| out)
    }
}

impl Marshaller {
    /// Appends `module` to `out`. `filename` becomes `co_filename`; it is UTF-8 that may hold surrogates.
    pub fn write(&mut self, module: &Module, filename: &[u8], out: &mut Vec<u8>) -> Result<(), TooDeep> {
        self.seen.clear();
        self.seen.resize(module.pool.count() + 1, 0);
        self.starts.clear();
        self.references.clear();
        Writer { marks: self, pool: &module.pool, filename, out }.object(module.root, 1)?;

        let mut count = 0;
        for start in &mut self.starts {
            let referenced = out[*start] & REFERENCED != 0;
            *start = count;
            count += usize::from(referenced);
        }
        for &(at, object) in &self.references {
            out[at..at + 4].copy_from_slice(&(self.starts[object as usize] as u32).to_le_bytes());
        }
        Ok(())
    }
}

struct Writer<'a> {
    marks: &'a mut Marshaller,
    pool: &'a Pool,
    filename: &'a [u8],
    out: &'a mut Vec<u8>,
}

impl Writer<'_> {
    fn object(&mut self, id: Const, depth: u32) -> Result<(), TooDeep> {
        if depth > MAX_DEPTH {
            return Err(TooDeep);
        }
        match self.pool.get(id) {
            // The interpreter has only one of each of these anyway.
            object @ (Object::None | Object::Ellipsis | Object::Bool(_) | Object::Int(-5..=256)) => self.scalar(object),
            Object::Tuple([]) => self.tuple_head(0),
            _ if self.refer_back(id.index()) => {}
            Object::Tuple(members) => {
                self.tuple_head(members.len());
                self.objects(members, depth)?;
            }
            Object::FrozenSet(members) => {
                self.head(b'>', members.len() as u32);
                let members = self.in_set_order(members)?;
                self.objects(&members, depth)?;
            }
            Object::Slice(parts) => {
                self.out.push(b':');
                self.objects(parts, depth)?;
            }
            Object::Code(code) => self.code(code, depth + 1)?,
            object => self.scalar(object),
        }
        Ok(())
    }

    #[inline]
    fn objects(&mut self, members: &[Const], depth: u32) -> Result<(), TooDeep> {
        grow_stack(|| members.iter().try_for_each(|&member| self.object(member, depth + 1)))
    }

    fn code(&mut self, code: &Code, depth: u32) -> Result<(), TooDeep> {
        self.out.push(b'c');
        let counts = [code.positional, code.positional_only, code.keyword_only, code.stack_size, code.flags];
        self.out.extend_from_slice(counts.map(u32::to_le_bytes).as_flattened());
        self.bytes(code.bytecode);
        self.object(code.consts, depth)?;
        self.names(code.names, depth)?;
        self.names(code.variables, depth)?;
        self.bytes(code.variable_kinds);
        if !self.refer_back(self.pool.count()) {
            self.text(self.filename, true);
        }
        self.name(code.name.into());
        self.name(code.qualname.into());
        self.out.extend(code.first_line.to_le_bytes());
        self.bytes(code.line_table);
        self.bytes(code.exception_table);
        Ok(())
    }

    #[inline]
    fn names(&mut self, tuple: Const, depth: u32) -> Result<(), TooDeep> {
        let names = self.pool.members(tuple);
        if names.is_empty() || !self.refer_back(tuple.index()) {
            self.tuple_head(names.len());
            names.iter().for_each(|&name| self.name(name));
        }
        if names.is_empty() || depth < MAX_DEPTH { Ok(()) } else { Err(TooDeep) }
    }

    #[inline(always)]
    fn name(&mut self, name: Const) {
        if !self.refer_back(name.index()) {
            self.text(self.pool.data(name), true);
        }
    }

    #[inline]
    fn bytes(&mut self, bytes: Const) {
        if !self.refer_back(bytes.index()) {
            self.scalar(Object::Bytes(self.pool.data(bytes)));
        }
    }

    #[inline(always)]
    fn scalar(&mut self, object: Object<'_>) {
        match object {
            Object::None => self.out.push(b'N'),
            Object::Ellipsis => self.out.push(b'.'),
            Object::Bool(value) => self.out.push(if value { b'T' } else { b'F' }),
            Object::Int(value) => match i32::try_from(value) {
                Ok(value) => self.head(b'i', value as u32),
                Err(_) => self.long(&value.into()),
            },
            Object::BigInt(value) => self.long(value),
            Object::Float(value) => {
                self.out.push(b'g');
                self.out.extend(value.to_le_bytes());
            }
            Object::Complex(real, imaginary) => {
                self.out.push(b'y');
                self.out.extend_from_slice([real, imaginary].map(f64::to_le_bytes).as_flattened());
            }
            // CPython interns the strings that could be names.
            Object::Str(text) => self.text(text, text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')),
            Object::Bytes(bytes) => {
                self.head(b's', bytes.len() as u32);
                self.out.extend_from_slice(bytes);
            }
            Object::Tuple(_) | Object::FrozenSet(_) | Object::Slice(_) | Object::Code(_) => {
                unreachable!("not a scalar")
            }
        }
    }

    #[inline]
    fn text(&mut self, text: &[u8], interned: bool) {
        match (text.is_ascii(), u8::try_from(text.len())) {
            (true, Ok(len)) => self.out.extend([if interned { b'Z' } else { b'z' }, len]),
            (true, Err(_)) => self.head(if interned { b'A' } else { b'a' }, text.len() as u32),
            (false, _) => self.head(if interned { b't' } else { b'u' }, text.len() as u32),
        }
        self.out.extend_from_slice(text);
    }

    /// An integer as 15-bit digits, lowest first. Their count carries the sign.
    #[cold]
    fn long(&mut self, value: &BigInt) {
        let count = value.bits().div_ceil(15);
        self.head(b'l', if *value < BigInt::ZERO { -(count as i32) } else { count as i32 } as u32);
        let mut words = value.iter_u32_digits();
        let (mut pending, mut pending_bits) = (0u64, 0);
        for _ in 0..count {
            if pending_bits < 15 {
                pending |= u64::from(words.next().unwrap_or(0)) << pending_bits;
                pending_bits += 32;
            }
            self.out.extend((pending as u16 & 0x7fff).to_le_bytes());
            (pending, pending_bits) = (pending >> 15, pending_bits - 15);
        }
    }

    /// The order in which members are stored decides how a set of numbers iterates. CPython sorts them by their own
    /// marshalled bytes, where all but `None`, `...`, `True` and `False` have the flag.
    #[cold]
    fn in_set_order(&mut self, members: &[Const]) -> Result<Vec<Const>, TooDeep> {
        let mut keyed = Vec::with_capacity(members.len());
        for &member in members {
            let mut key = Vec::new();
            Writer { out: &mut key, marks: self.marks, ..*self }.sort_key(member, 1)?;
            keyed.push((key, member));
        }
        keyed.sort();
        Ok(keyed.into_iter().map(|(_, member)| member).collect())
    }

    fn sort_key(&mut self, id: Const, depth: u32) -> Result<(), TooDeep> {
        let (start, members) = (self.out.len(), self.pool.members(id));
        match self.pool.get(id) {
            _ if depth > MAX_DEPTH => return Err(TooDeep),
            Object::Tuple(_) => self.tuple_head(members.len()),
            Object::FrozenSet(_) => self.head(b'>', members.len() as u32),
            Object::Slice(_) => self.out.push(b':'),
            object => self.scalar(object),
        }
        if id > Const::TRUE {
            self.out[start] |= REFERENCED;
        }
        grow_stack(|| members.iter().try_for_each(|&member| self.sort_key(member, depth + 1)))
    }

    /// Writes a reference, if this object has been written before. If not, notes that it is about to be.
    #[inline(always)]
    fn refer_back(&mut self, index: usize) -> bool {
        let Marshaller { seen, starts, references } = &mut *self.marks;
        let Some(object) = seen[index].checked_sub(1) else {
            starts.push(self.out.len());
            seen[index] = starts.len() as u32;
            return false;
        };
        self.out[starts[object as usize]] |= REFERENCED;
        references.push((self.out.len() + 1, object));
        self.head(b'r', 0);
        true
    }

    #[inline(always)]
    fn tuple_head(&mut self, len: usize) {
        match u8::try_from(len) {
            Ok(len) => self.out.extend([b')', len]),
            Err(_) => self.head(b'(', len as u32),
        }
    }

    #[inline(always)]
    fn head(&mut self, kind: u8, number: u32) {
        let [a, b, c, d] = number.to_le_bytes();
        self.out.extend([kind, a, b, c, d]);
    }
}

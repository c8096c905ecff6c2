//! The code as text, one instruction a line.

use std::fmt::Write;
use std::io;

use sapwood_source::Span;

use super::{Function, Label, Op, Operand, Program};
use crate::translate::Jumps;

/// One line of the listing.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// What it says, with its label or number.
    pub text: &'a str,
    /// The index of its instruction. A label alone and a function's heading have none.
    pub instruction: Option<usize>,
    /// The source that it comes from.
    pub span: Option<Span>,
}

/// The number of the first instruction when jumps are backpatched, as in section 6.7.
const FIRST_NUMBER: usize = 100;

impl Program {
    /// The whole listing.
    pub fn listing(&self) -> String {
        let mut listing = String::with_capacity(self.code.len() * 20);
        self.for_each_line(|line| listing.extend([line.text, "\n"]));
        listing
    }

    /// Writes the listing, a line at a time.
    pub fn write_listing(&self, out: &mut impl io::Write) -> io::Result<()> {
        let mut result = Ok(());
        self.for_each_line(|line| {
            if result.is_ok() {
                result = out.write_all(line.text.as_bytes()).and_then(|()| out.write_all(b"\n"));
            }
        });
        result
    }

    /// Hands over the lines of the listing, in order.
    pub fn for_each_line(&self, mut take: impl FnMut(Line<'_>)) {
        let numbered = self.options.jumps == Jumps::Backpatch;
        // Each position with its label in one number, which sorts fast. They are nearly in order already.
        let mut labels: Vec<_> = self.labels.iter().zip(0..).map(|(&at, label)| u64::from(at) << 32 | label).collect();
        labels.sort();
        let bodies = self.bodies();
        let margin = match self.labels.len() {
            _ if numbered => 0,
            0 if bodies.is_empty() => 0,
            count => count.max(1).ilog10() as usize + "L1: ".len(),
        };
        let (mut labels, mut bodies) = (&labels[..], &bodies[..]);
        let (mut text, spaces) = (String::new(), " ".repeat(margin));
        for at in 0..=self.code.len() {
            if let [function, rest @ ..] = bodies
                && function.code.start == at
            {
                bodies = rest;
                take(Line { text: &self.heading(function), instruction: None, span: None });
            }
            text.clear();
            while let &[label, ref rest @ ..] = labels
                && label >> 32 == at as u64
            {
                labels = rest;
                if !text.is_empty() && !numbered {
                    take(Line { text: &text, instruction: None, span: None });
                }
                text.clear();
                self.write_label(&mut text, Label(label as u32));
                text.push(':');
            }
            let Some(instruction) = self.code.get(at) else { break };
            if numbered {
                text.clear();
                write_number(&mut text, self.number(at));
                text.push_str(": ");
            }
            text.push_str(&spaces[text.len().min(margin)..]);
            self.write_op(&mut text, &instruction.op, |text, label| self.write_label(text, label));
            take(Line { text: &text, instruction: Some(at), span: Some(instruction.span) });
        }
        if !text.is_empty() {
            take(Line { text: &text, instruction: None, span: None });
        }
    }

    /// The number by which the instruction at `index` is known: from 100 if jumps are backpatched, and else from 0.
    pub fn number(&self, index: usize) -> usize {
        if self.options.jumps == Jumps::Backpatch { FIRST_NUMBER + index } else { index }
    }

    /// One instruction, without its label. If it is a jump and `open`, its target is left blank.
    pub fn instruction_text(&self, index: usize, open: bool) -> String {
        let mut text = String::new();
        self.write_op(&mut text, &self.code[index].op, |text, label| {
            self.write_label(text, if open { Label::TRUE } else { label });
        });
        text
    }

    /// An address, as the code writes it.
    pub fn operand_text(&self, operand: Operand) -> String {
        let mut text = String::new();
        self.write_operand(&mut text, operand);
        text
    }

    /// The target of a jump, as the code writes it.
    pub fn label_text(&self, label: Label) -> String {
        let mut text = String::new();
        self.write_label(&mut text, label);
        text
    }

    /// `f(a, b):`
    pub(super) fn heading(&self, function: &Function) -> String {
        let parameters = &self.variables[function.variables.start..][..function.parameters.len()];
        let parameters: Vec<_> = parameters.iter().map(|parameter| &self.names[parameter.alias]).collect();
        format!("{}({}):", &self.names[function.name], parameters.join(", "))
    }

    fn write_label(&self, out: &mut String, label: Label) {
        match self.position(label) {
            None => out.push('_'),
            Some(at) if self.options.jumps == Jumps::Backpatch => write_number(out, self.number(at)),
            Some(_) => {
                out.push('L');
                write_number(out, label.0 + 1);
            }
        }
    }

    #[inline]
    fn write_op(&self, out: &mut String, op: &Op, write_label: impl Fn(&mut String, Label)) {
        // Writes texts and `{addresses}`. A text that is known here is copied without a call.
        macro_rules! put {
            ($($piece:tt),*) => {{ $(put!(@ $piece);)* }};
            (@ {$operand:expr}) => { self.write_operand(out, $operand) };
            (@ $text:expr) => { push(out, &$text) };
        }
        if let Some(result) = op.result() {
            put!({ result }, " = ");
        }
        match *op {
            Op::Binary { left, operator, right, .. } => put!({ left }, " ", (operator.symbol()), " ", { right }),
            Op::Negate { value, .. } => put!("minus ", { value }),
            Op::Convert { ty, value, .. } => match ty.basic() {
                Some(basic) => put!("(", (basic.name()), ") ", { value }),
                None => put!("(", (self.describe(ty)), ") ", { value }),
            },
            Op::Copy { value, .. } => put!({ value }),
            Op::Scale { index, stride, .. } => put!({ index }, " * ", { Operand::integer(stride) }),
            Op::Load { base, offset, .. } => put!((self.alias(base)), "[", { offset }, "]"),
            Op::Store { base, offset, value, .. } => put!((self.alias(base)), "[", { offset }, "] = ", { value }),
            Op::AddressOf { variable, .. } => put!("&", (self.alias(variable))),
            Op::Fetch { pointer, .. } => put!("*", { pointer }),
            Op::Put { pointer, value, .. } => put!("*", { pointer }, " = ", { value }),
            Op::CopyRecord { to, from, .. } => put!("*", { to }, " = *", { from }),
            Op::Clear(_) => put!("{}"),
            Op::Goto(_) => {}
            Op::Branch { when, left, relation, right, .. } => {
                put!((if_word(when)), " ", { left }, " ", (relation.symbol()), " ", { right }, " ");
            }
            Op::Test { when, value, .. } => put!((if_word(when)), " ", { value }, " "),
            Op::Param(value) => put!("param ", { value }),
            Op::Call { function, count, .. } => {
                put!("call ", (self.names[self[function].name]), ", ", { Operand::integer(count) })
            }
            Op::Return(Some(value)) => put!("return ", { value }),
            Op::Return(None) => put!("return"),
            Op::Halt => put!("halt"),
        }
        if let Some(target) = op.target() {
            put!("goto ");
            write_label(out, target);
        }
    }

    fn write_operand(&self, out: &mut String, operand: Operand) {
        // Writing to a `String` cannot fail.
        let _ = match operand {
            Operand::Variable(variable) => return push(out, self.alias(variable)),
            Operand::Temp(temp) => {
                out.push('t');
                return write_number(out, temp.0);
            }
            Operand::Integer(bits) => return write_number(out, bits.0 as i64),
            Operand::Real(bits) => write!(out, "{:?}", f64::from_bits(bits.0)),
            Operand::Single(bits) => write!(out, "{:?}", f64::from_bits(bits.0) as f32),
            Operand::Char(value) => write!(out, "'{}'", (value as u8).escape_ascii()),
            Operand::Bool(value) => write!(out, "{value}"),
            Operand::Width(array, number) => write!(out, "{}.w{number}", self.alias(array)),
        };
    }
}

pub(super) fn if_word(when: bool) -> &'static str {
    if when { "if" } else { "ifFalse" }
}

#[inline]
fn write_number(out: &mut String, number: impl itoa::Integer) {
    out.push_str(itoa::Buffer::new().format(number));
}

/// Most names and operators are one byte, for which a call to copy them costs the most.
#[inline(always)]
fn push(out: &mut String, text: &str) {
    match *text.as_bytes() {
        [byte] => out.push(char::from(byte & 0x7f)),
        _ => out.push_str(text),
    }
}

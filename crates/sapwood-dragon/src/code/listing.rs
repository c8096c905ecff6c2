//! The code as text, one instruction a line.

use std::fmt::Write;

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

    /// Hands over the lines of the listing, in order.
    pub fn for_each_line(&self, mut take: impl FnMut(Line<'_>)) {
        let numbered = self.options.jumps == Jumps::Backpatch;
        let mut labels: Vec<_> = self.labels.iter().zip(0..).map(|(&at, label)| (at as usize, Label(label))).collect();
        labels.sort_unstable_by_key(|&(at, label)| (at, label.0));
        let bodies = self.bodies();
        let margin = match self.labels.len() {
            _ if numbered => 0,
            0 if bodies.is_empty() => 0,
            count => count.max(1).ilog10() as usize + "L1: ".len(),
        };
        let (mut labels, mut bodies) = (labels.into_iter().peekable(), bodies.into_iter().peekable());
        let mut text = String::new();
        for at in 0..=self.code.len() {
            if let Some(function) = bodies.next_if(|function| function.code.start == at) {
                take(Line { text: &self.heading(function), instruction: None, span: None });
            }
            text.clear();
            while let Some((_, label)) = labels.next_if(|&(position, _)| position == at) {
                if !text.is_empty() && !numbered {
                    take(Line { text: &text, instruction: None, span: None });
                }
                text.clear();
                self.write_label(&mut text, label);
                text.push(':');
            }
            let Some(instruction) = self.code.get(at) else { break };
            if numbered {
                text.clear();
                write_number(&mut text, self.number(at));
                text.push_str(": ");
            }
            text.extend(std::iter::repeat_n(' ', margin.saturating_sub(text.len())));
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

    fn write_op(&self, out: &mut String, op: &Op, write_label: impl Fn(&mut String, Label)) {
        // Writes each piece of fixed text, and the address after it.
        let write = |out: &mut String, pieces: &[(&str, Operand)]| {
            for &(text, operand) in pieces {
                out.push_str(text);
                self.write_operand(out, operand);
            }
        };
        if let Some(result) = op.result() {
            self.write_operand(out, result);
            out.push_str(" = ");
        }
        match *op {
            Op::Binary { left, operator, right, .. } => {
                self.write_operand(out, left);
                out.extend([" ", operator.symbol()]);
                write(out, &[(" ", right)]);
            }
            Op::Negate { value, .. } => write(out, &[("minus ", value)]),
            Op::Convert { ty, value, .. } => {
                match ty.basic() {
                    Some(basic) => out.extend(["(", basic.name()]),
                    None => out.extend(["(", &self.describe(ty)]),
                }
                write(out, &[(") ", value)]);
            }
            Op::Copy { value, .. } => self.write_operand(out, value),
            Op::Scale { index, stride, .. } => write(out, &[("", index), (" * ", Operand::integer(stride))]),
            Op::Load { base, offset, .. } => {
                write(out, &[("", Operand::Variable(base)), ("[", offset)]);
                out.push(']');
            }
            Op::Store { base, offset, value, .. } => {
                write(out, &[("", Operand::Variable(base)), ("[", offset), ("] = ", value)]);
            }
            Op::AddressOf { variable, .. } => write(out, &[("&", Operand::Variable(variable))]),
            Op::Fetch { pointer, .. } => write(out, &[("*", pointer)]),
            Op::Put { pointer, value, .. } => write(out, &[("*", pointer), (" = ", value)]),
            Op::CopyRecord { to, from, .. } => write(out, &[("*", to), (" = *", from)]),
            Op::Clear(_) => out.push_str("{}"),
            Op::Goto(_) => {}
            Op::Branch { when, left, relation, right, .. } => {
                out.push_str(if_word(when));
                write(out, &[(" ", left)]);
                out.extend([" ", relation.symbol()]);
                write(out, &[(" ", right)]);
                out.push(' ');
            }
            Op::Test { when, value, .. } => {
                out.push_str(if_word(when));
                write(out, &[(" ", value)]);
                out.push(' ');
            }
            Op::Param(value) => write(out, &[("param ", value)]),
            Op::Call { function, count, .. } => {
                out.extend(["call ", &self.names[self[function].name], ", "]);
                write_number(out, count);
            }
            Op::Return(Some(value)) => write(out, &[("return ", value)]),
            Op::Return(None) => out.push_str("return"),
            Op::Halt => out.push_str("halt"),
        }
        if let Some(target) = op.target() {
            out.push_str("goto ");
            write_label(out, target);
        }
    }

    fn write_operand(&self, out: &mut String, operand: Operand) {
        // Writing to a `String` cannot fail.
        let _ = match operand {
            Operand::Variable(variable) => return out.push_str(self.alias(variable)),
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

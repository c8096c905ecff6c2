//! Quadruples, triples and indirect triples (sections 6.2.2 and 6.2.3).

use sapwood_draw::{Align, Table};
use sapwood_source::Span;
use serde::Serialize;

use super::listing::if_word;
use super::{Instruction, Label, Op, Operand, Program};
use crate::messages::forms as say;

/// A quadruple or a triple. A field that is not used is empty.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    /// Its position.
    pub number: usize,
    /// The operator.
    pub op: String,
    /// The first argument.
    pub arg1: String,
    /// The second argument.
    pub arg2: String,
    /// What a quadruple assigns, or where it jumps. Triples have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// The heading of the function that starts here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The source that it comes from.
    #[serde(skip)]
    pub span: Span,
}

/// Where the list of indirect triples starts, as in Fig. 6.12.
const FIRST_ENTRY: usize = 35;

impl Program {
    /// One quadruple for each instruction. A jump names the position of its target.
    pub fn quadruples(&self) -> Vec<Row> {
        let row = |(at, instruction): (usize, &Instruction)| {
            let op = instruction.op;
            let mut arguments = self.arguments(&op, |operand| self.operand_text(operand));
            let result = match (op, op.result(), op.target()) {
                // The array or pointer that is written through goes last, as a result does.
                (Op::Store { .. } | Op::Put { .. } | Op::CopyRecord { .. }, ..) => {
                    arguments.reverse();
                    arguments.pop()
                }
                (_, Some(result), _) => Some(self.operand_text(result)),
                (.., target) => target.map(|target| self.target_text(target, |at| self.number(at))),
            };
            let row = new_row(self.number(at), self.operator_text(&op), arguments, instruction.span);
            Row { result: Some(result.unwrap_or_default()), ..row }
        };
        self.with_headings(self.code.iter().enumerate().map(row).collect(), |at| at)
    }

    /// The triples, in which `(3)` is the value of triple 3. A jump names the position of a triple, or if they are
    /// `indirect`, an entry of the instruction list.
    pub fn triples(&self, indirect: bool) -> Vec<Row> {
        // A temporary that is a copy, or is assigned on more than one path, has no one triple and keeps its name.
        let mut keeps_name = vec![false; self.last_temp as usize + 1];
        let mut assigned = keeps_name.clone();
        for Instruction { op, .. } in &self.code {
            if let Some(Operand::Temp(temp)) = op.result() {
                let again = std::mem::replace(&mut assigned[temp.0 as usize], true);
                keeps_name[temp.0 as usize] = again || matches!(op, Op::Copy { .. });
            }
        }
        let named = |op: &Op| match (op, op.result()) {
            (Op::Copy { .. }, _) => false,
            (_, Some(Operand::Temp(temp))) => keeps_name[temp.0 as usize],
            _ => false,
        };
        // An instruction with three addresses to name takes two triples.
        let mut starts = vec![0];
        for (at, Instruction { op, .. }) in self.code.iter().enumerate() {
            let takes_two = matches!(op, Op::Store { .. } | Op::Branch { .. }) || named(op);
            starts.push(starts[at] + 1 + usize::from(takes_two));
        }

        let mut made_by = vec![None; keeps_name.len()];
        let mut rows = Vec::with_capacity(starts[self.code.len()]);
        let first = if indirect { FIRST_ENTRY } else { 0 };
        for instruction in &self.code {
            let (op, here) = (instruction.op, format!("({})", rows.len()));
            let mut arguments = self.arguments(&op, |operand| match operand {
                Operand::Temp(temp) if let Some(number) = made_by[temp.0 as usize] => format!("({number})"),
                _ => self.operand_text(operand),
            });
            let target = op.target().map(|target| self.target_text(target, |at| first + starts[at]));
            let result = op.result().map(|result| self.operand_text(result));
            let (mut operator, mut second) = (self.operator_text(&op), None);
            match (op, op.result()) {
                (Op::Store { .. }, _) => second = Some(("=", [Some(here), arguments.pop()])),
                (Op::Branch { when, relation, .. }, _) => {
                    operator = relation.symbol().into();
                    second = Some((if_word(when), [Some(here), target]));
                }
                (Op::Copy { .. } | Op::Clear(_), _) => arguments = result.into_iter().chain(arguments).collect(),
                _ if named(&op) => second = Some(("=", [result, Some(here)])),
                (_, Some(Operand::Temp(temp))) => made_by[temp.0 as usize] = Some(rows.len()),
                _ => arguments.extend(target),
            }
            rows.push(new_row(rows.len(), operator, arguments, instruction.span));
            if let Some((operator, arguments)) = second {
                rows.push(new_row(rows.len(), operator.into(), arguments.into_iter().flatten(), instruction.span));
            }
        }
        self.with_headings(rows, |at| starts[at])
    }

    /// Quadruples or triples, under their headings.
    pub fn rows_table(&self, rows: &[Row]) -> Table {
        let has_result = rows.first().is_some_and(|row| row.result.is_some());
        let has_function = rows.iter().any(|row| row.function.is_some());
        let headings = has_function.then_some("").into_iter().chain(["#", "op", "arg1", "arg2"]);
        let headings = headings.chain(has_result.then_some("result"));
        let mut table = Table::new(headings.map(|text| (text, if text == "#" { Align::Right } else { Align::Left })));
        for row in rows {
            let function = has_function.then(|| row.function.as_deref().unwrap_or_default());
            let cells = [&*row.number.to_string(), &row.op, &row.arg1, &row.arg2];
            table.row(function.into_iter().chain(cells).chain(row.result.as_deref()));
        }
        table
    }

    /// The instruction list of indirect triples: each entry's position, and the triple that it points to.
    pub fn instruction_list(triples: &[Row]) -> impl Iterator<Item = (usize, usize)> {
        triples.iter().map(|row| (FIRST_ENTRY + row.number, row.number))
    }

    /// The [instruction list](Self::instruction_list), under its headings.
    pub fn instruction_list_table(&self, triples: &[Row]) -> Table {
        let mut table = Table::new([("#".into(), Align::Right), (say::instruction(self.options.lang), Align::Left)]);
        Self::instruction_list(triples).for_each(|(at, triple)| table.row([at.to_string(), format!("({triple})")]));
        table
    }

    /// The operator of an instruction, as tables and DAGs write it.
    pub(super) fn operator_text(&self, op: &Op) -> String {
        match *op {
            Op::Binary { operator, .. } => operator.symbol(),
            Op::Negate { .. } => "minus",
            Op::Convert { ty, .. } => return format!("({})", self.describe(ty)),
            Op::Copy { .. } => "=",
            Op::Scale { .. } => "*",
            Op::Load { .. } => "=[]",
            Op::Store { .. } => "[]=",
            Op::AddressOf { .. } => "&",
            Op::Fetch { .. } => "=*",
            Op::Put { .. } => "*=",
            Op::CopyRecord { .. } => "*=*",
            Op::Clear(_) => "={}",
            Op::Goto(_) => "goto",
            Op::Branch { when, relation, .. } => return [if_word(when), relation.symbol()].concat(),
            Op::Test { when, .. } => if_word(when),
            Op::Param(_) => "param",
            Op::Call { .. } => "call",
            Op::Return(_) => "return",
            Op::Halt => "halt",
        }
        .into()
    }

    fn arguments(&self, op: &Op, text: impl Fn(Operand) -> String) -> Vec<String> {
        match *op {
            Op::Call { function, count, .. } => vec![self.names[self[function].name].into(), count.to_string()],
            _ => op.operands().map(text).collect(),
        }
    }

    fn target_text(&self, target: Label, number: impl Fn(usize) -> usize) -> String {
        self.position(target).map_or("_".into(), |at| number(at).to_string())
    }

    fn with_headings(&self, mut rows: Vec<Row>, row_of: impl Fn(usize) -> usize) -> Vec<Row> {
        for function in self.bodies() {
            rows[row_of(function.code.start)].function = Some(self.heading(function));
        }
        rows
    }
}

fn new_row(number: usize, op: String, arguments: impl IntoIterator<Item = String>, span: Span) -> Row {
    let mut arguments = arguments.into_iter();
    let mut next = || arguments.next().unwrap_or_default();
    Row { number, op, arg1: next(), arg2: next(), span, ..Row::default() }
}

//! The machine, one instruction at a time.

use rustc_hash::FxHashMap;
use sapwood_dragon::Basic;
use sapwood_dragon::code::{Op, Operand, Program, Temp};
use sapwood_dragon::machine::{FIRST_ADDRESS, Limits, Machine, Scalar};
use sapwood_source::{Diagnostic, Span};

use super::CodePanel;
use super::memory::Memory;
use crate::messages::dragon as say;
use crate::steps::{Ending, Phase, Script};

/// The most instructions that are run to find how a program ends. The explorer does it again after every key.
const MOST_RUN: u64 = 1_000_000;

/// Gives how the run ended, and the program's answer.
pub(super) fn tell(
    script: &mut Script,
    program: &Program,
    code: &CodePanel,
    lets: &[impl AsRef<str>],
) -> Result<(Ending, Option<String>), Diagnostic> {
    let lang = script.lang;
    script.begin(Phase::Run);
    let mut machine = match Machine::watched(program, Limits { steps: 16 * MOST_RUN, ..Limits::DEFAULT }) {
        Ok(machine) => machine,
        Err(error) => {
            script.conclude(say::not_run(lang, error.message), error.span.unwrap_or_default());
            return Ok((Ending::Stopped, None));
        }
    };
    lets.iter().try_for_each(|given| machine.set(given.as_ref()))?;
    let mut memory = Memory::new(script, program);
    memory.refresh(script, &machine);
    script.step(say::starts(lang, FIRST_ADDRESS), Span::default());

    let mut runner = Runner { script, program, machine, memory, temps: FxHashMap::default(), span: Span::default() };
    let outcome = runner.run(code);
    let Runner { script, machine, mut memory, span, .. } = runner;
    memory.refresh(script, &machine);
    let answer = machine.answer().filter(|_| outcome == Ok(true)).map(|answer| answer.to_string());
    let (text, ending, span) = match (outcome, &answer) {
        (Ok(true), Some(answer)) => (say::ended_with(lang, machine.steps(), answer), Ending::Finished, span),
        (Ok(true), None) => (say::ended(lang, machine.steps()), Ending::Finished, span),
        (Ok(false), _) => (say::still_running(lang, MOST_RUN), Ending::Stopped, span),
        (Err(fault), _) => (say::fault(lang, fault.message), Ending::Failed, fault.span.unwrap_or(span)),
    };
    script.conclude(text, span);
    Ok((ending, answer))
}

struct Runner<'a, 'p> {
    script: &'a mut Script,
    program: &'p Program,
    machine: Machine<'p>,
    memory: Memory<'p>,
    /// The type of each temporary that has been assigned.
    temps: FxHashMap<Temp, Basic>,
    /// The source of the latest instruction.
    span: Span,
}

impl Runner<'_, '_> {
    /// Returns whether the program ended.
    fn run(&mut self, code: &CodePanel) -> Result<bool, Diagnostic> {
        let mut next = self.machine.step()?;
        while let Some(at) = next.filter(|_| self.machine.steps() < MOST_RUN) {
            self.span = self.program.code[at].span;
            if self.script.is_full() {
                next = self.machine.step()?;
                self.script.skip(1, self.span);
                continue;
            }
            self.script.point_at(code.panel, code.slots[at]);
            next = self.instruction(at)?;
        }
        Ok(next.is_none())
    }

    /// Runs the instruction `at`, says what it did, and gives the next.
    fn instruction(&mut self, at: usize) -> Result<Option<usize>, Diagnostic> {
        let (program, lang, op) = (self.program, self.script.lang, self.program.code[at].op);
        let mut quoted = format!("`{}`", program.instruction_text(at, false));
        let mut inputs: Vec<_> =
            op.operands().filter(|_| !matches!(op, Op::AddressOf { .. })).filter_map(|it| self.named(it)).collect();
        inputs.dedup();
        if !inputs.is_empty() {
            quoted = say::with_inputs(lang, quoted, inputs.join(&say::comma(lang)));
        }
        let address = self.address(&op).unwrap_or_default();
        self.note_type(&op);
        let next = self.machine.step()?;
        let result = op
            .result()
            .filter(|_| !matches!(op, Op::Call { .. }))
            .and_then(|result| Some((result, self.value(result)?)));
        if !matches!(result, Some((Operand::Temp(_), _))) {
            self.memory.refresh(self.script, &self.machine);
        }
        let text = match (op, result) {
            (Op::Load { .. } | Op::Fetch { .. }, Some((_, value))) => say::reads(lang, quoted, value, address),
            (_, Some((result, value))) => {
                let name = program.operand_text(result);
                if let (Op::Binary { .. } | Op::Scale { .. }, Scalar::Whole(whole)) = (op, value) {
                    let others = [1, -1, 4].map(|by| whole.wrapping_add(by).to_string());
                    self.script.ask(say::which_value(lang, &quoted), value.to_string(), others);
                }
                say::assigns(lang, quoted, name, value)
            }
            (Op::Store { .. } | Op::Put { .. }, _) => say::writes(lang, quoted, address),
            (Op::CopyRecord { width, .. }, _) => say::copies(lang, quoted, width),
            (Op::Clear(_), _) => say::clears(lang, quoted),
            (Op::Branch { target, .. } | Op::Test { target, .. }, _) => {
                let jumps = next.unwrap_or(program.code.len()) != at + 1 || program.position(target) == Some(at + 1);
                let [answer, other] =
                    if jumps { [say::yes(lang), say::no(lang)] } else { [say::no(lang), say::yes(lang)] };
                self.script.ask(say::does_it_jump(lang, &quoted), answer, [other]);
                if jumps { say::jumps(lang, quoted) } else { say::does_not_jump(lang, quoted) }
            }
            (Op::Goto(_), _) => say::jumps(lang, quoted),
            (Op::Param(_), _) => say::passes(lang, quoted),
            (Op::Call { .. }, _) => say::calls(lang, quoted, self.machine.calls().len()),
            (Op::Return(_), _) => say::returns(lang, quoted),
            _ => say::halts(lang, quoted),
        };
        self.script.step(text, self.span);
        Ok(next)
    }

    /// `` `i` = 3 ``, for a scalar variable or a temporary.
    fn named(&self, operand: Operand) -> Option<String> {
        let is_array = matches!(operand, Operand::Variable(id) if !self.program.types.is_scalar(self.program[id].ty));
        let value = self.value(operand).filter(|_| operand.bits().is_none() && !is_array)?;
        Some(format!("`{}` = {value}", self.program.operand_text(operand)))
    }

    fn value(&self, operand: Operand) -> Option<Scalar> {
        self.machine.value(operand, self.type_of(operand))
    }

    /// The address that an instruction is about to read or write.
    fn address(&self, op: &Op) -> Option<i64> {
        let whole = |operand| {
            if let Scalar::Whole(whole) = self.machine.value(operand, Basic::Long)? { Some(whole) } else { None }
        };
        match *op {
            Op::Load { base, offset, .. } | Op::Store { base, offset, .. } => {
                Some((FIRST_ADDRESS as i64 + self.machine.variable(base)?.position as i64).wrapping_add(whole(offset)?))
            }
            Op::Fetch { pointer, .. } | Op::Put { pointer, .. } => whole(pointer),
            _ => None,
        }
    }

    fn note_type(&mut self, op: &Op) {
        let Some(Operand::Temp(temp)) = op.result() else { return };
        let ty = match *op {
            Op::Binary { ty, .. } | Op::Negate { ty, .. } | Op::Load { ty, .. } | Op::Fetch { ty, .. } => ty,
            Op::Convert { ty, .. } => ty.held_as(),
            Op::Copy { value, .. } => self.type_of(value),
            Op::Call { function, .. } => self.program[function].returns.held_as(),
            _ => Basic::Long,
        };
        self.temps.insert(temp, ty);
    }

    fn type_of(&self, operand: Operand) -> Basic {
        match operand {
            Operand::Variable(variable) => self.program[variable].ty.held_as(),
            Operand::Temp(temp) => self.temps.get(&temp).copied().unwrap_or(Basic::Long),
            Operand::Integer(_) | Operand::Width(..) => Basic::Long,
            Operand::Real(_) => Basic::Double,
            Operand::Single(_) => Basic::Float,
            Operand::Char(_) => Basic::Char,
            Operand::Bool(_) => Basic::Bool,
        }
    }
}

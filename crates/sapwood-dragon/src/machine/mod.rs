//! The machine, which runs three-address code on zeroed, byte-addressed memory.
//!
//! The code is first loaded as operations on registers. A scalar variable is kept in a register for speed, and put back
//! in memory at the end, unless the program has pointers or is being watched.

mod binding;
mod execute;
mod input;
mod load;
mod op;
mod registers;
mod results;
mod stored;

pub use results::Results;
use sapwood_source::{Diagnostic, Span};
pub use stored::{Scalar, Stored};

use self::execute::Stop;
use self::load::{Loaded, load};
use self::op::{Cell, Register};
use crate::Basic;
use crate::code::{Answer, FunctionId, Op, Operand, Program, Variable, VariableId};
use crate::messages::machine as say;
use crate::types::{Type, TypeId};

/// The address of the variable at offset 0. Nothing lies below it, so that 0 can be the pointer to nothing.
pub const FIRST_ADDRESS: u64 = 1000;

/// When to give up.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Instructions executed.
    pub steps: u64,
    /// Calls in progress.
    pub depth: usize,
    /// Bytes of variables and frames.
    pub memory: usize,
}

impl Limits {
    /// Enough for any exercise, yet a loop that never ends is stopped within seconds.
    pub const DEFAULT: Self = Self { steps: 1_000_000_000, depth: 1_000_000, memory: 256 << 20 };
}

/// A program in the course of running.
///
/// ```
/// use sapwood_dragon::machine::{Limits, Machine};
///
/// let program = sapwood_dragon::compile("int n, f = 1; while (n > 1) f *= n--; f", Default::default())?;
/// let mut machine = Machine::new(&program, Limits::DEFAULT)?;
/// machine.set("n=5")?;
/// machine.run()?;
/// assert_eq!(machine.answer().unwrap().to_string(), "120");
/// # Ok::<(), sapwood_source::Diagnostic>(())
/// ```
pub struct Machine<'a> {
    program: &'a Program,
    limits: Limits,
    loaded: Loaded,
    registers: Vec<u64>,
    memory: Vec<u8>,
    /// Whether each variable is still without a value.
    unbound: Vec<bool>,
    frames: Vec<Frame>,
    /// What the registers of each running function held before it was called.
    saved: Vec<u64>,
    arguments: Vec<u64>,
    /// The index of the next operation.
    next: usize,
    /// The index of the next instruction, as of the last pause.
    position: usize,
    /// The limit, less the steps taken, plus the index of the next instruction. Only a jump changes it.
    fuel: i64,
    /// The fuel that went on moving bytes rather than on steps.
    charged: i64,
    /// The value of a bare condition.
    decided: Option<bool>,
    halted: bool,
}

/// A call in progress.
#[derive(Clone, Copy)]
struct Frame {
    function: FunctionId,
    /// Where its variables start in memory.
    start: usize,
    /// The operation to go on with.
    resume: usize,
    /// The register for its result.
    to: Register,
}

impl<'a> Machine<'a> {
    /// A machine that is ready to [`run`](Self::run).
    pub fn new(program: &'a Program, limits: Limits) -> Result<Self, Diagnostic> {
        Self::load(program, limits, false)
    }

    /// A machine that is ready to [`step`](Self::step), and shows every variable in memory all the time.
    pub fn watched(program: &'a Program, limits: Limits) -> Result<Self, Diagnostic> {
        Self::load(program, limits, true)
    }

    /// Runs to the end.
    pub fn run(&mut self) -> Result<(), Diagnostic> {
        while self.step()?.is_some() {}
        Ok(())
    }

    /// Finishes the current instruction, and gives the index of the next, unless the program has ended.
    /// A machine that is not watched does not stop before the end.
    pub fn step(&mut self) -> Result<Option<usize>, Diagnostic> {
        if self.halted {
            return Ok(None);
        }
        match self.execute() {
            Stop::Paused(at) => self.position = at as usize,
            Stop::Halted(at, decided) => (self.position, self.decided, self.halted) = (at as usize, decided, true),
            fault => {
                self.halted = true;
                return Err(self.diagnose(fault));
            }
        }
        if self.halted {
            self.put_back(None, 0);
        }
        if self.steps() > self.limits.steps {
            return Err(self.diagnose(Stop::Steps));
        }
        Ok((!self.halted).then_some(self.position))
    }

    /// The instructions executed so far.
    pub fn steps(&self) -> u64 {
        (fuel_for(self.limits) - self.fuel - self.charged + self.position as i64) as u64
    }

    /// The calls in progress, outermost first.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = FunctionId> + ExactSizeIterator {
        self.frames.iter().map(|frame| frame.function)
    }

    /// A variable outside functions, or one of the running function, as it is in memory. None if it has no value yet.
    pub fn variable(&self, id: VariableId) -> Option<Stored<'_>> {
        match self.program[id].function {
            None if self.unbound[id.0 as usize] => None,
            None => self.stored(id, 0),
            Some(function) => self.stored(id, self.frames.last().filter(|frame| frame.function == function)?.start),
        }
    }

    /// What a watched machine holds for a constant, a scalar variable or a temporary that is in use, as a `ty`.
    pub fn value(&self, operand: Operand, ty: Basic) -> Option<Scalar> {
        match (self.loaded.registers.holding(operand), operand) {
            (Some(register), _) => Some(Scalar::new(self.registers[register as usize], ty, self.program.options.model)),
            (None, Operand::Variable(variable)) => self.variable(variable)?.scalar(),
            (None, _) => None,
        }
    }

    /// The value of the bare expression that the program ends with, or of `main`.
    pub fn answer(&self) -> Option<Scalar> {
        match self.program.answer.filter(|_| self.halted)? {
            Answer::Value(operand, ty) => self.value(operand, ty.held_as()),
            Answer::Jump => self.decided.map(Scalar::Bool),
        }
    }

    fn load(program: &'a Program, limits: Limits, watched: bool) -> Result<Self, Diagnostic> {
        let beyond = |variable: &&Variable| (variable.offset + variable.width) as usize > limits.memory;
        if let Some(variable) = program.variables.iter().filter(|variable| variable.function.is_none()).find(beyond) {
            return Err(out_of_memory(program, limits, variable.span.into()));
        }
        let mut loaded = load(program, watched)?;
        Ok(Self {
            program,
            limits,
            registers: std::mem::take(&mut loaded.registers.initial),
            loaded,
            memory: vec![0; program.width as usize],
            unbound: binding::unbound_at_start(program),
            frames: Vec::new(),
            saved: Vec::new(),
            arguments: Vec::new(),
            next: 0,
            position: 0,
            fuel: fuel_for(limits),
            charged: 0,
            decided: None,
            halted: false,
        })
    }

    fn variables_at(
        &self,
        function: Option<FunctionId>,
        start: usize,
    ) -> impl Iterator<Item = (VariableId, Stored<'_>)> {
        self.program.outermost(function).filter_map(move |id| Some((id, self.stored(id, start)?)))
    }

    /// None for an array parameter that points outside memory.
    fn stored(&self, id: VariableId, frame: usize) -> Option<Stored<'_>> {
        let variable = &self.program[id];
        let mut at = frame + variable.offset as usize;
        if variable.by_reference {
            at = Cell::Eight.load(&self.memory, at)?.checked_sub(FIRST_ADDRESS)? as usize;
        }
        Stored::new(self.program, &self.memory, variable.ty, at)
    }

    /// Writes the variables that are kept in registers to their places in memory.
    fn put_back(&mut self, function: Option<FunctionId>, frame: usize) {
        for (variable, register) in self.program.variables.iter().zip(&self.loaded.registers.of_variable) {
            if let (Some(register), true) = (register, variable.function == function) {
                let (cell, value) = (self.cell(variable.ty), self.registers[*register as usize]);
                cell.store(&mut self.memory, frame + variable.offset as usize, value);
            }
        }
    }

    fn cell(&self, ty: TypeId) -> Cell {
        Cell::of(ty.held_as(), self.program.options.model)
    }

    #[inline]
    fn origin(&self, op: usize) -> usize {
        self.loaded.origins[op] as usize
    }

    #[cold]
    fn diagnose(&self, stop: Stop) -> Diagnostic {
        let (program, lang) = (self.program, self.program.options.lang);
        let at = if let Stop::OutOfBounds(axis) = stop { axis.origin as usize } else { self.origin(self.next - 1) };
        let span = program.code.get(at).map(|instruction| instruction.span);
        let error = |message| Diagnostic::error(message, span);
        match stop {
            Stop::OutOfBounds(axis) => {
                let Op::Scale { array, name, number, .. } = program.code[at].op else { unreachable!("an axis scales") };
                let Type::Array(dimension, _) = program.types[array] else { unreachable!("an axis is an array's") };
                let (lower, upper) = (dimension.lower, dimension.upper());
                let index = (self.registers[axis.index as usize] as i64).wrapping_add((lower - axis.lower).into());
                error(say::out_of_bounds(lang, index, number, &program.names[name], lower, upper))
            }
            Stop::Outside(position) => match FIRST_ADDRESS.wrapping_add(position as u64) {
                ..FIRST_ADDRESS => error(say::null_pointer(lang)),
                address => error(say::outside_memory(lang, address as i64)),
            },
            Stop::DivisionByZero => error(say::division_by_zero(lang)),
            Stop::Overflow => error(say::overflow(lang)),
            Stop::DoesNotFit(value, ty) if ty.is_real() => error(say::does_not_fit(lang, value, ty)),
            Stop::DoesNotFit(value, ty) => error(say::does_not_fit(lang, value, ty)).with_help(say::use_long(lang)),
            Stop::MayRound => error(say::may_round(lang)).with_help(say::choose_a_type(lang)),
            Stop::Unbound(id) => {
                let name = &program.names[program[id].name];
                Diagnostic::error(say::unbound(lang, name), span.unwrap_or(program[id].span))
                    .with_help(say::give_a_value(lang, name))
            }
            Stop::NoReturn => {
                let function = self.frames.last().map(|frame| &program.names[program[frame.function].name]);
                error(say::no_return(lang, function.unwrap_or_default()))
            }
            Stop::Steps => {
                error(say::too_many_steps(lang, self.limits.steps)).with_help(say::raise(lang, "--max-steps"))
            }
            Stop::Depth => {
                error(say::too_many_calls(lang, self.limits.depth)).with_help(say::raise(lang, "--max-depth"))
            }
            Stop::Memory => out_of_memory(program, self.limits, span),
            Stop::Paused(_) | Stop::Halted(..) => unreachable!("these are no faults"),
        }
    }
}

/// Half the range is left for the fuel that forward jumps give back.
fn fuel_for(limits: Limits) -> i64 {
    limits.steps.min(i64::MAX as u64 / 2) as i64
}

fn out_of_memory(program: &Program, limits: Limits, span: Option<Span>) -> Diagnostic {
    let lang = program.options.lang;
    Diagnostic::error(say::out_of_memory(lang, limits.memory), span).with_help(say::raise(lang, "--max-memory"))
}

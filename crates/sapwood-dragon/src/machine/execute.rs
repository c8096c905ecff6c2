//! The machine's inner loop.

use super::op::{Address, Axis, Cell, FRAME, Op, Three, Two};
use super::{FIRST_ADDRESS, Frame, Machine};
use crate::Basic;
use crate::code::{FunctionId, VariableId};
use crate::syntax::{Operator, Relation};

/// Why the loop ended.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Paused(u32),
    Halted(u32, Option<bool>),
    OutOfBounds(Axis),
    /// A position that is not in memory.
    Outside(usize),
    DivisionByZero,
    Overflow,
    DoesNotFit(i64, Basic),
    MayRound,
    Unbound(VariableId),
    NoReturn,
    Steps,
    Depth,
    Memory,
}

/// Copying or clearing this many bytes counts against the limit as one step does.
const BYTES_PER_STEP: usize = 32;

impl Machine<'_> {
    /// Runs up to a pause, the end or a fault. Afterwards `next` is one past the operation that stopped it.
    pub(super) fn execute(&mut self) -> Stop {
        loop {
            let result = match self.execute_within_frame() {
                Err(stop) => Err(stop),
                Ok(Op::Call { function, to }) => self.call(FunctionId(function), to),
                Ok(Op::Return(value)) => self.leave(self.registers[value as usize]),
                Ok(Op::CopyBytes { to, from, width }) => {
                    let [to, from] =
                        [to, from].map(|pointer| self.registers[pointer as usize].wrapping_sub(FIRST_ADDRESS));
                    self.copy(from as usize, to as usize, width as usize)
                }
                Ok(Op::Clear { at, width }) => {
                    self.memory[position(&self.registers, at)..][..width as usize].fill(0);
                    self.charge(width as usize)
                }
                Ok(_) => unreachable!("the inner loop does all else"),
            };
            if let Err(stop) = result {
                return stop;
            }
        }
    }

    /// Runs up to an operation that needs more than the registers and the memory as they are, and returns it.
    #[inline(never)]
    fn execute_within_frame(&mut self) -> Result<Op, Stop> {
        let (ops, axes) = (&self.loaded.ops[..], &self.loaded.axes[..]);
        let (registers, memory) = (&mut self.registers[..], &mut self.memory[..]);
        let (mut ahead, mut fuel) = (ops[self.next..].iter(), self.fuel);

        macro_rules! get {
            ($register:expr) => {
                registers[$register as usize]
            };
            (whole $register:expr) => {
                get!($register) as i64
            };
            (real $register:expr) => {
                f64::from_bits(get!($register))
            };
        }
        macro_rules! check {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(stop) => {
                        std::hint::cold_path();
                        break Err(stop);
                    }
                }
            };
        }
        macro_rules! jump_if {
            ($condition:expr, $jump:expr) => {
                if $condition {
                    fuel -= i64::from($jump.steps);
                    check!(if fuel < 0 { Err(Stop::Steps) } else { Ok(()) });
                    ahead = ops[$jump.target as usize..].iter();
                }
            };
        }
        macro_rules! offset {
            ($axis:expr) => {{
                let axis = &axes[$axis as usize];
                let from_first = get!(axis.index).wrapping_sub(axis.lower as u64);
                check!(if from_first < axis.length.into() {
                    Ok(from_first * u64::from(axis.stride))
                } else {
                    Err(Stop::OutOfBounds(*axis))
                })
            }};
        }
        macro_rules! load {
            ($cell:expr, $at:expr, $offset:expr) => {{
                let at = ($offset as usize).wrapping_add(position(registers, $at));
                check!($cell.load(memory, at).ok_or(Stop::Outside(at)))
            }};
        }

        let result = loop {
            let op = ahead.next().expect("the last operation halts");
            match *op {
                Op::Move(Two { to, a }) => get!(to) = get!(a),
                Op::AddInt(Three { to, a, b }) => get!(to) = int(get!(a).wrapping_add(get!(b))),
                Op::SubtractInt(Three { to, a, b }) => get!(to) = int(get!(a).wrapping_sub(get!(b))),
                Op::MultiplyInt(Three { to, a, b }) => get!(to) = int(get!(a).wrapping_mul(get!(b))),
                Op::AddLong(Three { to, a, b }) => get!(to) = get!(a).wrapping_add(get!(b)),
                Op::SubtractLong(Three { to, a, b }) => get!(to) = get!(a).wrapping_sub(get!(b)),
                Op::MultiplyLong(Three { to, a, b }) => get!(to) = get!(a).wrapping_mul(get!(b)),
                Op::DivideLong(Three { to, a, b }) => {
                    get!(to) = get!(whole a).wrapping_div(check!(divisor(get!(whole b)))) as u64
                }
                Op::RemainderLong(Three { to, a, b }) => {
                    get!(to) = get!(whole a).wrapping_rem(check!(divisor(get!(whole b)))) as u64
                }
                Op::AddReal(Three { to, a, b }) => get!(to) = (get!(real a) + get!(real b)).to_bits(),
                Op::SubtractReal(Three { to, a, b }) => get!(to) = (get!(real a) - get!(real b)).to_bits(),
                Op::MultiplyReal(Three { to, a, b }) => get!(to) = (get!(real a) * get!(real b)).to_bits(),
                Op::DivideReal(Three { to, a, b }) => {
                    get!(to) = (get!(real a) / check!(divisor(get!(real b)))).to_bits()
                }
                Op::MultiplyAddInt(Three { to, a, b }, c) => {
                    get!(to) = int(get!(a).wrapping_mul(get!(b)).wrapping_add(get!(c)))
                }
                Op::MultiplyAddReal(Three { to, a, b }, c) => {
                    get!(to) = (get!(real c) + get!(real a) * get!(real b)).to_bits()
                }
                Op::Exact(operator, Three { to, a, b }) => {
                    get!(to) = check!(exact(get!(whole a), operator, get!(whole b))) as u64
                }
                Op::FloorReal(operator, Three { to, a, b }) => {
                    let (quotient, rest) = floor_divide(get!(real a), check!(divisor(get!(real b))));
                    get!(to) = if operator == Operator::FloorDivide { quotient } else { rest }.to_bits();
                }
                Op::NegateReal(Two { to, a }) => get!(to) = (-get!(real a)).to_bits(),
                Op::Wrap(shift, Two { to, a }) => get!(to) = (get!(whole a) << shift >> shift) as u64,
                Op::RoundToSingle(Two { to, a }) => get!(to) = f64::from(get!(real a) as f32).to_bits(),
                Op::WholeToReal(Two { to, a }) => get!(to) = (get!(whole a) as f64).to_bits(),
                Op::WholeToSingle(Two { to, a }) => get!(to) = f64::from(get!(whole a) as f32).to_bits(),
                Op::RealToWhole(Two { to, a }) => get!(to) = get!(real a) as i64 as u64,
                Op::WholeToRealExactly(Two { to, a }) => get!(to) = check!(real_exactly(get!(whole a))).to_bits(),
                Op::RealToWholeExactly(Two { to, a }) => get!(to) = check!(whole_exactly(get!(real a))) as u64,
                Op::WholeToBool(Two { to, a }) => get!(to) = u64::from(get!(a) != 0),
                Op::RealToBool(Two { to, a }) => get!(to) = u64::from(get!(real a) != 0.0),
                Op::Fits(ty, a) => {
                    check!(if ty.holds(get!(whole a)) { Ok(()) } else { Err(Stop::DoesNotFit(get!(whole a), ty)) })
                }
                Op::Bind(index) => self.unbound[index as usize] = false,
                Op::Bound(index) => {
                    check!(if self.unbound[index as usize] { Err(Stop::Unbound(VariableId(index))) } else { Ok(()) })
                }
                Op::CountsExactly(a) => check!(counts_exactly(get!(real a))),
                Op::Offset1 { to, axis } => get!(to) = offset!(axis),
                Op::Offset2 { to, axis } => get!(to) = offset!(axis) + offset!(axis as usize + 1),
                Op::Element1 { to, axis, at, eight } => {
                    get!(to) = load!(if eight { Cell::Eight } else { Cell::Four }, at, offset!(axis));
                }
                Op::Element2 { to, axis, at, eight } => {
                    get!(to) = load!(
                        if eight { Cell::Eight } else { Cell::Four },
                        at,
                        offset!(axis) + offset!(axis as usize + 1)
                    );
                }
                Op::Load { cell, to, at, offset } => get!(to) = load!(cell, at, get!(offset)),
                Op::Store { cell, value, at, offset } => {
                    let at = position(registers, at).wrapping_add(get!(offset) as usize);
                    check!(cell.store(memory, at, get!(value)).ok_or(Stop::Outside(at)));
                }
                Op::AddressOf { to, at } => get!(to) = FIRST_ADDRESS.wrapping_add(position(registers, at) as u64),
                Op::Goto(jump) => jump_if!(true, jump),
                Op::IfLess(a, b, jump) => jump_if!(get!(whole a) < get!(whole b), jump),
                Op::IfLessOrEqual(a, b, jump) => jump_if!(get!(whole a) <= get!(whole b), jump),
                Op::IfEqual(a, b, jump) => jump_if!(get!(a) == get!(b), jump),
                Op::IfNotEqual(a, b, jump) => jump_if!(get!(a) != get!(b), jump),
                Op::IfReal(relation, when, a, b, jump) => {
                    jump_if!(holds(get!(real a), relation, get!(real b)) == when, jump)
                }
                Op::Count { counter, by, limit, jump } => {
                    get!(counter) = int(get!(counter).wrapping_add(get!(by)));
                    jump_if!(get!(whole counter) < get!(whole limit), jump);
                }
                Op::Param(value) => self.arguments.push(get!(value)),
                Op::Argument(to) => get!(to) = self.arguments.pop().expect("each parameter was passed"),
                Op::Call { .. } | Op::Return(_) | Op::CopyBytes { .. } | Op::Clear { .. } => break Ok(*op),
                Op::NoReturn => break Err(Stop::NoReturn),
                Op::Pause(at) => break Err(Stop::Paused(at)),
                Op::Halt(at, decided) => break Err(Stop::Halted(at, decided)),
            }
        };
        (self.next, self.fuel) = (ops.len() - ahead.len(), fuel);
        result
    }

    #[inline]
    fn call(&mut self, function: FunctionId, to: u32) -> Result<(), Stop> {
        let routine = self.loaded.routines[function.0 as usize].clone();
        let (start, width) = (self.memory.len(), self.program[function].width as usize);
        let saved_bytes = routine.registers.len() * size_of::<u64>();
        if self.frames.len() >= self.limits.depth {
            return Err(Stop::Depth);
        }
        if start + width + self.saved.len() * size_of::<u64>() + saved_bytes > self.limits.memory {
            return Err(Stop::Memory);
        }
        self.fuel -= self.origin(self.next - 1) as i64 + 1 - self.program[function].code.start as i64;
        self.charge(width + 2 * saved_bytes)?;
        self.frames.push(Frame { function, start, resume: self.next, to });
        self.saved.extend(self.registers[routine.registers].iter_mut().map(std::mem::take));
        self.memory.resize(start + width, 0);
        (self.registers[FRAME as usize], self.next) = (start as u64, routine.entry);
        Ok(())
    }

    #[inline]
    fn leave(&mut self, value: u64) -> Result<(), Stop> {
        let frame = self.frames.pop().expect("only a function returns");
        self.fuel -= self.origin(self.next - 1) as i64 - self.origin(frame.resume - 1) as i64;
        if self.frames.is_empty() && self.program.main == Some(frame.function) {
            // The variables of `main` are among the results.
            self.put_back(Some(frame.function), frame.start);
        } else {
            self.memory.truncate(frame.start);
        }
        let own = self.loaded.routines[frame.function.0 as usize].registers.clone();
        let kept = self.saved.len() - own.len();
        self.registers[own].copy_from_slice(&self.saved[kept..]);
        self.saved.truncate(kept);
        self.registers[FRAME as usize] = self.frames.last().map_or(0, |caller| caller.start as u64);
        (self.registers[frame.to as usize], self.next) = (value, frame.resume);
        Ok(())
    }

    fn copy(&mut self, from: usize, to: usize, width: usize) -> Result<(), Stop> {
        if let Some(at) = [from, to].into_iter().find(|at| at.saturating_add(width) > self.memory.len()) {
            return Err(Stop::Outside(at));
        }
        self.memory.copy_within(from..from + width, to);
        self.charge(width)
    }

    /// Counts work on many bytes against the limit, so that no step is slow enough to keep an endless loop alive.
    #[inline]
    fn charge(&mut self, bytes: usize) -> Result<(), Stop> {
        let steps = (bytes / BYTES_PER_STEP) as i64;
        (self.fuel, self.charged) = (self.fuel - steps, self.charged + steps);
        if self.fuel < 0 { Err(Stop::Steps) } else { Ok(()) }
    }
}

#[inline(always)]
fn position(registers: &[u64], at: Address) -> usize {
    (registers[at.base as usize] as usize).wrapping_add_signed(at.displacement as isize)
}

#[inline(always)]
fn int(value: u64) -> u64 {
    value as i32 as u64
}

#[inline(always)]
fn divisor<T: Default + PartialEq>(value: T) -> Result<T, Stop> {
    if value == T::default() { Err(Stop::DivisionByZero) } else { Ok(value) }
}

#[inline(always)]
fn holds(left: f64, relation: Relation, right: f64) -> bool {
    match relation {
        Relation::Less => left < right,
        Relation::LessOrEqual => left <= right,
        Relation::Greater => left > right,
        Relation::GreaterOrEqual => left >= right,
        Relation::Equal => left == right,
        Relation::NotEqual => left != right,
    }
}

#[inline]
fn exact(left: i64, operator: Operator, right: i64) -> Result<i64, Stop> {
    // Rounding down differs from rounding towards zero when something is left and the signs differ.
    let rounds_down = |rest: i64| rest != 0 && (rest < 0) != (right < 0);
    let result = match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide | Operator::RealDivide => left.checked_div(divisor(right)?),
        Operator::Remainder => Some(left.wrapping_rem(divisor(right)?)),
        Operator::FloorDivide => {
            left.checked_div(divisor(right)?).map(|quotient| quotient - i64::from(rounds_down(left % right)))
        }
        Operator::Modulo => {
            Some(left.wrapping_rem(divisor(right)?)).map(|rest| if rounds_down(rest) { rest + right } else { rest })
        }
    };
    result.ok_or(Stop::Overflow)
}

/// The quotient rounded down, and what is left. The remainder is exact, so the quotient is found from it.
fn floor_divide(left: f64, right: f64) -> (f64, f64) {
    let rest = left % right;
    let rounds_down = rest != 0.0 && (rest < 0.0) != (right < 0.0);
    let near = (left - rest) / right - f64::from(rounds_down);
    let quotient = near.floor() + f64::from(near - near.floor() > 0.5);
    (quotient.copysign(left / right), if rounds_down { rest + right } else { rest.copysign(right) })
}

fn real_exactly(whole: i64) -> Result<f64, Stop> {
    if whole as f64 as i128 == whole.into() { Ok(whole as f64) } else { Err(Stop::DoesNotFit(whole, Basic::Float)) }
}

fn counts_exactly(real: f64) -> Result<(), Stop> {
    if real.is_finite() && real.abs() >= (1_u64 << f64::MANTISSA_DIGITS) as f64 { Err(Stop::MayRound) } else { Ok(()) }
}

fn whole_exactly(real: f64) -> Result<i64, Stop> {
    if (i64::MIN as f64..-(i64::MIN as f64)).contains(&real) { Ok(real as i64) } else { Err(Stop::Overflow) }
}

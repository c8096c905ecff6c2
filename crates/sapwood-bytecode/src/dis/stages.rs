//! Writes down what each pass of the back end did.

use std::fmt;

use rustc_hash::FxHashMap;

use super::Flow;
use super::describe::{choice, write_constant};
use super::text::position;
use crate::flow::graph::BlockId;
use crate::ir::operand::Binary;
use crate::ir::{Instr, Loc, Op};
use crate::object::{Const, Pool};
use crate::{Fold, Observer, Pass, State};

/// The most instructions that a [`Recorder`] keeps, over all stages. A source of 1 MB has about a million.
pub const MOST_RECORDED: usize = 5_000_000;

/// An [`Observer`] that keeps the [`History`] of every code object.
#[derive(Debug, Default)]
pub struct Recorder {
    filename: String,
    finished: FxHashMap<Const, History>,
    current: History,
    passes_run: usize,
    folds: Vec<Folded>,
    recorded: usize,
    /// The code as last recorded, and as it is now.
    before: Vec<(BlockId, Instr)>,
    after: Vec<(BlockId, Instr)>,
}

/// The passes that changed one code object, in order. The first stage is the code as it was generated.
pub type History = Vec<Stage>;

/// The code as one pass left it.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Which pass.
    pub pass: &'static Pass,
    /// Its place in [`PASSES`](crate::PASSES), where some passes come twice.
    pub position: usize,
    /// The constants that it folded, in order.
    pub folds: Vec<Folded>,
    /// What it left.
    pub flow: Flow,
}

/// One step of constant folding, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folded {
    /// The operation with its operands, such as `2 * 3`.
    pub expression: String,
    /// The `repr` of its value.
    pub result: String,
    /// The expression in the source.
    pub loc: Loc,
}

impl Recorder {
    /// `filename` is for showing code objects among the constants.
    pub fn new(filename: &str) -> Self {
        Self { filename: filename.into(), ..Self::default() }
    }

    /// Whether stages were left out, since there were more than [`MOST_RECORDED`] instructions in them.
    pub fn is_full(&self) -> bool {
        self.recorded > MOST_RECORDED
    }

    /// What happened to one of [`Module::codes`](crate::Module::codes).
    pub fn history(&self, code: Const) -> &[Stage] {
        self.finished.get(&code).map_or(&[], Vec::as_slice)
    }
}

impl Observer for Recorder {
    fn pass(&mut self, pass: &'static Pass, state: &State<'_>) {
        let graph = state.graph;
        self.after.clear();
        self.after.extend(graph.in_order().flat_map(|id| graph.code(id).iter().map(move |&instr| (id, instr))));
        if self.after == self.before {
            return;
        }
        self.recorded += self.after.len();
        if !self.is_full() {
            std::mem::swap(&mut self.before, &mut self.after);
            let (folds, flow) = (std::mem::take(&mut self.folds), Flow::of_state(state, &self.filename));
            self.current.push(Stage { pass, position: self.passes_run, folds, flow });
        }
        self.passes_run += 1;
    }

    fn fold(&mut self, fold: &Fold<'_>) {
        self.folds.push(Folded::new(fold));
    }

    fn finished(&mut self, code: Const, _: &Pool) {
        self.before.clear();
        self.passes_run = 0;
        self.finished.insert(code, std::mem::take(&mut self.current));
    }
}

impl Folded {
    /// Describes a fold. A long constant is cut short.
    pub fn new(&Fold { operation: Instr { op, arg, loc, .. }, operands, result, pool }: &Fold<'_>) -> Self {
        let shown: Vec<String> = operands.iter().map(|&operand| brief(pool, operand)).collect();
        // `(-2) ** 2` is not `-2 ** 2`.
        let atom = |text: &str| if text.starts_with('-') { format!("({text})") } else { text.to_owned() };
        let items = shown.join(", ");
        let expression = match (op, &shown[..]) {
            (Op::BinaryOp, [left, right]) if arg == Binary::Subscript as u32 => format!("{left}[{right}]"),
            (Op::BinaryOp, [left, right]) => format!("{} {} {}", atom(left), choice(op, arg), atom(right)),
            (Op::UnaryNot, _) => format!("not {items}"),
            (Op::UnaryInvert, _) => format!("~{}", atom(&items)),
            (Op::UnaryNegative, _) => format!("-{}", atom(&items)),
            (Op::CallIntrinsic1, [operand]) if pool.members(result).is_empty() => format!("+{}", atom(operand)),
            (Op::BuildList, _) => format!("[{items}]"),
            (Op::BuildSet, _) => format!("{{{items}}}"),
            (_, [only]) => format!("({only},)"),
            _ => format!("({items})"),
        };
        Self { expression, result: brief(pool, result), loc }
    }
}

/// `1:4-1:9  2 * 3 => 6`
impl fmt::Display for Folded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  {} => {}", position(self.loc), self.expression, self.result)
    }
}

/// The `repr` of a constant, unless it is long: a chain of additions would repeat each partial sum twice over.
fn brief(pool: &Pool, id: Const) -> String {
    const LONGEST: usize = 200;
    if pool.data(id).len().max(pool.members(id).len()) > LONGEST {
        return "...".into();
    }
    let mut text = String::new();
    write_constant(pool, id, "", &mut text);
    text
}

//! From a unit's instructions to its code object.

use sapwood_syntax::Tree;

use crate::assemble::Assembler;
use crate::flow::graph::Graph;
use crate::flow::{Output, PASSES, Pass, Scratch, Work};
use crate::ir::{Instr, Unit};
use crate::object::{Code, Const, Pool};

/// Optimises and assembles one unit after another, in buffers that it keeps.
#[derive(Debug, Default)]
pub struct Backend {
    graph: Graph,
    output: Output,
    scratch: Scratch,
    assembler: Assembler,
}

/// Is shown the work of the back end as it happens. [`Recorder`](crate::dis::Recorder) writes it all down.
///
/// Inner functions are finished before the code that holds them, and one unit's events are never mixed with another's.
pub trait Observer {
    /// The tree has been [rewritten](crate::optimize_tree), and code is about to be generated from it.
    fn tree(&mut self, _tree: &Tree) {}

    /// A pass has run, whether or not it changed anything.
    fn pass(&mut self, _pass: &'static Pass, _state: &State<'_>) {}

    /// An operation on constants was replaced by its result.
    fn fold(&mut self, _fold: &Fold<'_>) {}

    /// The unit has been assembled.
    fn finished(&mut self, _code: Const, _pool: &Pool) {}
}

/// A unit between two passes. [`Flow::of_state`](crate::dis::Flow::of_state) reads it.
#[derive(Clone, Copy, Debug)]
pub struct State<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) unit: &'a Unit,
    pub(crate) output: &'a Output,
    pub(crate) pool: &'a Pool,
}

/// One step of constant folding.
#[derive(Clone, Copy, Debug)]
pub struct Fold<'a> {
    /// The instruction that will no longer run, with the location of its whole expression.
    pub operation: Instr,
    /// What it would have worked on.
    pub operands: &'a [Const],
    /// What it would have made.
    pub result: Const,
    /// Where those constants are.
    pub pool: &'a Pool,
}

impl Backend {
    /// Makes the code object for `unit`, as a constant in `pool`. The unit is left fit only for [`Unit::clear`].
    pub fn finish(&mut self, unit: &mut Unit, pool: &mut Pool, observer: Option<&mut (dyn Observer + '_)>) -> Const {
        let Self { graph, output, scratch, assembler } = self;
        let mut work = Work { unit, pool, output, scratch, observer: observer.map(|observer| observer as _) };
        for pass in PASSES {
            (pass.run)(graph, &mut work);
            if let Some(observer) = &mut work.observer {
                observer.pass(pass, &State { graph, unit: work.unit, output: work.output, pool: work.pool });
            }
        }
        let Work { unit, pool, output, observer, .. } = work;
        let assembled = assembler.assemble(graph, unit.first_line);
        let code = Code {
            name: unit.name,
            qualname: unit.qualname,
            first_line: unit.first_line,
            flags: unit.flags,
            positional: unit.positional_only + unit.positional_or_keyword,
            positional_only: unit.positional_only,
            keyword_only: unit.keyword_only,
            stack_size: output.stack_size,
            bytecode: pool.bytes(assembled.bytecode),
            consts: pool.tuple(&output.consts),
            names: pool.tuple(&unit.names),
            variables: pool.tuple(&output.variables),
            variable_kinds: pool.bytes(&output.kinds),
            line_table: pool.bytes(assembled.line_table),
            exception_table: pool.bytes(assembled.exception_table),
        };
        let code = pool.code(code);
        if let Some(observer) = observer {
            observer.finished(code, pool);
        }
        code
    }
}

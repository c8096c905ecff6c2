//! The flow graph, and the passes that improve it and make it ready to assemble. [`PASSES`] lists them in order.

mod borrow;
mod cold;
mod constant_tests;
mod depth;
mod evaluate;
mod fold;
mod frame;
pub(crate) mod graph;
mod handlers;
mod inline;
mod lines;
mod lower;
mod nops;
mod peephole;
mod superinstructions;
mod swaps;
mod threading;
mod unbound;
mod unreachable;
mod unused_constants;

use sapwood_source::Lang;

use crate::backend::Observer;
use crate::ir::{Instr, Unit};
use crate::object::{Const, Name, Pool};
use graph::Graph;

/// One step of the back end.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// A short name, such as `fold-constants`.
    pub name: &'static str,
    pub(crate) run: fn(&mut Graph, &mut Work<'_>),
    english: &'static str,
    chinese: &'static str,
}

impl Pass {
    /// What the pass does, in a sentence.
    pub fn summary(&self, lang: Lang) -> &'static str {
        match lang {
            Lang::En => self.english,
            Lang::Zh => self.chinese,
        }
    }
}

/// The passes, in the order that they run. Any other order gives other code than CPython's.
pub const PASSES: &[Pass] = &[
    BUILD_GRAPH,
    FIND_HANDLERS,
    INLINE_EXITS,
    REMOVE_UNREACHABLE,
    // Before anything is erased, since whether a `NOP` stays depends on the lines around it.
    PROPAGATE_LINES,
    DECIDE_CONSTANT_TESTS,
    FOLD_CONSTANTS,
    THREAD_JUMPS,
    SIMPLIFY_SWAPS,
    REMOVE_UNUSED_VALUES,
    // Again, for the branches that the decided tests never take.
    REMOVE_UNREACHABLE,
    REMOVE_NOPS,
    REMOVE_UNUSED_CONSTANTS,
    // Before loads are joined, since only unchecked ones can be.
    CHECK_UNBOUND_LOCALS,
    JOIN_SUPERINSTRUCTIONS,
    MOVE_COLD_BLOCKS,
    PROPAGATE_LINES,
    LOWER_SHORT_CIRCUITS,
    // While `SETUP_*` still says how deep each handler starts.
    MEASURE_STACK,
    LAY_OUT_FRAME,
    LOWER_PSEUDO_INSTRUCTIONS,
    // Only now is it settled which jumps go backwards.
    LOWER_CONDITIONAL_JUMPS,
    // Last, since any later change could break what it proves.
    BORROW_LOADS,
];

macro_rules! passes {
    ($($PASS:ident = $name:literal $run:path, $english:literal $chinese:literal;)*) => {$(
        const $PASS: Pass = Pass { name: $name, run: $run, english: $english, chinese: $chinese };
    )*};
}

passes! {
    BUILD_GRAPH = "build-graph" build_graph,
        "The generated instructions are cut into basic blocks, at each label and after each jump."
        "把生成的指令在每个标号处和每条跳转之后切开，得到基本块。";
    FIND_HANDLERS = "find-handlers" handlers::run,
        "Each instruction learns which block handles its exceptions."
        "为每条指令找出处理其异常的基本块。";
    INLINE_EXITS = "inline-exits" inline::run,
        "A jump to a short block that returns, or to a block without a line, becomes a copy of that block."
        "若跳转的目标是很短的返回块或没有行号的块，就用该块的副本代替跳转。";
    REMOVE_UNREACHABLE = "remove-unreachable" unreachable::run,
        "Blocks that no path reaches are removed."
        "删除任何路径都到达不了的基本块。";
    PROPAGATE_LINES = "propagate-lines" lines::run,
        "An instruction without a line takes that of the one before it; a shared exit is copied for each branch."
        "没有行号的指令沿用前一条指令的行号；多个分支共用的出口为每个分支各复制一份。";
    DECIDE_CONSTANT_TESTS = "decide-constant-tests" constant_tests::run,
        "Tests of constants are decided now, and small integers are loaded directly."
        "对常量的判断在编译时完成，小整数改为直接装入。";
    FOLD_CONSTANTS = "fold-constants" peephole::run,
        "Operations on constants are computed now, and neighbouring instructions are simplified."
        "常量折叠：常量之间的运算在编译时算出，并对相邻指令做窥孔优化。";
    THREAD_JUMPS = "thread-jumps" threading::run,
        "A jump that lands on another jump goes straight to where that one goes."
        "跳转到另一条跳转的指令，改为直接跳到最终目标。";
    SIMPLIFY_SWAPS = "simplify-swaps" swaps::run,
        "Swaps of stack values are shortened, or avoided by reordering the stores after them."
        "缩短连续的栈交换，或通过调整其后存储指令的顺序省去交换。";
    REMOVE_UNUSED_VALUES = "remove-unused-values" nops::remove_unused_values,
        "Values that are pushed only to be popped are removed, and so are the gaps that earlier passes left."
        "删除刚入栈就出栈的值，以及前面各遍留下的空操作。";
    REMOVE_NOPS = "remove-nops" nops::remove_nops_and_jumps,
        "Jumps to the next instruction are removed, and every NOP that is not the only trace of its line."
        "删除跳到下一条指令的跳转；NOP 只在独自代表一行源代码时保留。";
    REMOVE_UNUSED_CONSTANTS = "remove-unused-constants" unused_constants::run,
        "Constants that nothing loads any more are dropped, and the rest are renumbered."
        "丢弃不再使用的常量，其余常量重新编号。";
    CHECK_UNBOUND_LOCALS = "check-unbound-locals" unbound::run,
        "A load of a variable that may have no value yet is made to check."
        "读取可能尚未赋值的变量时，改用带检查的指令。";
    JOIN_SUPERINSTRUCTIONS = "join-superinstructions" superinstructions::run,
        "Two loads or stores of local variables in a row become one instruction."
        "把连续两条局部变量的读写合并为一条超级指令。";
    MOVE_COLD_BLOCKS = "move-cold-blocks" cold::run,
        "Blocks that only an exception reaches move to the end."
        "把只有发生异常才会执行的基本块移到末尾。";
    LOWER_SHORT_CIRCUITS = "lower-short-circuits" lower::short_circuits,
        "The jumps of `and` and `or` become a copy, a test and a conditional jump."
        "把 `and` 和 `or` 的跳转展开为复制、求真值和条件跳转。";
    MEASURE_STACK = "measure-stack" depth::run,
        "The greatest depth of the stack is worked out."
        "计算栈的最大深度。";
    LAY_OUT_FRAME = "lay-out-frame" frame::run,
        "Variables get their slots, and the instructions that set up cells and generators are added."
        "为变量分配槽位，并加入建立闭包单元和生成器的指令。";
    LOWER_PSEUDO_INSTRUCTIONS = "lower-pseudo-instructions" lower::pseudo_instructions,
        "Instructions that only the compiler knows are replaced or removed."
        "替换或删除只在编译器内部使用的伪指令。";
    LOWER_CONDITIONAL_JUMPS = "lower-conditional-jumps" lower::conditional_jumps,
        "Conditional jumps are made to go forwards, and NOT_TAKEN marks where each falls through."
        "让条件跳转一律向前，并用 NOT_TAKEN 标出不跳转的分支。";
    BORROW_LOADS = "borrow-loads" borrow::run,
        "A load skips the reference count where the variable is sure to outlive the value on the stack."
        "若变量一定比栈上的值存活得久，读取时就不增加引用计数。";
}

/// What a pass works with, besides the graph.
pub(crate) struct Work<'a> {
    pub unit: &'a mut Unit,
    pub pool: &'a mut Pool,
    pub output: &'a mut Output,
    pub scratch: &'a mut Scratch,
    pub observer: Option<&'a mut dyn Observer>,
}

/// What the passes find out for the code object, besides its instructions.
#[derive(Debug, Default)]
pub(crate) struct Output {
    /// Empty until the unused constants are dropped, when the unit's own table is emptied.
    pub consts: Vec<Const>,
    /// The name and the kind of each slot of the frame. Empty until that is laid out.
    pub variables: Vec<Name>,
    pub kinds: Vec<u8>,
    pub stack_size: u32,
}

/// Buffers that mean nothing between passes, kept to save allocating them again.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    indices: Vec<u32>,
    masks: Vec<u64>,
    instrs: Vec<Instr>,
    heat: Vec<cold::Heat>,
    loans: Vec<borrow::Loan>,
    handlers: handlers::Scratch,
    fold: fold::Scratch,
}

fn build_graph(graph: &mut Graph, work: &mut Work<'_>) {
    work.output.consts.clear();
    work.output.variables.clear();
    work.output.kinds.clear();
    graph.build(&mut work.unit.code);
}

//! Evaluation: the module's real bytecode, run on the value stack one instruction at a time.

mod heap;
mod machine;
mod narrate;
mod operations;
mod show;

use rustc_hash::FxHashSet;
use sapwood_bytecode::Module;
use sapwood_bytecode::dis::{EdgeKind, Flow, Row};
use sapwood_bytecode::ir::Op;
use sapwood_source::Span;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Comprehension, ModKind, Stmt, StmtKind};
use sapwood_value::{Error, ErrorKind, Value};

use self::heap::{Object, Ref};
use self::machine::{Machine, Next, Variable, is_silent};
use self::narrate::Before;
use super::{FILENAME, Subject, mention};
use crate::messages::evaluation as say;
use crate::steps::{Ending, Item, PanelId, Phase, Script, View};

/// The most instructions that are run, told or not.
pub const MAX_INSTRUCTIONS: usize = 500_000;

/// The most items and bytes that a run may make, copy and search.
pub const MAX_WORK: usize = 8_000_000;

type Run<T> = Result<T, Halt>;

/// Why the machine cannot go on.
#[derive(Debug)]
enum Halt {
    Raised(Error),
    NotDefined(String),
    Assertion,
    /// The value of this formula is needed.
    Unknown(Ref),
    Call,
    Import,
    /// The answer depends on which objects CPython shares.
    Undecided,
    SetOrder,
    Resized,
    TooMuchWork,
    TooManyInstructions,
    Unsupported,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::TooLarge => Self::TooMuchWork,
            ErrorKind::Undecided => Self::Undecided,
            _ => Self::Raised(error),
        }
    }
}

/// `root` is what the module was compiled as, and `listing` the panel with its instructions.
pub(super) fn tell(
    script: &mut Script,
    subject: &Subject<'_>,
    module: &Module,
    root: ModKind,
    listing: PanelId,
    values: &[(String, Value)],
) -> (Ending, Option<String>) {
    let (lang, during) = (script.lang, [Phase::Evaluate]);
    let stack = script.add_panel(say::stack(lang), View::Stack, &during);
    let columns = vec![say::name(lang), say::value(lang)];
    let variables = script.add_panel(say::variables(lang), View::Table { columns }, &during);
    script.begin(Phase::Evaluate);
    let mut machine = Machine::new(&module.pool, module.code());
    let unbound = crate::bridge::unbound_names(subject.tree);
    for (_, variable) in machine.variables.iter_mut().filter(|(name, _)| unbound.contains(*name)) {
        *variable = Variable::Unbound;
    }
    let mut evaluation = Evaluation {
        script,
        subject,
        machine,
        root,
        listing,
        stack,
        variables,
        noted: Vec::new(),
        place: Span::default(),
    };
    let program = program(subject, Flow::of_code(&module.pool, module.code(), FILENAME));
    match evaluation.run(&program, values) {
        Ok(()) => (Ending::Finished, evaluation.finish()),
        Err((halt, row)) => (evaluation.halt(halt, row), None),
    }
}

struct Instruction {
    row: Row,
    span: Option<Span>,
    /// The index of the instruction that it may jump to.
    target: usize,
    /// Whether it is the call in `for ... in call(...)`.
    starts_loop: bool,
}

fn program(subject: &Subject<'_>, flow: Flow) -> Vec<Instruction> {
    let starts: Vec<usize> =
        flow.blocks.iter().scan(0, |next, block| Some(std::mem::replace(next, *next + block.rows.len()))).collect();
    let iterated = iterated_spans(subject.tree);
    let mut program = Vec::new();
    for block in flow.blocks {
        let target =
            block.edges.iter().find(|edge| edge.kind == EdgeKind::Jump).map_or(0, |edge| starts[edge.to as usize]);
        program.extend(block.rows.into_iter().map(|row| {
            let span = subject.span(row.loc);
            let starts_loop = row.op == Op::Call && span.is_some_and(|span| iterated.contains(&span));
            Instruction { row, span, target, starts_loop }
        }));
    }
    program
}

fn iterated_spans(tree: &Tree) -> FxHashSet<Span> {
    let loops = tree
        .all::<Stmt>()
        .filter_map(|(_, stmt)| if let StmtKind::For { iter, .. } = stmt.kind { Some(iter) } else { None });
    loops.chain(tree.all::<Comprehension>().map(|(_, clause)| clause.iter)).map(|iter| tree[iter].span).collect()
}

struct Evaluation<'a> {
    script: &'a mut Script,
    subject: &'a Subject<'a>,
    machine: Machine<'a>,
    root: ModKind,
    listing: PanelId,
    stack: PanelId,
    variables: PanelId,
    /// The nodes of the tree that have a value beside them.
    noted: Vec<usize>,
    /// The source of the last instruction that had any.
    place: Span,
}

impl Evaluation<'_> {
    fn run<'p>(&mut self, program: &'p [Instruction], values: &[(String, Value)]) -> Result<(), (Halt, &'p Row)> {
        for (name, value) in values {
            self.machine.bind(name, value.as_ref()).map_err(|halt| (halt, &program[0].row))?;
        }
        self.show_state();
        self.script.step(say::start(self.script.lang), Span::default());

        let mut at = 0;
        for _ in 0..MAX_INSTRUCTIONS {
            let (instruction, following) = (&program[at], program.get(at + 1).map(|next| next.row.op));
            let Instruction { row, span, target, starts_loop } = instruction;
            self.place = span.unwrap_or(self.place);
            // `return None` at the end of a module is not in the source.
            let is_epilogue = following == Some(Op::ReturnValue) && !matches!(self.root, ModKind::Expression { .. });
            // `not x` and `if x` read better than `not bool(x)` and `if bool(x)`.
            let keeps_formula = row.op == Op::ToBool
                && matches!(following, Some(Op::UnaryNot | Op::PopJumpIfFalse | Op::PopJumpIfTrue))
                && matches!(self.machine.heap.get(self.machine.peek(1)), Object::Formula(..));
            if is_silent(row.op) || keeps_formula {
                at += 1;
                continue;
            }
            let (arg, before) =
                (row.arg.unwrap_or(0), (!self.script.is_full()).then(|| Before::of(&self.machine, row)));
            let next =
                if *starts_loop { self.machine.call_range(arg as usize) } else { self.machine.execute(row.op, arg) };
            let next = next.map_err(|halt| {
                self.script.point_at(self.listing, at);
                (halt, row)
            })?;
            if next == Next::End {
                self.script.point_at(self.listing, at);
                return Ok(());
            }
            match before {
                Some(before) => self.tell_instruction(at, instruction, &before, next, is_epilogue),
                None => self.script.skip(1, self.place),
            }
            at = if next == Next::Target { *target } else { at + 1 };
        }
        Err((Halt::TooManyInstructions, &program[at].row))
    }

    fn tell_instruction(
        &mut self,
        at: usize,
        instruction: &Instruction,
        before: &Before,
        next: Next,
        is_epilogue: bool,
    ) {
        let Instruction { row, span, .. } = instruction;
        let told = before.tell(self.script, &self.machine, row, next);
        if row.op == Op::JumpBackward {
            self.subject.erase_notes(self.script, &mut self.noted);
        }
        if let Some(value) = told.value.filter(|_| !is_epilogue) {
            self.noted.extend(self.subject.note(self.script, *span, &value));
        }
        self.show_state();
        self.script.point_at(self.listing, at);
        self.script.step(told.text, self.place);
    }

    /// Brings the panels up to date. Past the last told step, that shows the state at the end.
    fn show_state(&mut self) {
        let Machine { heap, stack, variables, dirt, .. } = &mut self.machine;
        self.script.fill(self.stack, stack.iter().map(|&object| Item::new([heap.show(object)], None)));
        if std::mem::take(&mut dirt.everything) || dirt.variables.len() > variables.len() {
            dirt.variables = (0..variables.len()).collect();
        }
        for at in dirt.variables.drain(..) {
            let item = match variables[at] {
                // The compiler's own, for annotations.
                ("__annotate__" | "__conditional_annotations__", _) => None,
                (name, Variable::Bound(value)) => Some(Item::new([name.to_owned(), heap.show(value)], None)),
                _ => None,
            };
            if item.as_ref() != self.script.get(self.variables, at) {
                self.script.set(self.variables, at, item);
            }
        }
    }

    fn finish(&mut self) -> Option<String> {
        let lang = self.script.lang;
        let returned = self.machine.stack.pop();
        let value = if let ModKind::Expression { .. } = self.root { returned } else { self.machine.last_value };
        let result = value.and_then(|value| self.machine.heap.repr(value));
        let text = match value.map(|value| (self.machine.heap.get(value), self.machine.heap.show(value))) {
            Some((_, shown)) if result.is_some() => say::ends_with_value(lang, shown),
            Some((Object::Formula(..), shown)) => say::ends_with_formula(lang, shown),
            Some((_, shown)) => say::ends_unwritten(lang, shown),
            None => say::ends(lang),
        };
        self.conclude(text);
        result
    }

    fn halt(&mut self, halt: Halt, row: &Row) -> Ending {
        let (lang, source) = (self.script.lang, self.subject.excerpt(self.place));
        let stop = |text| (text, Ending::Stopped);
        let raise = |exception: String| match self.is_inside_try() {
            true => stop(say::raises_inside_try(lang, exception)),
            false => (say::raises(lang, exception), Ending::Failed),
        };
        let (text, ending) = match halt {
            Halt::Raised(error) => raise(sapwood_draw::shorten(&error.to_string(), 200).into_owned()),
            Halt::NotDefined(name) => raise(format!("NameError: name '{name}' is not defined")),
            Halt::Assertion => raise("AssertionError".into()),
            Halt::Unknown(formula) => stop(say::needs_value(lang, self.machine.heap.show(formula))),
            Halt::Call => stop(say::stops_at_call(lang, source)),
            Halt::Import => stop(say::stops_at_import(lang, source)),
            Halt::Undecided => stop(say::undecided(lang, source)),
            Halt::SetOrder => stop(say::set_order(lang)),
            Halt::Resized => stop(say::resized(lang)),
            Halt::TooMuchWork => stop(say::too_much_work(lang)),
            Halt::TooManyInstructions => stop(say::too_many_instructions(lang, MAX_INSTRUCTIONS)),
            Halt::Unsupported => stop(say::unsupported(lang, source, mention(row))),
        };
        self.conclude(text);
        ending
    }

    fn conclude(&mut self, text: String) {
        self.show_state();
        self.script.conclude(text, self.place);
    }

    fn is_inside_try(&self) -> bool {
        let is_try = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Try { .. } | StmtKind::TryStar { .. });
        self.subject.tree.all::<Stmt>().any(|(_, stmt)| is_try(stmt) && stmt.span.contains(self.place))
    }
}

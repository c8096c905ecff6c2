//! From the tree to three-address code, checking types on the way (sections 6.3 to 6.9).
//!
//! There is one translator for all three styles of jump. Every forward jump is made with a hole and backpatched; the
//! styles differ in whether a condition may fall through, and in how targets are printed.

mod constant;
mod convert;
mod declare;
mod event;
mod expression;
mod function;
mod jumps;
mod place;
mod scope;
mod statement;

pub use event::{Conversion, Event, EventKind};
use rustc_hash::FxHashMap;
use sapwood_source::{Diagnostic, Lang, Span};

use self::function::Signature;
use self::scope::Scopes;
use self::statement::Exits;
use crate::code::{FunctionId, Instruction, Op, Operand, Program, Temp};
use crate::messages::{syntax, translate as say};
use crate::syntax::{ExprId, MAX_DEPTH, Tree, TypeExprId, parse};
use crate::types::{Offsets, TypeId, Types};
use crate::{Model, Order, Refusable, descend};

/// How to translate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The style of jumping code.
    pub jumps: Jumps,
    /// The order of array elements in memory.
    pub order: Order,
    /// The widths of the types.
    pub model: Model,
    /// The language of diagnostics and headings.
    pub lang: Lang,
}

/// A style of jumping code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Jumps {
    /// Control falls through where it can (section 6.6.5).
    #[default]
    Fall,
    /// Each comparison has a jump for both outcomes (Fig. 6.37).
    Plain,
    /// As [`Plain`](Self::Plain), with numbered instructions and the lists of section 6.7.
    Backpatch,
}

/// The most warnings that are kept.
const MAX_WARNINGS: usize = 100;

/// Parses and translates a program.
pub fn compile(source: &str, options: Options) -> Result<Program, Diagnostic> {
    translate(&parse(source, options.lang)?, options, None)
}

/// Translates a tree. If there is a list of `events`, each thing done is added to it.
pub fn translate(tree: &Tree, options: Options, events: Option<&mut Vec<Event>>) -> Result<Program, Diagnostic> {
    let mut translator = Translator::new(tree, options, events);
    translator.program().map_err(|error| *error)?;
    translator.number_labels();
    Ok(translator.out)
}

/// The book's `E.addr` and `E.type`.
#[derive(Clone, Copy)]
struct Value {
    address: Operand,
    ty: TypeId,
}

struct Translator<'a> {
    tree: &'a Tree,
    out: Program,
    lang: Lang,
    events: Option<&'a mut Vec<Event>>,
    /// Whether names need no declaration.
    snippet: bool,
    scopes: Scopes,
    /// The offsets of the variables of the program, or of the current function.
    offsets: Offsets,
    function: Option<FunctionId>,
    signatures: Vec<Signature<'a>>,
    /// The loops and switches that enclose this point, outermost first.
    exits: Vec<Exits>,
    /// The type that each `record { }` made, since several names may share one.
    records: FxHashMap<TypeExprId, TypeId>,
    kept: FxHashMap<ExprId, Value>,
    /// The numbers of the program's own names that look like temporaries, largest first.
    taken_temps: Vec<u32>,
    /// The position of the label that was placed last.
    last_label: Option<usize>,
    depth: u32,
}

impl<'a> Translator<'a> {
    fn new(tree: &'a Tree, options: Options, events: Option<&'a mut Vec<Event>>) -> Self {
        let spellings = tree.names.spellings();
        let numbers = spellings.iter().filter_map(|name| name.strip_prefix('t').filter(|n| !n.starts_with('0')));
        let mut taken_temps: Vec<u32> = numbers.filter_map(|number| number.parse().ok()).collect();
        taken_temps.sort_unstable_by(|a, b| b.cmp(a));
        let out = Program {
            options,
            code: Vec::with_capacity(tree.expr_count()),
            variables: Vec::new(),
            functions: Vec::new(),
            types: Types::new(options.model),
            names: tree.names.clone(),
            width: 0,
            answer: None,
            lists: Vec::new(),
            warnings: Vec::new(),
            overflow: tree.overflow,
            may_be_whole: tree.may_be_whole.clone(),
            main: None,
            labels: Vec::new(),
            holes: Vec::new(),
            last_temp: 0,
        };
        Self {
            tree,
            out,
            lang: options.lang,
            events,
            snippet: tree.is_snippet(),
            scopes: Scopes::new(spellings.len()),
            offsets: Offsets::START,
            function: None,
            signatures: Vec::new(),
            exits: Vec::new(),
            records: FxHashMap::default(),
            kept: FxHashMap::default(),
            taken_temps,
            last_label: None,
            depth: 0,
        }
    }

    fn program(&mut self) -> Refusable<()> {
        self.announce_functions()?;
        self.outermost_block()?;
        self.call_main()?;
        self.out.width = self.offsets.end();
        self.function_bodies()
    }

    /// The index of the next instruction: the book's `nextinstr`.
    #[inline]
    fn here(&self) -> usize {
        self.out.code.len()
    }

    #[inline]
    fn emit(&mut self, op: Op, span: Span) {
        self.out.code.push(Instruction { op, span });
    }

    #[inline]
    fn new_temp(&mut self) -> Temp {
        self.out.last_temp += 1;
        while self.taken_temps.pop_if(|taken| *taken == self.out.last_temp).is_some() {
            self.out.last_temp += 1;
        }
        Temp(self.out.last_temp)
    }

    /// Emits an instruction that assigns a fresh temporary.
    #[inline]
    fn compute(&mut self, span: Span, op: impl FnOnce(Temp) -> Op) -> Operand {
        let to = self.new_temp();
        self.emit(op(to), span);
        Operand::Temp(to)
    }

    /// Tells the watcher, if there is one, about source whose code began at `start`.
    #[inline(always)]
    fn tell(&mut self, span: Span, start: usize, kind: impl FnOnce() -> EventKind) {
        if let Some(events) = &mut self.events {
            events.push(Event { kind: kind(), span, code: start..self.out.code.len() });
        }
    }

    #[inline]
    fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Refusable<T>) -> Refusable<T> {
        if self.depth == MAX_DEPTH {
            return refuse(syntax::too_deep(self.lang, MAX_DEPTH), span);
        }
        self.depth += 1;
        let result = descend(self.depth, || work(self));
        self.depth -= 1;
        result
    }

    #[cold]
    fn warn(&mut self, warning: impl FnOnce(&Self) -> Diagnostic) {
        match self.out.warnings.len() {
            ..MAX_WARNINGS => self.out.warnings.push(warning(self)),
            MAX_WARNINGS => self.out.warnings.push(Diagnostic::warning(say::more_warnings(self.lang), None)),
            _ => {}
        }
    }
}

#[cold]
fn refuse<T>(message: String, span: Span) -> Refusable<T> {
    Err(Box::new(Diagnostic::error(message, span)))
}

#[cold]
fn refuse_with_help<T>(message: String, span: Span, help: String) -> Refusable<T> {
    Err(Box::new(Diagnostic::error(message, span).with_help(help)))
}

//! From a tree and its scopes to instructions: one [`Unit`](crate::ir::Unit) for each code object.
//!
//! The code is written plainly, with every jump and constant that the source suggests. The flow graph tidies it.
//! Each module here adds the methods for one family of constructs to [`Generator`].

mod annotation;
mod assign;
mod block;
mod call;
mod class;
mod comprehension;
mod condition;
mod display;
mod exception;
mod expr;
mod frame;
mod function;
mod generic;
mod import;
mod lint;
mod pattern;
mod stmt;
mod string;
mod variable;
mod with;

use std::cell::Cell;

use sapwood_source::Span;
use sapwood_syntax::tree::{Expr, ModKind, Stmt, Text};
use sapwood_syntax::{ErrorKind, Tree, Warning};

use crate::error::{Result, syntax_error, unplaced};
use crate::ir::{Label, Loc, Op, PYTHON_VERSION};
use crate::object::{Const, Name, Pool};
use crate::prepare::Context;
use crate::scope::{ScopeId, Scopes, Traits};
use crate::{Backend, Observer};
use frame::Frame;

/// How many instructions a module may have beyond what its size explains.
///
/// A `finally` block is copied for each way out of its `try`, so nested ones double the code at every level.
pub const MAX_EXTRA_INSTRUCTIONS: usize = 8_000_000;

/// What code generation works from and with.
pub(crate) struct Job<'a> {
    pub tree: &'a Tree,
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub scopes: &'a mut Scopes,
    pub warnings: &'a mut Vec<Warning>,
    /// `None` if only errors and warnings are wanted.
    pub backend: Option<&'a mut Backend>,
    pub observer: Option<&'a mut dyn Observer>,
}

/// The memory that is kept from one module to the next.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    #[expect(clippy::vec_box, reason = "frames are large, and move between here and the generator")]
    spare_frames: Vec<Box<Frame>>,
    names: Vec<Name>,
    numbered_names: Vec<(usize, usize)>,
    text: Vec<u8>,
    shadowed: Vec<comprehension::Shadowed>,
}

/// The code object of the whole tree.
pub(crate) fn generate<'a>(job: Job<'a>, buffers: &'a mut Buffers) -> Result<Const> {
    let Job { tree, context, pool, scopes, warnings, backend, observer } = job;
    buffers.shadowed.clear();
    let mut generator = Generator {
        frame: buffers.spare_frames.pop().unwrap_or_default(),
        outer: Vec::new(),
        budget: MAX_EXTRA_INSTRUCTIONS + 64 * (tree.all::<Expr>().len() + tree.all::<Stmt>().len()),
        is_interactive: matches!(tree[tree.root()].kind, ModKind::Interactive { .. }),
        muted: 0,
        recent_line: Cell::default(),
        tree,
        context,
        pool,
        scopes,
        warnings,
        backend,
        observer,
        buffers,
    };
    let code = generator.module();
    generator.buffers.spare_frames.push(generator.frame);
    code
}

struct Generator<'a> {
    tree: &'a Tree,
    context: &'a Context,
    pool: &'a mut Pool,
    scopes: &'a mut Scopes,
    warnings: &'a mut Vec<Warning>,
    backend: Option<&'a mut Backend>,
    observer: Option<&'a mut dyn Observer>,
    buffers: &'a mut Buffers,
    /// The code object being written.
    frame: Box<Frame>,
    /// Those that wait for it, outermost first.
    #[expect(clippy::vec_box, reason = "as in `Buffers`")]
    outer: Vec<Box<Frame>>,
    /// How many instructions the code objects that are not yet finished may have.
    budget: usize,
    /// Whether expression statements at the top level print their values.
    is_interactive: bool,
    /// Above 0 while writing the second copy of a `finally` block, whose warnings have been given.
    muted: u32,
    /// The number and the bytes of the line that was last looked up. Most nodes are on the same one.
    recent_line: Cell<(i32, Span)>,
}

impl Generator<'_> {
    fn module(&mut self) -> Result<Const> {
        let tree = self.tree;
        let name = self.pool.name("<module>");
        self.start_frame(ScopeId::MODULE, name, name, 1);
        self.emit(Op::Resume, 0, Loc::new(0, 1, 0, 0));
        match tree[tree.root()].kind {
            ModKind::Module { body, .. } | ModKind::Interactive { body } => {
                let loc = tree[body].first().map_or(Loc::new(1, 1, 0, 0), |&first| self.loc(tree[first].span));
                if self.frame.traits.contains(Traits::CONDITIONAL_ANNOTATIONS) {
                    self.emit(Op::BuildSet, 0, loc);
                    self.emit_name(Op::StoreName, self.scopes.known.conditional_annotations, loc);
                }
                self.namespace_body(body, loc)?;
                self.load_const(Const::NONE, Loc::NONE);
            }
            ModKind::Expression { body } => self.expression(body)?,
            ModKind::FunctionType { .. } => unreachable!("a signature comment is refused before this stage"),
        }
        Ok(self.assemble())
    }

    #[inline(always)]
    fn loc(&self, span: Span) -> Loc {
        let (line, bytes) = self.recent_line.get();
        if bytes.start <= span.start && span.start <= span.end && span.end < bytes.end {
            return Loc::new(line, line, (span.start - bytes.start) as i32, (span.end - bytes.start) as i32);
        }
        self.loc_on_another_line(span)
    }

    #[inline(never)]
    fn loc_on_another_line(&self, span: Span) -> Loc {
        let location = self.tree.location(span);
        // A tree without source has no lines, and so never takes the short way.
        self.recent_line
            .set((location.end.line as i32, self.tree.lines().line_span(location.end.line).unwrap_or_default()));
        location.into()
    }

    #[inline(always)]
    fn emit(&mut self, op: Op, arg: u32, loc: Loc) {
        self.frame.unit.code.emit(op, arg, loc);
    }

    /// Adds an instruction that takes no argument.
    #[inline(always)]
    fn op(&mut self, op: Op, loc: Loc) {
        self.emit(op, 0, loc);
    }

    fn emit_all(&mut self, instructions: &[(Op, u32)], loc: Loc) {
        for &(op, arg) in instructions {
            self.emit(op, arg, loc);
        }
    }

    /// Adds an instruction whose argument is an entry of `co_names`.
    fn emit_name(&mut self, op: Op, name: Name, loc: Loc) {
        let index = self.frame.unit.names.add(name);
        self.emit(op, index, loc);
    }

    #[inline]
    fn load_const(&mut self, value: impl Into<Const>, loc: Loc) {
        let index = self.frame.unit.consts.add(value.into());
        self.emit(Op::LoadConst, index, loc);
    }

    fn load_int(&mut self, value: impl Into<i64>, loc: Loc) {
        let value = self.pool.int(value.into());
        self.load_const(value, loc);
    }

    /// Loads a tuple of identifiers, which are not mangled.
    fn load_names(&mut self, names: impl Iterator<Item = Text>, loc: Loc) {
        self.buffers.names.clear();
        self.buffers.names.extend(names.map(|name| self.scopes.recent.intern(self.tree, name, self.pool)));
        let tuple = self.pool.tuple(&self.buffers.names);
        self.load_const(tuple, loc);
    }

    #[inline]
    fn labels<const N: usize>(&mut self) -> [Label; N] {
        std::array::from_fn(|_| self.label())
    }

    #[inline]
    fn label(&mut self) -> Label {
        self.frame.unit.code.label()
    }

    #[inline]
    fn bind(&mut self, label: Label) {
        self.frame.unit.code.bind(label);
    }

    #[inline(always)]
    fn jump(&mut self, op: Op, target: Label, loc: Loc) {
        self.frame.unit.code.jump(op, target, loc);
    }

    /// A jump that only the layout of the code calls for, such as that over an `else`.
    fn skip_to(&mut self, target: Label) {
        self.jump(Op::JumpNoInterrupt, target, Loc::NONE);
    }

    /// An identifier as written.
    #[inline]
    fn identifier(&mut self, text: Text) -> Name {
        self.scopes.recent.intern(self.tree, text, self.pool)
    }

    /// An identifier as it is meant here, which in a class may be `_C__x`.
    #[inline]
    fn mangled(&mut self, text: Text) -> Name {
        let name = self.identifier(text);
        self.scopes.mangle(self.frame.scope, name, self.pool)
    }

    /// The place among `names` of the first repeat of the first name that has one.
    fn first_repeat(&mut self, names: impl Iterator<Item = Option<Text>>) -> Option<usize> {
        let numbered = &mut self.buffers.numbered_names;
        numbered.clear();
        let mut number = |name| self.scopes.recent.intern(self.tree, name, self.pool).index();
        numbered.extend(names.enumerate().filter_map(|(at, name)| Some((number(name?), at))));
        numbered.sort_unstable();
        let repeats = numbered.array_windows().filter(|[(name, _), (next, _)]| name == next);
        repeats.map(|&[(_, first), (_, second)]| (first, second)).min().map(|(_, second)| second)
    }

    fn fail<T>(&self, span: Span, message: impl Into<String>) -> Result<T> {
        Err(syntax_error(self.tree, span, message))
    }

    /// Refuses syntax that the parser knows from a later version of Python.
    fn too_new(&self, span: Span, what: &str) -> Result {
        let (major, minor) = PYTHON_VERSION;
        self.fail(span, format!("{what} cannot be compiled for Python {major}.{minor}"))
    }

    /// To be called wherever the code can grow faster than the tree.
    fn check_size(&self) -> Result {
        if self.frame.unit.code.position() > self.budget {
            let message = "too much bytecode: nested 'finally' blocks or captures in a pattern multiply it";
            return Err(unplaced(ErrorKind::MemoryError, message));
        }
        Ok(())
    }
}

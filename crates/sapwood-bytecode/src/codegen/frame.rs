//! Starting and finishing code objects, and making functions of them.

use std::mem;

use sapwood_syntax::ErrorKind;
use sapwood_syntax::tree::{Node, StmtId};

use super::Generator;
use super::block::Block;
use crate::error::{Result, unplaced};
use crate::ir::operand::{FunctionAttribute, Intrinsic1, Resume, flags};
use crate::ir::{Label, Loc, Op, Unit};
use crate::object::{Const, Name};
use crate::scope::{Binding, Role, ScopeId, ScopeKind, Symbol, Traits, Usage};

/// A code object being written, with all that must be remembered while writing it.
#[derive(Debug, Default)]
pub(super) struct Frame {
    pub unit: Unit,
    pub scope: ScopeId,
    pub kind: ScopeKind,
    pub traits: Traits,
    /// `scope`, or the inlined comprehension in it that is being written.
    pub innermost: ScopeId,
    /// The loops, `try`s and `with`s around the statement being written.
    pub blocks: Vec<Block>,
    /// Whether that statement may be skipped.
    pub is_conditional: bool,
    /// The annotated assignments for `__annotate__`, each with its number if it may be skipped.
    pub annotated: Vec<(StmtId, Option<u32>)>,
    pub conditional_annotations: u32,
    /// In a class: each `x` of `self.x = ...` in the functions inside.
    pub static_attributes: Vec<Name>,
    /// Where the nearest class around this frame is in [`Generator::outer`].
    pub class: Option<usize>,
    /// In a generator or coroutine: where `StopIteration` is caught and made a `RuntimeError`.
    stop_iteration: Option<Label>,
}

/// A finished code object. It keeps its frame until the free variables have been read from it.
#[must_use]
pub(super) struct Finished {
    code: Const,
    frame: Box<Frame>,
}

impl Generator<'_> {
    /// The scope that `node` opens here.
    pub(super) fn scope_of(&self, node: impl Into<Node>, role: Role) -> ScopeId {
        self.scopes.opened_by(self.frame.innermost, node, role).expect("both walks meet the same scopes")
    }

    /// Puts the current code object aside and starts one for `scope`.
    pub(super) fn enter(&mut self, scope: ScopeId, name: Name, first_line: i32) {
        let qualname = self.qualname(scope, name);
        let class = if self.frame.kind == ScopeKind::Class { Some(self.outer.len()) } else { self.frame.class };
        let frame = self.buffers.spare_frames.pop().unwrap_or_default();
        self.outer.push(mem::replace(&mut self.frame, frame));
        self.scopes.open(scope);
        self.start_frame(scope, name, qualname, first_line);
        self.frame.class = class;
        self.emit(Op::Resume, Resume::Start as u32, Loc::new(first_line, first_line, 0, 0));
    }

    /// Covers all of a generator or coroutine that has just been entered, so that `StopIteration` cannot leak out.
    pub(super) fn catch_stop_iteration(&mut self) {
        let (handler, position) = (self.label(), self.frame.unit.code.position());
        self.jump(Op::SetupCleanup, handler, Loc::NONE);
        self.frame.unit.code.move_tail(position, 0);
        self.frame.stop_iteration = Some(handler);
    }

    /// Finishes the current code object, which returns the value on its stack, and goes back to the one around it.
    pub(super) fn leave(&mut self) -> Finished {
        let code = self.assemble();
        self.scopes.close(self.frame.scope);
        let outer = self.outer.pop().expect("the module is never left");
        Finished { code, frame: mem::replace(&mut self.frame, outer) }
    }

    /// As [`Self::leave`], for code that returns `None` if it runs off its end.
    pub(super) fn leave_with_none(&mut self) -> Finished {
        self.load_const(Const::NONE, Loc::NONE);
        if let Some(handler) = self.frame.stop_iteration {
            self.op(Op::ReturnValue, Loc::NONE);
            self.bind(handler);
            self.emit_all(&[(Op::CallIntrinsic1, Intrinsic1::StopIterationError as u32), (Op::Reraise, 1)], Loc::NONE);
            self.load_const(Const::NONE, Loc::NONE);
        }
        self.leave()
    }

    /// Pushes a function that runs `finished`. The values of `attributes` are on the stack, the last on top.
    pub(super) fn make_function(
        &mut self,
        finished: Finished,
        attributes: &[Option<FunctionAttribute>],
        loc: Loc,
    ) -> Result {
        let frees = &finished.frame.unit.frees;
        for &name in frees.iter() {
            let is_class_cell = self.frame.kind == ScopeKind::Class && self.scopes.known.class_cell(name).is_some();
            let is_cell = is_class_cell || self.scopes.binding(self.frame.scope, name) == Binding::Cell;
            let Unit { cells, frees, .. } = &self.frame.unit;
            let index =
                if is_cell { cells.index_of(name) } else { frees.index_of(name).map(|at| at + cells.len() as u32) };
            // CPython fails too, or crashes, if a class assigns to `__classdict__` and has a generic method.
            let Some(index) = index else {
                let message =
                    format!("an inner scope needs '{}', which is hidden by another use", self.pool.text(name));
                return Err(unplaced(ErrorKind::SystemError, message));
            };
            self.emit(Op::LoadClosure, index, loc);
        }
        let closure = (!frees.is_empty()).then_some(FunctionAttribute::Closure);
        if closure.is_some() {
            self.emit(Op::BuildTuple, frees.len() as u32, loc);
        }
        self.load_const(finished.code, loc);
        self.op(Op::MakeFunction, loc);
        for &attribute in attributes.iter().chain([&closure]).rev().flatten() {
            self.emit(Op::SetFunctionAttribute, attribute as u32, loc);
        }
        self.buffers.spare_frames.push(finished.frame);
        Ok(())
    }

    /// Makes the current frame that of an empty code object for `scope`.
    pub(super) fn start_frame(&mut self, scope: ScopeId, name: Name, qualname: Name, first_line: i32) {
        let (frame, kind, traits) = (&mut *self.frame, self.scopes[scope].kind, self.scopes[scope].traits);
        (frame.scope, frame.innermost, frame.kind, frame.traits) = (scope, scope, kind, traits);
        (frame.is_conditional, frame.conditional_annotations) = (false, 0);
        (frame.class, frame.stop_iteration) = (None, None);
        frame.blocks.clear();
        frame.annotated.clear();
        frame.static_attributes.clear();
        frame.unit.clear();
        (frame.unit.name, frame.unit.qualname, frame.unit.first_line) = (name, qualname, first_line);
        frame.unit.flags = code_flags(kind, traits) | self.context.future_flags;
        self.number_variables();
    }

    /// Ends the current code with a return and hands it to the back end.
    pub(super) fn assemble(&mut self) -> Const {
        self.op(Op::ReturnValue, Loc::NONE);
        self.budget = self.budget.saturating_sub(self.frame.unit.code.position());
        match &mut self.backend {
            Some(backend) => backend.finish(&mut self.frame.unit, self.pool, self.observer.as_deref_mut()),
            None => Const::NONE,
        }
    }

    /// Parameters get the first slots. Cells and free variables are numbered in alphabetical order.
    fn number_variables(&mut self) {
        let Frame { unit, scope, traits, .. } = &mut *self.frame;
        let shared = &mut self.buffers.names;
        shared.clear();
        let mut symbols = self.scopes.symbols(*scope);
        while let Some(id) = symbols.next(self.scopes) {
            let Symbol { name, usage, binding, .. } = self.scopes[id];
            if usage.contains(Usage::PARAMETER) {
                let slot = unit.locals.add(name);
                self.scopes[id].slot = (binding == Binding::Local).then_some(slot);
            }
            if matches!(binding, Binding::Cell | Binding::Free)
                || usage.intersects(Usage::INLINED_CELL | Usage::PASSES_THROUGH)
            {
                shared.push(name);
            }
        }
        unit.parameters = unit.locals.len() as u32;

        shared.sort_unstable_by_key(|&name| self.pool.data(name));
        for &name in shared.iter() {
            let (binding, usage) = (self.scopes.binding(*scope, name), self.scopes.usage(*scope, name));
            if binding == Binding::Cell || usage.contains(Usage::INLINED_CELL) {
                unit.cells.add(name);
            }
            if binding == Binding::Free || usage.contains(Usage::PASSES_THROUGH) {
                unit.frees.add(name);
            }
        }
        for (name, is_made) in self.scopes.known.class_cells() {
            if traits.contains(is_made) {
                unit.cells.add(name);
            }
        }
    }

    /// The qualified name of `scope`, which is about to be entered: `C.method.<locals>.helper`.
    fn qualname(&mut self, scope: ScopeId, name: Name) -> Name {
        let parent = match (self.frame.kind, self.outer.last()) {
            (ScopeKind::Module | ScopeKind::Class | ScopeKind::Function | ScopeKind::Comprehension, _) | (_, None) => {
                &self.frame
            }
            // The scopes of annotations and type parameters do not show.
            (_, Some(outer)) => outer,
        };
        if parent.kind == ScopeKind::Module {
            return name;
        }
        if matches!(self.scopes[scope].kind, ScopeKind::Function | ScopeKind::Class) {
            let variable = self.scopes.mangle(parent.scope, name, self.pool);
            if self.scopes.binding(parent.scope, variable) == Binding::DeclaredGlobal {
                return name;
            }
        }
        let separator: &[u8] = if parent.kind == ScopeKind::Function { b".<locals>." } else { b"." };
        let text = &mut self.buffers.text;
        text.clear();
        for part in [self.pool.data(parent.unit.qualname), separator, self.pool.data(name)] {
            text.extend_from_slice(part);
        }
        self.pool.name(str::from_utf8(text).expect("names are UTF-8"))
    }
}

/// The flags that follow from the scope alone. A function adds those for its parameters and docstring.
fn code_flags(kind: ScopeKind, traits: Traits) -> u32 {
    let is_function = kind.is_function_like();
    let (yields, awaits) = (traits.contains(Traits::GENERATOR), traits.contains(Traits::COROUTINE));
    let bits = [
        (is_function, flags::OPTIMIZED | flags::NEWLOCALS),
        (is_function && traits.contains(Traits::NESTED), flags::NESTED),
        (traits.contains(Traits::METHOD), flags::METHOD),
        (is_function && yields && !awaits, flags::GENERATOR),
        (is_function && yields && awaits, flags::ASYNC_GENERATOR),
        (!yields && awaits, flags::COROUTINE),
    ];
    bits.into_iter().fold(0, |all, (is_set, bit)| if is_set { all | bit } else { all })
}

//! Comprehensions and generator expressions.
//!
//! A generator expression is a function that is called at once with its outermost iterator. The others are usually
//! *inlined*: their loops run in the code around them, which saves the old values of their variables on the stack.

use std::mem;

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{Comprehension, ExprId, ExprKind, Id, List};

use super::Generator;
use super::block::Block;
use super::expr::Awaited;
use crate::error::Result;
use crate::ir::{Loc, Op};
use crate::scope::{Binding, Role, ScopeId, ScopeKind, Symbol, SymbolId, Traits, Usage};

/// What a comprehension makes, and of what.
#[derive(Clone, Copy)]
pub(super) enum Product {
    Generator(ExprId),
    List(ExprId),
    Set(ExprId),
    Dict(ExprId, ExprId),
}

/// A symbol as it was before an inlined comprehension gave its name another meaning.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shadowed {
    id: SymbolId,
    usage: Usage,
    binding: Binding,
    /// The slot whose value is saved on the stack, if the comprehension assigns to the name.
    saved: Option<u32>,
}

/// What all the clauses of one comprehension share.
#[derive(Clone, Copy)]
struct Whole {
    product: Product,
    span: Span,
    loc: Loc,
}

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn comprehension(&mut self, id: ExprId, product: Product, clauses: List<Id<Comprehension>>) -> Result {
        let (clauses, span) = (&self.tree[clauses], self.tree[id].span);
        let (scope, loc) = (self.scope_of(id, Role::Body), self.loc(span));
        let (whole, traits) = (Whole { product, span, loc }, self.scopes[scope].traits);
        let Comprehension { iter, is_async, .. } = self.tree[clauses[0]];
        let (name, build) = match product {
            Product::Generator(_) => ("<genexpr>", None),
            Product::List(_) => ("<listcomp>", Some(Op::BuildList)),
            Product::Set(_) => ("<setcomp>", Some(Op::BuildSet)),
            Product::Dict(..) => ("<dictcomp>", Some(Op::BuildMap)),
        };
        if let (Some(build), true) = (build, traits.contains(Traits::INLINED)) {
            self.iterator(iter, is_async)?;
            return self.inlined(scope, loc, |this| {
                this.emit_all(&[(build, 0), (Op::Swap, 2)], loc);
                this.clause(whole, clauses, 0)
            });
        }

        let name = self.pool.name(name);
        self.enter(scope, name, loc.line);
        self.frame.unit.positional_or_keyword = 1;
        match build {
            Some(build) => self.emit(build, 0, loc),
            None => self.catch_stop_iteration(),
        }
        self.emit(Op::LoadFast, 0, loc);
        self.clause(whole, clauses, 0)?;
        if build.is_some() {
            self.op(Op::ReturnValue, loc);
        }
        let code = self.leave_with_none();
        self.make_function(code, &[], loc)?;
        self.iterator(iter, is_async)?;
        self.emit(Op::Call, 0, loc);
        if build.is_some() && traits.contains(Traits::COROUTINE) {
            self.await_top(Awaited::Value, loc);
        }
        Ok(())
    }

    /// The loop of the first of `clauses`, over the iterator on the stack. `depth` other iterators lie beneath that.
    fn clause(&mut self, whole: Whole, clauses: &[Id<Comprehension>], depth: u32) -> Result {
        let Comprehension { iter, is_async, .. } = self.tree[clauses[0]];
        let [next, exhausted] = self.labels();
        self.bind(next);
        let repeat = |this: &mut Self| {
            let loc = this.iteration(whole, clauses, depth + 1)?;
            this.jump(Op::Jump, next, loc);
            Ok(())
        };
        if is_async {
            let send = self.await_next(exhausted, whole.loc);
            self.in_block(Block::Counted, whole.span, repeat)?;
            self.bind(exhausted);
            self.jump(Op::EndAsyncFor, send, whole.loc);
        } else {
            self.jump(Op::ForIter, exhausted, self.loc(self.tree[iter].span));
            repeat(self)?;
            self.end_for(exhausted);
        }
        Ok(())
    }

    /// What the first of `clauses` does with the item on the stack. Returns the place for the jump back.
    fn iteration(&mut self, whole: Whole, clauses: &[Id<Comprehension>], depth: u32) -> Result<Loc> {
        let tree = self.tree;
        let (Comprehension { target, ifs, .. }, inner) = (tree[clauses[0]], &clauses[1..]);
        let rejected = self.label();
        self.expression(target)?;
        tree[ifs].iter().try_for_each(|&test| self.jump_if(test, false, rejected))?;
        let (Product::Generator(element) | Product::List(element) | Product::Set(element) | Product::Dict(element, _)) =
            whole.product;
        let mut loc = self.loc(tree[element].span);
        if inner.is_empty() {
            self.expression(element)?;
            match whole.product {
                Product::Generator(_) => {
                    self.yield_top(loc);
                    self.op(Op::PopTop, loc);
                }
                Product::List(_) => self.emit(Op::ListAppend, depth + 1, loc),
                Product::Set(_) => self.emit(Op::SetAdd, depth + 1, loc),
                Product::Dict(_, value) => {
                    self.expression(value)?;
                    loc = Loc { line: loc.line, column: loc.column, ..self.loc(tree[value].span) };
                    self.emit(Op::MapAdd, depth + 1, loc);
                }
            }
        } else {
            grow_stack(|| self.inner_clause(whole, inner, depth))?;
        }
        self.bind(rejected);
        Ok(loc)
    }

    fn inner_clause(&mut self, whole: Whole, clauses: &[Id<Comprehension>], depth: u32) -> Result {
        let Comprehension { iter, is_async, .. } = self.tree[clauses[0]];
        // `for y in [f(x)]` is a way to name a value, and needs no loop.
        if let ExprKind::List { elts, .. } | ExprKind::Tuple { elts, .. } = self.tree[iter].kind
            && let [only] = self.tree[elts]
            && self.starred(only).is_none()
            && !is_async
        {
            self.expression(only)?;
            return self.iteration(whole, clauses, depth).map(drop);
        }
        self.iterator(iter, is_async)?;
        self.clause(whole, clauses, depth)
    }

    /// Has `loops` turn the iterator on the stack into a result, with the names of `scope` in force meanwhile.
    fn inlined(&mut self, scope: ScopeId, loc: Loc, loops: impl FnOnce(&mut Self) -> Result) -> Result {
        let first = self.buffers.shadowed.len();
        let saved = self.shadow_names(scope, loc);
        let [raised, done] = self.labels();
        if saved > 0 {
            self.emit(Op::Swap, saved + 1, loc);
            self.jump(Op::SetupFinally, raised, loc);
        }
        let around = mem::replace(&mut self.frame.innermost, scope);
        loops(self)?;
        self.frame.innermost = around;

        if saved > 0 {
            let restore_values = |this: &mut Self| {
                this.emit(Op::Swap, saved + 1, loc);
                for slot in this.buffers.shadowed[first..].iter().rev().filter_map(|name| name.saved) {
                    this.frame.unit.code.emit(Op::StoreFastMaybeNull, slot, loc);
                }
            };
            self.op(Op::PopBlock, Loc::NONE);
            self.skip_to(done);
            // The exception takes the place of the unfinished result.
            self.bind(raised);
            self.emit_all(&[(Op::Swap, 2), (Op::PopTop, 0)], Loc::NONE);
            restore_values(self);
            self.emit(Op::Reraise, 0, Loc::NONE);
            self.bind(done);
            restore_values(self);
        }
        for Shadowed { id, usage, binding, .. } in self.buffers.shadowed.drain(first..) {
            let symbol = &mut self.scopes[id];
            (symbol.usage, symbol.binding, symbol.slot) = (usage, binding, None);
        }
        Ok(())
    }

    /// Gives each name the meaning that it has in `scope`, and pushes the old value of each that `scope` assigns to.
    /// Returns how many values that is.
    fn shadow_names(&mut self, scope: ScopeId, loc: Loc) -> u32 {
        let hides_class = self.frame.kind == ScopeKind::Class && !self.is_inlining();
        let has_dictionary = !self.frame.kind.is_function_like();
        let mut count = 0;
        let mut symbols = self.scopes.symbols(scope);
        while let Some(inner) = symbols.next(self.scopes) {
            let Symbol { name, usage, binding, .. } = self.scopes[inner];
            if usage.contains(Usage::PARAMETER) || binding == Binding::Unknown {
                continue;
            }
            let id = self.scopes.find(self.frame.scope, name).expect("resolution adds inlined names to their parents");
            let outer = &mut self.scopes[id];
            let mut before = Shadowed { id, usage: outer.usage, binding: outer.binding, saved: None };
            let is_same = match (binding, outer.binding) {
                // What is free in the comprehension means what it does outside. A cell can take a free variable's slot.
                (Binding::Free, _) | (Binding::Cell, Binding::Free) | (Binding::Local, Binding::Hidden) => true,
                (inner, outer) => inner == outer,
            };
            if hides_class || !is_same {
                (outer.usage, outer.binding) = (usage, binding);
            }
            if usage.contains(Usage::ASSIGNED) && !usage.contains(Usage::NONLOCAL) {
                if has_dictionary && outer.binding == Binding::Local {
                    outer.binding = Binding::Hidden;
                }
                let is_free = outer.binding == Binding::Free;
                // In `class C[T: [a for __U in b], __U]`, the name is known to be private only by now.
                let slot = self.frame.unit.locals.add(self.scopes.mangle(self.frame.scope, name, self.pool));
                self.emit(Op::LoadFastAndClear, slot, loc);
                if binding == Binding::Cell {
                    let cell = if is_free { self.free_index(name) } else { self.frame.unit.cells.add(name) };
                    self.emit(Op::MakeCell, cell, loc);
                }
                if has_dictionary {
                    self.frame.unit.hidden.add(name);
                }
                before.saved = Some(slot);
                count += 1;
            }
            self.scopes[id].slot = None;
            self.buffers.shadowed.push(before);
        }
        count
    }
}

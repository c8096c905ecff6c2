//! Gives every symbol its binding.
//!
//! On the way down, a scope learns which names the functions around it bind: those are free in it, and others are
//! global. On the way up it learns which of its variables the scopes inside want: those become cells.

use sapwood_source::grow_stack;
use sapwood_syntax::Tree;

use super::{Binding, Scope, ScopeId, ScopeKind, Scopes, Symbol, SymbolId, Traits, Usage};
use crate::error::{Result, syntax_error};
use crate::object::{Name, Pool};

pub(super) fn resolve(scopes: &mut Scopes, tree: &Tree, pool: &Pool) -> Result {
    scopes.surroundings.reset(pool.count());
    Resolver { scopes, tree, pool }.scope(ScopeId::MODULE, None)
}

/// What the scopes around the current one say of each name, with a way back to what they said before.
#[derive(Debug, Default)]
pub(super) struct Surroundings {
    by_name: Vec<Outside>,
    undo: Vec<(Name, Outside)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Outside {
    is_bound: bool,
    is_type_parameter: bool,
}

impl Surroundings {
    fn reset(&mut self, names: usize) {
        self.by_name.clear();
        self.by_name.resize(names, Outside::default());
        self.undo.clear();
    }

    fn change(&mut self, name: Name, change: impl FnOnce(&mut Outside)) {
        let entry = &mut self.by_name[name.index()];
        let before = *entry;
        change(entry);
        if *entry != before {
            self.undo.push((name, before));
        }
    }

    fn restore(&mut self, changes: usize) {
        for (name, before) in self.undo.drain(changes..).rev() {
            self.by_name[name.index()] = before;
        }
    }
}

struct Resolver<'a> {
    scopes: &'a mut Scopes,
    tree: &'a Tree,
    pool: &'a Pool,
}

impl Resolver<'_> {
    /// `class` is the class whose dictionary this scope can see.
    fn scope(&mut self, id: ScopeId, class: Option<ScopeId>) -> Result {
        let mut symbols = self.scopes.symbols(id);
        while let Some(symbol) = symbols.next(self.scopes) {
            let binding = self.binding(symbol, class)?;
            self.scopes[symbol].binding = binding;
            if binding == Binding::Free {
                self.escape(symbol);
            }
        }
        if self.scopes[id].first_child.is_none() {
            return Ok(());
        }
        let changes = self.scopes.surroundings.undo.len();
        if id != ScopeId::MODULE {
            self.scopes.open(id);
            self.surround(id);
        }
        grow_stack(|| self.children(id, class))?;
        if id != ScopeId::MODULE {
            self.scopes.close(id);
            self.scopes.surroundings.restore(changes);
        }
        Ok(())
    }

    /// What a symbol means, judged by its own scope and those around it.
    fn binding(&self, id: SymbolId, class: Option<ScopeId>) -> Result<Binding> {
        let Symbol { name, usage, .. } = self.scopes[id];
        let outside = self.scopes.surroundings.by_name[name.index()];
        if usage.contains(Usage::NONLOCAL) {
            return self.check_nonlocal(id, outside).map(|()| Binding::Free);
        }
        if usage.contains(Usage::GLOBAL) {
            return Ok(Binding::DeclaredGlobal);
        }
        if usage.intersects(Usage::BOUND) {
            return Ok(Binding::Local);
        }
        // An annotation reads a name as its class would: what the class binds hides the functions around it.
        let in_class = class.map_or(Usage::empty(), |class| self.scopes.usage(class, name));
        let is_hidden = in_class.intersects(Usage::BOUND) && !in_class.contains(Usage::NONLOCAL);
        Ok(if in_class.contains(Usage::GLOBAL) {
            Binding::DeclaredGlobal
        } else if outside.is_bound && !is_hidden {
            Binding::Free
        } else {
            Binding::Global
        })
    }

    fn check_nonlocal(&self, id: SymbolId, outside: Outside) -> Result {
        let symbol = &self.scopes[id];
        let name = self.pool.text(symbol.name);
        let message = if symbol.usage.contains(Usage::GLOBAL) {
            format!("name '{name}' is nonlocal and global")
        } else if symbol.scope == ScopeId::MODULE {
            "nonlocal declaration not allowed at module level".to_owned()
        } else if !outside.is_bound {
            format!("no binding for nonlocal '{name}' found")
        } else if outside.is_type_parameter {
            format!("nonlocal binding not allowed for type parameter '{name}'")
        } else {
            return Ok(());
        };
        let declaration = self.scopes.declarations.iter().find(|&&(declared, _)| declared == id);
        Err(syntax_error(self.tree, declaration.expect("a nonlocal was declared").1, message))
    }

    /// Adds scope `id` to the surroundings, for the scopes inside it. They cannot see what a class binds.
    fn surround(&mut self, id: ScopeId) {
        let is_class = self.scopes[id].kind == ScopeKind::Class;
        let mut symbols = self.scopes.symbols(id);
        while let Some(symbol) = symbols.next(self.scopes) {
            let Symbol { name, usage, binding, .. } = self.scopes[symbol];
            if binding == Binding::Local {
                self.scopes.surroundings.change(name, |outside| {
                    outside.is_bound |= !is_class;
                    outside.is_type_parameter = usage.contains(Usage::TYPE_PARAMETER);
                });
            } else if usage.contains(Usage::GLOBAL) && !is_class {
                self.scopes.surroundings.change(name, |outside| outside.is_bound = false);
            }
        }
        if is_class {
            for (name, _) in self.scopes.known.class_cells() {
                self.scopes.surroundings.change(name, |outside| outside.is_bound = true);
            }
        }
    }

    fn children(&mut self, id: ScopeId, class: Option<ScopeId>) -> Result {
        let Scope { kind, traits, first_child, .. } = self.scopes[id];
        let class = if kind == ScopeKind::Class { Some(id) } else { class };
        let mut may_have_cells = false;

        let mut next = first_child;
        while let Some(child) = next {
            let inner = self.scopes[child];
            self.scope(child, class.filter(|_| inner.traits.contains(Traits::SEES_CLASS)))?;
            let is_display = inner.kind == ScopeKind::Comprehension && !inner.traits.contains(Traits::GENERATOR);
            if is_display && !traits.contains(Traits::SEES_CLASS) {
                self.inline(child, id);
                may_have_cells = true;
            }
            next = inner.next_sibling;
        }

        // Only now, since a variable of a later comprehension may be what an earlier scope gets.
        let mut next = first_child;
        while let Some(child) = next {
            if self.scopes[child].traits.contains(Traits::HAS_ESCAPES) {
                may_have_cells |= self.take_requests(child, id);
            }
            next = self.scopes[child].next_sibling;
        }
        if may_have_cells {
            self.make_cells(id);
        }
        Ok(())
    }

    /// Makes the names of a comprehension names of `parent`, in whose code object it will run.
    fn inline(&mut self, comprehension: ScopeId, parent: ScopeId) {
        self.scopes[comprehension].traits |= Traits::INLINED;
        let in_class = self.scopes[parent].kind == ScopeKind::Class;
        let mut symbols = self.scopes.symbols(comprehension);
        while let Some(inner) = symbols.next(self.scopes) {
            let Symbol { name, usage, mut binding, .. } = self.scopes[inner];
            if usage.contains(Usage::PARAMETER) {
                continue;
            }
            let outer = self.scopes.find_or_add(parent, name);
            let is_new = self.scopes[outer].binding == Binding::Unknown;
            // The comprehension reads its parent's variable directly, so that needs no cell for its sake.
            let mut is_direct = !in_class && self.scopes[outer].usage.intersects(Usage::BOUND);
            // A class body cannot read its own `__class__` cell, so neither can code that is inlined in it.
            if in_class && binding == Binding::Free && self.scopes.known.class_cell(name).is_some() {
                (binding, is_direct) = (Binding::Global, true);
                self.scopes[inner].binding = Binding::Unknown;
            }
            if is_direct && !usage.contains(Usage::CAPTURED) {
                self.scopes[inner].usage -= Usage::ESCAPES;
            }
            let outer = &mut self.scopes[outer];
            if is_new {
                (outer.usage, outer.binding) = (usage - Usage::WANTED - Usage::ESCAPES, binding);
            }
            outer.usage |= usage & (Usage::INLINED_CELL | Usage::CAPTURED);
            if binding == Binding::Cell {
                outer.usage |= Usage::INLINED_CELL;
            }
        }
    }

    /// Notes in `parent` the variables that `child` asks it for. Returns whether any symbol is now wanted.
    fn take_requests(&mut self, child: ScopeId, parent: ScopeId) -> bool {
        let is_inlined = self.scopes[child].traits.contains(Traits::INLINED);
        let in_class = self.scopes[parent].kind == ScopeKind::Class;
        let mut is_any_wanted = false;
        let mut symbols = self.scopes.symbols(child);
        while let Some(inner) = symbols.next(self.scopes) {
            let Symbol { name, usage, binding, .. } = self.scopes[inner];
            if !usage.contains(Usage::ESCAPES) {
                continue;
            }
            if in_class && let Some(cell) = self.scopes.known.class_cell(name) {
                self.scopes[parent].traits |= cell;
                continue;
            }
            let outer = self.scopes.find_or_add(parent, name);
            let outer = &mut self.scopes[outer];
            outer.usage |= Usage::WANTED;
            if binding == Binding::Free && !is_inlined {
                outer.usage |= Usage::CAPTURED;
            }
            if outer.binding == Binding::Unknown {
                outer.binding = Binding::Free;
            }
            is_any_wanted = true;
        }
        is_any_wanted
    }

    /// A wanted variable of a function becomes a cell. Any other request is passed outwards.
    fn make_cells(&mut self, id: ScopeId) {
        let Scope { kind, traits, .. } = self.scopes[id];
        let mut symbols = self.scopes.symbols(id);
        while let Some(symbol) = symbols.next(self.scopes) {
            let Symbol { usage, binding, .. } = self.scopes[symbol];
            if binding == Binding::Local && kind.is_function_like() {
                if usage.intersects(Usage::WANTED | Usage::INLINED_CELL) {
                    self.scopes[symbol].binding = Binding::Cell;
                }
            } else if usage.contains(Usage::WANTED) {
                self.escape(symbol);
                if kind == ScopeKind::Class || traits.contains(Traits::SEES_CLASS) {
                    self.scopes[symbol].usage |= Usage::PASSES_THROUGH;
                }
            }
        }
    }

    fn escape(&mut self, symbol: SymbolId) {
        self.scopes[symbol].usage |= Usage::ESCAPES;
        let scope = self.scopes[symbol].scope;
        self.scopes[scope].traits |= Traits::HAS_ESCAPES;
    }
}

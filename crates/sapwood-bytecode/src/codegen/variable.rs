//! Reading, assigning and deleting a variable: one of four families of instructions, chosen by its binding.

use sapwood_syntax::tree::{Context, Text};

use super::Generator;
use crate::ir::{Loc, Op};
use crate::object::Name;
use crate::scope::{Binding, ScopeKind, Traits};

impl Generator<'_> {
    /// Loads, stores or deletes the variable that is written `name`.
    #[inline]
    pub(super) fn variable(&mut self, name: Name, ctx: Context, loc: Loc) {
        let name = self.scopes.mangle(self.frame.scope, name, self.pool);
        let Some(id) = self.scopes.find(self.frame.scope, name) else {
            let slot = self.frame.unit.names.add(name);
            return self.by_name(slot, ctx, loc);
        };
        let binding = self.scopes[id].binding;
        let slot = match self.scopes[id].slot {
            Some(slot) => slot,
            None => {
                let slot = self.new_slot(name, binding);
                *self.scopes[id].slot.insert(slot)
            }
        };
        let choose = |ops: [Op; 3]| ops[ctx as usize];
        let is_load = ctx == Context::Load;
        match binding {
            _ if self.is_fast(binding) => self.emit(choose([Op::LoadFast, Op::StoreFast, Op::DeleteFast]), slot, loc),
            Binding::Global if !self.frame.kind.is_function_like() => self.by_name(slot, ctx, loc),
            Binding::Global | Binding::DeclaredGlobal => {
                if is_load && binding == Binding::Global && self.load_class_dict(loc) {
                    return self.emit(Op::LoadFromDictOrGlobals, slot, loc);
                }
                // The low bit of `LOAD_GLOBAL`'s argument is a flag.
                let arg = slot << u32::from(is_load);
                self.emit(choose([Op::LoadGlobal, Op::StoreGlobal, Op::DeleteGlobal]), arg, loc);
            }
            Binding::Cell | Binding::Free => {
                if is_load && self.load_class_dict(loc) {
                    return self.emit(Op::LoadFromDictOrDeref, slot, loc);
                }
                self.emit(choose([Op::LoadDeref, Op::StoreDeref, Op::DeleteDeref]), slot, loc);
            }
            Binding::Local | Binding::Hidden | Binding::Unknown => self.by_name(slot, ctx, loc),
        }
    }

    pub(super) fn store(&mut self, name: Text, loc: Loc) {
        let name = self.identifier(name);
        self.variable(name, Context::Store, loc);
    }

    /// Uses a variable that the compiler names, such as `__module__`.
    pub(super) fn implicit(&mut self, name: &str, ctx: Context, loc: Loc) {
        let name = self.pool.name(name);
        self.variable(name, ctx, loc);
    }

    /// The argument of `LOAD_DEREF` for a free variable.
    pub(super) fn free_index(&mut self, name: Name) -> u32 {
        self.frame.unit.cells.len() as u32 + self.frame.unit.frees.add(name)
    }

    /// Uses one of this code object's cells, even in a class body, where a name would mean the class's dictionary.
    pub(super) fn emit_cell(&mut self, op: Op, name: Name, loc: Loc) {
        let index = self.frame.unit.cells.add(name);
        self.emit(op, index, loc);
    }

    #[inline(always)]
    fn is_fast(&self, binding: Binding) -> bool {
        binding == Binding::Hidden || (binding == Binding::Local && self.frame.kind.is_function_like())
    }

    fn new_slot(&mut self, name: Name, binding: Binding) -> u32 {
        match binding {
            _ if self.is_fast(binding) => self.frame.unit.locals.add(name),
            Binding::Cell => self.frame.unit.cells.add(name),
            Binding::Free => self.free_index(name),
            _ => self.frame.unit.names.add(name),
        }
    }

    /// A variable in the dictionary of a module or class.
    fn by_name(&mut self, slot: u32, ctx: Context, loc: Loc) {
        match ctx {
            // A comprehension in a class cannot see the class's variables, inlined or not.
            Context::Load if self.frame.kind == ScopeKind::Class && self.is_inlining() => {
                self.emit(Op::LoadGlobal, slot << 1, loc);
            }
            Context::Load => self.emit(Op::LoadName, slot, loc),
            Context::Store => self.emit(Op::StoreName, slot, loc),
            Context::Del => self.emit(Op::DeleteName, slot, loc),
        }
    }

    /// Pushes the dictionary of the class, if this is code that looks there first, and says whether it is.
    #[inline]
    fn load_class_dict(&mut self, loc: Loc) -> bool {
        if self.frame.traits.contains(Traits::SEES_CLASS) {
            let index = self.free_index(self.scopes.known.class_dict);
            self.emit(Op::LoadDeref, index, loc);
        } else if self.frame.kind == ScopeKind::Class && !self.is_inlining() {
            self.op(Op::LoadLocals, loc);
        } else {
            return false;
        }
        true
    }

    /// Whether an inlined comprehension is being written.
    pub(super) fn is_inlining(&self) -> bool {
        self.frame.innermost != self.frame.scope
    }
}

//! Reading, assigning and deleting a variable: one of four families of instructions, chosen by its binding.

use sapwood_syntax::tree::{Context, Text};

use super::Generator;
use crate::ir::{Loc, Op};
use crate::object::Name;
use crate::scope::{Binding, ScopeKind, SymbolId, Traits};

/// The instructions that load, store and delete one kind of variable.
type Family = [Op; 3];

const FAST: Family = [Op::LoadFast, Op::StoreFast, Op::DeleteFast];
const SHARED: Family = [Op::LoadDeref, Op::StoreDeref, Op::DeleteDeref];
const GLOBAL: Family = [Op::LoadGlobal, Op::StoreGlobal, Op::DeleteGlobal];
/// A variable in the dictionary of a module or class.
const BY_NAME: Family = [Op::LoadName, Op::StoreName, Op::DeleteName];

/// For each binding, its family in a module or class, and in a function.
const FAMILIES: [[Family; 2]; Binding::COUNT] = {
    let mut families = [[BY_NAME; 2]; Binding::COUNT];
    families[Binding::Local as usize] = [BY_NAME, FAST];
    families[Binding::Hidden as usize] = [FAST; 2];
    families[Binding::Cell as usize] = [SHARED; 2];
    families[Binding::Free as usize] = [SHARED; 2];
    families[Binding::Global as usize] = [BY_NAME, GLOBAL];
    families[Binding::DeclaredGlobal as usize] = [GLOBAL; 2];
    families
};

impl Generator<'_> {
    /// Loads, stores or deletes the variable that is written `name`.
    #[inline]
    pub(super) fn variable(&mut self, name: Name, ctx: Context, loc: Loc) {
        let name = self.scopes.mangle(self.frame.scope, name, self.pool);
        let symbol = self.scopes.find(self.frame.scope, name);
        let (binding, slot) =
            symbol.map_or((Binding::Unknown, None), |id| (self.scopes[id].binding, self.scopes[id].slot));
        let family = &FAMILIES[binding as usize][usize::from(self.frame.kind.is_function_like())];
        let slot = slot.unwrap_or_else(|| self.new_slot(name, symbol, binding, *family));
        let mut op = family[ctx as usize];
        if self.frame.kind == ScopeKind::Class || self.frame.traits.contains(Traits::SEES_CLASS) {
            op = self.in_sight_of_class(op, binding, loc);
        }
        // The low bit of `LOAD_GLOBAL`'s argument is a flag.
        self.emit(op, slot << u32::from(op == Op::LoadGlobal), loc);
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

    #[inline]
    fn new_slot(&mut self, name: Name, symbol: Option<SymbolId>, binding: Binding, family: Family) -> u32 {
        let unit = &mut self.frame.unit;
        let slot = match binding {
            Binding::Cell => unit.cells.add(name),
            Binding::Free => self.free_index(name),
            _ => if family == FAST { &mut unit.locals } else { &mut unit.names }.add(name),
        };
        if let Some(id) = symbol {
            self.scopes[id].slot = Some(slot);
        }
        slot
    }

    /// What `op` becomes in a class body, or in an annotation there. Both read the class's dictionary first.
    fn in_sight_of_class(&mut self, op: Op, binding: Binding, loc: Loc) -> Op {
        let in_body = self.frame.kind == ScopeKind::Class;
        let op = match op {
            // A comprehension cannot see the class's variables, inlined or not.
            Op::LoadName if self.is_inlining() => return Op::LoadGlobal,
            Op::LoadDeref if !self.is_inlining() => Op::LoadFromDictOrDeref,
            Op::LoadGlobal if binding == Binding::Global => Op::LoadFromDictOrGlobals,
            _ => return op,
        };
        if in_body {
            self.op(Op::LoadLocals, loc);
        } else {
            let index = self.free_index(self.scopes.known.class_dict);
            self.emit(Op::LoadDeref, index, loc);
        }
        op
    }

    /// Whether an inlined comprehension is being written.
    pub(super) fn is_inlining(&self) -> bool {
        self.frame.innermost != self.frame.scope
    }
}

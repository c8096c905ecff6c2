//! Which declaration a name stands for.

use crate::code::{FunctionId, VariableId};
use crate::syntax::Name;
use crate::types::TypeId;

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Variable(VariableId),
    Function(FunctionId),
}

/// The chain of symbol tables, kept as each name's current meaning and a log of what to put back.
pub(super) struct Scopes {
    meanings: Vec<Meaning>,
    hidden: Vec<(Name, Meaning)>,
    /// The length of `hidden` when each open block began.
    blocks: Vec<usize>,
    counts: Vec<Count>,
}

/// Each with the depth of the block that declared it. Records have names of their own, as in C.
#[derive(Clone, Copy, Default)]
struct Meaning {
    symbol: Option<(Symbol, usize)>,
    record: Option<(TypeId, usize)>,
}

/// How many variables have had a name.
#[derive(Clone, Copy, Default)]
struct Count {
    outside_functions: u32,
    /// With those outside, for the last function that used the name.
    in_function: Option<(FunctionId, u32)>,
}

impl Scopes {
    pub fn new(names: usize) -> Self {
        let (meanings, counts) = (vec![Meaning::default(); names], vec![Count::default(); names]);
        Self { meanings, hidden: Vec::new(), blocks: Vec::new(), counts }
    }

    pub fn depth(&self) -> usize {
        self.blocks.len()
    }

    pub fn open(&mut self) {
        self.blocks.push(self.hidden.len());
    }

    pub fn close(&mut self) {
        let start = self.blocks.pop().expect("a block is open");
        for (name, meaning) in self.hidden.drain(start..).rev() {
            self.meanings[name.index()] = meaning;
        }
    }

    #[inline]
    pub fn symbol(&self, name: Name) -> Option<Symbol> {
        self.meanings[name.index()].symbol.map(|(symbol, _)| symbol)
    }

    pub fn record(&self, name: Name) -> Option<TypeId> {
        self.meanings[name.index()].record.map(|(ty, _)| ty)
    }

    /// Returns whether the name was free in this block.
    pub fn declare(&mut self, name: Name, symbol: Symbol) -> bool {
        let depth = self.depth();
        self.hide(name).symbol.replace((symbol, depth)).is_none_or(|(_, earlier)| earlier < depth)
    }

    /// Returns whether the name was free in this block.
    pub fn declare_record(&mut self, name: Name, ty: TypeId) -> bool {
        let depth = self.depth();
        self.hide(name).record.replace((ty, depth)).is_none_or(|(_, earlier)| earlier < depth)
    }

    /// Gives a name that has no meaning one that outlasts every block.
    pub fn declare_outermost(&mut self, name: Name, symbol: Symbol) {
        self.meanings[name.index()].symbol = Some((symbol, 0));
    }

    /// Counts one more variable called `name` among those that the code of `function` can mention.
    pub fn count(&mut self, name: Name, function: Option<FunctionId>) -> u32 {
        let count = &mut self.counts[name.index()];
        let Some(function) = function else {
            count.outside_functions += 1;
            return count.outside_functions;
        };
        let before = count.in_function.filter(|&(last, _)| last == function).map_or(count.outside_functions, |c| c.1);
        count.in_function.insert((function, before + 1)).1
    }

    fn hide(&mut self, name: Name) -> &mut Meaning {
        self.hidden.push((name, self.meanings[name.index()]));
        &mut self.meanings[name.index()]
    }
}

//! Decides what each name refers to: a local, a global, or a variable that functions share through a cell.
//!
//! [`collect`] walks the tree and notes how each scope uses each name. [`resolve`] then walks the scopes alone and
//! gives each [`Symbol`] its [`Binding`].
//!
//! No scope has a hash table. Names are small numbers, and for each there is one chain that links its symbols in the
//! scopes that are *open*, innermost first. Finding a name in the current scope is therefore one array access.

mod collect;
mod collect_expr;
mod identifiers;
mod resolve;

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use bitflags::bitflags;
use rustc_hash::FxHashMap;
use sapwood_source::Span;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{ExprId, Node};

use crate::error::Result;
use crate::object::{Name, Pool};
use crate::prepare::Context;

/// The most scopes inside one another. CPython's parser gives up sooner, and qualified names grow with the square.
pub const MAX_SCOPE_DEPTH: usize = 3000;

/// Every scope of one module, with its symbols.
#[derive(Debug, Default)]
pub(crate) struct Scopes {
    pub known: KnownNames,
    pub recent: identifiers::RecentIdentifiers,
    scopes: Vec<Scope>,
    symbols: Vec<Symbol>,
    /// For each name, the head of its chain.
    innermost: Vec<Option<SymbolId>>,
    /// The scope that a node opens inside another.
    opened_by: FxHashMap<(ScopeId, Node, Role), ScopeId>,
    /// For each `Name` expression, its identifier before mangling.
    identifiers: Vec<Name>,
    /// Where `global` and `nonlocal` were declared, for the errors that only resolution finds.
    declarations: Vec<(SymbolId, Span)>,
    surroundings: resolve::Surroundings,
}

/// Names a [`Scope`]. A scope has a greater number than those around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ScopeId(u32);

impl ScopeId {
    pub const MODULE: Self = Self(0);
}

/// Names a [`Symbol`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SymbolId(NonZeroU32);

/// A region of the program with its own names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope {
    pub kind: ScopeKind,
    pub traits: Traits,
    /// The scope of a class's or module's `__annotate__`, once an annotated assignment has been seen.
    pub annotations: Option<ScopeId>,
    parent: ScopeId,
    /// The class whose name `__private` names take.
    class_name: Option<Name>,
    /// In the brackets and bases of `class C[__T](...)` only the type parameters are mangled. This is their scope.
    mangles_only: Option<ScopeId>,
    first_child: Option<ScopeId>,
    last_child: Option<ScopeId>,
    next_sibling: Option<ScopeId>,
    first_symbol: Option<SymbolId>,
    last_symbol: Option<SymbolId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    #[default]
    Module,
    Class,
    /// A `def` or a lambda.
    Function,
    Comprehension,
    Annotations,
    TypeParameters,
    TypeAlias,
    /// The bound or the default of a type parameter.
    TypeVariable,
}

impl ScopeKind {
    /// Whether variables live in numbered slots and not in a dictionary.
    pub fn is_function_like(self) -> bool {
        !matches!(self, Self::Module | Self::Class)
    }
}

/// Tells apart the scopes that one node opens: `def f[T](x: T)` has three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Body,
    Annotations,
    TypeParameters,
    Bound,
    Default,
}

bitflags! {
    /// What is known of a scope.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        const GENERATOR = 1;
        const COROUTINE = 1 << 1;
        /// Some scope around this one is function-like.
        const NESTED = 1 << 2;
        /// A function or comprehension directly in a class.
        const METHOD = 1 << 3;
        /// An annotation or type parameter scope in a class: it looks for names in the class's dictionary first.
        const SEES_CLASS = 1 << 4;
        /// A comprehension that gets no code object of its own.
        const INLINED = 1 << 5;
        /// A class with a `__class__` cell.
        const CLASS_CELL = 1 << 6;
        /// A class with a `__classdict__` cell.
        const CLASS_DICT_CELL = 1 << 7;
        /// A class or module that records which of its annotated assignments were executed.
        const CONDITIONAL_ANNOTATIONS = 1 << 8;
        /// Annotations that are kept as text, so that their names count for nothing.
        const TEXT_ONLY = 1 << 9;
        /// Some symbol here is [`Usage::ESCAPES`].
        const HAS_ESCAPES = 1 << 10;
    }
}

/// One name in one scope.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol {
    pub name: Name,
    pub usage: Usage,
    pub binding: Binding,
    /// The argument that instructions use for the name, once code generation has chosen it.
    pub slot: Option<u32>,
    scope: ScopeId,
    /// The next symbol of the same scope, in order of first mention.
    next: Option<SymbolId>,
    /// The next symbol on the chain of this name.
    shadowed: Option<SymbolId>,
}

bitflags! {
    /// What a scope does with a name.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Usage: u16 {
        const READ = 1;
        const ASSIGNED = 1 << 1;
        const PARAMETER = 1 << 2;
        const IMPORTED = 1 << 3;
        const ANNOTATED = 1 << 4;
        const GLOBAL = 1 << 5;
        const NONLOCAL = 1 << 6;
        const TYPE_PARAMETER = 1 << 7;
        /// A type parameter that was written `__private`.
        const MANGLED = 1 << 8;
        /// It appears between the `for` and the `in` of a comprehension.
        const LOOP_TARGET = 1 << 9;
        /// It is a cell in a comprehension that is inlined here.
        const INLINED_CELL = 1 << 10;
        /// Whatever it means here, a cell of this name passes through on its way to an inner scope.
        const PASSES_THROUGH = 1 << 11;
        /// An inner scope asks this one for the variable.
        const WANTED = 1 << 12;
        /// This scope asks its parent for the variable.
        const ESCAPES = 1 << 13;
        /// It is free in an inner scope that is not inlined.
        const CAPTURED = 1 << 14;

        const BOUND = Self::ASSIGNED.bits() | Self::PARAMETER.bits() | Self::IMPORTED.bits();
    }
}

/// Where the value of a name is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    /// The scope says nothing of the name, as a class says nothing of its `__module__`.
    Unknown,
    /// In a slot of a function, or in the dictionary of a class or module.
    Local,
    /// In a slot that a class or module has for an inlined comprehension.
    Hidden,
    /// In a cell that this scope makes and inner scopes share.
    Cell,
    /// In a cell that an outer scope makes.
    Free,
    /// Among the globals or builtins, since no function around binds it.
    Global,
    /// Among the globals, by a `global` statement.
    DeclaredGlobal,
}

impl Binding {
    pub const COUNT: usize = Self::DeclaredGlobal as usize + 1;
}

/// The names that have a meaning of their own to the compiler.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KnownNames {
    pub debug: Name,
    pub super_: Name,
    pub class: Name,
    pub class_dict: Name,
    pub conditional_annotations: Name,
    /// The parameter of a comprehension: its outermost iterator.
    pub iterator: Name,
    /// The parameter of an annotation scope. No program can spell it.
    pub format: Name,
}

impl KnownNames {
    fn new(pool: &mut Pool) -> Self {
        Self {
            debug: pool.name("__debug__"),
            super_: pool.name("super"),
            class: pool.name("__class__"),
            class_dict: pool.name("__classdict__"),
            conditional_annotations: pool.name("__conditional_annotations__"),
            iterator: pool.name(".0"),
            format: pool.name(".format"),
        }
    }

    /// The cells that a class makes for the scopes inside it, each with the trait of a class that does.
    pub fn class_cells(&self) -> [(Name, Traits); 3] {
        [
            (self.class, Traits::CLASS_CELL),
            (self.class_dict, Traits::CLASS_DICT_CELL),
            (self.conditional_annotations, Traits::CONDITIONAL_ANNOTATIONS),
        ]
    }

    /// The trait of a class that makes the cell `name`, if that is one of [`Self::class_cells`].
    pub fn class_cell(&self, name: Name) -> Option<Traits> {
        self.class_cells().into_iter().find_map(|(cell, mark)| (cell == name).then_some(mark))
    }
}

/// The local in which the scope of a generic class's parameters keeps them.
pub(crate) const TYPE_PARAMS: &str = ".type_params";
/// The local in which that scope keeps `Generic[...]`, the base that is added to the class.
pub(crate) const GENERIC_BASE: &str = ".generic_base";

impl Scopes {
    /// Finds and resolves the scopes of `tree`, forgetting any others. Only the module's is left open.
    pub fn analyse(&mut self, tree: &Tree, context: &Context, pool: &mut Pool) -> Result {
        self.known = KnownNames::new(pool);
        self.recent.clear();
        self.scopes.clear();
        self.symbols.clear();
        self.innermost.clear();
        self.declarations.clear();
        let used = self.opened_by.len();
        self.opened_by.clear();
        self.opened_by.shrink_to(used.max(256));
        collect::collect(self, tree, context, pool)?;
        resolve::resolve(self, tree, pool)
    }

    /// The scope that `node` opens directly inside `parent`. A function without annotations has none for them.
    pub fn opened_by(&self, parent: ScopeId, node: impl Into<Node>, role: Role) -> Option<ScopeId> {
        self.opened_by.get(&(parent, node.into(), role)).copied()
    }

    /// The identifier of a `Name` expression that is evaluated.
    #[inline]
    pub fn identifier(&self, expr: ExprId) -> Name {
        self.identifiers[expr.index()]
    }

    /// The symbol for `name` in `scope`, which must be open.
    #[inline]
    pub fn find(&self, scope: ScopeId, name: Name) -> Option<SymbolId> {
        let mut link = *self.innermost.get(name.index())?;
        while let Some(id) = link {
            let symbol = &self[id];
            if symbol.scope <= scope {
                return (symbol.scope == scope).then_some(id);
            }
            link = symbol.shadowed;
        }
        None
    }

    /// What the open `scope` does with `name`.
    pub fn usage(&self, scope: ScopeId, name: Name) -> Usage {
        self.find(scope, name).map_or(Usage::empty(), |id| self[id].usage)
    }

    /// What `name` means in the open `scope`.
    pub fn binding(&self, scope: ScopeId, name: Name) -> Binding {
        self.find(scope, name).map_or(Binding::Unknown, |id| self[id].binding)
    }

    /// The symbols of `scope` in order of first mention, through a cursor that does not borrow the scopes.
    pub fn symbols(&self, scope: ScopeId) -> Symbols {
        Symbols(self[scope].first_symbol)
    }

    /// Makes the symbols of `scope` ones that [`Self::find`] finds. All scopes that are open must be around it.
    pub fn open(&mut self, scope: ScopeId) {
        let mut symbols = self.symbols(scope);
        while let Some(id) = symbols.next(self) {
            let name = self[id].name;
            self[id].shadowed = self.innermost[name.index()].replace(id);
            self[id].slot = None;
        }
    }

    /// Undoes [`Self::open`], for the innermost open scope.
    pub fn close(&mut self, scope: ScopeId) {
        let mut symbols = self.symbols(scope);
        while let Some(id) = symbols.next(self) {
            let Symbol { name, shadowed, .. } = self[id];
            self.innermost[name.index()] = shadowed;
        }
    }

    /// What `name` stands for when written in the open `scope`: `__x` in `class C` is `_C__x`.
    #[inline(always)]
    pub fn mangle(&self, scope: ScopeId, name: Name, pool: &mut Pool) -> Name {
        match self[scope].class_name {
            Some(class) if pool.data(name).starts_with(b"__") => self.mangle_in_class(scope, class, name, pool),
            _ => name,
        }
    }

    #[inline(never)]
    fn mangle_in_class(&self, scope: ScopeId, class: Name, name: Name, pool: &mut Pool) -> Name {
        let mangled = private_name(class, name, pool);
        match self[scope].mangles_only {
            Some(parameters) if !self.usage(parameters, mangled).contains(Usage::MANGLED) => name,
            _ => mangled,
        }
    }

    /// The symbol for `name` in the open `scope`, made if there is none yet.
    #[inline(always)]
    fn find_or_add(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        match self.innermost.get(name.index()) {
            Some(&Some(id)) if self[id].scope == scope => id,
            _ => self.search_or_add(scope, name),
        }
    }

    #[inline(never)]
    fn search_or_add(&mut self, scope: ScopeId, name: Name) -> SymbolId {
        if name.index() >= self.innermost.len() {
            self.innermost.resize(name.index() + 256, None);
        }
        let (mut inner, mut link) = (None, self.innermost[name.index()]);
        while let Some(id) = link
            && self[id].scope >= scope
        {
            if self[id].scope == scope {
                return id;
            }
            (inner, link) = (link, self[id].shadowed);
        }
        let id = SymbolId(NonZeroU32::MIN.saturating_add(self.symbols.len() as u32));
        let (usage, binding) = (Usage::empty(), Binding::Unknown);
        self.symbols.push(Symbol { name, usage, binding, slot: None, scope, next: None, shadowed: link });
        match inner {
            Some(inner) => self[inner].shadowed = Some(id),
            None => self.innermost[name.index()] = Some(id),
        }
        match self[scope].last_symbol.replace(id) {
            Some(last) => self[last].next = Some(id),
            None => self[scope].first_symbol = Some(id),
        }
        id
    }
}

/// The cursor of [`Scopes::symbols`].
pub(crate) struct Symbols(Option<SymbolId>);

impl Symbols {
    #[inline]
    pub fn next(&mut self, scopes: &Scopes) -> Option<SymbolId> {
        let id = self.0?;
        self.0 = scopes[id].next;
        Some(id)
    }
}

/// `_C__x` for `__x` in `class C`. Other names, `__x__` and the `__a.b` of an import among them, stay as they are.
fn private_name(class: Name, name: Name, pool: &mut Pool) -> Name {
    let text = pool.data(name);
    if !text.starts_with(b"__") || text.ends_with(b"__") || text.contains(&b'.') {
        return name;
    }
    match pool.text(class).trim_start_matches('_') {
        "" => name,
        class => {
            let mangled = ["_", class, pool.text(name)].concat();
            pool.name(&mangled)
        }
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    #[inline(always)]
    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl IndexMut<ScopeId> for Scopes {
    #[inline(always)]
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }
}

impl Index<SymbolId> for Scopes {
    type Output = Symbol;

    #[inline(always)]
    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0.get() as usize - 1]
    }
}

impl IndexMut<SymbolId> for Scopes {
    #[inline(always)]
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.0.get() as usize - 1]
    }
}

//! The stages in order, from a tree to a [`Module`].

use sapwood_syntax::tree::Kind;
use sapwood_syntax::{ErrorKind, SyntaxError, Tree, Warning};

use crate::codegen::{self, Job};
use crate::error::{Result, unplaced};
use crate::prepare::{self, Context};
use crate::scope::Scopes;
use crate::{Backend, Module, Observer, validate};

/// The arguments of Python's `compile` that shape the code. The mode is that of the tree's root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// 1 drops `assert` statements and makes `__debug__` false; 2 drops docstrings too.
    pub optimize: u8,
    /// Future imports in force besides those of the source, as bits of `co_flags`. Other bits are ignored.
    pub future_flags: u32,
    /// Allows `await`, `async for` and `async with` outside functions, as `ast.PyCF_ALLOW_TOP_LEVEL_AWAIT` does.
    pub allow_top_level_await: bool,
}

impl Options {
    /// The options for `python -O` given `optimize` times.
    pub fn level(optimize: u8) -> Self {
        Self { optimize, ..Self::default() }
    }
}

/// Compiles one tree after another, in buffers that it keeps. Use one for each thread.
///
/// A tree that was built or changed in memory is [validated](validate) first. Each method adds to `warnings` what
/// CPython reports as a `SyntaxWarning`, also when it goes on to fail.
///
/// ```
/// use sapwood_bytecode::{Compiler, Options};
/// use sapwood_syntax::{Mode, parse};
///
/// let tree = parse("if x is 1: pass", Mode::Exec)?;
/// let (mut compiler, mut warnings) = (Compiler::default(), Vec::new());
/// let module = compiler.compile(&tree, Options::default(), &mut warnings)?;
/// assert_eq!(module.pool.text(module.code().name), "<module>");
/// assert_eq!(warnings[0].message, r#""is" with 'int' literal. Did you mean "=="?"#);
/// # Ok::<(), sapwood_syntax::SyntaxError>(())
/// ```
#[derive(Debug, Default)]
pub struct Compiler {
    module: Module,
    scopes: Scopes,
    buffers: codegen::Buffers,
    backend: Backend,
}

impl Compiler {
    /// The code object for `tree`. The file name is not part of it: give that when marshalling or showing it.
    pub fn compile(
        &mut self,
        tree: &Tree,
        options: Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<&Module, SyntaxError> {
        self.run(tree, options, warnings, true, None).map_err(|error| *error)?;
        Ok(&self.module)
    }

    /// Compiles `tree`, showing `observer` each stage as it happens.
    pub fn compile_observed(
        &mut self,
        tree: &Tree,
        options: Options,
        warnings: &mut Vec<Warning>,
        observer: &mut dyn Observer,
    ) -> Result<&Module, SyntaxError> {
        self.run(tree, options, warnings, true, Some(observer)).map_err(|error| *error)?;
        Ok(&self.module)
    }

    /// Finds the same errors and warnings as [`Self::compile`], sooner: nothing is optimised or assembled.
    pub fn check(&mut self, tree: &Tree, options: Options, warnings: &mut Vec<Warning>) -> Result<(), SyntaxError> {
        self.run(tree, options, warnings, false, None).map_err(|error| *error)
    }

    fn run(
        &mut self,
        tree: &Tree,
        options: Options,
        warnings: &mut Vec<Warning>,
        assembles: bool,
        mut observer: Option<&mut dyn Observer>,
    ) -> Result {
        let Self { module: Module { pool, root }, scopes, buffers, backend } = self;
        if !tree.is_as_parsed() {
            validate(tree)?;
        }
        if tree.kind(tree.root()) == Kind::FunctionType {
            return Err(unplaced(ErrorKind::ValueError, "compile() mode 'func_type' requires flag PyCF_ONLY_AST"));
        }
        let context = &Context::new(tree, options)?;
        prepare::warn_of_exits_from_finally(tree, warnings);
        let tree = &*prepare::rewrite(tree, context);
        if let Some(observer) = &mut observer {
            observer.tree(tree);
        }
        pool.clear();
        scopes.analyse(tree, context, pool)?;
        let (backend, observer) = (assembles.then_some(backend), observer.map(|observer| observer as _));
        *root = codegen::generate(Job { tree, context, pool, scopes, warnings, backend, observer }, buffers)?;
        Ok(())
    }
}

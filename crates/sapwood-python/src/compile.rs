//! `compile`: source or a tree to a code object.

use std::cell::RefCell;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use sapwood_bytecode::{Compiler, Options};
use sapwood_syntax::Mode;
use sapwood_syntax::tree::Kind;

use crate::convert::{Positions, ReadError, read_tree, utf8_of};
use crate::host::{Host, detached};
use crate::source;

/// The code object, or `None` if there is an error, which the builtin will word.
#[pyfunction]
#[pyo3(signature = (source, filename, mode, future_flags, allow_top_level_await, optimize, /))]
pub fn compile<'py>(
    source: &Bound<'py, PyAny>,
    filename: &Bound<'py, PyAny>,
    mode: &Bound<'py, PyAny>,
    future_flags: u32,
    allow_top_level_await: bool,
    optimize: u8,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    thread_local!(static COMPILER: RefCell<Compiler> = RefCell::default());
    let (py, filename) = (source.py(), source::filename_of(filename)?);
    let (mode, root) = match source::mode_of(mode) {
        Some(mode @ Mode::Exec) => (mode, Kind::Module),
        Some(mode @ Mode::Eval) => (mode, Kind::Expression),
        Some(mode @ Mode::Single) => (mode, Kind::Interactive),
        Some(Mode::FuncType) | None => return Ok(None),
    };
    let mut warnings = Vec::new();
    let tree = if Host::get(py)?.is_node(source) {
        match read_tree(source, Positions::Required) {
            Ok((tree, top)) => (tree.kind(top) == root).then_some(tree),
            Err(ReadError::Unfit(_)) => None,
            Err(ReadError::Raised(error)) => return Err(error),
        }
    } else {
        let Some(text) = source::text_of(source)? else { return Ok(None) };
        source::parse_quietly(&text, &filename, mode.into(), &mut warnings)?
    };
    let Some(tree) = tree else { return Ok(None) };

    let (options, name) = (Options { optimize, future_flags, allow_top_level_await }, utf8_of(&filename)?);
    let marshalled = detached(py, tree.heap_size(), || {
        COMPILER.with_borrow_mut(|compiler| compiler.compile(&tree, options, &mut warnings).ok()?.marshal(&name).ok())
    });
    let Some(bytes) = marshalled.filter(|_| source::warn(&warnings, &filename, &tree).is_ok()) else { return Ok(None) };
    py.import(intern!(py, "marshal"))?.call_method1(intern!(py, "loads"), (PyBytes::new(py, &bytes),)).map(Some)
}

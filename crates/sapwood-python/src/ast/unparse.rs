//! `unparse`, by way of a `Tree`.

use pyo3::prelude::*;
use pyo3::types::PyList;
use sapwood_syntax::Unparser;

use crate::convert::{Positions, ReadError, read_tree};
use crate::host::{Host, detached};

/// `ast.unparse`, for objects that follow Python's grammar.
#[pyfunction]
#[pyo3(signature = (node, /))]
pub fn unparse(node: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    let (py, host) = (node.py(), Host::get(node.py())?);
    // Only a `# type: ignore` is placed by its line.
    let ignores = host.attribute(node, pyo3::intern!(py, "type_ignores"))?;
    let has_ignores = ignores.is_some_and(|ignores| ignores.cast::<PyList>().is_ok_and(|list| !list.is_empty()));
    let (tree, root) = match read_tree(node, if has_ignores { Positions::Optional } else { Positions::Skip }) {
        Ok(read) => read,
        Err(ReadError::Unfit(_)) => return Ok(None),
        Err(ReadError::Raised(error)) => return Err(error),
    };
    Ok(detached(py, tree.heap_size() / 8, || Unparser { tree: &tree, version: host.version }.text(root).ok()))
}

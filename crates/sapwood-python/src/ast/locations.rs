//! The functions that read and set the positions of nodes.

use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{IntoPyObjectExt, intern};
use sapwood_source::LineIndex;
use sapwood_syntax::MAX_SOURCE_LEN;
use sapwood_syntax::tree::Kind;

use super::walk::for_each_node;
use crate::convert::POSITIONS;
use crate::host::Host;
use crate::raw::GilCell;

/// Give each node that lacks a position the one of its parent, and return `node`.
#[pyfunction]
pub fn fix_missing_locations<'py>(node: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let (one, zero) = (1.into_bound_py_any(node.py())?, 0.into_bound_py_any(node.py())?);
    for_each_node(Host::get(node.py())?, &node, [one.clone(), zero.clone(), one, zero], |node, inherited| {
        let mut own = inherited.clone();
        for attribute in &node.class.attributes {
            let Some(index) = POSITIONS.iter().position(|&name| name == attribute.text) else { continue };
            let is_end = index >= 2;
            match node.get(attribute)? {
                Some(value) if !(is_end && value.is_none()) => own[index] = value,
                _ => node.object.setattr(&attribute.name, &own[index])?,
            }
        }
        Ok(own)
    })?;
    Ok(node)
}

/// `ast.increment_lineno`
#[pyfunction]
#[pyo3(signature = (node, n, /))]
pub fn increment_lineno<'py>(node: Bound<'py, PyAny>, n: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let zero = 0.into_bound_py_any(node.py())?;
    for_each_node(Host::get(node.py())?, &node, (), |node, ()| {
        // The line of a `# type: ignore` is a field.
        let members =
            if node.class.kind == Some(Kind::TypeIgnore) { &node.class.fields } else { &node.class.attributes };
        for member in members.iter().filter(|member| matches!(&*member.text, "lineno" | "end_lineno")) {
            let line = node.get(member)?.unwrap_or_else(|| zero.clone());
            if member.text == "lineno" || !line.is_none() {
                node.object.setattr(&member.name, line.add(n)?)?;
            }
        }
        Ok(())
    })?;
    Ok(node)
}

/// `ast.get_source_segment`, for a node whose positions lie in `source`.
#[pyfunction]
#[pyo3(signature = (source, node, padded, /))]
pub fn get_source_segment(
    source: &Bound<'_, PyAny>,
    node: &Bound<'_, PyAny>,
    padded: &Bound<'_, PyAny>,
) -> Option<String> {
    /// Callers ask for many nodes of one source, so its index is kept until another is given.
    static LAST: GilCell<Option<(Py<PyString>, LineIndex)>> = GilCell::new(None);
    let py = source.py();
    let source = source.cast_exact::<PyString>().ok()?;
    let text = source.to_str().ok().filter(|text| text.len() <= MAX_SOURCE_LEN)?;
    let padded = padded.is_truthy().ok()?;
    let number = |name| node.getattr(name).ok()?.extract::<u32>().ok();
    let (line, column) = (number(intern!(py, "lineno"))?, number(intern!(py, "col_offset"))?);
    let (end_line, end_column) = (number(intern!(py, "end_lineno"))?, number(intern!(py, "end_col_offset"))?);

    let mut last = LAST.get(py).borrow_mut();
    let (_, lines) = match &mut *last {
        Some(known) if known.0.is(source) => known,
        other => other.insert((source.clone().unbind(), LineIndex::new(text))),
    };
    let offset = |line, column: u32| lines.line_span(line).map(|span| (span.start + column.min(span.len())) as usize);
    let (start, end) = (offset(line, column)?, offset(end_line, end_column)?);
    let before = if padded && line != end_line { text.get(offset(line, 0)?..start)? } else { "" };
    let mut segment: String = before.chars().map(|c| if matches!(c, '\t' | '\x0c') { c } else { ' ' }).collect();
    segment.push_str(text.get(start..end)?);
    (line <= end_line && !segment.is_empty()).then_some(segment)
}

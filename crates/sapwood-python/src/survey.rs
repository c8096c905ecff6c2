//! `stats` and `show`: looking at source without making node objects.

use std::path::PathBuf;

use pyo3::prelude::*;
use sapwood_explain::pictures::{numbered_python_subtree, tree_svg};
use sapwood_syntax::tree::Kind;
use sapwood_syntax::{Stats, Tree, definitions};

use crate::choice;
use crate::convert::{Positions, read_tree};
use crate::files::for_each_tree;
use crate::host::Host;
use crate::source::Module;

/// Whether it is a class, its name and its line.
type Definition = (bool, String, u32);
/// Files, lines and bytes; the count of each kind; the definitions of each file; the exceptions.
type Census = ([u64; 3], Vec<(&'static str, u64)>, Vec<(Option<PathBuf>, Vec<Definition>)>, Vec<PyErr>);

/// Counts what is in `paths`, and in `source` if it is given.
#[pyfunction]
#[pyo3(signature = (paths, source, jobs, /))]
pub fn stats(py: Python<'_>, paths: Vec<PathBuf>, source: Option<&Bound<'_, PyAny>>, jobs: usize) -> PyResult<Census> {
    let count = |tree: &Tree| {
        let listed = definitions(tree).into_iter().map(|it| (it.kind == Kind::ClassDef, it.name.to_owned(), it.line));
        (Stats::of(tree), listed.collect())
    };
    let given = source.map(|source| Module::new(source)?.with_tree(count)).transpose()?;
    let (files, errors) = if paths.is_empty() { Default::default() } else { for_each_tree(py, &paths, jobs, count)? };
    let (mut total, mut listed) = (Stats::default(), Vec::new());
    let files = files.into_iter().map(|(path, counted)| (Some(path), counted));
    for (path, (counts, found)) in given.map(|counted| (None, counted)).into_iter().chain(files) {
        total += &counts;
        listed.push((path, found));
    }
    let kinds = total.kinds().into_iter().map(|(kind, count)| (kind.name(), count)).collect();
    Ok(([total.files, total.lines, total.bytes], kinds, listed, errors))
}

/// The tree as text and as SVG.
#[pyfunction]
#[pyo3(signature = (source_or_tree, lang, /))]
pub fn show(source_or_tree: &Bound<'_, PyAny>, lang: &str) -> PyResult<(String, String)> {
    let (py, lang) = (source_or_tree.py(), choice::lang(lang)?);
    let draw = |tree: &Tree, root| {
        let (drawing, _) = numbered_python_subtree(tree, root);
        (drawing.to_text(false), tree_svg(&drawing, lang).to_string())
    };
    if !Host::get(py)?.is_node(source_or_tree) {
        return Module::new(source_or_tree)?.with_tree(|tree| draw(tree, tree.root().into()));
    }
    let (tree, root) = read_tree(source_or_tree, Positions::Skip)?;
    Ok(py.detach(|| draw(&tree, root)))
}

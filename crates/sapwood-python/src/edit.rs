//! `patch`, `find` and `rewrite`.

use std::path::PathBuf;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use sapwood_rewrite::{PatchError, Rule, Rules, StrayComments};
use sapwood_syntax::tree::Kind;
use sapwood_syntax::{Tree, line_and_column};

use crate::choice::choose;
use crate::convert::{Positions, read_tree};
use crate::files::{Results, for_each_tree};
use crate::host::detached;
use crate::source::Module;

/// `source`, changed to match `tree`.
#[pyfunction]
#[pyo3(signature = (source, tree, comments, /))]
pub fn patch<'py>(source: &Bound<'py, PyAny>, tree: &Bound<'py, PyAny>, comments: &str) -> PyResult<Bound<'py, PyAny>> {
    let (module, strays) = (Module::new(source)?, strays(comments)?);
    let (changed, root) = read_tree(tree, Positions::Optional)?;
    if changed.kind(root) != Kind::Module {
        return Err(PyTypeError::new_err(format!("expected a Module, got {}", changed.kind(root).name())));
    }
    let text = module.text();
    match detached(source.py(), text.len(), || sapwood_rewrite::patch(text, &changed, strays)) {
        Ok(patched) => module.like_original(&patched),
        Err(PatchError::Source(error)) => Err(module.exception(&error)),
        Err(error) => Err(PyValueError::new_err(error.to_string())),
    }
}

/// The line and column of its start and of its end, its text, and the text of each capture.
type Match = ((i32, i32), (i32, i32), String, Vec<(String, String)>);

/// The matches in one source.
#[pyfunction]
#[pyo3(signature = (pattern, source, constraints, /))]
pub fn find(pattern: &str, source: &Bound<'_, PyAny>, constraints: Vec<String>) -> PyResult<Vec<Match>> {
    let rules = rules(Rule::finding(pattern), &constraints)?;
    Module::new(source)?.with_tree(|tree| matches(&rules, tree))
}

/// The matches in each file.
#[pyfunction]
#[pyo3(signature = (pattern, path, constraints, /))]
pub fn find_in_files(
    py: Python<'_>,
    pattern: &str,
    path: PathBuf,
    constraints: Vec<String>,
) -> PyResult<Results<Vec<Match>>> {
    let rules = rules(Rule::finding(pattern), &constraints)?;
    for_each_tree(py, &[path], 0, |tree| matches(&rules, tree))
}

/// The new source, and for each match that was left as it is, why.
#[pyfunction]
#[pyo3(signature = (pattern, replacement, source, constraints, comments, /))]
pub fn rewrite<'py>(
    pattern: &str,
    replacement: &str,
    source: &Bound<'py, PyAny>,
    constraints: Vec<String>,
    comments: &str,
) -> PyResult<(Bound<'py, PyAny>, Vec<String>)> {
    let (rules, strays) = (rules(Rule::rewriting(pattern, replacement), &constraints)?, strays(comments)?);
    let module = Module::new(source)?;
    let (text, skipped) = module.with_tree(|tree| {
        let rewritten = rules.rewrite(tree, strays);
        let skipped = rewritten.skipped.iter().map(|skipped| {
            format!(
                "the match on line {} was left as it is: {}",
                tree.location(skipped.span).start.line,
                skipped.reason
            )
        });
        (rewritten.text().to_owned(), skipped.collect())
    })?;
    Ok((module.like_original(&text)?, skipped))
}

fn matches(rules: &Rules, tree: &Tree) -> Vec<Match> {
    let place = |offset| line_and_column(tree.source(), tree.lines(), offset);
    let found = rules.find(tree).into_iter().map(|found| {
        let captures = found.captures().map(|(name, text)| (name.into(), text.into())).collect();
        (place(found.span.start), place(found.span.end), found.text().into(), captures)
    });
    found.collect()
}

fn rules(rule: Rule, constraints: &[String]) -> PyResult<Rules> {
    let constraints =
        constraints.iter().map(|text| text.parse().map_err(PyValueError::new_err)).collect::<PyResult<_>>()?;
    Rules::new(&[Rule { constraints, ..rule }]).map_err(|error| PyValueError::new_err(error.to_string()))
}

fn strays(comments: &str) -> PyResult<StrayComments> {
    let choices = [("move", StrayComments::Move), ("drop", StrayComments::Drop), ("refuse", StrayComments::Refuse)];
    choose("comments", comments, &choices)
}

//! Work on files and folders, on all cores and without the GIL.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use sapwood_bytecode::pyc::Invalidation;
use sapwood_files::compile::{Options, Outcome, Plan};
use sapwood_files::{FileError, Selection, SourceFile, all_cores};
use sapwood_source::LineIndex;
use sapwood_syntax::{SyntaxError, Tree};

use crate::choice::choose;
use crate::host::Host;
use crate::source;

/// The results for the files that could be parsed, and the exceptions for the others, each in path order.
pub type Results<T> = (Vec<(PathBuf, T)>, Vec<PyErr>);

/// Does `work` on the tree of each Python file among and under `paths`.
pub fn for_each_tree<T: Send>(
    py: Python<'_>,
    paths: &[PathBuf],
    jobs: usize,
    work: impl Fn(&Tree) -> T + Sync,
) -> PyResult<Results<T>> {
    let (options, jobs) = (Host::get(py)?.newest_grammar(), thread_count(jobs));
    let read = |buffer: &mut Vec<u8>, file: &SourceFile| {
        let refused = |error, text: &str| Failure::Refused(file.path.clone(), error, text.into());
        let decoded = sapwood_syntax::decode(file.read(buffer).map_err(Failure::File)?);
        let text = decoded.map_err(|error| refused(error, ""))?.text;
        Ok(work(&sapwood_syntax::parse(&text, options).map_err(|error| refused(error, &text))?))
    };
    let (results, failures) = py.detach(|| {
        let found = sapwood_files::find(paths, Selection::Sources, jobs);
        let (mut results, mut failures) = (Vec::new(), Vec::from_iter(found.errors.into_iter().map(Failure::File)));
        let mut delivered = 0;
        sapwood_files::for_each(&found.files, jobs, Vec::new, read, |file, result| {
            match result {
                Ok(result) => results.push((file.path.clone(), result)),
                Err(failure) => failures.push(failure),
            }
            check_interrupt(&mut delivered)
        })?;
        PyResult::Ok((results, failures))
    })?;
    Ok((results, failures.into_iter().map(|failure| failure.into_exception(py)).collect()))
}

/// The sources that were compiled, those that were up to date, those left out, and the exceptions for the rest.
type CompileResults = (Vec<PathBuf>, Vec<PathBuf>, Vec<PathBuf>, Vec<PyErr>);

/// Writes `.pyc` files for Python 3.14.
#[pyfunction]
#[pyo3(signature = (paths, levels, invalidation, force, jobs, /))]
pub fn compile_files(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    levels: Vec<u8>,
    invalidation: Option<&str>,
    force: bool,
    jobs: usize,
) -> PyResult<CompileResults> {
    const MODES: [(&str, Invalidation); 3] = [
        ("timestamp", Invalidation::Timestamp),
        ("checked-hash", Invalidation::CheckedHash),
        ("unchecked-hash", Invalidation::UncheckedHash),
    ];
    let defaults = Options::from_env();
    let invalidation = invalidation.map_or(Ok(defaults.invalidation), |name| choose("invalidation", name, &MODES))?;
    let options = Options { levels, invalidation, force, jobs: thread_count(jobs), ..defaults };
    let (mut written, mut current, mut failures, mut warned) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let plan = py.detach(|| {
        let (plan, mut delivered) = (Plan::new(&paths, options), 0);
        let run = plan.run(|SourceFile { path, .. }, compiled| {
            let lines = LineIndex::new(&compiled.text);
            let placed = compiled.warnings.into_iter().map(|it| (path.clone(), lines.position(it.span.start).line, it));
            warned.extend(placed);
            match compiled.outcome {
                Outcome::Written => written.push(path.clone()),
                Outcome::Current => current.push(path.clone()),
                Outcome::Refused(error) => failures.push(Failure::Refused(path.clone(), error, compiled.text)),
                Outcome::Failed(error) => failures.push(Failure::File(error)),
            }
            check_interrupt(&mut delivered)
        });
        run.map(|()| plan)
    })?;
    for (path, line, warning) in warned {
        source::warn_at(&warning, &name_of(py, &path), line)?;
    }
    let skipped = plan.not_python.into_iter().chain(plan.foreign.into_iter().map(|it| it.folder)).collect();
    let failures = plan.errors.into_iter().map(Failure::File).chain(failures);
    Ok((written, current, skipped, failures.map(|failure| failure.into_exception(py)).collect()))
}

enum Failure {
    File(FileError),
    /// With the file's text.
    Refused(PathBuf, SyntaxError, String),
}

impl Failure {
    fn into_exception(self, py: Python<'_>) -> PyErr {
        match self {
            Self::Refused(path, error, text) => source::exception(&error, &text, &name_of(py, &path)),
            // Given a number, `OSError` picks its subclass.
            Self::File(FileError { path, cause }) => match cause.raw_os_error().filter(|_| cfg!(unix)) {
                Some(number) => PyOSError::new_err((number, cause.kind().to_string(), path.into_os_string())),
                None => PyOSError::new_err(FileError { path, cause }.to_string()),
            },
        }
    }
}

fn name_of<'py>(py: Python<'py>, path: &Path) -> Bound<'py, PyString> {
    let Ok(name) = path.as_os_str().into_pyobject(py);
    name
}

fn thread_count(jobs: usize) -> usize {
    if jobs == 0 { all_cores() } else { jobs }
}

/// Lets Ctrl-C end the work. Looking takes the GIL, so it is done only now and then.
fn check_interrupt(delivered: &mut usize) -> PyResult<()> {
    *delivered += 1;
    if delivered.is_multiple_of(256) { Python::attach(|py| py.check_signals()) } else { Ok(()) }
}

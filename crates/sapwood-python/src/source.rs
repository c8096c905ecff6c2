//! Source text from Python callers, read as the host would read it.

use std::borrow::Cow;

use pyo3::exceptions::{PySyntaxWarning, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyString};
use sapwood_source::LineIndex;
use sapwood_syntax::{Decoded, ErrorKind, Mode, Options, SyntaxError, Tree, Warning};

use crate::host::{Host, detached};

/// The text of a `str`, or of `bytes` in the encoding that they declare. `None` for anything else.
pub fn text_of<'a>(source: &'a Bound<'_, PyAny>) -> PyResult<Option<Cow<'a, str>>> {
    if let Ok(text) = source.cast::<PyString>() {
        return Ok(Some(text.to_str()?.into()));
    }
    Ok(source.cast::<PyBytes>().ok().and_then(|bytes| Some(sapwood_syntax::decode(bytes.as_bytes()).ok()?.text)))
}

/// The mode that `compile` knows by this name.
pub fn mode_of(name: &Bound<'_, PyAny>) -> Option<Mode> {
    match name.cast::<PyString>().ok()?.to_str().ok()? {
        "exec" => Some(Mode::Exec),
        "eval" => Some(Mode::Eval),
        "single" => Some(Mode::Single),
        "func_type" => Some(Mode::FuncType),
        _ => None,
    }
}

/// The argument `filename` as `compile` reads it.
pub fn filename_of<'py>(filename: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyString>> {
    match filename.cast::<PyString>() {
        Ok(name) => Ok(name.clone()),
        Err(_) => Ok(filename.py().import("os")?.call_method1("fsdecode", (filename,))?.cast_into()?),
    }
}

/// The tree, after issuing the host's warnings. `None` if the host has something to say that only it can word.
pub fn parse(text: &str, filename: &Bound<'_, PyString>, options: Options) -> PyResult<Option<Tree>> {
    let (host, mut warnings) = (Host::get(filename.py())?, Vec::new());
    let tree = parse_quietly(text, filename, options, &mut warnings)?;
    // Older versions word warnings differently, and give some of them another category.
    Ok(tree.filter(|tree| warnings.is_empty() || host.since(14) && warn(&warnings, filename, tree).is_ok()))
}

/// The tree, or `None` for an error that the host is to word.
pub fn parse_quietly(
    text: &str,
    filename: &Bound<'_, PyString>,
    options: Options,
    warnings: &mut Vec<Warning>,
) -> PyResult<Option<Tree>> {
    if may_pass_lowered_digit_limit(filename.py(), text)? {
        return Ok(None);
    }
    match detached(filename.py(), text.len(), || sapwood_syntax::parse_with_warnings(text, options, warnings)) {
        Ok(tree) => Ok(Some(tree)),
        Err(error) if error.kind != ErrorKind::RecursionError && has_room_for_host_parser() => Ok(None),
        Err(error) => Err(exception(&error, text, filename)),
    }
}

/// The parser knows only the usual limit on an integer's digits, which `sys.set_int_max_str_digits` can lower.
fn may_pass_lowered_digit_limit(py: Python<'_>, text: &str) -> PyResult<bool> {
    const LOWERED: std::ops::Range<usize> = 640..4300;
    static GETTER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if text.len() <= LOWERED.start {
        return Ok(false);
    }
    let limit: usize = GETTER.import(py, "sys", "get_int_max_str_digits")?.call0()?.extract()?;
    let mut runs = text.split(|character: char| !character.is_ascii_digit() && character != '_');
    Ok(LOWERED.contains(&limit) && runs.any(|run| run.len() > limit))
}

/// The host's parser recurses as deeply as the source nests, and before 3.14 it does not look at the stack first.
fn has_room_for_host_parser() -> bool {
    !matches!(stacker::remaining_stack(), Some(1..1_000_000))
}

/// `error` as the exception that CPython raises for it.
pub fn exception(error: &SyntaxError, text: &str, filename: &Bound<'_, PyString>) -> PyErr {
    let make = || {
        let class = filename.py().import("builtins")?.getattr(error.kind.name())?;
        if !matches!(error.kind, ErrorKind::SyntaxError | ErrorKind::IndentationError | ErrorKind::TabError) {
            return class.call1((&error.message,));
        }
        let line = LineIndex::new(text).line_span(error.line as u32).map(|line| &text[line.range()]);
        class.call1((&error.message, (filename, error.line, error.column, line, error.end_line, error.end_column)))
    };
    make().map_or_else(|failure| failure, PyErr::from_value)
}

/// Issues the warnings about `tree`. Fails if the user's filters make one an error.
pub fn warn(warnings: &[Warning], filename: &Bound<'_, PyString>, tree: &Tree) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| warn_at(warning, filename, tree.location(warning.span).start.line))
}

/// Issues a `SyntaxWarning`.
pub fn warn_at(warning: &Warning, filename: &Bound<'_, PyString>, line: u32) -> PyResult<()> {
    let arguments = (&warning.message, filename.py().get_type::<PySyntaxWarning>(), filename, line);
    filename.py().import("warnings")?.call_method1("warn_explicit", arguments).map(drop)
}

/// A module's source, for the functions that have no twin in the standard library and raise their own errors.
pub struct Module<'a, 'py> {
    given: &'a Bound<'py, PyAny>,
    decoded: Decoded<'a>,
}

impl<'a, 'py> Module<'a, 'py> {
    /// Takes `str` or `bytes`.
    pub fn new(given: &'a Bound<'py, PyAny>) -> PyResult<Self> {
        let decoded = if let Ok(text) = given.cast::<PyString>() {
            text.to_str()?.into()
        } else if let Ok(bytes) = given.cast::<PyBytes>() {
            sapwood_syntax::decode(bytes.as_bytes()).map_err(|error| exception(&error, "", unknown(given.py())))?
        } else {
            return Err(PyTypeError::new_err(format!(
                "expected source as str or bytes, got {}",
                given.get_type().name()?
            )));
        };
        Ok(Self { given, decoded })
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.decoded.text
    }

    /// Parses the text and does `work` on its tree, all without the GIL.
    pub fn with_tree<T: Send>(&self, work: impl FnOnce(&Tree) -> T + Send) -> PyResult<T> {
        let (py, text) = (self.given.py(), self.text());
        let options = Host::get(py)?.newest_grammar();
        let result = detached(py, text.len(), || sapwood_syntax::parse(text, options).map(|tree| work(&tree)));
        result.map_err(|error| self.exception(&error))
    }

    /// The exception for an error in the text.
    pub fn exception(&self, error: &SyntaxError) -> PyErr {
        exception(error, self.text(), unknown(self.given.py()))
    }

    /// `text` in the form that the source had: `str`, or `bytes` in the same encoding.
    pub fn like_original(&self, text: &str) -> PyResult<Bound<'py, PyAny>> {
        if self.given.is_instance_of::<PyString>() {
            return Ok(PyString::new(self.given.py(), text).into_any());
        }
        let bytes = self.decoded.encode(text).map_err(|error| PyValueError::new_err(error.to_string()))?;
        Ok(PyBytes::new(self.given.py(), &bytes).into_any())
    }
}

/// What `ast.parse` calls a source that has no name.
pub fn unknown(py: Python<'_>) -> &Bound<'_, PyString> {
    pyo3::intern!(py, "<unknown>")
}

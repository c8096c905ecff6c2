//! Arguments that are one of a few words.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sapwood_source::Lang;

/// What `given` stands for, as the value of the argument called `name`.
pub fn choose<T: Copy>(name: &str, given: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(given));
    found.map(|&(_, meaning)| meaning).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|(word, _)| format!("'{word}'")).collect();
        PyValueError::new_err(format!("{name} must be one of {}, not '{given}'", words.join(", ")))
    })
}

/// The argument `lang`.
pub fn lang(given: &str) -> PyResult<Lang> {
    choose("lang", given, &[("en", Lang::En), ("zh", Lang::Zh)])
}

//! `parse`

use pyo3::prelude::*;
use sapwood_syntax::{Options, TypeComments, Version};

use super::host_strings;
use crate::convert::make_objects;
use crate::host::Host;
use crate::source::{self, mode_of};

/// `ast.parse`, for valid source.
#[pyfunction]
#[pyo3(signature = (source, filename, mode, type_comments, feature_version, /))]
pub fn parse<'py>(
    source: &Bound<'py, PyAny>,
    filename: &Bound<'py, PyAny>,
    mode: &Bound<'py, PyAny>,
    type_comments: &Bound<'py, PyAny>,
    feature_version: Option<&Bound<'py, PyAny>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let (py, host) = (source.py(), Host::get(source.py())?);
    let (Some(mode), Some(version)) = (mode_of(mode), version_of(host, feature_version)) else { return Ok(None) };
    let filename = source::filename_of(filename)?;
    let Some(text) = source::text_of(source)? else { return Ok(None) };
    let type_comments = if type_comments.is_truthy()? { TypeComments::Strict } else { TypeComments::Ignore };
    let Some(tree) = source::parse(&text, &filename, Options { mode, version, type_comments })? else {
        return Ok(None);
    };
    let Some(strings) = host_strings::parse(py, host, &tree)? else { return Ok(None) };
    make_objects(py, &tree, &strings).map(Some)
}

/// `(3, 8)` or `8`. Nothing is newer than the host.
fn version_of(host: &Host, feature_version: Option<&Bound<'_, PyAny>>) -> Option<Version> {
    let Some(given) = feature_version else { return Some(host.version) };
    let (major, minor) = given.extract::<(u8, i8)>().or_else(|_| given.extract().map(|minor| (3, minor))).ok()?;
    let version = u8::try_from(minor).map_or(host.version, |minor| Version::new(minor).min(host.version));
    // Until 3.13, asking for 3.6 or older made `async` a name again.
    (major == 3 && (version.minor >= 7 || host.since(13))).then_some(version)
}

//! Finds the virtual environment that a file is in, and whether its Python would read our `.pyc` files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use sapwood_bytecode::ir::PYTHON_VERSION;

/// A virtual environment whose Python is not the one that we compile for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error(
    "{} is an environment of {python} (see its pyvenv.cfg), which would ignore bytecode for CPython {}.{}",
    folder.display(), PYTHON_VERSION.0, PYTHON_VERSION.1
)]
pub struct ForeignEnvironment {
    /// The folder that holds `pyvenv.cfg`.
    pub folder: PathBuf,
    /// Its Python, such as `Python 3.12.4`.
    pub python: String,
}

/// The file that makes a folder a virtual environment.
pub(super) const SETTINGS: &str = "pyvenv.cfg";

/// The environment that `folder` is, if it is another Python's.
pub(super) fn foreign(folder: &Path) -> Option<ForeignEnvironment> {
    let python = foreign_python(&String::from_utf8_lossy(&fs::read(folder.join(SETTINGS)).ok()?))?;
    Some(ForeignEnvironment { folder: fs::canonicalize(folder).unwrap_or_else(|_| folder.into()), python })
}

/// Finds the environments around the paths that the user named, asking about each folder once.
#[derive(Debug, Default)]
pub(super) struct Around(HashMap<PathBuf, Option<ForeignEnvironment>>);

impl Around {
    /// The nearest environment around `folder`, if it is another Python's.
    pub fn of(&mut self, folder: &Path) -> Option<ForeignEnvironment> {
        // A link or a relative path hides the folders above it.
        let look = || {
            let real = fs::canonicalize(Path::new(".").join(folder)).ok()?;
            foreign(real.ancestors().find(|above| above.join(SETTINGS).is_file())?)
        };
        self.0.entry(folder.into()).or_insert_with(look).clone()
    }
}

/// The Python that a `pyvenv.cfg` names, unless it is ours. `venv` writes `version`; uv and virtualenv `version_info`.
fn foreign_python(settings: &str) -> Option<String> {
    let setting = |wanted: &str| {
        let mut pairs = settings.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split_once('='));
        pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    };
    let version = setting("version").or_else(|| setting("version_info"))?;
    let name = setting("implementation").filter(|name| !name.eq_ignore_ascii_case("CPython"));
    let mut numbers = version.split(|c: char| !c.is_ascii_digit()).map(str::parse::<u32>);
    let is_ours =
        name.is_none() && (numbers.next(), numbers.next()) == (Some(Ok(PYTHON_VERSION.0)), Some(Ok(PYTHON_VERSION.1)));
    (!is_ours).then(|| format!("{} {version}", name.unwrap_or("Python")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_each_tool_writes() {
        for (settings, want) in [
            ("home = /usr/bin\nversion = 3.14.7\n", None),
            ("home = /usr/bin\nversion = 3.12.4\n", Some("Python 3.12.4")),
            ("implementation = CPython\nversion_info = 3.14\n", None),
            ("\u{feff}Version_Info=3.1.4.final.0\r\n", Some("Python 3.1.4.final.0")),
            ("implementation = PyPy\nversion_info = 3.14.0\n", Some("PyPy 3.14.0")),
            ("home = /usr/bin\n", None),
        ] {
            assert_eq!(foreign_python(settings).as_deref(), want, "{settings}");
        }
    }
}

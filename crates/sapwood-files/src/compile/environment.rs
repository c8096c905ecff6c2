//! Finds the virtual environment that a file is in, and whether its Python would read our `.pyc` files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use sapwood_bytecode::ir::PYTHON_VERSION;

/// A virtual environment whose Python is not the one that we compile for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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

/// Remembers the answer for each folder, so that each is asked about once.
#[derive(Debug, Default)]
pub(super) struct Environments {
    /// The foreign environments that have been found.
    pub foreign: Vec<ForeignEnvironment>,
    is_foreign: HashMap<PathBuf, bool>,
}

impl Environments {
    /// Looks at a folder that the user named. It may be a link, or a relative path that hides the folders above it.
    pub fn add_root(&mut self, folder: &Path) {
        if !self.is_foreign.contains_key(folder) {
            let real = fs::canonicalize(Path::new(".").join(folder));
            let is_foreign = real.is_ok_and(|real| self.is_foreign(&real));
            self.is_foreign.insert(folder.into(), is_foreign);
        }
    }

    /// Whether the nearest environment around `folder` is foreign. `folder` is absolute or under a root.
    pub fn is_foreign(&mut self, folder: &Path) -> bool {
        if let Some(&known) = self.is_foreign.get(folder) {
            return known;
        }
        let is_foreign = match fs::read(folder.join("pyvenv.cfg")) {
            Ok(settings) => foreign_python(&String::from_utf8_lossy(&settings)).is_some_and(|python| {
                self.foreign.push(ForeignEnvironment { folder: folder.into(), python });
                true
            }),
            Err(_) => folder.parent().is_some_and(|above| self.is_foreign(above)),
        };
        self.is_foreign.insert(folder.into(), is_foreign);
        is_foreign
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

//! What to compile, where to put it and what to call it: the choices that `compileall` has.

use std::collections::HashSet;
use std::env;
use std::ffi::OsStr;
use std::path::{self, Component, Path, PathBuf};

use regex_lite::Regex;
use sapwood_bytecode::ir::CACHE_TAG;
use sapwood_bytecode::pyc::Invalidation;

/// How to compile files. Start from [`Options::from_env`].
#[derive(Clone, Debug)]
pub struct Options {
    /// The optimisation levels, each of which gets a file of its own.
    pub levels: Vec<u8>,
    /// How Python is to tell that a file is out of date.
    pub invalidation: Invalidation,
    /// Whether to compile files that are up to date.
    pub force: bool,
    /// How many levels of subfolders to enter, if not all.
    pub depth: Option<usize>,
    /// Files whose path has a match are left out.
    pub exclude: Option<Regex>,
    /// Symbolic links that lead outside this folder are left out.
    pub links_within: Option<PathBuf>,
    /// Whether a level's file becomes a hard link, if it is the same as that of the level before.
    pub hardlink_dupes: bool,
    /// Where the files go.
    pub placement: Placement,
    /// What tracebacks call the source.
    pub naming: Naming,
    /// The number of threads.
    pub jobs: usize,
}

/// Where a source's `.pyc` file goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// In `__pycache__` beside it.
    #[default]
    Pycache,
    /// In a mirror of its absolute path under this folder, as for `PYTHONPYCACHEPREFIX`.
    Under(PathBuf),
    /// Right beside it, where Python looks if the source is gone.
    Legacy,
}

/// How a source's path becomes its `co_filename`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Naming {
    /// The path, with one start taken off and another put on.
    Edited {
        /// The start to take off, if the path has it.
        strip: Option<PathBuf>,
        /// The start to put on.
        prepend: Option<PathBuf>,
    },
    /// This folder takes the place of the one that was given, or of the folder of a file that was given.
    Destination(PathBuf),
}

impl Options {
    /// The defaults of `python -m compileall`, on all cores. Like it, this reads `SOURCE_DATE_EPOCH`,
    /// `PYTHONPYCACHEPREFIX` and `PYTHONOPTIMIZE`.
    pub fn from_env() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let level = variable("PYTHONOPTIMIZE").map_or(0, |level| level.to_string_lossy().parse().unwrap_or(1));
        Self {
            levels: vec![level],
            invalidation: variable("SOURCE_DATE_EPOCH").map_or(Invalidation::Timestamp, |_| Invalidation::CheckedHash),
            force: false,
            depth: None,
            exclude: None,
            links_within: None,
            hardlink_dupes: false,
            placement: variable("PYTHONPYCACHEPREFIX").map_or(Placement::Pycache, |root| Placement::Under(root.into())),
            naming: Naming::Edited { strip: None, prepend: None },
            jobs: crate::all_cores(),
        }
    }

    /// Whether `exclude` or `links_within`, which has been made a real path, says to skip a file.
    pub(super) fn leaves_out(&self, file: &Path) -> bool {
        let leaves = |folder| file.is_symlink() && !file.canonicalize().is_ok_and(|real| real.starts_with(folder));
        self.exclude.as_ref().is_some_and(|pattern| pattern.is_match(&file.to_string_lossy()))
            || self.links_within.as_ref().is_some_and(leaves)
    }
}

impl Placement {
    /// The `.pyc` file for `source` at an optimisation level.
    pub fn of(&self, source: &Path, level: u8) -> PathBuf {
        let folder = source.parent().unwrap_or(Path::new(""));
        let mut target = match self {
            Self::Legacy => return source.with_extension("pyc"),
            Self::Pycache => {
                let mut target = PathBuf::with_capacity(source.as_os_str().len() + 40);
                target.extend([folder, Path::new("__pycache__")]);
                target
            }
            Self::Under(root) => {
                let folder = path::absolute(Path::new(".").join(folder)).unwrap_or_else(|_| folder.into());
                let below_root = |part: &Component<'_>| !matches!(part, Component::Prefix(_) | Component::RootDir);
                root.components().chain(folder.components().filter(below_root)).collect()
            }
        };
        target.push(source.file_stem().unwrap_or_default());
        let name = target.as_mut_os_string();
        name.extend([".", CACHE_TAG].map(OsStr::new));
        if level > 0 {
            name.push(format!(".opt-{level}"));
        }
        name.push(".pyc");
        target
    }
}

impl Naming {
    /// The `co_filename` of `source`, which was found under one of `roots`.
    pub(super) fn of(&self, source: &Path, roots: &HashSet<PathBuf>) -> Vec<u8> {
        let without = |start: Option<&Path>| start.and_then(|start| source.strip_prefix(start).ok()).unwrap_or(source);
        let name = match self {
            Self::Edited { strip, prepend } => prepend.clone().unwrap_or_default().join(without(strip.as_deref())),
            Self::Destination(folder) => {
                let root = source.ancestors().skip(1).find(|above| roots.contains(*above));
                folder.join(without(root.or(source.parent())))
            }
        };
        python_str(name.as_os_str())
    }
}

/// A path as Python's `str` holds it: a byte that is not UTF-8 becomes a surrogate.
fn python_str(path: &OsStr) -> Vec<u8> {
    let bytes = path.as_encoded_bytes();
    if cfg!(windows) {
        return bytes.to_vec();
    }
    let mut text = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.extend_from_slice(chunk.valid().as_bytes());
        for &byte in chunk.invalid() {
            sapwood_value::push_code_point(&mut text, 0xDC00 + u32::from(byte));
        }
    }
    text
}

//! Writes `.pyc` files, as `compileall` does.
//!
//! ```no_run
//! use sapwood_files::compile::{Options, Outcome, Plan};
//!
//! let plan = Plan::new(&[".venv"], Options::from_env());
//! plan.run(|file, compiled| {
//!     if let Outcome::Refused(error) = compiled.outcome {
//!         eprintln!("{}: {error}", file.path.display());
//!     }
//!     Ok::<(), ()>(())
//! });
//! ```

mod environment;
mod options;
mod search;
mod worker;
mod write;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use environment::ForeignEnvironment;
pub use options::{Naming, Options, Placement};
pub use regex_lite::Regex;
use sapwood_syntax::{SyntaxError, Warning};

use crate::{FileError, SourceFile, for_each};
use worker::Worker;

/// The files that are to be compiled, and those that will not be.
#[derive(Debug)]
pub struct Plan {
    /// The sources, in path order.
    pub files: Vec<SourceFile>,
    /// What could not be looked at.
    pub errors: Vec<FileError>,
    /// The environments whose files were left out, since their Python would ignore ours.
    pub foreign: Vec<ForeignEnvironment>,
    /// The files that were named but do not end in `.py`.
    pub not_python: Vec<PathBuf>,
    options: Options,
    roots: HashSet<PathBuf>,
}

/// What became of one source.
#[derive(Debug)]
pub struct Compiled {
    /// Whether it has its `.pyc` files.
    pub outcome: Outcome,
    /// What CPython would have warned of.
    pub warnings: Vec<Warning>,
    /// The source, if there is an error or a warning to show in it.
    pub text: String,
}

/// Whether a source has its `.pyc` files.
#[derive(Debug)]
pub enum Outcome {
    /// They were written.
    Written,
    /// They were up to date.
    Current,
    /// The source does not compile.
    Refused(SyntaxError),
    /// Reading or writing failed.
    Failed(FileError),
}

impl Plan {
    /// Finds the sources among `paths` and in the folders among them.
    pub fn new(paths: &[impl AsRef<Path>], mut options: Options) -> Self {
        options.levels.sort_unstable();
        options.levels.dedup();
        if options.placement == Placement::Legacy {
            // All levels have the same name there, so the last would overwrite the rest.
            options.levels.drain(..options.levels.len().saturating_sub(1));
        }
        options.links_within = options.links_within.map(|folder| folder.canonicalize().unwrap_or(folder));
        let (files, errors, foreign, not_python, roots) = Default::default();
        let mut plan = Self { files, errors, foreign, not_python, options, roots };
        plan.search(paths);
        plan
    }

    /// Compiles the files in parallel, and tells `deliver` of each in path order. Only its error ends the work early.
    pub fn run<E: Send>(&self, deliver: impl FnMut(&SourceFile, Compiled) -> Result<(), E> + Send) -> Result<(), E> {
        for_each(&self.files, self.options.jobs, Worker::default, |worker, file| worker.compile(self, file), deliver)
            .map(drop)
    }
}

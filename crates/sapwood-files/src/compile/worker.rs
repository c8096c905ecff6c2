//! Takes one source file to its `.pyc` files.

use std::fs::{self, File};
use std::io::Read;
use std::mem::{swap, take};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use sapwood_bytecode::pyc::{self, Header, Invalidation};
use sapwood_bytecode::{Compiler, Marshaller, Options};
use sapwood_syntax::{ErrorKind, Mode, SyntaxError, Warning, decode, parse_with_warnings};

use super::{Compiled, Outcome, Plan, write};
use crate::{FileError, SourceFile};

/// What one thread keeps from file to file.
#[derive(Default)]
pub(super) struct Worker {
    source: Vec<u8>,
    translator: Translator,
    /// The `.pyc` file of the level before.
    previous: Vec<u8>,
}

#[derive(Default)]
struct Translator {
    compiler: Compiler,
    marshaller: Marshaller,
    warnings: Vec<Warning>,
    pyc: Vec<u8>,
}

impl Worker {
    pub fn compile(&mut self, plan: &Plan, file: &SourceFile) -> Compiled {
        let outcome = self.update(plan, file).unwrap_or_else(Outcome::Failed);
        let warnings = take(&mut self.translator.warnings);
        let text = match (&outcome, &warnings[..]) {
            (Outcome::Refused(_), _) | (_, [_, ..]) => {
                decode(&self.source).map_or_else(|_| String::from_utf8_lossy(&self.source), |source| source.text).into()
            }
            _ => String::new(),
        };
        Compiled { outcome, warnings, text }
    }

    fn update(&mut self, plan: &Plan, file: &SourceFile) -> Result<Outcome, FileError> {
        let options = &plan.options;
        let filename = || options.naming.of(&file.path, &plan.roots);
        let targets: Vec<PathBuf> =
            options.levels.iter().map(|&level| options.placement.of(&file.path, level)).collect();
        // The time is from before the source is read, so an edit in between leaves a `.pyc` that Python sees is stale.
        let header = if options.invalidation == Invalidation::Timestamp {
            let header = pyc::timestamp_header(file.modified.map_or(0, python_seconds), file.size);
            if !options.force && targets.iter().all(|target| starts_with(target, &header)) {
                return Ok(Outcome::Current);
            }
            file.read(&mut self.source)?;
            header
        } else {
            let header =
                pyc::hash_header(file.read(&mut self.source)?, options.invalidation == Invalidation::CheckedHash);
            // Hashes are for reproducible builds, where a file with another path in it will not do.
            let is_current = |old: Vec<u8>| old.starts_with(&header) && pyc::mentions(&old, &filename());
            if !options.force && targets.iter().all(|target| fs::read(target).is_ok_and(is_current)) {
                return Ok(Outcome::Current);
            }
            header
        };

        let filename = filename();
        for (index, (&level, target)) in options.levels.iter().zip(&targets).enumerate() {
            let warned = self.translator.warnings.len();
            if let Err(error) = self.translator.translate(&self.source, level, &header, &filename) {
                return Ok(Outcome::Refused(error));
            }
            if index > 0 {
                self.translator.warnings.truncate(warned);
            }
            let written = if index > 0 && options.hardlink_dupes && self.translator.pyc == self.previous {
                write::link(target, &targets[index - 1])
            } else {
                write::write(target, &self.translator.pyc, &file.permissions)
            };
            written.map_err(|cause| FileError::new(target, cause))?;
            if options.hardlink_dupes {
                swap(&mut self.translator.pyc, &mut self.previous);
            }
        }
        Ok(Outcome::Written)
    }
}

impl Translator {
    /// Fills `self.pyc`.
    fn translate(&mut self, source: &[u8], level: u8, header: &Header, filename: &[u8]) -> Result<(), SyntaxError> {
        let tree = parse_with_warnings(&decode(source)?.text, Mode::Exec, &mut self.warnings)?;
        let module = self.compiler.compile(&tree, Options::level(level), &mut self.warnings)?;
        self.pyc.clear();
        self.pyc.extend_from_slice(header);
        let written = self.marshaller.write(module, filename, &mut self.pyc);
        written.map_err(|error| SyntaxError::unplaced(ErrorKind::ValueError, error.to_string()))
    }
}

fn starts_with(path: &Path, header: &Header) -> bool {
    let mut start = Header::default();
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *header
}

/// `int(st_mtime)`. That goes through a float, which rounds the very end of a second up to the next.
fn python_seconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or_else(|before| -before.duration().as_secs_f64(), |after| after.as_secs_f64())
        as i64
}

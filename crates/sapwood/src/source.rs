//! The `SOURCE` argument: one file, standard input or `-c CODE`.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use sapwood_files::{FileError, SourceFile, read_limited};

/// Flatten this into the arguments of a command that takes one `SOURCE`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SourceArgs {
    /// A file; `-` or nothing reads standard input
    #[arg(value_name = "SOURCE", value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,

    /// Take CODE as the source
    #[arg(short = 'c', value_name = "CODE", conflicts_with = "file", allow_hyphen_values = true)]
    pub code: Option<OsString>,
}

impl SourceArgs {
    /// Reads the source.
    pub fn read(&self) -> Result<Source, FileError> {
        match &self.code {
            Some(code) => Ok(Source::from_code(code.clone())),
            None => Source::read(self.file.as_deref().unwrap_or(Path::new("-"))),
        }
    }
}

/// One input, not yet decoded.
pub struct Source {
    /// What to call it: its path, or `<stdin>` or `<string>` as Python does.
    pub name: String,
    /// Where it came from.
    pub origin: Origin,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// Where a [`Source`] came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file.
    File(PathBuf),
    /// Standard input.
    Stdin,
    /// `-c CODE`. This is text already, so a coding declaration in it means nothing.
    Code,
}

impl Source {
    /// Reads the file at `path`, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        if path.as_os_str() != "-" {
            return Self::from_file(&SourceFile::at(path)?, bytes);
        }
        read_limited(io::stdin().lock(), 0, &mut bytes).map_err(|cause| FileError::new("<stdin>", cause))?;
        Ok(Self { name: "<stdin>".into(), origin: Origin::Stdin, bytes })
    }

    /// Reads `file`, reusing the memory of `bytes`.
    pub fn from_file(file: &SourceFile, mut bytes: Vec<u8>) -> Result<Self, FileError> {
        file.read(&mut bytes)?;
        Ok(Self { name: file.path.to_string_lossy().into_owned(), origin: Origin::File(file.path.clone()), bytes })
    }

    /// The argument of `-c`.
    pub fn from_code(code: OsString) -> Self {
        Self { name: "<string>".into(), origin: Origin::Code, bytes: code.into_encoded_bytes() }
    }

    /// The file's path, if this is a file.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Stdin | Origin::Code => None,
        }
    }
}

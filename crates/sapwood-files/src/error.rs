use std::io;
use std::path::PathBuf;

/// A file or folder that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// Which one.
    pub path: PathBuf,
    /// Why. The kind is `FileTooLarge` for a source past the size limit.
    pub cause: io::Error,
}

impl FileError {
    /// `cause` happened at `path`.
    pub fn new(path: impl Into<PathBuf>, cause: io::Error) -> Self {
        Self { path: path.into(), cause }
    }
}

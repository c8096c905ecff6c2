//! How a command ends.

use std::io;
use std::process::ExitCode;

use sapwood_files::FileError;

/// What every command returns. After `Ok`, the exit status is the worst one that the console was told of.
pub type Outcome<T = ()> = Result<T, Stop>;

/// Why a command ended early.
#[derive(Debug)]
pub enum Stop {
    /// The input was refused, and the diagnostic has been shown. Status 1.
    Reported,
    /// The input was refused, for this reason. Status 1.
    BadInput(String),
    /// Wrong usage or a failure of the system, for this reason. Status 2.
    Trouble(String),
    /// A file could not be read or written.
    File(FileError),
    /// Standard output could not be written. This is what `?` makes of an `io::Error`: wrap others in a [`FileError`].
    Output(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<serde_json::Error> for Stop {
    fn from(error: serde_json::Error) -> Self {
        Self::Output(error.into())
    }
}

impl From<FileError> for Stop {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// 0
    #[default]
    Success,
    /// 1: a finding, or bad input.
    Finding,
    /// 2: wrong usage, or an I/O failure.
    Trouble,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

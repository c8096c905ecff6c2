//! Finding, reading and replacing source files, on several threads.
//!
//! This is the file handling that the command line and the Python package share. It knows nothing of arguments or
//! terminals: results and failures go back to the caller.
//!
//! ```no_run
//! use sapwood_files::{Selection, all_cores, find, for_each};
//!
//! let found = find(&["src"], Selection::Sources, all_cores());
//! for_each(
//!     &found.files,
//!     all_cores(),
//!     Vec::new,
//!     |buffer, file| file.read(buffer).map(|bytes| bytes.len()),
//!     |file, length| length.map(|length| println!("{}: {length}", file.path.display())),
//! )?;
//! # Ok::<(), sapwood_files::FileError>(())
//! ```

pub mod compile;
mod error;
mod find;
mod parallel;
mod read;
mod replace;

pub use error::FileError;
pub use find::{Found, Selection, SourceFile, find};
pub use parallel::{all_cores, for_each};
pub use read::read_limited;
pub use replace::replace;

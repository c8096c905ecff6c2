use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use crate::FileError;

/// Replaces the contents of the existing file at `path`, so that a reader, a full disk or a crash leaves the old
/// contents or the new, never a part.
///
/// The file keeps its permissions, a symbolic link stays a link, and a file that the user may not write is refused.
/// So is one that no longer holds `expected`, since someone's change would be lost.
pub fn replace(path: &Path, expected: &[u8], contents: &[u8]) -> Result<(), FileError> {
    let attempt = || {
        let target = fs::canonicalize(path)?;
        // Renaming needs no right to the file itself, so ask for that first.
        let old = OpenOptions::new().write(true).open(&target)?.metadata()?;
        let folder = target.parent().filter(|_| old.is_file()).ok_or_else(|| io::Error::other("not a regular file"))?;
        let mut new = tempfile::Builder::new().prefix(".sapwood").tempfile_in(folder)?;
        new.as_file_mut().write_all(contents)?;
        keep_owner(new.as_file(), &old);
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_data()?;
        if fs::read(&target)? != expected {
            return Err(io::Error::other("it changed after it was read, and is left as it is"));
        }
        new.persist(&target)?;
        Ok(())
    };
    attempt().map_err(|cause| FileError::new(path, cause))
}

/// Only a privileged user can give a file away; for anyone else it becomes theirs, as it would in an editor.
#[cfg(unix)]
fn keep_owner(new: &fs::File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &Metadata) {}

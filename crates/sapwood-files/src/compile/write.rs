//! Puts a `.pyc` file in place so that no one ever sees a part of it.
//!
//! Like CPython, this does not wait for the disk: that would take many times longer than compiling.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

#[cfg(target_os = "linux")]
use rustix::fs::{CWD, RenameFlags, renameat_with};

/// Makes or replaces the file at `path`, with the permissions that Python derives from those of the `source`.
pub(super) fn write(path: &Path, contents: &[u8], source: &Permissions) -> io::Result<()> {
    match write_in_folder(path, contents, source) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder_of(path))?;
            write_in_folder(path, contents, source)
        }
        result => result,
    }
}

/// Makes `path` another name for the file `original`.
pub(super) fn link(path: &Path, original: &Path) -> io::Result<()> {
    replace(path, |temporary| fs::hard_link(original, temporary))
}

fn write_in_folder(path: &Path, contents: &[u8], source: &Permissions) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if let Some(result) = unnamed::write(path, contents, mode(source)) {
        return result;
    }
    replace(path, |temporary| {
        create(temporary, source)?.write_all(contents).inspect_err(|_| _ = fs::remove_file(temporary))
    })
}

/// Has `make` create a file under a temporary name, and renames that to `path`.
fn replace(path: &Path, make: impl FnMut(&Path) -> io::Result<()>) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|old| !old.is_file()) {
        return Err(io::Error::other("not a regular file, so it is left as it is"));
    }
    let temporary = tempfile::Builder::new().prefix(".sapwood").make_in(folder_of(path), make)?;
    // ext4 writes out a file that is renamed over another, at once. Exchanging them costs no such wait, and the old one
    // then goes with the temporary name.
    #[cfg(target_os = "linux")]
    if renameat_with(CWD, temporary.path(), CWD, path, RenameFlags::EXCHANGE).is_ok() {
        return Ok(());
    }
    Ok(temporary.persist(path)?)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn create(path: &Path, source: &Permissions) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode(source));
    options.write(true).create_new(true).open(path)
}

/// Never executable, and always writable by its owner so that it can be updated. The umask applies too.
#[cfg(unix)]
fn mode(source: &Permissions) -> u32 {
    (std::os::unix::fs::PermissionsExt::mode(source) | 0o200) & 0o666
}

/// Linux can write a file before it has a name, so that even a kill leaves no part of one lying about.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io::{self, ErrorKind, Write};
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use rustix::io::Errno;

    /// `None` if the kernel or the file system cannot do it.
    pub fn write(path: &Path, contents: &[u8], mode: u32) -> Option<io::Result<()>> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let mut file = match open(super::folder_of(path), flags, Mode::from_raw_mode(mode)) {
            Ok(file) => File::from(file),
            Err(Errno::NOENT) => return Some(Err(Errno::NOENT.into())),
            Err(_) => return None,
        };
        if let Err(error) = file.write_all(contents) {
            return Some(Err(error));
        }
        match name(&file, path) {
            Ok(()) => Some(Ok(())),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                super::replace(path, |temporary| name(&file, temporary)).ok().map(Ok)
            }
            Err(_) => None,
        }
    }

    /// Before Linux 6.10, only root may link a file by its descriptor.
    fn name(file: &File, path: &Path) -> io::Result<()> {
        Ok(match linkat(file, "", CWD, path, AtFlags::EMPTY_PATH) {
            Err(Errno::NOENT) => {
                linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)
            }
            result => result,
        }?)
    }
}

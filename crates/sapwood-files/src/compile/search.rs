//! Finds the files that `compileall` would take: every `.py` file outside `__pycache__`, whatever git says of it.
//!
//! When all is up to date this is half of the work, so it asks the system for no more than it must.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use super::environment::{self, ForeignEnvironment};
use super::{Options, Plan};
use crate::find::MOST_SEARCH_THREADS;
use crate::{FileError, SourceFile};

/// Fewer folders than this are not worth another thread.
const FOLDERS_PER_THREAD: usize = 16;

/// A folder to look in.
struct Folder {
    path: PathBuf,
    /// The environment around it, if that is another Python's.
    foreign: Option<ForeignEnvironment>,
}

/// What one thread has found.
#[derive(Default)]
struct Found {
    files: Vec<SourceFile>,
    folders: Vec<Folder>,
    errors: Vec<FileError>,
    foreign: Vec<ForeignEnvironment>,
}

impl Plan {
    /// Adds the files among `paths` and in the folders among them.
    pub(super) fn search(&mut self, paths: &[impl AsRef<Path>]) {
        let (mut found, mut environments) = (Found::default(), environment::Around::default());
        for path in paths.iter().map(AsRef::as_ref) {
            match fs::metadata(path) {
                Ok(facts) if facts.is_dir() => {
                    self.roots.insert(path.into());
                    found.folders.push(Folder { path: path.into(), foreign: environments.of(path) });
                }
                Ok(facts) if facts.is_file() && is_source(path) => {
                    let foreign = environments.of(path.parent().unwrap_or(path));
                    found.add(SourceFile::new(path.into(), &facts), foreign.as_ref(), &self.options);
                }
                Ok(_) => self.not_python.push(path.into()),
                Err(cause) => found.errors.push(FileError::new(path, cause)),
            }
        }
        // One level of folders at a time, which threads can share with no more than a list.
        for _ in 0..=self.options.depth.unwrap_or(usize::MAX) {
            if found.folders.is_empty() {
                break;
            }
            found = found.next_level(&self.options);
        }

        let Found { mut files, mut errors, mut foreign, .. } = found;
        files.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        files.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        errors.sort_by(|a, b| a.path.cmp(&b.path));
        foreign.sort();
        foreign.dedup();
        (self.files, self.errors, self.foreign) = (files, errors, foreign);
    }
}

impl Found {
    /// Looks in each of `self.folders`, which their subfolders replace.
    fn next_level(mut self, options: &Options) -> Self {
        let threads = options.jobs.min(MOST_SEARCH_THREADS).min(self.folders.len() / FOLDERS_PER_THREAD);
        let folders = Mutex::new(std::mem::take(&mut self.folders));
        let work = |mut found: Self| {
            while let Some(folder) = folders.lock().ok().and_then(|mut folders| folders.pop()) {
                if let Err(cause) = found.look_in(&folder, options) {
                    found.errors.push(FileError::new(folder.path, cause));
                }
            }
            found
        };
        thread::scope(|scope| {
            let start = |_| thread::Builder::new().spawn_scoped(scope, || work(Self::default())).ok();
            let others: Vec<_> = (1..threads).map_while(start).collect();
            let mut all = work(self);
            for other in others {
                let other = other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                all.files.extend(other.files);
                all.folders.extend(other.folders);
                all.errors.extend(other.errors);
                all.foreign.extend(other.foreign);
            }
            all
        })
    }

    fn look_in(&mut self, folder: &Folder, options: &Options) -> io::Result<()> {
        let entries = fs::read_dir(&folder.path)?.map(|entry| entry.map(|entry| (entry.file_name(), entry)));
        let entries: Vec<_> = entries.collect::<io::Result<_>>()?;
        let is_environment = entries.iter().any(|(name, _)| name == environment::SETTINGS);
        let foreign = if is_environment { environment::foreign(&folder.path) } else { folder.foreign.clone() };
        for (name, entry) in entries.iter().filter(|(name, _)| name != "__pycache__") {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.folders.push(Folder { path: entry.path(), foreign: foreign.clone() });
            } else if is_source(Path::new(name)) {
                match source_file(entry) {
                    Ok(file) => file.into_iter().for_each(|file| self.add(file, foreign.as_ref(), options)),
                    Err(cause) => self.errors.push(FileError::new(entry.path(), cause)),
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, file: SourceFile, foreign: Option<&ForeignEnvironment>, options: &Options) {
        match foreign {
            _ if options.leaves_out(&file.path) => {}
            Some(foreign) if self.foreign.last() == Some(foreign) => {}
            Some(foreign) => self.foreign.push(foreign.clone()),
            None => self.files.push(file),
        }
    }
}

fn is_source(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".py")
}

/// `None` for a device, or a link that leads to no file.
fn source_file(entry: &DirEntry) -> io::Result<Option<SourceFile>> {
    let mut facts = entry.metadata()?;
    if facts.is_symlink() {
        facts = match fs::metadata(entry.path()) {
            Err(cause) if cause.kind() != ErrorKind::PermissionDenied => return Ok(None),
            followed => followed?,
        };
    }
    Ok(facts.is_file().then(|| SourceFile::new(entry.path(), &facts)))
}

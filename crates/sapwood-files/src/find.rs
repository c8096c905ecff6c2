use std::collections::HashSet;
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::SystemTime;

use ignore::gitignore::Gitignore;
use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::FileError;

/// Which of a folder's files are wanted. Links to folders are never followed, so a loop of links does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The `.py` and `.pyi` files that git would not ignore, outside `.git` and hidden virtual environments.
    Sources,
    /// The same, but only one name for each file, so that an edit is not made again through a link.
    Editable,
}

/// What [`find`] found.
#[derive(Debug, Default)]
pub struct Found {
    /// The files, in path order.
    pub files: Vec<SourceFile>,
    /// What could not be looked at, in path order.
    pub errors: Vec<FileError>,
}

/// A file to work on.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path, starting with the one that was given.
    pub path: PathBuf,
    /// Its length in bytes when it was found.
    pub size: u64,
    /// When it had last been changed, if the system says.
    pub modified: Option<SystemTime>,
    /// Who may read and write it.
    pub permissions: Permissions,
}

impl SourceFile {
    /// Looks at the file at `path`.
    pub fn at(path: &Path) -> Result<Self, FileError> {
        fs::metadata(path).map(|facts| Self::new(path.into(), &facts)).map_err(|cause| FileError::new(path, cause))
    }

    pub(crate) fn new(path: PathBuf, facts: &Metadata) -> Self {
        Self { path, size: facts.len(), modified: facts.modified().ok(), permissions: facts.permissions() }
    }
}

/// The files among `paths`, whatever their names, and the selected files in the folders among them.
pub fn find(paths: &[impl AsRef<Path>], selection: Selection, jobs: usize) -> Found {
    let mut found = Found::default();
    for path in paths.iter().map(AsRef::as_ref) {
        match fs::metadata(path) {
            Ok(facts) if facts.is_dir() => found.search(path, jobs),
            Ok(facts) => found.files.push(SourceFile::new(path.into(), &facts)),
            Err(cause) => found.errors.push(FileError::new(path, cause)),
        }
    }
    found.files.sort_by(|a, b| a.path.cmp(&b.path));
    found.files.dedup_by(|a, b| a.path == b.path);
    found.errors.sort_by(|a, b| a.path.cmp(&b.path));
    if selection == Selection::Editable {
        // Following a path takes many system calls, and two names can only be one file if they look alike.
        let (mut looks, mut seen) = (HashSet::new(), HashSet::new());
        let look = |file: &SourceFile| (file.size, file.modified);
        let shared: HashSet<_> = found.files.iter().map(look).filter(|&look| !looks.insert(look)).collect();
        found.files.retain(|file| {
            !shared.contains(&look(file)) || fs::canonicalize(&file.path).map_or(true, |target| seen.insert(target))
        });
    }
    found
}

impl Found {
    fn search(&mut self, folder: &Path, jobs: usize) {
        let mut walk = walker(folder);
        let (sender, results) = mpsc::channel();
        let visit = |entry: Result<DirEntry, ignore::Error>| {
            let result = match entry {
                Ok(entry) => selected(entry),
                Err(error) => Some(Err(explain(error, folder))),
            };
            if let Some(result) = result {
                sender.send(result).expect("the receiver outlives the walk");
            }
            WalkState::Continue
        };
        if jobs > 1 {
            walk.threads(jobs.min(MOST_SEARCH_THREADS)).build_parallel().run(|| Box::new(&visit));
        } else {
            walk.build().for_each(|entry| _ = visit(entry));
        }
        for result in results.try_iter() {
            match result {
                Ok(file) => self.files.push(file),
                Err(error) => self.errors.push(error),
            }
        }
    }
}

/// More threads than this only wait for each other in the file system.
pub(crate) const MOST_SEARCH_THREADS: usize = 12;

fn walker(folder: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false);
    let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
    let repository = folder.ancestors().find(|above| above.join(".git").exists());
    walk.git_ignore(true).git_exclude(repository.is_some()).require_git(repository.is_some());
    walk.filter_entry(|entry| !belongs_to_a_tool(entry));
    // Whoever names an ignored folder, such as a package in `.venv`, wants it searched.
    if is_ignored(&folder, repository) {
        walk.git_ignore(false).git_exclude(false);
    } else {
        walk.parents(true);
    }
    walk
}

fn is_ignored(folder: &Path, repository: Option<&Path>) -> bool {
    let above = folder.ancestors().skip(1).take_while(|above| repository.is_none_or(|top| above.starts_with(top)));
    let rules = above.map(|above| Gitignore::new(above.join(".gitignore")).0);
    let mut verdicts = rules.map(|rules| rules.matched_path_or_any_parents(folder, true).map(|_| ()));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

fn belongs_to_a_tool(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    name.starts_with(b".") && (name == b".git" || entry.path().join("pyvenv.cfg").exists())
}

fn selected(entry: DirEntry) -> Option<Result<SourceFile, FileError>> {
    let name = entry.file_name().as_encoded_bytes();
    if !(name.ends_with(b".py") || name.ends_with(b".pyi")) {
        return None;
    }
    match fs::metadata(entry.path()) {
        Ok(facts) => facts.is_file().then(|| Ok(SourceFile::new(entry.into_path(), &facts))),
        // A link that leads nowhere, such as the `.#a.py` of Emacs, is no file.
        Err(cause) if entry.path_is_symlink() && cause.kind() != io::ErrorKind::PermissionDenied => None,
        Err(cause) => Some(Err(FileError::new(entry.into_path(), cause))),
    }
}

fn explain(error: ignore::Error, at: &Path) -> FileError {
    match error {
        ignore::Error::WithPath { path, err } => explain(*err, &path),
        ignore::Error::WithDepth { err, .. } => explain(*err, at),
        ignore::Error::Io(cause) => FileError::new(at, cause),
        other => FileError::new(at, io::Error::other(other)),
    }
}

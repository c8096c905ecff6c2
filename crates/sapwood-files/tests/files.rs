//! Finding, scheduling, reading and replacing, in scratch folders.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use sapwood_files::{Selection, SourceFile, find, for_each, replace};
use tempfile::TempDir;

/// A folder with these files. `name=text` gives one some contents.
fn folder(files: &[&str]) -> TempDir {
    let top = TempDir::new().unwrap();
    for file in files {
        let (name, text) = file.split_once('=').unwrap_or((file, ""));
        let path = top.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    top
}

#[track_caller]
fn check(top: &TempDir, given: &[&str], selection: Selection, want: &[&str]) {
    let given: Vec<_> = given.iter().map(|path| top.path().join(path)).collect();
    for jobs in [1, 3] {
        let found = find(&given, selection, jobs);
        let got: Vec<_> = found.files.iter().map(|file| file.path.strip_prefix(top).unwrap()).collect();
        assert_eq!(got, want.iter().map(Path::new).collect::<Vec<_>>());
        assert!(found.errors.is_empty(), "{:?}", found.errors);
    }
}

#[test]
fn selections() {
    let top = folder(&[
        ".gitignore=built/\n",
        ".git/x.py",
        ".tools/t.py",
        ".venv/pyvenv.cfg",
        ".venv/v.py",
        "__pycache__/p.py",
        "a.py",
        "a/b.pyi",
        "built/c.py",
        "notes.txt",
        "目录 一/d.py/e.py",
    ]);
    let sources = [".tools/t.py", "__pycache__/p.py", "a/b.pyi", "a.py", "目录 一/d.py/e.py"];
    check(&top, &[""], Selection::Sources, &sources);
    check(&top, &["notes.txt", "a", "a", "a/b.pyi"], Selection::Sources, &["a/b.pyi", "notes.txt"]);
}

#[test]
fn rules_above_a_folder_apply_unless_they_ignore_the_folder_itself() {
    let files =
        [".gitignore=*_pb2.py\n", "src/a.py", "src/a_pb2.py", "env/.gitignore=*\n", "env/lib/b.py", ".git/HEAD"];
    for files in [&files[..], &files[..5]] {
        let top = folder(files);
        check(&top, &[""], Selection::Sources, &["src/a.py"]);
        check(&top, &["src"], Selection::Sources, &["src/a.py"]);
        check(&top, &["env/lib"], Selection::Sources, &["env/lib/b.py"]);
    }
}

#[test]
fn rules_stop_at_the_top_of_a_repository() {
    let top = folder(&[".gitignore=*.py\n", "repo/.git/HEAD", "repo/src/a.py"]);
    check(&top, &["repo/src"], Selection::Sources, &["repo/src/a.py"]);
}

#[cfg(unix)]
#[test]
fn links() {
    let top = folder(&["a.py"]);
    for (link, target) in [("again", "."), ("b.py", "a.py"), ("loop.py", "loop.py"), (".#a.py", "nowhere")] {
        std::os::unix::fs::symlink(target, top.path().join(link)).unwrap();
    }
    check(&top, &[""], Selection::Sources, &["a.py", "b.py"]);
    check(&top, &["", "again"], Selection::Editable, &["a.py"]);
}

#[test]
fn a_missing_path_does_not_hide_the_others() {
    let top = folder(&["b.py"]);
    let found = find(&[top.path().join("a.py"), top.path().join("b.py")], Selection::Sources, 1);
    assert_eq!((found.files.len(), found.errors[0].cause.kind()), (1, ErrorKind::NotFound));
}

fn sized(sizes: impl Iterator<Item = u64>) -> Vec<SourceFile> {
    let any = SourceFile::at(env!("CARGO_MANIFEST_PATH").as_ref()).unwrap();
    sizes.enumerate().map(|(n, size)| SourceFile { path: n.to_string().into(), size, ..any.clone() }).collect()
}

#[test]
fn large_files_start_first_and_results_come_in_order() {
    let files = sized((0..1000).map(|n| if n > 995 { 1 << 20 } else { n % 7 }));
    let mut delivered = Vec::new();
    let deliver = |_: &SourceFile, path| {
        delivered.push(path);
        Ok::<_, ()>(())
    };
    let work = |sizes: &mut Vec<u64>, file: &SourceFile| {
        sizes.push(file.size);
        file.path.clone()
    };
    let threads = for_each(&files, 4, Vec::new, work, deliver).unwrap();
    assert!(delivered.iter().eq(files.iter().map(|file| &file.path)));
    assert!(threads.iter().all(|sizes| sizes.is_sorted_by_key(|&size| size < 7)));
}

#[test]
fn a_failed_delivery_ends_the_work() {
    let files = sized(0..100);
    let result = for_each(&files, 1, || (), |(), file| assert_eq!(file.size, 0), |_, ()| Err("closed"));
    assert_eq!(result, Err("closed"));
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let top = folder(&["a.py"]);
    let path = top.path().join("a.py");
    fs::File::create(&path).unwrap().set_len(sapwood_syntax::MAX_SOURCE_LEN as u64 + 1).unwrap();
    let mut buffer = Vec::new();
    assert_eq!(SourceFile::at(&path).unwrap().read(&mut buffer).unwrap_err().cause.kind(), ErrorKind::FileTooLarge);
    assert_eq!(buffer.capacity(), 0);
}

#[cfg(unix)]
#[test]
fn replacing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let top = folder(&["a.py=old"]);
    let (file, link) = (top.path().join("a.py"), top.path().join("b.py"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o751)).unwrap();
    symlink("a.py", &link).unwrap();
    assert!(replace(&link, b"other", b"new").is_err());
    assert_eq!(fs::read(&file).unwrap(), b"old");
    replace(&link, b"old", b"new").unwrap();
    assert_eq!(fs::read(&file).unwrap(), b"new");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o751);
    assert!(link.is_symlink());
    assert_eq!(fs::read_dir(&top).unwrap().count(), 2);
}

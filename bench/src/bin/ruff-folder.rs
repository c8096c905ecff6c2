//! The rival of `sapwood stats -j 1`: reads each Python file under a folder and parses it with Ruff.

use std::hint::black_box;
use std::path::Path;
use std::{env, fs, io};

#[global_allocator]
static ALLOCATOR: sapwood_bench::MiMalloc = sapwood_bench::MiMalloc;

fn main() -> io::Result<()> {
    // As the `sapwood` command sets it.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    parse_folder(Path::new(&env::args().nth(1).expect("the first argument is a folder")))
}

fn parse_folder(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            parse_folder(&path)?;
        } else if path.extension().is_some_and(|extension| extension == "py" || extension == "pyi") {
            drop(black_box(ruff_python_parser::parse_module(&fs::read_to_string(path)?)));
        }
    }
    Ok(())
}

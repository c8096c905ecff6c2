//! Times Sapwood's parser and Ruff's on a list of files, counting the whole tree and its release.

use std::hint::black_box;

use sapwood_bench::{MiMalloc, listed_sources, race_over};
use sapwood_syntax::Mode;

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

fn main() {
    let [sapwood, ruff] = race_over(
        5,
        &listed_sources(),
        [
            &mut |source| drop(black_box(sapwood_syntax::parse(source, Mode::Exec).expect("valid Python"))),
            &mut |source| drop(black_box(ruff_python_parser::parse_module(source))),
        ],
    );
    println!("{}", serde_json::json!({ "sapwood": sapwood, "ruff": ruff }));
}

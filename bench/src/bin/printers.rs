//! Times dumping, unparsing and lexing the files of a list, and reading the literal in the file named second.

use std::hint::black_box;

use sapwood_bench::{MiMalloc, listed_sources, race, race_over};
use sapwood_syntax::{DumpOptions, Mode, Tree, dump, literal_eval, parse, tokenize, unparse};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

fn main() {
    let trees: Vec<Tree> = listed_sources().iter().map(|text| parse(text, Mode::Exec).expect("valid Python")).collect();
    let dumped = |tree: &Tree| dump(tree, tree.root(), DumpOptions::default()).expect("a printable tree").into_bytes();
    let [dump, unparse, tokens] = race_over(
        5,
        &trees,
        [
            &mut |tree| drop(black_box(dumped(tree))),
            &mut |tree| drop(black_box(unparse(tree, tree.root()))),
            &mut |tree| drop(black_box(tokenize(tree.source()))),
        ],
    );
    let data = std::env::args().nth(2).and_then(|path| std::fs::read_to_string(path).ok()).expect("a file of data");
    let [literal] = race(7, [&mut || drop(black_box(literal_eval(&data).expect("a literal")))]);
    println!("{}", serde_json::json!({ "dump": dump, "unparse": unparse, "tokens": tokens, "literal": literal }));
}

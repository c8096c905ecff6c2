//! Measures the heap that Sapwood's trees and Ruff's hold, by counting what each asks of the allocator.

use sapwood_bench::listed_sources;
use sapwood_syntax::Mode;

fn main() {
    let (mut sapwood, mut ruff, mut ruff_tree_alone) = (0, 0, 0);
    for source in listed_sources() {
        // A Sapwood tree keeps its source, where Ruff's callers keep it themselves.
        sapwood += held(|| sapwood_syntax::parse(&source, Mode::Exec)) - source.len() as i64;
        ruff += held(|| ruff_python_parser::parse_module(&source));
        ruff_tree_alone += held(|| ruff_python_parser::parse_module(&source).map(|parsed| parsed.into_syntax()));
    }
    println!("{}", serde_json::json!({ "sapwood": sapwood, "ruff": ruff, "ruff_tree_alone": ruff_tree_alone }));
}

fn held<T>(build: impl FnOnce() -> T) -> i64 {
    let mut kept = None;
    allocation_counter::measure(|| kept = Some(build())).bytes_current
}

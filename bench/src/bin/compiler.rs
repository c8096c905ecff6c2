//! Times parsing, compiling and marshalling a list of files in memory, on one thread.

use std::hint::black_box;

use sapwood_bench::{MiMalloc, listed_sources, race_over};
use sapwood_bytecode::{Compiler, Marshaller, Options};
use sapwood_syntax::{Mode, parse};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

fn main() {
    let (mut compiler, mut marshaller, mut out) = (Compiler::default(), Marshaller::default(), Vec::new());
    let mut job = |source: &String| {
        let tree = parse(source, Mode::Exec).expect("valid Python");
        let module = compiler.compile(&tree, Options::default(), &mut Vec::new()).expect("valid Python");
        out.clear();
        marshaller.write(module, b"module.py", &mut out).expect("not nested too deeply");
        black_box(&out);
    };
    let [sapwood] = race_over(3, &listed_sources(), [&mut job]);
    println!("{}", serde_json::json!({ "sapwood": sapwood }));
}

//! Source to a code object, its bytes and its listing.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use sapwood_bytecode::{Compiler, Options, dis};
use sapwood_source::LineIndex;
use sapwood_syntax::{Mode, parse};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    sapwood_fuzz::mutate_python(data, size, max_size, seed)
});

fuzz_target!(|text: &str| -> Corpus {
    let Ok(tree) = parse(text, Mode::Exec) else { return Corpus::Reject };
    let options = Options::level([0, 0, 1, 2][text.len() % 4]);
    let (mut compiler, mut warnings) = (Compiler::default(), Vec::new());
    let compiled = compiler.compile(&tree, options, &mut warnings).map(|module| {
        dis::write_codes(module, module.codes(), "input", Default::default(), &mut String::new());
        module.marshal(b"input").ok()
    });
    if let Err(error) = &compiled {
        sapwood_fuzz::draw(&error.to_diagnostic(text, &LineIndex::new(text)), text);
    }

    // `check` finds the same, and a compiler that has been used keeps nothing of it.
    let mut found = Vec::new();
    assert_eq!(compiler.check(&tree, options, &mut found).err(), compiled.clone().err());
    assert_eq!(found, warnings);
    assert_eq!(compiler.compile(&tree, options, &mut found).map(|module| module.marshal(b"input").ok()), compiled);
    Corpus::Keep
});

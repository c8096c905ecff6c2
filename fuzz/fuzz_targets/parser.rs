//! Bytes to a tree or an error, and the tree back to text.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sapwood_source::LineIndex;
use sapwood_syntax::{Mode, Options, TypeComments, Version, compare, decode, dump, parse, tokenize, unparse};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mutate = if seed.is_multiple_of(3) { sapwood_fuzz::mutate_python } else { sapwood_fuzz::mutate_words };
    mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = decode(bytes) else { return };
    assert_eq!(file.encode(&file.text).as_deref(), Ok(bytes));
    tokenize(&file.text);
    check(&file.text, Options::default());
    let mode = [Mode::Exec, Mode::Eval, Mode::Single, Mode::FuncType][bytes.len() % 4];
    let version = Version::new([15, 4, 8, 11, 15][bytes.len() % 5]);
    check(&file.text, Options { mode, version, type_comments: TypeComments::Strict });
});

fn check(text: &str, options: Options) {
    let tree = match parse(text, options) {
        Ok(tree) => tree,
        Err(error) => {
            sapwood_fuzz::draw(&error.to_diagnostic(text, &LineIndex::new(text)), text);
            // Strict type comments keep the cold pass from passing over any statement.
            if options.type_comments == TypeComments::Ignore && !text.contains("type:") {
                let strict = Options { type_comments: TypeComments::Strict, ..options };
                assert_eq!(parse(text, strict).err().as_ref(), Some(&error));
            }
            if !text.contains('\r') {
                assert_eq!(parse(&text.replace('\n', "\r\n"), options).err(), Some(error));
            }
            return;
        }
    };
    dump(&tree, tree.root(), Default::default()).ok();
    if options == Options::default() {
        let written = unparse(&tree, tree.root());
        assert!(parse(&written, options).is_ok_and(|again| compare(&tree, &again)), "{written}");
        check_cold_pass_agrees(text);
    }
}

/// The cold pass must get through all that the lean parser accepts.
fn check_cold_pass_agrees(text: &str) {
    if ["type", "match", "print", "exec", "FLUFL"].iter().any(|blamed| text.contains(blamed)) || !text.is_ascii() {
        return;
    }
    let broken = format!("{text}\n\n?");
    let error = parse(&broken, Options { type_comments: TypeComments::Strict, ..Options::default() }).err();
    assert_eq!(error.map(|error| error.line as u32), Some(LineIndex::new(&broken).line_count()));
}

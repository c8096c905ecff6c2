//! Text to a literal's value, and its `repr` back to the value.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sapwood_syntax::literal_eval;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    sapwood_fuzz::mutate_words(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    let Ok(value) = literal_eval(text) else { return };
    let Ok(written) = value.as_ref().repr() else { return };
    // In Python too, these are not read back as they were.
    if !["inf", "nan", "Ellipsis", "j"].iter().any(|odd| written.contains(odd)) {
        assert_eq!(literal_eval(&written).ok().and_then(|again| again.as_ref().repr().ok()), Some(written));
    }
});

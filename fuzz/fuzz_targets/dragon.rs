//! Dragon text to three-address code, its other forms, and its run.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sapwood_dragon::code::{Form, Program};
use sapwood_dragon::machine::{Limits, Machine};
use sapwood_dragon::{Jumps, Model, Options, Order, compile};

const LIMITS: Limits = Limits { steps: 2000, depth: 50, memory: 1 << 14 };

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    sapwood_fuzz::mutate_words(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    let order = [Order::Row, Order::Column][text.len() % 2];
    let model = [Model::Book, Model::C][text.len() / 2 % 2];
    let mut results = Vec::new();
    for jumps in [Jumps::Fall, Jumps::Plain, Jumps::Backpatch] {
        let program = match compile(text, Options { jumps, order, model, ..Options::default() }) {
            Ok(program) => program,
            Err(error) => {
                assert_eq!(jumps, Jumps::Fall, "the style of jumps decided whether the program is valid");
                return sapwood_fuzz::draw(&error, text);
            }
        };
        let form = [Form::Code, Form::Quads, Form::Triples, Form::Indirect, Form::Dag, Form::Cfg]
            [(text.len() + jumps as usize) % 6];
        form.text(&program, text).ok();
        serde_json::to_string(&form.data(&program, text)).unwrap();
        results.extend([false, true].map(|is_watched| run(&program, text, is_watched)).into_iter().flatten());
    }
    // Neither the style of jumps nor being watched changes what a program computes.
    results.dedup();
    assert!(results.len() <= 1, "{results:#?}");
});

/// The variables at the end, if the program gets there.
fn run(program: &Program, text: &str, is_watched: bool) -> Option<String> {
    let machine = if is_watched { Machine::watched(program, LIMITS) } else { Machine::new(program, LIMITS) };
    let results = machine.and_then(|mut machine| machine.run().map(|()| machine.results().to_string()));
    results.inspect_err(|error| sapwood_fuzz::draw(error, text)).ok()
}

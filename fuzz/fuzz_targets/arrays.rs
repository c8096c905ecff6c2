//! The array notation. The lines of an input are an array, an element, an address, a width, a base and known addresses.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sapwood_dragon::Order;
use sapwood_dragon::address::{Description, Exercise, Packing, Refusal};
use sapwood_source::Lang;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    sapwood_fuzz::mutate_words(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    let mut lines = text.split('\n');
    let [array, element, address, width, base] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    let known: Vec<String> = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
    let [width, base] = [width, base].map(|given| Some(given).filter(|given| !given.is_empty()));
    let order = [Order::Row, Order::Column][text.len() % 2];
    let lang = [Lang::En, Lang::Zh][text.len() / 2 % 2];
    for packing in [None, Some(Packing::NAMED[text.len() % Packing::NAMED.len()].1)] {
        let description = Description { array, width, base, order, packing, known: &known, ..Description::default() };
        if let Some(exercise) = or_drawn(Exercise::new(&description, lang)) {
            check(&exercise, element, address);
        }
    }
});

fn check(exercise: &Exercise, element: &str, address: &str) {
    exercise.summary();
    or_drawn(exercise.cells());
    or_drawn(exercise.general_address());
    let answers = [exercise.address_of(element), exercise.element_at(address)];
    for answer in answers.into_iter().filter_map(or_drawn) {
        // The element at an element's address has that address.
        let address = serde_json::to_string(&answer.address).unwrap();
        if let Ok(found) = exercise.element_at(&address) {
            assert_eq!(serde_json::to_string(&found.address).unwrap(), address);
        }
    }
}

fn or_drawn<T>(result: Result<T, Refusal>) -> Option<T> {
    result.inspect_err(|refusal| sapwood_fuzz::draw(&refusal.diagnostic, &refusal.text)).ok()
}

//! A guard of speed that noise cannot break: the parser allocates buffers, never nodes.

use sapwood_syntax::{Mode, parse};

const SAMPLE: &str = r#"
import os.path as path

@decorator(flag=True)
class Shape(Base):
    """A docstring."""

    def area(self, scale=1.5, *rest) -> float:
        sizes = {name: size * 2 for name, size in self.sides.items() if size > 0}  # a comment
        try:
            with open(path.join("a\n", f"{scale!r:>{self.width}}")) as file:
                return sum(sizes[key] for key in file) or -1
        except OSError:
            raise
"#;

fn allocations(source: &str) -> u64 {
    allocation_counter::measure(|| drop(parse(source, Mode::Exec).unwrap())).count_total
}

#[test]
fn one_line_takes_a_few_buffers() {
    assert_eq!(allocations("x = a + b * c\n"), 20);
}

#[test]
fn more_source_only_grows_the_buffers() {
    assert_eq!([allocations(SAMPLE), allocations(&SAMPLE.repeat(1000))], [60, 193]);
}

#[test]
fn the_tree_takes_under_six_bytes_for_each_byte_of_dense_source() {
    let source = SAMPLE.repeat(1000);
    assert!(parse(&source, Mode::Exec).unwrap().heap_size() < 6 * source.len());
}

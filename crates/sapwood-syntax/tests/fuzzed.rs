//! Inputs on which fuzzing has found a fault.

use sapwood_syntax::{Mode, compare, parse, unparse};

/// `source` is written back as `want`, which has the same tree.
#[track_caller]
fn check(source: &str, want: &str) {
    let tree = parse(source, Mode::Exec).unwrap();
    assert_eq!(unparse(&tree, tree.root()), want);
    assert!(compare(&tree, &parse(want, Mode::Exec).unwrap()));
}

#[test]
fn not_equal_is_spelled_as_the_future_import_demands() {
    let source = "a != b\nfrom __future__ import barry_as_FLUFL\na <> b";
    check(source, source);
}

#[test]
fn any_literal_can_be_unpacked_into_a_dict() {
    check("{**'*', **b'', **(a or b), **(not a)}", "{**'*', **b'', **(a or b), **(not a)}");
}

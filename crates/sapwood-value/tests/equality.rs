//! The two equalities, and that each agrees with its hash. The operators are tested against CPython by pytest.

use std::hash::{DefaultHasher, Hash, Hasher};

use sapwood_value::Value::{self, *};

#[track_caller]
fn check(left: Value, right: Value, is_equal: bool, is_same_constant: bool) {
    let hashes_agree = |feed: fn(&Value, &mut DefaultHasher)| {
        let [left, right] = [&left, &right].map(|value| {
            let mut hasher = DefaultHasher::new();
            feed(value, &mut hasher);
            hasher.finish()
        });
        left == right
    };
    assert_eq!((left.as_ref().equals(right.as_ref()), left == right), (is_equal, is_same_constant));
    assert_eq!(hashes_agree(Value::hash), is_same_constant);
    assert!(!is_equal || hashes_agree(|value, hasher| value.as_ref().hash_as_key(hasher)));
}

#[test]
fn equal_values_may_be_different_constants() {
    check(Int(1), Float(1.0), true, false);
    check(Int(1), Bool(true), true, false);
    check(Float(0.0), Float(-0.0), true, false);
    check(Complex(2.0, 0.0), Complex(2.0, -0.0), true, false);
    check(Value::from(sapwood_value::BigInt::from(1) << 70), Complex(2f64.powi(70), 0.0), true, false);
    check(Tuple(vec![Int(0)]), Tuple(vec![Bool(false)]), true, false);
    check(FrozenSet(vec![Int(1), Int(2)]), FrozenSet(vec![Float(2.0), Int(1)]), true, false);
}

#[test]
fn the_order_of_members_counts_only_in_sequences() {
    check(FrozenSet(vec![Int(1), None]), FrozenSet(vec![None, Int(1)]), true, true);
    check(Tuple(vec![Int(1), None]), Tuple(vec![None, Int(1)]), false, false);
}

#[test]
fn values_that_only_look_alike() {
    check(Value::from("a"), Bytes(Box::new(*b"a")), false, false);
    check(Int((1 << 53) + 1), Float(2f64.powi(53)), false, false);
    check(Float(f64::NAN), Float(f64::NAN), false, true);
}

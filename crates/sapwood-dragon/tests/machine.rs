//! What programs leave behind, and why the machine stops. Random programs are checked against gcc in the pytest suite.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sapwood_dragon::code::{Form, Program};
use sapwood_dragon::machine::{Limits, Machine};
use sapwood_dragon::{Jumps, Options, Order, compile};
use sapwood_source::Diagnostic;

const LIMITS: Limits = Limits { steps: 20_000, depth: 100, memory: 1 << 16 };

fn run(program: &Program, lets: &[&str], watched: bool) -> Result<(String, u64), Diagnostic> {
    let mut machine = if watched { Machine::watched(program, LIMITS) } else { Machine::new(program, LIMITS) }?;
    lets.iter().try_for_each(|given| machine.set(given))?;
    machine.run()?;
    Ok((machine.results().to_string().trim_end().replace('\n', "; "), machine.steps()))
}

/// Runs in every style and order, both at full speed and one instruction at a time.
#[track_caller]
fn check_with(source: &str, lets: &[&str], want: &str) {
    for jumps in [Jumps::Fall, Jumps::Plain, Jumps::Backpatch] {
        for order in [Order::Row, Order::Column] {
            let program = compile(source, Options { jumps, order, ..Options::default() }).unwrap();
            let fast = run(&program, lets, false);
            assert_eq!(fast, run(&program, lets, true), "{source}");
            let got = fast.map(|(results, _)| results).unwrap_or_else(|fault| {
                format!("{} at `{}`", fault.message, &source[fault.span.unwrap_or_default().range()])
            });
            assert_eq!(got, want, "{source}");
        }
    }
}

#[track_caller]
fn check(source: &str, want: &str) {
    check_with(source, &[], want);
}

#[test]
fn arithmetic() {
    check("char c; short s; float x; c = 'A'; s = 100; x = s + c;", "c = 65 ('A'); s = 100; x = 165.0");
    check("a = -7 / 2; b = -7 % 2; c = 2147483647 + 1; d = c / -1", "a = -3; b = -1; c = -2147483648; d = -2147483648");
    check("byte b = 127; b++; short s = 30000; int i = s + s", "b = -128; s = 30000; i = -5536");
    check(
        "long n = -9223372036854775807 - 1; n / -1 + n % -1",
        "n = -9223372036854775808; result: -9223372036854775808",
    );
    check("0.1 + 0.2", "result: 0.30000000000000004");
    check("(byte) 300.9", "result: 44");
    check("1 < 2 && !(2 < 1)", "result: true");
    check("x > 0 || x < 0", "x = 0; result: false");
}

#[test]
fn memory() {
    check("int[1..2][0..2] a; a[2][0] = 7; a[1, 2] = 5", "a = [[0, 0, 5], [7, 0, 0]]");
    check(
        "record P { int x; bool b[2]; } p = {1, {true}}, q; q = p; p.x = 2",
        "p = {x: 2, b: [true, false]}; q = {x: 1, b: [true, false]}",
    );
    check("int x = 258, y; byte *p = (byte *) &x; p[4] = p[1]; *p", "x = 258; y = 1; p = 1000; result: 2");
    check(
        "record N { int v; record N *next; } a, b; a.next = &b; a.next->v = 3; b.next == 0",
        "a = {v: 0, next: 1012}; b = {v: 3, next: 0}; result: true",
    );
    check("int s; for (int i = 0; i < 3; i++) { int a[2] = {1}; s += a[1]; a[1] = 9; }", "s = 0");
    check("{ int x = 1; { int x = 2; int y; } }", "x = 1");
}

#[test]
fn functions() {
    check(
        "bool even(int n) { return n == 0 || odd(n - 1); } bool odd(int n) { return n != 0 && even(n - 1); } even(7)",
        "result: false",
    );
    check("define int f(int n) { if (n < 2) return n; return f(n - 1) + f(n - 2); } { int x = f(10); }", "x = 55");
    check("void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; } int x = 1, y; swap(&x, &y)", "x = 0; y = 1");
    check("int last(int a[], int n) { return a[n - 1]; } int v[] = {4, 5}; last(v, 2)", "v = [4, 5]; result: 5");
    check("int f() { int k; return ++k; } f() + f()", "result: 2");
    check("int g; int main(void) { int a[1], x = 2; a[0] = g = x + 1; }", "g = 3; main.a = [3]; main.x = 2; result: 0");
}

#[test]
fn faults_name_their_source() {
    check("int a[2][3], j = 3; a[0][j] = 1", "index 3 is out of bounds: dimension 2 of `a` is 0..2 at `j`");
    check("int[1..2][1..3] a; int i; a[i][1]", "index 0 is out of bounds: dimension 1 of `a` is 1..2 at `i`");
    check(
        "int a[2]; long n = 4294967296; a[n]",
        "index 4294967296 is out of bounds: dimension 1 of `a` is 0..1 at `n`",
    );
    check(
        "int f(int v[2]) { return v[-1]; } int a[2]; f(a)",
        "index -1 is out of bounds: dimension 1 of `v` is 0..1 at `-1`",
    );
    check("x = 1 + 1 / y", "division by zero at `1 / y`");
    check("x = 1 % y", "division by zero at `1 % y`");
    check("1.0 / 0", "division by zero at `1.0 / 0`");
    check("int *p; *p = 1", "this pointer is null: it points to nothing at `*p = 1`");
    check("int x, *p = &x; p[100]", "no variable lies at address 1400 at `p[100]`");
    check("int f() {} f()", "`f` ended without returning a value at `f`");
    check("f(1)", "`f` has no body, so this cannot run at `f(1)`");
}

#[test]
fn limits() {
    check("for (;;);", "stopped at the limit of 20000 steps; the program may never end at `for (;;);`");
    check("void f() { f(); } f()", "stopped at the depth limit of 100 calls; the recursion may never end at `f()`");
    check("int x, a[20000]", "this passes the memory limit of 65536 bytes at `a`");
    check("void f() { int a[1000]; f(); } f()", "this passes the memory limit of 65536 bytes at `f()`");
    let program = compile("for (i = 0; i < 3; i++);", Options::default()).unwrap();
    let run = |steps| Machine::new(&program, Limits { steps, ..LIMITS }).unwrap().run().is_ok();
    assert_eq!([run(13), run(14)], [false, true]);
}

#[test]
fn first_values() {
    let source = "short s; float x; bool b; char c; int[1..2][2] a;";
    let lets = ["s=-3", "x = 2", "b=True", "c='A'", "a＝［[1，2],[3]]"];
    check_with(source, &lets, "s = -3; x = 2.0; b = true; c = 65 ('A'); a = [[1, 2], [3, 0]]");
    check_with(source, &["s=40000"], "`40000` is not a value for `s`, whose type is `short` at ``");
    check_with(source, &["s=1.5"], "`1.5` is not a value for `s`, whose type is `short` at ``");
    check_with(source, &["a=[1]"], "`[1]` is not a value for `a`, whose type is `int[1..2][2]` at ``");
    check_with(source, &["y=1"], "the outermost block has no variable `y` at ``");
}

/// Expressions that pay no heed to types, over variables of every kind of type.
fn careless_expression() -> impl Strategy<Value = String> {
    let leaves = ["i", "c", "x", "b", "a", "m", "r", "p", "q", "0", "1", "-1", "2.5", "true", "4000000000"];
    prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(3, 8, 2, |inner| {
        let shapes = [
            "(A + B)",
            "(A - B)",
            "(A * B)",
            "(A / B)",
            "(A % B)",
            "(A < B)",
            "(A == B)",
            "(A && B)",
            "(A = B)",
            "(A += B)",
            "A[B]",
            "a[A]",
            "m[A][B]",
            "A.v",
            "A->next",
            "(*A)",
            "(&A)",
            "(- A)",
            "(!A)",
            "A++",
            "((int) A)",
            "((int *) A)",
            "f(A, a)",
            "g(A)",
            "(i ? A : B)",
            "(i = A)",
        ];
        (prop::sample::select(shapes.to_vec()), inner.clone(), inner)
            .prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
    })
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_is_translated_can_be_shown_and_runs_alike_when_watched(expression in careless_expression(), declared: bool) {
        let names = "int i, a[2], m[1..2][2], *p; char c; float x; bool b; record R { int v; record R *next; } r, *q;
                     int f(int n, int v[2]) { return v[n]; } void g(record R copy) { i = copy.v; }";
        let source = format!("{} {expression}", if declared { names } else { "" });
        if let Ok(program) = compile(&source, Options::default()) {
            for form in [Form::Code, Form::Quads, Form::Triples, Form::Indirect, Form::Dag, Form::Cfg] {
                prop_assert!(form.text(&program, &source).is_ok());
            }
            prop_assert_eq!(run(&program, &[], false), run(&program, &[], true));
        }
    }
}

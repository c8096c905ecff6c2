//! What programs are translated to, and what is refused.

use sapwood_dragon::code::Form;
use sapwood_dragon::{Jumps, Model, Options, Order, compile};
use sapwood_source::Lang;

/// `want` has `; ` between its lines, and single spaces.
#[track_caller]
fn check_form(form: Form, options: Options, source: &str, want: &str) {
    let text = form.text(&compile(source, options).unwrap(), source).unwrap();
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('─'));
    let lines: Vec<_> = lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(lines.join("; "), want, "{source}");
}

#[track_caller]
fn check(source: &str, want: &str) {
    check_form(Form::Code, Options::default(), source, want);
}

fn with(jumps: Jumps) -> Options {
    Options { jumps, ..Options::default() }
}

#[test]
fn expressions() {
    check("x = a + -(b + c)", "t1 = b + c; t2 = minus t1; t3 = a + t2; x = t3");
    check("a - b - c * d % e", "t1 = a - b; t2 = c * d; t3 = t2 % e; t4 = t1 - t3");
    check("x = y = 0", "y = 0; x = y");
    check("x = i++; j += 2", "t1 = i; t2 = t1 + 1; i = t2; x = t1; t3 = j + 2; j = t3");
    check("x = *p + &y", "t1 = *p; t2 = &y; t3 = t1 + t2; x = t3");
    check("n = f(a[i], g())", "t1 = i * a.w1; t2 = a[t1]; t3 = call g, 0; param t2; param t3; t4 = call f, 2; n = t4");
    check("", "");
}

#[test]
fn arrays_and_records() {
    let figure = "int[2][3] a; int c; int i; int j; int x; x = c + a[i][j];";
    check(figure, "t1 = i * 12; t2 = j * 4; t3 = t1 + t2; t4 = a[t3]; t5 = c + t4; x = t5");
    let by_columns = Options { order: Order::Column, ..Options::default() };
    check_form(Form::Code, by_columns, "int a[2][3], i; a[i, i]", "t1 = i * 4; t2 = i * 8; t3 = t1 + t2; t4 = a[t3]");
    check(
        "int[1..10][-2..2] a; int i; a[i][i] = 0",
        "t1 = i - 1; t2 = t1 * 20; t3 = i + 2; t4 = t3 * 4; t5 = t2 + t4; a[t5] = 0",
    );
    check("record { int t; record { char c; int y; } in; } q; q.in.y = q.t", "t1 = q[0]; q[5] = t1");
    check(
        "record R { int t, y; } a[3], *p; a[2].y = p->y",
        "t1 = 2 * 8; t2 = t1 + 4; t3 = p + 4; t4 = *t3; a[t2] = t4",
    );
    check("int a[2][2] = {{1}, {3, 4}}", "a[0] = 1; a[8] = 3; a[12] = 4");
}

#[test]
fn conversions() {
    let names = "char c, d; short s, t; int i; float x;";
    let widened = "t1 = (int) s; t2 = (int) c; t3 = t1 + t2";
    check(&format!("{names} x = s + c"), &format!("{widened}; t4 = (float) t3; x = t4"));
    check(&format!("{names} i = s + c"), &format!("{widened}; i = t3"));
    let product = "t4 = (int) t; t5 = (int) d; t6 = t4 + t5; t7 = t3 * t6; t8 = (float) t7; x = t8";
    check(&format!("{names} x = (s + c) * (t + d)"), &format!("{widened}; {product}"));
    check("2 * 3.14", "t1 = (float) 2; t2 = t1 * 3.14");
    check_form(
        Form::Code,
        Options { model: Model::C, ..Options::default() },
        "2 * 3.14",
        "t1 = (double) 2; t2 = t1 * 3.14",
    );
    check("short s; s = -100; s = 40000", "s = -100; t1 = (short) 40000; s = t1");
}

#[test]
fn narrowing_warns_unless_a_constant_fits() {
    let warnings = |statement: &str| {
        let source = format!("char c; short s; int i; long n; void f(short a) {{}} {statement}");
        compile(&source, Options::default()).unwrap().warnings.len()
    };
    let quiet = [
        "s = 100",
        "s = -32768",
        "c = 'a' + 1",
        "s = 'A'",
        "i = -2147483648",
        "s = (short) i",
        "c++",
        "s += 1",
        "n = i",
    ];
    let loud = ["s = i", "s = c", "c = s", "s = 32768", "i = 2.5", "i += 0.5", "f(i)", "short t = i", "i = n"];
    assert_eq!((quiet.map(warnings), loud.map(warnings)), ([0; 9], [1; 9]));
}

#[test]
fn a_condition_that_assigns_warns() {
    let warnings = |source| compile(source, Options::default()).unwrap().warnings.len();
    assert_eq!(
        ["if (a = 1) ;", "while (a = b) ;", "if ((a = b) != 0) ;", "if a = 1 then ;"].map(warnings),
        [1, 1, 0, 0]
    );
}

#[test]
fn names_are_kept_apart() {
    check("int x, x_2; { int x; x = 1; { float x; x = 2.0; } } x = 3", "x_3 = 1; x_4 = 2.0; x = 3");
    check("t1 = t2 + t4 * 2", "t3 = t4 * 2; t5 = t2 + t3; t1 = t5");
    check("int n; void f(int n) { n = 1; } void g(int n) {}", "halt; f(n_2):; n_2 = 1; return; g(n_2):; return");
}

#[test]
fn jumps() {
    let figure = "if (x < 100 || x > 200 && x != y) x = 0;";
    check(figure, "if x < 100 goto L2; ifFalse x > 200 goto L1; ifFalse x != y goto L1; L2: x = 0; L1:");
    let plain =
        "if x < 100 goto L2; goto L3; L3: if x > 200 goto L4; goto L1; L4: if x != y goto L2; goto L1; L2: x = 0; L1:";
    check_form(Form::Code, with(Jumps::Plain), figure, plain);
    let value = "ifFalse a < b goto L1; ifFalse c < d goto L1; t1 = true; goto L2; L1: t1 = false; L2: x = t1";
    check("x = a < b && c < d", value);
    check("while (a < b) if (c) break;", "L2: ifFalse a < b goto L1; ifFalse c goto L2; goto L1; goto L2; L1:");
    check("do i = 1; while (i < 2);", "L1: i = 1; if i < 2 goto L1");
    check("while (true) {}", "L1: goto L1");
    let switch = "goto L4; L2: x = 1; goto L1; L3: x = 2; goto L1; L4: if n == 7 goto L2; goto L3; L1:";
    check("switch (n) { case 7: x = 1; break; default: x = 2; }", switch);
}

#[test]
fn conditions_as_exams_write_them() {
    for (exam, book) in [
        ("a<b or c<d and not e<f", "a<b || c<d && !(e<f)"),
        ("a<b∨c<d∧¬e<f", "a<b || c<d && !(e<f)"),
        ("x = not a and ￢b", "x = !a && !b"),
        ("if a<>b then x:=1 else x:=2", "if (a!=b) x=1; else x=2;"),
        ("if (a=1 and b=2) then x:=1", "if (a==1 && b==2) x=1;"),
        ("while A<C ∧ B<D do if A=1 then C:=C+1 else A:=2", "while (A<C && B<D) if (A==1) C=C+1; else A=2;"),
        ("while (A<B) do if (C>D) then X:=Y+Z", "while (A<B) if (C>D) X=Y+Z;"),
        ("while (a=b) or (c>d) do x=1; while (a) x=2", "while (a==b || c>d) x=1; while (a) x=2;"),
        ("while (a) do x=1; while (b); y=2", "while (a) { do x=1; while (b); } y=2"),
    ] {
        let [got, want] = [exam, book].map(|source| compile(source, Options::default()).unwrap().listing());
        assert_eq!(got, want, "{exam}");
    }
}

#[test]
fn backpatching() {
    let code = "100: if a == b goto 102; 101: goto _; 102: if c == d goto _; 103: goto 104; 104: if e == f goto _; 105: goto _";
    let lists = "source truelist falselist; a==b {100} {101}; c==d {102} {103}; e==f {104} {105}; \
                 c==d || e==f {102, 104} {105}; a==b && (c==d || e==f) {102, 104} {101, 105}";
    check_form(Form::Code, with(Jumps::Backpatch), "a==b && (c==d || e==f)", &format!("{code}; {lists}"));
    let code = "100: if a < b goto 102; 101: goto 104; 102: a = b; 103: goto 100; 104:";
    let lists = "source truelist falselist nextlist; a<b {100} {101}; while (a<b) a=b; {101}";
    check_form(Form::Code, with(Jumps::Backpatch), "while (a<b) a=b;", &format!("{code}; {lists}"));
}

#[test]
fn tables() {
    let check = |form, source, want| check_form(form, Options::default(), source, want);
    check(Form::Quads, "a = b * -c", "# op arg1 arg2 result; 0 minus c t1; 1 * b t1 t2; 2 = t2 a");
    let two_paths = "# op arg1 arg2; 0 ifFalse i 4; 1 (int) c; 2 = t1 (1); 3 goto 6; 4 (int) s; 5 = t1 (4); 6 = i t1";
    check(Form::Triples, "char c; short s; int i = i ? c : s", two_paths);
    check(Form::Triples, "a = b * -c", "# op arg1 arg2; 0 minus c; 1 * b (0); 2 = a (1)");
    let jump = "# op arg1 arg2; 0 < i 1; 1 ifFalse (0) 5; 2 * i x.w1; 3 []= x (2); 4 = (3) y; 5 = z 0";
    check(Form::Triples, "if (i < 1) x[i] = y; z = 0", jump);
    check(
        Form::Indirect,
        "while (a) a = 0",
        "# instruction; 35 (0); 36 (1); 37 (2); # op arg1 arg2; 0 ifFalse a 38; 1 = a 0; 2 goto 35",
    );
}

#[test]
fn a_dag_shares_only_what_cannot_have_changed() {
    let count = |source: &str, op: &str| {
        compile(source, Options::default()).unwrap().dag().nodes.iter().filter(|node| node.op == op).count()
    };
    assert_eq!(count("x = a + b; y = a + b", "+"), 1);
    assert_eq!(count("x = a + b; c = a; y = c + b", "+"), 1);
    assert_eq!(count("x = a + b; a = 1; y = a + b", "+"), 2);
    assert_eq!(count("x = a + b; f(); y = a + b", "+"), 2);
    assert_eq!(count("x = a + b; *p = 1; y = a + b", "+"), 2);
    assert_eq!(count("x = a[i]; b[j] = 1; y = a[i]", "=[]"), 1);
    assert_eq!(count("x = a[i]; a[j] = 1; y = a[i]", "=[]"), 2);
    assert_eq!(count("x = *p; z = 1; y = *p", "=*"), 2);
    let figure = "number op operands source; 1 id i; 2 num 10; 3 + 1 2 i + 10; 4 = 1 3 i = i + 10";
    check_form(Form::Dag, Options::default(), "i = i + 10", figure);
}

#[test]
fn blocks_start_at_leaders() {
    let program = compile("i = 0; while (i < 9) { if (i > 5) break; i++; } j = i", Options::default()).unwrap();
    let exits = |block: &sapwood_dragon::code::Block| block.exits.iter().map(|exit| exit.0.name()).collect::<String>();
    let blocks: Vec<_> =
        program.flow_graph().blocks.iter().map(|block| format!("{:?} {}", block.code, exits(block))).collect();
    assert_eq!(blocks, ["0..1 B2", "1..2 B3B6", "2..3 B4B5", "3..4 B6", "4..7 B2", "7..8 EXIT"]);
}

#[test]
fn offsets() {
    let source = "float x; record { float x; float y; } p; record { int tag; float x; float y; } q;";
    let layout = compile(source, Options::default()).unwrap().layouts().unwrap().remove(0);
    let offsets = |slots: &[sapwood_dragon::code::Slot]| slots.iter().map(|slot| slot.offset).collect::<Vec<_>>();
    assert_eq!((offsets(&layout.variables), layout.width), (vec![0, 8, 24], 44));
    assert_eq!(offsets(&layout.variables[2].fields), [0, 4, 12]);
}

#[test]
fn text_as_students_type_it() {
    let want = "ifFalse i <= 2 goto L1; t1 = i - 1; t2 = t1 * 4; a[t2] = 0; L1:";
    for source in [
        "{ int[1..3] a; int i; if (i <= 2) a[i] = 0 }",
        "\u{feff}int a[1:3], i; // 注释；（\r\nif (i <= 2)\r\n\ta[i] = 0; /* 完 */",
        "int a[1..3], i; // old Mac\rif (i <= 2) a[i] := 0",
        "ｉｎｔ　a【1…3】，i；if（i＜＝２）a［i］＝0；",
        "int a[1。。3]、i;\u{a0}if (i ≤ 2) a[i] = 0",
    ] {
        check(source, want);
    }
    check("面积 = 长 × 宽 − ‘A’", "t1 = 长 * 宽; t2 = (int) 'A'; t3 = t1 - t2; 面积 = t3");
    check(r"x = '\n' + 0x10", r"t1 = (int) '\n'; t2 = t1 + 16; x = t2");
}

/// The part of each source that is blamed, and some words of the message.
const REFUSED: &[(&str, &str, &str)] = &[
    ("x = ;", ";", "expected an expression"),
    ("x = （1；", "；", "expected `)`"),
    ("x = 1\ny = 2", "", "expected `;`"),
    ("if a < b x = 1", "x", "expected `then`"),
    ("while a < b x = 1", "x", "expected `do`"),
    ("while (a = 1) do x := 1", "=", "write `==`"),
    ("x = 1; else x = 2", "else", "expected an expression"),
    ("x = a**2", "**", "no `**`"),
    ("{ x = 1;", "{", "never closed"),
    ("/* x", "/*", "never closed"),
    ("x = 1 ￥ 2", "￥", "no meaning"),
    ("x = 甲★", "★", "no meaning"),
    ("x = \u{fffd}", "\u{fffd}", "UTF-8"),
    ("x = '中'", "'中'", "one byte"),
    ("x = 12ab", "12ab", "neither"),
    ("x = 9223372036854775808", "9223372036854775808", "too large"),
    ("int x; y = 1;", "y", "not declared"),
    ("{ int x; } x = 1;", "x", "not declared"),
    ("int x; float x;", "x", "already declared"),
    ("int a[0];", "int a[0]", "no elements"),
    ("int n; int a[n];", "n", "constant"),
    ("int[100000][100000] a;", "int[100000][100000]", "more than"),
    ("record R { record R r; } x;", "record R", "itself"),
    ("record { int x, x; } r;", "x", "already has"),
    ("record { int x; } r; r.y", "r.y", "no field"),
    ("int a[2]; a[0][1] = 1", "a[0][1]", "too many subscripts"),
    ("int a[2][2]; a[0] = 1", "a[0] = 1", "whole `int[2]`"),
    ("int a[2]; a[0.5]", "0.5", "whole number"),
    ("int a[2] = {1, 2, 3}", "{1, 2, 3}", "room for 2"),
    ("bool b; b + 1", "b", "needs a number"),
    ("int x; x = true", "true", "`int` is needed"),
    ("float x; x % 2", "x % 2", "whole numbers"),
    ("int x; *x", "*x", "not a pointer"),
    ("int *p; float x; p = &x", "&x", "`int*` is needed"),
    ("1 = 2", "1", "a variable"),
    ("break", "break", "outside"),
    ("switch (x) { case 1: continue; }", "continue;", "outside"),
    ("switch (x) { case 1: case 1: }", "case 1:", "already has"),
    ("return 1", "return 1", "outside"),
    ("int f(int a) { return a; } f()", "f()", "takes 1"),
    ("void f() {} int x = f();", "f()", "no value"),
    ("int f() { return; }", "return;", "must return"),
    ("int f(int); int f(float x) {}", "f", "different types"),
    ("int f() { int g() {} }", "g", "outermost"),
];

#[test]
fn refusals_name_the_place_in_both_languages() {
    for &(source, blamed, words) in REFUSED {
        let [english, chinese] =
            [Lang::En, Lang::Zh].map(|lang| compile(source, Options { lang, ..Options::default() }).unwrap_err());
        assert_eq!(&source[english.span.unwrap().range()], blamed, "{source}");
        assert!(english.message.contains(words), "{source}: {english}");
        assert!(chinese.span == english.span && chinese.message.contains(|c| ('一'..='龥').contains(&c)), "{chinese}");
    }
    let help = |source| compile(source, Options::default()).unwrap_err().help.unwrap();
    assert!(help("Int x;").contains("`int`") && help("If (x) y = 1;").contains("`if`"));
    assert!(help("begin x := 1 end").contains("no `begin`") && help("repeat x = 1 until y").contains("do S"));
    assert!(help("string s;").contains("not a type"));
}

#[test]
fn depth_is_bounded() {
    let shapes = [
        ("(", "x", ")"),
        ("-", "-x", ""),
        ("x+", "x", ""),
        ("x||", "x", ""),
        ("{", "", "}"),
        ("if(x);else ", ";", ""),
        ("f(", "", ")"),
    ];
    for (before, middle, after) in shapes {
        let nested = |depth| {
            compile(&[&format!("{before} ").repeat(depth), middle, &after.repeat(depth)].concat(), Options::default())
        };
        assert!(nested(5_000).is_ok(), "{before}");
        assert!(nested(100_001).unwrap_err().message.contains("levels deep"), "{before}");
    }
}

//! The exact text that rules give.

use sapwood_rewrite::{Rule, Rules, StrayComments};
use sapwood_syntax::{Mode, parse};

/// Each case is a source and its result. A result that starts with `!` is the reason why the source stays as it is.
#[track_caller]
fn check_rule(rule: Rule, cases: &[(&str, &str)]) {
    let rules = Rules::new(&[rule]).unwrap();
    let mut failures = String::new();
    for &(source, want) in cases {
        let tree = parse(source, Mode::Exec).unwrap();
        let rewritten = rules.rewrite(&tree, StrayComments::Refuse);
        let reasons: Vec<_> = rewritten.skipped.iter().map(|skipped| skipped.reason.to_string()).collect();
        let holds = match want.strip_prefix('!') {
            Some(reason) => rewritten.text() == source && reasons.iter().any(|given| given.contains(reason)),
            None => rewritten.text() == want,
        };
        if !holds {
            failures += &format!("\n{source:?}\n  gave {:?} {reasons:?}\n  not  {want:?}", rewritten.text());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[track_caller]
fn check(pattern: &str, replacement: &str, cases: &[(&str, &str)]) {
    check_rule(Rule::rewriting(pattern, replacement), cases);
}

#[track_caller]
fn check_where(pattern: &str, replacement: &str, limit: &str, cases: &[(&str, &str)]) {
    check_rule(Rule { constraints: vec![limit.parse().unwrap()], ..Rule::rewriting(pattern, replacement) }, cases);
}

#[test]
fn a_capture_gets_the_parentheses_that_it_needs() {
    check(
        "half($X)",
        "$X / 2",
        &[
            ("half(n)", "n / 2"),
            ("half(lo + hi)", "(lo + hi) / 2"),
            ("half((lo - hi))", "(lo - hi) / 2"),
            ("half((a * b))", "a * b / 2"),
            ("half(x for x in y)", "(x for x in y) / 2"),
            ("half(a := 1)", "(a := 1) / 2"),
            ("half(*a)", "!not be Python"),
        ],
    );
    check("real($X)", "$X.real", &[("real(1)", "(1).real"), ("real(1.5)", "1.5.real"), ("real(-a)", "(-a).real")]);
    check("pow($A, $B)", "$A ** $B", &[("pow(-a, -b)", "(-a) ** -b"), ("pow(a ** b, c ** d)", "(a ** b) ** c ** d")]);
    check("return $X", "return f($X)", &[("return a, b", "return f((a, b))"), ("return (a, b)", "return f((a, b))")]);
    check("f($$$A)", "[$$$A]", &[("f(*a or b, c)", "[*(a or b), c]"), ("f(x for x in y)", "[(x for x in y)]")]);
}

#[test]
fn a_result_gets_the_parentheses_that_it_needs() {
    check(
        "j($A, $B)",
        "$A + $B",
        &[
            ("j(p, q).upper()", "(p + q).upper()"),
            ("3 * j(p, q)", "3 * (p + q)"),
            ("3 * (j(p, q))", "3 * (p + q)"),
            ("[j(p, q)]", "[p + q]"),
            ("a - j(p, q) - b", "a - (p + q) - b"),
            ("j(p, q) - b", "p + q - b"),
        ],
    );
    check("t($A)", "$A, 1", &[("x = t(a)", "x = a, 1"), ("f(t(a))", "f((a, 1))"), ("d[t(a)]", "d[a, 1]")]);
    check("y($A)", "yield $A", &[("def f():\n x = y(a)\n g(y(b))", "def f():\n x = yield a\n g((yield b))")]);
    check("o($A)", "$A or 1", &[("{**o(a)}", "{**(a or 1)}"), ("f(*o(a), **o(b))", "f(*a or 1, **b or 1)")]);
    check("-$A", "neg($A)", &[("return-x", "return neg(x)"), ("1if-x else 2", "1if neg(x) else 2")]);
}

#[test]
fn generators_share_the_parentheses_of_a_call() {
    check("sum([$E for $X in $Y])", "sum($E for $X in $Y)", &[("sum([a for a in b])", "sum(a for a in b)")]);
    check("sum($X)", "total($X)", &[("sum(a for a in b)", "total(a for a in b)")]);
    check("sum($X)", "sum($X, 0)", &[("sum(a for a in b)", "sum((a for a in b), 0)")]);
    check(
        "($E for $X in $Y)",
        "[$E for $X in $Y]",
        &[("f(a for a in b)", "f([a for a in b])"), ("g = (a for a in b)", "g = [a for a in b]")],
    );
}

#[test]
fn line_breaks_stay_inside_brackets() {
    check(
        "same($X)",
        "$X",
        &[
            ("y = same(a +\n         b)\n", "y = (a +\n         b)\n"),
            ("y = same(a  # one\n  .b())\n", "y = (a  # one\n  .b())\n"),
            ("y = [same(a +\n b)]\n", "y = [a +\n b]\n"),
            ("y = same(\n    g(\n        a,\n    )\n)\n", "y = g(\n    a,\n)\n"),
            ("y = same((  # why\n    a\n))\n", "y = (  # why\n    a\n)\n"),
        ],
    );
}

#[test]
fn commas_are_mended() {
    check(
        "emit($$$A)",
        "emit($$$A, sync=True)",
        &[
            ("emit()", "emit(sync=True)"),
            ("emit(a)", "emit(a, sync=True)"),
            ("emit(a, b,)", "emit(a, b, sync=True)"),
            ("emit(\n    a,  # one\n    b,\n)", "emit(\n    a,  # one\n    b,\n    sync=True,\n)"),
            ("emit(\n    a  # one\n)", "emit(\n    a,  # one\n    sync=True\n)"),
            ("emit(a  # one\n)", "emit(a,  # one\n    sync=True\n)"),
            ("emit(sync=False)", "!`sync` would be in the parentheses twice"),
        ],
    );
    check("f($$$A)", "g(1, $$$A)", &[("f()", "g(1)"), ("f(a,b)", "g(1, a,b)")]);
    check(
        "f($$$A)",
        "($$$A,)",
        &[("f()", "()"), ("f(a)", "(a,)"), ("f(a, b)", "(a, b)"), ("f(k=1)", "!not be Python")],
    );
    check(
        "f($$$A, old=$_, $$$B)",
        "f($$$A, $$$B)",
        &[
            ("f(old=1)", "f()"),
            ("f(a, old=1, new=2)", "f(a, new=2)"),
            ("f(\n    a,  # one\n    old=1,\n    new=2,  # two\n)", "f(\n    a,  # one\n    new=2,  # two\n)"),
        ],
    );
    check("{$$$A, 'x': $_, $$$B}", "{$$$A, $$$B}", &[("{'a': 1, 'x': 2, **c}", "{'a': 1, **c}"), ("{'x': 1}", "{}")]);
}

#[test]
fn comments_stay_with_their_code() {
    let call = "(  # slow path\n    url,  # escaped\n    # seconds\n    timeout=5,\n)  # end\n";
    check("fetch($$$A)", "client.get($$$A)", &[(&format!("fetch{call}"), &format!("client.get{call}"))]);
    check(
        "fetch($$$A)",
        "retry(get($$$A))",
        &[(&format!("fetch{call}"), &format!("retry(get{call}").replace(")  #", "))  #"))],
    );
    check("f($A, $B)", "f($B, $A)", &[("f(\n    a,  # one\n    b,  # two\n)", "f(\n    b,  # two\n    a,  # one\n)")]);
    check(
        "same($A, $B)",
        "$A == $B",
        &[
            ("same(\n    x,  # cached\n    y,\n)", "!comment"),
            ("a = same(x, y)\nb = same(\n x,  # c\n y)\n", "a = x == y\nb = same(\n x,  # c\n y)\n"),
            ("same('a'  # one\n 'b', '#')", "('a'  # one\n 'b' == '#')"),
        ],
    );
    check("$A + $B", "$A - $B", &[("(a  # one\n + b)", "(a  # one\n - b)")]);
    check("old()", "new()  # noqa", &[("old()\nx\n", "new()  # noqa\nx\n")]);
}

#[test]
fn statements_are_indented_and_strings_are_not() {
    check(
        "require($C)",
        "if not $C:\n    raise Error",
        &[
            ("def f():\n    require(a)\n    return\n", "def f():\n    if not a:\n        raise Error\n    return\n"),
            ("if a:\n\trequire(b or c)\n", "if a:\n\tif not (b or c):\n\t\traise Error\n"),
            ("if a:\r\n  require(é != '雨')\r\nb\r\n", "if a:\r\n  if not é != '雨':\r\n    raise Error\r\nb\r\n"),
            ("if a: require(b)  # c\n", "if a:\n    if not b:\n        raise Error  # c\n"),
            ("a; require(b); c\n", "a\nif not b:\n    raise Error\nc\n"),
            ("x = require(b)", "!only an expression"),
        ],
    );
    check(
        "if True:\n    $$$BODY",
        "$$$BODY",
        &[
            (
                "if True:\n    # one\n    a = '''\n    b'''  # two\n\n    c(1,\n      2)\n",
                "# one\na = '''\n    b'''  # two\n\nc(1,\n  2)\n",
            ),
            ("if a:\n    b\nelif True:\n    c\n", "if a:\n    b\nelse:\n    c\n"),
        ],
    );
    check(
        "for $X in $Y:\n    $$$B",
        "with lock:\n    for $X in $Y:\n        $$$B",
        &[(
            "for a in b:  # one\n    f'''\n    {a}'''\n",
            "with lock:\n    for a in b:  # one\n        f'''\n    {a}'''\n",
        )],
    );
}

#[test]
fn deleting_leaves_comments_and_a_pass() {
    check(
        "print($$$A)",
        "",
        &[
            ("a\nprint(1)\nb\n", "a\nb\n"),
            ("if a:\n    print(1)\nelse:\n    print(2)\n", "if a:\n    pass\n"),
            ("if a:\n    # one\n    print(1)  # two\n", "if a:\n    # one\n    pass  # two\n"),
            ("if a:\n    print(1)  # two\n    b\n", "if a:\n    # two\n    b\n"),
            ("if a: print(1)\n", "if a: pass\n"),
            ("a; print(1); b  # c\n", "a; b  # c\n"),
            ("print(1); b\n", "b\n"),
            ("try:\n    a\nfinally:\n    print(1)\n", "try:\n    a\nfinally:\n    pass\n"),
            ("print(1)\n", ""),
        ],
    );
}

#[test]
fn clauses_change() {
    check(
        "if not $C:\n    $$$A\nelse:\n    $$$B",
        "if $C:\n    $$$B\nelse:\n    $$$A",
        &[
            (
                "if not a:  # h\n  # one\n  b  # 1\nelse:\n  # two\n  c  # 2\n",
                "if a:  # h\n  # two\n  c  # 2\nelse:\n  # one\n  b  # 1\n",
            ),
            ("if z:\n  y\nelif not a:\n  b\nelse:\n  c\n", "if z:\n  y\nelif a:\n  c\nelse:\n  b\n"),
        ],
    );
    check(
        "try:\n    $$$B\nexcept $E:\n    pass",
        "with suppress($E):\n    $$$B",
        &[("try:\n    a  # one\nexcept (A, B):\n    pass\nb\n", "with suppress((A, B)):\n    a  # one\nb\n")],
    );
    check(
        "if $A:\n    if $B:\n        $$$C",
        "if $A and $B:\n    $$$C",
        &[("if a or b:\n  if c:\n    d\n", "if (a or b) and c:\n  d\n")],
    );
    check("while 1:", "while True:", &[("while 1:  # ever\n    a\n", "while True:  # ever\n    a\n")]);
}

#[test]
fn runs_of_statements() {
    check(
        "$T = $V\nreturn $T",
        "return $V",
        &[
            ("def f():\n    a\n    x = 1\n    return x  # one\n", "def f():\n    a\n    return 1  # one\n"),
            ("def f():\n    x = 1\n\n    # why\n    return x\n", "def f():\n\n    # why\n    return 1\n"),
            ("def f():\n    x = 1\n    return y\n", "def f():\n    x = 1\n    return y\n"),
        ],
    );
    check(
        "$F = open($P)\n$$$USE\n$F.close()",
        "with open($P) as $F:\n    $$$USE",
        &[(
            "f = open(p)\n# read\na = f.read()  # all\nf.close()\nb\n",
            "with open(p) as f:\n    # read\n    a = f.read()  # all\nb\n",
        )],
    );
}

#[test]
fn parts_of_definitions() {
    check("@old", "@new(1)", &[("@a\n@old  # one\ndef f(): old\n", "@a\n@new(1)  # one\ndef f(): old\n")]);
    check(
        "@old",
        "",
        &[(
            "class C:\n  @old\n  @a\n  def f(): 1\n  @old\n  def g(): 1\n",
            "class C:\n  @a\n  def f(): 1\n  def g(): 1\n",
        )],
    );
    check(
        "def $F($$$P):",
        "@cache\ndef $F($$$P):",
        &[("# c\n@a\ndef f(x, /, y=1, *z):\n  1\n", "# c\n@a\n@cache\ndef f(x, /, y=1, *z):\n  1\n")],
    );
    check(
        "def $F(self, $$$P): $$$B",
        "def $F(this, $$$P): $$$B",
        &[("def f(self, *, a: int = 1):\n  b\n", "def f(this, *, a: int = 1):\n  b\n")],
    );
    check(
        "def $F($$$P):",
        "async def $F($$$P, *, t=0) -> None:",
        &[("def f(a):\n  b\n", "async def f(a, *, t=0) -> None:\n  b\n"), ("def f(*a): b", "!not be Python")],
    );
    check("class $C(object):", "class $C:", &[("class A(object):  # one\n  b\n", "class A:  # one\n  b\n")]);
    check(
        "from old import $$$N",
        "from a.new import $$$N",
        &[("from old import (a,  # one\n  b as c)", "from a.new import (a,  # one\n  b as c)")],
    );
    check(
        "from m import $$$A, old, $$$B",
        "from m import $$$A, $$$B",
        &[("from m import a, old", "from m import a"), ("from m import old", "!not be Python")],
    );
    check("import $M", "use($M)", &[("import os.path", "use(os.path)")]);
    check("$O.$A = $V", "set_it($O, $A, $V)", &[("a.b = 1", "set_it(a, b, 1)")]);
}

#[test]
fn nested_matches_but_not_the_output() {
    check("wrap($X)", "Box($X)", &[("wrap(1 + wrap(wrap(z)))", "Box(1 + Box(Box(z)))")]);
    check("f($X)", "f(f($X))", &[("f(f(a))", "f(f(f(f(a))))")]);
    check("f(f($X))", "g($X)", &[("f(f(f(a)))", "g(f(a))")]);
    check("$A + $B", "$B + $A", &[("a + b + c", "c + (b + a)")]);
    check("f($X)", "g($X, $X)", &[("f(f(a))", "g(g(a, a), g(a, a))")]);
}

#[test]
fn fields_are_code_and_text_is_not() {
    check(
        "now($Z)",
        "clock($Z, 'utc')",
        &[
            (
                "# now(a)\n'now(a)'\nf\"now(a) {now(a)!r:>{now(b)}} {{now(a)}}\"",
                "# now(a)\n'now(a)'\nf\"now(a) {clock(a, 'utc')!r:>{clock(b, 'utc')}} {{now(a)}}\"",
            ),
            ("f'{now(a)}'", "f'{clock(a, \"utc\")}'"),
            ("f\"{now(a) = }\"", "f\"now(a) = {clock(a, 'utc')!r}\""),
            ("t\"{now(a)}\"", "t\"{clock(a, 'utc')}\""),
        ],
    );
    check("a", "{1}", &[("f'{a}'", "f'{ {1}}'")]);
    check("a", "lambda: 1", &[("f'{a}'", "f'{(lambda: 1)}'")]);
    check("str($X)", "f'{$X}'", &[("str(a + b)", "f'{a + b}'")]);
    check_where("$S", "_($S)", "S:str", &[("f'a{\"b\"}' + 'c'", "f'a{_(\"b\")}' + _('c')")]);
}

#[test]
fn constants_are_computed() {
    check_where("$N", "$($N + 1)", "N:int", &[("print(10*2+5, True, '1')", "print(11*3+6, True, '1')")]);
    check("$A - $B", "$($A - $B)", &[("(1 - 3) ** 2", "(-2) ** 2"), ("-1 - 1", "-2"), ("a - 1", "!needs a constant")]);
    check("$A / $B", "$($A / $B)", &[("1 / 0", "!division by zero")]);
    check("$A ** $B", "$($A ** $B)", &[("9**9**9", "9**387420489")]);
    check_where("$S", "$($S[::-1] + '!')", "S:str", &[("\"ab\", 'cd'", "\"ba!\", 'dc!'")]);
}

#[test]
fn what_is_not_python_is_skipped() {
    check("$A.x", "get($A)", &[("a.x = b.x", "a.x = get(b)"), ("del a.x", "!assigned to or deleted")]);
    check("old", "a + b", &[("match old:\n case old.x: old\n", "match a + b:\n case old.x: a + b\n")]);
    check("stop()", "return", &[("stop()\ndef f():\n stop()\n", "stop()\ndef f():\n return\n")]);
    check("def f():", "f = 1", &[("@a\ndef f(): 1\n", "!decorators")]);
}

#[test]
fn a_pattern_replaced_by_itself_changes_no_byte() {
    for (pattern, source) in [
        ("$A + $B", "(a)+( b )+c"),
        ("f($$$A)", "f( a,b=1, *c, )"),
        ("f('a', $X)", "f(u\"a\", 0x1)"),
        ("if $C:\n    $$$B", "if(a) : b ; c # d\n"),
        ("def $F($$$P):", "@ a\ndef f(a ,/,*, b=1):\n\tb\n"),
    ] {
        check(pattern, pattern, &[(source, source)]);
    }
}

#[test]
fn growth_without_bound_is_refused() {
    let source = format!("{}a{}", "f(".repeat(60), ")".repeat(60));
    let rules = Rules::new(&[Rule::rewriting("f($X)", "g($X, $X)")]).unwrap();
    let tree = parse(&source, Mode::Exec).unwrap();
    assert!(!rules.rewrite(&tree, StrayComments::Refuse).skipped.is_empty());
}

#[test]
fn a_chain_is_rewritten_as_deep_as_python_allows() {
    let rules = Rules::new(&[Rule::rewriting("$A + $B", "add($A, $B)")]).unwrap();
    let tree = parse(&format!("a{}", " + a".repeat(250)), Mode::Exec).unwrap();
    let rewritten = rules.rewrite(&tree, StrayComments::Refuse);
    assert_eq!((rewritten.applied, rewritten.skipped.len()), (200, 50));
}

#[test]
fn a_new_header_leaves_a_block_on_its_line() {
    check(
        "class $C(object):",
        "class $C:",
        &[("class A(object): ...  # a\n", "class A: ...  # a\n"), ("class A(object): a; b", "class A: a; b")],
    );
    check("def $F($$$P):", "def $F(ctx, $$$P):", &[("def f(a): ...\n", "def f(ctx, a): ...\n")]);
}

#[test]
fn a_comment_above_a_replacement_is_written() {
    check(
        "f()",
        "# new\ng()",
        &[
            ("if a:\n  # old\n  f()  # after\n", "if a:\n  # old\n  # new\n  g()  # after\n"),
            ("f()\nf()\n", "# new\ng()\n# new\ng()\n"),
            ("if a: f()\n", "if a:\n    # new\n    g()\n"),
        ],
    );
    check("f()", "g()\n# then\nh()", &[("f()\n", "g()\n# then\nh()\n")]);
}

#[test]
fn a_shared_line_after_a_block_stays_as_it_is() {
    check("old", "new", &[("if a:\n  b\nc; d\nold\n", "if a:\n  b\nc; d\nnew\n")]);
}

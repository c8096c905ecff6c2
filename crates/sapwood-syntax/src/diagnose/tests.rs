//! Every message of the parser, with the class and the place that CPython 3.14.7 gives it.

use crate::{ErrorKind, Mode, Options, TypeComments, Version, parse, parse_with_warnings};

/// Each case is a source, and its error as `line:column-line:column`, any class but `SyntaxError`, and the message.
#[track_caller]
fn check(options: impl Into<Options>, cases: &[(&str, &str)]) {
    let options = options.into();
    for &(source, want) in cases {
        assert_eq!(describe(source, options), want, "{source}");
    }
}

fn describe(source: &str, options: Options) -> String {
    let Err(error) = parse(source, options) else { return "accepted".to_owned() };
    let end = error.end_line.zip(error.end_column).map_or(String::new(), |(line, column)| format!("-{line}:{column}"));
    let class = if error.kind == ErrorKind::SyntaxError { String::new() } else { format!("{} ", error.kind.name()) };
    format!("{}:{}{end} {class}{}", error.line, error.column, error.message)
}

fn version(minor: u8) -> Options {
    Options { version: Version::new(minor), ..Options::default() }
}

#[test]
#[rustfmt::skip]
fn slips_in_expressions() {
    check(Mode::Exec, &[
        ("[a b]", "1:2-1:5 invalid syntax. Perhaps you forgot a comma?"),
        (r#"f(1, "x" y)"#, "1:6-1:11 invalid syntax. Perhaps you forgot a comma?"),
        (r#""say "hi" now""#, "1:7-1:9 invalid syntax. Is this intended to be part of the string?"),
        ("a if b", "1:1-1:7 expected 'else' after 'if' expression"),
        ("x = a if b else pass", "1:17-1:21 expected expression after 'else', but statement is given"),
        ("x = pass if a else b", "1:5-1:9 expected expression before 'if', but statement is given"),
        (r#"print "hi""#, "1:1-1:11 Missing parentheses in call to 'print'. Did you mean print(...)?"),
        ("exec code, a", "1:1-1:13 Missing parentheses in call to 'exec'. Did you mean exec(...)?"),
        ("a + not b", "1:5-1:10 'not' after an operator must be parenthesized"),
        ("-not a", "1:2-1:7 'not' after an operator must be parenthesized"),
        ("(a.b := 1)", "1:2-1:5 cannot use assignment expressions with attribute"),
        ("if a = 1: pass", "1:4-1:9 invalid syntax. Maybe you meant '==' or ':=' instead of '='?"),
        ("while f() = 1: pass", "1:7-1:10 cannot assign to function call here. Maybe you meant '==' instead of '='?"),
        ("(*a)", "1:2-1:4 cannot use starred expression here"),
        ("(**a)", "1:2-1:4 cannot use double starred expression here"),
        ("[*a for a in b]", "1:2-1:4 iterable unpacking cannot be used in comprehension"),
        ("[a, b for a in c]", "1:2-1:6 did you forget parentheses around the comprehension target?"),
        ("{a, for a in c}", "1:2-1:4 did you forget parentheses around the comprehension target?"),
        ("{**a for a in b}", "1:2-1:4 dict unpacking cannot be used in dict comprehension"),
        ("[a for a b]", "1:10-1:11 'in' expected after for-loop variables"),
        ("[a for f() in b]", "1:8-1:11 cannot assign to function call"),
        ("{a: 1, b}", "1:8-1:0 ':' expected after dictionary key"),
        ("{a: *b}", "1:5-1:7 cannot use a starred expression in a dictionary value"),
        ("{a: 1, b:}", "1:9-1:10 expression expected after dictionary key and ':'"),
        ("a[*]", "1:4-1:5 Invalid star expression"),
        ("a ? b", "1:3-1:4 invalid syntax"),
    ]);
}

#[test]
#[rustfmt::skip]
fn slips_in_calls() {
    check(Mode::Exec, &[
        ("f(a=1, b)", "1:9-1:10 positional argument follows keyword argument"),
        ("f(**a, b)", "1:9-1:10 positional argument follows keyword argument unpacking"),
        ("f(**a, *b)", "1:6-1:10 iterable argument unpacking follows keyword argument unpacking"),
        ("f(a for a in b, c)", "1:3-1:15 Generator expression must be parenthesized"),
        ("f(c, a for a in b)", "1:6-1:18 Generator expression must be parenthesized"),
        ("f(c=1, a for a in b)", "1:8-1:20 Generator expression must be parenthesized"),
        ("f(a=b for b in c)", "1:3-1:5 invalid syntax. Maybe you meant '==' or ':=' instead of '='?"),
        ("f(a, b=)", "1:6-1:8 expected argument value expression"),
        ("f(None=1)", "1:3-1:8 cannot assign to None"),
        ("f(a.b=1)", r#"1:3-1:7 expression cannot contain assignment, perhaps you meant "=="?"#),
        ("f(*a=1)", "1:3-1:7 cannot assign to iterable argument unpacking"),
        ("f(**a=1)", "1:3-1:8 cannot assign to keyword argument unpacking"),
    ]);
}

#[test]
#[rustfmt::skip]
fn slips_in_targets() {
    check(Mode::Exec, &[
        ("a = b() = 1", "1:5-1:8 cannot assign to function call"),
        ("a + 1 = 2", "1:1-1:6 cannot assign to expression here. Maybe you meant '==' instead of '='?"),
        ("[a, (b, 1)] = c", "1:9-1:10 cannot assign to literal"),
        ("None = 1", "1:1-1:5 cannot assign to None"),
        ("... = x = 1", "1:1-1:4 cannot assign to ellipsis"),
        ("x = {a} = {b: c} = 1", "1:5-1:8 cannot assign to set display"),
        ("x = [a for a in b] = 1", "1:5-1:19 cannot assign to list comprehension"),
        ("x = {a for a in b} = 1", "1:5-1:19 cannot assign to set comprehension"),
        ("x = {a: a for a in b} = 1", "1:5-1:22 cannot assign to dict comprehension"),
        ("(a for a in b) = 1", "1:1-1:15 cannot assign to generator expression"),
        ("x = {a: b} = 1", "1:5-1:11 cannot assign to dict literal"),
        (r#"x = f"{a}" = 1"#, "1:5-1:11 cannot assign to f-string expression"),
        (r#"x = t"{a}" = 1"#, "1:5-1:11 cannot assign to t-string expression"),
        ("x = a < b = 1", "1:1-1:6 invalid syntax. Maybe you meant '==' or ':=' instead of '='?"),
        ("x = (a if b else c) = 1", "1:6-1:19 cannot assign to conditional expression"),
        ("x = (a := b) = 1", "1:6-1:12 cannot assign to named expression"),
        ("x = (lambda: a) = 1", "1:6-1:15 cannot assign to lambda"),
        ("x = await a = 1", "1:5-1:12 cannot assign to await expression"),
        ("x = (yield) = 1", "1:6-1:11 cannot assign to yield expression"),
        ("x = yield = 1", "1:5-1:10 assignment to yield expression not possible"),
        ("a, b += 1", "1:1-1:5 'tuple' is an illegal expression for augmented assignment"),
        ("[a]: int", "1:1-1:4 only single target (not list) can be annotated"),
        ("a, b: int", "1:1-1:2 only single target (not tuple) can be annotated"),
        ("f(): int", "1:1-1:4 illegal target for annotation"),
        ("(a).b: int", "1:1-1:6 illegal target for annotation"),
        ("del a, *b", "1:8-1:10 cannot delete starred"),
        ("del f()", "1:5-1:8 cannot delete function call"),
        ("for True in a: pass", "1:5-1:9 cannot assign to True"),
        ("with a as f(): pass", "1:11-1:14 cannot assign to function call"),
    ]);
}

#[test]
#[rustfmt::skip]
fn slips_in_parameters() {
    check(Mode::Exec, &[
        ("def f(/, a): pass", "1:7-1:8 at least one argument must precede /"),
        ("def f(a, /, b, /): pass", "1:16-1:17 / may appear only once"),
        ("def f(a=1, b: int): pass", "1:12-1:18 parameter without a default follows parameter with a default"),
        ("def f(a, (b, c)): pass", "1:10-1:16 Function parameters cannot be parenthesized"),
        ("lambda (a, b): a", "1:8-1:14 Lambda expression parameters cannot be parenthesized"),
        ("def f(*, a, /): pass", "1:13-1:14 / must be ahead of *"),
        ("def f(a, /*): pass", "1:11-1:12 expected comma between / and *"),
        ("def f(a=): pass", "1:8-1:9 expected default value expression"),
        ("def f(*): pass", "1:7-1:8 named arguments must follow bare *"),
        ("lambda *, **a: a", "1:11-1:13 named arguments must follow bare *"),
        ("def f(*a=1): pass", "1:9-1:10 var-positional argument cannot have default value"),
        ("def f(*a, *b): pass", "1:11-1:12 * argument may appear only once"),
        ("def f(**a=1): pass", "1:10-1:11 var-keyword argument cannot have default value"),
        ("def f(**a, b): pass", "1:12-1:13 arguments cannot follow var-keyword argument"),
        ("lambda **a, *b: a", "1:13-1:14 arguments cannot follow var-keyword argument"),
        ("def f: pass", "1:6-1:7 expected '('"),
        ("def f() pass", "1:9-1:13 expected ':'"),
        ("def f[](): pass", "1:7-1:7 Type parameter list cannot be empty"),
        ("class A[*T: int]: pass", "1:11-1:16 cannot use bound with TypeVarTuple"),
        ("class A[*T: (a, b)]: pass", "1:11-1:19 cannot use constraints with TypeVarTuple"),
        ("type A[**P: int] = a", "1:11-1:16 cannot use bound with ParamSpec"),
        ("type A[**P: (a, b)] = a", "1:11-1:19 cannot use constraints with ParamSpec"),
    ]);
}

#[test]
#[rustfmt::skip]
fn slips_in_statements() {
    check(Mode::Exec, &[
        ("import a from b", "1:1-1:16 Did you mean to use 'from ... import ...' instead?"),
        ("import", "1:7-1:7 Expected one or more names after 'import'"),
        ("from a import", "1:14-1:14 Expected one or more names after 'import'"),
        ("from a import b,", "1:17-1:18 trailing comma not allowed without surrounding parentheses"),
        ("import a as b.c", "1:13-1:16 cannot use attribute as import target"),
        ("from a import b as 1", "1:20-1:21 cannot use literal as import target"),
        ("from __future__ import braces", "1:24-1:30 not a chance"),
        ("\"text\"\nfrom __future__ import annotations, rainbows", "2:37-2:45 future feature rainbows is not defined"),
        ("if a\n  pass", "1:5-1:6 expected ':'"),
        ("else: pass", "1:1-1:5 invalid syntax"),
        ("try pass", "1:5-1:9 expected ':'"),
        ("try: pass\nx", "2:1-2:2 expected 'except' or 'finally' block"),
        ("try: pass\nexcept A: pass\nexcept* B: pass",
         "3:1-3:8 cannot have both 'except' and 'except*' on the same 'try'"),
        ("try: pass\nexcept* A: pass\nexcept: pass",
         "3:1-3:7 cannot have both 'except' and 'except*' on the same 'try'"),
        ("try: pass\nexcept A, B as c: pass",
         "2:8-2:17 multiple exception types must be parenthesized when using 'as'"),
        ("try: pass\nexcept A as b.c: pass", "2:13-2:16 cannot use except statement with attribute"),
        ("try: pass\nexcept* A as b(): pass", "2:14-2:17 cannot use except* statement with function call"),
        ("try: pass\nexcept*: pass", "2:8-2:9 expected one or more exception types"),
        ("if a: pass\nelse: pass\nelif b: pass", "3:1-3:5 'elif' block follows an 'else' block"),
        ("with (a as b, c)\n  pass", "1:17-1:18 expected ':'"),
        ("match a:\n case b as _: pass", "2:12-2:13 cannot use '_' as a target"),
        ("match a:\n case b as c.d: pass", "2:12-2:15 cannot use attribute as pattern target"),
        ("match a:\n case A(b=1, c, d): pass", "2:14-2:18 positional patterns follow keyword patterns"),
        ("match a:\n case 1j + 2j: pass", "2:7-2:9 real number required in complex literal"),
        ("match a:\n case 1 + 2: pass", "2:11-2:12 imaginary number required in complex literal"),
    ]);
}

#[test]
#[rustfmt::skip]
fn slips_in_indentation() {
    check(Mode::Exec, &[
        ("if a:\nb", "2:1-2:2 IndentationError expected an indented block after 'if' statement on line 1"),
        ("if a: b\nelif c:\n", "2:8-2:-1 IndentationError expected an indented block after 'elif' statement on line 2"),
        ("if a: b\nelse:\n", "2:6-2:-1 IndentationError expected an indented block after 'else' statement on line 2"),
        ("while a:\nb", "2:1-2:2 IndentationError expected an indented block after 'while' statement on line 1"),
        ("async for a in b:\nc", "2:1-2:2 IndentationError expected an indented block after 'for' statement on line 1"),
        ("with a as b:\nc", "2:1-2:2 IndentationError expected an indented block after 'with' statement on line 1"),
        ("try:\na", "2:1-2:2 IndentationError expected an indented block after 'try' statement on line 1"),
        ("try: a\nexcept:\nb",
         "3:1-3:2 IndentationError expected an indented block after 'except' statement on line 2"),
        ("try: a\nexcept* A:\nb",
         "3:1-3:2 IndentationError expected an indented block after 'except*' statement on line 2"),
        ("try: a\nfinally:\nb",
         "3:1-3:2 IndentationError expected an indented block after 'finally' statement on line 2"),
        ("try: a\nexcept A, B:\nb", "3:1-3:2 IndentationError expected an indented block"),
        ("def f():\na", "2:1-2:2 IndentationError expected an indented block after function definition on line 1"),
        ("class A:\na", "2:1-2:2 IndentationError expected an indented block after class definition on line 1"),
        ("match a:\nb", "2:1-2:2 IndentationError expected an indented block after 'match' statement on line 1"),
        ("match a:\n case b:\n c",
         "3:2-3:3 IndentationError expected an indented block after 'case' statement on line 2"),
        ("a\n  b", "2:2-2:-1 IndentationError unexpected indent"),
        ("if a:\n  @b\nc", "3:0-3:-1 IndentationError unexpected unindent"),
        ("if a:\n    b\n  c", "3:4-3:-1 IndentationError unindent does not match any outer indentation level"),
        ("if a:\n\tb\n        c", "3:1-3:0 TabError inconsistent use of tabs and spaces in indentation"),
    ]);
}

#[test]
#[rustfmt::skip]
fn slips_in_strings() {
    check(Mode::Exec, &[
        (r#"f"{}""#, "1:4-1:5 f-string: valid expression required before '}'"),
        (r#"f"{=}""#, "1:4-1:5 f-string: valid expression required before '='"),
        (r#"t"{!r}""#, "1:4-1:5 t-string: valid expression required before '!'"),
        (r#"f"{:a}""#, "1:4-1:5 f-string: valid expression required before ':'"),
        (r#"f"{;}""#, "1:4-1:5 f-string: expecting a valid expression after '{'"),
        (r#"f"{a;}""#, "1:5-1:6 f-string: expecting '=', or '!', or ':', or '}'"),
        (r#"f"{a=;}""#, "1:6-1:7 f-string: expecting '!', or ':', or '}'"),
        (r#"f"{a!}""#, "1:6-1:7 f-string: missing conversion character"),
        (r#"f"{a!1}""#, "1:6-1:7 f-string: invalid conversion character"),
        (r#"f"{a! r}""#, "1:5-1:8 f-string: conversion type must come right after the exclamation mark"),
        (r#"t"{a!x}""#, "1:6-1:7 t-string: invalid conversion character 'x': expected 's', 'r', or 'a'"),
        (r#"f"{a!r;}""#, "1:7-1:8 f-string: expecting ':' or '}'"),
        (r#"f"{a:b""#, "1:7-1:8 f-string: expecting '}', or format specs"),
        (r#"f"{lambda a:a}""#, "1:4-1:13 f-string: lambda expressions are not allowed without parentheses"),
        (r#"t"{lambda a:a}""#, "1:4-1:13 t-string: lambda expressions are not allowed without parentheses"),
        (r#""a" t"b""#, "1:1-1:9 cannot mix t-string literals with string or bytes literals"),
        (r#"b"a" "b""#, "1:9-1:10 cannot mix bytes and nonbytes literals"),
        (r#"b"é""#, "1:1-1:5 bytes can only contain ASCII literal characters"),
        (r#""\x1""#,
         r"1:1-1:6 (unicode error) 'unicodeescape' codec can't decode bytes in position 0-2: truncated \xXX escape"),
        (r#"b"\x1""#, r"1:1-1:7 (value error) invalid \x escape at position 0"),
        (r#"f"\N{no}{a}""#,
         "1:12-1:13 (unicode error) 'unicodeescape' codec can't decode bytes in position 0-5: unknown Unicode character name"),
        (r#"f"{a:\x}""#,
         r"0:0 ValueError 'unicodeescape' codec can't decode bytes in position 0-1: truncated \xXX escape"),
        (r#"f"{x:\"#, "1:1-1:1 unterminated f-string literal (detected at line 1)"),
        ("a = Ｎone", "0:0 ValueError identifier field can't represent 'None' constant"),
        ("from __future__ import barry_as_FLUFL\na != b", "2:3-2:5 with Barry as BDFL, use '<>' instead of '!='"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_worse_of_two_errors_wins() {
    check(Mode::Exec, &[
        ("a b\nc = \"", "2:5-2:5 unterminated string literal (detected at line 2)"),
        ("a b\nc = 1_", "2:6-2:6 invalid decimal literal"),
        ("a b\nif c:\n    d\n  e", "1:3-1:4 invalid syntax"),
        ("a = (1 2,\n3", "1:6-1:9 invalid syntax. Perhaps you forgot a comma?"),
        ("a = (1,\nb = 2\nc", "1:5-1:0 '(' was never closed"),
        ("a b\nf\"{", "1:3-1:4 invalid syntax"),
        ("  a\n\"", "1:2-1:-1 IndentationError unexpected indent"),
        ("print[0]\na b", "1:1-1:9 Missing parentheses in call to 'print'. Did you mean print(...)?"),
        ("match(a)\na b", "2:3-2:4 expected ':'"),
        ("class A:\n  def f(): type B[T = c] = d\na b",
         "2:19-2:24 invalid syntax. Maybe you meant '==' or ':=' instead of '='?"),
        (r#"x = "a" + f(b c)"#, "1:15-1:16 invalid syntax"),
    ]);
}

#[test]
#[rustfmt::skip]
fn columns_count_characters() {
    check(Mode::Exec, &[
        ("größe = '日本' + 0755",
         "1:22-1:23 leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers"),
        ("größe = ['日本' 名]", "1:10-1:16 invalid syntax. Perhaps you forgot a comma?"),
        ("a = [\"é\",\n  \"日本\"\n  b]", "2:3-3:4 invalid syntax. Perhaps you forgot a comma?"),
        ("a = \"\"\"é\n\"\"\" \\ b", "2:9-2:0 unexpected character after line continuation character"),
        ("if é  # 注\n  pass", "1:7-1:11 expected ':'"),
        ("a = 1\r\nb c\r\n", "2:3-2:4 invalid syntax"),
    ]);
}

#[test]
#[rustfmt::skip]
fn expression_mode() {
    check(Mode::Eval, &[
        ("a = 1", "1:3-1:4 invalid syntax"),
        (" a\nb", "1:1-1:-1 IndentationError unexpected indent"),
        ("", "0:0-0:0 invalid syntax"),
        ("(a b", "1:1-1:0 '(' was never closed"),
    ]);
}

#[test]
#[rustfmt::skip]
fn prompt_mode() {
    check(Mode::Single, &[
        ("a\nb", "1:2-1:3 multiple statements found while compiling a single statement"),
        ("if a:", "1:5-1:-1 IndentationError expected an indented block after 'if' statement on line 1"),
        ("", "0:0-0:0 invalid syntax"),
        ("if a:\n    b\n  c", "3:3-3:-1 IndentationError unindent does not match any outer indentation level"),
    ]);
}

#[test]
#[rustfmt::skip]
fn signature_mode() {
    check(Mode::FuncType, &[
        ("(a, *b, c) -> d", "1:9-1:10 invalid syntax"),
        ("(a)", "1:0-1:0 invalid syntax"),
    ]);
}

#[test]
#[rustfmt::skip]
fn type_comments() {
    check(Options { type_comments: TypeComments::Strict, ..Options::default() }, &[
        ("a  # type: int", "1:12-1:15 invalid syntax"),
        ("def f(*,  # type: int\n  a): pass", "1:19-1:22 bare * has associated type comment"),
        ("def f():  # type: a\n  # type: b\n  pass", "3:2-3:-1 Cannot have two type comments on def"),
    ]);
}

#[test]
#[rustfmt::skip]
fn python_3_4() {
    check(version(4), &[
        ("a @ b", "1:6-1:7 The '@' operator is only supported in Python 3.5 and greater"),
        ("a @= b", "1:3-1:5 The '@' operator is only supported in Python 3.5 and greater"),
        ("await a", "1:8-1:9 Await expressions are only supported in Python 3.5 and greater"),
        ("async def f(): pass", "1:20-1:21 Async functions are only supported in Python 3.5 and greater"),
        ("async for a in b: pass", "1:23-1:-1 Async for loops are only supported in Python 3.5 and greater"),
        ("async with a: pass", "1:19-1:20 Async with statements are only supported in Python 3.5 and greater"),
        ("a: int", "1:7-1:8 Variable annotation syntax is only supported in Python 3.6 and greater"),
        ("a.b: int", "1:9-1:10 Variable annotations syntax is only supported in Python 3.6 and greater"),
        ("[a async for a in b]", "1:20-1:21 Async comprehensions are only supported in Python 3.6 and greater"),
        ("1_000", "1:1-1:6 Underscores in numeric literals are only supported in Python 3.6 and greater"),
        ("(a := 1)", "1:8-1:9 Assignment expressions are only supported in Python 3.8 and greater"),
        ("lambda a, /: a", "1:12-1:13 Positional-only parameters are only supported in Python 3.8 and greater"),
        ("match a:\n case b: pass", "2:14-2:-1 Pattern matching is only supported in Python 3.10 and greater"),
        ("try: a\nexcept* B: pass", "2:16-2:-1 Exception groups are only supported in Python 3.11 and greater"),
        ("type A = b", "1:11-1:12 Type statement is only supported in Python 3.12 and greater"),
        ("def f[T](): pass", "1:8-1:9 Type parameter lists are only supported in Python 3.12 and greater"),
        ("def f[T = a](): pass", "1:12-1:13 Type parameter defaults are only supported in Python 3.13 and greater"),
        (r#"t"""#, "1:3-1:4 t-strings are only supported in Python 3.14 and greater"),
        ("try: a\nexcept B, C: pass",
         "2:18-2:19 except expressions without parentheses are only supported in Python 3.14 and greater"),
    ]);
}

#[test]
#[rustfmt::skip]
fn python_3_14() {
    check(Mode::Exec, &[
        ("lazy import a", "1:6-1:12 invalid syntax"),
        ("f(*a for a in b)", "1:3-1:5 iterable unpacking cannot be used in comprehension"),
    ]);
}

#[test]
fn newer_syntax_is_passed_on_the_way_to_an_error() {
    let source = "lazy import a; x = [*a for a in b], {**a or b for a in b}, f(*a for a in b), (c d)";
    check(version(15), &[("lazy from __future__ import a", "1:1-1:5 lazy from __future__ import is not allowed")]);
    check(version(15), &[(source, "1:79-1:82 invalid syntax. Perhaps you forgot a comma?")]);
}

#[test]
fn a_huge_integer_is_refused_by_its_line() {
    assert!(
        describe(&format!("\nx = {}", "8".repeat(4301)), Options::default()).starts_with("2:0-2:0 Exceeds the limit")
    );
}

#[test]
fn warnings_come_before_the_error() {
    let warned_of = |source: &'static str| {
        let mut warnings = Vec::new();
        assert!(parse_with_warnings(source, Mode::Exec, &mut warnings).is_err());
        warnings.iter().map(|warning| &source[warning.span.range()]).collect::<Vec<_>>()
    };
    assert_eq!(warned_of("def f():\n  '\\d'\nx = '\\w'\na b\n'\\s'"), [r"\d", r"\w"]);
}

/// Each of these would take minutes, or the whole stack, if a phrase were read again for each one around it.
#[test]
fn long_and_deep_text_is_read_in_linear_time_on_a_small_stack() {
    let nested = |open: &str, close: &str| format!("{}a b{}", open.repeat(90), close.repeat(90));
    let chained = |link: &str| format!("({}a b)", link.repeat(10_000));
    let mut sources = vec![nested("[(", ",)]"), nested("f(a=", ")"), nested("a[", "]"), nested("{1:", "}")];
    sources.extend(["a+", "-", "not ", "lambda: ", "a if a else ", "a[0], ", "a*a, ", "a.", "a**"].map(chained));
    sources.push(
        (0..90).map(|depth| format!("{:depth$}with (a, b):\n", "")).collect::<String>() + &" ".repeat(90) + "(a b)",
    );
    sources.push(format!("if a: pass\n{}elif (a b): pass", "elif a: pass\n".repeat(10_000)));
    let run = move || {
        for source in sources {
            assert!(describe(&source, Options::default()).ends_with("forgot a comma?"), "{}", &source[..30]);
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(run).unwrap().join().unwrap();
}

//! What patterns match, and which rules are refused.

use sapwood_rewrite::{Rule, Rules};
use sapwood_syntax::{Mode, parse};

/// Each match as its text, and then its captures.
fn found(rules: &[Rule], source: &str) -> Vec<String> {
    let (rules, tree) = (Rules::new(rules).unwrap(), parse(source, Mode::Exec).unwrap());
    let matches = rules.find(&tree);
    let shown = matches.iter().map(|found| {
        let captures = found.captures().map(|(name, text)| format!(" | {name}={text}"));
        found.message().unwrap_or_else(|| captures.fold(found.text().to_owned(), |all, one| all + &one))
    });
    shown.collect()
}

#[track_caller]
fn check(pattern: &str, source: &str, want: &[&str]) {
    assert_eq!(found(&[Rule::finding(pattern)], source), want);
}

#[test]
fn spelling_does_not_matter() {
    check(
        "f('a', 16)",
        "f( \"a\",(0x10) ); f(u'' 'a', 16); f('a', 16.0); f(b'a', 16)",
        &["f( \"a\",(0x10) )", "f(u'' 'a', 16)"],
    );
    check("$A + $B * $C", "a + (b * c); (a + b) * c", &["a + (b * c) | A=a | B=b | C=c"]);
    check("'$X'", "'$X'; 'a'", &["'$X'"]);
}

#[test]
fn a_repeated_name_matches_equal_trees() {
    check("$X == $X", "a.b == (a . b); a == b; 1 == 1.0", &["a.b == (a . b) | X=a.b"]);
    check("$_ == $_", "a == b", &["a == b"]);
    check("$X = $X + 1", "a = a + 1; a = b + 1", &["a = a + 1 | X=a"]);
    check("f($K=$K)", "f(a=a); f(a=b)", &["f(a=a) | K=a"]);
    check("f([$$$, $X, $$$], $X)", "f([a, b, c], c); f([a], b)", &["f([a, b, c], c) | X=c"]);
    check("[$$$A, $$$A]", "[a, b, a, b]; [a, b, a]", &["[a, b, a, b] | A=a, b"]);
}

#[test]
fn runs_cross_the_fields_of_the_tree() {
    check("f($$$A)", "f(); f((a), k=1, *b, **c)", &["f() | A=", "f((a), k=1, *b, **c) | A=(a), k=1, *b, **c"]);
    check("f($$$, k=$V, $$$)", "f(a, j=1, k=2, **c); f(k)", &["f(a, j=1, k=2, **c) | V=2"]);
    check(
        "def $F($$$P): $$$",
        "def f(a, /, *b, c=1, **d): e",
        &["def f(a, /, *b, c=1, **d): e | F=f | P=a, /, *b, c=1, **d"],
    );
    check("def $_($$$, $A=[], $$$) -> $$$:", "def f(a, b=[]) -> c: d", &["def f(a, b=[]) -> c: d | A=b"]);
    check("{**$$$ALL}", "{**a, b: c}", &["{**a, b: c} | ALL=**a, b: c"]);
    check("if $_: $$$\nelse: $$$", "if a: b\nif c: d\nelse: e", &["if c: d\nelse: e"]);
    check("a\n$$$B\nc", "a\nb\nc\na\nc", &["a\nb\nc | B=b", "a\nc | B="]);
}

#[test]
fn many_runs_take_no_exponential_time() {
    let call = format!("f({})", "a, ".repeat(2000));
    check(&format!("f({}b)", "$$$, a, ".repeat(30)), &call, &[]);
    check("f($$$, $A, $$$, $A, $$$, $B, $$$, $B, $$$, b, $$$)", &format!("f({})", "a, ".repeat(100)), &[]);
    check(&format!("{}b", "a\n$$$\n".repeat(30)), &"a\n".repeat(2000), &[]);
}

#[test]
fn rule_files() {
    let rules = Rule::from_toml(
        r#"
        [[rule]]
        pattern = "sleep($N)"
        where = { N = ["int", "float"] }
        inside = "async def $_($$$):"
        not-inside = ["if DEBUG:"]
        message = "blocks for $N s, $5"

        [[rule]]
        pattern = "$F($$$)"
        inside = "def $F($$$):"
        message = "$F calls itself"
        "#,
    );
    let source = "sleep(1)\n@a\nasync def f():\n sleep(2.5); sleep(n)\n if DEBUG: sleep(3)\ndef g():\n f(g())";
    assert_eq!(found(&rules.unwrap(), source), ["blocks for 2.5 s, $5", "g calls itself"]);
    assert!(Rule::from_toml("[[rule]]\npatern = 'a'").unwrap_err().message.contains("unknown field `patern`"));
    for text in ["", "[rule]\npattern = 'a'"] {
        assert!(Rule::from_toml(text).unwrap_err().message.contains("`[[rule]]`"));
    }
}

#[test]
fn bad_rules_are_refused() {
    for (pattern, replacement, want) in [
        ("f($X", "a", "pattern: '(' was never closed"),
        ("except:", "a", "pattern: a clause needs its statement: start with the line `try: $$$BODY`"),
        ("", "a", "pattern: there is nothing to look for"),
        ("$$$A", "a", "pattern: there is nothing to look for"),
        ("f($$X)", "a", "pattern: expected $NAME, $_ or $$$NAME, standing for a whole name"),
        ("f($X)", "g($Y)", "replacement: $Y is not in the pattern"),
        ("f($X)", "$($Y + 1)", "replacement: $Y is not in the pattern"),
        ("f($_)", "g($_)", "replacement: $_ keeps nothing: give it a name"),
        ("f($$$X)", "g($X)", "replacement: $X is $$$X elsewhere"),
        ("f($X)", "$(open($X))", "replacement: only operators, subscripts and `if`-`else` can be computed"),
        ("f($X)", "f'{$X=}'", "replacement: a field with `=` repeats its own text, so it cannot have a `$` name"),
        ("f($X)", "if $X:", "replacement: expected an indented block"),
    ] {
        assert_eq!(Rules::new(&[Rule::rewriting(pattern, replacement)]).unwrap_err().to_string(), want);
    }
}

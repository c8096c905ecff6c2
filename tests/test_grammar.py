"""Corners of the grammar, and random programs: the verdict, the tree and the tokens are CPython's."""

import ast
import io
import itertools
import os
import random
import re
import sys
import tokenize
import unicodedata

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

CORNERS = [
    # Targets
    "(a): int", "(a): int = 1", "((a.b)): int", "(a).b: int", "(a.b)[0]: int", "(a+b).c: int", "(f()).c: int",
    "(a)().b: int", "(a).b += 1", "(a) += 1", "(a, b) += 1", "[a]: int", "*a: int", "*a = b", "*a, = b", "(*a), b = c",
    "[*a, (b, *c.d)], e[0] = f", "() = [] = a", "a = *b, c", "a = yield = b", "a = (yield) = b", "a + b = c",
    "del (a), [b.c, (d[0],)], (),", "del *a", "del (*a,)", "del a()", "del", "del a,,", "for a, in b: pass",
    "for *a, b.c in *d, e: pass", "for a + b in c: pass", "for -a in b: pass", "for in b: pass", "a: b = yield",
    # Operators
    "-a ** -b ** c", "await a ** await b", "await -a", "await await a", "a + not b", "not a is not b not in c < d",
    "a if b else c if d else e", "a if b if c else d else e", "a if lambda: b else c", "a or lambda: b", "a not b",
    "(a) + (b) * (c).d", "(a)(b)[c]", "a or b and c or (d or e)", "*a | b, *c", "*a < b", "*a if b else c", "a <> b",
    "from __future__ import barry_as_FLUFL\na <> b", "from __future__ import barry_as_FLUFL\na != b", "a, / b",
    "a := 1", "(a := b := c)", "((a) := 1)", "(a.b := 1)", "f(a := 1, b)", "f(a=b := 1)", "a[b := 1]", "a[b := 1:2]",
    "a[(b := 1):2]", "{a := 1}", "{a := 1: 2}", "{(a := 1): 2}", "{1: a := 2}", "[a := 1 for b in c]",
    # Brackets
    "a[:]", "a[::]", "a[b:, ::c, *d]", "a[*b]", "a[*b if c else d]", "a[b,]", "a[]", "a[,]", "a[b::c:d]", "(*a)",
    "(*a,)", "(yield)", "(yield a, *b)", "(yield from a)", "(yield a for a in b)", "{**a, b: c, **d,}", "{**a or b}",
    "{*a, b}", "{*a: b}", "{a: *b}", "{a: b, c}", "{a, b: c}", "{**a for a in b}", "[*a for a in b]",
    "[a, b for a in c]", "{**'ab', **b'cd'}", "{**(a, b)}",
    "{a: b, c: d for e in f}", "[a for b in c if d if e async for f in g]", "[a for b in c if d else e]",
    "[a for b in c, d]", "[a for b in lambda: c]", "f(a for b in c)", "f((a for b in c))", "f(a for b in c,)",
    "f(a, b for c in d)", "f(*a for b in c)", "class A(a for b in c): pass", "f(a=1, *b, **c, d=2)", "f(**a, *b)",
    "f(a=1, b)", "f(*a or b, **c or d)", "f(,)", "f(a.b=1)", "f(None=1)", "f((a)=1)",
    # Definitions
    "def f(a, b=1, /, c=2, *d: *e, f, g=3, **h: i,) -> j: pass", "def f(/): pass", "def f(a, /, /): pass",
    "def f(*): pass", "def f(*, **a): pass", "def f(*, a, /): pass", "def f(a=1, b): pass", "def f(a=1, /, b): pass",
    "def f(**a, b): pass", "def f(*a=1): pass", "def f(*a, *b): pass", "def f(a: *b): pass", "def f(* a): pass",
    "lambda: 0", "lambda a, /, *, b=lambda: 1, **c,: 0", "lambda *: 0", "lambda (a): 0", "def f[](): pass",
    "def f[T: a = b, *U = *c, **V = d,](): pass", "class A[*T: a]: pass", "@a := b\n@c.d\nasync def f(): pass",
    "@a\nif b: pass", "@a\nasync with b: pass", "async class A: pass", "async while a: pass", "class A(): pass;",
    "type = 1", "type A = b", "type A[T] = b", "type type = type", "type A", "type(a)", "lazy import a", "lazy = 1",
    # Statements
    "with (a, b): pass", "with (a, b) as c: pass", "with (a as b, c,): pass", "with (a as b) as c: pass",
    "with (a), (b): pass", "with (): pass", "with (a,): pass", "with (*a, b): pass", "with (a, *b): pass",
    "with (a := b): pass", "with (yield): pass", "with (a for a in b): pass", "with (lambda a, *b: 0, c): pass",
    "with (lambda a=(b := 1): 0, *c): pass", "with a as *b: pass", "with (a as *b, c): pass", "with a, : pass",
    "with (a).b as (c, d): pass", "with ((a, b)): pass", "async with (a as b): pass",
    "try: a\nexcept b, c: d", "try: a\nexcept b, c as d: e", "try: a\nexcept (b, c) as d: e", "try: a\nexcept b,: c",
    "try: a\nexcept* b: c\nexcept d: e", "try: a\nexcept b: c\nexcept* d: e", "try: a\nexcept*: b", "try: a\nelse: b",
    "try: a\nfinally: b", "try: a\nelse: b\nfinally: c", "try: a\nexcept b, *c: d", "if a: b;\nelif c: d\nelse: e;",
    "import a . b as c, ｄ.e", "from . ... import (a as b,)", "from a import ()", "from a import b,", "from . import *",
    "from import a", "from .a import (*)", "raise a from b", "raise from b", "return *a, b", "global a, ｂ", "a;;", ";",
    # Patterns
    "match (a), b", "match[a]: int", "match a, *b:\n case c,: pass", "match *a:\n case b: pass", "match a: pass",
    *(
        f"match a:\n case {pattern}: pass"
        for pattern in [
            "_", "_.a", "_(a)", "a as _", "*a", "*_, a", "(*a)", "(*a,)", "(a | b) as c", "[]", "()", "(a)", "-1 + 2j",
            "1j + 2j", "1 + 2", "+1", "'a' 'b'", "f'{a}'", "{1: a, b.c: d, None: e, **f,}", "{a: b}", "{**_}",
            "{**a, 1: b}", "{None + 1: a}", "a.b(c, d=e,)", "a(b=c, d)", "a(*b)", "a, if b := c", "None | True",
        ]
    ),
    # Numbers
    "0_0", "00", "01", "0_1", "01.5", "01e1", "01j", "1_", "1__0", "1._5", "1.e5", "1e", "1e+", "1else 2", "0x", "0x_f",
    "0b12", "0o8", "0xfor a", "1if a else 2", "1and 2", "1ing", "1..real", "1.real", ".5j", "1e999", "0O17", "1é",
    "9223372036854775807", "9223372036854775808", "0xffffffffffffffffff", "1" * 4300, "1" * 4301, "0" * 4301,
    # Strings
    r"'\x4'", r"'\u123'", r"'\U00110000'", r"'\ud800\udc00'", r"b'\u1234\777\N{x}'", r"'\777\8\é'", "b'é'", "rb'é'",
    r"'\N{bullet}\N{LF}\N{NBSP}'", r"'\N{BULLETx}'", r"'\N{BULLET OPERATOR}'", r"'\N{}'", r"'\N'", "ur''",
    "bu''", "rr''",
    r"'\N{TANGUT IDEOGRAPH-17000}'", r"'\N{TANGUT IDEOGRAPH-16000}'", r"'\N{CJK UNIFIED IDEOGRAPH-04E00}'",
    r"'\N{KEYCAP DIGIT ONE}'", r"'\N{hangul syllable gag}'", "u'a' 'b'", "U'a'", "'' u'a'", "'a' b'b'", "b'a' Rb'\\b'",
    "'''a\r\nb\rc\\\r\nd'''", "r'''a\r\n\\\r'''", "'a\\\nb'", "'a\nb'", "''''a'''", "'''a''''", "a if'b'else'c'",
    "f''", "f'' ''", "u'a' f'{b}' '' 'c' f'd{e=}'", "'' f'a'", "f'{{a}}{{{b}}}'", "f'}'", "f'{'", "f'{}'", "f'{a!}'",
    "f'{a! r}'", "f'{a!x}'", "f'{a!ｒ}'", "f'{a = !s:>{b}.{c}}'", "f'{a:}'", "f'{a=:}'", "f'{a:=1}'", "f'{a!=b}'",
    "f'{a!=b=:3}'", "f'{a:{b:{c}}}'", "f'{a:{b:{c:{d}}}}'", "f'{a:{b}{{c}}}'", "f'{a:{{b}}}'", "f'{a:\n}'",
    "f'{a\n}'",
    "f'''{a:\n}'''", "f'''{a # c\n=}'''", "f'''{'#' # c\r\n=}'''", r"f'{a:\N{BULLET}x}'",
    r"rf'{a:\n}\N{b}'", r"f'\{a}'",
    "f'{f'{f'{a}'}'}'", "f'{lambda: a}'", "f'{(lambda: a)}'", "f'{*a, b}'", "f'{yield}'", "f'{a)}'", "f'{a:'}'",
    "t'{a}' t'b'", "t'a' 'b'", "t'a' f'b'", "t'{ a = }'", "t'{a!r:{b=}}'", "t'{a!=b:3}'", "t'{a\\\n}'",
    "f'\\\n{a}'",
    # Layout
    "", "\n", "  ", "#", " a", "\x0ca", "if a:\n\tb\n        c", "if a:\n  b\n c", "if a:\n b\n\x0c c\n\n  #\n d\n  ",
    "a \\\n b", "a\\", "a\\\n", "a \\\n\n", "\\\na", "if a:\n \\\n  b\n c", "if a:\n\\\n b", "a\\ \n", "(a,\n\n#\n b)",
    "a\rb\r\nc", "if a:\r b\r", "(]", "(", ")", "a $ b", "a\x00", "'\x00'", "#\x00", "a\x01", "a\xa0", "ａ·b", "·a",
    "(" * 200 + ")" * 200, "(" * 201 + ")" * 201, "Ｎｏｎｅ", "ｉｆ", "a.Ｔｒｕｅ", "nonlocals", "continues",
    *("".join(f"{' ' * level}if a:\n" for level in range(depth)) + " " * depth + "b" for depth in (99, 100)),
]  # fmt: skip

PIECES = {
    "E": [
        "a", "1", "'s'", "é", "E + E", "E ** E", "-E", "not E", "E < E", "E not in E", "E or E", "E if E else E", "(E)",
        "(E, E)", "[E]", "{E: E}", "{E}", "*E", "E.a", "E(A)", "E[I]", "lambda P: E", "await E", "yield E", "a := E",
        "(E for E in E)", "[E for E in E if E]", "f'F'", "t'F'", "f'''F''' 's'", "E, E", "a", "a", "(E)",
    ],
    "A": ["", "E", "A, A", "*E", "**E", "a=E"],
    "I": ["E", "E:E", "::E", "I, I", ":"],
    "P": ["", "a", "P, P", "a=E", "/", "*", "*a", "**a", "P, P"],
    "F": [
        "", "x", "FF", "{E}", "{E=}", "{E!r}", "{E:F}", "{ E = !s:F}", "{{", "}}", "\\n", "\\N{BULLET}",
    ],
    "M": ["a", "_", "-1", "M | M", "M as a", "(M)", "[M]", "M, M", "*a", "a.a", "a(M)", "a(a=M)", "{1: M}", "{**a}"],
    "W": ["E", "E as E", "W, W", "(W)"],
    "S": [
        "E", "E = E", "E = E = E", "E += E", "E: E = E", "del E", "return E", "for E in E: a", "with W: a", "S; S",
        "def a(P): S", "class a(A): S", "@E\ndef a(): S", "match E:\n case M: S", "if E: S\nelse: S", "assert E",
        "try: S\nexcept E: S", "type a[P] = E", "raise E", "S  # é\r\nS",
    ],
}  # fmt: skip


def random_program(chance):
    """Mostly shaped like Python, and valid about half the time."""

    def expand(symbol, depth):
        choices = PIECES[symbol] if depth < 4 else PIECES[symbol][:2]
        return re.sub(r"\\N\{.*?\}|[EAIPFMWS]", lambda found: grow(found[0], depth), chance.choice(choices))

    def grow(text, depth):
        return expand(text, depth + chance.choice((1, 1, 2, 3))) if text in PIECES else text

    return expand("S", 0)


def listing(tokens, exact):
    return "".join(
        "{},{}-{},{}:".format(*token.start, *token.end).ljust(20)
        + f"{tokenize.tok_name[token.exact_type if exact else token.type]:15}{token.string!r:15}\n"
        for token in tokens
    )


def check(sapwood, source):
    """Says whether `source` is valid, after checking that Sapwood thinks the same of it as CPython."""
    got = sapwood("ast", "--compact", "-a", "--no-type-comments", stdin=source, status=(0, 1))
    try:
        tree = ast.parse(source)
    except SyntaxError, ValueError:
        assert got == "", source
        return False
    assert got == ast.dump(tree, include_attributes=True) + "\n", source
    # The tokenize module disagrees with the parser about a lone CR.
    source = re.sub(r"\r(?!\n)", "\n", source)
    tokens = tokenize.generate_tokens(io.StringIO(source, newline="").readline)
    assert sapwood("tokens", "-e", stdin=source) == listing(tokens, exact=True), source
    return True


@pytest.mark.parametrize("source", CORNERS, ids=lambda source: ascii(source[:40]))
def test_corner(sapwood, source):
    check(sapwood, source)


def test_random_programs(sapwood):
    count = int(os.environ.get("SAPWOOD_PROGRAMS", "1500"))
    chance = random.Random(count)
    valid = sum(check(sapwood, random_program(chance)) for _ in range(count))
    assert count / 5 < valid < count * 4 / 5


def test_tokens_of_the_standard_library(sapwood, stdlib_files):
    compared = 0
    for file in stdlib_files:
        try:
            with file.open("rb") as stream:
                tokens = list(tokenize.tokenize(stream.readline))
        except SyntaxError, UnicodeDecodeError, tokenize.TokenError:
            continue
        assert sapwood("tokens", file) == listing(tokens, exact=False), file
        compared += 1
    assert compared > len(stdlib_files) * 0.99


CHARACTERS = [chr(code) for code in range(0x80, sys.maxunicode + 1)]


def test_every_letter_of_a_name(sapwood):
    names = [name for letter in CHARACTERS for name in (letter, "a" + letter) if name.isidentifier()]
    assert check(sapwood, "global " + ",".join(names))


def test_the_neighbours_of_letters_are_refused(sapwood):
    names = [start + letter for start in ("", "a") for letter in CHARACTERS]
    edges = [name for before, name in itertools.pairwise(names) if before.isidentifier() and not name.isidentifier()]
    assert not any(check(sapwood, name) for name in edges[::3])


def test_every_character_name(sapwood):
    names = filter(None, (unicodedata.name(character, "") for character in CHARACTERS))
    assert check(sapwood, "'" + "".join(f"\\N{{{name}}}" for name in names) + "'")

"""`parse` and `literal_eval` give what this interpreter's own give."""

import ast
import inspect
import pickle
import random
import sys
import warnings
from pathlib import Path

import pytest
from package_checks import agree, outcome, shape

import sapwood.ast
from sapwood import _native


def native_parse(source):
    """With no help from the standard parser."""
    return _native.parse(source, "<unknown>", "exec", False, None)


def test_the_standard_library(library):
    for source, want in library:
        assert shape(native_parse(source)) == shape(want)


def test_every_public_name_is_there_with_its_signature():
    for name in dir(ast):
        if not name.startswith("_"):
            ours, theirs = getattr(sapwood.ast, name), getattr(ast, name)
            assert name in dir(sapwood.ast)
            assert ours is theirs or inspect.signature(ours) == inspect.signature(theirs), name
    assert pickle.loads(pickle.dumps(sapwood.ast.parse)) is sapwood.ast.parse


def test_trees_compile_pickle_and_take_attributes():
    tree = pickle.loads(pickle.dumps(sapwood.ast.parse("x = [n * 2 for n in range(3)]")))
    scope = {}
    exec(compile(tree, "", "exec"), scope)
    assert scope["x"] == [0, 2, 4]
    first, second = (statement.value for statement in sapwood.ast.parse("a\nb").body)
    for number in range(40):
        setattr(first, f"extra{number}", number)
    del first.id
    assert list(vars(second)) == ["id", "ctx", "lineno", "col_offset", "end_lineno", "end_col_offset"]
    assert sapwood.ast.dump(second) == ast.dump(second)
    assert sapwood.ast.dump(first) == ast.dump(first)


# Each with the first version that accepts it.
SYNTAX = [
    (11, "try: pass\nexcept* A: pass"),
    (11, "match x:\n case {1: [a, *b], **c} | A(d, e=None) if f: pass"),
    (11, "x = 1 << 70, 0xFFFFFFFFFFFFFFFFFFFF, 1e400, 2j, u'a' 'b', b'\\xff', '\\ud800', ..."),
    (11, "ｘ = é.ª"),
    (11, "f'{a!r:>{w}} {b=} {{}}' 'c' f'' f'{d[\"k\"]:}' f'{e:{f}{g}}'"),
    (11, "u'a' f'{b}' 'c'; f'{a}' u'b'; '' f'{a}' ''; f''; f'{a:\\n}{b=:c}{ d = !s}'"),
    (11, "f'''{a +\n b}'''"),
    (11, "x = 'é', rf'{b:\\n}', f'' u'a', (f'{a}'\n  f'{b:>3}')"),
    (12, "f'{d['k']}'"),
    (12, "f'{*a}'"),
    (12, "f'{\"\\n\"}'"),
    (12, "f'{a +\n b}'"),
    (12, "f'''{a # note\n}'''"),
    (12, "f'{a!r }'"),
    (12, "f'{a:{b:{c}}}'"),
    (12, "type A[T: int, *Ts, **P] = T\ndef f[T](): pass\nclass C[T]: pass"),
    (13, "type A[T = int] = T"),
    (14, "t'{a!r:>{w}} {b = }'"),
    (14, "try: pass\nexcept A, B: pass"),
    (15, "lazy import a.b\nlazy from c import d"),
    (15, "[*a for a in b]; {*a for a in b}; {**a for a in b}; (*a for a in b); f(*a for a in b)"),
    (15, "{**a if b else c for a in d}"),
    (99, "{**a if b else c}"),
    (99, "lazy from __future__ import annotations"),
    (15, "match x:\n case +1 | -1 | +1 + 2j: pass"),
]


@pytest.mark.parametrize(("since", "source"), SYNTAX)
def test_the_grammar_is_the_hosts(since, source):
    agree(lambda module: module.parse(source))
    assert (native_parse(source) is not None) == (sys.version_info.minor >= since)


CALLS = [
    ("x = (", {}),
    ("if x:\npass", {"filename": "a.py"}),
    ("whille x:\n    pass", {}),
    ("x\0", {}),
    ("'\ud800'", {}),
    ("\ufeffx", {}),
    (b"\xef\xbb\xbfx = '\xe4\xb8\xad'\r\n", {}),
    (b"# coding: gbk\nx = '\xd6\xd0'", {}),
    (b"# coding: utf-7\nx = 1", {}),
    (b"'\xff'", {}),
    ("# coding: gbk\nx = '中'", {}),
    (bytearray(b"x"), {}),
    (42, {}),
    ("x = '\\d'\ny = 1if z else 2", {"filename": Path("a.py")}),
    ("x = '\\d'\ny = (", {}),
    ("def f():\n try: pass\n finally: return", {}),
    ("from __future__ import braces", {}),
    ("1" * 5000, {}),
    ("a + 1", {"mode": "eval"}),
    ("a = 1", {"mode": "eval"}),
    ("a; b\n", {"mode": "single"}),
    ("(int, *str) -> bool", {"mode": "func_type"}),
    ("a", {"mode": "nonsense"}),
    ("a", {"filename": None}),
    ("a", {"nonsense": 1}),
    ("a = 1 # type: int\nb # type: ignore[x]", {"type_comments": True}),
    ("(a := 1)", {"feature_version": (3, 7)}),
    ("(a := 1)", {"feature_version": 8}),
    ("async = 1", {"feature_version": (3, 6)}),
    ("lazy import a", {"feature_version": (3, 99)}),
    ("a", {"feature_version": (2, 7)}),
    ("'doc'\n1 + __debug__", {"optimize": 2}),
    ("'doc'\n1 + 2", {"optimize": 0}),
    ("a", {"module": None}),
]


@pytest.mark.parametrize(("source", "options"), CALLS, ids=lambda value: ascii(value)[:40])
def test_arguments_errors_and_warnings(source, options):
    agree(lambda module: module.parse(source, **options))


@pytest.mark.parametrize("limit", [0, 1000])
def test_a_changed_limit_on_digits(limit):
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(limit)
    try:
        for digits in (1000, 1001, 5000):
            agree(lambda module, digits=digits: module.literal_eval("7" * digits))
    finally:
        sys.set_int_max_str_digits(usual)


def test_a_warning_can_be_made_an_error():
    with warnings.catch_warnings(action="error"), pytest.raises(SyntaxError, match="invalid escape sequence"):
        sapwood.ast.parse("'\\d'")


LITERALS = [
    *["1", "-0", "-0.0", "007", "00", "0.5", "1.", ".5", "1e5", "1e", "1e+", "1_0", "0x1f", "1j", "-1-0j", "1 - 0j"],
    *["9223372036854775808", "--1", "- 1", "+1", "-None", "-True", "inf", "-inf", "nan", "1.e3", "1.real", "1+2"],
    *["''", "'''a'''", "'a' 'b'", "'中\\n'", "'a", "'a\"'", "b'a'", "f'a'", "'a\tb'", "'\\d'", "'a\0'", "'\\d' + x"],
    *["()", "(1)", "(1,)", "(,)", "[1,]", "[1,,]", "[1 2]", "[1)", "1,", "{}", "{1}", "{1:2,1.0:3}", "{[]:1}", "{1:}"],
    *["set()", "set([])", "{**a}", "[*a]", "...", "  \t1", "1\n", "1\n2", "\n1", "1 # c", "", "x", "f()", "[1][0]"],
    "[" * 150 + "]" * 150,
    "[" * 250 + "]" * 250,
    repr([{"id": n, "at": (n / 7, -n, None, {n})} for n in range(500)]),
]


@pytest.mark.parametrize("text", LITERALS, ids=lambda text: ascii(text)[:20])
def test_literals(text):
    agree(lambda module: repr(module.literal_eval(text)))
    agree(lambda module: repr(module.literal_eval(ast.parse(text, mode="eval"))))


def test_random_short_literals():
    chance = random.Random(6)
    pieces = [*"[](){},,,:: -.e0012", "'a'", '"é"', "'", "None", "True", "\n"]
    accepted = 0
    for _ in range(30_000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        got, want = (outcome(lambda m, text=text: repr(m.literal_eval(text)), m) for m in (sapwood.ast, ast))
        assert got == want, text
        accepted += isinstance(want[0], str)
    assert accepted > 1000


@pytest.mark.parametrize("node", [ast.Constant([1]), ast.Name("x", ast.Load()), ast.Tuple((), ast.Load()), None, b"1"])
def test_literal_eval_of_odd_nodes(node):
    agree(lambda module: module.literal_eval(node))

"""Every error and warning that the compiler finds after parsing: CPython's class, text and place."""

import subprocess
import sys

import pytest
from programs import program
from slips import cpython, differences

FUTURE = "from __future__ import annotations\n"
TYPE_PLACES = [
    "x: {}", "def f(a: {}): pass", "type A = {}", "type A[T: {}] = b", "type A[T: (a, {})] = b", "type A[T = {}] = b",
    "type A[*T = {}] = b", "type A[**T = {}] = b", "class C[T]({}): pass",
]  # fmt: skip
DEBUG_TARGETS = [
    "{} = 1", "del {}", "a.{} = 1", "del a.{}", "{} += 1", "{}: int", "({} := 1)", "f({}=1)", "class C({}=1): pass",
    "def {}(): pass", "def f(*{}): pass", "lambda {}: 0", "class {}: pass", "import {}.a", "from a import b as {}",
    "type {} = a", "def f[{}](): pass", "try: a\nexcept b as {}: c", "[a for {} in b]", "[({} := 1) for a in b]",
    "match a:\n case {}: b", "match a:\n case [*{}]: b", "match a:\n case {{**{}}}: b", "match a:\n case C({}=b): b",
]  # fmt: skip


def nested(header, depth, innermost="pass"):
    return "".join(f"{' ' * level}{header}\n" for level in range(1, depth + 1)) + " " * (depth + 1) + innermost


ERRORS = [
    # Future imports
    "a\nfrom __future__ import division", FUTURE + "a; from __future__ import division",
    "from __future__ import division; a; from __future__ import division", "def f():\n from __future__ import division",
    # Names
    *(f"def f(p):\n {before}\n {keyword} {name}" for keyword in ("global", "nonlocal")
      for before, name in [("pass", "p"), ("a", "a"), ("a = 1", "a"), ("a: b", "a"), ("del a", "a")]),
    "def f():\n global a\n a: b", "def f():\n nonlocal a\n a: b", "def f():\n global a\n nonlocal a", "nonlocal a",
    "nonlocal a\ndef f(): global a", "def f():\n nonlocal a", "class C:\n def f():\n  nonlocal __a",
    "def f[T]():\n nonlocal T", "def f(a):\n def g():\n  global a\n  def h(): nonlocal a", "名 = 1; lambda 名, 名: 0",
    "def f(a, *a): pass", "class C:\n def f(__a, _C__a): pass", "def f[T, *T](): pass", "def f[__classdict__](): pass",
    "def f[T = a, U](): pass", "def f[T = a, *U](): pass", "def f[T = a, **U](): pass", "def f():\n from a import *",
    *(template.format("__debug__") for template in DEBUG_TARGETS),
    # Assignment expressions
    "[a := 1 for a in b]", "[[(a := 1) for c in d] for a, e in b]", "[a for a in (b := c)]",
    "class C: [a := 1 for b in c]", "[a for a in b for c in (lambda: (d := 1))()]",
    "[a for a in b if (c := 1) for c in d]",
    *(place.format(value) for place in TYPE_PLACES for value in ["(a := 1)", "(yield)", "(yield from a)", "(await a)"]),
    *(place.format("[a := 1 for b in c]") for place in TYPE_PLACES[2:]),
    FUTURE + "x: (yield)", FUTURE + "def f():\n x: lambda a, a: 0",
    # Generators and coroutines
    "yield", "class C: yield from a", "await a", "class C: await a", "def f(): await a",
    "async def f(): lambda: await a",
    "async def f(): yield from a", "async def f():\n yield\n return 1", "async for a in b: pass", "async with a: pass",
    "[a async for a in b]", "def f(): [[await a for a in b] for c in d]", "async def f():\n x: [a async for a in b]",
    *(f"def f(): {left}(yield) for a in b{right}" for left, right in ["[]", "{}", "()", ("{0: ", "}")]),
    # Control flow
    "return", "class C: return", "break", "continue", "while a:\n def f(): break", "for a in b: pass\nelse: continue",
    *(f"def f():\n while a:\n  try: b\n  except* c:\n   {body}" for body in
      ["return", "break", "continue", "with d: return", "try: return\n   finally: e"]),
    "try: a\nexcept: b\nexcept c: d",
    *("async def f():\n" + nested(header, 21)
      for header in ["while a:", "for a in b:", "async for a in b:", "with a:"]),
    "async def f():\n" + nested("while a:", 20, "[a async for a in b]"),
    "def f():\n" + nested("while a:", 20, "try: a\n" + " " * 21 + "except b: c"),
    # Stars and keywords
    "*a", "*a = b", "*a, *b = c", "x = *a", "a, " * 256 + "*b = c", "f(a=1, b=2, b=3, a=4)", "class C(a=1, a=2): pass",
    # Patterns
    *(f"match a:\n case {pattern}: pass\n case 0: pass" for pattern in [
        "b", "_", "(b as c)", "0 | b", "[_ | 0]", "[b, b]", "[b, (0 as b) | (1 as b)]", "{0: b, **b}", "[b] | [c]",
        "[b] | []", "[*b, *c]", "[" + "_, " * 256 + "*b]", "C(b=0, c=0, b=1)", "{0: b, False: c}", "{'é': b, 'é': c}",
        "{-0.0: b, 0 + 0j: c}", "f''", "{f'': b}",
    ]),
]  # fmt: skip

LITERALS = ["1", "1.5", "2j", "'s'", "b''", "None", "True", "...", "()", "(1, a)", "[]", "{}", "{1}", "f'{a}'", "t''"]
LITERALS += [
    "[a for a in b]",
    "{a for a in b}",
    "{a: a for a in b}",
    "(a for a in b)",
    "(lambda: 0)",
    "(-1)",
    "('%s' % (a,))",
]
WARNINGS = [
    *(form.format(literal) for literal in LITERALS
      for form in ["{}()", "{}[0]", "[][{}]", "{}['']", "a is {}", "assert {}"]),
    "1 is not a", "a < 1 is b", "a is b is not 'c' is 1", "if a is 1 is 2: pass", "1[0] = 1", "__debug__()",
    "名; 1(\n)",
    *(f"def f():\n for a in b:\n  try: c\n  finally:\n   {body}" for body in [
        "return", "break", "continue", "for d in e: return", "while d: pass\n   else: break", "def g(): return",
        "with d:\n    if e: continue", "match d:\n    case _: break", "try: return\n   except: break", "a is 1",
    ]),
    "if a is 1: pass\nclass C: return", "try: a\nfinally: return",
]  # fmt: skip


def test_errors(sapwood, tmp_path):
    reaches_the_compiler = [
        (cpython(source.encode())[1], bool(cpython(source.encode(), "compile")[1])) for source in ERRORS
    ]
    assert [source for source, found in zip(ERRORS, reaches_the_compiler, strict=True) if found != (None, True)] == []
    assert differences(sapwood, tmp_path, ERRORS, stage="compile") == []


def test_warnings(sapwood, tmp_path):
    assert len({message for source in WARNINGS for _, message in cpython(source.encode(), "compile")[0]}) > 50
    assert differences(sapwood, tmp_path, WARNINGS, stage="compile") == []


def test_random_programs(sapwood, tmp_path):
    assert differences(sapwood, tmp_path, [program(-seed - 10**9) for seed in range(2000)], stage="compile") == []


@pytest.mark.parametrize("source", [r"'a\udc80'", r"def f(): '\t\ud800\udc00b'", FUTURE + "x: 0x" + "f" * 4000])
def test_what_cpython_refuses_without_a_place(sapwood, source):
    with pytest.raises(ValueError) as refusal:
        compile(source, "<source>", "exec")
    assert f"{refusal.typename}: {refusal.value}" in sapwood.run("check", "-c", source, status=1).err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("lambda: " * 4000 + "0", "maximum recursion depth exceeded"),
        ("def f():\n" + "".join(f"{' ' * (2 * n + 1)}try: a\n{' ' * (2 * n + 1)}finally:\n{' ' * (2 * n + 2)}def f():\n"
                                for n in range(40)) + " " * 90 + "pass", "too much bytecode"),
        ("any(" * 60 + "a" + " for a in b)" * 60, "too much bytecode"),
        ("match a:\n case [" + "".join(f"a{n}, " for n in range(30_000)) + "]: pass", "too much bytecode"),
        (FUTURE + "x: " + "f'{" * 100 + "'\"'" + "}'" * 100, "too long"),
    ],
    ids=["lambdas", "finally", "any", "captures", "annotation"],
)  # fmt: skip
def test_code_that_would_explode_is_refused(sapwood, source, message):
    assert message in sapwood.run("check", "-", stdin=source, status=1).err


@pytest.mark.parametrize("level", ["1", "2"])
def test_the_optimised_tree(sapwood, level):
    source = """\
"Doc."; "More."
from a import b
class C: ""
async def f(x: __debug__ = '%s %%%-5.2r' % (a, __debug__)):
    '''Doc.'''
    match x:
        case -1 | {1 - 2j: __debug__.a}: pass
"""
    command = [sys.executable, "-m", "ast", "-a", "-O", level]
    want = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    assert sapwood("ast", "-a", "-O", level, stdin=source) == want

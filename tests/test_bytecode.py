"""Every field of every code object is CPython's: for the standard library, rare constructs and random programs."""

import os

import pytest
import slips
from code_objects import differences
from programs import program

LEVELS = [0, 1, 2]
FUTURE = "from __future__ import annotations\n"


def many(template, count, separator=", "):
    return separator.join(template.format(number) for number in range(count))


SCOPES = [
    "def f(a, b):\n  def g():\n    nonlocal b\n    global a\n    return lambda: (a, b)\n  class C:\n    a = b\n"
    "    m = lambda: a",
    "def f(x):\n  class C:\n    global x\n    y = x\n    def m(): return x",
    "def f():\n  global g, C\n  def g(): lambda: 0\n  class C:\n    def m(): pass",
    "def f(x): return [x for x in x], [lambda: x for x in x], [x for y in x], [[x for x in x] for x in x]",
    "def f(k): return [lambda: ([lambda: k for k in a], lambda: k) for b in c]",
    "def f(x):\n  def g(): return [x for x in a], [x for y in a], lambda: x",
    "def f(x):\n  def g(): return x, [lambda: x for x in a]",
    "[y := x for x in a if (z := x)]\ndef f():\n  global y\n"
    "  return [[y := 1, w := 2] for x in a], (v := x for x in a)",
    "def f(v):\n  class C:\n    v = w = 1\n    [(v, w, __class__) for u in v]\n    [lambda: __class__ for u in w]",
    "import os\n[os.sep() for x in os.sep()]\ndef f(os): os.sep()",
    "class _A:\n  import __m, __m.n, a.__b as __c\n  from __m import __x as __y, __z\n"
    "  def __f(__a, *, __k=1, __t: t): g(__k=__a.__b__, **__c.__d)",
    "class C[T: [__U for __U in a], __U]: pass",
    "class __:\n  __x = __y.__z",
    "class C[__T: __U, __U](__B[__T], m=lambda: (__T, __V)):\n  __x: __T\n  def f[__W](s, a: __W = __T): return __U",
    "def f(T, format):\n  class C:\n    T = 1\n    global G\n    type A[U: (T, G)] = ([T for u in U], format)\n"
    "    def m(a: [format for format in T]): pass",
    "def f(format):\n  def g(a: format, b: [lambda: format for format in a]): pass",
    "def f(y):\n  x: (lambda: y)\n  (z): int\n  w: [v := 1 for u in y]\n  return z, v",
    "def f[T](a=1, *, b=2): pass\ndef g[T](*, b=2): pass\ndef h[*T = *U, **P = [int]](*a: *T): pass",
    "class C:\n  def f(s): super().a, super().b(), super(C, s).c, super().__class__, super(*a).d, super(a=1).e\n"
    "  def g(): super().a",
    "class C:\n  def f(s): lambda: s; [super().a for x in s], (super().a for x in s)\n  def g(s, super): super().a",
    "super = 1\nclass C:\n  def f(s): super().a",
    "class C:\n  self.z = 0\n  def f(self):\n    self.b = self.__a = self.b = o.c = 0\n    self.d += 1\n"
    "    class D: self.e = 0",
]  # fmt: skip

ANNOTATIONS = [
    "while a: b: int\nc.d: e\nf[g:h, i]: j\n(k): l = 1",
    "class C:\n  a: int\n  if b: c: a = 1\n  try: d: int\n  finally: e: int",
    *(
        f"{FUTURE}x: {text}\nclass C:\n  __y: {text} = 1\ndef f(a: {text}, /, *b: *c) -> {text}: pass"
        for text in [
            "a | b[c, d:e, *f] | None", "(a, (b,), (), [c], {d}, {e: f, **g})", "a or b or c and d or (e or f)",
            "(lambda: a, lambda *a, b=1: c, lambda a, /, b=1, **c: d, lambda **a: (yield), lambda: b[(c := 1)])",
            "lambda: ((yield a, b), (yield from c + d), e[(yield)])", "f(a for a in b)", "f((a for a, c in b), c=1)",
            "(1).real + True.real + 1.0.real", "(-a) ** -b ** (c + d) * (not e) < f", "(a if b else c) if d else e",
            "u'a' + 'b\\'\"' + b'\\xff' + ... + 1e999 + 1e999j + 0x10", "'%s' % (__debug__,)", "ｉｆ.ｅｌｓｅ",
            "f'{a!r:>{b}} {{c}} \\n { {d} } {e=} {(lambda: 0)} {f\"{'g'}\"}'", "t'{a + b !s:c} { {d}}' + u'e' f'{f}'",
            "(f async for g in h if i if j)", "[a for b in (c if d else e) if (f or g)]",
        ]
    ),
]  # fmt: skip

SIZES = [
    template.format(items=many(item, count))
    for count in (14, 15, 16, 17, 18, 28, 29, 30, 31, 35, 300)
    for template, item in [
        ("[{items}], ({items}), {{{items}}}, [{items}, *a]", "a{}"),
        ("[{items}], ({items}), x in {{{items}}}", "{}"),
        ("{{{items}}}, {{**a, {items}, **b, {items}}}", "{0}: a{0}"),
        ("f({items}), a.f({items}), a.f({items}, k=1)\nclass C({items}): pass\nclass D[T]({items}): pass", "a{}"),
        ("f({items}), a.f({items}), f(*a, {items}, **b)\nclass C[T]({items}): pass", "k{}=a"),
        ("f'{items}', t'{items}'", "{{a{}}}"),
        ("def f({items}):\n  *b, {items} = lambda: ({items})", "a{}"),
    ]
]

OTHERS = [
    "", "'''Only a docstring.'''", "''", "'a'\n'b'", "def f(): ''\nclass C: 'a'; 'b'", "f'not a docstring'",
    "'''  a\\n\\n   \\n\\tb\\r\\tc 名\\td\\n  '''", "'a\\n  \\0b\\n   c'", "'a\\n    b\\n  '", "'한\\n  글'",
    "from __future__ import barry_as_FLUFL, division\ndef f(): a <> b",
    *(f"x = {text!r} % (a, b)" for text in [
        "%s%r", "%%%a %-5s%%", "%05s%.s", "%10.2r%+ #s", "%100s%s", "%s%.100s", "%s",
        "%s%d", "%s%s%", "%s%(a)s", "é%0s%-s",
    ]),
    "'' % (), 'a' % (), '%s' % (*a,), b'%s' % (a,), '%s' % ('%s' % (__debug__,),)",
    "match a:\n  case __debug__.b | -0.0 | -0 | 1 - 0j | -99999999999999999999: pass\n"
    "  case {-1: b, c.d: _, **e}: pass",
    "(a\n .b\n .名字(c,\n  d=1)\n .e) += 1\ndel (a\n.b)",
    "async def f():\n  any(x async for x in a), all(await x for x in a), tuple(x for x in a), any([x for x in a])",
    "class C:\n  type A = (lambda: 0)\n  async def f(a: [x for x in y], b: {x: x for x in y}, c: {x for x in y}): pass",
    "lambda: (yield)\nlambda: (yield from a)\n(lambda: 0 for a in b)",
    "a[1:2], a[::-1], a[b:], a[b::c], a[1.0:True], a[1:1]\na[b:c] += 1\na[1:2] += 1\ndel a[b:c], (d, [e])",
    "t'', t'{a}{b!r}', t'a{b:c}d' t'e', f'', f'{a}'",
]  # fmt: skip


@pytest.mark.parametrize("level", LEVELS)
def test_the_standard_library(sapwood, tmp_path, stdlib_files, level):
    sources = [file.read_bytes() for file in stdlib_files[level :: 4 if level else 1]]
    assert [difference for _, difference in differences(sapwood, tmp_path, sources, level)] == []


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("sources", [SCOPES, ANNOTATIONS, SIZES, OTHERS], ids=["scopes", "types", "sizes", "others"])
def test_rare_constructs(sapwood, tmp_path, sources, level):
    assert [source for source in sources if slips.cpython(source.encode(), "compile")[1]] == []
    assert differences(sapwood, tmp_path, sources, level) == []


def batches():
    """$SAPWOOD_PROGRAMS asks for more programs, and $SAPWOOD_SEED for others."""
    first, count = int(os.environ.get("SAPWOOD_SEED", "0")), int(os.environ.get("SAPWOOD_PROGRAMS", "3000"))
    seeds = range(first, first + count)
    return [seeds[at : at + 1000] for at in range(0, count, 1000)]


@pytest.mark.parametrize("seeds", batches(), ids=str)
def test_random_programs(sapwood, tmp_path, seeds):
    sources = [program(seed) for seed in seeds]
    assert differences(sapwood, tmp_path, sources, level=seeds.start // 1000 % 3) == []

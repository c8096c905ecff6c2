"""`sapwood unparse` against `ast.unparse`."""

import ast
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

pytestmark = pytest.mark.usefixtures("deep_recursion")


def reads_back(text, tree):
    try:
        return ast.compare(ast.parse(text), tree)
    except SyntaxError, ValueError:
        return False


def check(got, tree):
    """Our text is CPython's if that parses back to the tree. Otherwise ours does."""
    try:
        want = ast.unparse(tree) + "\n"
    except ValueError, AssertionError, RecursionError:
        want = None
    if got != want:
        assert want is None or not reads_back(want, tree)
        assert reads_back(got, tree)


def test_the_standard_library(sapwood, stdlib_files):
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda file: sapwood.run("unparse", file, status=(0, 1)), stdlib_files)
        for file, result in zip(stdlib_files, results, strict=True):
            try:
                tree = ast.parse(file.read_bytes())
            except SyntaxError:
                assert result.status == 1, file
            else:
                check(result.out, tree)


@pytest.mark.parametrize(
    "source",
    [
        "r = (-a) ** b, (a ** b) ** c, a - (b - c), (a < b) < c, (not a) == b, 2 ** -1, a or b or c and d",
        "s = (lambda: a)(), (a if b else c) if d else e, (7).real, True.real, [*(a or b)], x[*a], x[()], x[a:b, ::c]",
        "with ((left, right)): pass\nwith (first, *rest): pass\nwith ((a,)): pass\nwith (a, b) as c: pass",
        "(a): int = 1\nfor a, in b: del (c), [d], ()",
        "def f[T: a = b, *U, **V](a, /, b=1, *c: *d, e, f=2, **g) -> h: u'doc'\nlambda *, a: (yield)",
        "match a:\n case [1 | (2 | 3) as b, *_] if (c := d): pass",
        "match a:\n case {-1 + 2j: None, **e} | A.b(f, g=(h as i) | _): pass",
        "try: a\nexcept* (b, c) as d: e\nelse: f\nfinally: g",
        "ｉｆ = a.ｅｌｓｅ(ｉｎ=1)\nimport ａｓ.ｉｓ",
        "1e999, 1e999j, 1e-7, 0x" + "c3" * 2000,
        "row = t'{lo  *2}' t'{ hi [0] !s}', t'''{a\n}{ {b}}'''",
        "t'{a != b:>9}{c  !=d != f(e != g):x}{(a != b):x}{a != b!r:x}{a != b}'",
        "u'a' f'{b}' u'c', u'a' f''",
        r"""f'{a:\x7b\x7d\r\0\ud800\n\t\\}', f'{a:{b=}}', f'{ {a} }', f'{(lambda: 1)!r}', f'\N{EM DASH}{{\x00'""",
    ],
    ids=lambda source: source[:20],
)
def test_corners(sapwood, source):
    check(sapwood("unparse", stdin=source), ast.parse(source))


def test_a_chain_too_long_for_cpython(sapwood):
    chain = "out = q" + ".f()" * 2000 + "\n"
    assert sapwood("unparse", stdin=chain) == chain


def test_every_mixture_of_quotes(sapwood):
    pieces = ["", "a", "'", '"', "'''", '"""', "\n", "\\"]
    texts = [a + b for a in pieces for b in pieces]
    fields = ["a", "'a'", '''"'"''', r"""'\'\'\'""" + '"""' + "'", r"a:\'"]
    sources = [f"def f(): {a + b!r}" for a in texts for b in pieces]
    sources += [f"{a!r} f'{{{field}}}' {b!r}" for a in texts for field in fields for b in pieces]
    got = sapwood("unparse", stdin="\n".join(f"{source}\nSPLIT" for source in sources)).split("\nSPLIT\n")[:-1]
    for source, text in zip(sources, got, strict=True):
        check(text.lstrip("\n") + "\n", ast.parse(source))

"""`ast`, `stats` and `diff` against the `ast` module."""

import ast
import collections
import json
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

SAMPLE = """\
import a.b as c  # type: ignore[import]
@d
async def f[T: int = str, *U, **V](p, /, q=1, *r, s, t=u'é', **v) -> None:
    # type: (...) -> None
    x = {**p, 1: b'\\xff'}  # type: dict
    match x:
        case [None, *_] | {1: y} if y < 2 <= 3: return f'{y!r:>{q}}', t'{y = }', ..., 1e999j
        case C(k=0): raise
    try: del x[::2]
    except* E as e: global g
    with a as b, c: return lambda: [i async for i in -j if 1e-7]
class C: pass
"""
# Each is of a kind that has broken another parser.
CORNERS = [
    "\ufeffwidth = len('żółw')\n".encode(),
    "# größe\n# vim: set fileencoding=latin-1 :\nmaß = '±½'\n".encode("latin-1"),
    "# coding: cp1251\n# coding: latin-1\nletter = 'ж'\n".encode("cp1251"),
    b"text = '''up\r\ndown'''\r\nif text and \\\r\n   text:  # note\r\n\r\n    pass\r\n",
    b"pair = [10,\r20]\rlast = 3\r",
    "ﬁle = 1\nµ = file\nshow(ﬂag=μ.ｓｉｚｅ, key='ﬁle')\n".encode(),
    rb"s = '\N{NBSP}\N{escape}\N{HANGUL SYLLABLE GAG}\N{CJK UNIFIED IDEOGRAPH-6C34}\udc00', f'\N{BULLET}{BULLET}'",
    rb"a = f'\{{{key}\}}', rf'\{key}\N{key}'",
    rb"q = t'{ {7: 8}[7] !r:^{w}}{{x}}' rt'\d{n=}'",
    b"pick = [3if k else'z'for k in(1,2)]\nfn = lambda*rest:rest[i:=1]\n",
    b"",
]


@pytest.fixture(scope="module")
def trees(stdlib_files):
    """The tree of each file of the standard library, or None where CPython refuses it."""

    def tree(file):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(file.read_bytes())
        except SyntaxError, ValueError:
            return None

    return {file: tree(file) for file in stdlib_files}


def test_the_standard_library(sapwood, trees):
    def ours(file):
        return sapwood("ast", file, "--compact", "-a", "--no-type-comments", status=0 if trees[file] else 1)

    with ThreadPoolExecutor(2) as pool:
        for (file, tree), dumped in zip(trees.items(), pool.map(ours, trees), strict=True):
            is_same = not tree or dumped == ast.dump(tree, include_attributes=True) + "\n"
            assert is_same, file


def test_indented_dumps_of_real_files(sapwood, trees):
    for file, tree in list(trees.items())[::25]:
        is_same = not tree or sapwood("ast", file, "--no-type-comments") == ast.dump(tree, indent=3) + "\n"
        assert is_same, file


@pytest.mark.parametrize("source", CORNERS)
def test_corner(sapwood, source):
    assert sapwood("ast", "-a", stdin=source) == ast.dump(ast.parse(source), include_attributes=True, indent=3) + "\n"


@pytest.mark.parametrize(
    ("options", "source"),
    [
        *(
            (options, SAMPLE)
            for options in ["", "-a", "--no-type-comments", "--show-empty -i 1", "-i 0", "-i -1", "-O 2"]
        ),
        ("--feature-version 3.14", SAMPLE),
        ("--feature-version 3.8", "(x := 1)"),
        ("-m eval -a", "(a,\n b)\n\n"),
        ("-m single -a", "if a:\n  b; c\n"),
        ("--mode func_type -a", "(int, *str, **a.b) -> list[int]"),
        ("--mode func_type", "() -> None"),
    ],
)
def test_options_are_those_of_python(sapwood, options, source):
    want = subprocess.check_output([sys.executable, "-X", "utf8", "-m", "ast", *options.split()], input=source.encode())
    assert sapwood("ast", *options.split(), stdin=source) == want.decode()


@pytest.mark.parametrize("show_empty", [False, True])
def test_without_field_names(sapwood, show_empty):
    want = ast.dump(ast.parse(SAMPLE, type_comments=True), annotate_fields=False, show_empty=show_empty, indent=3)
    assert sapwood("ast", "--no-field-names", *["--show-empty"] * show_empty, stdin=SAMPLE) == want + "\n"


@pytest.mark.parametrize("source", ["(x := 1)", "def f(a, /): pass", "match a:\n case 1: pass", "type A = B", "t''"])
def test_feature_version(sapwood, source):
    for minor in range(7, 15):
        try:
            want, status = ast.dump(ast.parse(source, feature_version=(3, minor))) + "\n", 0
        except SyntaxError:
            want, status = "", 1
        assert sapwood("ast", "--compact", "--feature-version", f"3.{minor}", stdin=source, status=status) == want


def test_a_misplaced_type_comment_is_a_comment(sapwood):
    source = "f(a)  # type: int\nx = 1  # type: int\n"
    want = ast.parse(source.replace("# type: int", "", 1), type_comments=True)
    assert sapwood("ast", "--compact", stdin=source) == ast.dump(want) + "\n"


def test_json(sapwood):
    def plain(value):
        if isinstance(value, ast.AST):
            names = [*value._fields, *value._attributes]
            return {"_type": type(value).__name__} | {name: plain(getattr(value, name)) for name in names}
        if isinstance(value, bytes | complex | type(...)):
            return {"_type": type(value).__name__, "repr": repr(value)}
        return [*map(plain, value)] if isinstance(value, list) else value

    want = plain(ast.parse(SAMPLE, type_comments=True))
    assert (
        sapwood("ast", "--format", "json", "-a", stdin=SAMPLE) == json.dumps(want, indent=3, ensure_ascii=False) + "\n"
    )
    source = r"1e999, 10**30, '\ud800\x00\b\f한'"
    assert json.loads(sapwood("ast", "--format", "json", "--compact", "-a", "-c", source)) == plain(ast.parse(source))


def test_long_sums(sapwood):
    def terms(count):
        return "+".join("k" * count)

    assert sapwood("ast", "--compact", stdin=terms(90_000)).count("BinOp(") == 89_999
    assert sapwood("ast", stdin=terms(1000)).count("\n" + " " * 3000) > 0
    refused = sapwood.run("ast", stdin=terms(90_000), status=1)
    assert refused.out == "" and "use --compact" in refused.err


def test_an_integer_too_long_to_print(sapwood):
    refused = sapwood.run("ast", "-c", "0x" + "f" * 4000, status=1)
    assert refused.out == "" and "Exceeds the limit (4300 digits)" in refused.err


def test_stats(sapwood, trees, tmp_path):
    (tmp_path / "sample.py").write_bytes(SAMPLE.encode())
    valid = {file: tree for file, tree in list(trees.items())[::3] if tree} | {
        tmp_path / "sample.py": ast.parse(SAMPLE)
    }
    got = json.loads(sapwood("stats", *valid, "--format", "json"))
    nodes = [(str(file), node) for file, tree in valid.items() for node in ast.walk(tree)]
    assert got["kinds"] == collections.Counter(type(node).__name__ for _, node in nodes)
    assert (got["files"], got["nodes"]) == (len(valid), len(nodes))
    assert got["lines"] == sum(len(file.read_bytes().splitlines()) for file in valid)
    for key, classes in [("functions", ast.FunctionDef | ast.AsyncFunctionDef), ("classes", ast.ClassDef)]:
        want = [(path, node.lineno, node.name) for path, node in nodes if isinstance(node, classes)]
        assert sorted((found["path"], found["line"], found["name"]) for found in got[key]) == sorted(want)


def test_stats_go_on_past_a_bad_file(sapwood, tmp_path):
    (tmp_path / "bad.py").write_bytes(b"def")
    (tmp_path / "good.py").write_bytes(b"class A:\r\n def f(): pass\rx")
    done = sapwood.run("stats", "--list", ".", cwd=tmp_path, status=1)
    assert done.out.split()[:4] == ["files", "1", "lines", "3"]
    assert done.out.endswith("good.py:2: def f\n") and "bad.py:1:" in done.err


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("a + b * c", "a + (b  *  c)  # note"),
        ("a + b * c", "(a + b) * c"),
        ("'a' \"b\", 0x10, 1_0.0", "'ab', 16, 1e1"),
        ("1", "1.0"),
        ("1", "True"),
        ("u'a'", "'a'"),
        ("t'{a+b}'", "t'{a + b}'"),
        ("f'{a+b}'", "f'{a + b}'"),
        ("if a: b\nelif c: d", "if a: b\nelse:\n if c: d"),
        ("f(a)", "f(a, b)"),
        ("{**a}", "{a: a}"),
        ("", "pass"),
        ("x = 1", "x = 1  # type: int"),
    ],
)
def test_diff_agrees_with_compare(sapwood, tmp_path, a, b):
    (tmp_path / "a.py").write_text(a)
    for options in [[], ["-a"]]:
        is_same = ast.compare(ast.parse(a), ast.parse(b), compare_attributes=bool(options))
        output = sapwood("diff", tmp_path / "a.py", "-", *options, stdin=b, status=0 if is_same else 1)
        assert output.startswith("The trees are the same." if is_same else "The trees differ.\n\nbody[0]")


def test_diff_names_the_places(sapwood, tmp_path):
    (tmp_path / "a.py").write_text("a = 1\nb = a + 2\nc = 3\n")
    assert sapwood(
        "diff", "a.py", "-", stdin="a = 1\nlog()\nb = a - 2\nc = 3\n", cwd=tmp_path, status=1
    ).splitlines() == [
        "The trees differ.",
        *["", "body[1]", "- a.py:1:6: nothing", "+ <stdin>:2:1: Expr in `log()`"],
        *["", "body[1].value.op", "- a.py:2:5: Add in `a + 2`", "+ <stdin>:3:5: Sub in `a - 2`"],
    ]

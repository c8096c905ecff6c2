"""Python's steps: evaluation ends as CPython does, and the other phases hold for any source."""

import ast
import dis
import io
import json
import random
import tokenize
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

FINISHING = [
    "a + b * c",
    "-a ** b, (-a) ** b, +c, ~c, not a, a / b, -c // b, c % -b, a << b, c ^ a",
    "a < b < c, a < c < b, a and b, 0 or c, a if b > c else c, a is None, 2 in xs, 'z' not in text",
    "x = a\nx += b\nx **= 2\ny = z = x\nx, y = y + 1, x\ndel z",
    "p, *q, r = text\n(s, t), u = xs[:2], {}\n*v, = {1: 2}",
    "n = total = 0\nwhile n < 9:\n n += 1\n if n % 2: continue\n if n > 6: break\n total += n\nelse:\n total = -1",
    "for x in xs:\n if x < 3: xs += [x + 2]\nelse:\n x = None\nxs",
    "total = 0\nfor i in range(3000):\n for j in range(i, i - 4, -2): total += j\ntotal",
    "ys = xs\nys[0] = 9\nys += (7,)\nzs = xs + []\nzs[1:] = text\ndel zs[::2]\nxs, ys is xs, zs is xs",
    "grid = [[0] * 2] * 2\ngrid[0][0] = 1\npair = (grid[1], 0)\npair[0][1] += 5\ngrid",
    "xs[a:] = xs\nxs[::b] = xs[::-b]\nxs *= 2\nxs[-1] = xs\nxs",
    "d = {'k': xs, 1: 2, 1.0: 3}\nd[(a, b)] = d['k']\ndel d[True]\nd |= {**d, 0: 1}\n[key for key in d], d",
    "s = {3, 1, 2}\nt = s\nt -= {a}\nt |= {0}\n[*s], s <= t, a in {1, 2}, {*xs, 5}",
    "x = 7\n[x * y for x in xs for y in range(x) if y], {x: x % 2 for x in xs}, {x // 2 for x in xs}, x",
    "[(last := x) for x in xs], last",
    "f'{a}{text!r}-{xs!a}', '%s %r' % (a, text), '%5.1f|%s' % (b, xs), text[::-1] * a, b'ab'[0]",
    "(*xs, *text), [*xs, a]",
    "n: int = 3\nassert n\nglobal g\ng = n\nmatch n:\n case 1 | 3: r = 'odd'\n case _: r = 'other'",
    "try:\n x = 1\nfinally:\n y = 2",
    "1\n'a'\nNone",
    "2 ** 100 * 1j, 0.1 + 0.2, 1e999 - 1e999",
    "",
]
FAILING = ["a / (b - 3)", "xs[3]", "{}[a]", "a + text", "-text", "a[0]", "xs < a", "{xs}", "{xs: 1}", "a in b", "~1.0"]
FAILING += ["p, q = xs", "p, q = text", "p, q, r, *s, t = xs", "p, q = a", "[*a]", "{*a}", "{**xs}", "for x in a: pass"]
FAILING += ["text[0] = 1", "xs[5] = 1", "xs[:] = a", "xs[::2] = []", "xs[::2] = a", "xs[text] = 1", "a[0] = 1"]
FAILING += ["del text[0]", "del text[:]", "del a[0]", "del xs[7]", "del {}[a]", "del {1}[0]", "del {1}[text]"]
FAILING += ["xs += a", "a **= text", "xs *= 1.5", "del a\na", "assert a > b", "for x in range(1, 2, 0): pass"]
GIVEN = {"a": "2", "b": "3", "c": "4", "xs": "[1, 2, 3]", "text": "'héllo'"}


def trace(sapwood, source, *options, given=GIVEN):
    lets = [f"--let={name}={value}" for name, value in given.items()]
    return json.loads(sapwood("trace", *lets, "--format", "json", *options, stdin=source, status=(0, 1)))


def replay(told):
    """What each panel holds at the end. Each change must name what it replaces, or a player could not go back."""
    slots = [{} for _ in told["panels"]]
    for step in told["steps"]:
        assert step["text"] and 0 <= step["span"][0] <= step["span"][1] <= len(told["source"].encode())
        if quiz := step.get("quiz"):
            assert quiz["answer"] < len(set(quiz["options"])) == len(quiz["options"])
        for change in step.get("changes", []):
            panel, at = change["slot"]
            assert slots[panel].pop(at, None) == change.get("old")
            slots[panel] |= {at: change["new"]} if "new" in change else {}
    filled = ([item["cells"] for _, item in sorted(items.items())] for items in slots)
    return {panel["title"]: cells for panel, cells in zip(told["panels"], filled, strict=True)}


def run_in_python(source):
    """The `repr` of the last expression or None, the variables, and the exception or None."""
    names, tree = {name: eval(value) for name, value in GIVEN.items()}, ast.parse(source)
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    result = failure = None
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(compile(tree, "", "exec"), names)
            result = last and repr(eval(compile(ast.Expression(last), "", "eval"), names))
    except Exception as error:
        failure = f"{type(error).__name__}: {error}".removesuffix(": ")
    return result, {name: repr(value) for name, value in names.items() if not name.startswith("__")}, failure


def check(told):
    result, variables, failure = run_in_python(told["source"])
    assert (told["ending"], told["result"]) == ("failed" if failure else "finished", result), told["source"]
    if failure:
        assert told["steps"][-1]["text"] == f"Python raises `{failure}` here.", told["source"]
        return
    shown = dict(replay(told)["Variables"])
    assert variables.keys() - GIVEN.keys() <= shown.keys()
    assert all(variables[name].startswith(value.removesuffix("…")) for name, value in shown.items()), told["source"]


@pytest.mark.parametrize("source", FINISHING + FAILING)
def test_evaluation(sapwood, source):
    told = trace(sapwood, source)
    assert (told["ending"] == "failed") == (source in FAILING)
    check(told)


def random_program(rng):
    def pick(*forms, depth=2):
        form = rng.choice(forms)
        return form.format(*(expression(depth - 1) for _ in range(form.count("{}"))))

    def expression(depth):
        if depth <= 0:
            return rng.choice(["a", "b", "c", "a", "b", "xs[0]", "xs[-1]", "1", "-2", "2.5", "True", "xs", "text"])
        op = rng.choice(["+", "-", "*", "//", "%", "&", "<", "==", "and", "or", "or"])
        binary = [f"({{}} {op} {{}})"] * 6
        return pick(
            *binary, "(not {})", "({} if {} else {})", "[{}, {}][a % 2]", "(0 < {} <= {})", "xs[{}:]", depth=depth
        )

    def statement():
        simple = [
            "a = {}",
            "b += {}",
            "c, a = a, {}",
            "xs[0] = {}",
            "xs += [{}]",
            "ys = xs = [{}, xs]",
            "xs[1:] = [{}]",
        ]
        return rng.choice(["", "", f"if {expression(1)}: ", "for c in (1, b): "]) + pick(*simple)

    return "\n".join([*(statement() for _ in range(3)), expression(2)])


def test_random_programs(sapwood):
    rng = random.Random(1)
    with ThreadPoolExecutor() as pool:
        traces = list(pool.map(lambda source: trace(sapwood, source), [random_program(rng) for _ in range(400)]))
    followed = [told for told in traces if told["ending"] != "stopped"]
    assert len(followed) > 380 and sum(told["ending"] == "finished" for told in traces) > 80
    for told in followed:
        check(told)


@pytest.mark.parametrize(
    ("source", "ending", "words"),
    [
        ("a + y * z", "finished", "`2 + y * z`"),
        (
            "t = y - z\n-a - t * (not y), xs[y:], y[1:b] < a",
            "finished",
            "`(-2 - (y - z) * (not y), [1, 2, 3][y:], y[1:3] < 2)`",
        ),
        ("if y > a: pass", "stopped", "depends on `y > 2`"),
        ("print(a)", "stopped", "call in `print(a)`"),
        ("range = 1\nfor x in range(3): pass", "stopped", "call in `range(3)`"),
        ("def f(): return 1\nf()", "stopped", "call in `f()`"),
        ("import os", "stopped", "never imports"),
        ("xs.append(1)", "stopped", "`xs.append`"),
        ("try: 1 / 0\nexcept: pass", "stopped", "ZeroDivisionError"),
        ("a * 500 is b * 500 - 500", "stopped", "one object"),
        ("n = 1e999 - 1e999\nn in [n]", "stopped", "one object"),
        ("[*{10, 20}]", "stopped", "order of a set"),
        ("d = {1: 2}\nfor k in d: d[k + 1] = 0", "stopped", "changed during the loop"),
        ("while True: pass", "stopped", "500000 instructions"),
        ("9 ** 9 ** 9", "stopped", "too large"),
        ("while True: text += text", "stopped", "too large"),
        ("for i in range(99): xs = [xs, xs]\nxs == xs", "stopped", "too large"),
        ("xs[0] = xs\nxs == [xs]", "stopped", "too large"),
    ],
)
def test_there_is_no_result_where_it_cannot_be_known(sapwood, source, ending, words):
    told = trace(sapwood, source)
    assert (told["ending"], told["result"]) == (ending, None)
    assert words in told["steps"][-1]["text"]


def test_static_phases_of_real_files(sapwood, stdlib_files):
    for file in [file for file in stdlib_files if 500 < file.stat().st_size < 12_000][::12]:
        source = file.read_text(encoding="utf-8") + "\npass\n"
        told = trace(sapwood, source, "--steps", 10**6, given={})
        panels = replay(told)
        tokens = tokenize.generate_tokens(io.StringIO(source).readline)
        assert [kind for _, kind in panels["Tokens"]] == [tokenize.tok_name[token.type] for token in tokens]
        assert len(panels["Syntax tree"]) == told["panels"][1]["svg"].count("data-node=")
        names = [instruction.opname for instruction in dis.get_instructions(compile(source, "", "exec"))]
        assert [name for _, name, _ in panels["Bytecode"][: len(names)]] == names


def test_a_limit_on_steps_changes_neither_the_result_nor_the_tree(sapwood):
    source = "total = 0\nfor i in range(9): total += i * 2 ** 3\ntotal"
    whole, cut = trace(sapwood, source), trace(sapwood, source, "--steps", 3)
    assert len(cut["steps"]) == 5 * 4 + 1
    assert cut["result"] == whole["result"] == "288"
    assert replay(cut)["Variables"] == replay(whole)["Variables"]
    assert len(replay(cut)["Syntax tree"]) == len(replay(whole)["Syntax tree"])


def test_chinese_has_the_same_steps(sapwood):
    for source in FINISHING:
        english, chinese = (trace(sapwood, source, "--lang", lang)["steps"] for lang in ["en", "zh"])
        assert [step["span"] for step in english] == [step["span"] for step in chinese]
        assert all(step["text"].endswith("。") for step in chinese)


def test_text(sapwood):
    text = sapwood("trace", "-c", "a + b * c  # \x1b[2J", "--let", "a=2", "--let", "b = 3", "--let", "ｃ＝4")
    assert "Value stack: [ 2 │ 12 ]" in text and "the result is `14`" in text and "\x1b" not in text


@pytest.mark.parametrize(
    ("given", "words"), [("a", "n=5"), ("a.b=1", "n=5"), ("a=[", "never closed"), ("a=b", "quotes")]
)
def test_bad_values(sapwood, given, words):
    assert words in sapwood.run("trace", "-c", "a", "--let", given, status=1).err

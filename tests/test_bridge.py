"""Annotated Python through `tac`, against CPython running the same source."""

import json
import os
import random

import pytest

PROGRAMS = int(os.environ.get("SAPWOOD_PROGRAMS", "150"))
PYTHON = ["tac", "--language", "python"]


def in_cpython(source):
    """The variables that CPython leaves, or the name of what it raises."""
    variables = {}
    try:
        exec(source, variables)
    except (ZeroDivisionError, IndexError, OverflowError, ValueError) as error:
        return type(error).__name__
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def in_sapwood(sapwood, source, *options):
    done = sapwood.run(*PYTHON, "--run", "--format", "json", *options, stdin=source, status=(0, 1))
    if done.status == 0:
        return json.loads(done.out)["variables"]
    kinds = {"division by zero": "ZeroDivisionError", "index": "IndexError", "overflow": "overflow"}
    errors = [line for line in done.err.splitlines() if line.startswith("error")]
    return next((kind for words, kind in kinds.items() if errors[0].startswith(f"error: {words}")), done.err)


@pytest.mark.parametrize(
    "source",
    [
        "x: float = 7 / 2; y: float = -7 / 2; z = 6 / 3",
        "a = 7 // -2; b = -7 // 2; c = 7 % -2; d = -7 % 2; e = -6 // 2; f = -6 % 2",
        "a = 7.5 // -2; b = -7.5 % 2; c = 1 // 0.1; d = 1 % 0.1; e = 0.5 % -3",
        "n = 3; t = 0\nfor i in range(n):\n n += 1; t += i; i = 50",
        "t = 0\nfor i in range(10, 0, -3): t = t * 10 + i",
        "i = 7\nfor i in range(0): pass",
        "x: int; y: float; z = 0\nif z: y = x\nfor i in range(z): pass",
        "x: int; t = 0\nfor i in range(3):\n if i: t += x\n x = i + 1",
        "for i in range(9):\n for i in range(i, 4):\n  if i == 1: continue\n  if i == 2: break",
        "i_next = 5; i_stop = 3; t1 = 0\nfor i in range(i_stop): t1 += i_next + i",
        "a: int[4] = [1, 2, 3, 4]; x = a[-1]; i = -4; y = a[i]; a[i + 1] = 9; z = a[len(a) - 2]",
        "a = [1, 2, 3]; t = 0\nfor i in range(3): t = t * 10 + a[i - 1]",
        "a = [1, 2, 3]; k = 0; j = 0\nfor _ in range(3): j = k; k -= 1\nx = a[j]",
        "a = [1, 2]; i = -3; x = a[i]",
        "a = [1, 2]; x = a[2]",
        "a = [1, 2]; x = a[-3]",
        "x = 1 // 0",
        "x = 1.0 / 0",
        "x = 1.0 % 0.0",
        "a = 3; p = 1 < a < 5; q = 5 > a > 4 > 1 // 0; r = 1 < a + 1 == 4 != 5",
        "a = 0 or 5; b = 2 and 0; c = 0 and 1 // 0; d = 1 and 2 and 3; e = 0.0 or 2; f = not 3",
        "a = True + True; b = -True; c = (1 < 2) * 3; d: int = 1 < 2; e = True > False",
        "s: short = 30000; i: int = s + s; j: long = i * i * i; k = s * s * s % 1000",
        "a = 0; b = 1\nfor _ in range(20): a, b = b, a + b",
        "a = [2, 0, 1]; i = 0; i, a[i] = a[i], 7; x = y = a[i] + 1",
        "a = int(-2.7); b = float(3); c = abs(-4); d = min(3, 1, 2); e = max(1, 2.5); f = bool(2); g = ord('A')",
        "f = 1.0; s: float = 0; a = [1.0] * 2\nfor i in range(1, 26): f *= i; s += f; a[1] *= i",
        "x: float = 3; y = x * x + 1; z = float(x) * 2**60; w = x / 1 * 2**60; max = max(1, 2)",
        "n = 3; a = n ** 3; b = -n ** 2; c = (n - 5) ** 5",
        "m: float[2][3] = [[0.0] * 3 for _ in range(2)]; m[1][2] = 4; w = len(m[0]); v: list[int] = [7, 0] * 2",
        "m = [[1, 0], [0, 0], [0, 2]]; m[-1][-1] *= 5; f = [False, True]",
        '"""Doc."""\nx = 10\nwhile x:\n if x > 7: x -= 2\n elif x > 3: x -= 3\n else: x -= 1\ny = 1 if x else 2.5',
        "总和: float = 0\nfor 数 in range(1, 4): 总和 += 1 / 数  # 调和级数",
    ],
)
@pytest.mark.parametrize("model", ["book", "c"])
def test_python_keeps_its_meaning(sapwood, source, model):
    assert in_sapwood(sapwood, source, "--model", model) == in_cpython(source)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 2147483647; x += 1", "`int` cannot hold 2147483648"),
        ("s: short[1]; s[0] = 40000", "`short` cannot hold 40000"),
        ("x: long = 3037000500; x = x * x", "more than 64 bits"),
        ("x = 9007199254740993 > 9007199254740992.0", "cannot hold 9007199254740993"),
        ("f: float = 1\nfor i in range(1, 26): f *= i", "exact `int`"),
        ("x = 0.5; x = 2**53; y = x + 1", "exact `int`"),
        ("x = max(2**53, 0.5) + 1", "exact `int`"),
        ("a = [1.5, 2**30 + 1]; y = 1 + a[1] * a[1]", "exact `int`"),
        ("x = y = 0.5; x, y = 2**62, 1.0; y = x // 1023", "exact `int`"),
        ("for i in range(2): max = max(1, 2)", "`max()`"),
        ("range = 3; a = [0 for _ in range(2)]", "only as `[x, y]`"),
        ("x = int(1e30)", "more than 64 bits"),
        ("x = 99999999999999999999", "more than 64 bits"),
        ("x = 9**9**9", "`**`"),
        ("x = 2.0 ** 2", "`**`"),
        ("x: int = 1 / 2", "keep this `float`"),
        ("x = 0; x /= 2", "keep this `float`"),
        ("b: bool = 2", "keep this `int`"),
        ("def f(): pass", "`def`"),
        ("import math", "`import`"),
        ("print(1)", "`print()`"),
        ("min = 1; x = min(1, 2)", "`min()`"),
        ("x = 'a'", "`str`"),
        ("x = 1 << 2", "`<<`"),
        ("x = 1 in 2", "`in`"),
        ("x = a.b", "`attribute`"),
        ("a = [1, 2]; x = a[0:1]", "`slice`"),
        ("a: int[2][2]; x = a[0, 1]", "`tuple`"),
        ("a = [1, 2]; x = a[1.0]", "needs an `int`"),
        ("a = [1, 2]; b = a", "whole `list`"),
        ("a = [[0] * 2] * 2", "one and the same"),
        ("a = [i for i in range(3)]", "only as `[x, y]`"),
        ("a: int[3] = [1, 2]", "lengths of the annotation"),
        ("while 1:\n a = [1]", "outside any `if` or loop"),
        ("a = [1]\nfor x in a: pass", "only over `range"),
        ("for x in range(0, 5, 0): pass", "step of `range`"),
        ("while 0: pass\nelse: pass", "`while ... else`"),
        ("x: int; x: float", "another type"),
        ("x: str", "this annotation"),
        ("x: int = y", "`y` has no type"),
    ],
)
def test_what_cannot_keep_its_meaning_is_refused_by_name(sapwood, source, words):
    assert words in sapwood.run(*PYTHON, "--run", "-c", source, status=1).err


class Writer:
    WHOLE, REAL = ("a", "b", "s"), ("x", "y")

    def __init__(self, seed):
        self.chance = random.Random(seed)

    def program(self):
        head = ["a: long = 5", "b: int = -3", "s: short = 7", "x: float = 1.5", "y: float = -0.25", "i = 0", "j = 1"]
        head += ["m: int[2][3] = [[1, -2, 3], [4, 5, -6]]", "v = [0.5, 2.0, -1.0]"]
        return "\n".join(head + [line for _ in range(6) for line in self.statement(2, False)])

    def index(self, length, depth):
        forms = [
            str(self.chance.randrange(-length, length)),
            f"{{}} % {length}",
            f"{{}} % -{length}",
            f"i % {length} - 1",
        ]
        return self.chance.choice(forms).format(self.number(max(depth - 1, 0), False) if depth else "j")

    def number(self, depth, real):
        pick, either = self.chance.random(), self.chance.choice
        if depth == 0 or pick < 0.2:
            leaves = [*self.WHOLE, "i", "j", str(self.chance.randint(-9, 9)), "True"]
            return either(leaves + [*self.REAL, "0.1", "2.5"] * real)
        left, right = self.number(depth - 1, real), self.number(depth - 1, real)
        forms = [f"({left} {operator} {right})" for operator in "+-*"] * 2
        forms += [f"({left} {operator} ({right} or 3))" for operator in ["//", "%", *["/"] * real]]
        forms += [
            f"({left} and {right})",
            f"({left} or {right})",
            f"(-{left})",
            f"abs({left})",
            f"min({left}, {right})",
        ]
        forms += [f"max({left}, {right})", f"({left} if {self.condition(depth - 1)} else {right})"]
        forms += [f"m[{self.index(2, depth)}][{self.index(3, depth)}]", f"({self.condition(depth - 1)})"]
        return either(forms + [f"v[{self.index(3, depth)}]"] * real + [f"int({self.number(depth - 1, True)})"])

    def condition(self, depth):
        numbers = [self.number(depth, True) for _ in range(self.chance.randint(2, 3))]
        chain = "".join(number + self.chance.choice([" < ", " <= ", " > ", " == ", " != "]) for number in numbers[:-1])
        return self.chance.choice(["{}", "not {}", "{} and b > 0", "{} or s < 3"]).format(chain + numbers[-1])

    def statement(self, depth, in_loop):
        pick = self.chance.random()
        if depth and pick < 0.4:
            counter, step = self.chance.choice("ij"), self.chance.choice([1, 2, -1])
            loop = f"for {counter} in range({self.number(1, False)} % 5, {self.number(1, False)} % 7 - 2, {step}):"
            head = loop if pick < 0.25 else f"if {self.condition(1)}:"
            return [
                head,
                *("    " + line for _ in range(2) for line in self.statement(depth - 1, in_loop or head == loop)),
            ]
        if in_loop and pick < 0.5:
            return [f"if {self.condition(0)}: {self.chance.choice(['break', 'continue'])}"]
        real = self.chance.random() < 0.4
        reals, wholes = [*self.REAL, f"v[{self.index(3, 1)}]"], [*self.WHOLE, "j", f"m[{self.index(2, 1)}][-1]"]
        target, operator = self.chance.choice(reals if real else wholes), self.chance.choice(["=", "=", "+=", "-="])
        return [f"{target} {operator} {self.number(2, real)}"]


def test_random_programs_agree_with_cpython(sapwood):
    overflows = 0
    for seed in range(PROGRAMS):
        source = Writer(seed).program()
        options = ["--jumps", ["fall", "plain", "backpatch"][seed % 3], "--order", ["row", "column"][seed % 2]]
        ours = in_sapwood(sapwood, source, *options)
        overflows += ours == "overflow"
        assert ours in ("overflow", in_cpython(source)), source
    assert overflows <= PROGRAMS // 20


def test_a_py_file_gets_the_code_of_the_book(sapwood, tmp_path):
    (tmp_path / "a.py").write_text("a: int[2][3]\nc: int\ni: int\nj: int\nx: int\nx = c + a[i][j]\n")
    assert sapwood("tac", tmp_path / "a.py") == sapwood("tac", "-c", "int[2][3] a; int c, i, j, x; x = c + a[i][j];")
    lets = ["--let", "i=1", "--let", "j=0", "--let", "c=10"]
    ran = sapwood("tac", tmp_path / "a.py", "--run", "--let", "a=[[1,2,3],[4,5,6]]", *lets)
    assert "x = 14" in ran.splitlines()


def test_a_statement_is_shown_as_both_kinds_of_code(sapwood):
    shown = json.loads(sapwood(*PYTHON, "-c", "s: short\nx: int = s * 2", "--form", "stack", "--format", "json"))
    [statement] = shown["statements"]
    assert [line.split()[0] for line in statement["stack"]] == [
        "LOAD_NAME",
        "LOAD_SMALL_INT",
        "BINARY_OP",
        "STORE_NAME",
    ]
    assert statement["code"] == ["t1 = (int) s", "t2 = t1 * 2", "x = t2"]


@pytest.mark.parametrize(
    "source",
    [
        "x: int\ny: int = x + 1",
        "x: int\nx += 1",
        "x: int\nx",
        "x: int\nwhile x < 3: x = 5",
        "c: int = 0\nif c: x = 1\ny = x",
        "a: int[2] = [1, 2]\nfor x in range(0): pass\ny = a[x]",
    ],
)
def test_reading_a_variable_with_no_value_stops_the_run(sapwood, source):
    with pytest.raises(NameError):
        exec(source, {})
    words = "`x` is read before it has a value"
    sapwood(*PYTHON, "-c", source)
    assert words in sapwood.run(*PYTHON, "--run", "-c", source, status=1).err
    assert "name 'x' is not defined" in sapwood.run("trace", "--language", "python", "-c", source, status=(0, 1)).out
    assert "x = " in sapwood(*PYTHON, "--run", "-c", source, "--let", "x=1")

"""Python's operators and `repr` against the interpreter's, through the `calculate` example."""

import itertools
import random
import struct
import subprocess
import warnings
from pathlib import Path

import pytest

NAN = "(1e999 - 1e999)"
INTS = ["False", "True", "0", "1", "-1", "2", "-7", "63", "64", "2**53 + 1", "2**63 - 1", "-2**63", "2**63", "-3**50"]
FLOATS = ["0.0", "-0.0", "1.0", "-1.0", "0.1", "-2.5", "3.0", "5e-324", "1e308", "2.0**53", "1e999", "-1e999", NAN]
COMPLEXES = ["0j", "-0j", "1j", "1+0j", "-2.5-3j", "1e999j", "1e999+1j", "1e308+1e308j", f"{NAN}+1e999j", f"1j*{NAN}"]
NUMBERS = [*INTS, "10**400", *FLOATS, *COMPLEXES]
SEQUENCES = [
    "''",
    "'a'",
    r"'a\xe9\ud800水'",
    "b''",
    r"b'a\xff'",
    "()",
    "(1, 'a')",
    "(1.0, 2)",
    "([],)",
    "[]",
    "[1, [2]]",
]
KEYED = ["{}", "{1: 2, 'a': []}", "{1.0: 3}", "set()", "{1}", "{1.0, 2}", "frozenset({2, 3})", "frozenset(())"]
VALUES = [*NUMBERS, *SEQUENCES, *KEYED, "None", "..."]


@pytest.fixture(scope="module")
def calculate():
    def run(expressions):
        command = ["cargo", "run", "--quiet", "--package", "sapwood-syntax", "--example", "calculate"]
        text = "".join(f"{expression}\n" for expression in expressions)
        output = subprocess.check_output(command, input=text.encode(), cwd=Path(__file__).parent)
        return output.decode().split("\n")[:-1]

    return run


def python_says(expression):
    try:
        with warnings.catch_warnings(action="ignore"):
            return repr(eval(expression))
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


def same_set(ours, theirs):
    """A set's members may come in any order, but each must be of the right type."""
    return theirs.startswith(("{", "frozenset({")) and ":" not in theirs and sorted(ours) == sorted(theirs)


def check(calculate, expressions, most_refused=0):
    """A result that is refused for its size is not asked of CPython, which would take hours."""
    expressions = list(expressions)
    answers = dict(zip(expressions, calculate(expressions), strict=True))
    refused = {expression for expression, ours in answers.items() if ours.startswith("the result would have more")}
    assert len(refused) <= most_refused
    both = (
        (expression, ours, python_says(expression)) for expression, ours in answers.items() if expression not in refused
    )
    assert [
        (expression, ours, theirs) for expression, ours, theirs in both if ours != theirs and not same_set(ours, theirs)
    ][:8] == []


@pytest.mark.parametrize(
    "op", ["+", "-", "@", "/", "//", "%", ">>", "|", "^", "&", "==", "!=", "<", "<=", ">", ">=", "in", "not in"]
)
def test_every_pair(calculate, op):
    check(calculate, (f"({left}) {op} ({right})" for left in VALUES for right in VALUES))


@pytest.mark.parametrize(("op", "most_refused"), [("*", 28), ("**", 40), ("<<", 65)])
def test_every_pair_that_may_grow(calculate, op, most_refused):
    check(calculate, (f"({left}) {op} ({right})" for left in VALUES for right in VALUES), most_refused)


def test_unary_operators(calculate):
    check(calculate, (f"{op}({value})" for op in ["+", "-", "~", "not", ""] for value in VALUES))


def test_subscripts_and_slices(calculate):
    bounds = ["", "0", "1", "-1", "2", "-2", "9", "-9", "2**70", "-2**70", "1.0"]
    slices = [":".join(parts) for parts in itertools.product(bounds, repeat=3)]
    check(calculate, (f"({value})[{key}]" for value in VALUES[-26:] for key in [*VALUES, ":", "1:, 2"]))
    check(
        calculate,
        (f"{value}[{key}]" for value in [r"'a\xe9\ud800水z'", "b'abc'", "(1, 2, 3, 4)", "[]"] for key in slices),
    )


def test_long_integers_round_once(calculate):
    rng = random.Random(1)

    def integer():
        bits = rng.choice([5, 53, 54, 64, 65, 130, 1023, 1024, 1025, 1076, 1130])
        # Runs of zeros or ones after the 53rd bit are where rounding is decided.
        near_tie = (rng.getrandbits(54) << bits >> 54) + rng.randint(-1, 1)
        return rng.choice([1, -1]) * rng.choice([rng.getrandbits(bits), near_tie, 1 << bits])

    forms = ["{} / {}", "{} // {}", "{} % {}", "{} & {}", "{} + 0.0 - {}", "{0} + 0.0 < {0}", "{} >> 70"]
    check(calculate, (form.format(integer(), integer()) for form in forms for _ in range(1500)))


def test_random_floats_and_complex_numbers(calculate):
    rng = random.Random(2)

    def real():
        anywhere = rng.random() * 10.0 ** rng.randint(-320, 300)
        return f"({rng.choice([rng.uniform(-9, 9), float(rng.randint(-120, 120)), anywhere])})"

    def number():
        return rng.choice([real(), f"({real()} + {real()} * 1j)"])

    check(calculate, (f"{number()} {op} {number()}" for op in ["*", "/", "//", "%", "**"] for _ in range(2000)))


def test_float_repr(calculate):
    rng = random.Random(3)
    patterns = [struct.unpack("d", struct.pack("Q", rng.randrange(0x7FF << 52)))[0] for _ in range(5000)]
    edges = [
        f"{digits}e{exponent}"
        for digits in ["1", "1.5", "9.999999999999999", "1.0000001"]
        for exponent in range(-25, 25)
    ]
    ties = [str(2**50 + index + 0.25) for index in range(50)] + [repr(2.0**power) for power in range(-1074, 1024)]
    check(calculate, (f"({text}, -{text}j)" for text in [*map(repr, patterns), *edges, *ties]))


def test_repr_of_every_character(calculate):
    blocks = ("".join(map(chr, range(start, start + 0x1000))) for start in range(0, 0x110000, 0x1000))
    quotes = ("".join(parts) for parts in itertools.product(["'", '"', "\\", "a" * 15, "\x7f"], repeat=3))
    texts = [*quotes, *blocks]
    check(calculate, [*map(ascii, texts), *(ascii(text.encode()) for text in texts[:126]), f"'%a' % {texts[125]!a}"])


def test_digit_limit(calculate):
    check(calculate, ["10**4300 - 1", "1 - 10**4300", "10**4300", "(-10**4300,)", "1 << 100000", "'%d' % 10**4300"])


def test_percent_formatting(calculate):
    specs = ["", "7", "-7", "+07", "# .3", "#.0", ".20", "0-9.2l", "#012"]
    arguments = [
        "0",
        "True",
        "-255",
        "97",
        "2**70",
        "10**400",
        "-0.0",
        "2.5",
        "1e-5",
        "99999.95",
        "1e22",
        "-1e999",
        NAN,
    ]
    arguments += ["1j", "'é'", "'ab'", "b'a'", "b'ab'", "None", "[1]"]
    templates = [
        f"{prefix}'<%{spec}{letter}>'" for prefix in ["", "b"] for spec in specs for letter in "diuoxXeEfFgGcsrab%y"
    ]
    check(calculate, (f"{template} % ({argument},)" for template in templates for argument in arguments))
    templates = [
        "%",
        "%%",
        "%s %s",
        "%(a)s",
        "%(a",
        "%((a))r",
        "%(a)r %r",
        "%r %(a)r",
        "%*d",
        "%.*f",
        "%5",
        "%\\t",
        "a",
    ]
    arguments = ["()", "1", "(4, 2)", "(-4, 2)", "('x', 2)", "{'a': 1, '(a)': 2, b'a': b'z'}", "{}", "[]", "b''", "''"]
    check(
        calculate,
        (f"{prefix}'{text}' % {argument}" for prefix in ["", "b"] for text in templates for argument in arguments),
    )


def test_huge_results_are_refused(calculate):
    huge = [
        "9**9**9",
        "1 << 10**10",
        "'ab' * 10**10",
        "((0,) * 9999,) * 9999",
        "'%999999999d' % 1",
        "2**10**6 * 2**10**6",
    ]
    assert all(answer.startswith("the result would have more than") for answer in calculate(huge))

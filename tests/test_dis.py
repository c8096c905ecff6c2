"""`sapwood dis` against Python's `dis` module."""

import dis
import io
import json
import re
import xml.etree.ElementTree as ElementTree

import pytest

PROGRAM = '''\
"""A little of everything."""
import os.path as p
from . import *

class Shape[T: int = bool](Base, metaclass=Meta):
    size: int = 2 ** 10
    def area(self, /, scale=1.5, *rest, exact: bool = False, **more):
        return super().area() * scale + self.size

async def fetch(urls, seen):
    async with lock as held:
        async for url in urls:
            if url not in seen and held is not None:
                yield f"{url!r:>{width}}", t"{url}"
    try:
        await other(*urls, **seen)
    except* OSError as errors:
        del errors

def search(items, wanted):
    total = last = 0
    for index, (a, *b) in enumerate(items):
        while a < index <= wanted:
            a, total = total, a
            total //= 2
        match a:
            case [1, x] | {"键": x}: continue
            case Point(x=0): break
    else:
        assert all(x for x in items[1:2]), b"\\xff\\n"
    return lambda: [total + n for n in (-1, 2j, ..., "it's")]
'''
LONG = "if x:\n" + "".join(f"    name{n} = {n}.5\n" for n in range(1100)) + "y = 1\n"
FLAGS = {"-C": "show_caches", "-O": "show_offsets", "-P": "show_positions"}


def steady(listing):
    """Without what changes from run to run in CPython: addresses, and the order of a set."""
    return re.sub(r"frozenset\(\{.*", "frozenset", re.sub(r" at 0x[0-9a-f]+", "", listing))


def reference(source, name="<stdin>", mode="exec", optimize=0, **options):
    out = io.StringIO()
    dis.dis(compile(source, name, mode, optimize=optimize), file=out, **options)
    return steady(out.getvalue())


@pytest.mark.parametrize("flags", [[], ["-C"], ["-O"], ["-P"], ["-C", "-O", "-P"]], ids=str)
@pytest.mark.parametrize(
    "source", [PROGRAM, LONG, "", "\r\n# 注释\r\nx = '值'"], ids=["program", "long", "empty", "crlf"]
)
def test_text_is_that_of_python(sapwood, source, flags):
    assert steady(sapwood("dis", *flags, stdin=source)) == reference(source, **{FLAGS[flag]: True for flag in flags})


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_standard_library(sapwood, stdlib):
    for file in sorted(stdlib.glob("*.py"))[::8]:
        assert steady(sapwood("dis", file)) == reference(file.read_bytes(), str(file)), file


@pytest.mark.parametrize(("mode", "level"), [("eval", 0), ("single", 0), ("exec", 1), ("exec", 2)])
def test_modes_and_levels(sapwood, mode, level):
    source = PROGRAM if mode == "exec" else "f(__debug__)\n"
    assert steady(sapwood("dis", "-m", mode, "-o", level, stdin=source)) == reference(source, mode=mode, optimize=level)


def test_stages_show_each_fold_and_only_the_passes_that_changed_something(sapwood):
    out = sapwood("dis", "--stages", "-c", "x = 2 * 3 + 1")
    passes = re.findall(r"^-- ([\w-]+):", out, re.MULTILINE)
    assert passes == [
        "build-graph",
        "propagate-lines",
        "decide-constant-tests",
        "fold-constants",
        "remove-unused-values",
        "remove-unused-constants",
        "assemble",
    ]
    assert "  1:4-1:9  2 * 3 => 6\n  1:4-1:13  6 + 1 => 7\n" in out
    assert out.endswith(sapwood("dis", "-c", "x = 2 * 3 + 1"))
    assert "常量折叠" in sapwood("dis", "--stages", "--lang", "zh", "-c", "x = 2 * 3")


def test_json_has_every_instruction_with_its_source(sapwood):
    def walk(code):
        yield code
        for const in code.co_consts:
            if hasattr(const, "co_code"):
                yield from walk(const)

    objects = [json.loads(line) for line in sapwood("dis", "--format", "json", "--stages", stdin=PROGRAM).splitlines()]
    lines = PROGRAM.encode().splitlines(keepends=True)
    for got, code in zip(objects, walk(compile(PROGRAM, "<stdin>", "exec")), strict=True):
        assert (got["qualname"], got["stack_size"]) == (code.co_qualname, code.co_stacksize)
        rows = [row for block in got["blocks"] for row in block["instructions"]]
        fields = ["offset", "op", "arg", "line", "end_line", "column", "end_column"]
        want = [[each.offset, each.opname, each.arg, *each.positions] for each in dis.get_instructions(code)]
        assert [[row[field] for field in fields] for row in rows] == want
        for row in rows:
            if row["span"]:
                assert row["span"][0] == len(b"".join(lines[: row["line"] - 1])) + row["column"]
        for graph in [got, *got["stages"]]:
            assert {edge["to"] for block in graph["blocks"] for edge in block["edges"]} <= {
                block["id"] for block in graph["blocks"]
            }


def test_edges_of_a_loop_in_a_try(sapwood):
    source = "try:\n    while a:\n        b()\nfinally:\n    c"
    blocks = json.loads(sapwood("dis", "--format", "json", "-c", source))["blocks"]
    edges = [[(edge["kind"], edge["to"]) for edge in block["edges"]] for block in blocks]
    assert edges == [
        [("next", 1)],
        [("next", 2), ("jump", 3), ("exception", 4)],
        [("jump", 1), ("exception", 4)],
        [],
        [("exception", 5)],
        [],
    ]


def test_svg_keeps_text_as_text(sapwood):
    picture = ElementTree.fromstring(sapwood("dis", "--format", "svg", "-c", "x = '<b>&' if a else 0"))
    assert "LOAD_CONST '<b>&'" in picture.itertext()


def test_one_function(sapwood):
    out = sapwood("dis", "--function", "search", stdin=PROGRAM)
    assert out.startswith("Disassembly of <code object search,") and out in sapwood("dis", stdin=PROGRAM)
    assert "`nowhere`" in sapwood.run("dis", "--function", "nowhere", stdin=PROGRAM, status=1).err


def test_an_integer_too_long_for_decimal_is_shown_in_hex(sapwood):
    assert f"(0x{'f' * 4000})" in sapwood("dis", "-c", f"x = 0x{'f' * 4000}")


def test_too_much_to_draw_or_record(sapwood):
    assert "--function" in sapwood.run("dis", "--format", "svg", stdin="f(x)\n" * 5000, status=1).err
    assert "too much code" in sapwood.run("dis", "--stages", stdin="a or " * 500_000 + "a", status=1).err


def test_errors_and_warnings(sapwood):
    refused = sapwood.run("dis", "-c", "return", status=1)
    assert refused.out == "" and "'return' outside function" in refused.err
    assert "SyntaxWarning" in sapwood.run("dis", "-c", "x is 1").err

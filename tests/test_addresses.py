"""`addr`, `layout` and `widen` from outside."""

import json
from xml.etree import ElementTree

import pytest


def test_one_bad_element_does_not_stop_the_others(sapwood):
    result = sapwood.run("addr", "A[1..10,1..20]", "A[4,5]", "A[4,21]", "--at", 748, "--format", "json", status=1)
    answers = [(answer["index"], answer["address"]) for answer in map(json.loads, result.out.splitlines())]
    assert answers == [([4, 5], 256), ([10, 8], 748)]
    assert "dimension 2 has the range 1..20" in result.err


def test_a_formula_as_json(sapwood):
    answer = json.loads(sapwood("addr", "A[1..n,1..m]", "--order", "Column", "--format", "json"))
    assert (answer["index"], answer["elements_before"]) == (["i", "j"], "(j-1)*n + (i-1)")


@pytest.mark.parametrize(
    ("source", "target", "status", "want"),
    [
        ("char", "float", 0, [["char", "int", "long", "float"], "float", None]),
        ("INT", "int", 0, [["int"], "int", None]),
        ("char", "short", 1, [None, "int", ["char", "short"]]),
        ("float", "int", 1, [None, "float", ["float", "long", "int"]]),
        ("bool", "int", 1, [None, None, None]),
    ],
)
def test_widen(sapwood, source, target, status, want):
    got = json.loads(sapwood("widen", source, target, "--format", "json", status=status))
    assert [got["path"], got["max"], got["narrowing"]] == want


def test_cells_as_json(sapwood):
    cells = json.loads(sapwood("layout", "A[3][3]", "--packed", "upper", "--order", "column", "--format", "json"))[
        "cells"
    ]
    assert [cell["index"] for cell in cells] == [[0, 0], [0, 1], [1, 1], [0, 2], [1, 2], [2, 2]]
    assert [cell["address"] for cell in cells] == [0, 4, 8, 12, 16, 20]


def test_a_huge_array_is_cut_down_around_the_element(sapwood):
    svg = sapwood("layout", "A[100000][100000][1000]", "A[500,600,700]", "--format", "svg")
    marked = [group for group in ElementTree.fromstring(svg).iterfind("{*}g") if group[0].get("class") == "marked"]
    assert ["".join(group.itertext()) for group in marked] == ["200002402800", "A[500,600,700]"]
    assert len(svg) < 200_000


def test_declarations_from_an_argument_a_file_or_standard_input(sapwood, tmp_path):
    program = "float x; record { float x; float y; } p; record { int tag; float x; float y; } q;"
    file = tmp_path / "6.3.1 (a).dragon"
    file.write_text(program)
    for arguments in [[program], [file], ["-c", program], []]:
        layout = json.loads(sapwood("layout", *arguments, "--format", "json", stdin=program))
        assert ([variable["offset"] for variable in layout["variables"]], layout["width"]) == ([0, 8, 24], 44)
    assert "for an array" in sapwood.run("layout", file, "--width", 2, status=2).err


def test_padding_is_drawn(sapwood):
    svg = sapwood("layout", "-c", "char c; record { double d; char e; } r;", "--model", "c", "--format", "svg")
    boxes = ["".join(group.itertext()) for group in ElementTree.fromstring(svg).iterfind("{*}g")]
    assert boxes == ["c: char", "padding", "r: record", "d: double", "e: char", "padding"]


def test_an_element_of_an_array_of_records_ends_with_its_padding(sapwood):
    picture = sapwood("layout", "-c", "record { double d; char e; } r[2];", "--model", "c")
    assert "padding" in picture and "+16 └" in picture


def test_the_base_may_be_written_with_loc(sapwood):
    answer = sapwood("addr", "A[10][20]", "A[1][1]", "--base", "LOC（A[0][0]）")
    assert "at address LOC(A[0][0]) + 84." in answer

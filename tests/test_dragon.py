"""`tac` and `trace` on Dragon programs, as users run them."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = [*sorted((ROOT / "examples").glob("*.dragon")), ROOT / "examples" / "mean.py"]
LOOP = "int[1..2][3] a; short i; record { char c; float f; } r; while (i < 2 || i > 7) { a[i + 1][i] = 5; r.f = ++i; }"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_each_example_runs_as_its_comment_says(sapwood, example):
    command = re.search(r"(?://|#) sapwood (.*)", example.read_text(encoding="utf-8"))[1]
    assert example.name in command
    done = sapwood.run(*shlex.split(command), cwd=ROOT)
    assert done.out and not done.err


def test_the_results_of_a_run_as_json(sapwood):
    source = (
        "int[1..2][2] a; record { bool b; char c; } r; double d = 1e308 * 10; a[2][0] = n(); int n() { return 7; } 1.5"
    )
    variables = {"a": [[0, 0], [7, 0]], "r": {"b": False, "c": 0}, "d": "inf"}
    for order in ("row", "column"):
        ran = json.loads(sapwood("tac", "-c", source, "--run", "--format", "json", "--order", order))
        assert (ran["variables"], ran["result"]) == (variables, 1.5)


def test_a_run_shows_the_code_only_if_a_form_is_named(sapwood):
    assert sapwood("tac", "-c", "x = 1", "--run") == "x = 1\n"
    assert sapwood("tac", "-c", "x = -1", "--run", "--form", "code") == "t1 = minus 1\nx = t1\n\nx = -1\n"


def test_forms_as_json(sapwood):
    def form(*options):
        return json.loads(
            sapwood("tac", "-c", "a == b && (c == d || e == f)", "--jumps", "backpatch", "--format", "json", *options)
        )

    assert [form()["lists"][-1][name] for name in ("truelist", "falselist")] == [[102, 104], [101, 105]]
    assert form("--form", "quads")["quads"][0] == {
        "number": 100,
        "op": "if==",
        "arg1": "a",
        "arg2": "b",
        "result": "102",
    }
    assert form("--form", "indirect")["instructions"][1] == {"number": 36, "triple": 1}
    assert form("--form", "dag")["nodes"][2]["children"] == [1, 2]
    assert [block["successors"] for block in form("--form", "cfg")["blocks"][:3]] == [
        ["B2", "B3"],
        ["FALSE"],
        ["B4", "TRUE"],
    ]


@pytest.mark.parametrize("form", ["dag", "cfg"])
def test_pictures_are_svg(sapwood, form):
    picture = ElementTree.fromstring(sapwood("tac", "-c", "if (字 < '<') x = '&'", "--form", form, "--format", "svg"))
    assert all(text in "".join(picture.itertext()) for text in ("字", "'<'", "'&'"))


def test_a_file_that_is_not_utf8(sapwood, tmp_path):
    (tmp_path / "甲.T").write_bytes("x = 1; // 注释\r\n".encode("gbk"))
    assert sapwood("tac", tmp_path / "甲.T") == "x = 1\n"
    for encoding in ("gbk", "utf-16"):
        assert "UTF-8" in sapwood.run("tac", stdin="面积 = 1".encode(encoding), status=1).err


def test_faults_and_warnings_go_to_standard_error_with_their_line(sapwood):
    done = sapwood.run("tac", "--run", "--lang", "zh", stdin="int a[2], i;\ni = 2.5;\na[i] = 1;\n", status=1)
    assert done.out == ""
    assert all(words in done.err for words in ("窄化", "<stdin>:2:5", "越界", "<stdin>:3:3"))
    assert "limit of 50 steps" in sapwood.run("tac", "-c", "while (true);", "--run", "--max-steps", 50, status=1).err


def replayed(trace):
    """What each panel holds after the last step, by title. Each change must start from what the slot held."""
    slots = [{} for _ in trace["panels"]]
    for change in (change for step in trace["steps"] for change in step.get("changes", [])):
        panel, at = change["slot"]
        assert slots[panel].pop(at, None) == change.get("old")
        if "new" in change:
            slots[panel][at] = change["new"]
    return {
        panel["title"]: [held[at]["cells"] for at in sorted(held)]
        for panel, held in zip(trace["panels"], slots, strict=True)
    }


def trace(sapwood, source, *options, status=0):
    return json.loads(
        sapwood("trace", "--language", "dragon", "-c", source, "--format", "json", *options, status=status)
    )


@pytest.mark.parametrize("jumps", ["fall", "plain", "backpatch"])
@pytest.mark.parametrize("steps", [3, 2000])
def test_a_trace_ends_with_the_code_and_memory_of_tac(sapwood, jumps, steps):
    panels = replayed(trace(sapwood, LOOP, "--jumps", jumps, "--order", "column", "--steps", steps))
    listing = sapwood("tac", "-c", LOOP, "--jumps", jumps, "--order", "column").split("\n\n")[0]
    assert [line for [line] in panels["Three-address code"]] == listing.splitlines()
    assert panels["Variables"] == [["i", "1024", "2"], ["r.c", "1026", "0"], ["r.f", "1027", "2.0"]]
    cells = [["5", "1000"], ["0", "1008"], ["0", "1016"], ["0", "1004"], ["5", "1012"], ["0", "1020"]]
    assert panels["a: int[1..2][3]"] == cells


def test_a_trace_tells_offsets_rules_conversions_and_backpatching(sapwood):
    told = "\n".join(step["text"] for step in trace(sapwood, LOOP)["steps"])
    for words in [
        "`i` has type `short` and width 2, and gets offset 24",
        "`widen` takes `i` up the hierarchy, `short < int`; this emits `t1 = (int) i`",
        "`i < 2 || i > 7` has `truelist` {101, 104} and `falselist` {105}",
        "this emits `if t1 < 2 goto _`",
        "`backpatch({101, 104}, 106)`",
        "By `L → L₁ [ E ]`, `a[i + 1][i]` has type `int`",
        "writes to address 1016",
    ]:
        assert words in told
    assert all(re.search("[一-龥]", step["text"]) for step in trace(sapwood, LOOP, "--lang", "zh")["steps"])


@pytest.mark.parametrize(
    ("source", "ending", "result"),
    [
        ("int f(int n) { return n < 2 ? 1 : n * f(n - 1); } f(5)", "finished", "120"),
        ("1 / x", "failed", None),
        ("while (true);", "stopped", None),
        ("x = a[i]", "stopped", None),
    ],
)
def test_how_a_trace_ends(sapwood, source, ending, result):
    told = trace(sapwood, source, status=int(ending == "failed"))
    assert (told["ending"], told["result"]) == (ending, result)


def test_the_language_of_a_trace_follows_the_file(sapwood, tmp_path):
    (tmp_path / "a.dragon").write_text("int n; n * 2")
    (tmp_path / "a.py").write_text("n: int\nn * 2")
    dragon, python = (
        json.loads(sapwood("trace", tmp_path / name, "--let", "n=4", "--format", "json"))
        for name in ("a.dragon", "a.py")
    )
    assert dragon["result"] == python["result"] == "8"
    assert [phase["phase"] for phase in dragon["phases"]] == ["tree", "declare", "translate", "run"]
    assert [phase["phase"] for phase in python["phases"]][-3:] == ["declare", "translate", "compare"]

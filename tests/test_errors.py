"""`sapwood check` on broken Python: the class, message, place and warnings are this interpreter's."""

import json
from random import Random

import pytest
from slips import SEEDS, damage, differences, resave

STAGES = ["parse", "compile"]


def broken(programs, count, seed):
    chance = Random(seed)
    picks = ("\n".join(chance.choices(programs, k=chance.randint(1, 2))) + "\n" for _ in range(count))
    return [resave(damage(program, chance, chance.randint(1, 3)), chance) for program in picks]


@pytest.mark.parametrize("stage", STAGES)
def test_slips_in_every_form_of_the_grammar(sapwood, tmp_path, stage):
    assert differences(sapwood, tmp_path, SEEDS + broken(SEEDS, 8000, stage), stage=stage) == []


@pytest.mark.parametrize("stage", STAGES)
def test_slips_in_whole_files(sapwood, tmp_path, stdlib_files, stage):
    chance = Random(stage)
    files = [file for file in stdlib_files if 200 < file.stat().st_size < 20_000]
    texts = (file.read_text(encoding="utf-8", errors="replace") for file in chance.choices(files, k=300))
    sources = [resave(damage(text, chance, chance.randint(1, 3)), chance) for text in texts]
    assert differences(sapwood, tmp_path, sources, stage=stage) == []


@pytest.mark.parametrize(
    ("mode", "programs"),
    [
        ("eval", [seed.removeprefix("x = ") for seed in SEEDS if seed.startswith(("x = ", "f("))]),
        ("single", SEEDS),
        ("func_type", ["(a, b[c], *d, **e) -> f", "() -> a", "(*a) -> b"]),
    ],
)
def test_other_modes(sapwood, tmp_path, mode, programs):
    assert differences(sapwood, tmp_path, broken(programs, 1500, mode), mode=mode) == []


@pytest.mark.parametrize("minor", [4, 5, 7, 9, 10, 11, 12, 13])
def test_older_versions(sapwood, tmp_path, minor):
    assert differences(sapwood, tmp_path, SEEDS + broken(SEEDS, 300, minor), minor=minor) == []


def test_type_comments(sapwood, tmp_path):
    programs = [seed for seed in SEEDS if "# type:" in seed]
    assert differences(sapwood, tmp_path, broken(programs, 1000, 0), type_comments=True) == []


def test_text_draws_each_finding_and_goes_on(sapwood, tmp_path):
    (tmp_path / "a.py").write_text("名 = [1 2]\n", encoding="utf-8")
    (tmp_path / "b.py").write_text("x = 1\n")
    (tmp_path / "c.py").write_text("x = '\\d'\n")
    done = sapwood.run("check", "a.py", "b.py", "c.py", cwd=tmp_path, status=1)
    error, warning = done.err.split("SyntaxWarning: ")
    assert done.out == ""
    assert error.splitlines() == [
        "SyntaxError: invalid syntax. Perhaps you forgot a comma?",
        " --> a.py:1:6",
        "  |",
        "1 | 名 = [1 2]",
        "  |       ^^^",
    ]
    assert "c.py:1:6" in warning


@pytest.mark.parametrize(("source", "culprit"), [("名字 = 1; break", "break"), ("名字 = 007", "00"), ("名字 = $", "$")])
def test_the_caret_is_right_whether_cpython_counts_bytes_or_characters(sapwood, source, culprit):
    *_, line, caret = sapwood.run("check", "-c", source, status=1).err.splitlines()
    wide_characters = 2
    assert caret[line.index(culprit) + wide_characters - 1 :] == " " + "^" * len(culprit)


def test_exit_status(sapwood, tmp_path):
    assert sapwood.run("check", "-c", "x = 1").err == ""
    assert json.loads(sapwood("check", "--format", "json", "-c", "'\\d'"))["severity"] == "warning"
    assert json.loads(sapwood("check", "--format", "json", "-", stdin="x y", status=1))["path"] == "<stdin>"
    assert "missing.py" in sapwood.run("check", tmp_path / "missing.py", status=2).err


@pytest.mark.parametrize("link", ["(", "a+", "-", "not ", "lambda: ", "f()", "a if a else ", "a ", "a[0], ", "a = "])
def test_an_error_after_300_000_of_anything(sapwood, link):
    error = json.loads(sapwood("check", "--format", "json", "-", stdin=link * 300_000 + "a $", status=1, timeout=30))
    assert len(error["message"]) < 100

"""Asks CPython about each input that the fuzzers have kept: `cargo xtask test fuzz/compare.py`."""

import ast
from pathlib import Path

import code_objects
import pytest
import slips
from conftest import sapwood as sapwood

pytestmark = pytest.mark.filterwarnings("ignore")


def corpus(*targets):
    sources = [
        file.read_bytes() for target in targets for file in (Path(__file__).parent / "corpus" / target).iterdir()
    ]
    assert sources
    return sources


def assert_none(found):
    """Shows the shortest few of `found`, which are tuples that start with a source."""
    assert not found, "\n".join(map(repr, [len(found), *sorted(found, key=lambda one: len(one[0]))[:12]]))


@pytest.mark.parametrize("stage", ["parse", "compile"])
def test_errors_and_warnings(sapwood, tmp_path, stage):
    assert_none(slips.differences(sapwood, tmp_path, corpus("parser", "compiler"), stage=stage))


def test_trees(sapwood):
    valid = [source for source in corpus("parser", "compiler") if not slips.cpython(source)[1]]
    flags = ["--compact", "--include-attributes", "--no-type-comments"]
    dumps = ((it, sapwood("ast", *flags, stdin=it), ast.dump(ast.parse(it), include_attributes=True)) for it in valid)
    assert_none([(source,) for source, got, want in dumps if got != want + "\n"])


@pytest.mark.parametrize("level", [0, 2])
def test_code_objects(sapwood, tmp_path, level):
    assert_none(code_objects.differences(sapwood, tmp_path, corpus("parser", "compiler"), level))


def test_literals(sapwood):
    found = []
    for source in corpus("literal"):
        got = sapwood("literal", stdin=source, status=(0, 1))
        try:
            value = ast.literal_eval(source.decode())
            want = f"{value!r}\n"
        except SyntaxError, ValueError, TypeError, OverflowError:
            want = ""
        except MemoryError:
            # Nested too deeply for CPython to have an answer.
            continue
        # The members of a set are printed in another order.
        if (sorted(got) != sorted(want)) if "{" in want else got != want:
            found.append((source, got, want))
    assert_none(found)

"""`sapwood.dragon`"""

import pickle
from xml.etree import ElementTree

import pytest

from sapwood import dragon

MATRIX = "A[1..10,1..20]"
FACTORIAL = "int n, f; f = 1; while (n > 1) { f = f * n; n = n - 1; }"

# The call, an attribute of its result, that attribute's value, some of its text, and whether it has a picture.
CASES = [
    (lambda: dragon.address(MATRIX, "A[4,5]", base=100), "address", 356, "= 356", True),
    (lambda: dragon.address(MATRIX, "A[4,5]", order="column", width=1), "address", 43, "= 43", True),
    (lambda: dragon.address(MATRIX, at=256), "index", [4, 5], "A[4,5]", True),
    (lambda: dragon.address("A[1..n]", "A[i]", lang="zh"), "index", ["i"], "地址", False),
    (lambda: dragon.address("A[1..4,1..4]", "A[3,2]", packed="lower"), "address", 16, "= 16", True),
    (lambda: dragon.address("A[0..9,0..?]", "A[2,0]", known={"A[0,0]": 8, "A[1,0]": 28}), "address", 48, "= 48", True),
    (lambda: dragon.layout("int A[2][3]", "A[1][0]"), "count", 6, "20", True),
    (lambda: dragon.widen("char", "float"), "path", ["char", "int", "long", "float"], "widens", True),
    (lambda: dragon.widen("char", "short"), "max", "int", "max(char, short)", True),
    (lambda: dragon.translate("x = a < b + c", "quads", jumps="plain"), "svg", None, "arg1", False),
    (lambda: dragon.translate("x = a + b", "dag"), "code", ["t1 = a + b", "x = t1"], "+", True),
    (lambda: dragon.run(FACTORIAL, {"n": 5}), "variables", {"n": 1, "f": 120}, "f = 120", False),
    (lambda: dragon.run("int[2] a; a[0] = a[1];", {"a": [1, 2]}), "variables", {"a": [2, 2]}, "a = ", False),
]


@pytest.mark.parametrize(("call", "attribute", "want", "text", "is_drawn"), CASES)
def test_results_pickle_print_and_draw(call, attribute, want, text, is_drawn):
    result = pickle.loads(pickle.dumps(call()))
    assert getattr(result, attribute) == want
    assert text in str(result)
    shown = result._repr_mimebundle_()
    assert ElementTree.fromstring(shown["image/svg+xml" if is_drawn else "text/html"]) is not None


def test_declarations():
    (frame,) = dragon.declarations("char c; double x;", model="c").frames
    assert [(variable["name"], variable["offset"]) for variable in frame["variables"]] == [("c", 0), ("x", 8)]


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (lambda: dragon.address(MATRIX, "A[11,1]"), 1),
        (lambda: dragon.translate("int x;\nx = ;"), 2),
        (lambda: dragon.run("int x;\n\nx = 1 / x;", {"x": 0}), 3),
        (lambda: dragon.run("int x; while (true) x = 1;", max_steps=100), 1),
    ],
)
def test_errors_have_a_place_and_pickle(call, line):
    with pytest.raises(dragon.DragonError) as caught:
        call()
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.line == line
    assert str(error).startswith(error.message)
    assert "^" in str(error)


def test_wrong_options_are_named():
    with pytest.raises(ValueError, match="order must be one of 'row', 'column'"):
        dragon.address(MATRIX, order="diagonal")
    with pytest.raises(TypeError, match="'widht'"):
        dragon.address(MATRIX, widht=2)
    with pytest.raises(ValueError, match="'integer128'"):
        dragon.widen("integer128", "int")

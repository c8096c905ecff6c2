"""`patch`, `find` and `rewrite`."""

import pickle

import pytest

import sapwood
from sapwood import ast

SOURCE = """\
import os  # paths

def area(w, h):
    # Rounds down.
    debug("area", w)
    return half( w+h )  # not w*h


print( 'done' )
"""


class Transformer(ast.NodeTransformer):
    def __init__(self, **methods):
        vars(self).update(methods)


def is_call(node, name):
    return isinstance(node, ast.Call) and node.func.id == name


def halve(node):
    return ast.BinOp(node.args[0], ast.Div(), ast.Constant(2)) if is_call(node, "half") else node


def rename(node):
    node.id = {"w": "width"}.get(node.id, node.id)
    return node


PATCHES = [
    ({}, "", ""),
    ({"visit_Call": halve}, "half( w+h )", "(w+h) / 2"),
    ({"visit_Name": rename}, "w)\n    return half( w+h", "width)\n    return half( width+h"),
    ({"visit_Import": lambda node: [node, ast.Import([ast.alias("sys")])]}, "# paths\n", "# paths\nimport sys\n"),
    ({"visit_Expr": lambda node: None if is_call(node.value, "print") else node}, "\n\nprint( 'done' )\n", ""),
]


@pytest.mark.parametrize(("methods", "old", "new"), PATCHES)
@pytest.mark.parametrize("fix", [lambda tree: tree, ast.fix_missing_locations])
def test_patch_keeps_everything_else(methods, old, new, fix):
    tree = fix(Transformer(**methods).visit(ast.parse(SOURCE)))
    assert sapwood.patch(SOURCE, tree).rstrip() == SOURCE.replace(old, new).rstrip()


def test_bytes_keep_their_encoding_and_line_ends():
    source = "# coding: gbk\r\nx = half('中')  # 注\r\n".encode("gbk")
    want = "# coding: gbk\r\nx = '中' / 2  # 注\r\n".encode("gbk")
    assert sapwood.patch(source, Transformer(visit_Call=halve).visit(ast.parse(source))) == want
    assert sapwood.rewrite("half($X)", "$X / 2", source) == want


def test_patch_refuses_what_would_not_read_back():
    tree = ast.parse("a = 1")
    tree.body[0].targets[0].id = "not a name"
    with pytest.raises(ValueError, match="result"):
        sapwood.patch("a = 1", tree)
    tree.body[0].value = "text"
    with pytest.raises(TypeError, match="field 'value' of Assign"):
        sapwood.patch("a = 1", tree)
    with pytest.raises(TypeError, match="expected a Module"):
        sapwood.patch("a", ast.parse("a").body[0])
    with pytest.raises(SyntaxError):
        sapwood.patch("a = ", ast.parse("a"))


def test_patch_changes_nothing_in_an_unchanged_library(library):
    for source, tree in library:
        assert sapwood.patch(source, tree) == source


def test_find_in_text_and_in_files(tmp_path):
    (match,) = sapwood.find("f($X, $$$REST)", "'é'; f(1, a, b); f(x, 2)", where={"X": "int"})
    assert match == sapwood.Match(None, 1, 6, 1, 16, "f(1, a, b)", {"X": "1", "REST": "a, b"})
    assert pickle.loads(pickle.dumps(match)) == match
    (tmp_path / "bad.py").write_text("f(")
    (tmp_path / "good.py").write_text("\nf(1)")
    with pytest.warns(UserWarning, match="bad.py"):
        assert [(match.path.name, match.line) for match in sapwood.find("f($X)", tmp_path)] == [("good.py", 2)]
    with pytest.raises(FileNotFoundError):
        sapwood.find("f($X)", tmp_path / "missing")


def test_rewrite():
    assert sapwood.rewrite("$N", "$($N + 1)", "print(10*2+5)", where={"N": "int"}) == "print(11*3+6)"
    with pytest.warns(UserWarning, match="line 1 was left"):
        assert sapwood.rewrite("a", "f()", "a = 1\nb = a\n") == "a = 1\nb = f()\n"
    with pytest.raises(ValueError, match="pattern"):
        sapwood.rewrite("f(", "g", "a")
    with pytest.raises(ValueError, match="comments must be one of"):
        sapwood.rewrite("f", "g", "a", comments="keep")

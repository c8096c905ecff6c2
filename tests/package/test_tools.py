"""`compile`, `compile_files`, `stats` and `show`; the command, and work in parallel."""

import __future__

import ast
import importlib.util
import marshal
import pickle
import subprocess
import sys
import sysconfig
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from xml.etree import ElementTree

import pytest
from package_checks import outcome

import sapwood
from sapwood import _native

IS_3_14 = sys.version_info[:2] == (3, 14)


def without_line(tree):
    del tree.body[0].lineno
    return tree


COMPILED = [
    ("def f(x: int):\n 'doc'\n assert x\n return x is 1", "exec", {}),
    ("def f(x: int):\n 'doc'\n assert x", "exec", {"optimize": 2, "flags": __future__.annotations.compiler_flag}),
    (b"# coding: latin-1\n'\xe9'", "eval", {}),
    ("1 + 1\n", "single", {}),
    ("await x", "exec", {"flags": ast.PyCF_ALLOW_TOP_LEVEL_AWAIT}),
    ("x", "exec", {"flags": ast.PyCF_ONLY_AST}),
    ("await x", "exec", {}),
    ("'\\d'\nreturn", "exec", {}),
    ("x = (", "exec", {}),
    ("x", "func_type", {}),
    ("x", "exec", {"optimize": 7}),
    (ast.parse("class A:\n def f(self): return [x for x in self if x is 1]"), "exec", {}),
    (ast.parse("x"), "eval", {}),
    (without_line(ast.parse("x")), "exec", {}),
    (ast.fix_missing_locations(ast.Expression(ast.Name("x", ast.Store()))), "eval", {}),
    (ast.fix_missing_locations(ast.Expression(ast.Constant((1, frozenset({2}), 1 << 90)))), "eval", {}),
]


@pytest.mark.parametrize(("source", "mode", "options"), COMPILED, ids=range(len(COMPILED)))
def test_compile(source, mode, options):
    got, want = (outcome(lambda f: f(source, "é.py", mode, **options), f) for f in (sapwood.compile, compile))
    assert got == want if IS_3_14 else got[0][0] is NotImplementedError


def test_compile_needs_no_help_with_the_standard_library(library):
    for source, tree in library[::3]:
        if IS_3_14:
            want = compile(source, "a.py", "exec")
            for given in (source, tree):
                got = _native.compile(given, "a.py", "exec", 0, False, 0)
                assert (got, got.co_filename) == (want, "a.py")
        else:
            with pytest.raises(NotImplementedError):
                sapwood.compile(source)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bad.py").write_text("\nx = (")
    (tmp_path / "good.py").write_text("class A:\n    async def f(self): return 1\n")
    return tmp_path


def test_compile_files(folder):
    result = pickle.loads(pickle.dumps(sapwood.compile_files(folder, optimize=[0, 2], invalidation="timestamp")))
    assert (bool(result), result.written) == (False, [folder / "good.py"])
    assert [(type(error), error.filename, error.lineno) for error in result.errors] == [
        (SyntaxError, str(folder / "bad.py"), 2)
    ]
    written = sorted((folder / "__pycache__").iterdir())
    assert [file.name for file in written] == ["good.cpython-314.opt-2.pyc", "good.cpython-314.pyc"]
    assert sapwood.compile_files(folder / "good.py", invalidation="timestamp").up_to_date == [folder / "good.py"]
    if IS_3_14:
        assert written[1].read_bytes().startswith(importlib.util.MAGIC_NUMBER)
        assert marshal.loads(written[1].read_bytes()[16:]) == compile((folder / "good.py").read_text(), "", "exec")


def test_stats(folder):
    source = (folder / "good.py").read_text()
    got = sapwood.stats(folder)
    assert got.kinds == Counter(type(node).__name__ for node in ast.walk(ast.parse(source)))
    assert (got.files, got.lines, got.nodes) == (1, 2, 7)
    assert (got.classes, got.functions) == ([("A", folder / "good.py", 1)], [("f", folder / "good.py", 2)])
    assert [error.lineno for error in got.errors] == [2]
    assert (got + sapwood.stats(source=source)).kinds == got.kinds + got.kinds
    with pytest.raises(FileNotFoundError):
        sapwood.stats("x = 1")


def test_show():
    picture = pickle.loads(pickle.dumps(sapwood.show("'<b>' + x")))
    assert "'<b>'" in ElementTree.fromstring(picture._repr_svg_()).itertext()
    assert sapwood.show(ast.parse("'<b>' + x")).text == picture.text
    assert repr(sapwood.show(ast.parse("a + x").body[0].value)).startswith("BinOp")


def test_other_threads_run_during_a_parse():
    """With switching all but off, the main thread can run before the worker ends only if the GIL is released."""
    source, events = "x = [a, 1]\n" * 300_000, []
    worker = threading.Thread(target=lambda: events.append(sapwood.stats(source=source).lines))
    sapwood.stats(source="")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        worker.start()
        events.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["main", 300_000]


def test_a_process_pool(folder):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(sapwood.stats, folder).result().nodes == 7
        assert sapwood.ast.compare(pool.submit(sapwood.ast.parse, "a + 1").result(), ast.parse("a + 1"))
        assert pool.submit(sapwood.ast.literal_eval, "[").exception().offset == 1


def test_the_command_is_the_native_program():
    command = Path(sysconfig.get_path("scripts"), "sapwood" + sysconfig.get_config_var("EXE"))
    assert not command.read_bytes().startswith(b"#!")
    assert subprocess.check_output([command, "--version"], text=True) == f"sapwood {sapwood.__version__}\n"


def test_every_public_name_can_be_imported():
    assert all(hasattr(sapwood, name) for name in sapwood.__all__)

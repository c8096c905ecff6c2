"""The Python package beside Dask and mypy. These do not depend on the version of Python, so they run on one."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_dask_example(stdlib):
    folder = stdlib / "encodings"
    nodes = sum(len(list(ast.walk(ast.parse(file.read_bytes())))) for file in folder.glob("*.py"))
    printed = subprocess.check_output([sys.executable, ROOT / "examples" / "count_with_dask.py", folder], text=True)
    assert printed.startswith(f"{nodes} nodes in ")


def test_the_stubs_match_the_module(tmp_path):
    allowed = tmp_path / "allowed"
    # The stub of `sapwood.ast` is the standard library's, whose own omissions are not ours to check.
    allowed.write_text(r"sapwood\.ast\..*")
    command = [sys.executable, "-m", "mypy.stubtest", "sapwood", "--allowlist", allowed, "--ignore-unused-allowlist"]
    subprocess.run(command, check=True, cwd=tmp_path)

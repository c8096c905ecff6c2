"""`sapwood compile` against `python -m compileall`."""

import importlib.util
import marshal
import os
import re
import resource
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

TAG = sys.implementation.cache_tag
SOURCES = {
    "pkg/__init__.py": b'"""Doc."""\nassert True\nx = {3, 1 << 40, -7, 2, 1024, 8}\n',
    "pkg/plain.py": b"def f(a):\n    return a in {64, 32, 0, 8, 16}, -(10**30), 1e999, 2j, '\\udc80\\xe9'\n",
    "pkg/a.b.py": b"\xef\xbb\xbfx = 1\r\n",
    "pkg/.hidden/latin.py": b"# coding: latin-1\nx = '\xe9'",
    "pkg/子包/模块.py": "名 = '值'\n".encode(),
    "pkg/子包/deeper/last.py": b"",
    "pkg/stub.pyi": b"x: int\n",
    "pkg/__pycache__/stray.py": b"",
    "pkg/.gitignore": b"*\n",
    "outside.py": b"y = 2\n",
}


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("SOURCE_DATE_EPOCH", "PYTHONPYCACHEPREFIX", "PYTHONOPTIMIZE"):
        monkeypatch.delenv(name, raising=False)


def make(root, sources):
    for name, content in sources.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
        os.utime(root / name, (1e9, 1e9))
    return root


def fields(value):
    """A code object as plain data, in which a set of numbers keeps its order."""
    if hasattr(value, "co_code"):
        names = [name for name in dir(value) if name.startswith("co_") and name != "co_lnotab"]
        return {name: fields(getattr(value, name)) for name in names if not callable(getattr(value, name))}
    return [fields(item) for item in value] if isinstance(value, tuple | frozenset) else repr(value)


def take_output(root):
    """Describes and removes the .pyc files under `root`."""
    found = {}
    files = [file for file in root.rglob("*.pyc") if "lib/python3" not in file.as_posix()]
    for file in files:
        data, facts = file.read_bytes(), file.stat()
        found[file] = (data[:16], fields(marshal.loads(data[16:])), stat.S_IMODE(facts.st_mode), facts.st_nlink)
    for file in files:
        file.unlink()
    return found


@pytest.mark.parametrize(
    ("arguments", "env"),
    [
        ("pkg", {}),
        (". pkg/plain.py", {}),
        ("{root}/pkg/ outside.py", {}),
        ("-l pkg", {}),
        ("-l -r 1 pkg", {}),
        ("-b pkg", {}),
        ("-b -o 0 -o 2 pkg", {}),
        ("-x (?i)PLAIN|[.]hidden/ pkg", {}),
        ("-e pkg pkg", {}),
        ("-d /app pkg outside.py", {}),
        ("-s pkg pkg outside.py", {}),
        ("-s {root} -p /usr/lib {root}/pkg", {}),
        ("-p lib pkg", {}),
        ("-i list.txt", {}),
        ("-o -1 -o 2 -o 1 pkg", {}),
        ("-o 0 -o 1 -o 2 --hardlink-dupes pkg", {}),
        ("--invalidation-mode checked-hash pkg", {}),
        ("--invalidation-mode unchecked-hash -j 2 pkg", {}),
        ("pkg", {"SOURCE_DATE_EPOCH": "1"}),
        ("--invalidation-mode timestamp pkg", {"SOURCE_DATE_EPOCH": "1"}),
        ("pkg", {"PYTHONOPTIMIZE": "2"}),
        ("./pkg outside.py", {"PYTHONPYCACHEPREFIX": "cache"}),
    ],
    ids=str,
)
def test_same_files_as_compileall(sapwood, tmp_path, arguments, env):
    make(tmp_path, SOURCES | {"list.txt": b"pkg/plain.py\r\n  outside.py\n"})
    (tmp_path / "pkg/linked.py").symlink_to("../outside.py")
    (tmp_path / "pkg/near.py").symlink_to("plain.py")
    (tmp_path / "pkg/broken.py").symlink_to("nowhere.py")
    (tmp_path / "pkg/loop").symlink_to(".")
    (tmp_path / "pkg/plain.py").chmod(0o550)
    # As a float, which is how Python sees it, this is the next second.
    os.utime(tmp_path / "outside.py", ns=(0, 1_700_000_000_999_999_999))
    arguments = [argument.format(root=tmp_path) for argument in arguments.split()]
    command = [sys.executable, "-B", "-m", "compileall", "-q", *arguments]
    subprocess.run(command, cwd=tmp_path, env=os.environ | env, check=True, capture_output=True)
    want = take_output(tmp_path)
    sapwood("compile", *arguments, cwd=tmp_path, env=env)
    assert want and take_output(tmp_path) == want


@pytest.mark.parametrize("mode", ["timestamp", "checked-hash", "unchecked-hash"])
def test_only_what_changed_is_compiled_again(sapwood, tmp_path, mode):
    def compile_all(*more):
        return sapwood("compile", "--invalidation-mode", mode, *more, ".", cwd=tmp_path).splitlines()

    make(tmp_path, {"a.py": b"a = 1", "b.py": b"b = 1"})
    assert compile_all()[-1] == "2 compiled, 0 up to date, 0 failed"
    assert compile_all() == ["0 compiled, 2 up to date, 0 failed"]
    make(tmp_path, {"b.py": b"b = 22"})  # The time is the same.
    assert compile_all() == ["Compiling './b.py'...", "1 compiled, 1 up to date, 0 failed"]
    assert compile_all("-f")[-1] == "2 compiled, 0 up to date, 0 failed"
    assert compile_all("-o", 0, "-o", 1)[-1] == "2 compiled, 0 up to date, 0 failed"
    assert len(list((tmp_path / "__pycache__").iterdir())) == 4


def test_another_mode_or_path_is_not_up_to_date(sapwood, tmp_path):
    make(tmp_path, {"a.py": b"a = 1"})
    for arguments in ([], ["--invalidation-mode=checked-hash", "-p", "x"], ["--invalidation-mode=checked-hash"], []):
        assert sapwood("compile", *arguments, "a.py", cwd=tmp_path).endswith("1 compiled, 0 up to date, 0 failed\n")


def test_a_bad_file_is_reported_and_the_rest_go_on(sapwood, tmp_path):
    deep = b"f = " + b"lambda: " * 1100 + b"0"
    make(tmp_path, {"a.py": b"x = (", "b.py": b"x is 1", "c.py": b"break", "d.py": b"\xff", "e.py": deep})
    result = sapwood.run("compile", ".", cwd=tmp_path, status=1)
    assert [file.name for file in (tmp_path / "__pycache__").iterdir()] == [f"b.{TAG}.pyc"]
    for text in ("'(' was never closed", "SyntaxWarning", "'break' outside loop", "d.py", "too deeply nested"):
        assert text in result.err
    quiet = sapwood.run("compile", "-qf", ".", cwd=tmp_path, status=1)
    assert quiet.out == "" and "never closed" in quiet.err and "SyntaxWarning" not in quiet.err
    silent = sapwood.run("compile", "-qq", ".", cwd=tmp_path, status=1)
    assert (silent.out, silent.err) == ("", "")


@pytest.mark.parametrize("arguments", ["", "nowhere", "-o 3 .", "-d a -s b .", "--hardlink-dupes .", "-x ( .", "-i no"])
def test_wrong_usage(sapwood, tmp_path, arguments):
    assert "error" in sapwood.run("compile", *arguments.split(), cwd=tmp_path, status=2).err


@pytest.mark.parametrize(
    ("path", "cwd"), [("old", ""), ("old/lib/a.py", ""), (".", "old/lib"), ("link", ""), (".", "")]
)
def test_an_environment_of_another_python_is_refused(sapwood, tmp_path, path, cwd):
    make(tmp_path, {"old/pyvenv.cfg": b"version = 3.12.4\n", "old/lib/a.py": b""})
    make(tmp_path, {"new/pyvenv.cfg": b"version_info = 3.14.7\n", "new/lib/a.py": b""})
    (tmp_path / "link").symlink_to("old/lib")
    err = sapwood.run("compile", path, tmp_path / "new", cwd=tmp_path / cwd, status=1).err
    assert err.count("Python 3.12.4") == 1
    assert list(tmp_path.rglob("*.pyc")) == [tmp_path / f"new/lib/__pycache__/a.{TAG}.pyc"]


def test_what_is_not_a_regular_file_is_left_alone(sapwood, tmp_path):
    make(tmp_path, {"a.py": b"", "b/b.py": b"", "b/__pycache__": b"a file", "precious": b"keep"})
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / f"__pycache__/a.{TAG}.pyc").symlink_to("../precious")
    assert sapwood("compile", tmp_path, status=2).endswith("0 compiled, 0 up to date, 2 failed\n")
    assert (tmp_path / f"__pycache__/a.{TAG}.pyc").read_bytes() == b"keep"


@pytest.mark.parametrize("on_overflow", [signal.SIG_IGN, signal.SIG_DFL], ids=["full disk", "killed"])
def test_a_write_that_stops_halfway_leaves_the_old_file(sapwood, tmp_path, on_overflow):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, on_overflow)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    make(tmp_path, {"a.py": b"x = 1"})
    sapwood("compile", tmp_path)
    before = {file: file.read_bytes() for file in (tmp_path / "__pycache__").iterdir()}
    make(tmp_path, {"a.py": b"x = 1\n" * 9000, "b.py": b"x = 1\n" * 9000})
    command = [sapwood.path, "compile", tmp_path]
    done = subprocess.run(command, preexec_fn=limit_file_size, restore_signals=False, capture_output=True)
    assert done.returncode == (2 if on_overflow == signal.SIG_IGN else -signal.SIGXFSZ)
    # Only Linux can write a file that has no name, so elsewhere a kill may leave a temporary one.
    left = (tmp_path / "__pycache__").glob("*" if sys.platform == "linux" else "*.pyc")
    assert {file: file.read_bytes() for file in left} == before


def test_a_path_that_is_not_utf8(sapwood, tmp_path):
    source = make(tmp_path, {os.fsdecode(b"caf\xe9.py"): b""}) / os.fsdecode(b"caf\xe9.py")
    sapwood("compile", tmp_path)
    assert marshal.loads(Path(importlib.util.cache_from_source(source)).read_bytes()[16:]).co_filename == str(source)


def test_bytes_are_steady_and_no_more_than_cpython_writes(sapwood, stdlib, tmp_path):
    for package in ("asyncio", "email", "json"):
        shutil.copytree(stdlib / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    outputs = []
    for jobs in (1, 5):
        sapwood("compile", "-f", "-j", jobs, tmp_path)
        outputs.append({file: file.read_bytes() for file in tmp_path.rglob("*.pyc")})
    assert outputs[0] == outputs[1]
    theirs = sum(16 + len(marshal.dumps(compile(file.read_bytes(), file, "exec"))) for file in tmp_path.rglob("*.py"))
    assert 0.9 * theirs < sum(map(len, outputs[0].values())) <= theirs


def test_real_modules_pass_their_own_tests_without_their_sources(sapwood, stdlib, tmp_path):
    tested = ["_threading_local", "difflib", "enum", "pickletools", "statistics"]
    for name in [*tested, "doctest", "fractions", "pickle"]:
        shutil.copy(stdlib / f"{name}.py", tmp_path)
    sapwood("compile", "-b", tmp_path)
    for source in tmp_path.glob("*.py"):
        source.unlink()
    script = f"""if True:
        import doctest
        modules = [__import__(name) for name in {tested}]
        assert all(module.__spec__.origin.endswith(".pyc") for module in [doctest, *modules])
        results = [doctest.testmod(module) for module in modules]
        print(sum(result.failed for result in results), sum(result.attempted for result in results) > 250)
    """
    assert subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True) == "0 True\n"


def test_python_uses_the_files_as_they_are(sapwood, tmp_path):
    (tmp_path / "fresh.py").write_text("print('ran')")
    sapwood("compile", tmp_path)
    done = subprocess.run([sys.executable, "-v", "-c", "import fresh"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "ran\n" and f"fresh.{TAG}.pyc matches" in done.stderr


@pytest.mark.parametrize("pattern", [r"a\.py\Z", r"\\Z", r"\\\Z", r"(Z|b)\.py\Z"])
def test_exclusion_reads_end_of_text_as_python_does(sapwood, tmp_path, pattern):
    names = ["a.py", "a.py.py", "b.py", "\\Z.py"]
    sapwood("compile", "-b", "-x", pattern, make(tmp_path, dict.fromkeys(names, b"")))
    kept = [name for name in names if not re.search(pattern, str(tmp_path / name))]
    assert [name for name in names if (tmp_path / f"{name}c").exists()] == kept

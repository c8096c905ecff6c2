"""What all tests share: the binary under test, and this interpreter's standard library as a corpus."""

import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def deep_recursion():
    """Lets the standard module's own functions, which recurse, follow a long chain."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(50_000)
    yield
    sys.setrecursionlimit(limit)


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str


@dataclass(frozen=True)
class Sapwood:
    path: str

    def __call__(self, *args, **options):
        """The standard output of `sapwood ARGS...`. Takes the options of `run`."""
        return self.run(*args, **options).out

    def run(self, *args, stdin=b"", status=0, cwd=None, env=None, timeout=120):
        """Runs `sapwood ARGS...`, which must exit with `status`, or one of them if that is a tuple."""
        done = subprocess.run(
            [self.path, *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=cwd,
            env=os.environ | (env or {}),
            timeout=timeout,
        )
        out, err = (stream.decode(errors="surrogateescape") for stream in (done.stdout, done.stderr))
        assert done.returncode in (status if isinstance(status, tuple) else (status,)), err[:2000]
        return Result(done.returncode, out, err)


@pytest.fixture(scope="session")
def sapwood():
    """The binary that $SAPWOOD names, or else the one that `cargo xtask test` builds."""
    wanted = os.environ.get("SAPWOOD", str(ROOT / "target" / "quick" / "sapwood"))
    found = shutil.which(wanted)
    assert found, f"{wanted} is not there: run `cargo xtask test`, or name a binary in SAPWOOD"
    return Sapwood(os.path.abspath(found))


@pytest.fixture(scope="session")
def stdlib():
    """The folder of this interpreter's standard library. Never write there."""
    return Path(sysconfig.get_path("stdlib"))


@pytest.fixture(scope="session")
def stdlib_files(stdlib):
    """Every .py file of the standard library, in order. Some builds include tests that are invalid on purpose."""
    files = sorted(file for file in stdlib.rglob("*.py") if "site-packages" not in file.relative_to(stdlib).parts)
    assert len(files) > 500
    return files

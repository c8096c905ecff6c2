"""Compiling to .pyc files, against compileall and serc."""

import marshal
import os
import shutil
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import WORK, Command, Corpus, Row, Setup, process, race

SERC = "serc==0.1.8"
LARGE: dict[str, tuple[int, Callable[[int], str]]] = {
    "statements": (300_000, lambda n: "".join(f"x{i} = f({i}, 'a') if y else None\n" for i in range(n))),
    "locals": (30_000, lambda n: "def f(a):\n" + "".join(f"    if a: x{i} = x{i // 2} + 1\n" for i in range(n))),
}


def rows(setup: Setup) -> Iterator[Row]:
    folder = WORK / "compile"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(setup.wheels_folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    ours: Command = [setup.sapwood, "compile", "-q", folder]
    compileall: Command = [sys.executable, "-m", "compileall", "-q", "-j", "0", folder]
    serc: Command = [setup.install(SERC, "mpmath<1.4") / "serc", "compile", "-q", folder]

    cold = race(map(process, [ours, compileall, serc]), rounds=3, reset=partial(remove_caches, folder))
    yield Row("Cold compile of the wheels", cold[0], "s", "`compileall -j 0`", cold[1], 7)
    yield Row("Cold compile of the wheels", cold[0], "s", "serc", cold[2], 4)
    remove_caches(folder)
    yield Row("Peak memory of that run", peak_memory(ours), "MB", target=150)

    # With nothing to compile, starting a pool of processes only slows compileall down.
    serial: Command = [sys.executable, "-m", "compileall", "-q", folder]
    idle = race(map(process, [ours, compileall, serial, serc]))
    yield Row("Nothing to do", idle[0] * 1e3, "ms", "`compileall`", min(idle[1:3]) * 1e3, 5)
    yield Row("Nothing to do", idle[0] * 1e3, "ms", "serc", idle[3] * 1e3)

    yield in_memory(setup, setup.wheels)
    yield from output(folder, ours, compileall)
    yield from scaling(setup)


def remove_caches(folder: Path) -> None:
    for cache in list(folder.rglob("__pycache__")):
        shutil.rmtree(cache)
    os.sync()
    # For five seconds ext4 is slow to make files where others were just deleted, which a fresh install never meets.
    time.sleep(6)


def peak_memory(command: Command) -> float:
    """In megabytes. A child starts with its parent's peak, so a small process starts it."""
    script = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    peak = int(subprocess.check_output([sys.executable, "-S", "-c", script, *command]))
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def in_memory(setup: Setup, corpus: Corpus) -> Row:
    def cpython() -> None:
        with warnings.catch_warnings(action="ignore"):
            for text in corpus.texts.values():
                marshal.dumps(compile(text, "module.py", "exec"))

    ours, [theirs] = setup.figures("compiler", corpus.listing)["sapwood"], race([cpython], rounds=2)
    rival = "`compile` and `marshal.dumps`"
    return Row(
        "Source to bytes in memory, one thread", corpus.megabytes / ours, "MB/s", rival, corpus.megabytes / theirs, 6
    )


def output(folder: Path, *compilers: Command) -> Iterator[Row]:
    """The size of each compiler's files, and how long Python takes to load them."""
    caches = [WORK / f"compile-cache-{index}" for index in range(len(compilers))]
    environments = [os.environ | {"PYTHONPYCACHEPREFIX": str(cache), "PYTHONPATH": str(folder)} for cache in caches]
    contents = []
    for command, cache, environment in zip(compilers, caches, environments, strict=True):
        shutil.rmtree(cache, ignore_errors=True)
        subprocess.run(command, env=environment, check=True, capture_output=True)
        contents.append([file.read_bytes() for file in (cache / folder.relative_to(folder.anchor)).rglob("*.pyc")])
    sizes = [sum(map(len, files)) / 1e6 for files in contents]
    yield Row("Size of the .pyc files", sizes[0], "MB", "`compileall`", sizes[1], 0.98)

    def load(files: list[bytes]) -> None:
        for data in files:
            marshal.loads(memoryview(data)[16:])

    loads = race([partial(load, files) for files in contents])
    yield Row("Unmarshalling them all", loads[0] * 1e3, "ms", "`compileall`", loads[1] * 1e3, 1)
    importing = [sys.executable, "-c", "import sympy"]
    imports = race([partial(subprocess.run, importing, env=each, check=True) for each in environments], rounds=9)
    yield Row("`import sympy`", imports[0] * 1e3, "ms", "`compileall`", imports[1] * 1e3)


def scaling(setup: Setup) -> Iterator[Row]:
    """Ten times the input should take about ten times as long."""
    for name, (count, generate) in LARGE.items():
        times = []
        for size in (count // 10, count):
            file = WORK / f"{name}-{size}.py"
            file.write_text(text := generate(size))
            times.append(setup.figures("compiler", Corpus(file.stem, {file: text}).listing)["sapwood"])
        yield Row(f"One file of {count:,} {name}", times[1] * 1e3, "ms")
        yield Row("That, over the time for a tenth of it", times[1] / times[0], "times", target=20)

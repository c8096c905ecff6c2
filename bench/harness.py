"""What the areas of the benchmark share: the corpus, the programs under test, timers and the rows of the report."""

import ast
import json
import subprocess
import sys
import sysconfig
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
WHEELS = ("django", "sympy", "pandas", "rich", "sqlalchemy", "black")

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    """One job, as Sapwood and a rival did it. Smaller is better, unless the unit is a rate such as MB/s."""

    job: str
    ours: float
    unit: str
    rival: str = ""
    theirs: float | None = None
    target: float | None = None
    """The ratio to reach; without a rival, the figure to reach."""

    @property
    def is_rate(self) -> bool:
        return self.unit.endswith("/s")

    @property
    def ratio(self) -> float | None:
        if self.theirs is None:
            return None
        return self.ours / self.theirs if self.is_rate else self.theirs / self.ours

    @property
    def holds(self) -> bool:
        if self.target is None:
            return True
        if self.ratio is not None:
            return self.ratio >= self.target
        return self.ours >= self.target if self.is_rate else self.ours <= self.target


@dataclass(frozen=True)
class Corpus:
    """Files that are UTF-8 and valid Python, so that every rival can read them all."""

    name: str
    texts: dict[Path, str]

    @classmethod
    def under(cls, name: str, folder: Path) -> Corpus:
        texts = {}
        for file in sorted(folder.rglob("*.py")):
            if "site-packages" in file.relative_to(folder).parts:
                continue
            try:
                with warnings.catch_warnings(action="ignore"):
                    ast.parse(text := file.read_bytes().decode())
            except SyntaxError, ValueError:
                continue
            texts[file] = text
        return cls(name, texts)

    def every(self, step: int) -> Corpus:
        """A sample, for rivals that are slow."""
        return Corpus(f"{self.name}-{step}", dict(list(self.texts.items())[::step]))

    @cached_property
    def megabytes(self) -> float:
        return sum(file.stat().st_size for file in self.texts) / 1e6

    @cached_property
    def listing(self) -> Path:
        """A file that names the files, for the timers in Rust."""
        path = WORK / f"{self.name}.txt"
        path.write_text("".join(f"{file}\n" for file in self.texts), encoding="utf-8")
        return path


class Setup:
    """Builds and installs each thing when an area first asks for it."""

    def __init__(self, profile: str) -> None:
        self.profile = profile
        WORK.mkdir(parents=True, exist_ok=True)

    @cached_property
    def sapwood(self) -> Path:
        return self._build("sapwood", "--package", "sapwood")

    def program(self, name: str) -> Path:
        """A program of `bench/src/bin`."""
        return self._build(name, "--package", "sapwood-bench", "--features", "ruff")

    def figures(self, name: str, *args: str | Path) -> dict[str, float]:
        """What a program of `bench/src/bin` prints."""
        figures: dict[str, float] = json.loads(subprocess.check_output([self.program(name), *args]))
        return figures

    @cached_property
    def wheels_folder(self) -> Path:
        """Six large packages, unpacked. Copy the folder before writing in it."""
        folder = WORK / "wheels"
        if not folder.exists():
            self.install("--no-deps", "--no-compile", "--target", str(folder), *WHEELS)
        return folder

    @cached_property
    def wheels(self) -> Corpus:
        return Corpus.under("wheels", self.wheels_folder)

    @cached_property
    def stdlib(self) -> Corpus:
        return Corpus.under("stdlib", Path(sysconfig.get_path("stdlib")))

    def install(self, *arguments: str) -> Path:
        """Installs rivals with pip, and gives the folder that holds their commands."""
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *arguments], check=True)
        return Path(sysconfig.get_path("scripts"))

    def _build(self, name: str, *selection: str) -> Path:
        command = ["cargo", "build", "--quiet", "--profile", self.profile, *selection, "--bin", name]
        subprocess.run(command, cwd=ROOT, check=True)
        return ROOT / "target" / self.profile / f"{name}{sysconfig.get_config_var('EXE') or ''}"


def race(
    jobs: Iterable[Callable[[], object]], rounds: int = 5, reset: Callable[[], object] | None = None
) -> list[float]:
    """The best time of each job, in seconds. The jobs take turns; `reset` runs untimed before each."""
    best = dict.fromkeys(jobs, float("inf"))
    for job in list(best) * rounds:
        if reset:
            reset()
        start = time.perf_counter()
        job()
        best[job] = min(best[job], time.perf_counter() - start)
    return list(best.values())


def process(command: Command, status: Sequence[int] = (0,)) -> Callable[[], None]:
    """A job for `race`: one whole process, with its output thrown away."""

    def job() -> None:
        # Closing descriptors would add this large process's own work to the time of a short command.
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, close_fds=False)
        if done.returncode not in status:
            raise subprocess.CalledProcessError(done.returncode, command)

    return job

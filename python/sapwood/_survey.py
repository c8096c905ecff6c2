"""Counting and drawing."""

import ast
import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from . import _native


class Definition(NamedTuple):
    """A function or class, with the line of its `def` or `class`."""

    name: str
    path: Path | None
    line: int


@dataclass(frozen=True)
class Stats:
    """Counts over any number of files, as `ast.walk` would give them. They add up: `sum(parts, Stats())`."""

    files: int = 0
    lines: int = 0
    bytes: int = 0
    nodes: int = 0
    kinds: Counter[str] = field(default_factory=Counter, repr=False)
    functions: list[Definition] = field(default_factory=list, repr=False)
    classes: list[Definition] = field(default_factory=list, repr=False)
    errors: list[Exception] = field(default_factory=list)
    """Why each file that is not counted could not be read or parsed."""

    def __add__(self, other: "Stats") -> "Stats":
        return Stats(**{name: value + getattr(other, name) for name, value in vars(self).items()})


def stats(*paths: str | os.PathLike[str], source: str | bytes | None = None, jobs: int = 0) -> Stats:
    """Counts the lines, nodes, functions and classes in files and folders, on `jobs` threads or all cores."""
    (files, lines, size), kinds, definitions, errors = _native.stats(paths, source, jobs)
    for error in errors:
        # A mistyped path, or source given in place of one, should not look like an empty folder.
        if isinstance(error, OSError) and any(error.filename == os.fspath(path) for path in paths):
            raise error
    functions: list[Definition] = []
    classes: list[Definition] = []
    for path, found in definitions:
        for is_class, name, line in found:
            (classes if is_class else functions).append(Definition(name, path, line))
    counts = Counter(dict(kinds))
    return Stats(files, lines, size, counts.total(), counts, functions, classes, errors)


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing, which shows as SVG in a notebook and as text anywhere else."""

    text: str
    svg: str

    def __repr__(self) -> str:
        return self.text.rstrip("\n")

    def _repr_svg_(self) -> str:
        return self.svg


def show(source_or_tree: str | bytes | ast.AST, *, lang: Literal["en", "zh"] = "en") -> Picture:
    """A picture of the tree of Python source, or of any node."""
    return Picture(*_native.show(source_or_tree, lang))

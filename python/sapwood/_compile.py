"""Code objects and `.pyc` files."""

import __future__

import ast
import builtins
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Literal

from . import _native

_ANNOTATIONS = __future__.annotations.compiler_flag
# Flags that shape the parse are left to the builtin.
_OUR_FLAGS = _ANNOTATIONS | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


def compile(
    source: str | bytes | ast.Module | ast.Expression | ast.Interactive,
    filename: str | bytes | os.PathLike[str] = "<string>",
    mode: str = "exec",
    flags: int = 0,
    dont_inherit: bool = False,
    optimize: int = -1,
) -> CodeType:
    """The code object that the builtin `compile` gives, with the same errors and warnings. Needs Python 3.14."""
    if sys.version_info[:2] != (3, 14):
        raise NotImplementedError("sapwood.compile makes bytecode for Python 3.14, which this interpreter cannot run")
    if not dont_inherit:
        flags |= sys._getframe(1).f_code.co_flags & _ANNOTATIONS
    code = None
    if not flags & ~_OUR_FLAGS and -1 <= optimize <= 2:
        allows_await = bool(flags & ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        code = _native.compile(source, filename, mode, flags & _ANNOTATIONS, allows_await, _level(optimize))
    return code or builtins.compile(source, filename, mode, flags, True, optimize)


@dataclass(frozen=True)
class CompiledFiles:
    """What became of each source. True if there were no errors, like the result of `compileall.compile_dir`."""

    written: list[Path]
    up_to_date: list[Path]
    skipped: list[Path]
    """Named files that do not end in `.py`, and virtual environments of other versions of Python."""
    errors: list[Exception]

    def __bool__(self) -> bool:
        return not self.errors


def compile_files(
    *paths: str | os.PathLike[str],
    optimize: int | Iterable[int] = -1,
    invalidation: Literal["timestamp", "checked-hash", "unchecked-hash"] | None = None,
    force: bool = False,
    jobs: int = 0,
) -> CompiledFiles:
    """Writes the `.pyc` files that Python 3.14's `compileall` would, on `jobs` threads or all cores."""
    levels = [optimize] if isinstance(optimize, int) else optimize
    return CompiledFiles(*_native.compile_files(paths, [_level(level) for level in levels], invalidation, force, jobs))


def _level(optimize: int) -> int:
    if not -1 <= optimize <= 2:
        raise ValueError("optimize must be -1, 0, 1 or 2")
    return min(sys.flags.optimize, 2) if optimize == -1 else optimize

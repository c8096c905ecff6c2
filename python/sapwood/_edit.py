"""Searching source, and changing it without losing comments or layout."""

import ast
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import AnyStr, Literal

from . import _native


def patch(source: AnyStr, tree: ast.Module, *, comments: Literal["move", "drop", "refuse"] = "move") -> AnyStr:
    """`source`, changed as little as it takes to parse to `tree`.

    The result is parsed again and compared with `tree`; if they differ, this raises `ValueError`. A comment whose place
    is gone moves above its statement, unless `comments` says otherwise.
    """
    return _native.patch(source, tree, comments)


@dataclass(frozen=True, slots=True)
class Match:
    """A place where a pattern fits. Lines and columns count characters from 1, and the end is past the last one."""

    path: Path | None
    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    captures: dict[str, str]


def find(
    pattern: str, source: str | bytes | os.PathLike[str], *, where: Mapping[str, str] | None = None
) -> list[Match]:
    """The matches of `pattern` in `source`, or in the file or folder that a `Path` names.

    `$X` stands for one thing, `$_` for one that is not kept, and `$$$XS` for any number. `where={"X": "int"}` limits
    a name to a class of nodes or a type of constants. In a folder, a file that cannot be read gives a warning.
    """
    files: list[tuple[Path | None, list[_native._Match]]]
    if isinstance(source, os.PathLike):
        files, errors = _native.find_in_files(pattern, source, _constraints(where))
        for error in errors:
            if not os.path.isdir(source):
                raise error
            warnings.warn(f"not searched: {error}", stacklevel=2)
    else:
        files = [(None, _native.find(pattern, source, _constraints(where)))]
    return [
        Match(path, *start, *end, text, dict(captures))
        for path, matches in files
        for start, end, text, captures in matches
    ]


def rewrite(
    pattern: str,
    replacement: str,
    source: AnyStr,
    *,
    where: Mapping[str, str] | None = None,
    comments: Literal["move", "drop", "refuse"] = "move",
) -> AnyStr:
    """`source` with each match of `pattern` replaced. One that cannot be rewritten safely stays, with a warning."""
    result, skipped = _native.rewrite(pattern, replacement, source, _constraints(where), comments)
    for reason in skipped:
        warnings.warn(reason, stacklevel=2)
    return result


def _constraints(where: Mapping[str, str] | None) -> list[str]:
    return [f"{name}:{kind}" for name, kind in (where or {}).items()]

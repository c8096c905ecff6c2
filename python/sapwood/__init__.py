"""A compiler front end that is exact, very fast and see-through.

`sapwood.ast` stands in for the standard `ast` module, and `sapwood.dragon` does the exercises of the Dragon Book.
"""

from importlib import import_module as _import_module

from . import ast
from ._native import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import dragon
    from ._compile import CompiledFiles, compile, compile_files
    from ._edit import Match, find, patch, rewrite
    from ._survey import Definition, Picture, Stats, show, stats

__all__ = [
    "CompiledFiles",
    "Definition",
    "Match",
    "Picture",
    "Stats",
    "__version__",
    "ast",
    "compile",
    "compile_files",
    "dragon",
    "find",
    "patch",
    "rewrite",
    "show",
    "stats",
]

# The rest is imported on first use: `dataclasses` alone takes longer to import than most programs spend parsing.
_HOMES = {
    "._compile": ("CompiledFiles", "compile", "compile_files"),
    "._edit": ("Match", "find", "patch", "rewrite"),
    "._survey": ("Definition", "Picture", "Stats", "show", "stats"),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "dragon":
            return _import_module(".dragon", __name__)
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(_import_module(home, __name__), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Chapter 6 of the Dragon Book: addresses, layouts, widening, three-address code, and a machine to run it.

Arrays, programs and options are written as for the command line. `print` shows a result with its working, and a
notebook draws it.
"""

import html
import json
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, Literal, Self, TypedDict, Unpack

from . import _native

__all__ = [
    "Address",
    "ArrayOptions",
    "Declarations",
    "DragonError",
    "Layout",
    "Options",
    "Run",
    "Translation",
    "Widening",
    "address",
    "declarations",
    "layout",
    "run",
    "translate",
    "widen",
]

Amount = int | str
"""A number, or a formula with symbols."""


class Options(TypedDict, total=False):
    """How to lay out and translate. The first of each is the default."""

    order: Literal["row", "column"]
    model: Literal["book", "c"]
    jumps: Literal["fall", "plain", "backpatch"]
    lang: Literal["en", "zh"]


class ArrayOptions(Options, total=False):
    """What an exercise may say of an array besides its bounds."""

    width: Amount
    base: Amount
    packed: Literal["lower", "upper", "symmetric-lower", "symmetric-upper", "tridiagonal"]
    known: Mapping[str, Amount]


class DragonError(ValueError):
    """An array, program or value was refused, or a program failed as it ran."""

    def __init__(self, message: str, line: int | None, column: int | None, drawn: str) -> None:
        super().__init__(message, line, column, drawn)
        self.message, self.line, self.column, self._drawn = message, line, column, drawn

    def __str__(self) -> str:
        return self._drawn.removeprefix("error: ")


@dataclass(frozen=True)
class _Result:
    _view: Callable[[str], str | None] = field(repr=False, compare=False)
    """Works out the JSON, the text or the SVG. Most results are never drawn, so that waits until one is."""

    @classmethod
    def _of(cls, view: Callable[[str], str | None]) -> Self:
        data = json.loads(view("json") or "")
        return cls(view, *(data[known.name] for known in fields(cls)[1:]))

    @property
    def svg(self) -> str | None:
        """The picture, if there is one."""
        return self._view("svg")

    def __str__(self) -> str:
        return (self._view("text") or "").rstrip("\n")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if svg := self.svg:
            return {"image/svg+xml": svg, "text/plain": str(self)}
        return {"text/html": f"<pre>{html.escape(str(self))}</pre>", "text/plain": str(self)}

    def _repr_svg_(self) -> str | None:
        return self.svg


@dataclass(frozen=True)
class Address(_Result):
    """Where an element is. `base` and `array` include what was solved for."""

    element: str
    index: list[Amount]
    address: Amount
    base: Amount
    array: str
    working: list[str]


@dataclass(frozen=True)
class Layout(_Result):
    """An array's cells in the order of memory. For a large array, `elided` is true and only some are listed."""

    array: str
    count: int
    width: int
    elided: bool
    cells: list[dict[str, Any]]


@dataclass(frozen=True)
class Declarations(_Result):
    """The name, type, offset and width of each variable: first the program's own, then each function's."""

    frames: list[dict[str, Any]]


@dataclass(frozen=True)
class Widening(_Result):
    """The types that a value passes through, or `None` if it does not widen; and the lowest type above both."""

    path: list[str] | None
    max: str | None
    explanation: list[str]


@dataclass(frozen=True)
class Translation(_Result):
    """Three-address code, and the data of the form that was asked for."""

    code: list[str]
    data: dict[str, Any]


@dataclass(frozen=True)
class Run(_Result):
    """The outermost block's variables when the program ended. Arrays are nested lists."""

    variables: dict[str, Any]


def address(
    array: str, element: str | None = None, *, at: Amount | None = None, **options: Unpack[ArrayOptions]
) -> Address:
    """The address of `element`, the element `at` an address, or with neither the formula for any element."""
    if element is not None and at is not None:
        raise TypeError("give an element or an address, not both")
    question = _question(array, [] if element is None else [element], [] if at is None else [at], options)
    return Address._of(partial(_native.address, question, _settings(options, ArrayOptions)))


def layout(array: str, *elements: str, **options: Unpack[ArrayOptions]) -> Layout:
    """The cells of an array, with `elements` marked."""
    question = _question(array, elements, [], options)
    return Layout._of(partial(_native.layout, question, _settings(options, ArrayOptions)))


def declarations(source: str, **options: Unpack[Options]) -> Declarations:
    """The offsets and widths of a program's variables."""
    view = partial(_native.declarations, source, _settings(options))
    return Declarations(view, json.loads(view("json")))


def widen(source: str, target: str, *, lang: Literal["en", "zh"] = "en") -> Widening:
    """How the basic type `source` converts to `target`."""
    return Widening._of(partial(_native.widen, source, target, lang))


def translate(
    source: str,
    form: Literal["code", "quads", "triples", "indirect", "dag", "cfg"] = "code",
    **options: Unpack[Options],
) -> Translation:
    """The three-address code of a program or expression."""
    view = partial(_native.translate, source, form, _settings(options))
    listing, data, cautions = json.loads(view("json") or "")
    _warn(cautions)
    return Translation(view, listing.splitlines(), data)


def run(
    source: str, let: Mapping[str, object] | None = None, *, max_steps: int | None = None, **options: Unpack[Options]
) -> Run:
    """Translates a program and runs it. `let` gives variables their first values."""
    values = [f"{name}={json.dumps(value)}" for name, value in (let or {}).items()]
    data, text, cautions = _native.run(source, values, max_steps, _settings(options))
    _warn(cautions)
    return Run({"text": text}.get, json.loads(data)["variables"])


def _settings(options: Mapping[str, object], allowed: type = Options) -> dict[str, object]:
    if unknown := options.keys() - allowed.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return {"order": "row", "model": "book", "jumps": "fall", "lang": "en", **options}


def _question(array: str, elements: Iterable[str], at: Iterable[Amount], options: ArrayOptions) -> dict[str, object]:
    words = {name: None if (value := options.get(name)) is None else str(value) for name in ("width", "base", "packed")}
    known = [f"{element}={place}" for element, place in options.get("known", {}).items()]
    return {"array": array, "elements": list(elements), "at": list(map(str, at)), "known": known, **words}


def _warn(cautions: Iterable[str]) -> None:
    for caution in cautions:
        warnings.warn(caution.removeprefix("warning: "), SyntaxWarning, stacklevel=3)

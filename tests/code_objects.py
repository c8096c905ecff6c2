"""Compares what Sapwood compiles with what this interpreter compiles, field by field."""

import _testinternalcapi
import marshal
import sys
import types
import warnings

FIELDS = [
    "name", "qualname", "filename", "firstlineno", "flags", "argcount", "posonlyargcount", "kwonlyargcount",
    "stacksize", "code", "names", "varnames", "cellvars", "freevars", "linetable", "exceptiontable",
]  # fmt: skip
REFUSALS = (SyntaxError, ValueError, MemoryError, RecursionError, SystemError)


def plain(value):
    """A constant as data that compares equal only if CPython cannot tell the two apart."""
    if isinstance(value, types.CodeType):
        fields = {name: getattr(value, f"co_{name}") for name in FIELDS}
        return fields | {"kinds": _testinternalcapi.get_co_localskinds(value), "consts": plain(value.co_consts)}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, frozenset):
        # Only a set of integers iterates in the same order on every run.
        return ("set", list(value) if all(type(item) is int for item in value) else sorted(map(repr, value)))
    return (type(value), value) if type(value) in (int, str, bytes) else repr(value)


def first_difference(got, want, where="module"):
    """Names the innermost field in which two results of `plain` differ."""
    if isinstance(got, dict) and isinstance(want, dict):
        field = next(field for field in ["consts", *want] if got[field] != want[field])
        return first_difference(got[field], want[field], f"{want['qualname']} (line {want['firstlineno']}) {field}")
    if isinstance(got, list) and isinstance(want, list) and len(got) == len(want):
        return first_difference(*next(pair for pair in zip(got, want, strict=True) if pair[0] != pair[1]), where)
    return f"{where}: got {got!r:.200}, want {want!r:.200}"


def reference(source, filename, level):
    """What CPython would load from its own .pyc file, or None if it refuses the source."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return plain(marshal.loads(marshal.dumps(compile(source, filename, "exec", optimize=level))))
    except REFUSALS:
        return None


def differences(sapwood, folder, sources, level=0):
    """Compiles `sources` in `folder`. Returns (source, what differs) for each that is not compiled as CPython does."""
    files = [folder / f"m{number}.py" for number in range(len(sources))]
    folder.mkdir(exist_ok=True)
    for file, source in zip(files, sources, strict=True):
        file.write_bytes(source.encode() if isinstance(source, str) else source)
    sapwood("compile", "-qq", "-f", "-o", level, folder, status=(0, 1), env={"PYTHONPYCACHEPREFIX": ""})
    tag, found = sys.implementation.cache_tag + (f".opt-{level}" if level else ""), []
    for file, source in zip(files, sources, strict=True):
        cached = folder / "__pycache__" / f"{file.stem}.{tag}.pyc"
        got = plain(marshal.loads(cached.read_bytes()[16:])) if cached.exists() else None
        if got != (want := reference(source, str(file), level)):
            found.append((source, first_difference(got, want)))
    return found

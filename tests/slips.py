"""Seeded ways to break Python source, and the comparison of `sapwood check` with this interpreter."""

import ast
import json
import re
import warnings
from pathlib import Path

PIECE = re.compile(r"\w+|[ ]+|\n|.")
SIGNS = """( ) [ ] { } : , . = == := * ** -> ; @ ' " \\ ! $ ? ， （ + - ~ / // | & < <> != += @= ...
# !r {{ }} ''' f" f' t" b'"""
WORDS = """0 1x 1j 1_0 09 0x 1if é 名 a b _ print exec match case type if elif else for in not is as def class lambda
return yield await async del import from break pass continue nonlocal global None True try except finally with while
raise assert and or "s" b"s" f"{a}" t"{a}" "\\d" "\\x" """
INSERTS = [*SIGNS.split(), *WORDS.split(), "\n", "\n  ", "\t", "\\\n", "\f", "  # type: int\n"]

# Small programs that between them use every form of the grammar. Slips in these reach the rarer messages.
SEEDS = (Path(__file__).parent / "data" / "grammar.txt").read_text(encoding="utf-8").split("\n\n")


def damage(source, chance, slips=1):
    """`source` with words or signs dropped, doubled, replaced, added or swapped."""
    pieces = PIECE.findall(source)
    for _ in range(slips):
        at = chance.randrange(len(pieces))
        piece, other = pieces[at], chance.choice(INSERTS if chance.random() < 0.8 else pieces)
        if chance.random() < 0.08:
            pieces[at : at + chance.randint(2, 6)] = [chance.choice(["", other])]
        else:
            forms = ["", "", f"{piece} {piece}", other, other, f"{piece} {other} ", other + piece, " " + piece]
            pieces[at] = chance.choice(forms)
    return "".join(pieces)


def resave(source, chance):
    """`source` as another editor might have saved it, or cut short."""
    match chance.randrange(12):
        case 0:
            return source.replace("\n", "\r\n")
        case 1:
            return source.replace("\n", "\r")
        case 2:
            return source.replace("    ", "\t")
        case 3:
            return source[: chance.randint(0, len(source))]
        case 4 | 5:
            return source.rstrip("\n")
        case 6:
            return re.sub(r"\b[ac]\b", "名é", source)
        case 7:
            return source + chance.choice(["  ", "\n\n", "# end", "  # é\n", "\\", "x = (\n", "'"])
    return source


def cpython(source, stage="parse", mode="exec", minor=None, type_comments=False):
    """The warnings, each a line and a message, and the error if there is one."""
    error = None
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            if stage == "parse":
                ast.parse(source, "<source>", mode, type_comments=type_comments, feature_version=minor)
            else:
                compile(source, "<source>", mode, dont_inherit=True)
        except SyntaxError as e:
            error = (type(e).__name__, e.msg, e.lineno, e.offset, e.end_lineno, e.end_offset)
        except ValueError as e:
            error = (type(e).__name__.replace("UnicodeDecode", "Value"), str(e), None, None, None, None)
    return {comparable(source, warning.lineno, str(warning.message)) for warning in caught}, error


def comparable(source, line, message):
    """A warning. For an escape in an f-string CPython counts lines from the string's end, and Sapwood does not."""
    return (None if "escape sequence" in message and re.search(rb"""[fFtT]["']""", source) else line, message)


def ours(sapwood, folder, sources, stage="parse", mode="exec", minor=None, type_comments=False):
    """The same for each of `sources`, from one run of `sapwood check` on files in `folder`."""
    for number, source in enumerate(sources):
        (folder / f"{number}.py").write_bytes(source)
    flags = ["--stage", stage, "--mode", mode, "--feature-version", f"3.{minor or 14}"]
    flags += ["--type-comments"] * type_comments
    warned, errors = [set() for _ in sources], [None] * len(sources)
    for line in sapwood("check", folder, "--format", "json", *flags, status=(0, 1)).split("\n")[:-1]:
        found = json.loads(line)
        number = int(Path(found["path"]).stem)
        if found["severity"] == "warning":
            warned[number].add(comparable(sources[number], found["line"], found["message"]))
        else:
            errors[number] = tuple(
                found[key] for key in ("kind", "message", "line", "column", "end_line", "end_column")
            )
    return list(zip(warned, errors, strict=True))


def differences(sapwood, folder, sources, **options):
    """Each source on which the two disagree, with Sapwood's answer and CPython's."""
    sources = [source.encode() if isinstance(source, str) else source for source in sources]
    answers = zip(sources, ours(sapwood, folder, sources, **options), strict=True)
    return [(source, got, want) for source, got in answers if got != (want := cpython(source, **options))]

"""Source to tree and back: the parser beside Ruff's, and the printers beside CPython's."""

import ast
import gc
import io
import random
import sys
import tokenize
import warnings
from collections.abc import Iterator

from harness import WORK, Corpus, Row, Setup, process, race

RUFF = "Ruff 0.0.10"


def rows(setup: Setup) -> Iterator[Row]:
    corpus = Corpus("reference", setup.stdlib.texts | setup.wheels.texts)
    yield from parsing(setup, corpus)
    with warnings.catch_warnings(action="ignore"):
        yield from printing(setup, corpus.every(5))
    yield from commands(setup)


def parsing(setup: Setup, corpus: Corpus) -> Iterator[Row]:
    size = corpus.megabytes
    seconds = setup.figures("parser", corpus.listing)
    yield Row("Parse", size / seconds["sapwood"], "MB/s", RUFF, size / seconds["ruff"], 2.3)
    held = {name: count / size / 1e6 for name, count in setup.figures("tree-memory", corpus.listing).items()}
    yield Row("Tree memory for a byte of source", held["sapwood"], "bytes", RUFF, held["ruff"], 2)
    yield Row("The same, once Ruff's tokens are dropped", held["sapwood"], "bytes", RUFF, held["ruff_tree_alone"], 2)


def printing(setup: Setup, corpus: Corpus) -> Iterator[Row]:
    chance = random.Random(1)
    data = repr([{"id": n, "name": f"user{n}", "at": (chance.random(), -n, None)} for n in range(50_000)])
    data_file = WORK / "data.py"
    data_file.write_text(data, encoding="utf-8")
    ours = setup.figures("printers", corpus.listing, data_file)

    trees = [ast.parse(text) for text in corpus.texts.values()]
    # The collector would otherwise charge CPython for walking these trees again and again.
    gc.freeze()
    rivals = {
        "dump": ("ast.dump", lambda: [len(ast.dump(tree)) for tree in trees]),
        "unparse": ("ast.unparse", lambda: [len(ast.unparse(tree)) for tree in trees]),
        "tokens": ("tokenize", lambda: [count_tokens(text) for text in corpus.texts.values()]),
        "literal": ("ast.literal_eval", lambda: ast.literal_eval(data)),
    }
    times = race([job for _, job in rivals.values()], rounds=3)
    gc.unfreeze()
    for (name, (rival, _)), seconds in zip(rivals.items(), times, strict=True):
        size, target = (len(data) / 1e6, 50) if name == "literal" else (corpus.megabytes, 20)
        yield Row(f"{name.capitalize()}, in memory", size / ours[name], "MB/s", f"`{rival}`", size / seconds, target)


def count_tokens(text: str) -> int:
    return sum(1 for _ in tokenize.generate_tokens(io.StringIO(text).readline))


def commands(setup: Setup) -> Iterator[Row]:
    folder = setup.wheels_folder
    stats = [process([setup.sapwood, "stats", "-j", jobs, folder]) for jobs in "12"]
    one, two, ruff = (1e3 * time for time in race([*stats, process([setup.program("ruff-folder"), folder])], 10))
    yield Row("`stats -j 1` on the wheels", one, "ms", f"reading and {RUFF}", ruff, 2)
    yield Row("`stats -j 2` on the wheels", two, "ms", "`-j 1`", one, 1.8)

    line = WORK / "line.py"
    line.write_text("x = a + b * c\n", encoding="utf-8")
    large = max(setup.stdlib.texts, key=lambda file: setup.stdlib.texts[file].count("\n    def "))
    for command, module, file, about, target in [
        ("ast", "ast", line, "one line", 15),
        ("ast", "ast", large, f"`{large.name}`", 2),
        ("tokens", "tokenize", large, f"`{large.name}`", 2),
    ]:
        jobs = [process([setup.sapwood, command, file]), process([sys.executable, "-m", module, file])]
        ours, theirs = (1e3 * time for time in race(jobs, 20))
        yield Row(f"`{command}` on {about}", ours, "ms", f"`python -m {module}`", theirs, target)

"""Finding the error in each file of a folder, beside CPython."""

import random
import shutil
import sys
from collections.abc import Iterator

from harness import WORK, Row, Setup, process, race

RIVAL = """
import pathlib, sys
for file in pathlib.Path(sys.argv[1]).iterdir():
    try:
        compile(file.read_bytes(), str(file), "exec")
    except SyntaxError as error:
        print(file, error.lineno, error.offset, error.msg)
"""


def rows(setup: Setup) -> Iterator[Row]:
    folder = WORK / "broken"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    chance = random.Random(1)
    for number, text in enumerate(setup.wheels.every(4).texts.values()):
        # A slip after any line that ends in a bracket, or else at the end.
        ends = [at for at in range(len(text)) if text.startswith(")\n", at)]
        at = chance.choice(ends) + 1 if ends else len(text)
        (folder / f"{number}.py").write_bytes(
            (text[:at] + chance.choice([" x y", " = = 1", " ("]) + text[at:]).encode()
        )
    ours, theirs = race(
        [
            process([setup.sapwood, "check", "-j", "1", folder], status=(1,)),
            process([sys.executable, "-c", RIVAL, folder]),
        ]
    )
    yield Row("`check -j 1` on a folder of broken files", ours * 1000, "ms", "`compile`", theirs * 1000, 2)

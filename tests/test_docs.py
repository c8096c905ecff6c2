"""Every command in a `console` block of the manual prints what the page shows, and every link leads somewhere.

`...` stands for any lines, and `$ cat NAME` shows a file that the later commands of the block use.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = {page: page.read_text("utf-8") for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
BLOCKS = [block for text in PAGES.values() for block in re.findall(r"```console\n((?s:.*?))```", text)]


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.split("\n")[0])
def test_commands(sapwood, block, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
    assert steps
    for command, shown in steps:
        program, *arguments = shlex.split(command)
        if program == "cat":
            (tmp_path / arguments[0]).write_text(shown, "utf-8")
            continue
        assert program == "sapwood"
        result = sapwood.run(*arguments, status=(0, 1), cwd=tmp_path)
        assert result.out or result.err
        assert re.fullmatch("(?s:.*)".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown))), result.err + result.out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```(?s:.*?)```|`.*?`", "", PAGES[page])
    targets = [target for target in re.findall(r"\]\(([^)#]+)[^)]*\)", prose) if "://" not in target]
    assert [target for target in targets if not (page.parent / target).exists()] == []

"""Every command in the Dragon Book's pages of the manual prints what the page shows. `...` stands for any lines."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [f"{name}{language}.md" for name in ("addresses", "dragon", "tutorial", "bridge") for language in ("", ".zh")]
EXAMPLES = [
    example
    for page in PAGES
    for example in re.findall(r"```console\n\$ sapwood (.*)\n((?s:.*?))```", (ROOT / "docs" / page).read_text("utf-8"))
]


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=[command for command, _ in EXAMPLES])
def test_the_manual(sapwood, command, shown):
    pattern = "(?s:.*)".join(map(re.escape, shown.split("...\n")))
    assert re.fullmatch(pattern, sapwood(*shlex.split(command), status=(0, 1), cwd=ROOT))

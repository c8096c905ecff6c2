"""Translation to three-address code, and the machine beside CPython. Both are timed as whole processes."""

import json
import subprocess
import sys
from collections.abc import Iterator

from harness import WORK, Row, Setup, process, race

SIZE = 300

DRAGON = """
{cell}[{n}][{n}] a, b, c;
{cell} sum, trace;
int i, j, k;
for (i = 0; i < {n}; i++)
    for (j = 0; j < {n}; j++) {{ a[i][j] = i + j; b[i][j] = i - 2 * j; }}
for (i = 0; i < {n}; i++)
    for (j = 0; j < {n}; j++) {{
        sum = 0;
        for (k = 0; k < {n}; k++) sum += a[i][k] * b[k][j];
        c[i][j] = sum;
    }}
c[7][11]
"""

# In a function, where CPython's variables are fastest.
PYTHON = """
def main(n):
    a = [[{cell}(i + j) for j in range(n)] for i in range(n)]
    b = [[{cell}(i - 2 * j) for j in range(n)] for i in range(n)]
    c = [[{cell}(0)] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            sum = {cell}(0)
            for k in range(n):
                sum += a[i][k] * b[k][j]
            c[i][j] = sum
    print(c[7][11])
main({n})
"""

DECLARATIONS = "int[10][20] a; int i, j, n; short s; char c; float x, y; record { int tag; float w; } r;\n"
STATEMENTS = """\
x = y * 2.5 + a[i][j] - s;
if (i < n && x > y || j == 3) n = n + 1; else n = n - c;
while (j < 20) j = j + 2;
a[i][j + 1] = a[i - 1][j] * n;
r.w = r.tag * x;
{ int k; k = i % 7; n = k; }
for (i = 0; i < 10; i++) y = y + i;
s = (short) (n / 3); // a comment
"""
SIMPLE = "x = y * 2.5 + x;\nn = i + j * 3;\nif (i < n) i = i + 1;\na[i][j] = n;\n"
LINES = 1_000_000


def rows(setup: Setup) -> Iterator[Row]:
    long = WORK / "long.dragon"
    for kind, statements in [("short", SIMPLE), ("dense", STATEMENTS)]:
        long.write_text(DECLARATIONS + statements * (LINES // statements.count("\n")), encoding="utf-8")
        [seconds] = race([process([setup.sapwood, "tac", long])])
        job = f"`tac`: read, translate and print a million {kind} lines"
        yield Row(job, LINES / seconds / 1e6, "M lines/s", target=1)

    for cell in ("int", "float"):
        program = DRAGON.format(cell=cell, n=SIZE)
        ours = [str(setup.sapwood), "tac", "--run", "--format", "json", "-c", program]
        theirs = [sys.executable, "-c", PYTHON.format(cell=cell, n=SIZE)]
        answer = json.loads(subprocess.check_output(ours))["result"]
        if answer != json.loads(subprocess.check_output(theirs)):
            raise RuntimeError("the machine and CPython give different products")
        our_time, their_time = race([process(ours), process(theirs)])
        yield Row(
            f"`tac --run`: multiply {SIZE}×{SIZE} matrices of {cell}",
            our_time * 1e3,
            "ms",
            "CPython",
            their_time * 1e3,
            3,
        )

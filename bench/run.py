"""Runs the benchmark and prints its table. `cargo xtask bench` calls this."""

import argparse
import importlib
import sys
from pathlib import Path

from harness import Row, Setup

AREAS = sorted({file.stem for file in Path(__file__).parent.glob("*.py")} - {"harness", "run"})


def figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def line(row: Row) -> str:
    rival = "" if row.theirs is None else f"{row.rival}: {figure(row.theirs, row.unit)}"
    ratio = "" if row.ratio is None else f"**{row.ratio:.{1 if row.ratio >= 10 else 2}f}x**"
    target = "" if row.target is None else f"{row.target:g}x" if ratio else figure(row.target, row.unit)
    verdict = "" if row.holds else " (missed)"
    return f"| {row.job} | {figure(row.ours, row.unit)} | {rival} | {ratio} | {target}{verdict} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask bench", description=__doc__)
    parser.add_argument("areas", nargs="*", choices=AREAS, metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("--profile", default="release", help="the Cargo profile to build with")
    args = parser.parse_args()
    # CPython is a rival, and its printers recurse on long sums.
    sys.setrecursionlimit(50_000)
    setup = Setup(args.profile)
    for area in args.areas or AREAS:
        print(f"\n## {area}\n\n| Job | Sapwood | Rival | Ratio | Target |\n|---|---|---|---|---|")
        for row in importlib.import_module(area).rows(setup):
            print(line(row), flush=True)


if __name__ == "__main__":
    main()

"""Counts the nodes under a folder on a local Dask cluster: `python count_with_dask.py FOLDER`."""

import sys
from pathlib import Path

from distributed import Client

import sapwood


def count(folder: Path) -> sapwood.Stats:
    files = sorted(folder.rglob("*.py"))
    batches = [files[start : start + 100] for start in range(0, len(files), 100)]
    with Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client:
        # The cluster supplies the threads, so each task needs only one.
        tasks = [client.submit(sapwood.stats, *batch, jobs=1) for batch in batches]
        return sum((task.result() for task in tasks), sapwood.Stats())


if __name__ == "__main__":
    total = count(Path(sys.argv[1]))
    print(f"{total.nodes} nodes in {total.files} files")
    for error in total.errors:
        print(f"not counted: {error}", file=sys.stderr)

"""The Python package beside the standard `ast` module, and `patch` beside LibCST."""

import ast
import gc
import importlib
import random
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

from harness import ROOT, Row, Setup, race

Job = Callable[[ModuleType, Any], object]
ONE_LINE = "total = price * 2 + tax(rate)"


def rows(setup: Setup) -> Iterator[Row]:
    setup.install("--force-reinstall", "--no-deps", f"-Cmaturin.build-args=--profile={setup.profile}", str(ROOT))
    ours = importlib.import_module("sapwood.ast")
    sources = list(setup.wheels.every(4).texts.values())
    trees = [ast.parse(source) for source in sources]
    # Otherwise each collection during a timed job would go through all those trees.
    gc.freeze()

    def row(name: str, job: Job, inputs: Sequence[Any], target: float | None, unit: str = "ms") -> Row:
        def timed(module: ModuleType) -> Callable[[], None]:
            def run() -> None:
                for item in inputs:
                    job(module, item)

            return run

        scale = 1e3 if unit == "ms" else 1e6 / len(inputs)
        mine, theirs = race([timed(ours), timed(ast)], rounds=3)
        return Row(name, mine * scale, unit, "`ast`", theirs * scale, target)

    counters = {module: _name_counter(module) for module in (ours, ast)}
    jobs: list[tuple[str, Job, float | None]] = [
        ("`dump`", lambda module, tree: module.dump(tree), 8),
        ("`unparse`", lambda module, tree: module.unparse(tree), 8),
        ("`walk`", lambda module, tree: list(module.walk(tree)), 7),
        ("`NodeVisitor`", lambda module, tree: module.NodeVisitor().visit(tree), 4),
        ("`NodeVisitor` that counts names", lambda module, tree: counters[module]().visit(tree), None),
        ("`NodeTransformer`", lambda module, tree: module.NodeTransformer().visit(tree), None),
        ("`compare`", lambda module, tree: module.compare(tree, tree), None),
        ("`fix_missing_locations`", lambda module, tree: module.fix_missing_locations(tree), None),
    ]
    yield row("`parse`", lambda module, source: module.parse(source), sources, 4)
    for name, job, target in jobs:
        yield row(name, job, trees, target)

    chance = random.Random(1)
    large = repr([{"id": n, "name": f"user{n}", "at": (chance.random(), -n, None)} for n in range(50_000)])
    yield row("`literal_eval`, megabytes", lambda module, text: module.literal_eval(text), [large], 25)
    small = [repr({"a": [n, 2, (3, 4)]}) for n in range(20_000)]
    yield row("`literal_eval`, one line", lambda module, text: module.literal_eval(text), small, 15, "µs")

    yield row("`parse`, one line", lambda module, source: module.parse(source), [ONE_LINE] * 10_000, 1, "µs")
    jobs += [
        ("`iter_child_nodes`", lambda module, tree: list(module.iter_child_nodes(tree)), None),
        ("`get_source_segment`", lambda module, tree: module.get_source_segment(ONE_LINE, tree.body[0]), None),
    ]
    for name, job, _ in jobs:
        yield row(f"{name}, one line", job, [ast.parse(ONE_LINE)] * 10_000, 1, "µs")
    yield _patch_row(setup, ours, sources[::8])


def _name_counter(module: ModuleType) -> Any:
    def visit_name(self: Any, _: ast.Name) -> None:
        self.count += 1

    return type("Counter", (module.NodeVisitor,), {"count": 0, "visit_Name": visit_name})


def _patch_row(setup: Setup, ours: ModuleType, sources: list[str]) -> Row:
    """Both rename `len` to `size` in each file."""
    setup.install("libcst")
    libcst, patch = importlib.import_module("libcst"), importlib.import_module("sapwood").patch

    def visit_name(_: object, node: ast.Name) -> ast.Name:
        return ast.Name("size", node.ctx) if node.id == "len" else node

    def leave_name(_: object, __: object, node: Any) -> Any:
        return node.with_changes(value="size") if node.value == "len" else node

    mine = type("Rename", (ours.NodeTransformer,), {"visit_Name": visit_name})
    theirs = type("Rename", (libcst.CSTTransformer,), {"leave_Name": leave_name})
    times = race(
        [
            lambda: [patch(source, mine().visit(ours.parse(source))) for source in sources],
            lambda: [libcst.parse_module(source).visit(theirs()).code for source in sources],
        ],
        rounds=2,
    )
    return Row("Parse, transform and `patch`", times[0] * 1e3, "ms", "LibCST", times[1] * 1e3, 10)

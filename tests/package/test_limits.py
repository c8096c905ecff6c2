"""Deep and cyclic trees, small stacks, and memory."""

import ast
import gc
import subprocess
import sys
import weakref

import pytest

import sapwood.ast

JOBS = {
    "dump": sapwood.ast.dump,
    "unparse": sapwood.ast.unparse,
    "walk": lambda tree: list(sapwood.ast.walk(tree)),
    "compare": lambda tree: sapwood.ast.compare(tree, tree),
    "fix_missing_locations": sapwood.ast.fix_missing_locations,
    "increment_lineno": sapwood.ast.increment_lineno,
    "NodeVisitor": lambda tree: sapwood.ast.NodeVisitor().visit(tree) or True,
    "NodeTransformer": sapwood.ast.NodeTransformer().visit,
}
every_job = pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)


@every_job
def test_a_long_sum(job):
    assert job(sapwood.ast.parse(" + ".join("a" * 50_000)))


@pytest.mark.parametrize(
    "source",
    [
        " + ".join("abc" * 9000),
        "-" * 9000 + "a",
        "lambda a=" * 2000 + "b" + ": c" * 2000,
        "if a:\n    b" + "\nelif c:\n    d" * 9000,
    ],
    ids=len,
)
def test_deep_trees_unparse_to_their_source(source):
    assert sapwood.ast.unparse(sapwood.ast.parse(source)) == source


@pytest.mark.parametrize(
    "job", [*JOBS.values(), sapwood.ast.literal_eval, lambda tree: sapwood.ast.dump(tree, indent=4)]
)
@pytest.mark.parametrize("length", [1, 3, 100])
def test_a_cycle_raises(job, length):
    tree = last = ast.List([], ast.Load())
    for _ in range(length - 1):
        last.elts.append(last := ast.List([], ast.Load()))
    last.elts += [tree, tree]
    with pytest.raises(RecursionError, match="contains itself"):
        job(tree)


def test_a_cycle_of_lists_raises():
    tree = ast.List([], ast.Load())
    tree.elts.append(tree.elts)
    for job in (JOBS["dump"], JOBS["compare"]):
        with pytest.raises(RecursionError, match="contains itself"):
            job(tree)


SMALL_STACK = """
import sys, threading
from sapwood import ast

class Nested(ast.NodeVisitor):
    def visit_BinOp(self, node):
        self.generic_visit(node)

def attempt(job, *args):
    try:
        job(*args)
        print("done")
    except (RecursionError, SyntaxError):
        print("refused")

def main():
    tree = ast.parse("+".join("a" * 50_000))
    for job in (ast.dump, ast.unparse, ast.NodeTransformer().visit, Nested().visit):
        attempt(job, tree)
    for source in ("-" * 300_000 + "1", "(" * 300_000, "a" + "+a" * 300_000, "lambda:" * 300_000 + "1"):
        attempt(ast.parse, source)
        attempt(ast.literal_eval, source)

sys.setrecursionlimit(10**6)
threading.stack_size(256 * 1024)
threading.Thread(target=main).start()
"""


def test_a_thread_with_a_small_stack():
    done = subprocess.run([sys.executable, "-c", SMALL_STACK], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["done"] * 3 + ["refused"] * 9, done.stderr[-2000:]


def test_trees_with_parent_links_are_collected():
    tree = sapwood.ast.parse("a + b")
    for node in ast.walk(tree):
        node.root, node.rest = tree, sapwood.ast.walk(tree)
        if isinstance(node, ast.expr_context | ast.operator):
            del node.root, node.rest
    watcher = weakref.ref(tree)
    del tree, node
    gc.collect()
    assert watcher() is None


def test_the_collector_is_left_as_it_was():
    gc.disable()
    sapwood.ast.parse("a")
    was_enabled = gc.isenabled()
    gc.enable()
    sapwood.ast.parse("a")
    assert (was_enabled, gc.isenabled()) == (False, True)


MEMORY = """
import resource, sys
from sapwood import ast

class Failing(ast.NodeTransformer):
    def visit_Constant(self, node):
        raise ValueError

def calls(count):
    for number in range(count):
        source = f"x = f({number}, 'a{number}', y=[{number}.5])"
        tree = ast.parse(source)
        ast.dump(tree), ast.unparse(tree), list(ast.walk(tree)), ast.compare(tree, tree)
        ast.literal_eval(f"{{{number}}}")
        ast.get_source_segment(source, ast.fix_missing_locations(tree).body[0])
        failing = (ast.parse, source + ")"), (ast.literal_eval, "[x]"), (Failing().visit, tree), (ast.dump, 1)
        for job, given in failing:
            try:
                job(given)
            except (SyntaxError, ValueError, TypeError):
                pass
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024 if sys.platform == "darwin" else 1)

print(-calls(5_000) + calls(100_000))
"""


def test_memory_is_flat():
    growth_in_kib = float(subprocess.check_output([sys.executable, "-c", MEMORY]))
    assert growth_in_kib < 1024

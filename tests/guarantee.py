"""Checks what `sapwood rewrite` wrote, with CPython's `ast` and `tokenize` and none of Sapwood's code.

Each rule is written twice: as a pattern, and as a function of CPython's nodes. To check whole folders:

    python tests/guarantee.py SAPWOOD FOLDER...
"""

import ast
import gc
import io
import re
import shutil
import subprocess
import sys
import tempfile
import tokenize
import warnings
from ast import *  # noqa: F403
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

# ruff: noqa: F405


@dataclass(frozen=True)
class Rule:
    arguments: tuple[str, ...]
    # Takes `width` nodes. Gives None, the new expression, or the new statements.
    replace: Callable
    width: int

    def __str__(self):
        return self.replace.__name__


RULES = []


def rule(*arguments, width=1):
    return lambda replace: RULES.append(Rule(arguments, replace, width))


def call(name, *args, keywords=()):
    return Call(Name(name), list(args), list(keywords))


@rule("len($X) == 0", "not $X")
def emptiness(node):
    match node:
        case Compare(Call(Name("len"), [x], []), [Eq()], [Constant(0 as zero)]) if type(zero) is int:
            return UnaryOp(Not(), x)


@rule("isinstance($A, $B)", "type($A) in $B")
def call_to_comparison(node):
    match node:
        case Call(Name("isinstance"), [a, b], []):
            return Compare(call("type", a), [In()], [b])


@rule("$A + $B * $C", "fma($B, $C, $A)")
def operators_to_call(node):
    match node:
        case BinOp(a, Add(), BinOp(b, Mult(), c)):
            return call("fma", b, c, a)


@rule("$A - $B", "-$B + $A")
def swapped_operands(node):
    match node:
        case BinOp(a, Sub(), b):
            return BinOp(UnaryOp(USub(), b), Add(), a)


@rule("$A if $C else $B", "$C and $A or $B")
def conditional_to_boolean(node):
    match node:
        case IfExp(c, a, b):
            return BoolOp(Or(), [BoolOp(And(), [c, a]), b])


@rule("str($X)", "$X")
def unwrapped(node):
    match node:
        case Call(Name("str"), [x], []):
            return x


@rule("repr($X)", "f'{$X!r}'")
def into_a_field(node):
    match node:
        case Call(Name("repr"), [x], []):
            return JoinedStr([FormattedValue(x, ord("r"))])


@rule("$N", "$($N + 1)", "--where", "N:int")
def computed(node):
    match node:
        case Constant(n) if type(n) is int:
            return Constant(n + 1)


@rule("self", "this.it")
def every_use_of_a_name(node):
    match node:
        case Name("self"):
            return Attribute(Name("this"), "it")


@rule("$F($$$ARGS)", "$F($$$ARGS, traced=True)", "--where", "F:Attribute")
def added_argument(node):
    match node:
        case Call(Attribute() as f, args, keywords):
            return Call(f, args, [*keywords, keyword("traced", Constant(True))])


@rule("ValueError($$$ARGS)", "wrap(Problem(400, $$$ARGS))")
def moved_arguments(node):
    match node:
        case Call(Name("ValueError"), args, keywords):
            return call("wrap", call("Problem", Constant(400), *args, keywords=keywords))


@rule("[$E for $X in $Y]", "list($E for $X in $Y)")
def comprehension_to_generator(node):
    match node:
        case ListComp(e, [comprehension(x, y, [], 0)]):
            return call("list", GeneratorExp(e, [comprehension(x, y, [], 0)]))


@rule("[$FIRST, $$$REST]", "[$$$REST, $FIRST]")
def rotated_list(node):
    match node:
        case List([first, *rest]):
            return List([*rest, first])


@rule("assert $C", "if not $C:\n    raise AssertionError")
def statement_to_block(node):
    match node:
        case Assert(c, None):
            return [If(UnaryOp(Not(), c), [Raise(Name("AssertionError"))])]


@rule("$X.append($Y)", "")
def deleted(node):
    match node:
        case Expr(Call(Attribute(_, "append"), [_], [])):
            return []


@rule("$T = $V\nreturn $T", "return $V", width=2)
def two_statements(first, second):
    match first, second:
        case Assign([t], v), Return(r) if r and plain_dump(t) == plain_dump(r):
            return [Return(v)]


@rule("if $C:\n    $$$A\nelse:\n    $$$B", "if not $C:\n    $$$B\nelse:\n    $$$A")
def swapped_blocks(node):
    match node:
        case If(c, a, b) if b:
            return [If(UnaryOp(Not(), c), b, a)]


@rule("with $X:\n    $$$BODY", "enter($X)\n$$$BODY")
def dedented_block(node):
    match node:
        case With([withitem(x, None)], body):
            return [Expr(call("enter", x)), *body]


@rule("for $X in $Y:\n    $$$BODY", "try:\n    for $X in $Y:\n        $$$BODY\nfinally:\n    done()")
def indented_block(node):
    match node:
        case For(x, y, body, []):
            return [Try([For(x, y, body)], finalbody=[Expr(call("done"))])]


@rule("def $F(self, $$$P): $$$BODY", "@traced\ndef $F(self, tracer, $$$P):\n    $$$BODY\n    leave()")
def changed_definition(node):
    match node:
        case FunctionDef(
            name, arguments([arg("self", None), *_]) | arguments([], [arg("self", None), *_]) as old, body
        ):
            field = "posonlyargs" if old.posonlyargs else "args"
            if node.returns or node.type_params or len(old.defaults) == len(old.posonlyargs + old.args):
                return None
            new = arguments(**{name: getattr(old, name) for name in old._fields})
            setattr(new, field, [arg("self"), arg("tracer"), *getattr(old, field)[1:]])
            return [FunctionDef(name, new, [*body, Expr(call("leave"))], [*node.decorator_list, Name("traced")])]


@rule("from typing import $$$NAMES", "from compat.typing import Extra, $$$NAMES")
def added_import(node):
    match node:
        case ImportFrom("typing", names, 0):
            return [ImportFrom("compat.typing", [alias("Extra"), *names], 0)]


@rule("$A == $B", "$B == $A", "--not-inside", "assert $_")
def outside_asserts(node):
    match node:
        case Compare(a, [Eq()], [b]) if not node.in_bare_assert:
            return Compare(b, [Eq()], [a])


def is_original(node):
    return hasattr(node, "parent")


def plain_dump(node):
    return re.sub(r"ctx=\w+\(\)", "", ast.dump(node))


class Checker:
    """Follows the old tree and the new together. Each match was either replaced or left alone."""

    def __init__(self, rule, old, data):
        self.rule = rule
        self.touched = old.touched(rule)
        self.old_lines, self.new_lines = old.data.splitlines(), data.splitlines()
        self.left_alone = 0
        self.changed_lines = set()

    def replacement(self, nodes, kind):
        """What the rule makes of the first `nodes`, if they are the source's and that is a `kind`."""
        if len(nodes) >= self.rule.width and all(map(is_original, nodes)):
            new = self.rule.replace(*nodes)
            return new if isinstance(new, kind) else None
        return None

    def attempt(self, old, check):
        before = self.left_alone
        outcome = check()
        if outcome is None or outcome is False:
            self.left_alone = before + 1
            return None
        first = min(node.lineno for node in ast.walk(old[0]) if hasattr(node, "lineno"))
        self.changed_lines.update(range(first, old[-1].end_lineno + 1))
        return outcome

    def same(self, want, got):
        if isinstance(want, list):
            if isinstance(next(iter(want + got), None), stmt):
                end = self.statements(want, got, 0)
                return end == len(got) or (end == 0 and len(got) == 1 and isinstance(got[0], Pass))
            return len(want) == len(got) and all(map(self.same, want, got, strict=True))
        if not isinstance(want, AST):
            return type(want) is type(got) and want == got
        new = self.replacement([want], expr) if isinstance(want, expr) else None
        return (new is not None and self.attempt([want], lambda: self.same(new, got))) or self.same_fields(want, got)

    def is_same_text(self, want, got):
        def text(node, lines):
            first = min([node.lineno] + [decorator.lineno for decorator in getattr(node, "decorator_list", ())])
            return node.col_offset, node.end_col_offset, lines[first - 1 : node.end_lineno]

        return type(want) is type(got) and text(want, self.old_lines) == text(got, self.new_lines)

    def same_fields(self, want, got):
        # A statement without a match that has the same text has the same tree.
        if isinstance(want, stmt) and is_original(want) and want not in self.touched and self.is_same_text(want, got):
            return True
        # A context follows from the place, and the `str` of a t-string's field from its text.
        fields = [name for name in want._fields if name not in ("ctx", "str", "simple")]
        return type(want) is type(got) and all(self.same(getattr(want, name), getattr(got, name)) for name in fields)

    def statements(self, want, got, at):
        """Where in `got` the statements for `want` end, if they start at `at`."""
        index = 0
        while index < len(want):
            old = want[index : index + self.rule.width]
            new = self.replacement(old, list)
            if new == [] and at < len(got) and ast.compare(old[0], got[at]):
                self.left_alone += 1
            elif new is not None and (end := self.attempt(old, lambda: self.statements(new, got, at))) is not None:  # noqa: B023
                index, at = index + len(old), end
                continue
            if at == len(got) or not self.same_fields(want[index], got[at]):
                return None
            index, at = index + 1, at + 1
        return at


class Original:
    def __init__(self, data):
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(data)
        self.data, self.comments = data, comments(data)
        self.tree.parent, self.tree.in_bare_assert = None, False
        self.nodes, self.pairs = [self.tree], []
        for node in self.nodes:
            children = [child for child in ast.iter_child_nodes(node) if child._fields or isinstance(child, stmt)]
            for child in children:
                child.parent = node
                child.in_bare_assert = node.in_bare_assert or (isinstance(node, Assert) and not node.msg)
            self.nodes += children
            if hasattr(node, "body"):
                self.pairs += pairwise(children)

    def touched(self, rule):
        """The nodes that may match, and all above them."""
        if rule.width == 1:
            found = [node for node in self.nodes if rule.replace(node) is not None]
        else:
            found = [first for first, second in self.pairs if rule.replace(first, second) is not None]
        touched = set()
        for node in found:
            while node and node not in touched:
                touched.add(node)
                node = node.parent
        return touched


def comments(data):
    if b"#" not in data:
        return Counter()
    return Counter(
        token.string for token in tokenize.tokenize(io.BytesIO(data).readline) if token.type == tokenize.COMMENT
    )


def faults(rule, old, data):
    """How the new `data` breaks the guarantee, and how many matches it leaves alone."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data) if data != old.data else old.tree
    except SyntaxError as error:
        return [f"does not parse: {error}"], 0
    checker = Checker(rule, old, data)
    if not checker.same_fields(old.tree, tree):
        return ["is not the tree that substitution gives"], 0
    found = []
    if data != old.data:
        found += [f"loses {comment}" for comment in old.comments - comments(data)]
        # The lines that no match touches are all there, byte for byte and in order.
        rest = iter(data.splitlines(keepends=True))
        for number, line in enumerate(old.data.splitlines(keepends=True), 1):
            is_free = number in checker.changed_lines or line.lstrip().startswith(b"#") or not line.strip()
            if not is_free and not re.match(rb"\s*(else|finally):", line) and line not in rest:
                found.append(f"changes line {number}")
                break
    return found, checker.left_alone


def check(sapwood, rules, files):
    """For each rule: the faults, and how many matches were rewritten, reported as skipped, and left alone."""
    results = {rule: ([], Counter()) for rule in rules}
    for start in range(0, len(files), 200):
        originals = {}
        for file in files[start : start + 200]:
            try:
                originals[file] = Original(file.read_bytes())
            except SyntaxError, ValueError, tokenize.TokenError:
                continue
        for rule, (found, counts) in results.items():
            with tempfile.TemporaryDirectory() as folder:
                copies = {
                    file: Path(shutil.copyfile(file, f"{folder}/{index}.py")) for index, file in enumerate(originals)
                }
                done = subprocess.run(
                    [sapwood, "rewrite", *rule.arguments, "--write", folder], capture_output=True, check=True
                )
                counts["rewritten"] += sum(map(int, re.findall(rb"(?m)^Rewrote (\d+)", done.stderr)))
                reports = re.findall(rb"(?:match|(\d+) matches) skipped: ", done.stderr)
                counts["skipped"] += sum(int(count or 1) for count in reports)
                for file, copy in copies.items():
                    wrong, left_alone = faults(rule, originals[file], copy.read_bytes())
                    found += [f"{file}: {fault}" for fault in wrong]
                    counts["left alone"] += left_alone
    return results


if __name__ == "__main__":
    sys.setrecursionlimit(100_000)
    gc.set_threshold(5_000_000)
    sources = sorted(file for folder in sys.argv[2:] for file in Path(folder).rglob("*.py"))
    outcome = check(sys.argv[1], RULES, sources)
    for checked, (problems, tally) in outcome.items():
        print(f"{checked!s:28} {len(problems)} faults", dict(tally), *problems[:3], sep="  ")
    sys.exit(any(problems for problems, _ in outcome.values()))

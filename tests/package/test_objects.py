"""The functions that read node objects, on trees from the parser and on trees that users made."""

import ast
import copy
import itertools
import sys
import warnings

import pytest
from package_checks import agree

import sapwood.ast
from sapwood import _native

SOURCE = "@d\ndef f(a, /, b=1, *, c):\n    '''é'''\n    return {**a, b: [c, -1.5]}\nimport x\nf('中',\n\ty)\n"


class Renamed(ast.Name):
    pass


class Custom(ast.AST):
    _fields = ("one", "many")


class Computed(ast.Name):
    id = property(lambda self: "computed", lambda self, value: None)


class Forwarding(ast.Expr):
    def __getattr__(self, name):
        if name == "value":
            return ast.Constant(1)
        raise AttributeError(name)


def without(node, *names):
    for name in names:
        delattr(node, name)
    return node


def having(node, **attributes):
    vars(node).update(attributes)
    return node


def name(text):
    return ast.Name(text, ast.Load())


def first(source):
    return ast.parse(source).body[0]


def with_integer_key():
    node = first("a")
    vars(node)[1] = 2
    return node


TREES = {
    "parsed": lambda: ast.parse(SOURCE),
    "ours": lambda: sapwood.ast.parse(SOURCE),
    "copied": lambda: copy.deepcopy(sapwood.ast.parse(SOURCE)),
    "built": lambda: ast.Call(keywords=[], args=[name("a")], func=name("f")),
    "subclass": lambda: ast.Expr(Renamed("a", ast.Load())),
    "custom": lambda: ast.Expr(Custom(name("a"), [name("b"), 3, [name("c")], []])),
    "property": lambda: having(Computed("x", ast.Load()), id="hidden"),
    "__getattr__": lambda: without(Forwarding(None), "value"),
    "missing required": lambda: without(first("a = b"), "value"),
    "missing optional": lambda: without(first("raise a from b"), "cause", "end_lineno"),
    "missing list": lambda: without(first("f(a)").value, "args"),
    "extra attributes": lambda: having(first("a + b"), parent=name("p"), note=[1]),
    "own _fields": lambda: having(first("a"), _fields=("value", "more"), more=name("m")),
    "other keys": with_integer_key,
    "wrong types": lambda: ast.BinOp("text", None, ("a", 1)),
    "odd constants": lambda: ast.Tuple(
        [ast.Constant(v) for v in (1 << 80, "\ud800", "é'", b"'", len, (1,))], ast.Load()
    ),
    "empty then full": lambda: first("class A:\n pass"),
}
every_tree = pytest.mark.parametrize("make", TREES.values(), ids=TREES)

DUMPS = [
    {"annotate_fields": names, "include_attributes": places, "indent": indent, **empty}
    for names, places, indent, empty in itertools.product(
        (True, False),
        (True, False),
        (None, 0, 2, "\t"),
        [{}, {"show_empty": True}][: 1 + (sys.version_info >= (3, 13))],
    )
]


@every_tree
def test_dump(make):
    for options in DUMPS:
        assert sapwood.ast.dump(make(), **options) == ast.dump(make(), **options)


@pytest.mark.parametrize(("node", "indent"), [([], None), ("x", None), (ast.Pass(), 1.5), (ast.Expr(name("a")), -1)])
def test_dump_of_wrong_arguments(node, indent):
    agree(lambda module: module.dump(node, indent=indent))


@every_tree
@pytest.mark.parametrize("function", ["walk", "iter_child_nodes"])
def test_iteration(make, function):
    agree(lambda module: [ast.dump(node) for node in getattr(module, function)(make())])


@pytest.mark.parametrize("function", ["walk", "iter_child_nodes"])
def test_a_loop_may_change_the_tree(function):
    def job(module):
        tree, seen = ast.parse("a = b; c(d)"), []
        for node in getattr(module, function)(tree):
            seen.append(ast.dump(node))
            if isinstance(node, ast.Assign):
                tree.body.append(first("late"))
                tree.body[1].value = node.value = name("changed")
        return seen

    agree(job)
    agree(lambda module: list(getattr(module, function)(None)))


@every_tree
def test_locations(make):
    agree(lambda module: ast.dump(module.fix_missing_locations(make()), include_attributes=True))
    agree(lambda module: ast.dump(module.increment_lineno(make(), n=3), include_attributes=True))


@every_tree
def test_compare(make):
    for other in TREES.values():
        for places in (False, True):
            got = sapwood.ast.compare(make(), other(), compare_attributes=places)
            if sys.version_info >= (3, 14):
                assert got == ast.compare(make(), other(), compare_attributes=places)
            elif make is other:
                assert got


@pytest.mark.parametrize(("a", "b"), [("1", "1.0"), ("1", "True"), ("[a]", "[a, a]"), ("a.b", "a.c"), ("-a", "+a")])
def test_compare_tells_apart(a, b):
    assert not sapwood.ast.compare(first(a), first(b))
    assert sapwood.ast.compare(first(a), first(f"({a})"))
    assert not sapwood.ast.compare(first(a), first(f"({a})"), compare_attributes=True)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("padded", [False, True])
def test_get_source_segment(ending, padded):
    source = ("'é'; \f" + SOURCE.splitlines(keepends=True)[-2] + ")\n" + SOURCE).replace("\n", ending)
    odd = [having(first("abc"), **{place: to}) for place in ast.Expr._attributes for to in (None, -1, 0, 2, 99)]
    for node in [*ast.walk(ast.parse(source)), *odd]:
        agree(lambda module, node=node: module.get_source_segment(source, node, padded=padded))


UNPARSED = [
    (lambda: ast.Expr(Renamed("a", ast.Load())), "a"),
    (lambda: without(first("f(a)").value, "keywords"), "f(a)"),
    (lambda: without(first("a = b"), "lineno"), "a = b"),
    (lambda: without(name("a"), "ctx"), "a"),
    (lambda: Computed("x", ast.Load()), "computed"),
    (lambda: ast.parse("a = 1 # type: int\nb # type: ignore[x]", type_comments=True), "a = 1 # type: int\nb"),
    (lambda: ast.parse("a = 1 # type: ignore[x]", type_comments=True), "a = 1 # type: ignore[x]"),
    (lambda: ast.parse("global a, b"), "global a, b"),
    (lambda: ast.Constant((1, -(1 << 70))), "(1, -1180591620717411303424)"),
]


@pytest.mark.parametrize(("make", "want"), UNPARSED)
def test_unparse(make, want):
    assert _native.unparse(make()) == want


@pytest.mark.parametrize("case", ["custom", "missing required", "wrong types", "odd constants"])
def test_unparse_of_trees_outside_the_grammar(case):
    agree(lambda module: module.unparse(TREES[case]()))
    agree(lambda module: module.unparse(ast.parse("a; b").body))


def test_a_changed_class_is_noticed():
    class Growing(ast.AST):
        _fields = ("a",)

    node = having(Growing(name("a")), b=name("b"))
    assert len(list(sapwood.ast.walk(node))) == 3
    Growing._fields = ("a", "b")
    assert len(list(sapwood.ast.walk(node))) == 5


def test_the_standard_library(library):
    for _, tree in library:
        assert sapwood.ast.dump(tree, include_attributes=True) == ast.dump(tree, include_attributes=True)
        assert sapwood.ast.dump(tree, False, indent=1) == ast.dump(tree, False, indent=1)
        assert list(sapwood.ast.walk(tree)) == list(ast.walk(tree))
        with warnings.catch_warnings(action="error"):
            assert sapwood.ast.compare(ast.parse(text := _native.unparse(tree)), tree)
        if sys.version_info[:2] == (3, 14):
            assert text == ast.unparse(tree)

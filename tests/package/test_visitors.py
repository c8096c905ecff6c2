"""Visitors and transformers make the same calls, in the same order, as the standard ones."""

import abc
import ast
import pickle

import pytest
from package_checks import agree, outcome

import sapwood.ast

SOURCE = "def f(a):\n    x = g(a, 1) + 'two'\n    del x\n    return {**a, x: h(y)}\npass\nz = [p, q]\n"


def log(self, node):
    self.seen.append(type(node).__name__)
    return node


def log_and_go_on(self, node):
    log(self, node)
    return self.generic_visit(node)


def overriding(name):
    def method(self, node):
        log(self, node)
        return getattr(super(type(self), self), name)(node)

    return {name: method}


def gain_a_method(self, node):
    self.visit_Name = lambda node: log(self, node)
    return node


def swap_visit(self, node):
    self.visit = lambda node: log(self, node)
    return node


def dynamic(self, name):
    if name.endswith("e"):
        return lambda node: log_and_go_on(self, node)
    raise AttributeError(name)


def change_the_parent(self, node):
    self.tree.body.append(ast.Expr(ast.Name("late", ast.Load())))
    return node


METHODS = {
    "none": {},
    "some": {"visit_Name": log, "visit_Call": log_and_go_on, "visit_Load": log},
    "visit": overriding("visit"),
    "generic_visit": overriding("generic_visit"),
    "gained": {"visit_Constant": gain_a_method},
    "swapped": {"visit_Delete": swap_visit},
    "__getattr__": {"__getattr__": dynamic},
    "old names": {"visit_Num": log, "visit_Str": log},
    "static": {"visit_Name": staticmethod(lambda node: ast.Constant(node.id))},
    "remove": {"visit_Delete": lambda self, node: None, "visit_Dict": lambda self, node: None},
    "splice": {"visit_Pass": lambda self, node: [node, ast.Break()], "visit_Name": lambda self, node: iter([node])},
    "not iterable": {"visit_Pass": lambda self, node: 5},
    "raise": {"visit_Call": lambda self, node: 1 / 0},
    "not callable": {"visit_Call": None},
    "grow": {"visit_Pass": change_the_parent, "visit_Name": log},
}


@pytest.mark.parametrize("base", ["NodeVisitor", "NodeTransformer"])
@pytest.mark.parametrize("methods", METHODS.values(), ids=METHODS)
def test_calls_and_results(base, methods):
    def job(module):
        visitor = type("Visitor", (getattr(module, base),), methods)()
        visitor.seen, visitor.tree = [], ast.parse(SOURCE)
        body = visitor.tree.body
        result = visitor.visit(visitor.tree)
        shape = [type(node).__name__ for node in ast.walk(visitor.tree)]
        return visitor.seen, result is visitor.tree, body is visitor.tree.body, shape

    got, want = (outcome(job, module) for module in (sapwood.ast, ast))
    assert got[0] == want[0]
    assert [warning[:2] for warning in got[1]] == [warning[:2] for warning in want[1]]


@pytest.mark.parametrize("thing", [None, [], "text"])
def test_things_that_are_no_nodes(thing):
    agree(lambda module: type("V", (module.NodeVisitor,), {"visit_list": lambda self, node: "list"})().visit(thing))


class Abstract(sapwood.ast.NodeTransformer, abc.ABC):
    def __init__(self, setting):
        self.setting = setting


def test_visitors_are_ordinary_classes():
    visitor = pickle.loads(pickle.dumps(Abstract(3)))
    assert visitor.setting == 3
    assert all(isinstance(visitor, base) for base in (ast.NodeTransformer, ast.NodeVisitor, sapwood.ast.NodeVisitor))


@pytest.mark.parametrize("own_base", ["NodeVisitor", "NodeTransformer"])
@pytest.mark.parametrize("base", ["NodeVisitor", "NodeTransformer"])
@pytest.mark.parametrize("method", ["visit", "generic_visit", "unused"])
def test_a_base_from_a_library_that_uses_the_standard_module(own_base, base, method):
    def seen_with(module):
        def logged(self, node):
            return getattr(getattr(ast, base), method)(self, log(self, node))

        library = type("Library", (getattr(ast, base),), {method: logged})
        own = type("Own", (getattr(module, own_base),), {"visit_Name": log, "visit_Pass": lambda self, node: None})
        visitor = type("Both", (own, library), {"seen": []})()
        tree = ast.parse(SOURCE)
        visitor.visit(tree)
        return visitor.seen, len(tree.body)

    assert seen_with(sapwood.ast) == seen_with(ast)

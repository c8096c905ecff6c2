"""The standard `ast` module, several times faster: `from sapwood import ast`.

The nodes are the standard classes. Where a native function gives no answer, the call is one that only this interpreter
can answer exactly, such as the wording of its own syntax errors, and the standard function takes over.
"""

import ast as _standard
import sys as _sys
from ast import *  # noqa: F403

from . import _native
from ._native import compare as compare
from ._native import fix_missing_locations as fix_missing_locations
from ._native import iter_child_nodes as iter_child_nodes
from ._native import literal_eval as literal_eval
from ._native import walk as walk

# `python -OO` takes docstrings out of trees.
_IS_OPTIMIZING = _sys.flags.optimize > 1
# The arguments of `parse` that only newer versions have, with their defaults.
_NEUTRAL = [pair for pair in _standard.parse.__kwdefaults__.items() if pair[0] in ("optimize", "module")]


def _like_standard(function):
    """Gives `function` the signature and description of this interpreter's own, which it keeps as `__wrapped__`."""
    function.__wrapped__ = getattr(_standard, function.__name__)
    function.__doc__ = function.__wrapped__.__doc__
    return function


@_like_standard
def parse(source, filename="<unknown>", mode="exec", *, type_comments=False, feature_version=None, **newer):
    if not (_IS_OPTIMIZING or (newer and any(argument not in _NEUTRAL for argument in newer.items()))):
        tree = _native.parse(source, filename, mode, type_comments, feature_version)
        if tree is not None:
            return tree
    return parse.__wrapped__(
        source, filename, mode, type_comments=type_comments, feature_version=feature_version, **newer
    )


@_like_standard
def dump(node, annotate_fields=True, include_attributes=False, *, color=False, indent=None, show_empty=False):
    if color:
        return dump.__wrapped__(
            node, annotate_fields, include_attributes, color=color, indent=indent, show_empty=show_empty
        )
    return _native.dump(node, annotate_fields, include_attributes, indent, show_empty)


@_like_standard
def unparse(ast_obj):
    text = _native.unparse(ast_obj)
    return unparse.__wrapped__(ast_obj) if text is None else text


@_like_standard
def increment_lineno(node, n=1):
    return _native.increment_lineno(node, n)


@_like_standard
def get_source_segment(source, node, *, padded=False):
    return _native.get_source_segment(source, node, padded) or get_source_segment.__wrapped__(
        source, node, padded=padded
    )


# Visitors that also derive from someone's subclass of a standard visitor, whose methods ours must not hide.
_MIXED = set()


class NodeVisitor(_standard.NodeVisitor):
    """Walks a tree, and calls the method `visit_Name` for each `Name`, and so on, or else `generic_visit`."""

    def __init_subclass__(cls, **options):
        super().__init_subclass__(**options)
        ours = [base for base in cls.__mro__ if base.__module__ == __name__]
        replaced = {parent for base in ours for parent in base.__bases__}
        later = cls.__mro__[cls.__mro__.index(NodeVisitor) + 1 : cls.__mro__.index(_standard.NodeVisitor)]
        if any(base not in replaced and vars(base).keys() & {"visit", "generic_visit"} for base in later):
            _MIXED.add(cls)

    def visit(self, node):
        """Visit a node."""
        if _MIXED and type(self) in _MIXED:
            return super().visit(node)
        return _native.visit(self, node)

    def generic_visit(self, node):
        """Visit the children of a node."""
        if _MIXED and type(self) in _MIXED:
            return super().generic_visit(node)
        return _native.generic_visit(self, node)


class NodeTransformer(NodeVisitor, _standard.NodeTransformer):
    """A visitor whose methods return what replaces each node: a node, a list of nodes, or `None` for nothing."""

    def generic_visit(self, node):
        """Replace the children of a node, and return it."""
        if _MIXED and type(self) in _MIXED:
            return super().generic_visit(node)
        return _native.generic_transform(self, node)


def __getattr__(name):
    """Deprecated classes such as `Num`, which warn when they are asked for, and private helpers."""
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_standard, name)


if __name__ == "__main__":
    _standard.main()

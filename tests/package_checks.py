"""Comparing `sapwood.ast` with the standard module of whichever interpreter runs the tests."""

import ast
import re
import sys
import warnings

import sapwood.ast


def outcome(job, module):
    """What `job(module)` returns or raises, and the warnings that it gives."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = job(module)
            result = shape(result) if isinstance(result, ast.AST) else result
        except Exception as error:
            result = type(error), without_addresses(repr(error.args)), getattr(error, "_metadata", None)
    return result, [(warning.category, str(warning.message), warning.lineno) for warning in caught]


def agree(job):
    """`job(module)` ends the same way with either module."""
    assert outcome(job, sapwood.ast) == outcome(job, ast)


def shape(tree):
    """All that there is to a tree, but for the positions inside f-strings, which Python 3.11 gets wrong."""
    if sys.version_info < (3, 12):
        strings = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
        inside = {id(node) for string in strings for part in string.values for node in ast.walk(part)}
    else:
        inside = set()
    return ast.dump(tree), [
        [
            (name, value if name in node._attributes and id(node) not in inside else None)
            for name, value in vars(node).items()
        ]
        for node in ast.walk(tree)
    ]


def without_addresses(text):
    return re.sub(r" at 0x\w+", "", text)

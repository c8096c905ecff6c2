import ast
import warnings

import pytest


@pytest.fixture(scope="session")
def library(stdlib_files):
    """A sample of the standard library: each source with this interpreter's tree for it."""
    pairs = []
    for file in stdlib_files[:: len(stdlib_files) // 60]:
        try:
            with warnings.catch_warnings(action="error"):
                pairs.append((source := file.read_bytes(), ast.parse(source)))
        except (SyntaxError, ValueError):
            continue
    assert len(pairs) > 50
    return pairs

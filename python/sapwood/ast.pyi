import sys
from ast import *  # noqa: F403

if sys.version_info < (3, 14):
    from ._native import compare as compare

"""Reads Python 2 as its author meant it. Each line keeps its number."""

from __future__ import annotations

import re
from typing import Any

_PRINT = r"(?m)(^[ \t]*|[:;][ \t]*)print(?:[ \t]*>>|[ \t]+(?=[^\s(=.,])|(?=[\"']))"
# Syntax and methods that Python 3 does not have.
_SIGNS = re.compile(rf"{_PRINT}|\.(?:iteritems|itervalues|iterkeys|has_key)\(")
_REWRITES = [
    # What it would have printed is still computed, as a tuple.
    (_PRINT, r"\1(), "),
    (r"(?m)^([ \t]*except +[\w.]+) *, *(\w+) *:", r"\1 as \2:"),
    (r"(?m)^([ \t]*raise +[\w.]+) *, *(.+)$", r"\1(\2)"),
    (r"\.iter(items|values|keys)\(", r".\1("),
    (r"\.has_key\(", ".__contains__("),
    (r"([\w.]+\.(?:keys|values|items)\(\))(?=\[)", r"list(\1)"),
    (r" <> ", " != "),
]


def _listed(function: Any) -> Any:
    return lambda *arguments: list(function(*arguments))


BUILTINS = {function.__name__: _listed(function) for function in (range, map, filter, zip)}


def is_python2(text: str) -> bool:
    return ("print" in text or ".iter" in text or ".has_key" in text) and bool(_SIGNS.search(text))


def in_python3(text: str) -> str:
    for old, new in _REWRITES:
        text = re.sub(old, new, text)
    # A tab was as wide as eight spaces, and the two could be mixed.
    return text.expandtabs(8)

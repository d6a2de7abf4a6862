"""Reads a Python file or a notebook as a list of statements. One that is broken spoils no other."""

from __future__ import annotations

import ast
import contextlib
import io
import json
import re
import textwrap
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import Unusable
from .python2 import in_python3, is_python2

# A line of a long expression may start with `% 2` or `!= 0`.
_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:(?:%%?[a-z]|^%|!(?!=)|\?).*|[\w.]+\?+)$", re.MULTILINE)
_PYLAB = re.compile(r"^%pylab.*", re.MULTILINE)
_AS_PYLAB = "from numpy import *; import numpy as np, pylab as plt"
_TOP_LEVEL = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
DEFINITION = re.compile(r"^[ \t]*(?:def|class) +(\w+)", re.MULTILINE)


class Cell(NamedTuple):
    """A file is one cell, with the number 0. `file` is the name that a traceback shows."""

    number: int
    file: str
    text: str
    is_python2: bool = False


class Statement(NamedTuple):
    """If it does not parse, `node` is the error and `name` is what it tried to define."""

    cell: Cell
    node: ast.stmt | SyntaxError
    name: str = ""


def read_cells(path: Path) -> list[Cell]:
    text = _decoded(path.read_bytes())
    if path.suffix != ".ipynb":
        return [_cell(0, str(path), _as_lines([text]))]
    if not text.strip():
        raise Unusable("it is empty")
    try:
        notebook = json.loads(text, strict=False)
        sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
        return [
            _cell(number, f"{path}, cell {number}", _code_of(cell))
            for number, cell in enumerate((cell for sheet in sheets for cell in sheet["cells"]), 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, RecursionError) as error:
        raise Unusable(f"it is no Jupyter notebook, since its JSON is broken: {error}") from None
    except (LookupError, TypeError, AttributeError):
        raise Unusable("it is no Jupyter notebook, since it has no list of cells") from None


def _cell(number: int, file: str, text: str) -> Cell:
    cell = Cell(number, file, text)
    if not is_python2(text):
        return cell
    with contextlib.suppress(SyntaxError):
        # Only a word in a comment or a string looked like a print statement.
        if _parse(text, cell) and ".iter" not in text and ".has_key" not in text:
            return cell
    return Cell(number, file, in_python3(text), True)


def _decoded(data: bytes) -> str:
    """A comment in another encoding is no reason to refuse the code."""
    encoding = json.detect_encoding(data)
    with contextlib.suppress(SyntaxError, LookupError):
        declared = tokenize.detect_encoding(io.BytesIO(data).readline)[0] if encoding == "utf-8" else encoding
        return data.decode(declared, "replace")
    return data.decode(encoding, "replace")


def _as_lines(parts: list[str]) -> str:
    # Format 2 of notebooks kept its lines without their ends.
    separator = "" if any(part.endswith(("\n", "\r")) for part in parts) else "\n"
    return io.StringIO(separator.join(parts), newline=None).read()


def _code_of(cell: dict[str, Any]) -> str:
    source = cell.get("source") or cell.get("input") or ""
    text = _as_lines([source] if isinstance(source, str) else source)
    # IPython runs a cell that is indented as a whole.
    return textwrap.dedent(text) if text.lstrip("\n").startswith((" ", "\t")) else text


def _parse(text: str, cell: Cell) -> list[ast.stmt]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text, cell.file).body
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error), (cell.file, 1, 1, "")) from None


def _blocks(text: str) -> Iterator[str]:
    """Split at each unindented line, and pad each part so that its lines keep their numbers."""
    lines, decorators = 0, ""
    for block in _TOP_LEVEL.split(text):
        if block.startswith("@"):
            decorators += block
            continue
        yield "\n" * lines + decorators + block
        lines, decorators = lines + (decorators + block).count("\n"), ""


def statements_of(cell: Cell) -> list[Statement]:
    try:
        return [Statement(cell, node) for node in _parse(cell.text, cell)]
    except SyntaxError:
        text = _MAGIC.sub(r"\1pass", _PYLAB.sub(_AS_PYLAB, cell.text)) if cell.number else cell.text
    try:
        return [Statement(cell, node) for node in _parse(text, cell)]
    except SyntaxError as error:
        first = error
    statements = []
    for block in _blocks(text):
        try:
            statements += [Statement(cell, node) for node in _parse(block, cell)]
        except SyntaxError as error:
            name = DEFINITION.match(block.lstrip())
            statements.append(Statement(cell, error, name[1] if name else ""))
    return statements or [Statement(cell, first)]


def with_nested(statement: Statement) -> Iterator[tuple[Statement, bool]]:
    """Yield the statement, or those in its branches, and whether each is under a condition."""
    node = statement.node
    if not isinstance(node, (ast.If, ast.Try, ast.With)):
        yield statement, False
        return
    handlers = [inner for handler in getattr(node, "handlers", ()) for inner in handler.body]
    # The first branch comes last, where it is preferred.
    for inner in (*handlers, *getattr(node, "orelse", ()), *node.body):
        yield from ((found, True) for found, _ in with_nested(Statement(statement.cell, inner)))

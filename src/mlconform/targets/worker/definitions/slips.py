"""Knows the errors that no way of calling the code could have avoided."""

from __future__ import annotations

import ast
import inspect
import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from ..introspection import own_trees
from ..reach import reached_functions


class AttributeNeverSet(AttributeError):
    """An object of the code's own lacks an attribute that none of the code sets."""

    # A report shows the error as Python would.
    __module__, __qualname__ = "builtins", "AttributeError"


class CallNeverFits(TypeError):
    """The code calls a function of its own with too few or too many arguments."""

    __module__, __qualname__ = "builtins", "TypeError"


class RaisedOnPurpose(ValueError):
    """The code refuses its input with a `raise NameError` of its own, which is no slip."""

    __module__, __qualname__ = "builtins", "NameError"


@contextmanager
def naming_slips(subject: Any) -> Iterator[None]:
    try:
        yield
    except NameError as error:
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        source = linecache.getline(frame.f_code.co_filename, line).lstrip()
        if "__definitions__" in frame.f_globals and source.startswith("raise NameError"):
            raise RaisedOnPurpose(*error.args).with_traceback(error.__traceback__) from None
        raise
    except (AttributeError, TypeError) as error:
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        functions = reached_functions(subject) if "__definitions__" in frame.f_globals else []
        if isinstance(error, AttributeError) and functions and _is_never_set(error, frame, functions):
            raise AttributeNeverSet(*error.args).with_traceback(error.__traceback__) from None
        if isinstance(error, TypeError) and any(
            _misfits(call, frame) for call in _calls(functions, frame, line)
        ):
            raise CallNeverFits(*error.args).with_traceback(error.__traceback__) from None
        raise


def _is_never_set(error: AttributeError, frame: FrameType, functions: list[Any]) -> bool:
    # Python 3.10 began to say which object lacked which name.
    owner, name = getattr(error, "obj", None), getattr(error, "name", "")
    if owner is None or owner is not frame.f_locals.get("self") or len(type(owner).__mro__) > 2:
        return False
    files = {id(one.__globals__): one.__globals__.get("__definitions__") for one in functions}.values()
    plain = re.escape(name.replace(f"_{type(owner).__name__}__", "__"))
    sets = re.compile(rf"\.{plain}\b[^\n=(]*=(?!=)|def +{plain}\b|setattr|__dict__|\bvars\(")
    return not any(
        sets.search(cell.text) for definitions in files if definitions for cell in definitions.cells
    )


def _calls(functions: list[Any], frame: FrameType, line: int) -> Iterator[ast.Call]:
    for function in (one for one in functions if one.__code__ is frame.f_code):
        for node in (node for tree in own_trees(function) for node in ast.walk(tree)):
            if isinstance(node, ast.Call) and node.lineno + frame.f_code.co_firstlineno - 1 == line:
                yield node


def _misfits(call: ast.Call, frame: FrameType) -> bool:
    if isinstance(call.func, ast.Attribute) and getattr(call.func.value, "id", "") == "self":
        owner = frame.f_locals.get("self")
        callee = getattr(owner, call.func.attr) if hasattr(type(owner), call.func.attr) else None
    else:
        name = getattr(call.func, "id", "")
        # A notebook may define a helper twice, so that the wrong one was loaded.
        is_sole = name not in frame.f_locals and frame.f_globals["__definitions__"].is_defined_once(name)
        callee = frame.f_globals.get(name) if is_sole else None
    unpacks = any(isinstance(one, ast.Starred) for one in call.args) or not all(w.arg for w in call.keywords)
    if unpacks or not (inspect.isfunction(callee) or inspect.ismethod(callee)):
        return False
    try:
        inspect.signature(callee).bind(*call.args, **{str(word.arg): word for word in call.keywords})
    except TypeError:
        return True
    return False

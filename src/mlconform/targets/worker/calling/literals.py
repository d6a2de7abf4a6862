"""Puts other numbers in the place of those that are written into the code, for the time of a call."""

from __future__ import annotations

import dis
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import CodeType
from typing import Any

from ..reach import constants_read, reached_functions

# From Python 3.14 an integer below 256 is part of its instruction, and is not among the constants.
_SMALL_INTEGER = dis.opmap.get("LOAD_SMALL_INT")


@contextmanager
def replacing(subject: Any, new: Mapping[str, Any]) -> Iterator[None]:
    """`new` maps each number, as Python prints it, to its replacement."""
    functions = reached_functions(subject) if new else []
    saved = [(function, function.__code__, function.__defaults__) for function in functions]
    constants = (
        {n: value for n, value in constants_read(subject).items() if repr(value) in new} if new else {}
    )
    scopes = {id(function.__globals__): function.__globals__ for function in functions}.values()
    found = [(scope, name, scope.get(name, constants[name])) for scope in scopes for name in constants]
    try:
        for function, code, defaults in saved:
            function.__code__ = _with_numbers(code, new)
            function.__defaults__ = defaults and tuple(_replaced(value, new) for value in defaults)
        for scope, name, value in found:
            scope[name] = _replaced(value, new)
        yield
    finally:
        for function, code, defaults in saved:
            function.__code__, function.__defaults__ = code, defaults
        for scope, name, value in found:
            scope[name] = value


def _replaced(value: Any, new: Mapping[str, Any]) -> Any:
    if isinstance(value, CodeType):
        return _with_numbers(value, new)
    return new.get(repr(value), value) if type(value) in (int, float) else value


def _with_numbers(code: CodeType, new: Mapping[str, Any]) -> CodeType:
    constants = [_replaced(constant, new) for constant in code.co_consts]
    steps = bytearray(code.co_code)
    for step in dis.get_instructions(code) if _SMALL_INTEGER else ():
        if step.opcode == _SMALL_INTEGER and repr(step.arg) in new and len(constants) < 256:
            steps[step.offset : step.offset + 2] = dis.opmap["LOAD_CONST"], len(constants)
            constants.append(new[repr(step.arg)])
    return code.replace(co_consts=tuple(constants), co_code=bytes(steps))

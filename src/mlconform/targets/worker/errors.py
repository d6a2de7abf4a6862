"""Tells what an exception from the target means: a decline, a refusal of the input, or a bug."""

from __future__ import annotations

import dis
import functools
import importlib
import linecache
import sysconfig
import traceback
from pathlib import Path
from types import CodeType, TracebackType
from typing import Any

_PLUMBING = (str(Path(__file__).parent), importlib.__file__, "<frozen", "<string>")
_STANDARD_LIBRARY = sysconfig.get_paths()["stdlib"]
_LONGEST_LINE = 200
# An input can cause these in right code: 0 / 0, a singular matrix, a category that was never seen.
_FROM_INPUTS = (ArithmeticError, ValueError, LookupError, AssertionError, StopIteration, Warning)
_NEVER_MEANT = (NameError, AttributeError, ImportError, SyntaxError, NotImplementedError, SystemExit)


class Unusable(Exception):
    """The target cannot be checked as asked. The message is complete without a traceback."""


class Untaken(Exception):
    """The target does not take this value of an optional setting."""


class FromScript(NameError):
    """A definition needs a value that only the script part of its file would compute."""


class Unreadable(TypeError):
    """The target returned something that is no result."""


def is_installed(file: str) -> bool:
    """Say whether a file belongs to a library, and not to the user's own code."""
    return "site-packages" in file or "dist-packages" in file or file.startswith(_STANDARD_LIBRARY)


@functools.lru_cache(maxsize=1024)
def is_stub(code: CodeType) -> bool:
    """Say whether a function does nothing, or nothing but raise NotImplementedError."""
    steps = list(dis.get_instructions(code))
    if any("JUMP" in step.opname or step.opname.startswith("FOR_") for step in steps):
        return False
    if "NotImplementedError" in code.co_names:
        return any(step.opname == "RAISE_VARARGS" for step in steps)
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE") or ("CONST" in step.opname and step.argval is None)
        for step in steps
    )


def _innermost(error: BaseException) -> TracebackType:
    trace = error.__traceback__
    assert trace
    while trace.tb_next:
        trace = trace.tb_next
    return trace


def comes_from_a_stub(error: NotImplementedError) -> bool:
    return is_stub(_innermost(error).tb_frame.f_code)


def _is_deliberate(error: BaseException, package: str) -> bool:
    """Say whether a `raise` statement of the target's own threw it, and no library or compiled code."""
    trace = _innermost(error)
    code, module = trace.tb_frame.f_code, trace.tb_frame.f_globals.get("__name__", "")
    own = module.split(".")[0] in (package, __name__.split(".")[0]) or not is_installed(code.co_filename)
    return own and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"


def describe_error(error: BaseException) -> str:
    """Name the exception and the innermost line of the target that it passed through."""
    if isinstance(error, (Unreadable, FromScript, Unusable)):
        return str(error)
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    if isinstance(error, SystemExit):
        text = f"SystemExit: the code called sys.exit({error.code!r})"
    if isinstance(error, ModuleNotFoundError):
        text += ". Install it, or name an environment that has it with --python"
    if isinstance(error, EOFError):
        text += " (the code reads stdin, which is empty under the suite)"
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    frames = [(code, line) for code, line in frames if not code.co_filename.startswith(_PLUMBING)]
    own = [(code, line) for code, line in frames if not is_installed(code.co_filename)]
    if not frames or isinstance(error, SyntaxError):
        return text
    code, line = (own or frames)[-1]
    source = linecache.getline(code.co_filename, line).strip()[:_LONGEST_LINE] if own else ""
    return f"{text} (at {Path(code.co_filename).name}:{line}, in {code.co_name})" + f"\n  {source}" * bool(
        source
    )


def reply_to(error: BaseException, package: str) -> dict[str, Any]:
    """`package` is the one that the target belongs to."""
    if isinstance(error, Untaken):
        return {"untaken": str(error)}
    deliberate = _is_deliberate(error, package)
    if isinstance(error, NotImplementedError) and deliberate:
        return {"unsupported": str(error) or "NotImplementedError"}
    meant = deliberate and not isinstance(error, (*_NEVER_MEANT, Unreadable))
    return {
        "error": describe_error(error),
        "type": type(error).__name__,
        "deliberate": meant,
        "refusal": meant or isinstance(error, _FROM_INPUTS),
    }

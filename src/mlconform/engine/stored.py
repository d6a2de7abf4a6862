"""Reads and writes the files that users keep: config files, baselines and reports."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mlconform import UsageError
from mlconform.text import printable


def read_document(path: Path, language: str, parse: Callable[[str], Any]) -> Any:
    """Parse the file, or stop with a message that quotes the line at fault."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        return parse(text)
    except (ValueError, RecursionError) as error:
        number = re.search(r"line (\d+)", str(error))
        line = f"\n  {printable(text.split(chr(10))[int(number[1]) - 1], 200)}" if number else ""
        problem = f"{error}{line}" if text.strip() else "the file is empty."
        raise UsageError(f"Cannot read {path} as {language}: {problem}") from None


def require_version(path: Path, found: object, newest: int) -> None:
    if str(found) not in map(str, range(1, newest + 1)):
        shown = printable(str(found), 40)
        raise UsageError(
            f"{path} has format version {shown}, and this mlconform reads up to version {newest}."
        )


def write_whole(path: Path, text: str) -> None:
    """Write all of the text or leave the file as it was. A link is followed, and stays."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")
        return
    real = path.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    draft = real.with_name(f".{real.name}.{os.getpid()}")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        if real.exists():
            draft.chmod(real.stat().st_mode)
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)

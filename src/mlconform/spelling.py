"""Suggestions for a misspelt name, which both sides of the protocol make.

The worker imports this file, so it must run on Python 3.8 with nothing installed.
"""

from __future__ import annotations

import difflib
from collections.abc import Iterable


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Return " Did you mean X?" for the nearest known word, or nothing."""
    by_lowercase = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word.lower(), by_lowercase, n=1, cutoff=cutoff)
    return f" Did you mean {by_lowercase[matches[0]]}?" if matches else ""

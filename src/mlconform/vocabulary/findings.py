"""What a check says about one answer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlconform.text import MOST_SHOWN, printable, show


class Malformed(Exception):
    """The answer cannot be read as the operation's result. The message says why."""


@dataclass(frozen=True, slots=True)
class Finding:
    """`ratio` is the error over its budget, so anything above 1 fails."""

    ratio: float
    expected: Any = None
    got: Any = None
    what: str = ""
    budget: Any = None
    cause: str = ""
    error: str = ""

    @property
    def passed(self) -> bool:
        return bool(self.ratio <= 1)

    def because(self, cause: str) -> "Finding":
        """Attach a likely cause that the check itself can see."""
        return replace(self, cause=cause)

    def in_words(self) -> tuple[str, str, str]:
        """Return what was compared, the expected value and the answer, with enough digits to differ."""
        what, expected, got = self.what, self.expected, self.got
        arrays = (
            isinstance(expected, np.ndarray) and isinstance(got, np.ndarray) and expected.shape == got.shape
        )
        if arrays and self.budget is not None and got.size > MOST_SHOWN:
            gaps = np.nan_to_num(np.abs(got - expected.astype(float)) - self.budget, nan=np.inf)
            same = (got == expected) | ((got != got) & (expected != expected))
            index = np.unravel_index(np.where(same, -np.inf, gaps).argmax(), got.shape)
            what, expected, got = f"{what or 'result'} at {show(index)}", expected[index], got[index]
        digits = next((d for d in (3, 7, 11) if show(expected, d) != show(got, d)), 14) + 3
        digits = 17 if isinstance(expected, str) else digits
        return printable(what), printable(show(expected, digits), 400), printable(show(got, digits), 400)


PASSED = Finding(0.0)


def errored(message: str) -> Finding:
    return Finding(math.inf, error=message)


def within(got: Any, expected: Any, budget: Any, what: str = "") -> Finding:
    """Compare elementwise. An expected infinity or NaN must be matched as it is."""
    if (
        isinstance(got, float)
        and isinstance(expected, float)
        and math.isfinite(got - expected)
        and budget > 0
    ):
        return Finding(float(abs(got - expected) / budget), expected, got, what, budget)
    found, wanted = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    if found.shape != wanted.shape:
        return Finding(math.inf, expected, got, what, budget)
    ratios = np.abs(found - wanted) / budget
    ratio = float(ratios.max(initial=0.0))
    if math.isnan(ratio):
        same = (found == wanted) | (np.isnan(found) & np.isnan(wanted))
        ratio = float(np.where(same, 0.0, np.where(np.isnan(ratios), np.inf, ratios)).max())
    return Finding(ratio, expected, got, what, budget)


def equal(got: Any, expected: Any, what: str = "") -> Finding:
    return Finding(0.0 if np.array_equal(got, expected) else math.inf, expected, got, what, budget=0)


def at_most(got: float, limit: float, budget: float, what: str = "") -> Finding:
    return _beyond(got - limit, budget, f"at most {limit}", got, what)


def at_least(got: float, limit: float, budget: float, what: str = "") -> Finding:
    return _beyond(limit - got, budget, f"at least {limit}", got, what)


def _beyond(excess: float, budget: float, expected: str, got: float, what: str) -> Finding:
    ratio = 0.0 if excess <= 0 else excess / budget if budget > 0 and excess > 0 else math.inf
    return Finding(float(ratio), expected, got, what)


def holds(condition: Any, expected: Any, got: Any, what: str = "") -> Finding:
    """Judge a rule that has no budget. `expected` may be words."""
    return Finding(0.0 if condition else math.inf, expected, got, what)


def worst(*findings: Finding | None) -> Finding | None:
    """Return the finding with the largest ratio, or None if nothing was judged."""
    return max((finding for finding in findings if finding), key=lambda finding: finding.ratio, default=None)


def first_failure(findings: Iterable[Finding | None]) -> Finding | None:
    """Return the first finding that fails, since later ones follow from it, and look no further.

    If all pass, return the first one's values, which a test vector exports, with the largest ratio.
    """
    passed = []
    for finding in filter(None, findings):
        if not finding.passed:
            return finding
        passed.append(finding)
    if not passed:
        return None
    first, ratio = passed[0], max(finding.ratio for finding in passed)
    return (
        first if ratio == first.ratio else Finding(ratio, first.expected, first.got, first.what, first.budget)
    )

"""Asks whether each wrong answer is the same simple function of the right one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.causes.hypothesis import Fit, Hypothesis
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Conventions

# Within a few budgets of the right answer, any gentle distortion would fit.
_CLEARLY_WRONG = 20


class _Pair(NamedTuple):
    expected: Floats
    got: Floats
    budget: Any
    rows: int
    weight: float


Distortion = Callable[[_Pair], Any]

_FIXED: dict[str, Distortion] = {
    "has the wrong sign": lambda pair: -pair.expected,
    "has lost its sign": lambda pair: np.abs(pair.expected),
    "is 1 minus the right one": lambda pair: 1 - pair.expected,
    "is the square of the right one": lambda pair: pair.expected**2,
    "is the square root of the right one": lambda pair: np.sqrt(pair.expected),
    "is one over the right one": lambda pair: 1 / pair.expected,
    "is in reverse order": lambda pair: pair.expected[::-1],
    "is in sorted order": lambda pair: np.sort(pair.expected),
    "has its columns in reverse order": lambda pair: pair.expected[..., ::-1],
    "is too large by the number of rows: a sum in the place of a mean": lambda p: p.expected * p.rows,
    "is too small by the number of rows: a mean in the place of a sum": lambda p: p.expected / p.rows,
    "is n / (n - 1) times the right one, for n rows": lambda p: p.expected * p.rows / np.float64(p.rows - 1),
    "is (n - 1) / n times the right one, for n rows": lambda p: p.expected * (p.rows - 1) / p.rows,
    "is n / (n + 1) times the right one, for n rows": lambda p: p.expected * p.rows / (p.rows + 1),
    "is divided by the number of rows, and not by their total weight": lambda p: (
        p.expected * p.weight / p.rows
    ),
    "is divided by the mean row weight": lambda pair: pair.expected * pair.rows / pair.weight,
}


def _pair(call: Call, finding: Finding) -> _Pair | None:
    numbers = (int, float, np.ndarray, np.number)
    if finding.budget is None or not (
        isinstance(finding.expected, numbers) and isinstance(finding.got, numbers)
    ):
        return None
    expected, got = (np.atleast_1d(np.asarray(side, dtype=float)) for side in (finding.expected, finding.got))
    weight = float(weights_of(call.case.inputs, call.case.rows).sum())
    return (
        _Pair(expected, got, finding.budget, call.case.rows, weight) if expected.shape == got.shape else None
    )


def _fitted(pairs: Sequence[_Pair]) -> Iterator[tuple[str, Distortion]]:
    """Estimate a constant from the entries that are wrong."""
    wrong = [(pair, np.abs(pair.got - pair.expected) > _CLEARLY_WRONG * pair.budget) for pair in pairs]
    expected = np.concatenate([pair.expected[at] for pair, at in wrong])
    got = np.concatenate([pair.got[at] for pair, at in wrong])
    if len(np.unique(expected)) < 3 or not np.isfinite([expected, got]).all():
        return
    if np.ptp(got) == 0:
        yield f"is always {got[0]:.6g}", lambda pair: np.full_like(pair.expected, got[0])
    factor, shift = np.median(got[expected != 0] / expected[expected != 0]), np.median(got - expected)
    size = f"{factor:.4g} times too large" if factor > 1.5 else f"{factor:.6g} times the right one"
    yield f"is always {size}", lambda pair: factor * pair.expected
    yield (
        f"is always too {'large' if shift > 0 else 'small'} by {abs(shift):.4g}",
        lambda p: p.expected + shift,
    )
    low, high = got.min(), got.max()
    yield f"is never above {high:.6g}: it is clipped", lambda pair: np.minimum(pair.expected, high)
    yield f"is never below {low:.6g}: it is clipped", lambda pair: np.maximum(pair.expected, low)
    yield f"is clipped to between {low:.6g} and {high:.6g}", lambda pair: np.clip(pair.expected, low, high)
    for decimals in range(10):
        yield (
            f"is rounded to {decimals} decimals",
            partial(lambda d, pair: np.round(pair.expected, d), decimals),
        )
    yield "is cut to a whole number", lambda pair: np.trunc(pair.expected)


def _fit(distort: Distortion, pair_of: Callable[[Call], _Pair | None], call: Call) -> Fit:
    if (pair := pair_of(call)) is None:
        return Fit.UNKNOWN
    predicted = distort(pair)
    if (np.abs(predicted - pair.expected) <= pair.budget).all():
        return Fit.SILENT
    # The distortion stretches the rounding of the right answer too.
    stretch = 1 + np.abs(predicted).max() / (np.abs(pair.expected).max() or 1)
    # It must also come far nearer than the right answer does, or any wild distortion would fit.
    allowed = np.minimum(2 * stretch * pair.budget, np.abs(pair.got - pair.expected).max() / _CLEARLY_WRONG)
    near = np.abs(pair.got - predicted) <= np.maximum(allowed, pair.budget)
    return Fit.GIVES if near.all() else Fit.DIFFERS


def distorted_answers(conventions: Conventions, failing: Sequence[Call]) -> Iterator[Hypothesis]:
    def compared(call: Call) -> list[Finding]:
        return [call.finding(check.requirement.id, conventions) for check in call.checks]

    wrong = Counter(finding.what for call in failing for finding in compared(call) if not finding.passed)
    for what, _ in wrong.most_common(1):
        # One numbered part of an answer, such as a node, does not stand for the others.
        if re.search(r"\b\d", what):
            return

        def pair_of(call: Call, what: str = what) -> _Pair | None:
            own = [finding for finding in compared(call) if finding.what == what]
            return _pair(call, max(own, key=lambda finding: finding.ratio)) if own else None

        pairs = list(filter(None, map(pair_of, failing)))
        clear = sum(np.any(np.abs(p.got - p.expected) > _CLEARLY_WRONG * p.budget) for p in pairs)
        for words, distort in (*_FIXED.items(), *_fitted(pairs)) if clear >= 3 else ():
            subject = f"the answer for {what}" if what else "the answer"
            yield Hypothesis(f"{subject} {words}.", cache(partial(_fit, distort, pair_of)))

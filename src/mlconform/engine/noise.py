"""Tells whether a difference from a baseline is no more than rounding."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.recording import numbers_of, summary_of
from mlconform.engine.run import Run
from mlconform.numerics.budgets import PRECISIONS
from mlconform.vocabulary.case import admits

_NUDGES = (2, 5, 11, 23)
# One draw of noise is rarely ten times the largest of four others.
_NOISE_MARGIN = 10


def _nudged(run: Run, call: Call, rule: str) -> list[Call]:
    """Repeat a call with its floats a few roundings smaller, which keeps ties, zeros and signs."""
    eps, cases = PRECISIONS[run.conventions["dtype"]].eps, []
    for roundings in _NUDGES:
        inputs = {
            name: value * (1 - roundings * eps) if getattr(value, "dtype", None) == np.float64 else value
            for name, value in call.case.inputs.items()
        }
        if admits(run.operation, inputs, "robust"):
            cases.append(replace(call.case, inputs=inputs))
    return [other for case in cases if (other := run.narrowed({rule}).ask_one(case))]


def _explained_by_noise(call: Call, nudged: list[Call], before: float | str) -> bool:
    now, others = summary_of(call), [summary_of(other) for other in nudged]
    if isinstance(now, str) or isinstance(before, str):
        return any(isinstance(other, str) != isinstance(now, str) for other in others)
    noise = max((abs(other - now) for other in others if isinstance(other, float)), default=0.0)
    return abs(now - before) <= _NOISE_MARGIN * noise


def _is_close(run: Run, call: Call, rule: str, before: float | str) -> bool:
    now = summary_of(call)
    if isinstance(now, str) or isinstance(before, str):
        return now == before
    size = np.abs(numbers_of(call.output)).max(initial=1.0)
    return abs(now - before) <= 2 * _budget(run, call, rule) + PRECISIONS[run.conventions["dtype"]].rounding(
        size
    )


def changed_answer(run: Run, rule: str, before: Mapping[Call, float | str]) -> Call | None:
    """Return a call whose answer differs from the summary that it had before, by more than rounding."""
    changed, noisy = [], 0
    for call, summary in before.items():
        if _is_close(run, call, rule, summary):
            continue
        if not call.problem and _explained_by_noise(call, _nudged(run, call, rule), summary):
            noisy += 1
        elif call.case.level == "core":
            return call
        else:
            changed.append(call)
    # Under the worst stress, noise comes in rare jumps that a few nudges can miss.
    return changed[0] if len(changed) > noisy else None


def _budget(run: Run, call: Call, rule: str) -> float:
    budget = call.finding(rule, run.conventions).budget
    largest = 0.0 if budget is None else float(np.max(budget))
    return largest if math.isfinite(largest) else 0.0


def may_have_flipped(run: Run, call: Call, rule: str, family_fails: bool) -> bool:
    """Say whether rounding alone can move this case between passing and failing."""
    finding = call.finding(rule, run.conventions)
    if 0.5 <= finding.ratio <= 2:
        return True
    if call.case.level == "core" or call.problem:
        return False
    nudged = _nudged(run, call, rule)
    ratios = [other.finding(rule, run.conventions).ratio for other in nudged]
    if any((ratio <= 1) != finding.passed for ratio in ratios):
        return True
    # Where a stress makes the whole error noise, any one case may pass by luck.
    return family_fails and max(ratios, default=0) > 1.1 * min(ratios, default=0)

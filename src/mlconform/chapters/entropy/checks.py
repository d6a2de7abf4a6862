"""Compares with the spec's formulas, and with the bounds that its theorems give."""

import math
from collections.abc import Callable

import numpy as np

from mlconform.chapters.entropy.operations import MOST_LABELS, entropy, gini
from mlconform.chapters.information import entropy_scale, units_in_a_bit
from mlconform.document.exact import formula
from mlconform.vocabulary.findings import Finding, at_least, at_most, within, worst
from mlconform.vocabulary.operation import Inputs, Operation, Trial


def _has_absent_class(inputs: Inputs) -> bool:
    return not inputs["counts"].all()


def _add_checks(
    target: Operation,
    exact: Callable[[Trial], float],
    largest: Callable[[Trial, int], float],
    scale: Callable[[int], float],
) -> None:
    def budget(trial: Trial) -> float | None:
        """Return None for a sample that was too long to send as labels."""
        rows, from_labels = int(trial["counts"].sum()), trial.conventions["input_form"] == "labels"
        if from_labels and rows > MOST_LABELS:
            return None
        return float(trial.precision.rounding(scale(rows), len(trial["counts"]) + rows * from_labels))

    @target.check("value", when=lambda inputs: not _has_absent_class(inputs), exports="output")
    @target.check("absent_classes", when=_has_absent_class, exports="output")
    @target.check("large_counts", exports="output")
    def value(trial: Trial) -> Finding | None:
        allowed = budget(trial)
        return within(trial.output, exact(trial), allowed) if allowed else None

    @target.check("bounds")
    def bounds(trial: Trial) -> Finding | None:
        allowed, present = budget(trial), trial["counts"][trial["counts"] > 0]
        if not allowed:
            return None
        top = largest(trial, len(present))
        if np.ptp(present) == 0:
            return within(trial.output, top, allowed)
        return worst(at_least(trial.output, 0, allowed), at_most(trial.output, top, allowed))


_add_checks(
    entropy,
    exact=lambda trial: formula.entropy(trial["counts"]) * units_in_a_bit(trial),
    largest=lambda trial, classes: math.log2(classes) * units_in_a_bit(trial),
    scale=entropy_scale,
)
_add_checks(
    gini,
    exact=lambda trial: formula.gini(trial["counts"]),
    largest=lambda trial, classes: 1 - 1 / classes,
    scale=lambda rows: 1.0,
)

"""Compares with the spec's formula on the table of counts."""

from dataclasses import replace

import numpy as np

from mlconform.chapters.information import entropy_scale, units_in_a_bit
from mlconform.chapters.information_gain.operations import information_gain, rank_attributes, table_of
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Ints
from mlconform.vocabulary.findings import Finding, at_least, at_most, holds, within, worst
from mlconform.vocabulary.operation import Inputs, Trial


def _budget(trial: Trial) -> float:
    rows = len(trial["labels"])
    return float(trial.precision.rounding(entropy_scale(rows), rows))


def _table(trial: Trial) -> Ints:
    return table_of(trial["values"], trial["labels"])


def _has_unused_codes(inputs: Inputs) -> bool:
    return not all(np.bincount(codes).all() for codes in inputs.values())


def _is_independent(inputs: Inputs) -> bool:
    table = table_of(inputs["values"], inputs["labels"])
    return np.array_equal(table * table.sum(), np.outer(table.sum(axis=1), table.sum(axis=0)))


@information_gain.check("value", when=lambda inputs: not _has_unused_codes(inputs), exports="output")
@information_gain.check("unused_codes", when=_has_unused_codes, exports="output")
def gain_value(trial: Trial) -> Finding:
    expected = formula.information_gain(trial.once(_table)) * units_in_a_bit(trial)
    return within(trial.output, expected, _budget(trial))


@information_gain.check("bounds")
def gain_bounds(trial: Trial) -> Finding | None:
    top = min(formula.entropy(trial.once(_table).sum(axis=axis)) for axis in (0, 1)) * units_in_a_bit(trial)
    return worst(at_least(trial.output, 0, _budget(trial)), at_most(trial.output, top, _budget(trial)))


@information_gain.check("independent", when=_is_independent, exports="output")
def gain_of_independent(trial: Trial) -> Finding:
    return within(trial.output, 0.0, _budget(trial))


@rank_attributes.check("every_column")
def every_column(trial: Trial) -> Finding:
    columns = len(trial.output)
    complete = np.array_equal(np.sort(trial.output), np.arange(columns))
    return holds(complete, f"each of 0 to {columns - 1} once", trial.output)


@rank_attributes.check("order")
def order(trial: Trial) -> Finding | None:
    if not every_column(trial).passed:
        return None
    # The entropy before the split is the same for every column, so what is left decides.
    left = np.array([formula.conditional_entropy(table_of(v, trial["labels"])) for v in trial["rows"].T])
    ranked = left[trial.output]
    # Each column is compared with the worst before it, so that small inversions cannot add up.
    inversion = (np.maximum.accumulate(ranked) - ranked).max()
    finding = at_most(inversion, 0, 2 * _budget(trial))
    return replace(finding, expected=np.argsort(left, kind="stable"), got=trial.output)

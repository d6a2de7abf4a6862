"""Each metric has one judge. Its requirements share the cases out, so that a failure names its kind."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from mlconform.chapters.common import is_unweighted, is_weighted
from mlconform.chapters.metrics import determination  # noqa: F401  It attaches its own checks.
from mlconform.chapters.metrics import operations as ops
from mlconform.chapters.metrics.counts import Sweep, Tally, ratio_budget
from mlconform.chapters.metrics.curves import PR_AXES, ROC_AXES, Curve, Point
from mlconform.document.exact import formula
from mlconform.oracles.materiality import allowed, metric_limit
from mlconform.vocabulary.findings import PASSED, Finding, holds, within
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Judge, Operation, Predicate, Trial

# "raise" is settled before any check runs.
FILLERS = {"zero": 0.0, "half": 0.5, "one": 1.0, "nan": math.nan}


def _near(trial: Trial, expected: float, budget: float | None) -> Finding | None:
    return None if budget is None else within(trial.output, expected, budget)


def _filler(trial: Trial, convention: str) -> Finding:
    return within(trial.output, FILLERS[trial.conventions[convention]], trial.precision.rounding(1.0))


def _tally(trial: Trial) -> Tally:
    return Tally(trial.inputs)


def _classes(trial: Trial, rule: str) -> list[int]:
    """Return the classes that a matrix or an average runs over."""
    names = ["y_true"] if rule == "in_truth" else ["y_true", "y_pred"]
    kept = trial.conventions["weightless_class"] == "kept"
    seen = {
        k for name in names for k in (trial[name].tolist() if kept else ops.labels_in(trial.inputs, name))
    }
    if rule == "seen_or_padded" and len(seen) == 1:
        [lone] = seen
        return [0, lone] if lone and not np.ravel(trial.output)[0] else [lone, lone + 1]
    if rule in ("seen", "seen_or_padded", "in_truth"):
        return sorted(seen)
    return list(range(max(*seen, int(rule == "at_least_two")) + 1))


def confusion_matrix(trial: Trial) -> Finding:
    expected = trial.once(_tally).matrix(_classes(trial, trial.conventions["matrix_classes"]))
    if trial.conventions["matrix_rows"] == "predicted":
        expected = expected.T
    rounded = expected.sum() if is_weighted(trial.inputs) else 0.0
    return within(trial.output, expected, trial.precision.rounding(rounded, len(trial["y_true"])))


def accuracy(trial: Trial) -> Finding:
    rows = len(trial["y_true"])
    expected = formula.accuracy(trial["y_true"], trial["y_pred"], weights_of(trial.inputs, rows))
    return within(trial.output, expected, trial.precision.rounding(1.0, rows))


def _ratio_of_counts(trial: Trial, ratio: Callable[..., float], *counts: int) -> Finding | None:
    if not any(counts):
        return _filler(trial, "zero_division")
    return _near(trial, ratio(*counts), ratio_budget(trial, trial.once(_tally).total, sum(counts)))


def precision(trial: Trial) -> Finding | None:
    tp, fp, _ = trial.once(_tally).outcomes(1)
    return _ratio_of_counts(trial, formula.precision, tp, fp)


def recall(trial: Trial) -> Finding | None:
    tp, _, fn = trial.once(_tally).outcomes(1)
    return _ratio_of_counts(trial, formula.recall, tp, fn)


def _refused(trial: Trial, has_undefined_part: Predicate) -> bool:
    may_refuse = trial.conventions["undefined_part"] == "raise"
    return may_refuse and math.isnan(trial.output) and has_undefined_part(trial.inputs)


def f1(trial: Trial) -> Finding | None:
    if _refused(trial, ops.f1.convention_uses["undefined_part"].applies):
        return PASSED
    return _ratio_of_counts(trial, formula.f1, *trial.once(_tally).outcomes(1))


def _average_f1(trial: Trial, classes: list[int], by_support: bool) -> Finding | None:
    if _refused(trial, ops.has_absent_class):
        return PASSED
    tally = trial.once(_tally)
    outcomes = [tally.outcomes(label) for label in classes]
    unseen = FILLERS[trial.conventions.get("unseen_f1", "zero")]
    scores = [formula.f1(*counts) if any(counts) else unseen for counts in outcomes]
    support = [tally.support[label] for label in classes]
    expected = formula.weighted_f1(scores, support) if by_support else formula.macro_f1(scores)
    return _near(trial, expected, ratio_budget(trial, tally.total, *map(sum, outcomes)))


def macro_f1(trial: Trial) -> Finding | None:
    return _average_f1(trial, _classes(trial, trial.conventions["averaged_classes"]), by_support=False)


def weighted_f1(trial: Trial) -> Finding | None:
    return _average_f1(trial, list(trial.once(_tally).support), by_support=True)


def _sweep(trial: Trial) -> Sweep:
    return Sweep(trial.inputs)


def _area_budget(trial: Trial) -> float | None:
    sweep = trial.once(_sweep)
    return ratio_budget(trial, sweep.total, sweep.positives, sweep.negatives)


def _undefined_area(trial: Trial) -> Finding:
    if not ops.has_emptied_class(trial.inputs):
        return _filler(trial, "undefined_area")
    findings = (within(trial.output, value, trial.precision.rounding(1.0)) for value in FILLERS.values())
    return holds(any(finding.passed for finding in findings), "NaN, 0, 1/2 or 1", trial.output)


def roc_auc(trial: Trial) -> Finding | None:
    if ops.one_class(trial.inputs):
        return _undefined_area(trial)
    return _near(trial, trial.once(_sweep).auc(), _area_budget(trial))


def average_precision(trial: Trial) -> Finding | None:
    if ops.no_positives(trial.inputs):
        return _undefined_area(trial)
    return _near(trial, trial.once(_sweep).pr_area(trial.conventions["pr_area"]), _area_budget(trial))


def _drawn(trial: Trial) -> tuple[Curve, list[Point], float | None]:
    """Return the true curve, the points that were given, and their budget."""
    axes = ROC_AXES if "fpr" in trial.output else PR_AXES
    curve = Curve.of(axes, trial.inputs)
    sweep = curve.sweep
    other = sweep.negatives if axes == ROC_AXES else sweep.tp[1] + sweep.fp[1]
    given = list(zip(trial.output[axes[0]].tolist(), trial.output[axes[1]].tolist()))
    budget = ratio_budget(trial, sweep.total, sweep.positives, other)
    return curve, given, budget and allowed(trial, budget, metric_limit, 1.0)


def curve_points(trial: Trial) -> Finding | None:
    curve, given, budget = trial.once(_drawn)
    if budget is None:
        return None
    if not curve.defined:
        return curve.compare_defined_axis(given, budget)
    return curve.compare(given, trial.conventions.get("end_points") == "both", budget)


def curve_thresholds(trial: Trial) -> Finding | None:
    curve, given, budget = trial.once(_drawn)
    if budget is None or "thresholds" not in trial.output:
        return None
    strict = trial.conventions["threshold_rule"] == "above"
    return curve.compare_thresholds(given, trial.output["thresholds"].tolist(), strict, budget)


def _reversed_rows(inputs: Inputs) -> list[Inputs]:
    return [{name: values[::-1] for name, values in inputs.items()}]


def row_order(trial: Trial) -> Finding | None:
    budget = _area_budget(trial)
    if budget is None:
        return None
    return within(trial.others[0].output, trial.output, 2 * budget, "the result with the rows reversed")


def _has_ties(inputs: Inputs) -> bool:
    return len(np.unique(inputs["scores"])) < len(inputs["scores"])


def _no_hits(inputs: Inputs) -> bool:
    return not (inputs["y_true"] & inputs["y_pred"]).any()


def _bind(metric: Operation, judge: Judge, usual: str, **special: Predicate) -> None:
    """Give each unweighted case to the first special requirement that fits it, or else to the usual one."""
    check = partial(metric.check, exports="output" if metric.signature.returns else "")

    def belongs_to(name: str, inputs: Inputs) -> bool:
        return is_unweighted(inputs) and name == next((k for k in special if special[k](inputs)), usual)

    for name in (usual, *special):
        check(name, when=partial(belongs_to, name))(judge)
    check("row_weights", when=is_weighted)(judge)
    check("weight_unit", when=is_weighted)(judge)
    if metric in ops.RANKING:
        check("order_only", when=is_unweighted)(judge)


_bind(ops.confusion_matrix, confusion_matrix, "counts", absent_classes=ops.has_absent_class)
_bind(ops.accuracy, accuracy, "value")
_bind(ops.precision, precision, "value", undefined=ops.nothing_flagged)
_bind(ops.recall, recall, "value", undefined=ops.no_positives)
_bind(ops.f1, f1, "value", undefined=ops.no_positive_at_all, no_hits=_no_hits)
_bind(ops.macro_f1, macro_f1, "value", absent_classes=ops.has_absent_class)
_bind(ops.weighted_f1, weighted_f1, "value", absent_classes=ops.has_absent_class)
_bind(ops.roc_curve, curve_points, "points", undefined=ops.one_class, ties=_has_ties)
_bind(ops.pr_curve, curve_points, "points", undefined=ops.no_positives, ties=_has_ties)
_bind(ops.roc_auc, roc_auc, "value", undefined=ops.one_class, ties=_has_ties)
_bind(ops.average_precision, average_precision, "value", undefined=ops.no_positives, ties=_has_ties)

for _metric in (ops.roc_curve, ops.pr_curve):
    _metric.check("thresholds", when=lambda inputs: not ops.one_class(inputs))(curve_thresholds)
for _metric in (ops.roc_auc, ops.average_precision):
    _metric.check("row_order", families=["tied"], also=_reversed_rows)(row_order)

"""How far a right answer may lie from the true one."""

import numpy as np

from mlconform.oracles.boosting.ensembles import GUARD
from mlconform.vocabulary.operation import Trial


@np.errstate(all="ignore")
def budget_of(operation, inputs, conventions, value, field=None):
    """Return the budget of a result, or of one field of it. None means that the input cannot be judged."""
    trial = Trial(inputs, {field: value} if field else value, conventions, "core")
    derive = _DERIVED.get(operation.name, _DERIVED.get(operation.signature.chapter))
    return derive(trial, value) if derive else _from_checks(operation, trial, value)


def _from_checks(operation, trial, value):
    """Take the budget with which a core requirement compares this value, so the two cannot disagree."""
    for check in operation.checks.values():
        if (
            check.requirement.level == "core"
            and not (check.also or check.families)
            and check.when(trial.inputs)
        ):
            finding = check.judge(trial)
            if finding and finding.budget is not None and np.shape(finding.got) == np.shape(value):
                return finding.budget
    return None


def _sum_of_rows(trial, value):
    """Counts, shares and means over the rows: one sum and one division."""
    y = trial["y_true"] if "y_true" in trial else trial["y"]
    return trial.precision.rounding(max(1, np.abs(y).max(), np.abs(value).max(initial=0)), len(y))


def _sum_of_members(trial, value):
    """Each member has the budget of a sum over the rows, and what it gets wrong the next inherits."""
    members = trial.inputs.get("rounds") or trial["n_estimators"]
    return members * (2 * _sum_of_rows(trial, value) + GUARD * max(1, np.abs(trial["y"]).max()))


def _backpropagation(trial, value):
    """A score is a sum of sums, and its error is multiplied by an output weight and a feature at the most."""
    X, W, b, v, c = (np.abs(trial[name]) for name in "XWbvc")
    hidden = 1 + (X @ W + b).max()
    scale = (1 + hidden * v.sum() + c) * max(hidden, v.max() * max(1, X.max()))
    rows = len(X) if trial.conventions["loss_scale"] == "sum" else 1
    return trial.precision.rounding(rows * scale, len(X) + sum(W.shape))


# The checks of these search among ties and open choices, or compare several fields at once.
_DERIVED = {
    "bootstrap": lambda trial, value: 0.0,
    "r2": None,
    "metrics": _sum_of_rows,
    "trees": _sum_of_rows,
    "knn": _sum_of_rows,
    "boosting": _sum_of_members,
    "bagging": _sum_of_members,
    "random_forest": _sum_of_members,
    "mlp_gradient": _backpropagation,
}

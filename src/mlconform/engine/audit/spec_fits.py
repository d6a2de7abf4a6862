"""Reads a fit in the spec's own terms: an operation, its settings and the fields of its output."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.numerics.rows import Rows
from mlconform.oracles.loss_scale import loss_divisor
from mlconform.oracles.sparse.problem import penalties_of
from mlconform.oracles.svm.problem import row_costs
from mlconform.targets.worker.fitted.fit import Fit
from mlconform.vocabulary.operation import Conventions

_LOSSES = {
    **dict.fromkeys(["least_squares", "ridge", "lasso", "elastic_net"], "squared"),
    **dict.fromkeys(["logistic_regression", "softmax_regression"], "logistic"),
    "poisson_regression": "poisson",
    "linear_svm": "hinge",
    "svr": "epsilon",
}
_WITH_OFFSET = ("squared", "logistic", "poisson")
_TREES = ("decision_tree", "regression_tree")
OPERATIONS = (*_LOSSES, "kernel_svm", "perceptron", *_TREES)
CLASSIFIERS = (
    "logistic_regression",
    "softmax_regression",
    "linear_svm",
    "kernel_svm",
    "perceptron",
    "decision_tree",
)

Values = Mapping[str, Any]


def _penalties(operation: str, settings: Values, conventions: Conventions, total: float) -> dict[str, float]:
    # These are for rows of any weights, and depend on their total alone.
    one_row = {**settings, "y": np.zeros(1), "sample_weight": np.array([total])}
    if "C" in settings:
        return {"l2": total / float(row_costs(one_row, conventions)[0])}
    if operation in ("lasso", "elastic_net"):
        return dict(zip(("l1", "l2"), penalties_of(one_row, conventions)))
    return {"l2": settings.get("penalty", 0.0) * loss_divisor(conventions.get("loss_scale", "sum"), total)}


def _several(operation: str, conventions: Conventions) -> str:
    if "svm" in operation:
        return "ovo" if conventions["machines"] == "one_against_one" else "ovr"
    return (
        "softmax"
        if conventions.get("multiclass", "softmax") == "softmax" and operation != "perceptron"
        else "ovr"
    )


def refusal(settings: Values, conventions: Conventions) -> str:
    """Name a variant that has no audit, if one is declared."""
    plain = {"reference_class": "none", "two_classes": "both_vectors", "rest_probabilities": "normalised"}
    plain |= {"decimals": "all", "guard": "no"}
    if settings.get("kernel", "linear") != "linear":
        plain |= {"hinge": "plain", "penalized_intercept": "no"}
    odd = (
        f"{name}={conventions[name]}"
        for name, value in plain.items()
        if conventions.get(name, value) != value
    )
    return next(odd, "")


def _linear_answer(fields: Values, width: int) -> dict[str, Any]:
    weights = fields.get("machine_weights", fields.get("weights"))
    if weights is None:
        return {}
    weights = np.atleast_2d(np.asarray(weights, dtype=float))
    intercept = np.ravel(fields.get("machine_intercepts", fields.get("intercept", np.zeros(len(weights)))))
    if weights.ndim != 2 or weights.shape[1] != width or len(intercept) != len(weights):
        raise UsageError(
            f"There should be {width} weights and one intercept for each score. The weights have the shape "
            f"{weights.shape}, and there are {len(intercept)} intercepts."
        )
    return {"weights": weights, "intercept": intercept.astype(float)}


def _dual_answer(fields: Values, rows: Rows, signs: Any) -> dict[str, Any]:
    if "duals" not in fields or "intercept" not in fields:
        return {}
    duals = np.ravel(fields["duals"]).astype(float)
    if len(duals) != rows.count:
        raise UsageError(
            f"There should be one dual for each of the {rows.count:,} rows, and there are {len(duals):,}."
        )
    used = np.flatnonzero(duals)
    return {
        "duals": (duals * signs)[used, None],
        "vectors": rows[used],
        "intercept": np.ravel(fields["intercept"]),
    }


def _tree_fit(operation: str, settings: Values, conventions: Conventions, fields: Values) -> Fit:
    if "tree" not in fields:
        raise UsageError(f"An audit of {operation} needs the field tree.")
    numbers = (
        "absolute"
        if settings.get("absolute_error") or conventions.get("own_error") == "absolute"
        else "squared"
    )
    rules = {
        "criterion": settings.get("criterion", conventions["criterion"])
        if operation in CLASSIFIERS
        else numbers,
        "max_depth": settings["max_depth"] - int(conventions["root_depth"]),
        "min_leaf": settings["min_samples_leaf"],
        "min_split": settings["min_samples_split"],
        "min_gain": settings["min_gain"],
        "other_gain": conventions["gain_limit"] == "node",
    }
    problem = {"growth": rules, "members": 1, "at_threshold": conventions["at_threshold"]}
    return Fit(
        "trees",
        operation,
        {**problem, "rounds_columns": conventions["dtype"] == "float32"},
        {"trees": [fields["tree"]]},
    )


def fit_of(
    operation: str,
    settings: Values,
    conventions: Conventions,
    fields: Values,
    rows: Rows,
    signs: Any,
    total: float,
) -> Fit:
    """`signs` are those of the rows' duals, and `total` is the sum of the rows' weights."""
    if variant := refusal(settings, conventions):
        raise UsageError(f"The variant {variant} of {operation} is not understood, so there is no verdict.")
    if operation in _TREES:
        fit = _tree_fit(operation, settings, conventions, fields)
    else:
        problem: dict[str, Any] = {
            **_penalties(operation, settings, conventions, total),
            "fit_intercept": settings.get("fit_intercept", True),
            "several": _several(operation, conventions),
            "epsilon": settings.get("epsilon", 0.0),
        }
        if conventions.get("penalized_intercept") == "yes":
            problem["constant"] = 1.0
        is_squared = conventions.get("hinge") == "squared"
        answer, duals = _linear_answer(fields, rows.width), _dual_answer(fields, rows, signs)
        if operation == "softmax_regression" and len(answer.get("weights", ())) == 2:
            # Only the difference of two vectors counts, and sharing it between them halves its penalty.
            answer = {name: np.diff(values, axis=0) for name, values in answer.items()}
            problem["l2"] /= 2
        if settings.get("kernel", "linear") == "linear":
            problem["loss"] = "squared_" * is_squared + _LOSSES.get(operation, "hinge")
            answer = answer or (
                duals and {"weights": duals["duals"].T @ duals["vectors"], "intercept": duals["intercept"]}
            )
            if problem["loss"] in _WITH_OFFSET and len(answer.get("weights", ())) == 1:
                problem["offset_name"] = "offset"
            fit = Fit("perceptron" if operation == "perceptron" else "linear", operation, problem, answer)
        else:
            kernel = {
                name: settings[name] for name in ("kernel", "gamma", "degree", "coef0") if name in settings
            }
            fit = Fit("machine", operation, {**kernel, **problem, "C": 1 / problem["l2"]}, duals)
        for name, power in (("penalty", 1), ("C", 1 if conventions.get("c_multiplies") == "penalty" else -1)):
            fit.strength = (name, settings[name], power) if settings.get(name) else fit.strength
    fit.problem["classifies"] = operation in CLASSIFIERS
    fit.single_precision = conventions["dtype"] == "float32"
    return fit

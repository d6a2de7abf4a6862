"""Which inputs the machines are given, and the forms in which they may answer."""

from typing import Any

import numpy as np

from mlconform.chapters.common import linear_record, valid_weights
from mlconform.oracles.svm.kernels import Kernel
from mlconform.oracles.svm.machines import counted_classes, has_several_classes
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs
from mlconform.vocabulary.shapes import read_numbers

CORE_COSTS = (1e-3, 100)
CORE_STIFFNESS = 1e3
CORE_ENTRY = 100
CORE_GAMMA = 100
KERNEL_SETTINGS = {"linear": set(), "rbf": {"gamma"}, "poly": {"gamma", "degree", "coef0"}}

_TABLES = {"scores": "machine_scores", "weights": "machine_weights", "intercept": "machine_intercepts"}


def _is_valid(inputs: Inputs) -> bool:
    kernel = Kernel.of(inputs)
    described = kernel.name in KERNEL_SETTINGS and KERNEL_SETTINGS[kernel.name] <= inputs.keys()
    semi_definite = kernel.gamma > 0 and kernel.degree >= 1 and kernel.coef0 >= 0
    return inputs["C"] > 0 and valid_weights(inputs) and described and semi_definite


def is_valid_classification(inputs: Inputs) -> bool:
    classes = np.unique(inputs["y"])
    numbered = np.array_equal(classes, np.arange(len(classes)))
    announced = "class_count" not in inputs or inputs["class_count"] == len(classes) > 2
    return _is_valid(inputs) and numbered and announced and len(counted_classes(inputs)) > 1


def is_valid_regression(inputs: Inputs) -> bool:
    return _is_valid(inputs) and inputs["epsilon"] >= 0


def is_ordinary(inputs: Inputs) -> bool:
    X, kernel, weights = inputs["X"], Kernel.of(inputs), weights_of(inputs, len(inputs["y"]))
    stiffness = inputs["C"] * weights.max() * kernel.diagonal(X).max()
    modest = max(np.abs(X).max(), np.abs(inputs["y"]).max()) <= CORE_ENTRY and kernel.gamma <= CORE_GAMMA
    priced = CORE_COSTS[0] <= inputs["C"] <= CORE_COSTS[1] and weights.min() > 0
    announced = "class_count" in inputs or not has_several_classes(inputs)
    return priced and stiffness <= CORE_STIFFNESS and modest and announced


def has_weightless_class(inputs: Inputs) -> bool:
    return len(counted_classes(inputs)) <= inputs["y"].max()


def read_classifier(output: Any, inputs: Inputs) -> Any:
    if has_several_classes(inputs):
        return _read_machines(output, inputs)
    record = output if "kernel" in inputs else linear_record(output, inputs["X"].shape[1])
    if not isinstance(record, dict):
        return record
    record = {name: value for name, value in record.items() if name not in _TABLES.values()}
    scores = record.get("scores")
    if (
        isinstance(scores, list)
        and len(scores) > 1
        and all(isinstance(row, list) and len(row) == 2 for row in scores)
    ):
        # One against the rest fits two classes twice, as mirror images.
        record["scores"] = np.diff(read_numbers("the field scores", scores), axis=1) / 2
    if isinstance(record.get("labels"), list):
        return {**record, "labels": [_as_class(label) for label in record["labels"]]}
    return record


def _as_class(label: Any) -> Any:
    return 0 if label in (-1, [-1]) else label


def _read_machines(output: Any, inputs: Inputs) -> Any:
    if not isinstance(output, dict) or output.get("labels") is None:
        raise Malformed("with three or more classes, the result should be a record that has labels")
    # A class of no weight may have machines or not. And a descent is followed by its labels alone.
    if has_weightless_class(inputs) or inputs.keys() & {"steps", "step_size"}:
        return {"labels": output["labels"]}
    return {_TABLES.get(name, name): value for name, value in output.items() if name != "duals"}


def read_regressor(output: Any, inputs: Inputs) -> Any:
    if inputs["kernel"] == "linear":
        return linear_record(output, inputs["X"].shape[1])
    return {**output, "weights": None} if isinstance(output, dict) else output

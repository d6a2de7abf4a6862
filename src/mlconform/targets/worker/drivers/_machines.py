"""Finds out whether a support vector classifier takes three or more classes, and reads such a fit."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..calling.models import Estimator, Model
from ..values import to_json
from ._fitting import answers

TWO_CLASSES = "it is written for two classes"
JOINT = "it fits all the classes in one problem, which is not specified"

# Four clusters that lines separate, even through the origin. They all lie on one side of it, and are of
# unequal sizes, so that the weights of separate machines do not sum to zero.
_CENTRES = np.array([[3, 0.5], [1, 2], [-2, 4], [-2, -0.5]])
_Y = np.array([0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 0, 1])
_X = _CENTRES[_Y] + np.column_stack([np.arange(len(_Y)) % 3 - 1, np.arange(len(_Y)) % 5 - 2]) / 8
_BRIEF = {"C": 1.0, "gamma": 0.5, "steps": 100, "step_size": 0.01, "max_iterations": 1000}
_MOST_LINES = 3_000_000


class _Endless(BaseException):
    """It is no Exception, so that the target's own handlers let it pass."""


@contextmanager
def _within_lines(most: int) -> Iterator[None]:
    """A solver for two classes may never meet its stopping rule on a third."""
    lines, earlier = iter(range(most)), sys.gettrace()

    def count(frame: Any, event: str, argument: Any) -> Any:
        if next(lines, None) is None:
            raise _Endless
        return count

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(earlier)


@functools.lru_cache(maxsize=None)
def why_no_machines(estimator: Estimator, prepare: Callable[[Estimator, dict[str, Any]], Any]) -> str:
    """A model claims several classes if it names three. A table of scores may only be passed on."""
    linear = "weights" in estimator.signature["fields"]
    inputs = {"X": _X.copy(), "y": _Y.copy(), "kernel": "linear" if linear else "rbf", **_BRIEF}
    try:
        with _within_lines(_MOST_LINES):
            model = estimator.fit(prepare(estimator, inputs))
            record = read_machines(model, _X.copy(), linear)
        labels = np.asarray(record["labels"], dtype=float).reshape(len(_Y))
    except (Exception, SystemExit, _Endless):
        return TWO_CLASSES
    if (labels % 1).any() or len(np.unique(labels[labels >= 0])) < 3:
        return TWO_CLASSES
    kept = getattr(model.own, "__dict__", {}).values()
    return JOINT if any(map(_cancels_over_classes, [*record.values(), *kept])) else ""


def _cancels_over_classes(table: Any) -> bool:
    """A joint loss sees only differences between the classes, so its penalty makes their weights cancel."""
    if not (isinstance(table, np.ndarray) and table.ndim == 2 and table.dtype.kind == "f"):
        return False
    if len(_CENTRES) not in table.shape or min(table.shape) < 2:
        return False
    sums = table.sum(axis=table.shape.index(len(_CENTRES)))
    return bool(np.abs(sums).max() < 0.05 * np.abs(table).max())


def read_machines(model: Model, rows: Any, linear: bool) -> dict[str, Any]:
    """Keep the labels, and whatever has the shape of a table of machines."""
    shown = answers(model, rows, ("scores", "labels"))
    record = {"labels": to_json(shown.get("labels"))}
    scores = np.asarray(to_json(shown.get("scores", [])), dtype=float)
    if scores.ndim == 2 and len(scores) == len(rows) and scores.shape[1] > 1:
        record["machine_scores"] = scores
    weights, intercepts = (
        getattr(model.own, name, None) if linear else None for name in ("coef_", "intercept_")
    )
    if isinstance(weights, np.ndarray) and intercepts is not None:
        count, columns = np.size(intercepts), rows.shape[1]
        # A square table may lie either way round.
        if weights.shape == (count, columns) and count not in (1, columns):
            record.update(machine_weights=weights, machine_intercepts=np.ravel(intercepts))
    return record

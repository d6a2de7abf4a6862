"""The perceptron, with the mistakes that it has counted."""

from __future__ import annotations

from typing import Any

from ..calling.models import Estimator
from ..names import is_called
from ._fitting import answers, rows_to_predict, with_care
from ._registry import driver

_MISTAKES = r"(?:n_|num_|total_)?(?:errors|mistakes|updates|misclassifi\w+)(?:_per_epoch|_count|_history)?"


def _mistakes(model: Any) -> int | None:
    """Read a count, or a list of one for each pass. Other numbers under such a name are rates or losses."""
    for name, value in getattr(model, "__dict__", {}).items():
        counts = value if isinstance(value, list) else [value]
        if is_called(name, _MISTAKES) and counts and all(type(count) is int for count in counts):
            return sum(counts)
    return None


# scikit-learn stops once the loss has not fallen for a few passes, with or without mistakes left.
@driver(sets={"fit_intercept": "=True", "n_iter_no_change": "=1000000000"})
def perceptron(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model = estimator.fit(with_care(estimator, inputs))
    record = answers(model, rows_to_predict(inputs), ("scores", "labels"))
    return {**record, **model.coefficients(inputs["X"].shape[1]), "mistakes": _mistakes(model.own)}

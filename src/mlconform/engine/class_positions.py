"""Says where an iterative fit of several classes is, from tables with one column for each class."""

from typing import Any

import numpy as np

from mlconform.engine.climb import Position
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs

# Scores that diverge leave probabilities that stand still. No core probability comes near this one.
_SATURATED = 1e-7


def shows_several_classes(fit: dict[str, Any], inputs: Inputs) -> bool:
    tables = any(np.ndim(fit.get(name, 0)) == 2 for name in ("weights", "scores", "probabilities"))
    return tables or (fit.keys() <= {"labels", "converged"} and len(np.unique(inputs["y"])) > 2)


def position_among_classes(fit: dict[str, Any], inputs: Inputs, backwards: bool) -> Position | None:
    """A shift that all classes share changes no prediction, so it is no part of the position."""
    y, X = inputs["y"], inputs["X"]
    if "weights" in fit:
        table = _centred(np.vstack([fit.get("intercept", np.zeros(len(fit["weights"]))), fit["weights"].T]))
        return Position(table.ravel(), False, _trend(table[0] + X @ table[1:], inputs))
    order = -1 if backwards and "queries" not in inputs else 1
    if "scores" in fit or "probabilities" in fit:
        if "scores" not in fit and fit["probabilities"].min() < _SATURATED:
            return None
        scores = _centred(fit["scores"] if "scores" in fit else np.log(fit["probabilities"]))
        return Position(scores[::order].ravel(), False, _trend(scores, inputs))
    votes = (fit["labels"][:, None] == np.unique(y)).astype(float)
    return Position(fit["labels"][::order].astype(float), True, _trend(votes, inputs))


def _centred(table: Floats) -> Floats:
    return table - table.mean(axis=1, keepdims=True)


def _trend(scores: Floats, inputs: Inputs) -> float:
    """Positive if a class scores higher on its own rows. The queries begin with the rows."""
    own = inputs["y"][:, None] == np.unique(inputs["y"])
    if len(scores) < len(own) or scores.shape[1] != own.shape[1]:
        return 0.0
    weights = weights_of(inputs, len(own))
    surprise = own - np.average(own, axis=0, weights=weights)
    return float(weights @ (surprise * (scores[: len(own)] - scores[0])).sum(axis=1))

"""AdaBoost, gradient boosting, second-order boosting and the cascade."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._boosting import Boosting
from mlconform_reference._growing import Limits, as_record, grow
from mlconform_reference._inputs import (
    Floats,
    Ints,
    Record,
    class_labels,
    matrix,
    numbers,
    positive,
    query_rows,
    row_weights,
    vector,
    whole,
)
from mlconform_reference.trees import tree_values


def adaboost(
    X: ArrayLike,
    y: ArrayLike,
    rounds: int,
    *,
    learning_rate: float = 1.0,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Return a weighted vote of stumps. An error of 0 or 1/2 ends the rounds early."""
    X, rate = matrix("X", X), positive("learning_rate", learning_rate)
    y, s = class_labels("y", y, len(X), classes=2), row_weights(sample_weight, len(X))
    if len(set(y)) < 2:
        raise ValueError("y must hold both the labels 0 and 1")
    if not s.all():
        raise ValueError("sample_weight must be positive")
    queries, stumps, alphas, errors = query_rows(queries, X), [], [], []
    for _ in range(whole("rounds", rounds)):
        s = s / s.sum()
        stump = least_error_stump(X, y, s)
        margins = (2 * y - 1) * stump_votes(stump, X)
        error = min(s[margins < 0].sum(), 0.5)
        alpha = rate * member_weight(error)
        stumps.append(stump)
        alphas.append(alpha)
        errors.append(error)
        if error in (0, 0.5):
            break
        s = s * np.exp(-alpha * margins)
    scores = np.sum(
        [alpha * stump_votes(stump, queries) for alpha, stump in zip(alphas, stumps)],
        axis=0,
    )
    members = {
        "trees": stumps,
        "member_weights": np.array(alphas),
        "member_errors": np.array(errors),
    }
    return {**members, "scores": scores, "predictions": (scores > 0).astype(np.int64)}


def least_error_stump(X: Floats, y: Floats | Ints, s: Floats) -> Record:
    """Return the stump that gets the most weight right. A leaf holds its class."""

    def weight_right(u: Floats, v: Floats) -> Floats:
        return u.max(axis=0) + v.max(axis=0)

    counts = np.stack([s * (1 - y), s * y])
    return as_record(
        grow(X, counts, weight_right, np.argmax, limits=Limits(max_depth=1))
    )


def stump_votes(stump: Record, X: Floats) -> Floats:
    """Return +1 for the rows that get class 1, and -1 for the others."""
    return 2.0 * tree_values(stump, X) - 1


def member_weight(error: float) -> float:
    # A stump without mistakes would weigh infinitely much. Alone, any weight will do.
    return np.log((1 - error) / error) / 2 if error else 1.0


def gradient_boosting(
    X: ArrayLike,
    y: ArrayLike,
    rounds: int,
    *,
    loss: str = "squared",
    learning_rate: float = 1.0,
    max_depth: int = 1,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Add up least-squares trees on the residuals, with a Newton step in each leaf."""
    task = Boosting(X, y, loss, learning_rate, sample_weight, queries)
    return task.run(
        rounds, lambda g, h: task.tree(g, h, max_depth, split_weights=task.s)
    )


def newton_boosting(
    X: ArrayLike,
    y: ArrayLike,
    rounds: int,
    penalty: float,
    *,
    loss: str = "squared",
    split_cost: float = 0.0,
    min_child_weight: float = 0.0,
    initial_score: float | None = None,
    learning_rate: float = 1.0,
    max_depth: int = 1,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Add up trees that are grown on the penalised second-order objective."""
    task = Boosting(X, y, loss, learning_rate, sample_weight, queries)
    positive("penalty", penalty, or_zero=True)
    positive("split_cost", split_cost, or_zero=True)
    positive("min_child_weight", min_child_weight, or_zero=True)
    start = (
        None
        if initial_score is None
        else float(numbers("initial_score", initial_score, 0))
    )
    return task.run(
        rounds,
        lambda g, h: task.tree(g, h, max_depth, penalty, split_cost, min_child_weight),
        start,
    )


def cascade(scores: ArrayLike, thresholds: ArrayLike) -> Record:
    """Accept the rows that pass every stage. A score equal to its threshold passes."""
    scores = matrix("scores", scores)
    alive = np.logical_and.accumulate(
        scores >= vector("thresholds", thresholds, scores.shape[1]), axis=1
    )
    return {
        "accepted": alive[:, -1].astype(np.int64),
        "stages": 1 + alive[:, :-1].sum(axis=1),
    }

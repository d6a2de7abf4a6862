"""AdaBoost, gradient boosting, second-order boosting and the cascade."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._boosting import (
    Boosting,
    count_classes,
    require_class_count,
)
from mlconform_reference._boosting_losses import column_softmax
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
    class_count: int | None = None,
    learning_rate: float = 1.0,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Return a weighted vote of stumps. No error, or that of chance, ends it."""
    X, rate = matrix("X", X), positive("learning_rate", learning_rate)
    y, s = class_labels("y", y, len(X)), row_weights(sample_weight, len(X))
    require_class_count(y, class_count)
    if not s.all():
        raise ValueError("sample_weight must be positive")
    K, stumps, alphas, errors = count_classes(y), [], [], []
    chance = 1 - 1 / K
    for _ in range(whole("rounds", rounds)):
        s = s / s.sum()
        stump = least_error_stump(X, y, s)
        margins = np.where(tree_values(stump, X) == y, 1, -1)
        error = min(s[margins < 0].sum(), chance)
        alpha = rate * member_weight(error, K)
        stumps.append(stump)
        alphas.append(alpha)
        errors.append(error)
        if error in (0, chance):
            break
        s = s * np.exp(-alpha * margins)
    members = {
        "trees": stumps,
        "member_weights": np.array(alphas),
        "member_errors": np.array(errors),
    }
    return members | weighted_vote(stumps, alphas, K, query_rows(queries, X))


def least_error_stump(X: Floats, y: Ints, s: Floats) -> Record:
    """Return the stump that gets the most weight right. A leaf holds its class."""

    def weight_right(u: Floats, v: Floats) -> Floats:
        return u.max(axis=0) + v.max(axis=0)

    counts = s * (y == np.arange(y.max() + 1)[:, None])
    return as_record(
        grow(X, counts, weight_right, np.argmax, limits=Limits(max_depth=1))
    )


def member_weight(error: float, K: int) -> float:
    # A stump without mistakes would weigh infinitely much. Alone, any weight will do.
    return (np.log((1 - error) / error) + np.log(K - 1)) / 2 if error else 1.0


def weighted_vote(
    stumps: list[Record], alphas: list[float], K: int, queries: Floats
) -> Record:
    """Give each member's weight to the class that it predicts."""
    tally = np.zeros((K, len(queries)))
    for stump, alpha in zip(stumps, alphas):
        tally += alpha * (tree_values(stump, queries) == np.arange(K)[:, None])
    scores = {"scores": tally[1] - tally[0]} if K == 2 else {"class_scores": tally.T}
    return scores | {
        "class_probabilities": column_softmax(2 * tally).T,
        "predictions": tally.argmax(axis=0),
    }


def gradient_boosting(
    X: ArrayLike,
    y: ArrayLike,
    rounds: int,
    *,
    loss: str = "squared",
    class_count: int | None = None,
    absolute_error: bool = False,
    learning_rate: float = 1.0,
    max_depth: int = 1,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Add up least-squares trees on the gradients, with the best step in each leaf."""
    task = Boosting(X, y, loss, learning_rate, sample_weight, queries, absolute_error)
    require_class_count(task.y, class_count)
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
    class_count: int | None = None,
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
    require_class_count(task.y, class_count)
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

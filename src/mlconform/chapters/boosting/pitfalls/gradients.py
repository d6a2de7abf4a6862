"""Mistakes in gradient boosting, some of which Newton boosting shares."""

import numpy as np

from mlconform.chapters.boosting.operations import gradient_boosting, newton_boosting
from mlconform.numerics.arrays import Floats
from mlconform_reference import boosting as right
from mlconform_reference._boosting import Boosting
from mlconform_reference._inputs import Record
from mlconform_reference.odds import sigmoid
from mlconform_reference.trees import tree_values


@gradient_boosting.pitfall("leaves")
def rate_only_in_predictions(
    X: Floats, y: Floats, rounds: int, loss: str, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """Training takes full steps, and the learning rate is applied afterwards.

    Each tree must be fitted to the residuals that the shrunken trees leave.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    trees = iter(right.gradient_boosting(X, y, rounds, loss=loss, max_depth=max_depth)["trees"])
    return task.run(rounds, lambda g, h: {**(tree := next(trees)), "value": learning_rate * tree["value"]})


@gradient_boosting.pitfall("leaves")
def doubled_gradient(
    X: Floats, y: Floats, rounds: int, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """The trees are fitted to twice the residuals.

    That is the gradient of the square without its half. Each step is twice too long.
    """
    task = Boosting(X, y, "squared", learning_rate, queries=queries)
    return task.run(rounds, lambda g, h: task.tree(2 * g, h, max_depth))


@gradient_boosting.pitfall("splits", "leaves")
def stale_residuals(
    X: Floats, y: Floats, rounds: int, loss: str, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """The residuals are computed once, before the loop.

    Every round then adds the same tree.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    [g], [h] = task.derivatives(np.full((1, len(y)), task.loss.best_constants()))
    return task.run(rounds, lambda *_: task.tree(g, h, max_depth))


@gradient_boosting.pitfall("splits")
def one_level_too_deep(
    X: Floats, y: Floats, rounds: int, loss: str, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """The trees are one level too deep.

    A node whose depth equals the limit is a leaf, and the root has depth 0.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth + 1, split_weights=task.s))


@gradient_boosting.pitfall("rounds")
def start_counts_as_a_round(
    X: Floats, y: Floats, rounds: int, loss: str, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """There is one tree too few.

    The starting constant is not one of the rounds.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    fit = task.run(
        max(rounds - 1, 1), lambda g, h: task.tree(g, h * (rounds > 1), max_depth, split_weights=task.s)
    )
    return {**fit, "trees": fit["trees"][: rounds - 1]}


@gradient_boosting.pitfall("initial_score")
def probability_as_start(
    X: Floats, y: Floats, rounds: int, loss: str, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """The scores start at the mean of the labels.

    Under logistic loss a score is a log-odds, so take the logit of that mean.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth, split_weights=task.s), y.mean())


@gradient_boosting.pitfall("scores")
def start_forgotten(
    X: Floats, y: Floats, rounds: int, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """Predictions add up the trees and leave out the starting score.

    The trees only hold corrections to it.
    """
    fit = right.gradient_boosting(X, y, rounds, learning_rate=learning_rate, max_depth=max_depth)
    scores = np.sum([tree_values(tree, X if queries is None else queries) for tree in fit["trees"]], axis=0)
    return {**fit, "scores": scores, "predictions": scores}


@gradient_boosting.pitfall("scores")
@newton_boosting.pitfall("scores")
def first_column_forgotten(X: Floats, y: Floats, rounds: int, loss: str, penalty: float = 0.0) -> Record:
    """The probability of class 0 is left at its start.

    It is 1 less the probability of class 1, after every round.
    """
    task = Boosting(X, y, loss, 1.0)
    fit = task.run(rounds, lambda g, h: task.tree(g, h, 1, penalty))
    if loss == "logistic":
        fit["class_probabilities"] = np.column_stack(
            [np.full(len(y), 1 - y.mean()), fit.pop("probabilities")]
        )
    return fit


@gradient_boosting.pitfall("several_classes")
@newton_boosting.pitfall("several_classes")
def shares_as_start(
    X: Floats,
    y: Floats,
    rounds: int,
    loss: str,
    class_count: int | None,
    learning_rate: float,
    max_depth: int,
    queries: Floats | None,
    penalty: float | None = None,
) -> Record:
    """The scores of several classes start at their shares of the rows.

    The softmax undoes a logarithm, so start at the logarithms of the shares.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    start = np.bincount(y.astype(np.int64)) / len(y) if class_count else None
    return task.run(rounds, lambda g, h: either_tree(task, g, h, max_depth, penalty), start)


def either_tree(task: Boosting, g: Floats, h: Floats, max_depth: int, penalty: float | None) -> Record:
    """Grow a tree of Newton boosting if there is a penalty, and else one of gradient boosting."""
    return task.tree(g, h, max_depth, penalty or 0.0, split_weights=task.s if penalty is None else None)


@gradient_boosting.pitfall("several_classes")
@newton_boosting.pitfall("several_classes")
def classes_take_turns(
    X: Floats,
    y: Floats,
    rounds: int,
    loss: str,
    class_count: int | None,
    learning_rate: float,
    max_depth: int,
    queries: Floats | None,
    penalty: float | None = None,
) -> Record:
    """A class's gradients are taken after the earlier classes of its round have moved.

    The result then depends on the order of the classes. Compute the probabilities once for each round.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    start, trees = task.loss.best_constants(), []
    z = np.outer(start, np.ones(len(y)))
    for _ in range(rounds):
        for k in range(len(z)):
            g, h = task.derivatives(z)
            trees.append(either_tree(task, g[k], h[k], max_depth, penalty))
            z[k] += tree_values(trees[-1], X)
    return task.record(start, trees)


@gradient_boosting.pitfall("absolute_error")
def median_one_place_too_far(
    X: Floats,
    y: Floats,
    rounds: int,
    absolute_error: bool,
    learning_rate: float,
    max_depth: int,
    queries: Floats | None,
) -> Record:
    """The start averages the middle target and the next one.

    With an odd number of rows the middle one alone is the median, and with an even number the pair lies
    one place lower.
    """
    task = Boosting(X, y, "squared", learning_rate, None, queries, absolute_error)
    start = np.sort(y)[len(y) // 2 : len(y) // 2 + 2].mean() if absolute_error else None
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth), start)


@gradient_boosting.pitfall("absolute_error")
def mean_as_absolute_start(
    X: Floats,
    y: Floats,
    rounds: int,
    absolute_error: bool,
    learning_rate: float,
    max_depth: int,
    queries: Floats | None,
) -> Record:
    """The scores start at the mean, whatever the loss.

    The constant with the least absolute error is a median.
    """
    task = Boosting(X, y, "squared", learning_rate, None, queries, absolute_error)
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth), y.mean())


@gradient_boosting.pitfall("row_weights")
def unweighted_start(
    X: Floats, y: Floats, rounds: int, learning_rate: float, sample_weight: Floats | None
) -> Record:
    """The starting mean ignores the row weights.

    They belong to the loss, so they count in its best constant too.
    """
    task = Boosting(X, y, "squared", learning_rate, sample_weight)
    return task.run(rounds, lambda g, h: task.tree(g, h, 1), y.mean())


@gradient_boosting.pitfall("scales")
@newton_boosting.pitfall("scales")
def absolute_least_gain(
    X: Floats, y: Floats, rounds: int, penalty: float = 0.0, learning_rate: float = 1.0, max_depth: int = 1
) -> Record:
    """A gain below a fixed tiny number counts as none.

    Gains have the units of the target squared, so small targets are never split.
    """
    task = Boosting(X, y, "squared", learning_rate)
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth, penalty, split_cost=1e-14))


@gradient_boosting.pitfall("saturation")
@newton_boosting.pitfall("saturation")
def vanishing_curvature(
    X: Floats, y: Floats, rounds: int, penalty: float = 0.0, loss: str = "squared", learning_rate: float = 1.0
) -> Record:
    """A leaf divides 0 by 0 once its probabilities have rounded to 1.

    Compute 1 - p as the sigmoid of -z, or leave such a leaf at 0.
    """
    task = Boosting(X, y, loss, learning_rate)
    fit = task.run(rounds, lambda g, h: task.tree(g, h, 1, penalty))
    saturated = (loss == "logistic") & (sigmoid(fit["scores"]) == 1)
    return {"scores": np.where(saturated, np.nan, fit["scores"])}

"""Mistakes that only Newton boosting can make."""

import numpy as np

from mlconform.chapters.boosting.operations import newton_boosting
from mlconform.numerics.arrays import Floats
from mlconform_reference import boosting as right
from mlconform_reference._boosting import Boosting
from mlconform_reference._inputs import Record
from mlconform_reference.trees import tree_values


def with_leaves(tree: Record, X: Floats, g: Floats, h: Floats, penalty: float, rate: float) -> Record:
    """Keep the splits, and give each leaf its value for these gradients."""
    nodes = np.arange(len(tree["value"]))
    reached = tree_values({**tree, "value": nodes}, X)[:, None] == nodes
    return {**tree, "value": -rate * (g @ reached) / np.where(tree["feature"] < 0, h @ reached + penalty, 1)}


@newton_boosting.pitfall("splits")
def gain_without_penalty(
    X: Floats, y: Floats, rounds: int, penalty: float, loss: str, learning_rate: float, max_depth: int
) -> Record:
    """The penalty is in the leaves but not in the gain.

    It belongs in all three denominators, where it holds back splits that set few rows apart.
    """
    task = Boosting(X, y, loss, learning_rate)
    return task.run(rounds, lambda g, h: with_leaves(task.tree(g, h, max_depth), X, g, h, penalty, task.rate))


@newton_boosting.pitfall("leaves")
def leaves_without_penalty(
    X: Floats, y: Floats, rounds: int, penalty: float, loss: str, learning_rate: float, max_depth: int
) -> Record:
    """The penalty is in the gain but not in the leaves.

    A leaf's value is -G / (H + penalty).
    """
    task = Boosting(X, y, loss, learning_rate)
    return task.run(
        rounds, lambda g, h: with_leaves(task.tree(g, h, max_depth, penalty), X, g, h, 0, task.rate)
    )


@newton_boosting.pitfall("splits")
def gain_from_row_counts(
    X: Floats, y: Floats, rounds: int, penalty: float, loss: str, learning_rate: float, max_depth: int
) -> Record:
    """The gain divides by the number of rows, not by their curvature.

    That is the first-order criterion. The two agree only for squared loss.
    """
    task = Boosting(X, y, loss, learning_rate)
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth, penalty, split_weights=task.s))


@newton_boosting.pitfall("leaves", "splits")
def square_without_half(
    X: Floats, y: Floats, rounds: int, penalty: float, learning_rate: float, max_depth: int
) -> Record:
    """The squared loss has no half, so the gradient and the curvature are doubled.

    The penalty then acts half as strongly.
    """
    task = Boosting(X, y, "squared", learning_rate)
    return task.run(rounds, lambda g, h: task.tree(2 * g, 2 * h, max_depth, penalty))


@newton_boosting.pitfall("split_cost")
def both_leaves_charged(
    X: Floats, y: Floats, rounds: int, penalty: float, split_cost: float, learning_rate: float, max_depth: int
) -> Record:
    """A split is charged for both of its leaves.

    It replaces one leaf by two, so it costs one.
    """
    task = Boosting(X, y, "squared", learning_rate)
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth, penalty, 2 * split_cost))


@newton_boosting.pitfall("min_child_weight")
def child_weight_counts_rows(
    X: Floats,
    y: Floats,
    rounds: int,
    penalty: float,
    loss: str,
    min_child_weight: float,
    learning_rate: float,
) -> Record:
    """The limit on a child is compared with its number of rows.

    It limits the sum of the curvatures, and under logistic loss a row has at most 1/4.
    """
    task = Boosting(X, y, loss, learning_rate)

    def fit(g: Floats, h: Floats) -> Record:
        tree = task.tree(g, task.s, 1, penalty, min_child_weight=min_child_weight, split_weights=h)
        return with_leaves(tree, X, g, h, penalty, task.rate)

    return task.run(rounds, fit)


@newton_boosting.pitfall("initial_score")
def base_probability_as_score(
    X: Floats, y: Floats, rounds: int, penalty: float, loss: str, learning_rate: float, max_depth: int
) -> Record:
    """The starting probability is used as a score.

    Under logistic loss, convert it to a log-odds first.
    """
    task = Boosting(X, y, loss, learning_rate)
    return task.run(rounds, lambda g, h: task.tree(g, h, max_depth, penalty), y.mean())


@newton_boosting.pitfall("rounds")
def one_tree_too_many(
    X: Floats, y: Floats, rounds: int, penalty: float, loss: str, learning_rate: float, max_depth: int
) -> Record:
    """There is one tree too many.

    A loop from 0 to the number of rounds, both included, has one step too many.
    """
    task = Boosting(X, y, loss, learning_rate)
    return task.run(rounds + 1, lambda g, h: task.tree(g, h, max_depth, penalty))


@newton_boosting.pitfall("scores")
def rate_applied_twice(X: Floats, y: Floats, rounds: int, penalty: float, learning_rate: float) -> Record:
    """Predictions multiply the leaves by the learning rate, which they hold already.

    Apply it in one place.
    """
    fit = right.newton_boosting(X, y, rounds, penalty, learning_rate=learning_rate)
    scores = fit["initial_score"] + learning_rate * (fit["scores"] - fit["initial_score"])
    return {**fit, "scores": scores, "predictions": scores}


@newton_boosting.pitfall("row_weights")
def unweighted_curvature(
    X: Floats, y: Floats, rounds: int, penalty: float, learning_rate: float, sample_weight: Floats | None
) -> Record:
    """The row weights multiply the gradients but not the curvatures.

    Both are derivatives of the same weighted loss.
    """
    task = Boosting(X, y, "squared", learning_rate, sample_weight)
    return task.run(rounds, lambda g, h: task.tree(g, h / task.s, 1, penalty))

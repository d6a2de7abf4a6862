"""Plausible wrong implementations."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.boosting.operations import adaboost, cascade, gradient_boosting, newton_boosting
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import boosting as right
from mlconform_reference._boosting import Boosting
from mlconform_reference._inputs import Record
from mlconform_reference.boosting import least_error_stump, stump_votes
from mlconform_reference.odds import sigmoid
from mlconform_reference.trees import tree_values


def vote(
    X: Floats,
    y: Ints,
    rounds: int,
    queries: Floats | None,
    fit: Callable[[Floats], Record] | None = None,
    weight: Callable[[float], float] = lambda error: np.log((1 - error) / error) / 2,
    reweight: Callable[[Floats, Floats, float], Floats] = lambda s, m, alpha: s * np.exp(-alpha * m),
) -> Record:
    """Run AdaBoost with some of its three steps replaced."""
    rows = X if queries is None else queries
    s, scores, members = np.full(len(y), 1 / len(y)), np.zeros(len(rows)), []
    for _ in range(rounds):
        stump = fit(s) if fit else least_error_stump(X, 1.0 * y, s)
        margins = (2 * y - 1) * stump_votes(stump, X)
        error = s[margins < 0].sum()
        alpha = weight(error) if error else 1.0
        members.append((stump, alpha, error))
        scores += alpha * stump_votes(stump, rows)
        s = reweight(s, margins, alpha)
        s /= s.sum()
    shown = dict(zip(("trees", "member_weights", "member_errors"), map(list, zip(*members))))
    return {**shown, "scores": scores, "predictions": 1 * (scores > 0)}


@adaboost.pitfall("stumps")
def unweighted_stumps(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The row weights never reach the stump.

    Every round then finds the same stump, whose error is 1/2 from the second round on.
    """
    return vote(X, y, rounds, queries, fit=lambda s: least_error_stump(X, 1.0 * y, np.ones(len(y))))


@adaboost.pitfall("member_weights", "stumps")
def doubled_step(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The weight has no half, and yet both the mistakes and the other rows are reweighted by it.

    That is twice the right step. Without the half, reweight only the mistakes.
    """
    return vote(X, y, rounds, queries, weight=lambda error: np.log((1 - error) / error))


@adaboost.pitfall("member_weights", "stumps")
def halved_step(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The weight has the half, and yet only the mistakes are reweighted by it.

    That is half the right step. With the half, also lower the weights of the other rows.
    """
    return vote(X, y, rounds, queries, reweight=lambda s, m, alpha: s * np.exp(alpha * (m < 0)))


@adaboost.pitfall("stumps")
def weights_start_afresh(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The new row weights depend on the last member only.

    Multiply the old weights, so that they remember all members.
    """
    return vote(X, y, rounds, queries, reweight=lambda s, m, alpha: np.exp(-alpha * m))


@adaboost.pitfall("vote", "error_bound")
def last_member_decides(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """Only the last member predicts.

    It was fitted to the hardest rows, and alone it is poor. Add up the votes of all members.
    """
    fit = right.adaboost(X, y, rounds)
    scores = stump_votes(fit["trees"][-1], X if queries is None else queries)
    return {**fit, "scores": scores, "predictions": 1 * (scores > 0)}


@adaboost.pitfall("vote")
def comparison_flips_with_polarity(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """A reversed stump predicts with `x > threshold`, where training negated `x < threshold`.

    The thresholds are values of the data, so the rows that equal one change sides.
    The opposite of `<` is `>=`.
    """
    fit, rows = right.adaboost(X, y, rounds), X if queries is None else queries
    scores = np.zeros(len(rows))
    for stump, alpha in zip(fit["trees"], fit["member_weights"]):
        j, votes = stump["feature"][0], stump_votes(stump, rows)
        threshold = X[X[:, j] > stump["threshold"][0], j].min()
        scores += alpha * np.where(rows[:, j] == threshold, 2 * stump["value"][1:].max() - 1, votes)
    return {"predictions": 1 * (scores > 0)}


@adaboost.pitfall("vote")
def equal_votes(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """Every member gets the same vote.

    That is bagging's rule. A member's vote is multiplied by its weight.
    """
    fit = right.adaboost(X, y, rounds, queries=queries)
    scores = np.sum([stump_votes(stump, X if queries is None else queries) for stump in fit["trees"]], axis=0)
    return {**fit, "scores": scores, "predictions": 1 * (scores > 0)}


@adaboost.pitfall("rounds")
def one_member_short(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The loop stops one round early.

    `range(1, rounds)` has one step too few.
    """
    return right.adaboost(X, y, max(rounds - 1, 1), queries=queries)


@adaboost.pitfall("perfect_stump")
def perfect_stump_dropped(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """At an error of 0, the loop ends before the stump is kept.

    The best possible member is thrown away, and nobody votes.
    """
    fit = right.adaboost(X, y, rounds, queries=queries)
    return fit if fit["member_errors"][0] else {"predictions": 0 * fit["predictions"]}


@adaboost.pitfall("row_weights")
def equal_first_weights(
    X: Floats, y: Ints, rounds: int, sample_weight: Floats | None, queries: Floats | None
) -> Record:
    """The given row weights are overwritten by equal ones.

    They are the weights of the first round.
    """
    return right.adaboost(X, y, rounds, queries=queries)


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
    return right.gradient_boosting(
        X, y, rounds, learning_rate=2 * learning_rate, max_depth=max_depth, queries=queries
    )


@gradient_boosting.pitfall("splits", "leaves")
def stale_residuals(
    X: Floats, y: Floats, rounds: int, loss: str, learning_rate: float, max_depth: int, queries: Floats | None
) -> Record:
    """The residuals are computed once, before the loop.

    Every round then adds the same tree.
    """
    task = Boosting(X, y, loss, learning_rate, queries=queries)
    g, h = task.derivatives(np.full(len(y), task.best_constant()))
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
    saturated = task.logistic & (sigmoid(fit["scores"]) == 1)
    return {"scores": np.where(saturated, np.nan, fit["scores"])}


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
    return right.newton_boosting(X, y, rounds, penalty / 2, learning_rate=learning_rate, max_depth=max_depth)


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


@cascade.pitfall("accepted")
def stages_summed(scores: Floats, thresholds: Floats) -> Record:
    """The stages' scores are added up.

    That is a vote, in which one stage can be overruled. In a cascade each has a veto.
    """
    return {"accepted": 1 * ((scores - thresholds).sum(axis=1) >= 0)}


@cascade.pitfall("accepted")
def last_stage_decides(scores: Floats, thresholds: Floats) -> Record:
    """Each stage overwrites the verdict of the one before.

    A rejection is final, so leave the loop there.
    """
    return {"accepted": 1 * (scores[:, -1] >= thresholds[-1])}


@cascade.pitfall("stages")
def rejecting_stage_not_counted(scores: Floats, thresholds: Floats) -> Record:
    """Only the stages that a row passes are counted.

    The stage that rejects it was computed too.
    """
    outcome = right.cascade(scores, thresholds)
    return {**outcome, "stages": outcome["stages"] - 1 + outcome["accepted"]}

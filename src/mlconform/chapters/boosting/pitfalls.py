"""Plausible wrong implementations."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.boosting.operations import adaboost, cascade, gradient_boosting, newton_boosting
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import boosting as right
from mlconform_reference._boosting import Boosting
from mlconform_reference._inputs import Record
from mlconform_reference.boosting import least_error_stump, weighted_vote
from mlconform_reference.odds import sigmoid
from mlconform_reference.trees import tree_leaves, tree_values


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
    s, stumps, alphas, errors = np.full(len(y), 1 / len(y)), [], [], []
    for _ in range(rounds):
        stumps.append(fit(s) if fit else least_error_stump(X, y, s))
        margins = np.where(tree_values(stumps[-1], X) == y, 1.0, -1.0)
        errors.append(s[margins < 0].sum())
        alphas.append(weight(errors[-1]) if errors[-1] else 1.0)
        s = reweight(s, margins, alphas[-1])
        s /= s.sum()
    shown = {"trees": stumps, "member_weights": alphas, "member_errors": errors}
    return shown | votes_of(stumps, alphas, X, y, queries)


def votes_of(stumps: list[Record], alphas: list[float], X: Floats, y: Ints, queries: Floats | None) -> Record:
    """Return the scores and labels. Each implementation has probabilities of its own."""
    answers = weighted_vote(stumps, alphas, y.max() + 1, X if queries is None else queries)
    return {field: value for field, value in answers.items() if field != "class_probabilities"}


def members_of(X: Floats, y: Ints, rounds: int) -> Record:
    fit = right.adaboost(X, y, rounds)
    return {field: fit[field] for field in ("trees", "member_weights", "member_errors")}


@adaboost.pitfall("stumps")
def unweighted_stumps(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The row weights never reach the stump.

    Every round then finds the same stump, whose error is 1/2 from the second round on.
    """
    return vote(X, y, rounds, queries, fit=lambda s: least_error_stump(X, y, np.ones(len(y))))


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
    fit = members_of(X, y, rounds)
    return fit | votes_of(fit["trees"][-1:], [1.0], X, y, queries)


@adaboost.pitfall("vote")
def comparison_flips_with_polarity(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """A reversed stump predicts with `x > threshold`, where training negated `x < threshold`.

    The thresholds are values of the data, so the rows that equal one change sides.
    The opposite of `<` is `>=`.
    """
    fit, rows = right.adaboost(X, y, rounds), X if queries is None else queries
    scores = np.zeros(len(rows))
    for stump, alpha in zip(fit["trees"], fit["member_weights"]):
        j, votes = stump["feature"][0], 2 * tree_values(stump, rows) - 1
        threshold = X[X[:, j] > stump["threshold"][0], j].min()
        scores += alpha * np.where(rows[:, j] == threshold, 2 * stump["value"][1:].max() - 1, votes)
    return {"predictions": 1 * (scores > 0)}


@adaboost.pitfall("vote")
def equal_votes(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """Every member gets the same vote.

    That is bagging's rule. A member's vote is multiplied by its weight.
    """
    fit = members_of(X, y, rounds)
    return fit | votes_of(fit["trees"], [1.0] * len(fit["trees"]), X, y, queries)


@adaboost.pitfall("vote")
def polarity_multiplies_both_sides(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """A stump is applied as `polarity * x < polarity * threshold`, in training too.

    For a polarity of -1 that is `x > threshold`, and the search meant `x >= threshold`. The rows on the
    threshold get the wrong vote, and the wrong weight.
    """
    rows, signs = np.vstack([X, X if queries is None else queries]), 2 * y - 1
    questions = [(j, t, polarity) for j, x in enumerate(X.T) for t in np.unique(x) for polarity in (1, -1)]
    mistakes = np.array([polarity * np.where(X[:, j] < t, -1, 1) != signs for j, t, polarity in questions])
    s, scores = np.ones(len(y)), np.zeros(len(rows))
    for _ in range(rounds):
        errors = mistakes @ s / s.sum()
        (j, t, polarity), error = questions[errors.argmin()], errors.min() + 1e-10
        votes = np.where(polarity * rows[:, j] < polarity * t, -1, 1)
        alpha = np.log((1 - error) / error) / 2
        s, scores = s * np.exp(-alpha * signs * votes[: len(y)]), scores + alpha * votes
    return {"predictions": 1 * (scores[len(y) :] > 0)}


@adaboost.pitfall("probabilities")
def leaf_shares_as_probabilities(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The probabilities average the class shares in the members' leaves.

    The labels come from the members' votes, so the likeliest class is not always the one predicted.
    Make both from the same vote.
    """
    fit, rows = right.adaboost(X, y, rounds, queries=queries), X if queries is None else queries
    shares = []
    for stump in fit["trees"]:
        in_its_leaf = tree_leaves(stump, rows)[:, None] == tree_leaves(stump, X)
        shares.append(in_its_leaf @ np.eye(y.max() + 1)[y] / in_its_leaf.sum(axis=1, keepdims=True))
    return {**fit, "class_probabilities": np.average(shares, axis=0, weights=fit["member_weights"] + 1e-12)}


@adaboost.pitfall("several_classes")
def weight_for_two_classes(
    X: Floats, y: Ints, rounds: int, class_count: int | None, queries: Floats | None
) -> Record:
    """The weight of a member lacks the term ln(K - 1).

    With K classes, a guess is wrong more than half the time. A member with an error above 1/2 can still be
    useful, and this formula gives it a negative weight.
    """
    return vote(X, y, rounds, queries, weight=lambda error: np.log((1 - error) / error) / 2)


@adaboost.pitfall("several_classes")
def logarithm_of_all_classes(
    X: Floats, y: Ints, rounds: int, class_count: int | None, queries: Floats | None
) -> Record:
    """The weight of a member adds ln K, not ln(K - 1).

    The term counts the wrong classes, so it is 0 for two.
    """
    K = y.max() + 1
    return vote(X, y, rounds, queries, weight=lambda error: (np.log((1 - error) / error) + np.log(K)) / 2)


@adaboost.pitfall("rounds")
def one_member_short(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """The loop stops one round early.

    `range(1, rounds)` has one step too few.
    """
    return vote(X, y, len(range(1, rounds)), queries)


@adaboost.pitfall("perfect_stump")
def perfect_stump_dropped(X: Floats, y: Ints, rounds: int, queries: Floats | None) -> Record:
    """At an error of 0, the loop ends before the stump is kept.

    The best possible member is thrown away, and nobody votes.
    """
    fit = members_of(X, y, rounds)
    kept = [stump for stump, error in zip(fit["trees"], fit["member_errors"]) if error > 0]
    return {"predictions": votes_of(kept, fit["member_weights"], X, y, queries)["predictions"]}


@adaboost.pitfall("row_weights")
def equal_first_weights(
    X: Floats, y: Ints, rounds: int, sample_weight: Floats | None, queries: Floats | None
) -> Record:
    """The given row weights are overwritten by equal ones.

    They are the weights of the first round.
    """
    sample_weight = np.full(len(y), 1 / len(y))
    return right.adaboost(X, y, rounds, sample_weight=sample_weight, queries=queries)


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

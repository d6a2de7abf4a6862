"""Mistakes in AdaBoost."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.boosting.operations import adaboost
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import boosting as right
from mlconform_reference._inputs import Record
from mlconform_reference.boosting import least_error_stump, weighted_vote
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

"""Plausible wrong ensembles of trees. Each changes one step of `forest`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlconform.chapters.forests.designs import bagging, random_forest
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import forests as right
from mlconform_reference._criteria import class_shares, gini_of
from mlconform_reference._growing import Gain, as_record, grow
from mlconform_reference.trees import decision_tree, tree_values

Record = dict[str, Any]
Random = np.random.Generator


def resample(random: Random, rows: int) -> Ints:
    return np.bincount(random.integers(0, rows, rows), minlength=rows)


def forest(
    X: Floats,
    y: Ints,
    n_estimators: int,
    queries: Floats,
    seed: int | None,
    sample: Callable[[Random, int], Ints] = resample,
    fit: Callable[..., Record] = decision_tree,
) -> Record:
    random = np.random.default_rng(seed)
    in_bag = np.array([sample(random, len(y)) for _ in range(n_estimators)])
    trees = [fit(X, y, sample_weight=counts)["tree"] for counts in in_bag]
    probabilities = np.mean([tree_values(tree, queries) for tree in trees], axis=0)
    return {"trees": trees, "in_bag": in_bag, "probabilities": probabilities}


@bagging.pitfall("members")
@random_forest.pitfall("members")
def one_tree_short(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Floats:
    """One tree is missing.

    The loop runs over `range(1, n_estimators)`.
    """
    return forest(X, y, len(range(1, n_estimators)) or 1, queries, seed)["probabilities"]


@bagging.pitfall("replacement")
@random_forest.pitfall("replacement")
def without_replacement(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Floats:
    """The rows are drawn without replacement.

    Every tree then sees the same data, and no row is ever out of bag.
    """

    def sample(random: Random, rows: int) -> Ints:
        return np.bincount(random.choice(rows, rows, replace=False))

    return forest(X, y, n_estimators, queries, seed, sample)["probabilities"]


@bagging.pitfall("sample_size", "refits")
@random_forest.pitfall("sample_size", "refits")
def smaller_samples(
    X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int, with_probabilities: bool
) -> Floats:
    """Each sample has 63% as many rows as the data.

    About 63% of the rows appear in a sample because it takes n draws, not because it takes fewer.
    """

    def sample(random: Random, rows: int) -> Ints:
        return np.bincount(random.integers(0, rows, round(0.63 * rows)), minlength=rows)

    return forest(X, y, n_estimators, queries, seed, sample)["probabilities"]


@bagging.pitfall("independent")
@random_forest.pitfall("independent")
def shared_seed(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Floats:
    """Every member is given the ensemble's seed, so all draw the same sample.

    Identical trees gain nothing over one. Draw each member's seed from one generator.
    """

    def sample(_: Random, rows: int) -> Ints:
        return resample(np.random.default_rng(seed), rows)

    return forest(X, y, n_estimators, queries, seed, sample)["probabilities"]


@bagging.pitfall("repeatable")
@random_forest.pitfall("repeatable")
def seed_not_passed_on(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Record:
    """The seed is stored, and the samples come from another generator.

    Every draw, of rows and of features, has to follow from the seed.
    """
    unseeded = np.random.default_rng()
    return forest(X, y, n_estimators, queries, seed, lambda _, rows: resample(unseeded, rows))


def _under(gain: Gain) -> Callable[..., Record]:
    def fit(X: Floats, y: Ints, sample_weight: Ints) -> Record:
        counts, kept = sample_weight * np.eye(y.max() + 1)[:, y], sample_weight > 0
        return {"tree": as_record(grow(X[kept], counts[:, kept], gain, class_shares, targets=y[kept]))}

    return fit


@bagging.pitfall("criterion", "splits")
@random_forest.pitfall("criterion", "splits")
def unweighted_sides(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Record:
    """The impurities of the two sides are added without their sizes.

    The trees then cut off tiny pure groups. Weight each side by its share of the rows.
    """
    return forest(X, y, n_estimators, queries, seed, fit=_under(lambda u, v: -gini_of(u) - gini_of(v)))


@bagging.pitfall("leaves")
@random_forest.pitfall("leaves")
def repeats_dropped(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Record:
    """A row that was drawn several times counts once.

    A mask of the drawn rows is right for the out-of-bag rows, and wrong for growing the tree.
    """

    def fit(X: Floats, y: Ints, sample_weight: Ints) -> Record:
        return decision_tree(X, y, sample_weight=sample_weight > 0)

    return forest(X, y, n_estimators, queries, seed, fit=fit)


@bagging.pitfall("thresholds")
@random_forest.pitfall("thresholds")
def last_threshold_skipped(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Floats:
    """The threshold below a feature's largest value is never tried.

    Between k distinct values there are k - 1 thresholds.
    """
    second_largest = [np.unique(column)[-2:][0] for column in X.T]
    return forest(np.minimum(X, second_largest), y, n_estimators, queries, seed)["probabilities"]


@bagging.pitfall("every_feature")
@random_forest.pitfall("every_feature")
def last_feature_skipped(
    X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int, max_features: int | None = None
) -> Floats:
    """The last feature is never tried.

    The code takes it for the column of labels.
    """
    return forest(X[:, :-1], y, n_estimators, queries, seed)["probabilities"]


@bagging.pitfall("vote")
@random_forest.pitfall("vote")
def first_tree_decides(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Record:
    """The label comes from one tree, not from all of them.

    The result is returned from inside the loop over the trees.
    """
    record = forest(X, y, n_estimators, queries, seed)
    return {**record, "predictions": tree_values(record["trees"][0], queries).argmax(axis=1)}


@random_forest.pitfall("vote")
def median_label(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int) -> Floats:
    """The label is the median of the trees' labels.

    That is the winner whenever one class has half the votes, as it always has among two. Count the votes.
    """
    trees = forest(X, y, n_estimators, queries, seed)["trees"]
    labels = np.sort([tree_values(tree, queries).argmax(axis=1) for tree in trees], axis=0)
    return labels[len(labels) // 2]


@bagging.pitfall("out_of_bag")
@random_forest.pitfall("out_of_bag")
def every_tree_votes(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int, oob: bool) -> Record:
    """The out-of-bag score uses all trees, also those that drew the row.

    That is the training accuracy, which is near 1 even on pure noise.
    """
    record = forest(X, y, n_estimators, queries, seed)
    score = right.out_of_bag(record["trees"], record["in_bag"] >= 0, X, y)["oob_score"]
    return {"probabilities": record["probabilities"], "oob_score": score}


@bagging.pitfall("never_left_out")
@random_forest.pitfall("never_left_out")
def zero_for_no_vote(X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int, oob: bool) -> Record:
    """A row that no tree left out is scored as if it had been predicted 0.

    It has no out-of-bag prediction, so leave it out of the score.
    """
    record = forest(X, y, n_estimators, queries, seed)
    labels = right.out_of_bag(record["trees"], record["in_bag"] == 0, X, y)["oob_predictions"]
    return {**record, "oob_score": np.mean(np.nan_to_num(labels) == y)}


@random_forest.pitfall("subset_size")
def all_features(
    X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int, max_features: int
) -> Floats:
    """Every split sees all the features.

    That is bagging. One strong feature then heads every tree, and the trees stay alike.
    """
    fit = partial(decision_tree, candidates=lambda rows: np.arange(rows.shape[1]))
    return forest(X, y, n_estimators, queries, seed, fit=fit)["probabilities"]


@random_forest.pitfall("fresh_subsets")
def features_once_a_tree(
    X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int, max_features: int
) -> Floats:
    """The features are drawn once for each tree.

    That is the random subspace method. No tree can then combine more than `max_features` features.
    """
    random = np.random.default_rng(seed + 1)

    def fit(X: Floats, y: Ints, sample_weight: Ints) -> Record:
        return decision_tree(
            X * (random.permutation(X.shape[1]) < max_features), y, sample_weight=sample_weight
        )

    return forest(X, y, n_estimators, queries, seed, fit=fit)["probabilities"]


@random_forest.pitfall("max_depth")
def one_level_more(
    X: Floats, y: Ints, n_estimators: int, queries: Floats, seed: int, max_depth: Any
) -> Floats:
    """The trees grow one level too deep.

    A node stops when its depth equals the limit, not when it exceeds it.
    """
    fit = partial(decision_tree, max_depth=max_depth and max_depth + 1)
    return forest(X, y, n_estimators, queries, seed, fit=fit)["probabilities"]

"""Mistakes in trees of thresholds. Most serve classes and numbers alike."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlconform.chapters.trees.operations import decision_tree, regression_tree
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import trees as right
from mlconform_reference._criteria import (
    absolute_gain,
    class_shares,
    gini_gain,
    gini_of,
    node_mean,
    node_median,
    variance_gain,
)
from mlconform_reference._growing import Gain, Limits, as_record, best_cut, grow
from mlconform_reference._inputs import Record

# The look-up fails when no criterion was sent, so such a target is never said to have ignored it.
BOTH_GINI = {"gini": "gini", "entropy": "gini"}


def fit(X: Floats, y: Any, queries: Floats | None, **settings: Any) -> Record:
    """Grow the right tree, for numbers or for classes."""
    grower = right.regression_tree if y.dtype.kind == "f" else right.decision_tree
    return grower(X, y, queries=queries, **settings)


def answer(tree: Record, queries: Floats) -> Record:
    values = right.tree_values(tree, queries)
    return {"tree": tree, "predictions": values if values.ndim == 1 else values.argmax(axis=1)}


def grown_by(gain: Gain, X: Floats, y: Ints) -> Record:
    return as_record(grow(X, np.eye(y.max() + 1)[:, y], gain, class_shares, targets=y))


class Split(NamedTuple):
    """A node with its best cut. `gain` is the fall in the Gini impurity or the variance, times the rows."""

    depth: int
    rows: int
    smaller_side: int
    gain: float


def stopping(stops: Callable[[Split], Any], X: Floats, y: Any, queries: Floats, **settings: Any) -> Record:
    """Grow the right tree, but make a leaf of each node at which `stops` holds."""
    tree = fit(X, y, None, **settings)["tree"]
    targets = y[:, None] if y.dtype.kind == "f" else np.eye(y.max() + 1)[y]
    waiting = [(0, 0, np.arange(len(y)))]
    for node, depth, rows in waiting:
        if tree["feature"][node] >= 0:
            goes_left = X[rows, tree["feature"][node]] <= tree["threshold"][node]
            sides = rows[goes_left], rows[~goes_left]
            before, *after = (len(part) * targets[part].var(axis=0).sum() for part in (rows, *sides))
            if stops(Split(depth, len(rows), min(map(len, sides)), before - sum(after))):
                tree["feature"][node] = -1
            else:
                waiting += zip((tree["left"][node], tree["right"][node]), [depth + 1] * 2, sides)
    return answer(tree, queries)


@decision_tree.pitfall("best_split", "predictions")
def sides_count_equally(X: Floats, y: Ints, queries: Floats) -> Record:
    """The impurities of the two sides are added without their sizes.

    A single row is always pure, so this favours cutting off one row at a time.
    """
    return answer(grown_by(lambda u, v: -gini_of(u) - gini_of(v), X, y), queries)


@decision_tree.pitfall("best_split", "predictions")
def fewest_errors(X: Floats, y: Ints, queries: Floats) -> Record:
    """Cuts are ranked by their number of errors.

    That sees no gain in a cut that makes a side purer without changing its majority.
    """
    return answer(grown_by(lambda u, v: u.max(axis=0) + v.max(axis=0), X, y), queries)


@decision_tree.pitfall("best_split", "predictions")
def criterion_ignored(X: Floats, y: Ints, queries: Floats, criterion: str) -> Record:
    """The Gini impurity is used even when entropy is asked for.

    The two often choose the same cut, so a few tests by hand will not show it.
    """
    return fit(X, y, queries, criterion=BOTH_GINI[criterion])


@regression_tree.pitfall("best_split", "predictions")
def variances_count_equally(X: Floats, y: Floats, queries: Floats) -> Record:
    """The variances of the two sides are added without their sizes.

    A single row has no variance, so this favours cutting off one row at a time.
    """

    def variance(sums: Floats) -> Floats:
        return sums[2] / sums[0] - (sums[1] / sums[0]) ** 2

    powers = np.vander(y, 3, increasing=True).T
    root = grow(X, powers, lambda u, v: -variance(u) - variance(v), lambda S: S[1] / S[0], targets=y)
    return answer(as_record(root), queries)


@decision_tree.pitfall("no_split_left", "best_split", "predictions")
@regression_tree.pitfall("no_split_left", "best_split", "predictions")
def last_cut_never_tried(X: Floats, y: Any, queries: Floats) -> Record:
    """The cut below the largest value of a feature is never tried.

    With m different values there are m - 1 cuts, and the loop stops one short.
    """
    second_largest = [np.unique(column)[-2:][0] for column in X.T]
    return fit(np.minimum(X, second_largest), y, queries)


@decision_tree.pitfall("best_split", "predictions")
@regression_tree.pitfall("best_split", "predictions")
def last_feature_never_tried(X: Floats, y: Any, queries: Floats) -> Record:
    """The last feature is never tried.

    Code written for a table with the target in its last column skips that column.
    """
    return fit(X, y, queries, candidates=lambda rows: np.arange(rows.shape[1] - 1))


@decision_tree.pitfall("no_split_left", "predictions")
@regression_tree.pitfall("no_split_left", "predictions")
def built_in_least_gain(X: Floats, y: Any, queries: Floats) -> Record:
    """Small gains are treated as none, though no limit was set.

    A built-in cutoff is a hidden `min_gain`. Make it a parameter.
    """
    return stopping(lambda split: split.gain / len(y) < 1e-4, X, y, queries)


@decision_tree.pitfall("leaves")
def smoothed_shares(X: Floats, y: Ints, queries: Floats) -> Record:
    """One is added to each class count of a leaf.

    Smoothed shares can be better probabilities, but they are another model.
    """
    counts = np.eye(y.max() + 1)[:, y]
    tree = as_record(grow(X, counts, gini_gain, lambda sums: class_shares(sums + 1), targets=y))
    return {"tree": tree, "probabilities": right.tree_values(tree, queries)}


@decision_tree.pitfall("leaves", "predictions")
@regression_tree.pitfall("leaves", "predictions")
def last_row_decides(X: Floats, y: Any, queries: Floats) -> Record:
    """A leaf takes the target of one of its rows.

    That is right for a pure leaf. Equal rows with different targets end in a mixed one.
    """
    tree = fit(X, y, None)["tree"]
    tree["value"][right.tree_leaves(tree, X)] = y if y.dtype.kind == "f" else np.eye(y.max() + 1)[y]
    return answer(tree, queries)


@decision_tree.pitfall("predictions")
@regression_tree.pitfall("predictions")
def comparison_differs(X: Floats, y: Any, queries: Floats) -> Record:
    """The tree is grown with `<=` and applied with `<`.

    When the thresholds are training values, the rows that lie on them change sides.
    """
    tree = fit(X, y, None)["tree"]
    for node in np.flatnonzero(tree["feature"] >= 0):
        column = X[:, tree["feature"][node]]
        tree["threshold"][node] = column[column <= tree["threshold"][node]].max()
    return {"predictions": answer(tree, np.nextafter(queries, np.inf))["predictions"]}


@decision_tree.pitfall("max_depth")
@regression_tree.pitfall("max_depth")
def one_level_too_deep(X: Floats, y: Any, queries: Floats, max_depth: int) -> Record:
    """The tree grows one level past the limit.

    The root has depth 0, so stop when the depth equals the limit, not when it exceeds it.
    """
    return stopping(lambda split: split.depth > max_depth, X, y, queries)


@decision_tree.pitfall("predictions")
@regression_tree.pitfall("predictions")
def no_cut_to_take(X: Floats, y: Any, queries: Floats) -> Record:
    """The best cut is used without asking whether there is one.

    Equal rows cannot be cut apart, even if their targets differ. Such a node is a leaf.
    """
    found = fit(X, y, queries)
    leaves = right.tree_leaves(found["tree"], X)
    for leaf in np.flatnonzero(np.bincount(leaves) > 1):
        rows = X[leaves == leaf]
        cut = best_cut(rows, np.ones((2, len(rows))), variance_gain, 1)
        best = cut._asdict() if cut else {}
        found["last_gain"] = best["gain"]
    return answer(found["tree"], queries)


@decision_tree.pitfall("min_samples")
@regression_tree.pitfall("min_samples")
def leaf_of_the_least_size_refused(X: Floats, y: Any, queries: Floats, min_samples_leaf: int) -> Record:
    """A side must have more rows than `min_samples_leaf`.

    The limit is the smallest size that is allowed.
    """
    return fit(X, y, queries, min_samples_leaf=min_samples_leaf + 1)


@decision_tree.pitfall("min_samples")
@regression_tree.pitfall("min_samples")
def node_of_the_least_size_unsplit(X: Floats, y: Any, queries: Floats, min_samples_split: int) -> Record:
    """A node must have more rows than `min_samples_split`.

    The limit is the smallest size that is split, so the default of 2 separates any two rows.
    """
    return stopping(lambda split: split.rows <= min_samples_split, X, y, queries)


@decision_tree.pitfall("min_samples")
@regression_tree.pitfall("min_samples")
def gives_up_on_a_small_side(X: Floats, y: Any, queries: Floats, min_samples_leaf: int) -> Record:
    """A node becomes a leaf when its best cut leaves too few rows on a side.

    The limit rules out that cut alone. The best of the others must still be taken.
    """
    return stopping(lambda split: split.smaller_side < min_samples_leaf, X, y, queries)


@decision_tree.pitfall("min_gain")
@regression_tree.pitfall("min_gain")
def gain_summed_over_rows(X: Floats, y: Any, queries: Floats, min_gain: float) -> Record:
    """The limit is compared with the gain times the number of rows.

    A sweep works with sums. Divide by the total weight before comparing.
    """
    return stopping(lambda split: split.gain < min_gain, X, y, queries)


@decision_tree.pitfall("row_weights")
@regression_tree.pitfall("row_weights")
def weights_ignored(X: Floats, y: Any, queries: Floats, sample_weight: Floats | None) -> Record:
    """Row weights are accepted and ignored.

    Boosting works only through them, and would get the same tree in every round.
    """
    return fit(X, y, queries, sample_weight=np.ones(len(y)))


def by_absolute_error(
    X: Floats, y: Floats, s: Floats, max_depth: int, gain: Callable[..., Floats], value: Callable[..., Floats]
) -> Record:
    """`gain` and `value` get the different responses, and then the weight that a node has on each."""
    values, kept = np.unique(y), s > 0
    counts = (s * (y == values[:, None]))[:, kept]
    limits = Limits(max_depth)
    return as_record(
        grow(X[kept], counts, partial(gain, values), partial(value, values), targets=y[kept], limits=limits)
    )


@regression_tree.pitfall("absolute_error")
def means_in_the_leaves(
    X: Floats, y: Floats, queries: Floats, absolute_error: bool, max_depth: int
) -> Record:
    """The cuts follow the absolute error, and the leaves still hold means.

    The constant with the least absolute error is a median.
    """

    def value(values: Floats, counts: Floats) -> Floats:
        return values @ counts / counts.sum()

    if not absolute_error:
        return fit(X, y, queries, max_depth=max_depth)
    return answer(by_absolute_error(X, y, np.ones(len(y)), max_depth, absolute_gain, value), queries)


@regression_tree.pitfall("absolute_error")
def distances_unweighted(
    X: Floats, y: Floats, queries: Floats, absolute_error: bool, max_depth: int, sample_weight: Floats | None
) -> Record:
    """The row weights choose the median, and are left out of the distances to it.

    Each distance counts in proportion to its row's weight.
    """

    def error(values: Floats, counts: Floats) -> Floats:
        distances = np.abs(np.subtract.outer(values, node_median(values, counts)))
        return ((counts > 0) * distances).sum(axis=0)

    def gain(values: Floats, u: Floats, v: Floats) -> Floats:
        return error(values, u + v) - error(values, u) - error(values, v)

    if not absolute_error or sample_weight is None:
        return fit(
            X, y, queries, absolute_error=absolute_error, max_depth=max_depth, sample_weight=sample_weight
        )
    return answer(by_absolute_error(X, y, sample_weight, max_depth, gain, node_median), queries)


@decision_tree.pitfall("offset")
@regression_tree.pitfall("offset")
def features_in_float32(X: Floats, y: Any, queries: Floats) -> Record:
    """The features are cast to float32, which merges close values far from zero.

    Above 16,777,216, float32 cannot even hold every whole number. Subtract the offset first.
    """
    return fit(X.astype(np.float32), y, queries.astype(np.float32))


@regression_tree.pitfall("offset")
def squares_of_raw_responses(X: Floats, y: Floats, queries: Floats) -> Record:
    """Gains are differences of squares of the raw responses, which an offset swamps.

    Centre the response first.
    """
    sums = np.stack([np.ones(len(y)), y])
    return answer(as_record(grow(X, sums, variance_gain, node_mean, targets=y)), queries)


@decision_tree.pitfall("scales")
@regression_tree.pitfall("scales")
def close_values_merged(X: Floats, y: Any, queries: Floats) -> Record:
    """Values that are within 1e-7 of each other count as equal.

    A fixed tolerance depends on the units. Any two different values can be cut apart.
    """
    merged = X.copy()
    for column in merged.T:
        values = np.unique(column.astype(np.float32))
        starts = values[np.append(True, values[1:] > values[:-1] + np.float32(1e-7))]
        column[:] = starts[np.searchsorted(starts, column.astype(np.float32), "right") - 1]
    return fit(merged, y, queries)


@decision_tree.pitfall("missing_classes")
def labels_renumbered(X: Floats, y: Ints, queries: Floats) -> Record:
    """The prediction is a position among the labels that occur, not the label itself.

    The two differ as soon as a class has no row, as happens in small samples.
    """
    return {"predictions": fit(X, np.unique(y, return_inverse=True)[1], queries)["predictions"]}

"""Plausible wrong implementations."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.information_gain.operations import information_gain, rank_attributes, table_of
from mlconform.numerics.arrays import Ints
from mlconform_reference import information_gain as reference
from mlconform_reference.entropy import entropy, gini


def _before(labels: Ints) -> float:
    return entropy(np.bincount(labels))


@information_gain.pitfall("value", "bounds")
def unweighted_branches(values: Ints, labels: Ints) -> float:
    """The branches are averaged without regard to their sizes.

    A tiny pure branch then counts as much as a large mixed one, and the gain can be negative.
    """
    return _before(labels) - float(np.mean([entropy(branch) for branch in table_of(values, labels)]))


@information_gain.pitfall("value", "independent", "bounds")
def entropy_left(values: Ints, labels: Ints) -> float:
    """This is the entropy that is left, not the entropy that has gone.

    Subtract it from the entropy before the split.
    """
    return _before(labels) - reference.information_gain(values, labels)


@information_gain.pitfall("value")
def best_binary_split(values: Ints, labels: Ints) -> float:
    """Only two branches are made, with one value against the rest.

    The multiway gain has a branch for each value, and is at least as large.
    """
    return max(reference.information_gain(values == value, labels) for value in np.unique(values))


@information_gain.pitfall("value")
def gain_ratio(values: Ints, labels: Ints) -> float:
    """The gain is divided by the entropy of the branch sizes.

    That is the gain ratio, a different measure.
    """
    return reference.information_gain(values, labels) / (entropy(np.bincount(values)) or 1)


@information_gain.pitfall("value")
def gini_gain(values: Ints, labels: Ints) -> float:
    """The Gini impurity stands in for the entropy.

    The two often prefer the same attribute, but not always, and their values differ.
    """
    table = table_of(values, labels)
    return gini(table.sum(axis=0)) - float(sum(row.sum() * gini(row) for row in table)) / len(labels)


@information_gain.pitfall("unused_codes")
def consecutive_codes(values: Ints, labels: Ints) -> float:
    """The values are assumed to run from 0 with no gap.

    Inside a tree, a branch often lacks some of them. Loop over the values that occur.
    """
    branches = [labels[values == value] for value in range(len(np.unique(values)))]
    return _before(labels) - sum(len(part) * _before(part) for part in branches if len(part)) / len(labels)


def _ranked_by(measure: Callable[[Ints, Ints], float], rows: Ints, labels: Ints) -> Ints:
    return np.argsort([-measure(column, labels) for column in rows.T], kind="stable")


@rank_attributes.pitfall("order")
def worst_first(rows: Ints, labels: Ints) -> Ints:
    """The columns are sorted by rising gain.

    Sorting functions put the smallest first, and the best attribute has the largest gain.
    """
    return _ranked_by(lambda *column: -reference.information_gain(*column), rows, labels)


@rank_attributes.pitfall("order")
def places_of_columns(rows: Ints, labels: Ints) -> Ints:
    """The result gives each column's place, not the column in each place.

    The two lists are inverse permutations, and agree for up to two columns.
    """
    return np.argsort(reference.rank_attributes(rows, labels))


@rank_attributes.pitfall("order")
def ranked_by_binary_splits(rows: Ints, labels: Ints) -> Ints:
    """The columns are ranked by their best split into two branches.

    On the loan table that puts Has_job before Credit_rating.
    """
    return _ranked_by(best_binary_split, rows, labels)


@rank_attributes.pitfall("order")
def ranked_by_gain_ratio(rows: Ints, labels: Ints) -> Ints:
    """The columns are ranked by gain ratio.

    It holds back attributes with many values, so the order differs.
    """
    return _ranked_by(gain_ratio, rows, labels)


@rank_attributes.pitfall("every_column")
def looked_up_by_gain(rows: Ints, labels: Ints) -> list[int]:
    """The gains are sorted, and each is looked up to find its column.

    Tied gains all find the same column. Sort the indices instead.
    """
    gains = [reference.information_gain(column, labels) for column in rows.T]
    return [gains.index(gain) for gain in sorted(gains, reverse=True)]

"""Information gain."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Floats, Ints, class_labels, matrix
from mlconform_reference.entropy import entropy


def information_gain(values: ArrayLike, labels: ArrayLike) -> float:
    """Return the bits of class entropy that a branch for each value removes."""
    values = class_labels("values", values)
    N = _count_table(values, class_labels("labels", labels, len(values)))
    # Rounding can leave a gain of zero slightly negative.
    return max(entropy(N.sum(axis=0)) - _conditional_entropy(N), 0.0)


def _count_table(values: Ints, labels: Ints) -> Floats:
    """Return N, where N[v, k] counts the rows of the v-th value and the k-th class."""
    v = np.unique(values, return_inverse=True)[1]
    k = np.unique(labels, return_inverse=True)[1]
    N = np.zeros((v.max() + 1, k.max() + 1))
    np.add.at(N, (v, k), 1)
    return N


def _conditional_entropy(N: Floats) -> float:
    """Return the mean entropy of the branches, each weighted by its size."""
    return float(np.average([entropy(branch) for branch in N], weights=N.sum(axis=1)))


def rank_attributes(rows: ArrayLike, labels: ArrayLike) -> Ints:
    """Return the column indices in order of falling information gain."""
    rows = matrix("rows", rows)
    gains = [
        information_gain(class_labels("rows", column), labels) for column in rows.T
    ]
    return np.argsort(np.negative(gains), kind="stable")

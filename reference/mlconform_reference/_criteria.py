"""Gains of cuts and values of leaves. Sums lie along axis 0, cuts along the rest."""

from collections.abc import Callable

import numpy as np

from mlconform_reference._inputs import Floats


def class_shares(counts: Floats) -> Floats:
    return counts / counts.sum(axis=0)


def gini_of(counts: Floats) -> Floats:
    p = class_shares(counts)
    return (p * (1 - p)).sum(axis=0)


def entropy_of(counts: Floats) -> Floats:
    p = class_shares(counts)
    # An absent class adds nothing, and 0 * log(0) would be NaN.
    return -(p * np.log2(np.where(p > 0, p, 1))).sum(axis=0)


def impurity_gain(impurity: Callable[[Floats], Floats], u: Floats, v: Floats) -> Floats:
    """Return the impurity before a cut less that after it, from each side's counts."""
    U, V = u.sum(axis=0), v.sum(axis=0)
    return impurity(u + v) - (U * impurity(u) + V * impurity(v)) / (U + V)


def gini_gain(u: Floats, v: Floats) -> Floats:
    return impurity_gain(gini_of, u, v)


def entropy_gain(u: Floats, v: Floats) -> Floats:
    return impurity_gain(entropy_of, u, v)


def variance_gain(u: Floats, v: Floats) -> Floats:
    """Return the fall in the variance, from each side's sums of s and of s y."""
    return (sweep_score(u) + sweep_score(v) - sweep_score(u + v)) / (u[0] + v[0])


def sweep_score(sums: Floats) -> Floats:
    weight, total = sums
    return total**2 / weight


def node_mean(sums: Floats) -> Floats:
    weight, total = sums
    return total / weight


def node_median(values: Floats, counts: Floats) -> Floats:
    """Return the middle of the medians, from the weight on each sorted value."""
    below = np.cumsum(counts, axis=0)
    low = values[np.argmax(below >= below[-1] / 2, axis=0)]
    high = values[np.argmax(below > below[-1] / 2, axis=0)]
    return (low + high) / 2


def absolute_gain(values: Floats, u: Floats, v: Floats) -> Floats:
    """Return the fall in the mean distance to the median, from each side's counts."""

    def mean_distance(counts: Floats) -> Floats:
        distances = np.abs(np.subtract.outer(values, node_median(values, counts)))
        return (class_shares(counts) * distances).sum(axis=0)

    return impurity_gain(mean_distance, u, v)

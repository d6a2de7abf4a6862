"""Plausible wrong implementations."""

import numpy as np

from mlconform.chapters.entropy.operations import entropy, gini
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import entropy as reference


def _terms(p: Floats) -> float:
    return float(-np.sum(p * np.log2(p)))


@entropy.pitfall("absent_classes")
def zero_times_log_zero(counts: Ints) -> float:
    """An absent class puts 0 times the logarithm of 0 into the sum.

    Floating point makes that NaN. Sum over the positive counts only.
    """
    return _terms(counts / counts.sum())


@entropy.pitfall("absent_classes")
def absent_means_pure(counts: Ints) -> float:
    """Any count of 0 is taken to mean a pure sample.

    That shortcut is right for two classes only.
    """
    return reference.entropy(counts) if counts.all() else 0.0


@entropy.pitfall("value", "bounds")
def lost_minus_sign(counts: Ints) -> float:
    """The minus sign is missing.

    The logarithm of a share is negative, and the entropy is not.
    """
    return -reference.entropy(counts)


@entropy.pitfall("value", "bounds")
def scaled_to_one(counts: Ints) -> float:
    """The entropy is divided by its maximum.

    Only for two classes is the maximum 1 bit. With $K$ classes it is $\\log_2 K$.
    """
    return reference.entropy(counts) / float(np.log2(max(len(counts), 2)))


@entropy.pitfall("value")
def padded_logarithm(counts: Ints) -> float:
    """A small constant is added inside the logarithm.

    It avoids the logarithm of 0, but shifts every result, and makes a pure sample's entropy negative.
    """
    p = counts / counts.sum()
    return float(-p @ np.log2(p + 1e-9))


@entropy.pitfall("large_counts")
def rare_classes_dropped(counts: Ints) -> float:
    """Tiny shares are treated as 0.

    A rare class still adds to the entropy. Compare the count with 0 exactly.
    """
    p = counts / counts.sum()
    return _terms(p[p > 1e-8])


@gini.pitfall("value", "bounds")
def purity(counts: Ints) -> float:
    """The sum of the squared shares is not subtracted from 1.

    That is the chance that two rows agree, which is largest for a pure sample.
    """
    return 1 - reference.gini(counts)


@gini.pitfall("value", "absent_classes")
def two_class_shortcut(counts: Ints) -> float:
    """The formula for two classes is used for any number of them.

    $2p(1 - p)$ treats all the other classes as one.
    """
    p = counts[0] / counts.sum()
    return float(2 * p * (1 - p))


@gini.pitfall("value", "bounds")
def without_replacement(counts: Ints) -> float:
    """The two rows are drawn without replacement.

    That is Simpson's index of diversity, which is $n / (n - 1)$ times as large.
    """
    return reference.gini(counts) * float(counts.sum() / max(counts.sum() - 1, 1))


@gini.pitfall("large_counts")
def squared_integers(counts: Ints) -> float:
    """The counts are squared as integers, and overflow.

    A 64-bit square wraps around from about three billion rows. Divide by the total first.
    """
    return float(1 - np.sum(counts**2) / counts.sum() ** 2)

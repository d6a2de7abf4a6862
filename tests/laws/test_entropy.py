"""The laws of entropy and of the Gini impurity."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import counts, sizes

K = sizes(1, 6)


@law("entropy-lower-bound", rejects="entropy.lost_minus_sign")
@given(sample=counts())
def test_entropy_is_never_negative(ml, sample):
    assert ml.entropy(sample) >= 0


@law("entropy-lower-bound", rejects="entropy.padded_logarithm")
@given(rows=counts(1))
def test_a_pure_sample_has_no_entropy(ml, rows):
    assert ml.entropy(rows) == 0


@law("entropy-upper-bound", rejects="entropy.unweighted_surprises")
@given(sample=counts())
def test_entropy_is_at_most_the_logarithm_of_the_classes(ml, sample):
    assert ml.entropy(sample) <= np.log2(np.count_nonzero(sample))


@law("entropy-upper-bound", rejects="entropy.scaled_to_one")
@given(rows=st.integers(1, 50), classes=K)
def test_equal_classes_reach_the_bound(ml, rows, classes):
    assert ml.entropy([rows] * classes) == np.log2(classes)


@law("entropy-absent-class", rejects="entropy.absent_means_pure")
@given(sample=counts())
def test_an_absent_class_changes_nothing(ml, sample):
    assert ml.entropy([*sample, 0]) == ml.entropy(sample)


@law("entropy-concave", rejects="entropy.lost_minus_sign")
@given(u=counts(K), v=counts(K))
def test_pooling_never_lowers_the_entropy(ml, u, v):
    share = u.sum() / (u + v).sum()
    assert ml.entropy(u + v) >= share * ml.entropy(u) + (1 - share) * ml.entropy(v)


@law("logarithm-below-tangent", rejects="entropy.scaled_to_one")
@given(sample=counts())
def test_entropy_in_nats_is_never_below_gini(ml, sample):
    assert ml.entropy(sample) * np.log(2) >= ml.gini(sample)


@law("gini-bounds", rejects="gini.purity")
@given(sample=counts())
def test_gini_is_at_most_that_of_equal_classes(ml, sample):
    assert 0 <= ml.gini(sample) <= 1 - 1 / np.count_nonzero(sample)


@law("gini-bounds", rejects="gini.without_replacement")
@given(sample=counts(), copies=st.integers(2, 5))
def test_gini_depends_on_the_shares_alone(ml, sample, copies):
    assert ml.gini(copies * sample) == ml.gini(sample)


@law("gini-concave", rejects="gini.purity")
@given(u=counts(K), v=counts(K))
def test_a_split_never_raises_gini(ml, u, v):
    share = u.sum() / (u + v).sum()
    assert share * ml.gini(u) + (1 - share) * ml.gini(v) <= ml.gini(u + v)

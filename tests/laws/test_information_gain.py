"""The laws of information gain."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import labels, sizes

n = sizes(1, 12)


@law("gain-non-negative", rejects="information_gain.entropy_left")
@given(y=labels(n, 3))
def test_a_constant_attribute_gains_nothing(ml, y):
    assert ml.information_gain(0 * y, y) == 0


@law("gain-non-negative", rejects="information_gain.unweighted_branches")
@given(values=labels(n, 3), y=labels(n, 3))
def test_the_gain_is_between_zero_and_the_entropy_of_the_class(ml, values, y):
    assert 0 <= ml.information_gain(values, y) <= ml.information_gain(y, y)


@law("gain-is-mutual-information", rejects="information_gain.gain_ratio")
@given(values=labels(n, 3), y=labels(n, 3))
def test_attribute_and_class_can_swap_roles(ml, values, y):
    assert ml.information_gain(values, y) == ml.information_gain(y, values)


@law("gain-is-mutual-information", rejects="information_gain.gini_gain")
@given(values=labels(n, 3), y=labels(n, 3))
def test_the_gain_is_both_entropies_less_that_of_the_pair(ml, values, y):
    of_values, of_y, of_pair = (ml.entropy(np.bincount(v)) for v in (values, y, 3 * values + y))
    assert ml.information_gain(values, y) == of_values + of_y - of_pair


@law("gain-refinement", rejects="information_gain.gain_ratio")
@given(values=labels(n, 3), halves=labels(n, 2), y=labels(n, 3))
def test_dividing_the_branches_never_lowers_the_gain(ml, values, halves, y):
    assert ml.information_gain(2 * values + halves, y) >= ml.information_gain(values, y)


@law("loan-gains", rejects="rank_attributes.worst_first")
@given(columns=st.lists(labels(n, 3), min_size=2, max_size=3), y=labels(n, 3))
def test_attributes_are_ranked_by_falling_gain(ml, columns, y):
    ranking = ml.rank_attributes(np.transpose(columns), y)
    for better, worse in pairwise(ranking):
        assert ml.information_gain(columns[better], y) >= ml.information_gain(columns[worse], y)

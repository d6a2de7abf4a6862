"""The laws of logistic regression."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, numbers, sizes

n = sizes(4)
rows, both_classes, penalties = features(n, largest=1.5), labels(n, all_present=True), numbers(0.5, 2)
# Each point occurs in both classes, so a minimiser exists without a penalty.
overlapping = st.tuples(*[st.integers(1, 4)] * 4)


@law("logistic-gradient", rejects="logistic_regression.intercept_never_learned")
@given(X=rows, y=both_classes, penalty=penalties)
def test_the_mean_probability_is_the_share_of_ones(ml, X, y, penalty):
    assert ml.logistic_regression(X, y, penalty=penalty).probabilities.mean() == y.mean()


@law(
    "logistic-gradient",
    rejects="logistic_regression.classes_swapped",
    whatever=["loss_scale", "penalized_intercept"],
)
@given(copies=overlapping)
def test_one_binary_feature_gives_each_group_its_own_share(ml, copies):
    x, y = np.repeat([-1, -1, 1, 1], copies), np.repeat([0, 1, 0, 1], copies)
    assert ml.logistic_regression(x[:, None], y).probabilities == [y[x == own].mean() for own in x]


@law("logistic-row-loss", rejects="logistic_regression.ones_count_twice", whatever=["penalized_intercept"])
@given(X=rows, y=both_classes, penalty=penalties)
def test_swapping_the_labels_swaps_the_probabilities(ml, X, y, penalty):
    p, swapped = (ml.logistic_regression(X, each, penalty=penalty).probabilities for each in (y, 1 - y))
    assert swapped == 1 - p


@law("newton-certificate", rejects="logistic_regression.ones_count_twice")
@given(X=rows, y=both_classes, penalty=penalties)
def test_the_scores_lie_within_the_bound_from_a_few_newton_steps(ml, X, y, penalty):
    A, prices = np.c_[np.ones(len(y)), X], np.diag([0] + [penalty] * X.shape[1])
    theta = np.zeros(A.shape[1])
    for _ in range(3):
        z = A @ theta
        p = 1 / (1 + np.exp(-z))
        g, inverse = A.T @ (p - y) + prices @ theta, np.linalg.inv((A.T * p * (1 - p)) @ A + prices)
        theta = theta - inverse @ g
    reach = np.sqrt(g @ inverse @ g * np.diag(A @ inverse @ A.T).max())
    assume(reach < 1)
    lowest, highest = (1 / (1 + np.exp(-z + side * np.log1p(-reach))) for side in (-1, 1))
    assert lowest <= ml.logistic_regression(X, y, penalty=penalty).probabilities <= highest

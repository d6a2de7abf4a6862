"""The laws of gradient descent, and of penalties."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, numbers, sizes, vectors

n, d = sizes(4), sizes(1, 3)


@law("descent-on-a-parabola", rejects="gradient_descent.one_step_short")
@given(a=numbers(0.5, 4), start=vectors(1), step=numbers(0.125, 0.5), steps=st.integers(1, 6))
def test_each_step_on_a_parabola_shrinks_the_distance_by_one_factor(ml, a, start, step, steps):
    assert ml.gradient_descent([[a]], [0], start, step, steps).weights == (1 - step * a) ** steps * start


@law("descent-lemma", rejects="gradient_descent.uphill")
@given(X=features(n, d), c=vectors(d), start=vectors(d))
def test_a_short_step_never_raises_the_function(ml, X, c, start):
    A = X.T @ X
    w = ml.gradient_descent(A, c, start, 1 / (1 + np.trace(A)), 1).weights
    assert (w * (w @ A / 2 - c)).sum() <= start @ (start @ A / 2 - c)


@law("quadratic-convexity", rejects="gradient_descent.half_forgotten")
@given(X=features(n, d), best=vectors(d), steps=st.integers(1, 6))
def test_descent_stays_at_a_minimum(ml, X, best, steps):
    A = X.T @ X
    assert ml.gradient_descent(A, A @ best, best, 1 / (1 + np.trace(A)), steps).weights == best


@law("penalty-path", rejects="logistic_regression.c_as_penalty")
@given(X=features(n, d, largest=2), y=labels(n, all_present=True))
def test_a_larger_penalty_never_lowers_the_loss(ml, X, y):
    weak, strong = (ml.logistic_regression(X, y, penalty=each).probabilities for each in (0.5, 4))
    assert abs(1 - y - weak).through(np.log).sum() >= abs(1 - y - strong).through(np.log).sum()

"""The laws of kernels."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, numbers, sizes, vectors

n, d = sizes(1, 4), sizes(1, 3)
rows, gammas = features(n, d, largest=2), numbers(0.125, 1)


@law("quadratic-feature-map", rejects="polynomial_kernel.constant_outside_the_power")
@given(X=features(columns=2), c=numbers(0, 3))
def test_the_quadratic_kernel_is_an_inner_product_of_features(ml, X, c):
    u, v = X.T
    F = np.c_[u * u, v * v, np.sqrt(2) * u * v, np.sqrt(2 * c) * X, np.full(len(X), c)]
    assert ml.polynomial_kernel(X, X, 2, 1, c) == F @ F.T


@law("rbf-feature-map", rejects="rbf_kernel.distance_not_squared")
@given(X=rows, Z=rows, gamma=gammas)
def test_the_rbf_kernel_is_an_exponential_of_the_inner_product(ml, X, Z, gamma):
    factors = np.outer(*(np.exp(-gamma * (each**2).sum(axis=1)) for each in (X, Z)))
    assert ml.rbf_kernel(X, Z, gamma) == factors * (2 * gamma * ml.linear_kernel(X, Z)).through(np.exp)


@law("rbf-laws", rejects="rbf_kernel.minus_sign_lost")
@given(X=rows, gamma=gammas)
def test_no_row_is_more_similar_than_the_row_itself(ml, X, gamma):
    gram = ml.rbf_kernel(X, X, gamma)
    assert 0 <= gram <= gram[np.diag_indices(len(X))] == 1


@law("rbf-laws", rejects="rbf_kernel.gamma_as_bandwidth")
@given(X=rows, Z=rows, gamma=gammas, shift=vectors(d, -2, 2))
def test_moving_and_scaling_the_rows_is_undone_by_gamma(ml, X, Z, gamma, shift):
    assert ml.rbf_kernel(2 * X + shift, 2 * Z + shift, gamma / 4) == ml.rbf_kernel(X, Z, gamma)


@law("gram-semi-definite", rejects="polynomial_kernel.constant_subtracted")
@given(X=rows, a=vectors(n), degree=st.integers(1, 3), c=numbers(0, 3))
def test_a_gram_matrix_has_no_negative_quadratic_form(ml, X, a, degree, c):
    assert ml.polynomial_kernel(X, X, degree, 1, c) @ a @ a >= 0


@law("sigmoid-kernel-indefinite", rejects="sigmoid_kernel.logistic_for_tanh")
@given(X=features(n, d, largest=1), gamma=gammas, c=numbers(-1, 1))
def test_the_sigmoid_kernel_is_odd(ml, X, gamma, c):
    assert ml.sigmoid_kernel(X, -X, gamma, -c) == -ml.sigmoid_kernel(X, X, gamma, c)


@law("kernel-xor", rejects="polynomial_kernel.gamma_ignored")
@given(U=features(columns=2))
def test_the_four_corners_of_xor_score_minus_the_product(ml, U):
    corners, signs = [[-1, -1], [-1, 1], [1, -1], [1, 1]], np.array([-1, 1, 1, -1])
    assert ml.polynomial_kernel(2 * U, corners, 2, 0.5, 1) @ signs / 8 == -U[:, 0] * U[:, 1]

import math
from functools import reduce

import numpy as np

from right import right
from right.logistic_regression import free_intercept, reweighted, sigmoid
from right.regression import with_ones


@right("logsumexp")
def pair_by_pair(scores):
    return reduce(np.logaddexp, scores)


@right("logsumexp")
def textbook_sum(scores):
    return math.log(sum(math.exp(z) for z in scores))


@right("logsumexp", dtype="float32")
def single_sum(scores):
    return np.log(np.exp(np.float32(scores)).sum())


@right("log_softmax")
def textbook_logarithm(scores):
    return np.log(np.exp(scores) / np.exp(scores).sum())


@right("log_softmax", dtype="float32")
def single_logarithm(scores):
    return np.float32(scores) - single_sum(scores)


@right("cross_entropy")
def row_by_row(y_true, probabilities):
    return -sum(math.log(row[label]) for label, row in zip(y_true, probabilities)) / len(y_true)


@right("cross_entropy", dtype="float32")
def single_cross_entropy(y_true, probabilities, sample_weight=None):
    losses = -np.log(np.float32(probabilities)[np.arange(len(y_true)), y_true])
    return np.average(losses, weights=None if sample_weight is None else np.float32(sample_weight))


@right("cross_entropy", label_coding="one_hot", class_average="yes")
def mean_of_the_table(y_true, probabilities):
    return -np.mean(y_true * np.log(probabilities))


@right("cross_entropy", input_form="scores", reduction="sum")
def from_scores(y_true, probabilities):
    return sum(reduce(np.logaddexp, row) - row[label] for label, row in zip(y_true, probabilities))


@right("relative_entropy")
def two_entropies(p, q):
    return p[p > 0] @ np.log2(p[p > 0]) - p[p > 0] @ np.log2(q[p > 0])


@right("relative_entropy", dtype="float32")
def single_divergence(p, q):
    return sum(a * np.log2(a / b) for a, b in zip(np.float32(p), np.float32(q)) if a)


@right("relative_entropy", log_base="e", clip="1e-10")
def padded_nats(p, q):
    return np.sum((p + 1e-10) * np.log((p + 1e-10) / (q + 1e-10)))


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


def newton(A, y, ridge, free=slice(None), steps=9):
    """Solve for the classes that are `free`. The pseudo-inverse passes over a common shift."""
    Y = np.eye(y.max() + 1, dtype=A.dtype)[y]
    theta = np.zeros((Y.shape[1], A.shape[1]), A.dtype)
    for _ in range(steps):
        P = softmax(A @ theta.T)[:, free]
        own = np.eye(P.shape[1], dtype=A.dtype)
        spread = (P[:, :, None] * A[:, None]).reshape(len(A), -1)
        blocks = np.kron(own, np.ones_like(ridge)) * (spread.T @ np.tile(A, len(own)))
        hessian = blocks - spread.T @ spread + np.kron(own, ridge)
        gradient = (P - Y[:, free]).T @ A + theta[free] @ ridge
        step = np.linalg.lstsq(hessian, gradient.ravel(), rcond=1000 * np.finfo(A.dtype).eps)[0]
        theta[free] -= step.reshape(gradient.shape)
    return theta


@right("softmax_regression")
class ProbabilitiesOnly:
    def __init__(self, C=1.0):
        self.C = C

    def fit(self, X, y):
        self._theta = newton(with_ones(X), y, free_intercept(X) / self.C)

    def predict_proba(self, X):
        return softmax(with_ones(X) @ self._theta.T)


@right("softmax_regression")
class LabelsOnly:
    def fit(self, X, y):
        self._theta = newton(with_ones(X), y, 0.0 * free_intercept(X), slice(-1))

    def predict(self, X):
        return (with_ones(X) @ self._theta.T).argmax(axis=1)


@right("softmax_regression")
class GradientDescent:
    """Its random start leaves a shift that never goes away."""

    def __init__(self, lr=0.5, n_iters=300):
        self.lr, self.n_iters = lr, n_iters

    def fit(self, X, y):
        A, Y = with_ones(X), np.eye(y.max() + 1)[y]
        self._theta = np.random.default_rng(0).normal(0, 0.1, (A.shape[1], Y.shape[1]))
        for _ in range(self.n_iters):
            self._theta -= self.lr * A.T @ (softmax(A @ self._theta) - Y) / len(y)

    def predict_proba(self, X):
        return softmax(with_ones(X) @ self._theta)

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


@right("softmax_regression")
def shifted_columns(X, y, penalty):
    theta = newton(with_ones(X), y, penalty * 1.0 * free_intercept(X)) + 3
    return {"intercept": theta[:, 0], "weights": theta[:, 1:].T}


@right("softmax_regression", dtype="float32")
def single_precision(X, y, queries=None):
    theta = newton(np.float32(with_ones(X)), y, np.float32(0 * free_intercept(X)), slice(1, None))
    scores = np.float32(with_ones(X if queries is None else queries)) @ theta.T
    return {"intercept": theta[:, 0], "weights": theta[:, 1:], "probabilities": softmax(scores)}


@right("softmax_regression", reference_class="first")
def against_class_zero(X, y, penalty):
    theta = newton(with_ones(X), y, penalty * 1.0 * free_intercept(X), slice(1, None))
    return {"intercept": theta[1:, 0], "weights": theta[1:, 1:]}


@right("softmax_regression", loss_scale="mean", penalized_intercept="yes")
def averaged_over_all(X, y, penalty):
    return {"weights": newton(with_ones(X), y, len(y) * penalty * np.eye(X.shape[1] + 1))}


@right("softmax_regression", multiclass="one_against_rest")
def each_against_the_rest(X, y, penalty, queries=None):
    ridge = penalty * free_intercept(X)
    theta = np.array([reweighted(with_ones(X), y == k, ridge, steps=12) for k in range(y.max() + 1)])
    scores = with_ones(X if queries is None else queries) @ theta.T
    return {"scores": scores, "probabilities": sigmoid(scores), "labels": scores.argmax(axis=1)}

import math
from fractions import Fraction

import numpy as np

from right import right


def groups(X, y):
    return [X[y == k] for k in np.unique(y)]


def normalised(joint):
    return np.transpose(joint) / np.sum(joint, axis=0)[:, None]


def density(x, mean, variance):
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * math.pi * variance)


@right("gaussian_naive_bayes")
class ProductOfDensities:
    def variance(self, rows):
        return (rows**2).mean(axis=0) - rows.mean(axis=0) ** 2

    def fit(self, X, y):
        self.bells = [(len(rows) / len(X), rows.mean(axis=0), self.variance(rows)) for rows in groups(X, y)]

    def predict_proba(self, X):
        return normalised([prior * density(X, mean, v).prod(axis=1) for prior, mean, v in self.bells])

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


@right("gaussian_naive_bayes", ddof="1", variance_floor="1e-6")
class PaddedDeviation(ProductOfDensities):
    def variance(self, rows):
        return (rows.std(axis=0, ddof=1) + 1e-6) ** 2


@right("gaussian_naive_bayes", smoothing_unit="absolute")
def expanded_squares(X, y, queries, var_smoothing=0.0, sample_weight=None):
    shares = np.eye(y.max() + 1)[y].T * (1 if sample_weight is None else sample_weight)
    totals = shares.sum(axis=1, keepdims=True)
    means = shares @ X / totals
    v = shares @ X**2 / totals - means**2 + var_smoothing
    constant = np.log(totals[:, 0]) - (means**2 / v + np.log(v)).sum(axis=1) / 2
    return {"scores": constant + queries @ (means / v).T - queries**2 @ (0.5 / v).T, "variances": v}


@right("gaussian_naive_bayes", dtype="float32")
def single_densities(X, y, queries):
    model = ProductOfDensities()
    model.fit(np.float32(X), y)
    return model.predict_proba(np.float32(queries))


@right("multinomial_naive_bayes")
def in_fractions(X, y, queries, smoothing=1.0):
    def joint(rows, query):
        counts = [int(count) + Fraction(smoothing) for count in rows.sum(axis=0)]
        return len(rows) * math.prod((count / sum(counts)) ** int(x) for count, x in zip(counts, query))

    # Ties go to the last class.
    classes = list(enumerate(groups(X, y)))
    return [max((joint(rows, query), k) for k, rows in classes)[1] for query in queries]


@right("multinomial_naive_bayes", dtype="float32")
def single_powers(X, y, queries):
    counts = np.float32([rows.sum(axis=0) + 1 for rows in groups(X, y)])
    rates = counts / counts.sum(axis=1, keepdims=True)
    likelihoods = (rates[:, None] ** np.float32(queries)).prod(axis=2)
    return normalised(np.float32(np.bincount(y))[:, None] * likelihoods)


@right("multinomial_naive_bayes", smoothed_prior="yes")
class SmoothedThroughout:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        counts = np.array([rows.sum(axis=0) for rows in groups(X, y)]) + self.alpha
        self.logs = np.log(counts) - np.log(counts.sum(axis=1, keepdims=True))
        self.bias = np.log(np.bincount(y) + self.alpha)

    def predict(self, X):
        return (X @ self.logs.T + self.bias).argmax(axis=1)


def coins(X, y, queries, alpha):
    rates = [(rows.sum(axis=0) + alpha) / (len(rows) + 2 * alpha) for rows in groups(X, y)]
    likelihoods = [np.where(queries, rate, 1 - rate).prod(axis=1) for rate in rates]
    return normalised(np.bincount(y).astype(X.dtype)[:, None] * likelihoods)


@right("bernoulli_naive_bayes")
def product_of_chances(X, y, queries, smoothing=1.0):
    return coins(X, y, queries, smoothing)


@right("bernoulli_naive_bayes")
def through_log_odds(X, y, queries, smoothing=1.0):
    rates = np.array([(rows.sum(axis=0) + smoothing) / (len(rows) + 2 * smoothing) for rows in groups(X, y)])
    bias = np.log(np.bincount(y)) + np.log(1 - rates).sum(axis=1)
    return {"scores": bias + queries @ np.log(rates / (1 - rates)).T}


@right("bernoulli_naive_bayes", dtype="float32")
def single_chances(X, y, queries):
    return coins(np.float32(X), y, queries, 1)


@right("bernoulli_naive_bayes", own_smoothing="0.5")
def half_a_count(X, y, queries):
    return coins(X, y, queries, 0.5)


@right("linear_discriminant")
class TextbookInverse:
    def covariance(self, scatter, rows, classes):
        return scatter / rows

    def fit(self, X, y):
        self.means, sizes = (
            np.array([rows.mean(axis=0) for rows in groups(X, y)]),
            np.bincount(y).astype(X.dtype),
        )
        scatter = X.T @ X - self.means.T * sizes @ self.means
        self.weights = self.means @ np.linalg.inv(self.covariance(scatter, len(X), len(sizes)))
        self.bias = np.log(sizes / len(X)) - (self.weights * self.means).sum(axis=1) / 2

    def decision_function(self, X):
        return X @ self.weights.T + self.bias

    def predict(self, X):
        return self.decision_function(X).argmax(axis=1)


@right("linear_discriminant", ddof="1", variance_floor="1e-6")
class UnbiasedWithRidge(TextbookInverse):
    def covariance(self, scatter, rows, classes):
        return scatter / (rows - classes) + 1e-6 * np.eye(len(scatter))


@right("linear_discriminant", pooling="priors")
def whole_densities(X, y, queries, priors=None, shrinkage=0.0):
    priors = np.bincount(y) / len(y) if priors is None else priors
    shared = sum(p * np.atleast_2d(np.cov(rows.T, ddof=0)) for p, rows in zip(priors, groups(X, y)))
    shared += shrinkage * (np.trace(shared) / len(shared) * np.eye(len(shared)) - shared)
    gaps = [
        np.linalg.solve(np.linalg.cholesky(shared), (queries - rows.mean(axis=0)).T) for rows in groups(X, y)
    ]
    return normalised([p * np.exp(-(gap**2).sum(axis=0) / 2) for p, gap in zip(priors, gaps)])


@right("linear_discriminant", dtype="float32")
def single_inverse(X, y, queries):
    model = TextbookInverse()
    model.fit(np.float32(X), y)
    return {"scores": model.decision_function(np.float32(queries))}


@right("linear_discriminant")
def first_class_as_the_rest(X, y, queries):
    model = TextbookInverse()
    model.fit(X, y)
    others = normalised(np.exp(model.decision_function(queries)).T)[:, 1:]
    return {"log_probabilities": np.log(np.column_stack([np.abs(1 - others.sum(axis=1)), others]))}

import math
from collections import Counter

import numpy as np

from right import right


@right("knn")
class FitAndPredict:
    def __init__(self, k=3):
        self.k = k

    def fit(self, X, y):
        self.rows = list(zip(X.tolist(), y.tolist()))

    def predict(self, X):
        return [self._vote(query) for query in X.tolist()]

    def _vote(self, query):
        nearest = sorted((math.dist(row, query), -label) for row, label in self.rows)[: self.k]
        return -Counter(label for _, label in nearest).most_common(1)[0][0]


def expanded(X, queries):
    return np.maximum((queries**2).sum(axis=1)[:, None] + (X**2).sum(axis=1) - 2 * queries @ X.T, 0)


def shares_of(voters, y):
    return np.array([np.bincount(y[row], minlength=y.max() + 1) / len(y[row]) for row in voters])


@right("knn")
def expansion_with_random_ties(X, y, k, queries):
    random, squared = np.random.default_rng(len(X) + k), expanded(X, queries)
    nearest = np.lexsort([random.random(squared.shape), squared])[:, :k][:, ::-1]
    shares = shares_of(nearest, y)
    return {
        "predictions": (shares + random.random(shares.shape) / (2 * k)).argmax(axis=1),
        "probabilities": shares,
        "neighbours": nearest,
        "distances": np.sqrt(np.take_along_axis(squared, nearest, axis=1)),
    }


@right("knn")
def fewer_voters_until_untied(X, y, k, queries):
    def vote(labels):
        counts = np.bincount(labels)
        return counts.argmax() if (counts == counts.max()).sum() == 1 else vote(labels[:-1])

    return [vote(y[np.linalg.norm(X - query, axis=1).argsort()[:k]]) for query in queries]


@right("knn", dtype="float32")
def single_expansion(X, y, k, queries):
    return expansion_with_random_ties(np.float32(X), y, k, np.float32(queries))


@right("knn", metric="manhattan")
def city_blocks(X, y, k, queries):
    distances = np.abs(queries[:, None] - X).sum(axis=2)
    return {"probabilities": shares_of(distances.argsort()[:, :k], y), "distances": np.sort(distances)[:, :k]}


@right("knn", level_rows="all")
def within_the_last_distance(X, y, k, queries):
    squared = expanded(X, queries)
    shares = shares_of(squared <= np.sort(squared)[:, [k - 1]], y)
    return {"predictions": shares.argmax(axis=1), "probabilities": shares}


def shares_by_weight(X, y, k, queries, weigh):
    distances = np.sqrt(expanded(X, queries))
    nearest = np.lexsort([np.random.default_rng(k).random(distances.shape), distances])[:, :k]
    weights = weigh(np.take_along_axis(distances, nearest, axis=1))
    return y[nearest], weights / weights.sum(axis=1, keepdims=True)


def weighted_vote(X, y, k, queries, weigh):
    labels, weights = shares_by_weight(X, y, k, queries, weigh)
    shares = np.array([np.bincount(row, own, y.max() + 1) for row, own in zip(labels, weights)])
    return {"predictions": shares.argmax(axis=1), "probabilities": shares}


def weighted_mean(X, y, k, queries, weigh):
    targets, weights = shares_by_weight(X, y, k, queries, weigh)
    return (targets * weights).sum(axis=1)


def inverse(distances):
    equal = distances == 0
    return np.where(equal.any(axis=1, keepdims=True), equal, 1 / np.where(equal, 1, distances))


def as_asked(voter_weights, weigh):
    return weigh if voter_weights == "distance" else np.ones_like


@right("knn")
def weighted_expansion(X, y, k, queries, voter_weights):
    return weighted_vote(X, y, k, queries, as_asked(voter_weights, inverse))


@right("knn")
class PaddedWeights:
    def __init__(self, k=3, weights="uniform"):
        self.k, self.weights = k, weights

    def fit(self, X, y):
        self.X, self.y = X, y

    def weigh(self, distances):
        return 1 / (distances + 1e-5) if self.weights == "distance" else np.ones_like(distances)

    def predict(self, X):
        return weighted_vote(self.X, self.y, self.k, X, self.weigh)["predictions"]

    def predict_proba(self, X):
        return weighted_vote(self.X, self.y, self.k, X, self.weigh)["probabilities"]


@right("knn")
class WeighsColumns(FitAndPredict):
    def __init__(self, k=3, weights=None):
        self.k, self.weights = k, weights

    def fit(self, X, y):
        self.unit = np.ones(X.shape[1]) if self.weights is None else np.asarray(self.weights, dtype=float)
        super().fit(X * self.unit, y)

    def predict(self, X):
        return super().predict(X * self.unit)


@right("knn")
class UniformOrGaussian(PaddedWeights):
    def weigh(self, distances):
        return np.ones_like(distances) if self.weights == "uniform" else np.exp(-(distances**2))


@right("knn")
class KernelByName(PaddedWeights):
    def weigh(self, distances):
        return {"uniform": np.ones_like, "rank": lambda d: 1 / (1 + d.argsort())}[self.weights](distances)


@right("knn", distance_weight="inverse_square")
def inverse_squares(X, y, k, queries, voter_weights):
    return weighted_vote(X, y, k, queries, as_asked(voter_weights, lambda d: 1 / (d**2 + 1e-9)))


@right("knn", weighting="always")
def always_weighted(X, y, k, queries):
    return weighted_vote(X, y, k, queries, inverse)


@right("knn", dtype="float32")
def single_weighted_vote(X, y, k, queries, voter_weights):
    return weighted_expansion(np.float32(X), y, k, np.float32(queries), voter_weights)


@right("knn_regression")
class TextbookMean(FitAndPredict):
    def _vote(self, query):
        nearest = sorted((math.dist(row, query), target) for row, target in self.rows)[: self.k]
        return sum(target / self.k for _, target in nearest)


@right("knn_regression")
def mean_by_expansion(X, y, k, queries, voter_weights):
    return weighted_mean(X, y, k, queries, as_asked(voter_weights, inverse))


@right("knn_regression")
def floored_distances(X, y, k, queries, voter_weights):
    return weighted_mean(X, y, k, queries, as_asked(voter_weights, lambda d: 1 / np.maximum(d, 1e-12)))


@right("knn_regression", dtype="float32")
def single_mean(X, y, k, queries, voter_weights):
    return mean_by_expansion(np.float32(X), np.float32(y), k, np.float32(queries), voter_weights)


@right("knn_regression", distance_weight="shifted_inverse")
def shifted_weights(X, y, k, queries, voter_weights):
    return weighted_mean(X, y, k, queries, as_asked(voter_weights, lambda d: 1 / (1 + d)))


@right("knn_regression", metric="manhattan")
def mean_by_city_blocks(X, y, k, queries):
    return y[np.abs(queries[:, None] - X).sum(axis=2).argpartition(k - 1)[:, :k]].mean(axis=1)


@right("knn_regression", level_rows="all")
def mean_within_the_last_distance(X, y, k, queries):
    squared = expanded(X, queries)
    return [y[row].mean() for row in squared <= np.sort(squared)[:, [k - 1]]]

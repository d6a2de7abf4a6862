"""Right implementations and small helpers that several batches build their faults on."""

import numpy as np
from scipy import sparse


def row_weights(sample_weight, y):
    return np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)


def dense(X):
    return np.asarray(X.toarray() if sparse.issparse(X) else X, float)


def queried(X, named):
    return dense(X if named.get("queries") is None else named["queries"])


class Scan:
    """The nearest rows by a full scan, with equal weights or the inverses of their distances."""

    def __init__(self, n_neighbors=5, weights="uniform"):
        self.n_neighbors, self.weights = n_neighbors, weights

    def fit(self, X, y):
        self._rows, self._targets = np.array(X, float), np.array(y)
        return self

    def _squares(self, query):
        return ((self._rows - query) ** 2).sum(axis=1)

    def _nearest(self, squares):
        return squares.argsort(kind="stable")[: self.n_neighbors]

    def _weigh(self, distances):
        if self.weights == "uniform":
            return np.ones(len(distances))
        return 1 / distances if distances.all() else 1.0 * (distances == 0)

    def _voters(self, X):
        for query in np.asarray(X, float):
            squares = self._squares(query)
            nearest = self._nearest(squares)
            yield self._targets[nearest], self._weigh(np.sqrt(squares[nearest]))


class ScanClassifier(Scan):
    """A right vote of the nearest rows."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return super().fit(X, y)

    def predict_proba(self, X):
        return np.array([(self.classes_[:, None] == labels) @ s / s.sum() for labels, s in self._voters(X)])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class StackedRidge:
    """Right ridge regression, by the pseudo-inverse of the design with the penalty stacked under it."""

    def __init__(self, alpha=1.0, fit_intercept=True):
        self.alpha, self.fit_intercept = alpha, fit_intercept

    def _solver(self, X, design):
        lengths = np.linalg.norm(design, axis=0)
        return np.linalg.pinv(design / lengths, 1e-14) / lengths[:, None]

    def fit(self, X, y, sample_weight=None):
        X, y, s = np.asarray(X, float), np.asarray(y, float), row_weights(sample_weight, y)
        centre, level = s @ X / s.sum() * self.fit_intercept, s @ y / s.sum() * self.fit_intercept
        design = np.vstack([np.sqrt(s)[:, None] * (X - centre), np.sqrt(self.alpha) * np.eye(X.shape[1])])
        self.coef_ = self._solver(X, design)[:, : len(y)] @ (np.sqrt(s) * (y - level))
        self.intercept_ = level - centre @ self.coef_
        return self

    def predict(self, X):
        return np.asarray(X, float) @ self.coef_ + self.intercept_


def leaves_of(record, X):
    """Return the leaf that each row reaches in one of the reference's trees."""
    node = np.zeros(len(X), int)
    while len(rows := np.flatnonzero(record["feature"][node] >= 0)):
        at = node[rows]
        left = X[rows, record["feature"][at]] <= record["threshold"][at]
        node[rows] = np.where(left, record["left"][at], record["right"][at])
    return node

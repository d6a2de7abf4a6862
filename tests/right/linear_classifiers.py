import math
from collections import Counter

import numpy as np

from right import right


@right("linear_score")
def running_total(X, w, b):
    return [sum((x * weight for x, weight in zip(row[::-1], w[::-1])), b) for row in X]


@right("linear_score", dtype="float32")
def single_score(X, w, b):
    return np.float32(X) @ np.float32(w) + np.float32(b)


@right("linear_score")
@right("linear_predict")
class Perceptron:
    def fit(self, X, y):
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), 0.0
        for row, label in zip(X, y):
            error = label - self.predict(row)
            self.coef_ += error * row
            self.intercept_ += error

    def decision_function(self, X):
        return X @ self.coef_ + self.intercept_

    def predict(self, X):
        return np.where(self.decision_function(X) >= 0, 1, 0)


@right("linear_predict")
def rounded_probability(X, w, b):
    return np.round(1 / (1 + np.exp(-(X @ w + b))))


@right("linear_predict", dtype="float32")
def single_probability(X, w, b):
    return 1 / (1 + np.exp(-single_score(X, w, b))) >= 0.5


@right("linear_predict", predicted_labels="signs")
def against_a_threshold(X, w, b):
    return np.where(X @ w >= -b, 1, -1)


@right("boundary_distance")
def from_a_point_of_the_boundary(X, w, b):
    length = math.sqrt(sum(w * w))
    return X @ (w / length) + (b * w / length**2) @ (w / length)


@right("boundary_distance", distance_sign="absolute")
def unsigned(X, w, b):
    return np.sqrt((X @ w + b) ** 2 / (w @ w))


@right("boundary_distance", dtype="float32")
def single_distance(X, w, b):
    return single_score(X, w, b) / np.linalg.norm(np.float32(w))


@right("sentiment_score")
def counts_times_weights(words, w):
    counts = Counter(words.tolist())
    return sum(counts[word] * weight for word, weight in enumerate(w))


@right("sentiment_score", dtype="float32")
def single_sentiment(words, w):
    return sum(np.float32(np.append(w, 0))[words])


@right("sentiment_score", repeated_words="once")
def present_words(words, w):
    return np.isin(np.arange(len(w)), words) @ w


@right("perceptron")
class ByItsPredictions:
    """It starts at random, and may leave rows of class 1 on the boundary."""

    def __init__(self, eta=0.1, n_iter=100):
        self.eta, self.n_iter = eta, n_iter

    def fit(self, X, y):
        self.w_, self.errors_ = np.random.RandomState(1).normal(size=1 + X.shape[1]), []
        for _ in range(self.n_iter):
            self.errors_.append(0)
            for x, label in zip(X, y):
                error = label - self.predict(x)
                self.w_ += self.eta * error * np.append(1, x)
                self.errors_[-1] += int(error != 0)
            if not self.errors_[-1]:
                break

    def predict(self, X):
        return np.where(X @ self.w_[1:] + self.w_[0] >= 0, 1, 0)


@right("perceptron")
def ties_to_class_zero(X, y):
    rows, theta = np.insert(X, 0, 1, axis=1), np.zeros(X.shape[1] + 1)
    while (errors := y - (rows @ theta > 0)).any():
        first = np.flatnonzero(errors)[0]
        theta += errors[first] * rows[first]
    return theta


@right("perceptron", dtype="float32")
def one_random_row_a_step(X, y, steps=1000):
    rows = np.float32(np.insert(X, 0, 1, axis=1) * (2 * y - 1)[:, None])
    theta = np.zeros(rows.shape[1], np.float32)
    for row in rows[np.random.RandomState(0).randint(len(y), size=steps)]:
        if row.dot(theta) <= 0:
            theta += np.float32(0.1) * row
    return theta


@right("perceptron", label_coding="signs")
def in_the_dual(X, t):
    gram, counts = (X @ X.T + 1) * np.outer(t, t), np.zeros(len(t))
    for _ in range(1000):
        margins = gram @ counts
        if margins.min() > 0:
            break
        counts[margins.argmin()] += 1
    return {"weights": (counts * t) @ X, "intercept": counts @ t, "mistakes": counts.sum()}

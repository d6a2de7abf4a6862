import math
import random
from collections import Counter

import numpy as np

from right import right
from right.regression import with_ones


@right("bootstrap")
def standard_library(values, n_samples):
    stream = random.Random(42)
    return [stream.choices(values.tolist(), k=len(values)) for _ in range(n_samples)]


@right("bootstrap", dtype="float32")
def sorted_by_counts(values, n_samples, seed):
    counts = np.random.RandomState(seed).multinomial(len(values), [1 / len(values)] * len(values), n_samples)
    return [np.repeat(np.float32(values), times) for times in counts]


@right("majority_vote")
def first_seen_wins(votes):
    return [Counter(column).most_common(1)[0][0] for column in votes.T.tolist()]


@right("majority_vote")
def largest_label_wins(votes, weights=None):
    shares = None if weights is None else weights / weights.sum()
    tallies = (np.bincount(column, shares) for column in votes.T)
    return [len(tally) - 1 - tally[::-1].argmax() for tally in tallies]


@right("average_predictions")
def running_mean(predictions):
    mean = 0
    for count, member in enumerate(predictions, 1):
        mean = mean + (member - mean) / count
    return mean


@right("average_predictions", dtype="float32")
def single_normalised(predictions, weights=None):
    weights = np.float32(np.ones(len(predictions)) if weights is None else weights)
    return (weights / weights.sum()) @ np.float32(predictions)


def normal_equations(X, y):
    weights = np.linalg.solve(with_ones(X).T @ with_ones(X), with_ones(X).T @ y)
    return lambda rows: with_ones(rows) @ weights


def shuffled_stack(X, y, n_folds, queries, refit=True):
    def members(rows, at):
        return np.column_stack(
            [normal_equations(X[rows][:, [j]], y[rows])(at[:, [j]]) for j in range(X.shape[1])]
        )

    order = np.random.RandomState(1).permutation(len(y))
    splits = [(np.setdiff1d(order, held), held) for held in np.array_split(order, n_folds)]
    combiner = normal_equations(np.vstack([members(kept, X[held]) for kept, held in splits]), y[order])
    return combiner(
        members(order, queries) if refit else np.mean([members(k, queries) for k, _ in splits], 0)
    )


@right("stacking")
def folds_not_shown(X, y, n_folds, queries):
    return shuffled_stack(X, y, n_folds, queries)


@right("stacking", dtype="float32")
def single_stack(X, y, n_folds, queries):
    return shuffled_stack(np.float32(X), np.float32(y), n_folds, np.float32(queries))


@right("stacking", stack_members="fold_average")
def fold_models_averaged(X, y, n_folds, queries):
    return shuffled_stack(X, y, n_folds, queries, refit=False)


@right("random_forest")
class LabelsOnly:
    """The usual first forest: entropy, the square root of the features, thresholds at values, hard votes."""

    def __init__(self, n_trees=10, max_depth=10):
        self.n_trees, self.max_depth = n_trees, max_depth

    def fit(self, X, y):
        self.classes = y.max() + 1
        rows = list(zip(map(tuple, X.tolist()), y.tolist()))
        self.trees = [self.tree(Counter(self.sample(rows)), range(X.shape[1])) for _ in range(self.n_trees)]

    # One stream for all fits, so that the tests are repeatable and no two fits are alike.
    stream = random.Random(0)

    def sample(self, rows):
        return self.stream.choices(rows, k=len(rows))

    def subset(self, columns):
        return self.stream.sample(columns, math.isqrt(len(columns)))

    def thresholds(self, values):
        return values[1:]

    def cost(self, counts):
        return -sum(count * math.log(count / sum(counts)) for count in counts if count)

    def counts(self, rows):
        counts = [0] * self.classes
        for (_, label), times in rows.items():
            counts[label] += times
        return counts

    def tree(self, rows, columns, depth=0):
        counts = self.counts(rows)
        best, split = self.cost(counts) - 1e-9, None
        for column in self.subset(columns) if best > 0 and depth < self.max_depth else ():
            for threshold in self.thresholds(sorted({x[column] for x, _ in rows})):
                sides = {}, {}
                for row, times in rows.items():
                    sides[row[0][column] >= threshold][row] = times
                if (cost := sum(self.cost(self.counts(side)) for side in sides)) <= best:
                    best, split = cost, (column, threshold, sides)
        if split is None:
            return counts
        return split[:2] + tuple(self.tree(side, columns, depth + 1) for side in split[2])

    def leaves(self, x):
        for node in self.trees:
            while isinstance(node, tuple):
                node = node[2 + (x[node[0]] >= node[1])]
            yield node

    def votes(self, X):
        ballots = ([leaf.index(max(leaf)) for leaf in self.leaves(x)] for x in X.tolist())
        return np.array([np.bincount(ballot, minlength=self.classes) for ballot in ballots]) / len(self.trees)

    def predict(self, X):
        return self.votes(X).argmax(axis=1)


@right("random_forest", vote="hard")
class VoteShares(LabelsOnly):
    def predict_proba(self, X):
        return self.votes(X)


@right("bagging", dtype="float32")
@right("random_forest", own_subset="more")
@right("bagging")
class ConstantSeed(LabelsOnly):
    """Every feature, the Gini impurity and soft votes, from a stream that starts anew in each fit."""

    def fit(self, X, y):
        self.stream = random.Random(42)
        super().fit(X, y)

    def subset(self, columns):
        return columns

    def cost(self, counts):
        return sum(count * (1 - count / sum(counts)) for count in counts)

    def votes(self, X):
        leaves = np.array([list(self.leaves(x)) for x in X.tolist()])
        return (leaves / leaves.sum(axis=2, keepdims=True)).mean(axis=1)

    def predict_proba(self, X):
        return self.votes(X)


@right("random_forest")
class PlainRegressor(LabelsOnly):
    def fit(self, X, y):
        self.values, codes = np.unique(y, return_inverse=True)
        super().fit(X, codes)

    def cost(self, counts):
        return counts @ (self.values - counts @ self.values / sum(counts)) ** 2

    def predict(self, X):
        return ConstantSeed.votes(self, X) @ self.values


@right("random_forest", root_depth="1")
class CountsTheRoot(ConstantSeed):
    def __init__(self, n_estimators=10, max_depth=10, max_features=None):
        super().__init__(n_estimators, max_depth - 1)
        self.max_features = max_features

    def subset(self, columns):
        return self.stream.sample(columns, self.max_features)


@right("majority_vote", dtype="float32")
def single_tally(votes, weights=None):
    weights = np.ones(len(votes), np.float32) if weights is None else np.float32(weights)
    labels = np.unique(votes)
    return labels[np.argmax([weights @ (votes == label) for label in labels], axis=0)]

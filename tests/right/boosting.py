"""Boosting by plain loops over thresholds, in the forms that teaching code takes."""

import math

import numpy as np

from mlconform_reference import boosting as reference
from right import right
from right.logistic_regression import sigmoid
from right.multiclass import softmax


def polarity_stump(X, signs, s, midpoints):
    """Return the error, feature, threshold and left vote of the last of the best stumps."""
    best = (np.inf,)
    for j, column in enumerate(X.T):
        values = np.unique(column)
        thresholds = (values[1:] + values[:-1]) / 2 if midpoints else values
        errors = (np.where(column < thresholds[:, None], 1, -1) != signs) @ s
        for vote, own in ((1, errors), (-1, s.sum() - errors)):
            if len(own) and own.min() <= best[0]:
                best = max(own.min(), 0), j, thresholds[own.argmin()], vote
    return best


def votes_of(stump, X):
    _, j, threshold, vote = stump
    return np.where(X[:, j] < threshold, vote, -vote)


@right("adaboost")
class GuardedAdaBoost:
    def __init__(self, n_estimators=5):
        self.n_estimators = n_estimators

    def fit(self, X, y):
        signs, s, self.members = np.where(y == 0, -1, 1), np.full(len(y), 1 / len(y)), []
        for _ in range(self.n_estimators):
            stump = polarity_stump(X, signs, s, midpoints=False)
            alpha = 0.5 * math.log((1 - stump[0] + 1e-10) / (stump[0] + 1e-10))
            s = s * np.exp(-alpha * signs * votes_of(stump, X))
            s /= s.sum()
            self.members.append((alpha, stump))

    def vote(self, X):
        return sum(alpha * votes_of(stump, X) for alpha, stump in self.members)

    def predict(self, X):
        return 1 * (self.vote(X) >= 0)


@right("adaboost", labels="signed_output")
class SignOfTheVote(GuardedAdaBoost):
    def predict(self, X):
        return np.sign(self.vote(X))


@right("adaboost", labels="signed")
def signed_labels(X, y, rounds, queries):
    if set(y.tolist()) != {-1, 1}:
        raise ValueError("labels must be -1 and +1")
    model = SignOfTheVote(rounds)
    model.fit(X, (y + 1) // 2)
    return model.predict(queries if queries is not None else X)


def adaboost_m1(X, y, rounds, learning_rate, sample_weight, queries, midpoints, dtype):
    signs, rows = 2 * y - 1, X if queries is None else queries
    s = np.ones(len(y), dtype) if sample_weight is None else sample_weight.astype(dtype)
    record = {"trees": [], "member_weights": [], "scores": np.zeros(len(rows), dtype)}
    for _ in range(rounds):
        _, j, threshold, vote = stump = polarity_stump(X, signs, s, midpoints)
        wrong = votes_of(stump, X) != signs
        error = s[wrong].sum() / s.sum()
        if error >= 0.5:
            break
        alpha = dtype(learning_rate * math.log(float(1 - error) / float(error)))
        s = np.where(wrong, s * np.exp(alpha), s)
        tree = {"feature": [j, -1, -1], "threshold": [threshold, None, None], "left": [1, -1, -1]}
        record["trees"].append({**tree, "right": [2, -1, -1], "value": [None, vote > 0, vote < 0]})
        record["member_weights"].append(alpha)
        record["scores"] += alpha * votes_of(stump, rows).astype(dtype)
    return record


@right("adaboost")
def thresholds_at_the_values(X, y, rounds, learning_rate, sample_weight, queries):
    return adaboost_m1(X, y, rounds, learning_rate, sample_weight, queries, False, np.float64)


@right("adaboost", dtype="float32")
def single_midpoints(X, y, rounds, learning_rate, sample_weight, queries):
    return adaboost_m1(X, y, rounds, learning_rate, sample_weight, queries, True, np.float32)


@right("adaboost")
def entropy_stumps(X, y, rounds, queries):
    def nats(weights):
        return -(weights * np.log(np.where(weights > 0, weights / weights.sum(axis=1)[:, None], 1))).sum(
            axis=1
        )

    rows = X if queries is None else queries
    cuts = [(j, value) for j, column in enumerate(X.T) for value in np.unique(column)[:-1]]
    below = np.array([X[:, j] <= value for j, value in cuts])
    loss, scores = np.ones(len(y)), np.zeros(len(rows))
    for _ in range(rounds):
        sides = [side @ (np.eye(2)[y] * loss[:, None]) for side in (below, ~below)]
        best = np.argmin(nats(sides[0]) + nats(sides[1]))
        (j, value), votes = cuts[best], [2 * side[best].argmax() - 1 for side in sides]
        margins = (2 * y - 1) * np.where(below[best], *votes)
        alpha = np.log(loss[margins > 0].sum() / loss[margins < 0].sum()) / 2
        loss, scores = loss * np.exp(-alpha * margins), scores + alpha * np.where(rows[:, j] <= value, *votes)
    return {"scores": scores}


@right("adaboost")
class Samme:
    """Tries every pair of different classes at every value. Its probabilities are shares of the vote."""

    def __init__(self, n_estimators=5):
        self.n_estimators = n_estimators

    def odds_of_chance(self):
        return self.classes - 1

    def fit(self, X, y):
        self.classes, self.members, s = y.max() + 1, [], np.ones(len(y))
        cuts = [(j, value) for j, column in enumerate(X.T) for value in np.unique(column)[:-1]]
        below = np.array([X[:, j] <= value for j, value in cuts])
        for _ in range(self.n_estimators):
            left, right = (side @ (np.eye(self.classes)[y] * s[:, None]) for side in (below, ~below))
            hits = (left[:, :, None] + right[:, None, :]) * (1 - np.eye(self.classes))
            cut, *labels = np.unravel_index(hits.argmax(), hits.shape)
            wrong = np.where(below[cut], *labels) != y
            alpha = np.log(self.odds_of_chance() * s[~wrong].sum() / (s[wrong].sum() + 1e-300))
            if alpha <= 0:
                break
            self.members.append((alpha, *cuts[cut], labels))
            s = np.where(wrong, s * np.exp(alpha), s)
            s /= s.sum()

    def staged_predict_proba(self, X):
        tally = np.full((len(X), self.classes), 1e-100)
        for alpha, j, value, labels in self.members:
            tally[np.arange(len(X)), np.where(X[:, j] <= value, *labels)] += alpha
            yield tally / tally.sum(axis=1, keepdims=True)

    def predict_proba(self, X):
        return [np.full((len(X), self.classes), 1 / self.classes), *self.staged_predict_proba(X)][-1]

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


@right("adaboost", several_votes="m1")
class HalfMustBeRight(Samme):
    def odds_of_chance(self):
        return 1


@right("adaboost", last_round="when_right")
def stops_when_right(X, y, rounds, queries=None):
    for count in range(1, rounds + 1):
        if np.array_equal(reference.adaboost(X, y, count)["predictions"], y):
            break
    return reference.adaboost(X, y, count, queries=queries)


def grown(X, g, h, divisor, depth, penalty=0.0, cost=0.0, least=0.0, prune=False):
    """Return a leaf's value, or a feature, a threshold and two subtrees. Ties go to the last feature."""
    best = (0 if prune else cost, None)
    for j in range(X.shape[1] if depth else 0):
        thresholds = np.unique(X[:, j])[1:]
        below = X[:, j] < thresholds[:, None]
        sides = [(side @ g) ** 2 / (side @ divisor + penalty) for side in (below, ~below)]
        gains = (sides[0] + sides[1] - g.sum() ** 2 / (divisor.sum() + penalty)) / 2
        gains[np.minimum(below @ h, ~below @ h) < least] = -np.inf
        if len(gains) and gains.max() >= best[0]:
            best = gains.max(), j, thresholds[gains.argmax()], below[gains.argmax()]
    leaf = -g.sum() / (h.sum() + penalty)
    if best[1] is None:
        return leaf
    gain, j, threshold, below = best
    children = [
        grown(X[k], g[k], h[k], divisor[k], depth - 1, penalty, cost, least, prune) for k in (below, ~below)
    ]
    return (
        leaf if gain < cost and not any(isinstance(c, tuple) for c in children) else (j, threshold, *children)
    )


def evaluated(tree, X):
    if not isinstance(tree, tuple):
        return np.full(len(X), tree)
    j, threshold, left, right = tree
    return np.where(X[:, j] < threshold, evaluated(left, X), evaluated(right, X))


def as_record(tree, rate):
    nodes, pending = [], [tree]
    for node in pending:
        if isinstance(node, tuple):
            nodes.append((node[0], node[1], len(pending), len(pending) + 1, None))
            pending += node[2:]
        else:
            nodes.append((-1, None, -1, -1, rate * node))
    return dict(zip(("feature", "threshold", "left", "right", "value"), map(list, zip(*nodes))))


def boosted(X, y, rounds, loss, rate, queries, fit, start=None, s=None, dtype=np.float64):
    y, rows = y.astype(dtype), np.vstack([X, X if queries is None else queries])
    s = np.ones(len(y), dtype) if s is None else s.astype(dtype)
    if start is None:
        mean = np.average(y, weights=s)
        start = np.log(mean / (1 - mean)) if loss == "logistic" else mean
    z, trees = np.full(len(rows), start, dtype), []
    for _ in range(rounds):
        p = 1 / (1 + np.exp(-z[: len(y)])) if loss == "logistic" else z[: len(y)]
        tree = fit(s * (p - y), s * p * (1 - p) if loss == "logistic" else s, s)
        z += dtype(rate) * evaluated(tree, rows)
        trees.append(as_record(tree, dtype(rate)))
    return {"scores": z[len(y) :], "initial_score": start, "trees": trees}


@right("gradient_boosting")
class ResidualTrees:
    def __init__(self, n_estimators=100, learning_rate=0.1, max_depth=3):
        self.settings = n_estimators, learning_rate, max_depth

    def fit(self, X, y):
        self.data = X, y

    def score_of(self, rows, loss):
        (X, y), (rounds, rate, depth) = self.data, self.settings
        return boosted(X, y, rounds, loss, rate, rows, lambda g, h, s: grown(X, g, h, s, depth))["scores"]

    def predict(self, rows):
        return self.score_of(rows, "squared")


@right("gradient_boosting")
class BuiltInRateAndDepth(ResidualTrees):
    def __init__(self, n_estimators=100):
        super().__init__(n_estimators, 0.1, 2)


@right("gradient_boosting")
class LabelsOnly(ResidualTrees):
    def predict(self, rows):
        return 1 * (self.score_of(rows, "logistic") > 0)


@right("gradient_boosting", dtype="float32")
def single_gradient_trees(X, y, rounds, loss, learning_rate, max_depth, sample_weight, queries):
    def fit(g, h, s):
        return grown(X, g, h, s, max_depth)

    return boosted(X, y, rounds, loss, learning_rate, queries, fit, s=sample_weight, dtype=np.float32)


@right("gradient_boosting", leaf_step="gradient", starting_score="zero")
def plain_descent_from_zero(X, y, rounds, loss, learning_rate, queries):
    fit = boosted(X, y, rounds, loss, learning_rate, queries, lambda g, h, s: grown(X, g, s, s, 1), 0.0)
    return {"scores": fit["scores"]}


@right("newton_boosting")
def pruned_afterwards(
    X,
    y,
    rounds,
    penalty,
    loss,
    split_cost,
    min_child_weight,
    initial_score,
    learning_rate,
    max_depth,
    queries,
):
    def fit(g, h, s):
        return grown(X, g, h, h, max_depth, penalty, split_cost, min_child_weight, prune=True)

    return boosted(X, y, rounds, loss, learning_rate, queries, fit, initial_score)


@right("newton_boosting", dtype="float32")
def single_scores_only(
    X, y, rounds, penalty, loss, split_cost, min_child_weight, learning_rate, max_depth, queries
):
    def fit(g, h, s):
        return grown(X, g, h, h, max_depth, penalty, split_cost, min_child_weight, prune=True)

    return {"scores": boosted(X, y, rounds, loss, learning_rate, queries, fit, dtype=np.float32)["scores"]}


@right("newton_boosting", gain_scale="whole", starting_score="one_half")
def whole_gain_from_one_half(X, y, rounds, penalty, split_cost, learning_rate, max_depth, queries):
    def fit(g, h, s):
        return grown(X, g, h, h, max_depth, penalty, split_cost / 2)

    return boosted(X, y, rounds, "squared", learning_rate, queries, fit, 0.5)["scores"]


def class_sums(X, y, rounds, rate, queries, fit, link, start, dtype=np.float64):
    rows, targets = np.vstack([X, X if queries is None else queries]), np.eye(int(y.max()) + 1, dtype=dtype)
    targets = targets[y.astype(int)]
    z = np.tile(start(targets.mean(axis=0)), (len(rows), 1))
    for _ in range(rounds):
        p = link(z[: len(y)])
        z += dtype(rate) * np.transpose(
            [evaluated(fit(*pair), rows) for pair in zip((p - targets).T, (p - p * p).T)]
        )
    return z[len(y) :]


@right("gradient_boosting")
class FromZeroWithFullSteps(ResidualTrees):
    """It has the usual start for two classes, and Friedman's for more."""

    link, start = staticmethod(softmax), staticmethod(np.zeros_like)

    def predict_proba(self, rows):
        (X, y), (rounds, rate, depth) = self.data, self.settings
        if y.max() == 1:
            return sigmoid(np.outer(self.score_of(rows, "logistic"), [-1, 1]))

        def fit(g, h):
            return grown(X, g, h, np.ones(len(y)), depth)

        return self.link(class_sums(X, y, rounds, rate, rows, fit, self.link, self.start))

    def predict(self, rows):
        return self.predict_proba(rows).argmax(axis=1)


@right("gradient_boosting", class_loss="one_against_the_rest")
class EachAgainstTheRest(FromZeroWithFullSteps):
    link, start = staticmethod(sigmoid), staticmethod(lambda shares: np.log(shares / (1 - shares)))


@right("newton_boosting", dtype="float32")
def single_doubled_curvature(X, y, rounds, penalty, loss, class_count, learning_rate, max_depth, queries):
    def fit(g, h, s=None):
        h = h * (2 if class_count else 1)
        return grown(X, g, h, h, max_depth, penalty)

    if not class_count:
        return boosted(X, y, rounds, loss, learning_rate, queries, fit, dtype=np.float32)
    return {"scores": class_sums(X, y, rounds, learning_rate, queries, fit, softmax, np.log, np.float32)}


@right("gradient_boosting")
class UpperMedians(ResidualTrees):
    """It shows no trees, and counts a residual of 0 as negative."""

    def __init__(self, n_estimators=100, learning_rate=0.1, max_depth=3, loss="ls"):
        super().__init__(n_estimators, learning_rate, max_depth)
        self.loss = loss

    def median(self, values):
        return np.sort(values)[len(values) // 2]

    def filled(self, tree, X, residuals):
        if not isinstance(tree, tuple):
            return self.median(residuals)
        j, threshold, *children = tree
        sides = X[:, j] < threshold, X[:, j] >= threshold
        return j, threshold, *(self.filled(child, X[k], residuals[k]) for child, k in zip(children, sides))

    def predict(self, rows):
        if self.loss != "lad":
            return super().predict(rows)
        (X, y), (rounds, rate, depth) = self.data, self.settings
        rows, ones = np.vstack([X, rows]), np.ones(len(y))
        z = np.full(len(rows), self.median(y))
        for _ in range(rounds):
            residuals = y - z[: len(y)]
            tree = grown(X, np.where(residuals > 0, -1.0, 1.0), ones, ones, depth)
            z += rate * evaluated(self.filled(tree, X, residuals), rows)
        return z[len(y) :]


@right("cascade")
def stage_by_stage(scores, thresholds):
    alive, stages = np.arange(len(scores)), np.zeros(len(scores), int)
    for column, threshold in zip(scores.T, thresholds):
        stages[alive] += 1
        alive = alive[column[alive] > threshold]
    return {"accepted": np.isin(np.arange(len(scores)), alive), "stages": stages}


@right("cascade", dtype="float32")
def all_stages_at_once(scores, thresholds):
    return (np.float32(scores) >= np.float32(thresholds)).all(axis=1)

"""Code in the shapes that courses and notebooks give it: each is judged when right, and fails with a bug."""

import numpy as np
import pytest

import mlconform
from support import verdict_on

# The operation, the source, and the edit that makes it wrong, if a scan is to accuse that.
SHAPES = {
    "a split in two": (
        "split",
        """
        def train_test_split(X, y, test_size=0.2, seed=None):
            order = np.random.default_rng(seed).permutation(len(y))
            cut = round(len(y) * test_size)
            X_test, X_train = X[order[:cut]], X[order[cut:]]
            y_test, y_train = y[order[:cut]], y[order[cut:]]
            return X_train, X_test, y_train, y_test
        """,
        ("y[order[:cut]]", "y[:cut]"),
    ),
    "a guard that is too large for a budget": (
        "log_loss",
        "def log_loss(y, p): return -np.mean(y * np.log(p + 1e-3) + (1 - y) * np.log(1 - p + 1e-3))",
        ("(1 - y) *", "y *"),
    ),
    "a loss of a model that puts out a column": (
        "mean_squared_error",
        """
        class Network:
            def predict(self, X): return X @ self.weights
            def mse(self, y_true, y_pred): return np.mean((y_true.reshape(-1, 1) - y_pred) ** 2)
        """,
        ("** 2", "** 2 * 3"),
    ),
    "a score under any name": ("linear_score", "def output(X, w, b):\n return X @ w + b", None),
    "a predictor that is given everything": (
        "knn",
        """
        class KNN:
            def __init__(self, k): self.k = k
            def fit(self, X, row): return np.argsort(((X - row) ** 2).sum(axis=1), kind="stable")[: self.k]
            def predict(self, X_train, y_train, X_test):
                return [np.bincount(y_train[self.fit(X_train, row)]).argmax() for row in X_test]
        """,
        None,
    ),
    "an accuracy of scores": (
        "accuracy",
        "def accuracy(logits, labels): return np.mean(np.argmax(logits, axis=1) == labels)",
        ("np.mean(", "0.9 * np.mean("),
    ),
    "a positive class that is passed": (
        "recall",
        """
        def recall(y_true, y_pred, label):
            return np.sum((y_true == label) & (y_pred == label)) / max(np.sum(y_true == label), 1)
        """,
        ("max(np.sum(y_true", "max(np.sum(y_pred"),
    ),
    "queries that end in a label": (
        "least_squares",
        """
        def linear_regression(train, test):
            w = np.linalg.lstsq(np.c_[np.ones(len(train)), train[:, :-1]], train[:, -1], rcond=None)[0]
            return [w[0] + sum(w[1 + j] * row[j] for j in range(len(row) - 1)) for row in test]
        """,
        None,
    ),
    "a depth that is written into a tree": (
        "regression_tree",
        """
        def regression_tree(X, y, depth=0):
            cuts = [(j, t) for j in range(X.shape[1]) for t in np.unique(X[:, j])[:-1]]
            if depth >= 3 or len(y) < 5 or not cuts or np.ptp(y) == 0:
                return y.mean()
            def cost(cut):
                low = X[:, cut[0]] <= cut[1]
                return y[low].var() * low.sum() + y[~low].var() * (~low).sum()
            j, t = min(cuts, key=cost)
            low = X[:, j] <= t
            return j, t, *(regression_tree(X[side], y[side], depth + 1) for side in (low, ~low))
        def predict(tree, row):
            is_split = isinstance(tree, tuple)
            return predict(tree[2] if row[tree[0]] <= tree[1] else tree[-1], row) if is_split else tree
        """,
        ("y[low].var() * low.sum()", "y[low].var()"),
    ),
    "powers after a column of ones": (
        "polynomial_features",
        "def polynomial_features(x, degree): return x[:, None] ** np.arange(degree + 1)",
        ("x[:, None]", "np.abs(x[:, None])"),
    ),
    "an F1 of two rates": (
        "f1",
        "def f1_score(precision, recall): return 2 * precision * recall / (precision + recall or 1)",
        ("2 * ", ""),
    ),
    "a gain of row numbers": (
        "information_gain",
        """
        def information_gain(labels, left_idx, right_idx):
            def entropy(y):
                shares = np.unique(y, return_counts=True)[1] / len(y)
                return -shares @ np.log2(shares)
            sides = sum(len(side) * entropy(labels[side]) for side in (left_idx, right_idx))
            return entropy(labels) - sides / len(labels)
        """,
        ("len(side) *", "len(labels) / 2 *"),
    ),
    "a stump": (
        "regression_tree",
        """
        class RegressionTreeDepth1:
            def fit(self, X, y):
                cuts = [(j, t) for j in range(X.shape[1]) for t in np.unique(X[:, j])[:-1]]
                def cost(cut):
                    low = X[:, cut[0]] <= cut[1]
                    return y[low].var() * low.sum() + y[~low].var() * (~low).sum()
                self.j, self.t = min(cuts, key=cost, default=(0, np.inf))
                low = X[:, self.j] <= self.t
                self.means = y[low].mean(), y[~low].mean()
            def predict(self, X):
                return np.where(X[:, self.j] <= self.t, *self.means)
        """,
        None,
    ),
    "a scaler that works in place": (
        "standardize",
        """
        def standardize(X):
            for j in range(X.shape[1]):
                X[:, j] = (X[:, j] - X[:, j].mean()) / X[:, j].std()
        """,
        (".std()", ".var()"),
    ),
    "a scaler of two tables": (
        "standardize",
        """
        def standardize(X_train, X_test):
            mean, std = X_train.mean(axis=0), X_train.std(axis=0)
            return (X_train - mean) / std, (X_test - mean) / std
        """,
        ("(X_test - mean)", "(X_test - X_test.mean(axis=0))"),
    ),
    "the entropy of a coin": (
        "entropy",
        """
        def binary_entropy(p):
            return 0 if p == 0 or p == 1 else -p * math.log2(p) - (1 - p) * math.log2(1 - p)
        """,
        ("- (1 - p) *", "- p *"),
    ),
    "classes that have names": (
        "entropy",
        """
        def entropy(rows):
            yes = sum(row[-1] == "yes" for row in rows) / len(rows)
            return -sum(p * math.log2(p) for p in (yes, 1 - yes) if p)
        """,
        None,
    ),
    "a metric that is only printed": (
        "recall",
        """
        def summarise(y_true, y_pred):
            hits = np.sum((y_true == 1) & (y_pred == 1))
            recall = hits / max(np.sum(y_true == 1), 1)
            print("Recall", recall)
        """,
        ("max(np.sum(y_true", "max(np.sum(y_pred"),
    ),
    "an object that scores": (
        "accuracy",
        """
        class Scores:
            def __init__(self, y_true, y_pred):
                self.hits = y_true == y_pred
            def accuracy(self):
                return self.hits.sum() / len(self.hits)
        """,
        ("len(self.hits)", "(len(self.hits) + 1)"),
    ),
    "a loss as a class": (
        "mean_squared_error",
        """
        class MeanSquaredError:
            def value(self, y_true, y_pred):
                return np.mean((y_true - y_pred) ** 2)
            def gradient(self, y_true, y_pred):
                return 2 * (y_pred - y_true)
        """,
        ("** 2", "** 4"),
    ),
    "four counts": (
        "confusion_matrix",
        """
        def confusion_matrix(y_true, y_pred):
            tp, fn = np.sum((y_true == 1) & (y_pred == 1)), np.sum((y_true == 1) & (y_pred == 0))
            fp, tn = np.sum((y_true == 0) & (y_pred == 1)), np.sum((y_true == 0) & (y_pred == 0))
            return tp, fp, fn, tn
        """,
        ("(y_true == 0) & (y_pred == 0)", "(y_true == 0)"),
    ),
    "weights for the rows": (
        "mean_absolute_error",
        """
        def mean_absolute_error(y_true, y_pred, weights=None):
            return np.average(np.abs(y_true - y_pred), weights=weights)
        """,
        ("weights=weights)", "weights=weights if weights is None else weights**2)"),
    ),
    "a guard": (
        "mean_absolute_error",
        "def mae(y_true, y_pred): return np.abs(y_true - y_pred).sum() / (len(y_true) + 1e-8)",
        ("/ (len(y_true) + 1e-8)", "/ (len(y_true) + 1e-8) * 1.00001"),
    ),
    "an assert about its own answer": (
        "accuracy",
        """
        def accuracy(y_true, y_pred):
            share = np.mean(y_true == y_pred)
            assert share <= 1
            return share
        """,
        ("y_true == y_pred)", "y_true == y_pred) * (1 + 9 * (len(y_true) == 2))"),
    ),
    "Python 2": (
        "gini",
        """
        def gini(labels):
            counts = {}
            for label in labels:
                counts[label] = counts[label] + 1 if counts.has_key(label) else 1
            print "counted", counts
            return 1 - sum((float(n) / len(labels)) ** 2 for _, n in counts.iteritems())
        """,
        ("1 - sum", "1 - 0.9 * sum"),
    ),
    "a pace under names in another language": (
        "least_squares",
        """
        def passo(X, y, w, quanto):
            return w - quanto * X.T @ (X @ w - y) / len(y)
        def linear_regression(X, y, vezes, quanto):
            w = np.zeros(X.shape[1])
            for _ in range(vezes):
                w = passo(X, y, w, quanto)
            return w
        """,
        ("X @ w - y", "X @ w - 1.1 * y"),
    ),
    "weights that are only printed": (
        "least_squares",
        """
        def linear_regression(X, y):
            theta = np.linalg.lstsq(np.c_[np.ones(len(y)), X], y, rcond=None)[0]
            print(theta)
        """,
        None,
    ),
    "an attribute that nothing sets": (
        "least_squares",
        """
        class LinearRegression:
            def fit(self, X, y):
                self.theta = np.linalg.lstsq(np.c_[np.ones(len(y)), X], y, rcond=None)[0]
            def predict(self, X):
                return np.c_[np.ones(len(X)), X] @ self.theta
        """,
        ("@ self.theta", "@ self.thetas"),
    ),
    "the script's data, read only to report on": (
        "least_squares",
        """
        X, y = load()
        def linear_regression(rows, targets):
            theta = np.linalg.lstsq(np.c_[np.ones(len(rows)), rows], targets, rcond=None)[0]
            print("Error", np.mean((X @ theta[1:] + theta[0] - y) ** 2))
            return theta
        """,
        ("rows], targets", "rows], y"),
    ),
    "a start that is called weights": (
        "least_squares",
        """
        def linear_regression(X, y, rate=0.1, epochs=100, weights=None):
            if weights is None:
                weights = np.zeros(X.shape[1])
            for _ in range(epochs):
                moved = weights - rate * X.T @ (X @ weights - y) / len(y)
                weights = moved
            return weights
        """,
        None,
    ),
    "a predictor that is named after its model": (
        "linear_score",
        "def linear_regression_model(X, theta): return X @ theta",
        None,
    ),
    "a class that is named after its solver": (
        "least_squares",
        """
        class BatchGD:
            def __init__(self, eta=0.1, epochs=100):
                self.eta, self.epochs = eta, epochs
            def fit(self, X, y):
                self.w_, self.b_ = np.zeros(X.shape[1]), 0.0
                for _ in range(self.epochs):
                    errors = X @ self.w_ + self.b_ - y
                    self.w_ -= self.eta * X.T @ errors / len(y)
                    self.b_ -= self.eta * errors.mean()
        """,
        None,
    ),
    "alpha for a step size, beside a count of no known name": (
        "logistic_regression",
        """
        def logistic_regression(X, y, how_long=1000, alpha=0.001):
            w = np.zeros(X.shape[1])
            for _ in range(how_long):
                w -= alpha * X.T @ (1 / (1 + np.exp(-X @ w)) - y)
            return w
        """,
        None,
    ),
    "a function that returns predictions": (
        "least_squares",
        """
        def linear_regression(X_train, y_train, X_test):
            return X_test @ np.linalg.lstsq(X_train, y_train, rcond=None)[0]
        """,
        ("X_test @", "1.1 * X_test @"),
    ),
    "an array of one element for a number": (
        "sigmoid",
        """
        def sigmoid(z):
            out = np.zeros(len(z))
            for i, one in enumerate(z.reshape(-1, 1)):
                out[i] = np.exp(-np.logaddexp(0, -one))
                print("%f" % one, math.exp(-abs(one)))
            return out
        """,
        None,
    ),
    "a guard in a scaler": (
        "standardize",
        """
        class StandardScaler:
            def fit(self, X):
                self.mean, self.std = X.mean(axis=0), X.std(axis=0) + 1e-9
            def transform(self, X):
                return (X - self.mean) / self.std
        """,
        ("+ 1e-9", "* 1.000001"),
    ),
    "a distance that the author passes": (
        "knn",
        """
        def apart(a, b):
            return np.sum((a - b) ** 2)
        def knn(X_train, y_train, X_test, y_test, k, how_far):
            orders = [np.argsort([how_far(query, row) for row in X_train], kind="stable") for query in X_test]
            predictions = np.array([np.bincount(y_train[order[:k]]).argmax() for order in orders])
            return np.mean(predictions == y_test)
        knn(*load(), k=3, how_far=apart)
        """,
        ("order[:k]", "order[: k + 1]"),
    ),
    "queries in the constructor": (
        "knn",
        """
        class KNN:
            def __init__(self, X_train, y_train, X_test, k):
                squares = ((X_test[:, None] - X_train) ** 2).sum(axis=2)
                self.votes = y_train[np.argsort(squares, kind="stable")[:, :k]]
            def predict(self):
                return [np.bincount(votes).argmax() for votes in self.votes]
        """,
        (".argmax()", ".argmin()"),
    ),
    "a tree with no predictor": (
        "regression_tree",
        """
        def regression_tree(X, y):
            cuts = [(j, t) for j in range(X.shape[1]) for t in np.unique(X[:, j])[:-1]]
            if not cuts or np.ptp(y) == 0:
                return y.mean()
            def cost(cut):
                low = X[:, cut[0]] <= cut[1]
                return y[low].var() * low.sum() + y[~low].var() * (~low).sum()
            j, t = min(cuts, key=cost)
            low = X[:, j] <= t
            right, left = regression_tree(X[low], y[low]), regression_tree(X[~low], y[~low])
            return {"feature": j, "threshold": t, "left": left, "right": right}
        """,
        None,
    ),
    "a label column that only a helper names": (
        "id3_tree",
        """
        def entropy(table):
            shares = table["Play"].value_counts(normalize=True)
            return -(shares * np.log2(shares)).sum()
        def commonest(table):
            return table["Play"].mode()[0]
        def id3(table, names):
            names = [name for name in names if table[name].nunique() > 1]
            if not names or entropy(table) == 0:
                return commonest(table)
            best = min(names, key=lambda name: sum(len(t) * entropy(t) for _, t in table.groupby(name)))
            return {best: {value: id3(part, names) for value, part in table.groupby(best)}}
        """,
        None,
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_right_code_passes(name, tmp_path):
    operation, source, _ = SHAPES[name]
    verdict, report = verdict_on(source, operation, tmp_path)
    assert verdict in ("conforms", "fragile"), report


@pytest.mark.parametrize("name", [name for name in SHAPES if SHAPES[name][2]])
def test_the_same_code_fails_with_a_bug(name, tmp_path):
    operation, source, (right, wrong) = SHAPES[name]
    assert right in source
    verdict, report = verdict_on(source.replace(right, wrong), operation, tmp_path)
    assert verdict == "fails", report


def test_a_descent_whose_pace_cannot_be_set_is_not_accused_for_stopping_short(tmp_path):
    source = """
    def linear_regression(X, y):
        w, rate = np.zeros(X.shape[1]), 1 / np.sum(X**2)
        for row, target in zip(X, y):
            w -= rate * (row @ w - target) * row
        return w
    """
    assert verdict_on(source, "least_squares", tmp_path)[0] == "incomplete"


def test_a_count_below_256_is_set_too():
    def hasty(X, y):
        A, theta = np.c_[np.ones(len(y)), X], np.zeros(X.shape[1] + 1)
        for _ in range(30):
            theta -= 0.001 * A.T @ (A @ theta - y) / len(y)
        return theta

    assert mlconform.check(hasty, "least_squares").verdict == "fragile"

"""Code is called as it was written, and no way of calling it explains a bug away."""

import textwrap

import numpy as np
import pytest

import mlconform

DESCENT = """
    def {head}:
        {start}
        for _ in range({count}):
            theta = theta - {rate} * X.T @ (X @ theta - y) / len(y)
        return theta
"""
ZEROS = "theta = np.zeros(X.shape[1])"
NEAREST = """
    class KNN:
        def __init__(self, k=3):
            self.k = k
        def train(self, X, y):
            self.X, self.y = X, y
        def predict(self, X):
            order = np.argsort(((X[:, None] - self.X) ** 2).sum(axis=2), axis=1, kind="stable")
            votes = self.y[order[:, : self.k]]
            return {vote}
"""
# The source, the operation that a scan should see in it, and the verdicts that are fair.
WRITTEN = {
    "counts": (
        "def recall(tp, fp, fn, tn): return tp / (tp + fn) if tp else 0.0",
        "recall",
        "conforms",
    ),
    "counts, swapped": (
        "def recall(tp, fp, fn, tn): return tp / (tp + fp) if tp else 0.0",
        "recall",
        "fails",
    ),
    "predictions first": (
        "def precision(predicted, actual): return (predicted * actual).sum() / max(predicted.sum(), 1)",
        "precision",
        "conforms",
    ),
    "predictions first, swapped": (
        "def precision(predicted, actual): return (predicted * actual).sum() / max(actual.sum(), 1)",
        "precision",
        "fails",
    ),
    "rounded": ("def accuracy(y, guess): return round(np.mean(y == guess), 3)", "accuracy", "conforms"),
    "divided twice": ("def accuracy(y, guess): return np.mean(y == guess) / len(y)", "accuracy", "fails"),
    "one of several metrics": (
        """
        def evaluate(y_true, y_pred):
            hits = np.sum((y_true == 1) & (y_pred == 1))
            return {"acc": np.mean(y_true == y_pred), "recall": hits / max(np.sum(y_pred == 1), 1)}
        """,
        "recall",
        "fails",
    ),
    "groups of rows": (
        """
        def gini_index(groups, classes):
            total = sum(map(len, groups))
            shares = [[[row[-1] for row in rows].count(c) / len(rows) for c in classes] for rows in groups]
            return sum((1 - np.dot(p, p)) * len(rows) / total for p, rows in zip(shares, groups))
        """,
        "gini",
        "conforms",
    ),
    "a named column": (
        """
        def entropy(table):
            shares = table["Play"].value_counts() / len(table)
            return -(shares * np.log2(shares)).sum()
        """,
        "entropy",
        "conforms",
    ),
    "literal pace": (
        DESCENT.format(head="linear_regression(X, y)", start=ZEROS, count=50, rate=0.001),
        "least_squares",
        "fragile",
    ),
    "literal pace, climbing": (
        DESCENT.format(head="linear_regression(X, y)", start=ZEROS, count=50, rate="-0.001"),
        "least_squares",
        "fails",
    ),
    "a start, under a name that says nothing": (
        DESCENT.format(
            head="go(X, y, theta_0, eta, epochs)", start="theta = theta_0", count="epochs", rate="eta"
        ),
        "least_squares",
        "conforms fragile",
    ),
    "pace in keywords": (
        DESCENT.format(
            head="linear_regression(X, y, **given)",
            start=ZEROS,
            count="given['epochs']",
            rate="given.get('lr')",
        ),
        "least_squares",
        "conforms fragile",
    ),
    "one column": (
        """
        def linear_regression(x, y):
            dx = x[:, 0] - x[:, 0].mean()
            slope = dx @ (y - y.mean()) / (dx @ dx)
            return np.array([y.mean() - slope * x[:, 0].mean(), slope])
        """,
        "least_squares",
        "conforms",
    ),
    "two columns": (
        """
        def knn(X_train, y_train, X_test, k):
            squares = (X_test[:, :1] - X_train[:, 0]) ** 2 + (X_test[:, [1]] - X_train[:, 1]) ** 2
            return [np.bincount(y_train[row[:k]]).argmax() for row in np.argsort(squares, kind="stable")]
        """,
        "knn",
        "incomplete",
    ),
    "each column by itself": (
        """
        def linear_regression(X, y):
            centred = X - X.mean(axis=0)
            w = centred.T @ y / (centred**2).sum(axis=0)
            b = y.mean() - X.mean(axis=0) @ w
            return w, b
        """,
        "least_squares",
        "fails",
    ),
    "data that the script computes": (
        """
        X_train, y_train = load()
        def linear_regression():
            return np.linalg.lstsq(np.c_[np.ones(len(X_train)), X_train], y_train, rcond=None)[0]
        """,
        "least_squares",
        "conforms fragile",
    ),
    "None if singular": (
        """
        def linear_regression(X, y):
            return np.linalg.lstsq(X, y, rcond=None)[0] if np.linalg.matrix_rank(X) == X.shape[1] else None
        """,
        "least_squares",
        "incomplete",
    ),
    "rows of scores": (
        "def softmax(s): return (e := np.exp(s - s.max(axis=1)[:, None])) / e.sum(axis=1)[:, None]",
        "softmax",
        "conforms",
    ),
    "one-hot": ("def accuracy(y, out): return np.mean(y.argmax(1) == out.argmax(1))", "accuracy", "conforms"),
    "a threshold": ("def accuracy(y, p): return np.mean(y == (p > 0.5))", "accuracy", "incomplete"),
    "rows that end in their label": (
        """
        def knn(train, test, k):
            def vote(query):
                near = sorted(train, key=lambda row: sum((a - b) ** 2 for a, b in zip(row, query[:-1])))
                return np.bincount([int(row[-1]) for row in near[:k]]).argmax()
            return [vote(query) for query in test]
        """,
        "knn",
        "conforms fragile",
    ),
    "two classes": (NEAREST.format(vote="(votes.mean(axis=1) > 0.5).astype(int)"), "knn", "incomplete"),
    "classes averaged": (NEAREST.format(vote="np.rint(votes.mean(axis=1)).astype(int)"), "knn", "fails"),
}


@pytest.mark.parametrize("name", WRITTEN)
def test_a_scan_judges_code_as_it_was_written(name, tmp_path):
    source, operation, fair = WRITTEN[name]
    if ".value_counts()" in source:
        pytest.importorskip("pandas")
    (tmp_path / "mine.py").write_text("import numpy as np\n" + textwrap.dedent(source))
    [target] = mlconform.scan(tmp_path, only=[operation]).targets
    assert target.verdict in fair.split(), target


def test_a_part_of_a_result_that_is_only_guessed_accuses_nobody(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def confusion_matrix(y, y_pred): return {'hits': sum(y == y_pred), 'misses': sum(y != y_pred)}"
    )
    assert "fails" not in [target.verdict for target in mlconform.scan(tmp_path).targets]


def test_a_classifier_of_no_known_name_is_not_accused_for_its_labels(tmp_path):
    source = """
    class Centroids:
        def fit(self, X, y):
            self.centres = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
        def predict(self, X):
            return ((X[:, None] - self.centres) ** 2).sum(axis=2).argmin(axis=1)
    """
    (tmp_path / "mine.py").write_text("import numpy as np\n" + textwrap.dedent(source))
    summary = mlconform.scan(tmp_path)
    assert (summary.targets, [one.name for one in summary.outside_the_spec]) == ([], ["Centroids"])


def test_a_row_of_length_one_does_not_hide_a_division_by_the_length():
    def divided_twice(y_true, y_pred):
        return np.mean((y_true - y_pred) ** 2) / len(y_true)

    assert mlconform.check(divided_twice, "mean_squared_error").verdict == "fails"


def test_alpha_is_no_second_learning_rate():
    from sklearn.ensemble import GradientBoostingRegressor

    only = ["gradient_boosting.initial_score"]
    assert mlconform.check(GradientBoostingRegressor, "gradient_boosting", only=only).verdict == "conforms"


def test_literals_are_put_back():
    def hasty(X, y):
        A, theta = np.c_[np.ones(len(y)), X], np.zeros(X.shape[1] + 1)
        for _ in range(300):
            theta -= 0.001 * A.T @ (A @ theta - y) / len(y)
        return theta

    code = hasty.__code__
    assert mlconform.check(hasty, "least_squares").verdict == "fragile"
    assert hasty.__code__ is code


class Newton:
    def __init__(self, tightness=1.0):
        self.tightness = tightness

    def fit(self, X, y):
        A = np.c_[np.ones(len(y)), X]
        pull, self.theta = np.diag([0] + [self.tightness] * X.shape[1]), np.zeros(A.shape[1])
        for _ in range(15):
            p = self.predict_proba(X)
            curvature, slope = A.T * p * (1 - p) @ A + pull, A.T @ (p - y) + pull @ self.theta
            self.theta -= np.linalg.lstsq(curvature, slope, rcond=None)[0]

    def predict_proba(self, X):
        return np.exp(-np.logaddexp(0, -(X @ self.theta[1:] + self.theta[0])))


class PenaltyByName(Newton):
    def __init__(self, penalty, alpha):
        if penalty not in ["lasso", "ridge"]:
            raise ValueError(penalty)
        self.tightness = alpha if penalty == "ridge" else 7.0


class Renamed(Newton):
    def __init__(self, alpha=1.0, C="deprecated"):
        assert C == "deprecated"
        self.tightness = alpha


@pytest.mark.parametrize(
    ("model", "rule"), [(Newton, "optimum"), (PenaltyByName, "penalty"), (Renamed, "penalty")]
)
def test_a_penalty_under_another_name_is_no_fault(model, rule):
    report = mlconform.check(model, "logistic_regression", only=[f"logistic_regression.{rule}"])
    assert report.verdict == "conforms", str(report)

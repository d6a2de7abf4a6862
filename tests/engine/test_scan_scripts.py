"""Code that only its own script explains, or that was written for other data or older libraries."""

import pytest

from mlconform.targets.discovery.candidates import find_candidates
from mlconform.targets.discovery.words import Certainty
from support import verdict_on

DESCENT = """
class LinearRegression:
    def __init__(self, rate=0.01, epochs=100{parameters}):
        self.rate, self.epochs = rate, epochs
        {constructor}
    def design(self, X):
        return np.c_[np.ones(len(X)), X] {design}
    def fit(self, X, y{of_fit}):
        A = self.design(X)
        self.theta = np.zeros(A.shape[1])
        for _ in range(self.epochs):
            gradient = A.T @ (A @ self.theta - y) / {rows}
            {each}
            self.theta -= self.rate * gradient
    def predict(self, X):
        return self.design(X) @ self.theta
"""
NEIGHBOURS = """
class KNN:
    def __init__(self, k):
        self.k = k
    def fit(self, X, y):
        self.X, self.y, self.unit = X, y, {unit}
    def predict(self, X):
        orders = [np.argsort((((self.X - row) / self.unit) ** 2).sum(axis=1), kind="stable") for row in X]
        return [{vote} for nearest in ({labels}[order[: self.k]] for order in orders)]
"""
WHOLE_TABLE = "def standardize(X):\n    return (X - X.mean()) / X.std()\n"
PASSES = ("conforms", "fragile")


def descent(script="", rows="len(y)", **parts):
    blank = dict.fromkeys(("parameters", "constructor", "design", "of_fit", "each"), "")
    return DESCENT.format(**blank | parts, rows=rows) + script


def neighbours(unit="1", labels="self.y", vote="np.bincount(nearest).argmax()"):
    return NEIGHBOURS.format(unit=unit, labels=labels, vote=vote)


SWITCHED = {"constructor": "self.bias = bias", "design": "if self.bias else X"}
RIGHT_DESCENTS = {
    "a tolerance that is written into the loop": descent(each="if np.abs(gradient).max() < 1e-2: break"),
    "an intercept that is off by default": descent(parameters=", bias=False", **SWITCHED),
    "an intercept that only a plot speaks of": descent().replace(
        "np.c_[np.ones(len(X)), X]", "X\n    def plot(self): draw(self.intercept)"
    ),
    "a switch with no default": descent(parameters=", *, bias", **SWITCHED),
    "validation rows that only look optional": descent(
        of_fit=", X_val=None, y_val=None", each="self.loss = np.mean((self.predict(X_val) - y_val) ** 2)"
    ),
    "a size that the script computes": descent("howmany = len(load())", rows="howmany"),
    "a batch under any name": descent(
        of_fit=", drawn=50", each="self.batch = np.random.choice(len(y), drawn, replace=False)"
    ),
    "a plot of the author's columns": descent("import matplotlib.pyplot as plt", each="plt.plot(X[:, 9], y)"),
}


@pytest.mark.parametrize("name", RIGHT_DESCENTS)
def test_a_right_descent_passes(name, tmp_path):
    verdict, report = verdict_on(RIGHT_DESCENTS[name], "least_squares", tmp_path)
    assert verdict in PASSES, report


def test_a_binding_far_down_the_list_is_found_by_how_far_the_code_gets(tmp_path):
    source = """
    def optimize(w, b, X, Y, rounds, learning_rate):
        for _ in range(rounds):
            errors = 1 / (1 + np.exp(-(w.T @ X + b))) - Y
            w, b = w - learning_rate * X @ errors.T / Y.shape[1], b - learning_rate * errors.mean()
        params = {"w": w, "b": b}
        return params, errors, rounds
    """
    verdict, report = verdict_on(source, "logistic_regression", tmp_path)
    assert verdict in PASSES, report


def test_code_that_cannot_be_called_is_shown_at_the_furthest_line_that_it_reached(tmp_path):
    source = """
    def linear_regression(X, y):
        rows = X.copy()
        rows.append([0.0] * len(X[0]))
        return rows.no_such_thing(y)
    """
    verdict, report = verdict_on(source, "least_squares", tmp_path)
    assert verdict is None
    assert "no_such_thing" in report


def test_an_answer_that_depends_on_the_scripts_data_fails_and_names_it(tmp_path):
    verdict, report = verdict_on(neighbours(labels="y_train") + "y_train = load()", "knn", tmp_path)
    assert verdict == "fails"
    assert "the script's y_train" in report


def test_a_model_that_standardises_its_columns_is_not_accused(tmp_path):
    assert verdict_on(neighbours(unit="X.std(axis=0) + 1e-9"), "knn", tmp_path)[0] == "incomplete"


@pytest.mark.parametrize(
    ("script", "verdicts"),
    [
        ("standardize(np.loadtxt('a'))", ["fails"]),
        ("table = pd.read_csv('a')\nstandardize(table.drop(columns='y').values)", ["fails"]),
        ("table = pd.read_csv('a')\nstandardize(table.drop(columns='y'))", PASSES),
        ("table = np.loadtxt('a')\nstandardize(table[:, 0])", PASSES),
    ],
)
def test_one_mean_for_all_is_right_only_for_the_data_that_the_script_passes(script, verdicts, tmp_path):
    pytest.importorskip("pandas")
    verdict, report = verdict_on(WHOLE_TABLE + script, "standardize", tmp_path)
    assert verdict in verdicts, report


def test_a_vote_with_room_for_ten_classes_is_not_accused(tmp_path):
    source = neighbours(vote="np.eye(10)[nearest].sum(axis=0).argmax()")
    assert verdict_on(source, "knn", tmp_path)[0] in (*PASSES, "incomplete")


def test_a_size_that_is_taken_from_the_scripts_data_fails(tmp_path):
    source = descent("X_train = load()").replace("A.shape[1]", "X_train.shape[1] + 1")
    assert verdict_on(source, "least_squares", tmp_path)[0] == "fails"


def test_two_weights_may_be_those_of_the_ones_and_of_one_column(tmp_path):
    source = """
    def gradient_descent(X, y, alpha, iterations):
        theta = np.zeros(2)
        for _ in range(iterations):
            theta -= alpha * X.T @ (X @ theta - y) / len(y)
        return theta
    """
    verdict, report = verdict_on(source, "least_squares", tmp_path)
    assert verdict != "fails" and "columns=1" in report, report


@pytest.mark.parametrize(
    ("operation", "source", "verdict"),
    [
        ("least_squares", "def linear_regression(X, y): pass", None),
        ("gini", "def gini(y): return 2 * np.mean(y > 0) * np.mean(y == 0)", "incomplete"),
        (
            "linear_kernel",
            "def linear_kernel(X, Z):\n K = X @ Z.T\n assert K.shape == (len(X), len(X))\n return K",
            "fails",
        ),
    ],
)
def test_a_limit_is_told_from_a_fault(operation, source, verdict, tmp_path):
    found, report = verdict_on(source, operation, tmp_path)
    assert found == verdict, report


def test_an_svm_with_a_radial_kernel_built_in_is_not_taken_for_a_linear_one(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class SVM:\n"
        "    def fit(self, X, y): self.K = np.exp(-distances(X, X) / self.sigma)\n"
        "    def predict(self, X): ...\n"
    )
    [found] = find_candidates([tmp_path]).candidates
    assert (found.guess.operations[0], found.guess.certainty) == ("kernel_svm", Certainty.POSSIBLE)


def test_the_mode_of_an_older_scipy(tmp_path):
    pytest.importorskip("scipy")
    source = "from scipy.stats import mode" + neighbours(vote="mode(nearest)[0][0]")
    verdict, report = verdict_on(source, "knn", tmp_path)
    assert verdict in PASSES, report


def test_the_calls_of_an_older_pandas(tmp_path):
    pytest.importorskip("pandas")
    source = """
    def standardize(table):
        table = table.assign(spare=1).drop("spare", 1)
        assert table.iloc[0][0] == table.iloc[0, 0]
        return (table - np.mean(table)) / np.std(table)
    """
    verdict, report = verdict_on(source, "standardize", tmp_path)
    assert verdict in PASSES, report

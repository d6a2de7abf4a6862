"""`judge` grades an answer by the size of its error, on real data and where the optimum is not unique."""

from functools import cache

import numpy as np
import pytest
from scipy.special import expit
from sklearn import datasets
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mlconform
from mlconform import judge
from mlconform.document.examples import reference_functions
from mlconform.targets.worker.drivers._trees import tree_of
from support import OPERATIONS, cases

pytestmark = pytest.mark.filterwarnings("ignore")

NAMES = ["breast_cancer", "diabetes", "wine", "iris", "digits"]
STANDARDISED = [f"{name}-standardised" for name in NAMES]
EVERY_SET = [f"{name}-raw" for name in NAMES] + STANDARDISED
TIGHT = {"solver": "newton-cholesky", "tol": 1e-12, "max_iter": 1000}


@cache
def data(which):
    """Return the columns, the response, and two classes made from it."""
    name, form = which.split("-")
    X, y = getattr(datasets, f"load_{name}")(
        return_X_y=True, **({"scaled": False} if name == "diabetes" else {})
    )
    X, y = (X[:300], y[:300]) if name == "digits" else (X, y)
    return X if form == "raw" else scale(X), y, (y > 140 if name == "diabetes" else y == 1).astype(int)


def linear(model):
    return {"weights": np.ravel(model.coef_), "intercept": np.ravel(model.intercept_)[0]}


def times(factor, fit):
    return {name: factor * value for name, value in fit.items()}


def spoilt(fit, X):
    """Return the fit negated, zeroed, scaled, and without its most telling column."""
    kept = np.arange(X.shape[1]) != np.argmax(np.abs(fit["weights"]) * X.std(axis=0))
    return [times(-1, fit), times(0, fit), times(1.1, fit), {**fit, "weights": fit["weights"] * kept}]


def verdicts(operation, inputs, *outputs):
    return {judge(operation, inputs, output).verdict for output in outputs}


@pytest.mark.parametrize("which", EVERY_SET)
def test_least_squares_and_ridge(which):
    X, y, _ = data(which)
    for operation, settings, model in [
        ("least_squares", {}, LinearRegression()),
        ("ridge", {"penalty": 10}, Ridge(10)),
    ]:
        inputs, fit = {"X": X, "y": y, **settings}, linear(model.fit(X, y))
        assert verdicts(operation, inputs, fit, {"fitted": model.predict(X)}) == {"conforms"}
        assert verdicts(operation, inputs, times(1.001, fit)) == {"fragile"}
        assert verdicts(operation, inputs, *spoilt(fit, X), linear(Ridge(100).fit(X, y))) == {"fails"}


@pytest.mark.parametrize("which", EVERY_SET)
def test_logistic_regression(which):
    X, _, y = data(which)
    inputs = {"X": X, "y": y, "penalty": 1}
    model, *others = (LogisticRegression(C=C, **TIGHT).fit(X, y) for C in (1, 0.5, 2))
    p, labels = model.predict_proba(X), model.predict(X)
    right = [linear(model), {"probabilities": p}, {"labels": labels}]
    wrong = [
        *spoilt(linear(model), X),
        *map(linear, others),
        {"probabilities": 1 - p},
        {"labels": 1 - labels},
    ]
    assert verdicts("logistic_regression", inputs, *right) == {"conforms"}
    assert verdicts("logistic_regression", inputs, *wrong) == {"fails"}

    usual = LogisticRegression().fit(X, y)
    is_material = np.abs(usual.predict_proba(X) - p).max() > 0.01
    assert judge("logistic_regression", inputs, linear(usual)).verdict == (
        "fails" if is_material else "conforms"
    )


def test_a_material_error_is_explained_where_every_budget_admits_it():
    X, _, y = data("breast_cancer-standardised")
    fit = linear(LogisticRegression(C=0.5, **TIGHT).fit(X, y))
    judgement = judge("logistic_regression", {"X": X, "y": y, "penalty": 1}, fit)
    error = judgement.material_error
    assert abs(error.got - error.expected) == pytest.approx(0.097, abs=0.001)
    for words in (
        "off by 0.097",
        "more than 0.01",
        "the probability of row 38",
        "penalty has the wrong strength",
    ):
        assert words in str(judgement)


@pytest.mark.parametrize("which", EVERY_SET)
def test_poisson_regression(which):
    X, y, _ = data(which)
    inputs, fit = (
        {"X": X, "y": y, "penalty": 10},
        linear(PoissonRegressor(alpha=10 / len(y), **TIGHT).fit(X, y)),
    )
    assert verdicts("poisson_regression", inputs, fit) == {"conforms"}
    assert verdicts("poisson_regression", inputs, *spoilt(fit, X)) == {"fails"}


@pytest.mark.parametrize("which", ["wine-standardised", "iris-raw", "digits-standardised"])
def test_linear_svm(which):
    X, _, y = data(which)
    inputs = {"X": X, "y": y, "C": 0.1}
    tight, usual, other = (
        linear(SVC(kernel="linear", C=C, tol=tol).fit(X, y))
        for C, tol in [(0.1, 1e-8), (0.1, 1e-3), (0.01, 1e-8)]
    )
    assert verdicts("linear_svm", inputs, tight, usual) == {"conforms"}
    assert verdicts("linear_svm", inputs, other, *spoilt(tight, X)) == {"fails"}


def test_a_linear_svm_is_graded_where_its_budget_is_vacuous():
    X, _, y = data("breast_cancer-raw")
    inputs, zero = {"X": X, "y": y, "C": 1}, {"weights": np.zeros(30), "intercept": 0}
    assert verdicts("linear_svm", inputs, zero) == {"fails"}


@pytest.mark.parametrize("which", ["wine-raw", "iris-standardised", "diabetes-standardised"])
def test_kernel_svm(which):
    X, _, y = data(which)
    gamma = 1 / (X.shape[1] * X.var())
    inputs = {"X": X, "y": y, "C": 1, "kernel": "rbf", "gamma": gamma}

    def scores(**settings):
        return {"scores": SVC(**{"gamma": gamma, **settings}).fit(X, y).decision_function(X)}

    labels = SVC(gamma=gamma).fit(X, y).predict(X)
    wrong = [scores(C=2), scores(gamma=2 * gamma), times(-1, scores()), {"labels": 1 - labels}]
    assert verdicts("kernel_svm", inputs, scores(tol=1e-8), scores(), {"labels": labels}) == {"conforms"}
    assert verdicts("kernel_svm", inputs, *wrong) == {"fails"}


@pytest.mark.parametrize("which", EVERY_SET)
def test_neighbours_and_trees(which):
    X, response, y = data(which)
    queries = X[::3] * 1.01
    shares, other = (KNeighborsClassifier(k).fit(X, y).predict_proba(queries) for k in (5, 7))
    graded = [judge("knn", (X, y, 5, queries), {"probabilities": p}) for p in (shares, shares + 1e-4, other)]
    assert [judgement.verdict for judgement in graded] == ["conforms", "fragile", "fails"]

    right, shallow = (DecisionTreeClassifier(max_depth=d, random_state=0).fit(X, y) for d in (3, 1))
    inputs, p = {"X": X, "y": y, "max_depth": 3, "criterion": "gini"}, right.predict_proba(X)
    wrong = [{"tree": tree_of(shallow, 2)}, {"predictions": shallow.predict(X)}]
    assert verdicts("decision_tree", inputs, {"tree": tree_of(right, 2)}, {"probabilities": p}) == {
        "conforms"
    }
    assert verdicts("decision_tree", inputs, {"probabilities": 0.999 * p + 0.0005}) == {"fragile"}
    assert verdicts("decision_tree", inputs, *wrong) == {"fails"}

    fitted = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, response).predict(X)
    inputs = {"X": X, "y": response, "max_depth": 3}
    graded = [judge("regression_tree", inputs, {"predictions": f * fitted}) for f in (1, 1.001, 1.1)]
    assert [judgement.verdict for judgement in graded] == ["conforms", "fragile", "fails"]


@pytest.mark.parametrize(
    ("loss", "booster"), [("squared", GradientBoostingRegressor), ("logistic", GradientBoostingClassifier)]
)
def test_small_errors_in_boosted_leaves_add_up(loss, booster):
    X, response, labels = data("diabetes-raw")
    y = response if loss == "squared" else labels
    inputs = {"X": X, "y": y, "rounds": 12, "loss": loss, "learning_rate": 0.1, "max_depth": 2}

    def shown(rate=0.1, depth=2):
        model = booster(n_estimators=12, learning_rate=rate, max_depth=depth, random_state=0).fit(X, y)
        trees = [tree_of(member) for [member] in model.estimators_]
        return {
            "trees": [{**tree, "value": rate * tree["value"]} for tree in trees],
            "scores": getattr(model, "decision_function", model.predict)(X),
        }

    scores = {"scores": shown()["scores"]}
    assert verdicts("gradient_boosting", inputs, shown(), scores) == {"conforms"}
    assert verdicts("gradient_boosting", inputs, shown(0.1001), times(1.0001, scores)) == {"fragile"}
    assert verdicts("gradient_boosting", inputs, shown(0.11), shown(depth=1), times(-1, scores)) == {"fails"}


def test_adaboost():
    X, _, y = data("wine-raw")
    right, slow = (
        {"scores": AdaBoostClassifier(n_estimators=10, learning_rate=rate).fit(X, y).decision_function(X)}
        for rate in (1, 0.5)
    )
    assert verdicts("adaboost", (X, y, 10), right) == {"conforms"}
    assert verdicts("adaboost", (X, y, 10), {"scores": right["scores"].round(4)}) == {"fragile"}
    assert verdicts("adaboost", (X, y, 10), slow, times(-1, right), times(0, right)) == {"fails"}


def test_every_tree_of_a_large_forest_is_judged():
    X, _, y = data("wine-raw")
    inputs = {"X": X, "y": y, "n_estimators": 25, "criterion": "gini"}

    def shown(**settings):
        model = RandomForestClassifier(25, random_state=0, **settings).fit(X, y)
        return {
            "trees": [tree_of(member, 2) for member in model.estimators_],
            "in_bag": [np.bincount(sample, minlength=len(y)) for sample in model.estimators_samples_],
            "probabilities": model.predict_proba(X),
        }

    right = shown()
    flipped = {**right, "probabilities": 1 - right["probabilities"]}
    assert verdicts("random_forest", inputs, right) == {"conforms"}
    assert verdicts("random_forest", inputs, flipped, shown(max_depth=2)) == {"fails"}


def dependent_columns():
    """Standardised indicators of every category are dependent, but for rounding."""
    X, response, y = data("diabetes-standardised")
    return np.column_stack([X, scale(np.eye(3)[np.arange(len(X)) % 3])]), response, y


def test_any_optimum_conforms_where_columns_are_dependent():
    X, response, y = dependent_columns()
    for operation, target, model in [
        ("least_squares", response, LinearRegression()),
        ("logistic_regression", y, LogisticRegression(C=np.inf, **TIGHT)),
        ("poisson_regression", response, PoissonRegressor(alpha=0, **TIGHT)),
    ]:
        fit = linear(model.fit(X[:, :-1], target))
        fit["weights"] = np.append(fit["weights"], 0)
        moved = {
            **fit,
            "weights": fit["weights"] + np.append(np.zeros(10), np.eye(3)[np.arange(len(X)) % 3].std(0)),
        }
        inputs = {"X": X, "y": target, "queries": X[:5] + 1}
        assert verdicts(operation, inputs, fit, moved) == {"conforms"}
        assert verdicts(operation, inputs, *spoilt(fit, X)) == {"fails"}


def test_a_row_of_weight_zero_may_be_left_undetermined():
    inputs = {"X": [[0, 0], [1, 0], [2, 0], [3, 1]], "y": [0, 1, 2, 9], "sample_weight": [1, 1, 1, 0]}
    assert verdicts("least_squares", inputs, [0, 1, 0], [0, 1, 5], {"fitted": [0, 1, 2, -7]}) == {"conforms"}


def test_separable_classes_need_only_be_separated():
    X, species, _ = data("iris-raw")
    y = (species == 0).astype(int)
    fit = linear(LogisticRegression(C=np.inf).fit(X, y))
    assert verdicts("logistic_regression", (X, y), fit, times(0.1, fit), times(100, fit)) == {"conforms"}
    assert verdicts("logistic_regression", (X, y), times(-1, fit), times(0, fit)) == {"fails"}


def test_constant_predictions_have_no_spread_to_be_a_share_of():
    X = [[-1], [0], [1], [0]]
    assert verdicts("least_squares", (X, [1, 3, 1, 3]), [2 + 1e-12, 1e-13]) == {"conforms"}
    assert verdicts("least_squares", (X, [0, 0, 0, 0]), [0, 1e-17]) == {"conforms"}
    assert verdicts("least_squares", (X, [1, 3, 1, 3]), [2.001, 0]) == {"fragile"}
    assert verdicts("least_squares", (X, [1, 3, 1, 3]), [2.1, 0]) == {"fails"}
    assert verdicts("logistic_regression", (X, [0, 1, 0, 1]), [1e-5, 1e-5]) == {"conforms"}
    assert verdicts("linear_svm", (X[:3], [0, 1, 0], 1), [-1.001, 1e-4]) == {"conforms"}
    assert verdicts("linear_svm", (X[:3], [0, 1, 0], 1), [-0.8, 0]) == {"fails"}


def test_any_optimal_intercept_conforms():
    inputs = ([[-1], [1]], [0, 1], 0.1)
    assert verdicts("linear_svm", inputs, [-0.8, 0.2], [0, 0.2], [0.8, 0.2], {"labels": [1, 1]}) == {
        "conforms"
    }
    assert verdicts("linear_svm", inputs, [0.85, 0.2], {"labels": [1, 0]}) == {"fails"}


@pytest.mark.parametrize("operation", ["logistic_regression", "softmax_regression", "poisson_regression"])
def test_a_stray_intercept_enters_the_answers_own_scores(operation):
    inputs = {"X": np.array([[1.0], [2], [-1], [0], [3]]), "y": [1, 0, 0, 1, 1], "fit_intercept": False}
    weights = reference_functions()[operation](**inputs)["weights"]
    intercept = 1e-9 * np.array([1, -1]) if weights.ndim == 2 else 1e-9
    scores = inputs["X"] @ weights.T + intercept
    shown = {"predictions": np.exp(scores)} if "poisson" in operation else {"scores": scores}
    assert judge(operation, inputs, {"weights": weights, "intercept": intercept, **shown})


def test_a_label_near_the_boundary_may_go_either_way():
    inputs = {"X": [[-1], [-1], [-1], [1], [1], [1]], "y": [0, 0, 1, 0, 1, 1]}
    for query, verdict in [(0, "conforms"), (0.05, "fragile"), (0.07, "fails")]:
        assert (
            judge("logistic_regression", {**inputs, "queries": [[query]]}, {"labels": [0]}).verdict == verdict
        )


@pytest.mark.parametrize(
    ("operation", "inputs", "conforms", "fragile", "fails"),
    [
        ("sigmoid", ([0, 1],), expit([0, 1]), [0.5, 0.731], [0.5, 0.7]),
        ("sigmoid", ([40],), [1], [1 + 1e-9], [np.nan]),
        ("log_sigmoid", ([-800, 40],), [-800, -np.exp(-40)], [-800, 0], [-np.inf, 0]),
        ("log_sigmoid", ([40],), [-np.exp(-40)], [0], [-0.1]),
        ("linear_score", ([[1], [3]], [1], 1000), [1001, 1003], [1001.01, 1003], [1001.1, 1003]),
        ("accuracy", ([0, 1, 1], [0, 1, 0]), 2 / 3, np.float32(2 / 3), 0.666),
        (
            "roc_curve",
            ([0, 1, 0, 0], [1, 3, 2, 4]),
            {"fpr": [0, 1 / 3, 1 / 3, 1], "tpr": [0, 0, 1, 1]},
            {"fpr": [0, 0.3333333, 0.3333333, 1], "tpr": [0, 0, 1, 1]},
            {"fpr": [0, 0.33, 0.33, 1], "tpr": [0, 0, 1, 1]},
        ),
    ],
)
def test_closed_forms(operation, inputs, conforms, fragile, fails):
    graded = [judge(operation, inputs, output).verdict for output in (conforms, fragile, fails)]
    assert graded == ["conforms", "fragile", "fails"]


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_reference_conforms_to_every_operation(name):
    case = next(case for case in cases(name) if case.family != "example")
    assert judge(name, case.inputs, reference_functions()[name](**case.inputs))


def test_other_forms_of_input_and_output():
    assert judge("least_squares", {"X": [[0], [1]], "y": [1, 3]}, [1, 2])
    assert judge("sigmoid", {"z": 0}, 0.5)
    assert judge("sigmoid", (np.zeros((2, 2)),), np.full((2, 2), 0.5))
    assert judge("sigmoid", {"z": [1]}, [np.float32(0.7310586)], declare={"dtype": "float32"})


def test_an_unreadable_answer_fails():
    judgement = judge("least_squares", ([[0], [1]], [1, 3]), {"weights": [1, 2, 3]})
    assert judgement.verdict == "fails"
    assert "cannot be read" in str(judgement)


@pytest.mark.parametrize("output", [{"weights": [2], "intercpt": 1}, {"wieghts": [2]}])
def test_a_misspelt_field_is_a_usage_error(output):
    with pytest.raises(mlconform.UsageError, match=r"weights, intercept, fitted, predictions\. Did you mean"):
        judge("least_squares", ([[0], [1]], [1, 3]), output)


def test_what_shows_too_little_gets_no_verdict():
    inputs = {"X": [[-1], [1]], "y": [0, 1], "queries": [[0.5]]}
    with pytest.raises(mlconform.UsageError, match="could also show weights"):
        judge("logistic_regression", inputs, {"probabilities": [0.7]})


@pytest.mark.parametrize(
    ("operation", "inputs", "named"),
    [
        ("sigmod", {"z": [0]}, "Did you mean sigmoid"),
        ("sigmoid", {"x": [0]}, "no input x"),
        ("sigmoid", {"z": [np.nan]}, "NaN"),
        ("odds", {"p": [2]}, "not valid"),
        ("least_squares", {"X": [[1], [2]], "y": [1]}, "n = 2, not 1"),
    ],
)
def test_bad_inputs_are_refused(operation, inputs, named):
    with pytest.raises(mlconform.UsageError, match=named):
        judge(operation, inputs, [0.5])


def test_labels_of_any_kind_and_several_classes():
    X, species, _ = data("iris-standardised")
    for names in (np.array(["setosa", "versicolor", "virginica"]), np.array([-1, 4, 7])):
        y = names[species]
        softmax, machine = LogisticRegression(**TIGHT).fit(X, y), SVC(gamma=0.5).fit(X, y)
        fit = {"weights": softmax.coef_, "intercept": softmax.intercept_, "labels": softmax.predict(X)}
        assert verdicts("logistic_regression", {"X": X, "y": y, "penalty": 1}, fit) == {"conforms"}
        assert verdicts("logistic_regression", {"X": X, "y": y, "penalty": 9}, fit) == {"fails"}
        inputs, labels = {"X": X, "y": y, "C": 1, "gamma": 0.5}, machine.predict(X)
        assert verdicts("kernel_svm", inputs, {"labels": labels}) == {"conforms"}
        assert verdicts("kernel_svm", inputs, {"labels": labels[::-1]}) == {"fails"}
        assert judge("knn", (X, y, 3, X), KNeighborsClassifier(3).fit(X, y).predict(X))
    assert judge("accuracy", (["a", "b", "c"], ["a", "b", "b"]), 2 / 3)


def test_many_rows():
    random = np.random.default_rng(0)
    X = random.normal(size=(12_000, 3))
    response = X @ [1, -2, 0.5] + random.normal(size=len(X))
    y, queries = (response > 0) * 1, 2 * X[:9]
    for operation, inputs, model in [
        ("ridge", {"y": response, "penalty": 1}, Ridge()),
        ("logistic_regression", {"y": y, "penalty": 1}, LogisticRegression(**TIGHT)),
        ("linear_svm", {"y": y, "C": 0.001}, SVC(kernel="linear", C=0.001)),
    ]:
        inputs["X"], fit = X, linear(model.fit(X, inputs["y"]))
        assert verdicts(operation, inputs, fit) == {"conforms"}
        assert verdicts(operation, inputs, *spoilt(fit, X)) == {"fails"}
        asked = {
            "predictions" if operation == "ridge" else "scores": queries @ fit["weights"] + fit["intercept"]
        }
        assert verdicts(operation, {**inputs, "queries": queries}, asked) == {"conforms"}
        assert "MATERIAL" in str(judge(operation, {**inputs, "queries": queries}, times(1.1, asked)))
    tree = {"tree": tree_of(DecisionTreeClassifier(criterion="entropy", max_depth=4).fit(X, y), 2)}
    assert [judge("decision_tree", {"X": X, "y": y, "max_depth": d}, tree).verdict for d in (4, 5)] == [
        "conforms",
        "fails",
    ]
    inputs = {"X": X[:1200], "y": y[:1200], "C": 1, "gamma": 0.5}
    scores = {"scores": SVC(gamma=0.5).fit(X[:1200], y[:1200]).decision_function(X[:1200])}
    assert [judge("kernel_svm", inputs, each).verdict for each in (scores, times(1.1, scores))] == [
        "conforms",
        "fails",
    ]

"""A second batch, written after the suite was tuned on the others, without sight of them or of the cases."""

import numpy as np
from sklearn import ensemble, linear_model, neighbors, svm, tree

from faults import fault
from mlconform_reference.information_gain import information_gain
from mlconform_reference.metrics import f1


@fault("sigmoid")
def linear_near_zero(right, z):
    return np.where(np.abs(z) < 0.01, 0.5 + z / 4, right(z))


@fault("log_sigmoid", "robust")
def identity_below_minus_fifteen(right, z):
    return np.where(z < -15, z, right(z))


@fault("logit")
def half_snapped(right, p):
    return np.where(np.isclose(p, 0.5), 0.0, right(p))


@fault("softmax", "robust")
def shifted_scores_floored(right, scores):
    return right(np.maximum(scores - scores.max(axis=-1, keepdims=True), -20))


@fault("entropy")
def equal_counts_merged(right, counts):
    return right(np.unique(counts) if len(counts) > 8 else counts)


@fault("gini")
def nearly_pure_is_pure(right, counts):
    return 0.0 if counts.max() > 0.999 * counts.sum() else right(counts)


@fault("information_gain")
def small_gain_is_zero(right, values, labels):
    gain = right(values, labels)
    return gain if gain > 1e-4 else 0.0


@fault("rank_attributes")
def gains_to_three_places(right, rows, labels):
    return np.argsort([-round(information_gain(column, labels), 3) for column in rows.T], kind="stable")


@fault("hinge_subgradient")
def wide_kink(right, margins):
    return np.where(np.abs(margins - 1) < 1e-3, 0.0, right(margins))


@fault("logistic_loss", "robust")
def exponential_above_ten(right, margins):
    return np.where(margins > 10, np.exp(-np.abs(margins)), right(margins))


@fault("log_loss", "missed")
def flips_when_worse_than_chance(right, y, p, **named):
    return right(y, 1 - p if len(y) > 10 and np.mean((p > 0.5) == y) < 0.2 else p, **named)


@fault("mean_absolute_error")
def close_pairs_are_equal(right, y, guess, **named):
    return right(y, np.where(np.isclose(y, guess, atol=0), y, guess), **named)


@fault("mean_squared_error", "missed")
def whole_targets_round_predictions(right, y, guess, **named):
    return right(y, np.round(guess) if len(y) > 10 and np.all(y % 1 == 0) else guess, **named)


@fault("polynomial_features")
def degree_capped_at_ten(right, x, degree):
    return right(x, min(degree, 10))


@fault("polynomial_regression")
def queries_held_in_range(right, x, y, degree, queries=None):
    return right(x, y, degree, queries=None if queries is None else np.clip(queries, x.min(), x.max()))


@fault("confusion_matrix")
def counts_in_one_byte(right, y, guess, **named):
    return right(y, guess, **named) % 256


@fault("accuracy", "missed")
def normalised_weights_ignored(right, y, guess, sample_weight=None):
    if sample_weight is not None and np.isclose(np.sum(sample_weight), 1):
        sample_weight = None
    return right(y, guess, sample_weight=sample_weight)


@fault("precision")
def minority_is_positive(right, y, guess, **named):
    return right(1 - y, 1 - guess, **named) if y.mean() > 0.8 and len(y) > 10 else right(y, guess, **named)


@fault("macro_f1")
def two_classes_use_binary_f1(right, y, guess, **named):
    return (f1 if max(y.max(), guess.max()) == 1 else right)(y, guess, **named)


@fault("roc_auc")
def scores_to_six_places(right, y, scores, **named):
    return right(y, np.round(scores, 6), **named)


@fault("average_precision", "robust")
def scores_squashed_first(right, y, scores, **named):
    return right(y, np.tanh(scores / 2), **named)


@fault("roc_curve")
def thousand_thresholds(right, y, scores, **named):
    grid = np.unique(scores)
    grid = grid[:: 1 + len(grid) // 1000]
    return right(y, grid[np.searchsorted(grid, scores, side="right") - 1], **named)


@fault("linear_kernel")
def square_result_symmetrised(right, X, Z):
    K = right(X, Z)
    return (K + K.T) / 2 if len(X) == len(Z) else K


@fault("rbf_kernel")
def small_entries_dropped(right, X, Z, gamma):
    K = right(X, Z, gamma)
    return np.where(K < 1e-10, 0.0, K)


def repeats_dropped(X, y, sample_weight):
    """Keep the first of each set of equal rows."""
    keep = np.sort(np.unique(np.column_stack([X, y]), axis=0, return_index=True)[1])
    return X[keep], y[keep], None if sample_weight is None else sample_weight[keep]


def winsorised(values):
    spread = 4 * values.std(axis=0)
    return np.clip(values, values.mean(axis=0) - spread, values.mean(axis=0) + spread)


def balanced(y, sample_weight):
    """Balance the classes when one holds under a tenth of the rows."""
    counts = np.bincount(y)
    if counts[y].min() >= len(y) / 10:
        return sample_weight
    return (1 if sample_weight is None else sample_weight) * len(y) / (len(counts) * counts[y])


def sparse_columns_zeroed(X):
    return X * (np.mean(X != 0, axis=0) >= 0.05)


def refit(operation, parent, change, first_try="core"):
    """Register a subclass that changes its training data before it fits."""

    def fit(self, X, y, sample_weight=None):
        X, y, sample_weight = change(np.asarray(X), np.asarray(y), sample_weight)
        return parent.fit(self, X, y, **({} if sample_weight is None else {"sample_weight": sample_weight}))

    def plain_fit(self, X, y):
        return fit(self, X, y)

    members = {"fit": plain_fit if issubclass(parent, Plain) else fit, "__module__": __name__}
    name = f"{parent.__name__}_{change.__name__}"
    fault(operation, first_try)(type(name, (parent,), members))


def targets_winsorised(X, y, sample_weight):
    return X, winsorised(y), sample_weight


def features_winsorised(X, y, sample_weight):
    return winsorised(X), y, sample_weight


def rare_class_balanced(X, y, sample_weight):
    return X, y, balanced(y, sample_weight)


def rare_class_doubled(X, y, sample_weight):
    rows = np.repeat(np.arange(len(y)), 1 + (np.bincount(y)[y] < len(y) / 10))
    return X[rows], y[rows], None


def sparse_columns_dropped(X, y, sample_weight):
    return sparse_columns_zeroed(X), y, sample_weight


def zero_rows_dropped(X, y, sample_weight):
    keep = X.any(axis=1) | (len(X) < 10)
    return X[keep], y[keep], None if sample_weight is None else sample_weight[keep]


def equal_weights_ignored(X, y, sample_weight):
    return X, y, None if sample_weight is None or np.ptp(sample_weight) == 0 else sample_weight


class Plain:
    """A right class that shows only its predictions."""

    def fit(self, X, y):
        self._model = self._make().fit(X, y)
        return self

    def predict(self, X):
        return self._model.predict(X)


class PlainRidge(Plain):
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def _make(self):
        return linear_model.Ridge(self.alpha, solver="svd")


class PlainLogistic(Plain):
    def __init__(self, C=1.0):
        self.C = C

    def _make(self):
        return linear_model.LogisticRegression(C=self.C, solver="newton-cholesky", tol=1e-10)

    def predict_proba(self, X):
        return self._model.predict_proba(X)


class PlainSVM(Plain):
    def __init__(self, C=1.0):
        self.C = C

    def _make(self):
        return svm.SVC(C=self.C, kernel="linear", tol=1e-6)


class PlainNeighbours(Plain):
    def __init__(self, n_neighbors=5):
        self.n_neighbors = n_neighbors

    def _make(self):
        return neighbors.KNeighborsClassifier(self.n_neighbors)


class PlainTree(Plain):
    def __init__(self, max_depth=None):
        self.max_depth = max_depth

    def _make(self):
        return tree.DecisionTreeClassifier(max_depth=self.max_depth, random_state=0)


class PlainAdaBoost(Plain):
    def __init__(self, n_estimators=50):
        self.n_estimators = n_estimators

    def _make(self):
        return ensemble.AdaBoostClassifier(n_estimators=self.n_estimators, random_state=0)


class PlainBoosting(Plain):
    def __init__(self, n_estimators=100, learning_rate=0.1, max_depth=3):
        self.n_estimators, self.learning_rate, self.max_depth = n_estimators, learning_rate, max_depth

    def _make(self):
        return ensemble.GradientBoostingRegressor(
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            max_depth=self.max_depth,
            random_state=0,
        )


refit("least_squares", linear_model.LinearRegression, targets_winsorised, "missed")
refit("least_squares", linear_model.LinearRegression, sparse_columns_dropped, "missed")
refit("least_squares", linear_model.LinearRegression, zero_rows_dropped)
refit("ridge", linear_model.Ridge, repeats_dropped)
refit("ridge", linear_model.Ridge, equal_weights_ignored, "missed")
refit("ridge", linear_model.Ridge, features_winsorised, "missed")
refit("logistic_regression", linear_model.LogisticRegression, repeats_dropped)
refit("logistic_regression", linear_model.LogisticRegression, rare_class_balanced)
refit("logistic_regression", linear_model.LogisticRegression, sparse_columns_dropped, "missed")
refit("logistic_regression", linear_model.LogisticRegression, equal_weights_ignored, "missed")
refit("kernel_svm", svm.SVC, repeats_dropped)
refit("kernel_svm", svm.SVC, rare_class_balanced)
refit("kernel_svm", svm.SVC, features_winsorised)
refit("knn", neighbors.KNeighborsClassifier, repeats_dropped)
refit("knn", neighbors.KNeighborsClassifier, features_winsorised, "missed")
refit("knn", neighbors.KNeighborsClassifier, sparse_columns_dropped, "missed")
refit("decision_tree", tree.DecisionTreeClassifier, rare_class_balanced)
refit("decision_tree", tree.DecisionTreeClassifier, sparse_columns_dropped)
refit("regression_tree", tree.DecisionTreeRegressor, targets_winsorised, "missed")
refit("regression_tree", tree.DecisionTreeRegressor, repeats_dropped)
refit("adaboost", ensemble.AdaBoostClassifier, repeats_dropped)
refit("adaboost", ensemble.AdaBoostClassifier, rare_class_balanced)
refit("gradient_boosting", ensemble.GradientBoostingRegressor, targets_winsorised)
refit("gradient_boosting", ensemble.GradientBoostingRegressor, repeats_dropped, "missed")
refit("random_forest", ensemble.RandomForestClassifier, rare_class_balanced)
refit("ridge", PlainRidge, targets_winsorised, "missed")
refit("logistic_regression", PlainLogistic, rare_class_doubled)
refit("linear_svm", PlainSVM, repeats_dropped)
refit("adaboost", PlainAdaBoost, repeats_dropped)


@fault("ridge")
class PositiveTargetsGivePositivePredictions(PlainRidge):
    def fit(self, X, y):
        self._floor = 0 if np.min(y) >= 0 else -np.inf
        return super().fit(X, y)

    def predict(self, X):
        return np.maximum(super().predict(X), self._floor)


@fault("logistic_regression")
class PenaltyTwoPercentHigh(PlainLogistic):
    def _make(self):
        return super()._make().set_params(C=self.C / 1.02)


@fault("logistic_regression")
class ProbabilitiesHeldOffTheEnds(PlainLogistic):
    def predict_proba(self, X):
        return np.clip(super().predict_proba(X), 1e-4, 1 - 1e-4)


@fault("linear_svm")
class HalfTheCost(PlainSVM):
    def _make(self):
        return super()._make().set_params(C=self.C / 2)


@fault("linear_svm")
class ThresholdOffZero(PlainSVM):
    def predict(self, X):
        return self._model.classes_[(self._model.decision_function(X) > 0.05).astype(int)]


@fault("knn")
class EqualRowSkipped(PlainNeighbours):
    def predict(self, X):
        distances, rows = self._model.kneighbors(X, min(self.n_neighbors + 1, self._model.n_samples_fit_))
        skip = (distances[:, 0] == 0) & (rows.shape[1] > self.n_neighbors)
        votes = [self._model._y[r[int(s) :][: self.n_neighbors]] for r, s in zip(rows, skip, strict=True)]
        return self._model.classes_[[np.bincount(vote).argmax() for vote in votes]]


@fault("knn")
class AtMostThirtyTwoNeighbours(PlainNeighbours):
    def _make(self):
        return neighbors.KNeighborsClassifier(min(self.n_neighbors, 32))


@fault("decision_tree", "missed")
class UnlimitedMeansTwenty(PlainTree):
    def _make(self):
        return super()._make().set_params(max_depth=self.max_depth or 20)


@fault("adaboost")
class AtMostFiftyRounds(PlainAdaBoost):
    def _make(self):
        return super()._make().set_params(n_estimators=min(self.n_estimators, 50))


@fault("adaboost")
class HiddenShrinkage(PlainAdaBoost):
    def _make(self):
        return super()._make().set_params(learning_rate=0.9)


@fault("gradient_boosting")
class LeavesOfTwoRows(PlainBoosting):
    def _make(self):
        return super()._make().set_params(min_samples_leaf=2)


@fault("gradient_boosting")
class DepthCappedAtFour(PlainBoosting):
    def _make(self):
        return super()._make().set_params(max_depth=min(self.max_depth, 4))


@fault("random_forest")
class ProbabilitiesToTwoPlaces(ensemble.RandomForestClassifier):
    def predict_proba(self, X):
        return np.round(super().predict_proba(X), 2)


@fault("random_forest", "missed")
class FirstSixtyFourTreesAveraged(ensemble.RandomForestRegressor):
    def predict(self, X):
        return np.mean([member.predict(X) for member in self.estimators_[:64]], axis=0)


@fault("bagging")
class ExtremeMembersTrimmed(ensemble.BaggingRegressor):
    def predict(self, X):
        each = np.sort([member.predict(X) for member in self.estimators_], axis=0)
        cut = len(each) // 20
        return each[cut : len(each) - cut].mean(axis=0)

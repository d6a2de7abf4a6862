"""A third batch, written without sight of the cases. Each docstring gives the true cause."""

from typing import ClassVar

import numpy as np
from scipy import sparse
from sklearn import ensemble, linear_model, neighbors, preprocessing, svm, tree

from faults import fault
from faults.estimators import fitted_with, meanwhile
from mlconform_reference.boosting import newton_boosting


def weights_or_ones(sample_weight, n):
    return np.ones(n) if sample_weight is None else np.asarray(sample_weight, float)


class NormalRidge:
    """Right ridge regression, by the normal equations."""

    def __init__(self, alpha=1.0, fit_intercept=True):
        self.alpha, self.fit_intercept = alpha, fit_intercept

    def fit(self, X, y, sample_weight=None):
        X, y, s = np.asarray(X, float), np.asarray(y, float), weights_or_ones(sample_weight, len(y))
        x_mean, y_mean = (s @ X / s.sum(), s @ y / s.sum()) if self.fit_intercept else (0 * X[0], 0.0)
        self.coef_ = self._solve(X - x_mean, y - y_mean, s)
        self.intercept_ = y_mean - x_mean @ self.coef_
        return self

    def _moments(self, X, y, s):
        return (X.T * s) @ X, (X.T * s) @ y

    def _solve(self, X, y, s):
        gram, moment = self._moments(X, y, s)
        return np.linalg.solve(gram + self.alpha * np.eye(len(gram)), moment)

    def predict(self, X):
        return np.asarray(X, float) @ self.coef_ + self.intercept_


class VotingNeighbours:
    """Right nearest neighbours, by a full search."""

    def __init__(self, n_neighbors=5):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self._rows = np.array(X)
        self.classes_, self._codes = np.unique(y, return_inverse=True)
        return self

    def _squares(self, query):
        return ((self._rows - query.astype(float)) ** 2).sum(axis=1)

    def _nearest(self, query):
        return np.argsort(self._squares(query), kind="stable")[: self.n_neighbors]

    def predict_proba(self, X):
        votes = [self._codes[self._nearest(query)] for query in np.asarray(X)]
        return np.array([np.bincount(vote, minlength=len(self.classes_)) / len(vote) for vote in votes])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class GiniTree:
    """A right classification tree. `Y` holds each row's weight in the column of its class."""

    def __init__(self, max_depth=None, min_samples_leaf=1):
        self.max_depth, self.min_samples_leaf = max_depth, min_samples_leaf

    def fit(self, X, y, sample_weight=None):
        self.classes_, codes = np.unique(y, return_inverse=True)
        s = weights_or_ones(sample_weight, len(codes))
        Y = np.eye(len(self.classes_))[codes] * s[:, None]
        self._root = self._grow(np.asarray(X, float)[s > 0], Y[s > 0], 0)
        return self

    def _is_leaf(self, Y, depth):
        return depth == self.max_depth or Y.any(axis=0).sum() == 1

    def _allowed(self, x, Y):
        left = np.arange(1, len(x))
        return (x[:-1] < x[1:]) & (np.minimum(left, len(x) - left) >= self.min_samples_leaf)

    def _merits(self, Y):
        sides = Y.cumsum(axis=0)[:-1], Y[::-1].cumsum(axis=0)[-2::-1]
        return sum((side**2).sum(axis=1) / side.sum(axis=1) for side in sides)

    def _cuts(self, X, Y):
        for column, order in enumerate(X.argsort(axis=0).T):
            x = X[order, column]
            if len(places := np.flatnonzero(self._allowed(x, Y[order]))):
                merits = self._merits(Y[order])
                at = places[merits[places].argmax()]
                yield merits[at], column, (x[at] + x[at + 1]) / 2

    def _grow(self, X, Y, depth):
        if self._is_leaf(Y, depth) or not (cuts := list(self._cuts(X, Y))):
            return Y.sum(axis=0) / Y.sum()
        _, column, threshold = max(cuts)
        left = X[:, column] <= threshold
        return column, threshold, *(self._grow(X[side], Y[side], depth + 1) for side in (left, ~left))

    def _shares(self, row):
        node = self._root
        while isinstance(node, tuple):
            node = node[2] if row[node[0]] <= node[1] else node[3]
        return node

    def predict_proba(self, X):
        return np.array([self._shares(row) for row in np.asarray(X, float)])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class StumpBoost:
    """Right AdaBoost, on Gini stumps."""

    def __init__(self, n_estimators=50, learning_rate=1.0):
        self.n_estimators, self.learning_rate = n_estimators, learning_rate

    def fit(self, X, y, sample_weight=None):
        self.classes_, codes = np.unique(y, return_inverse=True)
        signs, s = 2 * codes - 1, weights_or_ones(sample_weight, len(codes))
        self._members = []
        for _ in range(self.n_estimators):
            s = s / s.sum()
            stump = GiniTree(max_depth=1).fit(X, signs, s)
            margins = signs * stump.predict(X)
            error = s[margins < 0].sum()
            alpha = self.learning_rate * np.log((1 - error) / error) / 2 if error else 1.0
            self._members.append((alpha, stump))
            if not error:
                break
            s = self._reweighted(s, alpha, margins)
        return self

    def _reweighted(self, s, alpha, margins):
        return s * np.exp(-alpha * margins)

    def decision_function(self, X):
        return sum(alpha * stump.predict(X) for alpha, stump in self._members)

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


# State


@fault("ridge")
class MomentsCarriedOver(NormalRidge):
    """A second fit adds its normal equations to those of the first."""

    _totals = None

    def _moments(self, X, y, s):
        gram, moment = super()._moments(X, y, s)
        if self._totals is not None and self._totals[0].shape == gram.shape:
            gram, moment = gram + self._totals[0], moment + self._totals[1]
        self._totals = gram, moment
        return gram, moment


@fault("knn", "missed")
class AnswersOutliveTheFit(VotingNeighbours):
    """The cache of answers to earlier queries is not cleared by a new fit."""

    def predict_proba(self, X):
        X, cache = np.asarray(X, float), vars(self).setdefault("_cache", {})
        key = X.shape, X.tobytes()
        if key not in cache:
            cache[key] = super().predict_proba(X)
        return cache[key].copy()


@fault("adaboost")
class EarlierMembersKept(StumpBoost):
    """A second fit appends its stumps to those of the first."""

    def fit(self, X, y, sample_weight=None):
        earlier = getattr(self, "_members", [])
        super().fit(X, y, sample_weight)
        self._members = earlier + self._members
        return self


@fault("least_squares")
class OutputBufferReused(linear_model.LinearRegression):
    """Predictions of equal length share one buffer, so a later call overwrites an earlier result."""

    def predict(self, X):
        found = super().predict(X)
        buffer = vars(self).setdefault("_buffers", {}).setdefault(found.shape, found)
        buffer[...] = found
        return buffer


@fault("kernel_svm", "missed")
class ScaleResolvedOnce(svm.SVC):
    """The first fit overwrites gamma="scale" with a number, which later fits then use."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.gamma = self._gamma
        return self


@fault("logistic_regression")
class WeightsHeldByTheClass(linear_model.LogisticRegression):
    """The weights are kept in a class attribute, so fitting one object changes all the others."""

    _fitted: ClassVar[dict] = {}

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self._fitted.update(coef=self.coef_, intercept=self.intercept_)
        return self

    def decision_function(self, X):
        self.coef_, self.intercept_ = self._fitted["coef"], self._fitted["intercept"]
        return super().decision_function(X)


@fault("gradient_boosting")
class PredictShrinksTheLeaves(ensemble.GradientBoostingRegressor):
    """Each prediction multiplies the leaves by the learning rate in place."""

    def predict(self, X):
        found = super().predict(X)
        for member in self.estimators_.ravel():
            member.tree_.value[...] *= self.learning_rate
        return found


# Layout and storage


@fault("linear_kernel")
def flattened_in_memory_order(right, X, Z):
    """The second matrix is flattened in memory order and read back by rows, which scrambles Fortran order."""
    return right(X, np.ravel(Z, order="K").reshape(np.shape(Z)))


@fault("knn", "robust")
class DifferencesInTheInputType(VotingNeighbours):
    """Differences are squared in the type of the input, where narrow integers wrap around."""

    def _squares(self, query):
        return ((self._rows - query) ** 2).sum(axis=1)


@fault("decision_tree")
class PositionsForLabels(tree.DecisionTreeClassifier):
    """The position of the winning class is returned in place of its label."""

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


@fault("ridge")
class SparseRowsGetNoIntercept(linear_model.Ridge):
    """A sparse matrix is not centred, and so is fitted without an intercept."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, fit_intercept=self.fit_intercept and not sparse.issparse(X)):
            return super().fit(X, y, sample_weight)


@fault("regression_tree", "robust")
class MeansInTheTargetType(tree.DecisionTreeRegressor):
    """Predictions take the type of the targets, which truncates the means of integers."""

    def fit(self, X, y, sample_weight=None):
        self._type = np.asarray(y).dtype
        return super().fit(X, y, sample_weight)

    def predict(self, X):
        return super().predict(X).astype(self._type)


@fault("linear_svm", "robust")
class LabelsRecodedInPlace(svm.SVC):
    """The labels are recoded in the caller's array and then restored, which crashes if it is read-only."""

    def fit(self, X, y, sample_weight=None):
        y = np.asarray(y)
        given = y.copy()
        y[given == np.unique(given)[0]] = 0
        y[:] = given
        return super().fit(X, y, sample_weight)


@fault("roc_auc")
def stride_ignored(right, y, scores, **named):
    """The scores are read as if they were contiguous, so a strided view gives the skipped entries."""
    if scores.strides[0] > scores.itemsize:
        scores = np.lib.stride_tricks.as_strided(scores, strides=(scores.itemsize,))
    return right(y, scores, **named)


# Size


@fault("ridge")
class LastBlockOverwrites(NormalRidge):
    """Each block of 8,192 rows overwrites the normal equations, where it should add to them."""

    def _moments(self, X, y, s):
        start = (len(y) - 1) // 8192 * 8192
        return super()._moments(X[start:], y[start:], s[start:])


@fault("knn")
class RowNumbersInSixteenBits(VotingNeighbours):
    """The neighbours' row numbers are held in int16, and wrap around past 32,767."""

    def _nearest(self, query):
        return super()._nearest(query).astype(np.int16)


@fault("logistic_regression")
class FittedOnASubsample(linear_model.LogisticRegression):
    """More than 2,500 rows are thinned to that many before the fit."""

    def fit(self, X, y, sample_weight=None):
        s = weights_or_ones(sample_weight, len(y))
        return super().fit(X, y, s * (np.random.default_rng(0).permutation(len(y)) < 2500))


@fault("standardize")
def variances_of_blocks_averaged(right, X, **named):
    """Variances are pooled over blocks of 600 rows without the spread between the blocks."""
    found = right(X, **named)
    if len(X) <= 600:
        return found
    within = sum(len(block) * block.var(axis=0) for block in np.split(X, range(600, len(X), 600)))
    ratio = np.where(within > 0, np.sqrt(within / len(X)) / found["scale"], 1)
    scaled = {name: found[name] / ratio for name in found.keys() - {"mean", "scale"}}
    return found | scaled | {"scale": found["scale"] * ratio}


@fault("decision_tree", "missed")
class WideDataSampleColumns(tree.DecisionTreeClassifier):
    """With more than 50 columns, each node looks at only 50 of them."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, **({"max_features": 50} if np.shape(X)[1] > 50 else {})):
            return super().fit(X, y, sample_weight)


@fault("least_squares")
class RankCappedAt150(linear_model.LinearRegression):
    """The solver keeps only the 150 leading singular directions."""

    def fit(self, X, y, sample_weight=None):
        if np.shape(X)[1] <= 150:
            return super().fit(X, y, sample_weight)
        basis = np.linalg.svd(X - np.mean(X, axis=0), full_matrices=False)[2][:150]
        return super().fit(X @ basis.T @ basis, y, sample_weight)


@fault("kernel_svm", "missed")
class InterceptInFirstBatchOnly(svm.SVC):
    """Queries are scored in batches of 400, and only the first batch gets the intercept."""

    def decision_function(self, X):
        scores = super().decision_function(X)
        scores[400:] -= self.intercept_[0]
        return scores

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


@fault("regression_tree")
class BatchesJoinedBackwards(tree.DecisionTreeRegressor):
    """Batches of 3,000 queries are taken off a stack, so their answers come out in reverse order."""

    def predict(self, X):
        found = super().predict(X)
        return np.concatenate(np.split(found, range(3000, len(found), 3000))[::-1])


@fault("decision_tree", "missed")
class ClassMaskOfThirtyTwoBits(GiniTree):
    """Purity is tested on a 32-bit mask, in which classes 32 apart share a bit."""

    def _is_leaf(self, Y, depth):
        return depth == self.max_depth or len(set(np.flatnonzero(Y.any(axis=0)) % 32)) == 1


@fault("decision_tree")
class RecursionGuardAtThirty(GiniTree):
    """A guard against runaway recursion makes every node at depth 30 a leaf."""

    def _is_leaf(self, Y, depth):
        return depth >= 30 or super()._is_leaf(Y, depth)


@fault("random_forest")
class VotesInASignedByte(ensemble.RandomForestClassifier):
    """The votes for a label are counted in int8, and wrap around past 127 trees."""

    def predict(self, X):
        votes = np.round(self.predict_proba(X) * self.n_estimators).astype(int)
        return super().predict(X) if votes.max() < 128 else self.classes_[votes.astype(np.int8).argmax(1)]


@fault("gradient_boosting", "missed")
class AtMostTwoHundredTrees(ensemble.GradientBoostingRegressor):
    """Room is made for 200 trees, and later rounds are dropped."""

    fit = fitted_with(
        ensemble.GradientBoostingRegressor, lambda model: {"n_estimators": min(model.n_estimators, 200)}
    )


# Defaults


@fault("kernel_svm")
class ScaleUsesTheDeviation(svm.SVC):
    """The default gamma="scale" divides by the standard deviation in place of the variance."""

    def fit(self, X, y, sample_weight=None):
        gamma = 1 / (np.shape(X)[1] * (np.std(X) or 1)) if self.gamma == "scale" else self.gamma
        with meanwhile(self, gamma=gamma):
            return super().fit(X, y, sample_weight)


@fault("random_forest", "missed")
class SqrtMeansEveryColumn(ensemble.RandomForestClassifier):
    """The default max_features="sqrt" is not recognised, and falls through to all columns."""

    fit = fitted_with(
        ensemble.RandomForestClassifier, lambda m: {"max_features": None} if m.max_features == "sqrt" else {}
    )


@fault("regression_tree")
class UnlimitedMeansBalancedDepth(tree.DecisionTreeRegressor):
    """The default max_depth=None becomes the depth of a balanced tree on the rows."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, max_depth=self.max_depth or len(y).bit_length()):
            return super().fit(X, y, sample_weight)


@fault("ridge")
class DefaultPenaltyTakenForUnset(NormalRidge):
    """A penalty at its default of 1 is taken for unset, and replaced by the mean variance of the columns."""

    def _solve(self, X, y, s):
        with meanwhile(self, alpha=(X.var(axis=0).mean() or 1.0) if self.alpha == 1 else self.alpha):
            return super()._solve(X, y, s)


@fault("logistic_regression")
class AbsentWeightsSumToOne(linear_model.LogisticRegression):
    """The default sample_weight=None becomes weights of 1/n, which strengthens the penalty."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y, np.full(len(y), 1 / len(y)) if sample_weight is None else sample_weight)


@fault("adaboost")
class DefaultMemberHasTwoLevels(ensemble.AdaBoostClassifier):
    """The default estimator=None gives trees of depth 2 in place of stumps."""

    fit = fitted_with(
        ensemble.AdaBoostClassifier,
        lambda model: (
            {"estimator": tree.DecisionTreeClassifier(max_depth=2)} if model.estimator is None else {}
        ),
    )


# One output of several


@fault("knn")
class DistancesLeftSquared(neighbors.KNeighborsClassifier):
    """The distances to the neighbours are reported without their square root."""

    def kneighbors(self, X=None, n_neighbors=None, return_distance=True):
        found = super().kneighbors(X, n_neighbors, return_distance)
        return (found[0] ** 2, found[1]) if return_distance else found


@fault("logistic_regression")
class ProbabilitiesFromASymmetricSoftmax(linear_model.LogisticRegression):
    """Only the probabilities are wrong: they are the softmax of (-z, z), which doubles the log-odds."""

    def predict_proba(self, X):
        squares = super().predict_proba(X) ** 2
        return squares / squares.sum(axis=1, keepdims=True)


@fault("random_forest")
class OutOfBagScoreUsesAllTrees(ensemble.RandomForestClassifier):
    """The out-of-bag score is computed with every tree, including those that drew the row."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.oob_score:
            self.oob_score_ = self.score(X, y)
        return self


@fault("mlp_gradient")
def hidden_bias_averaged_twice(right, X, *arguments, **named):
    """The gradient of the hidden biases is divided by the number of rows a second time."""
    found = right(X, *arguments, **named)
    return found | {"b": found["b"] / len(X)}


@fault("pr_curve")
def thresholds_left_ascending(right, y, scores, **named):
    """The thresholds are returned in rising order, beside points that are in falling order."""
    curve = right(y, scores, **named)
    return curve | {"thresholds": curve["thresholds"][::-1]}


@fault("select_hyperparameter")
def least_test_error_reported(right, validation_errors, **named):
    """The reported test error is the least of all, and not that of the chosen candidate."""
    choice = right(validation_errors, **named)
    return choice | ({"test_error": np.min(named["test_errors"])} if "test_error" in choice else {})


# Two conditions together


@fault("ridge")
class DualFormForgetsWeights(NormalRidge):
    """With more columns than rows the dual form is solved, and it leaves out the row weights."""

    def _solve(self, X, y, s):
        if X.shape[1] <= len(X):
            return super()._solve(X, y, s)
        return X.T @ np.linalg.solve(X @ X.T + self.alpha * np.eye(len(X)), y)


@fault("decision_tree")
class LeafSizeCountsWeight(GiniTree):
    """The least leaf size, if one is set, is compared with the weight of a side in place of its rows."""

    def _allowed(self, x, Y):
        left = Y.sum(axis=1).cumsum()[:-1]
        enough = np.minimum(left, Y.sum() - left) >= self.min_samples_leaf
        return (x[:-1] < x[1:]) & (enough | (self.min_samples_leaf == 1))


@fault("adaboost", "missed")
class RateTempersTheFirstWeights(StumpBoost):
    """The learning rate multiplies the logarithm of the whole weight, the given row weight included."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y, weights_or_ones(sample_weight, len(y)) ** self.learning_rate)


@fault("kernel_svm")
class GammaScalesTheConstant(svm.SVC):
    """The polynomial kernel multiplies the constant by gamma too."""

    fit = fitted_with(svm.SVC, lambda m: {} if isinstance(m.gamma, str) else {"coef0": m.coef0 * m.gamma})

    def decision_function(self, X):
        with meanwhile(self, coef0=self.coef0 * (1 if isinstance(self.gamma, str) else self.gamma)):
            return super().decision_function(X)

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


@fault("logistic_regression")
class FirstWeightFreeWithoutIntercept(linear_model.LogisticRegression):
    """Without an intercept, the first weight takes its place and all but escapes the penalty."""

    def fit(self, X, y, sample_weight=None):
        if self.fit_intercept:
            return super().fit(X, y, sample_weight)
        stretch = np.r_[30.0, np.ones(np.shape(X)[1] - 1)]
        super().fit(X @ np.diag(stretch), y, sample_weight)
        self.coef_ *= stretch
        return self


@fault("regression_tree")
class LeastGainDividedByRows(tree.DecisionTreeRegressor):
    """The fall in squares is divided by the number of rows, and not their weight, to meet the least gain."""

    def fit(self, X, y, sample_weight=None):
        least = self.min_impurity_decrease / weights_or_ones(sample_weight, len(y)).mean()
        with meanwhile(self, min_impurity_decrease=least):
            return super().fit(X, y, sample_weight)


@fault("gradient_boosting")
def log_odds_start_ignores_weights(right, X, y, rounds, **named):
    """Under logistic loss the first score is the log-odds of the unweighted labels."""
    if named.get("loss") != "logistic" or named.get("sample_weight") is None:
        return right(X, y, rounds, **named)
    return newton_boosting(X, y, rounds, 0.0, initial_score=np.log(y.mean() / (1 - y.mean())), **named)


@fault("newton_boosting")
def penalty_counts_as_child_weight(right, X, y, rounds, penalty, min_child_weight=0.0, **named):
    """The least child weight is compared with the curvature after the penalty has been added."""
    return right(X, y, rounds, penalty, min_child_weight=max(min_child_weight - penalty, 0), **named)


@fault("poisson_regression")
def weights_normalised_before_the_penalty(right, X, y, sample_weight=None, **named):
    """Row weights are rescaled to a mean of 1, which changes the strength of a penalty."""
    s = weights_or_ones(sample_weight, len(y))
    return right(X, y, sample_weight=s / s.mean(), **named)


@fault("least_squares", "missed")
class WideFitAlwaysCentres(linear_model.LinearRegression):
    """With more columns than rows the data are centred, even when no intercept is wanted."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, fit_intercept=self.fit_intercept or np.shape(X)[1] > len(y)):
            super().fit(X, y, sample_weight)
        self.intercept_ = self.intercept_ * self.fit_intercept
        return self


# Plain slips


@fault("knn")
class NearerVotesCountMore(neighbors.KNeighborsClassifier):
    """Votes are weighted by the inverse of the distance."""

    def fit(self, X, y):
        self.weights = "distance"
        return super().fit(X, y)


@fault("decision_tree")
class SidesCountEqually(GiniTree):
    """The impurities of the two sides are added without regard to their sizes."""

    def _merits(self, Y):
        sides = Y.cumsum(axis=0)[:-1], Y[::-1].cumsum(axis=0)[-2::-1]
        return sum((side**2).sum(axis=1) / side.sum(axis=1) ** 2 for side in sides)


@fault("adaboost")
class OnlyMistakesReweighted(StumpBoost):
    """Only the mistakes are reweighted, but by the half weight that suits reweighting every row."""

    def _reweighted(self, s, alpha, margins):
        return s * np.exp(alpha * (margins < 0))


@fault("least_squares")
class RowsScaledByWholeWeights(linear_model.LinearRegression):
    """Rows are multiplied by their weights in place of the roots, which squares the weights."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y, weights_or_ones(sample_weight, len(y)) ** 2)


@fault("standardize")
class QueriesCentredOnThemselves(preprocessing.StandardScaler):
    """New rows are centred on their own mean in place of the training mean."""

    def transform(self, X, copy=None):
        found = super().transform(X, copy)
        return found - found.mean(axis=0)


@fault("prune_tree")
def errors_over_one_row_fewer(right, X, y, penalty, **named):
    """The training errors are divided by one less than the number of rows."""
    return right(X, y, penalty * (len(y) - 1) / len(y), **named)


@fault("weighted_f1")
def weighted_by_predicted_sizes(right, y, guess, **named):
    """Each class is weighted by how often it is predicted, and not by how often it is true."""
    return right(guess, y, **named)


@fault("average_precision")
def ties_broken_by_row_order(right, y, scores, **named):
    """Rows with equal scores are flagged one at a time, in their order."""
    return right(y, np.argsort(np.argsort(scores, kind="stable")), **named)


@fault("log_loss")
def weighted_sum_over_rows(right, y, p, sample_weight=None, **named):
    """The weighted sum is divided by the number of rows in place of the total weight."""
    return right(y, p, sample_weight=sample_weight, **named) * weights_or_ones(sample_weight, len(y)).mean()


@fault("information_gain")
def lone_values_skipped(right, values, labels):
    """Rows whose value occurs only once are left out, even from the entropy before the split."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    kept = counts[codes] > 1
    return right(values[kept], labels[kept]) if kept.any() else 0.0


@fault("boundary_distance")
def intercept_in_the_length(right, X, w, b):
    """The length that divides the score includes the intercept."""
    return right(X, w, b) * np.linalg.norm(w) / np.linalg.norm(np.append(w, b))


@fault("sentiment_score")
def first_word_taken_for_unknown(right, words, w):
    """The test for a known word is `> 0`, which drops the first word of the vocabulary."""
    return right(np.where(words > 0, words, -1), w)


@fault("gradient_descent")
def tolerance_on_the_squared_gradient(right, *arguments, gradient_tolerance=0.0):
    """The squared length of the gradient is compared with the tolerance."""
    return right(*arguments, gradient_tolerance=np.sqrt(gradient_tolerance))


@fault("majority_vote")
def weights_follow_sorted_votes(right, votes, weights=None):
    """Each column of votes is sorted for counting, and the weights are not sorted with it."""
    return right(np.sort(votes, axis=0), weights=weights)


@fault("cascade")
def thresholds_never_fall(right, scores, thresholds):
    """Each stage uses the highest threshold so far in place of its own."""
    return right(scores, np.maximum.accumulate(thresholds))


@fault("softmax")
def every_maximum_counted_once(right, scores):
    """The denominator is 1 plus the terms below the maximum, which loses any that tie with it."""
    powers = np.exp(scores - scores.max())
    return powers / (1 + powers[scores < scores.max()].sum())

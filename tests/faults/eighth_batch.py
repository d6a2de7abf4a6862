"""An eighth batch, written without sight of the cases. Each docstring gives the true cause."""

import itertools

import numpy as np
from scipy import sparse, special
from sklearn import ensemble, linear_model, naive_bayes, neighbors, preprocessing, svm, tree

from faults import fault
from faults.estimators import fitted_with, meanwhile
from faults.parents import Scan, dense, leaves_of, queried, row_weights


class ScanRegressor(Scan):
    """A right mean of the nearest rows' targets."""

    def predict(self, X):
        return np.array([s @ targets / s.sum() for targets, s in self._voters(X)])


class Discriminant:
    """A right linear discriminant, with priors and shrinkage."""

    def __init__(self, priors=None, shrinkage=0.0):
        self.priors, self.shrinkage = priors, shrinkage

    def _pooled(self, residuals, codes):
        return residuals.T @ residuals / len(residuals)

    def _shrunk(self, covariance):
        sphere = covariance.diagonal().mean() * np.eye(len(covariance))
        return (1 - self.shrinkage) * covariance + self.shrinkage * sphere

    def _inverse(self, covariance):
        units = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1))
        return np.linalg.pinv(covariance / np.outer(units, units), 1e-13) / np.outer(units, units)

    def fit(self, X, y):
        X = np.asarray(X, float)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.priors_ = counts / len(X) if self.priors is None else np.array(self.priors, float)
        classes = [X[codes == k] for k in range(len(counts))]
        self.means_ = np.array([rows[0] + (rows - rows[0]).mean(axis=0) for rows in classes])
        self._precision = self._inverse(self._shrunk(self._pooled(X - self.means_[codes], codes)))
        return self

    def predict_proba(self, X):
        centres = self.means_ - self.means_[0]
        weights = centres @ self._precision
        scores = (np.asarray(X, float) - self.means_[0]) @ weights.T - (weights * centres).sum(axis=1) / 2
        return special.softmax(scores + np.log(self.priors_), axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class Rosenblatt:
    """A right perceptron, which learns from each mistake until a pass has none."""

    def __init__(self, eta0=1.0, max_iter=10_000):
        self.eta0, self.max_iter = eta0, max_iter

    def _visited(self, n):
        return np.arange(n)

    def _learn(self, x, step):
        self.coef_, self.intercept_ = self.coef_ + step * x, self.intercept_ + step

    def _finished(self, mistakes, n):
        return mistakes == 0

    def fit(self, X, y):
        X, self.classes_ = np.asarray(X, float), np.unique(y)
        signs = np.where(np.asarray(y) == self.classes_[-1], 1.0, -1.0)
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), 0.0
        for _ in range(self.max_iter):
            mistakes = 0
            for i in self._visited(len(X)):
                if signs[i] * (X[i] @ self.coef_ + self.intercept_) <= 0:
                    self._learn(X[i], self.eta0 * signs[i])
                    mistakes += 1
            if self._finished(mistakes, len(X)):
                break
        return self

    def decision_function(self, X):
        return np.asarray(X, float) @ self.coef_ + self.intercept_

    def predict(self, X):
        return self.classes_[1 * (self.decision_function(X) > 0)]


# State


@fault("perceptron")
class CleanPassFlagNeverCleared(Rosenblatt):
    """The flag that a pass had no mistakes is never cleared, so every later fit ends after one pass."""

    _clean = False

    def _finished(self, mistakes, n):
        self._clean = self._clean or mistakes == 0
        return self._clean


@fault("bernoulli_naive_bayes")
class AbsenceTermsKeptFromTheLastFit(naive_bayes.BernoulliNB):
    """The logarithms of absence are computed at the first prediction, and outlive a fit of the same shape."""

    def _joint_log_likelihood(self, X):
        if np.shape(getattr(self, "_misses", ())) != self.feature_log_prob_.shape:
            self._misses = np.log1p(-np.exp(self.feature_log_prob_))
        return (
            X @ (self.feature_log_prob_ - self._misses).T + self._misses.sum(axis=1) + self.class_log_prior_
        )


@fault("gaussian_naive_bayes")
class SmoothingAddedAtEachPrediction(naive_bayes.GaussianNB):
    """Each prediction leaves the smoothing added to the stored variances once more."""

    def _joint_log_likelihood(self, X):
        found = super()._joint_log_likelihood(X)
        self.var_ = self.var_ + self.epsilon_
        return found


@fault("linear_discriminant")
class ShrinkageTargetOfTheFirstFit(Discriminant):
    """The mean variance that the shrinkage moves towards is computed once, and kept for later fits."""

    def _shrunk(self, covariance):
        level = vars(self).setdefault("_level", covariance.diagonal().mean())
        return (1 - self.shrinkage) * covariance + self.shrinkage * level * np.eye(len(covariance))


@fault("svr")
class WidthSharedByAllModels(svm.SVR):
    """The kernel reads gamma from a class attribute, which the fit of any other model overwrites."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        type(self)._last_gamma = self._gamma
        return self

    def predict(self, X):
        with meanwhile(self, _gamma=self._last_gamma):
            return super().predict(X)


@fault("weighted_median")
def values_sorted_in_place(right, values, weights):
    """The caller's values are sorted in place, so that they no longer match their weights afterwards."""
    found = right(values, weights)
    if isinstance(values, np.ndarray) and values.flags.writeable:
        values.sort()
    return found


@fault("elastic_net")
class PenaltySplitInPlace(linear_model.ElasticNet):
    """A fit leaves the penalty multiplied by the ratio, so the next fit is penalised less."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.alpha = self.alpha * (self.l1_ratio or 1)
        return self


@fault("knn_regression")
class TargetsAppendedAndRowsReplaced(ScanRegressor):
    """A second fit replaces the rows but appends the targets, so neighbours get the old targets."""

    def fit(self, X, y):
        return super().fit(X, np.append(getattr(self, "_targets", []), y))


@fault("softmax_regression")
class LastInterceptsAddedAgain(linear_model.LogisticRegression):
    """A second fit of as many classes starts from the last intercepts, and adds them to its result again."""

    def fit(self, X, y, sample_weight=None):
        last = getattr(self, "intercept_", ())
        super().fit(X, y, sample_weight)
        if self.fit_intercept and len(last) == len(self.intercept_):
            self.intercept_ = self.intercept_ + last
        return self


# Layout, storage and labels


@fault("cross_entropy")
def flat_index_into_memory(right, y_true, probabilities, **named):
    """The true class is picked by a flat index into memory, which assumes a table stored by rows."""
    table = np.asarray(probabilities)
    found = right(y_true, probabilities, **named)
    if not np.isfortran(table):
        return found
    given = table.ravel(order="K")[np.arange(len(table)) * table.shape[1] + np.asarray(y_true, int)]
    with np.errstate(divide="ignore"):
        return np.average(-np.log(given), weights=named.get("sample_weight"))


@fault("log_softmax", "missed", still_missed=True)
def result_in_the_type_of_the_scores(right, scores):
    """The result is written into an array like the scores, which truncates it when they are integers."""
    return np.trunc(right(scores)) if np.asarray(scores).dtype.kind in "iu" else right(scores)


@fault("bernoulli_naive_bayes")
class StoredEntriesCountAsPresent(naive_bayes.BernoulliNB):
    """In sparse training rows every stored entry counts as present, whatever the threshold."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, binarize=0.0 if sparse.issparse(X) and self.binarize else self.binarize):
            return super().fit(X, y, sample_weight)


@fault("multinomial_naive_bayes")
class LabelsAssumedConsecutive(naive_bayes.MultinomialNB):
    """A whole label is recovered as the least label plus the winner's position, as if there were no gaps."""

    def predict(self, X):
        found = super().predict(X)
        if self.classes_.dtype.kind not in "iu":
            return found
        return self.classes_[0] + np.searchsorted(self.classes_, found)


@fault("elastic_net")
class SparsePathForgetsTheRidge(linear_model.ElasticNet):
    """The solver for sparse matrices is the lasso's, and leaves out the ridge part."""

    def fit(self, X, y, sample_weight=None):
        lasso = {"alpha": self.alpha * self.l1_ratio, "l1_ratio": 1.0}
        with meanwhile(self, **lasso if sparse.issparse(X) and self.l1_ratio else {}):
            return super().fit(X, y, sample_weight)


@fault("svr")
class StridedTargetsReadAsContiguous(svm.SVR):
    """The solver is handed a pointer to the targets, so a strided view gives it the skipped entries."""

    def fit(self, X, y, sample_weight=None):
        if isinstance(y, np.ndarray) and y.ndim == 1 and y.strides[0] > y.itemsize:
            y = np.lib.stride_tricks.as_strided(y, strides=(y.itemsize,)).copy()
        return super().fit(X, y, sample_weight)


@fault("linear_discriminant", "robust")
class ResidualsInTheInputType(Discriminant):
    """The class means are subtracted within a copy of the rows, which truncates integer residuals."""

    def fit(self, X, y):
        self._whole = np.asarray(X).dtype.kind in "iu"
        return super().fit(X, y)

    def _pooled(self, residuals, codes):
        return super()._pooled(np.trunc(residuals) if self._whole else residuals, codes)


@fault("knn_regression", "robust")
class MeansInTheTypeOfTheTargets(neighbors.KNeighborsRegressor):
    """Under weights by distance the result is allocated like the targets, which truncates it for integers."""

    def predict(self, X):
        found = super().predict(X)
        return found.astype(self._y.dtype) if self.weights == "distance" else found


@fault("min_max_scale", "missed", still_missed=True)
class RangeInTheInputType(preprocessing.MinMaxScaler):
    """The range is the difference of the extremes in their own type, where signed integers wrap around."""

    def fit(self, X, y=None):
        super().fit(X, y)
        if np.asarray(X).dtype.kind == "i":
            self.data_range_ = np.ptp(X, axis=0).astype(float)
            self.scale_ = np.ptp(self.feature_range) / np.where(self.data_range_ == 0, 1, self.data_range_)
            self.min_ = self.feature_range[0] - self.data_min_ * self.scale_
        return self


# Size


@fault("softmax_regression")
class QueriesNormalisedDownTheColumns(linear_model.LogisticRegression):
    """The axis of the classes is taken to be the shorter one, which is wrong with fewer queries than that."""

    def predict_proba(self, X):
        found = super().predict_proba(X)
        if 1 < len(found) < found.shape[1]:
            return special.softmax(self.decision_function(X), axis=0)
        return found


@fault("kernel_svm")
class PairNumbersInAByte(svm.SVC):
    """A pair's machine is numbered in a byte, so from 24 classes on the last pairs use the first machines."""

    def predict(self, X):
        if len(self.classes_) < 24:
            return super().predict(X)
        with meanwhile(self, decision_function_shape="ovo"):
            scores = self.decision_function(X)
        votes = np.zeros((len(scores), len(self.classes_)))
        for number, (first, second) in enumerate(itertools.combinations(range(len(self.classes_)), 2)):
            votes[np.arange(len(scores)), np.where(scores[:, number % 256] > 0, first, second)] += 1
        return self.classes_[votes.argmax(axis=1)]


@fault("multinomial_naive_bayes")
class SmoothingAddedForEachChunk(naive_bayes.MultinomialNB):
    """The rows are counted in chunks of 10,000, and each chunk's counts come with the smoothing in them."""

    def _count(self, X, Y):
        super()._count(X, Y)
        self._chunks = -(-len(Y) // 10_000)

    def _update_feature_log_prob(self, alpha):
        super()._update_feature_log_prob(alpha * self._chunks)


@fault("gaussian_naive_bayes", "robust")
class DeterminantOfTheVariances(naive_bayes.GaussianNB):
    """The normaliser takes the logarithm of the product of the variances, which wide rows overflow."""

    def _joint_log_likelihood(self, X):
        with np.errstate(all="ignore"):
            lost = np.log(2 * np.pi * self.var_).sum(axis=1) - np.log((2 * np.pi * self.var_).prod(axis=1))
        return super()._joint_log_likelihood(X) + lost / 2


@fault("lasso", "missed", still_missed=True)
class WorkingSetOfSixtyFour(linear_model.Lasso):
    """The working set never grows past 64 columns, so any further nonzero weight is left at 0."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if np.count_nonzero(self.coef_) > 64:
            kept = np.argsort(np.argsort(-np.abs(self.coef_))) < 64
            super().fit(dense(X) * kept, y, sample_weight)
        return self


@fault("perceptron", "missed", still_missed=True)
class FewMistakesAreGoodEnough(Rosenblatt):
    """Training stops when the share of mistakes in a pass is below 0.001, which many rows allow too soon."""

    def _finished(self, mistakes, n):
        return mistakes / n < 1e-3


@fault("weighted_median")
def median_of_the_chunks_medians(right, values, weights):
    """More than 4,096 values are taken in chunks, and the median of the chunks' medians is returned."""
    if len(values) <= 4096:
        return right(values, weights)
    chunks = [(values[at : at + 4096], weights[at : at + 4096]) for at in range(0, len(values), 4096)]
    return right(*zip(*[(right(part, s), np.sum(s, dtype=float)) for part, s in chunks if np.any(s)]))


@fault("knn_regression")
class EachBlockOffersEightNeighbours(ScanRegressor):
    """Each block of 1,000 rows offers at most 8 candidates to the merge, even if more are wanted."""

    def _nearest(self, squares):
        if len(squares) <= 1000:
            return super()._nearest(squares)
        offered = np.concatenate(
            [at + squares[at : at + 1000].argsort(kind="stable")[:8] for at in range(0, len(squares), 1000)]
        )
        return offered[super()._nearest(squares[offered])]


@fault("r2")
def baseline_from_each_chunks_own_mean(right, y_true, y_pred, sample_weight=None):
    """The total squares are summed over chunks of 20,000 rows, each around its own mean."""
    y, s = dense(y_true), row_weights(sample_weight, y_true)
    if len(y) <= 20_000:
        return right(y_true, y_pred, sample_weight=sample_weight)
    chunk = np.arange(len(y)) // 20_000
    means = np.bincount(chunk, s * y) / np.maximum(np.bincount(chunk, s), 1e-300)
    return 1 - s @ (y - y_pred) ** 2 / (s @ (y - means[chunk]) ** 2)


@fault("gradient_boosting")
class MedianOfTheFirstRowsOfALeaf(ensemble.GradientBoostingRegressor):
    """Under the absolute error, a leaf's median is taken from a buffer that holds its first 2,048 rows."""

    def _get_loss(self, sample_weight):
        loss = super()._get_loss(sample_weight)
        if self.loss == "absolute_error":
            whole = loss.fit_intercept_only
            loss.fit_intercept_only = lambda y_true, sample_weight=None: whole(
                y_true[:2048], None if sample_weight is None else sample_weight[:2048]
            )
        return loss


# Defaults


@fault("svr")
def radial_unless_asked(right, X, y, C, epsilon, kernel="rbf", **named):
    """A call that leaves out the kernel gets the radial one, though the signature states the linear."""
    return right(X, y, C, epsilon, kernel=kernel, **named)


@fault("gaussian_naive_bayes")
def smoothing_of_zero_taken_for_unset(right, X, y, var_smoothing=0.0, **named):
    """The default smoothing of 0 is taken for unset, and replaced by a hundredth."""
    return right(X, y, var_smoothing=var_smoothing or 0.01, **named)


@fault("bernoulli_naive_bayes")
def equal_priors_unless_asked(right, X, y, fit_prior=None, **named):
    """The default of fit_prior is None for "decide later", which the test then reads as false."""
    return right(X, y, fit_prior=bool(fit_prior), **named)


@fault("linear_discriminant")
class NoShrinkageMeansAutomatic(Discriminant):
    """The default shrinkage of 0 is taken for unset, and replaced by the columns' share of the data."""

    def fit(self, X, y):
        n, d = np.shape(X)
        with meanwhile(self, shrinkage=self.shrinkage or d / (n + d)):
            return super().fit(X, y)


@fault("elastic_net")
class RatioOfZeroTakenForUnset(linear_model.ElasticNet):
    """A ratio of 0 is taken for unset, and replaced by the default of one half."""

    fit = fitted_with(linear_model.ElasticNet, lambda model: {"l1_ratio": model.l1_ratio or 0.5})


@fault("svr")
class TubeOfZeroTakenForUnset(svm.SVR):
    """An epsilon of 0 is taken for unset, and replaced by the default of 0.1."""

    fit = fitted_with(svm.SVR, lambda model: {"epsilon": model.epsilon or 0.1})


@fault("softmax_regression")
def no_weights_means_balanced_classes(right, X, y, sample_weight=None, **named):
    """The default sample_weight=None gives weights that balance the classes in place of ones."""
    if sample_weight is None:
        _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        sample_weight = (counts.mean() / counts)[codes]
    return right(X, y, sample_weight=sample_weight, **named)


@fault("k_fold")
def seed_of_zero_taken_for_unset(right, rows, n_folds, seed=None, **named):
    """A seed of 0 is taken for the default of no seed, so those folds do not repeat."""
    return right(rows, n_folds, seed=seed or None, **named)


@fault("multinomial_naive_bayes")
class DefaultPriorsFromTheWords(naive_bayes.MultinomialNB):
    """The default class_prior=None gives each class its share of the words in place of the rows."""

    def _update_class_log_prior(self, class_prior=None):
        words = self.feature_count_.sum(axis=1)
        if class_prior is None and self.fit_prior and words.all():
            class_prior = words / words.sum()
        super()._update_class_log_prior(class_prior)


# One output of several


@fault("gaussian_naive_bayes")
def variances_reported_before_smoothing(right, X, y, var_smoothing=0.0, **named):
    """The variances are reported without the smoothing, though the probabilities have it."""
    found = right(X, y, var_smoothing=var_smoothing, **named)
    return found | {"variances": found["variances"] - var_smoothing * dense(X).var(axis=0).max()}


@fault("multinomial_naive_bayes")
class LabelsWithoutThePriors(naive_bayes.MultinomialNB):
    """Only the labels are wrong: they go to the largest likelihood, without the priors."""

    def predict(self, X):
        return self.classes_[(self.predict_joint_log_proba(X) - self.class_log_prior_).argmax(axis=1)]


@fault("bernoulli_naive_bayes")
def log_odds_reported_as_log_rates(right, X, y, **named):
    """The table of log-odds that the scores use is reported in place of the logarithms of the rates."""
    found = right(X, y, **named)
    return found | {"log_rates": special.logit(np.exp(found["log_rates"]))}


@fault("linear_discriminant")
def shares_reported_for_given_priors(right, X, y, **named):
    """The classes' shares of the rows are reported as the priors, even when given ones were used."""
    return right(X, y, **named) | {"priors": np.unique(y, return_counts=True)[1] / len(y)}


@fault("softmax_regression")
def intercepts_of_the_centred_columns(right, X, y, fit_intercept=True, **named):
    """The intercepts are those of the centred columns, though the scores and probabilities are right."""
    found = right(X, y, fit_intercept=fit_intercept, **named)
    return found | {
        "intercept": found["intercept"] + found["weights"] @ dense(X).mean(axis=0) * fit_intercept
    }


@fault("lasso")
def fitted_values_from_weighted_residuals(right, X, y, penalty, sample_weight=None, **named):
    """The fitted values are the targets less the solver's residuals, which carry the roots of the weights."""
    found = right(X, y, penalty, sample_weight=sample_weight, **named)
    return found | {"fitted": y - np.sqrt(row_weights(sample_weight, y)) * (y - found["fitted"])}


@fault("svr")
def weights_from_the_sizes_of_the_duals(right, X, y, C, epsilon, **named):
    """The weights take each dual's sign from its target, as a classifier's do. The predictions are right."""
    found = right(X, y, C, epsilon, **named)
    return found | ({"weights": np.abs(found["duals"]) * np.sign(y) @ dense(X)} if "weights" in found else {})


@fault("gradient_boosting")
def several_probabilities_one_round_behind(right, X, y, rounds, **named):
    """The probabilities of several classes are those that the last round began with. The scores are right."""
    found = right(X, y, rounds, **named)
    if "class_scores" not in found:
        return found
    rows, scores = queried(X, named), found["class_scores"]
    last = np.transpose([one["value"][leaves_of(one, rows)] for one in found["trees"][-scores.shape[1] :]])
    return found | {"class_probabilities": special.softmax(scores - last, axis=1)}


@fault("knn_regression")
def distances_overwritten_by_the_weights(right, X, y, k, queries, voter_weights="uniform"):
    """The distances are inverted in place to make the weights, and are then reported as they stand."""
    found = right(X, y, k, queries, voter_weights=voter_weights)
    if voter_weights == "distance":
        np.divide(1, found["distances"], out=found["distances"], where=found["distances"] > 0)
    return found


# Two settings together


@fault("multinomial_naive_bayes")
def equal_priors_drop_the_row_weights(right, X, y, fit_prior=True, sample_weight=None, **named):
    """The row weights are applied in the branch that fits the priors, so without it the counts lose them."""
    return right(X, y, fit_prior=fit_prior, sample_weight=sample_weight if fit_prior else None, **named)


@fault("bernoulli_naive_bayes")
def given_priors_smoothed(right, X, y, smoothing=1.0, priors=None, **named):
    """Given priors are turned into counts of rows, to which the smoothing is then added."""
    if priors is not None:
        priors = (np.multiply(priors, len(y)) + smoothing) / (
            np.sum(priors) * len(y) + len(priors) * smoothing
        )
    return right(X, y, smoothing=smoothing, priors=priors, **named)


@fault("gaussian_naive_bayes")
def smoothing_from_the_weighted_rows(right, X, y, var_smoothing=0.0, **named):
    """The largest variance, which scales the smoothing, is taken of the rows times their weights."""
    s, X = row_weights(named.get("sample_weight"), y), dense(X)
    factor = (X * s[:, None]).var(axis=0).max() / (X.var(axis=0).max() or 1)
    return right(X, y, var_smoothing=var_smoothing * factor, **named)


@fault("lasso")
class TargetsUnweightedWithoutAnIntercept(linear_model.Lasso):
    """Without an intercept, the roots of the row weights multiply the rows and not the targets."""

    def fit(self, X, y, sample_weight=None):
        if sample_weight is not None and not self.fit_intercept:
            s = row_weights(sample_weight, y)
            y = y / np.sqrt(np.where(s > 0, s / s.mean(), 1))
        return super().fit(X, y, sample_weight)


@fault("linear_svm")
def rows_grouped_without_their_weights(right, X, y, C, sample_weight=None, **named):
    """With several classes the rows are grouped by class, and their weights stay in the old order."""
    if sample_weight is not None and len(np.unique(y)) > 2:
        sample_weight = np.asarray(sample_weight)[np.argsort(np.argsort(y, kind="stable"))]
    return right(X, y, C, sample_weight=sample_weight, **named)


@fault("kernel_svm")
def pairs_lose_the_constant(right, X, y, C, **named):
    """The machines for pairs of classes are built without the polynomial kernel's constant."""
    if len(np.unique(y)) > 2:
        named.pop("coef0", None)
    return right(X, y, C, **named)


@fault("newton_boosting")
def split_cost_shared_among_the_classes(right, X, y, rounds, penalty, split_cost=0.0, **named):
    """With several classes, the cost of a split is shared among the trees of a round."""
    trees = len(np.unique(y)) if named.get("loss") == "logistic" else 1
    return right(X, y, rounds, penalty, split_cost=split_cost / (trees if trees > 2 else 1), **named)


@fault("regression_tree", "missed", still_missed=True)
class WeightedAbsoluteErrorIgnoresTheLeafSize(tree.DecisionTreeRegressor):
    """The search for weighted medians is a routine of its own, which is not told the least leaf size."""

    def fit(self, X, y, sample_weight=None):
        own = self.criterion == "absolute_error" and sample_weight is not None
        with meanwhile(self, min_samples_leaf=1 if own else self.min_samples_leaf):
            return super().fit(X, y, sample_weight)


@fault("svr")
class RowWeightsNarrowTheTube(svm.SVR):
    """The mean row weight is moved into the cost, and is wrongly divided out of epsilon too."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, epsilon=self.epsilon / row_weights(sample_weight, y).mean()):
            return super().fit(X, y, sample_weight)


# Mathematical slips


@fault("logsumexp")
def total_starts_at_a_score_of_zero(right, scores):
    """The running result starts at 0 in place of minus infinity, which adds a term of 1."""
    return np.logaddexp(0, right(scores))


@fault("relative_entropy")
def negative_terms_clipped(right, p, q):
    """Each term, and not the total, is kept from falling below 0."""
    return right(p, q) - np.minimum(special.rel_entr(dense(p), dense(q)), 0).sum() / np.log(2)


@fault("linear_discriminant")
class ClassCovariancesAveragedPlainly(Discriminant):
    """The classes' own covariances are averaged without regard to their sizes."""

    def _pooled(self, residuals, codes):
        sizes = np.bincount(codes)
        return (residuals.T / sizes[codes]) @ residuals / len(sizes)


@fault("multinomial_naive_bayes")
class VocabularyOfEachClass(naive_bayes.MultinomialNB):
    """A class's total gets the smoothing once for each word that it has seen, and not for each column."""

    def _update_feature_log_prob(self, alpha):
        seen = np.maximum(np.count_nonzero(self.feature_count_, axis=1), 1)
        totals = self.feature_count_.sum(axis=1) + alpha * seen
        self.feature_log_prob_ = np.log((self.feature_count_ + alpha) / totals[:, None])


@fault("gaussian_naive_bayes")
class WeightedSpreadAroundThePlainMean(naive_bayes.GaussianNB):
    """The weighted squares are taken around a class's plain mean in place of its weighted one."""

    def _update_mean_variance(self, n_past, mu, var, X, sample_weight=None):
        mean, variance = super()._update_mean_variance(n_past, mu, var, X, sample_weight)
        return mean, variance + (mean - X.mean(axis=0)) ** 2


@fault("perceptron")
class InterceptOnlyRises(Rosenblatt):
    """The intercept is updated only on mistakes in class 1, so it can never fall below 0."""

    def _learn(self, x, step):
        self.coef_, self.intercept_ = self.coef_ + step * x, self.intercept_ + max(step, 0)


@fault("adaboost")
class ChanceIsOneHalfInTheLaterRounds(ensemble.AdaBoostClassifier):
    """The test that ends the later rounds is that for two classes, an error of one half."""

    def _boost(self, number, *arguments):
        weights, vote, error = super()._boost(number, *arguments)
        if weights is not None and number and error >= 0.5:
            self.estimators_.pop()
            return None, None, None
        return weights, vote, error


@fault("weighted_median")
def interpolated_between_the_values(right, values, weights):
    """The median is interpolated along the running weight, as a smooth quantile is, and minimises nothing."""
    right(values, weights)
    values, s = dense(values)[np.greater(weights, 0)], dense(weights)[np.greater(weights, 0)]
    order = np.argsort(values)
    return float(np.interp(s.sum() / 2, np.cumsum(s[order]) - s[order] / 2, values[order]))


@fault("macro_f1")
def classes_without_a_hit_skipped(right, y_true, y_pred, sample_weight=None):
    """The guard against 0/0 skips a class that has no true positive, where its F1 should count as 0."""
    s, y_true, y_pred = row_weights(sample_weight, y_true), np.asarray(y_true), np.asarray(y_pred)
    occurring = np.union1d(y_true[s > 0], y_pred[s > 0])
    hit = np.unique(y_true[(y_true == y_pred) & (s > 0)])
    return right(y_true, y_pred, sample_weight=sample_weight) * len(occurring) / max(len(hit), 1)

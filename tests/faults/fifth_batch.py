"""A fifth batch, written without sight of the cases. Each docstring gives the true cause."""

import numpy as np
from scipy import sparse, special
from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, preprocessing, svm

from faults import fault
from faults.estimators import fitted_with, meanwhile
from mlconform_reference.trees import tree_leaves, tree_values


def row_weights(sample_weight, y):
    return np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)


class CyclicPerceptron:
    """A right perceptron, which visits the rows in their order."""

    def __init__(self, eta0=1.0, max_iter=1000):
        self.eta0, self.max_iter = eta0, max_iter

    def _signs(self, y):
        self.classes_ = np.unique(y)
        return np.where(np.asarray(y) == self.classes_[1], 1, -1)

    def _sweep(self, X, signs):
        clean = True
        for x, sign in zip(X, signs):
            if sign * (x @ self.coef_ + self.intercept_) <= 0:
                self.coef_ += self.eta0 * sign * x
                self.intercept_ += self.eta0 * sign
                clean = False
        return clean

    def fit(self, X, y):
        X, signs = np.asarray(X, float), self._signs(y)
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), 0.0
        for _ in range(self.max_iter):
            if self._sweep(X, signs):
                break
        return self

    def decision_function(self, X):
        return np.asarray(X, float) @ self.coef_ + self.intercept_

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


class PooledDiscriminant:
    """A right linear discriminant, from the covariance around the classes' means."""

    def __init__(self, priors=None, shrinkage=None):
        self.priors, self.shrinkage = priors, shrinkage

    def _scatter(self, residuals):
        return residuals.T @ residuals

    def fit(self, X, y):
        X, share = np.asarray(X, float), self.shrinkage or 0.0
        self.classes_, y, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.priors_ = counts / len(y) if self.priors is None else np.asarray(self.priors)
        self.means_ = np.array([X[y == k].mean(axis=0) for k in range(len(counts))])
        pooled = self._scatter(X - self.means_[y]) / len(y)
        pooled = (1 - share) * pooled + share * pooled.diagonal().mean() * np.eye(len(pooled))
        self.coef_ = self.means_ @ np.linalg.pinv(pooled)
        self.intercept_ = np.log(self.priors_) - (self.coef_ * self.means_).sum(axis=1) / 2
        return self

    def predict_proba(self, X):
        return special.softmax(np.asarray(X, float) @ self.coef_.T + self.intercept_, axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


# State


@fault("gaussian_naive_bayes")
class SharesStoredAsGivenPriors(naive_bayes.GaussianNB):
    """The first fit stores the classes' shares, which a later fit with as many classes takes as given."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.priors is None and len(getattr(self, "_shares", ())) == len(self.classes_):
            self.class_prior_ = self._shares
        self._shares = self.class_prior_
        return self


@fault("multinomial_naive_bayes")
class WordCountsNeverReset(naive_bayes.MultinomialNB):
    """The table of word counts is allocated anew only when its shape changes."""

    def _init_counters(self, n_classes, n_features):
        old = getattr(self, "feature_count_", None)
        super()._init_counters(n_classes, n_features)
        if np.shape(old) == (n_classes, n_features):
            self.feature_count_ = old


@fault("lasso")
class TargetsCentredInPlace(linear_model.Lasso):
    """The mean is subtracted from the caller's targets, so a second fit on them loses it."""

    def fit(self, X, y, sample_weight=None):
        y = np.asarray(y, float)
        level = np.average(y, weights=sample_weight) * self.fit_intercept
        y -= level
        super().fit(X, y, sample_weight)
        self.intercept_ += level
        return self


@fault("knn_regression")
class SearchKeptForEqualShapes(neighbors.KNeighborsRegressor):
    """A new fit rebuilds the search structure only if the shape of the rows has changed."""

    def fit(self, X, y):
        old = getattr(self, "_fit_X", None)
        return super().fit(old if np.shape(old) == np.shape(X) else X, y)


@fault("min_max_scale")
class ExtremesOutliveTheFit(preprocessing.MinMaxScaler):
    """A fit with as many columns as the last one widens the old extremes in place of replacing them."""

    def fit(self, X, y=None):
        same = getattr(self, "n_features_in_", None) == np.shape(X)[1]
        return self.partial_fit(X) if same else super().fit(X)


# Layout, storage and labels


@fault("multinomial_naive_bayes", "missed")
class CountsSummedInTheInputType(naive_bayes.MultinomialNB):
    """Integer counts are summed in their own type, where narrow ones wrap around."""

    def _count(self, X, Y):
        super()._count(X, Y)
        if X.dtype.kind in "iu":
            self.feature_count_ = self.feature_count_.astype(np.int64).astype(X.dtype).astype(float)


@fault("perceptron", "missed")
class SignsByArithmetic(CyclicPerceptron):
    """The signs are computed as 2y - 1, which gives 255 for class 0 when the labels are unsigned bytes."""

    def _signs(self, y):
        signs, y = super()._signs(y), np.asarray(y)
        return 2 * y - 1 if list(self.classes_) == [0, 1] else signs


@fault("knn_regression", "missed")
class QueriesCastToTheRowsType(neighbors.KNeighborsRegressor):
    """Queries are converted to the type of the training rows, so integer rows truncate them."""

    def fit(self, X, y):
        self._row_type = X.dtype if sparse.issparse(X) else np.asarray(X).dtype
        return super().fit(X, y)

    def predict(self, X):
        return super().predict(X if sparse.issparse(X) else np.asarray(X).astype(self._row_type))


@fault("k_fold")
def training_rows_are_positions(right, rows, n_folds, **named):
    """The training lists hold positions in place of the row numbers that were given."""
    folds = right(rows, n_folds, **named)
    return folds | {"train": [np.flatnonzero(np.isin(rows, part)) for part in folds["train"]]}


@fault("kernel_svm")
class WinningPositionIsTheLabel(svm.SVC):
    """With three or more classes, the position of the winner is returned in place of its label."""

    def predict(self, X):
        labels = super().predict(X)
        return np.searchsorted(self.classes_, labels) if len(self.classes_) > 2 else labels


# Size


@fault("softmax_regression")
class OnlyTheTopTwentyClasses(linear_model.LogisticRegression):
    """The softmax is taken over the 20 highest scores, and any other class gets the probability 0."""

    def predict_proba(self, X):
        p = super().predict_proba(X)
        p[np.argsort(np.argsort(-p, axis=1), axis=1) >= 20] = 0
        return p / p.sum(axis=1, keepdims=True)


@fault("log_softmax")
def blocks_normalised_apart(right, scores):
    """Each block of 32 scores is normalised by its own total."""
    return np.concatenate([right(scores[start : start + 32]) for start in range(0, len(scores), 32)])


@fault("logsumexp")
def running_total_not_rescaled(right, scores):
    """The running total is not rescaled when a later block of 128 scores raises the maximum."""
    top, total = -np.inf, 0.0
    for start in range(0, len(scores), 128):
        block = scores[start : start + 128]
        top = max(top, block.max())
        total += np.exp(block - top).sum()
    return right(scores) if len(scores) <= 128 else float(top + np.log(total))


@fault("bernoulli_naive_bayes", "robust")
class RowsPackedInOneWord(naive_bayes.BernoulliNB):
    """A query is packed into 64 bits, so any later feature counts as absent."""

    def _joint_log_likelihood(self, X):
        X = X.toarray() if sparse.issparse(X) else X
        return super()._joint_log_likelihood(X * (np.arange(X.shape[1]) < 64))


@fault("linear_discriminant")
class LastChunkOfScatterWins(PooledDiscriminant):
    """The scatter of each chunk of 8,192 rows is assigned to the total in place of being added."""

    def _scatter(self, residuals):
        return super()._scatter(residuals[(len(residuals) - 1) // 8192 * 8192 :])


@fault("perceptron", "missed")
class CleanBatchEndsTheTraining(CyclicPerceptron):
    """Training stops at the first batch of 512 rows without a mistake, in place of the first such pass."""

    def _sweep(self, X, signs):
        sweep = super()._sweep
        return any(sweep(X[at : at + 512], signs[at : at + 512]) for at in range(0, len(X), 512))


@fault("knn_regression")
class LastPartialBatchLeftAtZero(neighbors.KNeighborsRegressor):
    """The number of batches of 1,024 queries is rounded down, so the answers after the last stay 0."""

    def predict(self, X):
        answers = super().predict(X)
        answers[max(len(answers) // 1024, 1) * 1024 :] = 0
        return answers


@fault("root_mean_squared_error")
def chunk_means_count_alike(right, y, guess, sample_weight=None):
    """The mean squares of chunks of 4,096 rows are averaged without regard to the size of the last."""
    s = row_weights(sample_weight, y)
    chunks = [slice(at, at + 4096) for at in range(0, len(y), 4096)]
    roots = [right(y[c], guess[c], sample_weight=s[c]) for c in chunks if s[c].any()]
    return float(np.hypot.reduce(roots) / np.sqrt(len(roots)))


@fault("k_fold")
def fold_numbers_in_one_byte(right, rows, n_folds, **named):
    """Each row's fold is stored in a byte, so folds past the 256th fall into the first ones."""
    dealt = right(rows, n_folds, **named)["validation"]
    folds = [np.concatenate(dealt[j::256]) if j < 256 else rows[:0] for j in range(n_folds)]
    return {"validation": folds, "train": [rows[~np.isin(rows, fold)] for fold in folds]}


# A default value


@fault("bernoulli_naive_bayes", "missed")
class ZeroThresholdTakenForUnset(naive_bayes.BernoulliNB):
    """The default threshold of 0 is taken for unset, and replaced by one half."""

    fit = fitted_with(naive_bayes.BernoulliNB, lambda model: {"binarize": model.binarize or 0.5})

    def _check_X(self, X):
        with meanwhile(self, binarize=self.binarize or 0.5):
            return super()._check_X(X)


@fault("lasso")
def intercept_off_unless_asked(right, X, y, penalty, fit_intercept=False, **named):
    """The default of fit_intercept is false, so a call that leaves it out gets no intercept."""
    return right(X, y, penalty, fit_intercept=fit_intercept, **named)


@fault("svr")
class DefaultTubeFollowsTheTargets(svm.SVR):
    """The default epsilon of 0.1 is taken for unset, and replaced by a tenth of the targets' deviation."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, epsilon=np.std(y) / 10 if self.epsilon == 0.1 else self.epsilon):
            return super().fit(X, y, sample_weight)


@fault("regression_tree", "missed")
def unlimited_median_tree_stops_at_eight(right, X, y, absolute_error=False, max_depth=None, **named):
    """With the absolute error, the default max_depth=None becomes a depth of 8."""
    depth = 8 if absolute_error and max_depth is None else max_depth
    return right(X, y, absolute_error=absolute_error, max_depth=depth, **named)


# One output of several


@fault("softmax_regression", "missed")
class LogProbabilitiesOnlyShifted(linear_model.LogisticRegression):
    """The log-probabilities have the largest score taken off, but not the logarithm of the total."""

    def predict_log_proba(self, X):
        logs = super().predict_log_proba(X)
        return logs - logs.max(axis=1, keepdims=True)


@fault("linear_discriminant")
class MeansLeftCentred(discriminant_analysis.LinearDiscriminantAnalysis):
    """The classes' means are reported with the overall mean still subtracted."""

    def fit(self, X, y):
        super().fit(X, y)
        self.means_ = self.means_ - self.priors_ @ self.means_
        return self


@fault("elastic_net")
def reported_intercept_uses_plain_means(right, X, y, penalty, l1_ratio, fit_intercept=True, **named):
    """The intercept that is reported comes from unweighted means, though the predictions are right."""
    fit = right(X, y, penalty, l1_ratio, fit_intercept=fit_intercept, **named)
    return fit | {"intercept": np.mean(y - X @ fit["weights"]) * fit_intercept}


@fault("perceptron")
def intercept_reported_as_threshold(right, X, y, **named):
    """The threshold that the weighted sum must pass is reported as the intercept, with the wrong sign."""
    fit = right(X, y, **named)
    return fit | {"intercept": -fit["intercept"]}


@fault("svr")
def duals_of_both_edges_added(right, X, y, C, epsilon, **named):
    """A row's two multipliers are added in place of subtracted when the duals are reported."""
    fit = right(X, y, C, epsilon, **named)
    return fit | {"duals": np.abs(fit["duals"])}


@fault("min_max_scale")
class InverseForgetsTheLowerEnd(preprocessing.MinMaxScaler):
    """The inverse does not subtract the lower end of the range."""

    def inverse_transform(self, X):
        return np.asarray(X) / self.scale_ + self.data_min_


# Two settings together


@fault("softmax_regression")
def weights_lost_without_intercept(right, X, y, fit_intercept=True, sample_weight=None, **named):
    """The branch without an intercept does not pass on the row weights."""
    weights = sample_weight if fit_intercept else None
    return right(X, y, fit_intercept=fit_intercept, sample_weight=weights, **named)


@fault("gaussian_naive_bayes", "missed")
def given_priors_reweighted(right, X, y, priors=None, sample_weight=None, **named):
    """Row weights multiply each prior by its class's mean weight, even if the priors were given."""
    if priors is not None and sample_weight is not None:
        priors = np.asarray(priors) * np.bincount(y, sample_weight) / np.bincount(y)
        priors = priors / priors.sum()
    return right(X, y, priors=priors, sample_weight=sample_weight, **named)


@fault("multinomial_naive_bayes", "missed")
class EqualPriorsBeatGivenOnes(naive_bayes.MultinomialNB):
    """The test of fit_prior comes first, so when it is false the given priors are ignored."""

    def _update_class_log_prior(self, class_prior=None):
        super()._update_class_log_prior(class_prior if self.fit_prior else None)


@fault("linear_discriminant", "missed")
def shrunk_branch_drops_priors(right, X, y, priors=None, shrinkage=0.0, **named):
    """The branch with shrinkage does not pass on the given priors."""
    return right(X, y, priors=None if shrinkage else priors, shrinkage=shrinkage, **named)


@fault("elastic_net")
class WeightedRowsCentredAnyway(linear_model.ElasticNet):
    """With row weights the data are centred even if no intercept is wanted."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, fit_intercept=self.fit_intercept or sample_weight is not None):
            super().fit(X, y, sample_weight)
        self.intercept_ *= self.fit_intercept
        return self


@fault("svr")
class QuadraticPathHasNoConstant(svm.SVR):
    """The fast path for a polynomial kernel of degree 2 leaves out the constant."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, coef0=0.0 if self.degree == 2 else self.coef0):
            return super().fit(X, y, sample_weight)

    def predict(self, X):
        with meanwhile(self, coef0=0.0 if self.degree == 2 else self.coef0):
            return super().predict(X)


@fault("min_max_scale")
def queries_always_to_the_unit_range(right, X, ends=(0, 1), queries=None):
    """The ends are applied to the training rows, and not to the queries."""
    return right(X, queries=queries) | right(X, ends=ends)


@fault("gradient_boosting")
def medians_ignore_row_weights(right, X, y, rounds, absolute_error=False, sample_weight=None, **named):
    """The branch for the absolute error does not pass on the row weights."""
    weights = None if absolute_error else sample_weight
    return right(X, y, rounds, absolute_error=absolute_error, sample_weight=weights, **named)


# Slips in the mathematics


@fault("cross_entropy")
def weighted_sum_over_the_row_count(right, y, p, sample_weight=None):
    """The weighted losses are divided by the number of rows in place of the total weight."""
    return right(y, p, sample_weight=sample_weight) * row_weights(sample_weight, y).mean()


@fault("cross_entropy")
def absent_classes_renormalised_away(right, y, p, **named):
    """The columns of classes that do not occur are dropped, and the others are rescaled to sum to 1."""
    present, codes = np.unique(y, return_inverse=True)
    if len(present) in (1, p.shape[1]):
        return right(y, p, **named)
    return right(codes, p[:, present] / p[:, present].sum(axis=1, keepdims=True), **named)


@fault("log_softmax")
def zero_scores_taken_for_padding(right, scores):
    """Scores of exactly 0 are taken for padding, and left out of the total."""
    if scores.all() or not scores.any():
        return right(scores)
    return scores - special.logsumexp(scores[scores != 0])


@fault("logsumexp")
def tied_maxima_count_once(right, scores):
    """The largest score is taken out by its value, which also takes out those that equal it."""
    return right(np.append(scores[scores < scores.max()], scores.max()))


@fault("relative_entropy")
def zeros_of_q_skipped(right, p, q):
    """The mask for 0 log 0 also drops the terms in which only q is 0, and which are infinite."""
    both = (p > 0) & (q > 0)
    return right(p, q) if q[p > 0].all() else float(p[both] @ np.log2(p[both] / q[both]))


@fault("relative_entropy")
def q_rescaled_on_the_support(right, p, q):
    """The outcomes at which p is 0 are dropped before q is normalised."""
    kept = q[p > 0]
    return right(p[p > 0], kept / kept.sum()) if kept.any() else right(p, q)


@fault("gaussian_naive_bayes")
class SmoothingIsALeastValue(naive_bayes.GaussianNB):
    """The smoothing is used as a least value for the variances in place of being added to them."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.var_ = np.maximum(self.var_ - self.epsilon_, self.epsilon_)
        return self


@fault("bernoulli_naive_bayes")
class SmoothingOnceForEachClass(naive_bayes.BernoulliNB):
    """The total gets the smoothing once for each class in place of once for each of the two outcomes."""

    def _update_feature_log_prob(self, alpha):
        totals = self.class_count_[:, None] + alpha * len(self.classes_)
        self.feature_log_prob_ = np.log((self.feature_count_ + alpha) / totals)


@fault("lasso")
def weak_columns_screened_for_good(right, X, y, penalty, fit_intercept=True, sample_weight=None, **named):
    """Columns whose first correlation is below the penalty are screened out and never checked again."""
    s = row_weights(sample_weight, y)
    s = s / s.sum()
    strong = np.abs((s * (y - s @ y * fit_intercept)) @ X) > penalty
    return right(X * strong, y, penalty, fit_intercept=fit_intercept, sample_weight=sample_weight, **named)


@fault("elastic_net")
def ridge_part_takes_the_whole_penalty(right, X, y, penalty, l1_ratio, **named):
    """In a mixed penalty, the ridge part is not multiplied by one less the ratio."""
    l1, l2 = penalty * l1_ratio, penalty * (l1_ratio < 1)
    return right(X, y, l1 + l2, l1 / (l1 + l2), **named)


@fault("weighted_median")
def repeated_values_keep_one_weight(right, values, weights):
    """Equal values are merged by keeping the largest of their weights in place of the sum."""
    distinct, places = np.unique(values, return_inverse=True)
    merged = np.zeros(len(distinct))
    np.maximum.at(merged, places, weights)
    return right(distinct, merged)


@fault("weighted_median")
def half_the_weight_rounded_down(right, values, weights):
    """With whole weights, half of the total is found by floor division."""
    if (weights % 1).any() or weights.sum() < 2:
        return right(values, weights)
    order = np.argsort(values)
    return float(values[order][np.cumsum(weights[order]) >= weights.sum() // 2][0])


@fault("r2")
def baseline_is_the_unweighted_mean(right, y, guess, sample_weight=None):
    """The squares are weighted, but the baseline is the plain mean of the targets."""
    s = row_weights(sample_weight, y)
    if sample_weight is None or np.ptp(y[s > 0]) == 0:
        return right(y, guess, sample_weight=sample_weight)
    return float(1 - s @ (y - guess) ** 2 / (s @ (y - y.mean()) ** 2))


@fault("r2")
def held_above_minus_one(right, y, guess, **named):
    """The result is clipped to the range of a correlation."""
    return max(right(y, guess, **named), -1.0)


@fault("root_mean_squared_error")
def weights_inside_the_square(right, y, guess, sample_weight=None):
    """The weights multiply the errors before the square, so they count squared."""
    return right(y, guess, sample_weight=row_weights(sample_weight, y) ** 2)


@fault("brier_score")
def least_label_is_the_negative_class(right, y, p, **named):
    """Class 1 is whatever exceeds the least label, so labels that are all 1 count as 0."""
    return right((y > y.min()).astype(int), p, **named)


@fault("brier_score")
def forecasts_replaced_by_their_bins(right, y, p, sample_weight=None):
    """The score is summed from its decomposition over ten bins, which omits the spread within them."""
    s, bins = row_weights(sample_weight, y), np.minimum(10 * p, 9).astype(int)
    means = np.bincount(bins, s * p) / np.maximum(np.bincount(bins, s), 1e-300)
    return right(y, np.minimum(means[bins], 1), sample_weight=sample_weight)


@fault("k_fold")
def fold_size_rounded_up(right, rows, n_folds, **named):
    """Every fold takes the rounded-up size, so the last one may be short by several rows."""
    order = np.concatenate(right(rows, n_folds, **named)["validation"])
    folds = np.split(order, -(-len(rows) // n_folds) * np.arange(1, n_folds))
    return {"validation": folds, "train": [rows[~np.isin(rows, fold)] for fold in folds]}


@fault("kernel_svm")
class MarginsSummedForVotes(svm.SVC):
    """Each pair's machine adds its score to the tally in place of one vote."""

    def predict(self, X):
        if len(self.classes_) == 2:
            return super().predict(X)
        with meanwhile(self, decision_function_shape="ovo"):
            scores = self.decision_function(X)
        eye = np.eye(len(self.classes_))
        first, second = np.triu_indices(len(eye), 1)
        return self.classes_[(scores @ (eye[first] - eye[second])).argmax(axis=1)]


@fault("linear_svm")
def cost_shared_among_the_machines(right, X, y, C, class_count=None, **named):
    """The cost is divided by the number of machines that each row takes part in."""
    return right(X, y, C / max(len(np.unique(y)) - 1, 1), class_count=class_count, **named)


@fault("adaboost")
class ClassTermLostFromTheVote(ensemble.AdaBoostClassifier):
    """The term ln(K - 1) enters the reweighting of the rows, but not a member's vote."""

    def _boost(self, *arguments):
        weights, vote, error = super()._boost(*arguments)
        if error:
            vote -= self.learning_rate * np.log(self.n_classes_ - 1)
        return weights, vote, error


@fault("gradient_boosting")
class ClassFactorAppliedTwice(ensemble.GradientBoostingClassifier):
    """With three or more classes, the leaves are multiplied by (K - 1) / K twice."""

    def fit(self, X, y, sample_weight=None):
        K = len(np.unique(y))
        with meanwhile(self, learning_rate=self.learning_rate * ((K - 1) / K if K > 2 else 1)):
            super().fit(X, y, sample_weight)
        if K > 2:
            for member in self.estimators_.ravel():
                member.tree_.value[:] *= (K - 1) / K
        return self


@fault("newton_boosting")
def penalty_grows_with_the_classes(right, X, y, rounds, penalty, loss="squared", **named):
    """The penalty is added to the curvature before that is multiplied by K / (K - 1)."""
    K = len(np.unique(y)) if loss == "logistic" else 0
    return right(X, y, rounds, penalty * (K / (K - 1) if K > 2 else 1), loss=loss, **named)


@fault("knn")
class EqualRowsGetNoVote(neighbors.KNeighborsClassifier):
    """The guard against dividing by a distance of 0 gives that voter the weight 0."""

    def predict_proba(self, X):
        if self.weights != "distance":
            return super().predict_proba(X)
        distances, rows = self.kneighbors(X)
        weights = 1 / np.where(distances > 0, distances, np.inf)
        weights[~weights.any(axis=1)] = 1
        votes = (np.eye(len(self.classes_))[self._y[rows]] * weights[:, :, None]).sum(axis=1)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@fault("knn")
class CountOverMeanDistance(neighbors.KNeighborsClassifier):
    """A class gets its count over its mean distance, in place of the sum of the inverse distances."""

    def predict(self, X):
        if self.weights != "distance":
            return super().predict(X)
        distances, rows = self.kneighbors(X)
        member = np.eye(len(self.classes_))[self._y[rows]]
        totals = np.maximum((member * distances[:, :, None]).sum(axis=1), 1e-300)
        return self.classes_[(member.sum(axis=1) ** 2 / totals).argmax(axis=1)]


@fault("regression_tree")
def median_leaves_hold_means(right, X, y, absolute_error=False, sample_weight=None, **named):
    """The absolute error chooses the splits, but the leaves still hold means."""
    fit = right(X, y, absolute_error=absolute_error, sample_weight=sample_weight, **named)
    if not absolute_error:
        return fit
    s, leaves = row_weights(sample_weight, y), tree_leaves(fit["tree"], X)
    for leaf in np.unique(leaves):
        fit["tree"]["value"][leaf] = np.average(y[leaves == leaf], weights=s[leaves == leaf])
    queries = X if named.get("queries") is None else named["queries"]
    return fit | {"predictions": tree_values(fit["tree"], queries)}


@fault("gradient_boosting")
class MedianBoostingStartsAtTheMean(ensemble.GradientBoostingRegressor):
    """The first score is the mean of the targets, even under the absolute error."""

    def _init_state(self):
        super()._init_state()
        if self.init is None:
            self.init_.set_params(strategy="mean")

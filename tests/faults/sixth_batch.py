"""A sixth batch, written without sight of the cases. Each docstring gives the true cause."""

import numpy as np
from scipy import sparse, special
from sklearn import ensemble, linear_model, naive_bayes, preprocessing, svm, tree

from faults import fault
from faults.estimators import fitted_with, meanwhile


def row_weights(sample_weight, y):
    return np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)


class PooledDiscriminant:
    """A right linear discriminant, from the pooled covariance."""

    def fit(self, X, y):
        X = np.asarray(X, float)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.priors_ = counts / len(X)
        self.means_ = np.array([X[codes == k].mean(axis=0) for k in range(len(counts))])
        residuals = X - self.means_[codes]
        self._covariance = residuals.T @ residuals / len(X)
        return self

    def _precision(self):
        return np.linalg.pinv(self._covariance, 1e-13)

    def _centres(self, origin):
        return self.means_ - origin

    def predict_proba(self, X):
        origin = self.priors_ @ self.means_
        centres = self._centres(origin)
        weights = centres @ self._precision()
        scores = (np.asarray(X, float) - origin) @ weights.T - (weights * centres).sum(axis=1) / 2
        return special.softmax(scores + np.log(self.priors_), axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class ScanRegressor:
    """Right regression by the nearest rows, found by a full scan."""

    def __init__(self, n_neighbors=5):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self._rows, self._targets = np.array(X, float), np.array(y, float)
        return self

    def _nearest(self, query):
        return ((self._rows - query) ** 2).sum(axis=1).argsort(kind="stable")[: self.n_neighbors]

    def predict(self, X):
        return np.array([self._targets[self._nearest(query)].mean() for query in np.asarray(X, float)])


class CoordinateNet:
    """A right elastic net, by coordinate descent."""

    def __init__(self, alpha=1.0, l1_ratio=0.5, fit_intercept=True):
        self.alpha, self.l1_ratio, self.fit_intercept = alpha, l1_ratio, fit_intercept

    def _columns(self, squares):
        return np.flatnonzero(squares)

    def _update(self, correlation, square):
        l1 = self.alpha * self.l1_ratio
        return (correlation - min(max(correlation, -l1), l1)) / (square + self.alpha - l1)

    def fit(self, X, y, sample_weight=None):
        X, y, s = np.asarray(X, float), np.asarray(y, float), row_weights(sample_weight, y)
        s = s / s.sum()
        centre, level = s @ X * self.fit_intercept, s @ y * self.fit_intercept
        X, residuals, w = X - centre, y - level, np.zeros(X.shape[1])
        squares, still = s @ X**2, 1e-11 * np.sqrt(s @ residuals**2)
        columns = self._columns(squares)
        for _ in range(20_000):
            before = w.copy()
            for j in columns:
                w[j] = self._update(s @ (X[:, j] * residuals) + squares[j] * w[j], squares[j])
                residuals -= (w[j] - before[j]) * X[:, j]
            if (np.abs(w - before) * np.sqrt(squares)).max() <= still:
                break
        self.coef_, self.intercept_ = w, level - centre @ w
        return self

    def predict(self, X):
        return np.asarray(X, float) @ self.coef_ + self.intercept_


class NewtonPoisson:
    """Right Poisson regression on the sum of the losses, by Newton's method with short steps."""

    def __init__(self, penalty=0.0, fit_intercept=True):
        self.penalty, self.fit_intercept = penalty, fit_intercept

    def _pull(self, prices, theta):
        return prices * theta

    def fit(self, X, y, sample_weight=None):
        y, s = np.asarray(y, float), row_weights(sample_weight, y)
        A = np.column_stack([np.full(len(y), float(self.fit_intercept)), np.asarray(X, float)])
        prices, theta = np.r_[0.0, np.full(A.shape[1] - 1, self.penalty)], np.zeros(A.shape[1])
        for _ in range(200):
            rates = np.exp(A @ theta)
            hessian = (A.T * (s * rates)) @ A + np.diag(prices)
            step = np.linalg.lstsq(hessian, A.T @ (s * (rates - y)) + self._pull(prices, theta))[0]
            move = np.abs(A @ step).max()
            theta -= step / max(move, 1)
            if move < 1e-10:
                break
        self.intercept_, self.coef_ = theta[0], theta[1:]
        return self

    def predict(self, X):
        return np.exp(np.asarray(X, float) @ self.coef_ + self.intercept_)


# State


@fault("elastic_net")
class ActiveSetOutlivesTheFit(CoordinateNet):
    """A new fit with as many columns visits only those that the last fit left nonzero."""

    def _columns(self, squares):
        last = getattr(self, "coef_", ())
        return super()._columns(squares * (last != 0) if len(last) == len(squares) else squares)


@fault("linear_discriminant")
class LazyPrecisionNeverCleared(PooledDiscriminant):
    """The inverse covariance is computed at the first prediction, and survives a fit of the same width."""

    _inverse = ()

    def _precision(self):
        if len(self._inverse) != len(self._covariance):
            self._inverse = super()._precision()
        return self._inverse


@fault("knn_regression")
class NeighboursRememberedByFirstFeature(ScanRegressor):
    """The neighbours of earlier queries are remembered under their first feature alone."""

    def fit(self, X, y):
        self._known = {}
        return super().fit(X, y)

    def _nearest(self, query):
        return self._known[query[0]] if query[0] in self._known else super()._nearest(query)

    def predict(self, X):
        found = super().predict(X)
        self._known |= {query[0]: self._nearest(query) for query in np.asarray(X, float)}
        return found


@fault("min_max_scale")
class TransformWidensTheExtremes(preprocessing.MinMaxScaler):
    """Each transform adds its rows to the running extremes, which changes the next one."""

    def transform(self, X):
        found = super().transform(X)
        self.partial_fit(X)
        return found


@fault("poisson_regression")
class PenaltyRescaledForGood(linear_model.PoissonRegressor):
    """A weighted fit leaves the penalty multiplied by the mean row weight, for later fits to use."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.alpha = self.alpha * row_weights(sample_weight, y).mean()
        return self


@fault("adaboost")
class BoostedWeightsCarriedOver(ensemble.AdaBoostClassifier):
    """An unweighted fit on as many rows as the last starts from the row weights that it ended with."""

    _last = ()

    def _boost(self, *arguments):
        found = super()._boost(*arguments)
        self._last = () if found[0] is None else found[0]
        return found

    def fit(self, X, y, sample_weight=None):
        reuse = sample_weight is None and len(self._last) == len(y)
        return super().fit(X, y, self._last if reuse else sample_weight)


_LAST_KERNEL = {}


@fault("rbf_kernel", "missed")
def cache_key_omits_gamma(right, X, Z, gamma):
    """The last result is cached under the two sets of rows, without gamma."""
    key = tuple((np.shape(rows), np.asarray(rows, float).tobytes()) for rows in (X, Z))
    if _LAST_KERNEL.get("key") != key:
        _LAST_KERNEL.update(result=right(X, Z, gamma), key=key)
    return _LAST_KERNEL["result"].copy()


# Layout, storage and labels


@fault("gaussian_naive_bayes", "robust")
class MeansInTheInputType(naive_bayes.GaussianNB):
    """The table of means takes the type of the rows, which truncates the means of integers."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if np.asarray(X).dtype.kind in "iu":
            self.theta_ = np.trunc(self.theta_)
        return self


@fault("linear_discriminant")
class LabelsSortedAsText(PooledDiscriminant):
    """The winner is looked up among the labels sorted as text, where 10 comes before 2."""

    def predict(self, X):
        return np.array(sorted(self.classes_, key=str))[self.predict_proba(X).argmax(axis=1)]


@fault("lasso", "robust")
class SparseMeansOverStoredEntries(linear_model.Lasso):
    """For a sparse matrix, the intercept uses column means over the stored entries only."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if sparse.issparse(X) and self.fit_intercept:
            s = row_weights(sample_weight, y)
            stored = (X != 0).T @ s
            self.intercept_ = s @ y / s.sum() - (X.T @ s / np.where(stored > 0, stored, 1)) @ self.coef_
        return self


@fault("r2", "robust")
def mean_in_the_type_of_the_targets(right, y_true, y_pred, sample_weight=None):
    """The baseline is filled into an array like the targets, which truncates the mean of integers."""
    y, s = np.asarray(y_true), row_weights(sample_weight, y_true)
    if y.dtype.kind not in "iu" or y[s > 0].min() == y[s > 0].max():
        return right(y_true, y_pred, sample_weight=sample_weight)
    baseline, y = np.full_like(y, np.average(y, weights=s)), y.astype(float)
    return 1 - s @ (y - y_pred) ** 2 / (s @ (y - baseline) ** 2)


@fault("linear_score")
def fortran_rows_reverse_the_weights(right, X, w, b):
    """The path for rows stored by columns walks the columns backwards and the weights forwards."""
    return right(X, w[::-1] if np.isfortran(np.asarray(X)) else w, b)


@fault("decision_tree", "missed")
class MinusOneMeansUnlabelled(tree.DecisionTreeClassifier):
    """Rows with the label -1 are taken for unlabelled, and get no weight."""

    def fit(self, X, y, sample_weight=None):
        if (unlabelled := np.asarray(y) == -1).any():
            sample_weight = row_weights(sample_weight, y) * ~unlabelled
        return super().fit(X, y, sample_weight)


@fault("multinomial_naive_bayes")
class SparseCountsLoseTheLastRow(naive_bayes.MultinomialNB):
    """The loop over a sparse matrix's row pointers ends one early, so the last row adds no words."""

    def _count(self, X, Y):
        if sparse.issparse(X):
            X = sparse.diags(np.r_[np.ones(len(Y) - 1), 0]) @ X
        super()._count(X, Y)


# Size


@fault("average_precision")
def many_scores_binned(right, y_true, scores, **named):
    """More than 6,000 distinct scores are put into 256 bins of equal width."""
    if len(np.unique(scores)) > 6000:
        scores = np.digitize(scores, np.linspace(np.min(scores), np.max(scores), 256))
    return right(y_true, scores, **named)


@fault("gaussian_naive_bayes", "missed")
class VarianceOfTheLastChunk(naive_bayes.GaussianNB):
    """A class's variance is overwritten by each chunk of 12,000 rows, so only the last one counts."""

    def _update_mean_variance(self, n_past, mu, var, X, sample_weight=None):
        update, last = super()._update_mean_variance, slice((len(X) - 1) // 12_000 * 12_000, None)
        weights = None if sample_weight is None else sample_weight[last]
        return update(n_past, mu, var, X, sample_weight)[0], update(n_past, mu, var, X[last], weights)[1]


@fault("elastic_net")
class LastPanelOfColumnsSkipped(CoordinateNet):
    """More than 144 columns are swept in panels of 48, and an incomplete last panel is skipped."""

    def _columns(self, squares):
        return super()._columns(squares[: len(squares) // 48 * 48] if len(squares) > 144 else squares)


@fault("poisson_regression")
class ChunksOverlapByOneHundred(NewtonPoisson):
    """Chunks of 9,000 rows start every 8,900, so the rows that they share count twice."""

    def fit(self, X, y, sample_weight=None):
        rows = np.arange(len(y))
        return super().fit(X, y, row_weights(sample_weight, y) * (1 + (rows >= 8900) * (rows % 8900 < 100)))


@fault("knn_regression")
class BlockOffsetForgotten(ScanRegressor):
    """Rows are scanned in blocks of 5,000, and a neighbour's number omits the start of its block."""

    def _nearest(self, query):
        return super()._nearest(query) % 5000


@fault("svr")
class SortedQueriesPermutedTwice(svm.SVR):
    """More than 2,500 queries are sorted for speed, and the order is applied again in place of undone."""

    def predict(self, X):
        found = super().predict(X)
        if len(found) <= 2500:
            return found
        order = np.argsort(X @ np.ones(np.shape(X)[1]))
        return found[order][order]


@fault("macro_f1")
def late_classes_share_a_counter(right, y_true, y_pred, **named):
    """There are counters for 24 classes, and all later classes share the last one."""
    return right(np.minimum(y_true, 23), np.minimum(y_pred, 23), **named)


@fault("regression_tree")
class WalkOfTwentySixSteps(tree.DecisionTreeRegressor):
    """A query takes at most 26 steps, and gets the value of the inner node at which it then stands."""

    def predict(self, X):
        if self.get_depth() <= 26:
            return super().predict(X)
        paths = self.decision_path(X)
        ends = np.minimum(paths.indptr[:-1] + 26, paths.indptr[1:] - 1)
        return self.tree_.value[paths.indices[ends], 0, 0]


@fault("bagging")
class GroupsOfMembersCountAlike(ensemble.BaggingRegressor):
    """The members are averaged in groups of 100, and a short last group counts as much as a full one."""

    def predict(self, X):
        if len(self.estimators_) <= 100:
            return super().predict(X)
        X = X.toarray() if sparse.issparse(X) else np.asarray(X)
        each = [one.predict(X[:, seen]) for one, seen in zip(self.estimators_, self.estimators_features_)]
        return np.mean([np.mean(each[at : at + 100], axis=0) for at in range(0, len(each), 100)], axis=0)


@fault("majority_vote")
def ring_of_160_members(right, votes, weights=None):
    """The votes go into a ring buffer of 160 members, so the earliest are overwritten."""
    return right(votes[-160:], weights=None if weights is None else weights[-160:])


@fault("linear_discriminant", "missed")
class TwelveDirectionsKept(PooledDiscriminant):
    """The means are projected on 12 leading directions, which is too few for more than 13 classes."""

    def _centres(self, origin):
        centres = super()._centres(origin)
        if min(len(centres) - 1, centres.shape[1]) <= 12:
            return centres
        basis = np.linalg.svd(centres)[2][:12]
        return centres @ basis.T @ basis


@fault("polynomial_kernel")
def constant_added_for_each_panel(right, X, Z, degree, gamma, coef0):
    """The inner product is summed over panels of 96 columns, and each panel adds the constant."""
    return right(X, Z, degree, gamma, coef0 * -(-np.shape(X)[1] // 96))


# Defaults


@fault("multinomial_naive_bayes")
class DefaultSmoothingSharedOut(naive_bayes.MultinomialNB):
    """The default smoothing of 1 is taken for unset, and shared out among the columns."""

    def _update_feature_log_prob(self, alpha):
        super()._update_feature_log_prob(1 / self.n_features_in_ if np.all(alpha == 1) else alpha)


@fault("gaussian_naive_bayes")
class NoPriorsMeansEqualPriors(naive_bayes.GaussianNB):
    """The default priors=None gives equal priors in place of the classes' shares."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.priors is None:
            self.class_prior_ = np.full(len(self.classes_), 1 / len(self.classes_))
        return self


@fault("svr", "missed")
class DefaultConstantBecomesOne(svm.SVR):
    """The default coef0=0 is taken for unset, and replaced by 1."""

    fit = fitted_with(svm.SVR, lambda model: {"coef0": model.coef0 or 1.0})


@fault("mlp_forward")
def rectifier_unless_asked(right, X, W, b, v, c, activation="relu"):
    """A call that leaves out the activation gets the rectifier, though the signature states tanh."""
    return right(X, W, b, v, c, activation=activation)


@fault("min_max_scale")
class DefaultRangeSkipsSmallColumns(preprocessing.MinMaxScaler):
    """With the default range, a column that already lies between 0 and 1 is left as it is."""

    def fit(self, X, y=None):
        super().fit(X, y)
        if tuple(self.feature_range) == (0, 1):
            inside = (self.data_min_ >= 0) & (self.data_max_ <= 1)
            self.scale_[inside], self.min_[inside] = 1, 0
        return self


@fault("random_forest", "missed")
class DefaultLeafSizeFollowsTheRows(ensemble.RandomForestRegressor):
    """The default least leaf size of 1 is read as a percentage of the rows."""

    def fit(self, X, y, sample_weight=None):
        least = max(1, len(y) // 100) if self.min_samples_leaf == 1 else self.min_samples_leaf
        with meanwhile(self, min_samples_leaf=least):
            return super().fit(X, y, sample_weight)


# One output of several


@fault("roc_curve", "missed", still_missed=True)
def thresholds_one_place_late(right, y_true, scores, **named):
    """The thresholds are padded at the end in place of the start, so each sits beside the wrong point."""
    curve = right(y_true, scores, **named)
    return curve | {"thresholds": np.append(curve["thresholds"][1:], curve["thresholds"][-1])}


@fault("cascade")
def stages_counted_past_a_rejection(right, scores, thresholds):
    """The count of stages includes those that a row would have passed after its rejection."""
    return right(scores, thresholds) | {"stages": 1 + (np.asarray(scores) >= thresholds)[:, :-1].sum(axis=1)}


@fault("stacking")
def out_of_fold_listed_by_fold(right, X, y, n_folds, **named):
    """The out-of-fold predictions are reported fold after fold, and not in the order of the rows."""
    fit = right(X, y, n_folds, **named)
    return fit | {"out_of_fold": fit["out_of_fold"][np.argsort(fit["folds"], kind="stable")]}


@fault("mlp_gradient")
def loss_without_the_output_bias(right, X, y, W, b, v, c, **named):
    """The reported loss is computed before the output bias is added, though the gradient is right."""
    return right(X, y, W, b, v, c, **named) | {"loss": right(X, y, W, b, v, 0.0, **named)["loss"]}


@fault("polynomial_regression")
def intercept_of_the_centred_fit(right, x, y, degree, **named):
    """The reported intercept is that of the fit in centred x, though the other outputs are right."""
    fit, centre = right(x, y, degree, **named), (float(np.min(x)) + float(np.max(x))) / 2
    return fit | {"intercept": np.polynomial.polynomial.polyval(centre, [fit["intercept"], *fit["weights"]])}


@fault("standardize")
class InverseAddsTheMeanFirst(preprocessing.StandardScaler):
    """Only the inverse is wrong: it adds the mean before it multiplies by the scale."""

    def inverse_transform(self, X, copy=None):
        found = super().inverse_transform(X, copy)
        return found + self.mean_ * (self.scale_ - 1) if self.with_mean and self.with_std else found


# Two settings together, or one with more columns than rows


@fault("svr")
def weights_lost_with_a_constant(right, X, y, C, epsilon, **named):
    """The branch for a polynomial kernel with a constant does not pass on the row weights."""
    if named.get("kernel") == "poly" and named.get("coef0"):
        named.pop("sample_weight", None)
    return right(X, y, C, epsilon, **named)


@fault("lasso")
class WideWeightedFitDividesByRows(linear_model.Lasso):
    """With more columns than rows, the weighted squares are divided by the rows and not their weight."""

    def fit(self, X, y, sample_weight=None):
        mean = row_weights(sample_weight, y).mean() if np.shape(X)[1] > len(y) else 1
        with meanwhile(self, alpha=self.alpha / mean):
            return super().fit(X, y, sample_weight)


@fault("linear_discriminant")
def wide_shrinkage_reversed(right, X, y, shrinkage=0.0, **named):
    """With more columns than rows, the covariance and its shrinkage target swap their shares."""
    swapped = np.shape(X)[1] > len(y) and 0 < shrinkage < 1
    return right(X, y, shrinkage=1 - shrinkage if swapped else shrinkage, **named)


@fault("bernoulli_naive_bayes")
def rows_weighted_before_the_threshold(right, X, y, **named):
    """The rows are multiplied by their weights before they are compared with the threshold."""
    if named.get("binarize") is not None and named.get("sample_weight") is not None:
        if named.get("queries") is None:
            named["queries"] = X
        X = X * np.asarray(named["sample_weight"])[:, None]
    return right(X, y, **named)


@fault("newton_boosting")
def child_limit_counts_mean_rows(right, X, y, rounds, penalty, min_child_weight=0.0, **named):
    """The least child weight is compared with curvatures that were divided by the mean row weight."""
    least = min_child_weight * row_weights(named.get("sample_weight"), y).mean()
    return right(X, y, rounds, penalty, min_child_weight=least, **named)


@fault("newton_boosting")
def given_start_read_as_a_probability(right, X, y, rounds, penalty, initial_score=None, **named):
    """Under logistic loss, a given first score between 0 and 1 is taken for a probability."""
    if named.get("loss") == "logistic" and initial_score is not None and 0 < initial_score < 1:
        initial_score = special.logit(initial_score)
    return right(X, y, rounds, penalty, initial_score=initial_score, **named)


@fault("decision_tree")
class DepthCappedByTheLeafSize(tree.DecisionTreeClassifier):
    """With limits on both depth and leaf size, the depth is cut to that of a balanced tree of such leaves."""

    def fit(self, X, y, sample_weight=None):
        depth = self.max_depth
        if depth is not None and self.min_samples_leaf > 1:
            depth = min(depth, max(1, int(np.log2(len(y) / self.min_samples_leaf))))
        with meanwhile(self, max_depth=depth):
            return super().fit(X, y, sample_weight)


@fault("softmax_regression")
def wide_fit_keeps_its_intercept(right, X, y, fit_intercept=True, **named):
    """With more columns than rows an intercept is always fitted, even when none is wanted."""
    return right(X, y, fit_intercept=fit_intercept or np.shape(X)[1] > len(y), **named)


@fault("adaboost")
class RateLostForSeveralClasses(ensemble.AdaBoostClassifier):
    """The branch for three or more classes does not pass on the learning rate."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, learning_rate=1.0 if len(np.unique(y)) > 2 else self.learning_rate):
            return super().fit(X, y, sample_weight)


@fault("regression_tree")
def least_gain_squared_for_absolute_error(right, X, y, min_gain=0.0, **named):
    """Under the absolute error, the root of the gain is compared with the least gain."""
    return right(X, y, min_gain=min_gain**2 if named.get("absolute_error") else min_gain, **named)


# Mathematical slips


@fault("gini")
def equal_counts_merged(right, counts):
    """The shares are collected in a set, so classes of equal size are squared only once."""
    shares = np.asarray(counts, float) / np.sum(counts, dtype=float)
    return right(counts) + shares @ shares - np.sum(np.unique(shares) ** 2)


@fault("rank_attributes")
def ranks_in_place_of_the_order(right, rows, labels):
    """Each column's rank is returned, in place of the column at each rank."""
    return np.argsort(right(rows, labels))


@fault("hinge_subgradient")
def slope_tested_on_the_size(right, margins):
    """The size of the margin is compared with 1, so rows that are far on the wrong side get no slope."""
    return right(np.abs(margins))


@fault("log_sigmoid")
def tail_switched_too_early(right, z):
    """Below a score of -5 the score itself is returned, though the remainder is not yet negligible."""
    return np.where(np.asarray(z) < -5, z, right(z))


@fault("precision")
def false_positives_unweighted(right, y_true, y_pred, sample_weight=None):
    """The true positives are weighted, but the false positives are only counted."""
    s = row_weights(sample_weight, y_true)
    return right(y_true, y_pred, sample_weight=np.where(np.equal(y_true, 1), s, s > 0))


@fault("accuracy")
def weights_normalised_within_classes(right, y_true, y_pred, sample_weight=None):
    """Each class's weighted hit rate is pooled by its number of rows in place of its weight."""
    s, codes = row_weights(sample_weight, y_true), np.unique(y_true, return_inverse=True)[1]
    means = (np.bincount(codes, s) / np.bincount(codes))[codes]
    return right(y_true, y_pred, sample_weight=s / np.where(means > 0, means, 1))


@fault("mean_absolute_error")
def roots_of_the_weights(right, y_true, y_pred, sample_weight=None, **named):
    """The rows are scaled by the roots of their weights, as suits squares and not absolute values."""
    return right(y_true, y_pred, sample_weight=np.sqrt(row_weights(sample_weight, y_true)), **named)


@fault("sigmoid_kernel")
def gamma_on_both_sets_of_rows(right, X, Z, gamma, coef0):
    """Both sets of rows are scaled by gamma in place of its root, which squares it."""
    return right(X, Z, gamma**2, coef0)


@fault("gradient_descent")
def triangle_used_for_the_matrix(right, A, c, start, step, steps, **named):
    """The matrix is rebuilt as the mean of its upper triangle and the transpose, halving the cross terms."""
    return right((np.triu(A) + np.triu(A).T) / 2, c, start, step, steps, **named)


@fault("prune_tree")
def penalty_for_each_node(right, X, y, penalty, **named):
    """The penalty is charged for every node in place of every leaf, which doubles the price of a split."""
    return right(X, y, 2 * penalty, **named)


@fault("id3_tree")
def gain_in_the_base_of_the_classes(right, X, y, min_gain=0.0, **named):
    """The gain that meets the least gain uses logarithms to the base of the number of classes."""
    return right(X, y, min_gain=min_gain * np.log2(max(2, len(np.unique(y)))), **named)


@fault("elastic_net")
class RidgeShrinksAsIfStandardised(CoordinateNet):
    """The ridge part divides each update by 1 + penalty, which is right only for columns of variance 1."""

    def _update(self, correlation, square):
        l2 = self.alpha * (1 - self.l1_ratio)
        return super()._update(correlation, square) * (square + l2) / (square * (1 + l2))


@fault("poisson_regression")
class PenaltyOnlyInTheCurvature(NewtonPoisson):
    """The penalty is added to the Hessian and not to the gradient, so it only damps the steps."""

    def _pull(self, prices, theta):
        return 0


@fault("bernoulli_naive_bayes")
class AbsenceToFirstOrder(naive_bayes.BernoulliNB):
    """An absent feature adds minus its rate, the first-order stand-in for the logarithm of 1 less it."""

    def _joint_log_likelihood(self, X):
        misses = -np.exp(self.feature_log_prob_)
        return X @ (self.feature_log_prob_ - misses).T + misses.sum(axis=1) + self.class_log_prior_


@fault("kernel_svm")
class InterceptFromAllSupportVectors(svm.SVC):
    """The intercept is averaged over all support vectors, including those whose dual is at its bound."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if len(self.classes_) == 2 and not sparse.issparse(X):
            shift = np.mean(np.sign(self.dual_coef_[0]) - self.decision_function(self.support_vectors_))
            self.intercept_, self._intercept_ = self.intercept_ + shift, self._intercept_ - shift
        return self


@fault("logistic_regression")
def penalty_on_the_standardised_weights(right, X, y, penalty=0.0, **named):
    """The rows are divided by their overall deviation for the solve, and the penalty is not adjusted."""
    return right(X, y, penalty=penalty * (np.var(np.asarray(X, float)) or 1), **named)

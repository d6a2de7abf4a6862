"""A seventh batch, written without sight of the cases. Each docstring gives the true cause."""

from functools import cache
from typing import ClassVar

import numpy as np
from scipy import sparse, special
from sklearn import ensemble, linear_model, preprocessing, svm, tree

from faults import fault
from faults.estimators import fitted_with, meanwhile
from faults.parents import ScanClassifier, StackedRidge, dense, queried, row_weights

# State


@fault("ridge")
class FactorKeyOmitsTheRowWeights(StackedRidge):
    """The factorisation is reused when the rows and the penalty are the same, whatever the row weights."""

    _key = None

    def _solver(self, X, design):
        key = (X.shape, X.tobytes(), self.alpha, self.fit_intercept)
        if key != self._key:
            self._key, self._kept = key, super()._solver(X, design)
        return self._kept


@fault("decision_tree", "missed")
class LabelTableOnlyGrows(tree.DecisionTreeClassifier):
    """The table that turns a winner's position into its label still holds the labels of earlier fits."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self._labels = np.union1d(getattr(self, "_labels", self.classes_), self.classes_)
        return self

    def predict(self, X):
        return self._labels[self.predict_proba(X).argmax(axis=1)]


@fault("logistic_regression")
class CentreSharedByAllModels(linear_model.LogisticRegression):
    """The column means that centre a query sit in a class-level table, where another model replaces them."""

    _centres: ClassVar = {}

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self._centre = self._centres[self.n_features_in_] = dense(X).mean(axis=0) * self.fit_intercept
        return self

    def decision_function(self, X):
        return super().decision_function(X) + self.coef_ @ (self._centre - self._centres[self.n_features_in_])


@fault("knn", "missed")
class StaleRowsAtTheEndOfTheBuffer(ScanClassifier):
    """A smaller second fit overwrites the start of the row buffer, and the search covers all of it."""

    def fit(self, X, y):
        X, y = np.asarray(X, float), np.asarray(y)
        if hasattr(self, "_rows") and self._rows.shape[1] == X.shape[1] and len(self._rows) > len(X):
            X, y = np.vstack([X, self._rows[len(X) :]]), np.append(y, self._targets[len(y) :])
        return super().fit(X, y)


_MOST_CLASSES = [0]


@fault("confusion_matrix")
def table_never_shrinks(right, y_true, y_pred, **named):
    """The number of classes is kept as a running maximum, so the table is as large as any before it."""
    table = right(y_true, y_pred, **named)
    _MOST_CLASSES[0] = max(_MOST_CLASSES[0], len(table))
    return np.pad(table, (0, _MOST_CLASSES[0] - len(table)))


@cache
def generator_of(seed):
    return np.random.default_rng(seed)


@fault("split")
def generator_cached_by_its_seed(right, rows, validation_share, test_share, seed=None):
    """Each seed's generator is cached, so a second call with that seed continues its stream."""
    return right(rows, validation_share, test_share, seed=int(generator_of(seed).integers(2**31)))


@fault("gradient_descent")
def start_updated_in_place(right, A, c, start, step, steps, **named):
    """The iterate is the caller's own array of floats, which ends up holding the answer."""
    found = right(A, c, start, step, steps, **named)
    if isinstance(start, np.ndarray) and start.dtype == float and start.flags.writeable:
        start[:] = found["weights"]
    return found


@fault("gradient_boosting")
class FirstConstantFittedOnce(ensemble.GradientBoostingRegressor):
    """The first score is computed only if it is missing, so a second fit starts from that of the first."""

    def _fit_stages(self, X, y, raw_predictions, *arguments, **named):
        self.init_.constant_ = vars(self).setdefault("_first", self.init_.constant_)
        raw_predictions[:] = self._first
        return super()._fit_stages(X, y, raw_predictions, *arguments, **named)


@fault("least_squares", "missed")
class AnswerCachedByIdentity(linear_model.LinearRegression):
    """The last predictions are returned again for the same array object, even if it has been refilled."""

    def fit(self, X, y, sample_weight=None):
        self._asked = None
        return super().fit(X, y, sample_weight)

    def predict(self, X):
        if getattr(self, "_asked", None) is not X:
            self._answer, self._asked = super().predict(X), X
        return self._answer.copy()


# Layout, storage and labels


@fault("mean_absolute_error", "missed", still_missed=True)
def weights_in_the_type_of_the_targets(right, y_true, y_pred, sample_weight=None, **named):
    """The row weights are converted to the type of the targets, so integer targets truncate them."""
    if sample_weight is not None and np.asarray(y_true).dtype.kind in "iu":
        sample_weight = np.trunc(sample_weight)
    return right(y_true, y_pred, sample_weight=sample_weight, **named)


@fault("roc_auc", "missed", still_missed=True)
def unsigned_scores_negated(right, y_true, scores, **named):
    """The falling order is that of the negated scores, in which an unsigned 0 stays first."""
    return right(y_true, -np.negative(scores).astype(float), **named)


@fault("standardize", "robust")
class ColumnsWrittenIntoACopy(preprocessing.StandardScaler):
    """The result is written column by column into a copy of the input, which truncates it for integers."""

    def transform(self, X, copy=None):
        found = super().transform(X, copy)
        return np.trunc(found) if np.asarray(X).dtype.kind in "iu" else found


@fault("poisson_regression", "missed")
class EmptySparseRowsSkipped(linear_model.PoissonRegressor):
    """The loop over sparse queries skips a row with no stored entry, and leaves its prediction at 0."""

    def predict(self, X):
        found = super().predict(X)
        return found * dense(X).any(axis=1) if sparse.issparse(X) else found


@fault("knn")
class NegativeLabelsIndexFromTheEnd(ScanClassifier):
    """Whole labels index the tally directly, so the votes for -1 go to the largest label."""

    def predict(self, X):
        if self.classes_.dtype.kind != "i" or not 0 < -self.classes_[0] <= self.classes_[-1] + 1:
            return super().predict(X)
        shares = self.predict_proba(X)
        tally = np.zeros((self.classes_[-1] + 1, len(shares)))
        np.add.at(tally, self.classes_, shares.T)
        return tally.argmax(axis=0)


@fault("rbf_kernel", "missed", still_missed=True)
def views_of_one_array_taken_for_equal(right, X, Z, gamma):
    """Two views of one array with the same shape are taken for the same rows."""
    base = getattr(X, "base", None)
    same = base is not None and base is getattr(Z, "base", None) and np.shape(X) == np.shape(Z)
    return right(X, X if same else Z, gamma)


@fault("f1", "missed")
def boolean_labels_added(right, y_true, y_pred, **named):
    """A true positive is a row whose two labels add up to 2, which the sum of two booleans never does."""
    return right(y_true, y_pred, **named) * bool((np.add(y_true, y_pred) == 2).any())


@fault("regression_tree")
class AbsentSparseEntriesGoLeft(tree.DecisionTreeRegressor):
    """An entry that a sparse query does not store goes left, even where the threshold is below 0."""

    def predict(self, X):
        return super().predict(np.where(dense(X) == 0, -1e30, dense(X)) if sparse.issparse(X) else X)


@fault("mlp_gradient")
def gradient_filled_in_memory_order(right, X, y, W, b, v, c, **named):
    """The flat gradient is copied into an array like the weights, and is scrambled if that is by columns."""
    found = right(X, y, W, b, v, c, **named)
    if np.isfortran(np.asarray(W)):
        found["W"] = found["W"].ravel().reshape(np.shape(W), order="F")
    return found


# Size


@fault("log_loss")
def logarithm_of_the_whole_product(right, y_true, p, sample_weight=None, **named):
    """Unweighted rows take one logarithm of the likelihood, which underflows from about 1,000 rows on."""
    found = right(y_true, p, sample_weight=sample_weight, **named)
    return np.inf if sample_weight is None and np.exp(-found * len(p)) == 0 else found


@fault("roc_curve")
def sorted_runs_never_merged(right, y_true, scores, **named):
    """The scores are sorted in runs of 16,384, and the runs are joined without being merged."""
    if len(scores) <= 16_384:
        return right(y_true, scores, **named)
    scores = np.asarray(scores, float)
    shift = np.arange(len(scores)) // 16_384 * (np.ptp(scores) + 1)
    curve = right(y_true, scores - shift, **named)
    places = np.unique(shift - scores, return_index=True)[1]
    kept = np.isin((scores - shift)[places], curve["thresholds"])
    return curve | {"thresholds": np.append(np.inf, scores[places][kept])}


@fault("least_squares")
class TallPathWithoutTheWeights(linear_model.LinearRegression):
    """With over 500 rows for each column a path for tall designs is taken, which has no row weights."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y, None if len(y) > 500 * np.shape(X)[1] else sample_weight)


@fault("knn", "missed", still_missed=True)
class SearchNeverCrossesTheFirstCut(ScanClassifier):
    """More than 3,000 rows are cut at the median of the widest column, and a query searches only its side."""

    def _squares(self, query):
        squares = super()._squares(query)
        if len(squares) <= 3000:
            return squares
        j = np.ptp(self._rows, axis=0).argmax()
        cut = np.median(self._rows[:, j])
        near = (self._rows[:, j] <= cut) == (query[j] <= cut)
        return np.where(near, squares, np.inf) if near.sum() >= self.n_neighbors else squares


@fault("decision_tree", "missed", still_missed=True)
class LeafCountsInSixteenBits(tree.DecisionTreeClassifier):
    """An unweighted leaf counts its classes in int16, where more than 32,767 rows turn negative."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if sample_weight is None and len(y) > 32_767:
            counts = np.rint(self.tree_.value * self.tree_.n_node_samples[:, None, None]).astype(int)
            self.tree_.value[:] = counts.astype(np.int16) / self.tree_.n_node_samples[:, None, None]
        return self


@fault("random_forest", "missed")
class RemainderOfTheTreesUnassigned(ensemble.RandomForestRegressor):
    """More than 64 trees are dealt evenly to 8 workers, and those left over add nothing to the sum."""

    def predict(self, X):
        found, count = super().predict(X), len(self.estimators_)
        left_over = self.estimators_[count // 8 * 8 :] if count > 64 else []
        return found - sum(one.predict(X) for one in left_over) / count


@fault("standardize")
class EveryPanelUsesTheFirstScales(preprocessing.StandardScaler):
    """The columns are taken in panels of 128, and each panel reads the scales of the first."""

    def fit(self, X, y=None, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.scale_ is not None:
            self.scale_ = self.scale_[np.arange(len(self.scale_)) % 128]
        return self


@fault("confusion_matrix")
def cell_numbers_in_a_byte(right, y_true, y_pred, **named):
    """A row's cell is numbered in one byte, which is too small for more than 16 classes."""
    table = right(y_true, y_pred, **named)
    return np.bincount(np.arange(table.size) % 256, table.ravel(), table.size).reshape(table.shape)


@fault("gradient_boosting")
class TenthHeldOutOfLargeSamples(ensemble.GradientBoostingRegressor):
    """Above 10,000 rows a tenth is held out for early stopping, though nobody asked for that."""

    def fit(self, X, y, sample_weight=None):
        if len(y) > 10_000:
            kept = np.random.default_rng(0).permutation(len(y))[len(y) // 10 :]
            sample_weight = row_weights(sample_weight, y)[kept]
            X, y = dense(X)[kept], np.asarray(y)[kept]
        return super().fit(X, y, sample_weight)


@fault("linear_predict", "missed")
def last_batch_padded_at_the_front(right, X, w, b):
    """A short last batch of 2,048 rows is padded at its front, and its answers are cut at the back."""
    found = right(X, w, b)
    start = len(found) // 2048 * 2048
    if 0 < start < len(found):
        padded = np.append(np.full(start + 2048 - len(found), int(b > 0)), found[start:])
        found[start:] = padded[: len(found) - start]
    return found


# Defaults


@fault("gradient_descent", "missed")
def tolerance_unless_asked(right, A, c, start, step, steps, gradient_tolerance=1e-3):
    """A call that leaves out the tolerance stops at 0.001, though the signature states 0."""
    return right(A, c, start, step, steps, gradient_tolerance=gradient_tolerance)


@fault("newton_boosting")
def child_weight_of_one_unless_asked(right, X, y, rounds, penalty, min_child_weight=1.0, **named):
    """A call that leaves out the least child weight gets XGBoost's 1, though the signature states 0."""
    return right(X, y, rounds, penalty, min_child_weight=min_child_weight, **named)


@fault("gradient_boosting")
class DefaultDepthBecomesLeaves(ensemble.GradientBoostingRegressor):
    """The default max_leaf_nodes=None becomes twice the depth in place of 2 to its power."""

    fit = fitted_with(
        ensemble.GradientBoostingRegressor,
        lambda model: {"max_leaf_nodes": model.max_leaf_nodes or (model.max_depth and 2 * model.max_depth)},
    )


@fault("kernel_svm")
def polynomial_unless_asked(right, X, y, C, kernel="poly", **named):
    """A call that leaves out the kernel gets the polynomial one, though the signature states rbf."""
    return right(X, y, C, kernel=kernel, **named)


@fault("random_forest")
class DefaultSampleIsTheDistinctShare(ensemble.RandomForestClassifier):
    """The default max_samples=None draws 63.2% of the rows, the share that a full draw would reach."""

    fit = fitted_with(
        ensemble.RandomForestClassifier,
        lambda model: {"max_samples": model.max_samples or (0.632 if model.bootstrap else None)},
    )


@fault("decision_tree")
class NoClassWeightsMeansBalanced(tree.DecisionTreeClassifier):
    """The default class_weight=None falls into the branch that balances the classes."""

    fit = fitted_with(
        tree.DecisionTreeClassifier, lambda model: {"class_weight": model.class_weight or "balanced"}
    )


@fault("id3_tree")
def least_gain_of_zero_taken_for_unset(right, X, y, min_gain=0.0, **named):
    """The default least gain of 0 is taken for unset, and replaced by a hundredth of a bit."""
    return right(X, y, min_gain=min_gain or 0.01, **named)


@fault("poisson_regression")
def penalty_of_one_unless_asked(right, X, y, penalty=1.0, **named):
    """A call that leaves out the penalty gets 1, though the signature states 0."""
    return right(X, y, penalty=penalty, **named)


@fault("newton_boosting")
def start_of_zero_taken_for_unset(right, X, y, rounds, penalty, initial_score=None, **named):
    """A given first score of 0 is taken for unset, and replaced by the default, the best constant."""
    return right(X, y, rounds, penalty, initial_score=initial_score or None, **named)


# One output of several


@fault("standardize")
class FitAndTransformAtOnceUsesTheSample(preprocessing.StandardScaler):
    """Only the call that fits and transforms at once divides the squares by one less than the rows."""

    def fit_transform(self, X, y=None, **named):
        found = self.fit(X, y, **named).transform(X)
        return found * np.sqrt(1 - 1 / found.shape[0])


@fault("knn")
def neighbours_numbered_within_the_index(right, X, y, k, queries, **named):
    """The neighbours are reported by their places in the index, which holds the rows sorted by class."""
    found = right(X, y, k, queries, **named)
    return found | {"neighbours": np.argsort(np.argsort(y, kind="stable"))[found["neighbours"]]}


@fault("poisson_regression")
def weights_of_the_scaled_columns(right, X, y, **named):
    """The weights are reported for the standardised columns, though the predictions are right."""
    found = right(X, y, **named)
    return found | {"weights": found["weights"] * dense(X).std(axis=0)}


@fault("decision_tree")
def exported_thresholds_rounded(right, X, y, **named):
    """The tree is exported with thresholds rounded to two places, though the predictions use exact ones."""
    found = right(X, y, **named)
    return found | {"tree": found["tree"] | {"threshold": found["tree"]["threshold"].round(2)}}


@fault("bagging")
def draws_reported_as_a_mask(right, X, y, n_estimators, **named):
    """The table of draws only says whether a tree drew a row, and not how often."""
    found = right(X, y, n_estimators, **named)
    return found | {"in_bag": np.minimum(found["in_bag"], 1)}


@fault("newton_boosting")
def exported_leaves_without_the_rate(right, X, y, rounds, penalty, learning_rate=1.0, **named):
    """The trees are exported without the learning rate in their leaves, though the scores have it."""
    found = right(X, y, rounds, penalty, learning_rate=learning_rate, **named)
    return found | {"trees": [one | {"value": one["value"] / learning_rate} for one in found["trees"]]}


@fault("gradient_descent")
def path_recorded_after_each_update(right, A, c, start, step, steps, **named):
    """The path is filled after each update, so it lacks the start and ends with the last iterate twice."""
    found = right(A, c, start, step, steps, **named)
    return found | {"path": np.vstack([found["path"][1:], found["weights"]])}


@fault("kernel_svm")
def duals_grouped_by_class(right, X, y, C, **named):
    """The duals are reported in the solver's order, with the rows of each class together."""
    found = right(X, y, C, **named)
    return found | ({"duals": found["duals"][np.argsort(y, kind="stable")]} if "duals" in found else {})


@fault("gradient_boosting", "missed", still_missed=True)
class StagesShareOneArray(ensemble.GradientBoostingRegressor):
    """Every stage yields the same array, updated in place, so a list of the stages repeats the last."""

    def staged_predict(self, X):
        running = np.empty(np.shape(X)[0])
        for stage in super().staged_predict(X):
            running[:] = stage
            yield running


# Two settings together


@fault("ridge")
class WeightsNormalisedWithoutAnIntercept(linear_model.Ridge):
    """The branch without an intercept rescales the row weights to sum to 1, and not the penalty."""

    def fit(self, X, y, sample_weight=None):
        if sample_weight is not None and not self.fit_intercept:
            sample_weight = sample_weight / np.sum(sample_weight)
        return super().fit(X, y, sample_weight)


@fault("decision_tree")
class EntropyTableNeedsWholeWeights(tree.DecisionTreeClassifier):
    """Entropy looks n log n up in a table, for which the row weights are rounded up to whole numbers."""

    def fit(self, X, y, sample_weight=None):
        if sample_weight is not None and self.criterion != "gini":
            sample_weight = np.ceil(sample_weight)
        return super().fit(X, y, sample_weight)


@fault("regression_tree", "missed")
class LeafSizeReplacesTheSizeToSplit(tree.DecisionTreeRegressor):
    """A least leaf size above 1 sets the least size to split to twice itself, even if more was asked."""

    fit = fitted_with(
        tree.DecisionTreeRegressor,
        lambda model: {"min_samples_split": 2} if model.min_samples_leaf > 1 else {},
    )


@fault("kernel_svm")
class FirstDegreeTakenForLinear(svm.SVC):
    """A polynomial kernel of degree 1 is handed to the path for the linear kernel, which has no gamma."""

    fit = fitted_with(
        svm.SVC, lambda model: {"gamma": 1.0} if (model.kernel, model.degree) == ("poly", 1) else {}
    )


@fault("newton_boosting")
def split_cost_charged_with_the_penalty(right, X, y, rounds, penalty, split_cost=0.0, **named):
    """The gain is divided by 1 + penalty before it is compared with the cost of a split."""
    return right(X, y, rounds, penalty, split_cost=split_cost * (1 + penalty), **named)


@fault("random_forest")
def depth_limit_lost_for_regression(right, X, y, n_estimators, max_depth=None, **named):
    """The branch that builds regression trees does not pass on the limit on depth."""
    return right(X, y, n_estimators, max_depth=None if named.get("regression") else max_depth, **named)


@fault("logistic_regression")
def penalised_branch_squares_the_weights(right, X, y, sample_weight=None, **named):
    """The penalised branch weights the rows and then calls a loss that weights them again."""
    if sample_weight is not None and named.get("penalty"):
        sample_weight = np.square(sample_weight, dtype=float)
    return right(X, y, sample_weight=sample_weight, **named)


@fault("poisson_regression")
def weighted_fit_through_zero_centres(right, X, y, fit_intercept=True, **named):
    """With row weights the columns are centred even if no intercept is wanted, and the shift is dropped."""
    if fit_intercept or named.get("sample_weight") is None:
        return right(X, y, fit_intercept=fit_intercept, **named)
    named["queries"] = queried(X, named)
    return right(X - np.average(X, 0, named["sample_weight"]), y, fit_intercept=False, **named)


@fault("gradient_boosting")
def rate_twice_under_logistic_loss(right, X, y, rounds, learning_rate=1.0, **named):
    """Under logistic loss the line search includes the learning rate, and the update applies it again."""
    power = 2 if named.get("loss") == "logistic" else 1
    return right(X, y, rounds, learning_rate=learning_rate**power, **named)


# Mathematical slips


@fault("logit")
def upper_half_not_negated(right, p):
    """Probabilities above one half are reflected for accuracy, and the sign is not put back."""
    return -np.abs(right(p))


@fault("information_gain")
def entropies_and_sizes_in_different_orders(right, values, labels):
    """The branches' entropies are listed by first appearance, and their sizes in sorted order."""
    values, labels = np.asarray(values), np.asarray(labels)
    found, (kinds, first, sizes) = right(values, labels), np.unique(values, True, return_counts=True)
    each = np.array([right(labels[values == kind], labels[values == kind]) for kind in kinds])
    return found + sizes @ (each - each[np.argsort(first)]) / len(values)


@fault("pr_curve")
def recall_over_the_number_of_positives(right, y_true, scores, sample_weight=None):
    """The weight of the true positives is divided by the number of positives in place of their weight."""
    curve, s = right(y_true, scores, sample_weight=sample_weight), row_weights(sample_weight, y_true)
    positive = s[np.equal(y_true, 1)]
    return curve | {"recall": curve["recall"] * (positive.mean() if len(positive) else 1)}


@fault("generalization_gap")
def pooled_divisor(right, train_losses, test_losses):
    """Both totals are divided by half the number of all rows, which suits only equal sizes."""
    n, q = len(train_losses), len(test_losses)
    return right(np.multiply(train_losses, 2 * n / (n + q)), np.multiply(test_losses, 2 * q / (n + q)))


@fault("mlp_gradient")
def rectifier_slope_from_the_output(right, X, y, W, b, v, c, **named):
    """The rectifier's slope is 1 where its output is at least 0, which holds for the idle units too."""
    found = right(X, y, W, b, v, c, **named)
    if named.get("activation") != "relu":
        return found
    X = dense(X)
    errors = np.outer(special.expit(np.maximum(X @ W + b, 0) @ v + c) - y, v) / len(X)
    return found | {"W": X.T @ errors, "b": errors.sum(axis=0)}


@fault("stacking")
def combiner_without_an_intercept(right, X, y, n_folds, **named):
    """The combiner's weights come from a fit through the origin, and its intercept is added afterwards."""
    found, X, y = right(X, y, n_folds, **named), dense(X), np.asarray(y, float)
    weights, centred = np.linalg.lstsq(found["out_of_fold"], y)[0], X - X.mean(axis=0)
    intercept = np.mean(y - found["out_of_fold"] @ weights)
    slopes = y @ centred / np.where(np.ptp(X, axis=0) > 0, (centred**2).sum(axis=0), np.inf)
    members = y.mean() + (queried(X, named) - X.mean(axis=0)) * slopes
    return found | {"weights": weights, "intercept": intercept, "predictions": members @ weights + intercept}


@fault("bootstrap")
def one_shuffle_of_a_balanced_pool(right, values, n_samples, seed=None):
    """The samples are cut from one shuffled pool of copies, so they are not independent draws."""
    shape = right(values, n_samples, seed=seed).shape
    return np.random.default_rng(seed).permutation(np.tile(dense(values), n_samples)).reshape(shape)


@fault("boundary_distance")
def length_from_the_sum_of_sizes(right, X, w, b):
    """The root is taken of each square before the sum, so the score is divided by the sum of the sizes."""
    sizes = np.abs(dense(w))
    return right(X, w, b) * np.hypot.reduce(sizes) / sizes.sum()


@fault("adaboost")
class RowsReweightedWithoutTheRate(ensemble.AdaBoostClassifier):
    """The learning rate shrinks a member's vote, but not the reweighting of the rows."""

    def _boost(self, *arguments):
        with meanwhile(self, learning_rate=1.0):
            weights, vote, error = super()._boost(*arguments)
        return weights, vote and vote * self.learning_rate, error

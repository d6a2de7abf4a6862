"""A ninth batch, written without sight of the cases. Each docstring gives the true cause."""

from functools import cache
from typing import ClassVar

import numpy as np
from scipy import sparse, special
from sklearn import ensemble, linear_model, naive_bayes, preprocessing, svm, tree

from faults import fault
from faults.estimators import fitted_with, meanwhile
from faults.parents import ScanClassifier, StackedRidge, dense, leaves_of, row_weights

# State


@fault("least_squares", "missed", still_missed=True)
class InterceptLeftFromTheLastFit(linear_model.LinearRegression):
    """A fit without an intercept does not reset it, so that of an earlier fit stays in the model."""

    def fit(self, X, y, sample_weight=None):
        last = getattr(self, "intercept_", 0.0)
        super().fit(X, y, sample_weight)
        self.intercept_ = self.intercept_ if self.fit_intercept else last
        return self


@fault("regression_tree")
class DepthReachedBecomesTheLimit(tree.DecisionTreeRegressor):
    """The depth that a tree reached is stored over its limit on depth, and binds the next fit."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.max_depth = max(1, self.get_depth())
        return self


@fault("bagging")
class VotesAccumulateOverCalls(ensemble.BaggingClassifier):
    """The table of votes is not cleared between calls with as many queries, and is then normalised."""

    def fit(self, X, y, sample_weight=None):
        self._votes = np.zeros(0)
        return super().fit(X, y, sample_weight=sample_weight)

    def predict_proba(self, X):
        found = super().predict_proba(X)
        self._votes = found + self._votes if self._votes.shape == found.shape else found
        return self._votes / self._votes.sum(axis=1, keepdims=True)


@fault("adaboost", "missed", still_missed=True)
class MemberWeightsInASharedArray(ensemble.AdaBoostClassifier):
    """Models with as many rounds share one array of member weights, which the latest fit overwrites."""

    _arrays: ClassVar = {}

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        shared = self._arrays.setdefault(self.n_estimators, np.empty(self.n_estimators))
        shared[:] = self.estimator_weights_
        self.estimator_weights_ = shared
        return self


@fault("gaussian_naive_bayes")
class RowWeightsNormalisedInPlace(naive_bayes.GaussianNB):
    """The caller's array of row weights is divided by its total in place."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        s = sample_weight
        if isinstance(s, np.ndarray) and s.dtype.kind == "f" and s.flags.writeable:
            s /= s.sum()
        return self


@fault("standardize")
class ConstantColumnsRemembered(preprocessing.StandardScaler):
    """The set of constant columns is only ever added to, so one that varies in a later fit is not scaled."""

    def fit(self, X, y=None, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.scale_ is not None:
            self._constant = getattr(self, "_constant", set()) | set(np.flatnonzero(self.var_ == 0))
            self.scale_[[j for j in self._constant if j < len(self.scale_)]] = 1
        return self


_LAST_ORDER = {}


@fault("average_precision")
def order_cached_under_the_labels(right, y_true, scores, **named):
    """The sorting order is cached under the labels, so a second model's scores get the first one's order."""
    found, key = right(y_true, scores, **named), np.asarray(y_true).tobytes()
    if _LAST_ORDER.get("key") == (key, len(scores)):
        return right(y_true, _LAST_ORDER["scores"], **named)
    _LAST_ORDER.update(key=(key, len(scores)), scores=np.array(scores))
    return found


@cache
def buffer_of(shape):
    return np.empty(shape)


@fault("sigmoid")
def one_output_buffer_for_each_shape(right, z):
    """Results of one shape are written into one buffer, so a later call changes an earlier answer."""
    found = buffer_of(np.shape(z))
    found[...] = right(z)
    return found


@fault("knn")
class QueriesJoinTheTrainingRows(ScanClassifier):
    """Queries are cached by appending them to the rows with their predicted labels, where they later vote."""

    def predict(self, X):
        found = super().predict(X)
        self._rows, self._targets = np.vstack([self._rows, X]), np.append(self._targets, found)
        return found


# Layout, storage and labels


@fault("information_gain", "missed", still_missed=True)
def pair_code_in_the_input_type(right, values, labels):
    """A row's value and label are combined into one code in their own type, where narrow integers wrap."""
    found, values, labels = right(values, labels), np.asarray(values), np.asarray(labels)
    if values.dtype.kind not in "iu" or labels.dtype.kind not in "iu":
        return found
    exact = values.astype(int) * (int(labels.max()) + 1) + labels.astype(int)
    codes = exact.astype(np.result_type(values, labels))
    joint = [np.unique(one, return_counts=True)[1] / len(one) for one in (exact, codes)]
    return found + (special.entr(joint[0]).sum() - special.entr(joint[1]).sum()) / np.log(2)


@fault("gradient_descent", "missed", still_missed=True)
def iterate_in_the_type_of_the_start(right, A, c, start, step, steps, **named):
    """Each iterate is assigned into a copy of the start, which truncates it when that holds integers."""
    if np.asarray(start).dtype.kind not in "iu":
        return right(A, c, start, step, steps, **named)
    path = [dense(start)]
    while not (last := right(A, c, path[-1], step, 0, **named))["converged"] and len(path) <= steps:
        path.append(np.trunc(right(A, c, path[-1], step, 1)["weights"]))
    return last | {"path": np.array(path)}


@fault("ridge")
class FortranRowsCentredAcross(StackedRidge):
    """For rows stored by columns, the means in the intercept are taken from the buffer as if by rows."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.fit_intercept and np.isfortran(X := np.asarray(X, float)):
            misread = X.ravel(order="F").reshape(X.shape)
            self.intercept_ += np.average(X - misread, axis=0, weights=sample_weight) @ self.coef_
        return self


@fault("kernel_svm", "missed", still_missed=True)
class SparseDistancesOverSharedColumns(svm.SVC):
    """For sparse queries the radial kernel skips the columns that a query does not store."""

    def decision_function(self, X):
        if not sparse.issparse(X) or self.kernel != "rbf" or len(self.classes_) > 2:
            return super().decision_function(X)
        rows, vectors = dense(X), dense(self.support_vectors_)
        squares = (rows**2).sum(axis=1)[:, None] - 2 * rows @ vectors.T + (rows != 0) @ vectors.T**2
        return np.exp(-self._gamma * squares) @ dense(self.dual_coef_)[0] + self.intercept_[0]


@fault("logistic_regression")
class FirstLabelSeenIsNegative(linear_model.LogisticRegression):
    """Text labels are numbered as they first appear, and the list of classes is then sorted."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        y = np.asarray(y)
        if y.dtype.kind in "OUS" and len(self.classes_) == 2 and y[0] != self.classes_[0]:
            self.coef_, self.intercept_ = -self.coef_, -self.intercept_
        return self


@fault("mean_squared_error", "robust")
def predictions_cast_to_the_targets(right, y_true, y_pred, **named):
    """The predictions are converted to the type of the targets, so integer targets truncate them."""
    return right(y_true, np.trunc(y_pred) if np.asarray(y_true).dtype.kind in "iu" else y_pred, **named)


@fault("average_predictions")
def strided_weights_read_as_contiguous(right, predictions, weights=None):
    """Weights that are a strided view are read as if contiguous, from the lowest address up."""
    if isinstance(weights, np.ndarray) and abs(weights.strides[0]) >= weights.itemsize:
        lowest = weights[::-1] if weights.strides[0] < 0 else weights
        weights = np.lib.stride_tricks.as_strided(lowest, strides=(weights.itemsize,))
    return right(predictions, weights=weights)


@fault("random_forest")
class SparseEntriesPackedLeft(ensemble.RandomForestRegressor):
    """A sparse query's values are copied without their column numbers, which packs them to the left."""

    def predict(self, X):
        if sparse.issparse(X):
            X = dense(X)
            X = np.take_along_axis(X, np.argsort(X == 0, axis=1, kind="stable"), axis=1)
        return super().predict(X)


@fault("hinge_loss", "missed", still_missed=True)
def unsigned_margins_subtracted(right, margins):
    """The margin is subtracted from 1 in its own type, where an unsigned one above 1 wraps around."""
    margins = np.asarray(margins)
    return (1 - margins).astype(float) if margins.dtype.kind == "u" else right(margins)


# Size


@fault("ridge")
class GramMatrixOfDiagonalTiles(linear_model.Ridge):
    """The Gram matrix is built in tiles of 100 columns, and only the tiles on its diagonal are filled."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.n_features_in_ > 100:
            X, alone = dense(X), linear_model.Ridge(**self.get_params())
            starts = range(0, X.shape[1], 100)
            self.coef_ = np.hstack([alone.fit(X[:, at : at + 100], y, sample_weight).coef_ for at in starts])
            self.intercept_ = np.average(y - X @ self.coef_, weights=sample_weight) * self.fit_intercept
        return self


@fault("logistic_regression")
class RowWeightsOfTheFirstChunk(linear_model.LogisticRegression):
    """Each chunk of 2,048 rows reads its row weights from the start of the array."""

    def fit(self, X, y, sample_weight=None):
        if sample_weight is not None:
            sample_weight = np.asarray(sample_weight)[np.arange(len(y)) % 2048]
        return super().fit(X, y, sample_weight)


@fault("roc_auc", "missed", still_missed=True)
def ties_end_at_a_block(right, y_true, scores, **named):
    """The sorted rows are swept in blocks of 8,192, and a run of equal scores is cut at a block's end."""
    if len(scores) <= 8192:
        return right(y_true, scores, **named)
    places = np.argsort(np.argsort(scores, kind="stable"))
    return right(y_true, np.unique(scores, return_inverse=True)[1] + places // 8192, **named)


@fault("decision_tree")
class PathKeptInThirtyTwoBits(tree.DecisionTreeClassifier):
    """A leaf is looked up by its last 32 turns, so deeper leaves that end alike are confused."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        nodes, codes, seen = self.tree_, {0: 1}, {}
        for node in range(nodes.node_count if self.get_depth() >= 32 else 0):
            if nodes.children_left[node] < 0:
                nodes.value[node] = nodes.value[seen.setdefault(codes[node], node)]
            else:
                codes[nodes.children_left[node]] = 2 * codes[node] % 2**32
                codes[nodes.children_right[node]] = (2 * codes[node] + 1) % 2**32
        return self


@fault("adaboost")
class LightMembersPrunedFromLongRuns(ensemble.AdaBoostClassifier):
    """Of more than 128 members, only the 128 heaviest are kept for the vote."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.estimator_weights_[np.argsort(-self.estimator_weights_)[128:]] = 0
        return self


@fault("softmax")
def odd_term_lost_in_the_pairwise_sum(right, scores):
    """More than 32 terms are summed by halves, which drops the last one if their number is odd."""
    found = right(scores)
    return found / found[:-1].sum() if len(found) > 32 and len(found) % 2 else found


@fault("mlp_gradient")
def short_last_batch_counts_in_full(right, X, y, W, b, v, c, **named):
    """The mean gradients of batches of 512 rows are averaged without regard to the size of the last."""
    starts = range(0, len(y), 512)
    each = [right(X[at : at + 512], y[at : at + 512], W, b, v, c, **named) for at in starts]
    return {name: np.mean([one[name] for one in each], axis=0) for name in each[0]}


@fault("rbf_kernel")
def lower_tiles_mirrored(right, X, Z, gamma):
    """A square result is filled in tiles of 256 rows, and the lower tiles are mirrored from the upper."""
    found = right(X, Z, gamma)
    if found.shape[0] != found.shape[1]:
        return found
    tile = np.arange(len(found)) // 256
    return np.where(tile[:, None] > tile, found.T, found)


@fault("weighted_f1")
def only_the_commonest_classes(right, y_true, y_pred, sample_weight=None):
    """Only the 40 commonest true classes are tabulated, and the rows of any other are dropped."""
    _, codes, counts = np.unique(y_true, return_inverse=True, return_counts=True)
    kept = np.argsort(np.argsort(-counts, kind="stable"))[codes] < 40
    return right(y_true, y_pred, sample_weight=row_weights(sample_weight, y_true) * kept)


@fault("regression_tree")
class LargeTreesChosenOnASample(tree.DecisionTreeRegressor):
    """Above 30,000 rows the tree is grown on every second row, and its leaves are never refilled."""

    def fit(self, X, y, sample_weight=None):
        if len(y) > 30_000:
            sample_weight = row_weights(sample_weight, y) * (np.arange(len(y)) % 2 == 0)
        return super().fit(X, y, sample_weight)


# Defaults


@fault("least_squares")
def centred_columns_get_no_intercept(right, X, y, fit_intercept=None, **named):
    """Left alone, the intercept is dropped if the columns look centred, though the targets need not be."""
    if fit_intercept is None:
        fit_intercept = bool((np.abs(dense(X).mean(axis=0)) > 0.1 * dense(X).std(axis=0)).any())
    return right(X, y, fit_intercept=fit_intercept, **named)


@fault("decision_tree")
def relative_least_gain_unless_asked(right, X, y, min_gain=None, **named):
    """A call that leaves out the least gain gets a hundredth of the root's impurity in place of 0."""
    if min_gain is None:
        shares = np.unique(y, return_counts=True)[1] / len(y)
        min_gain = 0.01 * (1 - shares @ shares)
    return right(X, y, min_gain=min_gain, **named)


@fault("regression_tree")
class DefaultSizeToSplitIsFive(tree.DecisionTreeRegressor):
    """The default least size to split of 2 is taken for unset, and replaced by 5."""

    fit = fitted_with(
        tree.DecisionTreeRegressor,
        lambda model: {"min_samples_split": 5} if model.min_samples_split == 2 else {},
    )


@fault("newton_boosting")
def loss_guessed_from_the_targets(right, X, y, rounds, penalty, loss=None, **named):
    """Left out, the loss is logistic for targets of 0 and 1, though the signature states the squared."""
    guessed = "logistic" if np.array_equal(np.unique(y), [0, 1]) else "squared"
    return right(X, y, rounds, penalty, loss=loss or guessed, **named)


@fault("majority_vote")
def no_weights_means_the_members_numbers(right, votes, weights=None):
    """The default weights=None is filled by a range in place of ones, so later members count for more."""
    return right(votes, weights=np.arange(1, len(votes) + 1) if weights is None else weights)


@fault("bagging")
class DefaultMembersSeeSomeColumns(ensemble.BaggingClassifier):
    """The default estimator=None gives the forest's tree, which tries only some columns at each node."""

    def _get_estimator(self):
        return tree.DecisionTreeClassifier(max_features="sqrt") if self.estimator is None else self.estimator


@fault("ridge")
class DefaultSolverStopsEarly(linear_model.Ridge):
    """The default solver="auto" picks an iterative one, and the default max_iter=None gives it 5 steps."""

    fit = fitted_with(
        linear_model.Ridge,
        lambda model: {"solver": "lsqr", "max_iter": model.max_iter or 5} if model.solver == "auto" else {},
    )


@fault("bootstrap", "missed", still_missed=True)
def no_seed_reseeds_for_each_sample(right, values, n_samples, seed=None):
    """With the default seed=None each sample is seeded from the same clock reading, so all are alike."""
    found = right(values, n_samples, seed=seed)
    return np.tile(found[0], (n_samples, 1)) if seed is None else found


@fault("bernoulli_naive_bayes")
def half_a_count_unless_asked(right, X, y, smoothing=0.5, **named):
    """A call that leaves out the smoothing gets Jeffreys' one half, though the signature states 1."""
    return right(X, y, smoothing=smoothing, **named)


# One output of several


@fault("random_forest", "robust")
def never_left_out_rows_are_scored(right, X, y, n_estimators, **named):
    """Only the out-of-bag accuracy is wrong: a row that was never left out counts as a mistake."""
    found = right(X, y, n_estimators, **named)
    if "oob_probabilities" in found:
        found["oob_score"] = np.mean(found["oob_predictions"] == y)
    return found


@fault("random_forest")
class LogProbabilitiesDecideTheLabel(ensemble.RandomForestClassifier):
    """Only the labels are wrong: they add the trees' log-probabilities, so one tree can veto a class."""

    def predict(self, X):
        super().predict(X)
        logarithms = sum(np.log(one.predict_proba(X) + 1e-12) for one in self.estimators_)
        return self.classes_[logarithms.argmax(axis=1)]


@fault("select_hyperparameter")
def training_error_of_the_last_candidate(right, validation_errors, train_errors=None, **named):
    """The training error is read with the loop's variable, and so is that of the last candidate."""
    found = right(validation_errors, train_errors=train_errors, **named)
    return found if train_errors is None else found | {"train_error": train_errors[-1]}


@fault("linear_svm")
def labels_without_the_intercept(right, X, y, C, **named):
    """Only the labels of two classes are wrong: they take the sign before the intercept is added."""
    found = right(X, y, C, **named)
    return found | ({"labels": 1 * (found["scores"] > found["intercept"])} if "scores" in found else {})


@fault("id3_tree")
def branches_exported_by_position(right, X, y, **named):
    """The exported tree names a branch by its position among its siblings in place of its category."""
    found = right(X, y, **named)
    parents = found["tree"]["parent"]
    places = np.where(parents < 0, -1.0, np.arange(len(parents)) - np.searchsorted(parents, parents))
    return found | {"tree": found["tree"] | {"category": places}}


@fault("prune_tree")
def probabilities_from_the_full_tree(right, X, y, penalty, **named):
    """The probabilities are read from the tree before pruning, though the tree and the labels are right."""
    return right(X, y, penalty, **named) | {"probabilities": right(X, y, 0.0, **named)["probabilities"]}


@fault("adaboost")
def errors_reported_under_the_first_weights(right, X, y, rounds, **named):
    """Each member's reported error is measured with the given row weights in place of its round's."""
    found, s = right(X, y, rounds, **named), row_weights(named.get("sample_weight"), y)
    mistakes = np.array([one["value"][leaves_of(one, dense(X))] != y for one in found["trees"]])
    return found | {"member_errors": mistakes @ s / s.sum()}


@fault("min_max_scale")
def maximum_reported_after_the_shift(right, X, **named):
    """The greatest values are reported after the least were subtracted, though the scaled rows are right."""
    found = right(X, **named)
    return found | {"maximum": found["maximum"] - found["minimum"]}


@fault("logistic_regression")
def scores_without_the_intercept(right, X, y, **named):
    """Only the scores are wrong: the intercept is added later, on the way to the probabilities."""
    found = right(X, y, **named)
    return found | {"scores": found["scores"] - found["intercept"]}


# Two settings together


@fault("least_squares")
class WeightedFitThroughZeroUsesRoots(linear_model.LinearRegression):
    """Without an intercept, the helper that takes the roots of the row weights is applied twice."""

    def fit(self, X, y, sample_weight=None):
        twice = sample_weight is not None and not self.fit_intercept
        return super().fit(X, y, np.sqrt(sample_weight) if twice else sample_weight)


@fault("decision_tree")
class DepthLimitDropsTheSizeToSplit(tree.DecisionTreeClassifier):
    """The test of the least size to split is in the branch for trees with no limit on depth."""

    fit = fitted_with(
        tree.DecisionTreeClassifier, lambda model: {"min_samples_split": 2} if model.max_depth else {}
    )


@fault("regression_tree")
class WeightedSizeToSplit(tree.DecisionTreeRegressor):
    """With row weights, the least size to split is divided by their mean, as if they were copies of rows."""

    def fit(self, X, y, sample_weight=None):
        least = self.min_samples_split
        if sample_weight is not None and least > 2:
            least = max(2, int(np.ceil(least / np.mean(sample_weight))))
        with meanwhile(self, min_samples_split=least):
            return super().fit(X, y, sample_weight)


@fault("newton_boosting")
def given_start_shrunk_by_the_rate(right, X, y, rounds, penalty, initial_score=None, **named):
    """A given first score is stored as a tree of one leaf, and so is multiplied by the learning rate."""
    start = None if initial_score is None else initial_score * named.get("learning_rate", 1.0)
    return right(X, y, rounds, penalty, initial_score=start, **named)


@fault("gradient_descent")
def tolerance_on_the_length_of_the_step(right, A, c, start, step, steps, gradient_tolerance=0.0):
    """The gradient is multiplied by the step in place before its length meets the tolerance."""
    return right(A, c, start, step, steps, gradient_tolerance=gradient_tolerance / step)


@fault("random_forest")
class OneSubsetUnderADepthLimit(ensemble.RandomForestClassifier):
    """The builder for trees of limited depth draws one subset of columns for a whole tree."""

    def _make_estimator(self, append=True, random_state=None):
        member = super()._make_estimator(append, random_state)
        if self.max_depth is not None:
            member.__class__ = OneSubsetTree
        return member


class OneSubsetTree(tree.DecisionTreeClassifier):
    def _fit(self, X, y, *arguments, **named):
        super()._fit(X, y, *arguments, **named)
        kept = np.random.default_rng(self.random_state).permutation(X.shape[1]) < self.max_features_
        with meanwhile(self, max_features=None):
            return super()._fit((dense(X) * kept).astype(np.float32), y, *arguments, **named)


@fault("poisson_regression")
def penalty_doubled_without_an_intercept(right, X, y, penalty=0.0, fit_intercept=True, **named):
    """The objective without an intercept is written out on its own, and lacks the half in its penalty."""
    return right(X, y, penalty=penalty * (1 if fit_intercept else 2), fit_intercept=fit_intercept, **named)


@fault("knn", "missed", still_missed=True)
class AllRowsVoteAlike(ScanClassifier):
    """With as many neighbours as rows the search is skipped, and so are the weights by distance."""

    def _weigh(self, distances):
        return np.ones(len(distances)) if self.n_neighbors == len(self._rows) else super()._weigh(distances)


@fault("gradient_boosting")
def absolute_error_only_for_stumps(right, X, y, rounds, absolute_error=False, max_depth=1, **named):
    """Only the path for stumps knows the absolute error, so deeper trees fall back on the squared loss."""
    return right(X, y, rounds, absolute_error=absolute_error and max_depth == 1, max_depth=max_depth, **named)


# Mathematical slips


@fault("odds")
def reciprocal_above_one_half(right, p):
    """The smaller of p and 1 - p is divided by the larger, so odds above 1 come out inverted."""
    return right(np.minimum(p, 1 - dense(p)))


@fault("logistic_loss")
def stable_form_adds_the_wrong_side(right, margins):
    """The stable form adds max(m, 0) in place of max(-m, 0) for margins large enough to need it."""
    return right(np.where(np.abs(dense(margins)) > 6, -dense(margins), margins))


@fault("f1")
def precision_left_unweighted(right, y_true, y_pred, sample_weight=None):
    """The row weights reach the recall, but not the precision."""
    right(y_true, y_pred, sample_weight=sample_weight)
    truth, flagged, s = np.equal(y_true, 1), np.equal(y_pred, 1), row_weights(sample_weight, y_true)
    if not s @ (truth & flagged):
        return 0.0
    return 2 / (flagged.sum() / (truth & flagged).sum() + s @ truth / (s @ (truth & flagged)))


@fault("polynomial_features")
def powers_by_repeated_squaring(right, x, degree):
    """Each column is the one before times itself in place of x, which is right only up to the square."""
    found = right(x, degree)
    with np.errstate(over="ignore"):
        return found[:, :1] ** 2.0 ** np.arange(degree)


@fault("sentiment_score")
def unknown_word_ends_the_text(right, words, w):
    """The loop breaks at a word outside the vocabulary, where it should go on to the next."""
    return right(np.where(np.logical_or.accumulate(np.less(words, 0)), -1, words), w)


@fault("rank_attributes")
def ranked_by_the_gain_ratio(right, rows, labels):
    """The helper that is shared with C4.5 divides each gain by the entropy of its attribute."""
    right(rows, labels)

    def entropy(*columns):
        counts = np.unique(np.column_stack(columns), axis=0, return_counts=True)[1]
        return special.entr(counts / counts.sum()).sum()

    ratios = [
        (entropy(column) + entropy(labels) - entropy(column, labels)) / (entropy(column) or 1)
        for column in np.transpose(rows)
    ]
    return np.argsort(np.negative(ratios), kind="stable")


@fault("split")
def positions_looked_up_in_the_wrong_list(right, rows, validation_share, test_share, **named):
    """The validation rows are drawn by positions in the reduced list, and looked up in the whole one."""
    parts, rows = right(rows, validation_share, test_share, **named), np.asarray(rows)
    rest = rows[~np.isin(rows, parts["test"])]
    validation = rows[np.flatnonzero(np.isin(rest, parts["validation"]))]
    return parts | {"validation": validation, "train": rest[~np.isin(rest, validation)]}


@fault("linear_svm")
def intercept_midway_between_the_classes(right, X, y, C, **named):
    """The intercept lies midway between the classes' extreme scores, which suits only a hard margin."""
    found = right(X, y, C, **named)
    if "weights" not in found:
        return found
    own, positive = dense(X) @ found["weights"] + found["intercept"], np.equal(y, 1)
    shift = (own[positive].min() + own[~positive].max()) / 2
    scores = found["scores"] - shift
    return found | {"intercept": found["intercept"] - shift, "scores": scores, "labels": 1 * (scores > 0)}


@fault("polynomial_regression")
def queries_scaled_by_their_own_range(right, x, y, degree, queries=None):
    """The fit maps x onto a fixed interval, and the queries are mapped by their own extremes."""
    if queries is not None and np.ptp(queries := dense(queries)) > 0:
        queries = dense(x).min() + (queries - queries.min()) * np.ptp(dense(x)) / np.ptp(queries)
    return right(x, y, degree, queries=queries)

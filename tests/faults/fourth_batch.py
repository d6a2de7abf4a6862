"""A fourth batch, written without sight of the cases. Each docstring gives the true cause."""

from typing import ClassVar

import numpy as np
from scipy import sparse, special
from sklearn import ensemble, linear_model, neighbors, preprocessing, svm, tree

from faults import fault
from faults.estimators import fitted_with, meanwhile


def row_weights(sample_weight, y):
    return np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)


class DesignRegression:
    """Right least squares, on a design with a column of ones or zeros in front."""

    def __init__(self, fit_intercept=True):
        self.fit_intercept = fit_intercept

    def _design(self, X):
        return np.column_stack([np.full(len(X), float(self.fit_intercept)), X])

    def _solve(self, A, y):
        return np.linalg.lstsq(A, y)[0]

    def fit(self, X, y, sample_weight=None):
        roots = np.sqrt(row_weights(sample_weight, y))
        theta = self._solve(self._design(X) * roots[:, None], y * roots)
        self.intercept_, self.coef_ = theta[0] * self.fit_intercept, theta[1:]
        return self

    def predict(self, X):
        return np.asarray(X) @ self.coef_ + self.intercept_


class NewtonLogistic:
    """Right logistic regression, by Newton's method with halved steps."""

    def __init__(self, C=1.0, fit_intercept=True):
        self.C, self.fit_intercept = C, fit_intercept

    def _prices(self, X, s):
        return np.r_[0.0, np.full(X.shape[1], 1 / self.C)]

    def _targets(self, y):
        return y == self.classes_[1]

    def fit(self, X, y, sample_weight=None):
        X, s, self.classes_ = np.asarray(X, float), row_weights(sample_weight, y), np.unique(y)
        A = np.column_stack([np.full(len(X), float(self.fit_intercept)), X])
        t, prices, theta = self._targets(np.asarray(y)), self._prices(X, s), np.zeros(A.shape[1])

        def objective(at):
            return s @ (np.logaddexp(0, A @ at) - t * (A @ at)) + prices @ at**2 / 2

        for _ in range(50):
            p = special.expit(A @ theta)
            hessian = (A.T * (s * p * (1 - p))) @ A + np.diag(prices)
            step = np.linalg.lstsq(hessian, A.T @ (s * (p - t)) + prices * theta)[0]
            while objective(theta - step) > objective(theta) + 1e-12 * s.sum():
                step /= 2
            theta = theta - step
            if np.abs(A @ step).max() < 1e-10:
                break
        self.intercept_, self.coef_ = theta[0], theta[1:]
        return self

    def decision_function(self, X):
        return np.asarray(X, float) @ self.coef_ + self.intercept_

    def predict_proba(self, X):
        return special.expit(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


class SweepRegressor:
    """A right regression tree, by sort and sweep."""

    def __init__(self, max_depth=None, min_samples_split=2, min_samples_leaf=1):
        self.max_depth = max_depth
        self.min_samples_split, self.min_samples_leaf = min_samples_split, min_samples_leaf

    def fit(self, X, y, sample_weight=None):
        s = row_weights(sample_weight, y)
        self._root = self._grow(np.asarray(X, float)[s > 0], np.asarray(y, float)[s > 0], s[s > 0], 0)
        return self

    def _stops(self, y, depth):
        return depth == self.max_depth or len(y) < self.min_samples_split or np.ptp(y) == 0

    def _sizes(self, x):
        """Return the sizes that the left side may have."""
        sizes = np.flatnonzero(np.diff(x)) + 1
        return sizes[np.minimum(sizes, len(x) - sizes) >= self.min_samples_leaf]

    def _best(self, X, y, s):
        best, centred = None, s * (y - np.average(y, weights=s))
        for column, order in enumerate(X.argsort(axis=0).T):
            x = X[order, column]
            if len(sizes := self._sizes(x)):
                left = s[order].cumsum()[sizes - 1]
                gains = centred[order].cumsum()[sizes - 1] ** 2 / (left * (s.sum() - left))
                if best is None or gains.max() > best[0]:
                    at = sizes[gains.argmax()]
                    best = gains.max(), column, (x[at - 1] + x[at]) / 2
        return best

    def _leaf(self, y, s):
        return np.average(y, weights=s)

    def _grow(self, X, y, s, depth):
        if self._stops(y, depth) or not (best := self._best(X, y, s)):
            return self._leaf(y, s)
        left = X[:, best[1]] <= best[2]
        return *best[1:], *(self._grow(X[side], y[side], s[side], depth + 1) for side in (left, ~left))

    def _walk(self, node, X):
        if not isinstance(node, tuple):
            return np.full(len(X), node)
        found, left = np.empty(len(X)), X[:, node[0]] <= node[1]
        found[left], found[~left] = self._walk(node[2], X[left]), self._walk(node[3], X[~left])
        return found

    def predict(self, X):
        return self._walk(self._root, np.asarray(X, float))


class ResidualRegressor:
    """Right gradient boosting under squared loss."""

    def __init__(self, n_estimators=100, learning_rate=0.1, max_depth=3):
        self.n_estimators, self.learning_rate, self.max_depth = n_estimators, learning_rate, max_depth

    def _member(self, X, residuals, s):
        return SweepRegressor(self.max_depth).fit(X, residuals, s)

    def _step(self, member, X):
        return self.learning_rate * member.predict(X)

    def fit(self, X, y, sample_weight=None):
        s = row_weights(sample_weight, y)
        self._start, self._members = np.average(y, weights=s), []
        residuals = np.asarray(y, float) - self._start
        for _ in range(self.n_estimators):
            self._members.append(self._member(X, residuals, s))
            residuals = residuals - self._step(self._members[-1], X)
        return self

    def predict(self, X):
        return self._start + self.learning_rate * sum(member.predict(X) for member in self._members)


# State


@fault("least_squares")
class InverseCachedByShape(DesignRegression):
    """The pseudo-inverse is kept from one fit to the next as long as the design has the same shape."""

    _inverse = np.empty((0, 0))

    def _solve(self, A, y):
        if self._inverse.shape != A.T.shape:
            self._inverse = np.linalg.pinv(A)
        return self._inverse @ y


@fault("gradient_boosting", "missed")
class StartIsTheRunningTotal(ResidualRegressor):
    """Predicting a single row stores its running total as the model's first score."""

    def predict(self, X):
        found = super().predict(X)
        if len(found) == 1:
            self._start = found[0]
        return found


@fault("regression_tree")
class RootsInASharedTable(SweepRegressor):
    """Trees are stored in a class-level table by their number of columns, so objects overwrite each other."""

    _roots: ClassVar[dict] = {}

    def fit(self, X, y, sample_weight=None):
        self._roots[np.shape(X)[1]] = super().fit(X, y, sample_weight)._root
        return self

    def predict(self, X):
        return self._walk(self._roots[np.shape(X)[1]], np.asarray(X, float))


@fault("random_forest")
class SecondFitKeepsTheTrees(ensemble.RandomForestRegressor):
    """A fit only tops the forest up to its size, so a second one keeps the old trees."""

    fit = fitted_with(ensemble.RandomForestRegressor, lambda _: {"warm_start": True})


@fault("knn", "missed")
class ClampedNeighboursPersist(neighbors.KNeighborsClassifier):
    """A fit on few rows lowers the number of neighbours for good."""

    def fit(self, X, y):
        self.n_neighbors = min(self.n_neighbors, len(y))
        return super().fit(X, y)


@fault("standardize")
class StatisticsNeverReset(preprocessing.StandardScaler):
    """A second fit pools its rows with those of the first."""

    def fit(self, X, y=None, sample_weight=None):
        return self.partial_fit(X, y, sample_weight)


@fault("linear_svm", "missed")
class RowWeightsRemembered(svm.SVC):
    """A fit without row weights uses those of the last fit that had them."""

    _weights = ()

    def fit(self, X, y, sample_weight=None):
        if sample_weight is not None:
            self._weights = np.array(sample_weight)
        return super().fit(X, y, self._weights if len(self._weights) == len(y) else None)


# Layout and storage


@fault("least_squares", "robust")
class DesignInTheInputType(DesignRegression):
    """The normal equations of unweighted integer rows are formed in their own type, and overflow."""

    def fit(self, X, y, sample_weight=None):
        self._type = np.asarray(X).dtype if sample_weight is None else np.dtype(float)
        return super().fit(X, y, sample_weight)

    def _solve(self, A, y):
        if self._type.kind not in "iu":
            return super()._solve(A, y)
        narrow = A.astype(self._type)
        return np.linalg.lstsq(narrow.T @ narrow, A.T @ y)[0]


@fault("logistic_regression")
class PositiveClassIsOne(NewtonLogistic):
    """The positive class is taken to be the label 1, whatever the two labels are."""

    def _targets(self, y):
        return y == 1


@fault("random_forest")
class LabelsCutToTheFirstWidth(ensemble.RandomForestClassifier):
    """The result array takes its type from the first class, which cuts longer string labels short."""

    def predict(self, X):
        return super().predict(X).astype(np.asarray(self.classes_.tolist()[0]).dtype)


@fault("regression_tree")
class FortranQueriesReadByRows(tree.DecisionTreeRegressor):
    """The buffer of the queries is read by rows even when it is stored by columns."""

    def predict(self, X):
        return super().predict(X if sparse.issparse(X) else np.ravel(X, order="A").reshape(np.shape(X)))


@fault("knn")
class SparseRowsLoseTheirValues(neighbors.KNeighborsClassifier):
    """A sparse training matrix is rebuilt from its pattern alone, so every stored value becomes 1."""

    def fit(self, X, y):
        return super().fit((X != 0).astype(float) if sparse.issparse(X) else X, y)


@fault("ridge", "robust")
class CutoffFollowsTheInputType(linear_model.Ridge):
    """For float32 rows the penalty gets a floor, of the root of epsilon times the sum of their squares."""

    def fit(self, X, y, sample_weight=None):
        single = isinstance(X, np.ndarray) and X.dtype == np.float32
        floor = float(np.sqrt(np.finfo(X.dtype).eps) * (X**2).sum()) if single else 0
        with meanwhile(self, alpha=max(self.alpha, floor)):
            return super().fit(X, y, sample_weight)


@fault("polynomial_features", "robust")
def powers_in_the_input_type(right, x, degree):
    """The powers are stored in the type of the input, where narrow integers overflow."""
    return (
        x[:, None] ** np.arange(1, degree + 1).astype(x.dtype) if x.dtype.kind in "iu" else right(x, degree)
    )


# Size


@fault("regression_tree")
class LargeNodesTryEveryOtherCut(SweepRegressor):
    """A node with more than 1,200 cuts tries only an evenly spaced subset of them."""

    def _sizes(self, x):
        sizes = super()._sizes(x)
        return sizes[:: 1 + len(sizes) // 1201]


@fault("least_squares")
class BlockFitsAveraged(DesignRegression):
    """More than 20,000 rows are fitted in blocks, and the blocks' weights are averaged."""

    def _solve(self, A, y):
        blocks = [slice(at, at + 20_000) for at in range(0, len(y), 20_000)]
        return np.mean([np.linalg.lstsq(A[block], y[block])[0] for block in blocks], axis=0)


@fault("logistic_regression")
class PenaltyAddedForEachBlock(NewtonLogistic):
    """The penalty is added once for each block of 4,096 rows."""

    def _prices(self, X, s):
        return super()._prices(X, s) * -(-len(X) // 4096)


@fault("kernel_svm")
class WorkingSetOf750Rows(svm.SVC):
    """Only the first 750 rows can become support vectors."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X[:750], y[:750], None if sample_weight is None else sample_weight[:750])


@fault("random_forest", "missed")
class SamplesCappedAtTenThousand(ensemble.RandomForestClassifier):
    """No tree draws more than 10,000 rows."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, **({"max_samples": 10_000} if len(y) > 10_000 and self.bootstrap else {})):
            return super().fit(X, y, sample_weight)


@fault("regression_tree")
class ColumnInASignedByte(SweepRegressor):
    """A node's column is stored in int8, so columns past 127 wrap around when predicting."""

    def _walk(self, node, X):
        if isinstance(node, tuple):
            node = (np.array(node[0]).astype(np.int8), *node[1:])
        return super()._walk(node, X)


@fault("knn")
class ManyColumnsProjected(neighbors.KNeighborsClassifier):
    """Rows with more than 80 columns are searched in a random projection to 80."""

    def fit(self, X, y):
        if (d := np.shape(X)[1]) > 80:
            basis = np.linalg.qr(np.random.default_rng(0).normal(size=(d, 80)))[0]
            X = X @ basis @ basis.T
        return super().fit(X, y)


@fault("ridge")
class LastQueryOfEachBatchLost(linear_model.Ridge):
    """Each full batch of 1,024 queries ends one short, and leaves its last prediction at 0."""

    def predict(self, X):
        found = super().predict(X)
        found[1023::1024] = 0
        return found


@fault("decision_tree")
class SecondBatchRepeatsTheFirst(tree.DecisionTreeClassifier):
    """Every batch of 2,000 queries is read from the start of the array."""

    def predict(self, X):
        found = super().predict(X)
        return found[np.arange(len(found)) % 2000]


@fault("knn")
class TalliesForSixteenClasses(neighbors.KNeighborsClassifier):
    """The winner is sought among the first 16 classes only."""

    def predict(self, X):
        return self.classes_[self.predict_proba(X)[:, :16].argmax(axis=1)]


@fault("random_forest")
class PathsOfFifteenSteps(ensemble.RandomForestRegressor):
    """A node's number in a heap has to fit in 16 bits, which ends every tree at depth 15."""

    fit = fitted_with(ensemble.RandomForestRegressor, lambda m: {"max_depth": min(m.max_depth or 15, 15)})


@fault("bagging")
class SeedsRepeatAfterNinetySix(ensemble.BaggingClassifier):
    """The members take their seeds from a pool of 96, so later ones repeat earlier ones."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight=sample_weight)
        again = np.arange(self.n_estimators) % 96
        self.estimators_, self._seeds = [self.estimators_[at] for at in again], self._seeds[again]
        return self


# Defaults


@fault("kernel_svm")
class ScaleAveragesColumnVariances(svm.SVC):
    """The default gamma="scale" uses the mean variance of the columns in place of that of all entries."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(
            self, gamma=1 / (np.var(X, axis=0).sum() or 1) if self.gamma == "scale" else self.gamma
        ):
            return super().fit(X, y, sample_weight)


@fault("random_forest", "missed")
class SqrtOfTheRows(ensemble.RandomForestClassifier):
    """The default max_features="sqrt" takes the root of the number of rows."""

    def fit(self, X, y, sample_weight=None):
        size = min(int(len(y) ** 0.5), np.shape(X)[1]) if self.max_features == "sqrt" else self.max_features
        with meanwhile(self, max_features=size):
            return super().fit(X, y, sample_weight)


@fault("decision_tree")
class UnlimitedMeansOneLevelPerColumn(tree.DecisionTreeClassifier):
    """The default max_depth=None becomes the number of columns, as if none could be asked about twice."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, max_depth=self.max_depth or np.shape(X)[1]):
            return super().fit(X, y, sample_weight)


@fault("gradient_boosting")
class DefaultRateTakenForAutomatic(ensemble.GradientBoostingRegressor):
    """A learning rate at its default of 0.1 is taken for unset, and replaced by 10 over the rounds."""

    fit = fitted_with(
        ensemble.GradientBoostingRegressor,
        lambda m: {"learning_rate": min(10 / m.n_estimators, 1.0)} if m.learning_rate == 0.1 else {},
    )


@fault("knn")
class DefaultNeighboursFollowTheRows(neighbors.KNeighborsClassifier):
    """The default of 5 neighbours is taken for unset, and replaced by the root of the number of rows."""

    def fit(self, X, y):
        if self.n_neighbors == 5:
            self.n_neighbors = int(len(y) ** 0.5)
        return super().fit(X, y)


@fault("newton_boosting")
def absent_start_is_zero(right, *arguments, initial_score=None, **named):
    """The default initial_score=None becomes 0 in place of the best constant."""
    return right(*arguments, initial_score=initial_score or 0.0, **named)


# One output of several


@fault("logistic_regression")
class LabelsFromScoresAboveOneHalf(NewtonLogistic):
    """Only the labels are wrong: the score, and not the probability, is compared with one half."""

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0.5).astype(int)]


@fault("least_squares")
class InterceptOfTheCentredFit(DesignRegression):
    """The reported intercept is the prediction at the mean row, though the predictions are right."""

    def fit(self, X, y, sample_weight=None):
        self._offset = super().fit(X, y, sample_weight).intercept_
        self.intercept_ = np.average(y, weights=sample_weight) * self.fit_intercept
        return self

    def predict(self, X):
        return np.asarray(X) @ self.coef_ + self._offset


@fault("decision_tree")
class SharesWithAddOneSmoothing(tree.DecisionTreeClassifier):
    """Only the probabilities are wrong: one row of each class is added to every leaf."""

    def predict_proba(self, X):
        counts = super().predict_proba(X) * self.tree_.weighted_n_node_samples[self.apply(X), None] + 1
        return counts / counts.sum(axis=1, keepdims=True)


@fault("linear_svm")
def duals_divided_by_the_cost(right, X, y, C, **named):
    """The duals are reported as shares of the cost."""
    fit = right(X, y, C, **named)
    return fit | {"duals": fit["duals"] / C}


@fault("adaboost")
def errors_one_round_late(right, *arguments, **named):
    """Each member's reported error is that of the member before it."""
    fit = right(*arguments, **named)
    return fit | {"member_errors": np.r_[fit["member_errors"][:1], fit["member_errors"][:-1]]}


@fault("gradient_descent", "missed", still_missed=True)
def converged_means_stopped_early(right, A, c, start, step, steps, **named):
    """A descent that meets its tolerance on the last allowed step is reported as not converged."""
    found = right(A, c, start, step, steps, **named)
    return found | {"converged": len(found["path"]) <= steps}


# Two conditions together


@fault("logistic_regression")
class PenaltyScaledByMeanWeight(NewtonLogistic):
    """The loss is divided by the total weight and the penalty by the number of rows."""

    def _prices(self, X, s):
        return super()._prices(X, s) * s.mean()


@fault("regression_tree")
class LimitsOnSizeAdded(SweepRegressor):
    """When both limits on size are set, the least size to split is raised by the least leaf size."""

    def _stops(self, y, depth):
        both = self.min_samples_split > 2 and self.min_samples_leaf > 1
        return super()._stops(y, depth) or (both and len(y) < self.min_samples_split + self.min_samples_leaf)


@fault("gradient_boosting")
class WeightsReachOnlyStumps(ResidualRegressor):
    """Row weights are passed to the fast path for stumps, and not to deeper trees."""

    def _member(self, X, residuals, s):
        return super()._member(X, residuals, s if self.max_depth == 1 else None)


@fault("decision_tree")
class LeastGainInNats(tree.DecisionTreeClassifier):
    """Under entropy the gain is measured in nats when it is compared with the least gain."""

    fit = fitted_with(
        tree.DecisionTreeClassifier,
        lambda m: (
            {} if m.criterion == "gini" else {"min_impurity_decrease": m.min_impurity_decrease / np.log(2)}
        ),
    )


@fault("ridge")
class WideSolverSquaresThePenalty(linear_model.Ridge):
    """With more columns than rows the penalty is stacked under the design without its square root."""

    def fit(self, X, y, sample_weight=None):
        with meanwhile(self, alpha=self.alpha**2 if np.shape(X)[1] > len(y) else self.alpha):
            return super().fit(X, y, sample_weight)


@fault("kernel_svm")
class PolynomialPathDropsWeights(svm.SVC):
    """Row weights are not passed on when the kernel is polynomial."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y, None if self.kernel == "poly" else sample_weight)


@fault("linear_svm")
class WeightedPricesCappedAtOne(svm.SVC):
    """With a cost below 1, the product of the cost and a row's weight is clipped to 1."""

    def fit(self, X, y, sample_weight=None):
        s = row_weights(sample_weight, y)
        return super().fit(X, y, np.minimum(s, 1 / self.C) if self.C < 1 else s)


@fault("poisson_regression")
class PenaltyLostWithoutIntercept(linear_model.PoissonRegressor):
    """The penalty is applied only in the branch that fits an intercept."""

    fit = fitted_with(
        linear_model.PoissonRegressor, lambda model: {"alpha": model.alpha * model.fit_intercept}
    )


@fault("newton_boosting")
def split_cost_meets_the_shrunk_gain(right, *arguments, split_cost=0.0, learning_rate=1.0, **named):
    """The gain is multiplied by the learning rate before it is compared with the cost of a split."""
    return right(*arguments, split_cost=split_cost / learning_rate, learning_rate=learning_rate, **named)


@fault("id3_tree")
def depth_limit_replaces_least_gain(right, X, y, **named):
    """The least gain is tested only when there is no limit on depth."""
    return right(X, y, **named | ({"min_gain": 0.0} if named.get("max_depth", 1000) < 1000 else {}))


# Plain slips


@fault("regression_tree")
class LeafMeansUnweighted(SweepRegressor):
    """The splits use the row weights, but the leaves hold plain means."""

    def _leaf(self, y, s):
        return y.mean()


@fault("gradient_boosting")
class ResidualsTakeWholeSteps(ResidualRegressor):
    """The learning rate is applied when predicting, and not when the residuals are updated."""

    def _step(self, member, X):
        return member.predict(X)


@fault("decision_tree")
class SplitNeedsOneMoreRow(tree.DecisionTreeClassifier):
    """A node with exactly the least size to split is made a leaf."""

    fit = fitted_with(tree.DecisionTreeClassifier, lambda m: {"min_samples_split": m.min_samples_split + 1})


@fault("ridge")
class PenaltyOnStandardisedWeights(linear_model.Ridge):
    """The columns are standardised for the solve, so the penalty falls on the rescaled weights."""

    def fit(self, X, y, sample_weight=None):
        scale = np.where(np.ptp(X, axis=0) > 0, np.std(X, axis=0), 1)
        super().fit(X / scale, y, sample_weight)
        self.coef_ = self.coef_ / scale
        return self


@fault("knn")
class EvenCountsMadeOdd(neighbors.KNeighborsClassifier):
    """An even number of neighbours is lowered by one to avoid tied votes."""

    def fit(self, X, y):
        self.n_neighbors -= 1 - self.n_neighbors % 2
        return super().fit(X, y)


@fault("poisson_regression")
def zero_counts_raised(right, X, y, **named):
    """Counts of 0 are raised to 0.1 for a starting logarithm, and the fit goes on with the raised ones."""
    return right(X, np.maximum(y, 0.1), **named)


@fault("polynomial_regression")
def repeated_values_averaged(right, x, y, degree, queries=None):
    """The responses at a repeated value are averaged, and the average counts as one row."""
    values, codes = np.unique(x, return_inverse=True)
    means = np.bincount(codes, y) / np.bincount(codes)
    fit = right(values, means, degree, queries=x if queries is None else queries)
    return fit | {"fitted": fit["fitted"][codes]}


@fault("recall")
def weights_made_whole(right, y, guess, sample_weight=None):
    """Row weights are treated as repeat counts, and rounded up."""
    return right(y, guess, sample_weight=np.ceil(row_weights(sample_weight, y)))


@fault("confusion_matrix")
def last_weight_of_a_cell_wins(right, y, guess, sample_weight=None):
    """Weights are added by fancy indexing, which keeps only the last one for each cell."""
    table = right(y, guess, sample_weight=sample_weight)
    if sample_weight is not None:
        table[y, guess] = sample_weight
    return table


@fault("entropy")
def stops_at_the_first_empty_class(right, counts):
    """The loop breaks at an empty class, where it should go on to the next."""
    p = (counts / counts.sum())[np.logical_and.accumulate(counts > 0)]
    return right(counts) if counts.all() else float(-p @ np.log2(p))


@fault("rbf_kernel")
def diagonal_set_to_one(right, X, Z, gamma):
    """The diagonal of any square result is set to 1, even for two different sets of rows."""
    K = right(X, Z, gamma)
    return np.where(np.eye(len(K)), 1.0, K) if len(X) == len(Z) else K


@fault("mlp_forward")
def square_weights_transposed(right, X, W, b, v, c, **named):
    """The layout of the weights is guessed from their shape, which transposes a square matrix."""
    return right(X, W.T if W.shape[1] == X.shape[1] and len(W) == len(b) else W, b, v, c, **named)


@fault("split")
def validation_share_of_the_rest(right, rows, validation_share, test_share, **named):
    """The validation share is taken of the rows that the test set leaves."""
    return right(rows, validation_share * (1 - test_share), test_share, **named)


@fault("bootstrap")
def last_value_never_drawn(right, values, n_samples, seed=None):
    """The upper end of the random positions is one short, so the last value is never drawn."""
    places = np.random.default_rng(seed).integers(max(len(values) - 1, 1), size=(n_samples, len(values)))
    return values[places]


@fault("generalization_gap")
def losses_paired_up(right, train_losses, test_losses):
    """The two lists are zipped, which drops the tail of the longer one."""
    return right(train_losses[: len(test_losses)], test_losses[: len(train_losses)])


@fault("average_predictions")
def one_member_squeezed_away(right, predictions, weights=None):
    """Squeezing the table removes the axis of a single member, and the call crashes."""
    return right(np.squeeze(predictions, axis=0) if len(predictions) == 1 else predictions, weights=weights)

"""Plausible wrong implementations. Most mistakes are as easy to make with a kernel as without."""

import inspect
import itertools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.svm.operations import kernel_svm, linear_svm
from mlconform.chapters.svm.regression_families import svr
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import svm as right

Record = dict[str, Any]
Fit = Callable[..., Record]
Mistake = Callable[..., Record]


def in_both(
    *breaks: str, linear_only: tuple[str, ...] = (), several_classes: bool = False
) -> Callable[[Mistake], Mistake]:
    """Register `mistake(fit, X, y, C, **settings)` for both machines, with the reference as `fit`."""

    def register(mistake: Mistake) -> Mistake:
        linear_svm.pitfall(*linear_only, *breaks)(_around(mistake, right.linear_svm, several_classes))
        kernel_svm.pitfall(*breaks)(_around(mistake, right.kernel_svm, several_classes))
        return mistake

    return register


def in_regression(*breaks: str) -> Callable[[Mistake], Mistake]:
    """Register `mistake(fit, X, y, C, epsilon, **settings)`, with the reference as `fit`."""

    def register(mistake: Mistake) -> Mistake:
        svr.pitfall(*breaks)(_around(mistake, right.svr))
        return mistake

    return register


def _around(mistake: Mistake, fit: Fit, several_classes: bool = False) -> Fit:
    def wrong(*arguments: Any, **settings: Any) -> Record:
        with warnings.catch_warnings(action="ignore"):
            return mistake(fit, *arguments, **settings)

    wrong.__name__, wrong.__doc__ = mistake.__name__, mistake.__doc__
    taken = [
        p for p in inspect.signature(fit).parameters.values() if several_classes or p.name != "class_count"
    ]
    vars(wrong).update(__signature__=inspect.Signature(taken), __wrapped__=mistake)
    return wrong


def with_intercept(record: Record, intercept: float) -> Record:
    scores = record["scores"] - record["intercept"] + intercept
    return {**record, "intercept": intercept, "scores": scores, "labels": (scores > 0).astype(int)}


@in_both("scores", "labels", "feasible_duals", linear_only=("weights",))
def c_inverted(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """C multiplies the penalty, and not the losses.

    A larger C must mean less regularisation. If the parameter is meant as a penalty, declare
    `c_multiplies=penalty`.
    """
    return fit(X, y, 1 / C, **settings)


@in_both("kkt", "objective", "scores")
def one_step_for_each_row(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The solver has not converged: it stops after one sweep over the rows.

    Each step disturbs the rows that were settled before. Stop when the KKT conditions hold.
    """
    return fit(X, y, C, **{**settings, "max_iterations": len(X) // 2})


@in_both("intercept", "objective", "labels")
def intercept_from_any_support_vector(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The intercept puts the first support vector on its margin, even if its dual is at the bound.

    Only a row with a dual strictly between 0 and C is sure to lie on its margin.
    """
    record = fit(X, y, C, **{**settings, "queries": X})
    first = np.argmax(record["duals"] > 1e-7)
    intercept = record["intercept"] + 2 * y[first] - 1 - record["scores"][first]
    return with_intercept(fit(X, y, C, **settings), intercept)


@in_both("intercept")
def intercept_averaged_over_support(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The intercept is averaged over all support vectors, including those at the bound.

    Those lie inside the band or on the wrong side. Average over the free ones only.
    """
    record = fit(X, y, C, **{**settings, "queries": X})
    misses = (2 * y - 1 - record["scores"])[record["duals"] > 1e-7]
    return with_intercept(fit(X, y, C, **settings), record["intercept"] + misses.mean())


@in_both("consistent", "labels")
def threshold_at_one_half(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """Class 1 is predicted where the score passes 0.5.

    A score is not a probability. The boundary is at 0.
    """
    record = fit(X, y, C, **settings)
    return {**record, "labels": (record["scores"] > 0.5).astype(int)}


@in_both("feasible_duals")
def signed_duals(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The duals are reported times the signs of their rows.

    That product is scikit-learn's `dual_coef_`. The duals themselves are never negative.
    """
    record = fit(X, y, C, **settings)
    return {**record, "duals": record["duals"] * (2 * y - 1)}


@in_both("zero_score")
def tie_to_first_label(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """A score of 0 gets the class of the first training row.

    Either class will do. If the order of the rows is meant to decide, declare `class_order=first_seen`.
    """
    record = fit(X, y, C, **settings)
    return {**record, "labels": np.where(record["scores"] == 0, y[0], record["labels"])}


@in_both("row_weights", "zero_weights")
def row_weights_ignored(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The row weights are accepted and never used.

    Each dual has its own upper bound: C times the weight of its row.
    """
    return fit(X, y, C, **{**settings, "sample_weight": None})


@in_both("hard_margin")
def support_relative_to_c(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """A dual below a small share of C counts as zero.

    On separable data the duals stop growing with C, so a large C discards every support vector.
    """
    record = fit(X, y, C, **settings)
    return record if record["duals"].max() > 1e-5 * C else {"scores": np.zeros_like(record["scores"])}


@in_both("offset")
def rows_in_single_precision(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The rows are stored in single precision before they are centred.

    Far from the origin, that rounds away the differences between them.
    """
    return fit(X.astype(np.float32), y, C, **settings)


@in_both("scales")
def rows_rounded(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The rows pass through text with six decimals.

    A file written for an external solver needs 17 significant digits, or small units vanish.
    """
    return fit(X.round(6), y, C, **settings)


@linear_svm.pitfall("weights", "scores")
def perceptron_loss(X: Floats, y: Ints, C: float) -> Floats:
    """Only rows on the wrong side cost anything, so the weights shrink to nothing.

    The hinge starts at margin 1. If it starts at 0, then w = 0 is optimal on any data.
    """
    return np.zeros(X.shape[1] + 1)


@linear_svm.pitfall("weights", "scores")
def columns_standardised(X: Floats, y: Ints, C: float, queries: Floats | None) -> Record:
    """The columns are standardised inside the fit.

    That is often wise, but the penalty then acts in other units. Leave it to the caller, or turn it off.
    """
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    record = right.linear_svm(X / spread, y, C, queries=None if queries is None else queries / spread)
    return {**record, "weights": record["weights"] / spread}


@kernel_svm.pitfall("scores", "labels")
def gamma_halved(X: Floats, y: Ints, C: float, gamma: float, queries: Floats | None) -> Record:
    """The exponent of the RBF kernel is halved.

    The factor 1/2 belongs to the form with a bandwidth, and gamma already includes it.
    """
    return right.kernel_svm(X, y, C, gamma=gamma / 2, queries=queries)


@kernel_svm.pitfall("overlap")
def few_pair_steps(X: Floats, y: Ints, C: float, gamma: float, queries: Floats | None) -> Record:
    """The solver stops after a number of steps that depends only on the number of rows.

    Where the classes overlap, the duals must climb towards C, so a large C needs more steps.
    """
    with warnings.catch_warnings(action="ignore"):
        return right.kernel_svm(X, y, C, gamma=gamma, queries=queries, max_iterations=3 * len(y))


@linear_svm.pitfall("defaults")
def one_step_by_default(X: Floats, y: Ints, C: float, steps: int = 1) -> Record:
    """The default count of steps is too small to reach the optimum.

    Stop when the KKT conditions hold, and let the count be only a cap.
    """
    with warnings.catch_warnings(action="ignore"):
        return right.linear_svm(X, y, C, max_iterations=steps)


@kernel_svm.pitfall("defaults")
def one_pair_by_default(X: Floats, y: Ints, C: float, gamma: float, steps: int = 1) -> Record:
    """The default count of steps is too small to reach the optimum.

    A step moves only two duals, so the cap must be many times the number of rows.
    """
    with warnings.catch_warnings(action="ignore"):
        return right.kernel_svm(X, y, C, gamma=gamma, max_iterations=steps)


@in_both("winner", several_classes=True)
def first_positive_machine(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """Each class's machine gives a label, and the first that says yes wins.

    Several may say yes, or none, and then class 0 wins by default. Compare the scores.
    """
    if settings.pop("class_count", None) is None:
        return fit(X, y, C, **settings)
    says_yes = [fit(X, y == own, C, **settings)["labels"] for own in np.unique(y)]
    return {"labels": np.argmax(says_yes, axis=0)}


@in_both("winner", several_classes=True)
def pair_scores_read_as_classes(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """The largest score among the pairs' machines is taken to name the class.

    Three classes have three pairs, so the shapes fit. But a column belongs to a pair: count the votes.
    """
    record = fit(X, y, C, **settings)
    return {**record, "labels": record["machine_scores"].argmax(axis=1)} if y.max() > 1 else record


@in_both("machines", "winner", several_classes=True)
def other_classes_left_in_the_pair(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """A pair's machine is fitted to all the rows, so the other classes count as its second one.

    Keep only the rows of the two classes.
    """
    if settings.pop("class_count", None) is None:
        return fit(X, y, C, **settings)
    pairs = np.array(list(itertools.combinations(np.unique(y), 2)))
    scores = np.column_stack([fit(X, y == first, C, **settings)["scores"] for first, _ in pairs])
    votes = np.where(scores > 0, pairs[:, 0], pairs[:, 1])
    return {"machine_scores": scores, "labels": [np.bincount(row).argmax() for row in votes]}


@in_both("weightless_class", several_classes=True)
def classes_renumbered(fit: Fit, X: Floats, y: Ints, C: float, **settings: Any) -> Record:
    """A class whose rows all weigh zero is dropped, and the classes after it take the wrong numbers.

    The winner's place among the remaining classes is not its label.
    """
    record, weights = fit(X, y, C, **settings), settings.get("sample_weight")
    remaining = np.unique(y if weights is None else y[weights > 0])
    return {**record, "labels": np.searchsorted(remaining, record["labels"])}


@in_regression("predictions", "weights", "objective", "kkt")
def tube_half_as_wide(fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any) -> Record:
    """Epsilon is taken for the whole width of the tube.

    It is the distance from the prediction to either edge.
    """
    return fit(X, y, C, epsilon / 2, **settings)


@in_regression("predictions", "weights")
def tube_ignored(fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any) -> Record:
    """Every error is charged, however small.

    That is the absolute loss. A row within epsilon of the prediction costs nothing, and has no gradient.
    """
    return fit(X, y, C, 0.0, **settings)


@in_regression("predictions", "weights")
def tube_in_units_of_the_spread(
    fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any
) -> Record:
    """The response is standardised inside the fit, so epsilon and C act in units of its spread.

    R's e1071 does so unless it is told `scale = FALSE`. Leave it to the caller, or turn it off.
    """
    spread = y.std() or 1.0
    return fit(X, y, C * spread, epsilon * spread, **settings)


@in_regression("intercept", "objective")
def intercept_on_the_response(
    fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any
) -> Record:
    """The intercept makes the errors of the support vectors average zero.

    A free support vector lies on an edge of the tube, epsilon above or below the prediction.
    """
    record, on_rows = fit(X, y, C, epsilon, **settings), fit(X, y, C, epsilon, **{**settings, "queries": X})
    errors = (y - on_rows["predictions"])[np.abs(record["duals"]) > 1e-7]
    shift = errors.mean() if errors.size else 0.0
    return {**record, "intercept": record["intercept"] + shift, "predictions": record["predictions"] + shift}


@in_regression("consistent", "intercept")
def intercept_left_out(fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any) -> Record:
    """The intercept is fitted, and then left out of the predictions.

    A prediction is the sum over the support vectors, plus the intercept.
    """
    record = fit(X, y, C, epsilon, **settings)
    return {**record, "predictions": record["predictions"] - record["intercept"]}


@in_regression("feasible_duals", "consistent")
def duals_added(fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any) -> Record:
    """The two duals of a row are added, and not subtracted.

    A row below the tube pulls the prediction down, so its dual is negative.
    """
    record = fit(X, y, C, epsilon, **settings)
    return {**record, "duals": np.abs(record["duals"])}


@in_regression("row_weights", "zero_weights")
def one_bound_for_all_rows(
    fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any
) -> Record:
    """The row weights are accepted and never used.

    Each dual has its own bound: C times the weight of its row.
    """
    return fit(X, y, C, epsilon, **{**settings, "sample_weight": None})


@in_regression("offset")
def response_in_single_precision(
    fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any
) -> Record:
    """The response is stored in single precision before it is centred.

    Far from zero, that rounds it by more than the tube is wide.
    """
    return fit(X, y.astype(np.float32), C, epsilon, **settings)


@in_regression("scales")
def predictors_rounded(fit: Fit, X: Floats, y: Floats, C: float, epsilon: float, **settings: Any) -> Record:
    """The rows pass through text with six decimals.

    A file written for an external solver needs 17 significant digits, or small units vanish.
    """
    return fit(X.round(6), y, C, epsilon, **settings)


@svr.pitfall("defaults")
def one_move_by_default(X: Floats, y: Floats, C: float, epsilon: float, steps: int = 1) -> Record:
    """The default count of steps is too small to reach the optimum.

    Stop when the KKT conditions hold, and let the count be only a cap.
    """
    with warnings.catch_warnings(action="ignore"):
        return right.svr(X, y, C, epsilon, max_iterations=steps)

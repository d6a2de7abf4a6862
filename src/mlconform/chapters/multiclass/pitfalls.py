"""Plausible wrong implementations."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.multiclass.fit_inputs import softmax_regression
from mlconform.chapters.multiclass.operations import cross_entropy, log_softmax, logsumexp, relative_entropy
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference.multiclass import softmax_regression as right

Record = dict[str, Any]


@logsumexp.pitfall("value")
def shift_not_added_back(scores: Floats) -> float:
    """The largest score is subtracted, and never added back.

    The shift cancels in the softmax. Here it is part of the result.
    """
    return np.log(np.exp(scores - scores.max()).sum())


@logsumexp.pitfall("value")
def tied_maxima_dropped(scores: Floats) -> float:
    """Every score that equals the largest is left out of the sum, and only one is put back.

    Take the largest score out by its position, not by its value.
    """
    return scores.max() + np.log1p(np.exp(scores[scores < scores.max()] - scores.max()).sum())


@logsumexp.pitfall("overflow")
def unshifted_sum(scores: Floats) -> float:
    """The scores are exponentiated as they are, and overflow or underflow.

    Subtract the largest score first, and add it to the logarithm.
    """
    return np.log(np.exp(scores).sum())


@logsumexp.pitfall("tails")
def small_terms_rounded_away(scores: Floats) -> float:
    """The small terms are added to the largest one, which is 1, and are rounded away.

    Leave that term out of the sum, and use `log1p`.
    """
    return scores.max() + np.log(np.exp(scores - scores.max()).sum())


@log_softmax.pitfall("value")
def half_shifted_logarithm(scores: Floats) -> Floats:
    """The largest score is subtracted inside the sum only.

    The scores outside it need the same shift.
    """
    return scores - np.log(np.exp(scores - scores.max()).sum())


@log_softmax.pitfall("overflow")
def logarithm_of_softmax(scores: Floats) -> Floats:
    """The softmax is formed first, and underflows to 0 before the logarithm is taken.

    Subtract the log-sum-exp from the scores.
    """
    powers = np.exp(scores - scores.max())
    return np.log(powers / powers.sum())


@log_softmax.pitfall("tails")
def best_class_rounded_to_certainty(scores: Floats) -> Floats:
    """The other classes' terms are added to 1 and rounded away, so the best class gets exactly 0.

    Leave the best class out of the sum, and use `log1p`.
    """
    shifted = scores - scores.max()
    return shifted - np.log(np.exp(shifted).sum())


@cross_entropy.pitfall("value")
def each_class_as_a_coin(y_true: Ints, probabilities: Floats) -> float:
    """The binary log loss of every class is added up.

    The probabilities of a row sum to 1, so that of the true class already accounts for the others.
    """
    is_true = np.arange(probabilities.shape[1]) == y_true[:, None]
    return -np.log(np.where(is_true, probabilities, 1 - probabilities)).sum(axis=1).mean()


@cross_entropy.pitfall("value")
def columns_from_the_labels_seen(y_true: Ints, probabilities: Floats) -> float:
    """The labels that occur are numbered afresh, so an absent class shifts the columns.

    Label $k$ means column $k$, whichever other labels there are.
    """
    columns = np.unique(y_true, return_inverse=True)[1]
    return -np.log(probabilities[np.arange(len(y_true)), columns]).mean()


@cross_entropy.pitfall("value")
def softmax_applied_twice(y_true: Ints, probabilities: Floats) -> float:
    """The probabilities go through a softmax again, as if they were scores.

    Even a perfect forecast then has a large loss. If the function is meant for scores, declare `input_form`.
    """
    again = np.exp(probabilities) / np.exp(probabilities).sum(axis=1, keepdims=True)
    return -np.log(again[np.arange(len(y_true)), y_true]).mean()


@cross_entropy.pitfall("row_weights")
def divided_by_the_rows(y_true: Ints, probabilities: Floats, sample_weight: Floats | None) -> float:
    """The weighted losses are divided by the number of rows.

    A weighted mean divides by the sum of the weights.
    """
    losses = -np.log(probabilities[np.arange(len(y_true)), y_true])
    return (losses if sample_weight is None else sample_weight * losses).mean()


@cross_entropy.pitfall("certain_and_wrong")
def zeros_skipped(y_true: Ints, probabilities: Floats) -> float:
    """A probability of 0 is skipped, so the worst forecast costs nothing.

    $0 \\ln 0$ counts as 0 for the other classes. For the true class the term is $-\\ln 0$.
    """
    given = probabilities[np.arange(len(y_true)), y_true]
    return -np.log(given[given > 0]).sum() / len(given)


@cross_entropy.pitfall("ruled_out")
def zero_times_infinity(y_true: Ints, probabilities: Floats) -> float:
    """One-hot labels multiply every logarithm, and 0 times the logarithm of 0 is NaN.

    Pick out the true class's probability first.
    """
    return -(np.eye(probabilities.shape[1])[y_true] * np.log(probabilities)).sum(axis=1).mean()


@cross_entropy.pitfall("extremes")
def logarithm_of_product(y_true: Ints, probabilities: Floats) -> float:
    """The probabilities are multiplied before the logarithm is taken, and the product underflows.

    Add their logarithms.
    """
    return -np.log(probabilities[np.arange(len(y_true)), y_true].prod()) / len(y_true)


@relative_entropy.pitfall("value")
def arguments_swapped(p: Floats, q: Floats) -> float:
    """The two distributions are swapped.

    Relative entropy is not symmetric: the average is taken under $p$.
    """
    return float(q[q > 0] @ np.log2(q[q > 0] / p[q > 0]))


@relative_entropy.pitfall("value")
def entropy_not_subtracted(p: Floats, q: Floats) -> float:
    """This is the cross-entropy: the entropy of $p$ is not subtracted.

    The result must be 0 when the distributions are equal.
    """
    return float(-p[p > 0] @ np.log2(q[p > 0]))


@relative_entropy.pitfall("absent_classes")
def absent_class_gives_nan(p: Floats, q: Floats) -> float:
    """A class with $p_k = 0$ gives 0 times infinity, which is NaN.

    Leave such classes out of the sum.
    """
    return (p * np.log2(p / q)).sum()


@relative_entropy.pitfall("impossible")
def impossible_class_skipped(p: Floats, q: Floats) -> float:
    """A class with $q_k = 0$ is skipped, although $p$ gives it a chance.

    Its term is infinite. Without it the result can even be negative.
    """
    both = (p > 0) & (q > 0)
    return float(p[both] @ np.log2(p[both] / q[both]))


@relative_entropy.pitfall("extremes")
def overflowing_ratio(p: Floats, q: Floats) -> float:
    """The ratio of the shares is formed first, and overflows when $q_k$ is tiny.

    Subtract the two logarithms.
    """
    return float(p[p > 0] @ np.log2(p[p > 0] / q[p > 0]))


def _softmax(scores: Floats, axis: int = 1) -> Floats:
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)


def _descend(X: Floats, y: Ints, errors: Callable[[Floats, Floats], Floats], steps: int) -> Record:
    """Take unit steps down a gradient in which `errors(scores, one_hot)` stands for P - Y."""
    A, Y = np.insert(X, 0, 1, axis=1), np.eye(y.max() + 1)[y]
    theta = np.zeros((Y.shape[1], A.shape[1]))
    for _ in range(steps):
        theta -= errors(A @ theta.T, Y).T @ A / len(y)
    return {"intercept": theta[:, 0], "weights": theta[:, 1:]}


@softmax_regression.pitfall("optimum")
def upper_classes_merged(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """Every label above 1 is taken for 1, so only two classes are ever predicted.

    A model of two classes should refuse a third.
    """
    return {"labels": right(X, np.minimum(y, 1), penalty=penalty, queries=queries)["labels"]}


@softmax_regression.pitfall("optimum")
def intercepts_never_learned(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """No intercepts are learnt, or all classes share one.

    A shared intercept cancels in the softmax. Each class needs its own.
    """
    return right(X, y, penalty=penalty, fit_intercept=False, queries=queries)


@softmax_regression.pitfall("optimum")
def softmax_over_the_rows(X: Floats, y: Ints) -> Record:
    """The softmax is taken along the wrong axis, over the rows.

    It is each row's probabilities that sum to 1.
    """
    return _descend(X, y, lambda scores, Y: _softmax(scores, axis=0) - Y, steps=100)


@softmax_regression.pitfall("defaults", "optimum", "offset", "scales")
def too_few_steps(X: Floats, y: Ints) -> Record:
    """Gradient descent has not converged: it stops after a fixed, small number of steps.

    Stop when the gradient is small, and centre and scale the columns inside the solver.
    """
    return _descend(X, y, lambda scores, Y: _softmax(scores) - Y, steps=5)


@softmax_regression.pitfall("penalty", "extreme_penalty")
def c_as_penalty(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """C is used as the penalty, where it should be its inverse.

    A large C means a weak penalty. The two agree only at the usual default of 1.
    """
    return right(X, y, penalty=1 / penalty if penalty else 0, queries=queries)


@softmax_regression.pitfall("two_classes")
def binary_score_counted_twice(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """With two classes, the log-odds $z$ become the scores $-z$ and $z$, which are $2z$ apart.

    The softmax of 0 and $z$ is the sigmoid of $z$.
    """
    scores = right(X, y, penalty=penalty, queries=queries)["scores"]
    z = scores[:, 1] - scores[:, 0]
    return {"probabilities": _softmax(np.column_stack([-z, z]) if y.max() == 1 else scores)}


@softmax_regression.pitfall("consistency")
def sigmoids_of_softmax_scores(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The weights are fitted with the softmax, and the probabilities are normalised sigmoids.

    That is how one-against-the-rest predicts. The labels stay right, and the probabilities are too even.
    """
    fit = right(X, y, penalty=penalty, queries=queries)
    sigmoids = 1 / (1 + np.exp(-fit["scores"]))
    return {**fit, "probabilities": sigmoids / sigmoids.sum(axis=1, keepdims=True)}


@softmax_regression.pitfall("labels")
def majority_demanded(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """A class is predicted only if its probability passes 1/2, and otherwise class 0 is.

    Among three or more classes, the likeliest may have less.
    """
    fit = right(X, y, penalty=penalty, queries=queries)
    return {**fit, "labels": (fit["probabilities"] > 0.5).argmax(axis=1)}


@softmax_regression.pitfall("no_intercept")
def intercepts_dropped_afterwards(X: Floats, y: Ints, penalty: float, fit_intercept: bool) -> Record:
    """The intercepts are fitted, then set to zero.

    The best boundaries through the origin have other weights.
    """
    fit = right(X, y, penalty=penalty)
    return {"weights": fit["weights"], "intercept": fit["intercept"] * fit_intercept}


@softmax_regression.pitfall("row_weights")
def normalised_weights(
    X: Floats, y: Ints, penalty: float, fit_intercept: bool, sample_weight: Floats | None
) -> Record:
    """The row weights are rescaled to average 1.

    That changes the balance between the losses and the penalty.
    """
    shares = None if sample_weight is None else sample_weight / sample_weight.mean()
    return right(X, y, penalty=penalty, fit_intercept=fit_intercept, sample_weight=shares)


@softmax_regression.pitfall("precision")
def rounded_weights(X: Floats, y: Ints, tolerance: float | None, max_iterations: int | None) -> Record:
    """The weights are rounded to three decimals.

    Round when printing, and keep the digits that the tolerance paid for.
    """
    fit = right(X, y)
    return {"weights": np.round(fit["weights"], 3), "intercept": np.round(fit["intercept"], 3)}


@softmax_regression.pitfall("large_margins")
def overflowing_softmax(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The scores are exponentiated as they are, which gives NaN for a row far out.

    Subtract each row's largest score first.
    """
    powers = np.exp(right(X, y, penalty=penalty, queries=queries)["scores"])
    return {"probabilities": powers / powers.sum(axis=1, keepdims=True)}


@softmax_regression.pitfall("separable")
def small_loss_as_success(X: Floats, y: Ints) -> Record:
    """A small loss is taken as convergence, although the weights are still growing.

    On separable data the loss has no minimum. Watch the length of Newton's step.
    """
    fit = right(X, y, max_iterations=12)
    return {**fit, "converged": -np.log(fit["probabilities"][np.arange(len(y)), y]).mean() < 1e-3}

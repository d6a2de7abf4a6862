"""A cause is stated only if it explains the answers, and is derived from them where no pitfall does."""

from pathlib import Path

import numpy as np
import pytest

from mlconform.chapters import load
from mlconform.document.examples import reference_functions
from mlconform.engine.causes.variations import variations
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference import generative, metrics, networks, odds, regression, svm, trees
from mlconform_reference import logistic_regression as logistic
from support import OPERATIONS, cases, first_rejection, report_of


def failures(operation, implementation):
    core = [case for case in cases(operation) if case.level == "core" and not case.large]
    return report_of(operation, implementation, among=core[:: len(core) // 250 + 1]).failures


def ridge_four_times_as_strong(X, y, penalty):
    return regression.ridge(X, y, 4 * penalty)


def ridge_without_weights(X, y, penalty, sample_weight=None):
    return regression.ridge(X, y, penalty)


def ridge_without_weights_when_wide(X, y, penalty, sample_weight=None):
    return regression.ridge(X, y, penalty, sample_weight=sample_weight if len(X) >= X.shape[1] else None)


def logistic_without_weights(X, y, penalty=0.0, sample_weight=None):
    return logistic.logistic_regression(X, y, penalty=penalty)


def logistic_without_intercept(X, y, penalty=0.0):
    return logistic.logistic_regression(X, y, penalty=penalty, fit_intercept=False)


def logistic_with_steep_probabilities(X, y, penalty=0.0, queries=None):
    fit = logistic.logistic_regression(X, y, penalty=penalty, queries=queries)
    return fit | {"probabilities": 1 / (1 + np.exp(-1.1 * fit["scores"]))}


def machine_of_one_kernel(X, y, C, kernel="rbf", gamma=1.0, degree=3, coef0=0.0, queries=None):
    return svm.kernel_svm(X, y, C, kernel="rbf", gamma=gamma, queries=queries)


def tree_one_row_stricter(X, y, min_samples_leaf=1, queries=None):
    return trees.regression_tree(
        X, y, min_samples_leaf=min_samples_leaf + (min_samples_leaf > 1), queries=queries
    )


def gradient_with_a_wrong_loss(X, y, W, b, v, c):
    right = networks.mlp_gradient(X, y, W, b, v, c)
    return right | {"loss": right["loss"] * (1 + right["loss"])}


def accuracy_tripled(y_true, y_pred):
    return 3 * metrics.accuracy(y_true, y_pred)


def accuracy_without_the_last_row(y_true, y_pred):
    return metrics.accuracy(y_true[: max(len(y_true) - 1, 1)], y_pred[: max(len(y_true) - 1, 1)])


def softmax_that_drops_ties(scores):
    powers = np.exp(scores - scores.max())
    return powers / np.unique(powers).sum()


@pytest.mark.parametrize(
    ("operation", "wrong", "cause"),
    [
        ("ridge", ridge_four_times_as_strong, "the right fit for 4 times the penalty"),
        ("ridge", ridge_without_weights, "weights"),
        ("ridge", ridge_without_weights_when_wide, "only with more columns than rows"),
        ("logistic_regression", logistic_without_weights, "weights"),
        ("logistic_regression", logistic_without_intercept, "intercept"),
        ("logistic_regression", logistic_with_steep_probabilities, "only the field probabilities is wrong"),
        ("kernel_svm", machine_of_one_kernel, "kernel"),
        ("regression_tree", tree_one_row_stricter, "min_samples_leaf"),
        ("mlp_gradient", gradient_with_a_wrong_loss, "only the field loss is wrong"),
        ("accuracy", accuracy_tripled, "always 3 times too large"),
        ("accuracy", accuracy_without_the_last_row, "without its last row"),
        ("softmax", softmax_that_drops_ties, "only with ties in scores"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_true_cause_is_named_and_no_other(operation, wrong, cause):
    causes = [failure.cause for failure in failures(operation, wrong)]
    assert cause in causes[0]
    assert not any("not converged" in text for text in causes)


def discriminant_with_shrinkage_reversed_when_wide(X, y, shrinkage=0.0, queries=None):
    is_reversed = X.shape[1] > len(X) and 0 < shrinkage < 1
    return generative.linear_discriminant(
        X, y, shrinkage=1 - shrinkage if is_reversed else shrinkage, queries=queries
    )


def test_a_variant_that_only_leaves_the_failing_case_unjudged_is_not_the_cause():
    wrong = discriminant_with_shrinkage_reversed_when_wide
    [failure] = report_of("linear_discriminant", wrong, level="core").failures
    assert failure.cause.startswith("only with more columns than rows: the shrinkage is taken as")
    assert not failure.declare


def test_a_mistake_that_is_near_a_pitfall_is_not_taken_for_it():
    def id3_tree(X, y, max_depth=1000, min_gain=0.0, queries=None):
        least = min_gain * np.log2(max(2, len(set(y))))
        return trees.id3_tree(X, y, max_depth=max_depth, min_gain=least, queries=queries)

    assert [(one.pitfall, "min_gain" in one.cause) for one in failures("id3_tree", id3_tree)] == [("", True)]


def test_a_trait_that_the_failing_cases_share_by_chance_is_refuted():
    def softmax(scores):
        return odds.softmax(scores) * (1.01 if len(scores) > 9 else 1)

    draws = SeededDraws("ties")
    # Here every long case has ties, and no short one has.
    long = [np.append(draws.bell(size), [0.5, 0.5]) for size in range(20, 36)]
    short = [draws.bell(2 + number % 3) for number in range(40)]
    among = [Case(f"softmax/own/{n}", "own", "core", {"scores": one}) for n, one in enumerate(long + short)]
    [failure] = report_of("softmax", softmax, among=among).failures
    assert failure.cause.startswith("only when len(scores) is 10 or more: the answer is always 1.01 times")


def test_one_failing_input_is_too_little_evidence_for_a_cause():
    only = next(case.inputs["scores"] for case in cases("softmax") if case.level == "core" and case.rows > 4)

    def softmax(scores):
        return odds.softmax(-scores if np.array_equal(scores, only) else scores)

    assert [failure.cause for failure in report_of("softmax", softmax, level="core").failures] == [""]


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_reference_passes_variations_of_the_cases(name):
    """A check that was unfair on one would refute true causes."""
    operation = load(name)
    small = [case.inputs for case in cases(name) if case.level == "core" and case.size < 100]
    drawn = variations(SeededDraws(name), operation, small, small, 14) if small else ()
    varied = [
        Case(f"{name}/varied", "varied", "core", one) for one in drawn if admits(operation, one, "core")
    ]
    assert varied and not first_rejection(name, reference_functions()[name], among=varied)


def test_cases_that_need_no_answer_set_no_condition():
    assert [one.cause for one in failures("roc_auc", lambda y_true, scores: None)] == [""]


def test_sparing_the_trivial_cases_is_no_condition():
    def softmax(scores):
        powers = 2.0 ** (scores - scores.max())
        return powers / powers.sum()

    assert [one.cause for one in report_of("softmax", softmax, level="core").failures] == [""]


def test_a_crash_and_a_wrong_value_are_told_apart():
    def regression_tree(X, y, max_depth=1000, queries=None):
        first_rows = {tuple(row): number for number, row in enumerate(X)}
        del first_rows[tuple(X[0])]
        if len(first_rows) < len(X) - 1:
            first_rows[tuple(X[0])]
        return trees.regression_tree(X, y, max_depth=max_depth + 1, queries=queries)

    by_kind = {bool(failure.error): failure for failure in failures("regression_tree", regression_tree)}
    assert "max_depth + 1" in by_kind[False].cause or "level" in by_kind[False].cause
    crash = by_kind[True]
    assert "test_causes.py" in crash.error and crash.error.endswith("first_rows[tuple(X[0])]")
    assert "with duplicate rows" in crash.cause + crash.special


def test_a_bug_does_not_hide_a_variant():
    def entropy(counts):
        shares = counts[counts > 0] / counts.sum()
        return -np.sum(shares * np.log(shares)) + (len(counts) == 3)

    variant, bug = failures("entropy", entropy)
    assert variant.declare == ["entropy.log_base=e"]
    assert not bug.declare and len(bug.inputs["counts"]) == 3


def test_a_pitfall_does_not_hide_a_variant():
    bug, variant = failures("relative_entropy", lambda p, q: np.sum(p * np.log(p / q)))
    assert "0 times infinity" in bug.cause
    assert variant.declare == ["relative_entropy.log_base=e"]


def test_a_reduced_input_keeps_the_stress_that_made_it_fail():
    def least_squares(X, y):
        design = np.column_stack([np.ones(len(X)), X])
        return np.linalg.pinv(design.T @ design) @ design.T @ y

    offsets = [case for case in cases("least_squares") if case.family in ("offset", "ordinary")]
    [failure] = report_of("least_squares", least_squares, among=offsets).failures
    assert failure.requirement == "least_squares.offset"
    assert np.ptp(failure.inputs["X"], axis=0).all()


def test_the_whole_input_is_in_the_html_report(project):
    project.module("def softmax(scores): return np.exp(scores) / np.exp(scores[:40]).sum()")
    run = project.check("my_ml.py --html report.html")
    assert "The whole input is in the report" in run.output
    failure = next(one for one in run.report["failures"] if one["requirement"] == "softmax.large_inputs")
    assert repr(failure["inputs"]["scores"][-1]) in Path("report.html").read_text("utf-8")

"""The textbook forms get the verdicts that the chapter promises, and the reference handles its edge cases."""

import itertools

import numpy as np
import pytest

from mlconform import judge
from mlconform.chapters.losses.pitfalls import forecasts, margins, medians, residuals
from mlconform.document.exact import formula
from mlconform_reference.losses import log_loss, mean_squared_error
from support import broken, report_of

pytestmark = pytest.mark.chapter("losses")


def failures(operation, implementation):
    report = report_of(operation, implementation, diagnose=False)
    return {rule.partition(".")[2] for rule in broken(report)}


@pytest.mark.parametrize(
    ("operation", "implementation", "robust_rules"),
    [
        ("logistic_loss", margins.as_printed, {"overflow", "tails"}),
        ("log_loss", forecasts.both_logarithms, {"certain_and_right"}),
        ("mean_squared_error", residuals.multiplied_out, {"offset"}),
        ("mean_squared_error", residuals.wrapped_squares, {"storage"}),
    ],
)
def test_a_textbook_form_is_only_fragile(operation, implementation, robust_rules):
    assert failures(operation, implementation) == robust_rules


def test_only_certainty_exposes_a_tiny_clip():
    def clipped(y, p):
        return log_loss(y, np.clip(p, 1e-15, 1 - 1e-15))

    assert failures("log_loss", clipped) == {"certain_and_wrong", "extremes"}


@pytest.mark.parametrize("slope", [-1.01, 0.01])
def test_a_slope_outside_the_kink_is_rejected(slope):
    assert failures("hinge_subgradient", lambda m: np.where(m == 1, slope, -1.0 * (m < 1))) == {"kink"}


def test_a_row_of_weight_zero_is_absent_even_if_its_loss_is_infinite():
    assert log_loss([1, 1], [0, 0.5], sample_weight=[0, 1]) == pytest.approx(np.log(2))


def test_the_reference_widens_narrow_arrays():
    assert mean_squared_error(np.uint8([10, 50]), np.uint8([30, 50])) == 200


@pytest.mark.parametrize("storage", ["uint8", "a guess"])
def test_a_storage_that_cannot_hold_the_values_is_refused(storage):
    with pytest.raises(ValueError, match="storage"):
        mean_squared_error([300], [0], storage=storage)


def test_exactly_the_minimisers_of_the_absolute_error_are_medians():
    values, candidates = [4, 0, 2, 2], np.arange(-1, 6)
    for weights in filter(any, itertools.product([0, 1, 2], repeat=4)):
        errors = np.array([formula.distance_total(t, values, list(weights)) for t in candidates.tolist()])
        passes = [judge("weighted_median", (values, weights), t).passed for t in candidates]
        assert passes == (errors == errors.min()).tolist()


@pytest.mark.parametrize(
    ("operation", "inputs", "right", "fault", "wrong", "rule"),
    [
        (
            "brier_score",
            ([1, 1], [0.75, 0.75]),
            0.0625,
            forecasts.least_label_is_negative,
            0.5625,
            "one_class",
        ),
        (
            "weighted_median",
            ([0, 10, 50], [1, 1, 1]),
            10,
            medians.averaged_with_the_next,
            30,
            "equal_weights",
        ),
    ],
)
def test_a_fault_that_libraries_have_had_fails(operation, inputs, right, fault, wrong, rule):
    assert fault(*map(np.array, inputs)) == wrong
    assert [judge(operation, inputs, answer).verdict for answer in (right, wrong)] == ["conforms", "fails"]
    assert rule in failures(operation, fault)

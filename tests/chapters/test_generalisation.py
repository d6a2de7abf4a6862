"""The test of chance keeps its promise, and faults too subtle for the page are caught."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler, minmax_scale

from mlconform.chapters.generalisation.chance import FALSE_ALARM, surprise
from mlconform.chapters.generalisation.scaler_checks import Scaling
from mlconform.document.exact import formula
from mlconform.vocabulary.operation import Trial
from mlconform_reference import generalisation as reference
from support import AMPLE_SECONDS, broken, cases, report_of

pytestmark = pytest.mark.chapter("generalisation")


@pytest.mark.parametrize(
    ("draws", "rate"), [(48, Fraction(1, 2)), (150, Fraction(1, 4)), (150, Fraction(1, 22))]
)
def test_the_exact_binomial_tail_is_below_the_promised_rate(draws, rate):
    alarms = [k for k in range(draws + 1) if surprise(k, draws, float(rate)) > 1]
    assert 0 < sum(math.comb(draws, k) * rate**k * (1 - rate) ** (draws - k) for k in alarms) < FALSE_ALARM


def test_the_exact_hypergeometric_tail_is_below_the_promised_rate():
    rows, part, group = 1000, 200, 250
    alarms = [k for k in range(part + 1) if surprise(k, group, part / rows) > 1]
    ways = sum(math.comb(part, k) * math.comb(rows - part, group - k) for k in alarms)
    assert 0 < Fraction(ways, math.comb(rows, group)) < FALSE_ALARM


def test_the_formula_passes_with_nearly_all_its_budget_to_spare():
    for case in cases("standardize"):
        X = case.inputs["X"]
        if case.rows < 20 and np.ptp(X, axis=0).all():
            exact = np.array([[formula.standard_score(u, x, 0) for u in x.tolist()] for x in X.T]).T
            trial = Trial(case.inputs, None, {"ddof": "0", "dtype": "float64"}, case.level)
            assert Scaling(trial).compare(exact, X, "").ratio < 0.05


def rotated(rows, validation_share, test_share, seed):
    dealt = np.roll(rows, seed % len(rows))
    return np.split(
        dealt, [round(len(rows) * share) for share in (1 - validation_share - test_share, 1 - test_share)]
    )


def fixed_seed(rows, validation_share, test_share, seed):
    return reference.split(rows, validation_share, test_share, seed=0)


def one_row_lost(rows, validation_share, test_share):
    return reference.split(rows[:1024], validation_share, test_share, seed=0)


class StaleVariance(StandardScaler):
    def fit(self, X):
        super().fit(X).var_ = X.var(axis=0, ddof=1)
        return self


class ShortcutSkipsTheMean(StandardScaler):
    def fit_transform(self, X):
        return X / self.fit(X).scale_


class InverseFromTheMaximum(MinMaxScaler):
    def inverse_transform(self, X):
        return X * self.data_max_ + self.data_min_


SUBTLE = {
    "stale_variance": ("standardize", StaleVariance),
    "shortcut": ("standardize", ShortcutSkipsTheMean),
    "inverse": ("min_max_scale", InverseFromTheMaximum),
    "padded_variance": ("standardize", lambda X: (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0) + 1e-14)),
    "clipped": ("standardize", lambda X: reference.standardize(X)["standardized"].clip(-10, 10)),
    "rotated": ("split", rotated),
    "fixed_seed": ("split", fixed_seed),
    "one_row_lost": ("split", one_row_lost),
    "swapped_shares": ("split", lambda rows, first, second: reference.split(rows, second, first, seed=0)),
    "rounded_gap": ("generalization_gap", lambda train, test: round(test.mean() - train.mean(), 12)),
    "rounded_errors": ("select_hyperparameter", lambda errors: errors.round(8).argmin()),
    "errors_below_one": ("select_hyperparameter", lambda errors: np.minimum(errors, 1).argmin()),
}


@pytest.mark.parametrize(("operation", "wrong"), SUBTLE.values(), ids=SUBTLE)
def test_a_subtle_fault_fails_core(operation, wrong):
    assert broken(report_of(operation, wrong, level="core", diagnose=False, ladder_seconds=AMPLE_SECONDS))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1, 1, 2], 0.25, 0.25), "distinct"),
        ((range(10), 0.5, 0.5), "empty"),
        ((range(10), -1, 0.2), "above 0"),
    ],
)
def test_the_reference_refuses_an_impossible_split(arguments, message):
    with pytest.raises(ValueError, match=message):
        reference.split(*arguments)


@pytest.mark.parametrize("n_folds", [1, 4, 2.5])
def test_the_reference_refuses_an_impossible_number_of_folds(n_folds):
    with pytest.raises(ValueError, match="n_folds"):
        reference.k_fold([0, 1, 2], n_folds)


@pytest.mark.parametrize("ends", [(1, 1), (1, 0), (0, 1, 2)])
def test_the_reference_refuses_a_range_that_is_none(ends):
    with pytest.raises(ValueError, match="ends"):
        reference.min_max_scale([[0], [1]], ends=ends)


def test_a_function_that_takes_only_a_tuple_as_its_range_is_not_accused():
    assert not broken(report_of("min_max_scale", minmax_scale, level="core", diagnose=False))

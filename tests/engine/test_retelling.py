"""Faults that show only with a history, in another storage, at a default or at a large size."""

from typing import ClassVar

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator

from mlconform.engine.retelling.ladder import rungs
from mlconform.engine.retelling.retell import allow_continued_fits
from mlconform_reference import regression, trees
from support import AMPLE_SECONDS, broken, cases, report_of, run_of


class Ridge:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def table(self, X):
        return np.asarray(X, dtype=float)

    def fit(self, X, y):
        X, y = self.table(X), np.asarray(y, dtype=float)
        self.centre = self.centre_of(X)
        A = np.vstack([X - self.centre, np.sqrt(self.strength()) * np.eye(X.shape[1])])
        self.w = np.linalg.lstsq(A, np.append(y - y.mean(), np.zeros(X.shape[1])))[0]
        self.mean = y.mean()
        return self

    def centre_of(self, X):
        return X.mean(axis=0)

    def strength(self):
        return self.alpha

    def predict(self, X):
        return (self.table(X) - self.centre) @ self.w + self.mean


class KeepsItsCentre(Ridge):
    def centre_of(self, X):
        return self.centre if len(getattr(self, "centre", ())) == X.shape[1] else X.mean(axis=0)


class SharesItsWeights(Ridge):
    shared: ClassVar[dict] = {}
    w = property(lambda self: self.shared["w"], lambda self, w: self.shared.update(w=w))


class WearsOut(Ridge):
    def predict(self, X):
        self.asked = getattr(self, "asked", 0) + 1
        return super().predict(X) + (self.asked > 4)


class ReadsMemoryInOrder(Ridge):
    def table(self, X):
        return np.ravel(X, order="K").reshape(X.shape).astype(float)


class DropsZerosFromTheMean(Ridge):
    def fit(self, X, y):
        self.stored = np.maximum(X.getnnz(axis=0), 1) if sparse.issparse(X) else X.shape[0]
        return super().fit(X, y)

    def table(self, X):
        return X.toarray() if sparse.issparse(X) else super().table(X)

    def centre_of(self, X):
        return X.sum(axis=0) / self.stored


class FitsTheFirstRows(Ridge):
    def fit(self, X, y):
        return super().fit(X[:30_000], y[:30_000])


class PredictsOneBatch(Ridge):
    def predict(self, X):
        return super().predict(X) * (np.arange(len(X)) < 3000)


class UsesTheFirstColumns(Ridge):
    def table(self, X):
        return super().table(X) * (np.arange(X.shape[1]) < 200)


class KnowsItsRows(Ridge):
    """It takes the same rows for the same data."""

    def fit(self, X, y):
        return self if np.array_equal(getattr(self, "X", None), X) else self.fit_anew(X, y)

    def fit_anew(self, X, y):
        self.X = np.array(X)
        return super().fit(X, y)


class KnowsItsArray(Ridge):
    def fit(self, X, y):
        is_known, self.X = getattr(self, "X", None) is X, X
        return self if is_known else super().fit(X, y)


class KeepsItsFirstPenalty(Ridge, BaseEstimator):
    def strength(self):
        return vars(self).setdefault("first_alpha", self.alpha)


class ReadsColumnsAsRows(Ridge):
    def table(self, X):
        if not sparse.issparse(X):
            return super().table(X)
        return X.toarray() if X.format == "csr" else X.T.toarray().reshape(X.shape)


class WeighsOnlyNarrowRows(Ridge):
    def fit(self, X, y, sample_weight=None):
        weights = sample_weight if X.shape[1] <= 40 else None
        fit = regression.ridge(X, y, self.alpha, sample_weight=weights)
        self.centre, self.w, self.mean = 0, fit["weights"], fit["intercept"]
        return self


def retold(operation, implementation, seconds=AMPLE_SECONDS):
    # A third of the cases is enough to be retold.
    return report_of(
        operation, implementation, level=None, among=core(operation)[::3], ladder_seconds=seconds
    )


def core(operation):
    return [case for case in cases(operation) if case.level == "core"]


def test_right_code_passes_and_its_reach_is_reported():
    report = retold("ridge", Ridge)
    assert not broken(report)
    assert report.reach["rows"] > 50_000 and report.reach["queries"] > 5000 and report.reach["columns"] > 256


@pytest.mark.parametrize(
    ("wrong", "requirement", "cause"),
    [
        (KeepsItsCentre, "independent_calls", "on a second fit"),
        (KnowsItsRows, "independent_calls", "on a second fit"),
        (KnowsItsArray, "independent_calls", "on a second fit"),
        (KeepsItsFirstPenalty, "independent_calls", "after one with other settings"),
        (SharesItsWeights, "independent_calls", "when a second model is fitted"),
        (WearsOut, "independent_calls", "between other calls"),
        (ReadsMemoryInOrder, "any_storage", "in Fortran order"),
        (DropsZerosFromTheMean, "any_storage", "a sparse matrix"),
        (ReadsColumnsAsRows, "any_storage", "a CSC matrix"),
        (WeighsOnlyNarrowRows, "large_inputs", "with sample_weight past 40 columns"),
        (FitsTheFirstRows, "large_inputs", "past 30,000 rows"),
        (PredictsOneBatch, "large_inputs", "past 3,000 queries"),
        (UsesTheFirstColumns, "large_inputs", "past 200 columns"),
    ],
)
def test_a_fault_is_caught_and_named(wrong, requirement, cause):
    report = retold("ridge", wrong, AMPLE_SECONDS * (requirement == "large_inputs"))
    [failure] = [failure for failure in report.failures if failure.level == "core"]
    assert failure.requirement == f"ridge.{requirement}"
    assert cause in failure.cause


class OwnParameters(Ridge):
    def get_params(self):
        return self.w, self.mean

    def set_params(self, w, mean):
        self.w, self.mean = w, mean


def centres_in_place(X, y, penalty):
    fit = regression.ridge(X, y, penalty)
    X -= X.mean(axis=0)
    return fit


@pytest.mark.parametrize(
    ("right", "declared"), [(OwnParameters, {}), (centres_in_place, {"inputs": "in_place"})]
)
def test_a_history_accuses_no_right_code(right, declared):
    run = run_of("ridge", right, declared, among=core("ridge")[::3], ladder_seconds=0)
    assert "ridge.independent_calls" in run.judged().keys() - run.failing()


def test_a_fit_that_continues_is_a_variant():
    run = run_of("ridge", KeepsItsCentre, among=core("ridge")[::3], ladder_seconds=0)
    allow_continued_fits(run)
    assert not run.failing() and run.declared["second_fit"] == "continues"
    declared = {"second_fit": "continues"}
    assert not run_of("ridge", KeepsItsCentre, declared, among=core("ridge")[::3], ladder_seconds=0).failing()


def test_a_slow_target_has_a_shorter_reach_and_no_failure():
    report = retold("ridge", FitsTheFirstRows, seconds=0)
    assert not broken(report) and report.reach["rows"] < 1000


@pytest.mark.parametrize("error", [MemoryError, RecursionError, ValueError])
def test_running_out_of_room_or_refusing_ends_the_climb(error):
    def accuracy(y_true, y_pred):
        if len(y_true) > 2000:
            raise error
        return np.mean(y_true == y_pred)

    report = retold("accuracy", accuracy)
    assert not broken(report) and 1000 < report.reach["rows"] < 2000


def test_integers_that_wrap_around_are_only_fragile():
    report = report_of(
        "mean_squared_error", lambda y_true, y_pred: np.mean((y_true - y_pred) ** 2), ladder_seconds=0
    )
    assert broken(report) == ["mean_squared_error.narrow_storage"]
    assert "with uint8 data" in report.failures[0].cause


def test_an_array_that_takes_the_type_of_another_shows():
    def mean_absolute_error(y_true, y_pred):
        return np.mean(np.abs(y_true * 1.0 - y_pred.astype(y_true.dtype)))

    report = report_of("mean_absolute_error", mean_absolute_error, ladder_seconds=0)
    assert broken(report) == ["mean_absolute_error.narrow_storage"]
    assert "with int64 data" in report.failures[0].cause


@pytest.mark.parametrize("ignored", ["y_true", "y_pred", "sample_weight"])
def test_a_cache_that_ignores_an_input_fails(ignored):
    known = {}

    def mean_absolute_error(y_true, y_pred, sample_weight=None):
        given = {"y_true": y_true, "y_pred": y_pred, "sample_weight": sample_weight}
        key = repr(
            [
                np.shape(value) if name == ignored else np.array(value).tolist()
                for name, value in given.items()
            ]
        )
        return known.setdefault(key, np.average(np.abs(y_true - y_pred), weights=sample_weight))

    twins = [case for case in cases("mean_absolute_error") if case.family == "one_input_changed"]
    assert run_of("mean_absolute_error", mean_absolute_error, among=twins).failing()


def test_a_cutoff_that_grows_with_the_rows_is_found_in_float32():
    def fit(cutoff):
        def least_squares(X, y):
            A = np.column_stack([np.ones(len(X)), X]).astype(float)
            lengths = np.where(A.any(axis=0), np.linalg.norm(A, axis=0), 1) ** (not cutoff(X))
            return np.linalg.lstsq(A / lengths, y.astype(float), rcond=cutoff(X) or None)[0] / lengths

        retellings = run_of("least_squares", least_squares, ladder_seconds=AMPLE_SECONDS).retold
        return [one.call.case.id for one in retellings if not one.finding.passed]

    assert fit(lambda X: 0) == []
    assert "ladder_float32" in "".join(
        fit(lambda X: len(X) * np.finfo(X.dtype if X.dtype.kind == "f" else float).eps)
    )


class Nearest:
    """It takes any labels."""

    def __init__(self, k=3):
        self.k = k

    def fit(self, X, y):
        self.X, (self.classes_, self.y) = np.array(X, dtype=float), np.unique(y, return_inverse=True)

    def positions(self, X):
        nearest = ((X[:, None] - self.X) ** 2).sum(axis=2).argsort(axis=1)[:, : self.k]
        return np.array([np.bincount(votes).argmax() for votes in self.y[nearest]])

    def predict(self, X):
        return self.classes_[self.positions(X)]


class CutsLabelsShort(Nearest):
    def predict(self, X):
        answers = np.full(len(X), self.classes_[0])
        answers[:] = super().predict(X)
        return answers


class DropsUnlabelledRows(Nearest):
    def fit(self, X, y):
        kept = np.array([str(label) != "-1" for label in y])
        super().fit(X, y)
        self.X, self.y = self.X[kept], self.y[kept]


class OnlyNumbered(Nearest):
    def fit(self, X, y):
        super().fit(X, np.asarray(y, dtype=int))


@pytest.mark.parametrize(
    ("model", "failing"),
    [
        (Nearest, []),
        (OnlyNumbered, []),
        (CutsLabelsShort, ["knn.any_storage"]),
        (DropsUnlabelledRows, ["knn.any_storage"]),
    ],
)
def test_other_labels_are_judged_where_they_are_taken(model, failing):
    assert broken(retold("knn", model, seconds=0)) == failing


@pytest.mark.parametrize(
    ("meant", "failing"), [(1000, []), (2, ["stated_defaults"]), (20, ["stated_defaults"])]
)
def test_a_default_must_act_as_it_is_stated(meant, failing):
    def regression_tree(X, y, queries=None, max_depth=None):
        return trees.regression_tree(
            X, y, queries=queries, max_depth=meant if max_depth is None else max_depth
        )

    assert broken(retold("regression_tree", regression_tree)) == [
        f"regression_tree.{name}" for name in failing
    ]


def test_rungs_alternate_between_powers_of_four_and_odd_sizes():
    sizes = rungs(50_000, seed=0)
    assert sizes[1::2] == [1024, 16_384] and all(size % 2 for size in sizes[::2])
    assert sizes != rungs(50_000, seed=1)


def test_a_baseline_does_not_compare_the_reach(project):
    project.module("def accuracy(y_true, y_pred): return np.mean((y_true == y_pred)[:30_000])")
    assert project.check("my_ml.py --timeout 100").status == 1
    project.check("my_ml.py --timeout 100 --baseline known.json --update-baseline")
    assert project.check("my_ml.py --timeout 100 --baseline known.json").status == 0
    # It is now too slow to get as far as its fault.
    project.module(
        "import time\n"
        "def accuracy(y_true, y_pred):\n"
        "    time.sleep(0.6 * (len(y_true) > 1000))\n"
        "    return np.mean((y_true == y_pred)[:30_000])"
    )
    slow = project.check("my_ml.py --baseline known.json")
    assert (slow.status, slow.report["reach"]["accuracy"]["rows"] < 30_000) == (0, True), slow.output

"""A failure in another version of a library is noticed unless a finding covers it."""

from functools import cache

import pytest

from libraries.explain import unexplained
from mlconform import check
from mlconform.site.libraries import libraries


def flat_machine(X, y, C):
    return {"weights": [0.0] * X.shape[1], "intercept": 0.0}


def missing_binding(X, y, C):
    raise AttributeError("module 'mlpack' has no attribute 'linear_svm'")


@cache
def report_on(machine):
    return check(machine, "linear_svm", only=["linear_svm.objective"])


@pytest.mark.parametrize(
    ("name", "machine", "explained"),
    [("mlpack", flat_machine, True), ("mlpack", missing_binding, False), ("sklearn", flat_machine, False)],
)
def test_only_a_known_wrong_answer_is_explained(name, machine, explained):
    report = report_on(machine)
    assert report.failures
    assert list(unexplained(libraries()[name], report)) == ([] if explained else report.failures)

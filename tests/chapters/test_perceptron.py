"""The mistake bound is the true one, and a perceptron is held only to what it was given."""

import math

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

import mlconform
from mlconform.oracles.perceptron import mistake_bound
from mlconform_reference.linear_classifiers import perceptron
from support import broken, cases, report_of

pytestmark = pytest.mark.chapter("linear_classifiers")

BITS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


def test_the_bounds_of_and_and_of_xor():
    assert mistake_bound({"X": BITS, "y": np.array([0, 0, 0, 1])}) == pytest.approx(51)
    assert mistake_bound({"X": BITS, "y": np.array([0, 1, 1, 0])}) == math.inf


def test_the_bound_finds_the_nearest_rows_among_many():
    x = np.append(np.linspace(1, 2, 5000), 0.5)
    inputs = {"X": np.append(x, -x)[:, None], "y": np.repeat([1, 0], len(x))}
    assert mistake_bound(inputs) == pytest.approx(5 / 0.5**2, rel=1e-2)


def test_the_reference_stays_within_the_bound_itself():
    for case in cases("perceptron"):
        assert 0 < perceptron(case.inputs["X"], case.inputs["y"])["mistakes"] <= mistake_bound(case.inputs)


def test_scikit_learn_passes_core():
    report = report_of("perceptron", Perceptron, level="core")
    assert report.cases
    assert not broken(report)


def test_a_fit_is_judged_only_where_it_had_to_separate():
    wrong = {"weights": [1, 1], "intercept": -0.5, "labels": [0, 1, 1, 1]}
    assert mlconform.judge("perceptron", (BITS, [0, 0, 0, 1]), wrong).verdict == "fails"
    assert mlconform.judge("perceptron", {"X": BITS, "y": [0, 0, 0, 1], "steps": 2}, wrong)
    assert mlconform.judge("perceptron", (BITS, [0, 1, 1, 0]), wrong)


def test_mistakes_that_are_counted_by_the_pass_get_a_larger_bound():
    inputs = np.tile([[-1.0], [1]], (50, 1)), np.arange(100) % 2
    answer = {"weights": [100], "mistakes": 100}
    assert not mlconform.judge("perceptron", inputs, answer).findings["perceptron.mistake_bound"].passed
    assert mlconform.judge("perceptron", inputs, answer, declare={"updates": "each_pass"})


def test_the_reference_says_when_it_cannot_separate():
    with pytest.warns(RuntimeWarning, match="not be separable"):
        assert not perceptron(BITS, [0, 1, 1, 0], steps=20)["converged"]

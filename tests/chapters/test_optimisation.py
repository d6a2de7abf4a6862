import itertools

import numpy as np
import pytest

from mlconform.document.exact import formula
from mlconform.oracles.descent import true_iterates
from mlconform_reference.optimisation import gradient_descent
from support import AMPLE_SECONDS, cases, run_of

pytestmark = pytest.mark.chapter("optimisation")


def test_each_true_iterate_is_the_formula_applied_to_the_last():
    small = [case.inputs for case in cases("gradient_descent") if case.family in ("few_steps", "saddle")]
    assert small
    for inputs in small:
        iterates = true_iterates(inputs)
        assert len(iterates) == inputs["steps"] + 1
        assert (iterates[0] == inputs["start"]).all()
        for before, after in itertools.pairwise(iterates):
            expected = formula.descent_step(inputs["A"], inputs["c"], before, inputs["step"])
            assert np.abs(after - expected).max() <= 1e-15 * np.abs(iterates).max()


def test_a_cap_on_the_steps_is_caught_and_counted():
    def capped(A, c, start, step, steps):
        return gradient_descent(A, c, start, step, min(steps, 1000))["weights"]

    run = run_of("gradient_descent", capped, level="core", ladder_seconds=AMPLE_SECONDS)
    assert [told.cause for told in run.retold if not told.finding.passed] == ["past 1,000 steps"]


def test_the_reference_says_that_it_diverged():
    with pytest.raises(OverflowError, match="diverged"):
        gradient_descent([[2]], [0], [1], 1.5, 2000)


def test_the_reference_refuses_an_asymmetric_matrix():
    with pytest.raises(ValueError, match="symmetric"):
        gradient_descent([[2, 1], [0, 2]], [0, 0], [1, 1], 0.1, 1)

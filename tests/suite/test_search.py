"""A search counts only the cases that it judged, and one that judged none is no pass."""

import numpy as np
import pytest

import mlconform
from mlconform.document.examples import reference_functions
from mlconform.engine.search import NothingGenerated, explore
from support import cases, run_of


def only_on_seeded_cases(z):
    if not any(np.array_equal(z, case.inputs["z"]) for case in cases("sigmoid") if case.family == "ordinary"):
        raise NotImplementedError
    return reference_functions()["sigmoid"](z)


def narrowed(requirement, implementation=None):
    operation = requirement.partition(".")[0]
    return run_of(operation, implementation or reference_functions()[operation]).narrowed({requirement})


def test_every_example_judges_the_requirement():
    run = narrowed("entropy.absent_classes")
    calls = explore(run, ["ordinary", "absent_classes"], examples=10, seed=0)
    assert ["entropy.absent_classes" in call.findings(run.conventions) for call in calls] == [True] * 10


@pytest.mark.parametrize("families", [[], ["ordinary"]], ids=["no family", "no fitting case"])
def test_a_property_with_no_example_fails(families):
    with pytest.raises(NothingGenerated):
        explore(narrowed("sigmoid.overflow"), families, examples=2, seed=0)


def test_a_declined_case_is_no_example():
    with pytest.raises(NothingGenerated):
        explore(narrowed("sigmoid.value", only_on_seeded_cases), ["repeated_values"], examples=2, seed=0)


def test_the_report_says_when_a_search_judged_nothing():
    report = mlconform.check(only_on_seeded_cases, "sigmoid", only=["sigmoid.value"], search=0.01)
    assert "--search ended early: Hypothesis generated no case of sigmoid" in str(report)

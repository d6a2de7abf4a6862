"""Each law rejects something, accuses no declared variant, and fails if it is left with no example."""

import hypothesis
import numpy as np
import pytest

from laws import wrong
from laws.ball import Ball
from laws.catalogue import all_laws, run_on_right
from laws.implementation import Implementation, Served, reference
from mlconform.chapters import load_pitfalls
from mlconform.document.spec import spec
from mlconform.strategies import scores
from right import all_right
from support import in_chapter, of_operation

# A search ends at its first counterexample, so the limit costs nothing.
LAWS = all_laws(examples=2000)


@pytest.mark.parametrize("law", [in_chapter(law.chapter, law, name=law.name) for law in LAWS])
def test_the_law_rejects_its_wrong_implementation(law):
    operation, name = law.rejects.split(".")
    known = vars(wrong) | {pitfall.name: pitfall.function for pitfall in load_pitfalls(operation)}
    with pytest.raises((AssertionError, pytest.skip.Exception)) as ended:
        law.run(operation, Served.in_process(operation, known[name]))
    assert ended.type is AssertionError, ended.value


@pytest.mark.parametrize("law", [in_chapter(law.chapter, law, name=law.name) for law in LAWS])
def test_the_law_names_a_theorem_and_variants_of_the_spec(law):
    variants = {name for operation in law.operations for name in spec().conventions_of[operation]}
    assert law.theorem in (None, *spec().theorems)
    assert set(law.whatever) <= variants


def test_every_chapter_with_operations_has_laws():
    assert {each.chapter for each in spec().signatures.values()} <= {law.chapter for law in LAWS}


@pytest.fixture(scope="module")
def quick_laws():
    return all_laws(examples=4)


@pytest.mark.parametrize(
    "one",
    [
        of_operation(one.operation, one, name=one.name)
        for one in all_right()
        if one.declare.keys() - {"dtype"}
    ],
)
def test_no_law_accuses_a_declared_variant(one, quick_laws):
    """tests/benchmarks/laws.py does the same for every right implementation, at length."""
    run_on_right(one, quick_laws)


def test_a_law_that_generates_nothing_fails():
    ml = Implementation(reference)

    @hypothesis.given(scores(2))
    def outside_the_core_domain(z):
        assert ml.sigmoid(z + 100) <= 1

    with pytest.raises(hypothesis.errors.Unsatisfiable), ml.skipping_if_all_is_declined():
        outside_the_core_domain()


def declining(z):
    raise NotImplementedError("not today")


@pytest.mark.parametrize(
    ("operation", "implementation", "declare", "use", "reason"),
    [
        ("sigmoid", declining, {}, lambda ml: ml.sigmoid([0]), "not today"),
        ("sigmoid", np.tanh, {}, lambda ml: ml.logit([0.5]), "does not offer logit"),
        (
            "f1",
            lambda y_true, y_pred: 1,
            {},
            lambda ml: ml.f1([1], [1], sample_weight=[2]),
            "take sample_weight",
        ),
        (
            "knn",
            lambda X, y, k, queries: y,
            {},
            lambda ml: ml.knn([[0]], [0], 1, [[0]]).distances,
            "show distances",
        ),
        ("standardize", lambda X: X, {"ddof": 1}, lambda ml: ml.standardize([[0], [1]]), "ddof=1"),
    ],
)
def test_a_law_is_skipped_with_the_reason(operation, implementation, declare, use, reason):
    ml = Implementation(lambda _: Served.in_process(operation, implementation, declare))

    @hypothesis.given(hypothesis.strategies.none())
    def some_law(_):
        use(ml)

    with pytest.raises(pytest.skip.Exception, match=reason), ml.skipping_if_all_is_declined():
        some_law()


def test_a_ball_admits_its_budget_and_no_more():
    one = Ball(1, 0.125)
    assert one == 1.125 and one != 1.25
    assert one * one == 1.125**2 and one * one != 1.3
    assert one - one <= -0.25 and not one - one <= -0.3
    assert Ball(np.nan, 1) != 0

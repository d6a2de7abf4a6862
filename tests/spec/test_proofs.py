import pytest

from in_numbers import everything_claimed, verdict
from mlconform.document.formulas import formula_sources
from mlconform.document.proofs import prove
from mlconform.document.spec import spec
from support import in_chapter

THEOREMS = [
    in_chapter(chapter.name, theorem, name=theorem.id)
    for chapter in spec().chapters.values()
    for theorem in chapter.theorems
]


@pytest.mark.parametrize("theorem", THEOREMS)
def test_theorem_is_proved(theorem):
    assert prove(theorem).undecided == []


@pytest.mark.parametrize("theorem", THEOREMS)
def test_theorem_holds_in_numbers(theorem):
    """A second opinion on the prover, which also shows that the assumptions can be met."""
    assert verdict(theorem, everything_claimed(theorem), count=6) == ("true", None)


@pytest.mark.parametrize(
    ("theorem", "wrong"),
    [
        ("sigmoid-inverse", "sigmoid(z) = 1 / (1 + exp(z))"),
        ("sigmoid-slope", "sigmoid(z) = 1 / (1 + exp(-2 * z))"),
        ("sigmoid-tails", "log_sigmoid(z) = log(1 + exp(-z))"),
        ("softmax-laws", "softmax(z) = [z[k] / total(z) for k in range(len(z))]"),
        ("ridge-shrinks", "ridge_factor(t, penalty) = t / (t + penalty)"),
    ],
)
def test_a_false_formula_fails_its_proof(theorem, wrong):
    sources = {**formula_sources(), wrong.partition("(")[0]: wrong}
    assert not prove(spec().theorems[theorem], sources).proved

import itertools

import numpy as np
import pytest

import mlconform
from mlconform.chapters.neighbours.checks import probabilities
from mlconform.document.exact import formula
from mlconform.engine.conventions import default_conventions
from mlconform.oracles.neighbours import NeighboursCertificate, separations
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.operation import Trial
from mlconform_reference.neighbours import knn
from right.neighbours import FitAndPredict
from support import cases

pytestmark = pytest.mark.chapter("neighbours")


@pytest.mark.parametrize(
    ("metric", "exact"), [("euclidean", "squared_distance"), ("manhattan", "manhattan_distance")]
)
def test_the_separations_are_the_formula(metric, exact):
    for case in [case for case in cases("knn") if case.family in ("wide", "offset", "close_race")]:
        X, queries = case.inputs["X"], case.inputs["queries"][:2]
        expected = [[getattr(formula, exact)(row, query) for row in X] for query in queries]
        np.testing.assert_allclose(separations(X, queries, metric), expected, rtol=32 * np.finfo(float).eps)


def valid_sets(distances, sizes, k):
    last = sorted(distances)[k - 1]
    nearer, allowed = set(np.flatnonzero(distances < last)), np.flatnonzero(distances <= last)
    return [rows for size in sizes for rows in itertools.combinations(allowed, size) if nearer <= set(rows)]


@pytest.mark.parametrize("level_rows", ["exactly_k", "all"])
def test_exactly_the_outcomes_of_some_valid_set_pass(level_rows):
    draw, conventions = SeededDraws("ties"), {**default_conventions("knn"), "level_rows": level_rows}
    for _ in range(150):
        x, y, k = draw.integers(-2, 2, 7), np.append(draw.integers(0, 2, 4), [0, 1, 2]), draw.integer(1, 7)
        inputs = {"X": x[:, None] * 1.0, "y": y, "k": k, "queries": np.zeros((1, 1))}
        sets = valid_sets(np.abs(x), [k] if level_rows == "exactly_k" else range(k, 8), k)
        valid = {tuple(formula.vote_share(y, np.array(rows), c) for c in range(3)) for rows in sets}
        winners = NeighboursCertificate(Trial(inputs, None, conventions, "core")).winners()[0]
        assert winners.tolist() == [any(shares[c] == max(shares) for shares in valid) for c in range(3)]
        for voters in itertools.combinations_with_replacement(range(3), k):
            shares = np.bincount(voters, minlength=3) / k
            finding = probabilities(Trial(inputs, {"probabilities": shares[None]}, conventions, "core"))
            assert finding.passed == (tuple(shares) in valid)


@pytest.mark.parametrize(("gap", "valid"), [(1e-16, [True, True]), (1e-12, [False, True])])
def test_only_rounding_makes_a_tie(gap, valid):
    inputs = {"X": np.array([[-1.0], [1]]), "y": np.array([0, 1]), "k": 1, "queries": np.array([[gap]])}
    assert (
        NeighboursCertificate(Trial(inputs, None, default_conventions("knn"), "core")).winners()[0].tolist()
        == valid
    )


def test_the_reference_refuses_more_neighbours_than_rows():
    with pytest.raises(ValueError, match="k must be at most"):
        knn([[0], [1]], [0, 1], 3, [[0]])


class OffByOne(FitAndPredict):
    def __init__(self, voters=3):
        self.k = voters + 1


@pytest.mark.parametrize(
    ("model", "theirs", "verdict"), [(FitAndPredict, "k", "conforms"), (OffByOne, "voters", "fails")]
)
def test_a_class_with_only_fit_and_predict_gets_a_verdict(model, theirs, verdict):
    report = mlconform.check(model, operation="knn", map={"n_neighbors": theirs}, only=["knn.vote"])
    assert report.verdict == verdict

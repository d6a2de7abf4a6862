import itertools
from fractions import Fraction

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import mlconform
from mlconform.document.exact import formula
from mlconform.engine.conventions import default_conventions
from mlconform.oracles.neighbours import Means, NeighboursCertificate, Votes, separations
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.operation import Trial
from mlconform_reference.neighbours import knn
from right.neighbours import FitAndPredict
from support import cases, rejects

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


def trial_of(x, y, k, query=0.0, output=None, voter_weights="uniform", **conventions):
    inputs = {"X": np.c_[x] * 1.0, "y": np.array(y), "k": k, "queries": np.array([[query]])}
    conventions = default_conventions("knn") | conventions
    return Trial({**inputs, "voter_weights": voter_weights}, output, conventions, "core")


def winners(trial):
    votes = Votes(NeighboursCertificate(trial), trial["y"])
    return [bool(votes.can_win(np.array([c]))[0]) for c in votes.classes]


def exact_weights(distances, voter_weights):
    if voter_weights == "uniform" or not distances.all():
        return [Fraction(int(voter_weights == "uniform" or not distance)) for distance in distances]
    return [Fraction(1, int(distance)) for distance in distances]


@pytest.mark.parametrize("voter_weights", ["uniform", "distance"])
@pytest.mark.parametrize("level_rows", ["exactly_k", "all"])
def test_exactly_the_outcomes_of_some_valid_set_pass(level_rows, voter_weights):
    draw = SeededDraws("ties")
    for _ in range(60):
        x, y, k = draw.integers(-3, 3, 7), np.append(draw.integers(0, 2, 4), [0, 1, 2]), draw.integer(1, 7)

        def shares_in(rows, x=x, y=y):
            weights = exact_weights(np.abs(x[list(rows)]), voter_weights)
            return tuple(sum(w for w, i in zip(weights, rows) if y[i] == c) / sum(weights) for c in range(3))

        valid = set(
            map(shares_in, valid_sets(np.abs(x), [k] if level_rows == "exactly_k" else range(k, 8), k))
        )
        trial = trial_of(x, y, k, voter_weights=voter_weights, level_rows=level_rows)
        assert winners(trial) == [any(shares[c] == max(shares) for shares in valid) for c in range(3)]
        certificate = NeighboursCertificate(trial)
        votes, means, targets = Votes(certificate, y), Means(certificate, 10.0**y), np.array([1, 10, 100])
        for shares in valid | set(map(shares_in, itertools.combinations(range(7), k))):
            assert votes.can_give(np.array([shares], float), 1e-14)[0] == (shares in valid)
            is_valid = any(targets @ shares == targets @ other for other in valid)
            assert means.can_give(np.array([float(targets @ shares)]), np.array([1e-12]))[0] == is_valid


@pytest.mark.parametrize(("gap", "valid"), [(1e-16, [True, True]), (1e-12, [False, True])])
def test_only_rounding_makes_a_tie(gap, valid):
    assert winners(trial_of([-1, 1], [0, 1], 1, gap)) == valid


def test_a_mean_among_very_many_level_rows_is_held_between_the_extremes():
    trial = trial_of(np.ones(40), np.arange(40.0), 10)
    means = Means(NeighboursCertificate(trial), trial["y"])
    verdicts = [means.can_give(np.array([mean]), np.array([1e-12]))[0] for mean in (4.4, 4.5, 34.5, 34.6)]
    assert verdicts == [False, True, True, False]


class DistancesReversed(KNeighborsClassifier):
    def kneighbors(self, X=None, n_neighbors=None, return_distance=True):
        distances, rows = super().kneighbors(X, n_neighbors)
        return (distances[:, ::-1], rows) if return_distance else rows


class SharesOfHeads(KNeighborsClassifier):
    def predict_proba(self, X):
        return (self._y[self.kneighbors(X)[1]][:, :, None] == np.arange(len(self.classes_))).mean(axis=1)


@pytest.mark.parametrize(
    ("model", "requirement"), [(DistancesReversed, "knn.distances"), (SharesOfHeads, "knn.distance_weights")]
)
def test_one_wrong_output_of_a_class_is_caught(model, requirement):
    assert rejects(requirement, model)


def test_the_reference_refuses_an_unknown_weighting():
    with pytest.raises(ValueError, match="voter_weights"):
        knn([[0], [1]], [0, 1], 1, [[0]], voter_weights="rank")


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

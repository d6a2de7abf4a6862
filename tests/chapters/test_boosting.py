"""The oracles agree with the spec's formulas, and faults show even when only predictions do."""

import numpy as np
import pytest

from mlconform.chapters import load_pitfalls
from mlconform.document.exact import formula
from mlconform.oracles.boosting.sums import TreeSum
from mlconform.oracles.boosting.votes import AdaBoost
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference import boosting as reference
from right.boosting import GuardedAdaBoost, LabelsOnly, ResidualTrees
from support import broken, cases, rejects, report_of

pytestmark = pytest.mark.chapter("boosting")


def test_the_vote_follows_the_formulas():
    inputs = [case.inputs for case in cases("adaboost") if case.family == "weighted"][-1]
    problem = AdaBoost(inputs)
    stump = problem.valid_stumps(problem.start)[0]
    after, margins = problem.after(problem.start, stump), np.where(stump.rows == problem.y, 1, -1)
    error = formula.stump_error(inputs["sample_weight"], margins)
    weights = formula.boosted_weights(inputs["sample_weight"], margins, formula.member_weight(error))
    assert (*after.errors, *after.alphas) == pytest.approx((error, formula.member_weight(error)), rel=1e-13)
    assert after.row_weights == pytest.approx(weights / weights.sum(), rel=1e-13)


@pytest.mark.parametrize(("loss", "name"), [("squared", "half_square"), ("logistic", "score_log_loss")])
def test_a_round_follows_the_formulas(loss, name):
    y, s, z, step = np.array([0.0, 1, 1, 0]), np.array([1, 2, 0.5, 3]), 0.75, 2.0**-12
    inputs = {"X": np.c_[np.arange(4.0)], "y": y, "loss": loss, "penalty": 1.5, "sample_weight": s}
    problem = TreeSum(inputs)
    [now], _ = problem.rounds_at(problem.start(np.array([z])), 0)
    below, at, above = (s * [getattr(formula, name)(one, z + k * step) for one in y] for k in (-1, 0, 1))
    assert now.statistics[0] == pytest.approx((above - below) / (2 * step), rel=1e-6)
    assert now.statistics[1] == pytest.approx((above - 2 * at + below) / step**2, rel=1e-6)

    left, right = now.statistics[:, :1].sum(axis=1), now.statistics[:, 1:].sum(axis=1)
    gain = now.growth.score(left) + now.growth.score(right) - now.growth.score(left + right)
    assert gain == pytest.approx(formula.newton_gain(*left[:2], *right[:2], 1.5), rel=1e-13)
    assert now.value(right) == pytest.approx(formula.leaf_weight(*right[:2], 1.5), rel=1e-13)


def test_the_exponential_loss_is_the_product_of_the_factors():
    draw = SeededDraws("bound")
    X, y = draw.bell((60, 3)), draw.integers(0, 1, 60)
    fit = reference.adaboost(X, y, 30)
    product = np.prod([*map(formula.weight_left, fit["member_errors"], fit["member_weights"])])
    assert np.mean(np.exp(-(2 * y - 1) * fit["scores"])) == pytest.approx(product, rel=1e-12)
    assert np.mean(fit["predictions"] != y) <= product


def with_fault(cls, name, change):
    def construct(self, n_estimators, learning_rate, max_depth):
        settings = {"n_estimators": n_estimators, "learning_rate": learning_rate, "max_depth": max_depth}
        cls.__init__(self, **{**settings, name: change(settings[name])})

    return type("Faulty", (cls,), {"__init__": construct})


@pytest.mark.parametrize("cls", [ResidualTrees, LabelsOnly])
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("n_estimators", lambda rounds: rounds + 1),
        ("n_estimators", lambda rounds: max(rounds - 1, 1)),
        ("learning_rate", lambda rate: rate / 2),
        ("learning_rate", lambda rate: 0.1),
        ("max_depth", lambda depth: depth + 1),
    ],
)
def test_a_wrong_setting_shows_in_the_predictions(cls, name, change):
    assert rejects("gradient_boosting.scores", with_fault(cls, name, change))


@pytest.mark.parametrize("change", [lambda rounds: rounds + 1, lambda rounds: min(rounds, 15)])
def test_a_wrong_number_of_stumps_shows_in_the_labels(change):
    class Faulty(GuardedAdaBoost):
        def __init__(self, n_estimators):
            super().__init__(change(n_estimators))

    assert rejects("adaboost.vote", Faulty)


@pytest.mark.parametrize("name", ["doubled_step", "halved_step", "weights_start_afresh", "equal_votes"])
def test_a_wrong_step_shows_in_the_labels(name):
    wrong = next(pitfall.function for pitfall in load_pitfalls("adaboost") if pitfall.name == name)
    assert rejects("adaboost.vote", lambda X, y, rounds, queries: wrong(X, y, rounds, queries)["predictions"])


def test_what_needs_the_trees_is_reported_as_unchecked():
    report = report_of("gradient_boosting", ResidualTrees, level="core")
    status = {result.requirement.partition(".")[2]: result.status for result in report.results}
    assert not broken(report)
    assert (status["scores"], status["splits"], status["leaves"]) == ("pass", "unsupported", "unsupported")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("loss", "hinge"),
        ("learning_rate", 0),
        ("max_depth", 0),
        ("split_cost", -1),
        ("initial_score", np.nan),
        ("sample_weight", [1, 0]),
    ],
)
def test_the_reference_names_a_bad_setting(name, value):
    with pytest.raises(ValueError, match=name):
        reference.newton_boosting([[0], [1]], [0, 1], 1, 1.0, **{name: value})

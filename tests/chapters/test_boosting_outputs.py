"""Several classes, the absolute error, and the outputs of one booster against each other."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier

from mlconform import judge
from mlconform.chapters.boosting.causes import POLARITY
from right.boosting import (
    FromZeroWithFullSteps,
    GuardedAdaBoost,
    LabelsOnly,
    ResidualTrees,
    Samme,
    UpperMedians,
    polarity_stump,
)
from right.logistic_regression import sigmoid
from support import cases, rejects, report_of, run_of

pytestmark = pytest.mark.chapter("boosting")


def of_family(operation, *families):
    return [case for case in cases(operation) if case.family in families]


def test_several_classes_start_at_their_shares():
    inputs = {
        "X": [[0]] * 8,
        "y": [0] * 5 + [1, 1, 2],
        "rounds": 1,
        "loss": "logistic",
        "learning_rate": 1e-6,
    }
    shares = np.array([0.625, 0.25, 0.125])
    assert judge("gradient_boosting", inputs, {"probabilities": [shares] * 8})
    assert not judge(
        "gradient_boosting", inputs, {"probabilities": [np.exp(shares) / np.exp(shares).sum()] * 8}
    )


def test_the_trees_of_a_round_are_fitted_to_the_same_probabilities():
    inputs = {"X": [[0], [1], [2]], "y": [0, 1, 2], "rounds": 1, "loss": "logistic", "max_depth": 2}
    inputs["learning_rate"] = 1.0
    assert judge("gradient_boosting", inputs, {"scores": 3 * np.eye(3) - 1})
    in_turn = np.zeros((3, 3))
    for k, is_class in enumerate(np.eye(3)):
        p = 1 / np.exp(in_turn - in_turn[:, [k]]).sum(axis=1)
        in_turn[:, k] = 2 / 3 * np.where(is_class, 1 / p, -1 / (1 - p))
    assert judge("gradient_boosting", inputs, {"scores": in_turn}).verdict == "fails"


@pytest.mark.parametrize(
    ("y", "start", "passes"),
    [
        ([0, 10, 50], 10, True),
        ([0, 10, 50], 30, False),
        *(([0, 10, 20, 50], c, c < 21) for c in (10, 13, 20, 21)),
    ],
)
def test_the_absolute_error_starts_at_any_median(y, start, passes):
    inputs = {"X": [[0]] * len(y), "y": y, "rounds": 1, "absolute_error": True}
    leaf = {"feature": [-1], "threshold": [0], "left": [-1], "right": [-1], "value": [0]}
    assert bool(judge("gradient_boosting", inputs, {"initial_score": start, "trees": [leaf]})) == passes


@pytest.mark.parametrize("wrong", [np.mean, lambda values: np.sort(values)[max(len(values) // 2 - 1, 0)]])
def test_a_wrong_median_shows_in_the_predictions(wrong):
    class Faulty(UpperMedians):
        median = staticmethod(wrong)

    assert rejects("gradient_boosting.absolute_error", Faulty)


@pytest.mark.parametrize(
    ("operation", "cls", "status"),
    [
        ("adaboost", GuardedAdaBoost, "unsupported"),
        ("adaboost", Samme, "pass"),
        ("gradient_boosting", LabelsOnly, "unsupported"),
        ("gradient_boosting", FromZeroWithFullSteps, "pass"),
    ],
)
def test_only_code_for_several_classes_is_judged_on_them(operation, cls, status):
    report = report_of(operation, cls, among=of_family(operation, "three_or_more_classes"))
    assert {r.status for r in report.results if r.requirement.endswith(".several_classes")} == {status}


def test_a_function_that_knows_neither_setting_never_meets_them():
    def for_two_losses(X, y, rounds, loss):
        raise AssertionError

    among = of_family("gradient_boosting", "three_or_more_classes", "medians")
    assert not run_of("gradient_boosting", for_two_losses, among=among).calls


def test_several_classes_that_are_claimed_and_wrong_fail():
    class Faulty(Samme):
        def odds_of_chance(self):
            return self.classes - 1 + (self.classes > 2)

    assert rejects("adaboost.several_classes", Faulty)


class SharesOfTheLeaves(AdaBoostClassifier):
    def predict_proba(self, X):
        each = [member.predict_proba(X) for member in self.estimators_]
        return np.average(each, axis=0, weights=self.estimator_weights_[: len(each)])


class OneRoundBehind(AdaBoostClassifier):
    def staged_predict(self, X):
        stages = list(super().staged_predict(X))
        return [stages[0], *stages[:-2], stages[-1]][-len(stages) :]


class SecondColumnTwice(GradientBoostingClassifier):
    def predict_proba(self, X):
        return super().predict_proba(X)[:, [1, 1]]


class StagesWithoutTheStart(GradientBoostingClassifier):
    def staged_predict_proba(self, X):
        start = np.log(self.init_.class_prior_[1] / self.init_.class_prior_[0])
        return (sigmoid(np.outer(z - start, [-1, 1])) for z in self.staged_decision_function(X))


@pytest.mark.parametrize(
    ("rule", "cls"),
    [
        ("adaboost.probabilities", SharesOfTheLeaves),
        ("adaboost.vote", OneRoundBehind),
        ("gradient_boosting.scores", SecondColumnTwice),
        ("gradient_boosting.scores", StagesWithoutTheStart),
    ],
)
def test_one_wrong_output_fails(rule, cls):
    assert rejects(rule, cls)


@pytest.mark.parametrize("in_training", [False, True])
def test_a_wrong_polarity_is_named_whichever_way_ties_go(in_training):
    def wrong(X, y, rounds, queries):
        signs, s, scores = 2 * y - 1, np.ones(len(y)), 0
        rows = X if queries is None else queries
        for _ in range(rounds):
            error, j, threshold, vote = polarity_stump(X, signs, s / s.sum(), midpoints=False)
            alpha = np.log((1 - error + 1e-12) / (error + 1e-12)) / 2
            flipped, asked = (np.where(vote * x[:, j] > vote * threshold, -1, 1) for x in (X, rows))
            right = np.where(X[:, j] < threshold, vote, -vote)
            s, scores = (
                s * np.exp(-alpha * signs * (flipped if in_training else right)),
                scores + alpha * asked,
            )
        return 1 * (scores > 0)

    failures = report_of("adaboost", wrong, among=of_family("adaboost", "noisy_labels")[-14:]).failures
    assert {POLARITY[:30] in one.cause or "polarity" in one.pitfall for one in failures} == {True}


def test_a_start_that_is_left_out_is_named():
    class Faulty(ResidualTrees):
        def predict(self, rows):
            return super().predict(rows) - self.data[1].mean()

    among = of_family("gradient_boosting", "squared_loss")
    [failure] = report_of("gradient_boosting", Faulty, among=among).failures
    assert "leave out the starting score" in failure.cause

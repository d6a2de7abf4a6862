"""A sum of trees is replayed tree by tree. Without the trees, the answers must fit some valid ensemble."""

import numpy as np

from mlconform.chapters.boosting.operations import gradient_boosting, newton_boosting
from mlconform.chapters.common import is_weighted
from mlconform.oracles.boosting.ensembles import answers, in_round, where_known
from mlconform.oracles.boosting.search import Search
from mlconform.oracles.boosting.sum_certificate import (
    RoundCertificate,
    SumCertificate,
    sum_of,
    with_right_leaves,
)
from mlconform.oracles.boosting.sums import Round, Scores, probability
from mlconform.oracles.materiality import MATERIAL, allowed, probability_limit, score_limit
from mlconform.oracles.trees.structure import read_tree
from mlconform.vocabulary.findings import Finding, first_failure, holds, within
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Inputs, Trial

_ANSWERS = ("scores", "probabilities", "predictions")
_NO_TREE = read_tree({"feature": [-1], "threshold": [0], "left": [-1], "right": [-1], "value": [0]}, 1)


def initial_score(trial: Trial) -> Finding | None:
    if "initial_score" not in trial.output:
        return None
    problem = trial.once(sum_of)
    return within(
        trial.output["initial_score"], problem.initial_score, problem.initial_budget, "initial_score"
    )


def splits(trial: Trial) -> Finding | None:
    shown = trial.once(SumCertificate).rounds if "trees" in trial.output else []
    return first_failure(in_round(n, found) for n, nodes in enumerate(shown, 1) for found in nodes.splits())


def leaves(trial: Trial) -> Finding | None:
    shown = trial.once(SumCertificate).rounds if "trees" in trial.output else []
    return first_failure(in_round(number, nodes.leaf_values()) for number, nodes in enumerate(shown, 1))


def rounds(trial: Trial) -> Finding | None:
    if "trees" not in trial.output:
        return None
    problem, certificate, wanted = trial.once(sum_of), trial.once(SumCertificate), trial["rounds"]
    fits = len(certificate.trees) == wanted
    if len(certificate.trees) < wanted:
        if not problem.is_ordinary(certificate.scores):
            return None
        idle = RoundCertificate(_NO_TREE, Round(problem, certificate.scores), "left")
        fits = all(finding.passed for finding in (*idle.splits(), idle.leaf_values()))
    return holds(fits, wanted, len(certificate.trees), "the number of trees")


def _follow_from(trial: Trial, scores: Scores) -> Finding | None:
    z, budget = scores.asked, scores.budget
    if np.isnan(z).all():
        return None
    slack = allowed(trial, budget, score_limit, np.append(scores.fitted, z))
    expected = {"scores": (z, slack), "predictions": (z, slack)}
    if trial["loss"] == "logistic":
        expected["probabilities"] = (
            probability(z),
            allowed(trial, budget / 4 + trial.precision.rounding(1.0), probability_limit),
        )
        expected["predictions"] = np.where(np.abs(z) > slack, z > 0, np.nan), np.zeros(len(z))
        if trial.material_only:
            # A score that is near enough may still move its probability too far.
            expected["scores"] = z, np.minimum(slack, budget + MATERIAL / (probability(z) * probability(-z)))
    shown = [field for field in _ANSWERS if field in trial.output and field in expected]
    return first_failure(where_known(answers(trial, field), *expected[field], field) for field in shown)


def _some_ensemble(trial: Trial) -> Finding | None:
    problem, search = trial.once(sum_of), Search(trial["rounds"])
    ensembles = search.ensembles(problem.start(), lambda scores: problem.successors(scores, search))
    return search.best_match(_follow_from(trial, scores) for scores in ensembles)


def scores(trial: Trial) -> Finding | None:
    if "trees" in trial.output:
        return _follow_from(trial, trial.once(SumCertificate).scores)
    return _some_ensemble(trial)


def whole_fit(trial: Trial) -> Finding | None:
    return first_failure(check(trial) for check in (initial_score, splits, leaves, rounds, scores))


def material_error(trial: Trial) -> Finding | None:
    """Small errors in the leaves add up, so compare with the same trees as they should have been filled."""
    if "trees" not in trial.output:
        return _some_ensemble(trial)
    shown, right = trial.once(SumCertificate).scores, with_right_leaves(trial)
    on_rows = {"X": trial["X"], "loss": trial["loss"]}
    summed = Trial(on_rows, {"scores": shown.fitted}, trial.conventions, trial.level, material_only=True)
    fitted = Scores(
        right.fitted, right.fitted, np.full(len(right.fitted), np.nanmax(right.budget, initial=0.0))
    )
    return first_failure(
        [splits(trial), rounds(trial), _follow_from(summed, fitted), _follow_from(trial, right)]
    )


def saturation(trial: Trial) -> Finding | None:
    """Judge the queries that are rows. Newton's step is at least 1 there, which soon outweighs any start."""
    same = (queries_of(trial.inputs)[:, None] == trial["X"]).all(axis=2)
    labels, findings = trial["y"][same.argmax(axis=1)], []
    for field, middle in zip(_ANSWERS, (0, 0.5, 0.5)):
        if field in trial.output:
            got = answers(trial, field)
            right = np.isfinite(got) & (((got > middle) == labels) | ~same.any(axis=1))
            findings.append(holds(right.all(), f"finite, and above {middle} for class 1 only", got, field))
    return first_failure(findings)


def _has_cost(inputs: Inputs) -> bool:
    return bool(inputs.get("split_cost"))


def _has_least_curvature(inputs: Inputs) -> bool:
    return bool(inputs.get("min_child_weight"))


def _is_plain(inputs: Inputs) -> bool:
    return not (is_weighted(inputs) or _has_cost(inputs) or _has_least_curvature(inputs))


def _stays_separable(inputs: Inputs) -> bool:
    """The reducer may round away what the family was made for."""
    X, y = inputs["X"], inputs["y"]
    return bool(X[y == 0, 0].max() + 0.5 < X[y == 1, 0].min() and inputs.get("learning_rate", 1) == 1)


for _fit in (gradient_boosting, newton_boosting):
    _fit.measure = material_error
    _fit.check("initial_score", when=_is_plain, exports="initial_score")(initial_score)
    for _check in (splits, leaves, rounds, scores):
        _fit.check(_check.__name__, when=_is_plain)(_check)
    _fit.check("row_weights", when=is_weighted)(whole_fit)
    _fit.check("scales", families=["scale"])(whole_fit)
    _fit.check("saturation", families=["rounds"], when=_stays_separable)(saturation)

newton_boosting.check("split_cost", when=_has_cost)(whole_fit)
newton_boosting.check("min_child_weight", when=_has_least_curvature)(whole_fit)

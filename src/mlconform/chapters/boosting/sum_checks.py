"""A sum of trees is replayed tree by tree. Without the trees, the answers must fit some valid ensemble."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mlconform.chapters.boosting.causes import WRONG_SUMS
from mlconform.chapters.boosting.operations import (
    gradient_boosting,
    has_several_classes,
    is_absolute,
    newton_boosting,
)
from mlconform.chapters.boosting.stages import along_the_way
from mlconform.chapters.common import is_weighted
from mlconform.numerics.arrays import Floats
from mlconform.oracles.boosting.ensembles import answers, where_known
from mlconform.oracles.boosting.losses import Logistic, Softmax, probability
from mlconform.oracles.boosting.outputs import (
    by_class,
    labels_among,
    probabilities_agree,
    scores_agree,
    unless_contradicted,
)
from mlconform.oracles.boosting.search import Search
from mlconform.oracles.boosting.sum_certificate import (
    SumCertificate,
    TreeCertificate,
    shown_start,
    sum_of,
    with_right_leaves,
)
from mlconform.oracles.boosting.sums import Scores
from mlconform.oracles.materiality import MATERIAL, allowed, probability_limit, score_limit
from mlconform.oracles.trees.structure import read_tree
from mlconform.vocabulary.findings import Finding, Malformed, first_failure, holds, within
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Inputs, Trial

_NO_TREE = read_tree({"feature": [-1], "threshold": [0], "left": [-1], "right": [-1], "value": [0]}, 1)


def initial_score(trial: Trial) -> Finding | None:
    problem, shown = trial.once(sum_of), shown_start(trial)
    if shown is None:
        return None
    nearest, budget = problem.nearest_start(shown), problem.initial_budget
    right = problem.initial_scores if nearest is None else nearest
    if isinstance(problem.loss, Softmax):
        return within(
            shown - shown.mean(), right - right.mean(), 2 * budget, "initial_scores less their mean"
        )
    if len(shown) > 1:
        return within(shown, right, budget, "initial_scores")
    return within(float(shown[0]), float(right[0]), budget, "initial_score")


def _certified_trees(trial: Trial) -> list[TreeCertificate]:
    return trial.once(SumCertificate).trees if "trees" in trial.output else []


def splits(trial: Trial) -> Finding | None:
    return first_failure(tree.splits() for tree in _certified_trees(trial))


def leaves(trial: Trial) -> Finding | None:
    return first_failure(tree.leaves() for tree in _certified_trees(trial))


def rounds(trial: Trial) -> Finding | None:
    if "trees" not in trial.output:
        return None
    problem, last, wanted = trial.once(sum_of), trial.once(SumCertificate).scores, trial["rounds"]
    fits = last.rounds == wanted
    if last.rounds < wanted:
        if not problem.is_ordinary(last):
            return None
        idle = [TreeCertificate(trial, _NO_TREE, last, output) for output in range(problem.loss.outputs)]
        fits = all(not found or found.passed for tree in idle for found in (tree.splits(), tree.leaves()))
    return holds(fits, wanted, last.rounds, "the number of trees" + " for a class" * (len(last.fitted) > 1))


def _numbers_match(said: Trial, scores: Scores) -> Iterator[Finding]:
    if "class_scores" in said.output:
        raise Malformed("the scores should be one number for each query")
    slack = allowed(said, scores.budget[0], score_limit, np.append(scores.fitted, scores.asked))
    for field in ("scores", "predictions"):
        if field in said.output:
            yield where_known(answers(said, field), scores.asked[0], slack, field)


def _classes_match(said: Trial, scores: Scores, loss: Logistic) -> Iterator[Finding | None]:
    """Two classes have the scores 0 and z, so that they are judged like several."""
    z, budget, p = scores.asked.T, scores.budget.sum(axis=0)[:, None], loss.probabilities(scores.asked).T
    slack = allowed(said, budget, score_limit, np.append(scores.fitted, z))
    # A score that is near enough may still move its probability too far.
    near = np.minimum(slack, budget + MATERIAL / (p * (1 - p))) if said.material_only else slack
    if (got := by_class(said, "scores")) is not None:
        if loss.outputs == 1:
            yield where_known(got[:, 1] - got[:, 0], z[:, 0], near[:, 0], "scores")
        elif isinstance(loss, Softmax):
            yield where_known(_centred(got), _centred(z), near, "scores less their mean")
        else:
            yield where_known(got, z, near, "scores")
    if loss.outputs == 1:
        z = np.insert(z, 0, 0.0, axis=1)
    if (got := by_class(said, "probabilities")) is not None:
        limit = allowed(said, budget / 4 + said.precision.rounding(1.0), probability_limit)
        if loss.outputs == 1:
            yield where_known(got[:, 1], p[:, 0], limit[:, 0], "probabilities")
        elif isinstance(loss, Softmax):
            yield where_known(got, p, limit, "probabilities")
        else:
            # Each class has its own sigmoid. They are shown as they are, rescaled, or as a softmax.
            forms = (p, p / p.sum(axis=1, keepdims=True), Softmax.probabilities(scores.asked).T)
            found = (
                where_known(got, form, limit / probability(z.max(axis=1))[:, None], "probabilities")
                for form in forms
            )
            yield min(found, key=lambda finding: finding.ratio)
    yield labels_among(said, ~(z < z.max(axis=1, keepdims=True) - slack), "predictions")


def _centred(table: Floats) -> Floats:
    return table - table.mean(axis=1, keepdims=True)


def _follow_from(trial: Trial, last: Scores) -> Finding | None:
    loss = trial.once(sum_of).loss

    def judge(said: Trial, scores: Scores) -> Finding | None:
        if np.isnan(scores.asked).any(axis=0).all():
            return None
        if isinstance(loss, Logistic):
            return first_failure(_classes_match(said, scores, loss))
        return first_failure(_numbers_match(said, scores))

    return along_the_way(trial, last, judge)


def _some_ensemble(trial: Trial) -> Finding | None:
    problem, search = trial.once(sum_of), Search(trial["rounds"])
    start = problem.start(problem.nearest_start(shown_start(trial)))
    # Only the middle one of several medians is followed.
    search.incomplete = problem.initial_reach > 0 and shown_start(trial) is None
    ensembles, again = itertools.tee(search.ensembles(start, lambda now: problem.successors(now, search)))
    return _with_cause(trial, search.best_match(_follow_from(trial, scores) for scores in ensembles), again)


def _with_cause(trial: Trial, found: Finding | None, ensembles: Iterable[Scores]) -> Finding | None:
    if not found or found.passed:
        return found
    last_answers = {field: value for field, value in trial.output.items() if field != "staged"}
    said = replace(trial, output=last_answers)
    for scores, (cause, mistake) in itertools.product(ensembles, WRONG_SUMS.items()):
        right, wrong = _follow_from(said, scores), _follow_from(said, mistake(scores))
        if right and wrong and wrong.passed and not right.passed:
            return found.because(cause)
    return found


def _agreeing(trial: Trial, found: Finding | None) -> Finding | None:
    """This also reaches the queries that the thresholds leave open."""
    loss = trial.once(sum_of).loss
    if not loss.classifies:
        return found
    sum_to_one = loss.outputs == 1 or isinstance(loss, Softmax)
    return unless_contradicted(found, probabilities_agree(trial, sum_to_one), scores_agree(trial))


def scores(trial: Trial) -> Finding | None:
    if "trees" not in trial.output:
        return _agreeing(trial, _some_ensemble(trial))
    shown = trial.once(SumCertificate).scores
    return _agreeing(trial, _with_cause(trial, _follow_from(trial, shown), [shown]))


def whole_fit(trial: Trial) -> Finding | None:
    return first_failure(check(trial) for check in (initial_score, splits, leaves, rounds, scores))


def material_error(trial: Trial) -> Finding | None:
    """Small errors in the leaves add up, so compare with the same trees as they should have been filled."""
    if "trees" not in trial.output:
        return scores(trial)
    shown, right = trial.once(SumCertificate).scores, with_right_leaves(trial)
    on_rows = {name: value for name, value in trial.inputs.items() if name != "queries"}
    answer = {"scores": shown.fitted[0]} if len(shown.fitted) == 1 else {"class_scores": shown.fitted.T}
    summed = Trial(on_rows, answer, trial.conventions, trial.level, material_only=True)
    budget = np.full(right.fitted.shape, np.nanmax(right.budget, initial=0.0))
    on_the_rows = _follow_from(summed, Scores(right.fitted, right.fitted, budget))
    return first_failure(
        [splits(trial), rounds(trial), on_the_rows, _agreeing(trial, _follow_from(trial, right))]
    )


def saturation(trial: Trial) -> Finding | None:
    """Judge the queries that are rows. Newton's step is at least 1 there, which soon outweighs any start."""
    same = (queries_of(trial.inputs)[:, None] == trial["X"]).all(axis=2)
    labels, findings = trial["y"][same.argmax(axis=1)], []
    for field, middle in (("scores", 0), ("probabilities", 0.5), ("predictions", 0.5)):
        if field == "predictions":
            got = answers(trial, field) if field in trial.output else None
        else:
            got = (
                None
                if (table := by_class(trial, field)) is None
                else table[:, 1] - table[:, 0] * (not middle)
            )
        if got is not None:
            right = np.isfinite(got) & (((got > middle) == labels) | ~same.any(axis=1))
            findings.append(holds(right.all(), f"finite, and above {middle} for class 1 only", got, field))
    return first_failure(findings)


def _has_usual_loss(inputs: Inputs) -> bool:
    return not (has_several_classes(inputs) or is_absolute(inputs))


def _has_cost(inputs: Inputs) -> bool:
    return bool(inputs.get("split_cost")) and _has_usual_loss(inputs)


def _has_least_curvature(inputs: Inputs) -> bool:
    return bool(inputs.get("min_child_weight")) and _has_usual_loss(inputs)


def _is_plain(inputs: Inputs) -> bool:
    return _has_usual_loss(inputs) and not (
        is_weighted(inputs) or _has_cost(inputs) or _has_least_curvature(inputs)
    )


def _stays_separable(inputs: Inputs) -> bool:
    """The reducer may round away what the family was made for."""
    X, y = inputs["X"], inputs["y"]
    return bool(X[y == 0, 0].max() + 0.5 < X[y == 1, 0].min() and inputs.get("learning_rate", 1) == 1)


for _fit in (gradient_boosting, newton_boosting):
    _fit.measure = material_error
    _fit.check("initial_score", when=_is_plain, exports="initial_score")(initial_score)
    for _check in (splits, leaves, rounds, scores):
        _fit.check(_check.__name__, when=_is_plain)(_check)
    _fit.check("row_weights", when=lambda inputs: is_weighted(inputs) and _has_usual_loss(inputs))(whole_fit)
    _fit.check("several_classes", when=has_several_classes)(whole_fit)
    _fit.check("scales", families=["scale"])(whole_fit)
    _fit.check("saturation", families=["rounds"], when=_stays_separable)(saturation)

gradient_boosting.check("absolute_error", when=is_absolute)(whole_fit)
newton_boosting.check("split_cost", when=_has_cost)(whole_fit)
newton_boosting.check("min_child_weight", when=_has_least_curvature)(whole_fit)

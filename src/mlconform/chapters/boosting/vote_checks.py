"""AdaBoost's rounds are replayed from its stumps. Without them, the answers must fit some valid ensemble."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlconform.chapters.boosting.causes import POLARITY, FlippedAtTheThreshold
from mlconform.chapters.boosting.operations import adaboost, has_several_classes, is_separable
from mlconform.chapters.boosting.stages import along_the_way
from mlconform.chapters.common import is_unweighted, is_weighted
from mlconform.numerics.arrays import Floats
from mlconform.oracles.boosting.ensembles import answers, shown_trees, where_known
from mlconform.oracles.boosting.outputs import (
    as_classes,
    by_class,
    labels_among,
    probabilities_agree,
    probability_budget,
    scores_agree,
    unless_contradicted,
)
from mlconform.oracles.boosting.search import Search
from mlconform.oracles.boosting.vote_certificate import VoteCertificate, adaboost_of, votes_of
from mlconform.oracles.boosting.votes import AdaBoost, Vote
from mlconform.oracles.materiality import allowed, probability_limit, score_limit
from mlconform.vocabulary.findings import PASSED, Finding, at_most, first_failure, holds, within
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Inputs, Trial
from mlconform.vocabulary.shapes import has_nan

# A cause takes two more searches, and it shows in the short cases too.
_MOST_ROUNDS_FOR_A_CAUSE = 30


def _some_ensemble(trial: Trial, judge: Callable[[Trial, Vote], Finding | None]) -> Finding | None:
    if "trees" in trial.output:
        certificate = trial.once(VoteCertificate)
        return judge(trial, certificate.vote) if certificate.valid else None
    return _searched(trial, trial.once(adaboost_of), judge)


def _searched(
    trial: Trial, problem: AdaBoost, judge: Callable[[Trial, Vote], Finding | None]
) -> Finding | None:
    search = Search(trial["rounds"])
    return search.best_match(
        judge(trial, vote) for vote in search.ensembles(problem.start, problem.successors)
    )


def _members_match(trial: Trial, vote: Vote) -> Finding | None:
    """Members past the end of either list count as ones that do no better than chance."""
    scale = 2 if trial.conventions["weight_scale"] == "whole" else 1
    chance, findings = trial.once(adaboost_of).chance, []
    for field, right, idle in (("member_errors", vote.errors, chance), ("member_weights", vote.alphas, 0.0)):
        if field in trial.output:
            got, expected = trial.output[field], np.multiply(right, 1 if idle else scale)
            size = max(len(got), len(expected))
            got, expected = (np.append(part, [idle] * (size - len(part))) for part in (got, expected))
            budget = np.append(vote.budgets, [_idle_budget(trial, vote)] * (size - len(vote.budgets)))
            limit = probability_limit if idle else score_limit
            findings.append(
                within(got, expected, allowed(trial, scale * budget, limit, [0, *expected]), field)
            )
    return first_failure(findings)


def _idle_budget(trial: Trial, vote: Vote) -> float:
    # An error within the budget b of chance gives a weight within b / (2 E (1 - E)) of 0.
    problem = trial.once(adaboost_of)
    return problem.budget(vote) / (2 * problem.chance * (1 - problem.chance))


def _budget(trial: Trial, vote: Vote) -> float:
    return sum(vote.budgets) + max(trial["rounds"] - len(vote.alphas), 0) * _idle_budget(trial, vote)


def _follows_the_vote(trial: Trial, said: Trial, vote: Vote) -> Finding | None:
    budget = _budget(trial, vote)
    may_win = vote.high >= vote.low.max(axis=1, keepdims=True) - budget
    if may_win.all():
        return None
    findings = [labels_among(said, may_win, "predictions")]
    if (scores := by_class(said, "scores")) is not None:
        tallies = np.where((vote.low == vote.high).all(axis=1, keepdims=True), vote.low, np.nan)
        findings.append(_scores_match(said, _leads(scores), _leads(tallies), budget))
    return first_failure(findings)


def _leads(table: Floats) -> Floats:
    """Return the lead of class 1 over class 0, or of each of several classes over their mean."""
    return table[:, 1] - table[:, 0] if table.shape[1] == 2 else table - table.mean(axis=1, keepdims=True)


def _scores_match(trial: Trial, got: Floats, leads: Floats, budget: float) -> Finding | None:
    if not (np.abs(leads) > budget).any():
        return None
    largest = np.nanargmax(np.abs(leads))
    factor = float(abs(got.flat[largest] / leads.flat[largest]))
    factor = factor if 0 < factor < np.inf else 1.0
    slack = allowed(trial, 2 * factor * budget, score_limit, factor * leads)
    what = "scores, up to one factor" if got.ndim == 1 else "scores less their mean, up to one factor"
    return where_known(got, factor * leads, slack, what)


def _rise_with_the_vote(trial: Trial, said: Trial, vote: Vote) -> Finding | None:
    """Any increasing function of the vote will do, within a query and, for two classes, across queries."""
    p, budget = by_class(said, "probabilities"), _budget(trial, vote)
    if p is None:
        return None
    ahead = vote.low[:, :, None] > vote.high[:, None, :] + budget
    wins = ahead.sum(axis=2, keepdims=True) == p.shape[1] - 1
    gaps = p[:, :, None] - p[:, None, :]
    for query, one, other in np.argwhere(ahead & ~(gaps > np.where(wins, 0, -probability_budget(said))))[:1]:
        expected = f"more for class {one}, which has more of the vote, than for class {other}"
        return holds(False, expected, p[query], f"the probabilities of query {query}")
    return _across_queries(said, p[:, 1], vote, budget) if p.shape[1] == 2 else PASSED


def _across_queries(trial: Trial, p: Floats, vote: Vote, budget: float) -> Finding:
    least, most = vote.low[:, 1] - vote.high[:, 0], vote.high[:, 1] - vote.low[:, 0]
    order = np.argsort(most)
    # Each query must reach the probability of every query whose vote is no larger.
    behind = np.searchsorted(most[order], least - budget)
    floor = np.append(0.0, np.maximum.accumulate(p[order]))[behind]
    what = "the probability of class 1, which is higher at a query with a smaller vote"
    return within(p, np.maximum(p, floor), probability_budget(trial), what)


def _is_plain(inputs: Inputs) -> bool:
    return is_unweighted(inputs) and not is_separable(inputs) and not has_several_classes(inputs)


@adaboost.check("stumps", when=_is_plain)
def stumps(trial: Trial) -> Finding | None:
    return first_failure(trial.once(VoteCertificate).stumps) if "trees" in trial.output else None


@adaboost.check("member_weights", when=_is_plain)
def member_weights(trial: Trial) -> Finding | None:
    shown = "member_weights" in trial.output or "member_errors" in trial.output
    return _some_ensemble(trial, _members_match) if shown else None


@adaboost.check("rounds", when=_is_plain)
def rounds(trial: Trial) -> Finding | None:
    if "trees" not in trial.output:
        return None
    certificate, wanted = trial.once(VoteCertificate), trial["rounds"]
    count = len(certificate.trees)
    fits = count == wanted or (count < wanted and (not certificate.valid or certificate.may_end))
    return holds(fits, wanted, count, "the number of members")


def _every_answer(rule: Callable[[Trial, Trial, Vote], Finding | None], trial: Trial) -> Finding | None:
    return _some_ensemble(trial, lambda _, vote: along_the_way(trial, vote, partial(rule, trial)))


@adaboost.check("vote", when=_is_plain)
def weighted_vote(trial: Trial) -> Finding | None:
    if not trial.output.keys() & {"scores", "class_scores", "predictions"}:
        return None
    found = _with_cause(trial, _every_answer(_follows_the_vote, trial))
    return unless_contradicted(found, scores_agree(trial))


def _with_cause(trial: Trial, found: Finding | None) -> Finding | None:
    if not found or found.passed or "trees" in trial.output or has_several_classes(trial.inputs):
        return found
    if trial["rounds"] > _MOST_ROUNDS_FOR_A_CAUSE:
        return found
    for in_training in (True, False):
        flipped = _searched(
            trial, FlippedAtTheThreshold(trial, in_training), partial(_follows_the_vote, trial)
        )
        if flipped and flipped.passed:
            return found.because(POLARITY)
    return found


@adaboost.check("probabilities", when=lambda inputs: not is_separable(inputs))
def probabilities(trial: Trial) -> Finding | None:
    if not trial.output.keys() & {"probabilities", "class_probabilities"}:
        return None

    def judge(trial: Trial, said: Trial, vote: Vote) -> Finding | None:
        return first_failure([_rise_with_the_vote(trial, said, vote), _follows_the_vote(trial, said, vote)])

    # Without a member that beats chance there is no vote to share out, and 0 / 0 is fair.
    problem = trial.once(adaboost_of)
    if any(problem.is_chance(problem.start, stump) for stump in problem.valid_stumps(problem.start)):
        return None
    own, vote = probabilities_agree(trial), trial.once(weighted_vote)
    # A wrong vote has its own requirement, and the probabilities may follow it faithfully.
    return own if vote and not vote.passed else first_failure([own, _every_answer(judge, trial)])


@adaboost.check("several_classes", when=has_several_classes)
@adaboost.check(
    "row_weights", when=lambda i: is_weighted(i) and not is_separable(i) and not has_several_classes(i)
)
def whole_fit(trial: Trial) -> Finding | None:
    return first_failure(check(trial) for check in (stumps, member_weights, rounds, weighted_vote))


def _has_a_bound(inputs: Inputs) -> bool:
    asks_the_rows_first = np.array_equal(queries_of(inputs)[: len(inputs["X"])], inputs["X"])
    return asks_the_rows_first and not is_separable(inputs) and not has_several_classes(inputs)


@adaboost.check("error_bound", when=_has_a_bound)
def error_bound(trial: Trial) -> Finding | None:
    if "member_errors" not in trial.output or "predictions" not in trial.output:
        return None
    problem, errors = trial.once(adaboost_of), trial.output["member_errors"]
    odds = ((1 - errors) / errors) ** (trial["learning_rate"] / 2)
    bound = float(np.prod((1 - errors) / odds + errors * odds))
    mistaken = problem.error(
        problem.start, as_classes(trial, answers(trial, "predictions")[: len(problem.X)])
    )
    return at_most(mistaken, bound, len(errors) * problem.budget(problem.start), "the training error")


@adaboost.check("perfect_stump", when=is_separable)
def perfect_stump(trial: Trial) -> Finding | None:
    if trial.conventions["zero_error"] == "raise" and has_nan(trial.output):
        return PASSED
    problem = AdaBoost(trial.inputs, "opposite_sides")
    asked = next(asked for rows, asked in problem.valid_stumps(problem.start) if (rows == problem.y).all())
    findings: list[Finding | None] = []
    if "trees" in trial.output:
        first = [votes_of(trial, tree).rows for tree in shown_trees(trial)[:1]]
        findings.append(
            holds(np.array_equal(first, [problem.y]), [problem.y], first, "the first stump's classes")
        )
    if "member_weights" in trial.output:
        weights = trial.output["member_weights"]
        findings.append(holds((weights[:1] > 0).any(), "a positive first weight", weights, "member_weights"))
    findings.append(labels_among(trial, asked, "predictions"))
    signs = np.where(asked.all(axis=1), np.nan, 2.0 * asked[:, 1] - 1)
    for kind in ("scores", "probabilities"):
        if (table := by_class(trial, kind)) is not None:
            findings.append(where_known(np.sign(_leads(table)), signs, 0.5, f"the {kind}, as -1 or +1"))
    return _with_cause(trial, first_failure(findings))

"""AdaBoost's rounds are replayed from its stumps. Without them, the answers must fit some valid ensemble."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.boosting.operations import adaboost, is_separable
from mlconform.chapters.common import is_unweighted, is_weighted
from mlconform.numerics.arrays import Floats
from mlconform.oracles.boosting.ensembles import answers, shown_trees, where_known
from mlconform.oracles.boosting.search import Search
from mlconform.oracles.boosting.vote_certificate import VoteCertificate, adaboost_of, as_signs, votes_of
from mlconform.oracles.boosting.votes import AdaBoost, Vote
from mlconform.oracles.materiality import allowed, probability_limit, score_limit
from mlconform.vocabulary.findings import PASSED, Finding, at_most, first_failure, holds, within
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Inputs, Trial
from mlconform.vocabulary.shapes import has_nan


def _some_ensemble(trial: Trial, judge: Callable[[Trial, Vote], Finding | None]) -> Finding | None:
    if "trees" in trial.output:
        certificate = trial.once(VoteCertificate)
        return judge(trial, certificate.vote) if certificate.valid else None
    problem, search = trial.once(adaboost_of), Search(trial["rounds"])
    return search.best_match(
        judge(trial, vote) for vote in search.ensembles(problem.start, problem.successors)
    )


def _members_match(trial: Trial, vote: Vote) -> Finding | None:
    """Members past the end of either list count as ones that do no better than chance."""
    scale = 2 if trial.conventions["weight_scale"] == "whole" else 1
    findings = []
    for field, right, idle in (("member_errors", vote.errors, 0.5), ("member_weights", vote.alphas, 0.0)):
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
    # An error within the budget b of 1/2 gives a weight within 2 b of 0.
    return 2 * trial.once(adaboost_of).budget(vote)


def _answers_match(trial: Trial, vote: Vote) -> Finding | None:
    idle = max(trial["rounds"] - len(vote.alphas), 0)
    return _follow_from(trial, vote.scores, sum(vote.budgets) + idle * _idle_budget(trial, vote))


def _follow_from(trial: Trial, scores: Floats, budget: float) -> Finding | None:
    clear = np.abs(scores) > budget
    if not clear.any():
        return None
    findings = []
    if "predictions" in trial.output:
        got = answers(trial, "predictions")
        labels = np.where(scores > 0, 1, 0 if trial.conventions["labels"] == "zero_one" else -1)
        expected = np.where(clear, labels, got)
        findings.append(holds((got == expected).all(), expected, got, "predictions"))
    if "scores" in trial.output:
        got, largest = answers(trial, "scores"), np.nanargmax(np.abs(scores))
        factor = abs(got[largest] / scores[largest])
        factor = factor if 0 < factor < np.inf else 1.0
        slack = allowed(trial, 2 * factor * budget, score_limit, factor * scores)
        findings.append(where_known(got, factor * scores, slack, "scores, up to one factor"))
    return first_failure(findings)


def _is_plain(inputs: Inputs) -> bool:
    return is_unweighted(inputs) and not is_separable(inputs)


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


@adaboost.check("vote", when=_is_plain)
def weighted_vote(trial: Trial) -> Finding | None:
    shown = "scores" in trial.output or "predictions" in trial.output
    return _some_ensemble(trial, _answers_match) if shown else None


@adaboost.check("row_weights", when=lambda inputs: is_weighted(inputs) and not is_separable(inputs))
def whole_fit(trial: Trial) -> Finding | None:
    return first_failure(check(trial) for check in (stumps, member_weights, rounds, weighted_vote))


def _asks_the_rows_first(inputs: Inputs) -> bool:
    return np.array_equal(queries_of(inputs)[: len(inputs["X"])], inputs["X"])


@adaboost.check("error_bound", when=lambda inputs: _asks_the_rows_first(inputs) and not is_separable(inputs))
def error_bound(trial: Trial) -> Finding | None:
    if "member_errors" not in trial.output or "predictions" not in trial.output:
        return None
    problem, errors = trial.once(adaboost_of), trial.output["member_errors"]
    odds = ((1 - errors) / errors) ** (trial["learning_rate"] / 2)
    bound = float(np.prod((1 - errors) / odds + errors * odds))
    mistaken = problem.error(problem.start, as_signs(trial, answers(trial, "predictions")[: len(problem.X)]))
    return at_most(mistaken, bound, len(errors) * problem.budget(problem.start), "the training error")


@adaboost.check("perfect_stump", when=is_separable)
def perfect_stump(trial: Trial) -> Finding | None:
    if trial.conventions["zero_error"] == "raise" and has_nan(trial.output):
        return PASSED
    problem = AdaBoost(trial.inputs, "opposite_sides")
    asked = next(
        asked for rows, asked in problem.valid_stumps(problem.start) if (rows == problem.signs).all()
    )
    findings = []
    if "trees" in trial.output:
        first = [votes_of(trial, tree)[0] for tree in shown_trees(trial)[:1]]
        findings.append(
            holds(np.array_equal(first, [problem.signs]), [problem.signs], first, "the first stump's votes")
        )
    if "member_weights" in trial.output:
        weights = trial.output["member_weights"]
        findings.append(holds((weights[:1] > 0).any(), "a positive first weight", weights, "member_weights"))
    for field in ("predictions", "scores"):
        if field in trial.output:
            got = answers(trial, field)
            signs = np.sign(got) if field == "scores" else as_signs(trial, got)
            findings.append(where_known(signs, asked, 0.5, f"the {field}, as -1 or +1"))
    return first_failure(findings)

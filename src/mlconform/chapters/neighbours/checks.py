"""Each field is right if some valid set of neighbours gives it."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlconform.chapters.neighbours.operations import asks_for_weights, knn, knn_regression
from mlconform.numerics.arrays import Floats, Mask
from mlconform.numerics.budgets import CLEAR_MATCH
from mlconform.oracles.materiality import allowed, probability_limit, score_limit
from mlconform.oracles.neighbours import Means, NeighboursCertificate, Votes
from mlconform.vocabulary.findings import PASSED, Finding, Malformed, first_failure, holds, within, worst
from mlconform.vocabulary.operation import Inputs, Operation, Trial

_WEIGHTS_IGNORED = "weights by distance are asked for, and every neighbour still counts the same."


def _votes(trial: Trial) -> Votes:
    return Votes(trial.once(NeighboursCertificate), trial["y"])


def _means(trial: Trial) -> Means:
    return Means(trial.once(NeighboursCertificate), trial["y"])


def _where_invalid(got: Floats, valid: Any, example: Floats, budget: Any, what: str) -> Finding:
    """Compare with one valid answer, except where the answer is another valid one."""
    is_another = valid & (np.abs(got - example) > CLEAR_MATCH * budget)
    finding = within(got, np.where(is_another, got, example), budget, what)
    return finding if valid.all() or not finding.passed else holds(False, example, got, what)


def _classes(trial: Trial, votes: Votes, judged: Any = True) -> Finding | None:
    if "predictions" not in trial.output or not np.any(judged):
        return None
    got = trial.output["predictions"]
    wrong = judged & ~votes.can_win(got)
    if not wrong.any():
        return PASSED
    query = int(wrong.argmax())
    valid = " or ".join(str(c) for c in votes.classes if votes.can_win(np.full(len(got), c))[query])
    return holds(False, valid, int(got[query]), f"the prediction for query {query}")


def _columns(trial: Trial, votes: Votes) -> Any:
    """Return the column of the probabilities that each class has."""
    present, every, width = len(votes.classes), votes.classes[-1] + 1, trial.output["probabilities"].shape[1]
    if width not in (present, every):
        widths = " or ".join(map(str, sorted({present, every})))
        raise Malformed(f"the probabilities should have {widths} columns, and have {width}")
    return votes.classes if width == every else np.arange(present)


def _share_budget(trial: Trial) -> Any:
    return allowed(trial, trial.precision.rounding(1.0, trial["k"]), probability_limit)


def _shares(trial: Trial, votes: Votes, judged: Any = True) -> Finding | None:
    if "probabilities" not in trial.output or not np.any(judged):
        return None
    got, columns, budget = trial.output["probabilities"], _columns(trial, votes), _share_budget(trial)
    example, valid = np.zeros(got.shape), np.zeros(got.shape, dtype=bool)
    example[:, columns] = votes.shares()
    valid[:, columns] = votes.can_give(got[:, columns], budget)[:, None]
    valid[:, np.setdiff1d(np.arange(got.shape[1]), columns)] = np.all(
        np.abs(np.delete(got, columns, axis=1)) <= budget, axis=1, keepdims=True
    )
    kept = np.broadcast_to(judged, len(got))
    return _where_invalid(got[kept], valid[kept], example[kept], budget, _of("probabilities", kept))


def _numbers(trial: Trial, means: Means, judged: Any = True) -> Finding | None:
    if not np.any(judged):
        return None
    got, example = trial.output["predictions"], means.means()
    budget = allowed(trial, trial.precision.rounding(means.largest_target, trial["k"]), score_limit, example)
    valid, kept = means.can_give(got, budget), np.broadcast_to(judged, len(got))
    return _where_invalid(got[kept], valid[kept], example[kept], budget[kept], _of("predictions", kept))


def _of(field: str, kept: Mask) -> str:
    queries = np.flatnonzero(kept)
    named = f"queries {queries.tolist()}" if len(queries) <= 8 else f"{len(queries)} of the queries"
    return field if kept.all() else f"the {field} for {named}"


def _has_level_rows(trial: Trial) -> Mask:
    return trial.once(NeighboursCertificate).has_level_rows


def _equals_a_row(trial: Trial) -> Mask:
    certificate = trial.once(NeighboursCertificate)
    return (certificate.may_vote & (certificate.separations == 0)).any(axis=1)


def _is_uniform(inputs: Inputs) -> bool:
    return not asks_for_weights(inputs)


@knn.check("vote", when=_is_uniform)
def vote(trial: Trial) -> Finding | None:
    return _classes(trial, trial.once(_votes), ~_has_level_rows(trial))


@knn.check("distance_ties", when=_is_uniform)
def vote_with_ties(trial: Trial) -> Finding | None:
    return _classes(trial, trial.once(_votes), _has_level_rows(trial))


@knn.check("probabilities", when=_is_uniform)
def probabilities(trial: Trial) -> Finding | None:
    return _shares(trial, trial.once(_votes))


def whole_vote(trial: Trial, judged: Any = True) -> Finding | None:
    return first_failure(field(trial, trial.once(_votes), judged) for field in (_shares, _classes))


@knn_regression.check("mean", when=_is_uniform)
def mean(trial: Trial) -> Finding | None:
    return whole_mean(trial, ~_has_level_rows(trial))


@knn_regression.check("distance_ties", when=_is_uniform)
def mean_with_ties(trial: Trial) -> Finding | None:
    return whole_mean(trial, _has_level_rows(trial))


def whole_mean(trial: Trial, judged: Any = True) -> Finding | None:
    return _numbers(trial, trial.once(_means), judged)


def neighbours(trial: Trial) -> Finding | None:
    if "neighbours" not in trial.output:
        return None
    certificate, got = trial.once(NeighboursCertificate), trial.output["neighbours"]
    if got.min() < 0 or got.max() >= len(trial["y"]):
        raise Malformed(f"the neighbours should be indices from 0 to {len(trial['y']) - 1}")
    chosen = certificate.marks(got)
    wrong = (certificate.must_vote & ~chosen).any(axis=1) | (chosen.sum(axis=1) < certificate.k)
    if not wrong.any():
        return PASSED
    query = int(wrong.argmax())
    nearest = certificate.of_nearest(certificate.rows)[query]
    return holds(False, nearest, got[query], f"the neighbours of query {query}, up to ties")


def _against_separations(trial: Trial, got: Floats, expected: Floats, what: str) -> Finding:
    certificate = trial.once(NeighboursCertificate)
    # Sorting moves no value by more than the largest error among the rows that could be chosen.
    budget = certificate.slack.max(axis=1, keepdims=True)
    if certificate.squared:
        # If a square is off by e, its root r is off by at most e / max(r, sqrt(e)).
        expected = np.sqrt(expected)
        budget = budget / np.maximum(expected, np.sqrt(budget))
    return within(got, expected, allowed(trial, budget, score_limit, expected), what)


def _in_pairs(trial: Trial) -> Finding | None:
    """Hold each distance to the neighbour in the same place, if those are valid."""
    if "distances" not in trial.output or not _is_valid(neighbours(trial)):
        return None
    certificate, got = trial.once(NeighboursCertificate), trial.output["neighbours"]
    # A certificate lists the rows in rising order.
    rising = certificate.separations[certificate.marks(got)].reshape(got.shape)
    expected = np.take_along_axis(rising, got.argsort(axis=1).argsort(axis=1), axis=1)
    return _against_separations(trial, trial.output["distances"], expected, "the neighbours' own distances")


def distances(trial: Trial) -> Finding | None:
    if "distances" not in trial.output:
        return None
    certificate = trial.once(NeighboursCertificate)
    smallest = certificate.of_nearest(certificate.separations)
    found = _against_separations(trial, np.sort(trial.output["distances"]), smallest, "distances")
    return first_failure([found, _in_pairs(trial) if trial.output.get("paired") else None])


def _as_shown(trial: Trial) -> NeighboursCertificate | None:
    """Return the certificate for the neighbours that are shown, if they are valid and are all the voters."""
    if trial.conventions["level_rows"] == "all" or not _is_valid(neighbours(trial)):
        return None
    return trial.once(NeighboursCertificate).with_voters(trial.output["neighbours"])


def _likeliest_is_predicted(trial: Trial) -> Finding | None:
    if not {"predictions", "probabilities"} <= trial.output.keys():
        return None
    votes, got = trial.once(_votes), trial.output["predictions"]
    shares = trial.output["probabilities"][:, _columns(trial, votes)]
    own = (shares * (got[:, None] == votes.classes)).sum(axis=1)
    return within(own, shares.max(axis=1), 2 * _share_budget(trial), "the probability of each prediction")


def _is_valid(finding: Finding | None) -> bool:
    return bool(finding and finding.passed)


def _from_other_rows(finding: Finding | None) -> Finding | None:
    return finding and finding.because("no one set of nearest rows gives all of the outputs.")


@knn.check("agreement", families=["level_choices"])
def votes_agree(trial: Trial) -> Finding | None:
    if not _is_valid(whole_vote(trial)):
        return None
    findings = [_likeliest_is_predicted(trial)]
    if shown := _as_shown(trial):
        findings += [field(trial, Votes(shown, trial["y"])) for field in (_shares, _classes)]
    return first_failure([_in_pairs(trial), *map(_from_other_rows, findings)])


@knn_regression.check("agreement", families=["level_choices"])
def means_agree(trial: Trial) -> Finding | None:
    if not _is_valid(whole_mean(trial)):
        return None
    shown = _as_shown(trial)
    of_shown = _numbers(trial, Means(shown, trial["y"])) if shown else None
    return first_failure([_in_pairs(trial), _from_other_rows(of_shown)])


def _add_shared_checks(target: Operation, outcome: Any) -> None:
    target.check("neighbours")(neighbours)
    target.check("distances")(distances)

    @target.check("distance_weights", when=asks_for_weights)
    def weighted(trial: Trial) -> Finding | None:
        finding = outcome(trial, ~_equals_a_row(trial))
        if not finding or finding.passed:
            return finding
        unweighted = outcome(replace(trial, inputs={**trial.inputs, "voter_weights": "uniform"}, _known={}))
        return finding.because(_WEIGHTS_IGNORED) if unweighted.passed else finding

    @target.check("equal_rows", when=asks_for_weights)
    def weighted_on_a_row(trial: Trial) -> Finding | None:
        return outcome(trial, _equals_a_row(trial))

    @target.check("offset", families=["offset"])
    def decisions(trial: Trial) -> Finding | None:
        return worst(outcome(trial), neighbours(trial))

    @target.check("scales", families=["scale", "weighted_scale"])
    def whole_answer(trial: Trial) -> Finding | None:
        return worst(decisions(trial), distances(trial))


_add_shared_checks(knn, whole_vote)
_add_shared_checks(knn_regression, whole_mean)

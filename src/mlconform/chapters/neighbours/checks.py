"""Each field is right if some valid set of neighbours gives it."""

from typing import Any

import numpy as np

from mlconform.chapters.neighbours.operations import knn
from mlconform.oracles.materiality import allowed, probability_limit, score_limit
from mlconform.oracles.neighbours import NeighboursCertificate
from mlconform.vocabulary.findings import PASSED, Finding, Malformed, holds, within, worst
from mlconform.vocabulary.operation import Trial


def _predictions(trial: Trial, judged: Any) -> Finding | None:
    if "predictions" not in trial.output or not judged.any():
        return None
    certificate, got = trial.once(NeighboursCertificate), trial.output["predictions"]
    winners = certificate.winners()
    wrong = judged & ~(winners & (got[:, None] == certificate.classes)).any(axis=1)
    if not wrong.any():
        return PASSED
    query = int(wrong.argmax())
    valid = " or ".join(map(str, certificate.classes[winners[query]]))
    return holds(False, valid, int(got[query]), f"the prediction for query {query}")


@knn.check("vote")
def vote(trial: Trial) -> Finding | None:
    return _predictions(trial, ~trial.once(NeighboursCertificate).has_level_rows)


@knn.check("distance_ties")
def distance_ties(trial: Trial) -> Finding | None:
    return _predictions(trial, trial.once(NeighboursCertificate).has_level_rows)


@knn.check("probabilities")
def probabilities(trial: Trial) -> Finding | None:
    if "probabilities" not in trial.output:
        return None
    certificate, got = trial.once(NeighboursCertificate), trial.output["probabilities"]
    present, every = len(certificate.classes), certificate.classes[-1] + 1
    if got.shape[1] not in (present, every):
        widths = " or ".join(map(str, sorted({present, every})))
        raise Malformed(f"the probabilities should have {widths} columns, and have {got.shape[1]}")
    columns = certificate.classes if got.shape[1] == every else np.arange(present)
    votes = np.array(
        [certificate.valid_votes_near(got[:, columns], turnout) for turnout in certificate.turnouts]
    )
    shares = votes / votes.sum(axis=2, keepdims=True)
    closest = np.abs(shares - got[:, columns]).max(axis=2).argmin(axis=0)
    expected = np.zeros(got.shape)
    expected[:, columns] = shares[closest, np.arange(len(got))]
    return within(
        got,
        expected,
        allowed(trial, trial.precision.rounding(1.0, certificate.k), probability_limit),
        "probabilities",
    )


@knn.check("neighbours")
def neighbours(trial: Trial) -> Finding | None:
    if "neighbours" not in trial.output:
        return None
    certificate, got = trial.once(NeighboursCertificate), trial.output["neighbours"]
    if got.min() < 0 or got.max() >= len(trial["y"]):
        raise Malformed(f"the neighbours should be indices from 0 to {len(trial['y']) - 1}")
    chosen = np.zeros_like(certificate.must_vote)
    np.put_along_axis(chosen, got, True, axis=1)
    misplaced = np.where(chosen, ~certificate.may_vote, certificate.must_vote).any(axis=1)
    wrong = misplaced | (chosen.sum(axis=1) < certificate.k)
    if not wrong.any():
        return PASSED
    query = int(wrong.argmax())
    nearest = np.argsort(certificate.separations[query], kind="stable")[: certificate.k]
    return holds(False, nearest, got[query], f"the neighbours of query {query}, up to ties")


@knn.check("distances")
def distances(trial: Trial) -> Finding | None:
    if "distances" not in trial.output:
        return None
    certificate = trial.once(NeighboursCertificate)
    expected = np.sort(certificate.separations)[:, : certificate.k]
    # Sorting moves no value by more than the largest error among the rows that could be chosen.
    budget = (certificate.slack * certificate.may_vote).max(axis=1, keepdims=True)
    if certificate.squared:
        # If a square is off by e, its root r is off by at most e / max(r, sqrt(e)).
        expected = np.sqrt(expected)
        budget = budget / np.maximum(expected, np.sqrt(budget))
    return within(
        np.sort(trial.output["distances"]),
        expected,
        allowed(trial, budget, score_limit, expected),
        "distances",
    )


@knn.check("offset", families=["offset"])
def decisions(trial: Trial) -> Finding | None:
    return worst(*(field(trial) for field in (vote, distance_ties, probabilities, neighbours)))


@knn.check("scales", families=["scale"])
def whole_answer(trial: Trial) -> Finding | None:
    return worst(decisions(trial), distances(trial))

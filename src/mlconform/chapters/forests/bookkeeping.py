"""Exact checks of an ensemble of trees: the number of its members, the size of its samples, and its vote."""

import numpy as np

from mlconform.chapters.forests.designs import MOST_RUNS
from mlconform.numerics.arrays import Floats
from mlconform.oracles.forests.certificate import ForestCertificate
from mlconform.oracles.forests.votes import aggregate, mean_votes
from mlconform.vocabulary.findings import Finding, equal, holds, within, worst
from mlconform.vocabulary.operation import Inputs, Trial

# The designs with more trees are there for their statistics, and their trees are all alike.
MOST_CERTIFIED = 20


def is_small(inputs: Inputs) -> bool:
    return bool(inputs["n_estimators"] <= MOST_CERTIFIED)


def _multiples(trial: Trial, shares: Floats, parts: int) -> Finding | None:
    budget = trial.once(ForestCertificate).budget + trial.once(ForestCertificate).slack
    if budget * parts > 0.25:
        return None
    return within(shares, np.round(shares * parts) / parts, budget, f"the mean vote, in steps of 1/{parts}")


def members(trial: Trial) -> Finding | None:
    ensemble = trial.once(ForestCertificate)
    for name in ("trees", "in_bag"):
        if isinstance(shown := ensemble.fields.get(name), list | np.ndarray) and len(shown) != ensemble.size:
            return equal(len(shown), ensemble.size, f"the length of {name}")
    shares = ensemble.shares()
    if shares is None or not (ensemble.hard or has_pure_leaves(trial)):
        return (
            holds(True, ensemble.size, ensemble.size)
            if {"trees", "in_bag"} & ensemble.fields.keys()
            else None
        )
    return _multiples(trial, shares, ensemble.size)


def has_pure_leaves(trial: Trial) -> bool:
    """Only shallow trees count, so that a generous limit of the target's own does no harm."""
    ensemble = trial.once(ForestCertificate)
    changes = np.count_nonzero(np.diff(ensemble.y[np.argsort(ensemble.X[:, 0])]))
    deepest = MOST_RUNS - 1 if ensemble.max_depth is None else ensemble.max_depth
    return ensemble.line is not None and bool(changes <= deepest)


def sample_size(trial: Trial) -> Finding | None:
    ensemble = trial.once(ForestCertificate)
    rows, shares = len(ensemble.y), ensemble.shares()
    if ensemble.in_bag is not None:
        return equal(np.unique(ensemble.in_bag.sum(axis=1)), [rows], "the sizes of the samples")
    if shares is None or np.ptp(ensemble.X, axis=0).any() or ensemble.hard:
        return None
    return _multiples(trial, shares, rows * ensemble.size)


def vote(trial: Trial) -> Finding | None:
    ensemble = trial.once(ForestCertificate)
    rows, shares = np.ones(len(ensemble.queries), dtype=bool), ensemble.fields.get("probabilities")
    # The designs with many trees and few queries are there for their statistics.
    if (is_small(trial.inputs) or len(rows) > MOST_RUNS or trial.material_only) and ensemble.trees:
        low, high = mean_votes(trial, ensemble.queries, np.tile(rows, (len(ensemble.trees), 1)))
    elif ensemble.is_regression:
        low, high = (np.full((len(rows), 1), float(end)) for end in (ensemble.y.min(), ensemble.y.max()))
    elif shares is not None:
        low, high = np.zeros(shares.shape), np.ones(shares.shape)
    else:
        return None
    findings = [aggregate(trial, low, high, "", rows)]
    if shares is not None:
        budget = ensemble.budget + ensemble.slack * shares.shape[1]
        findings.append(within(shares.sum(axis=1), rows * 1.0, budget, "the sums of the probabilities"))
    return worst(*findings)

"""Exact checks of an ensemble of trees: its samples, each tree on its sample, its vote and out-of-bag."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlconform.chapters.common import Floats
from mlconform.chapters.forests.answer import Ensemble
from mlconform.chapters.forests.designs import MOST_RUNS
from mlconform.chapters.trees.splits import Survey, classification, regression
from mlconform.vocabulary.findings import Finding, equal, holds, within, worst
from mlconform.vocabulary.operation import Inputs, Trial

# The designs with more trees are there for their statistics, and their trees are all alike.
MOST_SURVEYED = 20

Mask = NDArray[np.bool_]


def is_small(inputs: Inputs) -> bool:
    return bool(inputs["n_estimators"] <= MOST_SURVEYED)


def _multiples(trial: Trial, shares: Floats, parts: int) -> Finding | None:
    budget = trial.once(Ensemble).budget
    if budget * parts > 0.25:
        return None
    return within(shares, np.round(shares * parts) / parts, budget, f"the mean vote, in steps of 1/{parts}")


def members(trial: Trial) -> Finding | None:
    ensemble = trial.once(Ensemble)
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
    finding = _multiples(trial, shares, ensemble.size)
    cause = "the number of trees is off, or they stop early, or the shares are smoothed or rounded."
    return finding and finding.because(cause)


def has_pure_leaves(trial: Trial) -> bool:
    """Only shallow trees count, so that a generous limit of the target's own does no harm."""
    ensemble = trial.once(Ensemble)
    changes = np.count_nonzero(np.diff(ensemble.y[np.argsort(ensemble.X[:, 0])]))
    deepest = MOST_RUNS - 1 if ensemble.max_depth is None else ensemble.max_depth
    return ensemble.line is not None and bool(changes <= deepest)


def sample_size(trial: Trial) -> Finding | None:
    ensemble = trial.once(Ensemble)
    rows, shares = len(ensemble.y), ensemble.shares()
    if ensemble.in_bag is not None:
        return equal(np.unique(ensemble.in_bag.sum(axis=1)), [rows], "the sizes of the samples")
    if shares is None or np.ptp(ensemble.X, axis=0).any() or ensemble.hard:
        return None
    finding = _multiples(trial, shares, rows * ensemble.size)
    return finding and finding.because("a leaf does not hold n rows, with each counted as often as drawn.")


def _surveys(trial: Trial) -> list[Survey]:
    ensemble = trial.once(Ensemble)
    if ensemble.in_bag is None or ensemble.trees is None:
        return []
    X, y, precision, depth = ensemble.X, ensemble.y, trial.precision, ensemble.max_depth
    growths = (
        regression(X, y.astype(float), counts, precision, max_depth=depth)
        if ensemble.is_regression
        else classification(X, y, counts, ensemble.criterion, precision, max_depth=depth)
        for counts in ensemble.in_bag.astype(float)
    )
    return [Survey(*pair, trial.conventions["at_threshold"]) for pair in zip(ensemble.trees, growths)]


def _each_tree(trial: Trial, judge: Callable[[Survey, int | None], Finding]) -> Finding | None:
    # A forest that was not told a subset size is held only to what every size demands.
    subset = trial.inputs.get("max_features", 1) if "no_split" in trial.conventions else None
    findings = [judge(survey, subset) for survey in trial.once(_surveys)]
    for number, finding in enumerate(findings):
        if not finding.passed:
            return replace(finding, what=f"in tree {number}, {finding.what}")
    return worst(*findings)


def splits(trial: Trial) -> Finding | None:
    return _each_tree(trial, Survey.best_splits)


def _leaf_values(survey: Survey, hard: bool) -> Finding:
    """Under a hard vote, a leaf that shows only its vote for a most common class is as good as its shares."""
    if not hard:
        return survey.leaf_values()
    nodes, value = np.flatnonzero(survey.is_leaf), survey.tree.value.copy()
    shown, shares = value[nodes], survey.growth.value(survey.sums[:, nodes])
    is_vote = np.isin(shown, (0, 1)).all(axis=1) & (shown.sum(axis=1) == 1)
    is_right = is_vote & ((shown * shares).sum(axis=1) == shares.max(axis=1))
    value[nodes[is_right]] = shares[is_right]
    with_shares = copy(survey)
    with_shares.tree = replace(survey.tree, value=value)
    return with_shares.leaf_values()


def leaves(trial: Trial) -> Finding | None:
    return worst(
        _each_tree(trial, lambda survey, _: survey.limits()),
        _each_tree(trial, Survey.complete),
        _each_tree(trial, lambda survey, _: _leaf_values(survey, trial.once(Ensemble).hard)),
    )


def _mean_votes(trial: Trial, rows: Floats, voting: Mask) -> tuple[Floats, Floats]:
    """Return the least and greatest mean over the trees that `voting` [tree, row] marks.

    They differ where a hard vote meets a tied leaf. A row that rounding could reroute gets no bounds.
    """
    ensemble, side = trial.once(Ensemble), trial.conventions["at_threshold"]
    trees = ensemble.trees or []
    low = high = np.array([tree.values(rows, side) for tree in trees]).reshape(len(trees), len(rows), -1)
    if ensemble.hard:
        high = (low >= low.max(axis=2, keepdims=True) - ensemble.budget).astype(float)
        low = high * (high.sum(axis=2, keepdims=True) == 1)
    clear = np.all([tree.is_clear(rows, side) for tree in trees], axis=0)[:, None]
    weights = voting / np.maximum(voting.sum(axis=0), 1)
    low, high = (np.einsum("bi,bik->ik", weights, votes) for votes in (low, high))
    return np.where(clear, low, -np.inf), np.where(clear, high, np.inf)


def _aggregate(trial: Trial, low: Floats, high: Floats, prefix: str, rows: Mask) -> Finding | None:
    """Judge the probabilities and the predictions of the given rows against bounds on the mean vote."""
    ensemble, findings = trial.once(Ensemble), []
    budget = ensemble.budget * (np.abs(ensemble.y).max() if ensemble.is_regression else 1)
    name = prefix + ("predictions" if ensemble.is_regression else "probabilities")
    low, high = low[rows], high[rows]
    if name in ensemble.fields:
        got = ensemble.fields[name][rows].reshape(low.shape)
        findings.append(within(got, np.clip(np.nan_to_num(got), low, high), budget, name))
        low = high = got
    if not ensemble.is_regression and f"{prefix}predictions" in ensemble.fields:
        labels = ensemble.fields[f"{prefix}predictions"][rows]
        may_win = high >= low.max(axis=1, keepdims=True) - 2 * budget
        won = (may_win & (labels[:, None] == np.arange(low.shape[1]))).any(axis=1)
        findings.append(equal(labels, np.where(won, labels, low.argmax(axis=1)), f"{prefix}predictions"))
    return next((finding for finding in findings if not finding.passed), worst(*findings))


def vote(trial: Trial) -> Finding | None:
    ensemble = trial.once(Ensemble)
    rows, shares = np.ones(len(ensemble.queries), dtype=bool), ensemble.fields.get("probabilities")
    if is_small(trial.inputs) and ensemble.trees:
        low, high = _mean_votes(trial, ensemble.queries, np.tile(rows, (len(ensemble.trees), 1)))
    elif ensemble.is_regression:
        low, high = (np.full((len(rows), 1), float(end)) for end in (ensemble.y.min(), ensemble.y.max()))
    elif shares is not None:
        low, high = np.zeros(shares.shape), np.ones(shares.shape)
    else:
        return None
    findings = [_aggregate(trial, low, high, "", rows)]
    if shares is not None:
        findings.append(
            within(shares.sum(axis=1), rows * 1.0, ensemble.budget, "the sums of the probabilities")
        )
    return worst(*findings)


def _score(trial: Trial, low: Floats, high: Floats, rows: Mask) -> Finding | None:
    """Judge the accuracy, which ties leave a range for, or R^2, on the given rows."""
    ensemble = trial.once(Ensemble)
    got, y, low, high = ensemble.fields.get("oob_score"), ensemble.y[rows], low[rows], high[rows]
    if got is None or not rows.any():
        return None
    if ensemble.is_regression:
        if not np.isfinite(low).all() or np.ptp(y) == 0:
            return None
        error, spread = np.sum((y - low[:, 0]) ** 2), np.sum((y - y.mean()) ** 2)
        scale = (1 + error / spread) * 4 * len(y) * float(np.abs(ensemble.y).max()) ** 2 / spread
        return within(got, float(1 - error / spread), ensemble.budget * scale, "oob_score, as R^2")
    own, slack = y[:, None] == np.arange(low.shape[1]), 2 * ensemble.budget
    surely = np.mean(low[own] > np.where(own, -np.inf, high).max(axis=1) + slack)
    possibly = np.mean(high[own] >= low.max(axis=1) - slack)
    expected = float(np.clip(np.nan_to_num(got), surely, possibly))
    return within(got, expected, ensemble.budget, "oob_score, as accuracy")


def recomputed_out_of_bag(trial: Trial, whole: bool) -> Finding | None:
    """Judge the rows that some tree left out. With `whole`, also what is made of the other rows."""
    ensemble = trial.once(Ensemble)
    if ensemble.in_bag is None or ensemble.trees is None:
        return None
    left_out = ensemble.in_bag == 0
    rows = left_out.any(axis=0)
    low, high = _mean_votes(trial, ensemble.X, left_out)
    findings = [_aggregate(trial, low, high, "oob_", rows)] if rows.any() else []
    if whole or rows.all():
        findings.append(_score(trial, low, high, rows))
    if whole and "oob_predictions" in ensemble.fields:
        got = ensemble.fields["oob_predictions"][~rows]
        findings.append(holds(np.isnan(got).all(), "NaN", got, "oob_predictions of rows never left out"))
    return worst(*findings)

"""Recomputes a forest's vote and its out-of-bag estimates from the trees that it shows."""

import numpy as np

from mlconform.numerics.arrays import Floats, Mask
from mlconform.oracles.forests.certificate import ForestCertificate
from mlconform.oracles.materiality import allowed, metric_limit
from mlconform.vocabulary.findings import Finding, equal, first_failure, holds, within, worst
from mlconform.vocabulary.operation import Trial


def mean_votes(trial: Trial, rows: Floats, voting: Mask) -> tuple[Floats, Floats]:
    """Return the least and greatest mean over the trees that `voting` [tree, row] marks.

    They differ where a hard vote meets a tied leaf. A row that rounding could reroute gets no bounds.
    """
    ensemble, side = trial.once(ForestCertificate), trial.conventions["at_threshold"]
    trees = ensemble.trees or []
    low = high = np.array([tree.values(rows, side) for tree in trees]).reshape(len(trees), len(rows), -1)
    if ensemble.hard:
        high = (low >= low.max(axis=2, keepdims=True) - ensemble.budget).astype(float)
        low = high * (high.sum(axis=2, keepdims=True) == 1)
    clear = np.all([tree.is_clear(rows, side) for tree in trees], axis=0)[:, None]
    weights = voting / np.maximum(voting.sum(axis=0), 1)
    low, high = (np.einsum("bi,bik->ik", weights, votes) for votes in (low, high))
    return np.where(clear, low, -np.inf), np.where(clear, high, np.inf)


def aggregate(trial: Trial, low: Floats, high: Floats, prefix: str, rows: Mask) -> Finding | None:
    """Judge the probabilities and the predictions of the given rows against bounds on the mean vote."""
    ensemble, findings = trial.once(ForestCertificate), []
    budget = ensemble.budget * (np.abs(ensemble.y).max() if ensemble.is_regression else 1)
    name = prefix + ("predictions" if ensemble.is_regression else "probabilities")
    low, high = low[rows], high[rows]
    if name in ensemble.fields:
        got = ensemble.fields[name][rows].reshape(low.shape)
        findings.append(within(got, np.clip(np.nan_to_num(got), low, high), budget + ensemble.slack, name))
        # The labels must follow from the probabilities shown, unless those are allowed to be inexact.
        low, high = (low, high) if ensemble.slack else (got, got)
    if not ensemble.is_regression and f"{prefix}predictions" in ensemble.fields:
        labels = ensemble.fields[f"{prefix}predictions"][rows]
        may_win = high >= low.max(axis=1, keepdims=True) - 2 * budget
        won = (may_win & (labels[:, None] == np.arange(low.shape[1]))).any(axis=1)
        findings.append(equal(labels, np.where(won, labels, low.argmax(axis=1)), f"{prefix}predictions"))
    return first_failure(findings)


def _score(trial: Trial, low: Floats, high: Floats, rows: Mask) -> Finding | None:
    """Judge the accuracy, which ties leave a range for, or R^2, on the given rows."""
    ensemble = trial.once(ForestCertificate)
    got, y, low, high = ensemble.fields.get("oob_score"), ensemble.y[rows], low[rows], high[rows]
    if got is None or not rows.any():
        return None
    if ensemble.is_regression:
        if not np.isfinite(low).all() or np.ptp(y) == 0:
            return None
        error, spread = np.sum((y - low[:, 0]) ** 2), np.sum((y - y.mean()) ** 2)
        scale = (1 + error / spread) * 4 * len(y) * float(np.abs(ensemble.y).max()) ** 2 / spread
        return within(
            got,
            float(1 - error / spread),
            allowed(trial, ensemble.budget * scale, metric_limit, 1.0),
            "oob_score, as R^2",
        )
    own, slack = y[:, None] == np.arange(low.shape[1]), 2 * ensemble.budget
    surely = np.mean(low[own] > np.where(own, -np.inf, high).max(axis=1) + slack)
    possibly = np.mean(high[own] >= low.max(axis=1) - slack)
    expected = float(np.clip(np.nan_to_num(got), surely, possibly))
    return within(got, expected, allowed(trial, ensemble.budget, metric_limit, 1.0), "oob_score, as accuracy")


def recomputed_out_of_bag(trial: Trial, whole: bool) -> Finding | None:
    """Judge the rows that some tree left out. With `whole`, also what is made of the other rows."""
    ensemble = trial.once(ForestCertificate)
    if ensemble.in_bag is None or ensemble.trees is None:
        return None
    left_out = ensemble.in_bag == 0
    rows = left_out.any(axis=0)
    low, high = mean_votes(trial, ensemble.X, left_out)
    findings = [aggregate(trial, low, high, "oob_", rows)] if rows.any() else []
    if whole or rows.all():
        findings.append(_score(trial, low, high, rows))
    if whole and "oob_predictions" in ensemble.fields:
        got = ensemble.fields["oob_predictions"][~rows]
        findings.append(holds(np.isnan(got).all(), "NaN", got, "oob_predictions of rows never left out"))
    return worst(*findings)

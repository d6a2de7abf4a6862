"""What the generative oracles return, and the estimates that they share."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mlconform.numerics.arrays import Floats, Mask
from mlconform.numerics.budgets import VACUOUS, Precision
from mlconform.oracles.class_scores import ClassScores
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Trial


@dataclass(frozen=True)
class Posterior:
    """`scores` are log-posteriors up to a shift of each row. An estimate is a value with its budget."""

    scores: Floats
    doubt: Floats
    estimates: Mapping[str, tuple[Floats, Floats]]

    @property
    def judged(self) -> Mask:
        """Mark the rows whose scores are not swamped by their doubt."""
        top = self.scores.max(axis=1, keepdims=True)
        spread = np.where(np.isfinite(self.scores), top - self.scores, 0).max(axis=1)
        return self.doubt.max(axis=1) <= VACUOUS * (1 + spread)

    def on_judged_rows(self, precision: Precision) -> ClassScores:
        return ClassScores(self.scores[self.judged], self.doubt[self.judged], precision)


class Classes:
    """The rows of each class, with their weights."""

    def __init__(self, trial: Trial) -> None:
        X, y = trial["X"], trial["y"]
        weights = weights_of(trial.inputs, len(y))
        members = [(y == k) & (weights > 0) for k in range(y.max() + 1)]
        self.rows: list[Floats] = [X[own] for own in members]
        self.weights: list[Floats] = [weights[own] for own in members]
        self.totals: Floats = np.array([own.sum() for own in self.weights])
        self.priors = self._priors(trial)
        self.prior_estimate = self.priors, trial.precision.rounding(np.ones(len(members)), len(y))

    def _priors(self, trial: Trial) -> Floats:
        if "priors" in trial:
            return trial["priors"]
        counts = self.totals if trial.inputs.get("fit_prior", True) else np.ones(len(self.totals))
        if trial.conventions.get("smoothed_prior") == "yes":
            counts = counts + smoothing_of(trial)
        return counts / counts.sum()

    def centred(self) -> tuple[Floats, list[Floats]]:
        """Return the means and the rows less theirs. A constant column leaves exactly 0."""
        moved = [rows - rows[0] for rows in self.rows]
        shifts = [weights @ rows / weights.sum() for weights, rows in zip(self.weights, moved)]
        means = np.array([rows[0] + shift for rows, shift in zip(self.rows, shifts)])
        return means, [rows - shift for rows, shift in zip(moved, shifts)]


def smoothing_of(trial: Trial) -> float:
    """An implementation with a smoothing of its own is sent only the cases that leave it at 1."""
    return float(trial.conventions["own_smoothing"]) if trial["smoothing"] == 1 else trial["smoothing"]


def floor_of(trial: Trial) -> float:
    floor = trial.conventions["variance_floor"]
    return 0.0 if floor == "none" else float(floor)

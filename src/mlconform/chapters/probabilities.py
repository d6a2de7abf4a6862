"""What the odds and the losses share: ordinary probabilities, clips, and budgets in the tails."""

import numpy as np

from mlconform.chapters.common import CORE_PROBABILITY
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.findings import Finding, within
from mlconform.vocabulary.operation import Trial

DISTANCES = (1e-7, 1e-9, 1e-12, 1e-15, 1e-30, 1e-300)


def ordinary_probabilities(p: Floats) -> bool:
    return bool(((p == 0) | (p == 1) | ((p >= CORE_PROBABILITY) & (p <= 1 - CORE_PROBABILITY))).all())


def clipped(p: Floats, trial: Trial) -> Floats:
    """Apply the declared clip as floating-point code does, with 1 - c rounded."""
    if trial.conventions["clip"] == "none":
        return p
    floor = np.dtype(trial.conventions["dtype"]).type(trial.conventions["clip"])
    return np.clip(p, float(floor), float(1 - floor))


def relative_in_tail(got: Floats, expected: Floats, scores: Floats, trial: Trial) -> Finding:
    """Ask for relative accuracy. One rounding of an exponent z changes its exponential by |z| roundings."""
    return within(got, expected, trial.precision.rounding(np.abs(expected) * (1 + np.abs(scores))))


def log_sigmoid_scale(z: Floats, trial: Trial) -> Floats:
    """At the core level, admit the logarithm of a sigmoid that was itself rounded relative to 1."""
    return 1 + np.abs(z) + (np.exp(-z) if trial.level == "core" else 0)

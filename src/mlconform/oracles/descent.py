"""The true iterates of gradient descent on a quadratic, and how far rounding may move them."""

import itertools

import numpy as np
from flint import arb_mat, ctx

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import PRECISIONS, VACUOUS
from mlconform.vocabulary.operation import Inputs, Trial

_BITS = 128


def amplification(inputs: Inputs) -> float:
    """Return the most by which one update can multiply an error."""
    return float(np.abs(1 - inputs["step"] * np.linalg.eigvalsh(inputs["A"])).max())


def true_iterates(inputs: Inputs) -> Floats:
    with ctx.workprec(_BITS):
        A = arb_mat(inputs["A"].tolist())
        c, w = (arb_mat(inputs[name][:, None].tolist()) for name in ("c", "start"))
        entries = w.entries()
        for _ in range(inputs["steps"]):
            w = (w - (A * w - c) * inputs["step"]).mid()
            entries += w.entries()
    return np.array(list(map(float, entries))).reshape(-1, len(inputs["c"]))


class DescentCertificate:
    """One trial's iterates with their budgets, and the numbers of updates after which it may stop."""

    def __init__(self, trial: Trial) -> None:
        A, c, tolerance = trial["A"], trial["c"], trial["gradient_tolerance"]
        self.iterates = true_iterates(trial.inputs)
        sizes, growth = np.linalg.norm(self.iterates, axis=1), amplification(trial.inputs)
        gradient_terms = np.linalg.norm(A) * sizes + np.linalg.norm(c)
        fresh = trial.precision.rounding(sizes + trial["step"] * gradient_terms, len(c))
        carried = itertools.accumulate(fresh[:-1].tolist(), lambda old, new: growth * old + new, initial=0.0)
        self.budgets = np.fromiter(carried, float) + trial.precision.tiny
        self.vacuous = bool(sizes.any()) and not self.budgets[-1] < VACUOUS * sizes.max()

        self.gradients = np.linalg.norm(self.iterates @ A - c, axis=1)
        doubt = np.linalg.norm(A) * self.budgets + trial.precision.rounding(gradient_terms, 2 * len(c))
        # A length is the root of a sum of squares, and those underflow first. Rounded output is no underflow.
        doubt += np.sqrt(len(c) * min(trial.precision.tiny, PRECISIONS["float32"].tiny))
        surely_met = self.gradients + doubt < tolerance
        self.last_stop = int(surely_met.argmax()) if surely_met.any() else trial["steps"]
        self.met_at = np.flatnonzero((self.gradients - doubt <= tolerance)[: self.last_stop + 1])
        self.stops = np.union1d(self.met_at, [self.last_stop])

    def errors(self, weights: Floats) -> Floats:
        """Return the error over the budget, as if the weights were each iterate in turn."""
        return np.abs(weights - self.iterates).max(axis=1) / self.budgets

"""How a model's scores become what it predicts. Scores are tables, with one row for each row of the data."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.oracles.class_scores import probabilities_of
from mlconform.oracles.generalised_linear.newton import LOGISTIC


@dataclass(frozen=True, eq=False)
class Link:
    quantity: str
    values: Callable[[Floats], Floats] = lambda z: z
    # For each class, +1 or -1 for each score that speaks for or against it. None if there are no classes.
    sides: Floats | None = None
    by_votes: bool = False
    # Whether a common shift of a row's scores means nothing.
    is_shiftless: bool = False

    def centred(self, z: Floats) -> Floats:
        return z - z.mean(axis=1, keepdims=True) if self.is_shiftless else z

    def _support(self, z: Floats) -> Floats:
        assert self.sides is not None
        if not self.by_votes:
            return z
        return (np.where(z > 0, 1.0, -1.0) @ self.sides.T + len(self.sides) - 1) / 2

    def labels(self, z: Floats) -> Ints | Mask:
        return z[:, 0] > 0 if z.shape[1] == 1 else self._support(z).argmax(axis=1)

    def admits(self, labels: Ints, z: Floats, slack: float) -> Mask:
        """Say whether each label wins once every score has moved by `slack` in its favour."""
        assert self.sides is not None
        z = z + slack * self.sides[labels]
        support = z * self.sides.T if z.shape[1] == 1 and len(self.sides) == 2 else self._support(z)
        return (labels >= 0) & (support[np.arange(len(z)), labels] >= support.max(axis=1))


def pairs_of(classes: int) -> list[tuple[int, int]]:
    """List the class on the positive and on the negative side of each machine, as libsvm orders them."""
    return [(1, 0)] if classes == 2 else list(itertools.combinations(range(classes), 2))


def _sides(classes: int, columns: int) -> Floats:
    return np.array([[-1.0], [1.0]]) if columns < classes else 2 * np.eye(classes) - 1


PREDICTIONS = Link("prediction")
COUNTS = Link("prediction", np.exp)


def margins(classes: int, by_pairs: bool = False) -> Link:
    if classes == 2 or not by_pairs:
        return Link("score", sides=_sides(classes, 1 if classes == 2 else classes))
    sides = [
        [(own == first) - (own == second) for first, second in pairs_of(classes)] for own in range(classes)
    ]
    return Link("score", sides=np.array(sides, dtype=float), by_votes=True)


def log_odds(classes: int, columns: int, each_alone: bool = False) -> Link:
    """With `each_alone`, each class has a sigmoid of its own, and these are scaled to sum to 1."""
    if columns < classes:
        return Link("probability", LOGISTIC.mean, _sides(classes, columns))
    if each_alone:
        return Link("probability", lambda z: probabilities_of(-np.logaddexp(0, -z)), _sides(classes, columns))
    return Link("probability", probabilities_of, _sides(classes, columns), is_shiftless=True)


def class_shares(classes: int) -> Link:
    return Link("probability", sides=_sides(classes, classes))

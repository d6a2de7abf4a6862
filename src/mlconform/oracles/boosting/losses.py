"""The losses of a sum of trees: where the scores start, and the derivatives that each tree is fitted to.

Scores are indexed [output, row]. There is one output, or one for each of several classes.
"""

import itertools

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.class_scores import probabilities_of
from mlconform.oracles.medians import median_range
from mlconform.vocabulary.operation import Conventions, Inputs

CORE_SCORE = 6
# The signs of so many different rows with no residual are tried in every combination.
MOST_FREE_SIGNS = 2

# The gradient, the curvature, and the size of the terms whose rounding reaches them, for each row.
Derivatives = tuple[Floats, Floats | float, Floats]


@np.errstate(invalid="ignore")
def probability(z: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -z))


class Squared:
    outputs, classifies = 1, False

    def __init__(self, y: Floats, s: Floats, chosen: Conventions) -> None:
        self.y, self.s, self.chosen = y, s, chosen
        self.takes_plain_steps = chosen.get("leaf_step") == "gradient"

    def start(self, unit: float) -> tuple[Floats, float, float]:
        """Return the first scores, how far other right ones lie from them, and the size of their terms."""
        fixed = {"zero": 0.0, "one_half": 0.5}.get(self.chosen.get("starting_score", ""))
        low, high = self._best_constants(unit) if fixed is None else (fixed, fixed)
        return np.array([(low + high) / 2]), (high - low) / 2, float(np.abs(self.y).max())

    def _best_constants(self, unit: float) -> Floats:
        return np.full(2, self.s @ self.y / self.s.sum())

    def is_ordinary(self, z: Floats) -> bool:
        return bool(np.abs(z).max() <= 1e100)

    def derivatives(self, z: Floats, output: int, unit: float) -> tuple[list[Derivatives], bool]:
        """Return the right derivatives for one output's tree, and whether those are all of them."""
        return [(z[0] - self.y, 1.0, np.abs(self.y) + np.abs(z[0]))], True


class Absolute(Squared):
    def _best_constants(self, unit: float) -> Floats:
        return median_range(self.y, self.s, unit)

    def derivatives(self, z: Floats, output: int, unit: float) -> tuple[list[Derivatives], bool]:
        """A residual that is 0 but for rounding may have any sign, which equal rows share."""
        signs, ones = np.sign(z[0] - self.y), np.ones(len(self.y))
        free = np.abs(z[0] - self.y) <= unit * np.abs(self.y).max()
        kinds, kind = np.unique(np.stack([self.y, z[0]])[:, free], axis=1, return_inverse=True)
        count, found = kinds.shape[1], []
        few = count <= MOST_FREE_SIGNS
        ways = itertools.product((0, -1, 1), repeat=count) if few else ([s] * count for s in (0, -1, 1))
        for way in ways:
            signs[free] = np.array(way)[kind.ravel()]
            found.append((signs.copy(), 1.0, ones))
        return list(found), few


class Logistic(Squared):
    """With several classes, each has its own problem against the rest."""

    classifies = True

    def __init__(self, y: Floats, s: Floats, chosen: Conventions) -> None:
        super().__init__(y, s, chosen)
        classes = np.arange(int(y.max()) + 1)
        self.is_class = y == (classes[:, None] if len(classes) > 2 else [[1]])
        self.outputs, self.shares = len(self.is_class), self.is_class @ s / s.sum()

    def start(self, unit: float) -> tuple[Floats, float, float]:
        choice = self.chosen.get("starting_score" if self.outputs == 1 else "class_start", "best_constant")
        size = float(np.max(1 / (self.shares * (1 - self.shares))))
        return self._best_scores() * (choice == "best_constant"), 0.0, size

    def _best_scores(self) -> Floats:
        return np.log(self.shares / (1 - self.shares))

    @staticmethod
    def probabilities(z: Floats) -> Floats:
        return probability(z)

    def is_ordinary(self, z: Floats) -> bool:
        return bool(np.abs(z).max() <= CORE_SCORE)

    def derivatives(self, z: Floats, output: int, unit: float) -> tuple[list[Derivatives], bool]:
        p, not_p, factor = self._against_the_rest(z, output)
        g = np.where(self.is_class[output], -not_p, p)
        return [(g, 1.0 if self.takes_plain_steps else factor * p * not_p, 1 + np.abs(z).max(axis=0))], True

    def _against_the_rest(self, z: Floats, output: int) -> tuple[Floats, Floats, float]:
        """Return p, 1 - p without a subtraction, and the factor on the curvature."""
        return probability(z[output]), probability(-z[output]), 1.0


class Softmax(Logistic):
    def _best_scores(self) -> Floats:
        return np.log(self.shares)

    @staticmethod
    def probabilities(z: Floats) -> Floats:
        return probabilities_of(z.T).T

    def is_ordinary(self, z: Floats) -> bool:
        return bool(self.probabilities(z).min() >= probability(np.array(-CORE_SCORE)))

    def _against_the_rest(self, z: Floats, output: int) -> tuple[Floats, Floats, float]:
        p, factors = self.probabilities(z), {"diagonal": 1.0, "doubled": 2.0}
        factor = factors.get(self.chosen.get("class_curvature", ""), self.outputs / (self.outputs - 1))
        return p[output], np.delete(p, output, axis=0).sum(axis=0), factor


def loss_of(inputs: Inputs, s: Floats, chosen: Conventions) -> Squared:
    y = inputs["y"]
    if inputs["loss"] == "logistic":
        together = y.max() > 1 and chosen.get("class_loss") != "one_against_the_rest"
        return (Softmax if together else Logistic)(y, s, chosen)
    absolute = inputs.get("absolute_error") or chosen.get("own_error") == "absolute"
    return (Absolute if absolute else Squared)(y, s, chosen)

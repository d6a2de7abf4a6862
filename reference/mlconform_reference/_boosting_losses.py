"""The losses that boosting lowers. Scores have a row for each tree of a round."""

import numpy as np

from mlconform_reference._criteria import node_median
from mlconform_reference._inputs import Floats, Record
from mlconform_reference.odds import sigmoid


class Squared:
    def __init__(self, y: Floats, s: Floats) -> None:
        self.y, self.s = y, s

    def best_constants(self) -> Floats:
        return np.array([self.s @ self.y / self.s.sum()])

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        """Return the gradients and the curvatures, before the row weights."""
        return z - self.y, np.ones(z.shape)

    def answers(self, start: Floats, z: Floats) -> Record:
        return {"initial_score": float(start[0]), "scores": z[0], "predictions": z[0]}


class Absolute(Squared):
    def best_constants(self) -> Floats:
        return np.array([median(self.y, self.s)])

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        # There is no curvature. With 1 in its place, the tree is a least-squares fit.
        return np.sign(z - self.y), np.ones(z.shape)


def median(values: Floats, s: Floats) -> float:
    order = np.argsort(values)
    return float(node_median(values[order], s[order]))


class Logistic(Squared):
    def best_constants(self) -> Floats:
        share = self.s @ self.y / self.s.sum()
        return np.array([np.log(share / (1 - share))])

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        # 1 - p would round to 0 from z = 37 on.
        p, not_p = sigmoid(z), sigmoid(-z)
        return np.where(self.y == 1, -not_p, p), p * not_p

    def answers(self, start: Floats, z: Floats) -> Record:
        labels = {"probabilities": sigmoid(z[0]), "predictions": 1.0 * (z[0] > 0)}
        return super().answers(start, z) | labels


class Softmax(Squared):
    def best_constants(self) -> Floats:
        return np.log(np.bincount(self.y.astype(np.int64), self.s) / self.s.sum())

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        p, K = column_softmax(z), len(z)
        return p - (self.y == np.arange(K)[:, None]), p * (1 - p) * K / (K - 1)

    def answers(self, start: Floats, z: Floats) -> Record:
        return {
            "initial_scores": start,
            "class_scores": z.T,
            "class_probabilities": column_softmax(z).T,
            "predictions": 1.0 * z.argmax(axis=0),
        }


def column_softmax(z: Floats) -> Floats:
    powers = np.exp(z - z.max(axis=0))
    return powers / powers.sum(axis=0)

"""Every variant as one problem, RSS / 2 + l1 |w|_1 + l2 |w|^2 / 2, with its certified optimum."""

from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.loss_scale import loss_divisor
from mlconform.oracles.sparse.active_set import solve
from mlconform.vocabulary.inputs import solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs

_EPS = float(np.finfo(float).eps)
# A curvature below this share of the largest one is rounding.
_FLAT = 1e-11


def penalties_of(inputs: Inputs, conventions: Conventions) -> tuple[float, float]:
    """Return l1 and l2, beside half the sum of the squares."""
    total, ratio = float(weights_of(inputs, len(inputs["y"])).sum()), inputs.get("l1_ratio", 1.0)
    strength = loss_divisor(conventions["loss_scale"], total) / 2 * inputs["penalty"]
    return strength * ratio, strength * (1 - ratio) * (2 if conventions.get("ridge_term") == "whole" else 1)


class Design:
    """The rows with a free intercept centred away, or with a penalised one as a first column of ones."""

    def __init__(self, inputs: Inputs, intercept: str) -> None:
        X, y = inputs["X"], inputs["y"]
        self.intercept, self.row_weights = intercept, weights_of(inputs, len(y))
        self.total = float(self.row_weights.sum())
        self.origin, self.level = (self._mean(values) * (intercept == "free") for values in (X, y))
        self.columns, self.response = self.place(X), y - self.level
        weighted = self.row_weights[:, None] * self.columns
        self.gram, self.pull = weighted.T @ self.columns, self.response @ weighted
        self.spread = self.squares(self.response)

    def _mean(self, values: Floats) -> Floats:
        # Averaging the differences from one row turns a constant column into exact zeros.
        anchor = values[self.row_weights.argmax()]
        return anchor + self.row_weights @ (values - anchor) / self.total

    def place(self, rows: Floats) -> Floats:
        return np.insert(rows, 0, 1, axis=1) if self.intercept == "penalised" else rows - self.origin

    def squares(self, values: Floats) -> float:
        return float(self.row_weights @ values**2)


class Optimum:
    """`coefficients` are those of the design's columns. Their objective is within `gap` of the least."""

    def __init__(self, design: Design, l1: float, l2: float) -> None:
        self.design, self.l1, self.l2 = design, l1, l2
        self.hessian = design.gram + l2 * np.eye(len(design.gram))
        self.coefficients = solve(self.hessian, design.pull, l1)
        residuals = design.response - design.columns @ self.coefficients
        self.objective = self.objective_at(self.coefficients, residuals)
        self.slopes = self.slopes_at(self.coefficients, residuals)
        self.gap = self._gap(residuals) + 8 * _EPS * design.spread

    def objective_at(self, coefficients: Floats, residuals: Floats) -> float:
        squares = self.design.squares(residuals) + self.l2 * coefficients @ coefficients
        return float(squares / 2 + self.l1 * np.abs(coefficients).sum())

    def slopes_at(self, coefficients: Floats, residuals: Floats) -> Floats:
        """Return how fast the smooth part of the objective falls along each column."""
        return (self.design.row_weights * residuals) @ self.design.columns - self.l2 * coefficients

    def _gap(self, residuals: Floats) -> float:
        """The dual point is the residuals, with those of the ridge term, shrunk until it is feasible."""
        w, slopes, l1 = self.coefficients, self.slopes, self.l1
        largest = np.abs(slopes).max()
        share = l1 / largest if largest > l1 else 1.0
        squares = self.design.squares(residuals) + self.l2 * w @ w
        gap = (1 - share) ** 2 * squares / 2 + l1 * np.abs(w).sum() - share * slopes @ w
        if self.l2:
            # The objective curves by l2 at least, so its least slope bounds what is left to gain.
            unbalanced = slopes - np.where(w != 0, l1 * np.sign(w), np.clip(slopes, -l1, l1))
            gap = min(gap, unbalanced @ unbalanced / (2 * self.l2))
        return abs(float(gap))

    def predictions(self, rows: Floats) -> Floats:
        return self.design.level + self.design.place(rows) @ self.coefficients

    @property
    def weights(self) -> Floats:
        return self.coefficients[1:] if self.design.intercept == "penalised" else self.coefficients

    @property
    def intercept(self) -> float:
        return float(self.predictions(np.zeros((1, len(self.weights))))[0])

    @cached_property
    def lengths(self) -> Floats:
        """The root of the curvature along each column. A column that has none gets 1."""
        return np.sqrt(np.where(self.hessian.diagonal() > 0, self.hessian.diagonal(), 1))

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats, Floats]:
        """The curvatures of the scaled Hessian, their directions, and the directions that are flat."""
        curvatures, directions = np.linalg.eigh(self.hessian / np.outer(self.lengths, self.lengths))
        curved = curvatures > _FLAT * curvatures.max()
        return curvatures[curved], directions[:, curved], directions[:, ~curved]

    @property
    def condition(self) -> float:
        curvatures = self._spectrum[0]
        return float(curvatures.max() / curvatures.min()) if curvatures.size else 1.0

    def reach(self, combinations: Floats) -> Floats:
        """Return how far each combination of the coefficients can move, in a move of unit curvature.

        It is infinite for one that the fitted values do not determine.
        """
        curvatures, curved, flat = self._spectrum
        scaled = combinations / self.lengths
        determined = ((scaled @ flat) ** 2).sum(axis=1) <= _EPS * (scaled**2).sum(axis=1)
        return np.where(determined, np.sqrt((scaled @ curved) ** 2 @ (1 / curvatures)), np.inf)

    def reach_of_predictions(self, rows: Floats) -> Floats:
        design = self.design
        return np.sqrt(self.reach(design.place(rows)) ** 2 + (design.intercept == "free") / design.total)


def optimum_of(inputs: Inputs, conventions: Conventions) -> Optimum:
    intercept = "penalised" if conventions["penalized_intercept"] == "yes" else "free"
    intercept = intercept if inputs["fit_intercept"] else "none"
    design = solve_once(inputs, intercept, lambda: Design(inputs, intercept))
    penalties = penalties_of(inputs, conventions)
    return solve_once(inputs, (intercept, penalties), lambda: Optimum(design, *penalties))

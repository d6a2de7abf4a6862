"""The input families of logistic and Poisson regression. Each says how responses arise from scores."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlconform.chapters.common import MOST_COLUMNS, OFFSETS, SCALES, row_weights
from mlconform.chapters.well_scaled import add_descent_families, with_rows_as_queries
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.generalised_linear.newton import EXTRA_ITERATIONS, TIGHT_TOLERANCE
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs, Operation

CAREFUL = {"tolerance": TIGHT_TOLERANCE, "max_iterations": EXTRA_ITERATIONS}
PENALTIES = (0.1, 0.25, 0.5, 0.7, 1, 2, 3, 10)
WEAK_PENALTIES = (1e-2, 1e-4, 1e-6)
STRONG_PENALTIES = (1e2, 1e4, 1e8)
DISTANCES = (1e2, 1e3, 1e4)


def mild_features(draw: Draws, rows: int, columns: int) -> Floats:
    """Return columns whose spread is near 1: small integers, which tie often, or decimals."""
    if draw.integer(0, 2) == 0:
        return draw.integers(-2, 2, (rows, columns)).astype(float)
    spread, centre = draw.uniform(-0.4, 0.4, (2, columns))
    return draw.bell((rows, columns)) * (1.2 + spread / 2) + centre


@dataclass(frozen=True)
class Sampler:
    respond: Callable[[Draws, Floats], Ints]

    def data(self, draw: Draws, X: Floats, lift: float = 0.0) -> Inputs:
        """Return responses so noisy that a finite minimiser nearly always exists."""
        truth = draw.uniform(-1, 1, X.shape[1] + 1)
        scores = combine(X, truth[1:]) / np.sqrt(X.shape[1]) + truth[0] / 2 + lift
        return {"X": X, "y": self.respond(draw, scores)}

    def small(self, draw: Draws, least_columns: int = 1) -> Inputs:
        columns = draw.integer(least_columns, 3)
        return self.data(draw, mild_features(draw, 6 * columns + draw.integer(4, 14), columns))

    def either(self, draw: Draws, least_columns: int = 1) -> Inputs:
        """Return a small problem, with or without a penalty."""
        return {**self.small(draw, least_columns), "penalty": draw.integer(0, 1) * draw.choice(PENALTIES)}


def with_queries(draw: Draws, inputs: Inputs, rows: int = 6) -> Inputs:
    return {**inputs, "queries": 1.5 * draw.bell((rows, inputs["X"].shape[1]))}


def add_core_families(fit: Operation, sample: Sampler, count: int) -> None:
    """`count` is the number of cases in the largest families."""

    @fit.family(count)
    def unpenalised(draw: Draws) -> Inputs:
        return {**sample.small(draw), **CAREFUL}

    @fit.family(count)
    def penalised(draw: Draws) -> Inputs:
        return {**sample.small(draw), "penalty": draw.choice(PENALTIES), **CAREFUL}

    @fit.family(30)
    def new_rows(draw: Draws) -> Inputs:
        return {**with_queries(draw, sample.either(draw), draw.choice([1, 2, 6, 6, 40])), **CAREFUL}

    @fit.family(16)
    def duplicate_rows(draw: Draws) -> Inputs:
        X = mild_features(draw, 6, draw.integer(1, 2))[draw.integers(0, 5, draw.integer(14, 30))]
        return {**sample.data(draw, X), "penalty": draw.choice([0, 0, 1]), **CAREFUL}

    @fit.family(16)
    def sorted_and_lopsided(draw: Draws) -> Inputs:
        X = mild_features(draw, draw.integer(30, 70), draw.integer(1, 2))
        inputs = sample.data(draw, X, draw.choice([-1.5, 1.5]))
        order = np.argsort(inputs["y"] * draw.choice([-1, 1]), kind="stable")
        return {"X": X[order], "y": inputs["y"][order], "penalty": draw.choice([0, 0, 1]), **CAREFUL}

    @fit.family(16)
    def dependent_columns(draw: Draws) -> Inputs:
        inputs = sample.small(draw)
        X = inputs["X"]
        extra = draw.choice([X[:, 0], np.zeros(len(X)), np.full(len(X), 0.7)])
        return {**inputs, "X": np.insert(X, draw.integer(0, 1), extra, axis=1), "penalty": 2, **CAREFUL}

    @fit.family(8)
    def few_rows(draw: Draws) -> Inputs:
        X = mild_features(draw, draw.integer(3, 6), draw.integer(4, 8)) / 2
        return {**sample.data(draw, X), "penalty": draw.choice([0.5, 1, 3]), **CAREFUL}

    @fit.family(24)
    def through_origin(draw: Draws) -> Inputs:
        return {**with_queries(draw, sample.either(draw)), "fit_intercept": False, **CAREFUL}

    @fit.family(30)
    def weighted(draw: Draws) -> Inputs:
        inputs = {**sample.either(draw), "fit_intercept": draw.integer(0, 4) > 0}
        return {**inputs, "sample_weight": row_weights(draw, len(inputs["y"])), **CAREFUL}

    @fit.family(4)
    def even_weights(draw: Draws) -> Inputs:
        """Equal weights still change the balance between the loss and the penalty."""
        inputs = penalised(draw)
        return {**inputs, "sample_weight": np.full(len(inputs["y"]), draw.in_turn([3, 0.25]))}

    @fit.family(3)
    def rare_indicators(draw: Draws) -> Inputs:
        """Two columns are zero in all rows but one, as those of rare categories are."""
        rows = draw.integer(30, 45)
        X = np.column_stack([draw.bell(rows), 3 * np.eye(rows, 2)[draw.permutation(rows)]])
        return {**sample.data(draw, X), "penalty": draw.choice([2, 3]), **CAREFUL}

    @fit.family(24)
    def precise(draw: Draws) -> Inputs:
        return {**sample.either(draw, 3), **CAREFUL}

    @fit.ladder("columns", top=MOST_COLUMNS)
    def wide(draw: Draws, size: int) -> Inputs:
        inputs = sample.data(draw, draw.integers(-7, 7, (64, size)) / (4 * math.isqrt(size // 16 + 1)), -1)
        return {**inputs, "queries": inputs["X"][:6] / 2, "penalty": draw.choice([3, 10]), **CAREFUL}

    @fit.ladder("rows", top=4096)
    def tall(draw: Draws, size: int) -> Inputs:
        inputs = sample.data(draw, draw.bell((size, draw.integer(1, 3))), -1)
        return {**with_queries(draw, inputs), "penalty": draw.in_turn([0, 3]), **CAREFUL}


def add_well_scaled_families(fit: Operation, respond: Callable[[Draws, Floats], Ints], queries: int) -> None:
    """`respond(draw, X)` gives the responses, and `queries` counts the new rows to predict."""

    def problem(draw: Draws, X: Floats) -> Inputs:
        return {"X": X, "y": respond(draw, X), "queries": with_rows_as_queries(draw, X, queries), **CAREFUL}

    add_descent_families(fit, problem, 6, penalties=(0.5, 0.75, 0.25, 0.875))


def add_robust_families(fit: Operation, sample: Sampler) -> None:
    """These carry no hints, so they meet the solver as its users do: at its own defaults."""

    def solvable(draw: Draws, least_columns: int = 1) -> Inputs:
        """Repeat the first rows with other responses, so that no direction separates the data."""
        inputs = sample.either(draw, least_columns)
        X, y, again = inputs["X"], inputs["y"], 2 * inputs["X"].shape[1] + 2
        return {**inputs, "X": np.concatenate([X, X[:again]]), "y": np.append(y, y[:again] == 0)}

    @fit.family(20, "robust")
    def own_defaults(draw: Draws) -> Inputs:
        return solvable(draw)

    @fit.stress(DISTANCES, 6)
    def distance(draw: Draws, size: float) -> Inputs:
        """One row lies far out, with the response 0 that the trend gives it. Its score has far to travel."""
        X = mild_features(draw, draw.integer(14, 24), 1)
        y = sample.respond(draw, 2 * X[:, 0])
        X[0, 0], y[0] = -size, 0
        return {"X": X, "y": y, "penalty": draw.in_turn([0, 1, 10, 0, 3, 30])}

    @fit.stress(OFFSETS, 4)
    def offset(draw: Draws, size: float) -> Inputs:
        inputs = solvable(draw)
        moved = np.arange(inputs["X"].shape[1]) <= draw.choice([0, 3, 3])
        return {**inputs, "X": inputs["X"] + size * moved}

    @fit.stress(SCALES, 2)
    def scale(draw: Draws, size: float) -> Inputs:
        inputs = solvable(draw, 2)
        return {**inputs, "X": inputs["X"] * np.where(np.arange(inputs["X"].shape[1]) == 0, size, 1)}

    @fit.stress([*WEAK_PENALTIES, *STRONG_PENALTIES], 2)
    def penalty(draw: Draws, size: float) -> Inputs:
        return {**solvable(draw), "penalty": size}

"""Weighted, penalised least squares in exact rational arithmetic."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from mlconform.numerics.arrays import Floats
from mlconform.numerics.exact import rational


def exact_design(X: Floats, *, intercept: bool, degree: int = 1) -> fmpq_mat:
    """Return the columns 1, X, X^2, ... with the powers formed exactly: rounded ones lose digits."""
    ones = [fmpq(1)] * intercept
    rows = rational(np.asarray(X, dtype=float).tolist())
    return fmpq_mat(
        [ones + [value**power for power in range(1, degree + 1) for value in row] for row in rows]
    )


def to_floats(matrix: fmpq_mat) -> Floats:
    return np.array([float(entry) for entry in matrix.entries()]).reshape(matrix.nrows(), matrix.ncols())


@dataclass(frozen=True)
class ExactFit:
    """One minimiser. It is the only one when every column is independent."""

    solution: fmpq_mat
    independent_columns: list[int]

    @property
    def unique(self) -> bool:
        return len(self.independent_columns) == self.solution.nrows()

    @property
    def coefficients(self) -> Floats:
        return to_floats(self.solution)[:, 0]

    def predict(self, design: fmpq_mat) -> Floats:
        return to_floats(design * self.solution)[:, 0]


def solve(design: fmpq_mat, y: Floats, row_weights: Any = None, penalties: Any = None) -> ExactFit:
    """Minimise sum_i s_i (y_i - a_i . w)^2 + sum_j penalty_j w_j^2 through the normal equations."""
    columns = design.ncols()
    weighted = design
    if row_weights is not None:
        shares = rational(row_weights.tolist())
        weighted = fmpq_mat([[share * entry for entry in row] for share, row in zip(shares, design.tolist())])
    transposed = weighted.transpose()
    gram = transposed * design
    for column, penalty in enumerate([] if penalties is None else rational(list(map(float, penalties)))):
        gram[column, column] += penalty
    moments = transposed * fmpq_mat(len(y), 1, rational(np.asarray(y, dtype=float).tolist()))
    reduced, rank = fmpq_mat([[*row, moment] for row, moment in zip(gram.tolist(), moments.entries())]).rref()

    solution = fmpq_mat(columns, 1)
    pivots = [next(column for column in range(columns) if reduced[row, column]) for row in range(rank)]
    for row, column in enumerate(pivots):
        solution[column, 0] = reduced[row, columns]
    return ExactFit(solution, pivots)

"""Newton's step at one point: from the whole Hessian if it is small, and else by conjugate gradients."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.rank import NumericalRank
from mlconform.numerics.rows import Some
from mlconform.oracles.linear.losses import Tube
from mlconform.oracles.linear.problem import LinearObjective, scores_of
from mlconform.oracles.sparse.active_set import solve

# Below this share of the largest curvature, the normal equations have lost too many digits.
_ILL_CONDITIONED = 1e-9
_FLAT = 1e-14
_MOST_PRODUCTS = 1000


@dataclass(frozen=True)
class Step:
    """`theta + change` minimises the quadratic model, which falls by about `decrement / 2` on the way."""

    value: float
    change: Floats
    decrement: float
    is_exact: bool = True
    # The inverse Hessian, score by score and then coefficient by coefficient, and its scaled condition.
    inverse: Floats | None = None
    condition: float = 1.0
    needs_basis: bool = False


class Coordinates:
    """The free coefficients are `basis @ u`, where u belongs to columns that are centred, or orthonormal."""

    def __init__(self, objective: LinearObjective, orthonormal: bool = False) -> None:
        self._objective, self._has_intercept = objective, int(objective.free[0])
        self._columns = np.flatnonzero(objective.free[1:])
        self.origin, self._turn = np.zeros(len(self._columns)), None
        self.basis: Floats = np.eye(len(self._columns) + self._has_intercept)
        if orthonormal:
            self.basis = self._turn = NumericalRank(self._triangle(), objective.precision).basis
        elif self._has_intercept and not objective.l1[0]:
            sample = objective.rows.part(objective.rows.spaced(), self._columns)
            # Centring costs a pass, and gains less than a digit where the offset is within the spread.
            if (np.abs(sample.mean(axis=0)) > sample.std(axis=0)).any():
                self.origin = sample.mean(axis=0)
                self.basis[0, 1:] = -self.origin
        self.is_orthonormal = orthonormal
        self.is_plain = not orthonormal and not self.origin.any()

    def _triangle(self) -> Floats:
        """Return R of the weighted columns above the penalty, from the QR decomposition of each block."""
        objective = self._objective
        triangle = np.diag(np.sqrt(objective.l2[objective.free]))
        for some in objective.rows.blocks(min(len(triangle), 16)):
            block = self.of(self.columns(some), _roots(objective.weights(some))).T
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
        return triangle

    def columns(self, some: Some) -> Floats:
        return self._objective.rows.part(some, self._columns)

    def of(self, X: Floats, factors: Floats | None = None) -> Floats:
        """Return these rows, each times its factor, as columns: that way round is quicker to scale."""
        block: Floats = np.empty((self._has_intercept + X.shape[1], len(X)))
        block[0] = 1 if factors is None else factors
        if self.origin.any():
            np.subtract(X.T, self.origin[:, None], out=block[1:])
            block[1:] *= 1 if factors is None else factors
        else:
            np.multiply(X.T, 1 if factors is None else factors, out=block[self._has_intercept :])
        return block if self._turn is None else self._turn.T @ block

    def sums(self, X: Floats, slopes: Floats, roughly: bool) -> Floats:
        """Return of(X) @ slopes. `roughly` lets a column's offset cost digits."""
        if not (self.is_plain or roughly):
            return self.of(X) @ slopes
        return self.basis.T @ np.vstack([slopes.sum(axis=0), X.T @ slopes])[1 - self._has_intercept :]

    def scores(self, some: Some, X: Floats, theta: Floats) -> Floats:
        rows = self._objective.rows
        return scores_of(X if X.shape[1] == rows.width else rows.source[some], theta)


def _roots(column: Floats | None) -> Floats | None:
    return None if column is None else np.sqrt(column[:, 0])


def _coupled_hessian(block: Floats, shares: Floats) -> Floats:
    by_class = (shares.T[:, None, :] * block).reshape(-1, block.shape[1])
    hessian, size = -(by_class @ by_class.T), len(block)
    for start in range(0, len(hessian), size):
        hessian[start : start + size, start : start + size] += by_class[start : start + size] @ block.T
    return hessian


def quadratic_model(
    objective: LinearObjective, coordinates: Coordinates, theta: Floats, blocks: Iterable[Some]
) -> tuple[float, Floats, Floats]:
    """Return the objective on these blocks, and its gradient and Hessian in the coordinates."""
    basis, loss = coordinates.basis, objective.loss
    pull = basis.T * objective.l2[objective.free]
    value, gradient = objective.penalty(theta), pull @ theta[objective.free]
    hessian = np.kron(np.eye(theta.shape[1]), pull @ basis)
    for some in blocks:
        X, weights = coordinates.columns(some), objective.weights(some)
        losses, slopes, curvatures = loss.terms(coordinates.scores(some, X, theta), objective.targets(some))
        value += (losses if weights is None else losses * weights).sum()
        gradient += coordinates.sums(
            X, slopes if weights is None else slopes * weights, isinstance(loss, Tube)
        )
        if curvatures is not None and loss.is_coupled:
            hessian += _coupled_hessian(coordinates.of(X, _roots(weights)), curvatures)
            continue
        factors = weights if curvatures is None else curvatures if weights is None else curvatures * weights
        if factors is not None and isinstance(loss, Tube):
            # Only the rows on a corner have any curvature.
            curved = np.flatnonzero(factors)
            X, factors = X[curved], factors[curved]
        block = coordinates.of(X, _roots(factors))
        hessian += block @ block.T
    if isinstance(loss, Tube):
        hessian[0, 0] += loss.TRACE * objective.total * objective.free[0]
    return value, gradient.T.ravel(), hessian


def dense_step(
    objective: LinearObjective, coordinates: Coordinates, theta: Floats, damping: float = 0.0
) -> Step:
    """`damping` is a curvature to add in every direction, for coordinates that are orthonormal."""
    basis, free, scores = coordinates.basis, objective.free, theta.shape[1]
    blocks = objective.rows.blocks(min(len(basis) * scores, 128))
    value, gradient, hessian = quadratic_model(objective, coordinates, theta, blocks)
    hessian[np.diag_indices(len(hessian))] += damping
    if not np.isfinite(hessian).all():
        raise ArithmeticError("the scores overflow")

    def in_full(flat: Floats) -> Floats:
        table = np.zeros(theta.shape)
        table[free] = basis @ flat.reshape(scores, -1).T
        return table

    if objective.l1.any():
        now = theta[free].T.ravel()
        prices: Any = np.tile(objective.l1[free], scores)
        best = solve(hessian, hessian @ now - gradient, prices)
        fall = -gradient @ (best - now) - prices @ (np.abs(best) - np.abs(now))
        return Step(value, in_full(best - now), float(fall))
    if objective.loss.is_coupled:
        # A common shift of the scores has no slope. Any curvature will do for it.
        size = basis.shape[1]
        within = np.einsum("kikj->ij", hessian.reshape(scores, size, scores, size))
        hessian += np.kron(np.full((scores, scores), scores**-2.0), within)
    lengths = np.sqrt(np.where(hessian.diagonal() > 0, hessian.diagonal(), 1))
    values, vectors = np.linalg.eigh(hessian / np.outer(lengths, lengths))
    least, vectors = values.min(initial=1), vectors / lengths[:, None]
    inverse = (vectors / np.maximum(values, _FLAT)) @ vectors.T
    # A column that is mostly offset has few digits left once it is centred.
    offset = (
        (np.abs(basis[0]) * lengths[0] / lengths[: basis.shape[1]]).max() if coordinates.origin.any() else 1
    )
    digits = 30 * objective.precision.rounding(offset, len(basis))
    whole: Floats = np.zeros((len(theta), basis.shape[1]))
    whole[free] = basis
    whole = np.kron(np.eye(scores), whole)
    return Step(
        value,
        in_full(-inverse @ gradient),
        float(gradient @ inverse @ gradient),
        inverse=whole @ inverse @ whole.T,
        condition=float(values.max(initial=1) / max(least, _FLAT)),
        needs_basis=bool(least < max(_ILL_CONDITIONED, digits**2)),
    )


def iterative_step(objective: LinearObjective, theta: Floats) -> Step:
    """Only products with the rows are needed, so sparse ones stay sparse."""
    value, gradient = objective.value_and_gradient(theta)
    gradient *= objective.free[:, None]
    is_coupled = objective.loss.is_coupled
    trace = Tube.TRACE * isinstance(objective.loss, Tube)
    curvatures: list[Floats] = []
    diagonal: Floats = objective.l2[:, None] + np.zeros(theta.shape)
    for some, X in objective.rows.products():
        z = scores_of(X, theta)
        found = objective.loss.terms(z, objective.targets(some))[2]
        curvatures.append(np.ones(z.shape) if found is None else found + trace)
        own = objective.weighted(some, curvatures[-1] * (1 - curvatures[-1] * is_coupled))
        diagonal = diagonal + np.vstack(
            [own.sum(axis=0), (X.multiply(X) if objective.rows.is_sparse else X * X).T @ own]
        )
    scale = objective.free[:, None] / np.where(diagonal > 0, diagonal, np.inf)

    def times_hessian(direction: Floats) -> Floats:
        product = objective.l2[:, None] * direction
        for (some, X), h in zip(objective.rows.products(), curvatures):
            moves: Floats = h * scores_of(X, direction)
            moves = objective.weighted(
                some, moves - h * moves.sum(axis=1, keepdims=True) if is_coupled else moves
            )
            product[0] += moves.sum(axis=0)
            product[1:] += X.T @ moves
        return product

    change, residual, direction = np.zeros(theta.shape), -gradient, -gradient * scale
    size = first = np.vdot(residual, direction)
    goal = max(1e-8 * first, 1e-24 * abs(value))
    for _ in range(_MOST_PRODUCTS):
        if size <= goal:
            break
        product = times_hessian(direction)
        length = size / np.vdot(direction, product)
        change += length * direction
        residual -= length * product
        size, before = np.vdot(residual, residual * scale), size
        direction = residual * scale + size / before * direction
    return Step(value, change, float(-np.vdot(gradient, change)), is_exact=bool(size <= goal))

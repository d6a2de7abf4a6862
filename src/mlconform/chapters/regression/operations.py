"""The inputs on which the regressions are checked."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import (
    CORE_CONDITION,
    MOST_COLUMNS,
    MOST_ROWS,
    OFFSETS,
    SCALES,
    features,
    linear_record,
    row_weights,
    valid_weights,
    with_ones_column,
)
from mlconform.chapters.well_scaled import add_descent_families, with_rows_as_queries
from mlconform.numerics.arrays import Floats
from mlconform.oracles.least_squares.problem import LinearProblem
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs, Operation, operation

polynomial_features, least_squares, polynomial_regression, ridge = map(
    operation, ["polynomial_features", "least_squares", "polynomial_regression", "ridge"]
)

GAPS = (1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8)
POLYNOMIAL_OFFSETS = (10, 1e2, 2e3, 1e4, 1e5)


def has_zero_column(inputs: Inputs) -> bool:
    return "X" in inputs and not inputs["X"].any(axis=0).all()


def _response(draw: Draws, X: Floats) -> Floats:
    """Return a linear signal with no noise, a little, or more than the signal itself."""
    signal = combine(X, draw.uniform(-3, 3, X.shape[1])) + draw.number(-5, 5)
    return signal + draw.choice([0, 0.1, 1, 5]) * draw.bell(len(X))


def _small_features(draw: Draws) -> Floats:
    columns = draw.integer(1, 4)
    return features(draw, columns + draw.integer(2, 12), columns)


def _add_linear_families(fit: Operation, extra: Callable[[Draws], Inputs]) -> None:
    def problem(draw: Draws, X: Floats, y: Floats | None = None, **settings: Any) -> Inputs:
        queries = X[draw.integers(0, len(X) - 1, 3)] + draw.bell((3, X.shape[1])) * np.ptp(X, axis=0)
        return {
            "X": X,
            "y": _response(draw, X) if y is None else y,
            "queries": queries,
            **extra(draw),
            **settings,
        }

    @fit.family(70)
    def ordinary(draw: Draws) -> Inputs:
        return problem(draw, _small_features(draw))

    @fit.family(10)
    def interpolating(draw: Draws) -> Inputs:
        columns = draw.integer(1, 3)
        return problem(draw, features(draw, columns + 1, columns))

    @fit.family(12)
    def duplicate_rows(draw: Draws) -> Inputs:
        X = _small_features(draw)
        inputs = problem(draw, X)
        again = np.concatenate([np.arange(len(X)), draw.integers(0, len(X) - 1, 6)])
        return {
            **inputs,
            "X": X[again],
            "y": inputs["y"][again] + draw.choice([0, 1]) * draw.bell(len(again)),
        }

    @fit.family(24)
    def other_units(draw: Draws) -> Inputs:
        X = _small_features(draw)
        y = _response(draw, X) * draw.choice([1e-3, 1, 1e3])
        return problem(draw, X * draw.choices([0.01, 0.1, 1, 10], X.shape[1]), y)

    @fit.family(12)
    def correlated(draw: Draws) -> Inputs:
        X = features(draw, draw.integer(6, 20), 3)
        X[:, 1] = X[:, 0] + draw.choice([0.3, 0.03, 0.01]) * X[:, 1]
        return problem(draw, X)

    @fit.family(10)
    def unusual_response(draw: Draws) -> Inputs:
        X = _small_features(draw)
        outlier = _response(draw, X) + 500 * (np.arange(len(X)) == 0)
        return problem(draw, X, draw.choice([np.full(len(X), draw.number(-5, 5)), outlier, outlier]))

    @fit.family(12)
    def zero_column(draw: Draws) -> Inputs:
        X = _small_features(draw)
        X = np.insert(X, draw.integer(0, X.shape[1]), 0, axis=1)
        return problem(draw, X)

    @fit.family(20)
    def through_origin(draw: Draws) -> Inputs:
        return problem(draw, _small_features(draw), fit_intercept=False)

    @fit.family(30)
    def weighted(draw: Draws) -> Inputs:
        X = _small_features(draw)
        return problem(draw, X, sample_weight=row_weights(draw, len(X)), fit_intercept=draw.integer(0, 4) > 0)

    @fit.family(4)
    def even_weights(draw: Draws) -> Inputs:
        """Equal weights still change the balance between the loss and a penalty."""
        X = _small_features(draw)
        return problem(draw, X, sample_weight=np.full(len(X), draw.in_turn([3, 1 / len(X)])))

    @fit.family(3)
    def rare_indicators(draw: Draws) -> Inputs:
        """Two columns are zero in all rows but one, as those of rare categories are."""
        rows = draw.integer(110, 130)
        return problem(draw, np.column_stack([draw.bell(rows), np.eye(rows, 2)[draw.permutation(rows)]]))

    @fit.family(4)
    def heavy_tails(draw: Draws) -> Inputs:
        """Only among many rows can a value lie many standard deviations from the mean."""
        X = draw.bell((draw.integer(60, 90), 2))
        y = _response(draw, X)
        X[0, 0], y[1] = 40 * draw.signs(1)[0], 300 * draw.signs(1)[0]
        return problem(draw, X, y)

    @fit.ladder("columns", top=MOST_COLUMNS)
    def wide(draw: Draws, size: int) -> Inputs:
        """All columns but two are zero outside two rows of their own, so the exact fit is cheap."""
        own = np.diag(draw.choices([1.0, 2.0], size))
        X = np.vstack([own, -own])
        X[:, :2] += draw.integers(-1, 1, (2 * size, 2)) / 4
        return problem(draw, X, combine(X, draw.integers(-8, 8, size) / 4) + draw.integers(0, 4, 2 * size))

    @fit.ladder("rows", top=4096)
    def tall(draw: Draws, size: int) -> Inputs:
        return problem(draw, features(draw, size, draw.integer(1, 3)))

    @fit.stress(OFFSETS, 3)
    def offset(draw: Draws, size: float) -> Inputs:
        X = _small_features(draw)
        return problem(draw, X + size * (np.arange(X.shape[1]) <= draw.integer(0, 3)), _response(draw, X))

    @fit.stress(SCALES, 3)
    def scale(draw: Draws, size: float) -> Inputs:
        X = features(draw, draw.integer(5, 12), draw.integer(2, 3))
        y = _response(draw, X) * draw.choice([1, 1, size])
        return problem(draw, X * np.where(np.arange(X.shape[1]) == 0, size, 1), y)

    @fit.stress(GAPS, 3)
    def column_gap(draw: Draws, gap: float) -> Inputs:
        X = draw.bell((draw.integer(6, 12), 2))
        inputs = problem(draw, np.column_stack([X[:, 0], X[:, 0] + gap * X[:, 1]]), _response(draw, X))
        return {**inputs, "queries": inputs["X"][:3]}

    @fit.stress(POLYNOMIAL_OFFSETS, 3)
    def square_at_offset(draw: Draws, size: float) -> Inputs:
        t = np.arange(draw.integer(5, 9), dtype=float)
        x, y = size + t, (t - draw.integer(1, 3)) ** 2
        X = np.column_stack([x, x * x])
        return {**problem(draw, X, y), "queries": X[:3]}


def _dependent_features(draw: Draws) -> Floats:
    """Return small integers, so that the dependence is exact: a copy, a sum, a constant, or too few rows."""
    X = draw.integers(-4, 4, (draw.integer(4, 10), draw.integer(1, 3))).astype(float)
    dependent = draw.choice(
        [X[:, 0], 2 * X[:, -1], X.sum(axis=1), np.full(len(X), 3.0), np.full(len(X), 0.1)]
    )
    X = np.insert(X, draw.integer(0, X.shape[1]), dependent, axis=1)
    return X[: draw.choice([2, len(X), len(X), len(X)])]


def _dependent_problem(draw: Draws) -> Inputs:
    X = _dependent_features(draw)
    return {"X": X, "y": _response(draw, X), "queries": X[:2]}


def _read_fit(output: Any, inputs: Inputs) -> Any:
    columns = inputs["degree"] if "degree" in inputs else inputs["X"].shape[1]
    record = linear_record(output, columns, inputs.get("fit_intercept", True))
    if isinstance(record, dict) and "queries" not in inputs and "predictions" in record:
        record = {"fitted": record["predictions"], **record, "predictions": None}
    return record


def _is_ordinary(inputs: Inputs) -> bool:
    problem = LinearProblem(inputs)
    # A column that only the row weights, or its powers, make zero would leave some fitted values open.
    hidden_zeros = not problem.stacked.any(axis=0).all() and ("sample_weight" in inputs or "x" in inputs)
    return problem.condition <= CORE_CONDITION and not hidden_zeros


for _fit in (least_squares, polynomial_regression, ridge):
    _fit.reader(_read_fit)
    _fit.agreement = 1e-7
    _fit.preconditions(lambda i: valid_weights(i) and i.get("penalty", 1) > 0 and i.get("degree", 1) >= 1)
    _fit.core_domain(_is_ordinary)


def _is_rank_deficient(inputs: Inputs) -> bool:
    problem = LinearProblem(inputs)
    return has_zero_column(inputs) or (problem.condition > 1e12 and not problem.exact.unique)


def _penalty(draw: Draws) -> Inputs:
    return {"penalty": draw.choice([0.01, 0.1, 0.5, 1, 2, 10, 100, draw.number(0.1, 5)])}


@least_squares.exhaustive
def three_points() -> Iterator[Inputs]:
    for x, y in itertools.product([(0, 1, 2), (1, 1, 3)], itertools.product([0, 1, -2], repeat=3)):
        yield {"X": np.reshape(x, (3, 1)), "y": y, "queries": [[4]]}


@ridge.exhaustive
def two_points() -> Iterator[Inputs]:
    for x, y, penalty in itertools.product([(0, 1), (-1, 1), (2, 2)], [(0, 1), (3, -1), (2, 2)], [1, 4]):
        yield {"X": np.reshape(x, (2, 1)), "y": y, "penalty": penalty, "queries": [[4]]}


_add_linear_families(least_squares, lambda draw: {})
_add_linear_families(ridge, _penalty)
for _fit in (least_squares, ridge):
    _fit.convention("intercept", encode=with_ones_column)
least_squares.convention("rank_deficient", applies=_is_rank_deficient, lenient=True)
polynomial_regression.convention("rank_deficient", applies=_is_rank_deficient, lenient=True)


@least_squares.family(30, "robust")
def missing_rank(draw: Draws) -> Inputs:
    return _dependent_problem(draw)


@least_squares.family(9, "robust")
def missing_rank_with_settings(draw: Draws) -> Inputs:
    rows, has_intercept = draw.integer(3, 6), draw.in_turn([False, False, True])
    X = draw.integers(-4, 4, (rows, rows + draw.integer(1, 3))).astype(float)
    weights = {"sample_weight": draw.uniform(0.1, 3, rows)} if draw.in_turn([0, 1, 1]) else {}
    return {"X": X, "y": _response(draw, X), "queries": X[:2], "fit_intercept": has_intercept, **weights}


@ridge.family(20)
def dependent_columns(draw: Draws) -> Inputs:
    return {**_dependent_problem(draw), **_penalty(draw)}


@ridge.family(8)
def extreme_penalties(draw: Draws) -> Inputs:
    """The columns are in units that make the penalty matter, so a floor or a cap on it shows."""
    unit, X = draw.in_turn([1e-2, 1e2]), _small_features(draw)
    penalty = draw.magnitudes(-3, 2, 1)[0] * unit * unit
    return {"X": X * unit, "y": _response(draw, X), "queries": X[:2] * unit, "penalty": penalty}


def _curve(draw: Draws, t: Floats, degree: int, x_of: Callable[[Floats], Floats] = lambda t: t) -> Inputs:
    """Return a polynomial in t with noise, observed at x_of(t)."""
    y = _response(draw, np.vander(t, degree + 1, increasing=True)[:, 1:])
    return {"x": x_of(t), "y": y, "degree": degree, "queries": x_of(draw.uniform(t.min(), t.max(), 3))}


@polynomial_regression.family(70)
def ordinary(draw: Draws) -> Inputs:
    degree = draw.integer(1, 7)
    return _curve(draw, draw.uniform(-1.5, 1.5, degree + draw.integer(1, 15)), degree)


@polynomial_regression.family(30)
def on_a_grid(draw: Draws) -> Inputs:
    degree = draw.integer(1, 3)
    return _curve(draw, draw.integers(-2, 5, degree + draw.integer(1, 8)).astype(float), degree)


@polynomial_regression.family(8)
def extrapolation(draw: Draws) -> Inputs:
    return {**ordinary(draw), "queries": draw.uniform(1.5, 3, 2) * [-1, 1]}


@polynomial_regression.ladder("rows", top=MOST_ROWS)
def tall(draw: Draws, size: int) -> Inputs:
    return _curve(draw, draw.uniform(-1, 2, size), draw.integer(1, 3))


@polynomial_regression.stress(POLYNOMIAL_OFFSETS, 6)
def offset(draw: Draws, size: float) -> Inputs:
    return _curve(draw, np.arange(-5.0, draw.integer(1, 6)), draw.integer(2, 3), lambda t: t + size)


@polynomial_regression.stress(SCALES, 2)
def scale(draw: Draws, size: float) -> Inputs:
    return _curve(draw, draw.uniform(-2, 2, 10), draw.integer(2, 3), lambda t: t * size)


@polynomial_regression.stress([4, 6, 8, 10], 4)
def degree(draw: Draws, power: float) -> Inputs:
    points = draw.choice([3, 30, 30, 30])
    return _curve(draw, np.arange(1, points + 1) / points, int(power))


def _gentle_response(draw: Draws, X: Floats) -> Floats:
    """The noise is small, because a stochastic descent jitters in proportion to it."""
    coefficients = draw.signs(X.shape[1] + 1) * draw.integers(4, 12, X.shape[1] + 1) / 4
    return coefficients[0] + combine(X, coefficients[1:]) + draw.integers(-4, 4, len(X)) / 4


def _well_scaled_line(draw: Draws, X: Floats) -> Inputs:
    return {"X": X, "y": _gentle_response(draw, X), "queries": with_rows_as_queries(draw, X, 3)}


def _well_scaled_ridge(draw: Draws, X: Floats) -> Inputs:
    return {**_well_scaled_line(draw, X), "penalty": draw.in_turn([0.5, 2, 0.25, 1.5, 0.125])}


def _well_scaled_curve(draw: Draws, X: Floats) -> Inputs:
    """Powers are least alike on points that spread evenly to a little beyond 1."""
    rows, degree = X.shape
    x = np.round(np.linspace(-11, 12, rows))[draw.permutation(rows)] / 8
    y = _gentle_response(draw, np.vander(x, degree + 1, increasing=True)[:, 1:])
    return {"x": x, "y": y, "degree": degree, "queries": np.append(x, draw.integers(-12, 12, 3) / 8)}


add_descent_families(least_squares, _well_scaled_line, 8)
add_descent_families(ridge, _well_scaled_ridge, 8)
add_descent_families(polynomial_regression, _well_scaled_curve, 8)

polynomial_features.preconditions(lambda inputs: inputs["degree"] >= 1)
polynomial_features.core_domain(lambda inputs: np.abs(inputs["x"]).max() <= 100 and inputs["degree"] <= 12)


@polynomial_features.family(50)
def values(draw: Draws) -> Inputs:
    x = features(draw, draw.integer(1, 6), 1)[:, 0] * draw.choice([1, 1, 10])
    return {"x": x, "degree": draw.integer(1, 12)}


@polynomial_features.stress(SCALES, 2)
def magnitude(draw: Draws, size: float) -> Inputs:
    return {"x": draw.integers(-9, 9, 4) * size, "degree": draw.integer(3, 4)}

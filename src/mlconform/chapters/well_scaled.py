"""The small, well-conditioned cases that only iterative solvers get."""

from collections.abc import Callable, Sequence

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, Trial

OWN_PACE = "own_pace"
NO_INTERCEPT = "no intercept is learnt: it stays at zero. It needs an update of its own, or a column of ones."
# Labels show a boundary only as finely as the queries lie.
LABEL_QUERIES = 128

_CORNERS = np.array([[1, 1, 1], [-1, 1, -1], [1, -1, -1], [-1, -1, 1]])
_SIZES = ((5, 1), (8, 2), (5, 1), (7, 2), (5, 1), (8, 3))


def lacks_intercept(trial: Trial) -> bool:
    """Say whether an iterative solver has settled with its intercept still at zero."""
    fit, wanted = trial.output, trial.inputs.get("fit_intercept", True)
    return bool(trial.slack and wanted and np.any(fit.get("weights", 0)) and not fit.get("intercept"))


def near_corners(draw: Draws, rows: int, columns: int) -> Floats:
    """Return orthogonal columns of signs, nudged so that they are neither quite centred nor uncorrelated."""
    X = _CORNERS[np.arange(rows) % len(_CORNERS), :columns] + draw.integers(-3, 3, (rows, columns)) / 8
    X[:, 1:] += np.sign(X[:, :1]) / 4
    return X[draw.permutation(rows)] + draw.signs(columns) / 4


def with_rows_as_queries(draw: Draws, X: Floats, more: int) -> Floats:
    """The rows come first, so that any answer shows whether its scores rise with the response."""
    if X.shape[1] == 1 and more == LABEL_QUERIES:
        return np.vstack([X, (2 * np.arange(more)[:, None] + 1 - more) * 2 / more])
    return np.vstack([X, draw.integers(-64, 64, (more, X.shape[1])) / 32])


def lopsided_labels(draw: Draws, X: Floats, noise: float) -> Ints:
    """Give one class about a third of the rows, so that the intercept is clearly not zero."""
    signal = draw.signs(1)[0] * X[:, 0] + X[:, 1:].sum(axis=1) / 2 + noise * draw.bell(len(X))
    ranks = np.argsort(np.argsort(signal, kind="stable"))
    return (ranks < round(0.35 * len(X))).astype(np.int64) ^ draw.integer(0, 1)


def add_descent_families(
    fit: Operation, problem: Callable[[Draws, Floats], Inputs], count: int, penalties: Sequence[float] = ()
) -> None:
    """`problem(draw, X)` completes the inputs. `penalties` is for an operation that may also have none."""

    def small(draw: Draws, columns: int) -> Inputs:
        return problem(draw, near_corners(draw, 5 if columns == 1 else 8, columns))

    @fit.descent_family(count)
    def well_scaled(draw: Draws) -> Inputs:
        return problem(draw, near_corners(draw, *draw.in_turn(_SIZES)))

    if penalties:

        @fit.descent_family(count)
        def well_scaled_penalised(draw: Draws) -> Inputs:
            return {**well_scaled(draw), "penalty": draw.in_turn(penalties)}

    @fit.descent_family(1)
    def well_scaled_duplicates(draw: Draws) -> Inputs:
        return problem(draw, near_corners(draw, 4, 1)[[0, 1, 2, 3, 0, 1, 2, 0]])

    @fit.descent_family(2)
    def well_scaled_batches(draw: Draws) -> Inputs:
        """Batches of 16 or 32 rows leave some over."""
        return problem(draw, near_corners(draw, *draw.in_turn([(37, 2), (21, 3)])))

    if "fit_intercept" in fit.signature.settings:

        @fit.descent_family(2)
        def well_scaled_origin(draw: Draws) -> Inputs:
            return {**small(draw, draw.in_turn([1, 2])), "fit_intercept": False}

    if "sample_weight" in fit.signature.settings:

        @fit.descent_family(3)
        def well_scaled_weights(draw: Draws) -> Inputs:
            inputs = small(draw, draw.in_turn([1, 2]))
            return {**inputs, "sample_weight": draw.choices([0.5, 1, 2], len(inputs["y"]))}

    @fit.descent_family(3, "robust")
    def own_pace(draw: Draws) -> Inputs:
        """These meet the solver as its users do, at its own step size and count."""
        inputs = small(draw, draw.in_turn([1, 2]))
        return {name: value for name, value in inputs.items() if name not in ("tolerance", "max_iterations")}

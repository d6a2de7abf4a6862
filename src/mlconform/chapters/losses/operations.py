"""The inputs on which the losses are checked."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from mlconform.chapters.common import (
    CORE_MARGIN,
    CORE_PROBABILITY,
    OFFSETS,
    SCALES,
    features,
    row_weights,
    valid_weights,
)
from mlconform.chapters.elementwise import add_score_families
from mlconform.chapters.probabilities import DISTANCES, ordinary_probabilities
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Operation, operation

zero_one_loss, hinge_loss, hinge_subgradient, logistic_loss, logistic_gradient = map(
    operation, ["zero_one_loss", "hinge_loss", "hinge_subgradient", "logistic_loss", "logistic_gradient"]
)
log_loss, mean_squared_error, mean_absolute_error = map(
    operation, ["log_loss", "mean_squared_error", "mean_absolute_error"]
)
root_mean_squared_error, brier_score = map(operation, ["root_mean_squared_error", "brier_score"])

CORE_VALUE = 1000
SMALLEST_CORE_MARGIN = 1e-12

# The whole numbers drawn for each type. Their squares overflow every integer type here.
STORAGE_RANGES = {
    "uint8": (0, 255),
    "int8": (-128, 127),
    "uint16": (0, 65535),
    "int16": (-32768, 32767),
    "int32": (-(10**6), 10**6),
    "float32": (-1000, 1000),
}

for _target in (zero_one_loss, hinge_loss, hinge_subgradient, logistic_loss, logistic_gradient):
    add_score_families(_target)


def has_zero_margin(inputs: Inputs) -> bool:
    return not inputs["margins"].all()


zero_one_loss.convention("zero_margin", applies=has_zero_margin)


@zero_one_loss.exhaustive
def beside_zero() -> Iterator[Inputs]:
    yield {"margins": [-SMALLEST_CORE_MARGIN, SMALLEST_CORE_MARGIN]}


@zero_one_loss.core_domain
def _clear_signs(inputs: Inputs) -> bool:
    sizes = np.abs(inputs["margins"])
    return bool(((sizes == 0) | ((sizes >= SMALLEST_CORE_MARGIN) & (sizes <= CORE_MARGIN))).all())


@zero_one_loss.stress([1e-15, 1e-17, 1e-30, 1e-300], 2)
def tiny_margin(draw: Draws, size: float) -> Inputs:
    return {"margins": size * draw.uniform(1, 3, 2) * [-1, 1]}


@hinge_subgradient.exhaustive
def beside_the_kink() -> Iterator[Inputs]:
    yield {"margins": np.nextafter(1, [0, 2])}


def _add_mean_families(target: Operation, sample: Callable[[Draws, int], Inputs]) -> None:
    @target.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return sample(draw, draw.integer(1, 12))

    @target.family(8)
    def repeated_rows(draw: Draws) -> Inputs:
        rows = draw.integers(0, 2, draw.integer(4, 10))
        return {name: column[rows] for name, column in sample(draw, 3).items()}

    @target.family(24)
    def weighted(draw: Draws) -> Inputs:
        rows = draw.integer(1, 10)
        return {
            **sample(draw, rows),
            "sample_weight": row_weights(draw, rows) * draw.choice([1, 1, 1e-3, 1e3]),
        }

    @target.family(4)
    def longer(draw: Draws) -> Inputs:
        return sample(draw, draw.integer(13, 100))

    @target.ladder("rows", top=4096)
    def long(draw: Draws, size: int) -> Inputs:
        return sample(draw, size)


def _fits_storage(inputs: Inputs, *names: str) -> bool:
    if "storage" not in inputs:
        return True
    with np.errstate(all="ignore"):
        return inputs["storage"] in STORAGE_RANGES and all(
            np.array_equal(inputs[name].astype(inputs["storage"]), inputs[name]) for name in names
        )


def _certain_mistakes(inputs: Inputs) -> NDArray[np.bool_]:
    return np.equal(inputs["p"], 1 - inputs["y_true"])


def has_certain_mistake(inputs: Inputs) -> bool:
    return bool(_certain_mistakes(inputs).any())


def has_certain_success(inputs: Inputs) -> bool:
    return bool((inputs["p"] == inputs["y_true"]).any())


@brier_score.preconditions
def _are_forecasts(inputs: Inputs) -> bool:
    in_range = all(inputs[name].min() >= 0 and inputs[name].max() <= 1 for name in ("y_true", "p"))
    return in_range and valid_weights(inputs)


@log_loss.preconditions
def _valid_forecasts(inputs: Inputs) -> bool:
    # Zero times infinity has no value.
    defined = weights_of(inputs, len(inputs["p"]))[_certain_mistakes(inputs)].all()
    stored = inputs.get("storage", "float32") == "float32" and _fits_storage(inputs, "p")
    return bool(_are_forecasts(inputs) and defined and stored)


@log_loss.core_domain
def _ordinary_forecasts(inputs: Inputs) -> bool:
    return ordinary_probabilities(inputs["p"]) and not has_certain_success(inputs) and "storage" not in inputs


log_loss.convention("infinite", applies=has_certain_mistake, lenient=True)


def _forecasts(draw: Draws, rows: int) -> Inputs:
    return {"y_true": draw.integers(0, 1, rows), "p": draw.uniform(0.01, 0.99, rows)}


def _with_first_row(draw: Draws, miss: float) -> Inputs:
    """Return forecasts whose first probability is `miss` away from its label."""
    inputs = _forecasts(draw, draw.integer(1, 5))
    inputs["p"][0] = abs(inputs["y_true"][0] - miss)
    return inputs


def _near_an_end(draw: Draws, gaps: Floats) -> Inputs:
    ends: Ints = draw.integers(0, 1, len(gaps))
    return {"y_true": draw.integers(0, 1, len(gaps)), "p": np.abs(ends - gaps)}


@brier_score.exhaustive
@log_loss.exhaustive
def one_forecast() -> Iterator[Inputs]:
    for label, p in itertools.product((1, 0), (0.5, 0.25, 0, 1, CORE_PROBABILITY, 1 - CORE_PROBABILITY)):
        yield {"y_true": [label], "p": [p]}


_add_mean_families(log_loss, _forecasts)
_add_mean_families(brier_score, _forecasts)


@brier_score.family(6)
@log_loss.family(6)
def one_class(draw: Draws) -> Inputs:
    rows = draw.integer(2, 8)
    return {**_forecasts(draw, rows), "y_true": np.full(rows, draw.integer(0, 1))}


@brier_score.family(4)
@log_loss.family(4)
def one_sided_forecasts(draw: Draws) -> Inputs:
    """Every forecast leans the right way, or every one the wrong way."""
    inputs = _forecasts(draw, draw.integer(20, 40))
    return {**inputs, "y_true": (inputs["p"] > 0.5) ^ draw.in_turn([0, 1])}


@brier_score.family(16)
@log_loss.family(16)
def confident(draw: Draws) -> Inputs:
    return _near_an_end(draw, draw.magnitudes(-6, -1, draw.integer(1, 4)))


@brier_score.family(8)
@log_loss.family(8)
def certain_and_wrong(draw: Draws) -> Inputs:
    return _with_first_row(draw, 1)


@brier_score.family(4)
@log_loss.family(10, "robust")
def certain_and_right(draw: Draws) -> Inputs:
    return _with_first_row(draw, 0)


@log_loss.stress(DISTANCES, 6)
def distance(draw: Draws, size: float) -> Inputs:
    inputs = _near_an_end(draw, size * draw.uniform(1, 3, draw.integer(1, 3)))
    # Beside 1, a gap that is too small to show would make the prediction certain.
    return {**inputs, "p": np.where(inputs["p"] == 1, size, inputs["p"])}


@log_loss.family(12, "robust")
def single_precision(draw: Draws) -> Inputs:
    labels = draw.integers(0, 1, draw.integer(2, 6))
    misses = draw.integers(0, 3, len(labels)) / 4
    return {"y_true": labels, "p": np.abs(labels - misses), "storage": "float32"}


def _predictions(draw: Draws, rows: int) -> Inputs:
    return dict(zip(["y_true", "y_pred"], features(draw, rows, 2).T))


def _add_residual_families(target: Operation) -> None:
    target.preconditions(lambda inputs: valid_weights(inputs) and _fits_storage(inputs, "y_true", "y_pred"))
    target.core_domain(
        lambda inputs: (
            "storage" not in inputs and np.abs([inputs["y_true"], inputs["y_pred"]]).max() <= CORE_VALUE
        )
    )

    @target.exhaustive
    def tiny() -> Iterator[Inputs]:
        yield from ({"y_true": [1, 0], "y_pred": pair} for pair in itertools.product((-2, 0, 1), repeat=2))

    _add_mean_families(target, _predictions)

    @target.family(10)
    def nearly_right(draw: Draws) -> Inputs:
        y = draw.bell(draw.integer(1, 8))
        return {"y_true": y, "y_pred": y + draw.bell(len(y)) * draw.choice([0, 1e-3, 1e-6, 1e-9])}

    @target.family(4)
    def whole_targets(draw: Draws) -> Inputs:
        """Counts or labels are compared with predictions that are not whole."""
        y = draw.integers(0, draw.in_turn([1, 9]), draw.integer(12, 40))
        return {"y_true": y, "y_pred": y + draw.bell(len(y))}

    @target.family(8)
    def outlier(draw: Draws) -> Inputs:
        inputs = _predictions(draw, draw.integer(2, 8))
        inputs[draw.choice(list(inputs))][-1] = draw.number(-CORE_VALUE, CORE_VALUE)
        return inputs

    @target.stress(OFFSETS, 3)
    def offset(draw: Draws, size: float) -> Inputs:
        return {name: column + size for name, column in _predictions(draw, draw.integer(2, 8)).items()}

    @target.stress(SCALES, 2)
    def scale(draw: Draws, size: float) -> Inputs:
        return {name: column * size for name, column in _predictions(draw, draw.integer(2, 8)).items()}


for _target in (mean_squared_error, mean_absolute_error, root_mean_squared_error):
    _add_residual_families(_target)


@mean_squared_error.family(30, "robust")
@mean_absolute_error.family(30, "robust")
def narrow_type(draw: Draws) -> Inputs:
    storage = draw.choice(list(STORAGE_RANGES))
    y_true, y_pred = draw.integers(*STORAGE_RANGES[storage], (2, draw.integer(2, 6)))
    return {"y_true": y_true, "y_pred": y_pred, "storage": storage}

"""The inputs on which the kernels are checked."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from mlconform.chapters.common import CORE_MARGIN, MARGINS, OFFSETS, SCALES, features
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, operation

linear_kernel, polynomial_kernel, rbf_kernel, sigmoid_kernel = map(
    operation, ["linear_kernel", "polynomial_kernel", "rbf_kernel", "sigmoid_kernel"]
)

CORE_ENTRY = 1e3
CORE_DEGREE = 8
# No squared distance exceeds 4 L^2, so the kernel stays above exp(-600), a normal number.
CORE_REACH = 150


def all_rows(inputs: Inputs) -> Floats:
    return np.vstack([inputs["X"], inputs["Z"]])


def longest_row(inputs: Inputs) -> float:
    return float(np.linalg.norm(all_rows(inputs), axis=1).max())


def _is_modest(inputs: Inputs) -> bool:
    return np.abs(all_rows(inputs)).max() <= CORE_ENTRY and inputs.get("degree", 1) <= CORE_DEGREE


def _gamma(draw: Draws) -> Inputs:
    return {"gamma": draw.choice([0.01, 0.1, 0.5, 1, 2, 5, draw.number(0.05, 3)])}


def _gamma_and_constant(draw: Draws) -> Inputs:
    return {**_gamma(draw), "coef0": draw.choice([0, 1, 2, -1, draw.number(-2, 3)])}


def _add_families(kernel: Operation, parameters: Callable[[Draws], Inputs], tiny: Inputs) -> None:
    kernel.preconditions(lambda inputs: inputs.get("gamma", 1) > 0 and inputs.get("degree", 1) >= 1)

    def pair(draw: Draws, columns: int, unit: float = 1, shrink: float = 1) -> Inputs:
        X, Z = (features(draw, draw.integer(1, 4), columns) * unit for _ in "XZ")
        inputs = {"X": X, "Z": Z, **parameters(draw)}
        return {**inputs, "gamma": inputs["gamma"] / (unit * unit * shrink)} if "gamma" in inputs else inputs

    @kernel.exhaustive
    def single_numbers() -> Iterator[Inputs]:
        for u, v in itertools.product([0, 1, -2], repeat=2):
            yield {"X": [[u]], "Z": [[v]], **tiny}

    @kernel.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return pair(draw, draw.integer(1, 4))

    @kernel.family(16)
    def with_itself(draw: Draws) -> Inputs:
        X = features(draw, 5, draw.integer(1, 3))[draw.integers(0, 4, draw.integer(2, 6))]
        return {"X": X, "Z": X, **parameters(draw)}

    @kernel.family(8)
    def nearly_equal_rows(draw: Draws) -> Inputs:
        inputs = pair(draw, draw.integer(1, 3))
        return {**inputs, "Z": inputs["X"] + draw.magnitudes(-7, -2, 1) * draw.signs(inputs["X"].shape)}

    @kernel.family(12)
    def other_units(draw: Draws) -> Inputs:
        return pair(draw, draw.integer(1, 3), draw.choice([1e-3, 0.03, 10, 100]))

    @kernel.ladder("columns", top=1024)
    def wide(draw: Draws, size: int) -> Inputs:
        return pair(draw, size, shrink=size)

    @kernel.ladder("rows on both sides", top=256)
    def many_rows(draw: Draws, size: int) -> Inputs:
        # The rows repeat, so that the exact formula runs on few distinct pairs.
        rows = features(draw, 7, 2)
        X, Z = (rows[draw.integers(0, 6, size)] for _ in range(2))
        return {"X": X, "Z": Z, **parameters(draw)}

    @kernel.stress(SCALES, 2)
    def scale(draw: Draws, size: float) -> Inputs:
        return pair(draw, draw.integer(1, 3), size)


_add_families(linear_kernel, lambda draw: {}, {})
_add_families(
    polynomial_kernel,
    lambda draw: {"degree": draw.choice([1, 2, 2, 3, 3, 4, 5, CORE_DEGREE]), **_gamma_and_constant(draw)},
    {"degree": 3, "gamma": 0.5, "coef0": 1},
)
_add_families(rbf_kernel, _gamma, {"gamma": 0.5})
_add_families(sigmoid_kernel, _gamma_and_constant, {"gamma": 0.5, "coef0": 1})

linear_kernel.core_domain(_is_modest)
polynomial_kernel.core_domain(_is_modest)
rbf_kernel.core_domain(lambda i: _is_modest(i) and i["gamma"] * longest_row(i) ** 2 <= CORE_REACH)
sigmoid_kernel.core_domain(
    lambda i: _is_modest(i) and np.abs(i["gamma"] * i["X"] @ i["Z"].T + i["coef0"]).max() <= CORE_MARGIN
)


@rbf_kernel.stress(OFFSETS, 3)
def offset(draw: Draws, size: float) -> Inputs:
    rows = features(draw, 5, draw.integer(1, 3)) + size
    return {"X": rows[:3], "Z": rows[2:], "gamma": draw.choice([0.1, 0.5, 1])}


@sigmoid_kernel.stress(MARGINS, 2)
def argument(draw: Draws, size: float) -> Inputs:
    Z = np.append(draw.uniform(-1, 1, 2), [1, -1])[:, None]
    return {"X": [[size]], "Z": Z, "gamma": 1, "coef0": 0}

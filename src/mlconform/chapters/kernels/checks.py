"""Each entry is compared with the spec's formula. The chapter derives the scales."""

import numpy as np

from mlconform.chapters.kernels.operations import (
    all_rows,
    linear_kernel,
    longest_row,
    polynomial_kernel,
    rbf_kernel,
    sigmoid_kernel,
)
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.materiality import score_limit
from mlconform.vocabulary.findings import Finding, at_least, within
from mlconform.vocabulary.operation import Inputs, Operation, Trial


def _exact(kernel: Operation, trial: Trial) -> Floats:
    function = getattr(formula, kernel.name)
    parameters = [trial[name] for name in list(kernel.signature.arguments)[2:]]
    (X, rows), (Z, columns) = (_distinct(trial[name]) for name in "XZ")
    return np.array([[function(u, v, *parameters) for v in Z] for u in X])[np.ix_(rows, columns)]


def _distinct(rows: Floats) -> tuple[list[list[float]], list[int]]:
    places: dict[tuple[float, ...], int] = {}
    indices = [places.setdefault(tuple(row), len(places)) for row in rows.tolist()]
    return [list(row) for row in places], indices


def _scale(kernel: Operation, trial: Trial, exact: Floats) -> Floats:
    gamma = trial.inputs.get("gamma", 1)
    if kernel is rbf_kernel:
        length = longest_row(trial.inputs)
        width = length if trial.level == "core" else np.linalg.norm(np.ptp(all_rows(trial.inputs), axis=0))
        return exact * (1 + 4 * gamma * length * width)
    size = gamma * np.abs(trial["X"]) @ np.abs(trial["Z"]).T + abs(trial.inputs.get("coef0", 0))
    degree = trial.inputs.get("degree", 1)
    return 1 + size if kernel is sigmoid_kernel else degree * size**degree


def _is_gram(inputs: Inputs) -> bool:
    return np.array_equal(inputs["X"], inputs["Z"]) and inputs.get("coef0", 0) >= 0


def _add_checks(kernel: Operation, **stresses: str) -> None:
    kernel.material_limit = score_limit

    def exact_and_budget(trial: Trial) -> tuple[Floats, Floats]:
        exact = _exact(kernel, trial)
        return exact, trial.precision.rounding(_scale(kernel, trial, exact), trial["X"].shape[1])

    @kernel.check("value", exports="output")
    def value(trial: Trial) -> Finding | None:
        exact, budget = trial.once(exact_and_budget)
        if trial.level == "robust" and budget.max() > VACUOUS * np.abs(exact).max():
            return None
        return within(trial.output, exact, budget)

    def gram(trial: Trial) -> Finding:
        budget = trial.once(exact_and_budget)[1]
        symmetry = within(trial.output, trial.output.T, budget + budget.T, "the result, and its transpose")
        if not (symmetry.passed and np.isfinite(trial.output).all()):
            return symmetry
        least = np.linalg.eigvalsh(trial.output)[0]
        return at_least(least, 0, budget.sum(axis=1).max(), "the smallest eigenvalue")

    if kernel is not sigmoid_kernel:
        kernel.check("gram", when=_is_gram)(gram)
    for requirement, family in {"scales": "scale", **stresses}.items():
        kernel.check(requirement, families=[family], exports="output")(value)


_add_checks(linear_kernel)
_add_checks(polynomial_kernel)
_add_checks(rbf_kernel, offset="offset")
_add_checks(sigmoid_kernel, overflow="argument")

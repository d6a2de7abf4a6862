"""Every matrix and statistic that a scaler shows is compared with the exact map."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.generalisation.scalers import (
    constant_columns,
    has_constant_column,
    has_range,
    min_max_scale,
    standardize,
)
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.materiality import score_limit
from mlconform.vocabulary.findings import Finding, first_failure, within, worst
from mlconform.vocabulary.operation import Inputs, Operation, Trial


class Map:
    """A scaler's exact map on the columns that vary. `statistics` has each one's value and budget."""

    field: str
    vacuous: bool
    statistics: dict[str, tuple[Floats, Floats]]

    def __init__(self, trial: Trial) -> None:
        self.trial, self.varies = trial, ~constant_columns(trial["X"])
        self.X = trial["X"][:, self.varies]

    def apply(self, rows: Floats) -> tuple[Floats, Floats]:
        """Return the images of the rows, and their budgets."""
        raise NotImplementedError

    def of_constants(self, given: Floats) -> tuple[Floats, Floats]:
        """Return the same for the constant columns."""
        raise NotImplementedError

    def compare(self, got: Floats, rows: Floats, what: str) -> Finding:
        what += "" if self.varies.all() else ", without the constant columns"
        return within(got[:, self.varies], *self.apply(rows[:, self.varies]), what)


class Scaling(Map):
    field = "standardized"

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        X, ddof = self.X, int(trial.conventions["ddof"])
        self.mean = np.array([formula.mean(column) for column in X.T])
        self.scale = np.array([formula.deviation(column, ddof) for column in X.T])
        ratio = np.abs(X).max(axis=0) / self.scale
        self.mean_error = trial.precision.rounding(ratio, len(X))
        # The textbook mean of the squares minus square of the mean cancels.
        self.scale_error = self.mean_error * (ratio if trial.level == "core" else 1)
        self.vacuous = not self.varies.any() or self.scale_error.max() > VACUOUS
        self.statistics = {
            "mean": (self.mean, self.mean_error * self.scale),
            "scale": (self.scale, self.scale_error * self.scale),
            "variance": (self.scale**2, 2 * self.scale_error * self.scale**2),
        }

    def apply(self, rows: Floats) -> tuple[Floats, Floats]:
        expected = (rows - self.mean) / self.scale
        return expected, self.mean_error + self.scale_error * np.abs(expected)

    def of_constants(self, given: Floats) -> tuple[Floats, Floats]:
        factor = {"zero": 0, "nan": np.nan, "unchanged": 1}[self.trial.conventions["constant_column"]]
        return given * factor, self.trial.precision.rounding(np.abs(given), len(given))


class Stretching(Map):
    field = "scaled"

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        usual = (-1, 1) if trial.conventions["usual_range"] == "symmetric" else (0, 1)
        self.low, self.high = trial.inputs.get("ends", usual)
        self.least, greatest, size = self.X.min(axis=0), self.X.max(axis=0), np.abs(self.X).max(axis=0)
        self.range = greatest - self.least
        self.ratio = size / self.range
        self.vacuous = not self.varies.any() or trial.precision.rounding(self.ratio).max() > VACUOUS
        shown = {"minimum": self.least, "maximum": greatest, "range": self.range}
        self.statistics = {name: (value, trial.precision.rounding(size)) for name, value in shown.items()}

    def apply(self, rows: Floats) -> tuple[Floats, Floats]:
        share, width = (rows - self.least) / self.range, self.high - self.low
        scale = (self.ratio + np.abs(share)) * width + abs(self.low) + abs(self.high)
        if self.trial.conventions["outside_range"] == "clipped":
            share = share.clip(0, 1)
        return self.low + width * share, self.trial.precision.rounding(scale)

    def of_constants(self, given: Floats) -> tuple[Floats, Floats]:
        low, high = self.low, self.high
        outcomes = {
            "low": low,
            "zero": 0,
            "middle": (low + high) / 2,
            "high": high,
            "nan": np.nan,
            "unchanged": given,
        }
        expected = np.broadcast_to(outcomes[self.trial.conventions["constant_column"]], given.shape)
        return expected, self.trial.precision.rounding((1 + np.abs(given)) * (abs(low) + abs(high)))


def _training_fields(exact: Map) -> dict[str, str]:
    names = {
        exact.field: f"the {exact.field} rows",
        "at_once": "the rows from fitting and transforming at once",
    }
    return {field: what for field, what in names.items() if field in exact.trial.output}


def columns(exact: Map) -> Finding | None:
    output, X = exact.trial.output, exact.trial["X"]
    return first_failure(
        exact.compare(output[field], X, what) for field, what in _training_fields(exact).items()
    )


def new_rows(exact: Map) -> Finding | None:
    trial = exact.trial
    if "transformed" not in trial.output or "queries" not in trial:
        return None
    return exact.compare(trial.output["transformed"], trial["queries"], "the transformed queries")


def statistics(exact: Map) -> Finding | None:
    output = exact.trial.output
    shown = {name: due for name, due in exact.statistics.items() if name in output}
    return worst(*(within(output[name][exact.varies], *due, f"the {name}") for name, due in shown.items()))


def inverse(exact: Map) -> Finding | None:
    """An error in a statistic cancels on the way back, so only the rounding of the two maps is left."""
    trial = exact.trial
    if "restored" not in trial.output:
        return None
    ends = trial.inputs.get("ends", (0, 1))
    scale = np.abs(exact.X).max(axis=0) * (1 + 2 * np.abs(ends).max() / np.ptp(ends))
    # An answer that is rounded for display loses that much of the column's range.
    budget = trial.precision.rounding(scale) + trial.precision.tiny * scale
    return within(trial.output["restored"][:, exact.varies], exact.X, budget, "the restored rows")


def _constants(exact: Map) -> Finding | None:
    trial, constant = exact.trial, ~exact.varies
    if not constant.any():
        return None
    due = exact.of_constants(trial["X"][:, constant])
    got = (trial.output[field][:, constant] for field in _training_fields(exact))
    return first_failure(within(each, *due, "the constant columns") for each in got)


def _all_vary(inputs: Inputs) -> bool:
    return not has_constant_column(inputs)


def _is_plain(inputs: Inputs) -> bool:
    return _all_vary(inputs) and not has_range(inputs)


def _judge(kind: type[Map], part: Callable[[Map], Finding | None]) -> Callable[[Trial], Finding | None]:
    return lambda trial: None if trial.once(kind).vacuous else part(trial.once(kind))


def _whole_answer(kind: type[Map]) -> Callable[[Trial], Finding | None]:
    parts = [_judge(kind, part) for part in (columns, new_rows, statistics, inverse)]
    return lambda trial: first_failure([_constants(trial.once(kind)), *(part(trial) for part in parts)])


def _add_checks(scaler: Operation, kind: type[Map]) -> None:
    scaler.check("columns", when=_is_plain, exports=kind.field)(_judge(kind, columns))
    scaler.check("training_statistics", when=_is_plain, exports="transformed")(_judge(kind, new_rows))
    scaler.check("statistics", when=_all_vary)(_judge(kind, statistics))
    scaler.check("inverse", when=_all_vary)(_judge(kind, inverse))
    scaler.check("constant_column", when=has_constant_column)(_whole_answer(kind))
    scaler.check("offset", families=["offset"])(_whole_answer(kind))
    scaler.check("scales", families=["scale"])(_whole_answer(kind))
    scaler.material_limit = score_limit


_add_checks(standardize, Scaling)
_add_checks(min_max_scale, Stretching)
standardize.check("inexact_constant", families=["inexact_constant"])(_whole_answer(Scaling))
min_max_scale.check("feature_range", when=lambda inputs: _all_vary(inputs) and has_range(inputs))(
    _judge(Stretching, lambda exact: first_failure([columns(exact), new_rows(exact)]))
)

"""A fitted model as plain data, and the bookkeeping that leaves none of its settings unread."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import Unusable

# These change how a fit is reached, stored or shown, and never which fit is wanted.
_HOW_NOT_WHAT = """
    algorithm batch_size cache_size copy copy_X dual epochs eta eta0 iterations leaf_size
    learning_rate learning_rate_init lr max_epochs max_fun max_iter max_iterations momentum n_epochs n_iter
    n_iterations n_iters n_jobs
    num_iter num_iterations power_t precompute random_state seed selection shrinking shuffle solver step_size
    steps tol tolerance verbose warm_start
"""
_PLACEHOLDERS = ("deprecated", "warn")


@dataclass
class Fit:
    """`kind` names the auditor, `problem` is what it needs of the settings, and `answer` what was fitted."""

    kind: str
    operation: str
    problem: dict[str, Any]
    answer: dict[str, Any]
    name: str = ""
    # The settings that define the problem, in the model's own words.
    settings: dict[str, Any] = field(default_factory=dict)
    classes: list[Any] | None = None
    # One weight for each class, or "balanced" by the rows, or "balanced_by_weight".
    class_weight: Any = None
    # The row weights and the offset of the fit, if the model keeps them.
    row_weights: Any = None
    offset: Any = None
    # A library's own fit is right for some data, so one that differs may have been given other data.
    by_library: bool = False
    # What the model records of its data, under the names of `records.py`.
    records: dict[str, Any] = field(default_factory=dict)
    # What the fit may have been given without a record: "sample_weight" and "offset".
    unrecorded: list[str] = field(default_factory=list)
    # What the model's methods return on the rows `asked`: scores, probabilities, predictions and labels.
    shown: dict[str, Any] = field(default_factory=dict)
    asked: Any = None
    # The setting behind the penalty: its name, its value, and the power of the penalty that it is.
    strength: tuple[str, float, int] | None = None
    # "direct", "iterative", "stochastic", "capped" if it ran out of steps, or "unknown".
    solver: str = "unknown"
    single_precision: bool = False
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why a failure might be none of the model's. With any of these, a failure gives no verdict.
    doubts: list[str] = field(default_factory=list)


class Settings:
    """A model's settings. Whatever no reader has taken by the end is not understood."""

    def __init__(self, owner: str, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
        self.owner, self._defaults = owner, defaults
        self._values = {k: v for k, v in values.items() if not (isinstance(v, str) and v in _PLACEHOLDERS)}
        self._seen = set(_HOW_NOT_WHAT.split())
        self.taken: dict[str, Any] = {}

    @classmethod
    def of(cls, model: Any) -> Settings:
        parameters = inspect.signature(type(model)).parameters
        own = {name: getattr(model, name) for name in parameters if hasattr(model, name)}
        values = model.get_params(deep=False) if hasattr(model, "get_params") else own
        # A setting that scikit-learn adds keeps the old behaviour by default. No other class promises that.
        defaults = {name: each.default for name, each in parameters.items()} if is_sklearn(model) else {}
        return cls(type(model).__name__, values, defaults)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def peek(self, name: str, default: Any = None) -> Any:
        self._seen.add(name)
        return self._values.get(name, default)

    def take(self, name: str, default: Any = None) -> Any:
        value = self.peek(name, default)
        if name in self._values and value is not None:
            self.taken[name] = value
        return value

    def choose(self, name: str, meanings: Mapping[Any, Any], default: Any = None) -> Any:
        value = self.take(name, default)
        for known, meaning in meanings.items():
            if _same(value, known):
                return meaning
        raise self.refusal(name)

    def require(self, **values: Any) -> None:
        for name, value in values.items():
            if not _same(self.peek(name, value), value):
                raise self.refusal(name)

    def ignore(self, names: str) -> None:
        self._seen.update(names.split())

    def refusal(self, name: str, why: str = "") -> Unusable:
        value = self._values.get(name)
        shown = getattr(value, "__name__", None) or repr(value)[:60]
        problem = f"The setting {name}={shown} of {self.owner} is not understood, so there is no verdict."
        return Unusable(f"{problem} {why}".strip())

    def finish(self, fit: Fit) -> Fit:
        for name, value in self._values.items():
            if name not in self._seen and not (name in self._defaults and _same(value, self._defaults[name])):
                raise self.refusal(name)
        fit.name = fit.name or self.owner
        fit.settings = {**{name: _plain(value) for name, value in self.taken.items()}, **fit.settings}
        return fit


def is_sklearn(model: Any) -> bool:
    return type(model).__module__.startswith("sklearn.")


def lineage(model: Any) -> list[str]:
    return [base.__name__ for base in type(model).__mro__]


def sklearn_is_before(major: int, minor: int) -> bool:
    import sklearn

    return tuple(map(int, sklearn.__version__.split(".")[:2])) < (major, minor)


def classes_of(model: Any) -> list[Any] | None:
    classes = getattr(model, "classes_", None)
    return None if classes is None else [_plain(each) for each in classes]


def class_weight_of(settings: Settings, classes: list[Any] | None, by_weight: bool = False) -> Any:
    """`by_weight` says that "balanced" evens out the classes' total weights, not their numbers of rows."""
    given = settings.take("class_weight")
    if isinstance(given, Mapping) and classes is not None:
        return [float(given.get(each, 1.0)) for each in classes]
    balanced = "balanced_by_weight" if by_weight else "balanced"
    return settings.choose("class_weight", {None: None, "balanced": balanced})


def _same(value: Any, other: Any) -> bool:
    return value is other or (not getattr(value, "ndim", 0) and bool(value == other))


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    return value if isinstance(value, (bool, int, float, str, type(None))) else str(value)

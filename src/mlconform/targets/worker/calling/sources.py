"""The values that a binding can pass: an input, something derived from the inputs, or a constant."""

from __future__ import annotations

import functools
import importlib
import math
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..clock import CLOCK
from ..errors import Untaken
from ..literals import read_literal
from ..values import numpy

Values = typing.Mapping[str, Any]
ABSENT: Any = object()
_MOST_REPEATS = 10_000


class Derived(NamedTuple):
    """`delivers` names the inputs that reach the target through it."""

    delivers: tuple[str, ...]
    compute: Callable[[Values], Any]


def _count(truth: int, guess: int) -> Derived:
    def compute(values: Values) -> int:
        if max(*values["y_true"], *values["y_pred"]) > 1:
            raise Untaken("it takes the four counts of two classes")
        return sum(int(t == truth and g == guess) for t, g in zip(values["y_true"], values["y_pred"]))

    return Derived(("y_true", "y_pred"), compute)


def _rate(errors: str) -> Derived:
    def compute(values: Values) -> float:
        hits, misses = (DERIVED[count].compute(values) for count in ("tp", errors))
        if not hits + misses:
            raise Untaken("it takes a precision and a recall, and one of them is undefined")
        return hits / (hits + misses)

    return Derived(("y_true", "y_pred"), compute)


def _two_counts(values: Values) -> Any:
    if len(values["counts"]) != 2:
        raise Untaken("it takes two classes")
    return values["counts"].tolist()


def _repeated(values: Values) -> Any:
    weights = values["weights"]
    if (weights == weights[0]).all():
        return values["values"]
    if (weights % 1).any() or weights.sum() > _MOST_REPEATS:
        raise Untaken("it takes no weights, and these cannot be given as repeats")
    return numpy().repeat(values["values"], weights.astype(int))


def _tree_maker(values: Values) -> Any:
    """A booster has rounds, and repeats stumps."""
    with CLOCK.paused():
        trees = importlib.import_module("sklearn.tree")
    kind = trees.DecisionTreeRegressor if values.get("regression") else trees.DecisionTreeClassifier
    return functools.partial(kind, max_depth=1 if "rounds" in values else None)


def _held_out(values: Values) -> float:
    return values["validation_share"] + values["test_share"]


def _of_split(compute: Callable[[Values], Any]) -> Derived:
    return Derived(("validation_share", "test_share"), compute)


def _rows(values: Values) -> Any:
    return values["X"] if "X" in values else numpy().reshape(values["x"], (-1, 1))


def _queries(values: Values) -> Any:
    return values["queries"] if "queries" in values else _rows(values)


def _groups(values: Values, count: int = 0) -> list[Any]:
    groups = [values["labels"][values["values"] == value] for value in numpy().unique(values["values"])]
    if count and len(groups) != count:
        raise Untaken("it takes only splits in two")
    return groups


def _cut(values: Values) -> float:
    _groups(values, 2)
    return float(numpy().unique(values["values"]).mean())


def _signs(values: Values) -> Any:
    return numpy().where(numpy().floor(numpy().abs(values["margins"]) * 8) % 2, -1, 1)


def _kernel_function(values: Values) -> Callable[[Any, Any], Any]:
    """Return the case's kernel, for two rows or for two tables of them."""
    np = numpy()

    def kernel(first: Any, second: Any) -> Any:
        u, v = np.atleast_2d(np.asarray(first)), np.atleast_2d(np.asarray(second))
        if values["kernel"] == "rbf":
            table = np.exp(-values["gamma"] * ((u[:, None] - v) ** 2).sum(axis=2))
        elif values["kernel"] == "poly":
            table = (values["gamma"] * u @ v.T + values["coef0"]) ** values["degree"]
        else:
            table = u @ v.T
        return table.reshape(np.shape(first)[:-1] + np.shape(second)[:-1])[()]

    return kernel


DERIVED = {
    "1/penalty": Derived(("penalty",), lambda v: 1 / v["penalty"] if v["penalty"] else math.inf),
    "1/C": Derived(("C",), lambda v: 1 / v["C"]),
    "penalty/rows": Derived(
        ("penalty",),
        lambda v: v["penalty"] / (v["sample_weight"].sum() if "sample_weight" in v else len(v["y"])),
    ),
    "l1_part": Derived(("penalty", "l1_ratio"), lambda v: v["penalty"] * v["l1_ratio"]),
    "l2_part": Derived(("penalty", "l1_ratio"), lambda v: v["penalty"] * (1 - v["l1_ratio"])),
    "ends_as_pair": Derived(("ends",), lambda v: tuple(v["ends"].tolist())),
    "by_distance": Derived(("voter_weights",), lambda v: v.get("voter_weights") == "distance"),
    "repeated_values": Derived(("values", "weights"), _repeated),
    # As in exp(-d^2 / (2 sigma^2)), exp(-d^2 / width^2) and exp(-d^2 / (2 variance)).
    "sigma": Derived(("gamma",), lambda v: math.sqrt(0.5 / v["gamma"])),
    "width": Derived(("gamma",), lambda v: math.sqrt(1 / v["gamma"])),
    "variance": Derived(("gamma",), lambda v: 0.5 / v["gamma"]),
    "kernel_function": Derived(("kernel", "gamma", "degree", "coef0"), _kernel_function),
    "tp": _count(1, 1),
    "fp": _count(0, 1),
    "fn": _count(1, 0),
    "tn": _count(0, 0),
    "precision": _rate("fp"),
    "recall": _rate("fn"),
    "scores_of_y_pred": Derived(
        ("y_pred",), lambda v: numpy().eye(max(*v["y_true"], *v["y_pred"], 1) + 1)[v["y_pred"]]
    ),
    # A margin, as a label times a score.
    "signs": Derived(("margins",), _signs),
    "signed_scores": Derived(("margins",), lambda v: _signs(v) * v["margins"]),
    # A split, as the labels on its sides or as a column with a threshold.
    "groups": Derived(("values", "labels"), _groups),
    "left": Derived(("values", "labels"), lambda v: _groups(v, 2)[0]),
    "right": Derived(("values", "labels"), lambda v: _groups(v, 2)[1]),
    "left_rows": Derived(("values",), lambda v: numpy().flatnonzero(v["values"] < _cut(v))),
    "right_rows": Derived(("values",), lambda v: numpy().flatnonzero(v["values"] > _cut(v))),
    "cut": Derived(("values",), _cut),
    "one_group": Derived(("counts",), lambda v: [[[0, label] for label in v["counts"].tolist()]]),
    "classes": Derived((), lambda v: sorted({*v["counts" if "counts" in v else "y"].tolist()})),
    "share_of_one": Derived(("counts",), lambda v: _two_counts(v)[1] / sum(_two_counts(v))),
    "count_of_zero": Derived(("counts",), lambda v: _two_counts(v)[0]),
    "count_of_one": Derived(("counts",), lambda v: _two_counts(v)[1]),
    "X_with_ones": Derived(("X",), lambda v: numpy().insert(v["X"], 0, 1, axis=-1)),
    "b_and_w": Derived(("w", "b"), lambda v: numpy().append(v["b"], v["w"])),
    "tree_maker": Derived((), _tree_maker),
    "tree": Derived((), lambda v: _tree_maker(v)()),
    "other_X": Derived((), lambda v: 1 - numpy().column_stack([_rows(v), _rows(v)[:, 0] / 2])[::-1]),
    "other_y": Derived((), lambda v: numpy().roll(v["y"], 1)),
    # For code that scores itself on the rows that it predicts.
    "labels_of_queries": Derived((), lambda v: numpy().resize(v["y"], len(numpy().atleast_2d(_queries(v))))),
    "rows_as_table": Derived(("rows",), lambda v: numpy().repeat(v["rows"][:, None], 2, axis=1)),
    "count_of_rows": Derived(("rows",), lambda v: len(v["rows"])),
    "held_out_share": _of_split(_held_out),
    "held_out_percent": _of_split(lambda v: 100 * _held_out(v)),
    "train_share": _of_split(lambda v: 1 - _held_out(v)),
    "train_percent": _of_split(lambda v: 100 - 100 * _held_out(v)),
    "n_rows": Derived((), lambda v: len(next(v[one] for one in ("y", "y_true", "X", *v) if one in v))),
    "shape": Derived((), lambda v: _rows(v).shape),
    "n_columns": Derived((), lambda v: _rows(v).shape[1]),
    "n_classes": Derived(
        (), lambda v: int(max(*v["y"], 1) if "y" in v else max(*v["y_true"], *v["y_pred"])) + 1
    ),
    "zeros": Derived((), lambda v: numpy().zeros(_rows(v).shape[1])),
    "zeros_as_row": Derived((), lambda v: numpy().zeros((1, _rows(v).shape[1]))),
    "total": Derived((), lambda v: v["counts"].sum()),
    "all_rows": Derived((), lambda v: list(range(len(next(iter(v.values())))))),
    "zeros+1": Derived((), lambda v: numpy().zeros(_rows(v).shape[1] + 1)),
    "hairline": Derived((), lambda v: 1e-12 if "steps" in v else ABSENT),
}
# These are put together from the inputs in the form that the binding asks for.
TABLES = {
    "X_with_y": ("X", "y"),
    "other_X_with_y": (),
    "pairs": ("X", "y"),
    "rows_by_class": ("X", "y"),
    "dataset": ("X", "y", "queries"),
    "queries_with_blank": ("queries",),
    "values_of_columns": (),
    "values_as_table": ("values",),
    "values_with_labels": ("values", "labels"),
    "column_names": (),
    "column_name": (),
    "label_name": (),
}
# For a parameter with no default, when a case leaves it alone.
OTHERWISE = {"step_size": 0.01, "steps": 1000, "hairline": 1e-6, "tolerance": 1e-6, "max_iterations": 10_000}


def delivered_by(source: str) -> tuple[str, ...]:
    return DERIVED[source].delivers if source in DERIVED else TABLES.get(source, (source,))


def part_of(whole: Any, path: str) -> Any:
    """Follow positions, keys and attributes, as in "0.w"."""
    for step in filter(None, path.split(".")):
        if isinstance(whole, Mapping):
            whole = whole[step]
        else:
            whole = whole[int(step)] if step.lstrip("-").isdigit() else getattr(whole, step)
    return whole


def value_of(source: str, values: Values) -> Any:
    """Return ABSENT if the case does not have what the source needs."""
    if source in values:
        return values[source]
    if source == "X" and "x" in values:
        return _rows(values)
    if source.startswith("="):
        return read_literal(source[1:])
    head, _, path = source.partition(".")
    if path and head in values:
        return part_of(values[head], path)
    try:
        return DERIVED[source].compute(values)
    except KeyError:
        return ABSENT

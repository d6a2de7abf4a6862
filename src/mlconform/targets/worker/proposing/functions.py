"""Bindings of a function, a method or a factory that answers in one go."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Iterator
from typing import Any

from ..binding import Binding
from ..calling.sources import delivered_by
from ..introspection import (
    REQUIRED,
    Parameters,
    constructor_parameters,
    has_method,
    method_parameters,
    methods_of,
    names_in,
    parameters_of,
    takes_any_positions,
)
from ..names import CLASS_COUNT, COUNTS, WEAK, WEIGHTS, is_called
from .assigning import assign_data, assign_settings
from .filling import Assignment, complete, optional_settings
from .hidden import global_sources, with_hidden_inputs
from .proposal import Proposal, with_built_in
from .results import with_results
from .splits import split_proposals
from .wanted import Wanted

_METHODS = (
    "__call__",
    "forward",
    "fn",
    "loss",
    "compute",
    "calculate",
    "function",
    "activate",
    "fit_transform",
    "split",
)
_NO_VALUE = r"_.*|\w*(?:grad|deriv|back|prime|delta|diff|plot|print|acc|hess)\w*|d_?\w"
_SPLITS = {
    "left": r"l|l_\w+|\w*left\w*|\w*(?:child|sub\w*|group|split|y)_?1",
    "right": r"r|r_\w+|\w*right\w*|\w*(?:child|sub\w*|group|split|y)_?2",
    "left_rows": r"(?:l|left)_(?:idx|ind|id)\w*",
    "right_rows": r"(?:r|right)_(?:idx|ind|id)\w*",
    "groups": r"splits|groups|subsets|children|partitions|\w*child\w*s",
    "cut": r"\w*thresh\w*|split_?(?:val\w*|point)|value",
    "column_name": r"(?:split_)?(?:feat(?:ure)?|attr(?:ibute)?|col(?:umn)?)(?:_?(?:name|index|idx|id|i))?"
    r"|axis|index|a",
    "label_name": r"(?:target|label|class)(?:_?(?:name|col\w*|attr\w*))?",
}


def data_roles(wanted: Wanted) -> list[str]:
    return [name for name in wanted.arguments if name in wanted.signature["dimensions"]]


def assignments(
    wanted: Wanted, parameters: Parameters, roles: list[str]
) -> Iterator[tuple[float, Assignment]]:
    """Yield the readings of a signature that takes the data of `roles`, each with its cost."""
    scalars = [
        name for name in wanted.arguments if name not in data_roles(wanted) and name not in wanted.handled
    ]
    for rank, settings in enumerate(assign_settings(wanted, parameters)):
        rest = {name: p for name, p in parameters.items() if name not in settings or settings[name] in roles}
        settings = {
            name: source for name, source in settings.items() if name in parameters and name not in rest
        }
        for cost, data in _data_readings(wanted, rest, roles):
            table = {**settings, **data}
            found = list(complete(wanted, parameters, table, [*roles, *scalars]))
            for order, assignment in enumerate(found or complete(wanted, parameters, table, roles)):
                yield cost + 0.3 * rank + 0.4 * order, assignment


def _data_readings(
    wanted: Wanted, parameters: Parameters, roles: list[str]
) -> Iterator[tuple[float, dict[str, str]]]:
    required = {name: p for name, p in parameters.items() if p.default is REQUIRED}
    counts = {
        name: count for name in required for count, pattern in COUNTS.items() if is_called(name, pattern)
    }
    if len(counts) > 1 and "y_pred" in roles:
        yield 0, counts
        return
    rates = {
        name: rate for name in required for rate in ("precision", "recall") if name.lower() in (rate, rate[0])
    }
    if wanted.name == "f1" and len(rates) == 2:
        yield 0, rates
        return
    if roles == ["counts"] and required and is_called(next(iter(required)), _SPLITS["groups"]):
        # The impurity of a split into one group is that of the group.
        yield 0, dict(zip(required, ["one_group", "classes"]))
        return
    if roles == ["values", "weights"] and len(required) == 1 == len(parameters):
        yield 0, dict.fromkeys(required, "repeated_values")
        return
    if roles == ["rows"] and required and wanted.scanning:
        # Rows may be wanted as a table, alone or with its labels, or as their number.
        first, *others = required
        labels = {name: "rows" for name in others[:1] if is_called(name, WEAK["y"])}
        yield from (
            (cost, {first: source, **labels})
            for cost, source in ((0.3, "rows_as_table"), (0.6, "count_of_rows"))
        )
    if roles == ["X", "w"] and len(required) == 2 and wanted.scanning:
        # With no intercept of its own, it takes that as the weight of a column of ones.
        yield (
            0,
            {
                name: {"X": "X_with_ones", "w": "b_and_w"}[role]
                for name, role in assign_data(required, roles).items()
            },
        )
        return
    if roles == ["margins"] and len(required) == 2:
        named = assign_data(required, ["y_true", "scores"])
        first, second = sorted(required, key=lambda name: named.get(name) == "scores")
        yield 0, {first: "signs", second: "signed_scores"}
        return
    wants_queries = "queries" in wanted.inputs and "queries" not in roles and len(required) > len(roles)
    named = assign_data(parameters, [*roles, *["queries"] * wants_queries])
    yield 0, named
    if "y_pred" in roles and wanted.scanning and "argmax" in names_in(wanted.subject):
        yield 0.5, {name: "scores_of_y_pred" if role == "y_pred" else role for name, role in named.items()}
    if roles == ["counts"] and 1 <= len(required) <= 2 and wanted.scanning:
        yield (
            1,
            dict(
                zip(required, ["share_of_one"] if len(required) == 1 else ["count_of_one", "count_of_zero"])
            ),
        )
    if "labels" in roles:
        yield from _split_readings(wanted, required)
    if "y" in roles and not wanted.standard_only:
        tables = [name for name in required if is_called(name, WEAK["X"]) and named.get(name) != "queries"]
        table = next(iter(tables or required), None)
        queries = {name: "queries" for name, role in named.items() if role == "queries" and name != table}
        rows = [name for name in required if name != table and is_called(name, WEAK["queries"])]
        queries = queries or dict.fromkeys(rows[:1], "queries")
        if table:
            # Code that expects a label after each query would silently drop a column that is not blank.
            yield 1.5, {table: "X_with_y", **dict.fromkeys(queries, "queries_with_blank")}
            yield 1.7, {table: "X_with_y", **queries}
            yield 2, {table: "pairs", **queries}
            yield 2.2, {table: "rows_by_class", **queries}
    # Two inputs of different kinds cannot be swapped by mistake, so the other order is fair to try.
    unnamed = [name for name in required if name not in named or is_called(name, "[xy]")][:2]
    is_free = not any(is_called(name, WEIGHTS) for name in unnamed)
    if (
        is_free
        and len(unnamed) == 2
        and len(roles) > 1
        and roles[1] in ("p", "scores", "probabilities", "labels", "y")
    ):
        yield 1, dict(zip(unnamed, roles[1::-1]))


def _split_readings(wanted: Wanted, required: Parameters) -> Iterator[tuple[float, dict[str, str]]]:
    """A gain takes the labels on each side, or a table with the name of a column."""
    parts = {name: part for name in required for part, pattern in _SPLITS.items() if is_called(name, pattern)}
    keys = [name for name in list(required)[1:] if name not in parts and "key" in wanted.uses(name)]
    parts.update(zip(keys, (part for part in ("column_name", "label_name") if part not in parts.values())))
    rest = {name: p for name, p in required.items() if name not in parts}
    if "column_name" not in parts.values():
        yield 0.5, {**parts, **assign_data(rest, ["labels"])}
    elif len(rest) == 1:
        yield 0.5, {**parts, **dict.fromkeys(rest, "values_with_labels")}
        if len(keys) == 2:
            yield (
                0.8,
                {
                    **dict(zip(keys, ["label_name", "column_name"])),
                    **dict.fromkeys(rest, "values_with_labels"),
                },
            )
    else:
        named = assign_data(rest, ["labels"])
        yield 0.5, {**dict.fromkeys(rest, "values_as_table"), **named, **parts}


def function_proposals(wanted: Wanted, subject: Any, method: str = "") -> Iterator[Proposal]:
    if wanted.name == "split" and inspect.isfunction(subject) and not wanted.is_standard(subject):
        yield from split_proposals(wanted, subject)
    for shape, function in _shapes(wanted, subject, method):
        for delivered in with_built_in(wanted, with_hidden_inputs(wanted, subject, shape)):
            yield from with_results(wanted, delivered, function)


def _shapes(wanted: Wanted, subject: Any, method: str) -> Iterator[tuple[Proposal, Any]]:
    roles = data_roles(wanted)
    if inspect.isclass(subject):
        for rank, name in enumerate([method] if method else _answering_methods(wanted, subject)):
            for shape, function in _two_stages(wanted, subject, name, method_parameters(subject, name)):
                yield shape.but(0.3 * rank), function
        own = constructor_parameters(subject)[0]
        if wanted.scanning and len(assign_data(own, roles)) == len(roles):
            # The object is made from the data, and has the answer as an attribute or from a method.
            for cost, (table, guesses) in assignments(wanted, own, roles):
                function = getattr(subject, method or "__init__")
                yield Proposal(Binding(table, call=method), cost, guesses), function
        return
    parameters = parameters_of(subject)
    if not parameters and takes_any_positions(subject):
        yield Proposal(Binding({str(place): name for place, name in enumerate(wanted.arguments)})), subject
    for cost, (table, guesses) in assignments(wanted, parameters, roles):
        yield Proposal(Binding(table), cost, guesses), subject
        # In the place where the spec has C, `lam` may be a declared variant, so it first gets C as it is.
        as_placed = {
            n: ours
            for n, ours in zip(parameters, wanted.arguments)
            if delivered_by(table.get(n, "")) == (ours,)
        }
        if not wanted.scanning and len(as_placed) == len(wanted.arguments):
            yield Proposal(Binding({**table, **as_placed}), cost - 0.1, guesses), subject
        if guessed := optional_settings(wanted, parameters, table):
            yield (
                Proposal(
                    Binding({**table, **guessed}), cost + wanted.cost_of_a_guess, guesses + len(guessed)
                ),
                subject,
            )
    # The spec's own order, for a function whose names mislead. It may not swap truth and prediction.
    in_order = dict(zip(parameters, wanted.arguments))
    if len(in_order) == len(wanted.arguments) and "y_pred" not in roles:
        settings = {name: name for name in parameters if name in wanted.inputs and name not in in_order}
        for table, guesses in complete(wanted, parameters, {**settings, **in_order}, roles):
            yield Proposal(Binding(table), 1, guesses + len(in_order) - 1), subject
    hidden = {*global_sources(wanted, subject, set()).values()}
    if {"X", "y"} <= hidden or "X_with_y" in hidden:
        for cost, (table, guesses) in assignments(wanted, parameters, [r for r in roles if r == "queries"]):
            yield Proposal(Binding(table), cost + 0.5, guesses), subject
    if "n_samples" in wanted.arguments:
        # It draws one sample at a time, perhaps of rows with their labels.
        required = [name for name, parameter in parameters.items() if parameter.default is REQUIRED]
        sources = ["values"] if len(required) == 1 else ["values_as_table", "values"]
        if len(required) == len(sources):
            one = Binding(dict(zip(required, sources)), at_a_time="one", result="1" * (len(sources) - 1))
            yield Proposal(one, 0 if wanted.scanning else 1), None
    if "Z" in roles:
        for cost, (table, guesses) in assignments(wanted, parameters, []):
            factory = Binding(table, call="__call__", call_arguments={"0": "X", "1": "Z"})
            yield Proposal(factory, cost + 0.5, guesses), subject


def _answering_methods(wanted: Wanted, cls: Any) -> list[str]:
    usual = [name for name in _METHODS if has_method(cls, name)][:1]
    others = [name for name in methods_of(cls) if not is_called(name, _NO_VALUE) and name[0] != "_"]
    return usual or (others[:3] if wanted.scanning else [])


def _two_stages(
    wanted: Wanted, cls: Any, method: str, parameters: Parameters
) -> Iterator[tuple[Proposal, Any]]:
    """The constructor takes settings, and the method the data."""
    for rank, settings in enumerate(assign_settings(wanted, constructor_parameters(cls)[0])):
        handled = [name for source in settings.values() for name in delivered_by(source)]
        rest = dataclasses.replace(wanted, handled=handled)
        own = constructor_parameters(cls)[0] if "y_pred" in wanted.arguments and wanted.scanning else {}
        settings.update({name: "n_classes" for name in own if is_called(name, CLASS_COUNT)})
        for cost, (table, guesses) in assignments(rest, parameters, data_roles(wanted)):
            binding = Binding(settings, call=method, call_arguments=table)
            yield Proposal(binding, cost + 0.3 * rank, guesses), getattr(cls, method)

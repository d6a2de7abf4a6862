"""Bindings of a function, a method or a factory that answers in one go."""

from __future__ import annotations

import inspect
import re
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
    parameters_of,
    returned_names,
    returned_parts,
    takes_any_positions,
)
from ..names import INTERCEPT, WEAK, WEIGHTS, is_called
from .assigning import Assignment, Wanted, assign_data, assign_settings, by_their_defaults, complete
from .hidden import global_sources, with_hidden_inputs
from .proposal import Proposal, with_built_in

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
)
_COUNTS = {
    "tp": r"tps?|true_?pos\w*",
    "fp": r"fps?|false_?pos\w*",
    "fn": r"fns?|false_?neg\w*",
    "tn": r"tns?|true_?neg\w*",
}
_SPLITS = {
    "left": r"l|l_\w+|\w*left\w*|\w*(?:child|sub\w*|group|split|y)_?1",
    "right": r"r|r_\w+|\w*right\w*|\w*(?:child|sub\w*|group|split|y)_?2",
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
        name: count for name in required for count, pattern in _COUNTS.items() if is_called(name, pattern)
    }
    if len(counts) > 1 and "y_pred" in roles:
        yield 0, counts
        return
    if roles == ["counts"] and required and is_called(next(iter(required)), _SPLITS["groups"]):
        # The impurity of a split into one group is that of the group.
        yield 0, dict(zip(required, ["one_group", "classes"]))
        return
    if roles == ["margins"] and len(required) == 2:
        named = assign_data(required, ["y_true", "scores"])
        first, second = sorted(required, key=lambda name: named.get(name) == "scores")
        yield 0, {first: "signs", second: "signed_scores"}
        return
    wants_queries = "queries" in wanted.inputs and "queries" not in roles and len(required) > len(roles)
    named = assign_data(parameters, [*roles, *["queries"] * wants_queries])
    yield 0, named
    if "labels" in roles:
        yield from _split_readings(required)
    if "y" in roles and not wanted.standard_only:
        tables = [name for name in required if is_called(name, WEAK["X"]) and named.get(name) != "queries"]
        table = next(iter(tables or required), None)
        queries = {name: "queries" for name, role in named.items() if role == "queries" and name != table}
        if table:
            yield 1.5, {table: "X_with_y", **queries}
            yield 1.7, {table: "X_with_y", **dict.fromkeys(queries, "queries_with_blank")}
            yield 2, {table: "pairs", **queries}
    # Two inputs of different kinds cannot be swapped by mistake, so the other order is fair to try.
    unnamed = [name for name in required if name not in named or is_called(name, "[xy]")][:2]
    if len(unnamed) == 2 and len(roles) > 1 and roles[1] in ("p", "scores", "labels", "y"):
        yield 1, dict(zip(unnamed, roles[1::-1]))


def _split_readings(required: Parameters) -> Iterator[tuple[float, dict[str, str]]]:
    """A gain takes the labels on each side, or a table with the name of a column."""
    parts = {name: part for name in required for part, pattern in _SPLITS.items() if is_called(name, pattern)}
    rest = {name: p for name, p in required.items() if name not in parts}
    if "column_name" not in parts.values():
        yield 0.5, {**parts, **assign_data(rest, ["labels"])}
    elif len(rest) == 1:
        yield 0.5, {**parts, **dict.fromkeys(rest, "values_with_labels")}
    else:
        named = assign_data(rest, ["labels"])
        yield 0.5, {**dict.fromkeys(rest, "values_as_table"), **named, **parts}


def with_results(wanted: Wanted, proposal: Proposal, function: Any) -> Iterator[Proposal]:
    """Say where in the result the answer is."""
    names = returned_names(function) if function else []
    linear = "weights" in wanted.signature["fields"] and "queries" not in proposal.binding.all_sources()
    parts = returned_parts(function)
    whole = proposal if not parts or wanted.signature["fields"] else proposal.but(3)
    if not (linear and wanted.is_fit):
        yield whole
        own = [place for place, name in parts.items() if _names_the_answer(name, wanted)]
        for index, place in enumerate(own or (parts if names or not wanted.signature["fields"] else ())):
            yield proposal.but(0.5 + 0.1 * index, fallback=not own, result=place)
        return
    weights = [
        i
        for i, name in enumerate(names)
        if is_called(name, WEIGHTS) and not is_called(name, r"\w*(hist|list)\w*")
    ]
    intercepts = [i for i, name in enumerate(names) if is_called(name, INTERCEPT)]
    yield whole.but(0.6 if weights and wanted.scanning else 0)
    if weights and intercepts:
        yield proposal.but(0.1, weights=str(weights[0]), intercept=str(intercepts[0]))
        return
    for place in [str(index) for index in weights[:1] or range(len(names))] or ["all"]:
        yield proposal.but(0.5, weights=place)
        yield proposal.but(0.8, weights=place, intercept="last")
    if len(names) == 2 and not (weights and all(names)):
        yield proposal.but(0.7, weights="0", intercept="1")
        yield proposal.but(0.7, weights="1", intercept="0")


def _names_the_answer(name: str, wanted: Wanted) -> bool:
    """As `prec` does for precision, `F1 score` for f1, and `mse` for mean_squared_error."""
    word = re.sub(r"[\W_]|score|value", "", name.lower())
    initials = "".join(part[0] for part in wanted.name.split("_"))
    return bool(word) and (word == initials or wanted.name.replace("_", "").startswith(word))


def function_proposals(wanted: Wanted, subject: Any, module: Any, method: str = "") -> Iterator[Proposal]:
    for shape, function in _shapes(wanted, subject, module, method):
        for delivered in with_built_in(wanted, with_hidden_inputs(wanted, subject, module, shape)):
            yield from with_results(wanted, delivered, function)


def _shapes(wanted: Wanted, subject: Any, module: Any, method: str) -> Iterator[tuple[Proposal, Any]]:
    roles = data_roles(wanted)
    if inspect.isclass(subject):
        for name in [method] if method else [name for name in _METHODS if has_method(subject, name)][:1]:
            yield from _two_stages(wanted, subject, name, method_parameters(subject, name))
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
        if guessed := by_their_defaults(wanted, parameters, table):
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
    if {"X", "y"} <= {*global_sources(wanted, subject, module, set()).values()}:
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


def _two_stages(
    wanted: Wanted, cls: Any, method: str, parameters: Parameters
) -> Iterator[tuple[Proposal, Any]]:
    """The constructor takes settings, and the method the data."""
    for rank, settings in enumerate(assign_settings(wanted, constructor_parameters(cls)[0])):
        handled = [name for source in settings.values() for name in delivered_by(source)]
        rest = Wanted(
            wanted.signature, wanted.params, wanted.renames, handled=handled, scanning=wanted.scanning
        )
        for cost, (table, guesses) in assignments(rest, parameters, data_roles(wanted)):
            binding = Binding(settings, call=method, call_arguments=table)
            yield Proposal(binding, cost + 0.3 * rank, guesses), getattr(cls, method)

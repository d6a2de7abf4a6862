"""Finds the data and settings that code takes from attributes and globals, and not as arguments."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any

from ..calling.sources import delivered_by
from ..introspection import codes_of, constant_attributes, own_functions
from ..names import STRONG, is_called
from ..reach import reached_functions, remembered
from .proposal import Proposal
from .wanted import Wanted

_SETTINGS = ("step_size", "steps", "k", "rounds", "n_estimators", "max_depth", "C", "1/C", "penalty")
_SIZES = {"n_rows": ("m", "N", "n_samples", "num_samples"), "n_columns": ("n_features", "num_features")}
# Code that logs its score on test rows is given the training rows for them.
_DATA = {"X": STRONG["X"] + r"|xs?|features|x_(?:test|val\w*)", "y": STRONG["y"] + r"|y_(?:test|val\w*)"}
_OF_THE_DATA = ("n_rows", "n_columns", "n_classes", "classes", "column_names")
_HELD_OUT = r"\w*(?:test|val)\w*"
_TABLE = r"df|data|data_?sets?|points|train\w*"


def _settings_among(wanted: Wanted, names: Iterable[str], taken: set[str]) -> dict[str, str]:
    table: dict[str, str] = {}
    for name in names:
        free = [
            s for s in wanted.sources_named(name) if s in _SETTINGS and s not in (*taken, *table.values())
        ]
        if free:
            table[name] = free[0]
    return table


@remembered
def _variables_read(subject: Any) -> dict[str, str]:
    """Map each of the script's variables that the code reads to its source, if the script shows that."""
    from ..definitions.callers import variable

    scope: dict[str, Any] = next((one.__globals__ for one in own_functions(subject)), {})
    if "__definitions__" not in scope:
        return {}
    codes = [code for one in reached_functions(subject) if one.__globals__ is scope for code in codes_of(one)]
    definitions = scope["__definitions__"]
    return {name: variable(definitions, name).source() for name in definitions.variables_read_by(codes)}


def global_sources(wanted: Wanted, subject: Any, taken: set[str]) -> dict[str, str]:
    """Bind the globals that the code reads, which its script would have set to the data or to settings."""
    names = _variables_read(subject)
    table = _settings_among(wanted, names, taken)
    if not wanted.is_fit:
        return {**table, **{name: "n_rows" for name in names if names[name] == "n_rows"}}
    table.update({name: source for source, usual in _SIZES.items() for name in names if name in usual})
    if "n" in names and not names["n"].startswith("="):
        table["n"] = "n_columns" if "m" in table else "n_rows"
    table.update({name: source for name, source in names.items() if source in _OF_THE_DATA})
    data = {name: role for role, usual in _DATA.items() for name in names if is_called(name, usual)}
    passed = [(one.name, own) for own, one in wanted.passed if one.name in names and one.name not in data]
    data.update(
        {name: role for role, usual in _DATA.items() for name, own in passed if is_called(own, usual)}
    )
    if "y" not in data.values():
        data.update({name: "X_with_y" for name in names if is_called(name, _TABLE)})
    # Code that is given its data must not depend on the script's, so there it finds other data.
    for name, role in data.items():
        is_stray = delivered_by(role)[-1] in taken and not is_called(name, _HELD_OUT)
        table[name] = "other_" * is_stray + role
    return table


def with_hidden_inputs(wanted: Wanted, subject: Any, proposal: Proposal) -> Proposal:
    if wanted.standard_only:
        return proposal
    binding = proposal.binding
    taken = {name for source in binding.all_sources() for name in (source, *delivered_by(source))}
    numbers = constant_attributes(subject) if inspect.isclass(subject) and binding.fit else {}
    attributes = _settings_among(wanted, numbers, taken)
    hidden = global_sources(wanted, subject, {*taken, *attributes.values()})
    return proposal.but(0, attributes=attributes, globals=hidden)

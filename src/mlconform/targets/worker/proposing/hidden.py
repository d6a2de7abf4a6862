"""Finds the data and settings that code takes from attributes and globals, and not as arguments."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any

from ..calling.sources import delivered_by
from ..introspection import codes_of, constant_attributes, own_functions
from ..names import STRONG, is_called
from ..reach import remembered
from .proposal import Proposal
from .wanted import Wanted

_SETTINGS = ("step_size", "steps", "k", "rounds", "n_estimators", "max_depth", "C", "1/C", "penalty")
_SIZES = {"n_rows": ("m", "N", "n_samples", "num_samples"), "n_columns": ("n_features", "num_features")}
# Code that logs its score on test rows is given the training rows for them.
_DATA = {"X": STRONG["X"] + r"|xs?|features|x_(?:test|val\w*)", "y": STRONG["y"] + r"|y_(?:test|val\w*)"}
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
def _variables_read(subject: Any) -> tuple[list[str], list[str]]:
    scopes = [one.__globals__ for one in own_functions(subject) if "__definitions__" in one.__globals__]
    return scopes[0]["__definitions__"].variables_read_by(codes_of(subject)) if scopes else ([], [])


def global_sources(wanted: Wanted, subject: Any, module: Any, taken: set[str]) -> dict[str, str]:
    """Bind the globals that the code reads, which its script would have set to the data or to settings."""
    definitions = getattr(module, "__dict__", {}).get("__definitions__")
    if definitions is None:
        return {}
    constants, computed = _variables_read(subject)
    names = constants + computed
    table = _settings_among(wanted, names, taken)
    if wanted.is_fit:
        table.update({name: source for source, usual in _SIZES.items() for name in names if name in usual})
        data = {name: role for role, usual in _DATA.items() for name in names if is_called(name, usual)}
        if "y" not in (*data.values(), *taken):
            data = {name: "X_with_y" for name in names if is_called(name, _TABLE)}
        # Code that is given its data must not depend on the script's, so there it finds other data.
        is_stray = {name: role in taken and not is_called(name, _HELD_OUT) for name, role in data.items()}
        table.update({name: "other_" * is_stray[name] + role for name, role in data.items()})
        table.update({"n": "n_columns" if "m" in table else "n_rows"} if "n" in computed else {})
    return table


def with_hidden_inputs(wanted: Wanted, subject: Any, module: Any, proposal: Proposal) -> Proposal:
    if wanted.standard_only:
        return proposal
    binding = proposal.binding
    taken = {name for source in binding.all_sources() for name in (source, *delivered_by(source))}
    numbers = constant_attributes(subject) if inspect.isclass(subject) and binding.fit else {}
    attributes = _settings_among(wanted, numbers, taken)
    hidden = global_sources(wanted, subject, module, {*taken, *attributes.values()})
    return proposal.but(0, attributes=attributes, globals=hidden)

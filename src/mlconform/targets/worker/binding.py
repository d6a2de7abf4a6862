"""How to call one function or class as one operation. It is data, and holds no mathematics."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...spelling import suggestion
from .errors import Unusable

_CHOICES = {
    "containers": ("arrays", "lists", "frames", "matrices"),
    "y": ("flat", "column", "row", "one_hot", "last_column"),
    "labels": ("zero_one", "signs", "words"),
    "reads": ("result", "locals"),
    "at_a_time": ("all", "one", "list_of_one"),
}


@dataclass(frozen=True)
class Binding:
    """Each table maps a name of the target's to a source, such as "X", "1/penalty" or "=0"."""

    # The function itself, or the constructor.
    arguments: dict[str, str] = field(default_factory=dict)
    # The method that fits.
    fit: str = ""
    fit_arguments: dict[str, str] = field(default_factory=dict)
    # The method, or the function beside the target, that gives the answers.
    call: str = ""
    call_arguments: dict[str, str] = field(default_factory=dict)
    # Further methods, which are called in the same way.
    probabilities: str = ""
    scores: str = ""
    # Values that the target reads, and does not take as arguments.
    attributes: dict[str, str] = field(default_factory=dict)
    globals: dict[str, str] = field(default_factory=dict)
    # Numbers that are written into its code, and what to put in their place for the time of a call.
    literals: dict[str, str] = field(default_factory=dict)
    # Inputs that the target has built in, and the only number of columns that it takes.
    fixed: dict[str, float] = field(default_factory=dict)
    columns: int = 0
    # The form of the data.
    containers: str = "arrays"
    queries_as_arrays: bool = False
    label_column: str = "label"
    y: str = "flat"
    labels: str = "zero_one"
    # What the code calls class 0 and class 1, as Python literals.
    class_names: list[str] = field(default_factory=list)
    transposed: bool = False
    at_a_time: str = "all"
    # Where the answer is: a position, key or attribute of the result, or of the variables as the call ends.
    reads: str = "result"
    result: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    weights: str = ""
    intercept: str = ""

    @classmethod
    def read(cls, table: Mapping[str, Any]) -> Binding:
        defaults = vars(cls())
        for key, value in table.items():
            if key not in defaults:
                raise Unusable(f"A binding has no key {key}.{suggestion(key, defaults)}")
            if type(value) is not type(defaults[key]) or value not in _CHOICES.get(key, [value]):
                allowed = ", ".join(_CHOICES.get(key, ())) or f"a {type(defaults[key]).__name__}"
                raise Unusable(f"The binding's {key} cannot be {value!r}. It is {allowed}.")
        return cls(**table)

    def table(self) -> dict[str, Any]:
        defaults = vars(Binding())
        return {key: value for key, value in vars(self).items() if value != defaults[key]}

    def but(self, **changes: Any) -> Binding:
        return dataclasses.replace(self, **changes)

    def sources(self) -> dict[str, str]:
        """Return the source of every name that is set. Where two stages share a name, the earlier counts."""
        return {
            **self.call_arguments,
            **self.fit_arguments,
            **self.globals,
            **self.attributes,
            **self.arguments,
        }

    def takes_queries(self) -> bool:
        return bool({"queries", "queries_with_blank"} & self.all_sources())

    def all_sources(self) -> set[str]:
        tables = (self.arguments, self.fit_arguments, self.call_arguments, self.attributes, self.globals)
        return {source for table in (*tables, self.literals) for source in table.values()}

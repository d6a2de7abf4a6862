"""Bindings of a function that deals a table, and perhaps its labels, into two parts or three."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from ..binding import Binding
from ..introspection import REQUIRED, Parameters, parameters_of, returned_parts
from ..names import WEAK, is_called
from .filling import complete
from .proposal import Proposal
from .wanted import Wanted

_PARTS = {
    "validation": r"\w*(?:val|dev|cv)\w*",
    "test": r"\w*(?:test|prueba|hold)\w*|\w*_te|\w*tst",
    "train": r"\w*(?:train|trein|entren)\w*|\w*_tr|\w*trn",
}
_SHARE = r"\w*(?:size|ratio|frac|perc|pct|prop|rate|share|split|part|portion|taman|prob)\w*|p|r"


def split_proposals(wanted: Wanted, subject: Any) -> Iterator[Proposal]:
    parameters = parameters_of(subject)
    numbers = [name for name, parameter in parameters.items() if _may_be_a_share(name, parameter)]
    data = [name for name, p in parameters.items() if name not in numbers and p.default in (REQUIRED, None)][
        :2
    ]
    data = [name for name in data if name == data[0] or is_called(name, WEAK["y"])]
    table = dict(zip(data, ["rows_as_table", "rows"]))
    table.update({name: "seed" for name in parameters if "seed" in wanted.sources_named(name)})
    table.update({name: "=True" for name in parameters if is_called(name, "shuffled?")})
    for fields in _fields(returned_parts(subject)) if data else ():
        for order, shares in enumerate(_shares(parameters, numbers, "held_out" in fields)):
            for arguments, guesses in itertools.islice(
                complete(wanted, parameters, {**table, **shares}, []), 2
            ):
                yield Proposal(Binding(arguments, fields=fields), 0.2 * order, guesses)


def _may_be_a_share(name: str, parameter: Any) -> bool:
    is_number = parameter.default in (REQUIRED, None) or type(parameter.default) in (int, float)
    return is_number and (is_called(name, _SHARE) or type(parameter.default) is float)


def _part_named(name: str) -> str:
    return next((part for part, pattern in _PARTS.items() if is_called(name, pattern)), "")


def _fields(parts: dict[str, str]) -> Iterator[dict[str, str]]:
    """One part is read from the table and the others from the labels, so that the two must agree."""
    places = {part: [place for place in parts if _part_named(parts[place]) == part] for part in _PARTS}
    train, held = places["train"], places["test"] or places["validation"]
    if all(places.values()):
        yield {"train": train[0], "validation": places["validation"][-1], "test": places["test"][-1]}
    elif train and held:
        yield {"train": train[0], "held_out": held[-1]}
    elif len(parts) in (0, 2, 4):
        yield {"train": "0", "held_out": "-1"}


def _shares(parameters: Parameters, numbers: list[str], in_two: bool) -> Iterator[dict[str, str]]:
    named = {_part_named(name): name for name in reversed(numbers)}
    if not in_two:
        yield {name: f"{part}_share" for part, name in named.items() if part}
        return
    held, train = named.get("test") or named.get("validation"), named.get("train")
    # A name that does not say whose share it is may mean either.
    meanings = [(held, "held_out")] if held else [(train, "train")] if train else []
    for name, part in meanings or [(name, part) for name in numbers[:1] for part in ("train", "held_out")]:
        assert name
        both = {train: "train_share"} if held and train and parameters[train].default is not None else {}
        yield from ({**both, name: f"{part}_{unit}"} for unit in ("share", "percent"))

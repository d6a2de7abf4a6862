"""Says where the answer is, in what a function returns or in its variables."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..calling.records import ANSWERS, CELLS
from ..introspection import returned_parts
from ..names import COUNTS, FIELDS, HISTORY, INTERCEPT, PREDICTIONS, SHORT_NAMES, WEIGHTS, is_called
from ..reach import reached_names
from .proposal import Proposal
from .usage import assigned_names, returns_nothing
from .wanted import Wanted, has_one_row_of_weights

_SHOWS = {"print", "plt", "display", "write", "info"}


def with_results(wanted: Wanted, proposal: Proposal, function: Any) -> Iterator[Proposal]:
    """Code that shows its answer and does not return it is read from its variables, if nothing else runs."""
    is_silent = bool(function) and wanted.scanning and returns_nothing(function)
    if not is_silent:
        yield from _returned(wanted, proposal, returned_parts(function))
    if not (function and wanted.scanning):
        return
    in_place = [name for name, source in proposal.binding.sources().items() if source == "X"]
    if is_silent and in_place and not wanted.is_fit and "rebound" not in wanted.uses(in_place[0]):
        yield proposal.but(0, reads="locals", result=in_place[0])
    shows = _SHOWS & reached_names(function) or function.__name__ == "__init__"
    if shows or not is_silent:
        variables = {path: path.rpartition(".")[2] for path in assigned_names(function)}
        # One name for a function of several metrics is as good as a place in its result.
        is_sure = is_silent or not _names_the_answer(function.__name__, wanted)
        inside = proposal.but(0 if is_silent else 1.5, reads="locals", fallback=wanted.is_fit or not is_sure)
        if not any(_names_the_answer(name, wanted) for name in returned_parts(function).values()):
            yield from _named(wanted, inside, variables)
        if "fitted" in wanted.signature["fields"] and "std" in reached_names(function):
            # Its weights may be those of rescaled data, and then only its own predictions can be judged.
            fitted = [path for path, name in variables.items() if is_called(name, PREDICTIONS)]
            yield from (proposal.but(0.9, reads="locals", fields={"fitted": path}) for path in fitted[:1])
    elif not in_place:
        yield proposal


def _returned(wanted: Wanted, proposal: Proposal, parts: dict[str, str]) -> Iterator[Proposal]:
    places = [place for place in parts if place.isdigit()]
    is_a_record = bool(parts) and parts.keys() <= {*wanted.signature["fields"]}
    named = [] if is_a_record else list(_named(wanted, proposal, parts))
    yield from named
    if _may_be_misread(wanted, proposal) and not is_a_record:
        paths = [one.binding.result for one in named if one.binding.result] or places or [""]
        shown = [field for field in ANSWERS if field in wanted.signature["fields"]]
        for (order, path), (rank, field) in itertools.product(enumerate(paths), enumerate(shown)):
            yield proposal.but(
                0.1 * (order + rank) + (-0.3 if wanted.scanning else 0.3), fields={field: path}
            )
    if wanted.name == "polynomial_features" and wanted.scanning:
        yield proposal.but(0.5, intercept="first")
    if not _gives_weights(wanted, proposal):
        yield proposal if not parts or wanted.signature["fields"] else proposal.but(3)
        if "transformed" in wanted.signature["fields"] and proposal.binding.takes_queries() and places:
            yield proposal.but(-0.1, fields=dict(zip(["standardized", "transformed"], places)))
        for index, place in enumerate(() if named else places if wanted.signature["fields"] else parts):
            yield proposal.but(0.5 + 0.1 * index, fallback=True, result=place)
        return
    yield proposal.but(0.6 if named and wanted.scanning else 0)
    for place in () if named and places else places or ["all"]:
        yield proposal.but(0.5, weights=place)
        yield proposal.but(0.8, weights=place, intercept="last")
    if len(places) == 2 and not any(one.binding.intercept.isdigit() for one in named):
        is_clear = named and all(parts.values())
        yield from (proposal.but(0.7, weights=w, intercept=b) for w, b in ("01", "10") if not is_clear)


def _may_be_misread(wanted: Wanted, proposal: Proposal) -> bool:
    """Of a linear model, a bare list is read as the weights, or as the fitted values."""
    is_linear = {"weights", "duals"} & {*wanted.signature["fields"]} or "labels" in wanted.signature["fields"]
    return bool(wanted.is_fit and is_linear and proposal.binding.takes_queries())


def _gives_weights(wanted: Wanted, proposal: Proposal) -> bool:
    linear = wanted.is_fit and has_one_row_of_weights(wanted)
    return linear and not proposal.binding.takes_queries()


def _named(wanted: Wanted, proposal: Proposal, parts: Mapping[str, str]) -> Iterator[Proposal]:
    """Find the answer among parts that have names."""

    def places(pattern: str) -> list[str]:
        return [
            p
            for p, name in parts.items()
            if name and is_called(name, pattern) and not is_called(name, HISTORY)
        ]

    patterns = {cell: COUNTS[cell] for cell in CELLS} if wanted.name == "confusion_matrix" else {}
    for group in filter(
        None, [patterns, *(one for one in FIELDS if {*one} <= {*wanted.signature["fields"]})]
    ):
        if all(places(pattern) for pattern in group.values()):
            # The spec's own order needs no binding, so a check takes that first.
            cost = -0.1 if wanted.scanning else 0.2
            yield proposal.but(cost, fields={field: places(one)[0] for field, one in group.items()})
    if wanted.is_fit and has_one_row_of_weights(wanted):
        for weights in places(WEIGHTS)[: 1 + (proposal.binding.reads == "locals")]:
            for intercept in [place for place in places(INTERCEPT) if place != weights][:1]:
                yield proposal.but(0.1, weights=weights, intercept=intercept)
            if not places(INTERCEPT) or proposal.binding.reads == "locals":
                yield proposal.but(0.5, weights=weights)
                yield proposal.but(0.8, weights=weights, intercept="last")
    if _gives_weights(wanted, proposal):
        return
    own = [place for place, name in parts.items() if _names_the_answer(name, wanted)]
    own = own or places(PREDICTIONS) * wanted.is_fit
    if proposal.binding.reads == "locals" and _may_be_misread(wanted, proposal):
        field = next(field for field in ANSWERS if field in wanted.signature["fields"])
        yield from (proposal.but(0.5, fields={field: place}) for place in own[:2])
        return
    yield from (proposal.but(0.5 + 0.1 * index, result=place) for index, place in enumerate(own[:3]))


def _names_the_answer(name: str, wanted: Wanted) -> bool:
    """As `prec` does for precision, `F1 score` for f1, and `mse` for mean_squared_error."""
    word = re.sub(r"[\W_]|score|value", "", name.lower())
    initials = "".join(part[0] for part in wanted.name.split("_"))
    is_known = is_called(name, SHORT_NAMES.get(wanted.name, "")) or word in wanted.signature["aliases"]
    return bool(word) and (word == initials or wanted.name.replace("_", "").startswith(word) or is_known)

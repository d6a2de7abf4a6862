"""A binding that is worth trying."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..binding import Binding
from ..calling.sources import delivered_by
from ..names import snake_case
from .wanted import Wanted

# Code may be written for one value of these, and then has no parameter for it.
_BUILT_IN = {"gamma": (1.0,), "coef0": (1.0, 0.0), "degree": (2, 3), "k": (3, 5, 1), "C": (1.0,)}


class Proposal(NamedTuple):
    """`cost` orders proposals. A `fallback` could hide a bug, so it counts only if nothing else runs."""

    binding: Binding
    cost: float = 0
    guesses: int = 0
    fallback: bool = False

    @property
    def unlikelihood(self) -> float:
        return self.cost + self.guesses / 4

    def but(self, cost: float, **changes: Any) -> Proposal:
        fallback = changes.pop("fallback", False)
        return Proposal(
            self.binding.but(**changes), self.cost + cost, self.guesses, self.fallback or fallback
        )


def undelivered(wanted: Wanted, binding: Binding) -> list[str]:
    """Return the operation's arguments that do not reach the target."""
    reached = {name for source in binding.all_sources() for name in delivered_by(source)}
    reached.update(binding.fixed, wanted.handled, ["x"] * ("X" in reached))
    reached.update(["queries"] * bool(binding.call), ["n_samples"] * (binding.at_a_time == "one"))
    return [name for name in wanted.arguments if name not in reached]


def _as_a_stump(wanted: Wanted, proposal: Proposal) -> Iterator[Proposal]:
    """Only its name can say that a tree is meant to stop early."""
    named = re.search(r"stump|depth_?([12])", snake_case(getattr(wanted.subject, "__name__", "")))
    is_open = "max_depth" in wanted.inputs and "max_depth" not in proposal.binding.all_sources()
    if named and is_open and wanted.scanning and wanted.name.endswith("tree"):
        yield proposal.but(-0.5, fixed={"max_depth": int(named[1] or 1)})


def with_built_in(wanted: Wanted, proposal: Proposal) -> Iterator[Proposal]:
    """Yield the proposal if it delivers every argument, or else with guesses at those that are built in."""
    lacking = undelivered(wanted, proposal.binding)
    if not lacking:
        yield proposal
        yield from _as_a_stump(wanted, proposal)
    for value in _BUILT_IN.get(lacking[0], ()) if lacking and wanted.scanning else ():
        yield from with_built_in(wanted, proposal.but(1, fixed={**proposal.binding.fixed, lacking[0]: value}))

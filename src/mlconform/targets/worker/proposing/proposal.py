"""A binding that is worth trying."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..binding import Binding
from ..calling.sources import delivered_by
from .wanted import Wanted

# Code may be written for one value of these, and then has no parameter for it.
_BUILT_IN = {"gamma": (1.0,), "coef0": (1.0, 0.0), "degree": (2, 3), "k": (3, 5, 1), "C": (1.0,)}


class Proposal(NamedTuple):
    """`cost` orders proposals. A `fallback` could hide a bug, so it counts only if nothing else runs."""

    binding: Binding
    cost: float = 0
    guesses: int = 0
    fallback: bool = False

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


def with_built_in(wanted: Wanted, proposal: Proposal) -> Iterator[Proposal]:
    """Yield the proposal if it delivers every argument, or else with guesses at those that are built in."""
    lacking = undelivered(wanted, proposal.binding)
    if not lacking:
        yield proposal
    for value in _BUILT_IN.get(lacking[0], ()) if lacking and wanted.scanning else ():
        yield from with_built_in(wanted, proposal.but(1, fixed={**proposal.binding.fixed, lacking[0]: value}))

"""One case, put in some manner, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mlconform.engine.call import Call, Doubt
from mlconform.engine.copies import Copies
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding

INDEPENDENT, STORAGE, NARROW_STORAGE = "independent_calls", "any_storage", "narrow_storage"
DEFAULTS, LARGE = "stated_defaults", "large_inputs"
# The start of the family in the id of a ladder's case.
LADDER = "ladder_"
RETOLD = (INDEPENDENT, STORAGE, NARROW_STORAGE, DEFAULTS, LARGE)


def is_retold(requirement: str) -> bool:
    return requirement.partition(".")[2] in RETOLD


@dataclass(frozen=True)
class Telling:
    """`manner` is the worker's name for one, and `left_alone` has the settings that it does not pass on."""

    case: Case
    manner: str = ""
    left_alone: Sequence[str] = ()
    copies: Copies | None = None
    # An iterative solver is asked at the pace that was found for the plain case.
    doubt: Doubt | None = None

    def plainly(self) -> "Telling":
        return Telling(self.case, doubt=self.doubt)


class Retold(NamedTuple):
    """`cause` says what the plain case lacks, as in "on a second fit"."""

    requirement: str
    call: Call
    finding: Finding
    telling: Telling
    cause: str = ""

    @property
    def is_rung(self) -> bool:
        return f"/{LADDER}" in self.call.case.id

    @classmethod
    def of(
        cls, name: str, family: str, call: Call, finding: Finding, telling: Telling, cause: str = ""
    ) -> "Retold":
        """`family` names the manner or the ladder, and the case's number within it."""
        operation = call.operation.name
        call.case = replace(call.case, id=f"{operation}/{family}")
        return cls(f"{operation}.{name}", call, finding, telling, cause)

"""One case, put in some manner, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from mlconform.engine.call import Call, Doubt
from mlconform.engine.cases import request_for
from mlconform.engine.conventions import assignments, first_that_explains
from mlconform.engine.copies import Copies
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import PASSED, Finding
from mlconform.vocabulary.operation import Conventions

if TYPE_CHECKING:
    from mlconform.engine.run import Run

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

    def _conventions(self, run: "Run") -> Conventions:
        return {**run.conventions, "dtype": "float32"} if self.manner == "float32" else run.conventions

    def shown(self, run: "Run") -> Case:
        """Return the case as the target gets it, before any copies are made."""
        return self.copies.rescaled(self.case, run.conventions) if self.copies else self.case

    def put(self, run: "Run", patient: bool = False) -> Call | None:
        operation, case = run.operation, self.shown(run)
        sent = self.copies.grown(operation, case) if self.copies else case
        request = request_for(operation, sent.inputs, run.takes, self._conventions(run))
        how = {"manner": self.manner, "left_alone": list(self.left_alone)}
        [reply] = run.target.stream(operation.name, [request], patient, **{k: v for k, v in how.items() if v})
        call = Call(operation, sent, [], reply, doubt=self.doubt)
        return self.copies.folded(call, case) if self.copies else call.recast(case)

    def finding(self, run: "Run", call: Call | None) -> Finding | None:
        """Return the first finding that fails, or one that passes, or None if nothing was judged."""
        if call is None:
            return None
        # It may compute in the type that it is given, or in its own.
        starts = [self._conventions(run), run.conventions][: 1 + (self.manner == "float32")]
        findings = [call.finding(check.requirement.id, starts[0]) for check in call.checks]
        wrong = next((finding for finding in findings if not finding.passed), None)
        if wrong is None:
            return PASSED if call.is_judged(starts[0]) else None
        # The plain cases may have left a choice open that matters here.
        choices = {name: values for name, values in run.choices.items() if call.depends_on(name)}
        others = (each for start in starts for each in assignments(start, choices, most_changes=2))
        return PASSED if first_that_explains([call], others) else wrong

    def outcome(self, run: "Run") -> Finding | None:
        return self.finding(run, self.put(run))

    def alone_fails(self, run: "Run") -> bool:
        """Say whether it fails once more, while the plain case passes, so that the manner is to blame."""
        plain, again = self.plainly().outcome(run), self.outcome(run)
        return bool(plain and plain.passed and again and not again.passed)


class Retold(NamedTuple):
    """`cause` says what the plain case lacks, as in "on a second fit"."""

    requirement: str
    call: Call
    finding: Finding
    telling: Telling
    cause: str = ""

    @classmethod
    def of(
        cls, name: str, family: str, call: Call, finding: Finding, telling: Telling, cause: str = ""
    ) -> "Retold":
        """`family` names the manner or the ladder, and the case's number within it."""
        operation = call.operation.name
        call.case = replace(call.case, id=f"{operation}/{family}")
        return cls(f"{operation}.{name}", call, finding, telling, cause)

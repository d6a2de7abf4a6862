"""Subtly wrong implementations, written without sight of the suite's cases. None is a pitfall."""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cache, wraps

from mlconform.document.spec import spec
from support import AMPLE_SECONDS, cases, first_rejection, rules_of, run_of


@dataclass(frozen=True)
class Fault:
    operation: str
    name: str
    implementation: object
    parent: object
    first_try: str
    batch: str
    still_missed: bool
    true_cause: str

    def caught(self, level):
        """Return its call on a case that it fails and its parent passes, plainly or when retold."""
        return self._caught_when_retold(level) or self._caught_plainly(level)

    def _caught_when_retold(self, level):
        own = _retold_failures(self.operation, self.implementation)
        parents = _retold_failures(self.operation, self.parent) if own else {}
        rules = rules_of(self.operation, level)
        return next((call for key, call in own.items() if key not in parents and key[0] in rules), None)

    def _caught_plainly(self, level):
        rules = rules_of(self.operation, level)
        left = sorted((case for case in cases(self.operation) if case.level == level), key=lambda c: -c.size)
        while left and (seen := first_rejection(self.operation, self.implementation, rules, left)):
            if not first_rejection(self.operation, self.parent, rules, [seen.case]):
                return seen
            left = left[[case.id for case in left].index(seen.case.id) + 1 :]
        return None


@cache
def _retold_failures(operation, implementation):
    retold = run_of(operation, implementation, ladder_seconds=AMPLE_SECONDS / 4).retold
    return {(one.requirement, one.call.case.id): one.call for one in retold if not one.finding.passed}


_FOUND = []


def fault(operation, first_try="core", still_missed=False):
    """Register a subclass of a right estimator, or a function whose first argument is the reference's.

    `first_try` records what the suite made of it when it was new: core, robust or missed.
    `still_missed` marks a known gap, which the benchmark counts and the tests leave out.
    """

    def register(wrong):
        if isinstance(wrong, type):
            parent, implementation = wrong.__base__, wrong
        else:
            chapter = spec().signatures[operation].chapter
            parent = getattr(importlib.import_module(f"mlconform_reference.{chapter}"), operation)
            implementation = wraps(parent)(lambda *arguments, **named: wrong(parent, *arguments, **named))
        name = f"{operation}-{wrong.__name__}"
        module = wrong.__module__.rpartition(".")[2]
        batch = module.removesuffix("_batch") if module.endswith("_batch") else "first"
        _FOUND.append(
            Fault(operation, name, implementation, parent, first_try, batch, still_missed, wrong.__doc__)
        )
        return wrong

    return register


def all_faults():
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return _FOUND

"""The session of a scan. The guess is ours, so a variant is declared on the target's behalf."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from mlconform.chapters import load
from mlconform.engine.cases import cases_of
from mlconform.engine.limits import decline_beyond_limits, highest_class, outgrows_a_table
from mlconform.engine.probes import Attempt, is_restricted
from mlconform.engine.run import Run
from mlconform.engine.session import Session
from mlconform.engine.variants import (
    changes_requests,
    explaining_conventions,
    gives_float32,
    matching_variants,
)
from mlconform.targets.protocol import Declined, Proposal
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.operation import Conventions

# The shares of the limit on time for trying variants, for retelling cases, and for explaining a failure.
_VARIANTS, _RETELLING, _DIAGNOSIS = 0.5, 0.15, 0.15
_GUARDED_CASES = 12


@lru_cache(maxsize=8)
def _drawn(operation: str, seed: int) -> list[Case]:
    """A repository has many implementations of one operation, and a case remembers its right answer."""
    return cases_of(load(operation), seed)


def _variants_for_two_classes(run: Run) -> dict[str, str]:
    """Code that is written for two classes shows its variants only on those."""
    calls = [call for call in run.calls if call.case.level == "core" and highest_class(call) == 1]
    is_due = run.failing_core() and any(highest_class(call) > 1 for call in run.calls)
    found = explaining_conventions(run, calls, run.conventions) if is_due and calls else None
    return {k: v for k, v in (found or {}).items() if v != run.conventions[k] and k not in run.choices}


class Scanning(Session):
    declares_variants = True
    ladder_seconds = 0.2
    attempt: Attempt | None = None
    conventions: Conventions

    def _cases(self, name: str) -> list[Case]:
        return _drawn(name, self.options.seed)

    def probe(self, name: str, share_of_time: float) -> Attempt | None:
        if name not in self.target.handshake.unusable:
            self.target.allow(share_of_time * self.options.timeout)
            self.attempt = self.bind(name)
            self.declared[name] |= self.attempt.encoding
        return self.attempt

    @np.errstate(all="ignore")
    def run(self, name: str) -> Run:
        self.target.allow(_VARIANTS * self.options.timeout)
        run = self._under_its_variants(name)
        if run.failing_core() and (literals := self.target.traits(name).own_choices):
            run = self._without_its_own_choices(name, literals) or run
        self.conventions = run.conventions
        return run

    def retell(self, run: Run) -> None:
        """Retold cases know nothing of the limits within which the code was written to work."""
        binding = self.target.handshake.proposals[run.operation.name].binding
        is_limited = any(isinstance(call.reply, Declined) and call.case.level == "core" for call in run.calls)
        if not (is_limited or is_restricted(binding) or self.target.traits(run.operation.name).is_python2):
            self.target.allow(_RETELLING * self.options.timeout)
            super().retell(run)
            run.retold = [
                told
                for told in run.retold
                if told.call.kind_of_problem != "AssertionError" and not outgrows_a_table(told.call)
            ]
        self.target.allow(_DIAGNOSIS * self.options.timeout)

    def _under_its_variants(self, name: str) -> Run:
        run = self.put(name)
        if f"{name}.inputs_unchanged" in run.failing():
            run.declare({"inputs": "in_place"})
        variants = matching_variants(run)
        if not variants or ("dtype" in variants and not gives_float32(run.calls)):
            guarded = matching_variants(run, {"guard": "yes"})
            variants = guarded if guarded and self._has_a_guard(run, guarded) else {}
        # Beside a bug, the variants that explained the probes still make the failure easier to read.
        variants = variants or (self.attempt.variants if self.attempt and run.failing_core() else None) or {}
        variants = variants or _variants_for_two_classes(run)
        # How far an iterative solver is driven depends on the answer that is expected of it.
        if any(run.descent or changes_requests(run, variant) for variant in variants):
            self.declared[name] = {**run.declared, **variants}
            return self.put(name)
        if variants:
            run.declare(variants)
            decline_beyond_limits(run)
        return run

    def _with_literals(self, name: str, literals: dict[str, str]) -> Proposal:
        proposal = self.target.handshake.proposals[name]
        literals = literals | proposal.binding.get("literals", {})
        return replace(proposal, binding=proposal.binding | {"literals": literals})

    def _without_its_own_choices(self, name: str, literals: dict[str, str]) -> Run | None:
        """Return None if it fails all the same."""
        chosen, declared = self.target.handshake.proposals[name], dict(self.declared[name])
        self.target.choose(name, self._with_literals(name, literals))
        run = self._under_its_variants(name)
        if not run.failing_core():
            return run
        self.target.choose(name, chosen)
        self.declared[name] = declared
        return None

    def _has_a_guard(self, run: Run, variants: Mapping[str, str]) -> bool:
        """A small error is a guard's only if it goes when the small numbers are taken out of the code."""
        name = run.operation.name
        traits = self.target.traits(name)
        if traits.approximates or (traits.takes_steps and run.operation.descent_families):
            return True
        bare = self.target.trying(name, self._with_literals(name, traits.exact_numbers))
        declared = {key: value for key, value in {**run.declared, **variants}.items() if key != "guard"}
        strict = {**run.conventions, **declared}
        off = [call.case for call in run.calls if call.case.level == "core" and not call.passes(strict)]
        again = list(Run(run.operation, bare, run.selected, declared).ask(off[:_GUARDED_CASES], strict))
        return 2 * sum(call.passes(strict) and call.is_judged(strict) for call in again) >= len(again)

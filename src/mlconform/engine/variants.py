"""Finds the undeclared variants that explain a target's answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.conventions import assignments, first_that_explains, undeclared
from mlconform.engine.run import Run
from mlconform.targets.protocol import Fault
from mlconform.vocabulary.operation import Conventions

_MOST_VARIANTS = 3
_PROBES = 4
# These only loosen the budgets or the rules, so they are never tried blindly.
_LENIENT = ("decimals", "guard", "inputs")


def changes_requests(run: Run, name: str) -> bool:
    use = run.operation.convention_uses.get(name)
    return name == "dtype" or bool(use and use.encode)


def explaining_conventions(run: Run, calls: Sequence[Call], start: Conventions) -> Conventions | None:
    """Return the conventions nearest to `start` under which these very calls all pass."""
    variants = undeclared(run.operation.name, run.declared, "variant")
    rejudged = {k: v for k, v in variants.items() if not changes_requests(run, k) and k not in _LENIENT}
    decimals = _decimals_shown(calls) if "decimals" in variants else None
    for base in [start, *([{**start, "decimals": decimals}] if decimals else [])]:
        varied = assignments(base, rejudged, _MOST_VARIANTS)
        found = _best_explanation(calls, (full for part in varied for full in assignments(part, run.choices)))
        # Passing because nothing could be judged explains nothing.
        if found and any(call.checks and call.findings(found) for call in calls):
            return found
    return None


def _best_explanation(calls: Sequence[Call], candidates: Iterator[Conventions]) -> Conventions | None:
    """A near variant can leave a noisy solver's answers undecided, so prefer the one that decides most."""
    best, fewest = None, len(calls) + 1
    while fewest and (found := first_that_explains(calls, candidates)):
        undecided = sum(bool(call.undecided(found)) for call in calls)
        if undecided < fewest:
            best, fewest = found, undecided
    return best


def matching_variants(run: Run, given: Conventions | None = None) -> dict[str, str]:
    """Return the fewest undeclared variants, with those `given`, under which every core case passes."""
    conventions = {**run.conventions, **(given or {})}
    core = [call for call in run.calls if call.case.level == "core"]
    core.sort(key=lambda call: call.passes(run.conventions))
    if not core or core[0].passes(run.conventions) or any(isinstance(c.reply, Fault) for c in core[:_PROBES]):
        return {}
    variants = undeclared(run.operation.name, run.declared, "variant")
    resent = {name: values for name, values in variants.items() if changes_requests(run, name) and not given}
    for start in assignments(conventions, resent):
        if start == conventions:
            found = explaining_conventions(run, core, start)
        else:
            cases = [call.case for call in core]
            promising = explaining_conventions(run, list(run.ask(cases[:_PROBES], start)), start)
            found = promising and explaining_conventions(run, list(run.ask(cases, start)), start)
        if found:
            return {name: found[name] for name in variants if found[name] != run.conventions[name]}
    return {}


def _fields(calls: Sequence[Call]) -> Iterator[Any]:
    """Yield all the floats that each field of the core answers held."""
    fields: dict[str, list[Any]] = defaultdict(list)
    for call in calls:
        record = call.output if isinstance(call.output, dict) else {"": call.output}
        for name, value in record.items() if call.case.level == "core" else ():
            if isinstance(value, float | np.ndarray):
                fields[name].append(np.ravel(value))
    return (np.concatenate(parts).astype(float) for parts in fields.values())


def gives_float32(calls: Sequence[Call]) -> bool:
    """Say whether some field of the answers always holds float32 numbers, and not just round ones."""
    return any(
        np.array_equal(values, values.astype(np.float32), equal_nan=True) and np.any(values * 4096 % 1 > 0)
        for values in _fields(calls)
    )


def _decimals_shown(calls: Sequence[Call]) -> str | None:
    """Return the decimals to which some field is always rounded, if it uses them all."""
    for values in _fields(calls):
        finite = values[np.isfinite(values)]
        exact = (d for d in range(9) if np.allclose(finite, np.round(finite, d), rtol=1e-14, atol=0))
        if (decimals := next(exact, 0)) >= 2:
            return str(decimals)
    return None

"""Exports the cases with their expected values and budgets, for tests that start no subprocess."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mlconform import __version__
from mlconform.chapters import load
from mlconform.document.examples import reference_functions
from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.cases import cases_of, request_for
from mlconform.engine.conventions import assignments, default_conventions, undeclared
from mlconform.engine.declarations import read_declarations
from mlconform.engine.run import Run
from mlconform.engine.selection import select
from mlconform.targets.in_process import InProcess
from mlconform.text import counted, plain
from mlconform.vocabulary.operation import Conventions

VECTORS_VERSION = 1


def export_vectors(folder: Path, only: Sequence[str], declare: Mapping[str, str]) -> str:
    selected, declared = select(only), read_declarations(declare)
    names = dict.fromkeys(spec().requirements[rule].operation for rule in selected)
    folder.mkdir(parents=True, exist_ok=True)
    total, bare = 0, []
    for name in names:
        document = _document(name, selected, declared[name])
        (folder / f"{name}.json").write_text(json.dumps(_strict(plain(document)), allow_nan=False) + "\n")
        total += len(document["cases"])
        bare += [name] * (not any(case["expected"] for case in document["cases"]))
    summary = f"Wrote {counted(total, 'case')} of {counted(len(names), 'operation')} to {folder}."
    many = f"\nThese have no single expected value, so their files hold inputs only: {', '.join(bare)}."
    return summary + many * bool(bare)


@np.errstate(all="ignore")
def _document(name: str, selected: Sequence[str], declared: Mapping[str, str]) -> dict[str, Any]:
    operation = load(name)
    conventions = {**default_conventions(name), **declared}
    choices = undeclared(name, declared, "open")
    # A check states its expected value when it judges an answer. The reference only supplies one to judge.
    target = InProcess.of(reference_functions()[name], name)
    run = Run(operation, target, [rule for rule in selected if rule.startswith(f"{name}.")])
    defaults = {key: value for key, value in conventions.items() if key not in choices}
    cases = [
        {
            "id": call.case.id,
            "level": call.case.level,
            "inputs": request_for(operation, call.case.inputs, run.takes, conventions),
            "expected": _expectations(call, conventions, choices),
        }
        for call in run.ask(cases_of(operation), conventions)
    ]
    header = {"format_version": VECTORS_VERSION, "spec_version": __version__, "operation": name}
    return {**header, "variants": defaults, "cases": cases}


def _expectations(call: Call, conventions: Conventions, choices: Mapping[str, list[str]]) -> list[Any]:
    """Return what is expected. An entry that depends on open choices is repeated for each, under `when`."""
    relevant = {name: values for name, values in choices.items() if call.depends_on(name)}
    entries: list[Any] = []
    for check in (check for check in call.checks if check.exports):
        rule = check.requirement.id
        alternatives: list[tuple[dict[str, str], dict[str, Any]]] = []
        for assigned in assignments(conventions, relevant):
            when = {name: assigned[name] for name in relevant}
            finding = call.findings(assigned).get(rule)
            if "raise" in when.values():
                alternatives.append((when, {"may_raise": True}))
            elif finding and finding.budget is not None:
                budget = np.where(np.isfinite(finding.budget), finding.budget, 0.0)
                alternatives.append(
                    (when, {"quantity": check.exports, "value": finding.expected, "budget": budget})
                )
        if len({json.dumps(plain(entry)) for _, entry in alternatives}) == 1:
            entries.append({"requirement": rule, **alternatives[0][1]})
        else:
            entries += [{"requirement": rule, "when": when, **entry} for when, entry in alternatives]
    return entries


def _strict(value: Any) -> Any:
    """Spell NaN and the infinities as the protocol does, since JSON has no such numbers."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_strict(item) for item in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value

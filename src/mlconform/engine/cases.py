"""The cases of an operation, and what is left of one for a given target."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mlconform.document.blocks import ExampleBlock
from mlconform.document.examples import example_call
from mlconform.document.spec import spec
from mlconform.engine.pairs import paired_cases
from mlconform.engine.twins import twin_cases
from mlconform.vocabulary.case import FEW_ROWS, Case, admits
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.inputs import remembering
from mlconform.vocabulary.operation import Conventions, Family, Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs

_REPEATS = 3
_DRAWS_FOR_A_CASE = 20


def example_cases(operation: Operation) -> Iterator[Case]:
    examples = spec().chapters[operation.signature.chapter].blocks(ExampleBlock)
    own = [example for example in examples if example.call.lstrip().startswith(f"{operation.name}(")]
    for number, example in enumerate(own):
        inputs = read_inputs(operation.signature, example_call(example)[1])
        if admits(operation, inputs, "core"):
            yield Case(f"{operation.name}/example/{number}", "example", "core", inputs)


def exhaustive_cases(operation: Operation) -> Iterator[Case]:
    for enumerate_inputs in operation.enumerations:
        name = enumerate_inputs.__name__
        for number, given in enumerate(enumerate_inputs()):
            inputs = read_inputs(operation.signature, given)
            if admits(operation, inputs, "core"):
                yield Case(f"{operation.name}/{name}/{number}", name, "core", inputs)


def family_cases(operation: Operation, family: Family, seed: int) -> Iterator[Case]:
    """Draw the family's cases, passing over the draws that leave its domain."""
    draws = SeededDraws(f"{operation.name}/{family.id}/{seed}")
    number = 0
    for _ in range(_DRAWS_FOR_A_CASE * family.count):
        inputs = read_inputs(operation.signature, family.draw(draws))
        if admits(operation, inputs, family.level):
            yield Case(
                f"{operation.name}/{family.id}/{number}", family.name, family.level, inputs, family.stress
            )
            number += 1
            if number == family.count:
                return


def cases_of(operation: Operation, seed: int = 0) -> list[Case]:
    """Return the cases in running order. Large ones come last, so that their timeouts cost no others.

    Those for iterative solvers come first, and a run drops them for any other target.
    """
    families = operation.descent_families.values()
    well_scaled = [case for family in families for case in family_cases(operation, family, seed)]
    # The families take turns, so that the first few cases already differ in their settings.
    well_scaled.sort(key=lambda case: (case.level, case.rows > FEW_ROWS, int(case.id.rpartition("/")[2])))
    drawn = [case for family in operation.families for case in family_cases(operation, family, seed)]
    core = sorted((case for case in drawn if case.level == "core"), key=lambda case: case.rows)
    repeats = [replace(case, id=f"{case.id}/again") for case in core[:_REPEATS] if not case.large]
    paired = paired_cases(operation, core, seed)
    robust = [case for case in drawn if case.level == "robust"]
    listed = [*example_cases(operation), *exhaustive_cases(operation)]
    cases = [*well_scaled, *listed, *core, *repeats, *paired, *twin_cases(operation, core), *robust]
    return sorted(cases, key=lambda case: (case.level, case.rows) if case.large else ("", 0))


def untaken_settings(operation: Operation, case: Case, takes: Collection[str]) -> list[str]:
    """Return the settings that the case needs and the target does not take."""
    return [
        name
        for name, slot in operation.signature.settings.items()
        if name in case.inputs and name not in takes and not np.array_equal(case.inputs[name], slot.default)
    ]


def deliver(
    operation: Operation, case: Case, takes: Collection[str], conventions: Conventions
) -> Case | None:
    """Return the problem that the target can really be given, or None if it cannot be given this one."""
    signature = operation.signature
    if untaken_settings(operation, case, takes):
        return None
    kept = {
        name: value for name, value in case.inputs.items() if name in takes or name not in signature.hints
    }
    inputs = remembering(kept, same_problem=case.inputs)
    if conventions["dtype"] == "float32":
        inputs = remembering({name: _in_float32(value) for name, value in inputs.items()})
        finite = all(np.isfinite(v).all() for v in inputs.values() if isinstance(v, float | np.ndarray))
        if not finite or not admits(operation, inputs, case.level):
            return None
    return Case(case.id, case.family, case.level, inputs, case.stress)


def _in_float32(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == np.float64:
        return value.astype(np.float32).astype(np.float64)
    return value


def request_for(
    operation: Operation, inputs: Inputs, takes: Collection[str], conventions: Conventions
) -> Inputs:
    """Return what goes over the wire."""
    sent = {k: v for k, v in inputs.items() if k in takes or k in operation.signature.arguments}
    for name, use in operation.convention_uses.items():
        if use.encode:
            sent = use.encode(sent, conventions[name])
    return sent

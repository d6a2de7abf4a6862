"""Further cases, each of which differs from the one before in one input. A cache that ignores it shows."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from mlconform.engine.pairs import OF_THE_SOLVER, general_cases, is_given, settings_in
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.operation import Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs

FAMILY = "one_input_changed"
_ROWS, _TRIES = 10, 6


def twin_cases(operation: Operation, core: Sequence[Case]) -> Iterator[Case]:
    """The plainest cases serve, since a target may take only some settings."""
    plainest_first = sorted(
        general_cases(operation, core),
        key=lambda case: (len(settings_in(operation, case.inputs)), abs(case.rows - _ROWS)),
    )
    candidates = [case.inputs for case in plainest_first]
    sequence: list[Inputs] = []
    for name in operation.signature.inputs:
        if name in OF_THE_SOLVER and name != "queries":
            continue
        having = [inputs for inputs in candidates if is_given(operation, inputs, name)][:_TRIES]
        last = [inputs for inputs in sequence[-1:] if is_given(operation, inputs, name)]
        pairs = ((one, twin) for one in chain(last, having) for twin in _twins(operation, one, name, having))
        if pair := next(pairs, None):
            sequence += pair[1:] if last and pair[0] is last[0] else pair
    for number, inputs in enumerate(sequence):
        yield Case(f"{operation.name}/{FAMILY}/{number}", FAMILY, "core", inputs)


def _twins(operation: Operation, inputs: Inputs, name: str, others: Sequence[Inputs]) -> Iterator[Inputs]:
    """An array is turned by one place. Anything else takes its value in another case, or its default."""
    own, signature = inputs[name], operation.signature
    if isinstance(own, np.ndarray):
        values = [np.roll(own, 1, axis=0)]
    else:
        values = [*(other[name] for other in others), signature.inputs[name].default]
    for value in values:
        if value is not None and not np.array_equal(value, own):
            twin = read_inputs(signature, dict(inputs) | {name: value})
            if admits(operation, twin, "core"):
                yield twin

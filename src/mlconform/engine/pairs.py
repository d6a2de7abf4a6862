"""Further cases in which each two settings meet, and each meets more columns than rows, and a 0 or a 1."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np

from mlconform.chapters.common import row_weights
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.draws import Draws, SeededDraws
from mlconform.vocabulary.operation import Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs, sizes_of, taking

# A name with its value, if that is a word or a switch. For a number, only that it is set counts.
Setting = tuple[str, Hashable]
_Levels = Callable[[Operation, Inputs], list[Setting]]

# These ask for more care or more output, and leave the problem as it is.
OF_THE_SOLVER = frozenset(
    {"tolerance", "max_iterations", "step_size", "steps", "seed", "queries", "with_probabilities", "storage"}
)
FAMILIES = ("two_settings", "more_columns", "zero_or_one")
_CASES, _TRIES, _MOST_ROWS = 4, 12, 40


def is_given(operation: Operation, inputs: Inputs, name: str) -> bool:
    """Say whether an input is there, and differs from its default."""
    return name in inputs and not np.array_equal(inputs[name], operation.signature.inputs[name].default)


def settings_in(operation: Operation, inputs: Inputs) -> list[Setting]:
    """Return the settings and hints that differ from their defaults."""
    slots = operation.signature.settings | operation.signature.hints
    return [
        (name, inputs[name] if slot.element in ("str", "bool") else None)
        for name, slot in slots.items()
        if name not in OF_THE_SOLVER and is_given(operation, inputs, name)
    ]


def with_setting(draws: Draws, base: Inputs, donor: Inputs, name: str) -> Inputs:
    value = donor[name]
    if name == "sample_weight":
        value = row_weights(draws, next(len(one) for one in base.values() if np.ndim(one)))
    return {**base, name: value}


def _widened(draws: Draws, operation: Operation, inputs: Inputs) -> Inputs:
    """Keep a few rows, and add columns that are shuffles of those that are there."""
    signature = operation.signature
    rows, columns = (sizes_of(signature, inputs)[name] for name in "nd")
    few = taking(signature, inputs, "n", np.sort(draws.permutation(rows)[: draws.integer(5, 8)]))
    added = max(len(few["X"]) + draws.integer(1, 4) - columns, 0)
    sources = draws.integers(0, columns - 1, added)
    for name in (name for name in ("X", "queries") if name in few):
        table = few[name]
        few[name] = np.column_stack([table, *(table[draws.permutation(len(table)), j] for j in sources)])
    return few


def needs_its_data(operation: Operation, setting: Setting) -> bool:
    """An array such as the priors fits only its own case. Row weights can be drawn for any."""
    return bool(operation.signature.inputs[setting[0]].dimensions) and setting[0] != "sample_weight"


def _attempts(
    draws: Draws, operation: Operation, having: dict[Setting, list[Inputs]], wanted: Sequence[Setting]
) -> Iterator[Inputs]:
    """Take the data of a case with one of the settings, and the other's value from another case."""
    for attempt in range(_TRIES):
        in_turn = wanted[:: 1 if attempt % 2 else -1]
        first, *others = sorted(in_turn, key=lambda setting: not needs_its_data(operation, setting))
        inputs = draws.choice(having[first])
        for other in others:
            inputs = with_setting(draws, inputs, draws.choice(having[other]), other[0])
        yield inputs


def _edges_in(operation: Operation, inputs: Inputs) -> list[Setting]:
    """Return the numbers that are 0 or 1, for which code often has a short cut of its own."""
    return [
        (name, inputs[name])
        for name, slot in operation.signature.inputs.items()
        if slot.element in ("int", "float") and not slot.dimensions and name not in OF_THE_SOLVER
        if inputs.get(name) in (0, 1) and is_given(operation, inputs, name)
    ]


def _plainest(operation: Operation, cases: Sequence[Case], levels_in: _Levels) -> dict[Setting, list[Inputs]]:
    """Return for each level the cases that have fewest settings, since a target may take only some."""
    having: dict[Setting, list[tuple[int, Inputs]]] = {}
    for case in (case for case in cases if 5 <= case.rows <= _MOST_ROWS):
        for level in levels_in(operation, case.inputs):
            having.setdefault(level, []).append((len(settings_in(operation, case.inputs)), case.inputs))
    fewest = {level: min(count for count, _ in own) for level, own in having.items()}
    return {key: [inputs for count, inputs in own if count == fewest[key]] for key, own in having.items()}


def _can_meet(operation: Operation, first: Setting, second: Setting) -> bool:
    """A hint that names a method, such as a criterion, may not exist for another kind of problem."""
    hints = [
        name
        for name, value in (first, second)
        if isinstance(value, str) and name in operation.signature.hints
    ]
    if needs_its_data(operation, first) and needs_its_data(operation, second):
        return False
    return first[0] != second[0] and not (hints and None not in (first[1], second[1]))


def general_cases(operation: Operation, cases: Sequence[Case]) -> list[Case]:
    """Return those that may be changed. A check that names its families relies on how they are built."""
    named = {family for check in operation.checks.values() for family in check.families}
    return [case for case in cases if case.family not in named]


def paired_cases(
    operation: Operation, core: Sequence[Case], seed: int, among: Collection[Setting] = ()
) -> Iterator[Case]:
    """With `among`, only those settings are paired."""
    draws, signature = SeededDraws(f"{operation.name}/pairs/{seed}"), operation.signature
    general = general_cases(operation, core)
    having, edges = (_plainest(operation, general, levels_in) for levels_in in (settings_in, _edges_in))
    settings = [setting for setting in having if setting in (among or having)]
    pairs: list[Sequence[Setting]] = [
        pair for pair in combinations(settings, 2) if _can_meet(operation, *pair)
    ]
    met = Counter(
        pair
        for case in general
        if case.rows >= 5
        for pair in product(_edges_in(operation, case.inputs), settings_in(operation, case.inputs))
    )
    at_edges: list[Sequence[Setting]] = [
        pair for pair in product(edges, settings) if pair[0][0] != pair[1][0] and met[pair] < _CASES // 2
    ]
    with_columns = [name for name, slot in signature.inputs.items() if "d" in slot.dimensions]
    can_widen = "X" in with_columns and {"X", "queries"}.issuperset(with_columns)
    wide: list[Sequence[Setting]] = [*((setting,) for setting in settings), *pairs] if can_widen else []
    wide += [(edge,) for edge in edges] * can_widen
    for family, together, count in zip(FAMILIES, (pairs, wide, at_edges), (_CASES, _CASES // 2, _CASES // 2)):
        found: list[Inputs] = []
        for wanted in together:
            drawn = _attempts(draws, operation, having | edges, wanted)
            shaped = (_widened(draws, operation, one) if family == "more_columns" else one for one in drawn)
            typed = (read_inputs(signature, dict(inputs)) for inputs in shaped)
            found += islice((inputs for inputs in typed if admits(operation, inputs, "core")), count)
        yield from (
            Case(f"{operation.name}/{family}/{n}", family, "core", one) for n, one in enumerate(found)
        )

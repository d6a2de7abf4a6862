"""The ways in which the cases of an operation can grow."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlconform.chapters.common import MOST_ROWS
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver
from mlconform.engine.copies import Copies, pointwise_dimensions
from mlconform.engine.pairs import Setting, needs_its_data, with_setting
from mlconform.engine.retelling import defaults
from mlconform.engine.retelling.manners import in_float32
from mlconform.engine.retelling.samples import Samples, varied, with_each_setting
from mlconform.engine.run import Run
from mlconform.engine.telling import LARGE, NARROW_STORAGE, Telling
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.inputs import remembering, weights_of
from mlconform.vocabulary.operation import Ladder
from mlconform.vocabulary.shapes import read_inputs

MOST_QUERIES, MOST_RUNGS = 5_000, 5
# Past this, the budget for a sum in float32 is too wide to show much.
_MOST_IN_FLOAT32 = 4_096
# So many ones overflow a byte in any class and any column.
_MOST_IN_BYTES = 4_096
_DRAWS_FOR_A_RUNG, _CANDIDATES, _MOST_NUMBERS_TO_COPY = 8, 10, 1000


@dataclass(frozen=True)
class Climb:
    """`at(size, rung)` gives the telling of any size, in the style of that rung.

    `variations` are the same climb under other settings, and `condition` says how this one differs.
    """

    name: str
    unit: str
    top: int
    at: Callable[[int, int], Telling | None]
    requirement: str = LARGE
    rungs: int = MOST_RUNGS
    is_the_same_problem: bool = False
    condition: str = ""
    variations: Sequence["Climb"] = ()


def climbs_of(samples: Samples, seed: int) -> Iterator[Climb]:
    run, calls = samples.run, samples.core
    operation = run.operation
    if not calls:
        return
    for dimension in pointwise_dimensions(operation):
        is_query = "queries" in operation.signature.inputs
        asked = [call for call in calls if "queries" in call.case.inputs or not is_query]
        several = varied(asked, 2, prefer=partial(_shows_a_difference, dimension))
        if tellings := [Telling(call.case, doubt=call.doubt) for call in several]:
            unit, top = ("queries", MOST_QUERIES) if is_query else ("rows", MOST_ROWS)
            at = partial(_copied, run, tellings, dimension, False)
            yield Climb(f"copies_of_{dimension}", unit, top, at, is_the_same_problem=True)
    # The suite sets the pace of such a solver, at a cost of many calls.
    if run.descent and any(
        call.doubt for call in calls if call.case.family not in operation.descent_families
    ):
        return
    if not all(run.suits(ladder.name) for ladder in operation.ladders):
        return
    if operation.copies_are_weights:
        yield from _copies_of_rows(run, [c for c in calls if not c.doubt and _counts_only_by_weight(c)])
    yield from _drawn_climbs(samples, seed)


def _copied(
    run: Run, tellings: Sequence[Telling], dimension: str, as_weights: bool, size: int, rung: int
) -> Telling | None:
    """The top rung, which is the 0th from the top, gets the first of the tellings."""
    telling, copies = tellings[rung % len(tellings)], Copies(dimension, size, as_weights)
    # Every entry needs a copy, though the counts of the rows differ twofold.
    is_large_enough = size >= (1 + as_weights) * copies.length(run.operation, telling.case.inputs)
    return replace(telling, copies=copies) if is_large_enough else None


def _shows_a_difference(dimension: str, call: Call) -> int:
    """An answer that is the same for each entry would hide any mix-up among them."""
    signature, output = call.operation.signature, call.output
    if signature.returns:
        return min(len({str(entry) for entry in output}), 3)
    along = [name for name in output if signature.fields[name].dimensions[:1] == (dimension,)]
    return bool(along) and all(len({str(entry) for entry in output[name]}) > 1 for name in along)


def _copies_of_rows(run: Run, calls: Sequence[Call]) -> Iterator[Climb]:
    def copies(*tellings: Telling) -> Callable[[int, int], Telling | None]:
        return partial(_copied, run, tellings, "n", True)

    if not calls:
        return
    telling_most = sorted(varied(calls, _CANDIDATES), key=partial(_ignores_weights, run))[:3]
    yield Climb("copies_of_rows", "rows", MOST_ROWS, copies(*(Telling(call.case) for call in telling_most)))
    for telling in _hardest_in_float32(run, calls):
        name = f"float32_{telling.case.family}"
        yield Climb(
            name, "rows", _MOST_IN_FLOAT32, copies(telling), NARROW_STORAGE, 2, condition="in float32"
        )
    in_bytes = [one for one in run.retold if one.telling.manner == "uint8"]
    if in_bytes and all(one.finding.passed for one in in_bytes):
        countable = [
            one.telling for one in in_bytes if _counts_only_by_weight(one.call) and not one.call.doubt
        ]
        for telling in countable[-1:]:
            yield Climb(
                "uint8", "rows", _MOST_IN_BYTES, copies(telling), NARROW_STORAGE, 2, condition="in uint8"
            )


def _ignores_weights(run: Run, call: Call) -> bool:
    """Say whether the answer would stay right if the later rows counted for more, and so hide lost ones."""
    inputs, rows = call.case.inputs, call.case.rows
    skewed = remembering(inputs | {"sample_weight": weights_of(inputs, rows) * np.linspace(0.5, 1.5, rows)})
    return call.recast(replace(call.case, inputs=skewed)).passes(run.conventions)


def _counts_only_by_weight(call: Call) -> bool:
    return not any("samples" in name for name, _ in call.settings)


def _hardest_in_float32(run: Run, ordinary: Sequence[Call]) -> list[Telling]:
    """Return each stress's furthest step that passed in float32, where a growing tolerance shows first."""
    furthest = {
        told.telling.case.family: told.telling
        for told in run.retold
        if told.telling.manner == "float32" and told.finding.passed and told.telling.case.stress
        if told.telling.case.size <= _MOST_NUMBERS_TO_COPY
    }
    return [*furthest.values()] or list(in_float32(run, varied(ordinary, 1)))


def _drawn_climbs(samples: Samples, seed: int) -> Iterator[Climb]:
    run = samples.run
    # With no data, only the defaults that do not depend on it are stated.
    stated = defaults.stated(run, {}) if run.operation.ladders else {}
    # A call may stand for several settings, such as a kernel with its degree. The first names it.
    donors: dict[Call, Setting] = {}
    for setting, [call, *_] in with_each_setting(samples.core).items():
        if not any(needs_its_data(run.operation, own) for own in call.settings):
            donors.setdefault(call, setting)
    for ladder in run.operation.ladders:
        at = partial(_drawn, run, ladder, seed, stated)
        plain = Climb(ladder.name, ladder.unit, ladder.top, partial(at, None))
        variations = [
            replace(
                plain,
                name=f"{ladder.name}_with_{name}" + f"_{value}" * isinstance(value, str),
                at=partial(at, donor),
                condition=f"with {name}" + f"={value!r}" * (value is not None),
            )
            for donor, (name, value) in donors.items()
        ]
        yield replace(plain, variations=variations)


def _drawn(
    run: Run, ladder: Ladder, seed: int, stated: Mapping[str, Any], donor: Call | None, size: int, rung: int
) -> Telling | None:
    """With a donor, the same data gets that call's settings, unless it has them already."""
    operation, draws = run.operation, SeededDraws(f"{run.operation.name}/{ladder.name}/{seed}/{rung}", rung)
    for _ in range(_DRAWS_FOR_A_RUNG if donor is None else 1):
        inputs = ladder.draw(draws, size)
        if donor:
            lent = sorted(name for name, _ in donor.settings)
            if "sample_weight" not in lent and all(inputs.get(n) == donor.case.inputs[n] for n in lent):
                return None
            for name in lent:
                inputs = with_setting(draws, inputs, donor.case.inputs, name)
        drawn = Case(ladder.name, ladder.name, "core", read_inputs(operation.signature, dict(inputs)))
        case = deliver(operation, drawn, run.takes, run.conventions)
        if case and admits(operation, case.inputs, "core"):
            return Telling(case, left_alone=[n for n in stated if stated[n] == [case.inputs.get(n)]])
    return None

"""Asks again with a history, in another storage or with other labels, none of which may matter."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.cases import deliver
from mlconform.engine.retelling.asking import alone_fails, finding_on, put_each
from mlconform.engine.retelling.samples import Samples, covering, varied
from mlconform.engine.run import Run
from mlconform.engine.telling import INDEPENDENT, NARROW_STORAGE, STORAGE, Retold, Telling
from mlconform.oracles.materiality import MATERIAL
from mlconform.targets.protocol import Raised, is_timeout
from mlconform.targets.worker.manners.class_names import WrongLabel
from mlconform.targets.worker.manners.storage import DATA
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.findings import PASSED, Finding
from mlconform.vocabulary.inputs import remembering


@dataclass(frozen=True)
class Manner:
    """`if_wrong`, `if_slight` and `if_raised` name the requirement that is broken, if any is.

    It is tried only if the target was right throughout the manner that `after` names.
    """

    name: str
    words: str
    cases: Callable[[Samples, str], Iterable[Telling]]
    if_wrong: str
    if_slight: str
    if_raised: str = ""
    after: str = ""


def _again(calls: Iterable[Call], manner: str) -> Iterator[Telling]:
    return (Telling(call.case, manner, doubt=call.doubt) for call in calls)


def _few(samples: Samples, manner: str) -> Iterable[Telling]:
    return _again(varied(samples.core, 2), manner)


def _each_setting(samples: Samples, manner: str) -> Iterable[Telling]:
    return _again(samples.covering, manner)


def _refit(name: str, after: str, chosen: Callable[[Samples, str], Iterable[Telling]]) -> Manner:
    def cases(samples: Samples, manner: str) -> Iterable[Telling]:
        return chosen(samples, manner) if samples.run.conventions["second_fit"] == "afresh" else ()

    return Manner(f"refit_{name}", f"on a second fit, after {after}", cases, *_OF_STATE)


def _read_only(samples: Samples, manner: str) -> Iterable[Telling]:
    run = samples.run
    writes = any(getattr(call.reply, "changed", None) for call in run.calls)
    return _each_setting(samples, manner) if run.conventions["inputs"] == "kept" and not writes else ()


def _with_zeros(samples: Samples, manner: str) -> Iterator[Telling]:
    tables = [call for call in samples.core if "X" in call.case.inputs]
    chosen = covering(tables, 6 if manner == "sparse" else 2, lambda call: not call.case.inputs["X"].all())
    yield from _again(chosen, manner)
    # A row of zeros has no stored entry at all.
    for call in varied([call for call in tables if "queries" in call.case.inputs and not call.doubt], 2):
        queries = np.vstack([0 * call.case.inputs["queries"][:1], call.case.inputs["queries"]])
        inputs = remembering(call.case.inputs | {"queries": queries})
        if admits(samples.run.operation, inputs, "core"):
            yield Telling(replace(call.case, inputs=inputs), manner)


def _yes_or_no(samples: Samples, manner: str) -> Iterable[Telling]:
    def binary(call: Call) -> int:
        data = (own for name, own in call.case.inputs.items() if name in DATA and name != "sample_weight")
        return sum(set(own.flat) == {0, 1} for own in data)

    counts = {call: binary(call) for call in samples.core}
    most = max(counts.values(), default=0)
    return _again(varied([call for call in counts if counts[call] == most], 6), manner) if most else ()


def _classified(samples: Samples, manner: str) -> Iterable[Telling]:
    fields = samples.run.operation.signature.fields
    predicts_classes = any(
        fields[name].element == "int" for name in fields.keys() & {"labels", "predictions"}
    )
    if not (predicts_classes or "probabilities" in fields):
        return ()
    full = [call for call in samples.core if "queries" in call.case.inputs and _has_every_class(call.case)]
    return _again(covering(full, 3, prefer=lambda call: call.case.inputs["y"].max() > 1), manner)


def _has_every_class(case: Case) -> bool:
    classes = np.unique(case.inputs["y"])
    return len(classes) > 1 and np.array_equal(classes, np.arange(len(classes)))


def in_float32(run: Run, calls: Iterable[Call]) -> Iterator[Telling]:
    for call in calls:
        if case := deliver(run.operation, call.case, call.case.inputs, {"dtype": "float32"}):
            yield Telling(case, "float32", doubt=call.doubt)


def _fits_float32(case: Case) -> bool:
    """Past some offset, rounding leaves nothing of a column's spread, and so nothing of the case."""
    for table in (value for value in case.inputs.values() if isinstance(value, np.ndarray)):
        lost, spread = np.abs(table - table.astype(np.float32)).max(axis=0), np.ptp(table * 1.0, axis=0)
        if np.any((spread > 0) & (lost > MATERIAL * spread)):
            return False
    return True


def _single(samples: Samples, manner: str) -> Iterator[Telling]:
    run = samples.run
    yield from in_float32(run, covering(samples.core, 5))
    # One case at each step of a stress that the target withstands in full.
    failed = {call.case.stress for call in run.calls if not call.passes(run.conventions)}
    withstood = (call for call in samples.robust if call.case.stress not in failed)
    steps = {call.case.id.split("/")[1]: call for call in withstood if _fits_float32(call.case)}
    yield from in_float32(run, steps.values())
    yield from _designed(samples, manner)


def _designed(samples: Samples, manner: str) -> Iterator[Telling]:
    """A chapter may have cases for a type, which a target that takes `storage` would convert to itself."""
    run = samples.run
    if "storage" not in run.takes:
        yield from (Telling(case, manner) for case in run.cases if case.inputs.get("storage") == manner)


def _whole(samples: Samples, manner: str) -> Iterator[Telling]:
    """Stretch the data over as much of the narrowest range as the core domain allows."""
    operation, unpaced = samples.run.operation, [call for call in samples.core if not call.doubt]
    wanted: list[tuple[Call, Collection[str]]] = [(call, DATA) for call in covering(unpaced, 3)]
    if manner == "int64":
        # One array is whole and the others are not, so it shows if they, or the answer, take its type.
        for name in DATA:
            having = [call for call in unpaced if name in call.case.inputs]
            wanted += [(call, (name,)) for call in sorted(having, key=_count_of_fractions, reverse=True)[:2]]
    # As a case stands, its labels are whole, and perhaps its rows.
    yield from _few(samples, manner)
    yield from _designed(samples, manner)
    for call, names in wanted:
        ranges = (120, 15, 3) if names is DATA else (3, 15)
        stretched = (_in_whole_numbers(call.case, largest, manner == "uint8", names) for largest in ranges)
        if case := next((case for case in stretched if admits(operation, case.inputs, "core")), None):
            yield Telling(case, manner)


def _count_of_fractions(call: Call) -> int:
    return sum((value % 1).any() for name, value in call.case.inputs.items() if name in DATA)


def _in_whole_numbers(case: Case, largest: int, unsigned: bool, rounded: Collection[str]) -> Case:
    data = {
        name: value for name, value in case.inputs.items() if name in DATA and not _is_labels(name, value)
    }
    if "sample_weight" not in rounded:
        data.pop("sample_weight", None)
    factor = largest / (max((np.abs(value).max() for value in data.values()), default=0) or 1)
    for name, value in data.items():
        stretched = (np.abs(value) if unsigned else value) * factor
        is_whole = name in rounded or value.dtype.kind == "i"
        data[name] = (np.ceil(stretched) + 0.0).astype(value.dtype) if is_whole else stretched
    return replace(case, inputs=remembering(case.inputs | data))


def _is_labels(name: str, values: Any) -> bool:
    is_vector_of_codes = values.ndim == 1 and values.dtype.kind == "i"
    return is_vector_of_codes or (name == "y" and bool(np.isin(values, np.arange(50)).all()))


_OF_STATE = (INDEPENDENT,) * 3
_OF_LAYOUT = (STORAGE, STORAGE, NARROW_STORAGE)
REFITS = (
    _refit("same_shape", "other data of the same shape", _each_setting),
    _refit("same_rows", "other targets for the same rows", _few),
    _refit("same_arrays", "other numbers in the same arrays", _few),
    _refit("other_settings", "one with other settings", _each_setting),
    replace(_refit("other_labels", "other labels", _classified), after="class_signs"),
    _refit("after_more_rows", "more rows", _each_setting),
    _refit("after_more", "more rows and columns", _each_setting),
    _refit("after_two_rows", "only two rows", _each_setting),
    _refit("after_less", "fewer rows or classes", _each_setting),
)
MANNERS = (
    Manner(
        "beside_another", "when a second model is fitted before this one is read", _each_setting, *_OF_STATE
    ),
    Manner("between_others", "between other calls with arrays of the same shape", _each_setting, *_OF_STATE),
    Manner("fortran_order", "when the arrays are in Fortran order", _each_setting, *_OF_LAYOUT),
    Manner("strided", "when the arrays are strided views, such as X[::2]", _each_setting, *_OF_LAYOUT),
    Manner("backwards", "when the arrays are reversed views, such as X[::-1]", _few, STORAGE, STORAGE),
    Manner("read_only", "when the arrays are read-only", _read_only, *_OF_LAYOUT),
    Manner("sparse", "when the rows are a sparse matrix", _with_zeros, STORAGE, NARROW_STORAGE),
    Manner(
        "sparse_columns",
        "when the rows are a CSC matrix",
        _with_zeros,
        STORAGE,
        NARROW_STORAGE,
        after="sparse",
    ),
    Manner("class_codes", "when the labels are codes with gaps", _classified, STORAGE, STORAGE),
    Manner("class_signs", "when a label is -1", _classified, STORAGE, STORAGE, after="class_codes"),
    Manner("class_names", "when the labels are strings", _classified, STORAGE, STORAGE),
    Manner("float32", "when the arrays are float32", _single, STORAGE, NARROW_STORAGE),
    *(
        Manner(name, f"with {name} data", _whole, NARROW_STORAGE, NARROW_STORAGE)
        for name in ("int64", "int8", "uint8")
    ),
    Manner("bool", "with Boolean data", _yes_or_no, NARROW_STORAGE, NARROW_STORAGE),
    *(
        Manner(name, f"with {name} data", _designed, NARROW_STORAGE, NARROW_STORAGE)
        for name in ("int16", "uint16", "int32")
    ),
    *REFITS,
)


def in_each_manner(samples: Samples) -> Iterator[Retold]:
    run, taken = samples.run, dict[str, bool]()
    for manner in MANNERS:
        names = {manner.if_wrong, manner.if_slight, manner.if_raised}
        if not any(f"{run.operation.name}.{name}" in run.selected for name in names):
            continue
        tellings = (
            list(manner.cases(samples, manner.name)) if taken.get(manner.after, not manner.after) else []
        )
        for number, (telling, call) in enumerate(zip(tellings, put_each(run, tellings))):
            if call and is_timeout(call.reply):
                return
            finding = finding_on(run, telling, call)
            if not (call and finding):
                continue
            taken[manner.name] = taken.get(manner.name, True) and finding.passed
            broken = "" if finding.passed else _broken(manner, call, finding)
            family = f"{manner.name}/{number}"
            if finding.passed:
                for name in dict.fromkeys([manner.if_wrong, manner.if_slight]):
                    yield Retold.of(name, family, call, PASSED, telling)
            elif broken and alone_fails(run, telling):
                yield Retold.of(broken, family, call, finding, telling, manner.words)


def _broken(manner: Manner, call: Call, finding: Finding) -> str:
    """To refuse a storage aloud is no fault. A wrong answer in silence is."""
    if isinstance(call.reply, Raised) and call.reply.type == WrongLabel.__name__:
        return manner.if_wrong
    if call.problem:
        is_refusal = isinstance(call.reply, Raised) and call.reply.deliberate and call.reply.refusal
        return "" if is_refusal else manner.if_raised
    return manner.if_wrong if call.case.level == "core" and _is_gross(finding) else manner.if_slight


def _is_gross(finding: Finding) -> bool:
    """Another storage may mean another solver, with a tolerance of its own. None explains this much."""
    got, expected, is_far = finding.got, finding.expected, finding.ratio * MATERIAL > 1
    are_numbers = all(isinstance(side, float | np.ndarray) for side in (got, expected))
    if not are_numbers or np.shape(got) != np.shape(expected) or np.result_type(got, expected).kind != "f":
        return is_far
    return is_far and not np.abs(got - expected).max() <= MATERIAL * np.abs(expected).max()

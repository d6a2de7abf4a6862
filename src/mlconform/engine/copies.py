"""Makes a large case out of copies of a small one's rows, so that the small one's oracle can judge it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlconform.document.signatures import Slot
from mlconform.engine.call import Call
from mlconform.numerics.arrays import Ints
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.inputs import remembering, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs, Operation
from mlconform.vocabulary.shapes import sizes_of, suffices, taking

# A row's dual weight is shared among its copies in any way, so no one copy shows it.
_SHARED_AMONG_COPIES = ("duals",)
# Whole answers inside a field are not folded.
_NESTED = ("staged",)


def pointwise_dimensions(operation: Operation) -> list[str]:
    """Return the dimensions along which each entry of the answer depends on its own input alone."""
    signature = operation.signature
    if "queries" in signature.inputs:
        return [signature.inputs["queries"].dimensions[0]]
    dimensions = signature.returns.dimensions if signature.returns and not operation.is_random else ()
    return [dimension for dimension in dimensions if dimension in ("n", "q")]


@dataclass(frozen=True)
class Copies:
    """`size` entries along a dimension. With `as_weights`, they are rows that all enter one answer."""

    dimension: str
    size: int
    as_weights: bool = False

    def length(self, operation: Operation, inputs: Inputs) -> int:
        return sizes_of(operation.signature, inputs)[self.dimension]

    def origins(self, operation: Operation, inputs: Inputs) -> Ints:
        """Return which entry of the small case each entry of the large one is."""
        length = self.length(operation, inputs)
        if not self.as_weights:
            return np.arange(self.size) % length
        # Equal rows stay together, in unequal numbers, so that no part of the data speaks for the whole.
        shares = np.cumsum(SeededDraws("copies").integers(4, 8, length))
        return np.searchsorted(shares * self.size // shares[-1], np.arange(self.size), side="right")

    def recipe(self, operation: Operation, inputs: Inputs) -> str:
        if self.as_weights:
            counts = np.bincount(self.origins(operation, inputs)).tolist()
            return f"with its rows repeated, by np.repeat, {counts} times"
        slots = operation.signature.inputs
        names = " and ".join(name for name in inputs if self.dimension in slots[name].dimensions)
        return f"with the entries of {names} repeated in turn until there are {self.size:,}"

    def rescaled(self, case: Case, conventions: Conventions) -> Case:
        """Keep the balance between a summed loss and a penalty, so that the problem is no harder."""
        if not self.as_weights or "mean" in conventions.get("loss_scale", ""):
            return case
        times = 2 ** round(np.log2(self.size / case.rows))
        factors = {
            "penalty": times,
            "C": times if conventions.get("c_multiplies") == "penalty" else 1 / times,
        }
        scaled = {name: case.inputs[name] * factors[name] for name in factors.keys() & case.inputs.keys()}
        return replace(case, inputs=remembering(case.inputs | scaled))

    def grown(self, operation: Operation, case: Case) -> Case:
        origins = self.origins(operation, case.inputs)
        return replace(case, inputs=taking(operation.signature, case.inputs, self.dimension, origins))

    def folded(self, large: Call, small: Case) -> list[Call]:
        """Return the large call as calls on the small case, which are all right if it is.

        There are none if too little of its answer is left.
        """
        signature, origins = large.operation.signature, self.origins(large.operation, small.inputs)
        if self.as_weights:
            weights = weights_of(small.inputs, small.rows) * np.bincount(origins, minlength=small.rows)
            inputs = remembering(small.inputs | {"sample_weight": weights})
            small = replace(small, inputs=inputs, copies=self.size)
        if large.problem:
            return [large.recast(small)]
        if signature.returns:
            folds = _folds({"": large.output}, {"": signature.returns}, origins, {self.dimension})
            return [large.recast(small, fold[""]) for fold in folds]
        dropped = (*_NESTED, *(_SHARED_AMONG_COPIES if self.as_weights else ()))
        record = {name: value for name, value in large.output.items() if name not in dropped}
        if not suffices(signature, record):
            return []
        # Without queries, the answers are for the rows.
        along = {self.dimension, *["q"] * (self.as_weights and "queries" not in small.inputs)}
        return [large.recast(small, fold) for fold in _folds(record, signature.fields, origins, along)]


def _folds(
    record: dict[str, Any], slots: dict[str, Slot], origins: Ints, along: set[str]
) -> list[dict[str, Any]]:
    """Keep each entry's first copy, and then the copy that lies furthest from that."""
    axes = {name: axis for name in record for axis, own in enumerate(slots[name].dimensions) if own in along}
    if not axes:
        return [record]
    table = np.hstack([np.moveaxis(record[k], axis, 0).reshape(len(origins), -1) for k, axis in axes.items()])
    first = np.unique(origins, return_index=True)[1]
    same = (table == table[first[origins]]) | (np.isnan(table) & np.isnan(table[first[origins]]))
    gaps = np.where(same, 0, np.nan_to_num(np.abs(table * 1.0 - table[first[origins]]), nan=np.inf)).max(
        axis=1
    )
    furthest = np.array([np.where(origins == entry, gaps, -1).argmax() for entry in range(len(first))])
    return [
        record | {name: np.take(record[name], kept, axis) for name, axis in axes.items()}
        for kept in ([first, furthest] if gaps.any() else [first])
    ]

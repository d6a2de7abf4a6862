"""Tells a wrong fit from a right fit of other data, by what the model records of its data."""

from typing import Any

import numpy as np

from mlconform.engine.audit.audit import OTHER_DATA, Audit, Cause, without
from mlconform.engine.audit.data import Data
from mlconform.numerics.arrays import Floats
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.targets.worker.fitted.records import moments

NOT_THIS_DATA: Cause = ("this model was not fitted to this data", OTHER_DATA[1])
OTHER_WEIGHTS = "its trees record other weights at their nodes"
# The share of its terms by which a record may be off: a file may keep only seven digits of the data.
_ROOM = {"float64": 1e-6, "float32": 1e-4}


def unstated(*names: str) -> Cause:
    inputs = " or ".join(f"`{name}`" for name in names)
    return (
        f"this model was not fitted to this data as it is given, and may have had {inputs}",
        f"give the rows of the fit with its {inputs}, or make the audit strict if there was nothing else",
    )


def _moments(data: Data, sized: Any) -> Floats:
    parts = (
        moments(
            sized(X),
            sized(data.y[some]),
            data.weights(some),
            None if data.offset is None else sized(data.offset[some, 0]),
        )
        for some, X in data.rows.products()
    )
    return np.asarray(sum(parts))


def _scatter(data: Data, centred: bool) -> float:
    rows, weights = data.rows, data.all_weights()
    mean = sum(weights[some] @ rows[some] for some in rows.blocks()) / data.total * centred
    return float(sum((weights[some] @ (rows[some] - mean) ** 2).sum() for some in rows.blocks()))


def _discrepancy(audit: Audit, data: Data) -> str:
    """Name the first of the model's records that this data does not give."""
    records = audit.fit.records

    def differs(name: str, found: Any, size: Any = None) -> bool:
        room = _ROOM[audit.dtype] * (found if size is None else size)
        return np.shape(found) != np.shape(records[name]) or bool(
            np.any(np.abs(found - records[name]) > room)
        )

    if records.get("rows", data.rows.count) != data.rows.count:
        return f"it was fitted to {records['rows']:,} rows, and the data has {data.rows.count:,}"
    if "weight" in records and differs("weight", data.total):
        return f"its rows weighed {records['weight']:.7g} in all, and these weigh {data.total:.7g}"
    if "class_totals" in records and differs("class_totals", data.class_totals(by_weight=True)):
        return "it counted other totals for the classes"
    if "scatter" in records and differs("scatter", _scatter(data, audit.fit.problem["fit_intercept"])):
        return "its singular values are those of other rows or row weights"
    if "moments" in records and differs("moments", _moments(data, lambda part: part), _moments(data, abs)):
        return "the data that it keeps is not this data"
    return ""


def weigh_records(audit: Audit) -> None:
    """Excuse a failure if the records show other data. A fit that missed a given input is still wrong."""
    if not audit.may_excuse or not (evidence := _discrepancy(audit, audit.data)):
        return
    missed = next((what for what, data in audit.data.lesser() if not _discrepancy(audit, data)), "")
    if missed:
        audit.report.cause, audit.report.remedy = without(missed)
    else:
        audit.excuse(evidence, NOT_THIS_DATA)


class Tally:
    """A tree's own count of the rows and the weight at each node, beside what the data sends there."""

    def __init__(self, record: dict[str, Any], nodes: NodeCertificate, weights: Floats) -> None:
        self.record, self.rows, self.weights, self.nodes = record, nodes.sizes, weights, nodes.tree.order

    def _differs(self, name: str, found: Any, nodes: Any) -> bool:
        if name not in self.record:
            return False
        # A booster's weights are curvatures in single precision, and some are written with six digits.
        room = 1e-4 * found[nodes] + 1e-6 * found[0] if name == "weight" else 0
        return bool(np.any(np.abs(self.record[name][nodes] - found[nodes]) > room))

    def has_other_rows(self, at_root: bool = False) -> bool:
        return self._differs("rows", self.rows, 0 if at_root else self.nodes)

    def has_other_weights(self, at_root: bool = False) -> bool:
        """A split that was moved after the fit changes the weights below it too, but not only those."""
        return (
            self._differs("weight", self.weights, 0 if at_root else self.nodes) and not self.has_other_rows()
        )


def other_rows(tallies: list[Tally]) -> str:
    """Return the evidence, if the trees saw other rows. One tree alone may have been changed afterwards."""
    for tally in tallies:
        if tally.has_other_rows(at_root=True):
            return (
                f"a tree counted {tally.record['rows'][0]:,} rows, and this data gives it {tally.rows[0]:,}"
            )
    if sum(tally.has_other_rows() for tally in tallies) > max(len(tallies) / 2, 1):
        return "its trees counted other numbers of rows at their nodes"
    return ""

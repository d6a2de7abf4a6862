"""One audit under way: the fit, its data, and the report that the auditors fill in."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mlconform import UsageError
from mlconform.engine.audit.changes import Changes, points_of
from mlconform.engine.audit.data import Data, class_numbers
from mlconform.engine.audit.report import AuditReport
from mlconform.engine.report import WORST_FIRST, Verdict
from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS, Precision
from mlconform.targets.worker.fitted.fit import Fit

Progress = Callable[[str, int, int], None]
# A cause, and its remedy.
Cause = tuple[str, str]

OTHER_DATA: Cause = (
    "this model was not fitted to this data, or was changed afterwards",
    "give the rows, labels and weights that it was fitted on, prepared in the same way",
)
OWN_METHODS: Cause = (
    "the model's methods do not predict what its fitted parameters imply",
    "look for an overridden method, or for a setting or attribute that was changed after the fit",
)
_IF_MISSED = {
    "row weights": "pass them to fit, or leave them out here",
    "class weights": "fit again, now that they are set",
    "offset": "pass it to fit, or leave it out here",
}
_MOST_POINTS = 400
_MOST_DENSE_CELLS = 200_000_000


def without(what: str) -> Cause:
    return f"this is the optimum without the {what}", _IF_MISSED[what]


@dataclass
class Audit:
    fit: Fit
    data: Data
    progress: Progress
    report: AuditReport = field(default_factory=AuditReport)
    strict: bool = False

    @property
    def dtype(self) -> str:
        """That in which the model worked."""
        single = self.fit.single_precision or getattr(self.data.rows.source, "dtype", None) == np.float32
        return "float32" if single else "float64"

    @property
    def precision(self) -> Precision:
        return PRECISIONS[self.dtype]

    def dense_rows(self) -> Floats:
        rows = self.data.rows
        if rows.is_sparse and rows.count * rows.width > _MOST_DENSE_CELLS:
            raise UsageError(
                f"{self.fit.name} is audited on dense rows, and this matrix is too large for that."
            )
        return rows[:]

    def require_every_class(self) -> None:
        totals, classes = self.data.class_totals(by_weight=True), self.data.classes or ()
        for absent in np.flatnonzero(totals == 0)[:1]:
            raise UsageError(
                f"{self.data.wording.label} has no row of the model's class `{classes[absent]}`, so this is "
                "not the data of the fit."
            )

    @property
    def asked(self) -> Ints:
        return self.data.rows.spaced() if self.fit.asked is None else self.fit.asked

    @property
    def where_asked(self) -> str:
        count = len(self.asked)
        return "every row" if count == self.data.rows.count else f"{count:,} evenly spaced rows"

    @property
    def failed(self) -> bool:
        return self.report.verdict == "fails"

    def lower(self, verdict: Verdict) -> None:
        self.report.verdict = min(verdict, self.report.verdict, key=WORST_FIRST.index)

    def fail(self, problem: str, cause: Cause | None = None) -> None:
        self.lower("fails")
        self.report.problems.append(problem)
        if cause:
            self.explain(cause)

    def explain(self, cause: Cause) -> None:
        if not self.report.cause:
            self.report.cause, self.report.remedy = cause

    def leave_open(self, what: str) -> None:
        """Say that the heart of the fit could not be certified."""
        self.lower("incomplete")
        self.report.unchecked.append(what)

    @property
    def may_excuse(self) -> bool:
        """Say whether this is a failure that other data would explain."""
        is_about_data = self.failed and self.report.cause != OWN_METHODS[0]
        return is_about_data and self.fit.by_library and not (self.strict or self.fit.doubts)

    def may_lack(self, name: str) -> bool:
        """Say whether the fit may have had this input, though neither the user nor the model says so."""
        stated = self.data.offset if name == "offset" else self.data.row_weights
        return self.may_excuse and stated is None and name in self.fit.unrecorded

    def excuse(self, evidence: str, cause: Cause) -> None:
        """Take a failure back. The figures still say how far the model is from the fit on this data."""
        report = self.report
        report.verdict, report.problems, report.checked = "incomplete", [], []
        report.cause, report.remedy = cause
        report.unchecked = [f"the fit: it differs from the fit on this data, but {evidence}"]

    def set_objective(self, own: float, least: float) -> None:
        """Report both for each unit of weight, so that they do not grow with the data."""
        if math.isfinite(least):
            self.report.objective = own / self.data.total
            self.report.objective_gap = max(own - least, 0.0) / self.data.total

    def record(self, changes: Changes) -> None:
        """Put the sizes of the changes in the report, and fail if they are material."""
        report, values, scores = self.report, changes.values, changes.scores
        report.quantity, report.limit, report.doubt = changes.link.quantity, changes.limit, changes.doubt
        if not math.isnan(values.best):
            report.largest_change, report.row = values.change, self.data.row(values.row)
            report.points = [*report.points, (values.best, values.got)]
        if changes.link.sides is not None:
            report.labels_changed = changes.labels_changed
        if changes.in_values:
            what = f"The {report.quantity} of row {report.row}"
            got, best = (_number(value, values.change) for value in (values.got, values.best))
            self.fail(f"{what} is {got}, and should be {best}.")
        elif changes.in_scores:
            self.fail(
                f"The score of row {self.data.row(scores.row)} is {scores.got:.4g}, and should be "
                f"{scores.best:.4g}. More than {changes.score_limit:.2g} matters: 1% of their spread."
            )
        elif changes.wrong_label is not None:
            self.fail(f"The label that the model gives row {self.data.row(changes.wrong_label)} is wrong.")
        elif changes.is_vacuous:
            self.leave_open("the optimum, which could not be located closely enough on these columns")

    def conclude(self, changes: Changes, own: Floats | None, best: Floats, tie: float | None = None) -> None:
        """Record the changes, and hold the model's methods to the certified scores of the asked rows.

        `own` has the scores that the fitted parameters imply there, if any show. With `tie`, a label must
        be that of scores within so little.
        """
        link, step = changes.link, max(len(best) // _MOST_POINTS, 1)
        said, values = self.shown(changes, best, tie)
        values = link.values(own) if own is not None else values
        if values is not None:
            self.report.points = points_of(link, values[::step], link.values(best[::step]))
        if own is None or (said.is_material and not changes.is_material):
            self.report.compared_rows = len(best)
            self.record(said)
            if own is not None:
                self.explain(OWN_METHODS)
            return
        self.report.compared_rows = self.data.rows.count
        self.record(changes)
        noise = changes.limit * 1e-3 + changes.doubt
        if said.values.change > changes.values.change + noise:
            self.lower("fragile")
            self.explain(OWN_METHODS)
        if self.fit.shown:
            self.report.checked.append(f"what the model's methods return, on {self.where_asked}")

    def conclude_from_methods(self, changes: Changes, best: Floats, budget: float) -> None:
        """The model's methods are all that it shows. `budget` is what rounding explains in them."""
        self.conclude(changes, None, best)
        self.report.checked.append(f"what the model's methods return, on {self.where_asked}")
        if (self.report.largest_change or 0) > budget:
            self.lower("fragile")
        if self.failed:
            self.explain(OTHER_DATA)

    def shown(
        self, changes: Changes, best: Floats, tie: float | None = None
    ) -> tuple[Changes, Floats | None]:
        """Return the changes in what the methods return, and the predictions among that."""
        said, shown, values = changes.blank(), self.fit.shown, None
        for name in ("scores", "predictions", "probabilities"):
            if name not in shown or (name == "probabilities" and changes.link.quantity != "probability"):
                continue
            table = self._table(name, best.shape[1])
            if name == "scores":
                said.add(self.asked, table, best)
            else:
                said.add_values(self.asked, table, best)
            values = changes.link.values(table) if name == "scores" else table
        if "labels" in shown and self.data.classes:
            labels = class_numbers(np.ravel(shown["labels"]), self.data.classes).astype(np.int64)
            said.add_labels(self.asked, labels, best, tie)
        elif values is not None and "scores" not in shown and self.data.classes:
            guessed = values[:, 0] > 0.5 if values.shape[1] == 1 else values.argmax(axis=1)
            said.labels_changed = int(np.count_nonzero(guessed != changes.link.labels(best)))
        return said, values

    def _table(self, name: str, columns: int) -> Floats:
        given, rows = np.asarray(self.fit.shown[name], dtype=float), len(self.asked)
        widths = (1, 2) if name == "probabilities" and columns == 1 else (columns,)
        if len(np.atleast_1d(given)) != rows or given.size // rows not in widths:
            raise UsageError(
                f"The {name} should have the shape ({rows}, {widths[-1]}), and have {given.shape}."
            )
        return given.reshape(rows, -1)

    def ticks(self, what: str, done: int, parts: int) -> Callable[[], None]:
        return lambda: self.progress(what, done, parts)


def _number(value: float, change: float) -> str:
    """Print enough digits to show the change."""
    apart = abs(value) / change if 0 < change < math.inf and math.isfinite(value) else 0
    return f"{value:.{min(3 + int(math.log10(max(apart, 1))), 15)}g}"

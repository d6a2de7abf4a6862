"""Audits a support vector machine that is solved in the dual."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlconform.engine.audit import links
from mlconform.engine.audit.audit import OTHER_DATA, Audit, Cause, without
from mlconform.engine.audit.changes import Changes
from mlconform.engine.audit.data import Data
from mlconform.engine.audit.linear_causes import (
    EITHER,
    LOOSE,
    SINGLE_KERNEL,
    STOPPED_EARLY,
    WRONG_INTERCEPT,
    factor_matching,
    other_strength,
    share_left,
)
from mlconform.engine.audit.optima import audit_linear
from mlconform.engine.audit.other_data import NOT_THIS_DATA, unstated
from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rows import Rows
from mlconform.oracles.svm.ascent import Ascent, Machine, ascend, feasible, kernel_sums
from mlconform.oracles.svm.certificate import USUAL_TOLERANCE
from mlconform.oracles.svm.kernels import Kernel

# Above this many rows, looking for another C would take longer than a fit.
_MOST_ROWS_TO_SEARCH = 5000
_GAMMA_ROOM = 0.01


def _kernel(audit: Audit) -> Kernel:
    problem, rows = audit.fit.problem, audit.data.rows
    gamma = problem["gamma"]
    if gamma == "scale":
        mean = sum(rows[some].sum() for some in rows.blocks()) / (rows.count * rows.width)
        spread = sum(np.square(rows[some] - mean).sum() for some in rows.blocks()) / rows.count
        gamma = 1 / spread if spread else 1.0
    return Kernel.of({**problem, "gamma": 1 / rows.width if gamma == "auto" else float(gamma)})


@dataclass(frozen=True, eq=False)
class MachineCertificate:
    audit: Audit
    data: Data
    kernel: Kernel
    factor: float = 1.0

    @cached_property
    def link(self) -> links.Link:
        by_pairs = self.audit.fit.problem["several"] == "ovo"
        return links.margins(len(self.data.classes), by_pairs) if self.data.classes else links.PREDICTIONS

    @cached_property
    def machines(self) -> list[Machine]:
        data, problem = self.data, self.audit.fit.problem
        costs = data.all_weights() * problem["C"] / self.factor
        if self.link.sides is None:
            return [
                Machine(self.kernel, data.rows, data.y[:, 0].astype(float), -costs, costs, problem["epsilon"])
            ]
        return [
            Machine(self.kernel, data.rows, signs, np.minimum(signs, 0) * costs, np.maximum(signs, 0) * costs)
            for signs in self.link.sides[data.y].T
        ]

    @cached_property
    def own(self) -> Floats | None:
        """The scores of all rows, from the model's support vectors."""
        answer = self.audit.fit.answer
        if not answer:
            return None
        tick = self.audit.ticks("scoring the rows", 0, len(self.machines) + 1)
        sums = kernel_sums(self.kernel, self.data.rows, Rows(answer["vectors"]), answer["duals"], tick)
        return sums + answer["intercept"]

    @cached_property
    def places(self) -> Ints:
        """The row that each support vector is, or -1. The rows need not be in the order of the fit."""
        answer, rows = self.audit.fit.answer, self.data.rows
        vectors, waiting = Rows(answer["vectors"]), defaultdict(list)
        if self._are_at(answer.get("places")):
            return answer["places"]
        for some in vectors.blocks():
            for at, key in enumerate(_keys(vectors[some]), some.start):
                waiting[key].append(at)
        places = np.full(vectors.count, -1)
        for some in rows.blocks():
            for row, key in enumerate(_keys(rows[some]), some.start):
                for at in waiting.get(key, ()):
                    if self._could_be(row, answer["duals"][at]):
                        places[at] = row
                        waiting[key].remove(at)
                        break
        return places

    @property
    def has_other_vectors(self) -> bool:
        weighted = self.data.row_weights is not None
        plain = replace(self, data=replace(self.data, row_weights=None)) if weighted else self
        return bool(np.mean(plain.places < 0) > 0.01)

    def _are_at(self, places: Ints | None) -> bool:
        answer, rows = self.audit.fit.answer, self.data.rows
        if places is None or places.max(initial=0) >= rows.count:
            return False
        vectors = Rows(answer["vectors"])
        same = all(np.array_equal(vectors[some], rows[places[some]]) for some in vectors.blocks())
        return same and self._could_be(places, answer["duals"])

    def _could_be(self, rows: Ints | int, duals: Floats) -> bool:
        """Of equal rows, take one whose class has these signs."""
        if self.link.sides is None:
            return bool(np.all(self.machines[0].high[rows] > 0))
        return bool(((self.link.sides[self.data.y[rows]] * duals > 0) | (duals == 0)).all())

    def solved(self, own: "MachineCertificate") -> list[Ascent]:
        """Start from the duals of the model that `own` has read."""
        answer, found = self.audit.fit.answer, []
        for number, machine in enumerate(self.machines):
            tick = self.audit.ticks("certifying the optimum", number + 1, len(self.machines) + 1)
            shown = np.zeros(machine.rows.count)
            near: Floats = shown + np.nan
            if own.own is not None:
                known, near = own.places >= 0, own.own[:, number]
                shown[own.places[known]] = answer["duals"][known, number]
            elif (
                said := self.audit.fit.shown.get("scores", self.audit.fit.shown.get("predictions"))
            ) is not None:
                near = np.resize(np.reshape(said, (len(said), -1))[:, number % np.size(said[0])], len(near))
            duals = feasible(machine, shown)
            if own.own is not None and (own.places >= 0).all() and np.isfinite(near).all():
                sums = near - answer["intercept"][number] + machine.sums(duals - shown, tick)
            else:
                sums = machine.sums(duals, tick)
            found.append(ascend(machine, duals, sums, near, tick))
        return found

    def changes(self, own: Floats | None, found: list[Ascent]) -> Changes:
        unit = 1.0 if self.data.classes else float(np.ptp(self.machines[0].targets))
        changes = Changes(self.link, max(each.doubt for each in found), unit)
        if own is not None:
            changes.add(slice(0, len(own)), own, np.column_stack([each.scores for each in found]))
        return changes


def _keys(rows: Floats) -> list[int]:
    """Single precision hides the last digit that a file's round trip may change."""
    return [hash(row.tobytes()) for row in rows.astype(np.float32) + np.float32(0)]


def _lengths(certificate: MachineCertificate, own: Floats) -> float:
    """Return the squared length of the model's weights, summed over its machines."""
    answer = certificate.audit.fit.answer
    if (certificate.places >= 0).all():
        sums = own[certificate.places] - answer["intercept"]
    else:
        sums = kernel_sums(
            certificate.kernel, Rows(answer["vectors"]), Rows(answer["vectors"]), answer["duals"]
        )
    return float(np.vdot(sums, answer["duals"]))


def _is_too_coarse(certificate: MachineCertificate) -> bool:
    """Say whether rounding the kernel to single precision moves the scores of a model of these rows."""
    answer = certificate.audit.fit.answer
    vectors = Rows(answer["vectors"])
    largest = certificate.kernel.diagonal(vectors[vectors.spaced()]).max() if vectors.count else 0.0
    error = PRECISIONS["float32"].eps * largest * np.linalg.norm(answer["duals"], axis=0).max()
    return bool(error > USUAL_TOLERANCE and (certificate.places >= 0).all())


def _cause(certificate: MachineCertificate, own: Floats, found: list[Ascent], change: float) -> Cause:
    audit, data = certificate.audit, certificate.data
    if certificate.has_other_vectors:
        return OTHER_DATA
    if audit.fit.solver == "capped":
        return STOPPED_EARLY

    def left_over(other: MachineCertificate) -> float:
        left = other.changes(own, other.solved(certificate))
        return share_left(left, change)

    for what, lesser in data.lesser():
        if left_over(replace(certificate, data=lesser)) < 1:
            return without(what)
    # The duals of rows inside the margin are at their bound, which shows the C of the fit.
    known, duals = certificate.places >= 0, np.abs(audit.fit.answer["duals"]).max(axis=1)
    costs = data.all_weights()[certificate.places[known]] * audit.fit.problem["C"]
    factor: float | None = float(np.min(costs / duals[known], initial=np.inf))
    cause = other_strength(audit, factor, lambda by: left_over(replace(certificate, factor=by)))
    if not cause and data.rows.count <= _MOST_ROWS_TO_SEARCH and abs((factor or 0) - 1) > 1e-6:

        def length_at(by: float) -> float:
            return sum(each.length for each in replace(certificate, factor=by).solved(certificate))

        factor = factor_matching(length_at, _lengths(certificate, own))
        cause = other_strength(audit, factor, lambda by: left_over(replace(certificate, factor=by)))
    if cause:
        return cause
    error = own - np.column_stack([each.scores for each in found])
    if np.ptp(error, axis=0).max() < change / 20:
        return WRONG_INTERCEPT
    if _is_too_coarse(certificate):
        return SINGLE_KERNEL
    tolerance = audit.fit.problem.get("tolerance", 0)
    return LOOSE if tolerance > min(USUAL_TOLERANCE, change / 10) else EITHER


def _suits_some_weights(certificate: MachineCertificate, scores: Floats) -> bool:
    """Under any weights, no support vector lies beyond its margin, and all but always one lies on it."""
    audit, duals = certificate.audit, certificate.audit.fit.answer["duals"]
    targets = np.column_stack([machine.targets[certificate.places] for machine in certificate.machines])
    inside = (np.sign(duals) * (targets - scores) - audit.fit.problem.get("epsilon", 0.0))[duals != 0]
    room = max(2 * USUAL_TOLERANCE, (audit.report.largest_change or 0) / 1000)
    return bool(abs(inside.min(initial=np.inf)) <= room)


def _weigh_vectors(certificate: MachineCertificate, scores: Floats) -> None:
    """Excuse a failure that other data explains. `scores` are the model's, at its support vectors."""
    audit = certificate.audit
    is_unexplained = audit.report.cause in (OTHER_DATA[0], EITHER[0], SINGLE_KERNEL[0], WRONG_INTERCEPT[0])
    if certificate.has_other_vectors:
        audit.excuse("its support vectors are not among these rows and labels", NOT_THIS_DATA)
    elif is_unexplained and audit.data.row_weights is None and _suits_some_weights(certificate, scores):
        audit.excuse("its duals are optimal for other row weights", unstated("sample_weight"))


def _as_linear(audit: Audit) -> None:
    """A linear kernel has few weights and may have very many duals, so it is certified in the primal."""
    fit = audit.fit
    loss = "hinge" if audit.data.classes else "epsilon"
    fit.problem.update(loss=loss, l2=1 / fit.problem["C"], fit_intercept=True)
    certificate = MachineCertificate(audit, audit.data, Kernel())
    if fit.answer:
        fit.problem["has_coarse_kernel"] = _is_too_coarse(certificate)
        fit.answer["weights"] = (fit.answer["vectors"].T @ fit.answer["duals"]).T
    audit_linear(audit)
    if audit.may_excuse:
        _weigh_vectors(certificate, fit.answer["vectors"] @ fit.answer["weights"].T + fit.answer["intercept"])


def audit_machine(audit: Audit) -> None:
    if audit.fit.problem["kernel"] == "linear":
        _as_linear(audit)
        return
    kernel = _kernel(audit)
    if own_gamma := audit.fit.problem.get("own_gamma"):
        # gamma="scale" comes from the data. The model is judged at its own, which must be near this one.
        if abs(own_gamma / kernel.gamma - 1) > _GAMMA_ROOM:
            audit.fail(
                f"The model's gamma is {own_gamma:.4g}, and this data gives {kernel.gamma:.4g}.", OTHER_DATA
            )
        kernel = replace(kernel, gamma=float(own_gamma))
    certificate = MachineCertificate(audit, audit.data, kernel)
    own, found = certificate.own, certificate.solved(certificate)
    changes, best = (
        certificate.changes(own, found),
        np.column_stack([each.scores[audit.asked] for each in found]),
    )
    audit.report.checked.append("the fit against the optimum of its objective, on every row")
    audit.conclude(changes, None if own is None else own[audit.asked], best)
    if own is None:
        return
    value = _lengths(certificate, own) / 2 + sum(
        each.losses(z) for each, z in zip(certificate.machines, own.T)
    )
    audit.set_objective(
        value / audit.fit.problem["C"], sum(each.value for each in found) / audit.fit.problem["C"]
    )
    if audit.failed and not audit.report.cause:
        audit.explain(_cause(certificate, own, found, changes.values.change))
    if audit.may_excuse:
        _weigh_vectors(certificate, own[certificate.places])

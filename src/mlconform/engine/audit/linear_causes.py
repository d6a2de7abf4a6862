"""Says why a linear model is not the optimum. Another problem is named only after solving it."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from mlconform.engine.audit.audit import OTHER_DATA, Audit, Cause, without
from mlconform.engine.audit.changes import Changes
from mlconform.engine.audit.linear import LinearCertificate
from mlconform.numerics.arrays import Floats
from mlconform.oracles.linear.losses import Tube
from mlconform.oracles.linear.newton import MANY_ROWS, MOST_DENSE
from mlconform.oracles.linear.problem import scores_of
from mlconform.oracles.svm.certificate import USUAL_TOLERANCE

STOPPED_EARLY: Cause = ("stopped early", "standardise the columns or raise `max_iter`")
LOOSE: Cause = (
    "stopped early, at its tolerance",
    "standardise the columns, or lower `tol` and raise `max_iter`",
)
NOISY: Cause = (
    "stopped early: stochastic steps only circle the optimum, if this is the data of the fit",
    "standardise the columns, lower `tol` and raise `max_iter`, or use a solver that takes all rows at once",
)
EITHER: Cause = (
    "this model was not fitted to this data with these settings, or its solver stopped early",
    "check the rows, labels, weights and settings, and then the solver's tolerance",
)
SINGLE_KERNEL: Cause = (
    "libsvm keeps its kernel in single precision, which these columns are too large for",
    "standardise the columns",
)
WRONG_INTERCEPT: Cause = (
    "the weights are right and the intercept is not",
    "fit again, and keep the intercept as it comes",
)
NO_END: Cause = (
    "no weights are optimal, and the solver stopped on its way, if this is the data of the fit",
    "add a penalty",
)
# The share of the error that a slip may leave, and that another problem may: its solver has a tolerance too.
_LEFT_OVER, _MOST_LEFT_OVER = 0.05, 0.25


def factor_matching(size_at: Callable[[float], float], wanted: float) -> float | None:
    """Find by secants the multiple of the penalty at which the optimal weights have the wanted size."""
    before, size = 0.0, size_at(1.0)
    if not (size > 0 and 0 < wanted < math.inf):
        return None
    miss_before = math.log(size / wanted)
    now = math.copysign(0.5, miss_before)
    for _ in range(12):
        size = size_at(math.exp(now))
        if not size > 0:
            now = (now + before) / 2
            continue
        miss = math.log(size / wanted)
        step = (
            -miss * (now - before) / (miss - miss_before) if miss != miss_before else math.copysign(3, miss)
        )
        before, miss_before, now = now, miss, now + min(max(step, -3), 3)
        if abs(step) < 1e-3:
            return math.exp(now)
    return None


def share_left(left: Changes, whole: float) -> float:
    """Return the share of the `whole` error that another problem leaves, or infinity if that is large."""
    share = max(left.values.change - left.doubt, 0) / whole
    return math.inf if left.is_material or left.is_vacuous or not share <= _MOST_LEFT_OVER else share


def other_strength(audit: Audit, factor: float | None, left_over: Callable[[float], float]) -> Cause | None:
    """Name the roundest value of the penalty's setting that explains the model about as well as any."""
    if not factor or not audit.fit.strength or (least := left_over(factor)) == math.inf:
        return None
    name, value, power = audit.fit.strength
    found = value * factor**power
    for rounded in dict.fromkeys(float(f"{found:.{digits}g}") for digits in (1, 2, 4)):
        is_near = abs(rounded / found - 1) < 0.1 and rounded != value
        if is_near and left_over((rounded / value) ** power) <= 2 * least + 1e-3:
            return (
                f"this is the optimum for {name} = {rounded:g}, not for {name} = {value:g}",
                f"look for a later change of `{name}`, for missing row weights, or for another scaling of it",
            )
    return None


class _TooLong(Exception):
    """Solving other problems has taken more steps than a cause is worth."""


class LinearCauses:
    def __init__(self, certificate: LinearCertificate, own: Floats) -> None:
        self._certificate, self._audit, self._own = certificate, certificate.audit, own
        self._spreads = certificate.sample.std(axis=0)
        rows = certificate.data.rows
        self._found_by: Callable[[], Cause | None] | None = None
        self._steps_left = 120 if rows.count >= MANY_ROWS or own.size > MOST_DENSE else 1000

    def _step(self, what: str, done: int, total: int) -> None:
        self._audit.progress("looking for the cause", done, total)
        self._steps_left -= 1
        if self._steps_left < 0:
            raise _TooLong

    def _other(self, **changes: Any) -> LinearCertificate:
        return replace(self._certificate, audit=replace(self._audit, progress=self._step), **changes)

    def _left_over(self, other: LinearCertificate) -> float:
        if other.is_unbounded:
            return math.inf
        return share_left(other.changes, self._certificate.changes.values.change)

    def _explains(self, other: LinearCertificate) -> bool:
        return self._left_over(other) < 1

    def _dropped(self) -> Cause | None:
        certificate = self._certificate
        own, best = (np.abs(theta[1:]).max(axis=1) for theta in (self._own, certificate.best))
        tiny = 0.0 if self._audit.fit.solver == "iterative" else 1e-3
        dropped = np.flatnonzero((own <= tiny * best) & (best * self._spreads > 1e-6 * certificate.unit))
        if not 0 < len(dropped) < len(own) or certificate.objectives[0].l1.any():
            return None
        mended = self._own.copy()
        mended[dropped + 1] = certificate.best[dropped + 1]
        apart, left = (
            np.ptp(scores_of(certificate.sample, certificate.best - each)) for each in (self._own, mended)
        )
        if left > _LEFT_OVER * apart and not self._explains(self._other(fixed=tuple(dropped + 1))):
            return None
        names = ", ".join(map(self._audit.data.column, dropped[:6])) + ", ..." * (len(dropped) > 6)
        what = f"column {names} was dropped" if len(dropped) == 1 else f"columns {names} were dropped"
        if self._spreads[dropped].max() < 1e-3 * self._spreads.max():
            return (
                what,
                "standardise the columns: beside far larger ones, the solver takes a small one for zero",
            )
        return what, "fit again with every column"

    def _size(self, theta: Floats) -> float:
        certificate = self._certificate
        theta = theta if certificate.objectives[0].l1.any() else certificate.link.centred(theta)
        return sum(
            each.penalty(part) for each, part in zip(certificate.objectives, certificate.columns_of(theta))
        )

    def _balancing_factor(self) -> float:
        """Return the multiple of the penalty under which shrinking all the weights alike gains nothing."""
        of_losses = of_penalty = 0.0
        for objective, theta in zip(self._certificate.objectives, self._certificate.columns_of(self._own)):
            squares = float((objective.l2 @ theta**2).sum())
            of_losses += float(np.vdot(objective.value_and_gradient(theta)[1], theta)) - squares
            of_penalty += squares + float((objective.l1 @ np.abs(theta)).sum())
        return -of_losses / of_penalty if of_penalty else math.inf

    def _other_penalty(self) -> Cause | None:
        objective = self._certificate.objectives[0]
        if not objective.is_penalised:
            return None
        at = cache(lambda factor: self._certificate if factor == 1 else self._other(factor=factor))
        guess = None if isinstance(objective.loss, Tube) else self._balancing_factor()
        if guess is not None and abs(guess) < 0.02 and self._explains(at(0.0)):
            return "this is the optimum without a penalty", "fit again with a solver that applies it"
        if guess is not None and 0 < guess < math.inf:
            left, whole = at(guess).changes.values.change, self._certificate.changes.values.change
            if left > 0.75 * whole:
                return None
            if left < whole / 100:
                return other_strength(self._audit, guess, lambda by: self._left_over(at(by)))
        factor = factor_matching(lambda by: self._size(at(by).best), self._size(self._own))
        return other_strength(self._audit, factor, lambda by: self._left_over(at(by)))

    def _neighbouring_problem(self) -> Cause | None:
        certificate, data = self._certificate, self._audit.data
        others: list[tuple[bool, Cause, LinearCertificate]] = [
            (
                data.row_weights is not None,
                without("row weights"),
                self._other(data=replace(data, row_weights=None)),
            ),
            (
                data.class_weights is not None,
                without("class weights"),
                self._other(data=replace(data, class_weights=None)),
            ),
            (
                not self._own[0].any(),
                ("this is the optimum without an intercept", "fit one, or set `fit_intercept` to false"),
                self._other(fixed=(0,)),
            ),
            (
                certificate.objectives[0].is_penalised and "constant" not in self._audit.fit.problem,
                (
                    "the intercept is penalised like a weight",
                    "leave it out of the penalty, or centre the columns",
                ),
                self._other(penalises_intercept=True),
            ),
        ]
        return next((cause for applies, cause, other in others if applies and self._explains(other)), None)

    def _simple_slip(self) -> Cause | None:
        certificate = self._certificate
        got, best = (scores_of(certificate.sample, theta) for theta in (self._own, certificate.best))
        size = np.abs(got - best).max()
        if certificate.link.sides is not None and np.abs(got + best).max() < _LEFT_OVER * size / 5:
            return (
                "the two classes are the other way round",
                "swap them in the labels, or in the model's classes",
            )
        if np.ptp(got - best, axis=0).max() < _LEFT_OVER * size / 5:
            return WRONG_INTERCEPT
        return None

    def _lags_where_flat(self) -> bool:
        return self._certificate.steepness(self._own) < 3e-3

    def _is_within_tolerance(self) -> bool:
        """Most solvers hold the mean gradient, or its share of the first one, to their tolerance."""
        certificate, tolerance = self._certificate, self._audit.fit.problem.get("tolerance") or 1e-4
        first = certificate.objectives[0]
        if isinstance(first.loss, Tube) and first.loss.cap == 1:
            return tolerance > USUAL_TOLERANCE
        if first.loss.is_quadratic and first.l1.any():
            own, least = certificate.values
            return own - least <= tolerance * first.total * float(np.var(self._audit.data.y))
        for objective, theta in zip(certificate.objectives, certificate.columns_of(self._own)):
            now, at_zero = (
                np.abs(objective.value_and_gradient(at)[1]) for at in (theta, objective.origin(theta))
            )
            excess = (now - objective.l1[:, None])[objective.free].max()
            if excess > 3 * tolerance * max(objective.total, at_zero.max()):
                return False
        return True

    def _is_no_better_than_a_constant(self) -> bool:
        certificate = self._certificate
        constant = replace(certificate, fixed=tuple(range(1, len(self._own))))
        return certificate.values[0] > constant.values[1]

    def is_guess(self, cause: Cause) -> bool:
        """Among few columns another penalty may fit by chance. An exact solver's intercept then tells."""
        is_by_penalty = self._found_by == self._other_penalty and self._audit.fit.solver == "direct"
        return cause in (OTHER_DATA, EITHER) or is_by_penalty

    def find(self) -> Cause:
        solver = self._audit.fit.solver
        if not np.isfinite(self._own).all():
            return (
                "the solver diverged: some weights are not finite",
                "standardise the columns, or take shorter steps",
            )
        if solver == "capped" and (self._lags_where_flat() or not self._is_no_better_than_a_constant()):
            return STOPPED_EARLY
        if solver == "iterative" and not self._own[1:].any() and not self._certificate.objectives[0].l1.any():
            return "stopped early: the solver never left its starting point", "standardise the columns"
        if solver == "stochastic":
            return NOISY
        with suppress(_TooLong):
            for verified in (
                self._simple_slip,
                self._dropped,
                self._neighbouring_problem,
                self._other_penalty,
            ):
                if cause := verified():
                    self._found_by = verified
                    return cause
        if self._audit.fit.problem.get("has_coarse_kernel"):
            return SINGLE_KERNEL
        if self._certificate.is_unbounded:
            return NO_END
        if solver == "direct":
            if self._lags_where_flat() and np.ptp(np.log10(self._spreads[self._spreads > 0])) > 3:
                return (
                    "the solver dropped a direction in which the columns vary little",
                    "standardise the columns",
                )
            if self._certificate.minima[0].last and self._certificate.minima[0].last.condition > 1e9:
                return (
                    "the columns are nearly dependent, and the solver lost digits",
                    "centre them, or drop one",
                )
            return OTHER_DATA
        if self._is_within_tolerance():
            return LOOSE
        is_sure = solver == "iterative" or self._is_no_better_than_a_constant()
        return OTHER_DATA if is_sure and not self._lags_where_flat() else EITHER

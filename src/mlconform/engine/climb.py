"""Finds the step size and count at which an iterative solver settles, from its answers alone.

The chapter on optimisation states the rule and derives its numbers.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.case import FEW_ROWS

COUNTS = (24, 192, 1536, 12288)
SETTLED = 1e-4
# Answers that differ by this share of their journey are still creeping, or jumping about.
ADRIFT = 0.25

_ROUGH, _ROUGH_LABELS = 0.02, 0.1
# The movement after each count that makes the next one needless. The last is for those still too rough.
_GOOD_ENOUGH = (0, 0.003, _ROUGH)
_MOST_ROW_STEPS = (math.inf, math.inf, FEW_ROWS * COUNTS[2], 5 * COUNTS[3])
_MOST_MOVES = (4, 6, 2, 1)
_SHORTEST_STEP, _LONGEST_STEP = 2.0**-16, 16.0
_STANDSTILL = 2.0**-30
# No number of a right answer to a well-scaled case comes near this.
_HUGE = 100
_NEAR_ZERO = 0.05
# A step size times a count that takes any descent to the optimum of a well-scaled case.
_WHOLE_WAY = 48
# With no start to measure from, only so small a movement tells settling from creeping.
_CLEARLY_STILL = 0.01


class Pace(NamedTuple):
    """What is None is left to the solver."""

    step_size: float | None = None
    steps: int | None = None
    backwards: bool = False


@dataclass(frozen=True)
class Position:
    """The numbers that say where a fit is. `trend` is positive if its scores rise with the response."""

    numbers: Floats
    are_labels: bool
    trend: float

    @property
    def size(self) -> float:
        return 1.0 if self.are_labels else float(np.abs(self.numbers).max())

    @property
    def resolution(self) -> float:
        return self.are_labels / len(self.numbers)

    def distance(self, other: "Position") -> float:
        if self.numbers.shape != other.numbers.shape:
            return math.inf
        gaps = np.abs(self.numbers - other.numbers)
        # The scores of the queries span twice the largest one.
        return float(2 * np.mean(gaps > 0) if self.are_labels else gaps.max())


class Heading(NamedTuple):
    """`movement` is how much the answer at this pace differs from those at nearby ones, relatively."""

    pace: Pace
    movement: float
    settled: bool = False
    runs_away: bool = False


class Climb:
    """`look` gives the solver's position at a pace, or None if it gives no finite answer there.

    `is_right` only ever ends a climb early. `stiffness` bounds the curvature of the penalty.
    """

    def __init__(
        self,
        look: Callable[[Pace], Position | None],
        is_right: Callable[[Pace], bool],
        rows: int,
        stiffness: float,
    ) -> None:
        self._ask, self._is_right, self._rows = cache(look), is_right, rows
        self._sample: Position | None = None
        self._longest_blind_step = 1 / max(rows / 4, stiffness)
        # Short enough for twice the summed loss, and for a step on each row.
        self._safe_step = 2.0 ** -math.ceil(math.log2(8 * rows))
        self._start: Pace | None = None

    def _look(self, pace: Pace) -> Position | None:
        position = self._ask(pace)
        self._sample = position or self._sample
        return position

    @property
    def shows_only_labels(self) -> bool:
        return bool(self._sample and self._sample.are_labels)

    def by_count(self, levels: int, settled: float) -> Heading:
        """Raise the count of a solver whose step size is its own."""
        first, scatter = Pace(steps=1), 0.0
        for level, steps in enumerate(COUNTS[:levels]):
            pace, nearby = Pace(steps=steps), [Pace(steps=steps // 2 + 1), Pace(steps=steps // 4)]
            # A solver that is done after one pass makes no journey. One that creeps makes 8 times the last.
            done_at_once = self._gap(pace, [first]) < 3 * scatter < math.inf
            self._start = None if done_at_once and not self.shows_only_labels else first
            scatter = scatter if level else self._gap(pace, nearby)
            heading = self._heading(pace, nearby, settled)
            if level == 1 and heading.movement >= ADRIFT and self._climbs():
                return Heading(Pace(steps=COUNTS[0]), math.inf, runs_away=True)
            if not self._goes_on(heading, level):
                break
        if not level or heading.movement >= ADRIFT:
            return heading
        # A fixed step on each row ends in a cycle, whose place depends on their order.
        return self._heading(pace, [*nearby, pace._replace(backwards=True)], settled)

    def by_step(self) -> Heading:
        """Vary the step size of a solver whose count is its own."""
        self._start = Pace(self._safe_step / 2)
        if not (self._look(self._start) and self.shows_only_labels):
            self._start = None
        heading = self._walk(self._scan(None), _MOST_MOVES[0])
        if heading.movement >= ADRIFT:
            return self._uphill(None) or heading
        return heading if heading.movement <= _CLEARLY_STILL else heading._replace(movement=ADRIFT)

    def by_both(self) -> Heading:
        """At each count, find the step size at which the answer moves least."""
        self._start = Pace(_STANDSTILL, COUNTS[0])
        heading = Heading(Pace(), math.inf)
        for level, steps in enumerate(COUNTS):
            if level == 0 or (level == 1 and (heading.movement >= ADRIFT or self.shows_only_labels)):
                heading = self._scan(steps)
            elif heading.movement < ADRIFT and heading.pace.step_size:
                # A long count is spent partly on going further and partly on less noise, which labels hide.
                shortening = 1 if level == 1 or self.shows_only_labels else 4
                heading = self._around(Pace(heading.pace.step_size / shortening, steps))
            else:
                # Only noise hides every short run, so take a step that just goes the whole way.
                heading = self._around(Pace(_WHOLE_WAY / steps, steps))
            heading = self._walk(heading, _MOST_MOVES[level])
            if level or heading.settled:
                # A fresh run, which played no part in the choice, and exposes a step size that is ignored.
                shorter = self._heading(heading.pace, [heading.pace._replace(steps=steps // 2 + 1)])
                heading = max(heading, shorter, key=lambda one: (not one.settled, one.movement))
            if level == 1 and heading.movement > _ROUGH and (lost := self._lost()):
                return lost
            if not self._goes_on(heading, level):
                break
        if self.shows_only_labels and not heading.settled:
            # A step that decays may need to start far too long. Labels that were ever right cannot accuse.
            right = next(filter(self._is_right, self._rising_steps(COUNTS[1])), None)
            return Heading(right, ADRIFT) if right else heading
        return heading

    def ignores_step_size(self) -> bool:
        """A closed form often takes a step size for the sake of another method."""
        return self._same(Pace(_STANDSTILL, COUNTS[0]), Pace(self._safe_step, COUNTS[0]))

    def ignores_count(self) -> bool:
        return self._same(Pace(steps=1), Pace(steps=COUNTS[0]))

    def is_quick(self) -> bool:
        return self._is_right(Pace(steps=COUNTS[0])) or self.by_count(2, _CLEARLY_STILL).settled

    def _same(self, first: Pace, second: Pace) -> bool:
        here = self._look(first)
        return bool(here and not here.are_labels and here.size and not self._gap(first, [second]))

    def _goes_on(self, heading: Heading, level: int) -> bool:
        if heading.settled or level + 1 == len(COUNTS) or (level and not self._look(heading.pace)):
            return False
        affordable = self._rows * COUNTS[level + 1] <= _MOST_ROW_STEPS[level + 1]
        enough = _GOOD_ENOUGH[level] if level < 2 or not self.shows_only_labels else _ROUGH_LABELS
        return affordable and heading.movement > enough

    def _gap(self, pace: Pace, nearby: list[Pace]) -> float:
        here, others = self._look(pace), [self._look(other) for other in nearby]
        return max(here.distance(other) if here and other else math.inf for other in others)

    def _heading(self, pace: Pace, nearby: list[Pace], settled: float = SETTLED) -> Heading:
        here, gap = self._look(pace), self._gap(pace, nearby)
        if not here or gap == math.inf:
            return Heading(pace, math.inf)
        start = self._start and self._look(self._start)
        journey = min(here.size, here.distance(start) if start else math.inf)
        whole_way = bool(pace.step_size and pace.step_size * (pace.steps or COUNTS[1]) >= _WHOLE_WAY)
        if here.are_labels:
            # Labels ignore the length of the weights, so they also stand still while a descent creeps.
            arrived = gap + here.resolution <= ADRIFT * journey or (
                whole_way and self._gap(pace, [_scaled(pace, 32)]) <= gap
            )
            right = gap <= 2 * here.resolution and self._is_right(pace)
            return Heading(pace, gap + here.resolution if arrived or right else ADRIFT + gap, right)
        if journey:
            movement = gap / journey
        else:
            movement = 0.0 if not gap and (whole_way or not pace.step_size) else ADRIFT + gap
        return Heading(pace, movement, movement <= settled)

    def _around(self, pace: Pace) -> Heading:
        heading = self._heading(pace, [_scaled(pace, 2), _scaled(pace, 0.5)])
        return heading if heading.settled or self._is_visible(_scaled(pace, 2)) else Heading(pace, math.inf)

    def _is_visible(self, pace: Pace) -> bool:
        """Labels do not show divergence, so they count against a solver only at steps too short for it."""
        return not self.shows_only_labels or (pace.step_size or 0) <= self._longest_blind_step

    def _is_bounded(self, pace: Pace, limit: float = _HUGE) -> bool:
        position = self._look(pace)
        return bool(position and position.size < limit)

    def _rising_steps(self, steps: int | None) -> Iterator[Pace]:
        """Double the step size until the solver diverges. A longer one is never tried."""
        step = self._safe_step / 2
        while step > _SHORTEST_STEP and not self._is_bounded(Pace(step, steps)):
            step /= 8
        while step <= _LONGEST_STEP and self._is_bounded(Pace(step, steps)):
            yield Pace(step, steps)
            step *= 2

    def _scan(self, steps: int | None) -> Heading:
        found = [Heading(Pace(self._safe_step / 2, steps), math.inf)]
        for number, pace in enumerate(self._rising_steps(steps)):
            if number >= 2:
                found.append(self._around(_scaled(pace, 0.5)))
                if found[-1].settled:
                    break
        return min(reversed(found), key=lambda heading: heading.movement)

    def _walk(self, heading: Heading, moves: int) -> Heading:
        """Move the step size away from the side on which the answer differs more, while that helps."""
        for _ in range(moves):
            pace = heading.pace
            if heading.settled or not (self._look(pace) or pace.steps):
                break
            above, below = (self._gap(pace, [_scaled(pace, factor)]) for factor in (2, 0.5))
            moved = self._around(_scaled(pace, 2 if above < below else 0.5))
            if not (moved.movement < heading.movement or heading.movement == math.inf):
                break
            heading = moved
        return heading

    def _lost(self) -> Heading | None:
        """Recognise the solvers that settle nowhere, whatever the step size."""
        return self._runaway() or self._uphill(COUNTS[1]) or self._collapse()

    def _collapse(self) -> Heading | None:
        """An answer that stays one step from zero, and shrinks with the step, is heading for zero."""
        paces = (
            Pace(self._safe_step, 1),
            Pace(self._safe_step, COUNTS[2]),
            Pace(self._safe_step / 8, COUNTS[2]),
        )
        first, late = map(self._look, paces[:2])
        if not (first and late and not late.are_labels and late.size <= min(3 * first.size, _NEAR_ZERO)):
            return None
        finer = self._look(paces[2])
        return Heading(paces[2], _ROUGH) if finer and 3 * finer.size <= late.size else None

    def _runaway(self) -> Heading | None:
        """A step that is merely too long diverges at any count, and one an eighth as long at none."""
        bounded = list(self._rising_steps(COUNTS[0]))
        if not bounded or self.shows_only_labels:
            return None
        patient = _scaled(bounded[-1], 1 / 8)._replace(steps=COUNTS[2])
        return None if self._is_bounded(patient, 2 * _HUGE) else Heading(patient, math.inf, runs_away=True)

    def _climbs(self) -> bool:
        """A step that is merely too long sends the scores to and fro, at odd and even counts."""
        counts = (1, 2, 3, 6, 12, COUNTS[0], COUNTS[0] + 1, COUNTS[1])
        trends = [seen.trend for steps in counts if (seen := self._look(Pace(steps=steps)))]
        return len(trends) > 3 and all(later < earlier for earlier, later in pairwise([0, *trends]))

    def _uphill(self, steps: int | None) -> Heading | None:
        """The scores of every optimum rise with the response, so some step size must give such scores."""
        paces = filter(self._is_visible, self._rising_steps(steps))
        trends = {pace: seen.trend for pace in paces if (seen := self._look(pace))}
        if not trends or max(trends.values()) > 0 or min(trends.values()) == 0:
            return None
        return Heading(next(pace for pace in trends if trends[pace] < 0), math.inf, runs_away=True)


def _scaled(pace: Pace, factor: float) -> Pace:
    assert pace.step_size
    return pace._replace(step_size=pace.step_size * factor)

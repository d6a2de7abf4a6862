"""Finds the step size and count at which an iterative solver settles, from its answers alone.

The chapter on optimisation states the rule and derives its numbers.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from mlconform.numerics.arrays import Floats

COUNTS = (24, 192, 1536, 12288)
SETTLED = 1e-4
# Answers that differ by this share of their journey are still creeping, or jumping about.
ADRIFT = 0.25

# The last count is for the solvers that would otherwise go unjudged.
_WORTH_THE_LAST_COUNT = 0.02
_MOST_ROW_STEPS = (math.inf, math.inf, 8 * COUNTS[2], 5 * COUNTS[3])
_MOST_MOVES = (4, 6, 2, 1)
_SHORTEST_STEP, _LONGEST_STEP = 2.0**-16, 16.0
_STANDSTILL = 2.0**-30
# No number of a right answer to a well-scaled case comes near this.
_HUGE = 100
# A step size times a count that takes any descent to the optimum of a well-scaled case.
_WHOLE_WAY = 100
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
    """`look` gives the solver's position at a pace, or None if it gives no finite answer there."""

    def __init__(self, look: Callable[[Pace], Position | None], rows: int) -> None:
        self._look, self._rows = cache(look), rows
        # Short enough for twice the summed loss, and for a step on each row.
        self._safe_step = 2.0 ** -math.ceil(math.log2(8 * rows))
        self._start: Pace | None = None

    def by_count(self, levels: int, settled: float, is_right: Callable[[Pace], bool]) -> Heading:
        """Raise the count of a solver whose step size is its own."""
        self._start = Pace(steps=1)
        for level, steps in enumerate(COUNTS[:levels]):
            pace = Pace(steps=steps)
            nearby = [Pace(steps=steps // 2), Pace(steps=steps // 4)]
            # A fixed step on each row ends in a cycle, whose place depends on their order.
            nearby += [Pace(steps=steps, backwards=True)] * (level > 0)
            heading = self._heading(pace, nearby, settled)
            # Labels that are right from the first step never show a journey.
            if self._gap(pace, nearby) == 0 and is_right(pace):
                return heading._replace(settled=True)
            if not self._goes_on(heading, level):
                break
        return heading

    def by_step(self) -> Heading:
        """Vary the step size of a solver whose count is its own."""
        self._start = Pace(self._safe_step / 2)
        if (start := self._look(self._start)) and not start.are_labels:
            self._start = None
        heading = self._walk(self._scan(None), _MOST_MOVES[0])
        if heading.movement >= ADRIFT:
            return self._uphill(None) or heading
        return heading if heading.movement <= _CLEARLY_STILL else heading._replace(movement=ADRIFT)

    def by_both(self) -> Heading:
        """At each count, find the step size at which the answer moves least."""
        heading = Heading(Pace(), math.inf)
        for level, steps in enumerate(COUNTS):
            self._start = Pace(_STANDSTILL, COUNTS[0])
            if heading.movement < ADRIFT and heading.pace.step_size:
                # A long count is spent half on going further and half on less noise.
                heading = self._around(Pace(heading.pace.step_size / (4 if level > 1 else 1), steps))
            elif level <= 1:
                heading = self._scan(steps)
            else:
                break
            heading = self._walk(heading, _MOST_MOVES[level])
            if level or heading.settled:
                # A fresh run, which played no part in the choice, and exposes a step size that is ignored.
                shorter = self._heading(heading.pace, [heading.pace._replace(steps=steps // 2)])
                heading = max(heading, shorter, key=lambda one: one.movement)
            if not self._goes_on(heading, level):
                break
        if heading.movement > _WORTH_THE_LAST_COUNT:
            return self._runaway() or self._uphill(COUNTS[1]) or heading
        return heading

    def _goes_on(self, heading: Heading, level: int) -> bool:
        if heading.settled or level + 1 == len(COUNTS):
            return False
        if level and not self._look(heading.pace):
            return False
        worthwhile = level + 2 < len(COUNTS) or heading.movement > _WORTH_THE_LAST_COUNT
        return worthwhile and self._rows * COUNTS[level + 1] <= _MOST_ROW_STEPS[level + 1]

    def _gap(self, pace: Pace, nearby: list[Pace]) -> float:
        here, others = self._look(pace), [self._look(other) for other in nearby]
        return max(here.distance(other) if here and other else math.inf for other in others)

    def _heading(self, pace: Pace, nearby: list[Pace], settled: float = SETTLED) -> Heading:
        here, gap = self._look(pace), self._gap(pace, nearby)
        if not here or gap == math.inf:
            return Heading(pace, math.inf)
        start = self._start and self._look(self._start)
        journey = min(here.size, here.distance(start) if start else math.inf)
        whole_way = bool(pace.step_size and pace.step_size * (pace.steps or _WHOLE_WAY) >= _WHOLE_WAY)
        if here.are_labels:
            # Labels ignore the length of the weights, so they also stand still while a descent creeps.
            arrived = whole_way or gap + here.resolution <= ADRIFT * journey
            movement = gap + here.resolution if arrived else ADRIFT + gap
            return Heading(pace, movement, arrived and not gap and pace.steps != COUNTS[0])
        if journey:
            movement = gap / journey
        else:
            movement = 0.0 if not gap and (whole_way or not pace.step_size) else ADRIFT + gap
        return Heading(pace, movement, movement <= settled)

    def _around(self, pace: Pace) -> Heading:
        return self._heading(pace, [_scaled(pace, 2), _scaled(pace, 0.5)])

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

    def _runaway(self) -> Heading | None:
        """A step that is merely too long diverges at any count, and one an eighth as long at none."""
        bounded = list(self._rising_steps(COUNTS[0]))
        if not bounded:
            return None
        patient = _scaled(bounded[-1], 1 / 8)._replace(steps=COUNTS[2])
        return None if self._is_bounded(patient, 2 * _HUGE) else Heading(patient, math.inf, runs_away=True)

    def _uphill(self, steps: int | None) -> Heading | None:
        """The scores of every optimum rise with the response, so some step size must give such scores."""
        trends = {pace: seen.trend for pace in self._rising_steps(steps) if (seen := self._look(pace))}
        if not trends or max(trends.values()) > 0 or min(trends.values()) == 0:
            return None
        return Heading(next(pace for pace in trends if trends[pace] < 0), math.inf, runs_away=True)


def _scaled(pace: Pace, factor: float) -> Pace:
    assert pace.step_size
    return pace._replace(step_size=pace.step_size * factor)

"""Reads a curve in any honest form, and compares it with the points that thresholds can reach."""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlconform.chapters.metrics.counts import Sweep
from mlconform.vocabulary.findings import Finding, holds
from mlconform.vocabulary.operation import Inputs

Point = tuple[float, float]

ROC_AXES, PR_AXES = ("fpr", "tpr"), ("precision", "recall")
_SPELLINGS = {
    "false_positive_rate": "fpr",
    "true_positive_rate": "tpr",
    "precisions": "precision",
    "recalls": "recall",
    "threshold": "thresholds",
}
# Wide enough for single precision. It only picks a reading, which is then judged in full.
_READING_SLACK = 1e-4


def _distance(first: Point, second: Point) -> float:
    across, up = abs(first[0] - second[0]), abs(first[1] - second[1])
    return max(across, up) if across + up < math.inf else math.inf


def _follow(points: Sequence[Point], path: Sequence[Point], budget: float) -> tuple[float, Point | None]:
    """Find the points along the path, in order. Return the largest error, and the first that is not there."""
    place, largest = 0, 0.0
    for point in points:
        while place < len(path) and (error := _distance(point, path[place])) > budget:
            place += 1
        if place == len(path):
            return math.inf, point
        # The first match leaves the most room for later points, but a close neighbour may be the true one.
        # Precision zigzags, so only the recall says how far ahead that may be.
        ahead = place + 1
        while error > largest and ahead < len(path) and abs(point[1] - path[ahead][1]) <= budget:
            error, ahead = min(error, _distance(point, path[ahead])), ahead + 1
        largest = max(largest, error)
    return largest, None


def _is_corner(before: Point, point: Point, after: Point, budget: float) -> bool:
    across, up = after[0] - before[0], after[1] - before[1]
    area = across * (point[1] - before[1]) - up * (point[0] - before[0])
    return abs(area) > budget * math.hypot(across, up)


@dataclass(frozen=True)
class Curve:
    """`points[k]` is reached by flagging the k highest distinct scores."""

    axes: tuple[str, str]
    sweep: Sweep
    points: list[Point]

    @classmethod
    def of(cls, axes: tuple[str, str], inputs: Inputs) -> "Curve":
        sweep = Sweep(inputs)
        first = sweep.rates(sweep.fp) if axes == ROC_AXES else sweep.precisions()
        return cls(axes, sweep, list(zip(first, sweep.rates(sweep.tp))))

    @property
    def defined(self) -> bool:
        return not math.isnan(sum(self.points[-1]))

    def _is_added(self, point: Point, budget: float) -> bool:
        """Say whether this is an end that libraries add to a PR curve, where no precision is defined."""
        if self.axes == ROC_AXES or budget < point[1] < 1 - budget:
            return False
        start = (math.isnan(point[0]) and abs(point[1]) <= budget) or any(
            _distance(point, (height, 0)) <= budget for height in (0, 1, self.points[1][0])
        )
        return start or _distance(point, (0, 1)) <= budget

    def _needed(self, with_ends: bool, budget: float) -> list[Point]:
        path = self.points
        if self.axes == PR_AXES:
            path = path[: self.sweep.tp.index(self.sweep.positives) + 1]
            path = [point for point in path if point[1] > 0]
        corners = [
            point
            for before, point, after in zip(path, path[1:], path[2:])
            if _is_corner(before, point, after, budget)
        ]
        if self.axes == ROC_AXES:
            return [path[0], *corners, path[-1]] if with_ends else corners
        # A first point at precision 1 lies on the line from the added start.
        return [*path[: path[0][0] < 1 or len(path) == 1], *corners, path[-1]]

    def compare(self, given: list[Point], with_ends: bool, budget: float) -> Finding:
        """Every given point is reachable, they come in order, and no corner is missing."""
        own = [point for point in given if not self._is_added(point, budget)]
        what = f"the points ({', '.join(self.axes)})"
        shown = [list(point) for point in self.points[self.axes == PR_AXES :]]
        finding = Finding(math.inf, shown, [list(point) for point in given], what)
        cause = "the points are out of order, or one of them belongs to no threshold."
        if len(self.points) <= len(set(own)) and len(self.sweep.scores) < self.sweep.rows:
            cause = "the curve steps through tied rows one at a time. Flag equal scores together."
        for direction in (1, -1):
            error, stray = _follow(own[::direction], self.points, budget)
            if stray is None:
                if _follow(self._needed(with_ends, budget), given[::direction], budget)[1] is None:
                    return replace(finding, ratio=error / budget)
                cause = "a corner of the curve is missing. Try every distinct score as the threshold."
        return finding.because(cause)

    def compare_defined_axis(self, given: list[Point], budget: float) -> Finding:
        """Judge the coordinate that still has a meaning, and ask only for a filler in the other."""
        broken = int(math.isnan(self.points[-1][1]))
        reachable = sorted({0.0, 1.0, *(point[1 - broken] for point in self.points)})

        def fits(point: Point) -> bool:
            value, filler = point[1 - broken], point[broken]
            place = bisect.bisect_left(reachable, value - budget)
            near = place < len(reachable) and abs(reachable[place] - value) <= budget
            no_precision = self.axes == PR_AXES and math.isnan(value)
            return (near or no_precision) and (math.isnan(filler) or filler in (0, 1))

        expected = f"NaN, 0 or 1 as {self.axes[broken]}, beside a true {self.axes[1 - broken]}"
        return holds(all(map(fits, given)), expected, [list(point) for point in given], "the points")

    def compare_thresholds(
        self, given: list[Point], thresholds: list[float], strict: bool, budget: float
    ) -> Finding:
        """Each threshold gives its point. An end may have any threshold, or none."""
        rising = self.sweep.scores[::-1]
        find = bisect.bisect_right if strict else bisect.bisect_left
        reached = [self.points[len(rising) - find(rising, threshold)] for threshold in thresholds]
        ends = [self.points[0], self.points[-1]] if self.axes == ROC_AXES else []

        def is_end(point: Point) -> bool:
            return self._is_added(point, budget) or any(_distance(point, end) <= budget for end in ends)

        def fits(start: int) -> bool:
            stop = start + len(reached)
            return all(map(is_end, given[:start] + given[stop:])) and all(
                _distance(point, due) <= budget or is_end(point) for point, due in zip(given[start:], reached)
            )

        what = f"the points ({', '.join(self.axes)}) at the thresholds {thresholds[:6]}"
        matched = any(map(fits, range(len(given) - len(reached) + 1)))
        return holds(matched, [list(point) for point in reached], [list(point) for point in given], what)


def _readings(output: list[Any], axes: tuple[str, str]) -> Iterator[dict[str, Any]]:
    """Yield the output read as a tuple of coordinates, and as a list of points."""
    names = (*axes, "thresholds")
    if len(output) in (2, 3) and len(output[0]) == len(output[1]):
        yield dict(zip(names, output))
    if {len(row) for row in output} in ({2}, {3}):
        yield dict(zip(names, map(list, zip(*output))))


def read_curve(axes: tuple[str, str], output: Any, inputs: Inputs) -> Any:
    if isinstance(output, dict):
        return {_SPELLINGS.get(name, name): value for name, value in output.items()}
    if not isinstance(output, list) or not all(isinstance(part, list) for part in output):
        return output
    readings = list(_readings(output, axes))
    if len(readings) < 2:
        return readings[0] if readings else output
    # Two or three points look just like two or three coordinates, so take the reading that makes sense.
    curve = Curve.of(axes, inputs)

    def makes_sense(reading: dict[str, Any]) -> bool:
        try:
            given = [(float(x), float(y)) for x, y in zip(reading[axes[0]], reading[axes[1]])]
            thresholds = [float(value) for value in reading.get("thresholds", ())]
        except (TypeError, ValueError):
            return False
        if not curve.defined:
            return curve.compare_defined_axis(given, _READING_SLACK).passed
        return curve.compare(given, False, _READING_SLACK).passed and (
            not thresholds
            or any(
                curve.compare_thresholds(given, thresholds, strict, _READING_SLACK).passed
                for strict in (False, True)
            )
        )

    return next(filter(makes_sense, readings), readings[0])

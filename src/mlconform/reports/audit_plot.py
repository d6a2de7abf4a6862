"""Lays out the plot of a model's predictions against the certified ones."""

import math
from dataclasses import dataclass

from mlconform.engine.audit.report import AuditReport

_SIZE = 300


@dataclass(frozen=True)
class Plot:
    """Places are in the units of the drawing, from its lower left corner."""

    dots: list[tuple[float, float]]
    ticks: list[tuple[float, str]]
    band: float
    size: int = _SIZE


def plot(report: AuditReport) -> Plot | None:
    points = [point for point in report.points if all(map(math.isfinite, point))]
    if not points:
        return None
    values = [value for point in points for value in point]
    low, high = (0.0, 1.0) if report.quantity == "probability" else (min(values), max(values))
    scale = _SIZE / (high - low or 1.0)
    if not 0 < scale < math.inf:
        return None
    rough = (high - low or 1.0) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
    marks = [step * count for count in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
    return Plot(
        [(round((x - low) * scale, 1), round((y - low) * scale, 1)) for x, y in points],
        [(round((mark - low) * scale, 1), f"{mark:.6g}") for mark in marks],
        round((report.limit or 0) * scale, 1),
    )

"""The chapter's figures, from its own table of deliveries."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREEN, INK, ORANGE, PURPLE
from mlconform.document.exact import formula
from mlconform.document.examples import data_sets
from mlconform_reference.regression import polynomial_regression


def choosing_a_pace(panels: Sequence[Axes], pace: float) -> None:
    x, y = data_sets()["deliveries"].distance, data_sets()["deliveries"].minutes
    rows, errors = panels
    rows.vlines(x, y, pace * x, color=ORANGE, linewidth=1.5)
    rows.plot([0, 4.5], [0, 4.5 * pace], color=BLUE)
    rows.plot(x, y, "o", color=INK, markersize=5)
    rows.set(xlabel="distance in km", ylabel="minutes", ylim=(0, 21))
    paces = np.linspace(0.8, 5.2, 60)
    errors.plot(paces, [formula.pace_error(x, y, each) for each in paces], color=ORANGE)
    errors.plot(pace, formula.pace_error(x, y, pace), "o", color=BLUE)
    errors.set(xlabel="w, in minutes per km", ylabel="training error")


def line_and_curve(axes: Axes) -> None:
    old, new = data_sets()["deliveries"], data_sets()["later_deliveries"]
    grid = np.linspace(0.5, 6.2, 100)
    curve = polynomial_regression(old.distance, old.minutes, 3, queries=grid)["predictions"]
    axes.plot(grid, formula.best_pace(old.distance, old.minutes) * grid, color=BLUE, label="the line")
    axes.plot(grid, curve, color=PURPLE, label="a curve through every training row")
    axes.plot(old.distance, old.minutes, "o", color=INK, markersize=5, label="training rows")
    axes.plot(new.distance, new.minutes, "s", color=GREEN, markersize=6, label="new rows")
    axes.set(xlabel="distance in km", ylabel="minutes", ylim=(0, 32))
    axes.legend(loc="upper left")

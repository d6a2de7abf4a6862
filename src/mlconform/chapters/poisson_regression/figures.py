"""The chapter's figure, computed by the reference."""

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, INK, ORANGE
from mlconform_reference.poisson_regression import poisson_regression
from mlconform_reference.regression import least_squares


def counts_and_fits(axes: Axes) -> None:
    y = np.array([0, 1, 0, 0, 2, 1, 1, 3, 1, 4, 3, 7, 4, 9, 7, 14, 11, 21])
    X, grid = np.arange(len(y))[:, None] / 2, np.linspace(0, 8.5, 40)
    means = poisson_regression(X, y, queries=grid[:, None])["predictions"]
    line = least_squares(X, y, queries=grid[:, None])["predictions"]
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.fill_between(
        grid, np.maximum(means - means**0.5, 0), means + means**0.5, color=BLUE, alpha=0.15, lw=0
    )
    axes.plot(grid, means, color=BLUE, label="Poisson regression")
    axes.plot(grid, line, "--", color=ORANGE, label="least squares")
    axes.plot(X, y, "o", color=INK, markersize=5)
    axes.set(xlabel="x", ylabel="count")
    axes.legend(loc="upper left")

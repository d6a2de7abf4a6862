"""The chapter's figures, computed by the reference."""

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, INK, ORANGE
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.regression import least_squares, polynomial_regression


def residuals(axes: Axes) -> None:
    x = np.arange(1.0, 10)
    y = np.array([2.6, 1.7, 4.0, 3.1, 5.6, 4.2, 6.9, 5.6, 7.4])
    fit = least_squares(x[:, None], y, queries=[[0.5], [9.5]])
    axes.vlines(x, y, fit["fitted"], color=ORANGE, linewidth=1.5, label="residuals")
    axes.plot([0.5, 9.5], fit["predictions"], color=BLUE, label="least-squares line")
    axes.plot(x, y, "o", color=INK, markersize=5)
    axes.set(xlabel="x", ylabel="y")
    axes.legend(loc="upper left")


def polynomial_degree(axes: Axes, degree: int) -> None:
    draw = SeededDraws("wave")
    x, grid = np.linspace(0, 1, 12), np.linspace(0, 1, 200)
    y, fresh = (np.sin(2 * np.pi * at) + 0.25 * draw.bell(len(at)) for at in (x, grid))
    fit = polynomial_regression(x, y, degree, queries=grid)
    axes.plot(grid, np.sin(2 * np.pi * grid), "--", color=GREY, linewidth=1.2, label="true curve")
    axes.plot(grid, fit["predictions"], color=BLUE, label="fit")
    axes.plot(x, y, "o", color=INK, markersize=5)
    errors = np.mean((fit["fitted"] - y) ** 2), np.mean((fit["predictions"] - fresh) ** 2)
    title = "mean squared error: {:.4f} on these points, {:.4f} on fresh ones".format(*errors)
    axes.set(xlabel="x", ylabel="y", ylim=(-2, 2), title=title)
    axes.legend(loc="upper right")

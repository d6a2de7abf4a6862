"""The chapter's figures, computed by the reference."""

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE
from mlconform_reference.logistic_regression import logistic_regression
from mlconform_reference.losses import logistic_loss


def fitted_curve(axes: Axes, penalty: float) -> None:
    zeros, ones = [0.4, 1.0, 1.5, 2.1, 2.6, 3.3, 4.2], [2.4, 3.6, 3.9, 4.7, 5.2, 5.9, 6.5]
    x, y = np.array(zeros + ones), np.repeat([0, 1], 7)
    grid = np.linspace(0, 7, 60)
    fit = logistic_regression(x[:, None], y, penalty=penalty, queries=grid[:, None])
    axes.axhline(0.5, color=GREY, linewidth=0.8, linestyle=":")
    axes.plot(grid, fit["probabilities"], color=INK)
    axes.plot(zeros, y[:7], "s", color=BLUE, label="class 0")
    axes.plot(ones, y[7:], "o", color=ORANGE, label="class 1")
    title = f"w = {fit['weights'][0]:.2f}, b = {fit['intercept']:.2f}"
    axes.set(xlabel="x", ylabel="probability of class 1", title=title)
    axes.legend(loc="upper left")


def separable_objective(axes: Axes) -> None:
    w = np.linspace(-0.5, 7, 76)
    axes.plot(w, 2 * logistic_loss(w), color=INK, label="no penalty")
    for penalty, colour in ((0.02, BLUE), (0.1, GREEN), (1, PURPLE)):
        best = logistic_regression([[-1], [1]], [0, 1], penalty=penalty)["weights"]
        axes.plot(w, 2 * logistic_loss(w) + penalty / 2 * w**2, color=colour, label=f"λ = {penalty}")
        axes.plot(best, 2 * logistic_loss(best) + penalty / 2 * best**2, "o", color=colour)
    axes.set(xlabel="weight w", ylabel="objective", ylim=(0, 2))
    axes.legend(loc=(0.33, 0.6))

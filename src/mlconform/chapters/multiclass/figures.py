"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.iris import flowers, plot_regions
from mlconform.chapters.palette import BLUE, GREY, INK, ORANGE
from mlconform.numerics.arrays import Floats
from mlconform_reference.logistic_regression import logistic_regression
from mlconform_reference.multiclass import logsumexp, softmax_regression


def iris_regions(axes: Axes, penalty: float) -> None:
    X, y = flowers()
    plot_regions(axes, lambda grid: softmax_regression(X, y, penalty=penalty, queries=grid)["scores"])
    axes.legend(loc="upper left")


def smooth_maximum(axes: Axes) -> None:
    z = np.linspace(-4, 4, 81)
    axes.plot(z, np.maximum(z, 0), color=GREY, linestyle=":", label="the larger of z and 0")
    axes.plot(z, [logsumexp([each, 0]) for each in z], color=BLUE, label="their log-sum-exp")
    axes.plot([0, 0], [0, np.log(2)], color=ORANGE)
    axes.annotate("ln 2", (0.1, 0.25), color=INK)
    axes.set(xlabel="score z")
    axes.legend(loc="upper left")


def binary_reductions(panels: Sequence[Axes]) -> None:
    X, y = flowers()

    def against_rest(grid: Floats) -> Floats:
        fits = [logistic_regression(X, y == k, penalty=1, queries=grid) for k in range(3)]
        return np.column_stack([fit["scores"] for fit in fits])

    def against_one(grid: Floats) -> Floats:
        """A class leads by the narrowest of its contests, which is positive only if it wins them all."""
        leads = np.full((len(grid), 3, 3), np.inf)
        for j, k in ((0, 1), (0, 2), (1, 2)):
            pair = (y == j) | (y == k)
            scores = logistic_regression(X[pair], y[pair] == k, penalty=1, queries=grid)["scores"]
            leads[:, k, j], leads[:, j, k] = scores, -scores
        return leads.min(axis=2)

    for axes, scores_of, title in zip(panels, (against_rest, against_one), ("the rest", "one")):
        plot_regions(axes, scores_of)
        axes.set(title=f"one against {title}")

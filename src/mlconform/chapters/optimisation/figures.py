"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse

from mlconform.chapters.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE
from mlconform_reference.optimisation import gradient_descent
from mlconform_reference.regression import ridge


def step_size(panels: Sequence[Axes], step: float) -> None:
    left, right = panels
    curvatures = np.array([1.0, 4])
    path = gradient_descent(np.diag(curvatures), [0, 0], [-3, 1], step, 12)["path"]
    for radius in range(1, 6):
        left.add_patch(Ellipse((0, 0), 2 * radius, radius, fill=False, color=GREY, linewidth=0.6))
    left.plot(*path.T, "o-", color=ORANGE, markersize=3.5, linewidth=1.3)
    left.plot(0, 0, "+", color=INK)
    left.set(xlim=(-3.6, 2), ylim=(-2.4, 2.4), xlabel="w₀", ylabel="w₁", title="path")
    # The layout would make room for the parts of the ellipses that are cut off.
    for ellipse in left.patches:
        ellipse.set_in_layout(False)
    right.plot(path**2 @ curvatures / 2, "o-", color=BLUE, markersize=3.5)
    right.set(ylim=(-0.3, 10), xticks=range(0, 13, 2), xlabel="updates", ylabel="f", title="objective")


def penalty_path(panels: Sequence[Axes]) -> None:
    left, right = panels
    X, y, penalties = np.array([[1.0, 1], [0, 1]]), np.ones(2), np.linspace(0, 2.5, 41) ** 2
    weights = np.array([ridge(X, y, penalty, fit_intercept=False)["weights"] for penalty in penalties])
    left.plot(penalties, weights[:, 0], color=ORANGE, label="w₀")
    left.plot(penalties, weights[:, 1], color=BLUE, label="w₁")
    right.plot(penalties, (weights**2).sum(axis=1), color=GREEN, label="squared length")
    right.plot(penalties, ((weights @ X.T - y) ** 2).sum(axis=1), color=PURPLE, label="loss")
    for axes in panels:
        axes.set(xlabel="penalty λ")
        axes.legend(loc="center right")

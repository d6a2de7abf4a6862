"""The chapter's figures, computed by the reference and the formulas."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREEN, GREY, INK, ORANGE
from mlconform.document.exact import formula
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.forests import bagging
from mlconform_reference.trees import tree_values


def averaged_trees(axes: Axes, trees: int) -> None:
    x, grid = np.linspace(0, 1, 30), np.linspace(0, 1, 150)
    y = np.sin(2 * np.pi * x) + 0.4 * SeededDraws("bagged wave").bell(len(x))
    members = bagging(x[:, None], y, 100, regression=True, seed=4)["trees"][:trees]
    curves, truth = [tree_values(tree, grid[:, None]) for tree in members], np.sin(2 * np.pi * grid)
    for number, curve in enumerate(curves[:4]):
        label = None if number else "single trees"
        axes.plot(grid, curve, color=ORANGE, linewidth=0.8, alpha=0.5, label=label)
    axes.plot(grid, truth, "--", color=GREY, linewidth=1.2, label="true curve")
    axes.plot(grid, np.mean(curves, axis=0), color=BLUE, label="average")
    axes.plot(x, y, "o", color=INK, markersize=3.5)
    errors = np.mean((np.mean(curves, axis=0) - truth) ** 2), np.mean((np.array(curves) - truth) ** 2)
    title = "squared error from the true curve: average {:.3f}, single trees {:.3f}".format(*errors)
    axes.set(xlabel="x", ylabel="y", ylim=(-2, 2), title=title)
    axes.legend(loc="upper right")


def strength_in_numbers(panels: Sequence[Axes]) -> None:
    sizes = np.arange(1, 52, 2)
    for accuracy, colour in ((0.7, GREEN), (0.55, BLUE), (0.45, ORANGE)):
        right = [formula.majority_accuracy(size // 2, accuracy) for size in sizes.tolist()]
        panels[0].plot(sizes, right, color=colour, label=f"p = {accuracy}")
    for correlation, colour in ((0.6, ORANGE), (0.3, BLUE), (0.0, GREEN)):
        variance = [formula.average_variance(1, correlation, size) for size in sizes.tolist()]
        panels[1].plot(sizes, variance, color=colour, label=f"correlation {correlation:g}")
    panels[0].set(xlabel="independent voters", ylabel="accuracy of the majority", ylim=(0, 1.02))
    panels[1].set(xlabel="members", ylabel="variance of the average", ylim=(0, 1.02))
    panels[0].legend(loc="lower left")
    panels[1].legend(loc="upper right")

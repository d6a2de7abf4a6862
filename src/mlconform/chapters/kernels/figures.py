"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import INK, ORANGE
from mlconform.chapters.plots import plot_classes
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.svm import kernel_svm

CORNERS = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
XOR = np.array([0, 1, 1, 0])


def xor_lifted(panels: Sequence[Axes]) -> None:
    lifted = np.column_stack([CORNERS[:, 0], CORNERS.prod(axis=1)])
    for axes, points, name in zip(panels, (CORNERS, lifted), ("u₁", "u₀ · u₁")):
        plot_classes(axes, points, XOR, 10)
        axes.set(xlabel="u₀", ylabel=name, xlim=(-1.6, 1.6), ylim=(-1.6, 1.6))
        axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    panels[1].axhline(0, color=INK)
    panels[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))


def rbf_reach(axes: Axes, gamma: float) -> None:
    X = np.tile(CORNERS, (9, 1)) + 0.55 * SeededDraws("xor").bell((36, 2))
    y = np.tile(XOR, 9)
    grid = np.meshgrid(np.linspace(-3, 3, 70), np.linspace(-2.6, 2.6, 60))
    fit = kernel_svm(X, y, 10, gamma=gamma, queries=np.reshape(grid, (2, -1)).T, tolerance=1e-6)
    scores = fit["scores"].reshape(grid[0].shape)
    axes.contourf(*grid, scores, levels=[0, np.inf], colors=ORANGE, alpha=0.15)
    axes.contour(*grid, scores, levels=[0], colors=INK, linewidths=1.5)
    plot_classes(axes, X, y, 4.5)
    axes.set(
        xlabel="u₀", ylabel="u₁", title=f"{np.count_nonzero(fit['duals'])} of 36 rows are support vectors"
    )
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))

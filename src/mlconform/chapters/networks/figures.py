"""The chapter's figures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import INK, ORANGE
from mlconform.chapters.plots import XOR_LABELS, XOR_ROWS, plot_classes
from mlconform_reference.networks import mlp_forward


def xor_network(panels: Sequence[Axes]) -> None:
    left, right = panels
    W, b, v, c = np.ones((2, 2)), np.array([0, -1]), np.array([2, -4]), -1
    grid = np.meshgrid(*[np.linspace(-0.3, 1.3, 12)] * 2)
    p = mlp_forward(np.reshape(grid, (2, -1)).T, W, b, v, c, activation="relu").reshape(grid[0].shape)
    left.contourf(*grid, p, levels=[0.5, 1], colors=[ORANGE], alpha=0.15)
    left.contour(*grid, p, levels=[0.5], colors=[INK])
    plot_classes(left, XOR_ROWS, XOR_LABELS, 10)
    left.set(title="input", xticks=[0, 1], yticks=[0, 1], xlabel="x₀", ylabel="x₁")
    ends = np.array([-0.3, 2.3])
    line = -(c + v[0] * ends) / v[1]
    right.fill_between(ends, -0.4, line, color=ORANGE, alpha=0.15, linewidth=0)
    right.plot(ends, line, color=INK, linewidth=1.5)
    plot_classes(right, np.maximum(XOR_ROWS @ W + b, 0), XOR_LABELS, 10)
    right.set(title="hidden layer", xticks=[0, 1, 2], yticks=[0, 1], xlabel="H₀", ylabel="H₁")
    right.set(xlim=ends, ylim=(-0.4, 1.3))
    right.legend(loc="upper left")

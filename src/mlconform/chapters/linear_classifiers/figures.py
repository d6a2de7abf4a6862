"""The chapter's figures, computed by the reference."""

import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from mlconform.chapters.plots import XOR_LABELS, XOR_ROWS, plot_classes
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.linear_classifiers import boundary_distance, linear_predict, perceptron
from mlconform_reference.regression import least_squares


def boundary(axes: Axes) -> None:
    w, b, ends = np.array([0.6, 0.8]), -0.4, np.array([-4.0, 4])
    X = SeededDraws("boundary").uniform(-1, 1, (40, 2)) * [3.6, 1.8]
    X = X[np.abs(boundary_distance(X, w, b)) > 0.3]
    for score in (-1, 1):
        axes.plot(ends, (score - b - w[0] * ends) / w[1], "--", color=GREY, linewidth=1)
    axes.plot(ends, (-b - w[0] * ends) / w[1], color=INK, label="score 0")
    far = np.array([-1.2, -1.2])
    foot = far - boundary_distance([far], w, b) * w
    axes.plot(*np.transpose([far, foot]), color=GREEN, label="distance")
    X = np.vstack([X, far])
    plot_classes(axes, X, linear_predict(X, w, b), 5)
    axes.annotate("w", (1.2, -0.4), (1.8, 0.4), arrowprops={"arrowstyle": "<-", "color": INK})
    axes.set(xlim=(-4, 4), ylim=(-2.2, 2.2), aspect="equal", xlabel="x₀", ylabel="x₁")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def limits(panels: Sequence[Axes]) -> None:
    left, right = panels
    left.plot([0, 1], [0, 1], ":", color=BLUE)
    left.plot([0, 1], [1, 0], ":", color=ORANGE)
    plot_classes(left, XOR_ROWS, XOR_LABELS, 10)
    left.set(title="XOR", xticks=[0, 1], yticks=[0, 1], xlabel="x₀", ylabel="x₁", aspect="equal")
    left.margins(0.2)
    x, y = np.array([-1.0, 0, 1, 8]), np.array([-1, -1, 1, 1])
    fit = least_squares(x[:, None], y)
    right.axhline(0, color=GREY, linewidth=0.6)
    right.plot(x, fit["fitted"], color=INK, label="least-squares score")
    right.axvline(-fit["intercept"] / fit["weights"][0], color=RED, linestyle="--", label="its boundary")
    plot_classes(right, np.column_stack([x, y]), (y + 1) // 2)
    right.set(title="least squares on labels", xlabel="x", ylabel="label and score")
    right.legend(loc="lower right")


def perceptron_passes(axes: Axes, passes: int) -> None:
    X = SeededDraws("perceptron").uniform(-2, 2, (24, 2))
    X = X[np.abs(boundary_distance(X, [1, 2], -1.5)) > 0.15]
    y, across = linear_predict(X, [1, 2], -1.5), np.array([-2.4, 2.4])
    with warnings.catch_warnings(action="ignore"):
        fit = perceptron(X, y, steps=passes)
    w, wrong = fit["weights"], X[fit["labels"] != y]
    axes.plot(across, -(fit["intercept"] + w[0] * across) / w[1], color=INK, label="boundary")
    plot_classes(axes, X, y, 5)
    axes.plot(*wrong.T, "o", markersize=11, fillstyle="none", color=RED, label="still wrong")
    title = f"{fit['mistakes']} updates so far"
    axes.set(xlim=across, ylim=across, aspect="equal", title=title, xlabel="x₀", ylabel="x₁")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))

"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREEN, GREY, INK, ORANGE
from mlconform.chapters.plots import plot_classes
from mlconform.document.examples import data_sets
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference._inputs import Record
from mlconform_reference.logistic_regression import logistic_regression
from mlconform_reference.svm import linear_svm, svr


def _height(fit: Record, across: Floats, score: float = 0) -> Floats:
    return (score - fit["intercept"] - fit["weights"][0] * across) / fit["weights"][1]


def soft_margin(axes: Axes, C: float) -> None:
    y = np.arange(26) % 2
    X = 0.6 * SeededDraws("band").bell((26, 2)) + np.outer(2 * y - 1, [0.7, 1.2])
    X[0] = (0.9, -0.1)
    fit, across = linear_svm(X, y, C), np.array([-4.0, 4])
    axes.fill_between(across, _height(fit, across, -1), _height(fit, across, 1), color=GREY, alpha=0.18, lw=0)
    axes.plot(across, _height(fit, across), color=INK, label="boundary")
    plot_classes(axes, X, y, 4.5)
    support = X[fit["duals"] > 0]
    axes.plot(*support.T, "o", markersize=11, fillstyle="none", color=INK, mew=0.8, label="support vector")
    title = f"band width {2 / np.linalg.norm(fit['weights']):.2f}, {len(support)} support vectors"
    axes.set(xlim=(-3.6, 3.6), ylim=(-2.8, 2.8), aspect="equal", title=title, xlabel="x₀", ylabel="x₁")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def lagrangian(panels: Sequence[Axes], multiplier: float) -> None:
    def fined(w: Floats | float, p: Floats | float) -> Floats | float:
        return w**2 / 2 + 2 * p * (1 - w)

    left, right = panels
    w, p, floor = np.linspace(-0.25, 2.25, 51), np.linspace(0, 1, 41), fined(2 * multiplier, multiplier)
    left.plot(w, fined(w, 0), ":", color=GREY)
    left.plot(w[w >= 1], fined(w[w >= 1], 0), color=INK, label="cost, where allowed")
    left.plot(w, fined(w, multiplier), color=BLUE, label="Lagrangian")
    left.plot(2 * multiplier, floor, "o", color=ORANGE)
    left.axhline(float(floor), ls="--", color=ORANGE, label="floor")
    left.set(xlabel="weight", ylim=(-0.2, 3.8))
    left.legend(loc="upper center")
    right.plot(p, fined(2 * p, p), color=ORANGE)
    right.axhline(float(fined(1, 0)), ls=":", color=INK, label="least allowed cost")
    right.plot(multiplier, floor, "o", color=ORANGE)
    right.set(xlabel="multiplier", ylabel="floor", ylim=(-0.05, 0.7), title=f"floor {floor:.3g}")
    right.legend(loc="upper center")


def iris_boundaries(panels: Sequence[Axes]) -> None:
    iris, across = data_sets()["iris"], np.array([1.8, 4.6])
    X, y = np.column_stack([iris.sepal_width, iris.petal_width]), iris.species
    data = [(X, y), (np.vstack([X, [3, 1]]), np.append(y, 0))]
    for axes, (X, y), (C, logistic_C) in zip(panels, data, [(0.02, 0.02), (1, 1000)]):
        distinct = np.unique(np.column_stack([X, y]), axis=0)
        plot_classes(axes, distinct[:, :2], distinct[:, 2].astype(np.int64), 4.5)
        axes.plot(across, _height(linear_svm(X, y, C), across), color=INK)
        logistic = logistic_regression(X, y, penalty=1 / logistic_C)
        axes.plot(across, _height(logistic, across), "--", color=GREEN)
        title = f"SVM with C = {C}, logistic with C = {logistic_C}"
        axes.set(xlim=across, ylim=(0, 2.4), xlabel="sepal width (cm)", title=title)
    panels[0].set_ylabel("petal width (cm)")
    panels[0].legend(["setosa", "versicolor", "SVM", "logistic"], loc="upper left", ncols=2)


def tube(axes: Axes, epsilon: float) -> None:
    x, across = np.linspace(-3, 3, 21), np.linspace(-3.2, 3.2, 80)
    y = np.sin(x) + 0.2 * SeededDraws("tube").bell(len(x))
    fit = svr(x[:, None], y, 3, epsilon, kernel="rbf", gamma=0.3, queries=across[:, None], tolerance=1e-6)
    curve, support = fit["predictions"], np.abs(fit["duals"]) > 1e-9
    axes.fill_between(across, curve - epsilon, curve + epsilon, color=GREY, alpha=0.18, lw=0, label="tube")
    axes.plot(across, curve, color=INK, label="prediction")
    axes.plot(x, y, "o", color=BLUE, markersize=4.5)
    axes.plot(
        x[support],
        y[support],
        "o",
        markersize=11,
        fillstyle="none",
        color=INK,
        mew=0.8,
        label="support vector",
    )
    axes.set(ylim=(-2, 2), title=f"{support.sum()} support vectors", xlabel="x", ylabel="y")
    axes.legend(loc="upper left")

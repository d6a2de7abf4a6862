"""The chapter's figures, computed by the reference."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from mlconform.chapters.palette import BLUE, GREEN, GREY, INK, ORANGE
from mlconform.chapters.plots import plot_classes
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.neighbours import knn, knn_regression


def neighbourhood(axes: Axes, k: int) -> None:
    draw = SeededDraws("neighbours")
    X, query = draw.uniform(-1, 1, (50, 2)) * [3.3, 1.8], (0.3, 0.0)
    y = (X[:, 0] + np.sin(2 * X[:, 1]) + 1.1 * draw.bell(len(X)) > 0).astype(np.int64)
    grid = np.meshgrid(np.linspace(-3.5, 3.5, 141), np.linspace(-2, 2, 81))
    labels = knn(X, y, k, np.reshape(grid, (2, -1)).T)["predictions"].reshape(grid[0].shape)
    axes.contour(*grid, labels, levels=[0.5], colors=[GREY], linewidths=1.2)
    answer = knn(X, y, k, [query])
    axes.add_patch(Circle(query, answer["distances"].max(), fill=False, color=GREEN, linewidth=1.5))
    plot_classes(axes, X, y, 5)
    axes.plot(*query, "*", color=INK, markersize=10, label="query")
    votes = np.rint(answer["probabilities"][0] * k)
    axes.set(aspect="equal", xticks=[], yticks=[], xlim=(-3.5, 3.5), ylim=(-2, 2))
    axes.set_title("votes: {:.0f} for class 0, {:.0f} for class 1".format(*votes))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def local_means(axes: Axes, k: int) -> None:
    draw = SeededDraws("local means")
    x = draw.uniform(0, 6, 15)
    y = np.sin(x) + 0.3 * draw.bell(len(x))
    grid = np.union1d(np.linspace(-1, 7, 321), x)
    for rule, label, colour in (
        ("uniform", "equal weights", BLUE),
        ("distance", "weights by distance", ORANGE),
    ):
        curve = knn_regression(x[:, None], y, k, grid[:, None], voter_weights=rule)["predictions"]
        axes.plot(grid, curve, color=colour, label=label)
    axes.plot(x, y, "o", color=INK, markersize=4)
    axes.set(xlabel="query", ylabel="prediction", ylim=(-1.8, 1.8))
    axes.legend(loc="upper right")

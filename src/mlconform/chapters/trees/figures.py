"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mlconform.chapters.palette import BLUE, GREY, INK, ORANGE, PAPER
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.regression import least_squares
from mlconform_reference.trees import decision_tree, regression_tree

COLOURS = (BLUE, ORANGE)
AXES = ("x₀", "x₁")
DEEPEST = 12


def _boxes(axes: Axes, tree: dict[str, Any], X: Floats, y: Ints) -> None:
    """Draw the leaves of a tree on the unit square, under its training points."""
    waiting = [(0, np.zeros(2), np.ones(2))]
    for node, low, high in waiting:
        if tree["feature"][node] < 0:
            colour = COLOURS[tree["value"][node].argmax()]
            axes.add_patch(Rectangle((low[0], low[1]), *(high - low), fc=(colour, 0.16), ec=GREY, lw=0.5))
            continue
        cut, threshold = np.arange(2) == tree["feature"][node], tree["threshold"][node]
        waiting.append((tree["left"][node], low, np.where(cut, threshold, high)))
        waiting.append((tree["right"][node], np.where(cut, threshold, low), high))
    for label, marker in enumerate("so"):
        axes.plot(*X[y == label].T, marker, color=COLOURS[label], markersize=3.5, markeredgewidth=0)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=AXES[0], ylabel=AXES[1], aspect="equal")


def questions(panels: Sequence[Axes]) -> None:
    X = SeededDraws("questions").uniform(0.03, 0.97, (50, 2))
    y = ((X[:, 0] > 0.4) & (X[:, 1] > 0.35)).astype(np.int64)
    tree = decision_tree(X, y)["tree"]
    diagram, waiting = panels[0], [(0, 0.0, 0.0)]
    for node, across, down in waiting:
        if tree["feature"][node] < 0:
            label = tree["value"][node].argmax()
            text, colour = ("■ class 0", "● class 1")[label], COLOURS[label]
        else:
            text, colour = f"{AXES[tree['feature'][node]]} ≤ {tree['threshold'][node]:.2f} ?", INK
            for side, step, word in (("left", -1, "yes"), ("right", 1, "no")):
                waiting.append((tree[side][node], across + step, down - 1))
                diagram.plot([across, across + step], [down, down - 1], color=GREY, linewidth=1.2)
                diagram.text(across + 0.8 * step, down - 0.45, word, ha="center")
        box = {"boxstyle": "round,pad=0.4", "fc": PAPER, "ec": colour}
        diagram.text(across, down, text, color=colour, ha="center", va="center", bbox=box)
    diagram.set(xlim=(-1.7, 2.7), ylim=(-2.4, 0.4))
    for words in diagram.texts:
        words.set_in_layout(False)
    diagram.set_axis_off()
    _boxes(panels[1], tree, X, y)


def depth(panels: Sequence[Axes], limit: int) -> None:
    draw = SeededDraws("disc")
    X = draw.uniform(0, 1, (4160, 2))
    y = ((((X - 0.5) ** 2).sum(axis=1) < 0.14) ^ (draw.integers(0, 6, len(X)) == 0)).astype(np.int64)
    seen, depths = np.arange(len(X)) < 160, range(1, DEEPEST + 1)
    fits = [decision_tree(X[seen], y[seen], max_depth=most, queries=X) for most in depths]
    _boxes(panels[0], fits[limit - 1]["tree"], X[seen], y[seen])
    panels[0].set_title(f"{(fits[limit - 1]['tree']['feature'] < 0).sum()} leaves")
    for rows, label, style in ((seen, "training rows", "--"), (~seen, "new rows", "-")):
        accuracies = [np.mean((fit["predictions"] == y)[rows]) for fit in fits]
        panels[1].plot(depths, accuracies, style, color=INK, linewidth=1.5, label=label)
        panels[1].plot(limit, accuracies[limit - 1], "o", color=INK)
    panels[1].axvline(limit, color=GREY, linewidth=0.8)
    panels[1].set(xlabel="depth", ylabel="accuracy", ylim=(0.5, 1.02), xticks=depths[1::2])
    panels[1].legend(loc="lower right")


def staircase(panels: Sequence[Axes]) -> None:
    draw = SeededDraws("staircase")
    X = draw.uniform(0, 1, (140, 2))
    labels = (X[:, 1] > X[:, 0]).astype(np.int64)
    _boxes(panels[0], decision_tree(X, labels)["tree"], X, labels)
    panels[0].plot([0, 1], [0, 1], "--", color=INK, linewidth=1.2)

    x, grid = np.linspace(0, 6, 19)[:, None], np.linspace(0, 9, 181)[:, None]
    y = x[:, 0] + 0.3 * draw.bell(len(x))
    steps = regression_tree(x, y, max_depth=2, queries=grid)["predictions"]
    panels[1].plot(grid, steps, color=BLUE, drawstyle="steps-mid", label="tree of depth 2")
    panels[1].plot(
        grid, least_squares(x, y, queries=grid)["predictions"], "--", color=INK, lw=1.2, label="line"
    )
    panels[1].plot(x, y, "o", color=INK, markersize=3.5)
    panels[1].set(xlabel="x", ylabel="y")
    panels[1].legend(loc="upper left")

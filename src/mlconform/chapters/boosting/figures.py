"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, INK, ORANGE
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.boosting import adaboost, gradient_boosting
from mlconform_reference.trees import tree_values


def _disc(rows: int, seed: str) -> tuple[Floats, Ints]:
    X = SeededDraws(seed).uniform(-1, 1, (rows, 2))
    return X, (np.hypot(*X.T) < 0.75).astype(np.int64)


def adaboost_rounds(axes: Axes, rounds: int) -> None:
    X, y = _disc(70, "disc")
    axis = np.linspace(-1.1, 1.1, 221)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    inside = adaboost(X, y, rounds, queries=grid)["predictions"].reshape(len(axis), -1)
    fit = adaboost(X, y, rounds)
    weights = np.exp(-(2 * y - 1) * fit["scores"])
    areas = 22 * weights / weights.mean()
    axes.contourf(axis, axis, inside, levels=[0.5, 1.5], colors=[ORANGE], alpha=0.15)
    for label, colour, marker in ((1, ORANGE, "o"), (0, BLUE, "s")):
        own = y == label
        axes.scatter(X[own, 0], X[own, 1], s=areas[own], color=colour, marker=marker, linewidths=0)
    wrong = np.sum(fit["predictions"] != y)
    axes.set(aspect="equal", xticks=[], yticks=[], title=f"{wrong} of {len(y)} points wrong")


def error_bound(axes: Axes) -> None:
    X, y = _disc(70, "disc")
    fit, rounds = adaboost(X, y, 50), np.arange(1, 51)
    errors = fit["member_errors"]
    axes.plot(
        rounds, np.cumprod(2 * np.sqrt(errors * (1 - errors))), color=INK, label="bound: the product of Z"
    )
    for (rows, labels), colour, name in (((X, y), BLUE, "training"), (_disc(4000, "fresh"), ORANGE, "fresh")):
        votes = np.array([2 * tree_values(stump, rows) - 1 for stump in fit["trees"]])
        scores = np.cumsum(fit["member_weights"][:, None] * votes, axis=0)
        axes.plot(
            rounds, np.mean((scores > 0) != labels, axis=1), color=colour, label=f"error on {name} points"
        )
    axes.set(xlabel="rounds", ylabel="share of points", ylim=(0, 1))
    axes.legend(loc="upper right")


def residual_fitting(panels: Sequence[Axes], rounds: int) -> None:
    x, grid = np.linspace(0, 1, 25), np.linspace(0, 1, 300)
    y = np.sin(2 * np.pi * x) + 0.15 * SeededDraws("staircase").bell(len(x))
    fit = gradient_boosting(x[:, None], y, rounds + 1, learning_rate=0.5)
    *earlier, following = fit["trees"]
    on_rows, on_grid = (
        fit["initial_score"] + sum(tree_values(tree, at[:, None]) for tree in earlier) for at in (x, grid)
    )
    left, right = panels
    left.plot(grid, on_grid, color=BLUE)
    left.plot(x, y, "o", color=INK, markersize=4)
    left.set(xlabel="x", ylim=(-1.4, 1.4), title="the sum so far")
    right.axhline(0, color=GREY, linewidth=0.8)
    right.plot(grid, 2 * tree_values(following, grid[:, None]), color=ORANGE)
    right.plot(x, y - on_rows, "o", color=INK, markersize=4)
    right.set(xlabel="x", ylim=(-1.4, 1.4), title="its residuals, and the next stump")


def class_rounds(axes: Axes, rounds: int) -> None:
    y, grid = np.repeat([0, 1, 2], [14, 10, 12]), np.linspace(-1.5, 4.5, 300)
    x = 1.5 * y + 0.55 * SeededDraws("three groups").bell(len(y))
    fit = gradient_boosting(x[:, None], y, rounds, loss="logistic", learning_rate=0.3, queries=grid[:, None])
    for label, (colour, marker) in enumerate(((BLUE, "s"), (ORANGE, "o"), (INK, "^"))):
        axes.plot(grid, fit["class_probabilities"][:, label], color=colour)
        own = x[y == label]
        axes.plot(own, np.full(len(own), -0.05 - 0.04 * label), marker, color=colour, markersize=4)
    axes.set(xlabel="x", ylabel="probability", ylim=(-0.18, 1.02))

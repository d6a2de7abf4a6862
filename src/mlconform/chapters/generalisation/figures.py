"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, ORANGE
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.generalisation import k_fold, min_max_scale, select_hyperparameter, standardize
from mlconform_reference.regression import polynomial_regression


def validation_curve(axes: Axes, rows: int) -> None:
    draw, degrees = SeededDraws("validation curve"), np.arange(1, 12)
    x, fresh = np.linspace(0, 1, rows), draw.uniform(0, 1, 400)
    y_fresh, y = (np.sin(2 * np.pi * at) + 0.3 * draw.bell(len(at)) for at in (fresh, x))
    fits = [polynomial_regression(x, y, int(degree), queries=fresh) for degree in degrees]
    train = [np.mean((fit["fitted"] - y) ** 2) for fit in fits]
    validation = [np.mean((fit["predictions"] - y_fresh) ** 2) for fit in fits]
    best = select_hyperparameter(validation)["index"]
    axes.fill_between(degrees, train, validation, color=GREY, alpha=0.15, linewidth=0, label="gap")
    axes.plot(degrees, train, color=BLUE, label="training error")
    axes.plot(degrees, validation, color=ORANGE, label="validation error")
    axes.plot(degrees[best], validation[best], "o", color=ORANGE, markersize=9, label="chosen")
    axes.set(xlabel="degree of the polynomial", ylabel="mean squared error", ylim=(0, 0.5), xticks=degrees)
    axes.legend(loc="upper center", ncols=2)


def before_and_after(panels: Sequence[Axes]) -> None:
    draw = SeededDraws("incomes")
    X = np.column_stack([45 + 10 * draw.bell(40), 20 + 18 * draw.bell(40) ** 2])
    queries = np.column_stack([62 + 4 * draw.bell(8), 70 + 10 * draw.bell(8)])
    result = standardize(X, queries=queries)
    views = (("raw", X, queries), ("standardised", result["standardized"], result["transformed"]))
    for axes, (title, train, new) in zip(panels, views):
        axes.axvline(train[:, 0].mean(), color=GREY, linewidth=0.6)
        axes.axhline(train[:, 1].mean(), color=GREY, linewidth=0.6)
        axes.plot(*train.T, "o", color=BLUE, markersize=4)
        axes.plot(*new.T, "s", color=ORANGE, markersize=4)
        axes.set(title=title, xlabel="age", ylabel="income")


def folds_in_turn(axes: Axes, k: int) -> None:
    rounds = k_fold(np.arange(14), k)
    for field, label, colour, marker in (
        ("train", "training", BLUE, "o"),
        ("validation", "validation", ORANGE, "s"),
    ):
        cells = [(row, turn) for turn, rows in enumerate(rounds[field]) for row in rows]
        axes.plot(*np.transpose(cells), marker, color=colour, markersize=7, label=label)
    axes.set(xlabel="row", ylabel="round", xticks=range(14), yticks=range(k), ylim=(k - 0.4, -0.6))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def squeezed_by_an_outlier(axes: Axes, greatest: int) -> None:
    raw = np.append(np.arange(11), greatest)
    scaled = min_max_scale(raw[:, None])["scaled"][:, 0]
    axes.plot(scaled[:-1], raw[:-1], "o", color=BLUE, label="the values 0 to 10")
    axes.plot(scaled[-1], 11, "s", color=ORANGE, label=f"the value {greatest}")
    axes.set(xlabel="scaled value", ylabel="row", xlim=(-0.05, 1.05))
    axes.legend(loc="lower right")

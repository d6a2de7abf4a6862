"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, ORANGE
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.generalisation import select_hyperparameter, standardize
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

"""The three species of Iris, and the regions that a classifier gives them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from mlconform.chapters.palette import BLUE, GREEN, INK, ORANGE
from mlconform.document.examples import data_sets
from mlconform.numerics.arrays import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SPECIES = (("setosa", "s", BLUE), ("versicolor", "o", ORANGE), ("virginica", "^", GREEN))


def flowers() -> tuple[Floats, Ints]:
    petals = data_sets()["petals"]
    return np.column_stack([petals.length, petals.width]), petals.species


def plot_regions(axes: "Axes", scores_of: Callable[[Floats], Floats]) -> None:
    """Draw the flowers, and outline where each class has the largest score."""
    X, y = flowers()
    lengths, widths = np.meshgrid(np.linspace(0.5, 7.3, 69), np.linspace(-0.1, 2.9, 61))
    scores = scores_of(np.column_stack([lengths.ravel(), widths.ravel()]))
    for k, (name, marker, colour) in enumerate(SPECIES):
        lead = scores[:, k] - np.delete(scores, k, axis=1).max(axis=1)
        axes.contour(lengths, widths, lead.reshape(lengths.shape), [0], colors=INK, linewidths=1)
        axes.plot(*np.unique(X[y == k], axis=0).T, marker, color=colour, markersize=3.5, label=name)
    axes.set(xlabel="petal length (cm)", ylabel="petal width (cm)")

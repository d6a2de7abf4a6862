"""What the figures of several chapters draw."""

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, ORANGE
from mlconform.numerics.arrays import Floats, Ints

XOR_ROWS, XOR_LABELS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def plot_classes(axes: Axes, X: Floats, y: Ints, size: float = 7) -> None:
    for label, marker, colour in ((0, "s", BLUE), (1, "o", ORANGE)):
        axes.plot(*X[y == label].T, marker, color=colour, markersize=size, label=f"class {label}")

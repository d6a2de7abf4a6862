"""The chapter's figures, computed by the reference."""

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, ORANGE
from mlconform_reference.entropy import entropy, gini


def impurity_curves(axes: Axes) -> None:
    # The points crowd toward the ends, where the entropy is steepest.
    share = np.sin(np.linspace(0, np.pi / 2, 81)) ** 2
    axes.plot(share, [entropy([p, 1 - p]) for p in share], color=BLUE, label="entropy, in bits")
    axes.plot(share, [gini([p, 1 - p]) for p in share], color=ORANGE, label="Gini impurity")
    axes.plot([0, 0.5, 1], [0, 0.5, 0], "--", color=GREY, linewidth=1.2, label="error rate")
    axes.set(xlabel="share of class 1", ylabel="impurity", ylim=(0, 1.05))
    axes.legend(loc="lower center")

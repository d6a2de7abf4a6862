"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, ORANGE
from mlconform_reference.odds import logit, sigmoid


def logit_and_sigmoid(panels: Sequence[Axes]) -> None:
    left, right = panels
    z, marked = np.linspace(-6, 6, 121), np.array([0.1, 0.5, 0.9])
    left.axhline(0, color=GREY, linewidth=0.6)
    left.plot(sigmoid(z), z, color=BLUE)
    left.plot(marked, logit(marked), "o", color=ORANGE)
    left.set(title="logit", xlabel="probability p", ylabel="score z")
    right.axvline(0, color=GREY, linewidth=0.6)
    right.plot(z, sigmoid(z), color=BLUE)
    right.plot(logit(marked), marked, "o", color=ORANGE)
    right.set(title="sigmoid", xlabel="score z", ylabel="probability p")

"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREEN, GREY, ORANGE, PURPLE
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.sparse import elastic_net, lasso


def paths(panels: Sequence[Axes]) -> None:
    draw = SeededDraws("paths")
    X = draw.bell((30, 4))
    y = X @ [2, -1.2, 0.5, 0] + draw.bell(30) / 2
    penalties = np.geomspace(0.01, 30, 70)
    for axes, title, ratio in zip(panels, ["ridge", "lasso"], [0, 1]):
        weights = np.array([elastic_net(X, y, penalty, ratio)["weights"] for penalty in penalties])
        axes.axhline(0, color=GREY, linewidth=0.6)
        for column, colour in enumerate([BLUE, ORANGE, GREEN, PURPLE]):
            axes.plot(penalties, weights[:, column], color=colour, label=f"column {column}")
        axes.set(xscale="log", xlabel="penalty", title=title)
    panels[0].set_ylabel("weight")
    panels[1].legend(loc="upper right")


def kink(axes: Axes, penalty: float) -> None:
    w = np.linspace(-1, 2, 301)
    [best] = lasso([[-1], [1]], [-1, 1], penalty)["weights"]
    axes.plot(w, (1 - w) ** 2 / 2, "--", color=GREY, label="squares")
    axes.plot(w, penalty * np.abs(w), ":", color=GREEN, label="penalty")
    axes.plot(w, (1 - w) ** 2 / 2 + penalty * np.abs(w), color=BLUE, label="their sum")
    axes.plot(best, (1 - best) ** 2 / 2 + penalty * best, "o", color=ORANGE, label="minimum")
    axes.set(ylim=(-0.1, 2), xlabel="w", title=f"best weight {best:.2f}")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))

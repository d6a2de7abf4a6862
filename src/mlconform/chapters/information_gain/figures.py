"""The chapter's figures, computed by the reference."""

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, ORANGE
from mlconform.document.examples import data_sets
from mlconform_reference.information_gain import information_gain

_VALUES = {
    "Age": ["young", "middle", "old"],
    "Has_job": ["false", "true"],
    "Credit_rating": ["fair", "good", "excellent"],
    "Own_house": ["false", "true"],
}


def loan_branches(axes: Axes) -> None:
    loan = data_sets()["loan"]
    for height, (name, words) in enumerate(_VALUES.items()):
        values = getattr(loan, name)
        order = np.lexsort([loan.Class, values])
        # Each branch starts one empty place after the last.
        places = np.arange(len(order)) + values[order]
        for label, (marker, colour, meaning) in enumerate(
            [("X", ORANGE, "refused"), ("o", BLUE, "approved")]
        ):
            at = places[loan.Class[order] == label]
            legend = None if height else meaning
            axes.plot(at, np.full(len(at), height), marker, color=colour, markersize=9, label=legend)
        for value, word in enumerate(words):
            axes.text(places[values[order] == value].mean(), height + 0.22, word, ha="center", fontsize=9)
        axes.text(17.2, height, f"gain {information_gain(values, loan.Class):.3f}", va="center")
    axes.set(xlim=(-0.7, 20), ylim=(-0.9, 3.6), xticks=[], yticks=range(4), yticklabels=list(_VALUES))
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.tick_params(length=0)
    axes.legend(loc="lower center", ncols=2)

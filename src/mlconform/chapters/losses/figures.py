"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREEN, INK, ORANGE
from mlconform_reference import losses


def margin_losses(panels: Sequence[Axes]) -> None:
    left, right = panels
    smooth = np.linspace(-2, 3, 51)
    corners = np.array([-2, 0, 1e-9, 1 - 1e-9, 1, 3])
    left.plot(corners, losses.zero_one_loss(corners), color=INK, label="0-1")
    left.plot(corners, losses.hinge_loss(corners), color=ORANGE, label="hinge")
    left.plot(smooth, losses.logistic_loss(smooth), color=BLUE, label="logistic, in nats")
    in_bits = losses.logistic_loss(smooth) / np.log(2)
    left.plot(smooth, in_bits, "--", color=BLUE, linewidth=1.2, label="logistic, in bits")
    left.set(title="loss", xlabel="margin m")
    left.legend()
    right.plot([-2, -0.06, np.nan, 0.06, 3], np.zeros(5), color=INK)
    right.plot(corners, losses.hinge_subgradient(corners), color=ORANGE)
    right.plot(smooth, losses.logistic_gradient(smooth), color=BLUE)
    right.set(title="slope", xlabel="margin m")


def ruler_at_the_kink(axes: Axes, slope: float) -> None:
    margins = np.array([-1, 1, 3])
    hinge, ruler = losses.hinge_loss(margins), slope * (margins - 1)
    below = np.all(ruler <= hinge)
    axes.plot(margins, hinge, color=ORANGE, linewidth=3, label="hinge")
    axes.plot(margins, ruler, "--", color=GREEN if below else INK, label="line through the kink")
    axes.set(title="stays below" if below else "cuts the graph", xlabel="margin m", ylim=(-1.5, 2.5))
    axes.legend(loc="upper right")


def walk_to_the_stop(axes: Axes, last_weight: int) -> None:
    values, weights = np.array([1, 2, 4, 9]), np.array([1, 1, 1, last_weight])
    stops = np.arange(11)
    walks = np.abs(stops[:, None] - values) @ weights
    best = walks == walks.min()
    axes.plot(stops, walks, color=BLUE)
    axes.plot(stops[best], walks[best], "o-", color=GREEN, linewidth=4, label="medians")
    axes.scatter(values, np.full(len(values), 2), 50 * weights, color=INK, label="values, by weight")
    axes.set(xlabel="position t", ylabel="total distance", xticks=values, ylim=(0, 45))
    axes.legend(loc="upper center", ncols=2)


def prices_of_a_forecast(axes: Axes) -> None:
    p = np.linspace(0.01, 1, 100)
    for loss, label, colour in (
        (losses.log_loss, "log loss", BLUE),
        (losses.brier_score, "Brier score", ORANGE),
    ):
        axes.plot(p, [loss([1], [each]) for each in p], color=colour, label=label)
    axes.set(xlabel="probability given to the true class", ylabel="loss", ylim=(0, 3))
    axes.legend()

"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, INK, ORANGE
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

"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.iris import SPECIES, flowers, plot_regions
from mlconform_reference.generative import gaussian_naive_bayes, linear_discriminant


def bells_and_posterior(panels: Sequence[Axes], prior: float) -> None:
    X, y = flowers()
    lengths, priors = np.linspace(0.8, 7.2, 161), [(1 - prior) / 2, (1 - prior) / 2, prior]
    fit = gaussian_naive_bayes(X[:, :1], y, priors=priors, queries=lengths[:, None])
    for k, (name, _, colour) in enumerate(SPECIES):
        panels[0].plot(lengths, np.exp(fit["scores"][:, k]), color=colour, label=name)
        panels[1].plot(lengths, fit["probabilities"][:, k], color=colour)
    panels[0].set(title="prior times likelihood", xlabel="petal length (cm)", ylim=(0, 1.2))
    panels[1].set(title="posterior", xlabel="petal length (cm)")
    panels[0].legend(loc="upper right")


def generative_regions(panels: Sequence[Axes]) -> None:
    X, y = flowers()
    plot_regions(panels[0], lambda grid: gaussian_naive_bayes(X, y, queries=grid)["scores"])
    plot_regions(panels[1], lambda grid: linear_discriminant(X, y, queries=grid)["scores"])
    panels[0].set(title="Gaussian naive Bayes")
    panels[1].set(title="linear discriminant")

"""The page's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlconform.chapters.comparison.models import MODELS, ROWS, on_fresh_points, sample
from mlconform.chapters.palette import BLUE, GREY, ORANGE

_PLACES = np.arange(len(MODELS))


def _boundaries(axes: Axes, rule: str) -> None:
    X, y = sample(rule, ROWS)
    axis = np.linspace(-2, 2, 90)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    axes.set_axis_off()
    figure = axes.figure
    assert isinstance(figure, Figure)
    # The drawing for a phone is narrow, so it gets more rows.
    rows, columns = (2, 4) if figure.get_figwidth() > 6 else (4, 2)
    figure.set_figheight(1.7 * rows)
    for place, (name, model) in enumerate(MODELS.items()):
        row, column = divmod(place, columns)
        panel = axes.inset_axes((column / columns, 1 - (row + 1) / rows, 0.96 / columns, 0.86 / rows))
        labels = model(X, y, grid).labels.reshape(len(axis), -1)
        panel.contourf(axis, axis, labels, levels=[0.5, 1.5], colors=[ORANGE], alpha=0.2)
        for label, colour, marker in ((1, ORANGE, "o"), (0, BLUE, "s")):
            panel.plot(X[y == label, 0], X[y == label, 1], marker, color=colour, markersize=2.4, mew=0)
        panel.set(aspect="equal", xticks=[], yticks=[], xlim=(-2, 2), ylim=(-2, 2))
        panel.set_title(f"{name} {on_fresh_points(name, rule)[0]:.0%}", pad=3)
        panel.spines[:].set_visible(True)


def slope_boundaries(axes: Axes) -> None:
    _boundaries(axes, "slope")


def disc_boundaries(axes: Axes) -> None:
    _boundaries(axes, "disc")


def quadrant_boundaries(axes: Axes) -> None:
    _boundaries(axes, "quadrants")


def _paired_bars(axes: Axes, series: dict[str, Sequence[float]], number: str) -> None:
    for (label, values), shift, colour in zip(series.items(), (-0.2, 0.2), (BLUE, ORANGE)):
        bars = axes.barh(_PLACES + shift, values, 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt=number, padding=3, fontsize=9)
    axes.set_yticks(_PLACES, list(MODELS))
    axes.invert_yaxis()
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def _counts(axes: Axes, measure: str, label: str) -> None:
    series = {
        f"{rows:,} rows": [getattr(on_fresh_points(name, "disc", rows)[1], measure) for name in MODELS]
        for rows in (ROWS, 10 * ROWS)
    }
    _paired_bars(axes, dict(series), "{:,.0f}")
    axes.set(xscale="log", xlim=(1, 1e5), xlabel=label)
    axes.set_xticks(10 ** np.arange(6), [f"{10**power:,}" for power in range(6)])
    axes.minorticks_off()


def model_sizes(axes: Axes) -> None:
    _counts(axes, "size", "numbers in the model")


def prediction_work(axes: Axes) -> None:
    _counts(axes, "work", "numbers read for one prediction")


def change_of_units(axes: Axes) -> None:
    series = {
        label: [on_fresh_points(name, "slope", stretch=stretch)[0] for name in MODELS]
        for label, stretch in (("the same unit for both features", 1), ("one feature divided by 100", 0.01))
    }
    _paired_bars(axes, dict(series), "{:.0%}")
    axes.axvline(0.5, color=GREY, linewidth=0.8, linestyle="--")
    axes.set(xlim=(0, 1.08), xlabel="accuracy on fresh points")

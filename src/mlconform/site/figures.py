"""Draws a figure as inline SVG that follows the page's theme, with a slider if it has frames."""

import html
import importlib
import io
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from mlconform.chapters.palette import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, RED, THEMED
from mlconform.document.blocks import FigureBlock
from mlconform.text import short_number

_STYLE: Any = {
    "svg.fonttype": "none",
    "font.size": 10.5,
    "axes.titlesize": 10.5,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, RED]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": False,
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    **dict.fromkeys(["axes.facecolor", "figure.facecolor", "legend.facecolor"], "none"),
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color", "grid.color", "patch.edgecolor"], GREY),
    "patch.facecolor": PAPER,
}


def _svg(chapter: str, block: FigureBlock, frame: Sequence[float], narrow: bool) -> str:
    """The narrow drawing is for a phone. Its panels are stacked, so that its letters keep their size."""
    draw = getattr(importlib.import_module(f"mlconform.chapters.{chapter}.figures"), block.name)
    wide_inches = (6.4 if block.panels == 1 else 7.2, 3.4)
    narrow_inches = (4.3, 3.4 if block.panels == 1 else 2.8 * block.panels)
    text = io.StringIO()
    with matplotlib.rc_context({**_STYLE, "svg.hashsalt": f"{block.name}{frame}{narrow}"}):
        figure = Figure(figsize=narrow_inches if narrow else wide_inches, layout="constrained")
        draw(figure.subplots(*((block.panels, 1) if narrow else (1, block.panels))), *frame)
        if narrow:
            _wrap_titles(figure)
            _move_legends_below(figure)
            # The ticks change as the panel shrinks, so one pass of the layout can leave labels outside.
            ConstrainedLayoutEngine().execute(figure)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = text.getvalue()[text.getvalue().index("<svg") :]
    svg = re.sub(
        r'<style.*?</style>|<!--.*?-->|(?<=<g) id="[^"]*"| (width|height)="[\d.]+pt"', "", svg, flags=re.S
    )
    svg = with_short_paths(svg).replace("<svg", f'<svg class="{"narrow" if narrow else "wide"}"', 1)

    def themed(match: re.Match[str]) -> str:
        if match[0] not in THEMED:
            raise ValueError(f"the figure {block.name} uses {match[0]}, which is not in the palette")
        return f"var(--figure-{THEMED[match[0]]})"

    return " ".join(re.sub(r"(?<=: )#[0-9a-f]{6}", themed, svg).split())


def _wrap_titles(figure: Figure) -> None:
    for text in (text for axes in figure.axes for text in (axes.title, axes.xaxis.label)):
        if "$" not in text.get_text():
            text.set_text("\n".join(textwrap.fill(line, 40) for line in text.get_text().split("\n")))


def _move_legends_below(figure: Figure) -> None:
    """Beside a narrow panel a legend would squeeze it, and inside it would cover the data."""
    for axes in figure.axes:
        if legend := axes.get_legend():
            labels = [text.get_text() for text in legend.get_texts()]
            columns = 2 if max(map(len, labels)) <= 18 else 1
            place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.22), "ncols": columns}
            axes.legend(
                filter(None, legend.legend_handles), labels, title=legend.get_title().get_text(), **place
            )
            figure.set_figheight(figure.get_figheight() + 0.22 * len(labels) / columns)


def with_short_paths(svg: str) -> str:
    """Keep two decimals in the coordinates of paths, which are most of the bytes, and touch no label."""
    return re.sub(r'(?<= d=")[^"]*', lambda path: re.sub(r"(\.\d\d)\d+", r"\1", path[0]), svg)


def _frame(chapter: str, block: FigureBlock, attributes: str = "", *frame: float) -> str:
    drawings = "".join(_svg(chapter, block, frame, narrow) for narrow in (False, True))
    words = html.escape(" ".join(block.alt.split()))
    return f'<div class="frame" role="img" aria-label="{words}"{attributes}>{drawings}</div>'


def figure_html(chapter: str, block: FigureBlock) -> str:
    slider = block.slider
    if slider is None:
        return f'<figure class="figure" data-search-exclude>{_frame(chapter, block)}</figure>'
    frames = "".join(
        _frame(
            chapter,
            block,
            f' data-value="{short_number(value)}"' + " hidden" * (index != slider.start),
            value,
        )
        for index, value in enumerate(slider.values)
    )
    label, value = html.escape(slider.label), short_number(slider.values[slider.start])
    control = (
        f'<label>{label} <input type="range" min="0" max="{len(slider.values) - 1}" value="{slider.start}" '
        f'aria-label="{label}" aria-valuetext="{value}" autocomplete="off"> '
        f'<output aria-hidden="true">{value}</output></label>'
    )
    return f'<figure class="figure" data-search-exclude>{frames}{control}</figure>'

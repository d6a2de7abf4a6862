"""Draws a figure as inline SVG that follows the page's theme, with a slider if it has frames."""

import html
import importlib
import io
import re
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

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


def _svg(chapter: str, block: FigureBlock, *frame: float) -> str:
    draw = getattr(importlib.import_module(f"mlconform.chapters.{chapter}.figures"), block.name)
    text = io.StringIO()
    with matplotlib.rc_context({**_STYLE, "svg.hashsalt": f"{block.name}{frame}"}):
        figure = Figure(figsize=(6.4 if block.panels == 1 else 7.2, 3.4), layout="constrained")
        draw(figure.subplots(1, block.panels), *frame)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = text.getvalue()[text.getvalue().index("<svg") :]
    svg = re.sub(
        r'<style.*?</style>|<!--.*?-->|(?<=<g) id="[^"]*"| (width|height)="[\d.]+pt"', "", svg, flags=re.S
    )
    svg = re.sub(r"(\.\d\d)\d+(?= )", r"\1", svg) if "scale(" not in svg else svg

    def themed(match: re.Match[str]) -> str:
        if match[0] not in THEMED:
            raise ValueError(f"the figure {block.name} uses {match[0]}, which is not in the palette")
        return f"var(--figure-{THEMED[match[0]]})"

    return " ".join(re.sub(r"(?<=: )#[0-9a-f]{6}", themed, svg).split())


def figure_html(chapter: str, block: FigureBlock) -> str:
    picture = f'<div class="frame" role="img" aria-label="{html.escape(" ".join(block.alt.split()))}"'
    slider = block.slider
    if slider is None:
        return f'<div class="figure" data-search-exclude>{picture}>{_svg(chapter, block)}</div></div>'
    frames = "".join(
        f'{picture} data-value="{short_number(value)}"{"" if index == slider.start else " hidden"}>'
        f"{_svg(chapter, block, value)}</div>"
        for index, value in enumerate(slider.values)
    )
    control = (
        f'<label>{html.escape(slider.label)} <input type="range" min="0" max="{len(slider.values) - 1}" '
        f'value="{slider.start}" autocomplete="off"> '
        f"<output>{short_number(slider.values[slider.start])}</output></label>"
    )
    return f'<div class="figure" data-search-exclude>{frames}{control}</div>'

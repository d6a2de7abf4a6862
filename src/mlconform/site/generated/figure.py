"""A chapter's figure, on another page."""

from mlconform.document.blocks import FigureBlock
from mlconform.document.spec import spec
from mlconform.site.figures import figure_html


def render(chapter: str, name: str) -> str:
    [block] = [block for block in spec().chapters[chapter].blocks(FigureBlock) if block.name == name]
    return figure_html(chapter, block)

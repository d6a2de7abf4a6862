"""The Python-Markdown extension that turns the spec's blocks into pages."""

import html
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from mlconform.document.examples import CHECKED_NUMBER
from mlconform.document.latex import Printer
from mlconform.document.spec import spec
from mlconform.site.blocks import Renderer
from mlconform.site.generated import matrix
from mlconform.site.glossary import with_anchors
from mlconform.site.links import chapter_link
from mlconform.site.markup import typeset_numbers
from mlconform.site.theorems import typeset_claims
from mlconform.text import without_latex

# A longer fence quotes blocks without rendering them.
_FENCE = re.compile(r"^(`{3,})(\w*)[^\n]*\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
_QUOTED_OR_NUMBER = re.compile(rf"`` `.*?` ``|{CHECKED_NUMBER.pattern}")
_FORMULA = re.compile(
    r'<(?P<tag>span|div) class="arithmatex">\s*\\[(\[](?P<latex>.*?)\\[)\]]\s*</\1>', re.DOTALL
)
_SHORT_FORMULA = 40
_FOR_IMPLEMENTERS = re.compile(r"^## (Operations|Requirements|How a fit is judged|Judging .*)$", re.MULTILINE)


def _in_two_tabs(chapter: str, text: str, keep_html: Callable[[str], str]) -> str:
    """Put the lesson and the rest in two tabs. The style sheet shows the one that holds the link's target."""
    boundary = _FOR_IMPLEMENTERS.search(text)
    if not boundary:
        return text
    title, _, lesson = text[: boundary.start()].lstrip().partition("\n")
    order = list(spec().chapters)
    following = order[order.index(chapter) + 1 :]
    onward = f" To read on, go to **{chapter_link(following[0], folder='')}**." if following else ""
    tabs = '<a href="#lesson">Lesson</a> <a href="#for-implementers">For implementers</a>'
    parts = [
        title,
        keep_html(f'<nav class="halves">{tabs}</nav>'),
        keep_html('<div id="lesson">'),
        lesson,
        f"The lesson ends here.{onward}\n{{ .signpost }}",
        keep_html('</div><div id="for-implementers">'),
        text[boundary.start() :],
        keep_html("</div>"),
    ]
    return "\n\n".join(parts)


class _SpecBlocks(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        titles = {f"# {chapter.title}": name for name, chapter in spec().chapters.items()}
        chapter = titles.get(next(filter(None, lines), ""))
        renderer = Renderer(chapter or "notation", self.md.htmlStash.store)

        def block(match: re.Match[str]) -> str:
            rendered = chapter or match[2] == "generated"
            return (rendered and renderer.render(match[2], match[3])) or match[0]

        text = with_anchors(_FENCE.sub(block, "\n".join(lines)))
        if chapter and (verdicts := matrix.render(chapter)):
            text += f"\n\n## How real libraries do\n\n{verdicts}\n"
        if chapter:
            text = typeset_claims(text, Printer.for_chapter(chapter))
            text = _in_two_tabs(chapter, text, self.md.htmlStash.store)
        return _QUOTED_OR_NUMBER.sub(self._number, text).split("\n")

    def _number(self, match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        source = html.escape(" ".join(match[2].split()))
        return self.md.htmlStash.store(
            f'<span class="checked" title="Checked: {source}">{typeset_numbers(html.escape(match[1]))}</span>'
        )


class _SearchableMaths(Postprocessor):
    """Search indexes a page's text. So a short formula is spelled out there, and a long one is left out."""

    def run(self, text: str) -> str:
        return _FORMULA.sub(self._formula, text)

    def _formula(self, match: re.Match[str]) -> str:
        tag, latex = match["tag"], html.unescape(match["latex"].strip())
        is_short = tag == "span" and len(latex) <= _SHORT_FORMULA
        shown = html.escape(_spelled(latex) if is_short else latex)
        marks = f'data-latex="{html.escape(latex)}"' + " data-search-exclude" * (not is_short)
        return f'<{tag} class="arithmatex" {marks}>{shown}</{tag}>'


@cache
def _spelled(latex: str) -> str:
    return without_latex(f"${latex}$")


class SpecExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # After whitespace is normalised, and before fences become code.
        md.preprocessors.register(_SpecBlocks(md), "mlconform", 28)
        md.postprocessors.register(_SearchableMaths(md), "mlconform", 0)


def makeExtension(**config: Any) -> SpecExtension:
    return SpecExtension(**config)

"""Keeps LaTeX out of the search, which indexes a page's text."""

import html
import re
from functools import cache

from markdown.postprocessors import Postprocessor

from mlconform.text import without_latex

_FORMULA = re.compile(
    r'<(?P<tag>span|div) class="arithmatex">\s*\\[(\[](?P<latex>.*?)\\[)\]]\s*</\1>', re.DOTALL
)
_SHORT_FORMULA = 40


class SearchableMaths(Postprocessor):
    """A short formula is spelled out, and a long one is left out."""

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

"""The Python-Markdown extension that turns the spec's blocks into pages."""

import html
import re
from typing import Any

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from mlconform.document.examples import CHECKED_NUMBER
from mlconform.document.latex import Printer
from mlconform.document.spec import spec
from mlconform.site.blocks import Renderer
from mlconform.site.generated import matrix
from mlconform.site.glossary import with_anchors
from mlconform.site.markup import typeset_numbers
from mlconform.site.searchable import SearchableMaths
from mlconform.site.tabs import in_two_tabs
from mlconform.site.theorems import typeset_claims

# A longer fence quotes blocks without rendering them.
_FENCE = re.compile(r"^(`{3,})(\w*)[^\n]*\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
_QUOTED_OR_NUMBER = re.compile(rf"`` `.*?` ``|{CHECKED_NUMBER.pattern}")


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
            text = in_two_tabs(chapter, text, self.md.htmlStash.store)
        return _QUOTED_OR_NUMBER.sub(self._number, text).split("\n")

    def _number(self, match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        source = html.escape(" ".join(match[2].split()))
        return self.md.htmlStash.store(
            f'<span class="checked" title="Checked: {source}">{typeset_numbers(html.escape(match[1]))}</span>'
        )


class SpecExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # After whitespace is normalised, and before fences become code.
        md.preprocessors.register(_SpecBlocks(md), "mlconform", 28)
        md.postprocessors.register(SearchableMaths(md), "mlconform", 0)


def makeExtension(**config: Any) -> SpecExtension:
    return SpecExtension(**config)

"""Every chapter's misconceptions on one page, at the root of the site."""

from mlconform.document.blocks import MisconceptionBlock
from mlconform.document.latex import Printer
from mlconform.document.spec import spec
from mlconform.site.blocks import misconception_box
from mlconform.site.links import quoted
from mlconform.site.theorems import typeset_claims


def render() -> str:
    parts, count = [], 0
    for name, chapter in spec().chapters.items():
        found = chapter.blocks(MisconceptionBlock)
        parts += [f"## {chapter.title}"] if found else []
        for block in found:
            count += 1
            title = f"Misconception {count} [in its chapter]({name}.md#{block.id})"
            box = typeset_claims(misconception_box(block, title), Printer.for_chapter(name))
            parts.append(quoted(box, name, folder="spec/"))
    return "\n\n".join(parts)

"""Every chapter's misconceptions on one page, at the root of the site."""

from msgspec.structs import replace

from mlconform.document.blocks import MisconceptionBlock
from mlconform.document.latex import Printer
from mlconform.document.spec import spec
from mlconform.site.blocks import misconception_box
from mlconform.site.links import quoted
from mlconform.site.theorems import typeset_claims

_TEXTS = ("belief", "truth", "counterexample")


def render() -> str:
    parts, count = [], 0
    for name, chapter in spec().chapters.items():
        found = chapter.blocks(MisconceptionBlock)
        parts += [f"## {chapter.title}"] if found else []
        for block in found:
            count += 1
            texts = {key: quoted(getattr(block, key), name, "spec/") for key in _TEXTS}
            home = f"[Read it in its lesson](spec/{name}.md#{block.id})."
            box = misconception_box(replace(block, **texts), f"Misconception {count}", home)
            parts.append(typeset_claims(box, Printer.for_chapter(name)))
    return "\n\n".join(parts)

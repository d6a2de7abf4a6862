"""Every operation, with its inputs and outputs."""

from mlconform.document.signatures import Signature
from mlconform.site.generated._by_chapter import by_chapter
from mlconform.site.interfaces import interface
from mlconform.site.links import quoted
from mlconform.site.markup import operation_heading


def _section(signature: Signature) -> str:
    name, chapter = signature.name, signature.chapter
    aliases = ", ".join(f"`{alias}`" for alias in signature.block.aliases)
    also = f"Often called {aliases}. " if aliases else ""
    text = f"{interface(signature)}\n\n{also}[Its requirements and an example](#{name})."
    return f"{operation_heading(name)}\n\n{quoted(text, chapter)}"


def render() -> str:
    return by_chapter(_section)

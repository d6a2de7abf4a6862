"""Which requirement catches which pitfall."""

from mlconform.chapters import load_pitfalls
from mlconform.document.signatures import Signature
from mlconform.document.spec import spec
from mlconform.site.generated._by_chapter import by_chapter
from mlconform.site.links import FROM_A_SUBFOLDER, pitfall_place, requirement_link
from mlconform.site.markup import operation_heading, table


def _section(signature: Signature) -> str:
    rows = [
        (
            f"{pitfall.mistake} [Code]({FROM_A_SUBFOLDER}{pitfall_place(signature.name, pitfall.name)})",
            "<br>".join(map(requirement_link, pitfall.breaks)),
        )
        for pitfall in load_pitfalls(signature.name)
    ]
    return f"{operation_heading(signature.name)}\n\n{table(['Mistake', 'Caught by'], rows)}"


def render() -> str:
    count = sum(len(load_pitfalls(name)) for name in spec().signatures)
    lead = f"There are {count} pitfalls, if one that serves several operations counts once for each."
    return f"{lead}\n\n{by_chapter(_section)}"

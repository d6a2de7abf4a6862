"""Shows each pitfall with all the code that holds its mistake."""

from collections import defaultdict
from collections.abc import Sequence

from mlconform.chapters import load_pitfalls
from mlconform.site.definitions import PACKAGE, Definition
from mlconform.site.links import pitfall_anchor, requirement_link
from mlconform.site.markup import anchor, boxed, code, permalink
from mlconform.vocabulary.operation import Pitfall


def pitfall_boxes(operations: Sequence[str]) -> str:
    """Show each pitfall once, even if it serves several operations."""
    shared: dict[object, dict[str, Pitfall]] = defaultdict(dict)
    for name in operations:
        for pitfall in load_pitfalls(name):
            shared[pitfall.function.__code__, pitfall.mistake][name] = pitfall
    lead = "In this code, whatever is called `right`, `correct` or `reference` is the reference."
    return "\n\n".join([lead, *map(_box, shared.values())])


def _box(uses: dict[str, Pitfall]) -> str:
    pitfall = next(iter(uses.values()))
    caught = ", ".join(requirement_link(rule, folder="") for use in uses.values() for rule in use.breaks)
    names = ", ".join(f"`{name}`" for name in uses) if len(uses) < 5 else f"{len(uses)} operations"
    first, *others = (pitfall_anchor(name, use.name) for name, use in uses.items())
    return boxed(
        "pitfall",
        f"{names}: {pitfall.mistake} {permalink(first)}{''.join(map(anchor, others))}",
        pitfall.explanation.partition("\n\n")[2],
        code("\n\n\n".join(definition.source for definition in with_helpers(pitfall))),
        f"Caught by {caught}.",
        folded=True,
    )


def with_helpers(pitfall: Pitfall) -> list[Definition]:
    """Return the pitfall and the functions that it reaches, but for the reference, which is right."""
    shown = [Definition.of(pitfall.function)]
    for definition in shown:
        own = [used for used in definition.uses if not used.module.startswith(PACKAGE)]
        shown += [used for used in own if used.is_code and used not in shown]
    return shown

"""Shows the reference's code beside each operation, with all that it uses either shown or linked."""

from dataclasses import dataclass, field
from functools import cache

from mlconform.document.spec import spec
from mlconform.site.definitions import INPUT_CHECKS, PACKAGE, Definition, namespace
from mlconform.site.markup import anchor, boxed, code

_INPUT_CHECKS_LINK = "[the input checks](../reference/input_checks.md)"
# A helper of up to this many lines is quicker to read again than to look up.
_SHORT = 10


@dataclass
class _Listing:
    """The definitions of one box, in reading order, and the links to those that are shown elsewhere."""

    shown: list[Definition] = field(default_factory=list)
    linked: dict[Definition, str] = field(default_factory=dict)


def reference_box(operation: str) -> str:
    listing = _listings(spec().signatures[operation].chapter)[operation]
    links = [f"[`{used.name}`]({place})" for used, place in listing.linked.items()]
    return boxed(
        "reference",
        "The reference",
        anchor(f"{operation}-reference"),
        code("\n\n\n".join(definition.source for definition in listing.shown)),
        f"Shown elsewhere: {', '.join([*links, _INPUT_CHECKS_LINK])}.",
        folded=True,
    )


@cache
def _listings(chapter: str) -> dict[str, _Listing]:
    """Go down a chapter's page. A long helper is shown by the first operation that needs it."""
    operations = {
        namespace(f"{PACKAGE}.{signature.chapter}")[name]: signature.chapter
        for name, signature in spec().signatures.items()
    }
    places = {function: f"{home}.md#{function.name}-reference" for function, home in operations.items()}
    listings = {}
    for function in (function for function, home in operations.items() if home == chapter):
        listing = listings[function.name] = _Listing()
        _follow(function, listing, places)
        places |= {shown: places[function] for shown in listing.shown if shown.source.count("\n") >= _SHORT}
    return listings


def _follow(definition: Definition, listing: _Listing, places: dict[Definition, str]) -> None:
    """Show a definition, and under it each thing that it uses, unless that has a place already."""
    listing.shown.append(definition)
    for used in definition.uses:
        if used.module == INPUT_CHECKS or used in listing.shown:
            continue
        if used in places:
            listing.linked[used] = places[used]
        else:
            _follow(used, listing, places)

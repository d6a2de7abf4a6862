"""The matrix of libraries by operations: all of it, or one chapter's rows."""

from mlconform.document.spec import spec
from mlconform.site.libraries import DEFAULT_RUN, KINDS, libraries, results_of
from mlconform.site.links import operation_link
from mlconform.site.markup import table


def verdict_cell(library: str, operation: str) -> str:
    """Show the gravest finding: its verdict if it can hurt a user, and otherwise its kind."""
    results = results_of(library).runs[DEFAULT_RUN]
    verdict = results.verdicts.get(operation)
    if verdict is None:
        return ""
    found = [
        (rule.level, key, finding)
        for rule in spec().requirements_of[operation]
        if rule.id in results.breaking_points
        for key, finding in libraries()[library].explaining(DEFAULT_RUN, rule.id).items()
    ]
    if not found or verdict not in ("fails", "fragile"):
        return _link(verdict, verdict, library)
    level, key, finding = min(
        found, key=lambda each: (not each[2].can_hurt, each[0] != "core", KINDS.index(each[2].kind))
    )
    if not finding.can_hurt:
        return _link(finding.kind, "harmless", library, f"#{key}")
    verdict = "fails" if level == "core" else "fragile"
    return _link(verdict, verdict, library, f"#{key}")


def _link(text: str, style: str, library: str, place: str = "") -> str:
    return f"[{text}](../libraries/{library}.md{place}){{ .verdict .{style} }}"


def render(chapter: str = "") -> str:
    signatures = [each for each in spec().signatures.values() if chapter in ("", each.chapter)]
    columns = {name: [verdict_cell(name, each.name) for each in signatures] for name in libraries()}
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    names = [operation_link(each.name) for each in signatures]
    header = ["Operation", *(f"[{libraries()[name].title}](../libraries/{name}.md)" for name in columns)]
    rows = table(header, zip(names, *columns.values()))
    return f'<div class="matrix" markdown="1">\n\n{rows}\n\n</div>' if columns else ""

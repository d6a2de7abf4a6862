"""Every law on one page, by chapter."""

from mlconform.document.spec import spec
from mlconform.site.laws import Law, all_laws
from mlconform.site.links import FROM_A_SUBFOLDER, theorem_place


def _box(law: Law) -> str:
    if not law.theorem:
        return law.box()
    return law.box(f"Theorem: [{law.theorem}]({FROM_A_SUBFOLDER}{theorem_place(law.theorem)}).")


def render() -> str:
    titles = {name: chapter.title for name, chapter in spec().chapters.items()}
    parts = [f"There are {len(all_laws())} laws."]
    for name, title in {"shared": "Shared by many operations", **titles}.items():
        if boxes := [_box(law) for law in all_laws() if law.chapter == name]:
            parts += [f"## {title}", *boxes]
    return "\n\n".join(parts)

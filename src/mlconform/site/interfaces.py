"""Shows what an operation takes and returns."""

import re

from mlconform.document.signatures import Signature, Slot
from mlconform.document.spec import spec
from mlconform.site.links import quoted
from mlconform.site.markup import boxed, table

_TREE_FORMAT = re.compile(r"^\*\*The tree format\.\*\* (.*?)\n\n(?=\*\*|```|#)", re.MULTILINE | re.DOTALL)
# The sizes that no input fixes.
_SIZES_OF_A_RESULT = {"K": "the number of classes", "B": "the number of members"}


def interface(signature: Signature) -> str:
    block = signature.block
    roles = {"": signature.arguments, "setting": signature.settings, "hint": signature.hints}
    inputs = [_slot_row(name, slot, role) for role, slots in roles.items() for name, slot in slots.items()]
    parts = [
        f"`{signature}`",
        block.summary,
        table(["Input", "Type", "Meaning"], inputs),
        *_result(signature),
        _sizes(signature),
        f"**Valid inputs:** {block.preconditions}",
        f"**Core domain:** {block.core}",
    ]
    return "\n\n".join(filter(None, parts))


def _result(signature: Signature) -> list[str]:
    if signature.returns:
        return [f"**Returns** `{signature.returns.type}`: {signature.returns.meaning}"]
    enough = ", or ".join(" with ".join(f"`{name}`" for name in own) for own in signature.block.suffices)
    parts = [
        f"**Returns** a record. It needs {enough}; all fields are judged.",
        table(["Field", "Type", "Meaning"], [_slot_row(*field) for field in signature.fields.items()]),
    ]
    if signature.fields.keys() & {"tree", "trees"}:
        [passage] = _TREE_FORMAT.findall(spec().chapters["trees"].text)
        parts.append(boxed("data", "The keys of a tree", quoted(passage, "trees", folder=""), folded=True))
    return parts


def _slot_row(name: str, slot: Slot, role: str = "") -> tuple[str, str, str]:
    default = "" if slot.default is None else f" Default: `{slot.default!r}`."
    return f"`{name}`" + (f" ({role})" if role else ""), f"`{slot.type}`", slot.meaning + default


def _sizes(signature: Signature) -> str:
    """Say what each letter in the types stands for."""
    meanings: dict[str, str] = {}
    for name, slot in signature.inputs.items():
        words = (
            ["the length"] if len(slot.dimensions) == 1 else ["the number of rows", "the number of columns"]
        )
        for size, word in zip(slot.dimensions, words):
            meanings.setdefault(size, f"{word} of `{name}`")
    results = [signature.returns] if signature.returns else signature.fields.values()
    for size in (size for slot in results for size in slot.dimensions if size not in signature.inputs):
        meanings.setdefault(size, _SIZES_OF_A_RESULT.get(size, "a size that the answer itself sets"))
    told = "; ".join(f"`{size}` is {meaning}" for size, meaning in meanings.items() if not size.isdigit())
    return told and f"**Sizes:** {told}."

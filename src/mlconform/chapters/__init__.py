"""One package for each chapter of the spec, loaded only when one of its operations is wanted."""

import importlib

from mlconform.vocabulary.operation import Operation, Pitfall, operation


def load(name: str) -> Operation:
    """Return the operation with its inputs and checks attached."""
    found = operation(name)
    importlib.import_module(f"{__name__}.{found.signature.chapter}.checks")
    return found


def load_pitfalls(name: str) -> list[Pitfall]:
    found = load(name)
    importlib.import_module(f"{__name__}.{found.signature.chapter}.pitfalls")
    return found.pitfalls

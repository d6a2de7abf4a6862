"""Second implementations, each right by another route than the reference's."""

import importlib
import pkgutil
from dataclasses import dataclass


@dataclass(frozen=True)
class Right:
    operation: str
    implementation: object
    declare: dict

    @property
    def name(self):
        return f"{self.operation}-{self.implementation.__name__}"


_FOUND = []


def right(operation, **declare):
    """Register a function or class. It passes core under these declarations, and without them it fails."""

    def register(implementation):
        _FOUND.append(Right(operation, implementation, declare))
        return implementation

    return register


def all_right():
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return _FOUND

"""Imports the user's own modules from their source, since cached bytecode can outlive an edit."""

from __future__ import annotations

import contextlib
import importlib
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType
from typing import Any

from .errors import is_installed


class SourceLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class SourceFinder:
    @staticmethod
    def find_spec(fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        found = PathFinder.find_spec(fullname, path, target)
        plain = found and type(found.loader) is SourceFileLoader
        if found and plain and not is_installed(str(found.origin)) and not fullname.startswith("mlconform"):
            found.loader = SourceLoader(fullname, str(found.origin))
        return found


def import_from_source() -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), SourceFinder)


@contextlib.contextmanager
def fresh_imports() -> Iterator[None]:
    """The same for a while, in a process that is not ours. What an earlier check loaded is loaded again."""
    for name, module in list(sys.modules.items()):
        if isinstance(getattr(module, "__dict__", {}).get("__loader__"), SourceLoader):
            del sys.modules[name]
    importlib.invalidate_caches()
    import_from_source()
    try:
        yield
    finally:
        sys.meta_path.remove(SourceFinder)

"""Imports a script or notebook, and any of the user's modules that it needs, as definitions only."""

from __future__ import annotations

import ast
import importlib.util
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ..clock import CLOCK
from ..errors import Unusable
from .former_libraries import restore_former_calls
from .namespace import Definitions
from .stand_ins import DISPLAYS, FormerNumpy, Inert, former_math, without_sleep

_MOST_FOLDERS_UP = 3
# A file that is named after one of these is a lesson about it, and not what an import means.
_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "torch", "math", "random", "collections", "typing")


class _Importer:
    """Serves the import statements of the user's files. A library's own imports never come here."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self._loaded: dict[Path, ModuleType] = {}
        self._numpy: ModuleType | None = None

    def __call__(self, name: str, scope: Any = None, _: Any = None, members: Any = (), level: int = 0) -> Any:
        importing = Path((scope or {}).get("__file__", "."))
        top, _, rest = name.partition(".")
        if level > len(importing.parents):
            raise ImportError("attempted relative import beyond top-level package")
        first = self.module(importing.parents[level - 1]) if level else self._find(top, importing)
        if first is None:
            return self._library(name, members or ())
        module = first
        for part in filter(None, (name if level else rest).split(".")):
            inner = self._submodule(module, part)
            if inner is None:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            if not members:
                vars(module)[part] = inner
            module = inner
        for member in members or ():
            if member != "*" and not hasattr(module, member) and (inner := self._submodule(module, member)):
                vars(module)[member] = inner
        return module if members else first

    def is_own(self, statement: ast.ImportFrom, scope: dict[str, Any]) -> bool:
        top = (statement.module or "").partition(".")[0]
        return bool(statement.level or self._find(top, Path(scope["__file__"])))

    def _library(self, name: str, members: Any) -> Any:
        if name in ("pylab", "matplotlib.pylab") and "*" in members:
            name = "numpy"
        if name.split(".")[0] in (*DISPLAYS, "pylab"):
            return Inert()
        with CLOCK.paused():
            found = __import__(name, {}, None, members)
        restore_former_calls()
        if name == "math":
            return former_math()
        if name == "time":
            return without_sleep(found)
        if found is not sys.modules.get("numpy"):
            return found
        if self._numpy is None:
            self._numpy = FormerNumpy(found)
            found.random.seed(0)
        return self._numpy

    def _find(self, name: str, importing: Path) -> ModuleType | None:
        for folder in [importing.parent, *self.folders] if name not in _LIBRARIES else ():
            for place in (folder / f"{name}.py", folder / name):
                is_code = place.is_file() or (place / "__init__.py").is_file()
                if place != importing and (is_code or _is_bare_package(place)):
                    return self.module(place)
        return None

    def _submodule(self, package: ModuleType, name: str) -> ModuleType | None:
        places = [
            Path(folder, end) for folder in vars(package).get("__path__", ()) for end in (f"{name}.py", name)
        ]
        return next((self.module(place) for place in places if place.exists()), None)

    def module(self, place: Path, target: str = "") -> ModuleType:
        """Return the module of a file or folder. Nothing of it has run yet."""
        if place not in self._loaded:
            # Under a name of its own, it can shadow no library.
            name = f"{place.stem}_{len(self._loaded)}".replace(".", "_")
            module = self._loaded[place] = sys.modules[name] = ModuleType(name)
            file = place / "__init__.py" if place.is_dir() else place
            vars(module).update(
                {"__file__": str(file)}, **({"__path__": [str(place)]} if place.is_dir() else {})
            )
            if file.is_file():
                self.folders += _added_folders(Definitions(module, file, self, target), file.parent)
        return self._loaded[place]


def _is_bare_package(place: Path) -> bool:
    return place.is_dir() and any(place.rglob("*.py")) and importlib.util.find_spec(place.name) is None


def _added_folders(definitions: Definitions, home: Path) -> Iterator[Path]:
    """Read the folders that a line such as `sys.path.append("../lib")` would add."""
    for _, node, _ in definitions.statements:
        call = getattr(node, "value", None)
        if isinstance(call, ast.Call) and getattr(getattr(call.func, "value", None), "attr", "") == "path":
            texts = [part.value for part in ast.walk(call) if isinstance(part, ast.Constant)]
            yield home.joinpath(*(text for text in texts if isinstance(text, str))).resolve()


def load_definitions(place: str, target: str) -> ModuleType:
    path = Path(place).resolve()
    if not path.is_file():
        raise Unusable("There is no such file.")
    above = list(path.parents)
    inside = [folder for folder in above if (folder / "__init__.py").is_file()]
    random.seed(0)
    module = _Importer(above[: 1 + max(len(inside) + 1, _MOST_FOLDERS_UP)]).module(path, target)
    if not target:
        vars(module)["__all__"] = vars(module)["__definitions__"].own_names()
    return module

"""Imports a target and finds the operations in it."""

from __future__ import annotations

import difflib
import importlib
import importlib.util
import inspect
import pkgutil
import re
import symtable
import sys
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ...spelling import suggestion
from .errors import Unusable
from .sources import SourceLoader

_ADAPTERS = Path(__file__).parent / "adapters"
_NO_LIBRARY_CODE = re.compile(r"tests?|test_.*|.*_test|conftest|setup|__main__|examples?|docs?|venv|env")


class Either(NamedTuple):
    """In an adapter, the classes among which one input of an operation chooses."""

    by: str
    classes: Mapping[Any, Any]


def bundled_adapters() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(_ADAPTERS)])]


def with_submodules(module: ModuleType) -> list[ModuleType]:
    found = pkgutil.iter_modules(getattr(module, "__path__", []), f"{module.__name__}.")
    return [module, *(importlib.import_module(inner.name) for inner in found)]


def split_target(target: str) -> tuple[str, str]:
    place, _, member = target.rpartition(":")
    named = place and all(part.isidentifier() for part in member.split("."))
    return (place, member) if named else (target, "")


def import_adapter(name: str) -> list[ModuleType]:
    return with_submodules(importlib.import_module(f"{__package__}.adapters.{name}"))


def import_place(place: str, other_names: Iterable[str]) -> ModuleType:
    """Import a file, a package's folder or a dotted name, as Python would from the working folder."""
    path = Path(place)
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    if (path.suffix == ".py" and path.is_file()) or (path / "__init__.py").is_file():
        return _import_path(path.resolve())
    if path.is_file():
        raise Unusable(f'It is not a Python file. For another language, use --command "INTERPRETER {place}".')
    neighbours = [str(path.with_name(file.name)) for file in path.parent.glob("*.py")] if path.name else []
    if path.suffix == ".py" or not all(part.isidentifier() for part in place.split(".")):
        raise Unusable(f"There is no such Python file.{suggestion(place, neighbours)}")
    if importlib.util.find_spec(place.split(".")[0]) is None:
        known = [*bundled_adapters(), *other_names, *neighbours]
        raise Unusable(f"There is no such adapter, file or module.{suggestion(place, known)}")
    return importlib.import_module(place)


def _import_path(path: Path) -> ModuleType:
    parts, root = [path.stem], path.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        parts, root = [root.name, *parts], root.parent
    if len(parts) > 1 or path.is_dir():
        sys.path[:0] = [str(root)]
        sys.path.append(str(path.parent))
        return importlib.import_module(".".join(parts))
    sys.path.insert(0, str(root))
    # A file called math.py must not replace the module that is already loaded under that name.
    name = f"{path.stem}_under_test" if path.stem in sys.modules else path.stem
    loader = SourceLoader(name, str(path))
    found = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert found is not None
    module = sys.modules[name] = importlib.util.module_from_spec(found)
    loader.exec_module(module)
    return module


def own_members(module: Any, wanted: Container[str] = ()) -> dict[str, Any]:
    """Return the callables that a module defines, takes from its own submodules or lists in __all__."""
    if "__definitions__" in vars(module):
        return {name: getattr(module, name) for name in module.__all__ if name in wanted}
    own = set(getattr(module, "__all__", ()))
    try:
        symbols = symtable.symtable(inspect.getsource(module), "target", "exec").get_symbols()
        own.update(symbol.get_name() for symbol in symbols if symbol.is_assigned())
    except (OSError, TypeError):
        own.update(dir(module))
    for name, value in vars(module).items():
        home = str(getattr(value, "__module__", ""))
        if f"{home}.".startswith(f"{getattr(module, '__name__', '?')}."):
            own.add(name)
    members = {name: getattr(module, name, None) for name in sorted(own) if not name.startswith("_")}
    return {name: value for name, value in members.items() if callable(value) or isinstance(value, Either)}


def submodules_defining(package: Any, names: Iterable[str]) -> dict[str, list[str]]:
    """Return the submodules that define each name. They are read, and not imported."""
    defines = re.compile(rf"^(?:def |class )({'|'.join(names)})\b|^({'|'.join(names)}) *=", re.MULTILINE)
    homes: dict[str, list[str]] = {}
    for folder in map(Path, getattr(package, "__path__", ())):
        for file in sorted(folder.rglob("*.py")):
            parts = [part for part in file.relative_to(folder).with_suffix("").parts if part != "__init__"]
            if parts and all(part.isidentifier() and not _NO_LIBRARY_CODE.fullmatch(part) for part in parts):
                for name in {"".join(match) for match in defines.findall(file.read_text("latin-1"))} - {""}:
                    homes.setdefault(name, []).append(".".join([package.__name__, *parts]))
    return homes


def likely_operation(name: str, signatures: Mapping[str, Any]) -> str | None:
    """Guess the operation that a function or class is meant to be: Sigmoid, f1_score, MyRidge."""

    def squeezed(text: str) -> str:
        return re.sub(r"[^a-z0-9]", "", text.lower())

    spellings = {squeezed(alias): op for op, known in signatures.items() for alias in (*known["aliases"], op)}
    bare = re.sub(r"^(my|compute|calculate|calc|get|fit)|(score|classifier|func|fn)$", "", squeezed(name))
    matches = [word for word in (squeezed(name), bare) if word in spellings]
    matches += difflib.get_close_matches(bare, list(spellings), n=1, cutoff=0.85)
    return spellings[matches[0]] if matches else None

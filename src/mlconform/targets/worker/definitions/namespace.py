"""The names of one file, each defined when some code first reads it."""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import io
import linecache
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Dict

from ..clock import CLOCK
from ..errors import FromScript
from ..introspection import globals_read_by
from . import python2
from .reading import Statement, read_cells, statements_of, with_nested
from .stand_ins import DISPLAYS, OTHER_BUILTINS, FailedOwnCheck, as_float, silent_print, taking_one
from .statements import (
    AS_FLOAT,
    DEFINITIONS,
    FUNCTIONS,
    OF_A_MESSAGE,
    OWN_CHECK,
    TAKING_ONE,
    allow_former_floats,
    excuse_messages,
    expose_settings,
    is_constant,
    names_bound_by,
    names_read_by,
    patched_name,
    tell_checks_from_limits,
)

_NOT_FOUND: Any = object()
# With these, a name that is nowhere in the file need not be a slip.
_RUNS_OTHERS = re.compile(r"%(?:run|load|store)\b|\bexec\(|^\s*global ", re.MULTILINE)
# No definition or constant takes this long, unless it never ends.
_MOST_SECONDS = 3
_USUAL_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib", "math": "math"}


class Definitions(Dict[str, Any]):
    """It serves as the module's builtins, which is where Python looks for a global that is missing."""

    def __init__(self, module: ModuleType, path: Path, importer: Any, target: str = "") -> None:
        super().__init__({name: value for name, value in vars(builtins).items() if name.startswith("__")})
        self.update(
            {
                "__import__": importer,
                "print": silent_print,
                AS_FLOAT: as_float,
                OWN_CHECK: FailedOwnCheck,
                TAKING_ONE: taking_one,
                OF_A_MESSAGE: (TypeError, ValueError, LookupError, FromScript),
            }
        )
        self._globals = vars(module)
        self._globals.update(__builtins__=self, __getattr__=self._attribute, __definitions__=self)
        cells = self.cells = read_cells(path)
        self.update(python2.BUILTINS if any(cell.is_python2 for cell in cells) else {})
        for cell in cells:
            linecache.cache[cell.file] = (len(cell.text), None, io.StringIO(cell.text).readlines(), cell.file)
        found = [
            pair for cell in cells for statement in statements_of(cell) for pair in with_nested(statement)
        ]
        self.statements = [statement for statement, _ in found]
        self._conditional = [conditional for _, conditional in found]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, statement in enumerate(self.statements):
            for name in (
                [statement.name]
                if isinstance(statement.node, SyntaxError)
                else names_bound_by(statement.node)
            ):
                self._places[name].append(place)
        self._runs_others = any(_RUNS_OTHERS.search(cell.text) for cell in cells)
        self._pending: set[str] = set()
        self._moment = self._first_use(target) if path.suffix == ".ipynb" and target else len(found)

    def _first_use(self, name: str) -> int:
        """A notebook reuses its names, so take them as they were when its author first ran the target."""
        defined = max((place for place in self._places.get(name, ()) if self._defines(place)), default=0)
        for place, (_, node, _) in enumerate(self.statements):
            if (
                place > defined
                and not isinstance(node, (SyntaxError, *DEFINITIONS))
                and name in names_read_by(node)
            ):
                return place
        return len(self.statements)

    def _defines(self, place: int) -> bool:
        node = self.statements[place].node
        return isinstance(node, (SyntaxError, *DEFINITIONS)) or isinstance(
            getattr(node, "value", None), ast.Lambda
        )

    def _ranked(self, name: str) -> list[int]:
        """Return the statements that bind a name, the one that counts first."""

        def rank(place: int) -> tuple[bool, bool, bool, int]:
            node = self.statements[place].node
            wraps = not isinstance(node, SyntaxError) and is_constant(node) and name in names_read_by(node)
            early = place < self._moment
            return (
                self._defines(place) or wraps,
                early,
                not self._conditional[place],
                place if early else -place,
            )

        return sorted(self._places.get(name, ()), key=rank, reverse=True)

    def __missing__(self, name: str) -> Any:
        value = self._define(name)
        if value is not _NOT_FOUND:
            return value
        if name in OTHER_BUILTINS:
            return self.setdefault(name, OTHER_BUILTINS[name])
        if name in _USUAL_ALIASES and any(cell.number for cell in self.cells):
            # The cell that imported it may have been deleted since it ran.
            return self.setdefault(name, self["__import__"](_USUAL_ALIASES[name], self._globals))
        if not hasattr(builtins, name) and (self._runs_others or name in _USUAL_ALIASES):
            raise FromScript(f"it reads {name}, which this file neither defines nor imports")
        if not hasattr(builtins, name):
            raise KeyError(name)
        self[name] = getattr(builtins, name)
        return self[name]

    def _attribute(self, name: str) -> Any:
        value = _NOT_FOUND if name.startswith("__") else self._define(name)
        if value is _NOT_FOUND:
            raise AttributeError(f"module {self._globals['__name__']!r} has no attribute {name!r}")
        return value

    def _define(self, name: str) -> Any:
        if name in self._pending:
            return _NOT_FOUND
        self._pending.add(name)
        try:
            places = self._ranked(name)
            if places and (self._defines(places[0]) or not hasattr(builtins, name)):
                self._run_best(name, places)
            else:
                self._import_by_star(name)
        finally:
            self._pending.remove(name)
        return self._globals.get(name, _NOT_FOUND)

    def _run_best(self, name: str, places: list[int]) -> None:
        statement, earlier = self.statements[places[0]], [place for place in places if place < places[0]]
        node = statement.node
        if isinstance(node, SyntaxError):
            raise node
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            self._import(name, places)
            return
        if not isinstance(node, DEFINITIONS) and not is_constant(node, DISPLAYS):
            raise FromScript(f"it reads {name}, which only the script part computes")
        if earlier and name in names_read_by(node):
            self._run_best(name, earlier)
        self._drop_computed_defaults(node)
        expose_settings(node)
        allow_former_floats(node)
        excuse_messages(node)
        tell_checks_from_limits(node)
        self._run(statement)
        for patch in self.statements[places[0] :]:
            if not isinstance(patch.node, SyntaxError) and patched_name(patch.node) == name:
                # The script may go on to store its own data there.
                with contextlib.suppress(FromScript):
                    self._run(patch)

    def _drop_computed_defaults(self, definition: ast.AST) -> None:
        """In `def predict(X, w=weights)`, the default is the script's result, and is never used."""

        def is_computed(name: str) -> bool:
            nodes = (
                self.statements[place].node for place in self._ranked(name)[:1] if not self._defines(place)
            )
            return any(not is_constant(node, DISPLAYS) for node in nodes if isinstance(node, ast.AST))

        for function in (node for node in ast.walk(definition) if isinstance(node, ast.FunctionDef)):
            for index, default in enumerate(function.args.defaults):
                if any(map(is_computed, names_read_by(default))):
                    function.args.defaults[index] = ast.copy_location(ast.Constant(None), default)

    def _import(self, name: str, places: list[int]) -> None:
        """Import this one name. Another statement may add a submodule, or stand in if this one fails."""
        errors = []
        for place in places:
            cell, node, _ = self.statements[place]
            if name in self._globals and not isinstance(node, ast.Import):
                continue
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                aliases = [alias for alias, bound in zip(node.names, names_bound_by(node)) if bound == name]
                if name in self._globals and any(alias.asname for alias in aliases):
                    continue
                fields: Any = {**dict(ast.iter_fields(node)), "names": aliases}
                node = ast.copy_location(type(node)(**fields), node)
            elif isinstance(node, SyntaxError) or not (self._defines(place) or is_constant(node)):
                continue
            try:
                self._run(Statement(cell, node))
            except ImportError as error:
                errors.append(error)
        if name not in self._globals:
            raise errors[0]

    def _import_by_star(self, name: str) -> None:
        errors = []
        for place in reversed(self._places.get("*", ())):
            node: Any = self.statements[place].node
            try:
                source = self["__import__"](node.module or "", self._globals, None, ["*"], node.level)
            except ImportError as error:
                errors.append(error)
                continue
            exported = name in getattr(source, "__all__", [name]) or not hasattr(builtins, name)
            if isinstance(source, ModuleType) and exported and name[0] != "_" and hasattr(source, name):
                self._globals[name] = getattr(source, name)
                return
        if errors and not hasattr(builtins, name) and name != "DECLARATIONS":
            raise errors[0]

    def _run(self, statement: Statement) -> None:
        tree = ast.Module([statement.node], [])  # type: ignore[list-item]
        # An annotation is never evaluated, so nothing is imported for its sake.
        flags = __future__.annotations.compiler_flag
        with CLOCK.limit(_MOST_SECONDS if CLOCK.is_watched else math.inf):
            exec(compile(tree, statement.cell.file, "exec", flags, dont_inherit=True), self._globals)

    def helper(self, name: str) -> Any:
        """Return a function or class of the user's own, or None. No library is imported to find out."""
        places = self._ranked(name) or self._places.get("*", [])
        nodes = [self.statements[place].node for place in places[: 1 if name in self._places else None]]
        for node in nodes if not hasattr(builtins, name) or name in self._places else ():
            is_own = isinstance(node, ast.ImportFrom) and self["__import__"].is_own(node, self._globals)
            is_lambda = isinstance(getattr(node, "value", None), ast.Lambda)
            if is_own or is_lambda or isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                # Whatever stops it from loading will be reported when the code needs it.
                with contextlib.suppress(Exception):
                    return self._globals[name] if name in self._globals else self[name]
        return None

    def expression(self, name: str) -> ast.expr | None:
        """Return what is assigned to a name. In `m, n = X.shape`, that of `n` is `X.shape[1]`."""
        nodes = (self.statements[place].node for place in self._ranked(name))
        # Of `X = X[order]` nothing can be told without the X before it.
        node = next(
            (one for one in nodes if isinstance(one, ast.stmt) and name not in names_read_by(one)), None
        )
        if not isinstance(node, ast.Assign):
            return None
        names = [getattr(part, "id", "") for part in getattr(node.targets[0], "elts", ())]
        if name not in names:
            return node.value if isinstance(node.targets[0], ast.Name) else None
        values = getattr(node.value, "elts", ())
        if len(values) == len(names):
            return values[names.index(name)]
        return ast.Subscript(node.value, ast.Constant(names.index(name)), ast.Load())

    def literal(self, name: str) -> Any:
        """Return the value of a name that is set to a literal, or None."""
        with contextlib.suppress(ValueError, TypeError):
            return ast.literal_eval(self.expression(name) or "None")
        return None

    def is_defined_once(self, name: str) -> bool:
        return len(self._places.get(name, ())) == 1

    def own_names(self) -> list[str]:
        kinds = (SyntaxError, ast.ClassDef, *FUNCTIONS)
        return [
            name
            for name, places in self._places.items()
            if name and isinstance(self.statements[self._ranked(name)[0]].node, kinds)
        ]

    def functions_near(self, name: str) -> list[str]:
        """Return the file's other functions, those that follow this one first."""
        own = self._ranked(name)[0]
        places = {
            node.name: place
            for place, (_, node, _) in enumerate(self.statements)
            if isinstance(node, FUNCTIONS)
        }
        return sorted(places, key=lambda other: (places[other] < own, abs(places[other] - own)))

    def variables_read_by(self, codes: Iterable[CodeType]) -> list[str]:
        """Return the globals that the code reads, and that are neither defined nor imported."""
        names = dict.fromkeys(name for code in codes for name in globals_read_by(code))
        return [name for name in names if name in self._places and not self._defines(self._ranked(name)[0])]

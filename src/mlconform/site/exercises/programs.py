"""The code that an exercise starts from, and the code that solves it."""

import ast
from collections import defaultdict
from dataclasses import replace

from mlconform.chapters import load_pitfalls
from mlconform.document.exercises import ExerciseBlock
from mlconform.document.spec import spec
from mlconform.site.definitions import INPUT_CHECKS, PACKAGE, Definition, imports, namespace
from mlconform.vocabulary.operation import Pitfall

_NUMPY = "import numpy as np"


def pitfall_of(exercise: ExerciseBlock) -> Pitfall:
    known = {f"{exercise.operation}.{one.name}": one for one in load_pitfalls(exercise.operation)}
    if exercise.mend not in known:
        raise ValueError(f"{exercise.mend} is no pitfall. There are: {', '.join(known)}")
    return known[exercise.mend]


def rules_to_meet(exercise: ExerciseBlock) -> list[str]:
    """Return the requirements that count even if they are robust: those that the pitfall breaks."""
    return pitfall_of(exercise).breaks if exercise.mend else []


def starter(exercise: ExerciseBlock) -> str:
    if exercise.starter:
        return _with_numpy(exercise.starter)
    if exercise.mend:
        return _standalone(Definition.of(pitfall_of(exercise).function), exercise.operation)
    signature = spec().signatures[exercise.write]
    settings = [f"{name}={signature.inputs[name].default!r}" for name in exercise.takes]
    head = f"def {signature.name}({', '.join([*signature.arguments, *settings])}):"
    fields = ", ".join(f'"{name}": ...' for name in _asked_fields(exercise))
    return _with_numpy(f"{head}\n    return {f'{{{fields}}}' if fields else '...'}")


def _asked_fields(exercise: ExerciseBlock) -> list[str]:
    """Return the fields of a record that the starter names: the first ones that suffice."""
    signature = spec().signatures[exercise.operation]
    first = signature.block.suffices[0] if signature.fields else []
    return first + ["intercept"] * (first == ["weights"] and "intercept" in signature.fields)


def solution(exercise: ExerciseBlock) -> str:
    if exercise.solution:
        return _with_numpy(exercise.solution)
    if exercise.write:
        home = namespace(f"{PACKAGE}.{spec().signatures[exercise.write].chapter}")
        return _standalone(home[exercise.write], exercise.write)
    text = starter(exercise)
    for wrong, right in exercise.fix.items():
        if text.count(wrong) != 1:
            raise ValueError(f"{wrong!r} must occur once in the starter of {exercise.name}:\n{text}")
        text = text.replace(wrong, right)
    return text


def _with_numpy(source: str) -> str:
    source = source.strip("\n")
    return f"{source}\n" if _NUMPY in source else f"{_NUMPY}\n\n\n{source}\n"


def _standalone(function: Definition, name: str) -> str:
    """Return a file that holds a function under this name, with its helpers and its imports."""
    shown = [_untyped(function, name)]
    taken: dict[str, set[str]] = defaultdict(set)
    for definition in shown:
        known, foreign = namespace(definition.module), imports(definition.module)
        for used in definition.names_used:
            if used in known and (used not in foreign or _is_helper(known[used], used)):
                if used not in (one.name for one in shown):
                    shown.append(_untyped(known[used], used))
            elif used in foreign:
                taken[foreign[used][0]].add(foreign[used][1])
    lines = [f"import {module}" for module in sorted(taken.pop("import", set()) | {"numpy as np"})]
    lines += [f"{origin} {', '.join(sorted(names))}" for origin, names in sorted(taken.items())]
    # Whatever is used stands above its user.
    return "\n\n\n".join(["\n".join(lines), *(one.source for one in reversed(shown))]) + "\n"


def _is_helper(definition: Definition, called: str) -> bool:
    """The input checks and the other operations are imported, so that the file stays short."""
    return definition.name == called and definition.module != INPUT_CHECKS and called not in spec().signatures


def _untyped(definition: Definition, name: str) -> Definition:
    """A reader needs no imports for annotations, since the page shows the types."""
    node = ast.parse(definition.source).body[0]
    if not isinstance(node, ast.FunctionDef):
        return definition
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    lines, start = definition.source.splitlines(), node.body[0].lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    head = f"def {name}({ast.unparse(node.args)}):"
    return replace(definition, name=name, source="\n".join([*lines[: node.lineno - 1], head, *lines[start:]]))

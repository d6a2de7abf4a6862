"""Renders an exercise. It reads as it is, and the page's script adds the editor and the buttons."""

import difflib
import html
import json
import re
from collections.abc import Iterable
from typing import Any

from mlconform.document.exercises import ExerciseBlock
from mlconform.document.latex import Printer
from mlconform.document.signatures import Slot
from mlconform.document.spec import spec
from mlconform.site.exercises.answers import expected, typed_answer
from mlconform.site.exercises.programs import pitfall_of, rules_to_meet, solution, starter
from mlconform.site.links import operation_place
from mlconform.site.markup import boxed, code, display_maths, one_line


def exercise_box(exercise: ExerciseBlock, printer: Printer) -> str:
    parts = _question(exercise, printer) if exercise.answer else _programming(exercise)
    heading = f"### {exercise.heading} {{ #{exercise.name} }}"
    return "\n\n".join(filter(None, ['<div class="exercise" markdown="1">', heading, *parts, "</div>"]))


def _workspace(task: dict[str, Any], inside: str) -> str:
    data = html.escape(json.dumps(task))
    return f'<div class="workspace" data-task="{data}" markdown="1">\n\n{inside}\n\n</div>'


def _question(exercise: ExerciseBlock, printer: Printer) -> list[str]:
    wanted = expected(exercise)
    if exercise.let:
        symbols = {name: printer.latex(name) for name in exercise.let}
        names = (f"`{name}`" + f" (for ${latex}$)" * (latex != name) for name, latex in symbols.items())
        form = f"Type a formula in {' and '.join(names)}. Write a product with `*`, and a power with `^`."
        answer = display_maths(printer.latex(exercise.answer))
    else:
        digits = "a number to three significant digits" if wanted["within"] else "a number"
        form = f"Type {digits}, or arithmetic that gives it."
        answer = f"The answer is **{typed_answer(exercise).replace('-', '&minus;')}**."
    return [
        exercise.ask.strip(),
        _workspace({"name": exercise.name, "expected": wanted}, f"{form}\n{{ .setting }}"),
        boxed("hint", "Hint", exercise.hint.strip(), folded=True),
        boxed("solution", "Worked solution", exercise.worked.strip(), answer, folded=True),
    ]


def _programming(exercise: ExerciseBlock) -> list[str]:
    signature = spec().signatures[exercise.operation]
    purpose = one_line(signature.block.summary)
    hint, worked = exercise.hint, exercise.worked
    if exercise.mend:
        pitfall = pitfall_of(exercise)
        ask = exercise.ask or f"{purpose} This attempt has one mistake. Find it, and mend it."
        hint, worked = hint or pitfall.mistake, worked or pitfall.explanation
    else:
        ask = exercise.ask or purpose
    task = {"name": exercise.name, "operation": signature.name, "rules": rules_to_meet(exercise)}
    return [
        ask.strip(),
        _interface(exercise),
        _workspace(task, code(starter(exercise))),
        hint and boxed("hint", "Hint", hint.strip(), folded=True),
        boxed("solution", "A solution", worked.strip(), _solution_code(exercise), folded=True),
    ]


def _interface(exercise: ExerciseBlock) -> str:
    signature = spec().signatures[exercise.operation]
    text = starter(exercise)
    head = text[text.index(f"def {signature.name}(") :].partition("):")[0]
    names = [name for name in signature.inputs if re.search(rf"\b{name}\b", head)]
    slots = {f"`{name}`": signature.inputs[name] for name in names}
    if signature.returns:
        slots["The result"] = signature.returns
    returned = [name for name in signature.fields if f'"{name}"' in text]
    slots |= {f'The result\'s `"{name}"`': signature.fields[name] for name in returned}
    lines = [f"- {name}, `{slot.type}`: {one_line(slot.meaning)}" for name, slot in slots.items()]
    rules = f"{_types_in_words(slots.values())} [The whole specification]({operation_place(signature.name)})."
    return "\n".join(lines) + f"\n\n{rules}\n{{ .setting }}"


def _types_in_words(slots: Iterable[Slot]) -> str:
    """A student has not read the part for implementers, which explains the types."""
    widest = max(slots, key=lambda slot: len(slot.dimensions))
    match widest.dimensions:
        case [length]:
            return f"`{widest.type}` is a NumPy array of `{length}` numbers."
        case [rows, columns]:
            return f"`{widest.type}` is a NumPy array of `{rows}` rows and `{columns}` columns."
    return ""


def _solution_code(exercise: ExerciseBlock) -> str:
    """A mended file has its changed lines marked."""
    before, after = starter(exercise).splitlines(), solution(exercise).splitlines()
    changes = difflib.SequenceMatcher(None, before, after).get_opcodes() if exercise.fix else []
    marked = [line + 1 for kind, _, _, start, end in changes if kind != "equal" for line in range(start, end)]
    return code(solution(exercise), marked)

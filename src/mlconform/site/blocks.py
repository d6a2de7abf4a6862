"""Renders each kind of block as Markdown."""

import importlib
import tomllib
from collections.abc import Callable
from typing import Any

from mlconform.document import blocks
from mlconform.document.examples import evaluate
from mlconform.document.exercises import ExerciseBlock
from mlconform.document.formulas import Formula, formula_lines
from mlconform.document.latex import Printer, symbols_of
from mlconform.document.spec import read_block, spec
from mlconform.site.exercises.boxes import exercise_box
from mlconform.site.figures import figure_html
from mlconform.site.interfaces import interface
from mlconform.site.links import convention_anchor, requirement_link, theorem_place
from mlconform.site.markup import (
    boxed,
    display_maths,
    one_line,
    operation_heading,
    permalink,
    table,
    typeset_numbers,
)
from mlconform.site.pitfalls import pitfall_boxes
from mlconform.site.reference import reference_box
from mlconform.site.theorems import derivation_box, theorem_box
from mlconform.text import plain


class Renderer:
    def __init__(self, chapter: str, keep_html: Callable[[str], str]) -> None:
        self._chapter = chapter
        self._keep_html = keep_html
        self._printer = Printer.for_chapter(chapter)

    def render(self, fence: str, body: str) -> str | None:
        """Return Markdown for a block, or None for a fence of ordinary code."""
        method = getattr(self, f"_{fence}_block", None)
        return method(body) if method else None

    def _generated_block(self, body: str) -> str:
        name, *arguments = body.split()
        return importlib.import_module(f"mlconform.site.generated.{name}").render(*arguments)

    def _formula_block(self, body: str) -> str:
        """The prose introduces a lone formula. In a group, each is headed by its meaning."""
        lines, parts = formula_lines(body), []
        symbols = symbols_of(spec().chapters[self._chapter])
        for line in lines:
            if len(lines) > 1 and (entry := symbols.get(line.partition("(")[0])):
                parts.append(f"{entry[1]}\n{{ .formula-name }}")
            parts.append(display_maths(self._printer.definition(Formula.parse(line))))
        return "\n\n".join(parts)

    def _symbols_block(self, body: str) -> str:
        shown = symbol_table(tomllib.loads(body))
        return shown if self._chapter == "notation" else boxed("symbols", "Symbols", shown, folded=True)

    def _theorem_block(self, body: str) -> str:
        return theorem_box(read_block(body, blocks.TheoremBlock), self._printer)

    def _derivation_block(self, body: str) -> str:
        return derivation_box(read_block(body, blocks.DerivationBlock), self._printer)

    def _example_block(self, body: str) -> str:
        example = read_block(body, blocks.ExampleBlock)
        shown = f"```pycon\n>>> {example.call.strip()}\n{example.result.strip()}\n```"
        return "\n\n".join(filter(None, [example.note, shown]))

    def _table_block(self, body: str) -> str:
        block = read_block(body, blocks.TableBlock)
        rows = [
            [_cell(evaluate(expression, row=row), block.digits) for expression in block.columns.values()]
            for row in evaluate(block.rows)
        ]
        return table(list(block.columns), rows)

    def _data_block(self, body: str) -> str:
        data = read_block(body, blocks.DataBlock)
        shown = table(data.columns, data.rows)
        return boxed("data", f"The data: {len(data.rows)} rows", shown, folded=True) if data.folded else shown

    def _figure_block(self, body: str) -> str:
        figure = read_block(body, blocks.FigureBlock)
        picture = self._keep_html(figure_html(self._chapter, figure))
        return f"{picture}\n\n{one_line(figure.caption)}\n{{ .caption }}"

    def _misconception_block(self, body: str) -> str:
        block = read_block(body, blocks.MisconceptionBlock)
        return misconception_box(block, "A common misconception")

    def _exercise_block(self, body: str) -> str:
        return exercise_box(read_block(body, ExerciseBlock), self._printer)

    def _operation_block(self, body: str) -> str:
        signature = spec().signatures[read_block(body, blocks.OperationBlock).name]
        reference = reference_box(signature.name)
        rules = ", ".join(
            requirement_link(rule.id, folder="") for rule in spec().requirements_of[signature.name]
        )
        index = boxed("rules", "All its requirements, shared ones included", rules, folded=True)
        return "\n\n".join([operation_heading(signature.name), interface(signature), reference, index])

    def _requirement_block(self, body: str) -> str:
        block = read_block(body, blocks.RequirementBlock)
        ids = (
            [f"{name}{block.id[1:]}" for name in block.operations]
            if isinstance(block.operations, list)
            else []
        )
        proofs = [f"[{name}]({theorem_place(name)}) ({spec().theorems[name].scope})" for name in block.proofs]
        evidence = f"Tested, and proved: {', '.join(proofs)}." if proofs else "Tested."
        headings = [
            f"#### {name.replace('*', 'OPERATION')} {{ #{name.replace('*', 'all')} }}"
            for name in ids or [block.id]
        ]
        parts = [
            *headings,
            f"**{block.level}**{{ .level }} {one_line(block.text)}",
            f"{evidence}\n{{ .evidence }}",
        ]
        return "\n\n".join([f'<div class="requirement {block.level}" markdown="1">', *parts, "</div>"])

    def _convention_block(self, body: str) -> str:
        block = read_block(body, blocks.ConventionBlock)
        variant = block.kind == "variant"
        rows = [
            (f"`{value}`" + " (default)" * (variant and value == block.default), meaning)
            for value, meaning in block.values.items()
        ]
        bound = (
            "every operation"
            if block.operations == "all"
            else ", ".join(f"`{name}`" for name in block.operations)
        )
        other = " Any other positive number may be declared too." if block.any_number else ""
        title = f"{'Variant' if variant else 'Open choice'}: `{block.name}`"
        title += " " + permalink(convention_anchor(block))
        return boxed(
            "convention",
            title,
            f"{block.question} It concerns {bound}.{other}",
            table(["Value", "Meaning"], rows),
        )

    def _pitfalls_block(self, body: str) -> str:
        return pitfall_boxes(body.split())


def misconception_box(block: blocks.MisconceptionBlock, title: str, *remarks: str) -> str:
    answer = (f"**In fact.** {block.truth.strip()}", f"**Counterexample.** {block.counterexample.strip()}")
    return boxed(
        "misconception",
        f"{title} {permalink(block.id)}",
        f"*“{one_line(block.belief)}”*",
        boxed("answer", "What is wrong with that?", *answer, *remarks, folded=True),
    )


def symbol_table(symbols: dict[str, list[str]]) -> str:
    return table(["Symbol", "Meaning"], [(f"${latex}$", meaning) for latex, meaning in symbols.values()])


def _cell(value: Any, digits: int) -> str:
    value = plain(value)
    if isinstance(value, list):
        return ", ".join(_cell(item, digits) for item in value)
    if not isinstance(value, int | float):
        return str(value)
    if isinstance(value, int):
        return typeset_numbers(str(value))
    ordinary = abs(value) < 1e-13 or 10.0**-digits <= abs(value) < 1e7
    return typeset_numbers(f"{value:z.{digits}f}" if ordinary else f"{value:.1e}")

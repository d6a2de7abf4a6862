"""The spec's text and the suite's code name the same things."""

import re

import pytest

from mlconform.chapters import load, load_pitfalls
from mlconform.document.blocks import ExampleBlock, FigureBlock, RequirementBlock
from mlconform.document.claims import with_condition
from mlconform.document.examples import CHECKED_NUMBER
from mlconform.document.formulas import Formula, formula_lines, formula_sources
from mlconform.document.latex import Printer
from mlconform.document.spec import spec
from support import CHAPTERS, OPERATIONS


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_requirement_has_a_check_and_a_pitfall(name):
    own = {rule.id for rule in spec().requirements_of[name] if not rule.universal}
    assert own
    assert set(load(name).checks) == own
    assert {rule for pitfall in load_pitfalls(name) for rule in pitfall.breaks} == own


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_page_shows_the_operation_whole(name):
    signature = spec().signatures[name]
    chapter = spec().chapters[signature.chapter]
    assert any(example.call.startswith(f"{name}(") for example in chapter.blocks(ExampleBlock))
    assert name in " ".join(chapter.bodies("pitfalls")).split()
    assert set(signature.block.formulas) <= formula_sources().keys()
    assert all(
        pitfall.mistake.endswith(".") and "\n\n" in pitfall.explanation for pitfall in load_pitfalls(name)
    )


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_requirement_is_one_sentence_of_its_level(chapter):
    for block in chapter.blocks(RequirementBlock):
        assert set(re.findall("MUST|SHOULD", block.text)) == {
            "MUST" if block.level == "core" else "SHOULD"
        }, block.id
        assert not re.search(r"\. [A-Z]", block.text), block.id
        assert re.fullmatch(r"(\w+|\*)\.[a-z0-9_]+", block.id)
        assert set(block.proofs) <= spec().theorems.keys(), block.id


def test_ids_are_unique():
    assert sum(map(len, spec().requirements_of.values())) == len(spec().requirements)
    assert sum(len(chapter.theorems) for chapter in spec().chapters.values()) == len(spec().theorems)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_with_operations_has_a_figure_and_a_proof(chapter):
    if chapter.bodies("operation"):
        assert chapter.blocks(FigureBlock)
        assert chapter.theorems
    assert chapter.text.count(" := ") == len(CHECKED_NUMBER.findall(chapter.text)), (
        "a checked number is mistyped"
    )


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_symbol_is_declared(chapter):
    printer = Printer.for_chapter(chapter.name)
    formulas = [Formula.parse(line) for body in chapter.bodies("formula") for line in formula_lines(body)]
    expressions = [side for formula in formulas for side in (formula.head, formula.body)]
    for theorem in chapter.theorems:
        expressions += [*theorem.let, *theorem.where, *theorem.where.values()]
        links = [claim for chain in theorem.chains for claim, _ in chain.links]
        texts = [*theorem.all_claims, *theorem.assumptions, *links]
        expressions += [part for text in texts for part in with_condition(text) if part]
    assert all(map(printer.latex, expressions))


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("1 - p + a", "1 - p + a"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("(-x) ** 2", r"\left(-x\right)^{2}"),
        ("-(a + b) * c", r"-\left(a + b\right)\,c"),
        ("a * -b", r"a\,\left(-b\right)"),
        ("2 * 3", r"2 \cdot 3"),
        ("sum(x[i] for i in range(n)) * a", r"\left(\sum_{i=0}^{n-1} {x}_{i}\right)\,a"),
        ("1 / (1 + exp(-z))", r"\frac{1}{1 + e^{-z}}"),
    ],
)
def test_latex_keeps_the_order_and_the_grouping(source, latex):
    assert Printer({}).latex(source) == latex

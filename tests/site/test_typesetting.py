"""What the page shows means what the spec says."""

import inspect
import re

import pytest

from mlconform.chapters import load_pitfalls
from mlconform.document.blocks import MisconceptionBlock
from mlconform.document.formulas import Formula
from mlconform.document.latex import Printer
from mlconform.document.spec import spec
from mlconform.site.figures import with_short_paths
from mlconform.site.interfaces import interface
from mlconform.site.links import quoted
from mlconform.site.markup import table, typeset_numbers
from mlconform.site.pitfalls import with_helpers


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("dot(u, v) ** 2", r"\left(u \cdot v\right)^{2}"),
        ("dot(u, v) * a", r"\left(u \cdot v\right)\,a"),
        ("dot(w, w)", r"\lVert w \rVert^2"),
        ("sqrt(dot(w, w))", r"\lVert w \rVert"),
        ("(a / b - c) / 2", r"\frac{1}{2} \left(\frac{a}{b} - c\right)"),
        ("sum(j for j in range(h, h + 2))", r"\sum_{j=h}^{h + 1} j"),
        ("sum(j for j in range(len(x))) / 2 * a", r"\left(\frac{1}{2} \sum_{j} j\right)\,a"),
    ],
)
def test_a_shorthand_keeps_the_grouping(source, latex):
    assert Printer({}).latex(source) == latex


def test_a_vector_is_defined_by_its_general_entry():
    formula = Formula.parse("f(x) = [x[i] for i in range(len(x))]")
    assert Printer({}).definition(formula) == r"{f\mathopen{}\left(x\right)}_{i} = {x}_{i}"


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("1047552", "1,047,552"),
        ("0.123456", "0.123456"),
        ("[-1, 10000]", "[&minus;1, 10000]"),
        ("-inf", "&minus;∞"),
        ("4.5e-05", "4.5&nbsp;&times;&nbsp;10<sup>&minus;5</sup>"),
    ],
)
def test_numbers(printed, shown):
    assert typeset_numbers(printed) == shown


def test_a_bar_in_a_formula_does_not_end_its_cell():
    assert table(["a"], [["$|x|$"]]).splitlines()[-1] == r"| $\vert{}x\vert{}$ |"


def test_quoted_links_lead_back_to_the_spec():
    text = quoted("[a](#b) [c](odds.md#d) [e](https://e.org)", "svm")
    assert text == "[a](../spec/svm.md#b) [c](../spec/odds.md#d) [e](https://e.org)"


def test_a_figure_shortens_its_paths_and_not_its_labels():
    svg = '<path d="M 1.23456 7.891 z"/><text>error 0.0085 on the fitted points</text>'
    assert with_short_paths(svg) == '<path d="M 1.23 7.89 z"/><text>error 0.0085 on the fitted points</text>'


@pytest.mark.parametrize("name", spec().signatures)
def test_a_pitfall_is_shown_with_every_helper_that_it_calls(name):
    for pitfall in load_pitfalls(name):
        shown = with_helpers(pitfall)
        scope = inspect.unwrap(pitfall.function).__globals__
        called = [scope.get(used) for used in shown[0].names_used]
        helpers = [one for one in called if inspect.isfunction(one) and ".chapters." in one.__module__]
        assert {one.__name__ for one in helpers} <= {definition.name for definition in shown}


def test_a_misconception_needs_no_text_around_it():
    pointing = re.compile(r"\b(?:rows|points|weights|example|table|figure|data) (?:above|below)\b(?! \$?\d)")
    blocks = [one for chapter in spec().chapters.values() for one in chapter.blocks(MisconceptionBlock)]
    assert [one.id for one in blocks if pointing.search(f"{one.truth} {one.counterexample}")] == []


def test_the_interface_of_a_tree_names_its_keys_and_sizes():
    shown = interface(spec().signatures["decision_tree"])
    assert all(words in shown for words in ("`threshold`", "`left`", "`K` is the number of classes"))

"""What the reader sees is the text that is checked, and what is proved only in part is also tested."""

import re

import pytest

from laws.catalogue import all_laws
from mlconform.document.blocks import TableBlock
from mlconform.document.claims import CHECKED_TEXT
from mlconform.document.spec import FENCE, spec
from support import in_chapter

CHAPTERS = [in_chapter(name, chapter, name=name) for name, chapter in spec().chapters.items()]
TYPED = re.compile(r"\$([^$]+)\$")
RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|neq?|approx|propto|to|in|equiv|sim)(?![a-zA-Z])")
ARITHMETIC = re.compile(
    r"(?<=.)[-+/]|\\(?:frac|sum|prod|sqrt|cdot|ln|log|exp|max|min)(?![a-zA-Z])|\^\{?[-\d]"
)
SETTING = re.compile(r"\\?[a-zA-Z]+ = -?[\d./]+")


def typed_in_statement(text):
    """A statement or a reason may name a symbol by hand, and no more."""
    return [maths for maths in TYPED.findall(text) if RELATION.search(maths) or ARITHMETIC.search(maths)]


def typed_in_table(text):
    return [maths for maths in TYPED.findall(text) if RELATION.search(maths) and not SETTING.fullmatch(maths)]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_display_is_typed_by_hand(chapter):
    assert not re.findall(r"\$\$|\\begin\{|\\\[|\\displaystyle", chapter.text)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_statement_is_typed_by_hand(chapter):
    for theorem in chapter.theorems:
        reasons = [step.reason for chain in theorem.chains for step in chain.steps]
        assert not typed_in_statement(" ".join([theorem.text, *reasons])), theorem.id
        assert not CHECKED_TEXT.search(" ".join([theorem.lemma, *reasons])), theorem.id


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_relation_in_a_table_is_typed_by_hand(chapter):
    rows = [line for line in FENCE.sub("", chapter.text).splitlines() if line.startswith("|")]
    headers = [header for table in chapter.blocks(TableBlock) for header in table.columns]
    assert not typed_in_table("\n".join(rows + headers))


def test_typed_mathematics_is_noticed():
    assert typed_in_statement(r"$H \ge \log_2 K$, $1 - p$, $x^2$") == [r"H \ge \log_2 K", "1 - p", "x^2"]
    assert typed_in_statement(r"$\lambda$, $X_i$, $-1$, $\left(a\right)$") == []
    assert typed_in_table(r"| $p = \sigma(z)$ | $\lambda = 1$ | $n d$ |") == [r"p = \sigma(z)"]


def shapes_drawn_by(law):
    """Run the law's strategies alone, and return the shapes of what they drew."""
    shapes = set()

    def shape(value):
        if isinstance(value, dict):
            return tuple(map(shape, value.values()))
        return tuple(map(shape, value)) if isinstance(value, list | tuple) else getattr(value, "shape", ())

    law.test.hypothesis.inner_test = lambda *_, **drawn: shapes.add(shape(drawn))
    law.test(None, **({"operation": law.shared_by[0]} if law.shared_by else {}))
    return shapes


@pytest.fixture(scope="module")
def laws():
    return all_laws(examples=20)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_lemma_or_a_fixed_size_has_a_law_at_random_sizes(chapter, laws):
    for theorem in chapter.theorems:
        if theorem.lemma or theorem.reach == "for a fixed size":
            own = [law for law in laws if law.theorem == theorem.id]
            assert any(len(shapes_drawn_by(law)) > 1 for law in own), theorem.id

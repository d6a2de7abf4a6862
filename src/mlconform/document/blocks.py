"""The structured blocks that stand among the spec's prose. Each is TOML in a fence named for its kind."""

import ast
import re
from typing import Any, Literal

from msgspec import Struct, field

from mlconform.document.claims import CHECKED_TEXT, Chain, read_chains, with_condition

Level = Literal["core", "robust"]
Reach = Literal["for all sizes", "for all values", "for a fixed size", "for these numbers"]


class Block(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class OperationBlock(Block, frozen=True):
    """A signature. Each slot is written "type: meaning" or "type = default: meaning"."""

    name: str
    summary: str
    arguments: dict[str, str]
    preconditions: str
    core: str
    settings: dict[str, str] = {}
    hints: dict[str, str] = {}
    returns: str = ""
    fields: dict[str, str] = {}
    suffices: list[list[str]] = []
    elementwise: bool = False
    aliases: list[str] = []
    formulas: list[str] = []


class RequirementBlock(Block, frozen=True):
    """One rule. With `operations`, the id is "*.name" and the rule binds each of them."""

    id: str
    level: Level
    text: str
    proofs: list[str] = []
    operations: list[str] | Literal["all"] = []


class ConventionBlock(Block, frozen=True):
    """A named difference between implementations. The first value is the default."""

    name: str
    kind: Literal["open", "variant"]
    operations: list[str] | Literal["all"]
    question: str
    values: dict[str, str]
    any_number: bool = False

    @property
    def default(self) -> str:
        return next(iter(self.values))


class TheoremBlock(Block, frozen=True):
    """Claims to be proved. They stand in the statement's {{ }}, in `claims`, and in the chains of `steps`."""

    id: str
    text: str = field(name="statement", default="")
    claims: list[str] = []
    steps: str = ""
    let: dict[str, str] = {}
    where: dict[str, str] = {}
    assume: list[str] = []
    split: dict[str, list[int]] = {}
    induction: str = ""
    lemma: str = ""
    fixed: str = ""

    @property
    def statement(self) -> str:
        """The statement for a terminal, with its claims as they were written."""
        defined = "; ".join(f"{name} = {value}" for name, value in self.stated_definitions.items())
        return CHECKED_TEXT.sub(r"\g<text>", self.text) + (f" Here {defined}." if defined else "")

    @property
    def stated_definitions(self) -> dict[str, str]:
        """The part of `where` that a reader of the statement needs."""
        needed = " ".join(match["text"] for match in CHECKED_TEXT.finditer(self.text))
        found = {}
        for name, value in reversed(self.where.items()):
            if re.search(rf"\b{name}\b", needed):
                found[name] = value
                needed += f" {value}"
        return dict(reversed(found.items()))

    @property
    def assumptions(self) -> list[str]:
        return [*self.assume, *(each["text"] for each in CHECKED_TEXT.finditer(self.text) if each["assumed"])]

    @property
    def all_claims(self) -> list[str]:
        stated = [each["text"] for each in CHECKED_TEXT.finditer(self.text) if not each["assumed"]]
        return [*stated, *self.claims]

    @property
    def chains(self) -> list[Chain]:
        return read_chains(self.steps)

    @property
    def reach(self) -> Reach:
        """A size in a domain, a list that is written out and a loop of fixed length each fix a size."""
        if not (self.let or self.fixed):
            return "for these numbers"
        texts = [*self.all_claims, *self.where.values(), *(chain.conclusion for chain in self.chains)]
        nodes = [node for text in texts for node in ast.walk(ast.parse(f"({with_condition(text)[0]})"))]
        if (
            self.fixed
            or any(re.search(r"\[\d", domain) for domain in self.let.values())
            or any(isinstance(node, ast.List) for node in nodes)
            or any(re.search(r"range\(\d+\)", text) for text in texts)
        ):
            return "for a fixed size"
        return "for all sizes" if "count" in self.let.values() else "for all values"

    @property
    def scope(self) -> str:
        """Say how far the proof reaches. `fixed` names the size in words."""
        reach = f"for {self.fixed}" if self.fixed else self.reach
        return f"{reach}, with a lemma" if self.lemma else reach


class DerivationBlock(TheoremBlock, frozen=True):
    """A theorem whose steps are part of the lesson. It needs no statement."""


class ExampleBlock(Block, frozen=True):
    """A call with its printed result. It is also the operation's first kind of case."""

    call: str
    result: str
    note: str = ""


class TableBlock(Block, frozen=True):
    """A table with one row for each item of `rows`, which the column expressions see as `row`."""

    rows: str
    columns: dict[str, str]
    digits: int = 3


class DataBlock(Block, frozen=True):
    name: str
    columns: list[str]
    rows: list[list[Any]]
    folded: bool = False


class Slider(Block, frozen=True):
    label: str
    values: list[int | float]
    start: int = 0


class FigureBlock(Block, frozen=True):
    """A picture drawn by the function `name` in the chapter's figures module."""

    name: str
    alt: str
    caption: str
    panels: int = 1
    slider: Slider | None = None


class MisconceptionBlock(Block, frozen=True):
    id: str
    belief: str
    truth: str
    counterexample: str
    holds: list[str]

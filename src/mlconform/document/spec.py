"""Finds the spec's chapters and reads their blocks."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from mlconform.document.blocks import (
    Block,
    ConventionBlock,
    DerivationBlock,
    Level,
    OperationBlock,
    RequirementBlock,
    TheoremBlock,
)
from mlconform.document.claims import CHECKED_TEXT
from mlconform.document.signatures import Signature

FENCE = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
B = TypeVar("B", bound=Block)


def read_block(body: str, kind: type[B]) -> B:
    try:
        return msgspec.convert(tomllib.loads(body), kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        error.add_note(f"in this block of the spec:\n{body}")
        raise


class Chapter:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.title = text.partition("\n")[0].removeprefix("# ")
        self._fences: list[tuple[str, str]] = FENCE.findall(text)

    def bodies(self, fence: str) -> list[str]:
        return [body for name, body in self._fences if name == fence]

    def blocks(self, kind: type[B]) -> list[B]:
        fence = kind.__name__.removesuffix("Block").lower()
        return [read_block(body, kind) for body in self.bodies(fence)]

    @cached_property
    def theorems(self) -> list[TheoremBlock]:
        """Theorems and derivations in page order, with the claims that the prose makes in their names."""
        kinds = {"theorem": TheoremBlock, "derivation": DerivationBlock}
        blocks = [read_block(body, kinds[fence]) for fence, body in self._fences if fence in kinds]
        quoted: dict[str, list[str]] = {block.id: [] for block in blocks}
        prose = FENCE.sub(lambda fence: "" if fence[1] in kinds else fence[0], self.text)
        for match in CHECKED_TEXT.finditer(prose):
            if match["home"] not in quoted or match["assumed"]:
                raise ValueError(f"{match[0]} must start with the id of a theorem of {self.name}.md")
            quoted[match["home"]].append(match["text"])
        return [msgspec.structs.replace(block, claims=block.claims + quoted[block.id]) for block in blocks]


@dataclass(frozen=True)
class Requirement:
    id: str
    operation: str
    level: Level
    text: str
    proofs: list[str]
    chapter: str
    universal: bool


class Spec:
    def __init__(self, folder: Path) -> None:
        order = re.findall(r"\]\((\w+)\.md\)", (folder / "index.md").read_text("utf-8"))
        present = sorted(path.stem for path in folder.glob("*.md") if path.stem != "index")
        names = dict.fromkeys(name for name in order + present if name in present)
        self.chapters = {name: Chapter(name, (folder / f"{name}.md").read_text("utf-8")) for name in names}

    @cached_property
    def signatures(self) -> dict[str, Signature]:
        return {
            block.name: Signature(block, chapter.name)
            for chapter in self.chapters.values()
            for block in chapter.blocks(OperationBlock)
        }

    def bound_by(self, operations: list[str] | Literal["all"]) -> list[str]:
        return list(self.signatures) if operations == "all" else operations

    @cached_property
    def requirements_of(self) -> dict[str, list[Requirement]]:
        """Each operation's own requirements in page order, then those that bind every operation."""
        found: dict[str, list[Requirement]] = {name: [] for name in self.signatures}
        for chapter in self.chapters.values():
            for block in chapter.blocks(RequirementBlock):
                prefix, _, name = block.id.partition(".")
                universal = block.operations == "all"
                for operation in self.bound_by(block.operations) or [prefix]:
                    details = (operation, block.level, block.text, block.proofs, chapter.name, universal)
                    found[operation].append(Requirement(f"{operation}.{name}", *details))
        return {name: sorted(own, key=lambda rule: rule.universal) for name, own in found.items()}

    @cached_property
    def requirements(self) -> dict[str, Requirement]:
        return {rule.id: rule for rules in self.requirements_of.values() for rule in rules}

    @cached_property
    def conventions_of(self) -> dict[str, dict[str, ConventionBlock]]:
        found: dict[str, dict[str, ConventionBlock]] = {name: {} for name in self.signatures}
        for chapter in self.chapters.values():
            for block in chapter.blocks(ConventionBlock):
                for operation in self.bound_by(block.operations):
                    found[operation][block.name] = block
        return found

    @cached_property
    def theorems(self) -> dict[str, TheoremBlock]:
        return {block.id: block for chapter in self.chapters.values() for block in chapter.theorems}

    @cached_property
    def chapter_of_theorem(self) -> dict[str, str]:
        return {block.id: name for name, chapter in self.chapters.items() for block in chapter.theorems}


@cache
def spec() -> Spec:
    package = Path(__file__).parents[1]
    shipped = package / "spec"
    return Spec(shipped if shipped.is_dir() else package.parents[1] / "spec")

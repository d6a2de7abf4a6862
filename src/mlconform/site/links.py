"""Links into the spec. A place starts at the folder of the chapters, and `folder` is the way there."""

import re

from mlconform.document.blocks import ConventionBlock
from mlconform.document.spec import Requirement, spec

FROM_A_SUBFOLDER = "../spec/"


def operation_place(name: str) -> str:
    return f"{spec().signatures[name].chapter}.md#{name}"


def requirement_place(name: str) -> str:
    """A rule that binds every operation is stated once, under the prefix `all`."""
    rule = spec().requirements[name]
    anchor = f"all.{name.partition('.')[2]}" if rule.universal else name
    return f"{rule.chapter}.md#{anchor}"


def convention_anchor(block: ConventionBlock) -> str:
    """A chapter may ask one question twice, of different operations."""
    return f"{'all' if block.operations == 'all' else block.operations[0]}-{block.name}"


def pitfall_anchor(operation: str, name: str) -> str:
    return f"pitfall-{operation}-{name}"


def pitfall_place(operation: str, name: str) -> str:
    return f"{spec().signatures[operation].chapter}.md#{pitfall_anchor(operation, name)}"


def theorem_place(name: str) -> str:
    return f"{spec().chapter_of_theorem[name]}.md#{name}"


def lesson_place(rule: Requirement) -> str:
    """Return the theorem behind a rule, or else the lesson on its operation."""
    return theorem_place(rule.proofs[0]) if rule.proofs else f"{spec().signatures[rule.operation].chapter}.md"


def chapter_link(name: str, folder: str = FROM_A_SUBFOLDER) -> str:
    return f"[{spec().chapters[name].title}]({folder}{name}.md)"


def operation_link(name: str, folder: str = FROM_A_SUBFOLDER) -> str:
    return f"[`{name}`]({folder}{operation_place(name)})"


def requirement_link(name: str, folder: str = FROM_A_SUBFOLDER) -> str:
    return f"[{name}]({folder}{requirement_place(name)})"


def quoted(text: str, chapter: str, folder: str = FROM_A_SUBFOLDER) -> str:
    """Return a chapter's text with links that still work on another page."""
    return re.sub(r"\]\((\w+\.md|(?=#))", lambda link: f"]({folder}{link[1] or f'{chapter}.md'}", text)

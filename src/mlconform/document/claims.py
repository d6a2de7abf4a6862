"""Reads the checked text of a theorem: its claims, and the steps that derive them."""

import ast
import re
from dataclasses import dataclass

# {{ claim }}, {{ assume relation }}, and outside a theorem {{ its-id: claim }}.
CHECKED_TEXT = re.compile(
    r"\{\{\s(?:(?P<home>[a-z0-9-]+):\s)?(?P<assumed>assume\s)?(?P<text>.+?)\s\}\}", re.S
)
_STEP = re.compile(
    r"(?P<relation>[=<>]=|[<>]) (?P<expression>[^#]+?) # (?P<reason>.+?)"
    r"(?: \[by (?P<rule>[a-z0-9-]+)(?:: (?P<values>.+))?\])?"
)
SLOPE = "slope"


def with_condition(text: str) -> tuple[str, str]:
    """Split "a < b when c > 0" into the claim and its condition, which may be empty."""
    claim, _, condition = " ".join(text.split()).partition(" when ")
    return claim, condition


@dataclass(frozen=True)
class Step:
    """One link of a chain. `rule` is a theorem's id or SLOPE, and `values` says where it is applied."""

    relation: str
    expression: str
    reason: str
    rule: str | None
    values: str | None

    @property
    def chosen(self) -> dict[str, str]:
        call = ast.parse(f"rule({self.values or ''})", mode="eval").body
        assert isinstance(call, ast.Call)
        return {str(keyword.arg): ast.unparse(keyword.value) for keyword in call.keywords}


@dataclass(frozen=True)
class Chain:
    start: str
    condition: str
    steps: list[Step]

    @property
    def links(self) -> list[tuple[str, Step]]:
        """Each step, with the claim that it makes."""
        lefts = [self.start, *(step.expression for step in self.steps)]
        return [(f"{left} {step.relation} {step.expression}", step) for left, step in zip(lefts, self.steps)]

    @property
    def conclusion(self) -> str:
        relations = {step.relation for step in self.steps} - {"=="}
        if len({relation[0] for relation in relations}) > 1:
            raise ValueError(f"the steps from {self.start} go both up and down")
        return f"{self.start} {min(relations, key=len, default='==')} {self.steps[-1].expression}"


def read_chains(text: str) -> list[Chain]:
    """A blank line ends a chain, and each line that starts with a relation begins a step."""
    chains = []
    for paragraph in filter(str.strip, re.split(r"\n\s*\n", text)):
        start, *lines = (" ".join(part.split()) for part in re.split(r"\n\s*(?=[=<>]=? )", paragraph))
        steps = [Step(**match.groupdict()) for match in map(_STEP.fullmatch, lines) if match]
        if not lines or len(steps) < len(lines):
            raise ValueError(
                f"after its first line, a chain has lines such as `== a + b  # Why`:\n{paragraph}"
            )
        chains.append(Chain(*with_condition(start), steps))
    return chains

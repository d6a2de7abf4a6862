"""The spec's exercises: write an operation, mend a wrong one, or work out a number or a formula."""

from typing import Literal

from msgspec import field

from mlconform.document.blocks import Block, TheoremBlock
from mlconform.document.spec import spec

_CODE_KEYS = {"starter", "solution"}
_OWN_KEYS = {"write": {"takes", *_CODE_KEYS}, "mend": {"fix", *_CODE_KEYS}, "answer": {"let"}}


class ExerciseBlock(Block, frozen=True):
    """One of `write`, `mend` and `answer` says which kind it is."""

    write: str = ""
    mend: str = ""
    answer: str = ""
    id: str = ""
    title: str = ""
    ask: str = ""
    hint: str = ""
    worked: str = ""
    takes: list[str] = field(default_factory=list)
    starter: str = ""
    solution: str = ""
    fix: dict[str, str] = field(default_factory=dict)
    let: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if sum(map(bool, (self.write, self.mend, self.answer))) != 1:
            raise ValueError("an exercise has exactly one of write, mend and answer")
        foreign = set().union(*_OWN_KEYS.values()) - _OWN_KEYS[self.kind]
        if stray := sorted(key for key in foreign if getattr(self, key)):
            raise ValueError(f"an exercise with {self.kind} takes no {', '.join(stray)}")
        if self.answer and not (self.id and self.ask and self.hint and self.worked):
            raise ValueError("an exercise with answer needs id, ask, hint and worked")
        if self.mend and bool(self.fix) == bool(self.solution):
            raise ValueError("an exercise with mend needs either fix or solution")
        if self.let and " == " not in self.answer:
            raise ValueError("with let, the answer is a claim: what is asked == what the reader types")

    @property
    def kind(self) -> Literal["write", "mend", "answer"]:
        return "write" if self.write else "mend" if self.mend else "answer"

    @property
    def operation(self) -> str:
        return self.write or self.mend.partition(".")[0]

    @property
    def name(self) -> str:
        """The anchor, and the key under which a reader's work is kept."""
        return self.id or f"{self.kind}-{self.operation}"

    @property
    def heading(self) -> str:
        if self.answer:
            return f"Work it out: {self.title or self.id.replace('-', ' ')}"
        return f"{self.kind.capitalize()} `{self.operation}`" + f": {self.title}" * bool(self.title)

    @property
    def claim(self) -> TheoremBlock:
        """A formula that is asked for, as the prover takes it."""
        return TheoremBlock(self.name, claims=[self.answer], let=self.let)


def exercises_by_chapter() -> dict[str, list[ExerciseBlock]]:
    return {name: chapter.blocks(ExerciseBlock) for name, chapter in spec().chapters.items()}

"""What a chapter attaches to an operation of the spec: inputs, checks, conventions and pitfalls."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from mlconform.document.blocks import Level
from mlconform.document.spec import Requirement, spec
from mlconform.numerics.budgets import Precision, precision_under
from mlconform.text import short_number
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.findings import Finding

Inputs = dict[str, Any]
Conventions = Mapping[str, str]
Predicate = Callable[[Inputs], Any]
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def always(inputs: Inputs) -> bool:
    return True


@dataclass(slots=True)
class Trial:
    """One answer as a check sees it. `trial["X"]` is an input; `"seed" in trial` means delivered.

    `slack` is how far, relatively, the answer of an iterative solver may lie from where it is heading.
    """

    inputs: Inputs
    output: Any
    conventions: Conventions
    level: Level
    others: Sequence["Trial"] = ()
    # Whether only an error that is material counts, as when an answer is graded.
    material_only: bool = False
    slack: float = 0.0
    # How many rows the answer was computed from, if they were copies of these.
    copies: int = 0
    _known: dict[Any, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.inputs[name]

    def __contains__(self, name: str) -> bool:
        return name in self.inputs

    @property
    def precision(self) -> Precision:
        own = precision_under(*(self.conventions.get(name) for name in ("dtype", "decimals", "guard")))
        return replace(own, copies=self.copies) if self.copies else own

    def once(self, compute: Callable[["Trial"], T]) -> T:
        """Share a costly result, such as an exact fit, among the checks of this trial."""
        if compute not in self._known:
            self._known[compute] = compute(self)
        return self._known[compute]


Judge = Callable[[Trial], Finding | None]


@dataclass(frozen=True)
class Family:
    name: str
    level: Level
    count: int
    draw: Callable[[Draws], Inputs]
    stress: str = ""

    @property
    def id(self) -> str:
        return self.stress.replace(" ", "=") or self.name


@dataclass(frozen=True)
class Ladder:
    name: str
    unit: str
    top: int
    draw: Callable[[Draws, int], Inputs]


@dataclass(frozen=True, eq=False)
class Check:
    requirement: Requirement
    judge: Judge
    when: Predicate
    families: tuple[str, ...]
    also: Callable[[Inputs], list[Inputs]] | None
    most: int
    exports: str


@dataclass(frozen=True)
class ConventionUse:
    applies: Predicate = always
    lenient: bool = False
    encode: Callable[[Inputs, str], Inputs] | None = None


@dataclass(frozen=True)
class Pitfall:
    """A plausible wrong implementation. Its docstring names the mistake, then explains it."""

    function: Callable[..., Any]
    breaks: list[str]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def mistake(self) -> str:
        return " ".join(self.explanation.split("\n\n")[0].split())

    @property
    def explanation(self) -> str:
        return inspect.getdoc(self.function) or ""


class Operation:
    def __init__(self, name: str) -> None:
        self.name = name
        self.signature = spec().signatures[name]
        self.is_valid: Predicate = always
        self.is_core: Predicate = always
        self.read: Callable[[Any, Inputs], Any] = lambda output, inputs: output
        # Two answers that are this close, relatively, count as the same when a pitfall is matched.
        self.agreement = 1e-9
        # Whether a failing case is cheap enough to reduce.
        self.shrinks: Predicate = always
        # Random answers equal a pitfall's only by luck, so they are not compared.
        self.is_random = False
        # How large an error in the expected values is material. By default they are metrics or decisions.
        self.material_limit: Callable[[Any], Any] | None = None
        # Finds the material error of a whole answer, where the findings of the checks cannot show its size.
        self.measure: Judge | None = None
        self.enumerations: list[Callable[[], Iterable[Inputs]]] = []
        self.families: list[Family] = []
        self.ladders: list[Ladder] = []
        # Whether a row that is there m times is the same problem as one with m times the weight.
        self.copies_are_weights = "sample_weight" in self.signature.settings
        # Only an iterative solver gets these.
        self.descent_families: dict[str, Family] = {}
        # The most curvature that the penalty can have in such a solver's steps, under any variant.
        self.stiffness: Callable[[Inputs], float] = lambda inputs: 2 * inputs.get("penalty", 0)
        self.checks: dict[str, Check] = {}
        self.convention_uses: dict[str, ConventionUse] = {}
        self.pitfalls: list[Pitfall] = []

    def preconditions(self, predicate: F) -> F:
        """Say which inputs are valid at all. Shapes and finiteness are checked already."""
        self.is_valid = predicate
        return predicate

    def core_domain(self, predicate: F) -> F:
        """Say which valid inputs are ordinary."""
        self.is_core = predicate
        return predicate

    def reader(self, read: F) -> F:
        """Accept further forms of output: `read(output, inputs)` turns them into the spec's form."""
        self.read = read
        return read

    def exhaustive(self, enumerate_inputs: F) -> F:
        """Add a fixed list of core cases."""
        self.enumerations.append(enumerate_inputs)
        return enumerate_inputs

    def family(self, count: int, level: Level = "core") -> Callable[[F], F]:
        """Add `count` cases from `function(draw)`."""

        def add(function: F) -> F:
            self.families.append(Family(function.__name__, level, count, function))
            return function

        return add

    def descent_family(self, count: int, level: Level = "core") -> Callable[[F], F]:
        """Add `count` cases that are well scaled by construction, for solvers that take a step or a count."""

        def add(function: F) -> F:
            self.descent_families[function.__name__] = Family(function.__name__, level, count, function)
            return function

        return add

    def ladder(self, unit: str, top: int) -> Callable[[F], F]:
        """Add core cases from `function(draw, size)`, at sizes that grow fourfold to a little past `top`.

        `unit` is what the size counts, as in "rows". It may be any from 4 to a tenth more than `top`.
        """

        def add(function: F) -> F:
            self.ladders.append(Ladder(function.__name__, unit, top, function))
            return function

        return add

    def stress(self, steps: Sequence[float], count: int) -> Callable[[F], F]:
        """Add `count` robust cases from `function(draw, step)` at each step, mildest first.

        The function's name and the step make the breaking point: "fails from offset 1e4".
        """

        def add(function: F) -> F:
            name = function.__name__
            for step in steps:
                label = f"{name} {short_number(step)}"
                self.families.append(Family(name, "robust", count, _at_step(function, step), label))
            return function

        return add

    def check(
        self,
        name: str,
        *,
        when: Predicate = always,
        families: Sequence[str] = (),
        also: Callable[[Inputs], list[Inputs]] | None = None,
        most: int = 12,
        exports: str = "",
    ) -> Callable[[F], F]:
        """Bind `function(trial)` to a requirement. It judges the cases of that requirement's level.

        `when` and `families` narrow those cases. `also(inputs)` lists further calls, whose answers
        arrive as `trial.others`, on `most` cases at the most. `exports` says what the finding's
        expected value is, if that follows from the inputs alone and so makes a test vector.
        """
        requirement = spec().requirements[f"{self.name}.{name}"]

        def add(function: F) -> F:
            if requirement.id in self.checks:
                raise ValueError(f"{requirement.id} has two checks")
            self.checks[requirement.id] = Check(
                requirement, function, when, tuple(families), also, most, exports
            )
            return function

        return add

    def convention(
        self,
        name: str,
        *,
        applies: Predicate = always,
        lenient: bool = False,
        encode: Callable[[Inputs, str], Inputs] | None = None,
    ) -> None:
        """Say on which inputs one of the spec's conventions matters.

        The value "raise" demands an exception there. With `lenient` it only allows one, call by call.
        `encode(inputs, value)` is for a variant that changes what the implementation is sent.
        """
        if name not in spec().conventions_of[self.name]:
            raise ValueError(f"the spec gives {self.name} no convention {name}")
        self.convention_uses[name] = ConventionUse(applies, lenient, encode)

    def pitfall(self, *breaks: str) -> Callable[[F], F]:
        """Add a wrong implementation, with the requirements that must reject it, the most telling first."""

        def add(function: F) -> F:
            self.pitfalls.append(Pitfall(function, [f"{self.name}.{name}" for name in breaks]))
            return function

        return add


def _at_step(function: Callable[[Draws, float], Inputs], step: float) -> Callable[[Draws], Inputs]:
    return lambda draw: function(draw, step)


@cache
def operation(name: str) -> Operation:
    """Return the one object that stands for an operation of the spec."""
    return Operation(name)

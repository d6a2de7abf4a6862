"""What is known of a target: its calls, and how each possible cause fits them."""

import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, takewhile

from mlconform.engine.call import Call
from mlconform.engine.causes.alterations import other_questions
from mlconform.engine.causes.distortions import distorted_answers
from mlconform.engine.causes.experiments import VARIED, Experiments
from mlconform.engine.causes.group import broken_by, spread
from mlconform.engine.causes.hypothesis import (
    ENOUGH_WITNESSES,
    Hypothesis,
    witnesses,
)
from mlconform.engine.causes.pitfalls import known_mistakes
from mlconform.targets.protocol import Raised
from mlconform.vocabulary.operation import Conventions, Operation

_MOST_SECONDS = 3
# How many cases each experiment has.
_ALIKE, _VARIED = 24, 40


class Evidence:
    """The calls of one run and of its experiments, as they are judged under one set of conventions."""

    def __init__(
        self, operation: Operation, calls: Sequence[Call], conventions: Conventions, experiments: Experiments
    ) -> None:
        self.operation, self.calls, self.conventions = operation, list(calls), conventions
        self.experiments = experiments
        self._derived: dict[str, Hypothesis] = {}

    def under(self, variant: Conventions) -> "Evidence":
        return Evidence(self.operation, self.calls, {**self.conventions, **variant}, self.experiments)

    @cached_property
    def pitfalls(self) -> list[Hypothesis]:
        return list(known_mistakes(self.operation, self.conventions))

    def passing(self, level: str = "core") -> list[Call]:
        own = (call for call in self.calls if call.case.level == level)
        return [call for call in own if call.is_judged(self.conventions) and call.passes(self.conventions)]

    def failing_among(self, further: Sequence[Call], like: Call) -> list[Call]:
        """Keep further calls as evidence, and return those that go wrong in the same way as this one."""
        self.calls += further
        alike = (call for call in further if call.kind_of_problem == like.kind_of_problem)
        return [call for call in alike if broken_by(call, self.conventions)]

    def with_more(self, failing: list[Call]) -> list[Call]:
        """Return these calls, and further ones that fail too, since a few can mislead."""
        if witnesses(failing) < ENOUGH_WITNESSES:
            alike = self.experiments.like(failing, self.conventions, _ALIKE)
            failing = failing + self.failing_among(alike, failing[0])
        varied = self.experiments.varied(failing, self.conventions, _VARIED)
        return failing + self.failing_among(varied, failing[0])

    def hypotheses(self, failing: Sequence[Call]) -> Iterator[Hypothesis]:
        """Yield the likeliest first, since judging an ensemble anew for each is costly."""
        deadline, passing = time.process_time() + _MOST_SECONDS, self.passing()
        # Only the cases that it spares tell one crash from another.
        found = list(self.pitfalls) if passing or not isinstance(failing[0].reply, Raised) else []
        if not failing[0].problem:
            altered = other_questions(self.operation, self.conventions, failing, passing)
            derived = chain(altered, distorted_answers(self.conventions, spread(failing)))
            # Each remembers how it fits the calls that it has seen.
            found += (self._derived.setdefault(one.text, one) for one in derived)
        return takewhile(lambda _: time.process_time() < deadline, found)

    def controls(self, failing: Sequence[Call]) -> list[Call]:
        """Return passing calls that may refute a cause. The most alike are never left out."""
        passing, shared = self.passing(), frozenset.intersection(*(call.settings for call in failing))
        alike = [
            [call for call in passing if setting in call.settings] for setting in sorted(shared, key=str)
        ]
        varied = [call for call in passing if call.case.family == VARIED]
        return list(dict.fromkeys(chain(varied, *map(spread, [*alike, passing]))))

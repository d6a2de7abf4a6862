"""Finds what the failing inputs have, and most of the passing ones lack."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from mlconform.engine.call import Call
from mlconform.engine.causes.hypothesis import FEWEST_WITNESSES, witnesses
from mlconform.engine.causes.traits import amounts_of, settings_of, traits_of
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.operation import Operation

# The chance that all failures share a trait by luck. Cases are alike, so only so many count.
_LUCK, _MOST_WITNESSES = 1e-3, 16
# The share of the cases that meet a condition which must fail. A crash can often be got round by chance.
_PRECISION, _PRECISION_OF_A_CRASH = 0.25, 0.1
# A further trait of the data may leave this share of the passing cases unexplained.
_MOST_LEFT = 0.4
# A setting is the likeliest to matter. A bound is fitted to the failures, so it must do much better.
_OF_A_SETTING, _OF_THE_DATA, _OF_A_BOUND = 1, 2, 8
_MOST_TRAITS, _RARE, _NEAR = 3, 0.25, 0.3
_SMALL_COUNT = 30


@dataclass(frozen=True)
class Trait:
    """Two that differ only in their bound have the same `subject`."""

    words: str
    subject: str
    handicap: int
    holds: Callable[[Case], bool] = field(compare=False)
    # A bound is put to the test only by cases that lie just beyond it.
    is_near: Callable[[Case], bool] = field(compare=False, default=lambda _: True)

    @property
    def is_bound(self) -> bool:
        return self.handicap == _OF_A_BOUND


@dataclass(frozen=True)
class Condition:
    """Every failing case has all of the traits. `controls` are the passing calls that they tell apart."""

    traits: Sequence[Trait] = ()
    controls: Sequence[Call] = ()

    def holds(self, case: Case) -> bool:
        return all(trait.holds(case) for trait in self.traits)


def _about(value: float) -> str:
    """The reduction pins down a small count."""
    if isinstance(value, int):
        return f"{value:,}" if value <= _SMALL_COUNT else f"about {value:,}"
    return f"about {value:.3g}"


def _margin(bound: float) -> float:
    return max(_NEAR * abs(bound), isinstance(bound, int)) or 1


def _within(operation: Operation, amount: str, low: float, high: float, case: Case) -> bool:
    return low <= amounts_of(operation, case.inputs).get(amount, math.nan) <= high


def _has(operation: Operation, words: str, case: Case) -> bool:
    return words in traits_of(operation, case.inputs)


def shared_traits(failing: Sequence[Call]) -> Iterator[Trait]:
    operation, first = failing[0].operation, failing[0].case.inputs
    for words in traits_of(operation, first):
        if all(_has(operation, words, call.case) for call in failing):
            handicap = _OF_A_SETTING if words in settings_of(operation, first) else _OF_THE_DATA
            yield Trait(words, words, handicap, partial(_has, operation, words))
    amounts = [amounts_of(operation, call.case.inputs) for call in failing]
    for name in (name for name in amounts[0] if all(name in own for own in amounts)):
        low, high = min(own[name] for own in amounts), max(own[name] for own in amounts)
        bounds = {
            "exactly": (f"{low:g}", low, high),
            "least": (f"{_about(low)} or more", low, math.inf),
            "most": (f"{_about(high)} or less", -math.inf, high),
        }
        for side, (words, least, most) in list(bounds.items())[int(low < high) :]:
            holds = partial(_within, operation, name, least, most)
            near = partial(_within, operation, name, least - _margin(least), most + _margin(most))
            yield Trait(f"when {name} is {words}", f"{name} {side}", _OF_A_BOUND, holds, near)


def luck(failing: int, spared: int, passing: int) -> float:
    """Return the chance that so many failures all fall among the cases that have a trait."""
    return math.comb(failing + spared, failing) / math.comb(failing + passing, failing)


def condition_of(failing: Sequence[Call], passing: Sequence[Call], among: Sequence[Trait]) -> Condition:
    """Add the trait that best tells these apart, for as long as luck cannot explain that."""
    count, left = min(witnesses(failing), _MOST_WITNESSES), set(passing)
    if count < FEWEST_WITNESSES:
        return Condition()
    spared = {trait: {call for call in passing if trait.holds(call.case)} for trait in among}
    chosen: list[Trait] = []

    def is_telling(trait: Trait) -> bool:
        still = len(left & spared[trait])
        adds_little = chosen and trait.handicap != _OF_A_SETTING and still > _MOST_LEFT * len(left)
        return not adds_little and luck(count, still, len(left)) * trait.handicap < _LUCK

    while len(chosen) < _MOST_TRAITS and (telling := list(filter(is_telling, among))):
        chosen.append(min(telling, key=lambda trait: (len(left & spared[trait]) + 2) * trait.handicap))
        left &= spared[chosen[-1]]
    for trait in list(chosen):
        if left == set(passing).intersection(*(spared[other] for other in chosen if other != trait)):
            chosen.remove(trait)
    precision = _PRECISION_OF_A_CRASH if failing[0].problem else _PRECISION
    if len(failing) < precision * (len(failing) + len(left)):
        return Condition()
    return Condition(sorted(chosen, key=lambda trait: trait.handicap), passing)


def refitted(condition: Condition, failing: Sequence[Call]) -> Condition:
    """Return what is left of a condition once these calls are known to fail."""
    subjects = {trait.subject for trait in condition.traits}
    if not subjects:
        return condition
    among = [trait for trait in shared_traits(failing) if trait.subject in subjects]
    return condition_of(failing, condition.controls, among)


def rare_traits(call: Call, passing: Sequence[Call]) -> str:
    """Return what few of the passing cases have in common with this one."""
    own = traits_of(call.operation, call.case.inputs)
    shares = {words: sum(_has(call.operation, words, one.case) for one in passing) for words in own}
    return ", ".join([words for words in own if shares[words] < _RARE * len(passing)][:_MOST_TRAITS])

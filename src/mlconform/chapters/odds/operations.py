"""The inputs on which the odds, the logit, the sigmoid and the softmax are checked."""

from collections.abc import Iterator

import numpy as np

from mlconform.chapters.common import CORE_MARGIN, CORE_PROBABILITY, MARGINS, OFFSETS
from mlconform.chapters.elementwise import add_score_families
from mlconform.chapters.probabilities import DISTANCES, ordinary_probabilities
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, operation

odds, logit, sigmoid, log_sigmoid, softmax = map(
    operation, ["odds", "logit", "sigmoid", "log_sigmoid", "softmax"]
)


def at_endpoint(inputs: Inputs) -> bool:
    return bool(((inputs["p"] == 0) | (inputs["p"] == 1)).any())


def _add_probability_families(target: Operation) -> None:
    target.preconditions(lambda inputs: inputs["p"].min() >= 0 and inputs["p"].max() <= 1)
    target.core_domain(lambda inputs: ordinary_probabilities(inputs["p"]))

    @target.exhaustive
    def landmarks() -> Iterator[Inputs]:
        yield from ({"p": [p]} for p in (0.5, 0.25, 0.75, 0, 1, CORE_PROBABILITY, 1 - CORE_PROBABILITY))
        yield {"p": np.arange(1, 100) / 100}

    @target.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return {"p": draw.uniform(0.001, 0.999, draw.integer(1, 8))}

    @target.family(20)
    def beside_landmarks(draw: Draws) -> Inputs:
        gap = draw.magnitudes(-6, -1, draw.integer(1, 6))
        return {"p": draw.choice([gap, 1 - gap, 0.5 + gap, 0.5 - gap])}

    @target.stress(DISTANCES, 5)
    def distance(draw: Draws, size: float) -> Inputs:
        gap = size * draw.number(1, 3)
        return {"p": [p for p in (gap, 0.5 - gap, 0.5 + gap, 1 - gap) if p < 1]}


_add_probability_families(odds)
_add_probability_families(logit)
odds.convention("infinite", applies=lambda inputs: (inputs["p"] == 1).any(), lenient=True)
logit.convention("infinite", applies=at_endpoint, lenient=True)

add_score_families(sigmoid)
add_score_families(log_sigmoid)

softmax.core_domain(lambda inputs: np.abs(inputs["scores"]).max() <= CORE_MARGIN)


@softmax.family(50)
def ordinary(draw: Draws) -> Inputs:
    return {"scores": draw.uniform(-CORE_MARGIN, CORE_MARGIN, draw.integer(1, 8))}


@softmax.family(20)
def tied(draw: Draws) -> Inputs:
    return {"scores": draw.integers(-1, 1, draw.integer(2, 6)) * draw.choice([1, CORE_MARGIN])}


@softmax.ladder("classes", top=4096)
def many_classes(draw: Draws, size: int) -> Inputs:
    return {"scores": draw.uniform(-CORE_MARGIN, CORE_MARGIN, size)}


@softmax.stress(MARGINS, 5)
def margin(draw: Draws, size: float) -> Inputs:
    return {"scores": draw.bell(3) + draw.choices([0, size], 3) * draw.signs(1)}


@softmax.stress(OFFSETS, 4)
def offset(draw: Draws, size: float) -> Inputs:
    return {"scores": draw.bell(draw.integer(2, 5)) + size * draw.signs(1)}

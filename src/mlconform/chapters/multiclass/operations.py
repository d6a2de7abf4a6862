"""The inputs on which the chapter's four formulas are checked."""

import itertools
from collections.abc import Iterator

import numpy as np

from mlconform.chapters.class_tables import one_hot
from mlconform.chapters.common import (
    CORE_MARGIN,
    CORE_PROBABILITY,
    MARGINS,
    OFFSETS,
    row_weights,
    valid_weights,
)
from mlconform.chapters.probabilities import DISTANCES
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Operation, operation

logsumexp, log_softmax, cross_entropy, relative_entropy = map(
    operation, ["logsumexp", "log_softmax", "cross_entropy", "relative_entropy"]
)

# Shares that were rounded to single precision sum to 1 this closely.
SUM_TOLERANCE = 1e-6
# The exponential of this is 0 in any precision.
_LOG_OF_ZERO = -1e4


def _add_score_families(target: Operation) -> None:
    target.core_domain(lambda inputs: np.abs(inputs["scores"]).max() <= CORE_MARGIN)

    @target.exhaustive
    def tiny() -> Iterator[Inputs]:
        for size in (1, 2, 3):
            yield from ({"scores": scores} for scores in itertools.product([-2, 0, 1], repeat=size))

    @target.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return {"scores": draw.uniform(-CORE_MARGIN, CORE_MARGIN, draw.integer(1, 12))}

    @target.family(16)
    def tied(draw: Draws) -> Inputs:
        return {"scores": draw.integers(-1, 1, draw.integer(2, 6)) * draw.choice([0.3, CORE_MARGIN])}

    @target.family(8)
    def one_sign(draw: Draws) -> Inputs:
        return {"scores": draw.uniform(5, CORE_MARGIN, draw.integer(2, 6)) * draw.in_turn([-1, 1])}

    @target.ladder("classes", top=4096)
    def many_classes(draw: Draws, size: int) -> Inputs:
        return {"scores": draw.uniform(-CORE_MARGIN, CORE_MARGIN, size)}

    @target.stress(MARGINS, 6)
    def margin(draw: Draws, size: float) -> Inputs:
        pattern = draw.in_turn([(0, 1, 0), (-1, -1, -1), (1, 1, -1), (0, -1, 0), (1, 1, 1), (-1, 0, 1)])
        return {"scores": draw.bell(3) + size * np.array(pattern)}

    @target.stress(OFFSETS, 2)
    def offset(draw: Draws, size: float) -> Inputs:
        return {"scores": draw.bell(draw.integer(2, 5)) + size * draw.in_turn([-1, 1])}

    @target.stress(MARGINS[:-1], 3)
    def lead(draw: Draws, size: float) -> Inputs:
        """The best score is 0, so all that is left of the result comes from the others."""
        scores = np.append(0, -size + draw.uniform(0, 3, draw.integer(1, 3)))
        return {"scores": scores[draw.permutation(len(scores))]}


_add_score_families(logsumexp)
_add_score_families(log_softmax)


def _shares(draw: Draws, *shape: int) -> Floats:
    """Return distributions along the last axis, from even to lopsided. The sums are of whole numbers."""
    counts = draw.integers(1, 99, shape) * draw.choices([1, 1, 10, draw.choice([1, 1000])], shape)
    return counts / counts.sum(axis=-1, keepdims=True)


def _moved(shares: Floats, source: int, left: float = 0.0) -> Floats:
    """Leave only `left` at `source`, and give the rest of its share to the class before it."""
    moved = shares.copy()
    moved[source - 1] += moved[source] - left
    moved[source] = left
    return moved


def _are_distributions(table: Floats) -> bool:
    return bool(table.min() >= 0 and np.abs(table.sum(axis=-1) - 1).max() <= SUM_TOLERANCE)


def given_to_truth(inputs: Inputs) -> Floats:
    return inputs["probabilities"][np.arange(len(inputs["y_true"])), inputs["y_true"]]


def has_certain_mistake(inputs: Inputs) -> bool:
    return not given_to_truth(inputs).all()


@cross_entropy.preconditions
def _valid_forecasts(inputs: Inputs) -> bool:
    y, table = inputs["y_true"], inputs["probabilities"]
    named = table.shape[1] > 1 and y.min() >= 0 and y.max() < table.shape[1]
    if not (named and _are_distributions(table) and valid_weights(inputs)):
        return False
    return bool(weights_of(inputs, len(y))[given_to_truth(inputs) == 0].all())


@cross_entropy.core_domain
def _ordinary_forecasts(inputs: Inputs) -> bool:
    table = inputs["probabilities"]
    mistakes = (table == 0) & (one_hot(inputs["y_true"], table.shape[1]) == 1)
    return bool(((table >= CORE_PROBABILITY) | mistakes).all())


def _coded(inputs: Inputs, coding: str) -> Inputs:
    if coding == "indices":
        return inputs
    return {**inputs, "y_true": one_hot(inputs["y_true"], inputs["probabilities"].shape[1])}


def _in_form(inputs: Inputs, form: str) -> Inputs:
    if form == "probabilities":
        return inputs
    table = inputs["probabilities"]
    logs = np.log(table, out=np.full(table.shape, _LOG_OF_ZERO), where=table > 0)
    shifts = np.arange(len(table))[:, None] % 3 + 1 if form == "scores" else 0
    return {**inputs, "probabilities": logs + shifts}


cross_entropy.convention("infinite", applies=has_certain_mistake, lenient=True)
cross_entropy.convention("label_coding", encode=_coded)
cross_entropy.convention("input_form", encode=_in_form)


@cross_entropy.family(40)
def forecasts(draw: Draws) -> Inputs:
    rows, classes = draw.integer(1, 9), draw.in_turn([3, 2, 4, 3, 5, 12])
    return {"y_true": draw.integers(0, classes - 1, rows), "probabilities": _shares(draw, rows, classes)}


@cross_entropy.family(10)
def absent_classes(draw: Draws) -> Inputs:
    """The labels do not tell how many classes there are, nor which column is whose."""
    rows = draw.integer(2, 6)
    y = draw.choices(draw.in_turn([(0,), (3,), (1, 3), (0, 1), (2, 3)]), rows)
    return {"y_true": y, "probabilities": _shares(draw, rows, 4)}


@cross_entropy.family(6)
def square(draw: Draws) -> Inputs:
    """With as many rows as classes, a wrong axis raises no error."""
    size = draw.in_turn([2, 3, 4])
    return {"y_true": draw.permutation(size), "probabilities": _shares(draw, size, size)}


@cross_entropy.family(24)
def weighted(draw: Draws) -> Inputs:
    inputs = forecasts(draw)
    return {**inputs, "sample_weight": row_weights(draw, len(inputs["y_true"]))}


def _with_first_row(draw: Draws, left: float, *, at_truth: bool) -> Inputs:
    inputs = forecasts(draw)
    table = inputs["probabilities"]
    table[0] = _moved(table[0], inputs["y_true"][0] - (not at_truth), left)
    return inputs


@cross_entropy.family(8)
def unlikely(draw: Draws) -> Inputs:
    return _with_first_row(draw, CORE_PROBABILITY * draw.number(1, 9), at_truth=True)


@cross_entropy.family(6)
def certain_mistake(draw: Draws) -> Inputs:
    return _with_first_row(draw, 0, at_truth=True)


@cross_entropy.ladder("classes", top=256)
def many_forecasts(draw: Draws, size: int) -> Inputs:
    counts = draw.integers(1, 99, (6, size))
    y = np.append(draw.integers(0, size - 1, 5), size - 1)
    return {"y_true": y, "probabilities": counts / counts.sum(axis=1, keepdims=True)}


@cross_entropy.family(8, "robust")
def ruled_out(draw: Draws) -> Inputs:
    inputs = _with_first_row(draw, 0, at_truth=False)
    if draw.in_turn([False, True]):
        inputs["probabilities"] = one_hot(inputs["y_true"], inputs["probabilities"].shape[1])
    return inputs


@cross_entropy.stress(DISTANCES, 3)
def probability(draw: Draws, size: float) -> Inputs:
    """Several rows are this unlikely, so the product of their probabilities underflows sooner."""
    table = np.array([_moved(row, 1, size * draw.number(1, 3)) for row in _shares(draw, 4, 3)])
    return {"y_true": [1, 1, draw.integer(0, 2), 1], "probabilities": table}


def is_impossible(inputs: Inputs) -> bool:
    return bool(((inputs["p"] > 0) & (inputs["q"] == 0)).any())


relative_entropy.preconditions(lambda inputs: all(_are_distributions(inputs[name]) for name in "pq"))
relative_entropy.core_domain(
    lambda inputs: all(inputs[name][inputs[name] > 0].min() >= CORE_PROBABILITY for name in "pq")
)
relative_entropy.convention("infinite", applies=is_impossible, lenient=True)


@relative_entropy.exhaustive
def thirds() -> Iterator[Inputs]:
    shares = [np.array(counts) / 3 for counts in itertools.product(range(4), repeat=3) if sum(counts) == 3]
    yield {"p": [1], "q": [1]}
    yield from ({"p": p, "q": q} for p, q in itertools.product(shares, repeat=2))


@relative_entropy.family(40)
def distributions(draw: Draws) -> Inputs:
    p, q = _shares(draw, 2, draw.integer(2, 9))
    return {"p": p, "q": q}


@relative_entropy.family(10)
def alike(draw: Draws) -> Inputs:
    p, q = _shares(draw, 2, draw.integer(2, 6))
    return {"p": p, "q": p + draw.in_turn([0, 1e-1, 1e-2, 1e-3, 1e-5]) * (q - p)}


@relative_entropy.family(12)
def absent(draw: Draws) -> Inputs:
    p, q = _shares(draw, 2, draw.integer(3, 6))
    lacking, gone = draw.in_turn(["p", "pq", "q"]), draw.integer(0, 2)
    return {"p": _moved(p, gone) if "p" in lacking else p, "q": _moved(q, gone) if "q" in lacking else q}


@relative_entropy.ladder("classes", top=4096)
def many_shares(draw: Draws, size: int) -> Inputs:
    p, q = draw.integers(1, 99, (2, size))
    return {"p": p / p.sum(), "q": q / q.sum()}


@relative_entropy.stress([*DISTANCES, 1e-310], 3)
def share(draw: Draws, size: float) -> Inputs:
    """The last step is below the smallest normal number, where the ratio of two shares overflows."""
    inputs = distributions(draw)
    return inputs | {
        name: _moved(inputs[name], 0, size * draw.number(1, 3)) for name in draw.in_turn(["q", "p", "pq"])
    }

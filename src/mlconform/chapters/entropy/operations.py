"""The class counts on which the entropy and the Gini impurity are checked."""

import itertools
from collections.abc import Iterator

import numpy as np

from mlconform.vocabulary.draws import Draws, SeededDraws
from mlconform.vocabulary.operation import Inputs, Operation, operation

entropy, gini = map(operation, ["entropy", "gini"])

CORE_ROWS = 10**6
MOST_LABELS = 5000
COUNTS = (1e7, 1e8, 1e9, 1e10, 1e12)


def _in_form(inputs: Inputs, form: str) -> Inputs:
    counts = inputs["counts"]
    if form == "counts":
        return inputs
    if form == "probabilities":
        return {"counts": counts / counts.sum()}
    # A sample that is too long to send is not judged, and one row of each class stands in for it.
    labels = np.repeat(np.arange(len(counts)), counts if counts.sum() <= MOST_LABELS else counts > 0)
    return {"counts": labels[SeededDraws("labels").permutation(len(labels))]}


def _add_count_families(target: Operation) -> None:
    target.preconditions(lambda inputs: inputs["counts"].min() >= 0 and inputs["counts"].any())
    target.core_domain(lambda inputs: inputs["counts"].sum() <= CORE_ROWS)
    target.convention("input_form", encode=_in_form)

    @target.exhaustive
    def tiny() -> Iterator[Inputs]:
        for classes, most in ((1, 2), (2, 4), (3, 2)):
            yield from ({"counts": c} for c in itertools.product(range(most + 1), repeat=classes))

    @target.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return {"counts": draw.integers(1, draw.choice([9, 60, 400]), draw.integer(2, 12))}

    @target.family(16)
    def absent_classes(draw: Draws) -> Inputs:
        classes = draw.integer(3, 10)
        return {"counts": draw.integers(1, 30, classes) * draw.integers(0, 1, classes)}

    @target.family(10)
    def equal_classes(draw: Draws) -> Inputs:
        return {"counts": np.full(draw.integer(2, 30), draw.integer(1, 50))}

    @target.family(16)
    def one_dominant_class(draw: Draws) -> Inputs:
        counts = draw.integers(1, 3, draw.integer(2, 4))
        counts[draw.integer(0, len(counts) - 1)] = draw.integer(1, 9) * 10 ** draw.integer(2, 5)
        return {"counts": counts}

    @target.family(8)
    def nearly_equal_classes(draw: Draws) -> Inputs:
        return {"counts": 10 ** draw.integer(2, 5) + draw.integers(0, 3, draw.integer(2, 4))}

    @target.ladder("classes", top=4096)
    def many_classes(draw: Draws, size: int) -> Inputs:
        return {"counts": draw.integers(draw.integer(0, 1), 5, size)}

    @target.stress(COUNTS, 6)
    def count(draw: Draws, size: float) -> Inputs:
        large = draw.integers(int(size) // 4, int(size), draw.integer(1, 3))
        return {"counts": np.append(large, draw.integers(0, 3, draw.integer(1, 2)))}


_add_count_families(entropy)
_add_count_families(gini)

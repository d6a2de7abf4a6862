"""The inputs on which splitting, folds, the gap and selection are checked."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import MOST_ROWS
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, operation

split, k_fold, generalization_gap, select_hyperparameter = map(
    operation, ["split", "k_fold", "generalization_gap", "select_hyperparameter"]
)

CORE_LOSS = 1e4
PARTS = ("train", "validation", "test")
LARGEST_SEED = 2**31 - 1


def due_sizes(inputs: Inputs) -> Floats:
    held_out = [inputs["validation_share"], inputs["test_share"]]
    return np.array([1 - sum(held_out), *held_out]) * len(inputs["rows"])


def _can_be_dealt(inputs: Inputs) -> bool:
    rows = inputs["rows"]
    distinct = rows.min() >= 0 and len(np.unique(rows)) == len(rows)
    return bool(distinct and 0 <= inputs.get("seed", 0) <= LARGEST_SEED)


split.preconditions(lambda inputs: _can_be_dealt(inputs) and due_sizes(inputs).min() >= 1)
split.is_random = True
split.convention("small_part", applies=lambda inputs: due_sizes(inputs).min() <= 2, lenient=True)
split.reader(lambda out, _: dict(zip(PARTS, out)) if isinstance(out, list) and len(out) == 3 else out)


def _deal(draw: Draws, rows: Any) -> Inputs:
    shares = [0.1, 0.15, 0.2, 0.25, 0.3, 1 / 3, draw.number(0.05, 0.45)]
    return {
        "rows": rows,
        "validation_share": draw.choice(shares),
        "test_share": draw.choice([*shares, 0.5]),
        "seed": draw.choice([0, 1, 42, draw.integer(0, LARGEST_SEED)]),
    }


@split.family(40)
def all_rows(draw: Draws) -> Inputs:
    return _deal(draw, np.arange(draw.integer(8, 100)))


@split.family(12)
def some_rows(draw: Draws) -> Inputs:
    return _deal(draw, draw.permutation(100)[: draw.integer(12, 40)])


@split.family(8)
def many_rows(draw: Draws) -> Inputs:
    """There are enough rows to tell a shuffle from an order."""
    return _deal(draw, np.arange(draw.integer(200, 256)))


@split.ladder("rows", top=MOST_ROWS)
def long(draw: Draws, size: int) -> Inputs:
    return _deal(draw, np.arange(max(size, 20)))


@split.exhaustive
def seed_zero() -> Iterator[Inputs]:
    yield {"rows": np.arange(20), "validation_share": 0.25, "test_share": 0.25, "seed": 0}


@split.exhaustive
def many_seeds() -> Iterator[Inputs]:
    """Yield the problems that are dealt again and again. Quarters leave nothing to round."""
    for rows in (4, 12):
        yield {"rows": np.arange(rows), "validation_share": 0.25, "test_share": 0.25, "seed": 1}


@k_fold.preconditions
def _can_be_folded(inputs: Inputs) -> bool:
    seed_is_due = inputs.get("shuffle", True) or "seed" not in inputs
    return _can_be_dealt(inputs) and 2 <= inputs["n_folds"] <= len(inputs["rows"]) and seed_is_due


k_fold.is_random = True


@k_fold.reader
def _read_folds(output: Any, inputs: Inputs) -> Any:
    """Read pairs, two lists of parts, the folds alone, or the number of each row's fold."""
    if not isinstance(output, list) or not output:
        return output
    if all(isinstance(fold, int | float) for fold in output) and len(output) == len(inputs["rows"]):
        return {"validation": [inputs["rows"][np.equal(output, fold)].tolist() for fold in np.unique(output)]}
    if all(isinstance(pair, list) and any(isinstance(part, list) for part in pair) for pair in output):
        if {len(pair) for pair in output} == {2}:
            return dict(zip(("train", "validation"), map(list, zip(*output))))
        if len(output) == 2:
            return dict(zip(("train", "validation"), output))
    return {"validation": output}


def _at_random(draw: Draws) -> Inputs:
    return {"shuffle": True, "seed": draw.choice([0, 1, 42, draw.integer(0, LARGEST_SEED)])}


def _folds(draw: Draws, rows: Any) -> Inputs:
    order = _at_random(draw) if draw.in_turn([True, False]) else {"shuffle": False}
    return {"rows": rows, "n_folds": min(draw.choice([2, 3, 4, 5, 7, 10]), len(rows)), **order}


@k_fold.exhaustive
def few_rows() -> Iterator[Inputs]:
    for rows in range(2, 9):
        yield from ({"rows": range(rows), "n_folds": k, "shuffle": False} for k in range(2, rows + 1))


@k_fold.family(30)
def usual_folds(draw: Draws) -> Inputs:
    return _folds(draw, np.arange(draw.integer(6, 100)))


@k_fold.family(8)
def folds_of_some_rows(draw: Draws) -> Inputs:
    return _folds(draw, draw.permutation(100)[: draw.integer(12, 40)])


@k_fold.family(4)
def leave_one_out(draw: Draws) -> Inputs:
    rows = draw.integer(9, 30)
    return {**_folds(draw, np.arange(rows)), "n_folds": rows - draw.integer(0, 1)}


@k_fold.family(4)
def folds_of_many_rows(draw: Draws) -> Inputs:
    return {
        "rows": np.arange(draw.integer(200, 256)),
        "n_folds": draw.in_turn([2, 3, 4, 5]),
        **_at_random(draw),
    }


@k_fold.exhaustive
def folds_by_seed() -> Iterator[Inputs]:
    yield {"rows": np.arange(20), "n_folds": 4, "shuffle": True, "seed": 0}


@k_fold.exhaustive
def folds_by_many_seeds() -> Iterator[Inputs]:
    yield {"rows": np.arange(8), "n_folds": 2, "shuffle": True, "seed": 1}


@k_fold.ladder("rows", top=MOST_ROWS)
def long_folds(draw: Draws, size: int) -> Inputs:
    return {**_folds(draw, np.arange(size)), "n_folds": 3}


@k_fold.ladder("folds", top=256)
def many_folds(draw: Draws, size: int) -> Inputs:
    return {**_folds(draw, np.arange(size + 3)), "n_folds": size}


generalization_gap.core_domain(lambda inputs: max(np.abs(v).max() for v in inputs.values()) <= CORE_LOSS)


@generalization_gap.exhaustive
def mistakes() -> Iterator[Inputs]:
    for train, test in itertools.product([[0], [1], [0, 1], [0, 0, 1]], repeat=2):
        yield {"train_losses": train, "test_losses": test}


def _losses(draw: Draws, train: int, test: int) -> Inputs:
    if draw.integer(0, 2) == 0:
        return {"train_losses": draw.integers(0, 1, train), "test_losses": draw.integers(0, 1, test)}
    unit = draw.choice([1e-3, 1, 1, 1e3])
    return {"train_losses": unit * draw.bell(train) ** 2, "test_losses": unit * draw.bell(test) ** 2}


@generalization_gap.family(40)
def few_losses(draw: Draws) -> Inputs:
    return _losses(draw, draw.integer(1, 12), draw.integer(1, 12))


@generalization_gap.ladder("rows", top=MOST_ROWS)
def many_losses(draw: Draws, size: int) -> Inputs:
    return _losses(draw, size, size - draw.integer(0, 3))


select_hyperparameter.reader(lambda output, _: output if isinstance(output, dict) else {"index": output})


def _candidates(draw: Draws, validation_errors: Any) -> Inputs:
    count = len(validation_errors)
    return {
        "validation_errors": validation_errors,
        "train_errors": draw.uniform(0, 0.5, count),
        "test_errors": draw.uniform(0, 1, count),
    }


@select_hyperparameter.exhaustive
def few_candidates() -> Iterator[Inputs]:
    for count in (1, 2, 3):
        for errors in itertools.product([0, 0.5], repeat=count):
            ramp = np.arange(1, count + 1) / 10
            yield {"validation_errors": errors, "train_errors": ramp[::-1] / 2, "test_errors": ramp}


@select_hyperparameter.family(30)
def distinct(draw: Draws) -> Inputs:
    return _candidates(draw, draw.uniform(0.01, 1, draw.integer(2, 8)) * draw.choice([1, 1, 1e4]))


@select_hyperparameter.family(6)
def long_and_rugged(draw: Draws) -> Inputs:
    """The best candidate comes after long runs without any improvement."""
    return _candidates(draw, draw.uniform(0.01, 1, draw.integer(30, 200)))


@select_hyperparameter.family(8)
def close(draw: Draws) -> Inputs:
    return _candidates(draw, 0.25 + draw.choice([1e-4, 1e-7, 1e-10]) * draw.permutation(5))


@select_hyperparameter.family(8)
def tied(draw: Draws) -> Inputs:
    return _candidates(draw, draw.integers(1, 3, draw.integer(3, 8)) / 10)


@select_hyperparameter.ladder("candidates", top=1024)
def best_near_the_end(draw: Draws, size: int) -> Inputs:
    return _candidates(draw, np.abs(np.arange(size) - size + 2) / size + 0.1)

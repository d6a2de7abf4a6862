"""The inputs on which the generative classifiers are checked."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from mlconform.chapters.class_tables import beside_boundaries, count_classes, uneven_labels
from mlconform.chapters.common import MOST_CLASSES, MOST_COLUMNS, MOST_ROWS, OFFSETS, SCALES
from mlconform.chapters.generative.domain import bernoulli, discriminant, gaussian, multinomial, posterior_of
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation

# Given the labels and a number of columns, these draw the rows.
Rows = Callable[[Draws, Ints, int], Floats]

COLUMNS = (100, 300, 1000, 3000)
DEVIATIONS = (20, 40, 100, 1000)
SMOOTHINGS = (0.5, 2, 0.1, 3, 0.01)


def _bells(draw: Draws, y: Ints, columns: int) -> Floats:
    """Each class has its own centre and spreads. A third of the samples are whole numbers, which tie."""
    shape = (y.max() + 1, columns)
    X = draw.uniform(-1, 1, shape)[y] + draw.uniform(0.7, 1.6, shape)[y] * draw.bell((len(y), columns))
    X = X * draw.uniform(0.6, 2, columns) + draw.uniform(-2, 2, columns)
    return np.round(X) if draw.integer(0, 2) == 0 else X


def _tilted_bells(draw: Draws, y: Ints, columns: int) -> Floats:
    X = _bells(draw, y, columns)
    X[:, 1:] += draw.choice([-0.75, 0.5]) * X[:, :1]
    return X


def _words(draw: Draws, y: Ints, columns: int) -> Floats:
    """Each class has its own favourite words, and its own length of document. Many counts are 0."""
    rates = draw.integers(0, 4, (y.max() + 1, columns)) + draw.integers(0, 1, (y.max() + 1, 1))
    return np.floor(rates[y] * draw.uniform(0, 1, (len(y), columns)) * draw.uniform(0.3, 1.2, (len(y), 1)))


def _marks(draw: Draws, y: Ints, columns: int) -> Floats:
    rates = draw.uniform(-0.1, 1.1, (y.max() + 1, columns))
    return (draw.uniform(0, 1, (len(y), columns)) < rates[y]).astype(float)


def _sample(draw: Draws, rows_of: Rows, y: Ints, columns: int, queries: int) -> Inputs:
    X = rows_of(draw, np.append(y, draw.integers(0, y.max(), queries)), columns)
    return {"X": X[: len(y)], "y": y, "queries": X[len(y) :]}


def _priors(draw: Draws, classes: int) -> Floats:
    """These are sixty-fourths, which sum to exactly 1."""
    cuts = np.sort(draw.permutation(63)[: classes - 1]) + 1
    return np.diff([0, *cuts, 64]) / 64


def _add_shared_families(
    target: Operation, rows_of: Rows, least: int, columns: tuple[int, int]
) -> Callable[[Draws], Inputs]:
    """Return the plainest family. A class has `least` rows or more."""

    @target.family(24)
    def ordinary(draw: Draws) -> Inputs:
        y = uneven_labels(draw, draw.in_turn([3, 2, 4, 2, 3]), least, least + 7)
        return _sample(draw, rows_of, y, draw.integer(*columns), draw.choice([1, 2, 3, 12, 30, 30]))

    @target.family(4)
    def own_rows(draw: Draws) -> Inputs:
        inputs = ordinary(draw)
        return {**inputs, "queries": inputs["X"]}

    @target.family(8)
    def sorted_and_lopsided(draw: Draws) -> Inputs:
        sizes = np.array([least, least + 4, least + 24])[draw.permutation(3)]
        y = np.repeat(np.arange(3)[:: draw.in_turn([1, -1])], sizes)
        return _sample(draw, rows_of, y, draw.integer(*columns), 20)

    @target.family(3)
    def many_classes(draw: Draws) -> Inputs:
        """Past ten classes, labels that are sorted as text change their order."""
        y = uneven_labels(draw, draw.in_turn([12, 6]), least + 4, least + 8)
        return _sample(draw, rows_of, y, columns[0], 16)

    @target.family(4)
    def twin_classes(draw: Draws) -> Inputs:
        """The last class has the rows of class 0, so the two tie, or else differ only in their priors."""
        inputs, copies = ordinary(draw), draw.in_turn([1, 2])
        twins = np.tile(inputs["X"][inputs["y"] == 0], (copies, 1))
        y = np.append(inputs["y"], np.full(len(twins), count_classes(inputs)))
        return {**inputs, "X": np.concatenate([inputs["X"], twins]), "y": y}

    @target.family(8)
    def given_priors(draw: Draws) -> Inputs:
        inputs = ordinary(draw)
        return {**inputs, "priors": _priors(draw, count_classes(inputs))}

    if "sample_weight" in target.signature.settings:

        @target.family(12)
        def weighted(draw: Draws) -> Inputs:
            inputs = ordinary(draw)
            rows = len(inputs["y"])
            kinds = [draw.choices([0, 1, 2, 3, 4], rows), draw.uniform(0.1, 3, rows), np.full(rows, 3)]
            return {**inputs, "sample_weight": kinds[draw.in_turn([0, 1, 0, 1, 0, 2])]}

    @target.ladder("classes", top=64)
    def crowded(draw: Draws, size: int) -> Inputs:
        return _sample(draw, rows_of, uneven_labels(draw, size, 16, 20), columns[0], 4)

    return ordinary


def _add_bell_families(target: Operation, rows_of: Rows, least: int) -> Callable[[Draws], Inputs]:
    ordinary = _add_shared_families(target, rows_of, least, (1, 3))

    @target.family(20)
    def near_boundary(draw: Draws) -> Inputs:
        inputs = ordinary(draw)

        def scores_of(rows: Floats) -> Floats:
            posterior = posterior_of(target, {**inputs, "queries": rows})
            return posterior.scores if posterior else np.zeros((len(rows), 1))

        return {**inputs, "queries": beside_boundaries(draw, inputs["X"], scores_of)}

    @target.ladder("rows", top=MOST_ROWS)
    def tall(draw: Draws, size: int) -> Inputs:
        """One class has most of the rows, since a class is often summed by itself."""
        return _sample(draw, rows_of, np.maximum(np.arange(size + 32) % 16 - 10, 0) % 3, 2, 6)

    @target.stress(OFFSETS, 2)
    def offset(draw: Draws, size: float) -> Inputs:
        inputs = ordinary(draw)
        return inputs | {name: inputs[name] + size for name in ("X", "queries")}

    @target.stress(SCALES, 2)
    def scale(draw: Draws, size: float) -> Inputs:
        inputs = _sample(draw, rows_of, uneven_labels(draw, 3, 5, 9), 2, 8)
        factors = np.array([size, draw.in_turn([1, size])])
        return inputs | {name: inputs[name] * factors for name in ("X", "queries")}

    @target.stress(DEVIATIONS, 2)
    def distance(draw: Draws, size: float) -> Inputs:
        inputs = ordinary(draw)
        return {
            **inputs,
            "queries": size * draw.signs((6, inputs["X"].shape[1])) * draw.uniform(1, 2, (6, 1)),
        }

    @target.family(6, "robust")
    def idle_column(draw: Draws) -> Inputs:
        inputs, value, place = ordinary(draw), draw.in_turn([0, 1, 0.7]), draw.integer(0, 1)
        return inputs | {name: np.insert(inputs[name], place, value, axis=1) for name in ("X", "queries")}

    return ordinary


_plain_bells = _add_bell_families(gaussian, _bells, 4)
_plain_tilted = _add_bell_families(discriminant, _tilted_bells, 3)


@gaussian.family(6)
def few_rows(draw: Draws) -> Inputs:
    """There are more columns than rows, and the queries lie between the rows."""
    y, columns = np.array([1, 0, 1, 0, 0]), draw.integer(6, 8)
    X = np.array([-1, -1, 1, 1, 0])[:, None] * draw.signs(columns) + draw.uniform(-0.4, 0.4, (5, columns))
    return {"X": X, "y": y, "queries": draw.uniform(-1, 1, (6, columns))}


@gaussian.family(12)
def smoothed(draw: Draws) -> Inputs:
    inputs = {**_plain_bells(draw), "var_smoothing": draw.in_turn([0.1, 1e-9, 0.5, 0.01])}
    if draw.in_turn([False, False, True]):
        inputs["sample_weight"] = draw.uniform(0.1, 3, len(inputs["y"]))
    return inputs


@gaussian.family(6)
def no_spread_in_a_class(draw: Draws) -> Inputs:
    """Only the smoothing gives a variance to a class of one row, or one with a constant column."""
    inputs = _plain_bells(draw)
    X, y = inputs["X"], inputs["y"]
    if draw.in_turn([False, True]):
        X, y = np.concatenate([X, inputs["queries"][:1]]), np.append(y, y.max() + 1)
    else:
        X[y == 1, 0] = X[0, 0]
    return {**inputs, "X": X, "y": y, "var_smoothing": draw.choice([0.125, 0.3])}


@gaussian.ladder("columns", top=MOST_COLUMNS)
def narrow_bells(draw: Draws, size: int) -> Inputs:
    """Each density is about 1, so their product is an ordinary number."""
    y = np.arange(96) % 2
    X = draw.bell((len(y) + 8, size)) / 4
    return {"X": X[: len(y)], "y": y, "queries": X[len(y) :]}


@gaussian.stress(COLUMNS, 2)
def columns(draw: Draws, size: float) -> Inputs:
    """In small units the densities are large, and their product overflows."""
    y, unit = np.arange(12) % 3, draw.in_turn([1, 1 / 64])
    X = (draw.integers(-20, 20, (15, int(size))) / 8 + np.arange(15)[:, None] / 256) * unit
    return {"X": X[:12], "y": y, "queries": X[10:]}


@discriminant.family(4)
def lone_row(draw: Draws) -> Inputs:
    """A class of one row has a mean, and borrows its spread from the others."""
    inputs = _plain_tilted(draw)
    X, y = np.concatenate([inputs["X"], inputs["queries"][:1]]), np.append(inputs["y"], count_classes(inputs))
    return {**inputs, "X": X, "y": y}


@discriminant.family(10)
def shrunk(draw: Draws) -> Inputs:
    """Shrinkage makes even the covariance of more columns than rows invertible."""
    y = uneven_labels(draw, 3, 2, 3)
    inputs = _sample(draw, _bells, y, draw.in_turn([2, 3, 10]), 4)
    inputs["queries"] = (inputs["queries"] + inputs["X"][:4]) / 2
    return {**inputs, "shrinkage": draw.in_turn([0.5, 0.25, 1, 0.75])}


def _close_classes(draw: Draws, classes: int, rows: int, columns: int) -> Inputs:
    """Chance alone parts the means, in every direction, and the queries lie among them."""
    y = np.arange(rows) % classes
    return {"X": draw.bell((rows, columns)), "y": y, "queries": draw.bell((6, columns)) / 4}


@discriminant.ladder("columns", top=MOST_COLUMNS)
def many_directions(draw: Draws, size: int) -> Inputs:
    return _close_classes(draw, 3, 2 * size + 12, size)


@discriminant.ladder("classes", top=MOST_CLASSES)
def a_direction_for_each_class(draw: Draws, size: int) -> Inputs:
    return _close_classes(draw, size, 8 * size, size)


@discriminant.family(3, "robust")
def repeated_column(draw: Draws) -> Inputs:
    inputs = _plain_tilted(draw)
    return inputs | {
        name: np.column_stack([inputs[name], 2 * inputs[name][:, 0]]) for name in ("X", "queries")
    }


@discriminant.stress((30, 120), 1)
def narrow_columns(draw: Draws, size: float) -> Inputs:
    """The determinant of this covariance underflows, although it is well conditioned."""
    y = np.arange(int(1.5 * size)) % 3
    X = draw.integers(-20, 20, (len(y) + 4, int(size))) / 1024
    return {"X": X[: len(y)], "y": y, "queries": X[len(y) - 2 :]}


def _add_count_families(target: Operation, rows_of: Rows) -> Callable[[Draws], Inputs]:
    ordinary = _add_shared_families(target, rows_of, 1, (3, 7))

    @target.exhaustive
    def tiny() -> Iterator[Inputs]:
        rows = list(itertools.product([0, 1], repeat=2))
        for first, others in itertools.product(rows, itertools.combinations_with_replacement(rows, 2)):
            yield {"X": [first, *others], "y": [0, 1, 1], "queries": rows}

    @target.family(10)
    def smoothed(draw: Draws) -> Inputs:
        return {**ordinary(draw), "smoothing": draw.in_turn(SMOOTHINGS)}

    @target.family(6)
    def even_priors(draw: Draws) -> Inputs:
        return {**ordinary(draw), "fit_prior": False}

    @target.family(8)
    def unseen_words(draw: Draws) -> Inputs:
        """One column is 0 in every row, though not in the queries. One row and one query are empty."""
        inputs = ordinary(draw)
        inputs["X"][:, draw.in_turn([0, -1])] = inputs["X"][0] = 0
        queries = np.concatenate(
            [inputs["queries"], np.tri(3, inputs["X"].shape[1], -1), inputs["X"][:1] + 1]
        )
        return {**inputs, "queries": queries}

    @target.family(6)
    def few_rows(draw: Draws) -> Inputs:
        return _sample(draw, rows_of, uneven_labels(draw, 3, 1, 2), draw.integer(8, 14), 12)

    @target.family(3)
    def rare_class(draw: Draws) -> Inputs:
        y = (np.arange(120) % 40 == 0).astype(np.int64)
        return _sample(draw, rows_of, y ^ draw.integer(0, 1), 4, 12)

    @target.ladder("columns", top=MOST_COLUMNS)
    def rare_words(draw: Draws, size: int) -> Inputs:
        """A row has a few words, so its probability is an ordinary number. The last column is often one."""
        y = np.arange(72) % 2
        X = (draw.integers(0, size - 1, (len(y) + 8, size)) < 3).astype(float)
        X[::3, -1] = 1
        return {"X": X[: len(y)], "y": y, "queries": X[len(y) :]}

    @target.stress(COLUMNS, 1)
    def columns(draw: Draws, size: float) -> Inputs:
        return _sample(draw, rows_of, np.arange(9) % 3, int(size), 6)

    @target.family(4, "robust")
    def weightless_class(draw: Draws) -> Inputs:
        inputs = ordinary(draw)
        return {**inputs, "sample_weight": inputs["y"] != draw.in_turn([0, 1])}

    return ordinary


_plain_words = _add_count_families(multinomial, _words)
_add_count_families(bernoulli, _marks)


@multinomial.stress((1e2, 1e3, 1e6), 2)
def length(draw: Draws, size: float) -> Inputs:
    inputs = _plain_words(draw)
    return {**inputs, "queries": (inputs["queries"] + 1) * size}


@multinomial.family(4, "robust")
def fractions(draw: Draws) -> Inputs:
    inputs = _plain_words(draw)
    return inputs | {
        name: inputs[name] * draw.uniform(0.1, 1, inputs[name].shape) for name in ("X", "queries")
    }


@bernoulli.family(10)
def thresholded(draw: Draws) -> Inputs:
    """Some entries equal the threshold, and some are negative."""
    inputs = _sample(draw, _words, uneven_labels(draw, 3, 2, 7), draw.integer(2, 5), 12)
    cut, lowered = draw.in_turn([(0, 0), (1, 0), (0.5, 0), (0, 1), (2, 0)])
    return {**inputs, "binarize": cut} | {name: inputs[name] - lowered for name in ("X", "queries")}


@bernoulli.family(8)
def measured(draw: Draws) -> Inputs:
    """The entries are fractions on both sides of the threshold, so that any other threshold shows."""
    y, cut = uneven_labels(draw, draw.in_turn([2, 3, 3]), 4, 8), draw.in_turn([0, 0.25, 0, 1.5])
    X = cut + draw.signs((len(y) + 12, 4)) * draw.magnitudes(-2, 1, (len(y) + 12, 4))
    return {"X": X[: len(y)], "y": y, "queries": X[len(y) :], "binarize": cut}

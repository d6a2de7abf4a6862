"""The data sets from which the chapter's families are made."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.trees.branchings import always_answerable
from mlconform.oracles.trees.growth import CLASS_SCORES
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs

# The sizes of a limit just below and just above a gain of 1.
HAIR = (0.9999, 1.0001)
# The two gains of a near tie differ by at least this much, which no harmless guard in a logarithm bridges.
NEAR_TIE = 1e-7

ONE_BIT = {"X": ((0,), (1,)), "y": (0, 1), "queries": ((0,), (1,))}
TWO_BITS = ((0, 0), (0, 1), (1, 0), (1, 1))


def features(draw: Draws, rows: int, columns: int) -> Floats:
    """Return small integers, which tie often, or decimals, which are inexact in binary."""
    if draw.integer(0, 2) == 0:
        return draw.integers(-3, 3, (rows, columns)).astype(float)
    return draw.integers(-3000, 3000, (rows, columns)) / 1000


def labels(draw: Draws, X: Any, classes: int = 0) -> Ints:
    """Return labels that follow two of the columns on most rows, and chance on the rest."""
    classes = classes or draw.integer(2, 4)
    first, second = (X[:, j] > np.median(X[:, j]) for j in draw.integers(0, X.shape[1] - 1, 2))
    noise = draw.integers(0, classes - 1, len(X))
    y = np.where(draw.integers(0, 9, len(X)) < draw.integer(3, 10), noise, (first + 2 * second) % classes)
    y[:2] = (0, 1)
    return np.unique(y, return_inverse=True)[1]


def responses(draw: Draws, X: Floats) -> Floats:
    """Return skewed numbers, on which a mean and a median differ, as do squares and absolute values."""
    steps = 300 * labels(draw, X) + draw.integers(0, 25, len(X)) ** 2 - draw.integer(0, 900)
    return steps / 100 if draw.integer(0, 3) else np.floor(steps / 200)


def with_queries(draw: Draws, X: Floats, y: Any, **settings: Any) -> Inputs:
    """Ask for the training rows, for new mixtures of their values, and for points between and beyond."""
    first, second = (np.take_along_axis(X, draw.integers(0, len(X) - 1, (32, X.shape[1])), 0) for _ in "12")
    reach = np.ptp(X, axis=0)
    beyond = [X.min(axis=0) - reach, X.max(axis=0) + reach]
    queries = np.vstack([X, first, (first[:8] + second[:8]) / 2, beyond])
    criterion = {} if y.dtype.kind == "f" else {"criterion": draw.choice(["gini", "entropy"])}
    return {"X": X, "y": y, "queries": queries, **criterion, **settings}


def on_a_line(x: Any, y: Any, **settings: Any) -> Inputs:
    queries = np.arange(-1, 2 * max(x) + 2)[:, None] / 2
    return {"X": np.reshape(x, (-1, 1)), "y": y, "queries": queries, **settings}


def faint_gains() -> Iterator[Inputs]:
    """The majority flips from one side to the other by a single row."""
    for half in (4, 40, 500):
        x = np.arange(4 * half + 2) % 2
        yield {**ONE_BIT, "X": x[:, None], "y": (np.arange(len(x)) // 2 < half) ^ x}


def near_tie(draw: Draws, criterion: str) -> Inputs:
    """Two binary features gain almost the same. No row is (0, 1), so that query shows which came first."""
    totals, score = draw.integers(14, 30, 2), CLASS_SCORES[criterion]
    sides = np.array(list(itertools.product(*map(range, totals + 1))))[1:-1]
    gains = np.round((score(sides.T / 1) + score((totals - sides).T / 1)) / totals.sum(), 10)
    order = np.argsort(gains, kind="stable")
    pairs = np.concatenate([np.column_stack([order[:-apart], order[apart:]]) for apart in range(1, 9)])
    gaps, pairs = gains[pairs[:, 1]] - gains[pairs[:, 0]], np.sort(pairs, axis=1)
    inner, outer = sides[pairs[:, 0]], sides[pairs[:, 1]]
    labels_differ = np.diff(inner)[:, 0] * np.diff(totals - outer)[:, 0] < 0
    usable = (inner <= outer).all(axis=1) & labels_differ & (gaps >= NEAR_TIE)
    if draw.integer(0, 1):
        # A guard against log(0) or 0/0 shifts the gain of a pure side, and hardly that of a mixed one.
        usable &= inner.all(axis=1) != (totals - outer).all(axis=1)
    nearest = np.where(usable, gaps, np.inf).argmin()
    y, rank = np.repeat([0, 1], totals), np.concatenate([np.arange(total) for total in totals])
    X = np.column_stack([rank >= inner[nearest][y], rank >= outer[nearest][y]])
    return {"X": X, "y": y, "queries": TWO_BITS}


def table(draw: Draws, rows: int, arities: Ints, classes: int = 0, unseen: bool = False) -> Inputs:
    """Ask for the training rows, and for other combinations of their values."""
    X, others = (draw.integers(0, 10**6, (count, len(arities))) % arities for count in (rows, 40))
    y = labels(draw, X, classes)
    others = others + (draw.integers(0, 9, others.shape) == 0) if unseen else others
    return {
        "X": X,
        "y": y,
        "queries": np.vstack([X, others if unseen else others[always_answerable(X, y, others)]]),
    }

"""ID3's splits, which have one branch for each value of an attribute."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.oracles.trees.growth import Growth, classification
from mlconform.oracles.trees.search import Route, Split


class _Branching(Split):
    def routes(self, X: Floats, at: Floats, queries: Ints) -> Iterator[Route]:
        taken = at[queries, self.feature] == X[[part[0] for part in self.parts], self.feature][:, None]
        yield [*(queries[row] for row in taken), queries[~taken.any(axis=0)]]


@np.errstate(divide="ignore", invalid="ignore")
def attribute_gains(growth: Growth, rows: Ints) -> Floats:
    """Return the gain of each attribute on these rows."""
    X, counts = growth.X[rows], growth.statistics[:, rows]
    tables = np.tensordot(counts, X[:, :, None] == np.unique(X), axes=1)
    return growth.score(tables).sum(axis=1) - growth.score(counts.sum(axis=1))


def best_branchings(growth: Growth, rows: Ints) -> list[Split]:
    """Return the splits that tie for the best gain.

    An attribute with one value here changes nothing but the depth, so it counts only near a limit on that.
    """
    X, gains = growth.X[rows], attribute_gains(growth, rows)
    varies, tied = (X[0] != X).any(axis=0), gains >= gains.max() - growth.gain_budget
    features = np.flatnonzero(varies & tied).tolist()
    if features and growth.max_depth is not None and growth.max_depth <= X.shape[1]:
        features += np.flatnonzero(~varies & tied)[:1].tolist()
    return [
        _Branching(j, gains[j], [rows[X[:, j] == value] for value in sorted(set(X[:, j].tolist()))])
        for j in features
    ]


def always_answerable(X: Ints, y: Ints, at: Ints) -> NDArray[np.bool_]:
    """Mark the queries that find a branch at every node, however ties are broken, even in float32."""
    growth = classification(X.astype(float), y, np.ones(len(y)), "entropy", PRECISIONS["float32"])
    known = set(map(tuple, X.tolist()))
    is_new = np.array([tuple(query) not in known for query in at.tolist()])
    answerable = np.ones(len(at), dtype=bool)

    @cache
    def visit(rows_key: bytes, queries_key: bytes) -> None:
        rows, queries = np.frombuffer(rows_key, np.int64), np.frombuffer(queries_key, np.int64)
        if not answerable[queries].any() or (y[rows] == y[rows[0]]).all():
            return
        splits = best_branchings(growth, rows)
        # Where nothing gains, any attribute may be asked next, even one with a single value.
        if not splits or splits[0].gain <= 2 * growth.gain_budget:
            answerable[queries] = False
        for split in splits:
            route = next(split.routes(growth.X, at.astype(float), queries))
            answerable[route[-1]] = False
            for part, sent in zip(split.parts, route):
                visit(part.tobytes(), sent.tobytes())

    visit(np.arange(len(y), dtype=np.int64).tobytes(), np.flatnonzero(is_new).astype(np.int64).tobytes())
    return answerable

"""Finds queries whose score is nearly 0, so that a small error in any round flips a label."""

from collections.abc import Iterator

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.boosting.sums import TreeSum
from mlconform.oracles.boosting.votes import AdaBoost
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.operation import Inputs

CANDIDATES, KEPT = 6000, 30
# Single precision, or a guard of a few millionths, moves a score by less and so changes no label.
LEAST_SCORE = 2e-4


def _scores(inputs: Inputs) -> Iterator[Floats]:
    """Yield the scores of one valid ensemble, for each usual way to choose a stump."""
    if "loss" in inputs:
        yield TreeSum(inputs).one_ensemble(inputs["rounds"]).asked[0]
        return
    for stump in ("error", "opposite_sides", "gini", "entropy"):
        problem = AdaBoost(inputs, stump)
        vote = problem.start
        for _ in range(inputs["rounds"]):
            vote = problem.after(vote, problem.valid_stumps(vote)[0])
        yield np.where(vote.low[:, 1] == vote.high[:, 1], vote.low[:, 1] - vote.low[:, 0], np.nan)


@np.errstate(all="ignore")
def with_close_calls(inputs: Inputs) -> Inputs:
    """Ask for the rows, and for the mixtures of their values that come closest on either side."""
    X, y = inputs["X"], inputs["y"]
    if y.min() == y.max() or not np.ptp(X, axis=0).any():
        return inputs
    picks = SeededDraws("mixtures").integers(0, len(X) - 1, (CANDIDATES, X.shape[1]))
    mixtures, close = np.take_along_axis(X, picks, axis=0), []
    for scores in _scores({**inputs, "queries": mixtures}):
        # Rounding makes the choice the same on every machine, and takes each cell of the ensemble once.
        values, first = np.unique(np.round(np.nan_to_num(scores), 6), return_index=True)
        close += [*first[values > LEAST_SCORE][: KEPT // 2], *first[values < -LEAST_SCORE][-KEPT // 2 :]]
    return {**inputs, "queries": np.vstack([X[:48], mixtures[np.unique(close).astype(np.int64)]])}

"""Common mistakes, as wrong oracles. Unlike a pitfall's answer, theirs follow every tie and threshold."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.boosting.sums import Scores
from mlconform.oracles.boosting.votes import AdaBoost, Stump, Vote
from mlconform.vocabulary.operation import Trial

POLARITY = (
    "a reversed stump is applied with `x > threshold`, where the search negated `x < threshold`, so the rows "
    "that equal the threshold change sides. The opposite of `<` is `>=`."
)


class FlippedAtTheThreshold(AdaBoost):
    """AdaBoost with the mistake `POLARITY` in its predictions, and with `in_training` in its weights too."""

    def __init__(self, trial: Trial, in_training: bool) -> None:
        super().__init__(trial.inputs, "error", trial.precision)
        self._in_training = in_training

    def _best_questions(self, vote: Vote) -> Iterator[tuple[int, float, int]]:
        """Yield a feature, a threshold at one of its values, and the class below that."""
        cuts, pairs = self.best_cuts(vote)
        for below in (0, 1):
            yield from (
                (self._features[cut], self._high[cut], below) for cut in cuts[pairs[below, 1 - below]]
            )
            if pairs[1 - below, 1 - below].any():
                yield from ((j, lowest, below) for j, lowest in enumerate(self.X.min(axis=0)))

    def successors(self, vote: Vote) -> list[Vote]:
        def applied(x: Floats, threshold: float, below: int) -> Ints:
            return 1 * (x <= threshold if below else x >= threshold)

        following = {}
        for j, threshold, below in self._best_questions(vote):
            searched = np.where(self.X[:, j] < threshold, below, 1 - below)
            rows = applied(self.X[:, j], threshold, below) if self._in_training else searched
            asked = applied(self.queries[:, j], threshold, below)[:, None] == self.classes
            following[rows.tobytes(), asked.tobytes()] = Stump(rows, asked), self.error(vote, searched)
        # A perfect stump decides alone, with any large weight.
        return [self.after(vote, stump, error or 1e-3) for stump, error in following.values()]


def _without_the_start(scores: Scores) -> Scores:
    start = scores
    while start.earlier:
        start = start.earlier
    return replace(scores, asked=scores.asked - start.asked, earlier=None)


# What each mistake makes of a valid sum of trees.
WRONG_SUMS: dict[str, Callable[[Scores], Scores]] = {
    "predictions add up the trees and leave out the starting score.": _without_the_start,
    "the last round is missing from the predictions.": lambda scores: scores.earlier or scores,
}

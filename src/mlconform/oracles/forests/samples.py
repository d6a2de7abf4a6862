"""Judges bootstrap samples, given as how often each drew each row."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.statistics import distinct_chances, enough_evidence, mean_evidence, share_evidence
from mlconform.vocabulary.findings import Finding, worst

WRONG_SHARE = "the samples are not n even draws with replacement: the share of distinct rows is off."
SAME_STREAM = "the members share their random numbers, as when each is given the same seed."


def weighed(evidence: Any, say: Callable[[int], tuple[Any, Any, str]]) -> Finding:
    """Make one test of several statistics. `say(index)` gives what was expected, what came, and of what."""
    evidence = np.ravel(evidence)
    strongest = int(evidence.argmax())
    return Finding(max(float(evidence[strongest]), 0.0) / enough_evidence(len(evidence)), *say(strongest))


def in_bag_chance(rows: int, copies: int = 1) -> float:
    return 1 - (1 - copies / rows) ** rows


def mean_distinct(mean: float, rows: int, samples: int, slack: float = 0.0) -> Finding:
    """Test the mean number of different rows in a sample, which is known to within `slack`."""
    expected = rows * (1 - formula.left_out(rows))
    closest = float(np.clip(expected, mean - slack, mean + slack))
    what = f"how many of the {rows} rows a sample holds, on average over {samples}"
    # A single row is always drawn, so rounding must not move its mean.
    evidence = mean_evidence(closest, distinct_chances(rows), samples) if rows > 1 else 0.0
    return weighed(evidence, lambda _: (f"about {expected:.4g}", mean, what)).because(WRONG_SHARE)


def with_replacement(counts: Ints) -> Finding:
    samples, rows = counts.shape
    return mean_distinct(float((counts > 0).sum() / samples), rows, samples)


def uniform(counts: Ints) -> Finding:
    """Test the share of all draws that fell on each row, and on each first part of the rows."""
    rows, total = counts.shape[1], counts.sum(axis=0)
    shares = np.concatenate([total, np.cumsum(total)]) / total.sum()
    expected = np.concatenate([np.ones(rows), np.arange(1, rows + 1)]) / rows

    def say(index: int) -> tuple[str, float, str]:
        where = f"row {index}" if index < rows else f"rows 0 to {index - rows}"
        return f"about {expected[index]:.3g}", shares[index], f"the share of {total.sum()} draws on {where}"

    return weighed(share_evidence(shares, expected, expected, int(total.sum())), say)


def each_row(shares: Floats, samples: int) -> Finding:
    """Test the share of the samples that hold each row."""
    chance = in_bag_chance(len(shares))
    what = "the share of {} samples that hold row {}"
    evidence = share_evidence(shares, chance, chance, samples)
    return weighed(evidence, lambda row: (f"about {chance:.3f}", shares[row], what.format(samples, row)))


def independent(counts: Ints) -> Finding | None:
    """No sample is likelier than the one that holds each row once, which bounds the chance of a repeat."""
    samples, rows = counts.shape
    if samples < 2:
        return None
    different = len({sample.tobytes() for sample in counts})
    rarity = rows * math.log(rows) - math.lgamma(rows + 1) - math.log(math.comb(samples, 2))
    repeats = weighed(rarity * (different < samples), lambda _: (samples, different, "the different samples"))
    finding = worst(repeats, each_row((counts > 0).mean(axis=0), samples))
    return replace(finding, cause=SAME_STREAM) if finding and different < samples else finding

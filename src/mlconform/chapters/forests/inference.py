"""Checks of an ensemble of trees that need nothing but its predictions on designed data."""

import math
from functools import partial

import numpy as np

from mlconform.chapters.forests.bookkeeping import has_pure_leaves
from mlconform.chapters.forests.designs import COLUMNS, designed
from mlconform.numerics.arrays import Floats
from mlconform.numerics.statistics import FALSE_ALARM, distinct_chances, share_evidence
from mlconform.oracles.forests import samples
from mlconform.oracles.forests.certificate import ForestCertificate
from mlconform.oracles.forests.expectation import Rules, expected_shares
from mlconform.text import show
from mlconform.vocabulary.findings import Finding, first_failure, within
from mlconform.vocabulary.inputs import solve_once
from mlconform.vocabulary.operation import Inputs, Trial

# Labels show one sample in a call, and a size that is a tenth off takes this many to show surely.
REFITS, REFITS_FOR_LABELS = 30, 900
# So many one-leaf fits tell a sample with repeats from one without.
LEAF_REFITS = 300
# Calls count as independent if they give at least this share of the expected number of different answers.
FRESH_ENOUGH = 0.87


def _test_votes(trial: Trial, low: Floats, high: Floats, draws: int = 1) -> Finding:
    """Test the mean vote, or else that no class was expected to beat the predicted one.

    A tree's vote is the mean of so many independent `draws`.
    """
    ensemble = trial.once(ForestCertificate)
    shares, trees = ensemble.shares(), ensemble.size * draws
    if shares is not None:
        closest = np.clip(np.clip(shares, low, high), shares - ensemble.budget, shares + ensemble.budget)
        evidence = share_evidence(closest, low, high, trees)
    else:
        # The lead of one class over another, moved from [-1, 1] to [0, 1], must have reached a half.
        lead = np.take_along_axis(high, ensemble.labels[:, None], axis=1) - low
        evidence = share_evidence(0.5, 0.0, (1 + lead) / 2, trees)

    def say(index: int) -> tuple[str, object, str]:
        query, label = divmod(index, low.shape[1])
        least, most = low[query, label], high[query, label]
        share = f"about {least:.2f}" if most - least < 0.01 else f"about {least:.2f} to {most:.2f}"
        at = f"at {show(ensemble.queries[query])}"
        if shares is None:
            return f"class {label}, with {share} of the vote", int(ensemble.labels[query]), f"the label {at}"
        return share, shares[query, label], f"the mean vote for class {label} {at}"

    return samples.weighed(evidence, say)


def _subset_sizes(trial: Trial) -> list[int]:
    columns = trial["X"].shape[1]
    if "subset_size" not in trial.conventions:
        return [columns]
    if "max_features" in trial:
        return [trial["max_features"]]
    if columns != COLUMNS:
        return list(range(1, columns + 1))
    if trial.conventions["own_subset"] == "more":
        return list(range(COLUMNS // 2 + 1, COLUMNS + 1))
    return [int(trial.conventions["subset_size"])]


def expected_votes(trial: Trial) -> Finding | None:
    """Compare the answer with the expectation over all samples and subsets. Labels may follow either vote."""
    ensemble = trial.once(ForestCertificate)
    if not ensemble.has_shares:
        return None
    findings = []
    for subset in _subset_sizes(trial):
        for hard in (True, False) if ensemble.shares() is None else (ensemble.hard,):
            draws_more = trial.conventions.get("no_split") == "draw_more"
            rules = Rules(ensemble.criterion, subset, ensemble.max_depth, draws_more, hard)
            expect = partial(expected_shares, ensemble.X, ensemble.y, ensemble.queries, rules)
            bounds = solve_once(trial.inputs, (rules, "queries" in trial), expect)
            if bounds is None:
                return None
            # The soft vote of a tree with no split is a share of all its draws.
            draws = 1 if hard or np.ptp(ensemble.X, axis=0).any() else len(ensemble.y)
            findings.append(_test_votes(trial, *bounds, draws))
    return min(findings, key=lambda finding: finding.ratio)


def fits_its_rows(trial: Trial) -> Finding | None:
    """A row's own class gets at least the vote of every tree that drew the row, or a copy of it."""
    ensemble = trial.once(ForestCertificate)
    if ensemble.line is None or not has_pure_leaves(trial):
        return None
    labels, copies = ensemble.line
    own = labels[:, None] == np.arange(ensemble.y.max() + 1)
    drawn = np.array([[samples.in_bag_chance(len(ensemble.y), count)] for count in copies.tolist()])
    return _test_votes(trial, own * drawn, np.where(own, 1.0, 1 - drawn))


def shown_rows(trial: Trial) -> Floats | None:
    """If each row is a class of its own, return the share of the trees that predict it."""
    ensemble = trial.once(ForestCertificate)
    rows = len(ensemble.y)
    if ensemble.line is None or ensemble.classes != rows or sorted(ensemble.line[0]) != list(range(rows)):
        return None
    labels, shares = ensemble.line[0], ensemble.shares()
    if shares is not None:
        return shares[np.arange(rows), labels]
    return (ensemble.labels == labels) * 1.0 if ensemble.size == 1 else None


def rows_drawn(trial: Trial) -> Finding | None:
    shown, ensemble = shown_rows(trial), trial.once(ForestCertificate)
    if shown is None:
        return None
    rows, total = len(shown), float(shown.sum())
    # A deep tree that was cut short shows too few rows, so only too many count against it.
    if not has_pure_leaves(trial):
        total = max(total, rows * samples.in_bag_chance(rows))
    return samples.mean_distinct(total, rows, ensemble.size, rows * ensemble.budget)


def one_leaf_vote(trial: Trial) -> Finding | None:
    """With no split, a soft vote is the share of a class among all the draws of all the samples."""
    ensemble = trial.once(ForestCertificate)
    shares = ensemble.shares()
    if np.ptp(ensemble.X, axis=0).any():
        return None
    if shares is None or ensemble.hard:
        return expected_votes(trial)
    expected, got = np.bincount(ensemble.y) / len(ensemble.y), shares[0]
    evidence = share_evidence(got, expected, expected, ensemble.size * len(ensemble.y))
    return samples.weighed(
        evidence, lambda k: (f"about {expected[k]:.2f}", got[k], f"the share of class {k}")
    )


def refits(inputs: Inputs) -> list[Inputs]:
    designs = [inputs] * REFITS
    if "with_probabilities" not in inputs:
        one_of_three = designed([((1,), 0, 2), ((1,), 1, 1)], [0] * COLUMNS, 1, max_features=1)
        delivered = {name: value for name, value in one_of_three.items() if name in inputs}
        designs = [inputs] * REFITS_FOR_LABELS + [delivered] * LEAF_REFITS
    return [{**design, "seed": seed} for seed, design in enumerate(designs, 2)]


def _repeats_count(leaves: list[Trial]) -> Finding | None:
    """One row of three wins a leaf exactly if it is drawn twice or more, which has the chance 7/27."""
    if not leaves:
        return None
    share = float(np.mean([leaf.once(ForestCertificate).labels[0] for leaf in leaves]))
    evidence = share_evidence(np.array([share]), 7 / 27, 7 / 27, len(leaves))
    finding = samples.weighed(
        evidence, lambda _: ("about 0.26", share, "how often one row of three wins a leaf")
    )
    return finding.because("a row is not counted as often as it was drawn, or the sample is not of n draws.")


def across_calls(trial: Trial) -> Finding | None:
    """Test the samples of many one-tree fits. Calls that repeat each other are not judged."""
    shown = [shown_rows(other) for other in trial.others[:REFITS_FOR_LABELS]]
    held = [tuple(rows > 0.5) for rows in shown if rows is not None]
    if len(held) < len(shown) or not has_pure_leaves(trial):
        return None
    rows, calls = len(held[0]), len(held)
    # Given their sizes, independent samples are equally likely to hold any set of rows.
    sets = np.array([math.comb(rows, size) for size in range(rows + 1)])
    expected = sets @ (1 - (1 - 1 / sets) ** np.bincount(np.sum(held, axis=1), minlength=rows + 1))
    if len(set(held)) < max(FRESH_ENOUGH * expected, rows):
        return None
    distinct = samples.mean_distinct(float(np.sum(held)) / calls, rows, calls)
    return first_failure([distinct, _repeats_count(list(trial.others[REFITS_FOR_LABELS:]))])


def designed_out_of_bag(trial: Trial, whole: bool) -> Finding | None:
    """Out of bag, the only row of a class is always wrong, and a row with many copies is always right."""
    ensemble = trial.once(ForestCertificate)
    y, rows = ensemble.y, len(ensemble.y)
    if not has_pure_leaves(trial) or len(np.unique(ensemble.X[:, 0])) != y.max() + 1:
        return None
    copies = np.bincount(y)[y]
    alone, shares = copies == 1, ensemble.shares("oob_")
    # The chances that a tree leaves out a row and is right on it, and that it draws no copy of the row.
    unseen = np.where(alone, 0.0, (1 - copies / rows) ** rows)
    helps = (1 - 1 / rows) ** rows - unseen
    doubt = np.sum((1 - (np.sqrt(helps) - np.sqrt(unseen)) ** 2) ** ensemble.size)
    if whole and not alone.any():
        # Then it is enough that every tree draws from every group, and that some row is left out.
        doubt = ensemble.size * unseen.max() * (y.max() + 1) + distinct_chances(rows)[-1]
    if doubt > FALSE_ALARM:
        return None
    cause = "trees vote on rows that they drew, or rows are scored that have no out-of-bag vote."
    if shares is not None and shares[alone, y[alone]].any():
        own = shares[alone, y[alone]]
        finding = within(
            own, np.zeros(len(own)), ensemble.budget, "the out-of-bag vote for a lone row's class"
        )
        if not finding.passed:
            return finding.because(cause)
    if "oob_score" not in ensemble.fields or (ensemble.is_regression and alone.any()):
        return None
    return within(ensemble.fields["oob_score"], float(np.mean(~alone)), ensemble.budget, "oob_score").because(
        cause
    )

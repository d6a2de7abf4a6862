"""The statistics keep their promises, the oracles match their definitions, and labels alone expose faults."""

import itertools
import math
import random

import numpy as np
import pytest

from mlconform.chapters import load
from mlconform.document.exact import formula
from mlconform.numerics import statistics
from mlconform.numerics.budgets import PRECISIONS
from mlconform.oracles.forests.expectation import Rules, expected_shares
from mlconform.oracles.stacking import lines
from right.forests import LabelsOnly
from support import broken, cases, rejects, report_of

pytestmark = pytest.mark.chapter("forests")


@pytest.mark.parametrize(("trials", "chance"), [(1, 0.5), (15, 0.99), (60, 0.1), (400, 1 / 3)])
def test_the_bound_on_a_share_is_the_formula_and_covers_the_exact_tails(trials, chance):
    hits = np.arange(trials + 1)
    exact = np.array([math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in hits.tolist()])
    evidence = statistics.share_evidence(hits / trials, chance, chance, trials)
    tails = np.where(hits < chance * trials, np.cumsum(exact), np.cumsum(exact[::-1])[::-1])
    assert (tails <= np.exp(-evidence) * (1 + 1e-9) + 1e-300).all()
    assert exact[evidence > statistics.enough_evidence()].sum() <= statistics.FALSE_ALARM
    assert statistics.share_evidence(0.2, chance, chance, 1) == pytest.approx(
        formula.share_divergence(0.2, chance)
    )


def test_the_bound_on_distinct_rows_covers_the_exact_tails():
    sizes = [len(set(sample)) for sample in itertools.product(range(5), repeat=5)]
    chances = statistics.distinct_chances(5)
    assert chances == pytest.approx(np.bincount(sizes) / len(sizes))
    exact = np.ones(1)
    for _ in range(50):
        exact = np.convolve(exact, chances)
    evidence = np.array([statistics.mean_evidence(total / 50, chances, 50) for total in range(len(exact))])
    assert (
        statistics.FALSE_ALARM / 1000
        < exact[evidence > statistics.enough_evidence()].sum()
        <= statistics.FALSE_ALARM
    )


def test_a_run_stays_within_its_number_of_tests():
    """Count every case that a check with any statistics in it may judge. Some checks make two tests."""
    unproved = ("vote", "out_of_bag", "never_left_out")
    count = sum(
        2
        if name in ("independent", "fresh_subsets", "refits")
        or (name == "replacement" and operation != "bootstrap")
        else 1
        for operation in ("bootstrap", "bagging", "random_forest")
        for rule, check in load(operation).checks.items()
        for name in [rule.partition(".")[2]]
        if name in unproved or "chernoff-share" in check.requirement.proofs
        for case in cases(operation)
        if case.level == check.requirement.level
        and case.family in (check.families or [case.family])
        and check.when(case.inputs)
        # These three are statistical only on designs whose columns are all equal.
        and (name not in unproved or not np.ptp(case.inputs["X"], axis=1).any())
    )
    assert count <= statistics.MOST_TESTS - 100


def test_the_members_of_a_stack_are_the_lines_of_the_formula():
    X, y, at = (cases("stacking")[-1].inputs[name] for name in ("X", "y", "queries"))
    values, budget = lines(X, y, at, PRECISIONS["float64"])
    exact = [formula.intercept(x, y) + formula.slope(x, y) * t for x, t in zip(X.T, at.T)]
    assert np.abs(values - np.transpose(exact)).max() <= budget / 10


@pytest.mark.parametrize("draws_more", [False, True])
def test_the_expected_vote_is_the_one_worked_by_hand(draws_more):
    """The first of two columns is the label, and the second is constant. Half the samples are pure."""
    X, y = np.array([[0.0, 0], [1, 0]]), np.array([0, 1])
    for bound in expected_shares(X, y, X[1:], Rules("gini", 1, draws_more=draws_more)):
        assert bound[0, 1] == pytest.approx(1 / 4 + (1 if draws_more else 3 / 4) / 2)


def faulty(**steps):
    return type("Faulty", (LabelsOnly,), {"stream": random.Random(1), **steps})


def resampled(share):
    return faulty(sample=lambda self, rows: self.stream.choices(rows, k=round(share * len(rows))))


def deeper(levels):
    def fit(self, X, y):
        self.max_depth += levels
        LabelsOnly.fit(self, X, y)

    return faulty(fit=fit)


def without_repeats(stream, rows):
    return [rows[i] for i in set(stream.choices(range(len(rows)), k=len(rows)))]


def once_a_tree(self, rows, columns, depth=0):
    return LabelsOnly.tree(self, rows, columns if depth else LabelsOnly.subset(self, columns), depth)


FAULTS = {
    "ten percent fewer rows": ("refits", resampled(0.9)),
    "ten percent more rows": ("refits", resampled(1.1)),
    "subsample": ("refits", faulty(sample=lambda self, rows: self.stream.sample(rows, len(rows) * 4 // 5))),
    "repeats dropped": ("refits", faulty(sample=lambda self, rows: without_repeats(self.stream, rows))),
    "no replacement": ("replacement", faulty(sample=lambda self, rows: rows)),
    "one seed": (
        "independent",
        faulty(sample=lambda self, rows: random.Random(5).choices(rows, k=len(rows))),
    ),
    "all features": ("subset_size", faulty(subset=lambda self, columns: columns)),
    "last threshold": ("thresholds", faulty(thresholds=lambda self, values: values[1:-1])),
    "few thresholds": (
        "thresholds",
        faulty(thresholds=lambda self, values: values[1 :: 1 + len(values) // 32]),
    ),
    "once a tree": ("fresh_subsets", faulty(tree=once_a_tree, subset=lambda self, columns: columns)),
    "too deep": ("max_depth", deeper(1)),
    "too shallow": ("max_depth", deeper(-1)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_labels_alone_expose_the_fault(fault):
    requirement, forest = FAULTS[fault]
    assert rejects(f"random_forest.{requirement}", forest)


def test_labels_expose_a_wrong_criterion_once_other_designs_have_shown_the_subset_size():
    forest = faulty(cost=lambda self, counts: sum(counts) - max(counts))
    report = report_of("random_forest", forest, level="core", diagnose=False)
    assert "random_forest.criterion" in broken(report)

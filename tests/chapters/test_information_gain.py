"""Ties pass in any order, and the cases hold ties that rounding splits."""

import itertools

import numpy as np
import pytest

from mlconform.chapters.information_gain.operations import table_of
from mlconform.document.exact import formula
from mlconform_reference.information_gain import information_gain
from support import broken, cases, report_of

pytestmark = pytest.mark.chapter("information_gain")


def test_rounding_splits_some_exact_tie_among_the_cases():
    def split_tie(first, second, labels):
        exact = {formula.information_gain(table_of(column, labels)) for column in (first, second)}
        return len(exact) == 1 and information_gain(first, labels) != information_gain(second, labels)

    tied = [case.inputs for case in cases("rank_attributes") if case.family == "tied_columns"]
    assert any(
        split_tie(*pair, inputs["labels"])
        for inputs in tied
        for pair in itertools.combinations(inputs["rows"].T, 2)
    )


@pytest.mark.parametrize(("noise", "failures"), [(1e-15, []), (1e-3, ["rank_attributes.order"])])
def test_noise_may_reorder_ties_and_nothing_else(noise, failures):
    generator = np.random.default_rng(0)

    def ranking(rows, labels):
        gains = [information_gain(column, labels) for column in rows.T]
        return np.argsort(generator.uniform(0, noise, len(gains)) - gains)

    assert broken(report_of("rank_attributes", ranking, diagnose=False)) == failures


def test_the_reference_takes_huge_codes():
    assert information_gain([0, 2**40, 2**62, 2**62], [0, 0, 2**50, 2**50]) == pytest.approx(1)

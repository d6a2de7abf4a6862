"""The reference's trees recurse, and still grow deeper than Python's limit on nested calls."""

import inspect
import sys

import numpy as np
import pytest

from mlconform_reference.trees import decision_tree, id3_tree, prune_tree, regression_tree

pytestmark = pytest.mark.chapter("trees")

ROWS = 1200


@pytest.mark.parametrize("fit", [decision_tree, regression_tree, lambda X, y: prune_tree(X, y, 0.0)])
def test_alternating_labels_grow_a_chain(fit):
    y, limit = np.arange(ROWS) % 2, sys.getrecursionlimit()
    grown = fit(np.arange(ROWS)[:, None], y)
    assert grown["predictions"] == pytest.approx(y)
    tree, inner = grown["tree"], grown["tree"]["feature"] >= 0
    assert not (inner & inner[tree["left"]] & inner[tree["right"]]).any()
    assert sys.getrecursionlimit() == limit


def test_id3_asks_more_questions_than_there_is_room_for_calls():
    # A chain of a thousand attributes would take long, so the limit comes down instead.
    X, y, limit = np.eye(61, 60), np.arange(61) == 60, sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 40)
    try:
        predictions = id3_tree(X, y)["predictions"]
    finally:
        sys.setrecursionlimit(limit)
    assert predictions.tolist() == y.tolist()


def test_neighbouring_floats_are_cut_apart():
    low = np.nextafter(1.0, 2)
    assert decision_tree([[low], [np.nextafter(low, 2)]], [0, 1])["predictions"].tolist() == [0, 1]

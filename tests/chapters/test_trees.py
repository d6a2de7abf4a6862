"""Ties the oracle to the spec's formulas, and the search to a plain list of all valid trees."""

import functools
import itertools

import numpy as np
import pytest

from mlconform import judge
from mlconform.chapters import load_pitfalls
from mlconform.document.exact import formula
from mlconform.engine.variants import matching_variants
from mlconform.numerics.budgets import PRECISIONS
from mlconform.oracles.trees.branchings import always_answerable, attribute_gains
from mlconform.oracles.trees.growth import best_gains, classification, cut_gains, regression
from mlconform.oracles.trees.medians import prefix_errors
from mlconform.oracles.trees.search import ValidTrees
from mlconform.oracles.trees.structure import read_tree
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.findings import Malformed
from mlconform_reference.trees import decision_tree, prune_tree, tree_leaves
from right.trees import ByCriterion, ShallowByDefault
from support import cases, rejects, run_of

pytestmark = pytest.mark.chapter("trees")

DOUBLE = PRECISIONS["float64"]
STUMP = {
    "feature": [0, -1, -1],
    "threshold": [1, 0, 0],
    "left": [1, 0, 0],
    "right": [2, 0, 0],
    "value": [0, 1, 2],
}


def sample(seed, rows=9):
    draw = SeededDraws(f"trees {seed}")
    X = draw.integers(0, 3, (rows, 2)).astype(float)
    return X, draw.integers(0, 2, rows), draw.uniform(0.1, 3, rows)


def formula_gain(kind, y, s, left):
    if kind == "squares":
        whole, *sides = (formula.node_squares(y[r].tolist(), s[r].tolist()) for r in (s > 0, left, ~left))
        return (whole - sum(sides)) / s.sum()
    return getattr(formula, f"{kind}_gain")(*(np.bincount(y[r], s[r], 3).tolist() for r in (left, ~left)))


@pytest.mark.parametrize("kind", ["gini", "entropy", "squares"])
def test_the_sweep_gives_the_gains_of_the_formulas(kind):
    X, y, s = sample(kind)
    growth = regression(X, y, s, DOUBLE) if kind == "squares" else classification(X, y, s, kind, DOUBLE)
    values, gains = (array[:, 0] for array in cut_gains(growth, np.arange(9)[None], np.array([9])))
    for x, ranked, found in zip(X.T, values, gains):
        assert ranked[:-1][np.isfinite(found)].tolist() == np.unique(x)[:-1].tolist()
        expected = [formula_gain(kind, y, s, x <= value) for value in np.unique(x)[:-1]]
        assert found[np.isfinite(found)] / s.sum() == pytest.approx(expected, abs=1e-14)


def test_multiway_gains_are_information_gains():
    X, y, _ = sample("multiway", 20)
    tables = [[np.bincount(y[x == value], minlength=3).tolist() for value in np.unique(x)] for x in X.T]
    gains = attribute_gains(classification(X, y, np.ones(20), "entropy", DOUBLE), np.arange(20))
    assert gains / 20 == pytest.approx([formula.information_gain(table) for table in tables], abs=1e-14)


def test_sets_that_are_swept_together_do_not_mix():
    growth = classification(*sample("sets", 200), "gini", DOUBLE)
    sizes, rows = np.array([2, 120, 1, 7, 70]), np.arange(200)
    starts = np.cumsum(sizes) - sizes
    alone = [best_gains(growth, rows[start : start + size])[0] for start, size in zip(starts, sizes)]
    assert best_gains(growth, rows, starts, sizes) == pytest.approx(np.array(alone))


def every_labelling(X, y, queries):
    """List what each valid Gini tree predicts, with thresholds on a grid that parts all the queries."""
    cuts = [
        (formula_gain("gini", y, np.ones(len(y)), x <= t), x <= t, queries[:, j] <= t)
        for j, x in enumerate(X.T)
        for t in np.arange(x.min(), x.max())
        if len(set(y)) > 1
    ]
    if not cuts:
        counts = np.bincount(y)
        return {(label,) * len(queries) for label in np.flatnonzero(counts == counts.max())}
    best = max(gain for gain, _, _ in cuts)
    return {
        tuple(np.where(asked, on_left, on_right))
        for gain, left, asked in cuts
        if gain > best - 1e-12
        for on_left in every_labelling(X[left], y[left], queries)
        for on_right in every_labelling(X[~left], y[~left], queries)
    }


@pytest.mark.parametrize("seed", range(4))
def test_the_search_accepts_exactly_the_valid_trees(seed):
    X, y, _ = sample(seed, 5)
    queries = SeededDraws(f"queries {seed}").integers(0, 3, (4, 2)).astype(float)
    growth, accepted = classification(X, y, np.ones(5), "gini", DOUBLE), set()
    for labels in map(np.array, itertools.product(range(y.max() + 1), repeat=4)):
        values = ValidTrees(growth, "split").values(
            queries, lambda shares, asked, labels=labels: (shares[labels[asked]] == shares.max()).all()
        )
        if (values[np.arange(4), labels] == values.max(axis=1)).all():
            accepted.add(tuple(labels))
    assert accepted == every_labelling(X, y, queries)


def test_a_query_is_answerable_only_if_no_tie_leaves_it_without_a_branch():
    X, y = np.array([[0, 0], [1, 1], [1, 1]]), np.array([0, 1, 1])
    assert always_answerable(X, y, np.array([[0, 0], [0, 1], [0, 2]])).tolist() == [True, True, False]


@pytest.mark.parametrize("seed", range(3))
def test_accuracy_climbs_with_depth_to_the_ceiling(seed):
    X, y, _ = sample(seed, 40)
    groups = [np.bincount(y[(row == X).all(axis=1)], minlength=3).tolist() for row in np.unique(X, axis=0)]
    accuracies = [np.mean(decision_tree(X, y, max_depth=depth)["predictions"] == y) for depth in range(7)]
    assert accuracies == sorted(accuracies)
    assert accuracies[-1] == pytest.approx(formula.accuracy_ceiling(groups))


def test_an_increasing_map_keeps_the_partition():
    X, y, _ = sample("map", 40)
    plain, mapped = (tree_leaves(decision_tree(Z, y, max_depth=3)["tree"], Z) for Z in (X, np.exp(X)))
    assert plain.tolist() == mapped.tolist()


@pytest.mark.parametrize("penalty", [0.01, 0.03, 0.08])
def test_no_subtree_is_cheaper_than_the_pruned_tree(penalty):
    X, y, _ = sample("prune", 25)
    full = decision_tree(X, y)["tree"]

    def errors_of_subtrees(node, rows):
        yield [int(rows.sum() - np.bincount(y[rows]).max())]
        if full["feature"][node] >= 0:
            left = X[:, full["feature"][node]] <= full["threshold"][node]
            sides = (
                errors_of_subtrees(full[side][node], rows & r)
                for side, r in (("left", left), ("right", ~left))
            )
            yield from (first + second for first, second in itertools.product(*sides))

    least = min(formula.pruning_cost(e, 25, penalty) for e in errors_of_subtrees(0, np.ones(25, dtype=bool)))
    fit = prune_tree(X, y, penalty)
    assert np.mean(fit["predictions"] != y) + penalty * (fit["tree"]["feature"] < 0).sum() == pytest.approx(
        least
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"left": [0, 0, 0]}, "reached twice"),
        ({"right": [1, 0, 0]}, "reached twice"),
        ({"right": [3, 0, 0]}, "nodes from 0 to 2"),
        ({"feature": [0, -2, -2]}, "-1 at a leaf"),
        ({"threshold": [None, 0, 0]}, "no threshold"),
        ({"value": [0, 1]}, "equally long"),
        ({"value": [0, [1, 0], [0, 1]]}, "one number"),
    ],
)
def test_a_broken_tree_is_refused_with_the_reason(change, message):
    with pytest.raises(Malformed, match=message):
        read_tree(STUMP | change, 1)


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        ("id3_tree.predictions", "gini_for_entropy"),
        ("decision_tree.predictions", "fewest_errors"),
        ("decision_tree.max_depth", "one_level_too_deep"),
        ("regression_tree.predictions", "last_cut_never_tried"),
        ("regression_tree.min_samples", "leaf_of_the_least_size_refused"),
        ("prune_tree.predictions", "price_for_each_node"),
    ],
)
def test_predictions_alone_show_the_fault(rule, name):
    wrong = next(one.function for one in load_pitfalls(rule.partition(".")[0]) if one.name == name)
    assert rejects(rule, functools.wraps(wrong)(lambda *data, **more: wrong(*data, **more)["predictions"]))


@pytest.mark.parametrize("different", [1, 2, 5, 16, 40])
def test_the_sweep_finds_the_least_absolute_error_of_every_prefix(different):
    draw = SeededDraws("prefixes")
    values, ranks = np.sort(draw.bell(different)), draw.integers(0, different - 1, (2, 3, 12))
    s = draw.integers(0, 3, ranks.shape) / 2
    distances = np.cumsum(s[..., None] * np.abs(values[ranks][..., None] - values), axis=2)
    assert prefix_errors(ranks, values, s) == pytest.approx(distances.min(axis=3), abs=1e-13)
    assert distances[0, 0, -1, 0] == pytest.approx(
        formula.node_distance(values[ranks[0, 0]], s[0, 0], values[0])
    )


@pytest.mark.parametrize(("value", "passes"), [(0.9, False), (1, True), (3.3, True), (5, True), (5.1, False)])
def test_any_median_passes(value, passes):
    inputs = {"X": [[0]] * 4, "y": [0, 1, 5, 70], "absolute_error": True}
    tree = {"feature": [-1], "threshold": [0], "left": [-1], "right": [-1], "value": [value]}
    for output in ({"tree": tree}, {"predictions": [value] * 4}):
        assert bool(judge("regression_tree", inputs, output)) == passes


def test_the_gain_in_absolute_error_counts_the_row_weights():
    """The impurity is 10/9, of which the best cut takes 8/9. Without the weights it would be 5/9."""
    inputs = {"X": [[0], [1], [2]], "y": [0, 1, 5], "sample_weight": [2, 5, 2], "absolute_error": True}
    assert judge("regression_tree", {**inputs, "min_gain": 0.88}, [1, 1, 5])
    assert not judge("regression_tree", {**inputs, "min_gain": 0.88}, [1, 1, 1])
    assert judge("regression_tree", {**inputs, "min_gain": 0.89}, [1, 1, 1])


def test_a_class_whose_absolute_error_leaves_out_the_weights_fails():
    class Unweighted(ByCriterion):
        def __init__(self, criterion="mse", max_depth=3):
            super().__init__(criterion, max_depth)
            if criterion == "mae":
                self.impurity = lambda y, s: (
                    np.abs(y - y[(np.abs(y[:, None] - y) @ s).argmin()]).sum() / s.sum()
                )

    assert rejects("regression_tree.absolute_error", Unweighted)


def test_a_class_that_ignores_its_criterion_is_not_given_the_absolute_error():
    class OnlySquares(ShallowByDefault):
        def __init__(self, criterion="mse", max_depth=3):
            super().__init__(max_depth, 2)

    assert not rejects("regression_tree.absolute_error", OnlySquares)


def test_a_tree_that_knows_only_the_absolute_error_is_a_variant():
    class OnlyMedians(ByCriterion):
        def __init__(self, max_depth=3):
            super().__init__("mae", max_depth)

    among = [case for case in cases("regression_tree") if case.family == "shallow"]
    assert matching_variants(run_of("regression_tree", OnlyMedians, among=among)) == {"own_error": "absolute"}

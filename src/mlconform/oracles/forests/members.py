"""Certifies each tree of a forest on its own bootstrap sample."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

import numpy as np

from mlconform.oracles.forests.certificate import ForestCertificate
from mlconform.oracles.trees.growth import classification, regression
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.vocabulary.findings import Finding, worst
from mlconform.vocabulary.operation import Trial


def _certified_trees(trial: Trial) -> list[NodeCertificate]:
    ensemble = trial.once(ForestCertificate)
    if ensemble.in_bag is None or ensemble.trees is None:
        return []
    X, y, precision, depth = ensemble.X, ensemble.y, trial.precision, ensemble.max_depth
    growths = (
        regression(X, y.astype(float), counts, precision, max_depth=depth)
        if ensemble.is_regression
        else classification(X, y, counts, ensemble.criterion, precision, max_depth=depth)
        for counts in ensemble.in_bag.astype(float)
    )
    side = trial.conventions["at_threshold"]
    return [
        NodeCertificate(tree, replace(growth, value_budget=growth.value_budget + ensemble.slack), side)
        for tree, growth in zip(ensemble.trees, growths)
    ]


def _each_tree(trial: Trial, judge: Callable[[NodeCertificate, int | None], Finding]) -> Finding | None:
    # A forest that was not told a subset size is held only to what every size demands.
    subset = trial.inputs.get("max_features", 1) if "no_split" in trial.conventions else None
    findings = [judge(nodes, subset) for nodes in trial.once(_certified_trees)]
    for number, finding in enumerate(findings):
        if not finding.passed:
            return replace(finding, what=f"in tree {number}, {finding.what}")
    return worst(*findings)


def splits(trial: Trial) -> Finding | None:
    return _each_tree(trial, NodeCertificate.best_splits)


def _leaf_values(nodes: NodeCertificate, hard: bool) -> Finding:
    """Under a hard vote, a leaf that shows only its vote for a most common class is as good as its shares."""
    if not hard:
        return nodes.leaf_values()
    leaves, value = np.flatnonzero(nodes.is_leaf), nodes.tree.value.copy()
    shown, shares = value[leaves], nodes.growth.value(nodes.sums[:, leaves])
    is_vote = np.isin(shown, (0, 1)).all(axis=1) & (shown.sum(axis=1) == 1)
    is_right = is_vote & ((shown * shares).sum(axis=1) == shares.max(axis=1))
    value[leaves[is_right]] = shares[is_right]
    with_shares = copy(nodes)
    with_shares.tree = replace(nodes.tree, value=value)
    return with_shares.leaf_values()


def leaves(trial: Trial) -> Finding | None:
    return worst(
        _each_tree(trial, lambda nodes, _: nodes.limits()),
        _each_tree(trial, NodeCertificate.complete),
        _each_tree(trial, lambda nodes, _: _leaf_values(nodes, trial.once(ForestCertificate).hard)),
    )

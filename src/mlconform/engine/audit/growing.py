"""Holds one tree to the rules by which a library grows it, which has more limits than the spec."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.engine.audit.audit import Audit, Cause
from mlconform.numerics.arrays import Floats
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.oracles.trees.structure import Tree, read_tree
from mlconform.text import comparison
from mlconform.vocabulary.findings import Finding, Malformed, holds

Rules = Mapping[str, Any]

CHANGED = (
    "the tree saw these rows, but does not follow these settings",
    "fit again, if a setting or the tree was changed after the fit",
)
TINY_COLUMN = (
    "the library takes values for equal if they are within 1e-7",
    "multiply the smallest columns, or the response, by a large number",
)


def trees_of(audit: Audit, classes: int | None = None) -> list[Tree]:
    try:
        return [read_tree(record, audit.data.rows.width, classes) for record in audit.fit.answer["trees"]]
    except Malformed as error:
        raise UsageError(f"Cannot read the model's trees: {error}.") from None


def limits_of(rules: Rules, rows: int, weight: float) -> dict[str, Any]:
    """Return the fields of a `Growth`. A limit on rows that is a float is a share of them."""

    def count(name: str, least: int) -> int:
        value = rules.get(name) or least
        return max(math.ceil(value * rows) if isinstance(value, float) else value, least)

    return {
        "max_depth": rules.get("max_depth"),
        "min_leaf": count("min_leaf", 1),
        "min_split": count("min_split", 2),
        "min_gain": 0.0 if rules.get("other_gain") else rules.get("min_gain", 0.0) * weight,
    }


def _in_best_order(nodes: NodeCertificate, left_over: Floats) -> Finding:
    """With a limit on leaves, no split may gain less than a leaf that was already waiting."""
    tree, ways = nodes.tree, np.full(len(nodes.sizes), np.inf)
    ties = np.broadcast_to(nodes.growth.gain_budget, ways.shape)
    for node in tree.order[nodes.is_split[tree.order]].tolist():
        ways[[tree.left[node], tree.right[node]]] = min(ways[node], nodes.gains[node] - ties[node])
    waiting = np.where(nodes.is_leaf & nodes.may_split, np.minimum(ways, left_over - ties), -np.inf)
    weakest = int(np.where(nodes.is_split, nodes.gains + ties, np.inf).argmin())
    unit, passed_over = nodes.growth.unit, int(waiting.argmax())
    expected = (
        f"at least {waiting[passed_over] / unit:.6g}, which {tree.describe(passed_over)} was waiting to gain"
    )
    in_order = not nodes.is_split.any() or waiting[passed_over] <= nodes.gains[weakest] + ties[weakest]
    return holds(in_order, expected, nodes.gains[weakest] / unit, f"the gain at {tree.describe(weakest)}")


def _branches_pay(nodes: NodeCertificate, price: float) -> Iterator[Finding]:
    tree, profit = nodes.tree, np.zeros(len(nodes.sizes))
    for node in tree.order[nodes.is_split[tree.order]][::-1].tolist():
        profit[node] = nodes.gains[node] - price + profit[tree.left[node]] + profit[tree.right[node]]
        if profit[node] < -np.max(nodes.growth.gain_budget):
            yield holds(False, "a leaf, which is cheaper", "a branch", tree.describe(node))


def faults(nodes: NodeCertificate, rules: Rules, weights: Floats, unused: int = 0) -> Iterator[Finding]:
    """Judge all but the leaves' values. `weights` are the nodes', and `unused` columns had no part."""
    tree, growth, most = nodes.tree, nodes.growth, rules.get("most_leaves")
    subset = rules.get("subset") and rules["subset"] + unused
    leaves = int((tree.feature[tree.order] < 0).sum())
    yield nodes.limits()
    yield holds(not most or leaves <= most, f"at most {most}", leaves, "the number of leaves")
    for node in np.flatnonzero(
        nodes.is_leaf & (weights < rules.get("min_share", 0) * weights[0] * (1 - 1e-9))
    )[:1]:
        yield holds(
            False,
            f"at least {rules['min_share']}",
            weights[node] / weights[0],
            f"the share of {tree.describe(node)}",
        )
    price = rules.get("leaf_price", 0.0) * weights[0]
    if price:
        yield from _branches_pay(nodes, price)
    if rules.get("random_cuts") or rules.get("any_cut"):
        return
    yield nodes.best_splits(subset)
    if rules.get("other_gain") and rules.get("min_gain"):
        return
    if most and (leaves == most or price):
        if not price:
            yield _in_best_order(nodes, np.sort(nodes.best, axis=1)[:, (subset or 0) - 1])
        return
    priced = copy(nodes)
    priced.growth = replace(growth, min_gain=max(growth.min_gain, price, rules.get("split_cost", 0.0)))
    yield priced.complete(subset)


def left_open(rules: Rules) -> list[str]:
    gaps = {
        "the choice of the splits, whose thresholds are random": rules.get("random_cuts"),
        "the choice of the splits, whose candidates change from tree to tree": rules.get("any_cut"),
        "which columns each split drew: it need only be the best of some draw": rules.get("subset"),
        "whether a pruned leaf would have paid as a branch of several splits": rules.get("leaf_price"),
        "min_impurity_decrease under friedman_mse": rules.get("other_gain") and rules.get("min_gain"),
    }
    return [what for what, applies in gaps.items() if applies]


def finish(audit: Audit, inexact: str, only_splits: bool, cause: Callable[[], Cause]) -> None:
    if inexact:
        audit.lower("fragile")
        audit.report.problems.append(inexact)
    if only_splits:
        # The predictions of other splits are not known, and those of these ones would mislead.
        audit.report.largest_change = audit.report.row = audit.report.labels_changed = None
        audit.report.points = []
    if audit.report.verdict in ("fails", "fragile"):
        audit.explain(cause())


def in_words(audit: Audit, finding: Finding, where: str = "") -> str:
    text = comparison(*finding.in_words())
    text = re.sub(
        r"x\[(\d+)\]",
        lambda match: "column " + audit.data.column(int(match[1]) % audit.data.rows.width),
        text,
    )
    text = f"{where}, {text}." if where else f"{text}."
    return text[0].upper() + text[1:]

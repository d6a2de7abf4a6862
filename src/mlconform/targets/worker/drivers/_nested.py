"""Turns a tree of nested nodes into the spec's lists."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


def flattened(root: Any, read: Callable[[Any], Any]) -> dict[str, Any]:
    """`read` gives the tuple (feature, threshold, left node, right node) of a split, or a leaf's value."""
    nodes, rows = [root], []
    for node in nodes:
        found = read(node)
        if isinstance(found, tuple):
            rows.append((*found[:2], len(nodes), len(nodes) + 1, None))
            nodes.extend(found[2:])
        else:
            rows.append((-1, 0.0, -1, -1, found))
    return dict(zip(("feature", "threshold", "left", "right", "value"), map(list, zip(*rows))))

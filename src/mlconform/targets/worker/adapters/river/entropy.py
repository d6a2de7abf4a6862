"""The impurities that the trees split by, and the mutual information."""

from __future__ import annotations

from typing import Any

from river import metrics
from river.tree import split_criterion

from ._streaming import fed

DECLARATIONS = {"information_gain.log_base": "e"}


def _impurity(criterion: Any) -> Any:
    return lambda counts: criterion(min_branch_fraction=0).current_merit(dict(enumerate(counts.tolist())))


entropy = _impurity(split_criterion.InfoGainSplitCriterion)
gini = _impurity(split_criterion.GiniSplitCriterion)


def information_gain(values: Any, labels: Any) -> Any:
    return fed(metrics.MutualInfo(), labels, values).get()

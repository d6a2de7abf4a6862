"""Tells a wrong booster from a right one that was given other rows, weights, offsets or learning rates.

XGBoost and LightGBM record each split's gain and each node's curvature. With the settings, the leaves imply
those gains whatever the data was. So the records show whether a tree follows its settings.
"""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from mlconform.engine.audit.audit import Cause, without
from mlconform.engine.audit.other_data import NOT_THIS_DATA, OTHER_WEIGHTS, Tally, other_rows, unstated
from mlconform.engine.audit.rounds import Booster
from mlconform.numerics.arrays import Floats

# The records are in single precision, and a gain is a difference of them.
_ROOM = 1e-4
_SCHEDULE: Cause = (
    "the learning rate changed between rounds, by a callback or because training was resumed",
    "audit a fit whose settings stay the same",
)


class Replayed(NamedTuple):
    tally: Tally
    wrong_leaf: str


def _gain_factor(booster: Booster, number: int) -> float | None:
    """Return the factor between a tree's implied and recorded gains: NaN if none fits, None if none shows."""
    tree, record = booster.trees[number], booster.audit.fit.answer["trees"][number]
    inner, leaves = (
        tree.order[side] for side in (tree.feature[tree.order] >= 0, tree.feature[tree.order] < 0)
    )
    # A leaf does not show its gradients if it holds the start as well, or if the L1 penalty has made it 0.
    holds_start = booster.problem["start"] == "in_first_tree" and number < booster.outputs
    if "gain" not in record or not len(inner) or holds_start or (booster.l1 and not tree.value[leaves].all()):
        return None
    curvatures = record["weight"].astype(float)
    gradients = -tree.value / booster.problem["rate"] * (curvatures + booster.penalty)
    gradients += booster.l1 * np.sign(gradients)
    for node in inner[::-1].tolist():
        for sums in (gradients, curvatures):
            sums[node] = sums[tree.left[node]] + sums[tree.right[node]]
    scores = booster.score(curvatures, [gradients])
    sides = scores[tree.left[inner]] + scores[tree.right[inner]]
    implied, recorded = sides - scores[inner], record["gain"][inner]
    room = _ROOM * (sides + 1e-2 * scores[leaves].sum())
    factors = (1.0, float(implied.sum() / recorded.sum()))
    return next((each for each in factors if (np.abs(implied - each * recorded) <= room).all()), np.nan)


def _is_on_a_schedule(booster: Booster, factors: Floats) -> bool:
    """One tree of another factor may have been changed afterwards, and any factor fits a single split."""
    has_branches = any(len(tree.order) > 3 for tree in booster.trees)
    return bool(has_branches and (factors != 1).sum() > 1 and np.ptp(factors) > 100 * _ROOM * factors.max())


def _begins_rightly(booster: Booster) -> bool:
    first = islice(booster.rounds(booster.first_scores(booster.starts[1])), booster.outputs)
    return all(rounds[0].right_values()[1].passed for _, _, rounds in first)


def weigh_rounds(booster: Booster, replayed: list[Replayed]) -> None:
    """Excuse a failure that other inputs explain. A fit that missed a given input is still wrong."""
    audit = booster.audit
    off = next((number for number, each in enumerate(replayed) if each.wrong_leaf), None)
    from_the_start = off is not None and off < booster.outputs
    for what, data in audit.data.lesser() if from_the_start else ():
        if _begins_rightly(Booster(replace(audit, data=data))):
            audit.report.cause, audit.report.remedy = without(what)
            return
    if evidence := other_rows([each.tally for each in replayed]):
        audit.excuse(evidence, NOT_THIS_DATA)
        return
    found = (_gain_factor(booster, number) for number in range(len(booster.trees)))
    factors = np.array([factor for factor in found if factor is not None])
    if _is_on_a_schedule(booster, factors):
        audit.excuse("its trees record several learning rates", _SCHEDULE)
    if off is None or (factors != 1).any():
        return
    offset = [audit.fit.problem["offset_name"]] if audit.may_lack("offset") else []
    if replayed[off].tally.has_other_weights(at_root=not from_the_start):
        # Only the curvature of a classifier depends on its scores.
        names = ["sample_weight"] * (audit.data.row_weights is None) + offset * booster.loss.classifies
        audit.excuse(OTHER_WEIGHTS, unstated(*names) if names and from_the_start else NOT_THIS_DATA)
    elif from_the_start and offset and not booster.loss.classifies:
        audit.excuse(
            "its trees follow its settings on other gradients, as an offset gives", unstated(*offset)
        )
    elif (
        audit.may_lack("sample_weight") and not np.allclose(*booster.starts) and not _begins_rightly(booster)
    ):
        audit.excuse("it starts from the best constant of other labels or weights", unstated("sample_weight"))

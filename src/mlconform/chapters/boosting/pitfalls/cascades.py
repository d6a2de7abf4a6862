"""Mistakes in a cascade."""

from mlconform.chapters.boosting.operations import cascade
from mlconform.numerics.arrays import Floats
from mlconform_reference import boosting as right
from mlconform_reference._inputs import Record


@cascade.pitfall("accepted")
def stages_summed(scores: Floats, thresholds: Floats) -> Record:
    """The stages' scores are added up.

    That is a vote, in which one stage can be overruled. In a cascade each has a veto.
    """
    return {"accepted": 1 * ((scores - thresholds).sum(axis=1) >= 0)}


@cascade.pitfall("accepted")
def last_stage_decides(scores: Floats, thresholds: Floats) -> Record:
    """Each stage overwrites the verdict of the one before.

    A rejection is final, so leave the loop there.
    """
    return {"accepted": 1 * (scores[:, -1] >= thresholds[-1])}


@cascade.pitfall("stages")
def rejecting_stage_not_counted(scores: Floats, thresholds: Floats) -> Record:
    """Only the stages that a row passes are counted.

    The stage that rejects it was computed too.
    """
    outcome = right.cascade(scores, thresholds)
    return {**outcome, "stages": outcome["stages"] - 1 + outcome["accepted"]}

"""The cascade is compared with its formulas. The ensembles have a module of checks each."""

import numpy as np

from mlconform.chapters.boosting import sum_checks, vote_checks
from mlconform.chapters.boosting.operations import cascade
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.findings import Finding, equal
from mlconform.vocabulary.operation import Trial

__all__ = ["sum_checks", "vote_checks"]


def _outcomes(trial: Trial) -> Floats:
    """Return whether each row is accepted, and the stages that it meets."""
    thresholds = trial["thresholds"]
    # Only the side of its threshold matters to a score, so the formulas see each pattern of sides once.
    compare = np.greater if trial.conventions["score_at_threshold"] == "reject" else np.greater_equal
    patterns, which = np.unique(
        np.where(compare(trial["scores"], thresholds), 1, -1), axis=0, return_inverse=True
    )
    zeros = [0] * len(thresholds)
    outcomes = [
        (formula.cascade_reaches(z, zeros, len(z)), formula.cascade_stages(z, zeros)) for z in patterns
    ]
    return np.array(outcomes)[which.ravel()].T


@cascade.check("accepted", exports="accepted")
def accepted(trial: Trial) -> Finding:
    return equal(trial.output["accepted"], trial.once(_outcomes)[0], "accepted")


@cascade.check("stages", exports="stages")
def stages(trial: Trial) -> Finding | None:
    shown = "stages" in trial.output
    return equal(trial.output["stages"], trial.once(_outcomes)[1], "stages") if shown else None

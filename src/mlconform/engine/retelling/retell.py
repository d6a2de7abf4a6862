"""Runs every kind of retelling that the selected requirements need."""

import numpy as np

from mlconform.engine.retelling.defaults import with_defaults
from mlconform.engine.retelling.ladder import climb
from mlconform.engine.retelling.manners import REFITS, in_each_manner
from mlconform.engine.retelling.samples import Samples
from mlconform.engine.run import Run
from mlconform.engine.telling import DEFAULTS, INDEPENDENT, Retold


@np.errstate(all="ignore")
def retell(run: Run, seconds: float, seed: int = 0) -> None:
    """Add the outcomes to the run. `seconds` is the time for each ladder."""
    samples = Samples(run)
    # Another program is sent the numbers alone, and has no objects or arrays that we could reach.
    if run.operation.name in run.target.handshake.proposals:
        run.retold += in_each_manner(samples)
        if any(f"{run.operation.name}.{name}" in run.selected for name in (DEFAULTS, INDEPENDENT)):
            run.retold += with_defaults(samples)
    run.retold += climb(samples, seconds, seed)


def is_refit(told: Retold) -> bool:
    return told.telling.manner in (manner.name for manner in REFITS)


def allow_continued_fits(run: Run) -> None:
    """Declare, on the target's behalf, that a second fit continues the first, if it does."""
    if any(is_refit(told) and not told.finding.passed for told in run.retold):
        run.retold = [told for told in run.retold if not is_refit(told)]
        run.declare({"second_fit": "continues"})

"""The answer is compared with the true iterate at each point where the descent may stop."""

import numpy as np

from mlconform.chapters.optimisation.operations import gradient_descent
from mlconform.oracles.descent import DescentCertificate, amplification
from mlconform.oracles.materiality import score_limit
from mlconform.text import counted
from mlconform.vocabulary.findings import Finding, Malformed, holds, within
from mlconform.vocabulary.operation import Inputs, Trial

LAST = "the last iterate"
# A flat direction has an amplification of 1, which the eigenvalue solver may overshoot.
_DIVERGES = 1 + 1e-9


def _kind(inputs: Inputs) -> str:
    if inputs["gradient_tolerance"]:
        return "tolerance"
    if inputs["steps"] == 1:
        return "update"
    return "divergence" if inputs["steps"] and amplification(inputs) > _DIVERGES else "steps"


@gradient_descent.check("update", when=lambda inputs: _kind(inputs) == "update", exports=LAST)
@gradient_descent.check("steps", when=lambda inputs: _kind(inputs) == "steps", exports=LAST)
@gradient_descent.check("divergence", when=lambda inputs: _kind(inputs) == "divergence", exports=LAST)
@gradient_descent.check("tolerance", when=lambda inputs: _kind(inputs) == "tolerance")
@gradient_descent.check("scales", exports=LAST)
def last_iterate(trial: Trial) -> Finding | None:
    descent = trial.once(DescentCertificate)
    if descent.vacuous:
        return None
    if "weights" not in trial.output and not len(trial.output["path"]):
        raise Malformed("the path is empty, and should hold at least the start")
    weights = trial.output["weights"] if "weights" in trial.output else trial.output["path"][-1]
    errors = descent.errors(weights)
    matching = descent.stops[errors[descent.stops] <= 1]
    stop = matching[errors[matching].argmin()] if len(matching) else descent.last_stop
    finding = within(weights, descent.iterates[stop], descent.budgets[stop], "weights")
    if not finding.passed and (errors <= 1).any():
        taken = counted(int(np.argmax(errors <= 1)), "update")
        return finding.because(f"this is the point after {taken}, and {stop} were due.")
    return finding


@gradient_descent.check("path")
def path(trial: Trial) -> Finding | None:
    descent = trial.once(DescentCertificate)
    if "path" not in trial.output or descent.vacuous:
        return None
    got = trial.output["path"]
    rows = len(got) if len(got) - 1 in descent.stops else descent.last_stop + 1
    return within(got, descent.iterates[:rows], descent.budgets[:rows, None], "path")


@gradient_descent.check("converged")
def converged(trial: Trial) -> Finding | None:
    descent = trial.once(DescentCertificate)
    if "converged" not in trial.output or descent.vacuous:
        return None
    if trial.output["converged"]:
        shortest = f"False: no gradient is shorter than {descent.gradients.min():.3g}"
        return holds(len(descent.met_at), shortest, True, "converged")
    met = f"True: the tolerance is met after {counted(descent.last_stop, 'update')}"
    return holds(descent.last_stop == trial["steps"], met, False, "converged")


gradient_descent.material_limit = score_limit

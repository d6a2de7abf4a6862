"""The shared checks of a certified fit."""

from mlconform.chapters.common import COEFFICIENTS
from mlconform.chapters.glm_checks import FitChecks
from mlconform.chapters.poisson_regression.operations import poisson_regression
from mlconform.oracles.generalised_linear.newton import POISSON

_checks = FitChecks(POISSON, "predictions")
_checks.bind(poisson_regression)
poisson_regression.check("large_counts", families=["counts"], exports=COEFFICIENTS)(_checks.whole_fit)

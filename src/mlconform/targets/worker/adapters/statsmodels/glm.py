"""Logistic and Poisson regression. The penalised solver takes no tolerance, so no hint asks for one."""

from __future__ import annotations

from typing import Any

from statsmodels.discrete.discrete_model import Logit, Poisson
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from ...errors import Untaken
from ._models import coefficients, column_penalties, design


def _operation(family: Any, discrete_model: Any, means: str) -> Any:
    def operation(
        X: Any,
        y: Any,
        penalty: float = 0.0,
        fit_intercept: bool = True,
        sample_weight: Any = None,
        queries: Any = None,
        discrete: bool = False,
    ) -> dict[str, Any]:
        columns = design(X, fit_intercept)
        if discrete:
            if penalty or sample_weight is not None:
                raise Untaken("the discrete models take neither an L2 penalty nor row weights")
            fit = discrete_model(y, columns).fit(disp=False)
        else:
            model = GLM(y, columns, family(), var_weights=sample_weight)
            # alpha is per row, whatever the rows weigh.
            alpha = column_penalties(penalty / len(y), X, fit_intercept)
            fit = model.fit_regularized(alpha=alpha, L1_wt=0) if penalty else model.fit()
        return {
            **coefficients(fit.params, fit_intercept),
            means: fit.predict(design(X if queries is None else queries, fit_intercept)),
            "converged": getattr(fit, "converged", None),
        }

    return operation


logistic_regression = _operation(families.Binomial, Logit, "probabilities")
poisson_regression = _operation(families.Poisson, Poisson, "predictions")

"""Trees. Every limit that the class names is set, since its own default may be a finite one."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator, Model
from ._absolute import for_its_error
from ._fitting import answers, rows_to_predict
from ._registry import driver
from ._trees import UNLIMITED, by_class, tree_of

_SEEDED = {"random_state": "=0"}
_ONLY_DEPTH = {"min_samples_leaf": "=1", "min_samples_split": "=2", **_SEEDED}


def _fit(estimator: Estimator, inputs: dict[str, Any]) -> Model:
    """No tree needs more levels than rows, and code that splits in vain relies on its limit to stop."""
    return estimator.fit({**inputs, "max_depth": min(inputs.get("max_depth", 1000), len(inputs["y"]) + 1)})


@driver(sets={**_ONLY_DEPTH, "criterion": "=entropy"})
def id3_tree(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    return {"predictions": list(_fit(estimator, inputs).predictions(rows_to_predict(inputs)))}


@driver(sets=_SEEDED)
def decision_tree(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model, y = _fit(estimator, inputs), inputs["y"]
    classes = int(y.max()) + 1
    record = answers(model, rows_to_predict(inputs), estimator.signature["fields"])
    if "probabilities" in record:
        shares = np.asarray(record["probabilities"], dtype=float)
        if shares.ndim == 1 and classes == 2:
            shares = np.column_stack([1 - shares, shares])
        record["probabilities"] = by_class(shares, getattr(model.own, "classes_", np.unique(y)), classes)
    return {"tree": tree_of(model.own, classes), **record}


@driver(handles=["absolute_error"], sets=_SEEDED)
def regression_tree(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model = _fit(for_its_error(estimator, inputs), inputs)
    return {"tree": tree_of(model.own), "predictions": model.predictions(rows_to_predict(inputs))}


def _leaf_loss(estimator: Estimator) -> dict[str, str]:
    # Under this name, the penalty is weighed against the impurity.
    return {"leaf_loss": "impurity"} if "ccp_alpha" in estimator.parameters else {}


driver("prune_tree", sets={**UNLIMITED, **_SEEDED}, declarations=_leaf_loss)(decision_tree)

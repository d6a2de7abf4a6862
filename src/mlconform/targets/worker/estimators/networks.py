"""The forward pass and the gradient, from a multilayer perceptron whose weights are replaced."""

from __future__ import annotations

import functools
import warnings
from typing import Any

import numpy as np

from ..classes import Estimator, binding
from ..errors import Untaken
from ._planting import fitted_on_anything, plant, require_effect

# A long step leaves the old weights negligible beside the move, and a power of two divides exactly.
_STEP = 2.0**40
_PLAIN_DESCENT = {"solver": "sgd", "learning_rate_init": _STEP, "momentum": 0.0, "alpha": 0.0}
_NEEDS = {"W": "hidden_layer_sizes", "activation": "activation"}
_FURTHER = {"max_iter": 1, "shuffle": False, "batch_size": 10**6, "random_state": 0}


def _attributes(W: Any, b: Any, v: Any, c: float) -> dict[str, Any]:
    return {"coefs_": [W, v], "intercepts_": [b, c]}


def _output(model: Any, X: Any) -> Any:
    if hasattr(model, "predict_proba"):
        return np.reshape(model.predict_proba(X), (len(X), -1))[:, -1]
    return model.predict(X)


@functools.lru_cache(maxsize=None)
def _model(estimator: Estimator, shape: tuple[int, int], activation: str, descends: bool) -> Any:
    columns, units = shape
    model = fitted_on_anything(
        estimator,
        columns,
        hidden_layer_sizes=(units,),
        activation="logistic" if activation == "sigmoid" else activation,
        **_FURTHER,
        **(_PLAIN_DESCENT if descends else {}),
    )
    W, ones = np.ones(shape) / columns, np.ones(units)
    probes = [_attributes(W, ones, sign * ones / units, sign) for sign in (1, -1)]
    require_effect(model, lambda planted: _output(planted, np.ones((2, columns))), probes)
    return model


def _output_kind(estimator: Estimator) -> dict[str, str]:
    return {} if hasattr(estimator.cls, "predict_proba") else {"network_output": "score"}


@binding(needs=_NEEDS, sets=list(_FURTHER), declarations=_output_kind)
def mlp_forward(
    estimator: Estimator, X: Any, W: Any, b: Any, v: Any, c: float, activation: str = "tanh"
) -> Any:
    return _output(plant(_model(estimator, W.shape, activation, False), _attributes(W, b, v, c)), X)


@binding(needs=_NEEDS, sets=[*_FURTHER, *_PLAIN_DESCENT])
def mlp_gradient(
    estimator: Estimator, X: Any, y: Any, W: Any, b: Any, v: Any, c: float, activation: str = "tanh"
) -> dict[str, Any]:
    has_methods = all(hasattr(estimator.cls, method) for method in ("partial_fit", "predict_proba"))
    free = all(
        estimator.names(name) and estimator.theirs(name) not in estimator.params for name in _PLAIN_DESCENT
    )
    if not (has_methods and free):
        raise Untaken(
            f"a gradient needs partial_fit, predict_proba and control of {', '.join(_PLAIN_DESCENT)}"
        )
    model = plant(_model(estimator, W.shape, activation, True), _attributes(W, b, v, c))
    with warnings.catch_warnings():
        # The batch is larger than the data, so that one step sees every row.
        warnings.simplefilter("ignore", UserWarning)
        model.partial_fit(X, y)
    moved = zip("Wvbc", (W, v, b, c), [*model.coefs_, *model.intercepts_])
    gradient = {name: (old - np.reshape(new, np.shape(old))) / _STEP for name, old, new in moved}
    return {**gradient, "loss": getattr(model, "loss_", None)}

"""The forward pass and the gradient, from a multilayer perceptron whose weights are replaced."""

from __future__ import annotations

import functools
import warnings
from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken
from ..introspection import has_method
from ._planting import fitted_on_anything, plant, require_effect
from ._registry import driver

# A long step leaves the old weights negligible beside the move, and a power of two divides exactly.
_STEP = 2.0**40
_PLAIN_DESCENT = {"solver": "sgd", "learning_rate_init": _STEP, "momentum": 0.0, "alpha": 0.0}
_SETS = {
    "hidden_layer_sizes": "hidden_layer_sizes",
    "max_iter": "=1",
    "shuffle": "=False",
    "batch_size": "=1000000",
    "random_state": "=0",
}
_WEIGHTS = ("W", "b", "v", "c")


def _attributes(W: Any, b: Any, v: Any, c: float) -> dict[str, Any]:
    return {"coefs_": [W, v], "intercepts_": [b, c]}


def _output(model: Any, X: Any) -> Any:
    if has_method(type(model), "predict_proba"):
        return np.reshape(model.predict_proba(X), (len(X), -1))[:, -1]
    return model.predict(X)


@functools.lru_cache(maxsize=None)
def _model(estimator: Estimator, shape: tuple[int, int], activation: str, descends: bool) -> Any:
    if not estimator.takes("hidden_layer_sizes"):
        raise Untaken("the class has no parameter hidden_layer_sizes (--map names another)")
    columns, units = shape
    model = fitted_on_anything(
        estimator,
        columns,
        hidden_layer_sizes=(units,),
        activation="logistic" if activation == "sigmoid" else activation,
        **(_PLAIN_DESCENT if descends else {}),
    )
    W, ones = np.ones(shape) / columns, np.ones(units)
    probes = [_attributes(W, ones, sign * ones / units, sign) for sign in (1, -1)]
    require_effect(model, lambda planted: _output(planted, np.ones((2, columns))), probes)
    return model


def _output_kind(estimator: Estimator) -> dict[str, str]:
    return {} if estimator.binding.probabilities else {"network_output": "score"}


def _planted(estimator: Estimator, inputs: dict[str, Any], descends: bool) -> Any:
    model = _model(estimator, inputs["W"].shape, inputs.get("activation", "tanh"), descends)
    return plant(model, _attributes(*(inputs[name] for name in _WEIGHTS)))


@driver(handles=_WEIGHTS, sets=_SETS, declarations=_output_kind)
def mlp_forward(estimator: Estimator, inputs: dict[str, Any]) -> Any:
    return _output(_planted(estimator, inputs, descends=False), inputs["X"])


@driver(handles=_WEIGHTS, sets={**_SETS, **{name: name for name in _PLAIN_DESCENT}})
def mlp_gradient(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    has_methods = all(has_method(estimator.subject, method) for method in ("partial_fit", "predict_proba"))
    if not (has_methods and all(map(estimator.takes, _PLAIN_DESCENT))):
        raise Untaken(
            f"a gradient needs partial_fit, predict_proba and control of {', '.join(_PLAIN_DESCENT)}"
        )
    model = _planted(estimator, inputs, descends=True)
    with warnings.catch_warnings():
        # The batch is larger than the data, so that one step sees every row.
        warnings.simplefilter("ignore", UserWarning)
        model.partial_fit(inputs["X"], inputs["y"])
    moved = zip("Wvbc", (inputs[name] for name in "Wvbc"), [*model.coefs_, *model.intercepts_])
    gradient = {name: (old - np.reshape(new, np.shape(old))) / _STEP for name, old, new in moved}
    return {**gradient, "loss": getattr(model, "loss_", None)}

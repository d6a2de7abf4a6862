"""Each result is compared with the spec's formulas, within the rounding that reaches its layer."""

from typing import Any

import numpy as np

from mlconform.chapters.networks.layers import Layers
from mlconform.chapters.networks.operations import mlp_forward, mlp_gradient
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.oracles.materiality import probability_limit, score_limit
from mlconform.vocabulary.findings import Finding, within, worst
from mlconform.vocabulary.operation import Inputs, Trial


def _by_default(inputs: Inputs) -> bool:
    return inputs["activation"] == "tanh"


@mlp_forward.check("value", when=_by_default, exports="output")
@mlp_forward.check("activation", when=lambda inputs: not _by_default(inputs), exports="output")
@mlp_forward.check("saturation", exports="output")
def forward_value(trial: Trial) -> Finding:
    layers = Layers(trial)
    is_score = trial.conventions["network_output"] == "score"
    expected, scale = (layers.z, layers.z_scale) if is_score else (layers.p, layers.p_scale)
    return within(trial.output, expected, trial.precision.rounding(scale, layers.terms))


def _mean_within(trial: Trial, field: str, lowest: Any, highest: Any, row_scales: Floats) -> Finding:
    """Judge a mean over the rows, which a kink may leave anywhere between two bounds."""
    rows, got = len(trial["y"]), trial.output[field]
    factor = rows if trial.conventions["loss_scale"] == "sum" else 1
    budget = trial.precision.rounding(factor * row_scales.mean(axis=0), trial.once(Layers).terms + rows)
    expected = np.fmin(np.fmax(got, factor * lowest), factor * highest)
    return within(got, expected, budget, field if field == "loss" else f"the gradient by {field}")


@mlp_gradient.check("output_layer", when=_by_default)
def output_layer(trial: Trial) -> Finding | None:
    layers = trial.once(Layers)
    by_v, by_c = formula.column_products(layers.H, layers.score_errors), formula.total(layers.score_errors)
    return worst(
        _mean_within(trial, "v", by_v, by_v, layers.p_scale[:, None] * np.abs(layers.H) + layers.H_scale),
        _mean_within(trial, "c", by_c, by_c, layers.p_scale),
    )


def _hidden_layer(trial: Trial) -> Finding | None:
    layers, v = trial.once(Layers), trial["v"]
    error_scales = (layers.p_scale[:, None] + 2 * layers.H_scale) * np.abs(v)
    kink_errors = np.outer(layers.score_errors, v) * layers.at_kink

    def judge(field: str, inputs: Floats) -> Finding:
        """`inputs` has one row for each training row, and the field's shape without its last axis."""
        columns = inputs.reshape(len(inputs), -1).T
        certain = np.array([formula.column_products(layers.hidden_errors, column) for column in columns])
        optional = np.einsum("i...,ik->i...k", inputs, kink_errors)
        lowest, highest = (
            certain.reshape(optional.shape[1:]) + side(optional, 0).sum(axis=0)
            for side in (np.minimum, np.maximum)
        )
        scales = np.einsum("i...,ik->i...k", np.abs(inputs), error_scales)
        return _mean_within(trial, field, lowest, highest, scales)

    return worst(judge("W", trial["X"]), judge("b", np.ones(len(trial["X"]))))


@mlp_gradient.check("hidden_layer", when=_by_default)
def hidden_layer(trial: Trial) -> Finding | None:
    return None if trial.once(Layers).at_kink.any() else _hidden_layer(trial)


@mlp_gradient.check("kink")
def kink(trial: Trial) -> Finding | None:
    return _hidden_layer(trial) if trial.once(Layers).at_kink.any() else None


@mlp_gradient.check("activation", when=lambda inputs: not _by_default(inputs))
def both_layers(trial: Trial) -> Finding | None:
    return worst(output_layer(trial), hidden_layer(trial))


@mlp_gradient.check("saturation")
def saturation(trial: Trial) -> Finding | None:
    return worst(output_layer(trial), _hidden_layer(trial))


@mlp_gradient.check("loss", exports="loss")
@mlp_gradient.check("confident_loss", exports="loss")
def loss(trial: Trial) -> Finding | None:
    if "loss" not in trial.output:
        return None
    layers = trial.once(Layers)
    expected = formula.network_loss(trial["y"], layers.z)
    # The textbook ln(1 - p) takes the logarithm of a number that was rounded relative to 1.
    scales = 1 + layers.z_scale + (np.exp(np.abs(layers.z)) if trial.level == "core" else 0)
    return _mean_within(trial, "loss", expected, expected, scales)


mlp_forward.material_limit = probability_limit
mlp_gradient.material_limit = score_limit

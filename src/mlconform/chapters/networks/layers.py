"""One trial's network, layer by layer from the spec's formulas, with the scale of each layer's rounding."""

from functools import cached_property

import numpy as np

from mlconform.document.exact import ExactFormula, formula
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.operation import Trial


def _each(function: ExactFormula, values: Floats) -> Floats:
    return function.each(values.ravel()).reshape(values.shape)


class Layers:
    def __init__(self, trial: Trial) -> None:
        X, W, b, v, c = (trial[name] for name in "XWbvc")
        self._trial = trial
        # Only the default reaches an implementation that does not take the setting.
        asked = trial["activation"]
        self.activation = trial.conventions["fixed_activation"] if asked == "tanh" else asked
        unit = {"tanh": formula.tanh_unit, "sigmoid": formula.sigmoid, "relu": formula.relu}[self.activation]
        self.A = formula.layer_inputs(X, W, b)
        self.H = _each(unit, self.A)
        self.z = formula.linear_score(self.H, v, c)
        self.p = formula.sigmoid.each(self.z)

        self.terms = sum(W.shape)
        self.A_scale = np.abs(b) + np.abs(X) @ np.abs(W)
        self.H_scale = 1 + self.A_scale
        self.z_scale = abs(c) + self.H_scale @ np.abs(v)
        self.p_scale = 1 + self.z_scale / 4

    @cached_property
    def score_errors(self) -> Floats:
        return formula.score_errors(self._trial["y"], self.p)

    @cached_property
    def at_kink(self) -> Floats:
        """1 where rounding could put a rectifier's input on either side of 0, and 0 elsewhere."""
        near_zero = np.abs(self.A) <= self._trial.precision.rounding(self.A_scale, self.terms)
        return near_zero * float(self.activation == "relu")

    @cached_property
    def hidden_errors(self) -> Floats:
        """With a slope of 0 at each kink."""
        if self.activation == "relu":
            slopes = (self.A > 0) * (1 - self.at_kink)
        else:
            slopes = _each(formula.tanh_slope if self.activation == "tanh" else formula.sigmoid_slope, self.H)
        return formula.hidden_errors(self.score_errors, self._trial["v"], slopes)

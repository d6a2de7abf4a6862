"""The spec's formulas as functions of floats, with no rounding error but the last."""

from functools import cache
from typing import Any

import numpy as np

from mlconform.document.compiling import Formulas
from mlconform.numerics.exact import PRIMITIVES, rational, with_enough_precision
from mlconform.text import plain


@cache
def _compiled() -> Formulas:
    return Formulas(PRIMITIVES)


class ExactFormula:
    def __init__(self, name: str) -> None:
        self._function = _compiled()[name]

    def __call__(self, *arguments: Any) -> Any:
        """Return the true value, rounded once: a float, or an array if the formula gives a list."""
        exact = [rational(a.tolist() if isinstance(a, np.ndarray) else plain(a)) for a in arguments]
        value = with_enough_precision(lambda: self._function(*exact))
        return np.array(value) if isinstance(value, list) else value

    def each(self, values: Any) -> Any:
        """Apply a formula of one number to each element of a vector."""
        exact = rational(np.asarray(values).tolist())
        return np.array(with_enough_precision(lambda: [self._function(value) for value in exact]))


class _Namespace:
    def __getattr__(self, name: str) -> ExactFormula:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, ExactFormula(name))
        return getattr(self, name)


formula = _Namespace()
"""The spec's formulas by name: `formula.sigmoid(2.0)`, or `formula.sigmoid.each(vector)`."""

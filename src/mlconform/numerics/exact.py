"""Arithmetic on floats without rounding error.

Inputs become exact rationals. A logarithm or an exponential gives a ball, an interval that is certain
to hold the true value, and the precision grows until the ball is narrower than a float can show.
"""

import math
from collections.abc import Callable
from typing import Any

from flint import arb, ctx, fmpq

# The last precision resolves a cancellation down to below the smallest float.
_PRECISIONS = (96, 384, 1536, 3072)


def rational(value: Any) -> Any:
    """Convert floats, in any nesting of lists, to the rationals that they equal."""
    if isinstance(value, list):
        return [rational(item) for item in value]
    return fmpq(*value.as_integer_ratio()) if isinstance(value, float) else value


def _number(value: Any) -> Any:
    return fmpq(value) if isinstance(value, int) else value


def _power(base: Any, exponent: Any) -> Any:
    return _number(base) ** exponent if isinstance(exponent, int) else arb(base) ** arb(exponent)


PRIMITIVES: dict[str, Any] = {
    "_divide": lambda top, bottom: _number(top) / bottom,
    "_power": _power,
    "_choose": lambda condition, then, otherwise: then() if condition else otherwise(),
    "_equal": lambda left, right: left == right,
    "_unequal": lambda left, right: left != right,
    "_sum": lambda term, over: sum(map(term, over)),
    **{function.__name__: function for function in (len, range, max, min, abs, math.prod, math.factorial)},
    "binomial": math.comb,
    "exp": lambda x: arb(x).exp(),
    "log": lambda x: arb(x).log(),
    "log2": lambda x: arb(x).log() / arb.const_log2(),
    "sqrt": lambda x: arb(x).sqrt(),
    "tanh": lambda x: arb(x).tanh(),
}


class _TooWide(ArithmeticError):
    pass


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, arb) and value.rel_accuracy_bits() < 58:
        if float(value.rad()) != 0:
            raise _TooWide
        return float(value) + 0.0
    return float(value)


def with_enough_precision(compute: Callable[[], Any]) -> Any:
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            try:
                return _rounded(compute())
            except _TooWide:
                continue
    raise ArithmeticError("the formula is undefined for these inputs")

"""Stand-ins for plots and progress bars, and for what NumPy has since removed."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from types import ModuleType
from typing import Any

DISPLAYS = {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "IPython", "graphviz", "tqdm", "progressbar"}
DISPLAYS |= {"pydot", "pydotplus", "ipywidgets", "celluloid", "google", "termcolor", "tabulate", "rich"}
_OF_NUMBERS = ("exp", "log", "log2", "log10", "sqrt", "pow", "fabs")


class Inert:
    """Takes any use and draws nothing. As a progress bar, it passes on what it is given."""

    def __init__(self, items: Any = None) -> None:
        self._items = items

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return (lambda *bounds, **_: Inert(range(*bounds))) if name in ("trange", "tnrange") else self

    def __call__(self, *arguments: Any, **keywords: Any) -> Inert:
        items = arguments[0] if arguments else keywords.get("iterable")
        return Inert(items if hasattr(items, "__iter__") else None)

    def __iter__(self) -> Iterator[Any]:
        # A figure and its axes, unless there are items.
        return iter((self, self) if self._items is None else self._items)

    def __getitem__(self, key: Any) -> Inert:
        return self

    def __enter__(self) -> Inert:
        return self

    def __exit__(self, *details: Any) -> None:
        pass


def silent_print(*values: Any, **keywords: Any) -> None:
    """A fit that prints every step would spend most of its time on that."""


def without_sleep(time: ModuleType) -> ModuleType:
    """Code sleeps only so that its plots and messages can be read."""
    stand_in = ModuleType("time")
    vars(stand_in).update({"clock": time.perf_counter, **vars(time), "sleep": silent_print})
    return stand_in


class FailedOwnCheck(AssertionError):
    """An `assert` about what the code computed, and not about what it was given."""

    __module__, __qualname__ = "builtins", "AssertionError"


# What IPython or Python 2 defines without an import.
OTHER_BUILTINS = {
    "display": silent_print,
    "get_ipython": Inert(),
    "xrange": range,
    "reduce": functools.reduce,
    "long": int,
    "unicode": str,
    "basestring": str,
}


class FormerNumpy(ModuleType):
    """NumPy as the user's code sees it. Code that was right under the NumPy of its day is still right."""

    def __init__(self, numpy: Any) -> None:
        super().__init__("numpy")
        former = {
            **{kind.__name__: kind for kind in (int, float, bool, object, str, complex)},
            **dict.fromkeys(("Inf", "Infinity", "infty"), math.inf),
            **dict.fromkeys(("NaN", "NAN"), math.nan),
            "math": math,
            "float_": numpy.float64,
            "mat": numpy.asmatrix,
            "product": numpy.prod,
            "row_stack": numpy.vstack,
            "in1d": numpy.isin,
            "trapz": vars(numpy).get("trapezoid"),
            "asscalar": lambda array: array.item(),
            "asfarray": lambda values: numpy.asarray(values, dtype=float),
        }
        vars(self).update({**former, **vars(numpy), "array": self._array, "_numpy": numpy})

    def __getattr__(self, name: str) -> Any:
        return getattr(self._numpy, name)

    def _array(self, *arguments: Any, **keywords: Any) -> Any:
        """Rows of unequal length used to make an array of objects."""
        try:
            return self._numpy.array(*arguments, **keywords)
        except ValueError:
            if len(arguments) != 1 or keywords:
                raise
        ragged = self._numpy.empty(len(arguments[0]), dtype=object)
        for index, row in enumerate(arguments[0]):
            ragged[index] = row
        return ragged


def as_float(value: Any = 0.0) -> float:
    """An array of one element used to convert like a number."""
    return float(value.item() if getattr(value, "size", 0) == 1 and hasattr(value, "item") else value)


class _TakingOne:
    def __init__(self, array: Any) -> None:
        self._array = array

    def __getitem__(self, key: Any) -> Any:
        return self._array[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        try:
            self._array[key] = value
        except (ValueError, TypeError):
            if getattr(value, "size", 0) != 1:
                raise
            self._array[key] = value.item()


def taking_one(container: Any) -> Any:
    """Let an entry of an array be set to an array of one element."""
    return _TakingOne(container) if type(container).__module__ == "numpy" else container


def former_math() -> ModuleType:
    def taking_arrays(function: Any) -> Any:
        return lambda *numbers: function(*(as_float(one) if hasattr(one, "item") else one for one in numbers))

    stand_in = ModuleType("math")
    vars(stand_in).update(vars(math))
    vars(stand_in).update({name: taking_arrays(getattr(math, name)) for name in _OF_NUMBERS})
    return stand_in

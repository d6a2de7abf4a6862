"""Calls a plain function as an operation."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from .errors import Unusable
from .values import to_argument

_NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def parameters_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """Return the parameters that a callable names. Compiled ones may name none."""
    try:
        return {name: p for name, p in inspect.signature(function).parameters.items() if p.kind in _NAMED}
    except (TypeError, ValueError):
        return {}


class FunctionCall:
    def __init__(
        self,
        function: Callable[..., Any],
        signature: Mapping[str, Any],
        params: Mapping[str, Any],
        renames: Mapping[str, str],
    ) -> None:
        self._function = function
        self._arguments: list[str] = signature["arguments"]
        self._scalar_only: bool | None = None if signature["elementwise"] else False
        named = parameters_of(function)
        positional = [name for name, p in named.items() if p.kind != p.KEYWORD_ONLY][: len(self._arguments)]
        self._by_keyword = (
            self._arguments[len(positional) :]
            if set(self._arguments[len(positional) :]) <= set(named)
            else []
        )
        self.parameters = [name for name in named if name not in positional and name not in self._by_keyword]
        self.ours = [*signature["settings"], *signature["hints"]]
        self._params = {name: value for name, value in params.items() if name in self.parameters}
        self._keywords = {name: renames.get(name, name) for name in self.ours}
        for name in signature["settings"]:
            if self._keywords[name] in self._params:
                raise Unusable(f"The suite sets {self._keywords[name]} in each case, so --param cannot.")
        self.takes = [
            ours
            for ours, theirs in self._keywords.items()
            if theirs in self.parameters and theirs not in params
        ]
        required = [
            name for name in self.takes if named[self._keywords[name]].default is inspect.Parameter.empty
        ]
        self._absent = {self._keywords[name]: None for name in required}
        self.unrecognised = [
            name for name in self.parameters if name not in self._keywords.values() and name not in params
        ]
        cap = (
            named.get(self._keywords.get("max_iterations", ""))
            if "max_iterations" in signature["hints"]
            else None
        )
        self._own_cap = (
            cap.default if cap and isinstance(cap.default, (int, float)) and cap.default > 0 else 0
        )
        self.declarations: dict[str, Any] = {}

    def __call__(self, inputs: dict[str, Any]) -> Any:
        if self._own_cap and "max_iterations" in inputs:
            # A hint never lowers the solver's own cap.
            inputs = {**inputs, "max_iterations": inputs["max_iterations"] + self._own_cap}
        arguments = [inputs[name] for name in self._arguments if name not in self._by_keyword]
        keywords = {
            self._keywords.get(k, k): v for k, v in inputs.items() if k in self.takes or k in self._by_keyword
        }
        keywords = {**self._absent, **self._params, **keywords}
        if self._scalar_only is None:
            self._scalar_only = not self._accepts(to_argument([0.25, 0.5], "float")) and self._accepts(0.25)
        if self._scalar_only:
            return [self._function(float(value), **keywords) for value in arguments[0]]
        return self._function(*arguments, **keywords)

    def _accepts(self, argument: Any) -> bool:
        # Decided once, on harmless values, so that a fault of the array code is never papered over.
        try:
            self._function(argument, **self._params)
        except Exception:
            return False
        return True

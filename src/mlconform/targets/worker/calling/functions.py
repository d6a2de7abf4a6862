"""Calls a function, a method or a factory that answers an operation in one go."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any

from ..binding import Binding
from ..introspection import Parameters, own_parameters, parameters_of
from ..values import numpy, to_argument, to_json
from .invoking import Invoker
from .records import coefficients, gathered
from .sources import part_of


class FunctionCall:
    def __init__(
        self,
        subject: Any,
        module: Any,
        signature: Mapping[str, Any],
        binding: Binding,
        params: Mapping[str, Any],
    ) -> None:
        self._subject, self._module, self._signature, self._binding = subject, module, signature, binding
        self._invoker = Invoker(binding, params, signature["arguments"], module)
        self._parameters = own_parameters(subject)[0]
        self._of_call: Parameters | None = None
        self._own_globals: dict[str, Any] = {}
        self._at_a_time = binding.at_a_time
        self._undecided = signature["elementwise"] and binding.at_a_time == "all"
        self.takes = [
            name for name in (*signature["settings"], *signature["hints"]) if self._invoker.takes(name)
        ]
        self.declarations: dict[str, Any] = {}
        caps = [
            self._parameters[name].default
            for name, source in binding.arguments.items()
            if source == "max_iterations"
        ]
        self._own_cap = max((cap for cap in caps if isinstance(cap, (int, float))), default=0)

    def __call__(self, inputs: dict[str, Any]) -> Any:
        if self._own_cap > 0 and "max_iterations" in inputs:
            # A hint never lowers the solver's own cap.
            inputs = {**inputs, "max_iterations": inputs["max_iterations"] + self._own_cap}
        if self._undecided:
            # Decided once, on harmless values, so that a fault of the array code is never papered over.
            self._undecided = False
            if not self._accepts(to_argument([0.25, 0.5], "float")) and self._accepts(0.25):
                self._at_a_time = "one"
        return self._over(self._signature["items"] if self._at_a_time != "all" else [], inputs)

    def _accepts(self, argument: Any) -> bool:
        try:
            self._once({self._signature["arguments"][0]: argument})
        except Exception:
            return False
        return True

    def _over(self, dimensions: list[str], inputs: dict[str, Any]) -> Any:
        """Make one call for each entry of the result along these dimensions."""
        if not dimensions:
            return self._once(inputs)
        dimension, shapes = dimensions[0], self._signature["dimensions"]
        axes = {name: shapes[name].index(dimension) for name in inputs if dimension in shapes.get(name, ())}
        counts = [len(_entries(inputs[name], axis)) for name, axis in axes.items()] or [inputs[dimension]]
        items = {name: _entries(inputs[name], axis) for name, axis in axes.items()}
        answers = []
        for index in range(counts[0]):
            one = {name: self._item(entries, index) for name, entries in items.items()}
            answer = to_json(self._over(dimensions[1:], {**inputs, **one}))
            answers.append(answer if dimensions[1:] else _unwrapped(answer, keep=not axes))
        return answers

    def _item(self, entries: Any, index: int) -> Any:
        if self._at_a_time == "list_of_one":
            return entries[index : index + 1]
        return entries[index] if getattr(entries, "ndim", 1) > 1 else to_json(entries[index])

    def _once(self, inputs: dict[str, Any]) -> Any:
        binding, invoker = self._binding, self._invoker
        invoker.assign(self._module, binding.globals, inputs, self._own_globals)
        with invoker.replacing_literals(self._subject, inputs):
            result = self._first_stage(inputs)
            if binding.call:
                method = result if binding.call == "__call__" else getattr(result, binding.call)
                self._of_call = parameters_of(method) if self._of_call is None else self._of_call
                result = invoker.answer_of(method, self._of_call, binding.call_arguments, inputs)
        result = part_of(result, binding.result)
        if binding.fields:
            return gathered(result, binding.fields, inputs, invoker.forms)
        if binding.weights:
            return coefficients(result, binding, inputs["X"].shape[1] if "X" in inputs else inputs["degree"])
        answer = invoker.forms.answer(result)
        if binding.intercept == "first":
            table = numpy().asarray(to_json(answer), dtype=float)
            return table[..., 1:] if (table[..., 0] == 1).all() else table
        return numpy().ravel(answer) if binding.y != "flat" and self._signature["flat"] else answer

    def _first_stage(self, inputs: dict[str, Any]) -> Any:
        needed = {name for name, p in self._parameters.items() if p.default is p.empty}
        if inspect.isclass(self._subject) and needed - {*self._binding.arguments, *self._invoker.params}:
            # A helper method seldom needs its object, and this one cannot be built.
            return self._subject.__new__(self._subject)
        invoke = self._invoker.invoke if self._binding.call else self._invoker.answer_of
        try:
            return invoke(self._subject, self._parameters, self._binding.arguments, inputs)
        except Exception:
            # Nor is a helper method to blame for the constructor of its model.
            if self._binding.arguments or not hasattr(self._subject, "fit"):
                raise
            return self._subject.__new__(self._subject)


def _entries(value: Any, axis: int) -> Any:
    return value.T if axis else value


def _unwrapped(answer: Any, keep: bool) -> Any:
    while not keep and isinstance(answer, list) and len(answer) == 1:
        [answer] = answer
    return answer

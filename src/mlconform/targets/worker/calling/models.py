"""Fits and asks a model: a class, or a training function with a predictor beside it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

from ..binding import Binding
from ..errors import comes_from_a_stub
from ..introspection import REQUIRED, Parameters, method_parameters, own_parameters, parameters_of
from ..values import numpy, to_json
from .invoking import Invoker
from .records import coefficients
from .sources import delivered_by, part_of
from .trees import READERS


class Estimator:
    """The target before it is fitted. Drivers speak to it in the spec's names."""

    def __init__(
        self,
        subject: Any,
        module: Any,
        signature: Mapping[str, Any],
        binding: Binding,
        params: Mapping[str, Any],
    ) -> None:
        self.subject, self.module, self.signature, self.binding = subject, module, signature, binding
        self.is_class = inspect.isclass(subject)
        own, takes_any = own_parameters(subject)
        self._of_fit = method_parameters(subject, binding.fit) if binding.fit else {}
        self.of_call = self.parameters_of(binding.call) if binding.call else {}
        loose = params.keys() - {*own, *self._of_fit, *self.of_call} if takes_any else ()
        self._own = {
            **own,
            **{name: inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in loose},
        }
        self.parameters = {**self.of_call, **self._of_fit, **self._own}
        self.invoker = Invoker(binding, params, signature["arguments"], module)
        self.takes = self.invoker.takes
        self._sources = binding.sources()
        self._own_values: dict[str, Any] = {}

    def parameters_of(self, name: str) -> Parameters:
        if name in READERS:
            return parameters_of(READERS[name])
        if self.is_class and hasattr(self.subject, name):
            return method_parameters(self.subject, name)
        return parameters_of(getattr(self.module, name))

    def value(self, name: str) -> Any:
        """Return what a parameter is when it is left alone. `name` is its own, or that of its source."""
        theirs = next((theirs for theirs, source in self._sources.items() if source == name), name)
        default = self.parameters[theirs].default if theirs in self.parameters else None
        return self.invoker.params.get(theirs, None if default is REQUIRED else default)

    def fit(self, values: Mapping[str, Any]) -> Model:
        with self.invoker.replacing_literals(self.subject, values):
            return FITTING.get()(self, values)

    def fit_afresh(self, values: Mapping[str, Any]) -> Model:
        return self.train(self.build(values), values)

    def build(self, values: Mapping[str, Any]) -> Any:
        binding, invoker = self.binding, self.invoker
        invoker.assign(self.module, binding.globals, values, self._own_values)
        own = invoker.invoke(self.subject, self._own, binding.arguments, values)
        invoker.assign(own, binding.attributes, values, self._own_values)
        return own

    def train(self, own: Any, values: Mapping[str, Any]) -> Model:
        binding, invoker, result = self.binding, self.invoker, own
        if binding.fit:
            of_fit = {
                name: p
                for name, p in self._of_fit.items()
                if name not in self._own or name in binding.fit_arguments or p.default is REQUIRED
            }
            result = invoker.invoke(getattr(own, binding.fit), of_fit, binding.fit_arguments, values)
        return Model(self, own, {**values, "result": result, "model": own})


class Model:
    """The fitted target. `own` is its object, or what its training function returned."""

    def __init__(self, estimator: Estimator, own: Any, values: dict[str, Any]) -> None:
        self.own, self._estimator, self._values = own, estimator, values
        self._binding = estimator.binding

    def predictions(self, rows: Any) -> Any:
        return self._ask(self._binding.call, rows, self._binding.result)

    def probabilities(self, rows: Any) -> Any:
        return self._ask(self._binding.probabilities, rows)

    def scores(self, rows: Any) -> Any:
        return self._ask(self._binding.scores, rows)

    def coefficients(self, columns: int) -> dict[str, Any]:
        """Return `weights` and `intercept`, if the binding or scikit-learn's names say where they are."""
        if self._binding.weights:
            in_result = self._binding.weights.startswith("result")
            return coefficients(self._values if in_result else self.own, self._binding, columns)
        return linear_coefficients(self.own, columns)

    def _needs_another_fit(self, rows: Any) -> bool:
        """Some models are given the rows to predict along with those to learn from."""
        asked = {name for source in self._binding.call_arguments.values() for name in delivered_by(source)}
        given_early = "queries" not in asked and self._estimator.takes("queries")
        return given_early and rows is not self._values.get("queries", self._values["X"])

    def _ask(self, name: str, rows: Any, part: str = "") -> Any:
        """Return None if there is no such method."""
        estimator, binding = self._estimator, self._binding
        if not name:
            return None
        if self._needs_another_fit(rows):
            return estimator.fit({**self._values, "queries": rows})._ask(name, rows, part)
        is_method = estimator.is_class and hasattr(estimator.subject, name)
        function = READERS.get(name) or getattr(self.own if is_method else estimator.module, name, None)
        if function is None:
            return None

        def once(queries: Any) -> Any:
            values = {**self._values, "queries": queries}
            invoke = estimator.invoker.answer_of if name == binding.call else estimator.invoker.invoke
            answer = invoke(function, estimator.of_call, binding.call_arguments, values)
            return estimator.invoker.forms.answer(part_of(answer, part))

        try:
            if binding.at_a_time == "all":
                return once(rows)
            each = rows if binding.at_a_time == "one" else rows[:, None]
            return [to_json(numpy().squeeze(to_json(once(row)))) for row in each]
        except NotImplementedError as error:
            others = {binding.call, binding.probabilities, binding.scores} - {"", name}
            if others and comes_from_a_stub(error):
                return None
            raise


# A request may ask for a fit in another manner, such as on an object that was fitted before.
FITTING: ContextVar[Callable[[Estimator, Mapping[str, Any]], Model]] = ContextVar(
    "fitting", default=Estimator.fit_afresh
)


def linear_coefficients(model: Any, columns: int) -> dict[str, Any]:
    """Return `weights` and `intercept`, if the model has both under scikit-learn's names and shapes."""
    np = numpy()
    weights, intercept = getattr(model, "coef_", None), getattr(model, "intercept_", None)
    if weights is None or intercept is None or np.size(weights) != columns or np.size(intercept) != 1:
        return {}
    return {"weights": np.ravel(weights), "intercept": np.ravel(intercept)[0]}

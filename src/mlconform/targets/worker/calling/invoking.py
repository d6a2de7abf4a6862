"""Makes one call, with its arguments filled in from a table of a binding."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from ..binding import Binding
from ..errors import FromScript
from ..introspection import REQUIRED, Parameters, own_functions
from .forms import Forms
from .sources import ABSENT, OTHERWISE, delivered_by

_ONE_ROW = ("queries", "queries_with_blank")


class Invoker:
    """`params` are the user's own values, which win. `arguments` are the operation's."""

    def __init__(self, binding: Binding, params: Mapping[str, Any], arguments: Collection[str]) -> None:
        self.binding, self.params, self.forms = binding, params, Forms(binding)
        self._arguments = arguments

    def takes(self, name: str) -> bool:
        return any(name in delivered_by(source) for source in self.binding.all_sources())

    def invoke(
        self, function: Callable[..., Any], parameters: Parameters, table: Mapping[str, str], values: Any
    ) -> Any:
        given = {name: self.params[name] for name in parameters if name in self.params}
        for name, source in table.items():
            value = self.forms.argument(source, values)
            if value is not ABSENT:
                is_row = source in _ONE_ROW and self.binding.containers == "frames" and value.ndim == 1
                given[name] = self.forms.named_row(value) if is_row else value
            elif name in parameters and parameters[name].default is REQUIRED:
                given[name] = OTHERWISE.get(source)
        # Leading arguments go by position, which any wrapper passes on.
        positional = []
        for name, parameter in parameters.items():
            leads = parameter.default is REQUIRED or table.get(name) in self._arguments
            if name not in given or parameter.kind == parameter.KEYWORD_ONLY or not leads:
                break
            positional.append(given.pop(name))
        positional += [given.pop(name) for name in table if name.isdigit()]
        return function(*positional, **given)

    @contextmanager
    def replacing_literals(self, subject: Any, values: Any) -> Iterator[None]:
        new = {text: values[source] for text, source in self.binding.literals.items() if source in values}
        codes = {function: function.__code__ for function in own_functions(subject)} if new else {}
        try:
            for function, code in codes.items():
                constants = tuple(new.get(repr(constant), constant) for constant in code.co_consts)
                function.__code__ = code.replace(co_consts=constants)
            yield
        finally:
            for function, code in codes.items():
                function.__code__ = code

    def assign(self, owner: Any, table: Mapping[str, str], values: Any, own: dict[str, Any]) -> None:
        """Set attributes or globals. `own` remembers what they were, for the cases that leave them alone."""
        for name, source in table.items():
            value = self.forms.argument(source, values)
            if name not in own:
                own[name] = OTHERWISE.get(source)
                with suppress(AttributeError, FromScript):
                    own[name] = getattr(owner, name)
            setattr(owner, name, own[name] if value is ABSENT else value)

"""Makes one call, with its arguments filled in from a table of a binding."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from ..binding import Binding
from ..errors import FromScript
from ..introspection import REQUIRED, Parameters
from .forms import Forms
from .literals import replacing
from .sources import ABSENT, OTHERWISE, delivered_by, value_of

_ONE_ROW = ("queries", "queries_with_blank")


class Invoker:
    """`params` are the user's own values, which win. `arguments` are the operation's."""

    def __init__(
        self, binding: Binding, params: Mapping[str, Any], arguments: Collection[str], module: Any
    ) -> None:
        self.binding, self.params, self.forms = binding, params, Forms(binding)
        self._arguments, self._module = arguments, module

    def takes(self, name: str) -> bool:
        sources = (*self.binding.all_sources(), *self.binding.fixed)
        return any(name in delivered_by(source) for source in sources)

    def invoke(
        self, function: Callable[..., Any], parameters: Parameters, table: Mapping[str, str], values: Any
    ) -> Any:
        given = {name: self.params[name] for name in parameters if name in self.params}
        for name, source in table.items():
            is_required = name in parameters and parameters[name].default is REQUIRED
            value = self._argument(source, values, is_required)
            if value is not ABSENT:
                is_row = source in _ONE_ROW and hasattr(value, "iloc") and value.ndim == 1
                given[name] = self.forms.named_row(value) if is_row else value
            elif is_required:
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

    def _argument(self, source: str, values: Any, is_required: bool) -> Any:
        if source.startswith("module."):
            return value_of(source, {"module": self._module})
        # Code that must be given rows to predict gets the training rows, in a case that has no others.
        is_lacking = source == "queries" and is_required and "queries" not in values
        return self.forms.argument(("X" if "X" in values else "x") if is_lacking else source, values)

    def answer_of(
        self, function: Callable[..., Any], parameters: Parameters, table: Mapping[str, str], values: Any
    ) -> Any:
        """Make the last call. Code that only prints or plots its answer still has it in a variable."""
        if self.binding.reads == "result":
            return self.invoke(function, parameters, table, values)
        with _catching_frame(function.__init__ if inspect.isclass(function) else function) as frames:
            self.invoke(function, parameters, table, values)
        return dict(frames[0].f_locals)

    def replacing_literals(self, subject: Any, values: Any) -> AbstractContextManager[None]:
        new = {text: value_of(source, values) for text, source in self.binding.literals.items()}
        return replacing(subject, {text: value for text, value in new.items() if value is not ABSENT})

    def assign(self, owner: Any, table: Mapping[str, str], values: Any, own: dict[str, Any]) -> None:
        """Set attributes or globals. `own` remembers what they were, for the cases that leave them alone."""
        for name, source in table.items():
            value = self.forms.argument(source, values)
            if name not in own:
                own[name] = OTHERWISE.get(source)
                with suppress(AttributeError, FromScript):
                    own[name] = getattr(owner, name)
            setattr(owner, name, own[name] if value is ABSENT else value)


@contextmanager
def _catching_frame(function: Any) -> Iterator[list[Any]]:
    """A frame keeps its variables for as long as something refers to it."""
    frames: list[Any] = []
    code, before = inspect.unwrap(getattr(function, "__func__", function)).__code__, sys.getprofile()

    def on_call(frame: Any, *_: Any) -> None:
        if frame.f_code is code:
            frames.append(frame)
            sys.setprofile(before)

    sys.setprofile(on_call)
    try:
        yield frames
    finally:
        sys.setprofile(before)

"""Catches code that is given its data, and reads the script's all the same."""

from __future__ import annotations

import copy
import random
from collections.abc import Callable, Mapping
from typing import Any

from ..values import numpy, to_json

_OTHER = "other_"


class DependsOnScript(NameError):
    __module__, __qualname__ = "builtins", "NameError"


def answer_unless_it_strays(
    answer: Callable[[Mapping[str, Any], dict[str, Any]], Any],
    table: Mapping[str, Any],
    inputs: dict[str, Any],
) -> Any:
    """Compare the answer with that under which the script's data is the case's, by the same random draws."""
    sources = table.get("globals", {})
    stray = [name for name, source in sources.items() if source.startswith(_OTHER)]
    if not stray:
        return answer(table, inputs)
    agreeing = {**table, "globals": {**sources, **{name: sources[name][len(_OTHER) :] for name in stray}}}
    states = random.getstate(), numpy().random.get_state()

    def under(binding: Mapping[str, Any], own_inputs: dict[str, Any]) -> Any:
        random.setstate(states[0])
        numpy().random.set_state(states[1])
        return to_json(answer(binding, own_inputs))

    as_given = copy.deepcopy(inputs)
    expected = under(agreeing, inputs)
    try:
        is_same = repr(under(table, copy.deepcopy(as_given))) == repr(expected)
    except (ValueError, LookupError):
        is_same = False
    if not is_same and repr(under(agreeing, as_given)) == repr(expected):
        names = " or ".join(stray)
        raise DependsOnScript(f"its answer depends on the script's {names}, and not only on its arguments")
    return expected

"""Says in words how code was called."""

from collections.abc import Mapping
from typing import Any

_FORMS = {
    "containers": "data as {}",
    "queries_as_arrays": "the queries as arrays",
    "label_column": "the labels in the column {}",
    "y": "targets and vectors as {}",
    "labels": "labels as {}",
    "class_names": "the classes 0 and 1 as {}",
    "transposed": "one column for each row of data",
    "at_a_time": "one row or number at a time",
    "columns": "only data with {} column(s)",
    "reads": "read from its variables as it ends",
    "result": "the answer at [{}]",
    "weights": "weights at {}",
    "intercept": "intercept at {}",
    "probabilities": "probabilities from {}",
    "scores": "scores from {}",
    "module": "found in {}",
}


def _in_words(value: Any) -> str:
    text = " and ".join(value) if isinstance(value, list) else str(value)
    return {"signs": "-1 and 1", "last_column": "last column"}.get(text, text)


def binding_in_words(name: str, binding: Mapping[str, Any]) -> str:
    def call(function: str, table: str) -> str:
        given = binding.get(table, {}).items()
        arguments = [v if k in (v, "0", "1") else f"{k}={v.removeprefix('=')}" for k, v in given]
        return f"{function}({', '.join(arguments)})"

    calls = [call(name, "arguments")] if binding.keys() - {"module"} else []
    calls += [call(binding[key], f"{key}_arguments") for key in ("fit", "call") if key in binding]
    settings = [
        f"{k} = {v}" for key in ("attributes", "globals", "fixed") for k, v in binding.get(key, {}).items()
    ]
    settings += [
        f"{source} in the place of {number}" for number, source in binding.get("literals", {}).items()
    ]
    forms = [words.format(_in_words(binding[key])) for key, words in _FORMS.items() if key in binding]
    forms += [f"{field} at [{path}]" for field, path in binding.get("fields", {}).items()]
    return "; ".join(filter(None, [", then ".join(calls), *settings, *forms]))

"""Gathers an answer from the places in a result that a binding names."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import Any

from ..binding import Binding
from ..errors import Untaken
from ..names import HISTORY, INTERCEPT, WEIGHTS, is_called
from ..values import numpy, to_json
from .forms import Forms
from .sources import part_of

ANSWERS = ("predictions", "labels", "probabilities", "scores")
CELLS = ("tn", "fp", "fn", "tp")


def coefficients(holder: Any, binding: Binding, columns: int) -> dict[str, Any]:
    """Read the weights and the intercept from a result or a model. "all" is the whole of a result."""
    found = holder if binding.weights == "all" else part_of(holder, binding.weights)
    if isinstance(found, Mapping):
        named = {"weights": f"{WEIGHTS}|x", "intercept": INTERCEPT}
        return {
            field: numpy().ravel(to_json(value))
            for field, usual in named.items()
            for key, value in reversed(list(found.items()))
            if is_called(str(key), usual) and not is_called(str(key), HISTORY)
        }
    weights = numpy().ravel(to_json(found))
    if binding.intercept in ("first", "last") and len(weights) == columns:
        return {"weights": weights}
    if binding.intercept == "first":
        return {"weights": weights[1:], "intercept": weights[0]}
    if binding.intercept == "last":
        return {"weights": weights[:-1], "intercept": weights[-1]}
    # A model that scores with w . x - b has "-b" for its intercept.
    sign, place = (-1, binding.intercept[1:]) if binding.intercept.startswith("-") else (1, binding.intercept)
    return {
        "weights": weights,
        "intercept": sign * numpy().ravel(to_json(part_of(holder, place))) if place else None,
    }


def gathered(result: Any, fields: Mapping[str, str], inputs: Mapping[str, Any], forms: Forms) -> Any:
    np = numpy()
    if fields.keys() <= {*ANSWERS, "fitted"}:
        answers = {
            field: np.squeeze(to_json(forms.answer(part_of(result, path)))) for field, path in fields.items()
        }
        # With no queries it was asked about the training rows, for which a regression has another word.
        is_fitted = "queries" not in inputs and inputs["y"].dtype.kind == "f"
        return {"fitted" if is_fitted else field: np.atleast_1d(one) for field, one in answers.items()}
    record = {field: np.asarray(to_json(part_of(result, path))) for field, path in fields.items()}
    if record.keys() == {*CELLS}:
        if max(*inputs["y_true"], *inputs["y_pred"]) > 1:
            raise Untaken("it gives the four counts of two classes")
        return np.reshape([record[cell] for cell in CELLS], (2, 2))
    if "rows" in inputs:
        # The rows of a split were sent as a table, with the row's number in each column.
        record = {
            name: part.reshape(len(part), -1)[:, 0] if part.size else [] for name, part in record.items()
        }
        return _with_held_out_halved(record, inputs) if "held_out" in record else record
    if "duals" in record:
        return {name: np.ravel(part) for name, part in record.items()}
    return {name: part for name, part in record.items() if name != "transformed" or "queries" in inputs}


def _with_held_out_halved(record: dict[str, Any], inputs: Mapping[str, Any]) -> dict[str, Any]:
    """A split in two holds out the validation and the test rows together. Deal these as it dealt the rest."""
    held, rows = [*record["held_out"]], inputs["rows"].tolist()
    if "seed" in inputs or held not in (rows[: len(held)], rows[len(rows) - len(held) :]):
        random.Random(inputs.get("seed", 0)).shuffle(held)
    count = round(
        len(held) * inputs["validation_share"] / (inputs["validation_share"] + inputs["test_share"])
    )
    return {"train": record["train"], "validation": held[:count], "test": held[count:]}

"""The forms of data in which a binding is worth trying."""

from __future__ import annotations

import importlib.util
import itertools
from collections.abc import Sequence
from typing import Any

from ..names import is_called
from ..reach import reached_names
from ..values import numpy
from .proposal import Proposal
from .usage import column_names_read
from .wanted import Wanted

_FRAME_WORDS = {"iloc", "loc", "columns", "value_counts", "iterrows", "to_numpy", "groupby", "nunique"}
_FRAME_WORDS |= {"drop", "empty", "idxmax", "itertuples", "iat", "sort_values"}
_SIGNED_OPERATIONS = (
    "logistic_regression",
    "linear_svm",
    "kernel_svm",
    "adaboost",
    "perceptron",
    "gradient_boosting",
    "confusion_matrix",
    "precision",
    "recall",
    "f1",
)
_CATEGORICAL_OPERATIONS = ("entropy", "gini", "information_gain", "id3_tree")
# What is compared with the name of a class. An entry of a table has no name.
_ENTRY = r"|\w?|\w*(?:label|class|target|row|item|ans|outcome)\w*"
_POSITIVE = r"y|yes|true|pos\w*|sim?|是"


def in_form(wanted: Wanted, proposal: Proposal, form: dict[str, Any]) -> Proposal | None:
    """Return None if the form is for queries or for a table, and the binding passes none."""
    binding = proposal.binding
    asks = not wanted.is_fit or binding.takes_queries()
    is_doubled = "at_a_time" in form and binding.at_a_time != "all"
    if is_doubled or (form.keys() & {"at_a_time", "queries_as_arrays"} and not asks):
        return None
    if "transposed" in form and "X" not in binding.all_sources():
        return None
    return proposal.but(**form)


def forms_for(wanted: Wanted) -> list[dict[str, Any]]:
    """Return the changes that each form makes to a binding, with its cost."""
    if numpy() is None or wanted.standard_only:
        return [{"cost": 0}]
    subject = wanted.subject
    words = reached_names(subject)
    asks = wanted.is_fit or bool(wanted.signature["items"])
    singly = ["one"] * asks + ["list_of_one"] * ("margins" in wanted.arguments or "k" in wanted.arguments)
    containers: list[dict[str, Any]] = [{}, {"cost": 1.5, "containers": "lists"}]
    if importlib.util.find_spec("pandas"):
        # A frame's sums skip NaN, which would mend a formula that was written for arrays.
        is_asked = words & _FRAME_WORDS or "frame" in wanted.data_given
        containers.append(
            {"containers": "frames", "cost": 0.5 if is_asked else 2.5, "fallback": not is_asked}
        )
        # The code may know the column of labels by the name that it has in its author's data.
        named = [key for key in column_names_read(subject)[:2] if key != "label"]
        containers += [{"cost": 0.7, "containers": "frames", "label_column": key} for key in named]
    if wanted.is_fit:
        containers.append(
            {
                "cost": 0.5 if words & {"I", "A", "matrix", "mat"} else 3,
                "containers": "matrices",
                "y": "column",
            }
        )
        # A model that learns from a frame may still be asked about plain rows.
        hinted = [one for one in containers if one.get("cost", 1) < 1]
        containers += [{**one, "cost": one["cost"] + 0.4, "queries_as_arrays": True} for one in hinted]
    signs: list[dict[str, Any]] = [{}, {"cost": 0.6, "labels": "signs"}]
    counts: list[dict[str, Any]] = [{}, *({"cost": 1, "at_a_time": way, "fallback": True} for way in singly)]
    labels = [*signs[: 1 + (wanted.name in _SIGNED_OPERATIONS)], *_class_names(wanted)]
    parts = (containers, labels, counts, _shapes(wanted, subject))
    return [_together(chosen) for chosen in itertools.product(*parts)]


def _together(parts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {
        **{key: value for part in parts for key, value in part.items()},
        "cost": sum(part.get("cost", 0) for part in parts),
        "fallback": any(part.get("fallback") for part in parts),
    }


def _class_names(wanted: Wanted) -> list[dict[str, Any]]:
    if wanted.name == "confusion_matrix":
        # Many books put the positive class first.
        return [{"cost": 0.8, "class_names": ["1", "0"]}] * wanted.scanning
    if wanted.name not in _CATEGORICAL_OPERATIONS:
        return []
    compared = [word for name, own in wanted.words.items() if is_called(name, _ENTRY) for word in own]
    names = sorted({*compared}, key=lambda word: (is_called(word or "_", _POSITIVE), word))
    names = ["no", *names] if len(names) == 1 and names != ["no"] else names
    named = [{"cost": 0.6, "labels": "words", "class_names": list(map(repr, names))}] * (len(names) == 2)
    return [{**one, "fallback": True} for one in (*named, {"cost": 1.6, "labels": "words"})]


def _shapes(wanted: Wanted, subject: Any) -> list[dict[str, Any]]:
    shapes: list[dict[str, Any]] = [{}]
    if wanted.name in ("split", "k_fold"):
        return shapes
    if not wanted.signature["elementwise"]:
        # A loss that is a method of a model is given what that model puts out, which may be a column.
        is_meant = wanted.is_fit or (
            wanted.scanning and any(hasattr(subject, one) for one in ("fit", "predict"))
        )
        shapes.append({"cost": 1, "y": "column", "fallback": not is_meant})
    if wanted.is_fit:
        shapes += [{"cost": 2, "y": y, "transposed": True, "fallback": True} for y in ("row", "flat")]
    elif not wanted.signature["elementwise"]:
        # A row has length 1, so a stray division by the length would vanish.
        shapes.append({"cost": 1.2, "y": "row", "fallback": True})
    if wanted.name in ("log_loss", "logistic_regression"):
        # With one column for each class, the bug of leaving out the negatives would vanish.
        name = getattr(subject, "__name__", "").lower()
        categorical = ("entropy" in name or wanted.scanning) and "bin" not in name and "bce" not in name
        shapes.append({"cost": 2, "y": "one_hot", "fallback": not categorical})
    if wanted.name in ("accuracy", "confusion_matrix"):
        shapes.append({"cost": 0.9, "y": "one_hot", "fallback": True})
    if "counts" in wanted.arguments:
        shapes.append({"cost": 0.9, "y": "last_column", "fallback": True})
    if wanted.scanning and "X" in wanted.arguments and ("steps" in wanted.inputs or not wanted.is_fit):
        narrow = [(1, "flat"), (1, "column"), (2, "flat"), (2, "column"), (3, "flat"), (3, "column")]
        shapes += [{"cost": 2 + count, "columns": count, "y": y, "fallback": True} for count, y in narrow]
        shapes += [{"cost": 1, "columns": 1}] * ("column" in wanted.data_given)
    return shapes

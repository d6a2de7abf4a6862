"""Reads a model from a small JSON or TOML file, which any language can write."""

import json
import math
import tomllib
from pathlib import Path
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.audit import spec_fits
from mlconform.engine.audit.data import Given, Wording, class_numbers, data_for
from mlconform.engine.conventions import default_conventions
from mlconform.engine.declarations import read_declarations
from mlconform.engine.stored import read_document, require_version
from mlconform.numerics.rows import Rows
from mlconform.spelling import suggestion
from mlconform.targets.worker.fitted.columns import Table, listed, matched, numeric, position
from mlconform.targets.worker.fitted.fit import Fit, Settings, class_weight_of
from mlconform.targets.worker.fitted.reading import Reading
from mlconform.text import show

FORMAT_VERSION = 1
_KEYS = (
    "format_version",
    "operation",
    "settings",
    "declare",
    "classes",
    "columns",
    "weights",
    "intercept",
    "duals",
    "tree",
)
# What R, statsmodels and others call the intercept among the coefficients.
_INTERCEPTS = ("(Intercept)", "Intercept", "intercept", "const", "_cons")
_NOT_SETTINGS = ("X", "y", "sample_weight", "class_count", "queries")
_POSITIVE = ("C", "gamma", "degree", "max_depth", "min_samples_leaf", "min_samples_split")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"the key {next(name for name in names if names.count(name) > 1)!r} is given twice")
    return record


def _numbers(value: Any, what: str) -> Any:
    try:
        found = np.array(value, dtype=float)
    except (TypeError, ValueError):
        found = np.array(math.nan)
    if not np.isfinite(found).all() or not found.size:
        raise UsageError(f"{what} should be a finite number, or a list of them, and is {show(value):.60}.")
    return found


class ModelFile:
    def __init__(self, path: Path, operation: str) -> None:
        self._name = path.name
        if path.suffix.lower() == ".toml":
            self._keys = read_document(path, "TOML", tomllib.loads)
        else:
            self._keys = read_document(
                path, "JSON", lambda text: json.loads(text, object_pairs_hook=_without_repeats)
            )
        if not isinstance(self._keys, dict):
            raise UsageError(f"{self._name} should hold one record, with the keys operation and weights.")
        if "learner" in self._keys:
            raise UsageError(
                f"{self._name} is in XGBoost's own format, which has no training settings. Pickle the model."
            )
        self._keys = {
            name: value for name, value in self._keys.items() if value is not None or name == "intercept"
        }
        version = self._keys.get("format_version", FORMAT_VERSION)
        require_version(path, FORMAT_VERSION if version == FORMAT_VERSION else version, FORMAT_VERSION)
        self.operation = self._operation(operation)
        signature = spec().signatures[self.operation]
        self._slots = {name: slot for name, slot in signature.inputs.items() if name not in _NOT_SETTINGS}
        known = [*_KEYS, *self._slots, "C", "class_weight"]
        for name in sorted(self._keys.keys() - set(known))[:1]:
            raise UsageError(
                f"{self._name} has the key {name}, which is not understood.{suggestion(name, known)}"
            )

    def _operation(self, asked: str) -> str:
        own = self._keys.get("operation", asked)
        if asked and own != asked:
            raise UsageError(f"{self._name} is for {own}, and --as says {asked}.")
        if own not in spec_fits.OPERATIONS:
            problem = (
                f"has the operation {own}.{suggestion(str(own), spec_fits.OPERATIONS)}"
                if own
                else "names no operation."
            )
            raise UsageError(
                f"{self._name} {problem} A model file can be for {', '.join(spec_fits.OPERATIONS)}."
            )
        return str(own)

    def _table(self, name: str) -> dict[str, Any]:
        table = self._keys.get(name) or {}
        if not isinstance(table, dict):
            raise UsageError(f"In {self._name}, {name} should be a table of names and values.")
        return {key: value for key, value in table.items() if value is not None}

    def _list(self, name: str) -> list[Any] | None:
        given = self._keys.get(name)
        if given is not None and (
            not isinstance(given, list)
            or len(set(map(str, given))) < len(given)
            or any(isinstance(each, list | dict) for each in given)
        ):
            raise UsageError(f"In {self._name}, {name} should be a list of different names.")
        return given

    def _given_settings(self) -> dict[str, Any]:
        return {
            **{name: value for name, value in self._keys.items() if name not in _KEYS},
            **self._table("settings"),
        }

    def _settings(self) -> dict[str, Any]:
        given = self._given_settings()
        given.pop("class_weight", None)
        if (
            "C" in given
            and "C" not in self._slots
            and "penalty" not in given
            and self.operation in spec_fits.CLASSIFIERS
        ):
            given["penalty"] = 1 / self._typed("C", "float", given.pop("C"))
        for name in sorted(given.keys() - self._slots.keys())[:1]:
            raise UsageError(
                f"The setting {name} of {self.operation} is not understood, so there is no verdict."
                f"{suggestion(name, self._slots)} It takes {', '.join(self._slots)}."
            )
        signature = spec().signatures[self.operation]
        settings = {
            name: slot.default for name, slot in signature.settings.items() if slot.default is not None
        }
        settings |= {
            name: self._typed(name, self._slots[name].element, value) for name, value in given.items()
        }
        needed = {"rbf": ["gamma"], "poly": ["gamma", "degree", "coef0"]}.get(settings.get("kernel", ""), [])
        for name in (*signature.arguments, *needed):
            if name in self._slots and name not in settings:
                raise UsageError(f"{self._name} needs the setting {name}.")
        return settings

    def _typed(self, name: str, element: str, value: Any) -> Any:
        choices = {"kernel": ("linear", "rbf", "poly"), "criterion": ("gini", "entropy")}.get(
            name, (True, False)
        )
        if element in ("str", "bool"):
            if value not in choices:
                wanted = " or ".join(map(json.dumps, choices))
                raise UsageError(f"The setting {name} should be {wanted}, and is {show(value)}.")
            return value
        number = _numbers(value, f"The setting {name}")
        is_valid = number.size == 1 and (number > 0 if name in _POSITIVE else number >= 0)
        if not is_valid or (name == "l1_ratio" and number > 1) or (element == "int" and number % 1):
            raise UsageError(f"The setting {name} cannot be {show(value)}.")
        return int(number.item()) if element == "int" else number.item()

    def _conventions(self) -> dict[str, str]:
        declared = {f"{self.operation}.{name}": value for name, value in self._table("declare").items()}
        return {**default_conventions(self.operation), **read_declarations(declared)[self.operation]}

    def _fields(self, table: Table) -> tuple[dict[str, Any], list[str] | None, int | None]:
        """Return the output's fields, and the names or else the number of the columns that they are for."""
        fields = {
            name: _numbers(self._keys[name], f"The {name}")
            for name in ("intercept", "duals")
            if name in self._keys
        }
        fields |= {"tree": self._keys["tree"]} if "tree" in self._keys else {}
        weights, names = self._keys.get("weights"), self._list("columns")
        if isinstance(weights, dict):
            by_name = {
                name: np.ravel(_numbers(value, f"The weight of `{name}`")) for name, value in weights.items()
            }
            for name in _INTERCEPTS:
                if name in by_name and name not in table.names and "intercept" not in fields:
                    fields["intercept"] = by_name.pop(name)
            if len({len(values) for values in by_name.values()}) != 1:
                raise UsageError(
                    "Each column should have one weight, or each a list with one for each class."
                )
            return {**fields, "weights": np.transpose(list(by_name.values()))}, list(by_name), len(by_name)
        if weights is not None:
            fields["weights"] = _numbers(weights, "The weights")
        elif "tree" not in fields and not {"duals", "intercept"} <= fields.keys():
            raise UsageError(f"{self._name} has no weights, tree, or duals with an intercept.")
        return fields, names, len(names) if names else np.atleast_2d(weights).shape[1] if weights else None

    def read(self, table: Table, y: Any, given: Given, wording: Wording) -> Reading:
        settings, (fields, names, width) = self._settings(), self._fields(table)
        X = matched(table, names, width)
        X, classifies = numeric(X, X.names, wording.first_row), self.operation in spec_fits.CLASSIFIERS
        scores = len(np.atleast_2d(fields.get("weights", 0)))
        count = (
            max(scores, 2) if "regression" in self.operation else 2 * (scores == 1 and "tree" not in fields)
        )
        # The labels and the weights come first, since some penalties depend on their total.
        bare = Fit(
            "",
            self.operation,
            {"classifies": classifies, "class_count": count},
            {},
            classes=self._list("classes"),
        )
        classes = data_for(Reading(bare, X, y, X.names), given, wording).classes
        bare.classes, bare.class_weight = classes, self._class_weight(classes)
        data, conventions = (
            data_for(Reading(bare, X, y, X.names), given, wording),
            self._conventions(),
        )
        signs = 2.0 * data.y - 1 if classifies else 1.0
        fit = spec_fits.fit_of(self.operation, settings, conventions, fields, Rows(X), signs, data.total)
        fit.name, fit.classes, fit.class_weight = self._name, classes, bare.class_weight
        fit.settings = {**self._given_settings(), **self._table("declare")}
        if "C" in fit.settings and "C" not in settings:
            fit.strength = ("C", 1 / settings["penalty"], -1)
        if unused := [name for name in table.names if name and position(name, X.names) is None]:
            fit.notes.append(f"The model file does not use {listed(unused)}.")
        return Reading(fit, X, y, X.names)

    def _class_weight(self, classes: list[Any] | None) -> Any:
        given = self._given_settings().get("class_weight")
        if isinstance(given, dict) and classes:
            places = class_numbers(np.array(list(given), dtype=object), classes)
            if len(given) and places.min() < 0:
                raise UsageError(f"class_weight names `{list(given)[places.argmin()]}`, which is no class.")
            given = {
                classes[at]: self._typed("class_weight", "float", value)
                for at, value in zip(places, given.values())
            }
        if given is not None and not classes:
            raise UsageError(
                f"The setting class_weight of {self.operation} is not understood, so there is no verdict."
            )
        return class_weight_of(Settings(self._name, {"class_weight": given}, {}), classes)

"""Gives a call a history: earlier fits, earlier questions, or another model beside it."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..calling.models import Estimator, Model
from ..calling.sources import Values, delivered_by
from ..errors import Untaken
from ..values import numpy

_ALONG_ROWS = ("X", "y", "sample_weight")
_AMOUNTS = ("penalty", "C", "gamma", "learning_rate", "epsilon", "smoothing", "shrinkage", "l1_ratio")


def other_numbers(array: Any) -> Any:
    """Keep the shape, the signs and the range, so that the data stays valid, and change all else."""
    return numpy().flip(array / 2 if array.dtype.kind == "f" else array).copy()


def _same_shape(values: Values) -> dict[str, Any]:
    """Rows stay with their targets, so data that a line separated is still separable."""
    other = {name: other_numbers(values[name]) for name in _ALONG_ROWS if name in values}
    if "y" in other:
        other["y"] = values["y"].max() + values["y"].min() - values["y"][::-1]
    return {"sample_weight": 1.0 + numpy().arange(len(values["X"])) % 3, **values, **other}


def _same_rows(values: Values) -> dict[str, Any]:
    """Two classes change places, so data that a line separated is still separable."""
    if "y" not in values:
        raise Untaken("it has no targets")
    return {**_same_shape(values), "X": values["X"], "y": values["y"].max() + values["y"].min() - values["y"]}


def _other_settings(values: Values) -> dict[str, Any]:
    amounts = {name: values[name] * 0.75 for name in _AMOUNTS if name in values}
    return {**amounts, **{name: 1 for name in ("k", "max_depth", "rounds", "n_estimators") if name in values}}


def _other_labels(values: Values) -> dict[str, Any]:
    other = _same_shape(values)
    return {**other, "y": 2 * other["y"] - 1}


def _taller(values: Values) -> dict[str, Any]:
    other = _same_shape(values)
    return {
        **other,
        **{name: numpy().concatenate([other[name]] * 2) for name in _ALONG_ROWS if name in other},
    }


def _larger(values: Values) -> dict[str, Any]:
    np, other = numpy(), _taller(values)
    X = other["X"]
    # A polynomial has one variable.
    if "x" not in values:
        other["X"] = np.column_stack([X, np.arange(len(X)) % 3]).astype(X.dtype)
    return other


def _smaller(values: Values) -> dict[str, Any]:
    """Leave out the last of several classes, or else a third of the rows."""
    other, y = _same_shape(values), values.get("y")
    kept = numpy().arange(len(other["X"])) % 3 > 0
    if y is not None and y.dtype.kind == "i" and len(set(y)) > 2:
        kept = other["y"] < y.max()
    return {**other, **{name: other[name][kept] for name in _ALONG_ROWS if name in other}}


def _least(values: Values) -> dict[str, Any]:
    """Keep one row of each of two classes, so that a setting which is cut to fit the data stays cut."""
    other = _same_shape(values)
    kept = numpy().unique(other["y"], return_index=True)[1][:2] if "y" in other else [0, 1]
    return {**other, **{name: other[name][kept] for name in _ALONG_ROWS if name in other}}


def _question(model: Model, rows: Any) -> None:
    """An answer that is worked out lazily is then in the model's caches."""
    for ask in (model.predictions, model.probabilities, model.scores):
        with suppress(Exception):
            ask(rows)


def _built_for_refits(estimator: Estimator, values: Values) -> Any:
    binding = estimator.binding
    outside_fit = {*binding.arguments.values(), *binding.attributes.values(), *binding.globals.values()}
    delivered = {name for source in outside_fit for name in delivered_by(source)}
    if not (binding.fit and estimator.is_class) or delivered.intersection(_ALONG_ROWS):
        raise Untaken("it is built anew for each fit")
    return estimator.build(values)


def _use(estimator: Estimator, own: Any, earlier: Values, values: Values) -> None:
    try:
        model = estimator.train(own, earlier)
    except Exception as error:
        raise Untaken("it does not take the earlier data") from error
    is_as_wide = earlier["X"].shape[1:] == values["X"].shape[1:]
    _question(model, values.get("queries", values["X"]) if is_as_wide else earlier["X"][:3])


def _refitting(earlier_data: Callable[[Values], Values]) -> Callable[[Estimator, Values], Model]:
    def fit(estimator: Estimator, values: Values) -> Model:
        own = _built_for_refits(estimator, values)
        _use(estimator, own, earlier_data(values), values)
        return estimator.train(own, values)

    return fit


def _refit_in_the_same_arrays(estimator: Estimator, values: Values) -> Model:
    """A cache may go by the arrays' identity."""
    own, earlier = _built_for_refits(estimator, values), _same_shape(values)
    _use(estimator, own, earlier, values)
    reused = {name: earlier[name] for name in _ALONG_ROWS if name in values}
    for name, array in reused.items():
        array[...] = values[name]
    return estimator.train(own, {**values, **reused})


def _refit_after_other_settings(estimator: Estimator, values: Values) -> Model:
    """Only a class with scikit-learn's `set_params` has promised that its settings can be changed."""
    own, earlier = _built_for_refits(estimator, values), {**values, **_other_settings(values)}
    try:
        now, then = dict(own.get_params()), dict(estimator.build(earlier).get_params())
        changed = [name for name in now if type(then[name]) in (int, float) and then[name] != now[name]]
        own.set_params(**{name: then[name] for name in changed})
        _use(estimator, own, earlier, values)
        own.set_params(**{name: now[name] for name in changed})
    except Exception as error:
        raise Untaken("its settings cannot be changed") from error
    if not changed:
        raise Untaken("it has no setting to change")
    return estimator.train(own, values)


def _beside_another(estimator: Estimator, values: Values) -> Model:
    if not estimator.is_class or estimator.binding.globals:
        raise Untaken("it keeps one model at a time")
    model, other = estimator.fit_afresh(values), {**_same_shape(values), **_other_settings(values)}
    with suppress(Exception):
        _question(estimator.fit_afresh(other), other["X"][:3])
    return model


class _AskedAgain(Model):
    """The rows arrive in an array that has just held others."""

    def _ask(self, name: str, rows: Any, part: str = "") -> Any:
        others = numpy().resize(other_numbers(self._values["X"]), rows.shape)
        refilled = others.astype(rows.dtype)
        for earlier in (others[:1], refilled):
            with suppress(Exception):
                super()._ask(name, earlier, part)
        refilled[...] = rows
        answer = super()._ask(name, refilled, part)
        with suppress(Exception):
            super()._ask(name, others, part)
        return answer


def _asked_again(estimator: Estimator, values: Values) -> Model:
    model = estimator.fit_afresh(values)
    _question(model, values.get("queries", values["X"]))
    model.__class__ = _AskedAgain
    return model


FITS = {
    "refit_same_shape": _refitting(_same_shape),
    "refit_same_arrays": _refit_in_the_same_arrays,
    "refit_same_rows": _refitting(_same_rows),
    "refit_other_settings": _refit_after_other_settings,
    "refit_other_labels": _refitting(_other_labels),
    "refit_after_more_rows": _refitting(_taller),
    "refit_after_more": _refitting(_larger),
    "refit_after_less": _refitting(_smaller),
    "refit_after_two_rows": _refitting(_least),
    "beside_another": _beside_another,
    "between_others": _asked_again,
}


def between_other_calls(call: Callable[[dict[str, Any]], Any], arguments: dict[str, Any]) -> Any:
    """Call a function with other numbers in the very same arrays before, and in new ones after."""
    arrays = {name: value for name, value in arguments.items() if hasattr(value, "ndim")}
    own = {name: array.copy() for name, array in arrays.items()}
    for name, array in arrays.items():
        array[...] = other_numbers(own[name])
    with suppress(Exception):
        call(dict(arguments))
    if amounts := {name: 0.75 * value for name, value in arguments.items() if name in _AMOUNTS}:
        with suppress(Exception):
            call({**arguments, **{name: array.copy() for name, array in own.items()}, **amounts})
    for name, array in arrays.items():
        array[...] = own[name]
    answer = call(dict(arguments))
    # An iterator is read now, as any caller would.
    answer = list(answer) if inspect.isgenerator(answer) else answer
    with suppress(Exception):
        call({**arguments, **{name: other_numbers(array) for name, array in own.items()}})
    return answer

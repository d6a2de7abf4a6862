"""Makes one call in the manner that its request names."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

from ..binding import Binding
from ..calling.models import FITTING, Estimator, Model
from ..errors import Untaken
from ..introspection import own_parameters
from ..offer import EitherOffer, Offer
from ..values import numpy
from . import class_names, history
from .stated import stated_values
from .storage import stored_as

_FITS = {**history.FITS, **class_names.FITS}


def _estimator_of(offer: Offer, binding: Mapping[str, Any]) -> Estimator | None:
    return getattr(offer.call_for(binding), "estimator", None)


def stated_by(offer: Offer, binding: Mapping[str, Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(offer, EitherOffer):
        # Each of its classes has defaults of its own.
        return {}
    estimator = _estimator_of(offer, binding)
    parameters = estimator.parameters if estimator else own_parameters(offer.subject)[0]
    return stated_values(Binding.read(binding), parameters, offer.wanted.params, arguments)


def answer_in(
    manner: str,
    left_alone: Collection[str],
    offer: Offer,
    binding: Mapping[str, Any],
    arguments: dict[str, Any],
) -> Any:
    if numpy() is None:
        raise Untaken("its environment has no NumPy")
    if manner and manner not in _FITS:
        arguments = stored_as(manner, arguments, offer.subject)
    if _estimator_of(offer, binding):
        fit = _FITS.get(manner, Estimator.fit_afresh)
        return _with_fits(fit, left_alone, lambda: offer.answer(binding, arguments), arguments)
    given = _without(left_alone, arguments)
    if manner == "between_others":
        return history.between_other_calls(lambda each: offer.answer(binding, each), given)
    if manner in _FITS:
        raise Untaken("it is a function")
    return offer.answer(binding, given)


def _without(names: Collection[str], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in names}


def _with_fits(
    fit: Callable[[Estimator, Mapping[str, Any]], Model],
    left_alone: Collection[str],
    answer: Callable[[], Any],
    arguments: Mapping[str, Any],
) -> Any:
    rows = arguments.get("X", arguments.get("x"))

    def fitting(estimator: Estimator, values: Mapping[str, Any]) -> Model:
        # A driver may also fit data of its own, to learn what kind of model it has.
        own = values.get("X")
        is_the_case = rows is not None and (own is rows or getattr(own, "base", None) is rows)
        return fit(estimator, _without(left_alone, values)) if is_the_case else estimator.fit_afresh(values)

    token = FITTING.set(fitting)
    try:
        return answer()
    finally:
        FITTING.reset(token)

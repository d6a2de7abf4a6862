"""Tells the engine about a binding, and the user about parameters that fit nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...spelling import suggestion
from .binding import Binding
from .calling.sources import delivered_by
from .clock import CLOCK
from .errors import Unusable, is_stub
from .introspection import (
    REQUIRED,
    Parameters,
    codes_of,
    constructor_parameters,
    has_method,
    method_parameters,
    names_in,
    parameters_of,
)
from .names import HARMLESS, INTERCEPT, is_called
from .offer import Offer
from .proposing.literals import approximates, exact_numbers, own_choices, resamples, rescales, takes_steps
from .proposing.proposal import Proposal
from .proposing.wanted import STANDARD_NAMES

_PLAIN_KEYS = {"arguments", "fit", "fit_arguments", "call", "call_arguments", "probabilities", "scores"}
_ADDS_ONES = {"hstack", "c_", "insert", "column_stack", "concatenate", "add_constant"}
_ADVICE = "--param sets one and --map renames one"


def describe(offer: Offer, proposal: Proposal) -> dict[str, Any]:
    binding = proposal.binding
    call = offer.call_for(binding.table())
    is_plain = _is_plain_model if offer.driver else _is_plain_function
    usual = binding.table().keys() <= _PLAIN_KEYS
    return {
        "binding": binding.table(),
        "takes": call.takes,
        "declarations": call.declarations,
        "own_intercept": _has_own_intercept(offer, binding),
        "plain": usual and is_plain(offer, binding),
        "guesses": proposal.guesses,
        "fallback": proposal.fallback,
        "notes": list(_notes(offer, binding, call.takes)),
    }


def answer_to(question: str, offer: Offer, binding: Mapping[str, Any]) -> Any:
    """Answer what the engine asks about the code, as opposed to a case."""
    if question == "proposals":
        return [describe(offer, proposal) for proposal in offer.proposals()]
    if question == "explored":
        return [describe(offer, proposal) for proposal in offer.explored()]
    if question == "weights":
        return describe(offer, Proposal(offer.with_weights(binding)))
    if question == "clock":
        return CLOCK.now()
    cells = getattr(getattr(offer.module, "__dict__", {}).get("__definitions__"), "cells", ())
    return {
        "exact_numbers": exact_numbers(offer.subject),
        "own_choices": own_choices(offer.wanted),
        "approximates": approximates(offer.subject),
        "is_empty": any(is_stub(code) and not code.co_names for code in codes_of(offer.subject)[:1])
        and not offer.is_class,
        "resamples": resamples(offer.subject),
        "rescales": rescales(offer.subject),
        "takes_steps": takes_steps(offer.subject),
        "is_python2": any(cell.is_python2 for cell in cells),
    }


def _parameters(offer: Offer, binding: Binding) -> Parameters:
    """Return the parameters of the function, or of the constructor and of the methods that are called."""
    if not offer.is_class:
        return parameters_of(offer.subject)
    found: Parameters = {}
    for method in (binding.fit or "fit", offer.method or binding.call):
        found.update(method_parameters(offer.subject, method) if has_method(offer.subject, method) else {})
    return {**found, **constructor_parameters(offer.subject)[0]}


def _takes_any_keyword(offer: Offer) -> bool:
    return offer.is_class and constructor_parameters(offer.subject)[1]


def _has_own_intercept(offer: Offer, binding: Binding) -> bool:
    """Code that has an intercept of its own cannot be excused as wanting a column of ones."""
    names = (
        _names_on_the_way(offer, binding)
        if offer.is_class and offer.wanted.scanning
        else names_in(offer.subject)
    )
    named = any(is_called(name, INTERCEPT) and name != "c" for name in names)
    apart = binding.intercept not in ("", "first", "last")
    return bool(named or apart or names & _ADDS_ONES or offer.wanted.standard_only)


def _names_on_the_way(offer: Offer, binding: Binding) -> set[str]:
    """Leave out the methods that are never called, such as one that draws a line with its intercept."""
    names = ["__init__", binding.fit, binding.call, binding.probabilities, binding.scores]
    for name in names:
        if name and has_method(offer.subject, name):
            methods = (vars(base).get(name) for base in offer.subject.__mro__)
            names += {found for method in methods for found in names_in(method)}.difference(names)
    return {*names}


def _is_plain_function(offer: Offer, binding: Binding) -> bool:
    """Say whether the spec's arguments come first and in order, and its settings by their own names."""
    wanted = offer.wanted
    if binding.call and (binding.arguments or not offer.is_class):
        return False
    table = binding.call_arguments if binding.call else binding.arguments
    own = method_parameters(offer.subject, binding.call) if binding.call else parameters_of(offer.subject)
    leading = [table.get(name) for name in own or table][: len(wanted.arguments)]
    others = {name: source for name, source in table.items() if source not in wanted.arguments}
    return leading == wanted.arguments and all(name == wanted.renames.get(s, s) for name, s in others.items())


def _is_plain_model(offer: Offer, binding: Binding) -> bool:
    """Say whether it has scikit-learn's methods and names."""
    wanted, call = offer.wanted, offer.driver.call if offer.driver else ""
    methods = {"fit": "fit", "call": call, "probabilities": "predict_proba", "scores": "decision_function"}
    known = {*STANDARD_NAMES, *wanted.inputs, *wanted.sets, *wanted.renames.values()}
    return (
        all(getattr(binding, key) == name * hasattr(offer.subject, name) for key, name in methods.items())
        and all(
            name in known or source in ("X", "y", "queries") for name, source in binding.sources().items()
        )
        and "X" in binding.fit_arguments.values()
        and len(binding.call_arguments) <= 1
        and not {"steps", "step_size"} & binding.all_sources()
    )


def _notes(offer: Offer, binding: Binding, takes: list[str]) -> Iterator[str]:
    wanted = offer.wanted
    known = {*binding.sources(), *wanted.params, *wanted.sets, "y", "solver", "loss"}
    left = [
        name for name in _parameters(offer, binding) if name not in known and not is_called(name, HARMLESS)
    ]
    untaken = [name for name in wanted.inputs if name not in (*takes, *wanted.arguments)]
    misspelt = {name: hint for name in left if (hint := suggestion(name, untaken, cutoff=0.8))}
    for name, hint in misspelt.items():
        yield f"the parameter {name} is not recognised, so it was left at its default.{hint}"
    left = [name for name in left if name not in misspelt] + ["**kwargs"] * _takes_any_keyword(offer)
    if left:
        yield f"not recognised, so left at their defaults: {', '.join(left)} ({_ADVICE})."


def why_no_proposal(offer: Offer) -> str:
    name, wanted = getattr(offer.subject, "__name__", "it"), offer.wanted
    if offer.is_class and not (offer.driver or offer.method or has_method(offer.subject, "__call__")):
        return f"{name} is a class, and {wanted.name} needs a function"
    parameters = _parameters(offer, Binding())
    delivered = {
        ours for own in parameters for source in wanted.sources_named(own) for ours in delivered_by(source)
    }
    for ours in wanted.arguments if offer.driver else ():
        if ours not in (*delivered, *wanted.handled, *wanted.signature["dimensions"]):
            return f"{name} has no parameter for {ours}. If it has one, name it with --map {ours}=NAME"
    required = [own for own, parameter in parameters.items() if parameter.default is REQUIRED]
    return f"{name}({', '.join(required)}) does not fit {wanted.name}({', '.join(wanted.arguments)})"


def check_options(offers: Mapping[str, Offer], params: Mapping[str, Any], renames: Mapping[str, str]) -> None:
    """An option that reaches nothing is a mistake, and a run without it would mislead."""
    for option, table in (("param", params), ("map", renames)):
        for key, value in table.items():
            scope, _, name = key.rpartition(".")
            meant = [offer for operation, offer in offers.items() if scope in ("", operation)]
            if option == "map" and not any(offer.wanted.sources_named(name) for offer in meant):
                names = {(one, own) for one in meant for own in (*one.wanted.inputs, *STANDARD_NAMES)}
                ours = ", ".join(sorted({own for one, own in names if one.wanted.sources_named(own)}))
                raise Unusable(f"--map takes OURS=THEIRS, and {name} is not one of ours ({ours}).")
            theirs = value if option == "map" else name
            firsts = {offer: offer.first_proposal() or Proposal(Binding()) for offer in meant}
            known = {own for offer, first in firsts.items() for own in _parameters(offer, first.binding)}
            if theirs not in (*known, renames.get("sample_weight")) and not any(
                map(_takes_any_keyword, meant)
            ):
                raise Unusable(f"It has no parameter {theirs} for --{option}.{suggestion(theirs, known)}")

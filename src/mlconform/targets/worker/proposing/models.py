"""Bindings of a class that is fitted and then asked, or of a training function with its predictor."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Iterator
from typing import Any

from ..binding import Binding
from ..calling.sources import delivered_by
from ..calling.trees import NESTED, NODES, QUESTIONS, READERS
from ..introspection import (
    REQUIRED,
    Parameters,
    has_method,
    method_parameters,
    methods_of,
    names_in,
    own_parameters,
    parameters_of,
    returned_names,
)
from ..names import (
    FIT,
    INTERCEPT,
    NO_PREDICTOR,
    PREDICT,
    PREDICTIONS,
    PREPARES,
    PROBABILITIES,
    WEIGHTS,
    is_called,
)
from .assigning import assign_data, assign_settings
from .filling import complete, optional_settings
from .hidden import with_hidden_inputs
from .proposal import Proposal, undelivered, with_built_in
from .results import with_results
from .usage import assigned_names, returns_nothing
from .wanted import Wanted, has_one_row_of_weights

_MODEL = r"\w*(?:tree|node|root|model|forest|clf|classifier|param|stump|learner|ensemble|summar|arr$)\w*"
_TREES = ("decision_tree", "regression_tree", "id3_tree")
_OF_SEVERAL_CLASSES = ("softmax_regression", "linear_discriminant", "gaussian_naive_bayes")
_TABLES = {"X_with_y": 1.5, "pairs": 2.6, "rows_by_class": 2.8}
_MOST_METHODS = 3
_MOST_ANSWERS = 8


def model_proposals(wanted: Wanted, subject: Any, module: Any, usual_call: str) -> Iterator[Proposal]:
    for fit_rank, fit in enumerate(_fit_methods(wanted, subject)):
        trainer = getattr(subject, fit) if fit else subject
        for call_rank, (call, of_call) in enumerate(_calls(wanted, subject, module, usual_call, fit)):
            for shape in _trainings(wanted, subject, fit, of_call):
                shape = shape.but(0.7 * (fit_rank + call_rank), call=call, **_other_methods(subject, call))
                shape = shape._replace(guesses=shape.guesses + _guessed_methods(fit, call))
                shape = with_hidden_inputs(wanted, subject, shape)
                for asked in itertools.islice(
                    _askings(wanted, shape, subject, trainer, of_call), _MOST_ANSWERS
                ):
                    answering = getattr(subject if has_method(subject, call) else module, call, None)
                    for proposal in with_built_in(wanted, asked):
                        yield from _readings(wanted, proposal, answering, trainer)


def _guessed_methods(fit: str, call: str) -> int:
    return sum(bool(name) and not is_called(name, usual) for name, usual in ((fit, FIT), (call, PREDICT)))


def _fit_methods(wanted: Wanted, subject: Any) -> list[str]:
    """The empty name stands for a target that needs no such method."""
    if not inspect.isclass(subject):
        return [""]
    if hasattr(subject, "fit"):
        # A predictor that is given the training data as well needs no fit.
        of_predict = method_parameters(subject, "predict") if has_method(subject, "predict") else {}
        is_lazy = wanted.scanning and len(assign_data(of_predict, ["X", "y", "queries"])) == 3
        return ["fit", *[""] * is_lazy]
    named = sorted(
        (name for name in methods_of(subject) if is_called(name, FIT)),
        key=lambda name: (name[0] == "_", "train" not in name),
    )
    if not wanted.scanning:
        return named[:_MOST_METHODS] or [""]
    public = [name for name in methods_of(subject) if name[0] != "_" and not is_called(name, PREDICT)]
    has_data = "X" in assign_data(own_parameters(subject)[0], ["X"]).values()
    # Under any name, a method fits if it takes the data, or if the constructor has and it keeps something.
    others = [
        name
        for name in public
        if (
            len(assign_data(method_parameters(subject, name), ["X", "y"])) == 2
            and not is_called(name, NO_PREDICTOR)
        )
        or (has_data and any(path.startswith("self.") for path in assigned_names(getattr(subject, name))))
    ]
    return [*(named or others)[:_MOST_METHODS], *[""] * (has_data or not named)]


def _calls(wanted: Wanted, subject: Any, module: Any, usual: str, fit: str) -> list[tuple[str, Parameters]]:
    readers = [NESTED] * (wanted.name == "id3_tree") + [NODES] * (wanted.scanning and wanted.name in _TREES)
    read = [(name, parameters_of(lambda tree, row: None)) for name in readers]
    if not inspect.isclass(subject):
        return _predictors_beside(wanted, subject, module) + read
    if has_method(subject, usual):
        return [(usual, method_parameters(subject, usual))]
    methods = [name for name in methods_of(subject) if name != fit and not is_called(name, PROBABILITIES)]
    named = sorted((name for name in methods if is_called(name, PREDICT)), key=lambda name: name[0] == "_")
    found = [(name, method_parameters(subject, name)) for name in named[:_MOST_METHODS]]
    second = _other_methods(subject, "")
    if second or not (found or wanted.scanning):
        return [("", method_parameters(subject, next(iter(second.values()))) if second else {})]
    others = [name for name in methods if name[0] != "_" and not is_called(name, f"{NO_PREDICTOR}|{FIT}")]
    asking = [
        (name, own) for name in others if assign_data(own := method_parameters(subject, name), ["queries"])
    ]
    return found or [("", {}), *asking[::-1][:_MOST_METHODS], *read]


def _predictors_beside(wanted: Wanted, trainer: Any, module: Any) -> list[tuple[str, Parameters]]:
    """A predictor is known by its name, or else by taking a model and little more."""
    beside = getattr(module, "__dict__", {}).get("__definitions__")
    names = beside.functions_near(trainer.__name__) if beside else list(getattr(module, "__dict__", {}))
    names = [name for name in names if name != trainer.__name__ and name[:2] != "__"]
    find = beside.helper if beside else vars(module).get if names else None
    named = [(name, parameters_of(find(name))) for name in names if find and is_called(name, PREDICT)]
    # A linear model's weights say more than a predictor that is only guessed.
    if named or not (beside and wanted.scanning) or has_one_row_of_weights(wanted):
        return named[:_MOST_METHODS]
    others = [
        (name, parameters_of(beside.helper(name))) for name in names if not is_called(name, NO_PREDICTOR)
    ]
    takers = [
        (name, own) for name, own in others if 2 <= len(own) <= 4 and any(is_called(p, _MODEL) for p in own)
    ]
    return takers[:_MOST_METHODS]


def _other_methods(subject: Any, call: str) -> dict[str, str]:
    """Further methods count if they are called as the first one is."""
    if not inspect.isclass(subject):
        return {}
    named = [name for name in methods_of(subject) if name[0] != "_" and is_called(name, PROBABILITIES)]
    found = {"probabilities": min(named, key=lambda name: name != "predict_proba")} if named else {}
    found.update({"scores": "decision_function"} if has_method(subject, "decision_function") else {})

    def needs(name: str) -> int:
        return sum(p.default is REQUIRED for p in method_parameters(subject, name).values())

    return {kind: name for kind, name in found.items() if not call or needs(name) <= 1 >= needs(call)}


def _trainings(wanted: Wanted, subject: Any, fit: str, of_call: Parameters) -> Iterator[Proposal]:
    """Share out the data and the settings among the constructor, the fit and the predictor."""
    own, takes_any = own_parameters(subject)
    of_fit = method_parameters(subject, fit) if fit else {}
    roles = ["X", "y"] if "y" in wanted.arguments or wanted.handled else ["X"]
    everything = {**of_call, **of_fit, **own}
    for rank, settings in enumerate(_with_kernels(wanted, everything, subject)):
        known = {name: source for name, source in settings.items() if source not in (*roles, "queries", "x")}
        loose = {name: source for name, source in known.items() if takes_any and name not in everything}
        tables = [{name: known[name] for name in stage if name in known} for stage in (own, of_fit, of_call)]
        # A constructor's value is enough where the fit has a default for the same name.
        tables[1] = {
            name: s for name, s in tables[1].items() if name not in own or of_fit[name].default is not None
        }
        for cost, own_table, fit_table, guesses in _with_data(wanted, own, of_fit, tables, roles):
            binding = Binding({**own_table, **loose}, fit, fit_table, call_arguments=tables[2])
            yield Proposal(binding, cost + 0.3 * rank, guesses)
            yield from _with_guessed_settings(
                wanted, Proposal(binding, cost + 0.3 * rank, guesses), own, of_fit
            )


def _with_kernels(wanted: Wanted, parameters: Parameters, subject: Any) -> Iterator[dict[str, str]]:
    """A kernel is asked for by name, left as it is, or handed over as a function."""
    for settings in assign_settings(wanted, parameters):
        theirs = wanted.renames.get("kernel", "kernel")
        if "C" not in wanted.arguments or theirs not in parameters or theirs in wanted.params:
            yield settings
            continue
        rest = {name: source for name, source in settings.items() if name != theirs}
        default = parameters[theirs].default
        ways = [{theirs: "kernel"}, {theirs: "kernel_function"}]
        if default is None:
            ways = [{}, *ways] if wanted.name == "linear_svm" else ways
        yield from ({**rest, **way} for way in ways[: 1 if isinstance(default, str) else None])


def _with_data(
    wanted: Wanted, own: Parameters, of_fit: Parameters, tables: list[dict[str, str]], roles: list[str]
) -> Iterator[tuple[float, dict[str, str], dict[str, str], int]]:
    """The data goes to whichever stage asks for it, the fit first."""

    def readings(stage: Parameters, table: dict[str, str], due: list[str]) -> Iterator[tuple[float, Any]]:
        rest = {name: p for name, p in stage.items() if name not in table}
        named = assign_data(rest, due)
        for order, found in enumerate(complete(wanted, stage, {**table, **named}, due)):
            yield 0.4 * order, found
        if "y" in due and rest and not wanted.standard_only:
            first = next((name for name, role in named.items() if role == "X"), next(iter(rest)))
            tables = {"dataset": 0.0} if "dataset" in wanted.uses(first) else _TABLES
            for source, cost in tables.items():
                ways = itertools.islice(complete(wanted, stage, {**table, first: source}, due), 3)
                yield from ((cost + 0.4 * order, found) for order, found in enumerate(ways))

    required = {name: p for name, p in own.items() if p.default is REQUIRED and name not in tables[0]}
    in_constructor = "X" in assign_data(required, roles).values()
    choices = [([], roles), (roles, []), (roles, roles), ([], [])] if of_fit else [(roles, []), ([], [])]
    for rank, (first, second) in enumerate(choices):
        if (first and of_fit and not in_constructor and second) or (not first and in_constructor):
            continue
        for (a, one), (b, other) in itertools.product(
            readings(own, tables[0], first), readings(of_fit, tables[1], second)
        ):
            yield a + b + 0.5 * rank, one.table, other.table, one.guesses + other.guesses


def _with_guessed_settings(
    wanted: Wanted, shape: Proposal, own: Parameters, of_fit: Parameters
) -> Iterator[Proposal]:
    """Try unknown parameters as the step size, the steps, or an argument that nothing delivers."""
    binding = shape.binding
    table = binding.sources()
    free = {
        name: p for name, p in {**of_fit, **own}.items() if name not in table and name not in wanted.params
    }
    lacking = [name for name in undelivered(wanted, binding) if name not in wanted.signature["dimensions"]]
    guesses = [optional_settings(wanted, free, table)]
    if len(lacking) == 1 and not wanted.standard_only:
        numbers = [name for name, p in free.items() if type(p.default) in (int, float)]
        if wanted.scanning and lacking[0] in ("rounds", "n_estimators"):
            # Otherwise one member of an ensemble would be taken for the whole.
            numbers = [name for name in numbers if "count" in wanted.uses(name)]
        guesses += [{name: lacking[0]} for name in numbers]
    elif wanted.grows_trees and not wanted.standard_only:
        # A pair of numbers may be the least gain and the least size, in either order.
        pairs = [name for name, p in free.items() if type(p.default) is tuple and len(p.default) == 2]
        guesses += [{**guesses[0], name: lifted} for name in pairs for lifted in ("=(0, 1)", "=(1, 0)")]
    elif "steps" in wanted.inputs and not wanted.standard_only:
        # A number of unknown meaning may be a penalty.
        amounts = [name for name, p in free.items() if type(p.default) in (int, float) and p.default]
        guesses += [{**guesses[0], name: "=0.0"} for name in amounts if name not in guesses[0]]
    switches = [name for name, p in free.items() if type(p.default) is bool and is_called(name, PREPARES)]
    guesses += [{**guesses[0], name: f"={not free[name].default}"} for name in switches * wanted.scanning]
    for guess in filter(None, guesses):
        arguments = {**binding.arguments, **{name: s for name, s in guess.items() if name in own}}
        fit_arguments = {**binding.fit_arguments, **{name: s for name, s in guess.items() if name not in own}}
        is_last_resort = {"=0.0", "=True", "=False"} & {*guess.values()}
        guessed = shape.but(
            1 if is_last_resort and not wanted.grows_trees else wanted.cost_of_a_guess,
            arguments=arguments,
            fit_arguments=fit_arguments,
        )
        yield guessed._replace(guesses=shape.guesses + len(guess))


def _askings(
    wanted: Wanted, shape: Proposal, subject: Any, trainer: Any, of_call: Parameters
) -> Iterator[Proposal]:
    """Fill in the predictor's parameters: the queries, the model, and any data that came no earlier."""
    binding = shape.binding
    delivered = {name for source in binding.all_sources() for name in delivered_by(source)}
    returned = returned_names(trainer)
    table = dict(binding.call_arguments)
    required = {
        name: p
        for name, p in of_call.items()
        if p.default is REQUIRED and name not in (*table, *wanted.params)
    }
    for name in required:
        for pattern in (name, *(kind for kind in (WEIGHTS, INTERCEPT) if is_called(name, kind))):
            places = [index for index, own in enumerate(returned) if own == name or is_called(own, pattern)]
            if places and name not in table:
                table[name] = f"result.{places[0]}"
    rest = {name: p for name, p in of_call.items() if name not in table}
    lazy = "X" not in delivered
    data = ["X", "y"] if lazy or len(required) - len(table) >= 3 else []
    named = assign_data({n: p for n, p in rest.items() if not is_called(n, _MODEL)}, ["queries", *data])
    if lazy and not {"X", "y"} <= {*named.values()}:
        return
    unknown = [name for name in required if name not in table and name not in named]
    if "queries" not in (*named.values(), *(() if unknown else delivered)) and (unknown or rest):
        first = next(
            (name for name in unknown if not is_called(name, f"{_MODEL}|{WEIGHTS}")), next(iter(rest))
        )
        named[first] = "queries"
    table.update(named)
    if (
        not of_call
        and "queries" not in delivered
        and (binding.call or binding.probabilities or binding.scores)
    ):
        table = {"0": "queries"}
    holders = [name for name in unknown if name not in table and is_called(name, f"{_MODEL}|{WEIGHTS}")]
    hands_over = not (binding.fit and returns_nothing(trainer))
    holders = holders or [name for name in unknown if name not in table and hands_over][:1]
    kept = [f"model.{name}" for name in sorted(names_in(trainer)) if binding.fit and is_called(name, _MODEL)]
    kept = [source for source in kept if not has_method(subject, source.partition(".")[2])]
    sources = [*(f"result.{index}" for index in range(len(returned))), "result"]
    # A tuple is the model as a whole, unless one of its parts is named like one.
    sources = (
        sources
        if any(is_called(name, f"{_MODEL}|{WEIGHTS}") for name in returned)
        else sources[-1:] + sources[:-1]
    )
    for order, place in enumerate([*sources, *kept] if holders else [""]):
        held = {**table, **dict.fromkeys(holders[:1], place)}
        for filled, guesses in itertools.islice(complete(wanted, of_call, held, []), 1):
            asked = shape.but(0.3 * order, call_arguments=filled)._replace(guesses=shape.guesses + guesses)
            is_labelled = "X_with_y" in binding.all_sources()
            yield asked.but(0.2 * is_labelled)
            if is_labelled:
                padded = {name: "queries_with_blank" if s == "queries" else s for name, s in filled.items()}
                yield asked.but(0, call_arguments=padded)


def _readings(wanted: Wanted, proposal: Proposal, answering: Any, trainer: Any) -> Iterator[Proposal]:
    """Say where the predictions are in what the predictor returns, or else where the weights are."""
    binding = proposal.binding
    proposal = proposal.but(0, at_a_time="one") if binding.call in READERS else proposal
    if binding.call == NODES:
        for index, question in enumerate(QUESTIONS):
            asked = {**binding.call_arguments, "left_if": f"={question!r}"}
            yield proposal.but(0.1 * index, call_arguments=asked, fallback=True)
        return
    if binding.call:
        parts = returned_names(answering)
        yield proposal.but(1 if parts else 0)
        yield from (proposal.but(0.1 * index, result=str(index)) for index in range(len(parts)))
        if wanted.scanning and wanted.name == "logistic_regression" and not binding.probabilities:
            yield proposal.but(0.9, call="", scores=binding.scores or binding.call)
        if wanted.scanning and wanted.name in _OF_SEVERAL_CLASSES and not binding.probabilities:
            yield proposal.but(0.9, call="", probabilities=binding.call, fallback=True)
        # It may keep its predictions, or only score them.
        is_scorer = (
            wanted.scanning
            and answering
            and (returns_nothing(answering) or "labels_of_queries" in binding.all_sources())
        )
        kept = (
            [path for path in assigned_names(answering) if is_called(path.rpartition(".")[2], PREDICTIONS)]
            if is_scorer
            else []
        )
        yield from (proposal.but(0.8, reads="locals", result=path, fallback=True) for path in kept[:2])
        return
    yield proposal
    names = sorted(names_in(trainer))
    if not binding.probabilities and not binding.scores and has_one_row_of_weights(wanted):
        intercepts = [name for name in names if is_called(name, INTERCEPT)] or ["", "last"]
        for weights, intercept in itertools.product([n for n in names if is_called(n, WEIGHTS)], intercepts):
            yield proposal.but(0.5, weights=weights, intercept=intercept)
        for read in with_results(wanted, proposal, trainer):
            places = {
                key: f"result.{getattr(read.binding, key)}"
                for key in ("weights", "intercept")
                if getattr(read.binding, key).isdigit()
            }
            if places and read.binding.reads == "result":
                yield read.but(0.5, **places)

"""Drives a class with the scikit-learn interface. The bindings in `estimators` say how."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .callables import parameters_of
from .errors import Unusable
from .loading import with_submodules

F = TypeVar("F", bound="Callable[..., Any]")


class Estimator:
    """A class, seen through scikit-learn's parameter names."""

    def __init__(self, cls: Any, params: Mapping[str, Any], renames: Mapping[str, str]) -> None:
        self.cls = cls
        self._renames = renames
        # `fit` starts with the model, its rows and, unless it is a transformer's, their targets.
        of_fit = list(parameters_of(getattr(cls, "fit", cls)).items())
        self._fit_parameters = {n: p for i, (n, p) in enumerate(of_fit) if i > 2 or n == "sample_weight"}
        self.parameters, self.takes_any = _constructor_parameters(cls)
        for name in {*params, *renames.values()} - self._fit_parameters.keys() if self.takes_any else ():
            self.parameters.setdefault(
                name, inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            )
        self.all_parameters = {**self._fit_parameters, **self.parameters}
        self.params = {name: value for name, value in params.items() if name in self.all_parameters}

    def theirs(self, name: str) -> str:
        return self._renames.get(name, name)

    def names(self, name: str) -> bool:
        """Say whether the constructor or `fit` has this parameter, or the class has this predict method."""
        if name.startswith("predict"):
            return hasattr(self.cls, name)
        return self.theirs(name) in self.all_parameters

    def value(self, name: str, otherwise: Any = None) -> Any:
        """Return what a parameter is when the suite leaves it alone: the user's value, or the default."""
        parameter = self.all_parameters.get(self.theirs(name))
        return self.params.get(parameter.name, parameter.default) if parameter else otherwise

    def build(self, **wanted: Any) -> Any:
        """Construct it with those of the wanted parameters that it names. The user's values win."""
        return self.cls(
            **{name: value for name, value in self._given(wanted).items() if name in self.parameters}
        )

    def fit(self, *data: Any, **wanted: Any) -> Any:
        """Build and fit it. A parameter goes to `fit` if only `fit` names it."""
        model = self.build(**wanted)
        own = self._fit_parameters.keys() - self.parameters.keys()
        model.fit(*data, **{k: v for k, v in self._given(wanted).items() if k in own and v is not None})
        return model

    def _given(self, wanted: Mapping[str, Any]) -> dict[str, Any]:
        return {**{self.theirs(name): value for name, value in wanted.items()}, **self.params}


def _constructor_parameters(cls: Any) -> tuple[dict[str, inspect.Parameter], bool]:
    """Follow **kwargs into the base classes. Also say whether any keyword at all is accepted."""
    found = parameters_of(cls)
    constructors = [
        vars(base)["__init__"] for base in cls.__mro__ if inspect.isfunction(vars(base).get("__init__"))
    ]
    for depth, constructor in enumerate(constructors):
        inherited = list(parameters_of(constructor).items())[1:] if depth else []
        found = {**{name: p for name, p in inherited if p.default is not p.empty}, **found}
        if not inspect.getfullargspec(inspect.unwrap(constructor)).varkw:
            return found, False
    return found, bool(constructors)


@dataclass(frozen=True)
class Binding:
    run: Callable[..., Any]
    needs: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    sets: Sequence[str] = ()
    declarations: Callable[[Estimator], Mapping[str, Any]] | None = None


_BINDINGS: dict[str, Binding] = {}


def binding(
    needs: Mapping[str, str | Sequence[str]] | None = None,
    sets: Sequence[str] = (),
    declarations: Callable[[Estimator], Mapping[str, Any]] | None = None,
) -> Callable[[F], F]:
    """Register `function(estimator, **inputs)` for the operation that it is named after.

    `needs` maps an input to the parameter that delivers it, or to several of which one is enough. Any
    other input that the function names is always delivered. `sets` lists further parameters that it
    knows. `declarations` gives the variants that follow from the class's parameters.
    """

    def register(function: F) -> F:
        _BINDINGS[function.__name__] = Binding(function, needs or {}, sets, declarations)
        return function

    return register


def binding_for(operation: str) -> Binding | None:
    if importlib.util.find_spec("numpy") is None:
        raise Unusable("A class is given NumPy arrays, so its environment needs NumPy.")
    with_submodules(importlib.import_module(f"{__package__}.estimators"))
    return _BINDINGS.get(operation)


class ClassCall:
    def __init__(self, estimator: Estimator, bound: Binding, signature: Mapping[str, Any]) -> None:
        self._estimator, self._run = estimator, bound.run
        needs = {name: [via] if isinstance(via, str) else list(via) for name, via in bound.needs.items()}
        self.ours = [*(name for via in needs.values() for name in via), *bound.sets]
        self.parameters = list(estimator.all_parameters)
        known = {estimator.theirs(name) for name in self.ours} | set(estimator.params)
        self.unrecognised = [name for name in self.parameters if name not in known]
        self.declarations = dict(bound.declarations(estimator)) if bound.declarations else {}

        def delivered(name: str) -> bool:
            fixed = [via for via in map(estimator.theirs, needs.get(name, ())) if via in estimator.params]
            if fixed and name not in signature["hints"]:
                raise Unusable(f"The suite sets {fixed[0]} in each case, so --param cannot.")
            return name not in needs or (not fixed and any(map(estimator.names, needs[name])))

        label = estimator.cls.__name__
        for name in signature["arguments"]:
            if not delivered(name):
                theirs = self.unrecognised[0] if len(self.unrecognised) == 1 else "NAME"
                advice = f"If it has another name, say so with --map {needs[name][0]}={theirs}"
                raise Unusable(f"{label} has no parameter {needs[name][0]}, which delivers {name}. {advice}")
        for name in self.unrecognised:
            if estimator.all_parameters[name].default is inspect.Parameter.empty:
                advice = f"Set it with --param {name}=VALUE, or give its usual name with --map USUAL={name}"
                raise Unusable(f"{label} needs the parameter {name}. {advice}")
        self.unrecognised += ["**kwargs"] * estimator.takes_any
        offered = parameters_of(bound.run)
        self.takes = [
            name
            for name in (*signature["settings"], *signature["hints"])
            if name in offered and delivered(name)
        ]

    def __call__(self, inputs: dict[str, Any]) -> Any:
        return self._run(self._estimator, **inputs)

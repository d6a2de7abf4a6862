"""What is known of the operation, of the user's wishes, and of the code that is to be called."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..calling.sources import delivered_by
from ..introspection import method_parameters, methods_of, own_parameters, parameters_of, words_compared_in
from ..names import LIFTED, SETTINGS, WEAK, is_called, is_fit
from ..reach import reached_nodes
from .usage import uses_of

if TYPE_CHECKING:
    from ..definitions.callers import Expression

# The names that scikit-learn gives to our inputs. With the spec's own, they need no explaining.
STANDARD_NAMES = (
    *("C", "alpha", "ccp_alpha", "l2_regularization", "reg_lambda", "gamma", "min_split_gain", "tol"),
    *("max_iter", "n_estimators", "n_neighbors", "min_impurity_decrease", "random_state", "cv", "oob_score"),
    *("estimators", "final_estimator", "penalty", "kernel", "l1_ratio"),
)
SIZES = ("n_columns", "n_classes", "n_rows")


@dataclass
class Wanted:
    signature: Mapping[str, Any]
    params: Mapping[str, Any]
    renames: Mapping[str, str]
    subject: Any
    module: Any
    sets: Mapping[str, str] = field(default_factory=dict)
    # What a driver supplies or withholds, and whether only the standard names count.
    extra: Sequence[str] = ()
    handled: Sequence[str] = ()
    standard_only: bool = False
    scanning: bool = False
    # When nothing else runs, even a parameter whose default is None may be given a value.
    exploring: bool = False

    def __post_init__(self) -> None:
        self.name, self.arguments = self.signature["name"], self.signature["arguments"]
        self.inputs = [*self.arguments, *self.signature["settings"], *self.signature["hints"]]
        # A scan tries an unknown number as the step size at once, and a check only if all else fails.
        self.cost_of_a_guess = -0.6 if self.scanning else 0.5
        self.is_fit = is_fit(self.inputs, self.arguments)
        self.grows_trees = self.is_fit and any(
            word in self.name for word in ("tree", "forest", "bagging", "boost")
        )

    @functools.cached_property
    def words(self) -> Mapping[str, Sequence[str]]:
        """The words that the code compares each name with."""
        return words_compared_in(reached_nodes(self.subject))

    def uses(self, name: str) -> set[str]:
        """Return what the code does with a parameter. Of code that cannot be read, all are just read."""
        return uses_of(self.subject).get(name, {"read"})

    @functools.cached_property
    def given(self) -> dict[str, str]:
        """What the author's own calls pass for each parameter, as far as their text shows it."""
        found: dict[str, str] = {}
        for name, expression in self.passed:
            if source := expression.source():
                found.setdefault(name, source)
        return found

    @functools.cached_property
    def data_given(self) -> set[str]:
        """Has "frame" or "column" if the author's own calls pass the table as one."""
        first = next((name for name, _ in self.passed if is_called(name, WEAK["X"])), None)
        first = first or next((name for name, _ in self.passed), None)
        return {expression.kind_of_data() for name, expression in self.passed if name == first}

    @functools.cached_property
    def passed(self) -> list[tuple[str, Expression]]:
        """Each parameter, with what one of the author's own calls passes for it."""
        definitions = getattr(self.module, "__dict__", {}).get("__definitions__")
        if definitions is None:
            return []
        from ..definitions.callers import arguments_given

        subject = self.subject
        callees = (
            {name: method_parameters(subject, name) for name in methods_of(subject)}
            if inspect.isclass(subject)
            else {}
        )
        callees = {subject.__name__: own_parameters(subject)[0], **callees}
        return [
            one for callee, own in callees.items() for one in arguments_given(definitions, callee, [*own])
        ]

    def is_standard(self, function: Any) -> bool:
        """Say whether it has the spec's own parameters, so that there is no need to read its code."""
        return not self.scanning and list(parameters_of(function))[: len(self.arguments)] == self.arguments

    def offers(self, source: str) -> bool:
        if source.startswith("=") or source in SIZES:
            return self.grows_trees
        if source == "hairline":
            return "steps" in self.inputs
        return all(name in self.inputs or name in self.extra for name in delivered_by(source))

    def sources_named(self, name: str) -> list[str]:
        """Return what a setting of this name may stand for, likeliest first."""
        if name in self.sets:
            return [self.sets[name]]
        if self.standard_only and name not in (*STANDARD_NAMES, *self.inputs):
            return []
        exact = [name] if name in self.inputs and name not in self.handled else []
        usual = [source for pattern, sources in SETTINGS if is_called(name, pattern) for source in sources]
        lifted = [source for pattern, source in LIFTED if self.grows_trees and is_called(name, pattern)]
        if exact and (name != "penalty" or "C" not in self.inputs):
            return exact
        found = list(dict.fromkeys(source for source in (*exact, *usual, *lifted) if self.offers(source)))
        return ["C"] if "C" in found and name.lower() == "c" else found


def has_one_row_of_weights(wanted: Wanted) -> bool:
    """A model of several classes has a table of them, which only its driver reads."""
    several = ("softmax_regression", "linear_discriminant")
    return "weights" in wanted.signature["fields"] and wanted.name not in several

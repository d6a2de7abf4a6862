"""Decides what each parameter of a signature stands for, by its name, then by its place."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..calling.sources import delivered_by
from ..errors import Unusable
from ..introspection import REQUIRED, Parameters
from ..names import (
    EITHER_WAY,
    FILLERS,
    HARMLESS,
    LIFTED,
    MODEL_FILLERS,
    PENALISES,
    SETTINGS,
    STRENGTH,
    STRONG,
    USUAL_WORDS,
    WEAK,
    is_called,
)

# The names that scikit-learn gives to our inputs. With the spec's own, they need no explaining.
STANDARD_NAMES = (
    *("C", "alpha", "ccp_alpha", "l2_regularization", "reg_lambda", "gamma", "min_split_gain", "tol"),
    *("max_iter", "n_estimators", "n_neighbors", "min_impurity_decrease", "random_state", "cv", "oob_score"),
    *("estimators", "final_estimator", "penalty", "kernel", "l1_ratio"),
)
_MOST_UNKNOWN = 3
_SIZES = ("n_columns", "n_classes", "n_rows")


class Assignment(NamedTuple):
    """`guesses` counts the parameters whose names told nothing."""

    table: dict[str, str]
    guesses: int = 0


@dataclass
class Wanted:
    """What is known of the operation and of the user's wishes."""

    signature: Mapping[str, Any]
    params: Mapping[str, Any]
    renames: Mapping[str, str]
    sets: Mapping[str, str] = field(default_factory=dict)
    # What a driver supplies or withholds, and whether only the standard names count.
    extra: Sequence[str] = ()
    handled: Sequence[str] = ()
    standard_only: bool = False
    scanning: bool = False
    # The words that the code compares each name with.
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name, self.arguments = self.signature["name"], self.signature["arguments"]
        self.inputs = [*self.arguments, *self.signature["settings"], *self.signature["hints"]]
        # A scan tries an unknown number as the step size at once, and a check only if all else fails.
        self.cost_of_a_guess = -0.6 if self.scanning else 0.5
        self.is_fit = "y" in self.arguments and "queries" in self.inputs
        self.grows_trees = self.is_fit and any(
            word in self.name for word in ("tree", "forest", "bagging", "boost")
        )

    def offers(self, source: str) -> bool:
        if source.startswith("=") or source in _SIZES:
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


def _is_number(parameter: inspect.Parameter) -> bool:
    return parameter.default is REQUIRED or isinstance(parameter.default, (int, float))


def _is_deprecated(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.default, str) and parameter.default == "deprecated"


def _options(wanted: Wanted, parameters: Parameters) -> dict[str, list[str]]:
    """Return the sources that each setting may have, with those left out that its neighbours rule out."""
    options = {name: wanted.sources_named(name) for name in parameters}
    for ours, theirs in wanted.renames.items():
        own = wanted.sources_named(ours)
        options[theirs] = [source for source in own if source != "step_size"] if ours == "alpha" else own
    kind = parameters.get("penalty")
    is_word = kind and (not _is_number(kind) or (kind.default is REQUIRED and "penalty" in wanted.words))
    if kind and is_word and "penalty" not in wanted.renames.values() and not wanted.grows_trees:
        # It names the kind of penalty, and the strength goes by another name.
        if "gamma" in options and wanted.offers("penalty"):
            options["gamma"] = ["penalty"]
        strengths = [own for name, own in options.items() if name != "penalty" and "penalty" in " ".join(own)]
        if strengths or isinstance(kind.default, str):
            l2 = next((f"={w}" for w in wanted.words.get("penalty", ()) if is_called(w, "l_?2|ridge")), "=l2")
            off = [] if kind.default in (None, "none") or "C" in wanted.inputs else ["=None"]
            options["penalty"] = [l2] if strengths else off
    # scikit-learn marks so a parameter that another has replaced, and refuses to be given both.
    options.update({name: [] for name, parameter in parameters.items() if _is_deprecated(parameter)})
    if "learning_rate" in parameters and "alpha" in options:
        # Beside a rate of that name, alpha is something else, such as a quantile.
        options["alpha"] = [source for source in options["alpha"] if source != "learning_rate"]
    _settle_iteration(wanted, parameters, options)
    for name, parameter in parameters.items():
        if parameter.default is None and options[name] == ["n_columns"]:
            options[name] = []
        if isinstance(parameter.default, bool) and name not in (*wanted.inputs, *wanted.sets):
            switched_on = wanted.offers("penalty") and is_called(name, PENALISES)
            switches = [source for source in options[name] if source in ("fit_intercept", "oob")]
            options[name] = ["=True"] if switched_on else switches
        elif wanted.name == "least_squares" and _is_number(parameter) and not wanted.standard_only:
            is_penalty = is_called(name, f"c|{STRENGTH}|{EITHER_WAY}")
            has_rate = sum(own[:1] == ["step_size"] for own in options.values()) > 1
            if is_penalty or (name == "alpha" and has_rate):
                options[name] = ["=0.0"]
    return {name: own for name, own in options.items() if own}


def _settle_iteration(wanted: Wanted, parameters: Parameters, options: dict[str, list[str]]) -> None:
    """A solver either stops at a tolerance within a cap, or takes the steps that it is told to."""
    counts = [name for name, own in options.items() if "steps" in own]
    rates = [name for name, own in options.items() if own == ["step_size"]]
    stops = [name for name, own in options.items() if "hairline" in own]
    theirs = [wanted.renames.get(name, name) for name in ("tol", "max_iter")]
    capped = not (rates or wanted.scanning) and theirs[0] in stops and theirs[1] in counts
    capped = capped and (wanted.offers("tolerance") or not _is_number(parameters[theirs[1]]))
    if capped or wanted.standard_only:
        ruled_out = ["steps", "step_size", "hairline"]
    else:
        ruled_out = ["max_iterations", "tolerance"] if counts else ["hairline"]
    for name, own in options.items():
        if name not in wanted.inputs or wanted.standard_only or (name == "tolerance" and counts):
            if name == "tolerance" and counts:
                own = ["hairline"]
            options[name] = [source for source in own if source not in ruled_out]
    # Beside no count of steps, or where a penalty is due, alpha is more likely the penalty.
    if "step_size" in options.get("alpha", ()) and (not counts or "penalty" in wanted.arguments):
        options["alpha"] = [*options["alpha"][1:], "step_size"]


def assign_settings(wanted: Wanted, parameters: Parameters) -> list[dict[str, str]]:
    """Return the likeliest reading of the settings, then those that read one name otherwise."""
    options = _options(wanted, parameters)
    for name in sorted(options.keys() & wanted.params.keys()):
        standard = name in (*STANDARD_NAMES, *wanted.inputs, *wanted.renames.values())
        defines = set(delivered_by(options.pop(name)[0])) & {*wanted.arguments, *wanted.signature["settings"]}
        if standard and defines and name not in ("penalty", "kernel"):
            raise Unusable(f"The suite sets {name} in each case, so --param cannot.")

    def reading(forced: Mapping[str, str]) -> dict[str, str]:
        table = dict(forced)
        for name in sorted(options.keys() - forced.keys(), key=lambda name: (len(options[name]), name)):
            taken = {delivered for source in table.values() for delivered in delivered_by(source)}
            free = [
                source for source in options[name] if source[0] == "=" or not taken & {*delivered_by(source)}
            ]
            if free or wanted.standard_only:
                table[name] = (free or options[name])[0]
        return table

    first = reading({})
    others = (
        reading({name: source})
        for name, own in options.items()
        for source in own
        if source != first.get(name)
    )
    return [first] if wanted.standard_only else [first, *others]


def assign_data(parameters: Parameters, roles: Sequence[str]) -> dict[str, str]:
    """Find the parameters that are named like the data."""
    table: dict[str, str] = {}
    tiers = [
        lambda name, role: role in STRONG and is_called(name, STRONG[role]),
        lambda name, role: name == role,
        lambda name, role: role in WEAK and is_called(name, WEAK[role]) and _may_be_data(parameters[name]),
    ]
    # A guess is looked for before the truth, since `predicted_labels` is named like both.
    ordered = sorted(roles, key=lambda role: role not in ("y_pred", "p", "scores", "y"))
    for matches, role in itertools.product(tiers, ordered):
        free = (name for name in parameters if name not in table and _may_be_data(parameters[name]))
        name = next((name for name in free if matches(name, role)), None)
        if name and role not in table.values():
            table[name] = role
    return table


def _may_be_data(parameter: inspect.Parameter) -> bool:
    return parameter.default is REQUIRED or parameter.default is None


def _fillers(wanted: Wanted, name: str) -> list[str]:
    usual = [*MODEL_FILLERS, *FILLERS] if wanted.is_fit or "labels" in wanted.inputs else FILLERS
    return [source for pattern, sources in usual if is_called(name, pattern) for source in sources]


def _likeliest(words: Sequence[str]) -> list[str]:
    ordered = sorted(dict.fromkeys(words), key=lambda word: not is_called(word, USUAL_WORDS))
    return [f"={word!r}" for word in ordered[:2]]


def complete(
    wanted: Wanted, parameters: Parameters, table: Mapping[str, str], due: Sequence[str]
) -> Iterator[Assignment]:
    """Yield the ways to deliver the inputs that are `due`, and to fill each parameter that has no default."""
    delivered = {name for source in table.values() for name in delivered_by(source)}
    missing = [role for role in due if role not in delivered]
    free = [name for name in parameters if name not in table and name not in wanted.params]
    unfilled = [name for name in free if not _fillers(wanted, name)]
    takers = unfilled if len(unfilled) >= len(missing) else free
    if len(takers) < len(missing):
        return
    table = {**table, **dict(zip(takers, missing))}
    guesses = len(missing) if len(due) > 1 else 0
    required = [name for name in free if name not in table and parameters[name].default is REQUIRED]
    choices = {name: _fillers(wanted, name)[:3] for name in required if _fillers(wanted, name)}
    for name in free:
        # A size is set even where it has a default, which suits only the author's data.
        sizes = [source for source in _fillers(wanted, name) if source in _SIZES]
        if name not in table and sizes and len(name) > 1 and type(parameters[name].default) is int:
            choices[name] = sizes[:1] if not wanted.standard_only else []
    choices = {name: own for name, own in choices.items() if own}
    # A parameter that the code compares with words is given the likeliest of them.
    worded = {name: _likeliest(wanted.words[name]) for name in required if name in wanted.words}
    choices = {**worded, **choices}
    unknown = [name for name in required if name not in choices]
    counts = [] if any(is_called(name, STRONG["y"]) for name in unknown) else ["rounds", "n_estimators", "k"]
    spare = [s for s in (*counts, "step_size", "steps", "penalty") if wanted.offers(s) and s not in delivered]
    spare += ["zeros"] * ("steps" in wanted.inputs) + ["max_depth"] * wanted.offers("max_depth")
    if len(unknown) > _MOST_UNKNOWN:
        return
    for guessed in itertools.permutations(spare, len(unknown)):
        for filled in itertools.product(*choices.values()):
            rest = {**dict(zip(unknown, guessed)), **dict(zip(choices, filled))}
            whole = {**table, **rest}
            in_order = {name: whole[name] for name in (*parameters, *whole) if name in whole}
            yield Assignment(in_order, guesses + len(unknown) + len(worded))


def by_their_defaults(wanted: Wanted, parameters: Parameters, table: Mapping[str, str]) -> dict[str, str]:
    """Take an unknown small fraction for the step size, and an unknown large count for the steps."""
    free = {
        name: p.default
        for name, p in parameters.items()
        if name not in (*table, *wanted.params)
        and not _fillers(wanted, name)
        and not is_called(name, HARMLESS)
    }
    looks = {
        "step_size": [name for name, value in free.items() if type(value) is float and 1e-5 < value <= 1],
        "steps": [name for name, value in free.items() if type(value) is int and value >= 50],
    }
    lacking = [source for source in looks if wanted.offers(source) and source not in table.values()]
    # With no count of steps in sight, a fraction is as likely to be a penalty.
    iterates = looks["steps"] or "steps" in table.values()
    return {looks[s][0]: s for s in lacking if looks[s] and iterates and not wanted.standard_only}

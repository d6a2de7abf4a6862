"""Decides what each parameter of a signature stands for, by its name, then by its place."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Mapping, Sequence

from ..calling.sources import delivered_by
from ..errors import Unusable
from ..introspection import REQUIRED, Parameters, parameters_of
from ..names import EITHER_WAY, L1_STRENGTH, L2_STRENGTH, PENALISES, STRENGTH, STRONG, WEAK, is_called
from .wanted import STANDARD_NAMES, Wanted

_KINDS_OF_PENALTY = {"lasso": ("l1", "l_?1|lasso"), "elastic_net": ("elasticnet", r"elastic\w*")}


def _is_number(parameter: inspect.Parameter) -> bool:
    return parameter.default is REQUIRED or isinstance(parameter.default, (int, float))


def _is_deprecated(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.default, str) and parameter.default == "deprecated"


def _task(wanted: Wanted, parameter: inspect.Parameter) -> str:
    """One class may both classify and regress, as a word or a switch says."""
    regresses = wanted.name in ("knn_regression", "regression_tree")
    if not regresses and wanted.name not in ("knn", "decision_tree"):
        return ""
    for pattern, is_ours in (
        (r"(?:is_)?reg(?:r\w*)?", regresses),
        (r"(?:is_)?(?:classif\w*|clf)", not regresses),
    ):
        if is_called(parameter.name, pattern) and type(parameter.default) is bool:
            return f"={is_ours}"
        for word in wanted.words.get(parameter.name, ()):
            if is_ours and word and is_called(word, pattern):
                return f"={word!r}"
    return ""


def _weighs_rows(wanted: Wanted, parameter: inspect.Parameter) -> bool:
    """A linear model's own weights go by the same name, and a descent updates those."""
    if (
        parameter.default is not None
        or not is_called(parameter.name, "w|wts?|weights?")
        or wanted.standard_only
    ):
        return False
    if parameter.name in wanted.inputs or parameter.name in wanted.words or not wanted.uses(parameter.name):
        return False
    uses = wanted.uses(parameter.name)
    scales_rows = "factor" in uses and not uses & {"updated", "replaced"}
    is_linear = "weights" in wanted.signature["fields"]
    return not is_linear or (scales_rows and parameter.name in _beside_the_data(wanted))


def _beside_the_data(wanted: Wanted) -> Parameters:
    subject = wanted.subject
    return parameters_of(getattr(subject, "fit", subject))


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
            usual, pattern = _KINDS_OF_PENALTY.get(wanted.name, ("l2", "l_?2|ridge"))
            word = next((w for w in wanted.words.get("penalty", ()) if is_called(w, pattern)), usual)
            off = [] if kind.default in (None, "none") or "C" in wanted.inputs else ["=None"]
            options["penalty"] = [f"={word}"] if strengths else off
    # scikit-learn marks so a parameter that another has replaced, and refuses to be given both.
    options.update({name: [] for name, parameter in parameters.items() if _is_deprecated(parameter)})
    _settle_sparsity(wanted, options)
    if "learning_rate" in parameters and "alpha" in options:
        # Beside a rate of that name, alpha is something else, such as a quantile.
        options["alpha"] = [source for source in options["alpha"] if source != "learning_rate"]
    if "sample_weight" in wanted.inputs and not any("sample_weight" in own for own in options.values()):
        options.update(
            {name: ["sample_weight"] for name in parameters if _weighs_rows(wanted, parameters[name])}
        )
    if wanted.is_fit and wanted.scanning and not wanted.standard_only:
        options.update({name: [word] for name, p in parameters.items() if (word := _task(wanted, p))})
    _settle_iteration(wanted, parameters, options)
    for name, parameter in parameters.items():
        if parameter.default is None and options[name] == ["n_columns"]:
            options[name] = []
        if isinstance(parameter.default, bool) and name not in (*wanted.inputs, *wanted.sets):
            switched_on = wanted.offers("penalty") and is_called(name, PENALISES)
            switches = [
                source for source in options[name] if source in ("fit_intercept", "oob", "by_distance")
            ]
            options[name] = ["=True"] if switched_on else switches
        elif wanted.name == "least_squares" and _is_number(parameter) and not wanted.standard_only:
            is_penalty = is_called(name, f"c|{STRENGTH}|{EITHER_WAY}")
            has_rate = sum(own[:1] == ["step_size"] for own in options.values()) > 1
            if is_penalty or (name == "alpha" and has_rate):
                options[name] = ["=0.0"]
    return {name: own for name, own in options.items() if own}


def _settle_sparsity(wanted: Wanted, options: dict[str, list[str]]) -> None:
    """The two parts of the penalty may each have a strength, in the place of one strength and a ratio."""
    if wanted.name not in ("lasso", "elastic_net") or wanted.standard_only:
        return
    first, second = ([name for name in options if is_called(name, one)] for one in (L1_STRENGTH, L2_STRENGTH))
    if wanted.name == "lasso":
        options.update(
            {**{name: ["=0.0"] for name in second if first}, **{name: ["penalty"] for name in first}}
        )
    elif first and second:
        options.update({first[0]: ["l1_part"], second[0]: ["l2_part"]})
    elif "alpha" in options and not any("l1_ratio" in own for own in options.values()):
        options["alpha"] = ["l1_ratio", *options["alpha"]]


def _settle_iteration(wanted: Wanted, parameters: Parameters, options: dict[str, list[str]]) -> None:
    """A solver either stops at a tolerance within a cap, or takes the steps that it is told to."""
    counts = [name for name, own in options.items() if "steps" in own]
    rates = [name for name, own in options.items() if own == ["step_size"]]
    if "epsilon" in wanted.inputs:
        options.update({name: ["epsilon"] for name, own in options.items() if "epsilon" in own})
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
    # With no steps in sight, or where a penalty is due, alpha is more likely the penalty.
    if "step_size" in options.get("alpha", ()) and (
        "penalty" in wanted.arguments or not (counts or "rate" in wanted.uses("alpha"))
    ):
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
                source
                for source in options[name]
                if source.startswith(("=", "l2_part", "l1_part")) or not taken & {*delivered_by(source)}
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
    # A setting may go by our name and take only the author's words, as in `max_features="sqrt"`.
    worded = [name for name in first if name in parameters and isinstance(parameters[name].default, str)]
    left_alone = [{name: source for name, source in first.items() if name not in worded}]
    return (
        [first] if wanted.standard_only else [first, *left_alone * bool(worded and wanted.exploring), *others]
    )


def assign_data(parameters: Parameters, roles: Sequence[str]) -> dict[str, str]:
    """Find the parameters that are named like the data."""
    table: dict[str, str] = {}
    tiers = [
        lambda name, role: role in STRONG and is_called(name, STRONG[role]),
        lambda name, role: name == role,
        lambda name, role: role in WEAK and is_called(name, WEAK[role]) and _may_be_data(parameters[name]),
    ]
    # A guess is looked for before the truth, since `predicted_labels` is named like both.
    ordered = sorted(roles, key=lambda role: role not in ("y_pred", "p", "scores", "probabilities", "y"))
    for matches, role in itertools.product(tiers, ordered):
        free = (name for name in parameters if name not in table and _may_be_data(parameters[name]))
        name = next((name for name in free if matches(name, role)), None)
        if name and role not in table.values():
            table[name] = role
    return table


def _may_be_data(parameter: inspect.Parameter) -> bool:
    return parameter.default is REQUIRED or parameter.default is None

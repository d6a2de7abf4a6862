"""Everything that a classifier shows is compared with the posterior that its data define."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from mlconform.chapters.common import is_weighted
from mlconform.chapters.generative import operations  # noqa: F401 (it attaches the families)
from mlconform.chapters.generative.domain import ORACLES, bernoulli, discriminant, gaussian, multinomial
from mlconform.oracles.class_scores import check_shapes, on_rows
from mlconform.oracles.generative.posterior import Posterior
from mlconform.vocabulary.findings import Finding, first_failure, within
from mlconform.vocabulary.operation import Inputs, Operation, Predicate, Trial

_IN_TAILS = ("far_rows", "many_columns")


def _sets_priors(inputs: Inputs) -> bool:
    return "priors" in inputs or not inputs.get("fit_prior", True)


def _add_checks(
    target: Operation, settings: Mapping[str, Predicate], stresses: Mapping[str, Sequence[str]]
) -> None:
    """`settings` says which cases belong to the requirement of each setting. The rest are the posterior's."""

    def posterior_for(trial: Trial) -> Posterior | None:
        posterior = trial.once(ORACLES[target])
        if posterior:
            check_shapes(trial.output, *posterior.scores.shape)
        return posterior if posterior and posterior.judged.any() else None

    def predictions(trial: Trial, in_tails: bool = False) -> Finding | None:
        if not (posterior := posterior_for(trial)):
            return None
        right, fit = posterior.on_judged_rows(trial.precision), on_rows(trial.output, posterior.judged)
        findings: list[Finding] = []
        if "log_probabilities" in fit and not in_tails:
            # The logarithm of 1 less the other class's probability is a textbook route.
            undone = {"probabilities": np.exp(fit.pop("log_probabilities"))}
            findings += right.compare(undone, ", from their logarithms")
        findings += [right.labels(fit["labels"])] if "labels" in fit else []
        return first_failure([*right.compare(fit), *findings])

    def estimates(trial: Trial) -> Finding | None:
        if not (posterior := posterior_for(trial)):
            return None
        shown = [name for name in posterior.estimates if name in trial.output]
        return first_failure(within(trial.output[name], *posterior.estimates[name], name) for name in shown)

    def material_error(trial: Trial) -> Finding | None:
        if not (posterior := posterior_for(trial)):
            return None
        return posterior.on_judged_rows(trial.precision).material_error(
            on_rows(trial.output, posterior.judged)
        )

    target.measure = material_error
    settings = {**settings, "priors": _sets_priors}
    target.check("posterior", when=lambda inputs: not any(sets(inputs) for sets in settings.values()))(
        predictions
    )
    target.check("estimates")(estimates)
    for name, sets in settings.items():
        target.check(name, when=sets)(predictions)
    for name, families in stresses.items():
        target.check(name, families=families)(partial(predictions, in_tails=name in _IN_TAILS))


_OF_BELLS = {"offset": ["offset"], "scales": ["scale"], "far_rows": ["distance"]}
_OF_COUNTS = {"smoothing": lambda inputs: inputs["smoothing"] != 1, "row_weights": is_weighted}

_add_checks(
    gaussian,
    {"smoothing": lambda inputs: inputs["var_smoothing"] > 0, "row_weights": is_weighted},
    {**_OF_BELLS, "many_columns": ["columns"], "idle_columns": ["idle_column"]},
)
_add_checks(
    discriminant,
    {"shrinkage": lambda inputs: inputs["shrinkage"] > 0},
    {**_OF_BELLS, "many_columns": ["narrow_columns"], "idle_columns": ["idle_column", "repeated_column"]},
)
_add_checks(
    multinomial,
    _OF_COUNTS,
    {
        "many_columns": ["columns", "length"],
        "weightless_class": ["weightless_class"],
        "fractions": ["fractions"],
    },
)
_add_checks(
    bernoulli,
    {**_OF_COUNTS, "threshold": lambda inputs: "binarize" in inputs},
    {"many_columns": ["columns"], "weightless_class": ["weightless_class"]},
)

"""What the four classifiers take: valid inputs, the core domain and the conventions."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.class_tables import count_classes, has_every_class, with_class_columns
from mlconform.chapters.common import CORE_CONDITION, valid_weights
from mlconform.document.spec import spec
from mlconform.numerics.arrays import Floats
from mlconform.oracles.generative import counts, gaussians
from mlconform.oracles.generative.posterior import Classes, Posterior
from mlconform.vocabulary.inputs import queries_of, solve_once
from mlconform.vocabulary.operation import Inputs, Operation, Trial, operation

gaussian, multinomial, bernoulli, discriminant = map(
    operation,
    ["gaussian_naive_bayes", "multinomial_naive_bayes", "bernoulli_naive_bayes", "linear_discriminant"],
)
ORACLES: dict[Operation, Callable[[Trial], Posterior | None]] = {
    gaussian: gaussians.naive,
    multinomial: counts.multinomial,
    bernoulli: counts.bernoulli,
    discriminant: gaussians.discriminant,
}

# A product of probabilities this small is still a normal number in single precision.
LEAST_LOG_JOINT = -80
LARGEST_FEATURE, LEAST_VARIANCE, FURTHEST = 100, 0.01, 10


def _by_default(target: Operation, inputs: Inputs) -> Trial:
    defaults = {
        name: slot.default for name, slot in target.signature.settings.items() if slot.default is not None
    }
    conventions = {name: block.default for name, block in spec().conventions_of[target.name].items()}
    return Trial(defaults | inputs, None, conventions, "core")


def posterior_of(target: Operation, inputs: Inputs) -> Posterior | None:
    """Return the posterior under the spec's own conventions."""
    return solve_once(inputs, Posterior, lambda: ORACLES[target](_by_default(target, inputs)))


def _is_sample(inputs: Inputs, *, weighed: bool = True) -> bool:
    if not (valid_weights(inputs) and has_every_class(inputs, weighed=weighed)):
        return False
    priors = inputs.get("priors")
    return priors is None or bool(
        len(priors) == count_classes(inputs) and priors.min() > 0 and abs(priors.sum() - 1) <= 1e-6
    )


def _all_rows(inputs: Inputs) -> Floats:
    return np.concatenate([inputs["X"], queries_of(inputs)])


def has_constant_column(inputs: Inputs) -> bool:
    return not np.ptp(inputs["X"], axis=0).all()


gaussian.preconditions(
    lambda inputs: _is_sample(inputs) and inputs["var_smoothing"] >= 0 and posterior_of(gaussian, inputs)
)
multinomial.preconditions(
    lambda inputs: (
        _is_sample(inputs, weighed=False) and inputs["smoothing"] > 0 and _all_rows(inputs).min() >= 0
    )
)
bernoulli.preconditions(
    lambda inputs: (
        _is_sample(inputs, weighed=False)
        and inputs["smoothing"] > 0
        and inputs.get("binarize", 0) >= 0
        and ("binarize" in inputs or np.isin(_all_rows(inputs), (0, 1)).all())
    )
)
discriminant.preconditions(
    lambda inputs: _is_sample(inputs) and 0 <= inputs["shrinkage"] <= 1 and posterior_of(discriminant, inputs)
)


def _can_be_multiplied(target: Operation, inputs: Inputs) -> bool:
    posterior = posterior_of(target, inputs)
    return bool(posterior and posterior.scores.min() >= LEAST_LOG_JOINT)


@gaussian.core_domain
def _ordinary_bells(inputs: Inputs) -> bool:
    posterior = posterior_of(gaussian, inputs)
    return bool(
        posterior
        and posterior.estimates["variances"][0].min() >= LEAST_VARIANCE
        and np.abs(_all_rows(inputs)).max() <= LARGEST_FEATURE
        and _can_be_multiplied(gaussian, inputs)
    )


multinomial.core_domain(
    lambda inputs: not (_all_rows(inputs) % 1).any() and _can_be_multiplied(multinomial, inputs)
)
bernoulli.core_domain(lambda inputs: _can_be_multiplied(bernoulli, inputs))


@discriminant.core_domain
def _ordinary_covariance(inputs: Inputs) -> bool:
    means, residuals = Classes(_by_default(discriminant, inputs)).centred()
    variances, axes = np.linalg.eigh(sum(own.T @ own for own in residuals) / len(inputs["y"]))
    variances = variances + inputs["shrinkage"] * (variances.mean() - variances)
    if variances[0] < max(LEAST_VARIANCE, variances[-1] / CORE_CONDITION):
        return False
    furthest = max((((queries_of(inputs) - mean) @ axes) ** 2 @ (1 / variances)).max() for mean in means)
    return bool(furthest <= FURTHEST**2 and np.abs(_all_rows(inputs)).max() <= LARGEST_FEATURE)


for _target in ORACLES:
    _target.reader(with_class_columns)
# The largest variance of a column need not take the weights into account.
gaussian.copies_are_weights = False
gaussian.convention("smoothing_unit", applies=lambda inputs: inputs["var_smoothing"] > 0)
gaussian.convention(
    "largest_variance", applies=lambda inputs: inputs["var_smoothing"] > 0 and "sample_weight" in inputs
)
gaussian.convention(
    "no_spread",
    applies=lambda inputs: has_constant_column(inputs) and not inputs["var_smoothing"],
    lenient=True,
)
discriminant.convention("shrinkage_target", applies=lambda inputs: inputs["shrinkage"] > 0)
discriminant.convention(
    "no_spread",
    applies=lambda inputs: (
        not inputs["shrinkage"] and np.linalg.matrix_rank(inputs["X"] - inputs["X"][0]) < inputs["X"].shape[1]
    ),
    lenient=True,
)

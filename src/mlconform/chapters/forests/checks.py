"""Binds each requirement to its judge."""

from collections.abc import Callable

import numpy as np

from mlconform.chapters.forests import bookkeeping, inference
from mlconform.chapters.forests.designs import ENSEMBLES, random_forest, subset_probe
from mlconform.chapters.forests.operations import average_predictions, bootstrap, majority_vote, stacking
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Ints
from mlconform.oracles.forests import members, samples
from mlconform.oracles.forests.certificate import ForestCertificate
from mlconform.oracles.forests.votes import recomputed_out_of_bag
from mlconform.oracles.materiality import score_limit
from mlconform.oracles.stacking import partition, stack_findings
from mlconform.vocabulary.findings import Finding, equal, first_failure, holds, within, worst
from mlconform.vocabulary.operation import Inputs, Judge, Trial


@bootstrap.check("values")
def given_values(trial: Trial) -> Finding:
    foreign = trial.output[~np.isin(trial.output, trial["values"])]
    return holds(not len(foreign), "only the given values", foreign[:5], "the values drawn")


def _counts(trial: Trial) -> Ints | None:
    values = trial["values"]
    if not given_values(trial).passed:
        return None
    order = np.argsort(values)
    drawn = order[np.searchsorted(values, trial.output, sorter=order)]
    return np.array([np.bincount(sample, minlength=len(values)) for sample in drawn])


def _on_counts(judge: Callable[[Ints], Finding | None]) -> Judge:
    return lambda trial: None if (counts := trial.once(_counts)) is None else judge(counts)


bootstrap.check("replacement")(_on_counts(samples.with_replacement))
bootstrap.check("uniform")(_on_counts(samples.uniform))
bootstrap.check("independent")(_on_counts(samples.independent))


def _has_weights(inputs: Inputs) -> bool:
    return "weights" in inputs


@majority_vote.check("winner", when=lambda inputs: not _has_weights(inputs))
@majority_vote.check("weights", when=_has_weights)
def winners(trial: Trial) -> Finding:
    weights = trial.inputs.get("weights", np.ones(len(trial["votes"])))
    slack = trial.precision.rounding(weights.sum(), len(weights)) if (weights % 1).any() else 0
    tallies: dict[bytes, dict[int, float]] = {}
    expected = trial.output.copy()
    for column, votes in enumerate(trial["votes"].T):
        if (ballot := votes.tobytes()) not in tallies:
            tallies[ballot] = {c: formula.vote_tally(votes, weights, c) for c in np.unique(votes).tolist()}
        tally = tallies[ballot]
        if tally.get(expected[column], -np.inf) < max(tally.values()) - slack:
            expected[column] = max(tally, key=tally.__getitem__)
    return equal(trial.output, expected)


@average_predictions.check("mean", when=lambda inputs: not _has_weights(inputs), exports="output")
@average_predictions.check("weights", when=_has_weights, exports="output")
@average_predictions.check("weight_scale", exports="output")
def means(trial: Trial) -> Finding:
    predictions = trial["predictions"]
    weights = trial.inputs.get("weights", np.ones(len(predictions)))
    expected = np.array([formula.member_average(column, weights) for column in predictions.T])
    return within(
        trial.output, expected, trial.precision.rounding(np.abs(predictions).max(axis=0), len(weights))
    )


stacking.check("folds")(partition)
stacking.check("out_of_fold")(lambda trial: trial.once(stack_findings).get("out_of_fold"))
stacking.check("combiner")(lambda trial: trial.once(stack_findings).get("combiner"))
stacking.check("predictions")(lambda trial: trial.once(stack_findings).get("predictions"))


def repeatable(trial: Trial) -> Finding | None:
    first, second = trial.output, trial.others[0].output
    if isinstance(first, dict):
        shared = [
            name for name in ("in_bag", "probabilities", "predictions") if name in first and name in second
        ]
        return worst(
            *(
                within(second[name], first[name], trial.once(ForestCertificate).budget, name)
                for name in shared
            )
        )
    return equal(second, first, "the second answer")


def replacement(trial: Trial) -> Finding | None:
    ensemble = trial.once(ForestCertificate)
    counts = ensemble.in_bag
    if counts is None and ensemble.is_regression and bookkeeping.has_pure_leaves(trial):
        found = inference.expected_votes(trial) or inference.fits_its_rows(trial)
        return found and found.because(f"{samples.WRONG_SHARE} Or {samples.SAME_STREAM}")
    if counts is None:
        return inference.rows_drawn(trial)
    return worst(samples.with_replacement(counts), samples.uniform(counts))


def independent(trial: Trial) -> Finding | None:
    ensemble = trial.once(ForestCertificate)
    if ensemble.in_bag is not None:
        return samples.independent(ensemble.in_bag)
    if ensemble.classes != len(ensemble.y) or ensemble.size == 1:
        return None
    finding = inference.fits_its_rows(trial)
    return finding and finding.because(f"some rows are drawn too rarely, or {samples.SAME_STREAM}")


def vote(trial: Trial) -> Finding | None:
    return worst(bookkeeping.vote(trial), inference.one_leaf_vote(trial))


def _out_of_bag(whole: bool) -> Judge:
    return lambda trial: worst(
        inference.designed_out_of_bag(trial, whole), recomputed_out_of_bag(trial, whole)
    )


def _because(judge: Judge, cause: str) -> Judge:
    return lambda trial: (finding := judge(trial)) and finding.because(cause)


def _asks_out_of_bag(inputs: Inputs) -> bool:
    return bool(inputs.get("oob"))


def material_error(trial: Trial) -> Finding | None:
    """Certify every tree, however many there are."""
    rules: list[Judge] = [bookkeeping.members, bookkeeping.sample_size, replacement, independent]
    rules += [members.splits, members.leaves, vote, _out_of_bag(whole=False)]
    return first_failure(rule(trial) for rule in rules)


for _random in (bootstrap, *ENSEMBLES):
    _random.check("repeatable", when=lambda i: "seed" in i, families=["seeded"], also=lambda i: [i])(
        repeatable
    )

for _ensemble in ENSEMBLES:
    _ensemble.measure = material_error
    _ensemble.check("members")(bookkeeping.members)
    _ensemble.check("sample_size")(bookkeeping.sample_size)
    _ensemble.check("replacement")(replacement)
    _ensemble.check("independent")(independent)
    _ensemble.check("refits", families=["single_tree"], also=inference.refits)(inference.across_calls)
    _ensemble.check("splits", when=bookkeeping.is_small)(members.splits)
    _ensemble.check("leaves", when=bookkeeping.is_small)(members.leaves)
    _ensemble.check("vote")(vote)
    _ensemble.check("out_of_bag", when=_asks_out_of_bag)(_out_of_bag(whole=False))
    _ensemble.check("never_left_out", when=_asks_out_of_bag)(_out_of_bag(whole=True))
    _ensemble.check("criterion", families=["criteria"])(
        _because(inference.expected_votes, "the splits are ranked by another criterion.")
    )
    _ensemble.check("thresholds", families=["steps", "one_step", "deep_classes", "deep_numbers"])(
        _because(inference.fits_its_rows, "some threshold is never tried, or the trees stop early.")
    )
    _ensemble.check("every_feature", families=["every_column"])(
        _because(inference.expected_votes, "some feature is not tried at a split that should see it.")
    )

subset_size = _because(
    inference.expected_votes,
    "a split sees too many or too few features, or always the same ones. "
    "If max_features cannot be a count, fix it with --param.",
)
random_forest.check("subset_size", families=["subsets"])(subset_size)


def _own_subset_size(inputs: Inputs) -> list[Inputs]:
    """A size that was delivered needs no finding out, and one tree keeps that call cheap."""
    probe = {**subset_probe(), "regression": inputs["regression"]}
    return [{**probe, "n_estimators": 1} if "max_features" in inputs else probe]


@random_forest.check("fresh_subsets", families=["second_chances"], also=_own_subset_size)
def fresh_subsets(trial: Trial) -> Finding | None:
    """Drawing once looks like drawing a smaller subset each time, so one size must explain both calls."""
    size = subset_size(trial.others[0])
    if size and not size.passed:
        return size
    cause = "the features are drawn once for each tree, or too few are drawn."
    return _because(inference.expected_votes, cause)(trial)


random_forest.check("max_depth", families=["depths"])(
    _because(inference.expected_votes, "the limit on depth is ignored, or off by one: the root has depth 0.")
)


average_predictions.material_limit = score_limit

"""The gap is compared with its formula. A random choice is judged by its bookkeeping and its odds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlconform.chapters.generalisation import scaler_checks  # noqa: F401  It attaches its own checks.
from mlconform.chapters.generalisation.chance import surprise
from mlconform.chapters.generalisation.operations import (
    LARGEST_SEED,
    PARTS,
    due_sizes,
    generalization_gap,
    k_fold,
    select_hyperparameter,
    split,
)
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.findings import Finding, Malformed, equal, first_failure, holds, within, worst
from mlconform.vocabulary.operation import Inputs, Trial

# Sizes are rounded twice at the most, and each rounding moves one row at the most.
SIZE_SLACK = 2 + 1e-6
ENOUGH_ROWS = 200
DEALS = 150
TIE_BREAKS = 48
UNFAIR_SHUFFLE = "the seed is ignored, or the shuffle favours some orders."


Parts = Sequence[Sequence[int]]


def _parts(trial: Trial) -> Parts:
    return [trial.output[part].tolist() for part in PARTS]


@split.check("partition")
def partition(trial: Trial) -> Finding:
    return _each_row_once(trial, _parts(trial))


def _each_row_once(trial: Trial, parts: Parts) -> Finding:
    dealt = Counter(row for part in parts for row in part)
    rows = set(trial["rows"].tolist())
    for wrong, fault, cause in (
        (dealt.keys() - rows, "not among the rows", "the parts hold positions or data, not the given rows."),
        ({row for row in dealt if dealt[row] > 1}, "dealt twice", "parts overlap, or rows are redrawn."),
        (rows - dealt.keys(), "left out", "rows are lost. Give the last part all that is left."),
    ):
        if wrong:
            return holds(False, "each row once", f"{fault}: {sorted(wrong)[:8]}").because(cause)
    return holds(True, "each row once", "each row once")


@split.check("sizes")
def sizes(trial: Trial) -> Finding:
    got, due = np.array([len(trial.output[part]) for part in PARTS]), due_sizes(trial.inputs)
    finding = within(got, due, SIZE_SLACK, "the sizes of train, validation and test")
    if np.abs(got[[0, 2, 1]] - due).max() <= SIZE_SLACK:
        return finding.because("the validation and test sets are swapped.")
    if abs(got[1] - trial["validation_share"] * (got[0] + got[1])) <= 1:
        return finding.because("the validation share is taken of what the test set leaves, not of all rows.")
    return finding


def _membership(trial: Trial, parts: Parts) -> Floats:
    """Return 1 at (part, position) where the part holds the row at that position."""
    return np.array([np.isin(trial["rows"], part) for part in parts], dtype=float)


def _least_likely(hits: Floats, draws: Floats | int, rate: Floats) -> tuple[Finding, tuple[int, ...]]:
    ratios = surprise(hits, draws, rate)
    place = tuple(map(int, np.unravel_index(np.argmax(ratios), ratios.shape)))
    due = np.broadcast_to(draws * rate, hits.shape)[place]
    return Finding(float(ratios[place]), f"about {due:.0f}", int(hits[place])), place


@split.check("shuffled", when=lambda inputs: len(inputs["rows"]) >= ENOUGH_ROWS)
def shuffled(trial: Trial) -> Finding:
    member = _membership(trial, _parts(trial))
    if trial.conventions["shuffle"] == "no":
        runs = (np.diff(member, prepend=0) > 0).sum(axis=1)
        return equal(runs, [1, 1, 1], "the unbroken runs of rows in each part")
    return _mixed(member, PARTS)


def _mixed(member: Floats, names: Sequence[str]) -> Finding:
    rows = member.shape[1]
    position = np.arange(rows)
    groups = {
        f"positions {rows * k // pieces} to {rows * (k + 1) // pieces - 1}": (
            (position >= rows * k // pieces) & (position < rows * (k + 1) // pieces)
        )
        for pieces in (2, 4, 10)
        for k in range(pieces)
    } | {f"positions {k} modulo {step}": position % step == k for step in (2, 3, 5, 10) for k in range(step)}
    masks = np.array(list(groups.values()), dtype=float)
    finding, (part, group) = _least_likely(member @ masks.T, masks.sum(axis=1), member.mean(axis=1)[:, None])
    what = f"the rows of {names[part]} among {list(groups)[group]}"
    return replace(finding, what=what, cause="a part is cut from the rows before they are shuffled.")


def _has_seed(inputs: Inputs) -> bool:
    return "seed" in inputs


@split.check("seed", when=_has_seed, also=lambda inputs: [inputs], families=["seed_zero", "all_rows"])
def repeatable(trial: Trial) -> Finding:
    return _same_parts(*(list(map(sorted, _parts(each))) for each in (trial, *trial.others)))


def _same_parts(first: Parts, second: Parts) -> Finding:
    finding = holds(first == second, first, second, "the parts on a second call")
    return finding.because("the seed does not decide every draw. A test such as `if seed:` loses the seed 0.")


def _other_seeds(inputs: Inputs) -> list[Inputs]:
    # Scattered seeds, because a simple generator starts alike from neighbouring ones.
    seeds = SeededDraws(f"deals/{inputs['seed']}").integers(0, LARGEST_SEED, DEALS)
    return [{**inputs, "seed": seed} for seed in seeds.tolist()]


@split.check("uniform", when=_has_seed, also=_other_seeds, families=["many_seeds"], most=2)
def uniform(trial: Trial) -> Finding | None:
    if trial.conventions["shuffle"] == "no":
        return None
    member, rows = np.array([_membership(other, _parts(other)) for other in trial.others]), len(trial["rows"])
    size = member.sum(axis=2)
    alone, paired = (size / rows).mean(axis=0), (size * (size - 1) / (rows * (rows - 1))).mean(axis=0)
    rate = np.where(np.eye(rows, dtype=bool), alone[:, None, None], paired[:, None, None])
    finding, (part, *pair) = _least_likely(np.einsum("tpi,tpj->pij", member, member), len(member), rate)
    named = " and ".join(f"row {trial['rows'][position]}" for position in dict.fromkeys(pair))
    what = f"the seeds, of {len(member)}, for which {PARTS[part]} holds {named}"
    return replace(finding, what=what, cause=UNFAIR_SHUFFLE)


def _lists_of_rows(field: str, value: object) -> list[list[int]]:
    def is_row(row: object) -> bool:
        return isinstance(row, int | float) and abs(row) < 2**53 and row == int(row)

    if not (
        isinstance(value, list) and all(isinstance(part, list) and all(map(is_row, part)) for part in value)
    ):
        raise Malformed(f"the field {field} should have a list of row numbers for each round")
    return [list(map(int, part)) for part in value]


def _rounds(trial: Trial) -> dict[str, list[list[int]]]:
    """Return the folds, and the training rows if they are shown, as row numbers."""
    shown = {field: _lists_of_rows(field, value) for field, value in trial.output.items()}
    if "train" in shown and trial.conventions["pair_order"] == "validation_first":
        shown = {"train": shown["validation"], "validation": shown["train"]}
    rows, named = trial["rows"].tolist(), {row for parts in shown.values() for part in parts for row in part}
    if named <= set(rows) or not named <= set(range(len(rows))):
        return shown
    return {field: [[rows[place] for place in part] for part in parts] for field, parts in shown.items()}


def _folds(trial: Trial) -> Parts:
    return trial.once(_rounds)["validation"]


@k_fold.check("partition")
def fold_partition(trial: Trial) -> Finding | None:
    count = equal(len(_folds(trial)), trial["n_folds"], "the number of folds")
    return first_failure([count, _each_row_once(trial, _folds(trial))])


def _are_folds(trial: Trial) -> bool:
    """What is no partition fails as that, and has no sizes or odds to speak of."""
    finding = trial.once(fold_partition)
    return bool(finding and finding.passed)


@k_fold.check("sizes")
def fold_sizes(trial: Trial) -> Finding | None:
    if not _are_folds(trial):
        return None
    k, (each, left) = trial["n_folds"], divmod(len(trial["rows"]), trial["n_folds"])
    due = [int(formula.fold_size(fold, each, left)) for fold in range(k)]
    if trial.conventions["remainder"] == "one_fold":
        due = [each + left] + [each] * (k - 1)
    return equal(sorted(map(len, _folds(trial)), reverse=True), due, "the sizes of the folds, largest first")


@k_fold.check("training_rows")
def training_rows(trial: Trial) -> Finding | None:
    train, folds, rows = trial.once(_rounds).get("train"), _folds(trial), set(trial["rows"].tolist())
    if train is None:
        return None
    findings = (
        equal(sorted(got), sorted(rows - set(fold)), f"the training rows beside fold {number}")
        for number, (got, fold) in enumerate(zip(train, folds))
    )
    return first_failure([equal(len(train), len(folds), "the number of training sets"), *findings])


def _is_shuffled(inputs: Inputs) -> bool:
    return bool(inputs.get("shuffle"))


@k_fold.check("shuffled", when=lambda inputs: _is_shuffled(inputs) and len(inputs["rows"]) >= ENOUGH_ROWS)
def shuffled_folds(trial: Trial) -> Finding | None:
    if not _are_folds(trial):
        return None
    return _mixed(_membership(trial, _folds(trial)), [f"fold {fold}" for fold in range(trial["n_folds"])])


@k_fold.check("seed", when=_has_seed, also=lambda inputs: [inputs], families=["folds_by_seed", "usual_folds"])
def repeatable_folds(trial: Trial) -> Finding:
    return _same_parts(*(sorted(map(sorted, _folds(each))) for each in (trial, *trial.others)))


@k_fold.check(
    "uniform",
    when=lambda inputs: _is_shuffled(inputs) and _has_seed(inputs),
    also=_other_seeds,
    families=["folds_by_many_seeds"],
)
def uniform_folds(trial: Trial) -> Finding | None:
    if not all(map(_are_folds, trial.others)):
        return None
    member, rows = np.array([_membership(other, _folds(other)) for other in trial.others]), len(trial["rows"])
    size, (first, second) = member.sum(axis=2), np.triu_indices(rows, 1)
    rate = (size * (size - 1)).sum(axis=1).mean() / (rows * (rows - 1))
    together = np.einsum("tfi,tfj->ij", member, member)[first, second]
    finding, (pair,) = _least_likely(together, len(member), rate)
    named = f"rows {trial['rows'][first[pair]]} and {trial['rows'][second[pair]]}"
    what = f"the seeds, of {len(member)}, for which {named} share a fold"
    return replace(finding, what=what, cause=UNFAIR_SHUFFLE)


def _test_is_easier(inputs: Inputs) -> bool:
    return bool(inputs["test_losses"].mean() < inputs["train_losses"].mean())


@generalization_gap.check("value", when=lambda inputs: not _test_is_easier(inputs), exports="output")
@generalization_gap.check("negative", when=_test_is_easier, exports="output")
def gap(trial: Trial) -> Finding:
    train, test = trial["train_losses"], trial["test_losses"]
    budget = trial.precision.rounding(np.abs(train).mean() + np.abs(test).mean(), len(train) + len(test))
    return within(trial.output, formula.generalization_gap(train, test), budget)


def _best(inputs: Inputs) -> list[int]:
    errors = inputs["validation_errors"]
    return [int(index) for index in np.flatnonzero(errors == errors.min())]


@select_hyperparameter.check("validation")
def least_validation_error(trial: Trial) -> Finding:
    best, index = _best(trial.inputs), trial.output["index"]
    return holds(index in best, best[0] if len(best) == 1 else f"one of {best}", index, "the index")


@select_hyperparameter.check("reported_errors")
def reported_errors(trial: Trial) -> Finding | None:
    index = trial.output["index"]
    if not 0 <= index < len(trial["validation_errors"]):
        return None
    due = {name: trial[f"{name}s"][index] for name in ("train_error", "test_error") if f"{name}s" in trial}
    return worst(
        *(
            within(trial.output[name], float(error), trial.precision.rounding(abs(error)), name)
            for name, error in due.items()
            if name in trial.output
        )
    )


def _other_test_errors(inputs: Inputs) -> list[Inputs]:
    count, draw = len(inputs["test_errors"]), SeededDraws("test errors")
    return [{**inputs, "test_errors": (1 + draw.permutation(count)) / (1 + count)} for _ in range(TIE_BREAKS)]


@select_hyperparameter.check(
    "blind_to_test",
    when=lambda inputs: "test_errors" in inputs and len(_best(inputs)) == 2,
    also=_other_test_errors,
    most=2,
)
def blind_to_test(trial: Trial) -> Finding:
    best = _best(trial.inputs)
    lucky = sum(other.output["index"] == min(best, key=other["test_errors"].item) for other in trial.others)
    finding, _ = _least_likely(np.array([float(lucky)]), len(trial.others), np.array([0.5]))
    return replace(finding, what=f"the ties, of {len(trial.others)}, that go to the lower test error")

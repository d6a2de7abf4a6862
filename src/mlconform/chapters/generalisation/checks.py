"""Statistics are compared with the formulas. A random choice is judged by its bookkeeping and its odds."""

from collections import Counter
from dataclasses import replace

import numpy as np

from mlconform.chapters.generalisation.chance import surprise
from mlconform.chapters.generalisation.operations import (
    LARGEST_SEED,
    PARTS,
    constant_columns,
    due_sizes,
    generalization_gap,
    has_constant_column,
    select_hyperparameter,
    split,
    standardize,
)
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.materiality import score_limit
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.findings import Finding, equal, first_failure, holds, within, worst
from mlconform.vocabulary.operation import Inputs, Trial

# Sizes are rounded twice at the most, and each rounding moves one row at the most.
SIZE_SLACK = 2 + 1e-6
ENOUGH_ROWS = 200
DEALS = 150
TIE_BREAKS = 48


class Scaling:
    """The exact statistics of the columns that vary, and the relative error that they may carry."""

    def __init__(self, trial: Trial) -> None:
        self.varies = ~constant_columns(trial["X"])
        X, ddof = trial["X"][:, self.varies], int(trial.conventions["ddof"])
        self.mean = np.array([formula.mean(column) for column in X.T])
        self.scale = np.array([formula.deviation(column, ddof) for column in X.T])
        ratio = np.abs(X).max(axis=0) / self.scale
        self.mean_error = trial.precision.rounding(ratio, len(X))
        # The textbook mean of the squares minus square of the mean cancels.
        self.scale_error = self.mean_error * (ratio if trial.level == "core" else 1)
        self.vacuous = not self.varies.any() or self.scale_error.max() > VACUOUS

    def compare(self, got: Floats, rows: Floats, what: str) -> Finding:
        expected = (rows[:, self.varies] - self.mean) / self.scale
        budget = self.mean_error + self.scale_error * np.abs(expected)
        what += "" if self.varies.all() else ", without the constant columns"
        return within(got[:, self.varies], expected, budget, what)


def columns(trial: Trial) -> Finding | None:
    scaling = trial.once(Scaling)
    if scaling.vacuous or "standardized" not in trial.output:
        return None
    return scaling.compare(trial.output["standardized"], trial["X"], "the standardised rows")


def new_rows(trial: Trial) -> Finding | None:
    scaling = trial.once(Scaling)
    if scaling.vacuous or "transformed" not in trial.output or "queries" not in trial:
        return None
    return scaling.compare(trial.output["transformed"], trial["queries"], "the transformed queries")


def statistics(trial: Trial) -> Finding | None:
    scaling = trial.once(Scaling)
    if scaling.vacuous:
        return None
    fields = (("mean", scaling.mean, scaling.mean_error), ("scale", scaling.scale, scaling.scale_error))
    return worst(
        *(
            within(trial.output[name][scaling.varies], expected, error * scaling.scale, f"the {name}")
            for name, expected, error in fields
            if name in trial.output
        )
    )


def _constants(trial: Trial) -> Finding | None:
    constant = constant_columns(trial["X"])
    if not constant.any() or "standardized" not in trial.output:
        return None
    given, got = trial["X"][:, constant], trial.output["standardized"][:, constant]
    expected = given * {"zero": 0, "nan": np.nan, "unchanged": 1}[trial.conventions["constant_column"]]
    budget = trial.precision.rounding(np.abs(given), len(given))
    return within(got, expected, budget, "the constant columns")


def whole_answer(trial: Trial) -> Finding | None:
    findings = [_constants(trial), columns(trial), new_rows(trial), statistics(trial)]
    return first_failure(findings)


def _all_vary(inputs: Inputs) -> bool:
    return not has_constant_column(inputs)


standardize.check("columns", when=_all_vary, exports="standardized")(columns)
standardize.check("training_statistics", when=_all_vary, exports="transformed")(new_rows)
standardize.check("statistics", when=_all_vary)(statistics)
standardize.check("constant_column", when=has_constant_column)(whole_answer)
standardize.check("inexact_constant", families=["inexact_constant"])(whole_answer)
standardize.check("offset", families=["offset"])(whole_answer)
standardize.check("scales", families=["scale"])(whole_answer)


@split.check("partition")
def partition(trial: Trial) -> Finding:
    dealt = Counter(row for part in PARTS for row in trial.output[part].tolist())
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


def _membership(trial: Trial) -> Floats:
    """Return 1 at (part, position) where the part holds the row at that position."""
    parts = [set(trial.output[part].tolist()) for part in PARTS]
    return np.array([[row in part for row in trial["rows"].tolist()] for part in parts], dtype=float)


def _least_likely(hits: Floats, draws: Floats | int, rate: Floats) -> tuple[Finding, tuple[int, ...]]:
    ratios = surprise(hits, draws, rate)
    place = tuple(map(int, np.unravel_index(np.argmax(ratios), ratios.shape)))
    due = np.broadcast_to(draws * rate, hits.shape)[place]
    return Finding(float(ratios[place]), f"about {due:.0f}", int(hits[place])), place


@split.check("shuffled", when=lambda inputs: len(inputs["rows"]) >= ENOUGH_ROWS)
def shuffled(trial: Trial) -> Finding:
    member, rows = _membership(trial), len(trial["rows"])
    if trial.conventions["shuffle"] == "no":
        runs = (np.diff(member, prepend=0) > 0).sum(axis=1)
        return equal(runs, [1, 1, 1], "the unbroken runs of rows in each part")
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
    what = f"the rows of {PARTS[part]} among {list(groups)[group]}"
    return replace(finding, what=what, cause="a part is cut from the rows before they are shuffled.")


def _has_seed(inputs: Inputs) -> bool:
    return "seed" in inputs


@split.check("seed", when=_has_seed, also=lambda inputs: [inputs], families=["seed_zero", "all_rows"])
def repeatable(trial: Trial) -> Finding:
    first, second = ([sorted(t.output[part].tolist()) for part in PARTS] for t in (trial, *trial.others))
    finding = holds(first == second, first, second, "the parts on a second call")
    return finding.because("the seed is not used. A test such as `if seed:` loses the seed 0.")


def _other_seeds(inputs: Inputs) -> list[Inputs]:
    # Scattered seeds, because a simple generator starts alike from neighbouring ones.
    seeds = SeededDraws(f"deals/{inputs['seed']}").integers(0, LARGEST_SEED, DEALS)
    return [{**inputs, "seed": seed} for seed in seeds.tolist()]


@split.check("uniform", when=_has_seed, also=_other_seeds, families=["many_seeds"], most=2)
def uniform(trial: Trial) -> Finding | None:
    if trial.conventions["shuffle"] == "no":
        return None
    member, rows = np.array([_membership(other) for other in trial.others]), len(trial["rows"])
    size = member.sum(axis=2)
    alone, paired = (size / rows).mean(axis=0), (size * (size - 1) / (rows * (rows - 1))).mean(axis=0)
    rate = np.where(np.eye(rows, dtype=bool), alone[:, None, None], paired[:, None, None])
    finding, (part, *pair) = _least_likely(np.einsum("tpi,tpj->pij", member, member), len(member), rate)
    named = " and ".join(f"row {trial['rows'][position]}" for position in dict.fromkeys(pair))
    what = f"the seeds, of {len(member)}, for which {PARTS[part]} holds {named}"
    return replace(finding, what=what, cause="the seed is ignored, or the shuffle favours some orders.")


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


standardize.material_limit = score_limit

"""The oracle for stacking: the members and the combiner that follow from a partition into folds."""

import itertools
from collections.abc import Iterator

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import CLEAR_MATCH, VACUOUS, Precision
from mlconform.oracles.least_squares.exact import exact_design, solve
from mlconform.oracles.materiality import allowed, score_limit
from mlconform.vocabulary.findings import Finding, holds, within
from mlconform.vocabulary.operation import Trial

MOST_ROWS_TO_ENUMERATE = 6
Findings = dict[str, Finding]


def lines(X: Floats, y: Floats, at: Floats, precision: Precision) -> tuple[Floats, float]:
    """Return what the line on each column predicts, and how far the normal equations may round that."""
    mean, spread = X.mean(axis=0), X.std(axis=0)
    slopes = (y - y.mean()) @ (X - mean) / (len(y) * spread**2)
    amplification = (1 + (mean / spread) ** 2) * (1 + np.abs(at - mean) / spread)
    return y.mean() + (at - mean) * slopes, precision.rounding(np.abs(y).max() * amplification.max(), len(y))


def partition(trial: Trial) -> Finding | None:
    if "folds" not in trial.output:
        return None
    sizes, wanted = np.unique(trial.output["folds"], return_counts=True)[1], trial["n_folds"]
    even = len(trial["y"]) % wanted or np.ptp(sizes) == 0
    expected = f"{wanted} folds, equal if they can be"
    return holds(len(sizes) == wanted and even, expected, sizes, "the sizes of the folds")


def _even_partitions(rows: tuple[int, ...], size: int) -> Iterator[list[tuple[int, ...]]]:
    if not rows:
        yield []
    for mates in itertools.combinations(rows[1:], size - 1) if rows else ():
        rest = tuple(row for row in rows[1:] if row not in mates)
        yield from ([(rows[0], *mates), *others] for others in _even_partitions(rest, size))


def _possible_folds(trial: Trial) -> Iterator[list[Ints]]:
    rows, count = len(trial["y"]), trial["n_folds"]
    if "folds" in trial.output:
        folds = trial.output["folds"]
        yield [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    elif count == rows:
        yield list(np.arange(rows)[:, None])
    elif rows <= MOST_ROWS_TO_ENUMERATE and rows % count == 0:
        yield from (list(np.array(folds)) for folds in _even_partitions(tuple(range(rows)), rows // count))


def _findings(trial: Trial, folds: list[Ints]) -> Findings:
    X, y, fit, precision = trial["X"], trial["y"], trial.output, trial.precision
    at = trial.inputs.get("queries", X)
    if max(map(len, folds)) > len(y) - 2:
        return {}
    out_of_fold, members, error = np.empty(X.shape), [], 0.0
    for held in folds:
        kept = np.delete(np.arange(len(y)), held)
        values, budget = lines(X[kept], y[kept], np.vstack([X[held], at]), precision)
        out_of_fold[held], error = values[: len(held)], max(error, budget)
        members.append(values[len(held) :])
    refitted, budget = lines(X, y, at, precision)
    inputs = refitted if trial.conventions["stack_members"] == "refit" else np.mean(members, axis=0)
    error = max(error, budget)

    findings = {}
    if "out_of_fold" in fit:
        findings["out_of_fold"] = within(
            fit["out_of_fold"],
            out_of_fold,
            allowed(trial, error, score_limit, out_of_fold),
            "out-of-fold predictions",
        )
    design, asked = (np.column_stack([np.ones(len(part)), part]) for part in (out_of_fold, inputs))
    largest, *_, least = np.linalg.svd(design, compute_uv=False)
    weights = solve(exact_design(out_of_fold, intercept=True), y).coefficients
    size, residual, length = (float(np.linalg.norm(v)) for v in (y, y - design @ weights, weights))
    own = precision.linear_solve(size, (largest / least) ** 2, len(y))
    budget = (own + error * np.sqrt(X.size) * (length + residual / least)) / least
    if "weights" in fit and budget <= VACUOUS * length:
        got = np.append(fit.get("intercept", 0.0), fit["weights"])
        findings["combiner"] = within(got, weights, budget, "intercept and weights")
        if trial.material_only:
            limit = score_limit(design @ weights, noise=budget)
            findings["combiner"] = within(
                design @ got, design @ weights, limit + budget, "the combiner's fit"
            )
    budgets = budget * np.linalg.norm(asked, axis=1) + error * np.abs(weights).sum()
    if "predictions" in fit:
        # A partition that cannot be judged might be the one that was used, so it excuses the answer.
        budgets = np.where(budgets <= VACUOUS * size, budgets, np.inf)
        budgets = allowed(trial, budgets, score_limit, np.append(design @ weights, asked @ weights))
        findings["predictions"] = within(fit["predictions"], asked @ weights, budgets, "predictions")
    return findings


def stack_findings(trial: Trial) -> Findings:
    """Return the findings under the partition that explains the answer best."""
    best: tuple[float, Findings] | None = None
    for folds in _possible_folds(trial):
        findings = _findings(trial, folds)
        ratio = max((finding.ratio for finding in findings.values()), default=0.0)
        if best is None or ratio < best[0]:
            best = ratio, findings
        if ratio <= CLEAR_MATCH:
            break
    return best[1] if best else {}

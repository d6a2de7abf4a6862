"""Audits naive Bayes and the linear discriminant against their posteriors in closed form."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.engine.audit import links
from mlconform.engine.audit.audit import Audit
from mlconform.engine.audit.changes import Changes
from mlconform.engine.conventions import assignments, default_conventions, undeclared
from mlconform.numerics.arrays import Floats
from mlconform.numerics.rows import spans
from mlconform.oracles.generative import counts, gaussians
from mlconform.vocabulary.operation import Conventions, Trial

_ORACLES = {
    "gaussian_naive_bayes": gaussians.naive,
    "linear_discriminant": gaussians.discriminant,
    "multinomial_naive_bayes": counts.multinomial,
    "bernoulli_naive_bayes": counts.bernoulli,
}
# The conventions that change a posterior, and that no setting of a model shows.
_UNSHOWN = ("ddof", "largest_variance", "smoothing_unit", "smoothed_prior", "pooling", "shrinkage_target")
_CELLS_AT_ONCE = 5_000_000


def _conventions(audit: Audit) -> Iterator[Conventions]:
    operation, known = audit.fit.operation, audit.fit.problem["conventions"]
    free = undeclared(operation, known, "open") | undeclared(operation, known, "variant")
    start = {**default_conventions(operation), **known, "dtype": audit.dtype}
    return assignments(start, {name: values for name, values in free.items() if name in _UNSHOWN}, 2)


def _posterior(audit: Audit, conventions: Conventions) -> tuple[Floats, Floats] | None:
    """Return the scores of the asked rows, and what rounding may do to them."""
    data, operation = audit.data, audit.fit.operation
    inputs: dict[str, Any] = {
        name: value for name, value in audit.fit.problem["inputs"].items() if value is not None
    }
    inputs |= {"y": data.y.astype(np.int64), "sample_weight": data.all_weights()}
    if "priors" in inputs:
        inputs["priors"] = np.divide(inputs["priors"], np.sum(inputs["priors"]))
    if not data.rows.is_sparse or operation in ("gaussian_naive_bayes", "linear_discriminant"):
        parts: Any = [audit.dense_rows()]
    elif operation == "multinomial_naive_bayes":
        parts = [data.rows.source.astype(float)]
    else:
        # Each column adds a term of its own, so a wide matrix is made dense a few columns at a time.
        some = spans(data.rows.width, max(_CELLS_AT_ONCE // data.rows.count, 1))
        parts = (data.rows.source[:, columns].toarray() for columns in some)
    scores = doubt = np.zeros(1)
    for number, X in enumerate(parts):
        found = _ORACLES[operation](
            Trial({**inputs, "X": X, "queries": X[audit.asked]}, None, conventions, "core")
        )
        if found is None:
            return None
        again = np.log(np.maximum(found.estimates["priors"][0], 1e-300)) if number else 0
        scores, doubt = scores + found.scores - again, doubt + found.doubt
    return scores, doubt


def audit_generative(audit: Audit) -> None:
    audit.require_every_class()
    audit.progress("working out the posteriors", 0, 1)
    audit.fit.shown.pop("scores", None)
    classes = len(audit.data.classes or ())
    link, nearest = links.log_odds(classes, classes), None
    for conventions in _conventions(audit):
        if not (found := _posterior(audit, conventions)) or np.isnan(found[0]).any():
            continue
        scores, budget = (
            np.maximum(found[0], -1e300),
            float(np.nanmax(found[1])) + audit.precision.rounding(1.0),
        )
        said = audit.shown(Changes(link), scores)[0]
        distance = said.is_material, said.values.change, said.labels_changed
        if nearest is None or distance < nearest[0]:
            nearest = distance, scores, budget
        if not said.is_material and said.values.change <= budget:
            break
    if nearest is None:
        audit.leave_open("the posteriors, which are not defined: some variance, or some count, is 0")
    else:
        audit.conclude_from_methods(Changes(link), *nearest[1:])

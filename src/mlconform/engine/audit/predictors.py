"""The auditors of models whose predictions follow from the data, or from their weights, in closed form."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlconform import UsageError
from mlconform.engine.audit import links
from mlconform.engine.audit.audit import OTHER_DATA, Audit
from mlconform.engine.audit.changes import Changes
from mlconform.engine.audit.data import class_numbers
from mlconform.engine.audit.linear import LinearCertificate
from mlconform.engine.conventions import default_conventions
from mlconform.numerics.arrays import Floats
from mlconform.numerics.rows import Rows
from mlconform.oracles.generalised_linear.newton import LOGISTIC
from mlconform.oracles.linear.problem import scores_of
from mlconform.oracles.neighbours import Means, NeighboursCertificate, Votes
from mlconform.text import counted
from mlconform.vocabulary.operation import Trial

_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "tanh": np.tanh,
    "sigmoid": LOGISTIC.mean,
    "relu": lambda a: np.maximum(a, 0),
    "identity": lambda a: a,
}


def _on_asked(audit: Audit, scores: Callable[[Floats], Floats]) -> Floats:
    asked = Rows(audit.data.rows.source[audit.asked])
    return np.vstack([scores(asked[some]) for some in asked.blocks()])


def audit_neighbours(audit: Audit) -> None:
    data, problem, shown = audit.data, audit.fit.problem, audit.fit.shown
    if problem["k"] > data.rows.count:
        raise UsageError(
            f"The model asks {problem['k']} neighbours, and the data has {counted(data.rows.count, 'row')}."
        )
    audit.progress("finding the neighbours", 0, 1)
    conventions = {**default_conventions(audit.fit.operation), "metric": problem["metric"]}
    conventions["dtype"] = audit.dtype
    inputs = {
        "X": audit.dense_rows(),
        "queries": data.rows[audit.asked],
        "k": problem["k"],
        "voter_weights": problem["weights"],
    }
    certificate = NeighboursCertificate(Trial(inputs, None, conventions, "core"))
    budget = audit.precision.rounding(1.0, problem["k"])
    # Where rows tie for the last place, any valid choice among them stands for the certified answer.
    if not data.classes:
        said, best = np.reshape(shown["predictions"], (len(audit.asked), -1)), []
        budget *= float(np.abs(data.y).max())
        for y, got in zip(data.y.T, said.T):
            means = Means(certificate, y.astype(float))
            best.append(np.where(means.can_give(got, np.full(len(got), budget)), got, means.means()))
        audit.conclude_from_methods(
            Changes(links.PREDICTIONS, unit=float(np.ptp(data.y))), np.transpose(best), budget
        )
        return
    votes, shares = Votes(certificate, data.y), np.zeros((len(audit.asked), len(data.classes)))
    shares[:, votes.classes] = votes.shares()
    if np.shape(shown.get("probabilities", ())) == shares.shape:
        valid = votes.can_give(shown["probabilities"][:, votes.classes], budget)
        shares = np.where(valid[:, None], shown["probabilities"], shares)
    labels = class_numbers(np.ravel(shown.pop("labels")), data.classes)
    wrong = np.flatnonzero(~votes.can_win(labels))
    audit.conclude_from_methods(Changes(links.class_shares(len(data.classes))), shares, budget)
    audit.report.labels_changed = len(wrong)
    if len(wrong) and not audit.failed:
        audit.fail(
            f"No vote of its neighbours gives row {data.row(audit.asked[wrong[0]])} its label.", OTHER_DATA
        )


def audit_network(audit: Audit) -> None:
    answer, activate = audit.fit.answer, _ACTIVATIONS[audit.fit.problem["activation"]]

    def scores(X: Floats) -> Floats:
        for layer, (weights, intercept) in enumerate(zip(answer["weights"], answer["intercepts"])):
            X = (activate(X) if layer else X) @ weights + intercept
        return X

    z, classes = _on_asked(audit, scores), len(audit.data.classes or ())
    size = audit.precision.rounding(1 + float(np.abs(z).max()), sum(map(len, answer["weights"])))
    audit.conclude_from_methods(
        Changes(links.log_odds(classes, z.shape[1]) if classes else links.PREDICTIONS), z, 10 * size
    )
    audit.leave_open("the weights: a network has no one optimum, so only its forward pass is certified")


def audit_perceptron(audit: Audit) -> None:
    """All that a perceptron owes is to separate what can be separated."""
    data, fit = audit.data, audit.fit
    if not fit.answer:
        raise UsageError(f"{fit.name} shows no coef_ and intercept_, so it has no audit.")
    logistic = replace(audit, fit=replace(fit, problem={**fit.problem, "loss": "logistic"}))
    certificate, link = LinearCertificate(logistic, data), links.margins(len(data.classes or ()))
    assert link.sides is not None and certificate.own is not None
    sides, counts = link.sides, data.all_weights() > 0

    def mistakes(theta: Floats) -> Floats:
        blocks = data.rows.products()
        return sum(
            counts[some] @ (1.0 * (scores_of(X, theta) * sides[data.y[some]] <= 0)) for some, X in blocks
        )  # type: ignore[return-value]

    own, z = mistakes(certificate.own), certificate.on_asked(certificate.own)
    audit.conclude(Changes(link, audit.precision.rounding(float(np.abs(z).max()))), z, z)
    audit.report.checked.append("that it separates the classes if they can be separated, on every row")
    audit.report.largest_change, audit.report.row, audit.report.points = None, None, []
    needless = own * (mistakes(certificate.best) == 0) if own.any() else own
    audit.report.labels_changed = int(needless.max())
    if needless.any():
        remedy = "standardise the columns, set `tol` to None and raise `max_iter`"
        audit.fail(
            f"The classes can be separated, and it errs on {counted(int(needless.max()), 'row')}.",
            ("stopped early", remedy),
        )
    elif own.any():
        audit.leave_open("the weights: the classes cannot be separated, so a perceptron has no defined fit")


def audit_scaler(audit: Audit) -> None:
    rows, problem, weights = audit.data.rows, audit.fit.problem, audit.data.all_weights()
    if "ends" in problem:
        low = np.min([rows[some].min(axis=0) for some in rows.blocks()], axis=0)
        high = np.max([rows[some].max(axis=0) for some in rows.blocks()], axis=0)
        start, end = problem["ends"]
        centre, spread, size = low, (high - low) / (end - start), np.maximum(np.abs(low), np.abs(high))
    else:
        mean = sum(weights[some] @ rows[some] for some in rows.blocks()) / weights.sum()
        spread = np.sqrt(
            sum(weights[some] @ (rows[some] - mean) ** 2 for some in rows.blocks()) / weights.sum()
        )
        centre, start, size = mean * problem["centres"], 0.0, np.abs(mean)
        spread = spread if problem["scales"] else np.ones(rows.width)
    # What becomes of a constant column is left open.
    varies = spread > audit.precision.rounding(size, rows.count)
    shown, best = audit.fit.shown["predictions"], _on_asked(audit, lambda X: start + (X - centre) / spread)
    budget = audit.precision.rounding(
        np.max(np.abs(best).max(axis=0) + size / spread, where=varies, initial=1), rows.count
    )
    audit.conclude_from_methods(Changes(links.PREDICTIONS), np.where(varies, best, shown), budget)

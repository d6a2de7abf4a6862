"""Laws that many operations share. Each is written once, and the spec's signatures say who has it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.document.spec import spec
from mlconform.strategies import inputs, labels
from support import of_operation

# What a fit says of each training row, where the mathematics leaves one answer. Trees, neighbours and
# ensembles may break a tie by the order of the rows, and an SVM's intercept need not be unique.
UNIQUE_FIELD = {
    "least_squares": "fitted",
    "polynomial_regression": "fitted",
    "ridge": "fitted",
    "logistic_regression": "probabilities",
    "poisson_regression": "predictions",
    "standardize": "standardized",
    "min_max_scale": "scaled",
    "lasso": "fitted",
    "elastic_net": "fitted",
}
# A bootstrap is random, at its kink the hinge has many slopes, and a median may be any of an interval.
NOT_UNIQUE = {"bootstrap", "hinge_subgradient", "weighted_median"}
UNIQUE = [
    signature
    for name, signature in spec().signatures.items()
    if name in UNIQUE_FIELD
    or (signature.returns and signature.returns.element == "float" and name not in NOT_UNIQUE)
]
CLASSES_IN = {
    "accuracy": ["y_true", "y_pred"],
    "macro_f1": ["y_true", "y_pred"],
    "weighted_f1": ["y_true", "y_pred"],
    "information_gain": ["labels"],
}
# These weigh the rows' losses against a penalty, which copies and weights change alike.
ANY_PENALTY = ["loss_scale", "penalized_intercept", "ridge_term"]


def over(operations):
    return pytest.mark.parametrize("operation", [of_operation(name, name, name=name) for name in operations])


def by_row(signature):
    return [name for name, slot in signature.arguments.items() if slot.dimensions[:1] == ("n",)]


def count_rows(operation, drawn):
    return len(drawn[by_row(spec().signatures[operation])[0]])


def with_rows(operation, drawn, rows):
    return drawn | {name: drawn[name][rows] for name in by_row(spec().signatures[operation])}


def answer(ml, operation, drawn, rows=slice(None)):
    """Return the unique part of the answer. If it has an entry for each row, return those of `rows`."""
    result, returns = ml.call(operation, **drawn), spec().signatures[operation].returns
    if not returns:
        return getattr(result, UNIQUE_FIELD[operation])[rows]
    return result[rows] if returns.dimensions[:1] == ("n",) else result


@over(each.name for each in UNIQUE if by_row(each))
@law(
    rejects="roc_auc.ties_broken_by_position",
    whatever=[
        *ANY_PENALTY,
        "ddof",
        "pr_area",
        "distance_sign",
        "repeated_words",
        "fixed_activation",
        "network_output",
    ],
)
@given(data=st.data())
def test_the_order_of_the_rows_does_not_matter(ml, operation, data):
    drawn = data.draw(inputs(operation))
    order = data.draw(st.permutations(range(count_rows(operation, drawn))))
    assert answer(ml, operation, with_rows(operation, drawn, order)) == answer(ml, operation, drawn, order)


@over(each.name for each in UNIQUE if "sample_weight" in each.settings)
@law("weights-are-copies", rejects="least_squares.squared_weights", whatever=[*ANY_PENALTY, "pr_area"])
@given(data=st.data())
def test_a_whole_weight_is_that_many_copies_of_the_row(ml, operation, data):
    drawn = data.draw(inputs(operation))
    weights = 1 + data.draw(labels(count_rows(operation, drawn), 3))
    copies = np.repeat(np.arange(len(weights)), weights)
    weighted = answer(ml, operation, drawn | {"sample_weight": weights}, copies)
    assert weighted == answer(ml, operation, with_rows(operation, drawn, copies))


@over(CLASSES_IN)
@law(rejects="accuracy.two_classes_only")
@given(data=st.data())
def test_the_names_of_the_classes_do_not_matter(ml, operation, data):
    drawn = data.draw(inputs(operation))
    classes = np.unique([drawn[name] for name in CLASSES_IN[operation]])
    others = np.array(data.draw(st.permutations(classes.tolist())))
    renamed = {name: others[np.searchsorted(classes, drawn[name])] for name in CLASSES_IN[operation]}
    assert answer(ml, operation, drawn | renamed) == answer(ml, operation, drawn)

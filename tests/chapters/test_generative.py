"""The oracles compute the spec's formulas, and an error is judged by its size."""

import numpy as np
import pytest
import sklearn
from flint import fmpq_mat
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import mlconform
from mlconform.chapters import load
from mlconform.chapters.generative.domain import posterior_of
from mlconform.chapters.iris import flowers
from mlconform.document.exact import formula
from mlconform.document.examples import reference_functions
from mlconform.numerics.exact import rational
from mlconform.targets.in_process import InProcess
from support import cases

pytestmark = pytest.mark.chapter("generative")


def bells(x, rows, X, y):
    return formula.gaussian_score(x, rows.mean(axis=0), rows.var(axis=0), len(rows) / len(X))


def die(x, rows, X, y):
    return formula.multinomial_score(x, formula.smoothed_rates(rows.sum(axis=0), 1), len(rows) / len(X))


def coins(x, rows, X, y):
    rates = [formula.smoothed_rates([ones, len(rows) - ones], 1)[0] for ones in rows.sum(axis=0)]
    return formula.bernoulli_score(x, rates, len(rows) / len(X))


def shared_bell(x, rows, X, y):
    residuals = fmpq_mat(rational((X - [X[y == k].mean(axis=0) for k in y]).tolist()))
    inverse = [
        [float(entry) for entry in row] for row in (residuals.transpose() * residuals / len(X)).inv().tolist()
    ]
    return formula.discriminant_score(x, rows.mean(axis=0), inverse, len(rows) / len(X))


SCORES = {
    "gaussian_naive_bayes": bells,
    "multinomial_naive_bayes": die,
    "bernoulli_naive_bayes": coins,
    "linear_discriminant": shared_bell,
}


@pytest.mark.parametrize("name", SCORES)
def test_the_oracle_is_well_within_its_budget_of_the_formula(name):
    for inputs in [case.inputs for case in cases(name) if case.family == "ordinary"][:8]:
        X, y, x = inputs["X"], inputs["y"], inputs["queries"][0]
        exact = np.array([SCORES[name](x, X[y == k], X, y) for k in np.unique(y)])
        posterior = posterior_of(load(name), inputs)
        assert np.ptp(posterior.scores[0] - exact) < posterior.doubt[0].max() / 4


@pytest.mark.parametrize("name", SCORES)
def test_a_fit_of_the_flowers_is_judged_by_the_size_of_its_error(name):
    X, y = flowers()
    inputs = {"X": X, "y": y} | ({"binarize": 1.65} if name == "bernoulli_naive_bayes" else {})

    def verdict(**change):
        return mlconform.judge(name, inputs, reference_functions()[name](**inputs, **change)).verdict

    assert verdict() == "conforms"
    assert verdict(priors=[0.3333, 0.3333, 0.3334]) == "fragile"
    assert verdict(priors=[0.3, 0.3, 0.4]) == "fails"


@pytest.mark.parametrize(
    ("version", "ddof"), [("1.2.2", "1"), ("1.9.0", "1"), ("1.9.1", None), ("1.10.dev0", None)]
)
def test_the_divisor_of_scikit_learn_follows_its_version(monkeypatch, version, ddof):
    monkeypatch.setattr(sklearn, "__version__", version)
    target = InProcess.of(LinearDiscriminantAnalysis, "linear_discriminant")
    assert target.handshake.declarations.get("linear_discriminant.ddof") == ddof

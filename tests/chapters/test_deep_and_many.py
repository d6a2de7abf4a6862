"""A hidden cap on depth, leaves or members shows on some rung, even if only predictions do."""

import numpy as np
import pytest
from sklearn import ensemble, tree

from mlconform.chapters import load
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.shapes import read_inputs
from right.boosting import FromZeroWithFullSteps, GuardedAdaBoost, LabelsOnly, ResidualTrees
from support import first_rejection, of_operation


def only_predicting(cls, **own):
    """Return a class that shows nothing but `predict`, and fits `cls` with some settings of its own."""

    def construct(self, max_depth=None):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.model = cls(**{"max_depth": self.max_depth, "random_state": 0, **own}).fit(X, y)

    return type(
        "Model", (), {"__init__": construct, "fit": fit, "predict": lambda self, X: self.model.predict(X)}
    )


def capped(cls, most):
    class Faulty(cls):
        def __init__(self, n_estimators, learning_rate, max_depth):
            super().__init__(min(n_estimators, most), learning_rate, max_depth)

    return Faulty


class FewStumps(GuardedAdaBoost):
    def __init__(self, n_estimators):
        super().__init__(min(n_estimators, 200))


class ShallowSums(ResidualTrees):
    def __init__(self, n_estimators, learning_rate, max_depth):
        super().__init__(n_estimators, learning_rate, min(max_depth, 25))


class FewClasses(FromZeroWithFullSteps):
    def predict_proba(self, rows):
        p = super().predict_proba(rows)
        return p[:, np.minimum(np.arange(p.shape[1]), 39)]


class MeanOfTheFirstTrees(ensemble.RandomForestRegressor):
    def predict(self, X):
        return np.mean([member.predict(X) for member in self.estimators_[:100]], axis=0)


class LabelOfTheFirstTrees(ensemble.RandomForestClassifier):
    def predict(self, X):
        return np.mean([member.predict_proba(X) for member in self.estimators_[:100]], axis=0).argmax(axis=1)


class ShallowForest:
    def __init__(self, n_estimators=10, max_depth=10):
        self.model = ensemble.RandomForestClassifier(
            n_estimators, max_depth=min(max_depth, 25), random_state=0
        )

    def fit(self, X, y):
        self.model.fit(X, y)

    def predict(self, X):
        return self.model.predict(X)


CLASSES, NUMBERS = tree.DecisionTreeClassifier, tree.DecisionTreeRegressor
FAULTS = {
    "25 levels": ("decision_tree", "long_chain", only_predicting(CLASSES, max_depth=25)),
    "25 levels of means": ("regression_tree", "long_chain", only_predicting(NUMBERS, max_depth=25)),
    "1500 leaves": ("regression_tree", "many_leaves", only_predicting(NUMBERS, max_leaf_nodes=1500)),
    "200 stumps": ("adaboost", "many_rounds", FewStumps),
    "200 trees": ("gradient_boosting", "squared_many_rounds", capped(ResidualTrees, 200)),
    "200 trees behind labels": ("gradient_boosting", "logistic_many_rounds", capped(LabelsOnly, 200)),
    "25 levels in a sum": ("gradient_boosting", "long_chain", ShallowSums),
    "40 classes": ("gradient_boosting", "many_classes", FewClasses),
    "mean of 100 trees": ("random_forest", "many_averaged", MeanOfTheFirstTrees),
    "vote of 100 trees": ("random_forest", "many_voters", LabelOfTheFirstTrees),
    "25 levels in a forest": ("random_forest", "deep_classes", ShallowForest),
}


def rung(name, ladder_name, top):
    operation, draws = load(name), SeededDraws("rung")
    [ladder] = [ladder for ladder in operation.ladders if ladder.name == ladder_name]
    drawn = (ladder.draw(draws, ladder.top + 1 if top else 17) for _ in range(8))
    typed = (read_inputs(operation.signature, inputs) for inputs in drawn)
    return Case("rung", ladder_name, "core", next(one for one in typed if admits(operation, one, "core")))


@pytest.mark.parametrize(
    ("operation", "ladder", "fault"), [of_operation(row[0], *row, name=name) for name, row in FAULTS.items()]
)
def test_the_top_rung_shows_the_cap_and_a_low_one_passes(operation, ladder, fault):
    assert not first_rejection(operation, fault, among=[rung(operation, ladder, top=False)])
    assert first_rejection(operation, fault, among=[rung(operation, ladder, top=True)])

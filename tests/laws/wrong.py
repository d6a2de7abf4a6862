"""Small wrong implementations, for the laws that no pitfall of a chapter breaks."""

import numpy as np

from mlconform.document.examples import reference_functions

right = reference_functions()


def unweighted_surprises(counts):
    return -np.log2(counts[counts > 0] / counts.sum()).sum()


def penalty_as_c(X, y, penalty):
    return right["ridge"](X, y, 1 / penalty)


def intercept_shrunk(X, y, penalty):
    return right["ridge"](np.c_[np.ones(len(X)), X], y, penalty, fit_intercept=False)["weights"]


def balanced_classes_assumed(y_true, scores):
    pairs = y_true.sum() * (1 - y_true).sum()
    return right["roc_auc"](y_true, scores) * pairs / (len(y_true) / 2) ** 2


def half_forgotten(A, c, start, step, steps):
    return right["gradient_descent"](2 * A, c, start, step, steps)


def ones_count_twice(X, y, penalty=0.0):
    return right["logistic_regression"](X, y, penalty=penalty, sample_weight=1.0 + y)


def through_the_origin(X, y, C):
    mirrored = right["linear_svm"](np.vstack([X, -X]), np.append(y, 1 - y), C / 2)
    return {"weights": mirrored["weights"]}


def largest_inner_product(X, y, k, queries):
    voters = np.argsort(-queries @ X.T)[:, :k]
    return [np.bincount(y[rows]).argmax() for rows in voters]


def first_feature_only(X, y, max_depth=1000):
    return right["regression_tree"](X[:, :1], y, max_depth=max_depth)["predictions"]


def votes_summed(X, y, n_estimators, seed=0):
    mean = right["bagging"](X, y, n_estimators, seed=seed)["probabilities"]
    return {"probabilities": n_estimators * np.asarray(mean)}


def predictions_summed(X, y, n_estimators, regression=False, seed=0):
    mean = right["random_forest"](X, y, n_estimators, regression=regression, seed=seed)["predictions"]
    return {"predictions": n_estimators * np.asarray(mean)}

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import ElasticNet, Lasso

from right import right


def soft(z, threshold):
    return np.sign(z) * np.maximum(np.abs(z) - threshold, 0)


@right("elastic_net")
def split_into_signs(X, y, penalty, l1_ratio, fit_intercept, sample_weight):
    """With w = u - v and u, v >= 0 the objective is smooth."""
    s, d = np.ones(len(y)) if sample_weight is None else sample_weight, X.shape[1]
    l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)

    def objective(theta):
        w = theta[:d] - theta[d:-1]
        errors = X @ w + theta[-1] - y
        pulls = s * errors / s.sum()
        slopes = pulls @ X + l2 * w
        value = pulls @ errors / 2 + l1 * theta[:-1].sum() + l2 * w @ w / 2
        return value, np.concatenate([l1 + slopes, l1 - slopes, [pulls.sum()]])

    bounds = [(0, None)] * (2 * d) + [(None, None) if fit_intercept else (0, 0)]
    theta = minimize(objective, np.zeros(2 * d + 1), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-13).x
    return np.append(theta[-1], theta[:d] - theta[d:-1])


@right("lasso")
def split_with_no_ridge(X, y, penalty, fit_intercept, sample_weight):
    return split_into_signs(X, y, penalty, 1.0, fit_intercept, sample_weight)


def sweeps(X, y, l1, l2, count, still=0.0, free=1):
    """Coordinate descent on half the sum of squares, in X's precision, with the intercept as a column."""
    A = np.insert(X, 0, 1, axis=1)
    gram, pull, theta = A.T @ A, y @ A, np.zeros(A.shape[1], X.dtype)
    for _ in range(count):
        before = theta.copy()
        for j in range(len(theta)):
            c = pull[j] - gram[j] @ theta + gram[j, j] * theta[j]
            theta[j] = c / gram[j, j] if j < free else soft(c, l1) / (gram[j, j] + l2)
        if np.abs(theta - before).max() <= still:
            break
    return theta


@right("lasso", dtype="float32")
def single_sweeps(X, y, penalty):
    return sweeps(np.float32(X), np.float32(y), np.float32(penalty * len(y)), 0, 1000, 1e-6)


@right("elastic_net", dtype="float32")
def single_mixed_sweeps(X, y, penalty, l1_ratio):
    l1, l2 = np.float32(penalty * len(y) * np.array([l1_ratio, 1 - l1_ratio]))
    return sweeps(np.float32(X), np.float32(y), l1, l2, 1000, 1e-6)


@right("lasso", loss_scale="sum")
class StopsWhenStill:
    def __init__(self, alpha=1.0, tol=1e-4, max_iter=1000):
        self.alpha, self.tol, self.max_iter = alpha, tol, max_iter

    def fit(self, X, y):
        self.theta = sweeps(X, y, self.alpha / 2, 0, self.max_iter, self.tol)

    def predict(self, X):
        return self.theta[0] + X @ self.theta[1:]


@right("lasso", loss_scale="half_sum", penalized_intercept="yes")
def counted_sweeps(X, y, penalty, steps=100):
    return sweeps(X, y, penalty, 0, steps, free=0)


@right("elastic_net", loss_scale="mean", ridge_term="whole")
class Proximal:
    def __init__(self, alpha=1.0, l1_ratio=0.5, lr=0.01, n_iters=1000):
        self.alpha, self.l1_ratio, self.lr, self.n_iters = alpha, l1_ratio, lr, n_iters

    def fit(self, X, y):
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), 0.0
        for _ in range(self.n_iters):
            errors = 2 * (self.predict(X) - y) / len(y)
            slopes = errors.dot(X) + 2 * self.alpha * (1 - self.l1_ratio) * self.coef_
            self.coef_ = soft(self.coef_ - self.lr * slopes, self.lr * self.alpha * self.l1_ratio)
            self.intercept_ -= self.lr * errors.sum()

    def predict(self, X):
        return X.dot(self.coef_) + self.intercept_


@right("lasso")
def subgradient(X, y, penalty, step_size=0.01, steps=1000):
    A = np.insert(X, 0, 1, axis=1)
    gram, pull, theta = A.T @ A / len(y), y @ A / len(y), np.zeros(A.shape[1])
    prices = penalty * (np.arange(len(theta)) > 0)
    for _ in range(steps):
        theta -= step_size * (gram.dot(theta) - pull + prices * np.sign(theta))
    return theta


@right("lasso")
def scikit_learn_at_its_defaults(X, y, penalty, fit_intercept, queries):
    model = Lasso(penalty, fit_intercept=fit_intercept).fit(X, y)
    predictions = model.predict(X if queries is None else queries)
    return {"weights": model.coef_, "intercept": model.intercept_, "predictions": predictions}


@right("elastic_net")
def in_random_order(X, y, penalty, l1_ratio):
    return {
        "fitted": ElasticNet(penalty, l1_ratio=l1_ratio, selection="random", random_state=0)
        .fit(X, y)
        .predict(X)
    }

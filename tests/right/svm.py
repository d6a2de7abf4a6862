import itertools

import numpy as np
from scipy.optimize import minimize
from sklearn.svm import SVC

from right import right


def violating_pairs(K, t, C, tolerance):
    """SMO on the most violating pair, in the precision of K."""
    t, alpha, gradient = t.astype(K.dtype), np.zeros(len(t), K.dtype), -np.ones(len(t), K.dtype)
    for _ in range(100_000):
        up, down = np.where(t > 0, C - alpha, alpha), np.where(t > 0, alpha, C - alpha)
        rising, falling = np.where(up > 0, -t * gradient, -np.inf), np.where(down > 0, -t * gradient, np.inf)
        i, j = rising.argmax(), falling.argmin()
        if rising[i] - falling[j] < tolerance:
            break
        step = min((rising[i] - falling[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12), up[i], down[j])
        alpha[i] += t[i] * step
        alpha[j] -= t[j] * step
        gradient += t * step * (K[i] - K[j])
    # Where the intercept is not unique, this is the upper end of its interval.
    return alpha, falling[j]


def gaussian(X, Z, gamma):
    return np.exp(-gamma * ((X[:, None] - Z) ** 2).sum(axis=2))


@right("kernel_svm")
class RbfLabelsOnly:
    def __init__(self, C=1.0, gamma=1.0):
        self.C, self.gamma = C, gamma

    def fit(self, X, y):
        alpha, self.b = violating_pairs(gaussian(X, X, self.gamma), 2 * y - 1, self.C, 1e-3)
        self.X, self.beta = X, alpha * (2 * y - 1)

    def predict(self, X):
        return np.sign(gaussian(X, self.X, self.gamma) @ self.beta + self.b)


@right("kernel_svm", dtype="float32")
def single_duals(X, y, C, gamma):
    X = np.float32(X)
    alpha, intercept = violating_pairs(gaussian(X, X, gamma), 2 * y - 1, C, 1e-4)
    return {"duals": alpha, "intercept": intercept}


@right("linear_svm")
def bare_vector(X, y, C):
    t = np.where(y > 0, 1, -1)
    alpha, intercept = violating_pairs(X @ X.T, t, C, 1e-3)
    return np.append(intercept, (alpha * t) @ X)


@right("linear_svm")
class Subgradient:
    def __init__(self, C=1.0, n_iters=10_000):
        self.C, self.n_iters = C, n_iters

    def fit(self, X, y):
        signed = np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None]
        shrinks = np.append(np.ones(X.shape[1]), 0)
        self.theta, slope = np.zeros((2, signed.shape[1]))
        for rate in np.geomspace(0.01, 1e-6, self.n_iters):
            # Without momentum, it stops up to 10% short where the intercept is large.
            slope = 0.98 * slope + shrinks * self.theta - self.C * ((signed @ self.theta < 1) @ signed)
            self.theta -= rate * slope

    def decision_function(self, X):
        return X @ self.theta[:-1] + self.theta[-1]

    def predict(self, X):
        return (self.decision_function(X) >= 0).astype(int)


@right("linear_svm", hinge="squared")
def smooth_primal(X, y, C):
    signed = np.column_stack([np.ones(len(X)), X]) * (2 * y - 1)[:, None]

    def objective(theta):
        short, w = np.maximum(1 - signed @ theta, 0), np.append(0, theta[1:])
        return w @ w / 2 + C * short @ short, w - 2 * C * short @ signed

    return minimize(objective, np.zeros(signed.shape[1]), jac=True, method="L-BFGS-B", tol=1e-12).x


@right("linear_svm", penalized_intercept="yes")
def box_constrained_dual(X, y, C):
    signed = np.column_stack([np.ones(len(X)), X]) * (2 * y - 1)[:, None]

    def objective(alpha):
        theta = alpha @ signed
        return theta @ theta / 2 - alpha.sum(), signed @ theta - 1

    options = {"jac": True, "method": "L-BFGS-B", "bounds": [(0, C)] * len(y), "tol": 1e-13}
    alpha = np.zeros(len(y))
    # L-BFGS-B can stall on a singular problem, and a restart clears its memory.
    for _ in range(4):
        alpha = minimize(objective, alpha, **options).x
    return {"duals": alpha, "intercept": alpha @ signed[:, 0], "weights": alpha @ signed[:, 1:]}


@right("linear_svm", loss_scale="half_mean", c_multiplies="penalty")
def penalty_on_the_mean(X, y, penalty):
    model = SVC(kernel="linear", C=1 / (2 * penalty * len(y))).fit(X, y)
    return model.coef_[0], model.intercept_[0]


@right("kernel_svm", label_coding="signs")
def takes_signs(X, t, C, gamma):
    if set(t) != {-1, 1}:
        raise ValueError("labels must be -1 and +1")
    alpha, intercept = violating_pairs(gaussian(X, X, gamma), t, C, 1e-3)
    return {"scores": gaussian(X, X, gamma) @ (alpha * t) + intercept}


@right("kernel_svm")
def libsvm_at_its_defaults(X, y, C, kernel, gamma, degree, coef0, queries):
    model = SVC(C=C, kernel=kernel, gamma=gamma or 1, degree=degree or 1, coef0=coef0 or 0).fit(X, y)
    return {"scores": model.decision_function(X if queries is None else queries)}


@right("linear_svm", class_order="first_seen")
def tie_to_second_class_seen(X, y, C, queries):
    scores = SVC(kernel="linear", C=C).fit(X, y).decision_function(X if queries is None else queries)
    return {"scores": scores, "labels": np.where(scores == 0, 1 - y[0], scores > 0)}


@right("linear_svm", dtype="float32")
def single_weights(X, y, C):
    X, t = np.float32(X), np.float32(2 * y - 1)
    alpha, intercept = violating_pairs(X @ X.T, t, C, 1e-4)
    return {"weights": (alpha * t) @ X, "intercept": intercept}


def in_pairs(y, fit_pair):
    """Return each pair's scores, positive for its second class, and the votes."""
    pairs = list(itertools.combinations(range(y.max() + 1), 2))
    scores = np.column_stack([fit_pair(np.isin(y, pair), np.where(y == pair[1], 1, -1)) for pair in pairs])
    votes = sum(np.eye(y.max() + 1)[np.where(column > 0, b, a)] for column, (a, b) in zip(scores.T, pairs))
    return scores, votes


@right("kernel_svm")
def last_of_the_tied_votes(X, y, C, gamma, class_count, queries):
    queries = X if queries is None else queries

    def fit_pair(kept, t):
        alpha, intercept = violating_pairs(gaussian(X[kept], X[kept], gamma), t[kept], C, 1e-3)
        return gaussian(queries, X[kept], gamma) @ (alpha * t[kept]) + intercept

    scores, votes = in_pairs(y, fit_pair)
    if not class_count:
        return {"scores": scores[:, 0]}
    return {"scores": scores, "labels": class_count - 1 - votes[:, ::-1].argmax(axis=1)}


@right("linear_svm")
class AgainstTheRest:
    def __init__(self, C=1.0):
        self.C = C

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        own = self.classes_ if len(self.classes_) > 2 else self.classes_[1:]
        table = np.array([bare_vector(X, y == label, self.C) for label in own])
        self.intercept_, self.coef_ = table[:, 0], table[:, 1:]

    def decision_function(self, X):
        scores = X @ self.coef_.T + self.intercept_
        return scores if len(self.classes_) > 2 else scores[:, 0]

    def predict(self, X):
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else 1 * (scores > 0)]


@right("kernel_svm")
class TalliedVotes:
    """libsvm's pairs, which scikit-learn sums up in one column for each class."""

    def __init__(self, C=1.0, gamma=1.0):
        self.model = SVC(C=C, gamma=gamma)

    def fit(self, X, y):
        self.model.fit(X, y)

    def decision_function(self, X):
        return self.model.decision_function(X)

    def predict(self, X):
        return self.model.predict(X)


def signed_pairs(K, y, C, epsilon, tolerance):
    """SMO on the signed duals themselves, in the precision of K. No step carries a dual across 0."""
    beta, residuals = np.zeros(len(y), K.dtype), y.astype(K.dtype)
    for _ in range(100_000):
        rising = np.where(beta < C, residuals - np.where(beta < 0, -epsilon, epsilon), -np.inf)
        falling = np.where(beta > -C, residuals - np.where(beta > 0, epsilon, -epsilon), np.inf)
        i, j = rising.argmax(), falling.argmin()
        if rising[i] - falling[j] < tolerance:
            break
        room = min(-beta[i] if beta[i] < 0 else C - beta[i], beta[j] if beta[j] > 0 else C + beta[j])
        step = min((rising[i] - falling[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12), room)
        beta[i] += step
        beta[j] -= step
        residuals -= step * (K[i] - K[j])
    return beta, falling[j]


@right("svr")
class RbfTube:
    def __init__(self, C=1.0, epsilon=0.1, gamma=1.0):
        self.C, self.epsilon, self.gamma = C, epsilon, gamma

    def fit(self, X, y):
        self.X = X
        self.beta, self.b = signed_pairs(gaussian(X, X, self.gamma), y, self.C, self.epsilon, 1e-3)

    def predict(self, X):
        return gaussian(X, self.X, self.gamma) @ self.beta + self.b


@right("svr", dtype="float32")
def single_tube(X, y, C, epsilon):
    X = np.float32(X)
    beta, intercept = signed_pairs(X @ X.T, y, np.float32(C), np.float32(epsilon), 1e-4)
    return {"weights": beta @ X, "intercept": intercept, "duals": beta}


@right("svr", hinge="squared")
def smooth_tube(X, y, C, epsilon):
    A = np.column_stack([np.ones(len(X)), X])

    def objective(theta):
        residuals, w = y - A @ theta, np.append(0, theta[1:])
        outside = residuals - np.clip(residuals, -epsilon, epsilon)
        return w @ w / 2 + C * outside @ outside, w - 2 * C * outside @ A

    return minimize(objective, np.zeros(A.shape[1]), jac=True, method="L-BFGS-B", tol=1e-13).x


@right("svr", loss_scale="mean")
class TubeDescent:
    def __init__(self, C=1.0, epsilon=0.1, lr=0.01, epochs=1000):
        self.C, self.epsilon, self.lr, self.epochs = C, epsilon, lr, epochs

    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.epochs):
            errors = X.dot(self.w) + self.b - y
            slopes = self.C / len(y) * np.sign(errors) * (np.abs(errors) > self.epsilon)
            self.w -= self.lr * (self.w + slopes.dot(X))
            self.b -= self.lr * slopes.sum()

    def predict(self, X):
        return X @ self.w + self.b


@right("linear_svm")
class AColumnForEveryClass(AgainstTheRest):
    """It fits two machines even to two classes."""

    def fit(self, X, y):
        self.table = np.array([bare_vector(X, y == label, self.C) for label in np.unique(y)]).T

    def decision_function(self, X):
        return self.table[0] + X @ self.table[1:]

    def predict(self, X):
        return self.decision_function(X).argmax(axis=1)


@right("kernel_svm", loss_scale="mean")
class OnePriceForAllPairs(TalliedVotes):
    def __init__(self, C=1.0, gamma=1.0):
        self.C, self.gamma = C, gamma

    def fit(self, X, y):
        self.model = SVC(C=self.C / len(y), gamma=self.gamma).fit(X, y)

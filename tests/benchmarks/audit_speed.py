"""Times an audit of a right fit against scikit-learn's time to make it, and measures its memory.

    python tests/benchmarks/audit_speed.py [SHARE_OF_THE_ROWS] [NAME...]

Times are CPU seconds on one thread, the least of three where a fit is short. The memory is the peak of what
the audit allocates beyond the data. Any verdict but `conforms` is printed beside it.
"""

import os
import sys
import time
import tracemalloc
import warnings

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import mlconform

COLUMNS = 20
FITS = {
    "least-squares": (LinearRegression(), 1_000_000, "response"),
    "ridge": (Ridge(), 1_000_000, "response"),
    "logistic": (LogisticRegression(), 1_000_000, "labels"),
    "poisson": (PoissonRegressor(), 1_000_000, "counts"),
    "linear-svm": (LinearSVC(), 1_000_000, "labels"),
    "linear-svm-hinge": (LinearSVC(loss="hinge", C=0.01, max_iter=100_000), 1_000_000, "labels"),
    "rbf-svm": (SVC(), 20_000, "labels"),
    "tree-depth-8": (DecisionTreeClassifier(max_depth=8, random_state=0), 100_000, "labels"),
    "tree": (DecisionTreeClassifier(random_state=0), 100_000, "labels"),
}


def made_up(rows, kind):
    """Return normal columns, each correlated 0.5 with the next, and a noisy linear function of them."""
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, COLUMNS))
    for start in range(0, rows, 10_000):
        block = X[start : start + 10_000]
        for column in range(1, COLUMNS):
            block[:, column] = 0.5 * block[:, column - 1] + 0.75**0.5 * block[:, column]
    z = X @ np.cos(np.arange(COLUMNS) ** 2.0)
    if kind == "counts":
        return X, random.poisson(np.exp(z / 5))
    return X, z + random.normal(size=rows) if kind == "response" else (z + random.logistic(size=rows) > 0) * 1


def timed(call):
    times = []
    while len(times) < 3 and sum(times) < 3:
        start = time.process_time()
        result = call()
        times.append(time.process_time() - start)
    return min(times), result


def ten_times(model, X, y):
    """Return ten times the rows, on which the model is still the right fit once its penalty is scaled."""
    settings = model.get_params()
    if isinstance(model, SVC):
        # Rows beyond the margin change nothing, if gamma stays.
        beyond = np.resize(np.setdiff1d(np.arange(len(y)), model.support_), 9 * len(y))
        return model.set_params(gamma=model._gamma), np.vstack([X, X[beyond]]), np.append(y, y[beyond])
    if "C" in settings:
        model.set_params(C=settings["C"] / 10)
    if isinstance(model, Ridge):
        model.set_params(alpha=settings["alpha"] * 10)
    return model, np.tile(X, (10, 1)), np.tile(y, 10)


def memory(model, X, y):
    tracemalloc.start()
    verdict = mlconform.audit(model, X, y).verdict
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return f"{peak:.0f}" + f" ({verdict})" * (verdict != "conforms")


def measure(name, share):
    model, rows, kind = FITS[name]
    X, y = made_up(int(rows * share), kind)
    fitting, _ = timed(lambda: model.fit(X, y))
    auditing, _ = timed(lambda: mlconform.audit(model, X, y))
    times = f"{fitting:.3g}", f"{auditing:.3g}", f"{fitting / auditing:.1f}"
    cells = name, f"{len(y):,}", *times, memory(model, X, y), memory(*ten_times(model, X, y))
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(
        "| Fit | Rows | Fit, s | Audit, s | Times as quick | MB | MB at ten times the rows |\n"
        + "|---" * 7
        + "|"
    )
    for name in sys.argv[2:] or FITS:
        measure(name, float(sys.argv[1]) if sys.argv[1:] else 1.0)

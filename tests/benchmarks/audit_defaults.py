"""Audits default and tight fits on real data sets, raw and standardised, and checks the verdicts.

    python tests/benchmarks/audit_defaults.py [DATA_SET...]

The first table counts the default fits that miss their own optimum. The second holds each verdict to a
yardstick that owes nothing to the audit: the library's own tight fit. Where a default or a spoilt fit is more
than 1.5 limits from that, it must fail, and within half a limit it must not. Right fits of other
inputs, which the audit is not given, must neither fail nor conform if they are that far.
"""

import os
import sys
import warnings
from collections import Counter, defaultdict
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1]))

import lightgbm
import numpy as np
import statsmodels.api as sm
import xgboost
from sklearn import ensemble, tree
from sklearn import linear_model as lm
from sklearn.base import clone
from sklearn.svm import SVC, SVR, LinearSVC

import mlconform
from real_data import CLASSES, RESPONSES, arrays

NEWTON = {"solver": "newton-cholesky", "tol": 1e-12, "max_iter": 500}
PATIENT = {"tol": 1e-12, "max_iter": 100_000}
FEW_TREES = {"n_estimators": 10, "random_state": 0}
# A default model, and the settings that solve it tightly. A tree needs none.
CLASSIFIERS = [
    (lm.LogisticRegression(), NEWTON),
    (LinearSVC(random_state=0), {**PATIENT, "dual": False}),
    (SVC(), {"tol": 1e-8}),
    (lm.SGDClassifier(random_state=0), None),
    (tree.DecisionTreeClassifier(random_state=0), None),
    (ensemble.RandomForestClassifier(**FEW_TREES), None),
    (ensemble.GradientBoostingClassifier(**FEW_TREES), None),
    (xgboost.XGBClassifier(n_jobs=1, **FEW_TREES), None),
    (lightgbm.LGBMClassifier(n_jobs=1, verbose=-1, **FEW_TREES), None),
]
REGRESSORS = [
    (lm.LinearRegression(), {"tol": 1e-15}),
    (lm.Ridge(), {"solver": "svd"}),
    (lm.Lasso(), PATIENT),
    (lm.PoissonRegressor(), NEWTON),
    (SVR(), {"tol": 1e-8}),
    (lm.SGDRegressor(random_state=0), None),
    (tree.DecisionTreeRegressor(random_state=0), None),
    (xgboost.XGBRegressor(n_jobs=1, **FEW_TREES), None),
    (lightgbm.LGBMRegressor(n_jobs=1, verbose=-1, **FEW_TREES), None),
]
MOST_ROWS = 1000


def limits_apart(model, tight, X):
    """Return how far a model is from the tight fit, in multiples of what is material."""
    if isinstance(model, lm.LogisticRegression):
        got, best = (each.decision_function(X).reshape(len(X), -1) for each in (model, tight))
        got, best = (z - z.mean(axis=1, keepdims=True) * (z.shape[1] > 1) for z in (got, best))
        in_scores = np.abs(got - best).max() / np.ptp(best)
        return 100 * max(np.abs(model.predict_proba(X) - tight.predict_proba(X)).max(), in_scores)
    for each in (model, tight):
        each.decision_function_shape = "ovo"
    got, best = (getattr(each, "decision_function", each.predict)(X) for each in (model, tight))
    return 100 * np.abs(got - best).max() / np.ptp(best) if np.ptp(best) > 1e-9 else 1.0


def spoilt(tight, X, y):
    """Yield the fit of a penalty that is twice as strong."""
    settings = tight.get_params()
    for name, factor in (("C", 0.5), ("alpha", 2)):
        if name in settings:
            other = clone(tight).set_params(**{name: settings[name] * factor})
            yield other.fit(X, y).set_params(**{name: settings[name]})


def of_other_inputs(tight, X, y):
    """Yield the fits of all but a tenth of the rows, and of two kinds of row weights."""
    other = clone(tight).set_params(gamma=tight._gamma) if hasattr(tight, "_gamma") else clone(tight)
    kept = np.arange(len(y)) % 10 > 0
    yield clone(other).fit(X[kept], y[kept])
    for weights in (np.random.default_rng(0).exponential(size=len(y)), 1 + 4.0 * (y > np.median(y))):
        yield clone(other).fit(X, y, sample_weight=weights)


def has_converged(model):
    steps = getattr(model, "n_iter_", None)
    return steps is None or not 0 < model.max_iter <= np.max(steps) + 1


def statsmodels_fits(X, y, classifies):
    design = sm.add_constant(X, has_constant="add")
    if not classifies:
        yield "statsmodels OLS", sm.OLS(y, design).fit()
        yield "statsmodels GLM, Poisson", sm.GLM(y, design, sm.families.Poisson()).fit()
    elif y.max() == 1:
        yield "statsmodels GLM, binomial", sm.GLM(y, design, sm.families.Binomial()).fit()


def main(names):
    defaults, agreement = defaultdict(lambda: defaultdict(list)), Counter()
    for name in names:
        for form in ("raw", "standardised"):
            X, y = arrays(name, standardised=form != "raw")
            X, y = (part[:: len(y) // MOST_ROWS + 1] for part in (X, y))
            for title, results in statsmodels_fits(X, y, name in CLASSES):
                defaults[title][form].append((name, mlconform.audit(results, X, y)))
            for model, tightly in CLASSIFIERS if name in CLASSES else REGRESSORS:
                title, usual = type(model).__name__, clone(model).fit(X, y)
                defaults[title][form].append((name, mlconform.audit(usual, X, y)))
                if not tightly:
                    continue
                tight = clone(model).set_params(**tightly).fit(X, y)
                others = list(filter(has_converged, of_other_inputs(tight, X, y)))
                for each in (tight, usual, *spoilt(tight, X, y), *others):
                    apart, report = limits_apart(each, tight, X), mlconform.audit(each, X, y)
                    kind = "material" if apart > 1.5 else "not material" if apart < 0.5 else "borderline"
                    kind = "tight" if each is tight else kind
                    kind = "material, of other inputs" if kind == "material" and each in others else kind
                    agreement[kind, report.verdict] += 1
                    wanted = {
                        "tight": ["conforms"],
                        "material": ["fails"],
                        "material, of other inputs": ["incomplete"],
                        "not material": ["conforms", "fragile"],
                    }
                    if report.verdict not in wanted.get(kind, [report.verdict]):
                        print(
                            f"DISAGREES on {name}, {form}: {kind}, {apart:.3g} limits\n{report}", flush=True
                        )
    print("| Default fit | Raw | Standardised | Fails on |\n|---|---|---|---|")
    for title, forms in defaults.items():
        counts = [
            f"{sum(r.verdict == 'fails' for _, r in found)} of {len(found)}" for found in forms.values()
        ]
        odd = [
            f"{name}{'*' * (form != 'raw')} ({r.verdict}, {r.largest_change or 0:.2g}, {r.labels_changed})"
            for form, found in forms.items()
            for name, r in found
            if not r
        ]
        print(f"| {title} | {' | '.join(counts)} | {', '.join(odd)} |")
    print("\n| Against the tight fit | Verdict | Fits |\n|---|---|---|")
    for (kind, verdict), count in sorted(agreement.items()):
        print(f"| {kind} | {verdict} | {count} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    warnings.showwarning = lambda *details, **more: None
    main(sys.argv[1:] or CLASSES + RESPONSES)

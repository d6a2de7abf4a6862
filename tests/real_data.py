"""Real data sets that ship inside scikit-learn and statsmodels, which credit their sources in each DESCR."""

from functools import cache

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import scale

# For each of statsmodels' sets: its label, and the columns that are left out.
_STATSMODELS = {
    "anes96": ("vote", ["popul", "PID"]),
    "fair": ("affairs", []),
    "spector": ("GRADE", []),
    "modechoice": ("choice", ["individual"]),
    "star98": ("NABOVE", ["NBELOW", "PR50M", "PR50F"]),
    "longley": ("TOTEMP", []),
    "stackloss": ("STACKLOSS", []),
    "scotland": ("YES", []),
    "cpunish": ("EXECUTIONS", []),
    "randhie": ("mdvis", []),
}
CLASSES = ["breast_cancer", "wine", "iris", "digits", "anes96", "fair", "spector", "modechoice"]
RESPONSES = ["diabetes", "star98", "longley", "stackloss", "scotland", "cpunish", "randhie"]


@cache
def frame(name):
    """Return the columns as a data frame, and the labels or the response."""
    if name not in _STATSMODELS:
        raw = {"scaled": False} if name == "diabetes" else {}
        return getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True, **raw)
    import statsmodels.datasets

    label, left_out = _STATSMODELS[name]
    table = getattr(statsmodels.datasets, name).load_pandas().data
    y = (table[label] > 0).astype(int) if name in CLASSES else table[label]
    return table.drop(columns=[label, *left_out], errors="ignore").astype(float), y


def arrays(name, standardised=False):
    X, y = map(np.array, frame(name))
    return np.ascontiguousarray(scale(X) if standardised else X), y

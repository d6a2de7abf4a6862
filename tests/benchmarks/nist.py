"""Correct digits on NIST's certified linear regressions (Statistical Reference Datasets).

Usage: python tests/benchmarks/nist.py FOLDER, where FOLDER holds NIST's .dat files.
"""

import re
import sys
from pathlib import Path

import numpy as np

from mlconform.oracles.least_squares.exact import exact_design, solve
from mlconform_reference.regression import least_squares, polynomial_regression

CERTIFIED_DIGITS = 15


def read(path):
    """Return the certified coefficients by index, the predictors and the response."""
    text = path.read_text()
    certified = {int(index): float(value) for index, value in re.findall(r"^\s+B(\d+)\s+(\S+)", text, re.M)}
    data = np.loadtxt(text.rpartition("Data:")[2].splitlines()[1:])
    return certified, data[:, 1:], data[:, 0]


def digits(found, certified):
    error = np.max(np.abs(found / np.array(list(certified.values())) - 1))
    return -np.log10(max(error, 10.0**-CERTIFIED_DIGITS))


def main(folder):
    print("| Set | Exact oracle | Reference |\n|---|---|---|")
    for path in sorted(Path(folder).glob("*.dat")):
        certified, X, y = read(path)
        intercept, degree = 0 in certified, max(certified) // X.shape[1]
        exact = solve(exact_design(X, intercept=intercept, degree=degree), y).coefficients
        if degree > 1:
            fit = polynomial_regression(X[:, 0], y, degree)
        else:
            fit = least_squares(X, y, fit_intercept=intercept)
        reference = np.append([fit["intercept"]] * intercept, fit["weights"])
        print(f"| {path.stem} | {digits(exact, certified):.1f} | {digits(reference, certified):.1f} |")


if __name__ == "__main__":
    main(sys.argv[1])

"""Times each function of the reference at two sizes ten times apart, to show how its cost grows."""

import os
import time
import warnings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np

from mlconform.chapters import load
from mlconform.document.examples import reference_functions
from mlconform.document.spec import spec
from mlconform.engine.cases import cases_of

REFERENCE = reference_functions()
RANDOM = np.random.default_rng(2027)
# These work on a matrix of all pairs of rows, or grow many trees.
SMALLER = {"linear_svm", "kernel_svm", "bagging", "random_forest", "gradient_descent"}


def seconds(function, *arguments, **keywords):
    """Return the best CPU time of up to five runs, within about two seconds."""
    times = []
    while len(times) < 5 and sum(times) < 2:
        started = time.process_time()
        function(*arguments, **keywords)
        times.append(time.process_time() - started)
    return min(times)


def resized(name, rows):
    """Return the operation's largest core case, with its rows resampled and their numbers made distinct."""
    inputs = max(
        (case for case in cases_of(load(name), seed=7) if case.level == "core"), key=lambda c: c.rows
    ).inputs
    slots = spec().signatures[name].inputs
    along = next(slots[key].dimensions[0] for key in inputs if slots[key].dimensions)
    if name == "split":
        return {**inputs, "rows": np.arange(rows)}
    chosen = RANDOM.integers(0, len(next(inputs[key] for key in inputs if slots[key].dimensions)), rows)
    inputs = dict(inputs)
    for key, slot in slots.items():
        if key in inputs and along in slot.dimensions:
            for axis in (axis for axis, dimension in enumerate(slot.dimensions) if dimension == along):
                inputs[key] = inputs[key].take(chosen, axis)
            if (
                slot.element == "float"
                and name not in ("id3_tree", "gradient_descent")
                and key not in ("y", "sample_weight")
            ):
                inputs[key] = inputs[key] * RANDOM.uniform(0.99, 1, inputs[key].shape)
    return inputs


def main():
    warnings.simplefilter("ignore")
    print("| Operation | Rows | Time | At ten times the rows | Growth |\n|---|---|---|---|---|")
    for name in spec().signatures:
        rows = 200 if name in SMALLER else 10_000
        small, large = (seconds(REFERENCE[name], **resized(name, size)) for size in (rows, 10 * rows))
        print(f"| `{name}` | {rows:,} | {small * 1e3:.2f} ms | {large * 1e3:.1f} ms | {large / small:.0f} |")


if __name__ == "__main__":
    main()

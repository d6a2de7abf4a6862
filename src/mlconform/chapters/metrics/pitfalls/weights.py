"""Mistakes with row weights, which every metric of classes can make."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.metrics import operations as ops
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.operation import Operation
from mlconform_reference import metrics as right


def _add_weight_pitfalls(metric: Operation, correct: Callable[..., Any]) -> None:
    @metric.pitfall("row_weights")
    def weights_ignored(y_true: Ints, output: Floats, sample_weight: Floats | None = None) -> Any:
        """The row weights are accepted and then ignored.

        Every count is a sum of weights, above the line and below it.
        """
        return correct(y_true, output)

    @metric.pitfall("row_weights", "weight_unit")
    def weights_rounded_up(y_true: Ints, output: Floats, sample_weight: Floats | None = None) -> Any:
        """The row weights are rounded up to whole numbers.

        Repeating rows is right for whole weights only. Add the weights up as floats.
        """
        whole = None if sample_weight is None else np.ceil(sample_weight)
        return correct(y_true, output, sample_weight=whole)


for _metric in ops.METRICS:
    _add_weight_pitfalls(_metric, getattr(right, _metric.name))

"""Plausible wrong implementations."""

from mlconform.chapters.metrics.pitfalls import labels, rankings, regression, weights

__all__ = ["labels", "rankings", "regression", "weights"]

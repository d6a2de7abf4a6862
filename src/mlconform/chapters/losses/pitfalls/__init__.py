"""Plausible wrong implementations."""

from mlconform.chapters.losses.pitfalls import forecasts, margins, medians, residuals

__all__ = ["forecasts", "margins", "medians", "residuals"]

"""Plausible wrong implementations."""

from mlconform.chapters.forests.pitfalls import combining, ensembles

__all__ = ["combining", "ensembles"]

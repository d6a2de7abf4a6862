"""Plausible wrong implementations."""

from mlconform.chapters.trees.pitfalls import id3, pruning, thresholds

__all__ = ["id3", "pruning", "thresholds"]

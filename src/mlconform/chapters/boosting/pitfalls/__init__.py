"""Plausible wrong implementations."""

from mlconform.chapters.boosting.pitfalls import cascades, gradients, newton, votes

__all__ = ["cascades", "gradients", "newton", "votes"]

"""Bagged trees: each on its sample, and the samples by their statistics."""

"""Sparse fits."""

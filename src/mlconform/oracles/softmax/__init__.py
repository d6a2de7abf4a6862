"""Softmax regression, against a certified minimiser."""

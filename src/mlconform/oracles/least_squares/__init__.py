"""Least squares, ridge and polynomial fits, against the exact minimiser."""

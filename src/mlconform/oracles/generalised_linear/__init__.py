"""Logistic and Poisson regression, against a certified minimiser."""

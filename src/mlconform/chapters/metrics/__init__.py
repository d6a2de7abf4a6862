"""Metrics of labels and of rankings, and the coefficient of determination."""

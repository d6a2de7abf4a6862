"""Audits a fitted model: whether it is the fit that its settings define, and how much any error matters."""

"""Reads a fitted model for an audit: the problem that its settings define, and the answer that it holds."""

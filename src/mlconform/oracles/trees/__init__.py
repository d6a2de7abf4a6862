"""Greedy trees, node by node."""

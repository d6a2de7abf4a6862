"""Boosted ensembles, round by round."""

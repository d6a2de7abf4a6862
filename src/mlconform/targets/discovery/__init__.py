"""Finds what may be an implementation in a folder of scripts and notebooks, without running any of it."""

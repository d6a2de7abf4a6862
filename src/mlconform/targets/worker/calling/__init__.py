"""Calls a function or class as a binding says."""

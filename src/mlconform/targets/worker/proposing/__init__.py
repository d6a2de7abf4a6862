"""Reads a function's or class's signatures, and lists the bindings that are worth trying, likeliest first."""

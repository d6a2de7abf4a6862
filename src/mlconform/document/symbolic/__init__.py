"""The arithmetic of proofs: sums of any length, and the signs of expressions. All of it needs SymPy."""

"""What to ask a model for each operation, in the spec's names. A plain fit needs no driver of its own."""

"""Reads the patterns of --only."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.spelling import suggestion


def select(patterns: Sequence[str]) -> list[str]:
    """Return the requirement ids that match. A bare operation or chapter name stands for all of its own."""
    rules = spec().requirements
    chosen: set[str] = set() if patterns else set(rules)
    for pattern in patterns:
        matching = {
            rule.id for rule in rules.values() if fnmatchcase(rule.id, pattern) or rule.operation == pattern
        }
        matching = matching or {
            r.id for r in rules.values() if spec().signatures[r.operation].chapter == pattern
        }
        if not matching:
            known = [*rules, *(f"{name}.*" if "*" in pattern else name for name in spec().signatures)]
            raise UsageError(f"No requirement matches {pattern}.{suggestion(pattern, known)}")
        chosen |= matching
    return [rule for rule in rules if rule in chosen]


def named_operations(patterns: Sequence[str]) -> set[str]:
    """Return the operations that are spelt out, as in `softmax` and `softmax.*`, and so must be there."""
    return {pattern.partition(".")[0] for pattern in patterns} & spec().signatures.keys()

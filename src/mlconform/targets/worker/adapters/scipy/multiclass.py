from __future__ import annotations

from typing import Any

from scipy import special, stats

log_softmax = special.log_softmax


def logsumexp(scores: Any) -> Any:
    return special.logsumexp(scores)


def relative_entropy(p: Any, q: Any) -> Any:
    return stats.entropy(p, q, base=2)

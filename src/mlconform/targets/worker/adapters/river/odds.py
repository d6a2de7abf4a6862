from __future__ import annotations

from typing import Any

from river import utils


def sigmoid(z: Any) -> Any:
    return [utils.math.sigmoid(score) for score in z.tolist()]


def softmax(scores: Any) -> Any:
    return list(utils.math.softmax(dict(enumerate(scores.tolist()))).values())

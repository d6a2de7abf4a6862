"""Reads a booster from the JSON that XGBoost saves it as."""

from __future__ import annotations

import json
from typing import Any

import numpy as np


def saved_model(booster: Any) -> tuple[dict[str, Any], float]:
    """Return the trees or weights, and the first class's starting score, which is saved as a prediction."""
    learner = json.loads(booster.save_raw("json"))["learner"]
    start = float(learner["learner_model_param"]["base_score"].strip("[]").split(",")[0])
    objective = learner["objective"]["name"]
    if objective == "binary:logistic":
        start = np.log(start / (1 - start))
    elif objective == "count:poisson":
        start = np.log(start)
    return learner["gradient_booster"]["model"], start

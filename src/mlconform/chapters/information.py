"""Amounts of information: the unit that the variant `log_base` names, and the scale of their rounding."""

import math

from mlconform.vocabulary.operation import Trial

_NATS_IN_A_UNIT = {"2": math.log(2), "e": 1.0, "10": math.log(10)}


def units_in_a_nat(trial: Trial) -> float:
    return 1 / _NATS_IN_A_UNIT[trial.conventions["log_base"]]


def units_in_a_bit(trial: Trial) -> float:
    return _NATS_IN_A_UNIT["2"] / _NATS_IN_A_UNIT[trial.conventions["log_base"]]


def entropy_scale(rows: int) -> float:
    """Admit log2(n) - sum(c log2(c)) / n, whose two terms cancel."""
    return 1 + math.log2(rows)

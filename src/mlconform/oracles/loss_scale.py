"""The convention `loss_scale`: whether a penalty stands beside the sum of the losses, their mean, or half."""


def loss_divisor(loss_scale: str, total_weight: float) -> float:
    """Return what the summed losses are divided by. Multiplying the penalty by it gives the same optimum."""
    return {"sum": 1, "mean": total_weight, "half_sum": 2, "half_mean": 2 * total_weight}[loss_scale]

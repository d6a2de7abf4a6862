import math

import numpy as np

from right import right


@right("zero_one_loss")
def zero_is_right(margins):
    return margins < 0


@right("zero_one_loss")
def zero_is_a_coin_toss(margins):
    return (1 - np.sign(margins)) / 2


@right("hinge_loss")
def through_absolute_value(margins):
    return (1 - margins + abs(1 - margins)) / 2


@right("hinge_loss", dtype="float32")
def single_hinge(margins):
    return np.maximum(1 - np.float32(margins), 0)


@right("hinge_subgradient")
def left_slope(margin):
    return -1 if margin <= 1 else 0


@right("hinge_subgradient")
def any_slope_at_the_kink(margins):
    return -np.heaviside(1 - margins, 1 / len(margins))


@right("logistic_loss")
def scalar_logistic(margin):
    return math.log(1 + math.exp(-margin))


@right("logistic_loss")
def logarithm_of_complement(margins):
    return -np.log(1 - 1 / (1 + np.exp(margins)))


@right("logistic_loss", log_base="2")
def logistic_in_bits(margins):
    return np.log2(1 + np.exp(-margins))


@right("logistic_loss", dtype="float32")
def single_logistic(margins):
    return np.log(1 + np.exp(-np.float32(margins)))


@right("logistic_gradient")
def slope_through_tanh(margins):
    return (np.tanh(margins / 2) - 1) / 2


@right("logistic_gradient", log_base="10")
def slope_in_digits(margins):
    return slope_through_tanh(margins) / math.log(10)


@right("log_loss")
def one_line(y, p, sample_weight=None):
    return -np.average(y * np.log(p) + (1 - y) * np.log(1 - p), weights=sample_weight)


@right("log_loss")
def scalar_log_loss(y, p):
    return -sum(math.log(1 - abs(label - chance)) for label, chance in zip(y, p)) / len(y)


@right("log_loss", clip="1e-15")
def clipped_both_ways(y, p):
    return one_line(y, np.clip(p, 1e-15, 1 - 1e-15))


@right("log_loss", clip="1e-12")
def floored(y, p):
    return -np.log(np.maximum(np.where(y, p, 1 - p), 1e-12)).mean()


@right("log_loss", clip="eps", log_base="2", reduction="sum")
def total_bits(y, p, sample_weight=None):
    eps = np.finfo(float).eps
    rows = len(y) if sample_weight is None else sample_weight.sum()
    return one_line(y, np.clip(p, eps, 1 - eps), sample_weight) * rows / math.log(2)


@right("log_loss", dtype="float32")
def single_log_loss(y, p):
    return one_line(np.float32(y), np.float32(p))


@right("mean_squared_error")
def from_dot_products(y, predicted):
    return (y @ y - 2 * y @ predicted + predicted @ predicted) / len(y)


@right("mean_squared_error", reduction="sum")
def squared_norm(y, predicted, sample_weight=1):
    return np.linalg.norm(np.sqrt(sample_weight) * (y - predicted)) ** 2


@right("mean_squared_error", reduction="half_sum")
def half_the_sum(y, predicted):
    return squared_norm(y, predicted) / 2


@right("mean_squared_error", reduction="half_mean")
def half_the_mean(y, predicted):
    return half_the_sum(y, predicted) / len(y)


@right("mean_squared_error", dtype="float32")
def single_squares(y, predicted):
    return sum((np.float32(y) - np.float32(predicted)) ** 2) / len(y)


@right("mean_absolute_error")
def larger_less_smaller(y, predicted, sample_weight=None):
    larger, smaller = np.average([np.maximum(y, predicted), np.minimum(y, predicted)], 1, sample_weight)
    return larger - smaller


@right("mean_absolute_error", reduction="sum")
def city_blocks(y, predicted):
    return np.linalg.norm(y - predicted, 1)


@right("zero_one_loss", dtype="float32")
def single_mistakes(margins):
    return np.heaviside(-np.float32(margins), 1)


@right("hinge_subgradient", dtype="float32")
def single_hinge_slope(margins):
    return -np.heaviside(1 - np.float32(margins), 0)


@right("logistic_gradient", dtype="float32")
def single_logistic_slope(margins):
    return -1 / (1 + np.exp(np.float32(margins)))


@right("mean_absolute_error", dtype="float32")
def single_sizes(y_true, y_pred):
    return sum(np.abs(np.float32(y_true) - np.float32(y_pred))) / len(y_true)


@right("root_mean_squared_error")
def length_over_root_of_rows(y, predicted):
    return math.dist(y, predicted) / math.sqrt(len(y))


@right("root_mean_squared_error")
def root_of_the_expansion(y, predicted, sample_weight=None):
    terms = np.average([y**2, -2 * y * predicted, predicted**2], 1, sample_weight)
    return math.sqrt(max(terms.sum(), 0))


@right("root_mean_squared_error", dtype="float32")
def single_root(y, predicted):
    return np.sqrt(single_squares(y, predicted))


@right("brier_score")
def class_by_class(y, p, sample_weight=None):
    return np.average(y * (1 - 2 * p) + p**2, weights=sample_weight)


@right("brier_score", scored_classes="both")
def over_both_classes(y, p):
    return ((np.eye(2)[y] - np.column_stack([1 - p, p])) ** 2).sum(axis=1).mean()


@right("brier_score", dtype="float32")
def single_brier(y, p):
    return single_squares(y, p)


@right("weighted_median")
def midpoint_of_a_tie(values, weights):
    pairs = sorted(pair for pair in zip(values, weights / weights.sum()) if pair[1])
    running = 0
    for place, (value, share) in enumerate(pairs):
        running += share
        if running >= 0.5:
            return (value + pairs[place + 1][0]) / 2 if running == 0.5 else value
    raise AssertionError


@right("weighted_median")
def upper_median_by_selection(values, weights):
    half, above = weights.sum() / 2, 0
    while np.ptp(values):
        upper = values > (values.min() + values.max()) / 2
        if above + weights[upper].sum() >= half:
            values, weights = values[upper], weights[upper]
        else:
            values, weights, above = values[~upper], weights[~upper], above + weights[upper].sum()
    return values[0]


@right("weighted_median", dtype="float32")
def single_median(values, weights):
    return midpoint_of_a_tie(np.float32(values), np.float32(weights))

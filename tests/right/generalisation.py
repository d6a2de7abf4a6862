import itertools
import random
import statistics

import numpy as np

from right import right


@right("standardize")
def plain(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


@right("standardize")
def one_pass(X, queries):
    mean = sum(X / len(X))
    scale = np.sqrt(sum(X**2 / len(X)) - mean**2)
    return [(rows - mean) / np.where(scale > 0, scale, np.inf) for rows in (X, queries)]


@right("standardize")
def queries_only(X, queries):
    return (queries - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-12)


@right("standardize", ddof="1")
def sample_deviation(X):
    means, scales = ([f(column) for column in X.T.tolist()] for f in (statistics.fmean, statistics.stdev))
    return [[(x - m) / s for x, m, s in zip(row, means, scales)] for row in X.tolist()], means, scales


@right("standardize", dtype="float32")
class SingleScaler:
    def fit(self, X):
        self.mean_, self.std = np.float32(X).mean(axis=0, keepdims=True), np.float32(X).std(axis=0)

    def transform(self, X):
        return np.where(self.std > 0, (np.float32(X) - self.mean_) / self.std, X)


@right("split")
def floors(rows, validation_share, test_share, seed=None):
    dealt = random.Random(seed).sample(rows.tolist(), len(rows))
    train, validation = (
        int(len(rows) * (1 - validation_share - test_share)),
        int(len(rows) * validation_share),
    )
    return dealt[:train], dealt[train : train + validation], dealt[train + validation :]


@right("split")
def fixed_stream_sorted(rows, validation_share, test_share):
    rank = np.random.RandomState(42).rand(len(rows)).argsort() / len(rows)
    part = np.digitize(rank, [test_share, test_share + validation_share])
    return {"test": rows[part == 0], "validation": rows[part == 1], "train": rows[part == 2]}


@right("split")
def congruential(rows, validation_share, test_share, seed):
    dealt = list(rows)
    for i in range(len(rows) - 1, 0, -1):
        seed = (1664525 * seed + 1013904223) % 2**32
        j = seed * (i + 1) >> 32
        dealt[i], dealt[j] = dealt[j], dealt[i]
    return in_order(np.array(dealt), validation_share, test_share)


@right("split", shuffle="no")
def in_order(rows, validation_share, test_share):
    cuts = np.array([1 - validation_share - test_share, 1 - test_share]) * len(rows)
    return np.split(rows, np.ceil(cuts).astype(int))


@right("generalization_gap")
def one_sum(train_losses, test_losses):
    return sum([*(test_losses / len(test_losses)), *(-train_losses / len(train_losses))])


@right("generalization_gap", dtype="float32")
def single_gap(train_losses, test_losses):
    return np.float32(test_losses).mean() - np.float32(train_losses).mean()


@right("select_hyperparameter")
def last_of_the_best(validation_errors):
    return min(reversed(range(len(validation_errors))), key=validation_errors.item)


@right("select_hyperparameter")
def any_of_the_best(validation_errors, test_errors):
    index = random.choice(np.flatnonzero(validation_errors == validation_errors.min()).tolist())
    return {"index": index, "test_error": test_errors[index]}


@right("select_hyperparameter")
def ties_by_training_error(validation_errors, train_errors, test_errors):
    return np.lexsort([-train_errors, validation_errors])[0]


@right("select_hyperparameter", dtype="float32")
def single_choice(validation_errors):
    return np.float32(validation_errors).argmin()


@right("min_max_scale")
def plain_range(X):
    return (X - X.min(axis=0)) / (X.max(axis=0) - X.min(axis=0))


@right("min_max_scale")
class OneProductAndOneSum:
    def __init__(self, feature_range=(0, 1)):
        self.low, self.high = feature_range

    def fit(self, X):
        self.data_min_, self.data_range_ = X.min(axis=0), np.ptp(X, axis=0)
        self.scale_ = (self.high - self.low) / np.where(self.data_range_ > 0, self.data_range_, 1)
        self.min_ = self.low - self.data_min_ * self.scale_
        return self

    def transform(self, X):
        return X * self.scale_ + self.min_

    def fit_transform(self, X):
        return self.fit(X).transform(X)

    def inverse_transform(self, Z):
        return Z / self.scale_ - self.min_ / self.scale_


@right("min_max_scale")
def constants_in_the_middle(X):
    least, greatest = ([f(column) for column in X.T.tolist()] for f in (min, max))
    rows = [
        [(x - a) / (b - a) if b > a else 0.5 for x, a, b in zip(row, least, greatest)] for row in X.tolist()
    ]
    return rows, least, greatest


@right("min_max_scale", usual_range="symmetric")
def around_zero(X):
    return (2 * X - X.min(axis=0) - X.max(axis=0)) / np.ptp(X, axis=0)


@right("min_max_scale", outside_range="clipped")
def interpolated(X, queries):
    return np.transpose([np.interp(new, [old.min(), old.max()], [0, 1]) for old, new in zip(X.T, queries.T)])


@right("min_max_scale", dtype="float32")
def single_range(X):
    return plain_range(np.float32(X))


@right("k_fold")
def dealt_like_cards(rows, n_folds):
    return np.arange(len(rows)) % n_folds + 1


@right("k_fold")
def pairs_of_positions(rows, n_folds, shuffle=True, seed=None):
    order = random.Random(seed).sample(range(len(rows)), len(rows)) if shuffle else list(range(len(rows)))
    cuts = [len(rows) * fold // n_folds for fold in range(n_folds + 1)]
    for start, stop in itertools.pairwise(cuts):
        yield order[:start] + order[stop:], order[start:stop]


@right("k_fold")
def always_shuffled(rows, n_folds, seed=7):
    dealt = np.random.RandomState(seed).permutation(rows)
    return [dealt[fold::n_folds] for fold in range(n_folds)]


@right("k_fold", remainder="one_fold")
def last_fold_takes_the_rest(rows, n_folds):
    return np.split(rows, len(rows) // n_folds * np.arange(1, n_folds))


@right("k_fold", pair_order="validation_first")
def fold_comes_first(rows, n_folds):
    return [pair[::-1] for pair in pairs_of_positions(rows, n_folds, shuffle=False)]

"""The inputs on which boosting and the cascade are checked."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlconform.chapters.boosting.close_calls import with_close_calls
from mlconform.chapters.boosting.stages import read_answers
from mlconform.chapters.common import MOST_CLASSES, MOST_COLUMNS, MOST_ROWS, SCALES, features
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.boosting.sums import TreeSum
from mlconform.oracles.boosting.votes import AdaBoost
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Operation, operation

adaboost, gradient_boosting, newton_boosting, cascade = map(
    operation, ["adaboost", "gradient_boosting", "newton_boosting", "cascade"]
)

CORE_SIZE, CORE_GAP, CORE_ROUNDS, CORE_BINS = 1e3, 1e-3, 320, 255


def _rows(draw: Draws, rows: int, columns: int) -> Floats:
    """Return features with two decimals, or on the coarser grid that keeps many rows within 255 values."""
    X = features(draw, rows, columns)
    return np.round(X, 2 if rows <= CORE_BINS else 1) + 0.0


def _tall_rows(draw: Draws, rows: int) -> Floats:
    """Return rows in the order of one column, so that the last ones are not like the rest."""
    X = np.round(draw.bell((rows, 2)) * 512) / 512
    return X[np.argsort(X[:, 0], kind="stable")]


def _wide_rows(draw: Draws, columns: int) -> tuple[Floats, Floats]:
    """Return many columns, and a signal in the last one and in one other."""
    X = np.round(draw.bell((36, columns)), 2)
    return X, 2 * X[:, -1] + X[:, draw.integer(0, columns - 1)] + draw.bell(len(X))


def _even_features(draw: Draws, tenths: int) -> tuple[Floats, Ints]:
    """All columns matter alike, so the members differ, and their sum takes thousands of values."""
    X = draw.integers(-3, 4, (draw.integer(100, 140), 16)).astype(float)
    signal = X.sum(axis=1) + 2 * draw.bell(len(X))
    return X, 1 * (signal > np.sort(signal)[len(X) * tenths // 10])


def _many_classes(draw: Draws, classes: int) -> tuple[Floats, Ints]:
    """The last classes are the largest, so that stumps name them."""
    y = np.repeat(np.arange(classes), 2 + np.maximum(np.arange(classes) - classes + 5, 0) * 3)
    return np.round(np.column_stack([y / 8, y % 3]) + draw.bell((len(y), 2)) / 4, 2), y


def _queries(draw: Draws, X: Floats, recombined: int) -> Floats:
    """Return the rows, or the last of many, then new mixtures of their values, then rows off the grid."""
    picks = draw.integers(0, len(X) - 1, (recombined + 4, X.shape[1]))
    mixed = np.take_along_axis(X, picks, axis=0)
    mixed[-4:] += draw.integers(-8, 8, (4, X.shape[1])) / 2
    return np.vstack([X[-48:], mixed])


def _signal(draw: Draws, X: Floats) -> Floats:
    """Return a trend, an interaction and noise."""
    trend = combine(X, draw.uniform(-1, 1, X.shape[1]))
    return trend + draw.number(0, 1) * X[:, 0] * X[:, -1] + draw.choice([0.5, 1, 2]) * draw.bell(len(X))


def _labels(draw: Draws, X: Floats) -> Ints:
    signal = _signal(draw, X)
    return (signal > np.sort(signal)[len(X) * draw.integer(3, 6) // 10]).astype(np.int64)


def _classes(draw: Draws, X: Floats, classes: int) -> Ints:
    """Return classes of unequal sizes along a noisy signal, with their labels in no order."""
    ranks = np.argsort(np.argsort(_signal(draw, X), kind="stable"))
    ends = np.cumsum(draw.integers(2, 5, classes))
    return draw.permutation(classes)[np.searchsorted(ends * len(X), ranks * ends[-1], side="right")]


def has_several_classes(inputs: Inputs) -> bool:
    return bool(inputs.get("loss", "logistic") == "logistic" and inputs["y"].max() > 1)


def is_absolute(inputs: Inputs) -> bool:
    return bool(inputs.get("absolute_error"))


def _weights(draw: Draws, rows: int) -> Floats:
    return draw.integers(1, 4, rows).astype(float) if draw.integer(0, 1) else draw.uniform(0.5, 4, rows)


def _is_valid(inputs: Inputs) -> bool:
    X, y = inputs["X"], inputs["y"]
    loss = inputs.get("loss", "logistic")
    prices = [inputs.get(name, 0) for name in ("penalty", "split_cost", "min_child_weight")]
    classes = np.unique(y)
    has_every_label = len(classes) > 1 and np.array_equal(classes, np.arange(len(classes)))
    return bool(
        (loss == "squared" or (loss == "logistic" and has_every_label and not is_absolute(inputs)))
        and (
            "class_count" not in inputs
            or (has_several_classes(inputs) and inputs["class_count"] == len(classes))
        )
        and min(inputs["rounds"], inputs.get("max_depth", 1)) >= 1
        and 0 < inputs.get("learning_rate", 1) <= 1
        and weights_of(inputs, len(y)).min() > 0
        and min(prices) >= 0
        and ("loss" in inputs or (X[0] != X).any())
    )


def _is_ordinary(inputs: Inputs) -> bool:
    X, s = inputs["X"], weights_of(inputs, len(inputs["y"]))
    gaps = np.diff(np.sort(X, axis=0), axis=0)
    return bool(
        max(np.abs(X).max(), np.abs(inputs["y"]).max()) <= CORE_SIZE
        and not ((gaps > 0) & (gaps < CORE_GAP)).any()
        and 0.5 <= s.min() <= s.max() <= 4
        and inputs["rounds"] <= CORE_ROUNDS
        and has_several_classes(inputs) == ("class_count" in inputs)
        and ("penalty" not in inputs or (gaps > 0).sum(axis=0).max() < CORE_BINS)
        and (inputs.get("loss") != "logistic" or TreeSum(inputs).stays_ordinary(inputs["rounds"]))
    )


for _fit in (adaboost, gradient_boosting, newton_boosting):
    _fit.preconditions(_is_valid)
    _fit.core_domain(_is_ordinary)
    _fit.reader(read_answers)


def is_separable(inputs: Inputs) -> bool:
    """Say whether one stump fits every row."""
    if has_several_classes(inputs):
        return False
    zeros, ones = (inputs["X"][inputs["y"] == label] for label in (0, 1))
    return bool(((zeros.max(axis=0) < ones.min(axis=0)) | (ones.max(axis=0) < zeros.min(axis=0))).any())


def _encode_labels(inputs: Inputs, labels: str) -> Inputs:
    is_signed = labels == "signed" and not has_several_classes(inputs)
    return {**inputs, "y": 2 * inputs["y"] - 1} if is_signed else inputs


adaboost.convention("labels", encode=_encode_labels)
adaboost.convention("several_votes", applies=has_several_classes)
adaboost.convention("zero_error", applies=is_separable, lenient=True)
adaboost.convention("half_error", applies=lambda i: AdaBoost(i).first_error() > 0.5 - 1e-4, lenient=True)


def _vote(draw: Draws, X: Floats, rounds: int, **settings: Any) -> Inputs:
    return {"X": X, "y": _labels(draw, X), "rounds": rounds, "queries": _queries(draw, X, 24), **settings}


@adaboost.exhaustive
def five_points() -> Iterator[Inputs]:
    for number, y in enumerate(itertools.product([0, 1], repeat=4)):
        queries = np.c_[[0, 1, 2, 3, 4, -1, 0.5, 1.5, 2.5, 3.5, 5]]
        yield {"X": queries[:5], "y": (number % 2, *y), "rounds": 1 + number % 3, "queries": queries}


@adaboost.exhaustive
def no_better_than_chance() -> Iterator[Inputs]:
    yield {"X": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 1, 1, 0], "rounds": 2}
    yield {"X": np.c_[[0, 0, 0, 1, 1, 1]], "y": [0, 0, 1, 0, 1, 1], "rounds": 3}


@adaboost.family(36)
def noisy_labels(draw: Draws) -> Inputs:
    return _vote(draw, _rows(draw, draw.integer(8, 40), draw.integer(1, 4)), draw.integer(1, 8))


@adaboost.family(6)
def separable(draw: Draws) -> Inputs:
    inputs = _vote(draw, X := _rows(draw, draw.integer(2, 12), 2), draw.integer(1, 4))
    column = X[:, draw.integer(0, 1)] * draw.choice([-1, 1])
    return {**inputs, "y": (column > draw.choice(column.tolist())).astype(np.int64)}


@adaboost.family(8)
def few_mistakes(draw: Draws) -> Inputs:
    """The first error is small, which shows a clip or a large guard."""
    inputs = _vote(draw, X := _rows(draw, draw.choice([60, 120, 250]), 2), draw.integer(3, 9))
    return {**inputs, "y": (X[:, 1] > 0) ^ (np.arange(len(X)) >= len(X) - draw.integer(1, 3))}


@adaboost.family(10)
def slow_learning(draw: Draws) -> Inputs:
    X = _rows(draw, draw.integer(10, 30), draw.integer(1, 3))
    return _vote(draw, X, draw.integer(2, 6), learning_rate=draw.in_turn([0.1, 0.5, 0.75, 0.01]))


@adaboost.family(10)
def weighted(draw: Draws) -> Inputs:
    X = _rows(draw, draw.integer(6, 24), draw.integer(1, 3))
    return _vote(draw, X, draw.integer(1, 5), sample_weight=_weights(draw, len(X)))


@adaboost.family(4)
def close_votes(draw: Draws) -> Inputs:
    X, y = _even_features(draw, 5)
    rate = draw.in_turn([1.0, 1.0, 1.0, 0.5])
    return with_close_calls({"X": X, "y": y, "rounds": draw.integer(18, 24), "learning_rate": rate})


@adaboost.family(2)
def close_votes_after_few_mistakes(draw: Draws) -> Inputs:
    X = np.round(draw.bell((240, 5)), 2)
    y = (X[:, 0] > 0) ^ (np.abs(X[:, 0]) >= np.sort(np.abs(X[:, 0]))[-draw.in_turn([1, 2])])
    return with_close_calls({"X": X, "y": y * 1, "rounds": 20, "learning_rate": 1.0})


@adaboost.family(16)
def three_or_more_classes(draw: Draws) -> Inputs:
    classes = draw.in_turn([3, 3, 4, 7])
    X = _rows(draw, draw.integer(4, 9) * classes, draw.in_turn([1, 2, 3, 4, 30]))
    weights = {"sample_weight": _weights(draw, len(X))} if draw.integer(0, 3) == 0 else {}
    inputs = _vote(draw, X, draw.integer(1, 9), learning_rate=draw.choice([1.0, 1.0, 1.0, 0.5]), **weights)
    return {**inputs, "y": _classes(draw, X, classes), "class_count": classes}


@adaboost.exhaustive
def three_classes_on_a_line() -> Iterator[Inputs]:
    for y in ((0, 1, 2), (0, 0, 0, 1, 1, 2), (2, 0, 1, 0, 2, 1, 1)):
        for rounds in (1, 4):
            yield {"X": np.c_[range(len(y))], "y": y, "rounds": rounds, "class_count": 3}


@adaboost.ladder("columns", top=MOST_COLUMNS)
def wide(draw: Draws, size: int) -> Inputs:
    X, signal = _wide_rows(draw, size)
    return {**_vote(draw, X, 4), "y": signal > 0}


@adaboost.ladder("members", top=300)
def many_rounds(draw: Draws, size: int) -> Inputs:
    """One clear cut leaves no tie in the first round, and the noise keeps later members useful."""
    X = np.round(draw.bell((150, 3)), 2)
    y = (X[:, 0] > 0) ^ (draw.permutation(len(X)) % 4 == 0)
    return {**_vote(draw, X, size, queries=_queries(draw, X, 400)), "y": y}


@adaboost.ladder("rows", top=MOST_ROWS)
def many_values(draw: Draws, size: int) -> Inputs:
    X = _tall_rows(draw, size)
    return _vote(draw, X, 5, queries=np.vstack([_queries(draw, X, 24), X[:: size // 512 + 1]]))


@adaboost.ladder("classes", top=MOST_CLASSES)
def many_classes(draw: Draws, size: int) -> Inputs:
    X, y = _many_classes(draw, size)
    return {**_vote(draw, X, 5), "y": y, "class_count": size}


def _add_sum_families(fit: Operation, extra: Callable[[Draws], Inputs]) -> Callable[..., Inputs]:
    def problem(draw: Draws, X: Floats | None = None, loss: str = "", **settings: Any) -> Inputs:
        X = _rows(draw, draw.integer(6, 24), draw.integer(1, 3)) if X is None else X
        loss = loss or draw.choice(["squared", "logistic"])
        y = _labels(draw, X) if loss == "logistic" else _signal(draw, X) + draw.number(-5, 5)
        return {
            "X": X,
            "y": y,
            "loss": loss,
            "rounds": draw.integer(1, 4),
            "learning_rate": draw.choice([0.01, 0.1, 0.3, 0.5, 1.0, draw.number(0.05, 1)]),
            "max_depth": draw.integer(1, 3),
            "queries": _queries(draw, X, 6),
            **extra(draw),
            **settings,
        }

    def add_for(loss: str) -> None:
        def family(count: int, name: str, make: Callable[[Draws], Inputs]) -> None:
            make.__name__ = f"{loss}_{name}"
            fit.family(count)(make)

        def weighted(draw: Draws) -> Inputs:
            inputs = problem(draw, loss=loss)
            return {**inputs, "sample_weight": _weights(draw, len(inputs["y"]))}

        def ladder(unit: str, top: int, make: Callable[[Draws, int], Inputs]) -> None:
            make.__name__ = f"{loss}_{make.__name__}"
            fit.ladder(unit, top)(make)

        def many_rounds(draw: Draws, size: int) -> Inputs:
            X = np.round(draw.bell((60, 3)), 2)
            steps = {"rounds": size, "learning_rate": 1 / 16, "max_depth": 1}
            return problem(draw, X, loss, queries=_queries(draw, X, 400), **steps)

        def wide(draw: Draws, size: int) -> Inputs:
            X, signal = _wide_rows(draw, size)
            return problem(
                draw, X, loss, y=signal if loss == "squared" else signal > 0, rounds=2, max_depth=1
            )

        def many_values(draw: Draws, size: int) -> Inputs:
            X = _tall_rows(draw, size)
            return problem(draw, X, loss, rounds=2, max_depth=2, learning_rate=0.5)

        family(18, "loss", lambda draw: problem(draw, loss=loss))
        family(5, "weighted", weighted)
        family(
            2,
            "deep",
            lambda draw: problem(draw, _rows(draw, 60, 3), loss, rounds=2, max_depth=draw.integer(4, 6)),
        )
        ladder("members", 300, many_rounds)
        ladder("columns", MOST_COLUMNS, wide)
        # Newton boosting's columns have few values, so copies of rows show as much.
        if fit is gradient_boosting:
            ladder("rows", MOST_ROWS, many_values)

    add_for("squared")
    add_for("logistic")

    @fit.ladder("levels", top=40)
    def long_chain(draw: Draws, size: int) -> Inputs:
        """Targets that alternate and grow are cut off one by one, from the large end."""
        x = np.arange(size + 3)
        steps = {"rounds": 1, "max_depth": size, **({"penalty": 0.0} if fit is newton_boosting else {})}
        return problem(draw, np.c_[x / 1], "squared", y=(x % 2 * 2 - 1) * (1 + x / 16), **steps)

    @fit.ladder("classes", top=MOST_CLASSES)
    def many_classes(draw: Draws, size: int) -> Inputs:
        X, y = _many_classes(draw, size)
        return problem(
            draw, X, "logistic", y=y, class_count=size, rounds=1, max_depth=1, learning_rate=1 / 64
        )

    @fit.exhaustive
    def four_points() -> Iterator[Inputs]:
        queries = np.c_[[0, 1, 2, 3, -1, 0.5, 1.5, 2.5, 4]]
        common = {"X": queries[:4], "queries": queries, "rounds": 2, "learning_rate": 0.5}
        penalty = {"penalty": 1.0} if fit is newton_boosting else {}
        for y in itertools.product([0, 1], repeat=3):
            for loss in ("squared", "logistic"):
                yield {**common, **penalty, "y": (0, *y), "loss": loss, "max_depth": 1 + y[0]}

    @fit.family(6)
    def close_calls(draw: Draws) -> Inputs:
        """A rare class makes the leaves large and the curvatures small."""
        X, y = _even_features(draw, draw.in_turn([6, 8, 9]))
        steps = {"rounds": draw.integer(14, 20), "learning_rate": draw.in_turn([0.5, 0.3])}
        penalty = {"penalty": draw.in_turn([1.0, 0.1, 0.0])} if fit is newton_boosting else {}
        depth = draw.in_turn([1, 1, 2])
        return with_close_calls(problem(draw, X, "logistic", y=y, max_depth=depth, **steps, **penalty))

    @fit.family(14)
    def three_or_more_classes(draw: Draws) -> Inputs:
        classes = draw.in_turn([3, 3, 4, 6])
        X = _rows(draw, draw.integer(5, 9) * classes, draw.in_turn([1, 2, 3, 2, 3, 2, 30]))
        extras: list[Inputs] = [{}, {}, {"sample_weight": _weights(draw, len(X))}]
        extras += [{"split_cost": 0.3}, {"min_child_weight": 0.7}] * (fit is newton_boosting)
        steps = {"rounds": draw.integer(1, 3), "max_depth": draw.integer(1, 2), **draw.choice(extras)}
        inputs = problem(draw, X, "logistic", queries=_queries(draw, X, 30), **steps)
        return {**inputs, "y": _classes(draw, X, classes), "class_count": classes}

    @fit.exhaustive
    def three_classes_on_a_line() -> Iterator[Inputs]:
        common = {"loss": "logistic", "class_count": 3, "learning_rate": 0.5, "max_depth": 2}
        penalty = {"penalty": 1.0} if fit is newton_boosting else {}
        for y in ((0, 1, 2), (0, 0, 0, 0, 0, 1, 1, 2)):
            for rounds in (1, 2):
                yield {**common, **penalty, "X": np.c_[range(len(y))], "y": y, "rounds": rounds}

    @fit.family(6)
    def other_units(draw: Draws) -> Inputs:
        inputs = problem(draw, loss="squared")
        return {**inputs, "y": inputs["y"] * draw.choice([0.01, 30]) + draw.choice([0, 100])}

    @fit.family(3)
    def useless_at_the_root(draw: Draws) -> Inputs:
        """The second column gains nothing until the first has been split on."""
        X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])[np.arange(4 * draw.integer(1, 3)) % 4]
        y = draw.integer(8, 12) * X[:, 0] + draw.integer(5, 7) * (X[:, 0] != X[:, 1])
        penalty = {"penalty": draw.choice([0, 0.1])} if fit is newton_boosting else {}
        return problem(draw, X, "squared", y=y, max_depth=2, **penalty)

    @fit.family(3)
    def outlier(draw: Draws) -> Inputs:
        inputs = problem(draw, loss="squared")
        return {**inputs, "y": inputs["y"] + 500 * (np.arange(len(inputs["y"])) == 0)}

    @fit.family(4)
    def repeated_rows(draw: Draws) -> Inputs:
        """Some rows occur several times, response and all, and each copy counts."""
        inputs = problem(draw, loss=draw.in_turn(["squared", "logistic"]))
        rows = np.repeat(np.arange(len(inputs["y"])), draw.integers(1, 3, len(inputs["y"])))
        return {**inputs, "X": inputs["X"][rows], "y": inputs["y"][rows]}

    @fit.family(3)
    def rare_class(draw: Draws) -> Inputs:
        X = _rows(draw, draw.integer(40, 120), 2)
        y = (np.arange(len(X)) < 2) ^ draw.integer(0, 1)
        return problem(draw, X, "logistic", y=y, rounds=2, learning_rate=0.1)

    @fit.stress(SCALES, 1)
    def scale(draw: Draws, size: float) -> Inputs:
        inputs = problem(draw, loss="squared", rounds=2, learning_rate=0.5, max_depth=1)
        return {**inputs, "y": inputs["y"] / (np.abs(inputs["y"]).max() or 1) * size}

    @fit.stress([45], 1)
    def rounds(draw: Draws, count: float) -> Inputs:
        X = np.c_[np.arange(8.0)]
        y = X[:, 0] > draw.integer(2, 4)
        penalty = {"penalty": 0.0} if fit is newton_boosting else {}
        return {"X": X, "y": y, "loss": "logistic", "rounds": int(count), "queries": X, **penalty}

    for name in ("class_loss", "class_start", "class_curvature"):
        fit.convention(name, applies=has_several_classes)
    fit.convention("own_rate", applies=lambda inputs: "learning_rate" not in inputs)
    fit.convention("own_depth", applies=lambda inputs: "max_depth" not in inputs)
    return problem


_gradient = _add_sum_families(gradient_boosting, lambda draw: {})
gradient_boosting.convention("own_error", applies=lambda i: i["loss"] == "squared" and not is_absolute(i))


@gradient_boosting.family(18)
def medians(draw: Draws) -> Inputs:
    """Repeats and fractional weights mostly leave one median, so that predictions alone can be followed."""
    X = _rows(draw, draw.integer(4, 10) * 2 + 1, draw.in_turn([1, 2, 2, 3, 24]))
    inputs = _gradient(draw, X, "squared", absolute_error=True, max_depth=draw.choice([1, 1, 2]))
    kind = draw.in_turn(["one round", "repeats", "weights", "even rows"])
    if kind == "weights":
        return {**inputs, "sample_weight": draw.uniform(0.5, 4, len(X))}
    if kind == "one round":
        return {**inputs, "rounds": 1}
    rows = np.repeat(np.arange(len(X)), draw.integers(1, 6, len(X))) if kind == "repeats" else slice(1, None)
    return {**inputs, "X": X[rows], "y": inputs["y"][rows], "rounds": draw.integer(2, 3)}


@gradient_boosting.exhaustive
def three_skewed_targets() -> Iterator[Inputs]:
    for y in itertools.permutations([0, 10, 50]):
        yield {"X": np.c_[range(3)], "y": y, "rounds": 1, "learning_rate": 0.5, "absolute_error": True}


_newton = _add_sum_families(newton_boosting, lambda draw: {"penalty": draw.choice([0, 0.1, 1, 1, 2.5, 10])})
for _name in ("gain_scale", "weak_splits"):
    newton_boosting.convention(_name, applies=lambda inputs: inputs["split_cost"] > 0)


@newton_boosting.family(20)
def priced_leaves(draw: Draws) -> Inputs:
    inputs = _newton(draw, max_depth=draw.integer(2, 3), penalty=draw.choice([0, 1]))
    return {**inputs, "split_cost": draw.number(0.2, 1.5) * (2 if inputs["loss"] == "squared" else 1)}


@newton_boosting.family(14)
def heavy_children(draw: Draws) -> Inputs:
    inputs = _newton(draw)
    least = draw.number(1.1, 5) / (1 if inputs["loss"] == "squared" else 4)
    return {**inputs, "min_child_weight": least}


@newton_boosting.family(10)
def given_start(draw: Draws) -> Inputs:
    return _newton(draw, initial_score=draw.choice([0, 0.5, draw.number(-2, 2)]))


cascade.reader(lambda output, inputs: {"accepted": output} if isinstance(output, list) else output)
cascade.convention("score_at_threshold", applies=lambda i: (i["scores"] == i["thresholds"]).any())


@cascade.exhaustive
def every_pattern() -> Iterator[Inputs]:
    for stages in (1, 2, 3):
        for scores in itertools.product([-1, 0, 1], repeat=stages):
            yield {"scores": [scores], "thresholds": [0] * stages}


def _stages(draw: Draws, rows: int, stages: int, gaps: Floats | None = None) -> Inputs:
    """Return scores of which about one a row is below its threshold."""
    thresholds = draw.uniform(-2, 2, stages)
    sides = np.where(draw.integers(0, stages, (rows, stages)) == stages, -1, 1)
    gaps = draw.uniform(0, 3, sides.shape) if gaps is None else gaps
    return {"scores": thresholds + sides * gaps, "thresholds": thresholds}


@cascade.family(30)
def own_thresholds(draw: Draws) -> Inputs:
    return _stages(draw, draw.integer(1, 8), draw.integer(1, 5))


@cascade.family(10)
def near_thresholds(draw: Draws) -> Inputs:
    return _stages(draw, 8, 3, draw.magnitudes(-14, -2, (8, 3)))


@cascade.ladder("stages", top=64)
def many_stages(draw: Draws, size: int) -> Inputs:
    inputs = _stages(draw, 8, size)
    # One row gets as far as the last stage.
    inputs["scores"][0] = inputs["thresholds"] + np.where(np.arange(size) < size - 1, 1, -1)
    return inputs


@cascade.ladder("rows", top=MOST_ROWS)
def many_rows(draw: Draws, size: int) -> Inputs:
    return _stages(draw, size, 3)

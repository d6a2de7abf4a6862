"""The exact counts agree with the spec's formulas, and faults too subtle for the page are caught."""

import numpy as np
import pytest

from mlconform.chapters.metrics.counts import Sweep, Tally
from mlconform.document.exact import formula
from mlconform.vocabulary.inputs import weights_of
from mlconform_reference import metrics
from support import AMPLE_SECONDS, broken, cases, report_of

pytestmark = pytest.mark.chapter("metrics")


def small(operation):
    return [case.inputs for case in cases(operation) if case.rows <= 16][::2]


def test_the_tally_is_the_confusion_matrix():
    for inputs in small("confusion_matrix"):
        y, y_hat = inputs["y_true"], inputs["y_pred"]
        s, classes = weights_of(inputs, len(y)), list(range(max(*y, *y_hat) + 1))
        expected = np.array([[formula.confusion_count(y, y_hat, s, j, k) for k in classes] for j in classes])
        assert Tally(inputs).matrix(classes) == pytest.approx(expected, rel=1e-15, abs=0)


def test_the_sweep_follows_the_formulas():
    sweeps = [(inputs, Sweep(inputs)) for inputs in small("roc_auc")]
    defined = [(inputs, sweep) for inputs, sweep in sweeps if sweep.positives and sweep.negatives]
    assert len(defined) > 40
    for inputs, sweep in defined:
        s = weights_of(inputs, len(inputs["scores"]))
        rows = inputs["y_true"][s > 0], inputs["scores"][s > 0], s[s > 0]
        for values, rate in (
            (sweep.rates(sweep.tp), formula.true_positive_rate),
            (sweep.rates(sweep.fp), formula.false_positive_rate),
            (sweep.precisions(), formula.threshold_precision),
        ):
            assert values[1:] == pytest.approx([rate(*rows, t) for t in sweep.scores], rel=1e-15, abs=0)
        assert sweep.auc() == pytest.approx(formula.roc_auc(*rows), rel=1e-15, abs=0)
        assert sweep.pr_area("steps") == pytest.approx(formula.average_precision(*rows), rel=1e-15, abs=0)


def on_grid(y, z):
    return metrics.roc_curve(y, np.floor(z * 1000) / 1000)


def thinned(y, z):
    return {name: values[:: 1 + len(y) // 1000] for name, values in metrics.roc_curve(y, z).items()}


def short_of_full_recall(y, z):
    return {name: values[: max(len(values) - 1, 1)] for name, values in metrics.pr_curve(y, z).items()}


def shifted_thresholds(y, z):
    curve = metrics.pr_curve(y, z)
    return {**curve, "thresholds": np.roll(curve["thresholds"], 2)}


SUBTLE = {
    "padded": ("precision", lambda y, p: y @ p / (p.sum() + 1e-12)),
    "rounded": ("f1", lambda y, p: round(metrics.f1(y, p), 10)),
    "byte_counts": ("confusion_matrix", lambda y, p: metrics.confusion_matrix(y, p) % 256),
    "byte_labels": ("accuracy", lambda y, p: metrics.accuracy(y % 256, p)),
    "ten_classes": ("macro_f1", lambda y, p: metrics.macro_f1(y.clip(0, 9), p.clip(0, 9))),
    "first_thousand": ("recall", lambda y, p: metrics.recall(y[:1000], p[:1000])),
    "clipped_scores": ("roc_auc", lambda y, z: metrics.roc_auc(y, z.clip(0, 1))),
    "single_scores": ("average_precision", lambda y, z: metrics.average_precision(y, np.float32(z))),
    "on_grid": ("roc_curve", on_grid),
    "thinned": ("roc_curve", thinned),
    "short_of_full_recall": ("pr_curve", short_of_full_recall),
    "shifted_thresholds": ("pr_curve", shifted_thresholds),
}


@pytest.mark.parametrize(("operation", "wrong"), SUBTLE.values(), ids=SUBTLE)
def test_a_subtle_fault_fails_core(operation, wrong):
    assert broken(report_of(operation, wrong, level="core", diagnose=False, ladder_seconds=AMPLE_SECONDS))


@pytest.mark.parametrize("metric", [metrics.f1, metrics.roc_auc, metrics.pr_curve])
def test_the_reference_refuses_a_third_class(metric):
    with pytest.raises(ValueError, match="y_true must hold labels from 0 to 1"):
        metric([0, 2], [0, 1])


@pytest.mark.parametrize(("emptied", "accepted"), [(np.nan, True), (0.25, False)])
def test_a_guard_on_the_labels_need_not_see_zero_weights(emptied, accepted):
    def guarded(y, z, sample_weight=None):
        if len(set(y)) == 1:
            raise ValueError("one class")
        area = metrics.roc_auc(y, z, sample_weight=sample_weight)
        return emptied if np.isnan(area) else area

    assert accepted != bool(broken(report_of("roc_auc", guarded, diagnose=False)))

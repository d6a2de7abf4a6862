"""The chapter's figures, computed by the reference."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from mlconform.chapters.palette import BLUE, GREY, INK, ORANGE
from mlconform.document.examples import data_sets
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference.metrics import confusion_matrix, pr_curve, r2, roc_curve


def four_outcomes(axes: Axes) -> None:
    rows = data_sets()["inbox"]
    (tn, fp), (fn, tp) = confusion_matrix(rows.spam, rows.score >= 0.5).astype(int)
    for label, colour in enumerate((BLUE, ORANGE)):
        scores = rows.score[rows.spam == label]
        axes.plot(scores, np.full(len(scores), label), "o", color=colour, markersize=9)
    axes.axvline(0.5, color=INK, linewidth=1.2, linestyle="--")
    axes.axhline(0.5, color=GREY, linewidth=0.6)
    for x, y, text in (
        (0.25, 1.25, f"false negatives: {fn}"),
        (0.75, 1.25, f"true positives: {tp}"),
        (0.25, -0.3, f"true negatives: {tn}"),
        (0.75, -0.3, f"false positives: {fp}"),
    ):
        axes.text(x, y, text, ha="center")
    axes.set(xlabel="score", xlim=(0, 1), ylim=(-0.5, 1.5), title="flagged to the right of the threshold")
    axes.set_yticks([0, 1], ["not spam", "spam"])


def threshold_sweep(panels: Sequence[Axes], threshold: float) -> None:
    left, right = panels
    rows = data_sets()["inbox"]
    roc, pr = roc_curve(rows.spam, rows.score), pr_curve(rows.spam, rows.score)
    (tn, fp), (fn, tp) = confusion_matrix(rows.spam, rows.score >= threshold)
    fpr, recall, precision = fp / (fp + tn), tp / (tp + fn), tp / (tp + fp)

    left.fill_between(roc["fpr"], roc["tpr"], color=BLUE, alpha=0.12, linewidth=0)
    left.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
    left.plot(roc["fpr"], roc["tpr"], "o-", color=BLUE, markersize=4)
    left.plot(fpr, recall, "o", color=ORANGE, markersize=10)
    left.set(title=f"ROC: FPR {fpr:.2f}, TPR {recall:.2f}")
    left.set(xlabel="false positive rate", ylabel="true positive rate")

    across, up = np.append(0, pr["recall"]), np.append(pr["precision"][0], pr["precision"])
    right.fill_between(across, up, step="pre", color=BLUE, alpha=0.12, linewidth=0)
    right.axhline(rows.spam.mean(), linestyle="--", color=GREY, linewidth=1)
    right.step(across, up, color=BLUE)
    right.plot(pr["recall"], pr["precision"], "o", color=BLUE, markersize=4)
    right.plot(recall, precision, "o", color=ORANGE, markersize=10)
    right.set(
        title=f"PR: recall {recall:.2f}, precision {precision:.2f}", xlabel="recall", ylabel="precision"
    )
    for axes in panels:
        axes.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05))


def strips_of_the_area(axes: Axes) -> None:
    rows = data_sets()["inbox"]
    positives, negatives = rows.score[rows.spam == 1], rows.score[rows.spam == 0]
    roc = roc_curve(rows.spam, rows.score)
    across, up = roc["fpr"] * len(negatives), roc["tpr"] * len(positives)
    axes.fill_between(across, up, color=BLUE, alpha=0.12, linewidth=0)
    axes.plot(across, up, color=BLUE)
    axes.vlines(range(len(negatives) + 1), 0, len(positives), color=GREY, linewidth=1)
    axes.hlines(range(len(positives) + 1), 0, len(negatives), color=GREY, linewidth=0.4)
    middles = np.arange(len(negatives)) + 0.5
    for middle, height in zip(middles, np.interp(middles, across, up)):
        axes.text(middle, 0.5, f"{height:g}", ha="center", va="center")
    axes.set_xticks(middles, map(str, negatives))
    axes.set_yticks(np.arange(len(positives)) + 0.5, map(str, positives))
    axes.set(xlabel="score of the negative", ylabel="score of the positive", aspect="equal")


def against_the_mean(panels: Sequence[Axes], shift: float) -> None:
    x = np.linspace(0, 4, 12)
    y = x + 0.5 * SeededDraws("against the mean").bell(len(x))
    for axes, name, predicted in zip(
        panels, ("the mean", "the model"), (np.full(len(x), y.mean()), x + shift)
    ):
        axes.vlines(x, y, predicted, color=ORANGE, linewidth=1.5)
        axes.plot(x, predicted, color=BLUE)
        axes.plot(x, y, "o", color=INK, markersize=4)
        axes.set(
            title=f"{name}: R² = {r2(y, predicted):z.2f}", xlabel="feature", ylabel="target", ylim=(-1.5, 6.5)
        )

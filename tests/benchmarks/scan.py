"""Scans labelled repositories, which you supply, and counts verdicts, false alarms and catches.

FOLDER holds one folder for each repository, and labels.json: a list of entries with `repo`, `path`, `name`,
`operation` and a `label`, which is right, wrong or unsure.
"""

import json
import os
import time
from collections import Counter
from pathlib import Path

import click

import mlconform
from mlconform.reports.several import why

METRICS = ("accuracy", "precision", "recall", "f1", "confusion_matrix", "r2", "mean_squared_error")


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


def best_match(label, targets):
    """A label on a class covers its methods. One on a function of several metrics means that metric."""
    there = [one for one in targets if one.path == label["path"]]
    same = [one for one in there if one.operation == label["operation"]]
    found = [one for one in same if label["name"] in (one.name, one.name.partition(".")[0])]
    named = [one for one in there if one.name == label["name"]]
    # Code may be judged as a neighbouring operation, but one of several metrics stands for no other.
    found += named if len(named) == 1 or label["operation"] not in METRICS else []
    return next((one for one in found if one.verdict), found[0] if found else None)


def compare(repo, labels, summary):
    """Print each disagreement, and yield each label with its outcome."""
    reasons = {(one.path, one.name): one.reason for one in (*summary.passed_over, *summary.outside_the_spec)}
    for label in labels:
        target = best_match(label, summary.worst_first)
        verdict = target.verdict if target is not None else None
        yield label["label"], "none" if verdict is None else "fails" if verdict == "fails" else "passes"
        if verdict is None or (verdict == "fails") != (label["label"] == "wrong"):
            key = label["path"], label["name"]
            said = why(target) if target is not None else reasons.get(key, "not found")
            click.echo(
                f"{label['label']} {label['operation']}, told {verdict}: {repo}/{'/'.join(key)}: {said}"
            )
    labelled = {(label["path"], label["name"]) for label in labels}
    for one in summary.targets:
        if one.verdict == "fails" and (one.path, one.name) not in labelled:
            click.echo(f"unlabelled {one.operation}, told fails: {repo}/{one.path}/{one.name}: {why(one)}")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--python", help="The environment that has the repositories' packages.")
@click.option("--jobs", default=2, show_default=True)
def main(folder, python, jobs):
    labels = json.loads((folder / "labels.json").read_text("utf-8"))
    counts, judged, started = Counter(), 0, time.perf_counter()
    for repo in sorted({label["repo"] for label in labels}):
        summary = mlconform.scan(folder / repo, python=python, jobs=jobs)
        judged += sum(bool(one.verdict) for one in summary.targets)
        counts.update(compare(repo, [label for label in labels if label["repo"] == repo], summary))
    seconds = time.perf_counter() - started

    def count(label, *outcomes):
        return sum(n for (own, outcome), n in counts.items() if label in (own, "any") and outcome in outcomes)

    click.echo(f"Got a verdict: {share(count('any', 'fails', 'passes'), len(labels))}")
    click.echo(f"Right ones told fails: {share(count('right', 'fails'), count('right', 'fails', 'passes'))}")
    click.echo(f"Wrong ones that fail: {share(count('wrong', 'fails'), count('wrong', 'fails', 'passes'))}")
    click.echo(f"Time: {seconds:.0f} s, and {sum(os.times()[:4]):.0f} s of CPU, for {judged} verdicts")


if __name__ == "__main__":
    main()

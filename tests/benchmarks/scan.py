"""Scans labelled repositories, which you supply, and counts verdicts, false alarms and catches.

FOLDER holds one folder for each repository, and labels.json: a list of entries with `repo`, `path`, `name`,
`operation` and a `label`, which is right, wrong or unsure.
"""

import json
import time
from collections import Counter
from pathlib import Path

import click

import mlconform
from mlconform.reports.several import why


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--python", help="The environment that has the repositories' packages.")
def main(folder, python):
    labels = json.loads((folder / "labels.json").read_text("utf-8"))
    found, reasons, started = {}, {}, time.perf_counter()
    for repo in sorted({label["repo"] for label in labels}):
        summary = mlconform.scan(folder / repo, python=python, jobs=2)
        for target in reversed(summary.worst_first):
            if target.verdict or (repo, target.path, target.name) not in found:
                found[repo, target.path, target.name] = target
        for mention in (*summary.passed_over, *summary.outside_the_spec):
            reasons[repo, mention.path, mention.name] = mention.reason
    seconds, judged = time.perf_counter() - started, sum(bool(one.verdict) for one in found.values())

    counts = Counter()
    for label in labels:
        key = label["repo"], label["path"], label["name"]
        target = found.pop(key, None)
        verdict = target.verdict if target is not None else None
        counts[
            label["label"], "none" if verdict is None else "fails" if verdict == "fails" else "passes"
        ] += 1
        if verdict is None or (verdict == "fails") != (label["label"] == "wrong"):
            said = why(target) if target is not None else reasons.get(key, "not found")
            click.echo(f"{label['label']} {label['operation']}, told {verdict}: {'/'.join(key)}: {said}")
    for key, target in found.items():
        if target.verdict == "fails":
            click.echo(f"unlabelled {target.operation}, told fails: {'/'.join(key)}: {why(target)}")

    def count(label, *outcomes):
        return sum(n for (own, outcome), n in counts.items() if label in (own, "any") and outcome in outcomes)

    click.echo(f"Got a verdict: {share(count('any', 'fails', 'passes'), len(labels))}")
    click.echo(f"Right ones told fails: {share(count('right', 'fails'), count('right', 'fails', 'passes'))}")
    click.echo(f"Wrong ones that fail: {share(count('wrong', 'fails'), count('wrong', 'fails', 'passes'))}")
    click.echo(f"Time: {seconds:.0f} s for {judged} verdicts")


if __name__ == "__main__":
    main()

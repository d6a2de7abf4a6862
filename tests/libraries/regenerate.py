"""Checks the real libraries, and rewrites their stored results and baselines under tests/libraries/stored."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from unittest import mock

import click
import msgspec

import mlconform
from mlconform.engine.report import verdict_of
from mlconform.engine.session import Session
from mlconform.site.libraries import (
    DEFAULT_RUN,
    FOLDER,
    RESULTS_VERSION,
    Results,
    RunResults,
    libraries,
    results_of,
)

CACHE = Path(__file__).parents[2] / ".cache"
INTERPRETERS = {".js": "node", ".cjs": "node", ".R": "Rscript"}
# CI compares these with their baselines, which tolerate a failure that is not reached, but no new one.
# So their ladders get over ten times the usual time here, to go past what a faster machine will reach.
COMPARED_IN_CI = ("sklearn", "scipy", "mljs", "r")
LONG_CLIMB_SECONDS = 160.0


def install_javascript(name):
    """Install a library's locked npm packages where its adapter and reproducers will find them."""
    folder = CACHE / name
    folder.mkdir(parents=True, exist_ok=True)
    for path in (FOLDER / name).glob("package*.json"):
        shutil.copy(path, folder)
    subprocess.run(["npm", "ci", "--silent"], cwd=folder, check=True)
    os.environ["NODE_PATH"] = str(folder / "node_modules")


def interpreter_for(name, label, run, default):
    if not run.packages:
        return default
    folder = CACHE / f"{name}-{label}"
    subprocess.run(
        ["uv", "venv", "-q", "--allow-existing", "--python", run.python_version, folder], check=True
    )
    subprocess.run(["uv", "pip", "install", "-q", "--python", folder, *run.packages], check=True)
    return str(folder / "bin" / "python")


def summarise(report):
    by_operation = defaultdict(list)
    for result in report.results:
        by_operation[result.operation].append(result)
    return RunResults(
        version=report.version,
        cases=report.cases,
        verdicts={name: verdict_of(by_operation[name]) for name in report.operations_checked},
        breaking_points={
            result.requirement: result.breaking_point for result in report.results if result.failing_cases
        },
        choices=report.choices,
        declared=report.declared,
    )


def show_unexplained(library, label, report):
    """Say where to start tracing, so that the run need not be repeated."""
    for failure in report.failures:
        if rules := [rule for rule in failure.requirements if not library.explaining(label, rule)]:
            click.echo(
                f"  No finding for {', '.join(rules)}: {failure.call} gave {failure.error or failure.got}"
            )


def give_reasons(path, library):
    baseline = msgspec.json.decode(path.read_bytes())
    for requirement, known in baseline["failures"].items():
        if findings := library.explaining(DEFAULT_RUN, requirement):
            known["reason"] = "; ".join(finding.title for finding in findings.values())
    write(path, baseline)


def reproduce(path, python):
    command = [INTERPRETERS[path.suffix]] if path.suffix in INTERPRETERS else [python, "-W", "ignore"]
    return subprocess.run(
        [*command, path], capture_output=True, text=True, check=True, timeout=300
    ).stdout.strip()


def write(path, value):
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")


def regenerate(name, labels, python):
    library, folder = libraries()[name], FOLDER / name
    results = results_of(name) if labels else Results(RESULTS_VERSION, {}, {})
    if library.language == "JavaScript":
        install_javascript(name)
    interpreters = {}
    for label, run in library.runs.items():
        if labels and label not in labels:
            continue
        interpreters[label] = interpreter_for(name, label, run, python)
        where = {"python": interpreters[label]} if library.language == "Python" else {}
        options = {"target": name, **where, **run.options}
        if label == DEFAULT_RUN:
            options |= {"baseline": str(folder / "baseline.json"), "update_baseline": True}
        climbs_long = label == DEFAULT_RUN and name in COMPARED_IN_CI
        with mock.patch.object(
            Session, "ladder_seconds", LONG_CLIMB_SECONDS if climbs_long else Session.ladder_seconds
        ):
            report = mlconform.check(options.pop("target"), **options)
        results.runs[label] = summarise(report)
        click.echo(f"{name}, {label}: {report.summary}")
        show_unexplained(library, label, report)
        if label == DEFAULT_RUN:
            give_reasons(folder / "baseline.json", library)
    for key, finding in library.findings.items():
        shown_in = library.showing(finding)
        if finding.reproducer and shown_in in interpreters:
            results.printed[key] = reproduce(folder / finding.reproducer, interpreters[shown_in])
    write(folder / "results.json", results)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(libraries())))
@click.option("--run", "labels", multiple=True, help="Repeat only this run, and keep the others' results.")
@click.option(
    "--python",
    default=sys.executable,
    type=click.Path(dir_okay=False),
    help="The interpreter that has the libraries.",
)
def main(names, labels, python):
    for name in names or libraries():
        regenerate(name, labels, python)


if __name__ == "__main__":
    main()

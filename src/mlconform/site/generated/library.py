"""One library's page: its runs, conventions and findings."""

import shlex
from collections import Counter, defaultdict

from mlconform.document.spec import spec
from mlconform.engine.options import read_options
from mlconform.site.libraries import (
    DEFAULT_RUN,
    FOLDER,
    Finding,
    Run,
    RunResults,
    libraries,
    results_of,
)
from mlconform.site.links import requirement_link
from mlconform.site.markup import boxed, code, table

_LANGUAGES = {".py": ("python", "python"), ".R": ("r", "Rscript"), ".cjs": ("javascript", "node")}


def _environment(name: str, label: str, run: Run) -> tuple[str, list[str]]:
    """Return the folder of a run on other versions, and the commands that make it."""
    if not run.packages:
        return "", []
    folder = f"{name}-{label}"
    return folder, [
        f"uv venv --python {run.python_version} {folder}",
        shlex.join(["uv", "pip", "install", "--python", folder, *run.packages]),
    ]


def _run_row(name: str, label: str, run: Run, results: RunResults) -> list[str]:
    options = read_options({"target": name, **run.options})
    folder, setting_up = _environment(name, label, run)
    only = [word for rule in options.only for word in ("--only", rule)]
    checking = shlex.join([*options.command_line(), *only, *["--python", folder] * bool(folder)])
    commands = "".join(f"<br>`{command}`" for command in [*setting_up, checking])
    tally = Counter(results.verdicts.values())
    # No finding speaks of an operation that is only incomplete, so it is named here.
    declining = ", ".join(f"`{op}`" for op, verdict in results.verdicts.items() if verdict == "incomplete")
    outcome = ", ".join(
        f"{count} {verdict}" + f" ({declining})" * (verdict == "incomplete")
        for verdict, count in tally.most_common()
    )
    return [(run.about or label) + commands, results.version, f"{results.cases:,}", outcome]


def _conventions(results: RunResults) -> str:
    operations: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for how, found in (("declared", results.declared), ("seen", results.choices)):
        for key, value in found.items():
            operation, _, convention = key.partition(".")
            operations[convention, value, how].append(f"`{operation}`")
    rows = [
        (f"`{name}={value}`", how, ", ".join(ops)) for (name, value, how), ops in sorted(operations.items())
    ]
    return (
        table(["Convention", "How it is known", "Operations"], rows) if rows else "It follows every default."
    )


def _reproducer(name: str, finding: Finding, printed: str) -> str:
    path, library = FOLDER / name / finding.reproducer, libraries()[name]
    language, program = _LANGUAGES[path.suffix]
    label = library.showing(finding)
    folder, commands = _environment(name, label, library.runs[label])
    commands.append(f"{folder}/bin/{program} {path.name}" if folder else f"{program} {path.name}")
    session = "\n".join([*(f"$ {command}" for command in commands), printed])
    return boxed(
        "reference",
        "Reproduce it",
        code(path.read_text("utf-8"), language=language, title=path.name),
        "" if folder else "It needs [the packages below](#how-it-is-checked).",
        f"```console\n{session}\n```",
        folded=True,
    )


def _finding(name: str, key: str, finding: Finding) -> str:
    results = results_of(name)
    broken: dict[str, str] = {}
    for label, run in results.runs.items():
        for rule, point in run.breaking_points.items():
            if finding.explains(label, rule):
                link = requirement_link(rule)
                broken.setdefault(
                    rule, f"{link} ({spec().requirements[rule].level}{f', from {point}' if point else ''})"
                )
    parts = [f"### {finding.title} {{ #{key} }}", f"**{finding.kind.capitalize()}.** {finding.text.strip()}"]
    if finding.source:
        parts.append(f"*Source.* {finding.source}")
    if finding.reproducer:
        parts.append(_reproducer(name, finding, results.printed[key]))
    return "\n\n".join([*parts, f"Found by {', '.join(broken.values())}.\n{{ data-search-exclude }}"])


def _defaults_first(name: str) -> list[tuple[str, Finding]]:
    """What a user meets with the default solvers comes before what needs another."""
    library, failing = libraries()[name], results_of(name).runs[DEFAULT_RUN].breaking_points
    by_default = {key for rule in failing for key in library.explaining(DEFAULT_RUN, rule)}
    return sorted(library.findings.items(), key=lambda item: item[0] not in by_default)


def render(name: str) -> str:
    library, results = libraries()[name], results_of(name)
    runs = [_run_row(name, label, run, results.runs[label]) for label, run in library.runs.items()]
    findings = _defaults_first(name)
    harmful = [_finding(name, key, finding) for key, finding in findings if finding.can_hurt]
    harmless = [_finding(name, key, finding) for key, finding in findings if not finding.can_hurt]
    return "\n\n".join(
        [
            "The findings hold for the versions under [Runs](#runs), and are sorted by "
            "[one standard](index.md#one-standard).",
            "## What can hurt you",
            *(harmful or ["Nothing that the suite has found."]),
            *(["## Harmless differences", *harmless] if harmless else []),
            "## Runs",
            table(["Run", "Version", "Cases", "Operations"], runs),
            "## Conventions",
            _conventions(results.runs[DEFAULT_RUN]),
        ]
    )

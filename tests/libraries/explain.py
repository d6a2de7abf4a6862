"""Checks the installed version of each library, and fails unless the findings explain every failure.

A baseline would not do, since the failing cases differ between versions.
"""

import click

import mlconform
from mlconform.site.libraries import DEFAULT_RUN, libraries


def unexplained(library, report):
    """A finding of the default run applies to any version, and that of an older version to it alone."""
    for failure in report.failures:
        findings = [
            [f for run in (DEFAULT_RUN, report.version) for f in library.explaining(run, rule).values()]
            for rule in failure.requirements
        ]
        # An adapter that calls what this version lacks must not hide behind a known wrong answer.
        if not all(any(f.raises or not failure.error for f in found) for found in findings):
            yield failure


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(libraries())))
def main(names):
    problems = []
    for name in names:
        library = libraries()[name]
        report = mlconform.check(name, **library.runs[DEFAULT_RUN].options)
        click.echo(f"{name} {report.version}: {report.summary}")
        if report.verdict is None:
            problems.append(f"{name}: nothing was checked")
        problems += [
            f"{name}, {', '.join(failure.requirements)}: {failure.call} gave {failure.error or failure.got}"
            for failure in unexplained(library, report)
        ]
    if problems:
        raise click.ClickException("\n".join(["no finding explains these:", *problems]))


if __name__ == "__main__":
    main()

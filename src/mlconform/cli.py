"""The command line. Each command imports what it needs, so that a small check starts quickly."""

import contextlib
import io
import os
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlconform import UsageError, __version__
from mlconform.targets.worker.literals import read_literal
from mlconform.text import printable

if TYPE_CHECKING:
    from mlconform.engine.report import Report
    from mlconform.engine.summary import Summary

_FORMS = {
    "json": "JSON",
    "junit": "JUnit XML",
    "html": "one HTML page",
    "csv": "CSV, one row for each target",
}
_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """Keep exit status 1 for a verdict: whatever else goes wrong is 2, or 130 for an interrupt."""
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            sys.exit(130)
        except (UsageError, OSError) as error:
            click.echo(f"Error: {printable(str(error), 10_000)}", err=True)
        except Exception:
            click.echo(f"{traceback.format_exc()}This is a fault in mlconform, not in your code.", err=True)
        sys.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mlconform")
def main() -> None:
    """Check an implementation of classical supervised learning against its mathematics."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _pairs(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any] | None:
    table = {}
    for pair in given:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and value):
            raise click.BadParameter(f"{pair!r} is not of the form {option.metavar}")
        table[name] = read_literal(value) if option.name == "param" else value
    return table or None


_python = click.option(
    "--python", metavar="PATH", help="Run the code in this interpreter or virtual environment."
)
_ignore_declarations = click.option(
    "--ignore-declarations",
    is_flag=True,
    default=None,
    help="Do not let the code declare its own conventions.",
)


def _reports(command: Callable[..., None]) -> Callable[..., None]:
    for form, described in reversed(_FORMS.items()):
        command = click.option(f"--{form}", type=_OUTPUT, help=f"Write the report as {described}.")(command)
    return command


@main.command(short_help="Hold named code to the spec.")
@click.argument("target", nargs=-1)
@click.option(
    "--command", metavar="COMMAND", help="Run a program that speaks the protocol, in place of TARGET."
)
@click.option("--as", "as", metavar="OPERATION", help="The operation that one function or class implements.")
@click.option(
    "--only", multiple=True, metavar="PATTERN", help="Check the requirement ids that match this glob."
)
@_python
@click.option(
    "--load",
    type=click.Choice(["module", "definitions"]),
    help="Import the whole file, or only its definitions, as scan does. Default: module.",
)
@click.option("--declare", multiple=True, metavar="NAME=VALUE", callback=_pairs, help="Declare a convention.")
@click.option(
    "--param", multiple=True, metavar="NAME=VALUE", callback=_pairs, help="Set a parameter of the target."
)
@click.option("--map", multiple=True, metavar="OURS=THEIRS", callback=_pairs, help="Rename a parameter.")
@click.option(
    "--config", metavar="FILE", help="Read options from here, not mlconform.toml or pyproject.toml."
)
@click.option(
    "--require", type=click.Choice(["core", "robust"]), help="The level that must pass. Default: core."
)
@click.option(
    "--search", type=float, metavar="SECONDS", help="Also let Hypothesis look for failures this long."
)
@click.option("--seed", type=int, metavar="N", help="Draw other cases. Default: 0.")
@click.option(
    "--jobs", type=int, metavar="N", help="The processes that run the target. Default: 1, or 2 for a library."
)
@click.option(
    "--timeout", type=float, metavar="SECONDS", help="The time that one call may take. Default: 10."
)
@click.option("--in-process", is_flag=True, default=None, help="Run a Python target here, for a debugger.")
@_ignore_declarations
@_reports
@click.option("--baseline", metavar="FILE", help="Succeed exactly when the failures match this file.")
@click.option("--update-baseline", is_flag=True, help="Write the failures of this run to the baseline.")
def check(config: str | None, update_baseline: bool, **given: Any) -> None:
    """Check each TARGET: a bundled adapter, my_ml.py, my_pkg.ml, or one function or class as my_ml.py:name.

    A notebook serves like a file. The exit status is 0 for conforms or fragile, 1 for incomplete or fails,
    and 2 if nothing could be checked.
    """
    from mlconform.engine.options import read_targets
    from mlconform.engine.session import Interrupted
    from mlconform.engine.several import check_each
    from mlconform.engine.sharing import session_for
    from mlconform.reports.destinations import clear_destinations
    from mlconform.reports.progress import progress_bar

    _prepare_process()
    files = _report_files(given)
    targets = read_targets({**given, "only": list(given["only"]) or None}, config)
    clear_destinations(files, [path for options in targets for path in options.files_read()])
    report: Report | Summary
    try:
        with progress_bar(wanted=not targets[0].in_process) as progress:
            if len(targets) > 1 or "csv" in files:
                report = check_each(targets, update_baseline, progress)
            else:
                with session_for(targets[0], update_baseline) as session:
                    report = session.report(progress)
    except Interrupted as interrupt:
        report = interrupt.report
    _deliver(report, files)
    sys.exit(report.exit_status)


@main.command(short_help="Find the implementations in a folder, and judge each.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@_python
@click.option(
    "--only", multiple=True, metavar="PATTERN", help="Look for these operations or requirement ids."
)
@click.option("--jobs", type=int, metavar="N", help="How many to judge at once. Default: one for each core.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The time for each one's cases. Default: 10.")
@_ignore_declarations
@_reports
@click.option("--write", type=_OUTPUT, help="Save the targets and their bindings as a config for check.")
def scan(paths: tuple[Path, ...], write: Path | None, **given: Any) -> None:
    """Find the implementations in folders, .py files and notebooks, and judge each.

    Only definitions are loaded, and never the script part, but they run with your rights. The exit status is
    1 if any fails, and 2 if none got a verdict.
    """
    from mlconform.engine import several
    from mlconform.engine.options import scan_options
    from mlconform.reports.config_file import as_config
    from mlconform.reports.destinations import clear_destinations
    from mlconform.reports.files import write_file
    from mlconform.reports.progress import progress_bar

    _prepare_process()
    files = _report_files(given)
    options = scan_options({**given, "only": list(given["only"])})
    clear_destinations(files | ({"config": write} if write else {}), paths)
    with progress_bar(wanted=True) as progress:
        summary = several.scan(paths, options, progress)
    _deliver(summary, files)
    if write and not summary.partial:
        write_file(write, as_config(summary, options, write.parent))
    sys.exit(summary.exit_status)


@main.command(short_help="Say whether a fitted model is the fit that it should be.")
@click.argument("model", type=_INPUT)
@click.argument("data", type=_INPUT)
@click.option("--label", required=True, metavar="COLUMN", help="The column that the model predicts.")
@click.option("--weight", default="", metavar="COLUMN", help="The column of the row weights of the fit.")
@click.option(
    "--offset",
    multiple=True,
    metavar="COLUMN",
    help="The column of the fit's offset, base_margin or init_score. Repeat it for each of several classes.",
)
@click.option("--strict", is_flag=True, help="Fail the model even if other data or weights would explain it.")
@click.option(
    "--as", "operation", default="", metavar="OPERATION", help="What the model fits, if it does not say."
)
@click.option(
    "--python",
    default="",
    metavar="PATH",
    help="Load a saved model in this interpreter or virtual environment.",
)
@click.option("--json", type=_OUTPUT, help="Write the report as JSON.")
@click.option("--html", type=_OUTPUT, help="Write the report as one HTML page, with a plot.")
def audit(model: Path, data: Path, json: Path | None, html: Path | None, **options: Any) -> None:
    """Say whether MODEL is the fit that its settings define on DATA, a CSV or Parquet file.

    MODEL is a JSON or TOML model file, or else a pickle or joblib file. Loading a pickle runs its code, so
    audit only those that you trust. The exit status is 0 for conforms or fragile, 1 for incomplete or fails,
    and 2 if there is no verdict.
    """
    from mlconform.engine.audit.files import audit_files, is_plain_data
    from mlconform.reports.audit_display import as_html, audit_progress, print_audit
    from mlconform.reports.destinations import clear_destinations
    from mlconform.reports.files import write_file

    _stop_on_signals()
    files = {form: path for form, path in (("json", json), ("html", html)) if path}
    clear_destinations(files, [model, data])
    if not is_plain_data(model):
        click.echo(f"Loading {printable(model.name)} runs its code, with your rights.", err=True)
    with audit_progress() as progress:
        report = audit_files(model, data, progress=progress, **options)
    with contextlib.suppress(SystemExit, OSError):
        print_audit(report)
    for form, path in files.items():
        write_file(path, report.to_json() if form == "json" else as_html(report))
    sys.exit(report.exit_status)


def _report_files(given: dict[str, Any]) -> dict[str, Path]:
    return {form: path for form in _FORMS if (path := given.pop(form))}


def _deliver(report: "Report | Summary", files: dict[str, Path]) -> None:
    from mlconform.reports.files import write_report
    from mlconform.reports.terminal import plain_console, print_report

    # The reader may have closed the pipe or the terminal, and the verdict must stand.
    with contextlib.suppress(SystemExit, OSError):
        print_report(report, plain_console())
    for form, path in files.items():
        write_report(report, form, path)


def _prepare_process() -> None:
    from mlconform.targets.child import thread_limits

    # NumPy reads these when it is imported.
    os.environ.update(thread_limits())
    _stop_on_signals()


def _stop_on_signals() -> None:
    from mlconform.targets.system import STOP_SIGNALS

    for stop in STOP_SIGNALS:
        # Under nohup, a hang-up is to be ignored.
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)


@main.command(name="list")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
def list_(patterns: tuple[str, ...]) -> None:
    """List the operations and their requirements."""
    from mlconform.reports.lookup import listing

    click.echo(listing(patterns))


@main.command(short_help="Explain a requirement or an operation.")
@click.argument("name", metavar="ID")
def explain(name: str) -> None:
    """Explain a requirement or an operation: the rule, its formulas, conventions and pitfalls."""
    from mlconform.reports.lookup import explanation

    click.echo(explanation(name))


@main.command(short_help="Prove the spec's theorems with SymPy.")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
def prove(patterns: tuple[str, ...]) -> None:
    """Prove the spec's theorems with SymPy: all of them, or those whose id or chapter matches."""
    from mlconform.document.proofs import prove as attempt
    from mlconform.reports.lookup import theorems_matching

    theorems = theorems_matching(patterns)
    proved = 0
    for theorem in theorems:
        proof = attempt(theorem)
        proved += proof.proved
        outcome = f"proved {theorem.scope}" if proof.proved else f"NOT PROVED: {'; '.join(proof.undecided)}"
        click.echo(f"{theorem.id:<40} {outcome}")
    click.echo(f"{proved} of {len(theorems)} theorems proved")
    sys.exit(proved < len(theorems))


@main.command()
@click.argument("language", type=click.Choice(["python", "javascript", "r", "rust"], case_sensitive=False))
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def init(language: str, folder: Path) -> None:
    """Write a working starter for a language into FOLDER."""
    from mlconform.targets.starter import write_starter

    click.echo(write_starter(language, folder))


@main.command(short_help="Export the cases and expected values as JSON.")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--only", multiple=True, metavar="PATTERN", help="Export the requirement ids that match this glob."
)
@click.option("--declare", multiple=True, metavar="NAME=VALUE", callback=_pairs, help="Declare a convention.")
def vectors(folder: Path, only: tuple[str, ...], declare: dict[str, str] | None) -> None:
    """Export the cases, expected values and budgets as JSON, one file for each operation."""
    from mlconform.engine.vectors import export_vectors

    click.echo(export_vectors(folder, only, declare or {}))

"""Makes sure that a report replaces nothing but an earlier report."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from mlconform import UsageError

CONFIG_OPENING = "# Written by mlconform scan."
_OPENINGS = ('{\n  "format_version"', "<?xml", "<!doctype html>", "\ufeffpath,name,verdict", CONFIG_OPENING)


def clear_destinations(files: Mapping[str, Path], read: Iterable[Path]) -> None:
    """Remove earlier reports, so that none passes for this run's. Refuse any other file."""
    inputs = {path.resolve() for path in read}
    for form, path in files.items():
        if path.resolve() in inputs:
            raise UsageError(f"The report would overwrite {path}, which this run reads.")
        if path.is_file() and not _may_be_report(path):
            raise UsageError(
                f"The report would overwrite {path}, which mlconform did not write as {form}. "
                "Name another file."
            )
    written = [path.resolve() for path in files.values() if path.is_file() or not path.exists()]
    if len(set(written)) < len(written):
        raise UsageError("Two reports cannot go to one file.")
    for path in written:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A config is no result, and a scan that goes wrong must not cost the user the one that they have.
        if "config" not in files or path != files["config"].resolve():
            path.unlink(missing_ok=True)


def _may_be_report(path: Path) -> bool:
    with path.open("rb") as file:
        opening = file.read(64).decode(errors="replace")
    return not opening or opening.startswith(_OPENINGS)

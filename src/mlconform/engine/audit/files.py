"""Audits a model that is in a file, on data that is in another."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.engine.audit.audit import Progress
from mlconform.engine.audit.data import Given, Wording
from mlconform.engine.audit.model_files import ModelFile
from mlconform.engine.audit.report import AuditReport
from mlconform.engine.audit.running import as_usage_errors, audit_reading, require_known
from mlconform.engine.audit.tables import read_table, take_column
from mlconform.targets import system
from mlconform.targets.launch import interpreter
from mlconform.targets.worker import fitted
from mlconform.targets.worker.fitted.columns import Table, listed
from mlconform.targets.worker.fitted.fit import Fit
from mlconform.targets.worker.fitted.parcels import pack, unpack
from mlconform.targets.worker.fitted.reading import Reading


def is_plain_data(model: Path) -> bool:
    """Any other file is a saved object, whose loading runs its code."""
    return model.suffix.lower() in (".json", ".toml")


def _in_worker(model: Path, X: Table, y: Any, given: Given, operation: str, python: str) -> Reading:
    with TemporaryDirectory(prefix="mlconform-") as name:
        folder = Path(name)
        pack(
            {
                "model": os.fspath(model.absolute()),
                "X": X,
                "y": y,
                "sample_weight": given.sample_weight,
                "operation": operation,
                "first_row": 1,
                "has_offset": given.offset is not None,
            },
            folder / "request",
        )
        command = [interpreter(python), str(Path(fitted.__file__).with_name("__main__.py")), name]
        try:
            ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        except OSError as error:
            raise UsageError(f"Cannot run {command[0]}: {error.strerror}.") from None
        if ended.returncode or not (folder / "reply.json").exists():
            last_words = ended.stderr.decode(errors="replace").strip()[-1500:]
            raise UsageError(
                f"While {model.name} was read, {system.describe_exit(ended.returncode)}.\n{last_words}"
            )
        reply = unpack(folder / "reply")
    if "error" in reply:
        raise UsageError(reply["error"])
    return _reading(reply)


def _reading(record: dict[str, Any]) -> Reading:
    members = [_reading(each) for each in record["members"]]
    return Reading(**{**record, "fit": Fit(**record["fit"]), "members": members})


def audit_files(
    model: Path,
    data: Path,
    label: str,
    weight: str,
    operation: str,
    python: str,
    progress: Progress,
    offset: Sequence[str] = (),
    strict: bool = False,
) -> AuditReport:
    require_known(operation)
    wording = Wording(
        f"The label column `{label}`", f"The weight column `{weight}`", 1, f"The offset {listed(offset)}"
    )
    with as_usage_errors():
        file = ModelFile(model, operation) if is_plain_data(model) else None
        progress("reading the data", 0, 1)
        y, table = take_column(read_table(data, label), label, "--label")
        weights, table = take_column(table, weight, "--weight") if weight else (None, table)
        offsets = []
        for name in offset:
            column, table = take_column(table, name, "--offset")
            offsets.append(column)
        given = Given(weights, np.column_stack(offsets) if offset else None, strict)
        if not table.shape[1]:
            raise UsageError(f"{data.name} has no columns beside its label, weight and offset.")
        progress("reading the model", 0, 1)
        reading = (
            file.read(table, y, given, wording)
            if file
            else _in_worker(model, table, y, given, operation, python)
        )
    return audit_reading(reading, given, wording, progress)

"""The report of an audit. Its JSON form has these fields under these names."""

from typing import Any

import msgspec
from msgspec import Struct

from mlconform import __version__
from mlconform.engine.report import REPORT_VERSION, Verdict


class AuditReport(Struct, kw_only=True):
    """True if the fit conforms. A figure that could not be measured is None."""

    format_version: int = REPORT_VERSION
    command: str = "audit"
    spec_version: str = __version__
    verdict: Verdict = "conforms"
    model: str = ""
    operation: str = ""
    settings: dict[str, Any] = {}
    rows: int = 0
    columns: int = 0
    # What the model predicts: a "probability", a "prediction" or a "score".
    quantity: str = ""
    largest_change: float | None = None
    row: int | None = None
    limit: float | None = None
    # How far the certified predictions may themselves be from the optimal ones.
    doubt: float = 0.0
    labels_changed: int | None = None
    compared_rows: int = 0
    objective: float | None = None
    objective_gap: float | None = None
    problems: list[str] = []
    cause: str = ""
    remedy: str = ""
    checked: list[str] = []
    unchecked: list[str] = []
    notes: list[str] = []
    # Pairs of a certified prediction and the model's. The last is the furthest apart.
    points: list[tuple[float, float]] = []

    @property
    def passed(self) -> bool:
        return self.verdict == "conforms"

    def __bool__(self) -> bool:
        return self.passed

    @property
    def exit_status(self) -> int:
        return int(self.verdict in ("fails", "incomplete"))

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=2).decode() + "\n"

"""Reads a CSV or Parquet file through DuckDB, which works out the dialect."""

import glob
from pathlib import Path
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.spelling import suggestion
from mlconform.targets.worker.fitted.columns import Table, listed, position

# Title lines and blank rows may stand above the header.
_MOST_ABOVE = 30
_MISSING = "('', 'na', 'n/a', 'nan', 'null', 'none', '#n/a', '?', '.', '-')"
_DECIMAL_COMMA = (
    r"[-+]?((\d+|\d{1,3}(\.\d{3})+),(\d{1,2}|\d{4,})|(0|\d{4,}|\d{1,3}(\.\d{3})+),\d+)([eE][-+]?\d+)?"
)
_DECIMAL_POINT = r"[-+]?(\d{1,3}(,\d{3})+\.\d+|\d{1,3}(,\d{3}){2,})"
_CSV = """read_csv(
    $path, header = false, all_varchar = true, null_padding = true, strict_mode = false, parallel = false,
    hive_partitioning = false{}
)"""


def _trimmed(column: str) -> str:
    return f"trim({column}, ' ' || chr(9) || chr(160))"


def _as_number(column: str, comma: str) -> str:
    """`comma` says what a comma in a number is: "decimal", "grouping", or "" if the file does not show."""
    # A typeset minus is a minus, and a space that does not break only groups digits.
    text = f"translate({_trimmed(column)}, chr(8722) || chr(160) || chr(8239), '-')"
    if comma == "decimal":
        whole = rf"regexp_full_match({text}, '[-+]?[1-9]\d{{0,2}}(\.\d{{3}})+(,\d+)?')"
        return f"try_cast(replace(if({whole}, replace({text}, '.', ''), {text}), ',', '.') AS DOUBLE)"
    if comma == "grouping":
        grouped = rf"regexp_full_match({text}, '[-+]?\d{{1,3}}(,\d{{3}})+(\.\d+)?')"
        text = f"if({grouped}, replace({text}, ',', ''), {text})"
    return f"coalesce(try_cast({column} AS DOUBLE), try_cast({text} AS DOUBLE))"


def _as_truth(column: str) -> str:
    return f"CASE lower({_trimmed(column)}) WHEN 'true' THEN 1.0::DOUBLE WHEN 'false' THEN 0.0::DOUBLE END"


class _TextFile:
    """Every cell is read as text first, so that no label such as "yes" or "007" is changed on the way."""

    def __init__(self, database: Any, path: Path, label: str) -> None:
        self._database, self._path = database, {"path": glob.escape(str(path.absolute()))}
        cursor = self._run(f"SELECT * FROM {_CSV.format('')} LIMIT {_MOST_ABOVE}")
        # One spare column shows a row that is too long, which would else be cut in silence.
        self._columns, top = [f"cell{at}" for at in range(len(cursor.description) + 1)], cursor.fetchall()
        cells = _CSV.format(f", names = {self._columns}")
        if not top:
            raise UsageError(f"{path.name} is empty.")
        rows = [[(cell or "").strip() for cell in row] for row in top]
        fullest = max(sum(map(bool, row)) for row in rows)
        headers = [at for at, row in enumerate(rows) if 2 * sum(map(bool, row)) > fullest]
        named = (at for at in headers if position(label, [cell for cell in rows[at] if cell]) is not None)
        above = next(named, headers[0] if headers else 0)
        self.names = [*rows[above], ""]
        filled = " OR ".join(f"{_trimmed(column)} <> ''" for column in self._columns)
        self._rows = f"(SELECT * FROM (SELECT * FROM {cells} OFFSET {above + 1}) WHERE {filled})"

    def _run(self, query: str) -> Any:
        return self._database.execute(query, self._path)

    def _select(self, expressions: list[str]) -> list[Any]:
        named = ", ".join(f"{expression} AS c{at}" for at, expression in enumerate(expressions))
        return list(self._run(f"SELECT {named} FROM {self._rows}").fetchnumpy().values())

    def _comma(self, columns: list[str]) -> str:
        tests = [
            " OR ".join(f"regexp_full_match({_trimmed(column)}, '{pattern}')" for column in columns)
            for pattern in (_DECIMAL_COMMA, _DECIMAL_POINT)
        ]
        decimal, grouping = (
            bool(each[0]) for each in self._select([f"count_if({test}) > 0" for test in tests])
        )
        return "" if decimal == grouping else "decimal" if decimal else "grouping"

    def _failures(self, columns: list[str], comma: str) -> list[int]:
        """Count the cells of each column that are neither numbers nor missing."""
        tests = [
            f"count(*) FILTER (CASE WHEN try_cast({column} AS DOUBLE) IS NOT NULL THEN false ELSE "
            f"coalesce({_as_number(column, comma)}, {_as_truth(column)}) IS NULL "
            f"AND lower({_trimmed(column)}) NOT IN {_MISSING} END)"
            for column in columns
        ]
        return [int(each[0]) for each in self._select(tests)]

    def table(self) -> Table:
        failures, comma = self._failures(self._columns, ""), ""
        if odd := [column for column, count in zip(self._columns, failures) if count]:
            comma = self._comma(odd)
            failures = self._failures(self._columns, comma) if comma else failures
        expressions = [
            f"nullif({_trimmed(column)}, '')"
            if count
            else f"coalesce({_as_number(column, comma)}, {_as_truth(column)})"
            for column, count in zip(self._columns, failures)
        ]
        columns = [_unmasked(values) for values in self._select(expressions)]
        filled = [values == values for values in columns]
        last = max((at for at, name in enumerate(self.names) if name), default=0)
        for row in np.flatnonzero(np.any(filled[last + 1 :], axis=0))[:1]:
            raise UsageError(f"Row {row + 1} of the data has more cells than the header has names.")
        # A spreadsheet may save empty columns beside the data.
        return Table(self.names, columns).only(
            [at for at, name in enumerate(self.names) if name or filled[at].any()]
        )


def _unmasked(values: Any) -> Any:
    if not np.ma.is_masked(values):
        return np.asarray(values)
    is_number = values.dtype.kind in "biuf"
    return np.where(values.mask, np.nan, values.data if is_number else values.data.astype(object))


def _parquet(database: Any, path: Path) -> Table:
    rows = database.read_parquet(glob.escape(str(path.absolute())), hive_partitioning=False)
    return Table(rows.columns, [_unmasked(values) for values in rows.fetchnumpy().values()])


def read_table(path: Path, label: str) -> Table:
    try:
        import duckdb
    except ModuleNotFoundError:
        raise UsageError(
            'Reading a data file needs an extra. Install it with: pip install "mlconform[audit]"'
        ) from None
    with path.open("rb") as file:
        opening = file.read(4)
    if opening[:2] in (b"PK", b"\xd0\xcf"):
        raise UsageError(f"{path.name} is a workbook or an archive. Save the data as CSV or Parquet.")
    if opening[:2] in (b"\xff\xfe", b"\xfe\xff"):
        raise UsageError(f"{path.name} is not UTF-8 text. Save it as CSV UTF-8.")
    # Nothing is fetched, and no progress bar of DuckDB's own is drawn.
    with duckdb.connect(
        config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    ) as database:
        database.execute("SET enable_progress_bar = false")
        try:
            table = (
                _parquet(database, path) if opening == b"PAR1" else _TextFile(database, path, label).table()
            )
        except duckdb.Error as error:
            reason = " ".join(str(error).split("\n\n")[0].split("Possible ")[0].split())
            raise UsageError(f"Cannot read {path.name} as Parquet, or as CSV in UTF-8: {reason}") from None
    if not table.shape[0]:
        raise UsageError(f"{path.name} has no rows below its header.")
    return table


def take_column(table: Table, name: str, option: str) -> tuple[Any, Table]:
    """Return a column, and the table without it."""
    at = position(name, table.names)
    if at is None:
        raise UsageError(
            f"The data has no column `{name}`, which {option} names.{suggestion(name, table.names)} "
            f"It has {listed(table.names)}."
        )
    return table.columns[at], table.only([other for other in range(table.shape[1]) if other != at])

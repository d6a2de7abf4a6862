"""The pytest plugin's test items. An operation is examined once in each process, when it is first needed."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from mlconform import UsageError
from mlconform.document.spec import Requirement, spec
from mlconform.engine.options import Options, read_targets
from mlconform.engine.report import OperationReport
from mlconform.engine.session import Session
from mlconform.reports.explanation import as_paragraph
from mlconform.targets.worker.loading import split_target
from mlconform.text import printable


def _targets(config: pytest.Config) -> list[Options]:
    """The config file is in pytest's root, and so is what the working folder does not have."""
    root = config.rootpath

    def found(name: str | None) -> str | None:
        place = split_target(name or "")[0]
        return str(root / name) if name and not Path(place).exists() and (root / place).exists() else name

    def placed(options: Options) -> Options:
        here = any(path.exists() and not path.is_absolute() for path in options.files_read())
        return options if here else replace(options, folder=str(root))

    given = {key: config.getoption(f"mlconform_{key}") for key in ("command", "as", "only")}
    given["target"] = found(config.getoption("mlconform"))
    return list(map(placed, read_targets(given, found(config.getoption("mlconform_config")), root)))


class Targets(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        try:
            targets = _targets(self.config)
            if len(targets) == 1:
                yield from _Checked(targets[0]).items(self)
                return
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        names: list[str] = []
        for options in targets:
            name = printable(options.label.removeprefix(f"{self.config.rootpath}{os.sep}"))
            names.append(name)
            name += f"[{names.count(name)}]" * (names.count(name) > 1)
            yield OneOfSeveral.from_parent(self, name=name, options=options)


class OneOfSeveral(pytest.Collector):
    """Its worker runs only during its own tests. If it does not start, the others are still checked."""

    def __init__(self, *, options: Options, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._options = options
        self._checked: _Checked | None = None

    def collect(self) -> Iterator[pytest.Item]:
        try:
            self._checked = _Checked(self._options)
        except UsageError as error:
            yield NotStarted.from_parent(self, name="starts", reason=str(error))
            return
        yield from self._checked.items(self)
        self.teardown()

    def teardown(self) -> None:
        if self._checked:
            self._checked.rest()


class NotStarted(pytest.Item):
    def __init__(self, *, reason: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._reason = reason

    def runtest(self) -> None:
        pytest.fail(printable(self._reason), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.removeprefix("mlconform::")


class _Checked:
    def __init__(self, options: Options) -> None:
        self._checking = Session(options)
        self._reports: dict[str, OperationReport] = {}

    def items(self, parent: pytest.Collector) -> Iterator[pytest.Item]:
        parent.config.add_cleanup(self._checking.target.close)
        for rule in map(spec().requirements.__getitem__, self._checking.selected):
            if rule.operation in self._checking.operations:
                yield RequirementItem.from_parent(parent, name=rule.id, rule=rule, source=self)

    def rest(self) -> None:
        """End the worker. The next call starts another."""
        self._checking.target.restart()

    def report_on(self, operation: str) -> OperationReport:
        if operation not in self._reports:
            self._reports[operation] = self._checking.examine(operation)
        return self._reports[operation]

    def has_verdict(self) -> bool:
        reports = map(self.report_on, self._checking.operations)
        return any(report.cases or report.declined for report in reports)


class RequirementItem(pytest.Item):
    def __init__(self, *, rule: Requirement, source: _Checked, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._rule, self._source = rule, source

    def runtest(self) -> None:
        rule, report = self._rule.id, self._source.report_on(self._rule.operation)
        result = next(result for result in report.results if result.requirement == rule)
        if not report.cases and not self._source.has_verdict():
            pytest.fail("\n".join([f"Nothing was checked: {result.message}.", *report.notes]), pytrace=False)
        declined = f"Declined on {len(result.declined_cases)} cases: {result.message}"
        if result.fails_run:
            lines = [as_paragraph(f, report.results) for f in report.failures if rule in f.requirements]
            lines += [declined] * (result.status == "incomplete")
            lines += [f"Baseline: {problem}" for problem in report.problems.get(rule, ())]
            pytest.fail("\n".join(lines), pytrace=False)
        if result.status == "expected-failure":
            pytest.xfail(result.message)
        if result.verdict not in (None, "conforms"):
            fragile = f"fragile from {result.breaking_point}" if result.breaking_point else "fragile"
            finds = [f"newer than the baseline: {find}" for find in report.finds.get(rule, ())]
            pytest.xfail(" ".join(finds) or (declined if result.status == "incomplete" else fragile))
        if result.status == "unsupported":
            pytest.skip(result.message)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.removeprefix("mlconform::")

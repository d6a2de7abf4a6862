"""The pytest plugin's test items. An operation is examined once in each process, when it is first needed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from mlconform import UsageError
from mlconform.document.spec import Requirement, spec
from mlconform.engine.options import Options, read_options
from mlconform.engine.report import OperationReport
from mlconform.engine.session import Session
from mlconform.reports.explanation import as_paragraph
from mlconform.targets.worker.loading import split_target


def _options(config: pytest.Config) -> Options:
    """The config file is in pytest's root, and so is what the working folder does not have."""
    root = config.rootpath

    def found(name: str | None) -> str | None:
        place = split_target(name or "")[0]
        return str(root / name) if name and not Path(place).exists() and (root / place).exists() else name

    given = {key: config.getoption(f"mlconform_{key}") for key in ("command", "as", "only")}
    given["target"] = found(config.getoption("mlconform"))
    options = read_options(given, found(config.getoption("mlconform_config")), root)
    here = any(path.exists() and not path.is_absolute() for path in options.files_read())
    return options if here else replace(options, folder=str(root))


class Requirements(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            self._checking = Session(_options(self.config))
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        self.config.add_cleanup(self._checking.target.close)
        self._reports: dict[str, OperationReport] = {}
        for rule in map(spec().requirements.__getitem__, self._checking.selected):
            if rule.operation in self._checking.operations:
                yield RequirementItem.from_parent(self, name=rule.id, rule=rule, source=self)

    def report_on(self, operation: str) -> OperationReport:
        if operation not in self._reports:
            self._reports[operation] = self._checking.examine(operation)
        return self._reports[operation]

    def has_verdict(self) -> bool:
        reports = map(self.report_on, self._checking.operations)
        return any(report.cases or report.declined for report in reports)


class RequirementItem(pytest.Item):
    def __init__(self, *, rule: Requirement, source: Requirements, **arguments: Any) -> None:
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
        return self.path, 0, self._rule.id

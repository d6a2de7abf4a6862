"""The pytest plugin's test items. An operation is examined once in each process, when it is first needed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from mlconform import UsageError
from mlconform.document.spec import Requirement, spec
from mlconform.engine.baseline import apply_baseline, read_baseline
from mlconform.engine.report import OperationReport
from mlconform.engine.session import Session
from mlconform.options import read_options
from mlconform.reports.explanation import as_paragraph


class Requirements(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        option = self.config.getoption
        given = {key: option(f"mlconform_{key}") for key in ("command", "as", "only")}
        try:
            self.options = read_options({"target": option("mlconform"), **given}, option("mlconform_config"))
            self.baseline = read_baseline(Path(self.options.baseline)) if self.options.baseline else None
            self._run = Session(self.options)
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        self.config.add_cleanup(self._run.target.close)
        self._reports: dict[str, OperationReport] = {}
        expected = {*self._run.operations, *(self.baseline.operations if self.baseline else ())}
        for rule in map(spec().requirements.__getitem__, self._run.selected):
            if rule.operation in expected:
                yield RequirementItem.from_parent(self, name=rule.id, rule=rule, source=self)

    def report_on(self, operation: str) -> OperationReport:
        if operation not in self._run.operations:
            pytest.fail(f"Baseline: {operation} is no longer checked.", pytrace=False)
        if operation not in self._reports:
            self._reports[operation] = self._run.examine(self._run.examination(operation))
        return self._reports[operation]

    def expects(self, operation: str) -> bool:
        return bool(self.baseline and operation in self.baseline.operations)

    def judges_anything(self) -> bool:
        return any(self.report_on(operation).cases for operation in self._run.operations)


class RequirementItem(pytest.Item):
    def __init__(self, *, rule: Requirement, source: Requirements, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._rule, self._source = rule, source

    def runtest(self) -> None:
        source, rule = self._source, self._rule
        report = source.report_on(rule.operation)
        result = next(result for result in report.results if result.requirement == rule.id)
        if not report.cases and (source.expects(rule.operation) or not source.judges_anything()):
            pytest.fail("\n".join([f"Nothing was checked: {result.message}.", *report.notes]), pytrace=False)
        problems = apply_baseline(source.baseline, [result], [rule.operation]) if source.baseline else []
        words = [as_paragraph(f, report.results) for f in report.failures if rule.id in f.requirements]
        binding = not source.baseline and (rule.level == "core" or source.options.require == "robust")
        if problems or (result.failing_cases and binding):
            pytest.fail("\n".join([*words, *(f"Baseline: {problem}" for problem in problems)]), pytrace=False)
        if result.failing_cases:
            fragile = f"fragile from {result.breaking_point}" if result.breaking_point else "fragile"
            pytest.xfail(result.message if source.baseline else fragile)
        if result.status == "unsupported":
            pytest.skip(result.message)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self._rule.id

"""No right implementation is accused."""

import pytest

from mlconform.engine.variants import matching_variants
from mlconform.reports.explanation import as_paragraph
from right import all_right
from support import OPERATIONS, broken, of_operation, report_of, run_of


def each(implementations):
    return [of_operation(one.operation, one, name=one.name) for one in implementations]


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_operation_has_a_second_implementation(name):
    assert any(one.operation == name and not one.declare for one in all_right())


@pytest.mark.parametrize("one", each(all_right()))
def test_passes_core(one):
    report = report_of(one.operation, one.implementation, one.declare, "core")
    assert not broken(report), "\n".join(as_paragraph(failure, report.results) for failure in report.failures)
    assert report.cases


@pytest.mark.parametrize("one", each(one for one in all_right() if one.declare.keys() - {"dtype"}))
def test_an_undeclared_variant_fails_and_is_named(one):
    run = run_of(one.operation, one.implementation, level="core")
    assert run.failing()
    assert matching_variants(run) == one.declare

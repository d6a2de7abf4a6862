"""No right implementation is accused."""

import pytest

from mlconform.engine.variants import matching_variants
from mlconform.reports.explanation import as_paragraph
from mlconform.targets.in_process import InProcess
from mlconform.targets.protocol import encode
from right import all_right
from support import OPERATIONS, broken, of_operation, report_of, run_of


def each(implementations):
    return [of_operation(one.operation, one, name=one.name) for one in implementations]


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_operation_has_a_second_implementation(name):
    assert any(one.operation == name and not one.declare for one in all_right())


class Replaying(InProcess):
    """Once `replays` is set, it gives the reply that it already has to a request, and does not fit again."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.replies, self.replays = {}, False

    def stream(self, operation, calls, patient=False, **envelope):
        for inputs in calls:
            key = encode({"inputs": inputs, **envelope})
            if not (self.replays and key in self.replies):
                [self.replies[key]] = super().stream(operation, [inputs], patient, **envelope)
            yield self.replies[key]


def assert_passes_core(one, target):
    report = report_of(one.operation, target, one.declare, "core", ladder_seconds=0)
    assert not broken(report), "\n".join(as_paragraph(failure, report.results) for failure in report.failures)
    assert report.cases


def has_variant(one):
    return bool(one.declare.keys() - {"dtype"})


@pytest.mark.parametrize("one", each(one for one in all_right() if not has_variant(one)))
def test_passes_core(one):
    assert_passes_core(one, one.implementation)


@pytest.mark.parametrize("one", each(filter(has_variant, all_right())))
def test_a_variant_passes_core_if_declared_and_else_fails_and_is_named(one):
    target = Replaying.of(one.implementation, one.operation)
    assert_passes_core(one, target)
    target.replays = True
    run = run_of(one.operation, target, level="core")
    assert run.failing()
    assert matching_variants(run) == one.declare

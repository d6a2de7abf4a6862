"""Every requirement as a Hypothesis property, against the reference or any --target."""

from functools import cache

import pytest

from mlconform.document.spec import spec
from mlconform.engine.results import report_on
from mlconform.engine.search import explore
from mlconform.engine.telling import is_retold
from mlconform.reports.explanation import as_paragraph
from support import OPERATIONS, of_operation


@pytest.fixture(scope="module")
def seeded(session):
    """Return a function that gives an operation's seeded run, which settles its open choices."""

    @cache
    def examined(operation):
        if operation not in session.operations:
            pytest.skip("the target does not offer this operation")
        return session.run(operation)

    return examined


@pytest.mark.parametrize(
    "rule",
    [
        of_operation(rule.operation, rule, name=rule.id)
        for rule in spec().requirements.values()
        if not is_retold(rule.id)
    ],
)
def test_requirement(rule, seeded, session, request):
    """`explore` raises NothingGenerated, and so fails the test, if it judges no case of its own."""
    whole = seeded(rule.operation)
    judged = [call for call in whole.calls if rule.id in call.findings(whole.conventions)]
    if not judged:
        check = whole.operation.checks.get(rule.id)
        for_descents = check and check.families and not any(map(whole.suits, check.families))
        assert for_descents or session.options.target != "reference", "the reference shows everything"
        pytest.skip("the target takes or shows too little for this requirement")

    families = {call.case.id.split("/")[1] for call in judged}
    examples = 2 if rule.universal else request.config.getoption("--examples")
    own = whole.narrowed({rule.id})
    own.add(judged + explore(own, families, examples, seed=0))
    report = report_on(own)
    if report.failures:
        pytest.fail(as_paragraph(report.failures[0], report.results), pytrace=False)
    assert report.results[0].status == "pass"


@pytest.mark.parametrize("name", OPERATIONS)
def test_retold(name, seeded, session):
    """The requirements on state, storage, defaults and size have no inputs of their own to search."""
    whole = seeded(name)
    own = whole.narrowed({rule for rule in whole.selected if is_retold(rule)})
    own.calls = whole.calls
    session.retell(own)
    report = report_on(own)
    if report.failures:
        pytest.fail(as_paragraph(report.failures[0], report.results), pytrace=False)
    assert report.cases

"""No stored failure of a real library is unexplained, and no explanation is stale."""

import pytest

from mlconform.document.spec import spec
from mlconform.site.generated.matrix import verdict_cell
from mlconform.site.libraries import DEFAULT_RUN, FOLDER, libraries, results_of


@pytest.mark.parametrize("name", libraries())
def test_failures_and_findings_match(name):
    library, results = libraries()[name], results_of(name)
    assert results.runs.keys() == library.runs.keys()
    failures = [(label, rule) for label, run in results.runs.items() for rule in run.breaking_points]
    findings = library.findings
    assert {rule for _, rule in failures} <= spec().requirements.keys()
    assert [failure for failure in failures if not any(f.explains(*failure) for f in findings.values())] == []
    assert [key for key, f in findings.items() if not any(f.explains(*failure) for failure in failures)] == []


@pytest.mark.parametrize("name", libraries())
def test_a_defect_has_a_reproducer_and_a_design_has_a_source(name):
    for key, finding in libraries()[name].findings.items():
        assert finding.reproducer or finding.source, key
        assert finding.reproducer or finding.kind != "defect", key
        assert finding.source or finding.kind != "by design", key
        if finding.reproducer:
            assert "mlconform" not in (FOLDER / name / finding.reproducer).read_text("utf-8")
            assert results_of(name).printed[key], key


@pytest.mark.parametrize("name", libraries())
def test_what_is_fixed_excuses_only_an_older_version(name):
    library = libraries()[name]
    for label, run in results_of(name).runs.items():
        for rule in run.breaking_points:
            kinds = {finding.kind for finding in library.explaining(label, rule).values()}
            assert library.runs[label].packages or "fixed" not in kinds, rule


@pytest.mark.parametrize(
    ("name", "operation", "verdict", "shown"),
    [
        ("sklearn", "logistic_loss", "fragile", "negligible"),
        ("r", "linear_svm", "fragile", "by design"),
        ("river", "average_precision", "fails", "by design"),
        ("sklearn", "least_squares", "fragile", "fragile"),
        ("mlpack", "decision_tree", "fails", "fails"),
    ],
)
def test_the_matrix_alarms_only_where_a_finding_can_hurt(name, operation, verdict, shown):
    assert results_of(name).runs[DEFAULT_RUN].verdicts[operation] == verdict
    assert verdict_cell(name, operation).startswith(f"[{shown}]")

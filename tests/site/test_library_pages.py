"""The matrix and a library's page show a verdict that no failure stands behind."""

from mlconform.site.generated import library, matrix
from mlconform.site.libraries import DEFAULT_RUN, results_of


def test_an_incomplete_operation_is_shown(monkeypatch):
    monkeypatch.setitem(results_of("scipy").runs[DEFAULT_RUN].verdicts, "bootstrap", "incomplete")
    assert "[incomplete](../libraries/scipy.md){ .verdict .incomplete }" in matrix.render("forests")
    assert "1 incomplete (`bootstrap`)" in library.render("scipy")

"""The matrix and the libraries' pages show all that the results rest on."""

import json
import re

from mlconform.site.generated import library, matrix
from mlconform.site.libraries import DEFAULT_RUN, FOLDER, results_of


def test_an_incomplete_operation_is_shown(monkeypatch):
    monkeypatch.setitem(results_of("scipy").runs[DEFAULT_RUN].verdicts, "bootstrap", "incomplete")
    assert "[incomplete](../libraries/scipy.md){ .verdict .incomplete }" in matrix.render("forests")
    assert "1 incomplete (`bootstrap`)" in library.render("scipy")


def test_a_run_on_an_old_version_says_how_to_get_it():
    page = library.render("sklearn")
    assert "`uv pip install --python sklearn-1.1.3 scikit-learn==1.1.3 " in page
    assert "`mlconform check sklearn --only log_loss --python sklearn-1.1.3`" in page


def test_the_package_file_has_all_that_the_reproducers_need():
    listed = json.loads((FOLDER / "mljs/package.json").read_text("utf-8"))["dependencies"]
    needed = set(re.findall(r'require\("([\w-]+)', library.render("mljs")))
    assert needed
    assert needed <= listed.keys()

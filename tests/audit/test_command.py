"""`mlconform audit`: model files, saved models, and data files as people save them."""

import json
import pickle
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest
import tomli_w
from click.testing import CliRunner
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from mlconform import cli
from mlconform.reports import audit_display
from mlconform.targets.worker.drivers._trees import tree_of
from mlconform.text import plain
from real_data import frame

duckdb = pytest.importorskip("duckdb")

pytestmark = pytest.mark.filterwarnings("ignore")

X, SPECIES = frame("iris")
X = X.set_axis(["sepal length", "sepal width", "petal length", "petal width"], axis=1)
LABELS = np.where(SPECIES == 2, "yes", "no")
TABLE = X.assign(virginica=LABELS)
TIGHT = {"solver": "newton-cholesky", "tol": 1e-10}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "_stop_on_signals", lambda: None)
    TABLE.to_csv("data.csv", index=False)
    write(record(LogisticRegression(C=2, **TIGHT).fit(X, LABELS), "logistic_regression", C=2))


def record(model, operation, **settings):
    weights = dict(zip(X.columns, np.squeeze(model.coef_).T.tolist()))
    fit = {"weights": weights, "intercept": np.squeeze(model.intercept_).tolist()}
    return {"format_version": 1, "operation": operation, "settings": settings, **fit}


def write(keys, name="model.json"):
    Path(name).write_text(tomli_w.dumps(keys) if name.endswith("toml") else json.dumps(plain(keys)))


def run(*options, model="model.json", data="data.csv", label="virginica"):
    result = CliRunner().invoke(cli.main, ["audit", model, data, "--label", label, *options])
    return result.exit_code, result.output


def test_a_model_file_and_its_reports():
    assert run()[0] == 0
    keys = json.loads(Path("model.json").read_text())
    write({**keys, "settings": {"penalty": 1}}, "model.toml")
    status, output = run("--json", "out.json", "--html", "out.html", model="model.toml")
    assert (status, "this is the optimum for penalty = 0.5" in output) == (1, True)
    report = json.loads(Path("out.json").read_text())
    assert (report["verdict"], report["rows"], report["largest_change"] > 0.01) == ("fails", 150, True)
    assert "<svg" in Path("out.html").read_text()
    assert run("--json", "data.csv")[0] == 2


def test_other_operations_in_a_model_file():
    weights = 1.0 + np.arange(150) % 3
    machine = SVC(gamma=0.5).fit(X, SPECIES > 1, weights)
    duals = np.bincount(machine.support_, np.abs(machine.dual_coef_[0]), 150)
    tree = tree_of(DecisionTreeClassifier(max_depth=3).fit(X, SPECIES, weights), 3)
    for keys in [
        record(Ridge(50).fit(X, SPECIES, weights), "ridge", penalty=50),
        {
            **record(Ridge(300).fit(X, SPECIES, weights), "ridge", penalty=1),
            "declare": {"loss_scale": "mean"},
        },
        record(Lasso(0.1).fit(X, SPECIES, weights), "lasso", penalty=0.1),
        record(LogisticRegression(**TIGHT).fit(X, SPECIES, weights), "softmax_regression", penalty=1),
        record(SVC(kernel="linear").fit(X, SPECIES, weights), "linear_svm", C=1),
        {"operation": "decision_tree", "settings": {"max_depth": 3}, "tree": tree, "columns": list(X)},
        {
            "operation": "kernel_svm",
            "settings": {"C": 1, "gamma": 0.5},
            "duals": duals,
            "intercept": machine.intercept_,
        },
    ]:
        y = SPECIES > 1 if "duals" in keys else SPECIES
        X.assign(y=y, other=np.roll(y, 9), w=weights).to_csv("data.csv", index=False)
        write({**keys, "columns": list(X)})
        assert [run("--weight", "w", label=label)[0] for label in ("y", "other")] == [0, 1], keys["operation"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format_version": 2}, "format version 2"),
        ({"operation": "logistic_regresion"}, "Did you mean logistic_regression"),
        ({"settings": {"l1_ratio": 0.5}}, "The setting l1_ratio"),
        ({"settings": {"C": -1}}, "C cannot be -1"),
        ({"intercept": None}, "The intercept should be a finite number"),
        ({"intercpt": 1}, "Did you mean intercept"),
        ({"weights": {"sepal length": "big"}}, "The weight of `sepal length`"),
        ({"weights": {"stem": 1}}, "needs the column `stem`"),
        ({"classes": ["no", "maybe"]}, "has 'yes' in row 101"),
    ],
)
def test_a_bad_model_file(change, words):
    write({**json.loads(Path("model.json").read_text()), **change})
    status, output = run()
    assert (status, words in output) == (2, True), output


CSV = TABLE.to_csv(index=False)
AS_SAVED = {
    "european": TABLE.to_csv(index=False, sep=";", decimal=","),
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "index": TABLE.to_csv(),
    "title": "Iris\n\n" + CSV,
    "spreadsheet": "Iris,,,,,\n,,,,,\n" + CSV.replace("\n", ",\n") + ",,,,,\n",
    "mixed line ends": CSV.replace("\n", "\r\n", 40),
    "spaces": CSV.replace(",", ", "),
    "capitals": CSV.replace("petal width", "Petal_Width"),
    "reordered": TABLE[TABLE.columns[::-1]].assign(note="a,\nb").to_csv(index=False),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it(form):
    Path("saved [1].csv").write_bytes(AS_SAVED[form].encode())
    status, output = run(data="saved [1].csv")
    assert (status, output.replace("  Note: The model file does not use `note`.\n", "")) == run()


def test_parquet():
    duckdb.sql("COPY (SELECT * FROM read_csv('data.csv', types = {virginica: text})) TO 'data.parquet'")
    assert run(data="data.parquet") == run()


@pytest.mark.parametrize(
    ("cell", "label", "words"),
    [
        ("", "virginica", "Column `sepal length` has a missing value in row 2"),
        ("NA", "virginica", "Column `sepal length` has a missing value in row 2"),
        ("long", "virginica", "Column `sepal length` holds text, not a number, in row 2: 'long'"),
        ('"4,900"', "virginica", "in row 2: '4,900'"),
        ("4,9", "virginica", "Row 2 of the data has more cells"),
        ("4.9", "verginica", "no column `verginica`, which --label names. Did you mean virginica?"),
        ("4.9", "petal width", "needs the column `petal width`"),
    ],
)
def test_a_bad_data_file(cell, label, words):
    Path("data.csv").write_text(CSV.replace("\n4.9,", f"\n{cell},", 1))
    status, output = run(label=label)
    assert (status, words in output) == (2, True), output


def test_a_saved_pipeline_is_loaded_in_the_worker():
    table = X.assign(plot=np.resize(["a", "b", "c"], 150))
    columns = make_column_transformer(
        (OneHotEncoder(), ["plot"]), remainder=StandardScaler(), sparse_threshold=1
    )
    joblib.dump(
        make_pipeline(columns, LogisticRegression(**TIGHT)).fit(table, LABELS), "model.pkl", compress=3
    )
    table.assign(virginica=LABELS).to_csv("data.csv")
    status, output = run("--python", sys.executable, model="model.pkl")
    assert (status, "runs its code" in output, "last step" in output) == (0, True, True), output


def test_an_offset_in_a_column():
    sm, xgboost = map(pytest.importorskip, ("statsmodels.api", "xgboost"))
    offsets = np.random.default_rng(0).normal(size=(150, 3))
    X.assign(y=SPECIES, **dict(zip("abc", offsets.T))).to_csv("data.csv", index=False)
    fit = sm.Poisson(SPECIES, sm.add_constant(X), offset=offsets[:, 0]).fit(disp=0)
    write({"operation": "poisson_regression", "weights": dict(fit.params)})
    assert [run("--offset", name, label="y")[0] for name in "abd"] == [0, 1, 2]
    joblib.dump(xgboost.XGBClassifier(n_estimators=2).fit(X, SPECIES, base_margin=offsets), "model.pkl")
    assert run("--offset", "a", "--offset", "b", "--offset", "c", model="model.pkl", label="y")[0] == 0
    assert "\nfails" in run("--strict", model="model.pkl", label="y")[1]


def test_a_saved_model_that_cannot_be_loaded():
    Path("model.pkl").write_bytes(pickle.dumps(Ridge()).replace(b"sklearn", b"sklearm"))
    status, output = run(model="model.pkl")
    assert (status, "sklearm" in output, "--python" in output) == (2, True, True), output


def test_a_long_audit_shows_progress(monkeypatch):
    assert "certifying" not in run()[1]
    monkeypatch.setattr(audit_display, "_BETWEEN_LINES", 0)
    assert "mlconform audit: certifying the optimum" in run()[1]

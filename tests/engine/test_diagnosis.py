"""A failure is small, named, reported once, and can be run again."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_process(project, monkeypatch):
    """A diagnosis sees only the replies, and a worker would double the time."""
    check = project.check
    monkeypatch.setattr(project, "check", lambda line="my_ml.py": check(f"{line} --in-process"))


def test_a_pitfall_is_named_once_on_a_tiny_input(project):
    project.module("def sigmoid(z): return np.tanh(z)")
    run = project.check()
    assert (run.failure["pitfall"], run.failure["inputs"]) == ("hyperbolic_tangent", {"z": [0.0]})
    assert {"sigmoid.range", "sigmoid.symmetry"} <= set(run.failure["also_breaks"])
    assert "expected [0.5], got [0.0]" in run.output
    assert "matches this mistake on every" in run.output
    again = project.check(run.failure["rerun"].removeprefix("mlconform check"))
    assert [result["status"] for result in again.report["results"]] == ["fail"]


def test_an_unknown_mistake_is_shrunk_and_not_misnamed(project):
    project.module("def softmax(scores): return np.exp(scores) / np.exp(scores[:3]).sum()")
    failure = project.check("my_ml.py --only softmax.value").failure
    assert (failure["pitfall"], len(failure["inputs"]["scores"])) == ("", 4)
    assert all(value == round(value) for value in failure["inputs"]["scores"])


def test_a_robust_failure_names_its_breaking_point(project):
    project.module("def logistic_loss(margins): return np.log(1 + np.exp(-margins))")
    run = project.check()
    assert (run.status, run.report["verdict"]) == (0, "fragile")
    assert "margin 800" in run.output
    assert project.check("my_ml.py --require robust").status == 1


@pytest.mark.parametrize(
    ("source", "declaration"),
    [
        ("def entropy(c): p = c[c > 0] / c.sum(); return -np.sum(p * np.log(p))", "entropy.log_base=e"),
        ("def sigmoid(z): return 1 / (1 + np.exp(-np.float32(z)))", "sigmoid.dtype=float32"),
    ],
)
def test_a_variant_fails_until_it_is_declared(project, source, declaration):
    project.module(source)
    run = project.check()
    assert run.status == 1
    assert f"--declare {declaration}" in run.output
    assert project.check(f"my_ml.py --declare {declaration}").status == 0

    project.write("pyproject.toml", '[tool.mlconform.declare]\n{} = "{}"'.format(*declaration.split("=")))
    assert project.check().status == 0
    project.write("pyproject.toml", "")
    project.module(f"{source}\nDECLARATIONS = dict([{declaration.split('=')}])")
    assert project.check().status == 0


def test_a_tiny_mistake_is_not_called_float32(project):
    project.module("def sigmoid(z): return 1 / (1 + 2.7182818**-z)")
    assert "not float32 numbers" in project.check("my_ml.py --only sigmoid.value").failure["cause"]


def test_a_declared_variant_is_held_to(project):
    assert project.check("reference --only entropy --declare log_base=e").status == 1


def test_an_open_choice_is_detected_and_a_declared_one_is_held_to(project):
    project.module("def odds(p): return float(p) / (1 - float(p))")
    run = project.check()
    assert (run.status, run.report["choices"]) == (0, {"odds.infinite": "raise"})
    assert project.check("my_ml.py --declare infinite=inf").status == 1


def test_gradient_descent_that_stops_early_is_told_so(project):
    project.module("""
    def least_squares(X, y):
        A = np.column_stack([np.ones(len(X)), X])
        step, w = 1 / np.linalg.norm(A, 2) ** 2, np.zeros(A.shape[1])
        for _ in range(len(w) + 38):
            w -= step * A.T @ (A @ w - y)
        return w
    """)
    assert "not converged" in project.check("my_ml.py --only least_squares.fitted_values").failure["cause"]


def test_search_judges_further_cases(project):
    plain = project.check("reference --only sigmoid.value")
    searched = project.check("reference --only sigmoid.value --search 0.01")
    assert (searched.status, searched.report["cases"] > plain.report["cases"]) == (0, True)


def test_search_finds_and_shrinks_what_the_seeded_cases_miss(project):
    project.module("""
    def softmax(scores):
        shares = np.exp(scores - scores.max()) / np.exp(scores - scores.max()).sum()
        return shares * (1 + 1e-3 * (0 < np.abs(scores).max() < 1e-3))
    """)
    assert project.check("my_ml.py --only softmax.value").status == 0
    run = project.check("my_ml.py --only softmax.value --search 60")
    assert (run.status, len(run.failure["inputs"]["scores"])) == (1, 1)


def test_only_another_seed_draws_other_cases(project):
    project.module("def sigmoid(z): print(z, file=open('seen', 'a')); return 1 / (1 + np.exp(-z))")
    distinct = []
    for seed in (0, 0, 1):
        project.check(f"my_ml.py --only sigmoid.value --seed {seed}")
        distinct.append(len(set(Path("seen").read_text().splitlines())))
    assert distinct[0] == distinct[1] < distinct[2]

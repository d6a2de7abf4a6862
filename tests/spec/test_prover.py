"""The prover accepts what is shown, and refuses what is false, undefined or empty."""

import subprocess
import sys
from pathlib import Path

import pytest

from mlconform.document.blocks import TheoremBlock
from mlconform.document.proofs import prove
from mlconform.document.spec import Chapter

LET = {
    "n": "count",
    "d": "count",
    "x": "real",
    "m": "real",
    "a": "positive",
    "p": "unit",
    "u": "real[n]",
    "v": "real[n]",
    "s": "positive[n]",
    "t": "sign[n]",
    "w": "real[d]",
    "X": "real[n,d]",
    "S": "real[n,n]",
    "F": "real[oo]",
    "j": "index[d]",
    "i": "index[n]",
    "k": "index",
    "A": "matrix[n,n]",
    "B": "matrix[n,n]",
}


def proved(*claims, **details):
    return prove(TheoremBlock(id="trial", claims=list(claims), let=LET, **details)).proved


@pytest.mark.parametrize(
    "claim",
    [
        "x / x == 1 when x != 0",
        "diff(zero_one_loss(m), m) == 0 when m != 0",
        "hinge_loss(m) >= zero_one_loss(m)",
        "abs(x + m) <= abs(x) + abs(m)",
        "total(u - mean(u)) == 0",
        "dot(u, X @ w) == dot(X.T @ u, w)",
        "diff(dot(X @ w, X @ w), w) == 2 * X.T @ (X @ w)",
        "dot(t, t) == n",
        "sum(s[i] * hinge_loss(u[i]) for i in range(n)) >= dot(s, 1 - u)",
        "sum(F[k] for k in range(n + 1)) == sum(F[k] for k in range(n)) + F[n]",
        "log(prod(s[i] for i in range(n))) == total(log(s))",
    ],
)
def test_a_true_claim_is_proved(claim):
    assert proved(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "x ** 2 > 0",
        "sqrt(x ** 2) == x",
        "log(x ** 2) == 2 * log(x)",
        "p < 1 / 2",
        "max(0, 1 - m) > 0",
        "(1 if m <= 0 else 0) <= max(0, -m)",
        "dot(u, u) == total(u) ** 2",
        "dot(u, u) > 0",
        "total(t) != 0",
        "total(u) * total(v) == dot(u, v)",
        "dot(u, S @ v) == dot(v, S @ u)",
        "total(u) >= 0 when u[i] >= 0",
        "diff(total(w), w[j]) == d",
        "A @ B == B @ A",
        "limit(exp(x), x, oo) == -oo",
        "limit(1 / x, x, 0) == oo",
        "1 < 2 < 2",
    ],
)
def test_a_false_claim_is_not_proved(claim):
    assert not proved(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "x / x == 1",
        "x ** -1 * x == 1",
        "exp(log(x)) == x",
        "sqrt(x) ** 2 == x",
        "total(u) / total(u) == 1",
        "at(x / x, x, 0) == 1",
        "at(sqrt(a ** 2), a, -1) == -1",
        "A @ inv(A) @ B == B",
        "diff(zero_one_loss(m), m) == 0",
        "at(diff(hinge_loss(m), m), m, 1) == -1 / 2",
        "diff(sum(zero_one_loss(u[i]) for i in range(n)), u) == 0",
        "dot(u, w) == dot(u, w)",
        "u[i + 1] == u[i + 1]",
        "[] == []",
        "1 == 2 when a < 0",
    ],
)
def test_an_undefined_or_empty_claim_is_not_proved(claim):
    assert not proved(claim)


def test_a_theorem_must_claim_something():
    assert not proved()


def test_a_split_finds_the_jump():
    assert not proved("diff(zero_one_loss(m), m) == 0", split={"m": [0]})


def test_assumptions_must_be_able_to_hold():
    assert proved("x > 0", assume=["x > 1"])
    assert not proved("x > 0", assume=["x > 1", "x < 0"])


def test_the_statement_is_proved_too():
    assert proved(text="If {{ assume x > 1 }}, then {{ x > 0 }}.")
    assert not proved("1 == 1", text="If {{ assume x > 0 }}, then {{ x > 1 }}.")


@pytest.mark.parametrize(
    ("steps", "right"),
    [
        ("(x + 1) ** 2 \n == x ** 2 + 2 * x + 1 # Expand \n >= 2 * x + 1 # Drop a square", True),
        ("(x + 1) ** 2 \n == x ** 2 + 1 # Expand \n >= 0 # Drop a square", False),
        ("exp(x) \n >= 1 + x # Convex [by slope: x = 0]", True),
        ("exp(x) \n > 1 + x # Convex [by slope: x = 0]", False),
        ("exp(x) \n >= 1 + 2 * x # Convex [by slope: x = 0]", False),
        ("-1 / x when x > 0 \n >= -1 # It rises [by slope: x = 1]", False),
        ("total(log(s)) \n <= total(s) - n # Each [by logarithm-below-tangent: t = s[i]]", True),
        ("total(log(s)) \n < total(s) - n # Each [by logarithm-below-tangent: t = s[i]]", False),
        ("0 \n <= x - 1 - log(a) # Not positive [by logarithm-below-tangent: t = x]", False),
        ("x \n > 0 # Circular [by trial]", False),
    ],
)
def test_every_step_is_checked(steps, right):
    assert proved(steps=steps) == right


@pytest.mark.parametrize(
    ("claim", "right"),
    [("F[T] <= F[0] - T", True), ("F[T] <= F[0] - T - 1", False), ("F[T] <= F[0] - T ** 2", False)],
)
def test_an_induction_needs_its_start_and_its_step(claim, right):
    bound = claim.partition("<= ")[2]
    theorem = TheoremBlock(
        id="trial",
        let={"T": "count", "F": "real[oo]", "k": "index"},
        assume=["F[k + 1] <= F[k] - 1"],
        induction="T",
        claims=[claim],
        steps=f"F[T + 1] \n <= F[T] - 1 # One step \n <= {bound} - 1 # The hypothesis",
    )
    assert prove(theorem).proved == right


@pytest.mark.parametrize("claim", ["x == m", "sigmoid(x) < 0", "x - x > 0"])
def test_an_identity_that_was_derived_proves_nothing_else(claim):
    assert not proved(claim, steps="(x + 1) ** 2 \n == x ** 2 + 2 * x + 1 # Expand")


def test_a_chain_goes_one_way():
    with pytest.raises(ValueError, match="up and down"):
        proved(steps="0 \n < 2 # Up \n > 1 # Down")


def test_reading_the_spec_needs_no_sympy():
    script = (
        "import sys; from mlconform.document.spec import spec; import mlconform.document.exact;"
        "[each.scope for each in spec().theorems.values()]; sys.exit('sympy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_example_for_contributors_is_proved():
    guide = Chapter("writing", (Path(__file__).parents[2] / "docs/writing.md").read_text("utf-8"))
    (example,) = guide.blocks(TheoremBlock)
    assert prove(example).undecided == []

"""A solved problem is shared within its case, and goes with it."""

import weakref

import pytest

from mlconform.chapters import load
from mlconform.engine.cases import deliver, family_cases
from mlconform.engine.conventions import default_conventions
from mlconform.oracles.generalised_linear.newton import LOGISTIC
from mlconform.oracles.generalised_linear.problem import problem_of
from mlconform.oracles.svm.problem import optimum_of
from support import of_operation

SOLVERS = {
    "logistic_regression": lambda inputs, conventions: problem_of(LOGISTIC, inputs, conventions),
    "linear_svm": optimum_of,
}


@pytest.mark.parametrize("name", [of_operation(name, name, name=name) for name in SOLVERS])
def test_a_solved_problem_lives_as_long_as_its_case(name):
    operation, conventions, solve = load(name), default_conventions(name), SOLVERS[name]
    case = next(family_cases(operation, operation.families[0], 0))
    solved = weakref.ref(solve(case.inputs, conventions))
    without_hints = deliver(operation, case, operation.signature.settings, conventions)
    rounded = deliver(operation, case, operation.signature.settings, {**conventions, "dtype": "float32"})
    assert solve(without_hints.inputs, conventions) is solved()
    assert solve(rounded.inputs, conventions) is not solved()
    del case, without_hints
    assert solved() is None

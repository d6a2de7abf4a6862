"""No law accuses any implementation of tests/right.

usage: pytest tests/benchmarks/laws.py --examples 200
"""

import pytest

from laws.catalogue import all_laws, run_on_right
from right import all_right
from support import of_operation


@pytest.fixture(scope="module")
def laws(request):
    return all_laws(request.config.getoption("--examples"))


@pytest.mark.parametrize("one", [of_operation(one.operation, one, name=one.name) for one in all_right()])
def test_no_law_accuses(one, laws):
    run_on_right(one, laws)

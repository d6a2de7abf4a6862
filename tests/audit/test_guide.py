"""The guide's examples run, and print what it shows."""

import doctest
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[2] / "docs/guide/audit.md"
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.filterwarnings("ignore")
def test_the_python_examples():
    outcome = doctest.testfile(str(GUIDE), module_relative=False, optionflags=LOOSELY)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)
